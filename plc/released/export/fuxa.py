"""`plc.export.fuxa` of release 0.1.0."""

from plc.views.fuxa import Json, fuxa_devices

__all__ = ["Json", "fuxa_devices"]
