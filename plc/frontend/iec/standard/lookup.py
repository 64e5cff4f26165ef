"""Finds a standard function by name."""

from __future__ import annotations

from functools import cache, lru_cache
from importlib import resources

from plc.frontend.iec import types
from plc.frontend.iec.index import Index
from plc.frontend.iec.standard import numeric, strings
from plc.frontend.iec.standard.conversions import find_conversion
from plc.frontend.iec.standard.function import Function
from plc.frontend.iec.units import text_unit

FUNCTIONS = numeric.FUNCTIONS | strings.FUNCTIONS


@lru_cache(maxsize=1024)
def find_function(name: str) -> Function | None:
    """`name` is in capitals. It may carry types, as matiec's ADD_INT and GT__BOOL__REAL do."""
    if found := FUNCTIONS.get(name) or find_conversion(name):
        return found
    stem, *suffixes = name.split("_")
    typed = suffixes and all(suffix in ("", "STRING") or suffix in types.ELEMENTARY for suffix in suffixes)
    return FUNCTIONS.get(stem) if typed else None


@cache
def helpers() -> Index:
    """The parts of the conversions that are written in Structured Text."""
    text = resources.files(__package__).joinpath("helpers.st").read_text("utf-8")
    return Index([text_unit(text, "the standard functions")])
