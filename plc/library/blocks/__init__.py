"""The block library, one family a file. `plc.library.blocks.api` says how a front end uses a block."""

from plc.library.blocks.api import (
    CALENDAR_OFFSET,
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
from plc.library.blocks.library import block_names, find_block, find_function, function_names
from plc.library.blocks.standard_function import StandardFunction
from plc.library.values import QUALITY

__all__ = [
    "CALENDAR_OFFSET",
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
    "StandardFunction",
    "Untyped",
    "block_names",
    "find_block",
    "find_function",
    "function_names",
]
