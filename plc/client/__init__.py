"""`Controller`: drives a program from Python."""

from plc.client.controller import Controller
from plc.client.target import Unsupported

__all__ = ["Controller", "Unsupported"]
