"""The controller with no socket, process or wall clock. Start with `core.py`."""
