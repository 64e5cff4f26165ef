"""What a project claims about its own signals."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from plc.model.datatypes import DataType, Value
from plc.model.diagnostics import Span
from plc.model.program.interface import Signal


class CheckKind(Enum):
    ALWAYS = "always"
    NEVER = "never"
    REACHABLE = "reachable"
    ASSUME = "assume"


@dataclass(frozen=True)
class Check:
    """`text` is an expression of Structured Text, which is judged at the end of each scan."""

    name: str
    kind: CheckKind
    text: str
    member: str = ""  # of a system: the one whose plain names the text uses
    span: Span | None = None
    doc: str = ""


@dataclass
class Vocabulary:
    """What a check can name besides signals, and how its program works things out. All keys are case-folded."""

    dialect: str | None = None
    # Parameters and constants by name, and the values of enumerations as `phase#betting`.
    constants: Mapping[str, tuple[DataType, Value]] = field(default_factory=dict)
    locations: Mapping[str, Signal] = field(default_factory=dict)  # such as `%qx0.0`, in the program's own memory
    instances: Mapping[str, str] = field(default_factory=dict)  # of each PROGRAM that has only one, by its name
