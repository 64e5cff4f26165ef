"""Checks Structured Text and lowers it to the IR, in one pass."""
