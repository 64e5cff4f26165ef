"""Runs a system: its members on one clock, the links between them, and their plants."""
