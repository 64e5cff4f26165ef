"""Structured Text to a syntax tree, by recursive descent with a limit on nesting."""

from plc.frontend.iec.syntax.parser.units import parse

__all__ = ["parse"]
