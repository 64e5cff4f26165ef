"""Finds blocks by name."""

from __future__ import annotations

from functools import cache
from types import ModuleType

from plc.library.blocks import (
    arithmetic,
    arrays,
    bits,
    chance,
    comparison,
    conversions,
    counters,
    dialects,
    logic,
    pid,
    process,
    selection,
    signal_quality,
    timers,
)
from plc.library.blocks.api import BlockType
from plc.library.blocks.define import Block
from plc.library.blocks.defined import DefinedBlock
from plc.model.datatypes import SCALARS

FAMILIES = (
    logic,
    timers,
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
)


def family_blocks(family: ModuleType) -> dict[str, type[Block]]:
    written = [item for item in vars(family).values() if isinstance(item, type) and item.__module__ == family.__name__]
    return {item.__name__: item for item in (*written, *getattr(family, "GENERATED", ())) if item.__name__[0] != "_"}


_DEFINITIONS = {name: definition for family in FAMILIES for name, definition in family_blocks(family).items()}


def find_block(name: str, dialect: str | None = None) -> BlockType | None:
    """In any letter case. The dialect is None for YAML projects, "matiec" or "codesys"."""
    name = name.upper()
    known = name in _DEFINITIONS or name in dialects.BLOCKS[dialect] or ("TO_" in name and len(name) < 16)
    return _block_type(name, dialect) if known else None


@cache
def _block_type(name: str, dialect: str | None) -> BlockType | None:
    definition = dialects.BLOCKS[dialect].get(name) or _DEFINITIONS.get(name) or conversions.conversion(name)
    return DefinedBlock(name, definition) if definition else None


def block_names(dialect: str | None = None) -> list[str]:
    return [*{**_DEFINITIONS, **dialects.BLOCKS[dialect]}, *(f"TO_{name}" for name in SCALARS)]
