"""What a check can name besides signals."""

from __future__ import annotations

from dataclasses import field

from plc.model.datatypes import DataType, Value
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.interface import Signal


@dataclass
class Vocabulary:
    """Of one controller. All keys are case-folded."""

    dialect: str | None = None  # in which its checks are worked out
    # Parameters by name, and the values of enumerations as `phase#betting`.
    constants: dict[str, tuple[DataType, Value]] = field(default_factory=dict)
    locations: dict[str, Signal] = field(default_factory=dict)  # such as `%qx0.0`, in the controller's own memory
    instances: dict[str, str] = field(default_factory=dict)  # of each PROGRAM that has only one, by its name
    first_outputs: dict[str, str] = field(default_factory=dict)  # of the YAML blocks that have no `out`
