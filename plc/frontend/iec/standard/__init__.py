"""The standard functions of IEC 61131-3."""
