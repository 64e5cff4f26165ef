"""`Controller`: drives a program from Python."""

from plc.controller.api import Controller
from plc.controller.target import Unsupported

__all__ = ["Controller", "Unsupported"]
