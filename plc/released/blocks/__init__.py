"""Holds `plc.blocks.reference`."""
