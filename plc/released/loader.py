"""`plc.loader` of release 0.1.0."""

from plc.frontend.loader import build, load

__all__ = ["build", "load"]
