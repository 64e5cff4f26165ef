"""The block library, one family a file. `plc.library.blocks.api` says how a front end uses a block."""

from plc.library.blocks.api import (
    QUALITY,
    BlockError,
    BlockType,
    Generic,
    Operand,
    Option,
    OptionValue,
    Pin,
    Place,
    Port,
    Specialization,
    Untyped,
)
from plc.library.blocks.library import block_names, find_block

__all__ = [
    "QUALITY",
    "BlockError",
    "BlockType",
    "Generic",
    "Operand",
    "Option",
    "OptionValue",
    "Pin",
    "Place",
    "Port",
    "Specialization",
    "Untyped",
    "block_names",
    "find_block",
]
