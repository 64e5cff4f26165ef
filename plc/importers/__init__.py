"""Turns other people's descriptions of a device into projects, for `plc import`."""
