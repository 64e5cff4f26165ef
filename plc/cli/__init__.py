"""The plc command."""
