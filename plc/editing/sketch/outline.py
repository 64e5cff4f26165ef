"""One diagram of a draft as plain data: its boxes and pins, with no places yet."""

from __future__ import annotations

from dataclasses import field
from typing import Literal, NamedTuple

from plc.model.diagnostics import Problem
from plc.model.lazy_dataclasses import dataclass

BoxKind = Literal["block", "input", "output", "command", "alarm", "parameter", "device"]
SECTIONS: dict[BoxKind, str] = {
    "parameter": "parameters",
    "command": "commands",
    "input": "inputs",
    "device": "devices",
    "block": "blocks",
    "alarm": "alarms",
    "output": "outputs",
}


def box_key(kind: str, name: str) -> str:
    """An output may have the name of a block, so the kind is part of it."""
    return f"{kind}:{name.casefold()}"


class Origin(NamedTuple):
    box: int
    output: int | None  # None if no pin shows it, as for an alarm inside a macro
    is_whole: bool = True  # False for an element or one copy, which is shown by its name


@dataclass(slots=True)
class InputPin:
    """A list has one of these for each item."""

    name: str
    label: str
    type: str = ""
    doc: str = ""
    item: int | None = None
    default: str | None = None
    is_required: bool = False
    is_spare: bool = False
    text: str | None = None  # all that is written
    wire: str | None = None  # without `not` and `prev`
    origin: Origin | None = None
    is_inverted: bool = False
    taken: Literal["now", "prev", "left"] = "now"
    line: int = 0
    column: int = 0
    problems: list[int] = field(default_factory=list)


@dataclass(slots=True)
class OutputPin:
    name: str
    label: str
    wire: str  # what a pin writes to read it
    type: str = ""
    doc: str = ""


@dataclass(slots=True)
class SketchBox:
    kind: BoxKind
    name: str
    type: str
    line: int
    settings: dict[str, object]
    inputs: list[InputPin] = field(default_factory=list)
    outputs: list[OutputPin] = field(default_factory=list)
    doc: str = ""
    order: int | None = None
    each: int | None = None
    opens: str | None = None  # the macro that it uses
    errors_inside: int = 0
    problems: list[int] = field(default_factory=list)

    @property
    def key(self) -> str:
        return box_key(self.kind, self.name)


class Finding(NamedTuple):
    """A problem, and where the editor shows it."""

    problem: Problem
    macro: str | None = None  # "" is the project's own diagram
    box: str | None = None
    pin: str | None = None


@dataclass
class Outline:
    boxes: list[SketchBox]
    findings: list[Finding] = field(default_factory=list)  # of the whole project; boxes and pins hold indexes into it
