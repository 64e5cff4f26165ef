"""Structured Text and PLCopen XML, compiled to the same IR as YAML projects."""

from plc.frontend.iec.compiler import Wrapping, compile_file, symbol_table
from plc.frontend.iec.inserts import insert_blocks

__all__ = ["Wrapping", "compile_file", "insert_blocks", "symbol_table"]
