"""Lowers a program as usual, and adds the code that sets the flags of its hazards."""
