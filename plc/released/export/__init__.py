"""Holds `plc.export.fuxa`."""
