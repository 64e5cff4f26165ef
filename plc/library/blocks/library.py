"""Finds blocks and standard functions by name."""

from __future__ import annotations

from functools import cache, lru_cache
from types import ModuleType

from plc.library import types
from plc.library.blocks import (
    arithmetic,
    arrays,
    bits,
    byte_checks,
    calendar,
    chance,
    comparison,
    conversions,
    counters,
    date_parts,
    dates,
    declared_sizes,
    equipment,
    logic,
    pid,
    process,
    selection,
    signal_quality,
    strings,
    timers,
    twincat,
    vendor_blocks,
)
from plc.library.blocks.api import BlockType
from plc.library.blocks.define import Block
from plc.library.blocks.defined import DefinedBlock
from plc.library.blocks.standard_function import StandardFunction
from plc.library.dialects import NATIVE, Dialect
from plc.model.datatypes import NAMED_TYPES, SCALARS

FAMILIES = (
    logic,
    timers,
    calendar,
    date_parts,
    counters,
    arithmetic,
    comparison,
    selection,
    conversions,
    bits,
    arrays,
    chance,
    signal_quality,
    process,
    pid,
    equipment,
)


_IEC_ONLY = (dates, strings, declared_sizes, byte_checks)
_OTHER_SPELLINGS = {"MULTIME": "MUL_TIME", "DIVTIME": "DIV_TIME"}
# The long types are the same as the short ones, and so are their functions.
_LONG_FORMS = {
    **{f"{verb}_L{kind}": f"{verb}_{kind}" for verb in ("CONCAT", "SPLIT") for kind in ("DATE", "TOD", "DT")},
    **dict.fromkeys(("CONCAT_DATE_LTOD", "CONCAT_LDATE_LTOD"), "CONCAT_DATE_TOD"),
}


def _definitions(family: ModuleType) -> dict[str, type[Block]]:
    written = [item for item in vars(family).values() if isinstance(item, type) and item.__module__ == family.__name__]
    return {item.__name__: item for item in (*written, *getattr(family, "GENERATED", ())) if item.__name__[0] != "_"}


def _is_block(definition: type[Block]) -> bool:
    return not issubclass(definition, StandardFunction) or definition.in_yaml


def family_blocks(family: ModuleType) -> dict[str, type[Block]]:
    return {name: definition for name, definition in _definitions(family).items() if _is_block(definition)}


_BLOCKS = {name: definition for family in FAMILIES for name, definition in family_blocks(family).items()}
_FUNCTIONS = {
    name: definition
    for family in (*FAMILIES, *_IEC_ONLY)
    for name, definition in _definitions(family).items()
    if issubclass(definition, StandardFunction)
}


def find_block(name: str, dialect: Dialect = NATIVE) -> BlockType | None:
    """In any letter case."""
    name = _LONG_FORMS.get(name.upper(), name.upper())
    known = name in _BLOCKS or name in vendor_blocks.blocks_of(dialect) or ("TO_" in name and len(name) < 16)
    return _block_type(name, dialect) if known else None


@cache
def _block_type(name: str, dialect: Dialect) -> BlockType | None:
    definition = vendor_blocks.blocks_of(dialect).get(name) or _BLOCKS.get(name) or conversions.conversion(name)
    return DefinedBlock(name, definition, dialect) if definition and _is_block(definition) else None


def block_names(dialect: Dialect = NATIVE) -> list[str]:
    return [*{**_BLOCKS, **vendor_blocks.blocks_of(dialect)}, *(f"TO_{name}" for name in NAMED_TYPES)]


# CODESYS's names for the string functions on a WSTRING.
_ON_WIDE_STRINGS = ("WLEN", "WLEFT", "WRIGHT", "WMID", "WCONCAT", "WINSERT", "WDELETE", "WREPLACE", "WFIND")


@lru_cache(maxsize=1024)
def find_function(name: str, dialect: Dialect = NATIVE) -> type[StandardFunction] | None:
    """`name` is in capitals. It may carry types, as matiec's ADD_INT and GT__BOOL__REAL do."""
    if dialect.has_runtime_functions:
        from plc.library.blocks import runtime_functions

        if name in runtime_functions.BY_NAME:
            return runtime_functions.BY_NAME[name]
    name = _LONG_FORMS.get(name, name)
    name = (
        name[1:]
        if name in _ON_WIDE_STRINGS
        else name
        if dialect.counts_characters
        else name.replace("WSTRING", "STRING")
    )
    if found := _FUNCTIONS.get(_OTHER_SPELLINGS.get(name, name)) or conversions.conversion(name):
        return found
    if name in twincat.FUNCTIONS:
        return twincat.FUNCTIONS[name]
    stem, *suffixes = name.split("_")
    function = _FUNCTIONS.get(_OTHER_SPELLINGS.get(stem, stem))
    if function is None or not all(
        suffix in ("", "STRING", "WSTRING") or suffix in types.ELEMENTARY for suffix in suffixes
    ):
        return None
    named = name.partition("_")[2]
    return type(name, (function,), {"wire_type": types.ELEMENTARY[named]}) if named in SCALARS else function


def function_names() -> list[str]:
    """Without the conversions."""
    return [*_FUNCTIONS, *_OTHER_SPELLINGS]
