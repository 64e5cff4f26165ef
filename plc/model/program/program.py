"""Everything about a compiled program but its code."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Final, NamedTuple

from plc.model.datatypes import Value
from plc.model.diagnostics import Problem
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.charts import ChartInstance
from plc.model.program.checks import Check
from plc.model.program.diagram import Diagram, Labels
from plc.model.program.hazards import Hazard
from plc.model.program.interface import Interface, Signal, Tag, find_signal
from plc.model.program.origins import Origins
from plc.model.program.references import References
from plc.model.program.vocabulary import Vocabulary
from plc.model.program.wire_labels import wire_labels
from plc.model.quick_values import quick_value
from plc.model.sources import Sources


class Header:
    """Offsets of the first words of every program's memory."""

    SCAN: Final = 0  # ULINT: the number of the running or last scan
    TIME: Final = 8  # TIME: logic time
    BUDGET: Final = 16  # LINT: the loop passes that are left in this scan
    CYCLE: Final = 24  # TIME
    SIZE: Final = 32


@quick_value()
class LabelledWire(Signal):
    """A signal of a diagram that has the labels of an included enumeration. Before revision 1 it had none."""


class LibraryBlock(NamedTuple):
    """Which of the library's blocks an instance is. YAML, and the text that it includes, have no dialect."""

    name: str
    dialect: str | None = None


@dataclass
class Program:
    interface: Interface
    memory: bytes  # before the first scan, with seeds at 0
    signals: dict[str, Signal]  # by case-folded name: tags, wires, variables and blocks' state
    seeds: list[Signal] = field(default_factory=list)  # ULINTs that start from the run's seed
    diagrams: Mapping[str, Diagram] = field(default_factory=dict)  # the top one has the key ""
    loops: list[str] = field(default_factory=list)  # where each budgeted loop is, by its fault number - 1
    block_counts: dict[str, int] = field(default_factory=dict)  # by type, after expansion
    feedback: list[str] = field(default_factory=list)  # a line for each feedback wire
    warnings: list[Problem] = field(default_factory=list)
    # By the name that their signals start with. Migrations find the fields of a block through them.
    instances: dict[str, LibraryBlock] = field(default_factory=dict)
    charts: list[ChartInstance] = field(default_factory=list, kw_only=True)
    origins: Origins = field(default_factory=Origins, kw_only=True)
    references: References = field(default_factory=References, kw_only=True, compare=False)
    checks: list[Check] = field(default_factory=list, kw_only=True)
    # A system has one for each member, by its case-folded name. Any other program's has the key "".
    vocabularies: dict[str, Vocabulary] = field(default_factory=dict, kw_only=True, compare=False)
    hazards: list[Hazard] = field(default_factory=list, kw_only=True, compare=False)
    # With these three, the loader builds the same program again.
    sources: Sources = field(default_factory=lambda: Sources(""))
    parameters: dict[str, str] = field(default_factory=dict)
    dialect: str | None = None

    def outputs(self) -> list[Tag]:
        """All the project's own tags, if none is marked as an output. The times of steps change in every scan."""
        times = {self.signal(each.signal(step.time)).offset for each in self.charts for step in each.chart.steps}
        tags = (tag for tag in self.interface.tags if tag.offset not in times)
        own = [tag for tag in tags if not (tag.is_device_signal or tag.is_alarm_signal)]
        return [tag for tag in self.interface.tags if tag.is_output] or own

    @cached_property
    def _wire_labels(self) -> dict[str, Labels]:
        return wire_labels(self.diagrams, self.signals)

    @cached_property
    def _tags_by_place(self) -> dict[tuple[int, int], Tag]:
        """Of tags that share a place, one with a safe value counts."""
        tags = sorted(self.interface.tags, key=lambda tag: tag.safe is None)
        return {(tag.offset, tag.type.size): tag for tag in reversed(tags)}

    def tag_behind(self, signal: Signal) -> Tag | None:
        """The tag, or the element of one, that lies at its place. A port or a variable may be another name for it."""
        if isinstance(signal, Tag) and signal.safe is not None:
            return signal
        whole = self.signals.get(signal.name.casefold()) or self.signals.get(signal.name.casefold().rpartition("[")[0])
        tag = self._tags_by_place.get((whole.offset, whole.type.size)) if whole else None
        if tag and tag.type.count and not signal.type.count:
            tag = tag.element((signal.offset - tag.offset) // tag.type.width)
        if isinstance(signal, Tag):
            return replace(signal, safe=tag.safe) if tag else signal
        return tag if tag and tag.type == signal.type else None

    def labels_of(self, signal: Signal) -> Labels:
        """What people call its numbers. A wire may have names here that are no part of its declaration."""
        folded = signal.name.casefold()
        return signal.labels or self._wire_labels.get(folded) or self._wire_labels.get(folded.rpartition("[")[0], ())

    def value_name(self, signal: Signal, value: Value) -> str | None:
        """The name of an enumeration's value, for one element."""
        is_named = signal.type.is_integer and isinstance(value, int)
        return next((label for number, label in self.labels_of(signal) if is_named and number == value), None)

    def signal(self, name: str) -> Signal:
        """In any letter case; `levels.3` and `levels[3]` give an element."""
        return find_signal(self.signals, name, "signal")
