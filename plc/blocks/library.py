"""Finds blocks by name."""

from __future__ import annotations

from plc.blocks.api import BlockType

_BLOCKS: dict[str, BlockType] = {}


def find_block(name: str, dialect: str | None = None) -> BlockType | None:
    """In any letter case. The dialect is None for YAML projects, "matiec" or "codesys"."""
    return _BLOCKS.get(name.upper())


def block_names(dialect: str | None = None) -> list[str]:
    return list(_BLOCKS)
