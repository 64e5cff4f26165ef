"""The state of one chart instance in the memory of an edited program."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from plc.model.lazy_dataclasses import dataclass
from plc.model.program.charts import Chart, ChartAssociation, ChartStep, Part

# The parts of an action's state that outlast a step, each with the qualifiers that work it.
WORKED_BY = {Part.STORED: {"S", "SD", "DS", "SL", "R"}, Part.DELAY: {"SD", "DS"}, Part.LIMIT: {"SL"}}
_SIZES = {Part.TIME: 8, Part.DELAY: 8, Part.LIMIT: 8, Part.CALLED: 8, Part.SHAPE: 4}


def size_of(part: str) -> int:
    return _SIZES.get(part, 1)


def controls(steps: Iterable[ChartStep]) -> Iterator[tuple[str, ChartAssociation]]:
    """The associations that have a qualifier, each with the case-folded name of its action's state."""
    for association in (each for step in steps for each in step.associations):
        if association.active:
            yield association.active.rpartition(".")[0].casefold(), association


def action_of(control: str) -> str:
    """Each chart of a POU has a state of its own for an action or a variable: `_valve`, `_valve$` and so on."""
    return control[1:].rstrip("$")


def state_names(chart: Chart) -> Iterator[str]:
    groups = (
        ([step.name for step in chart.steps], (Part.ACTIVE, Part.TIME, Part.WAS, Part.NEXT)),
        ({name for name, _ in controls(chart.steps)}, (Part.ON, *WORKED_BY)),
        (chart.clocks, (Part.CALLED, Part.SHAPE)),
    )
    return (f"{owner}.{part}".casefold() for owners, parts in groups for owner in owners for part in parts)


@dataclass
class ChartMemory:
    data: bytearray
    places: Mapping[str, int]  # by case-folded relative name
    carried: frozenset[str]  # those of the names that the old program had too

    def is_carried(self, owner: str, part: str) -> bool:
        return f"{owner}.{part}".casefold() in self.carried

    def read(self, owner: str, part: str) -> bytes:
        """Empty for a part that the chart does not have."""
        offset = self.places.get(f"{owner}.{part}".casefold())
        return b"" if offset is None else bytes(self.data[offset : offset + size_of(part)])

    def is_set(self, owner: str, *parts: str) -> bool:
        return any(any(self.read(owner, part)) for part in parts)

    def write(self, owner: str, part: str, data: bytes | bytearray) -> None:
        if (offset := self.places.get(f"{owner}.{part}".casefold())) is not None:
            self.data[offset : offset + len(data)] = data

    def clear(self, owner: str, *parts: str) -> None:
        for part in parts:
            self.write(owner, part, bytes(size_of(part)))

    def has_token(self, step: str) -> bool:
        return any(self.read(step, Part.NEXT) or self.read(step, Part.ACTIVE))

    def set_token(self, step: str, has_it: bool) -> None:
        """The chart's next call sees the step entered or left, and runs what goes with that."""
        for part in (Part.ACTIVE, Part.NEXT):
            self.write(step, part, bytes([has_it]))
        if has_it:
            self.clear(step, Part.WAS, Part.TIME)

    def start_again(self, steps: list[ChartStep]) -> None:
        for step in steps:
            self.set_token(step.name, step.is_initial)
        for control, _ in controls(steps):
            self.clear(control, *WORKED_BY)
