"""The Sequential Function Charts of a program, for those who draw them or measure their coverage.

Signal names in a chart are relative, as in a diagram: in the instance `line.mixer`, `Fill.X` means `line.mixer.Fill.X`.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from plc.model.diagnostics import Span
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.diagram import Diagram

TIMED_QUALIFIERS = ("L", "D", "SD", "DS", "SL")
QUALIFIERS = ("N", "S", "R", "P", "P1", "P0", *TIMED_QUALIFIERS)
OWN_ACTIONS = ("exit", "entry", "step")  # in place of a qualifier, for CODESYS's actions of the step itself


class Part:
    """The last words of the names of a chart's signals. Stored state and recordings hold these names."""

    # Of a step
    ACTIVE: Final = "X"  # also of an action, which then runs in this call
    TIME: Final = "T"
    WAS: Final = "$was"  # active in the last call
    LAG: Final = "$lag"  # by which its time is less in a comparison, where transitions come before actions
    NEXT: Final = "_X"  # active in the next call, where actions come before transitions
    FRESH: Final = "$fresh"  # a transition has just led to it, so its time starts again
    # Of an action or a variable that steps control, whose name gets `_` in front
    ON: Final = "_X"  # as ACTIVE, but not in a final scan
    STORED: Final = "$stored"
    DELAY: Final = "$delay"  # the time that is left until SD or DS stores it
    LIMIT: Final = "$limit"  # the time that is left until SL ends it
    # Of a transition
    TAKEN: Final = "$taken"
    HOLDS: Final = "$holds"
    # Of the chart, under CLOCK
    CLOCK: Final = "$chart"
    CALLED: Final = "$called"  # the time of its last call
    SHAPE: Final = "$shape"  # a checksum, which tells whether state comes from an edited chart
    # Of the chart, and not retained
    STARTED: Final = "$started"
    TIPPED: Final = "$tipped"


HIDDEN_PARTS = tuple(f".{part}" for name, part in vars(Part).items() if name.isupper() and not part.isalpha())


def last_call(inside: str) -> str:
    """The TIME signal that says when the chart in this action, or in the POU's body, was last called. 0 is never."""
    return f"{inside}{Part.CLOCK}.{Part.CALLED}"


@dataclass(frozen=True, slots=True)
class ChartAssociation:
    """One line of a step's action block, such as `heater(L, T#5s)`."""

    name: str  # of an action, or a BOOL variable as it is written
    qualifier: str  # in capitals. CODESYS's actions of the step itself have "entry", "step" or "exit".
    time: str  # as written, or empty
    active: str | None  # the signal that shows the action running, or the variable on; None for one of OWN_ACTIONS
    span: Span


@dataclass(frozen=True, slots=True)
class ChartStep:
    name: str
    is_initial: bool
    active: str  # the BOOL signal `X`
    time: str  # the TIME signal `T`
    associations: tuple[ChartAssociation, ...]
    span: Span
    inside: str = ""  # the action whose body the step belongs to, if it is not the POU's own body


@dataclass(frozen=True, slots=True)
class ChartTransition:
    sources: tuple[str, ...]  # the names of steps, as the steps spell them
    targets: tuple[str, ...]
    text: str  # of its condition; empty if that is only drawn
    taken: str  # the UDINT signal that counts how often it has been taken. It is not retained.
    holds: str  # the BOOL signal that is true if it was taken in the chart's last call
    span: Span
    name: str = ""
    priority: int | None = None
    diagram: Diagram | None = None  # of a drawn condition


@dataclass(frozen=True, slots=True)
class ChartAction:
    """An action with a body."""

    name: str
    text: str  # empty if it is drawn
    active: str | None  # the BOOL signal that shows it running; None if no step names it
    span: Span
    is_inline: bool = False  # it stands in an action block, and its name is made up
    diagram: Diagram | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    """All the steps of one POU, which may form several networks. Its instances share it."""

    pou: str  # also the key of the POU in `Program.diagrams`
    steps: tuple[ChartStep, ...]
    transitions: tuple[ChartTransition, ...]
    actions: tuple[ChartAction, ...]

    @property
    def clocks(self) -> list[str]:
        """One for the POU's body, and one for each action that is a chart."""
        return [inside + Part.CLOCK for inside in dict.fromkeys(step.inside for step in self.steps)]


class ChartInstance(NamedTuple):
    name: str  # such as `main` or `line.mixers[2]`
    chart: Chart
    member: str = ""  # in a system, what its name starts with, such as `pumps.`

    def signal(self, relative: str) -> str:
        """The name in `Program.signals`."""
        return f"{self.name}.{relative}"
