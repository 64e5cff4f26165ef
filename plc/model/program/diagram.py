"""A drawing of one macro or POU, shared by all its instances.

Signal names in it are relative: inside the instance `player.score`, the name `sum.out` means `player.score.sum.out`.
"""

from __future__ import annotations

from dataclasses import field
from typing import Literal, NamedTuple, get_args

from plc.model.datatypes import DataType, Value
from plc.model.diagnostics import Position
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.formulas import Formula, Logic
from plc.model.quick_values import quick_value

MOST_TERMS = 64  # that a diagram keeps of one pin

Labels = tuple[tuple[int, str], ...]  # what the numbers of an enumeration mean
PREVIOUS = "$prev"  # ends the name of the copy that a feedback wire reads

Point = tuple[float, float]
# Of a sequential function chart. "selection" and "simultaneous" are the bars at which branches part or meet.
# A reader of drawings gives a whole action block as "actions", which the compiler cuts into an "action" for each row.
ChartKind = Literal["step", "transition", "selection", "simultaneous", "jump", "actions", "action"]
BoxKind = Literal["block", "input", "output", "command", "contact", "coil", "rail", "connector", "comment"] | ChartKind
_CHART_KINDS = frozenset(get_args(ChartKind))


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class PinTerm(NamedTuple):
    """One item of what a YAML project writes on a pin."""

    kind: Literal["wire", "constant", "parameter", "default", "index"]
    text: str  # as written, without `not`, `prev` and `left`
    type: DataType
    inverted: bool = False
    signal: str = ""  # case-folded
    taken: Literal["now", "prev", "left"] = "now"
    start: int | None = None  # where it begins in that signal, if it is only a part
    value: Value = None
    labels: Labels = ()

    @property
    def is_part(self) -> bool:
        return self.start is not None


@quick_value()
class Pin:
    name: str
    signal: str | None = None  # the value at an output pin, or behind the edge detector of an input
    constant: str | None = None  # the text at an input pin that has no wire
    inverted: bool = False
    edge: Literal["rising", "falling"] | None = None
    at: Point | None = None  # from the box's corner, in an author's layout
    # What a YAML block's pin gets, unless that is one plain wire. With `is_spread`, each copy gets its own element.
    formula: Formula | None = field(default=None, compare=False)
    is_spread: bool = False
    is_indicator: bool = False  # it only reports what a chart did, so the view offers no force
    terms: tuple[PinTerm, ...] = field(default=(), compare=False)
    labels: Labels = field(default=(), compare=False)  # of a port that is declared as an enum


@quick_value()
class Box:
    """Shown as `21.RS1`: its number, then its name."""

    name: str
    type: str
    kind: BoxKind = "block"
    number: int | None = None  # its place in the order of execution, or a transition's priority
    inputs: tuple[Pin, ...] = ()
    outputs: tuple[Pin, ...] = ()
    doc: str = ""  # also the text of a comment, a condition or an inline action
    each: int | None = None  # it stands for this many instances, named `name.0` and so on
    diagram: str | None = None  # the key in `Program.diagrams` of what is inside
    # Of a contact or coil: negated, set, reset, rising or falling. Of a step: initial. Of an action: its qualifier.
    # Of a transition: ordered, if its place from left to right must be kept.
    modifier: str = ""
    place: Rectangle | None = None  # the author's layout; without it the layout is automatic
    open_pins: tuple[Pin, ...] = field(
        default=(), compare=False
    )  # the inputs that a YAML block leaves to their defaults
    passed_on: tuple[str, ...] = field(default=(), compare=False)  # the inputs from among which `out` takes its value
    source: Position | None = field(default=None, compare=False)  # of an element of a drawing

    @property
    def is_of_chart(self) -> bool:
        return self.kind in _CHART_KINDS


@quick_value()
class Wire:
    """Its ends are each an index into `Diagram.boxes` and an index into that box's outputs or inputs."""

    source: tuple[int, int]
    target: tuple[int, int]
    signal: str | None = None
    feedback: bool = False
    points: tuple[Point, ...] = ()  # the author's route, from source to target


@dataclass(frozen=True, slots=True)
class Diagram:
    name: str
    boxes: tuple[Box, ...] = ()
    wires: tuple[Wire, ...] = ()
    doc: str = ""
    text: str = ""  # a Structured Text body, shown with `variables` beside it
    variables: tuple[str, ...] = ()
    first_line: int = 1  # of `text` in its file, so that its lines are numbered as errors and faults name them
    logic: Logic | None = field(default=None, compare=False)  # of a POU
    # Of a chart, by their boxes' indexes: from a step to its actions and transitions, and from those to steps.
    links: tuple[tuple[int, int], ...] = ()
    file: str = ""  # of a POU, as messages name it
    instance: str = (
        ""  # of a lone program at the top. The signals of its transitions have only names that start with it.
    )
    is_part: bool = False  # the body of an action or a transition, whose signals are those of its POU
