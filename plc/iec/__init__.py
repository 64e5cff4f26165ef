"""Structured Text and PLCopen XML, compiled to the same IR as YAML projects."""

from plc.iec.files import Wrapping, compile_file
from plc.iec.inserts import insert_blocks

__all__ = ["Wrapping", "compile_file", "insert_blocks"]
