"""`--plc-coverage`: the steps and transitions that no test took."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import field
from typing import TYPE_CHECKING, TypedDict

from plc.model.diagnostics import printable
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.charts import last_call

if TYPE_CHECKING:
    from plc.model.diagnostics import Span
    from plc.model.program import Program
    from plc.model.program.charts import Chart, ChartInstance

_LONGEST_CONDITION = 60
_MOST_INSTANCES = 8  # that a line names


class Part(TypedDict):
    """A step or a transition."""

    is_step: bool
    label: str
    file: str
    line: int


class SeenChart(TypedDict):
    """Plain data, since pytest-xdist sends it from one process to another."""

    parts: list[Part]  # the steps, and then the transitions
    taken: dict[str, list[int]]  # by instance, as indexes into `parts`


def chart_flags(program: Program) -> set[int]:
    """Where the flags of steps and actions are. The report of the charts covers them, so they count as no wires."""
    return {
        program.signal(instance.signal(name)).offset
        for instance in program.charts
        for step in instance.chart.steps
        for name in (step.active, *(each.active for each in step.associations))
        if name
    }


def seen_charts(program: Program, ever: bytes) -> list[SeenChart]:
    """`ever` is the OR of the memory after each scan."""
    charts: dict[Chart, SeenChart] = {}
    for instance in program.charts:
        if instance.chart not in charts:
            charts[instance.chart] = {"parts": list(_parts(instance.chart)), "taken": {}}
        charts[instance.chart]["taken"][instance.name] = _taken(program, instance, ever)
    return list(charts.values())


def _parts(chart: Chart) -> Iterator[Part]:
    def part(is_step: bool, label: str, span: Span) -> Part:
        return {"is_step": is_step, "label": printable(label), "file": span.start.file, "line": span.start.line}

    for step in chart.steps:
        yield part(True, f"step {step.name} of {chart.pou}", step.span)
    for each in chart.transitions:
        condition = " ".join(each.text.split())
        condition = condition if len(condition) <= _LONGEST_CONDITION else condition[: _LONGEST_CONDITION - 3] + "..."
        words = (each.name, ", ".join(each.sources), "->", ", ".join(each.targets), condition and f"[{condition}]")
        yield part(False, f"transition {' '.join(filter(None, words))} of {chart.pou}", each.span)


def _taken(program: Program, instance: ChartInstance, ever: bytes) -> list[int]:
    def was_set(name: str) -> bool:
        return bool(program.signal(instance.signal(name)).read(ever))

    steps, transitions = instance.chart.steps, instance.chart.transitions
    taken = {index: each for index, each in enumerate(transitions, len(steps)) if was_set(each.taken)}
    # A block that is called twice in a scan can pass through a step that no scan ends in.
    passed = {name.casefold() for each in taken.values() for name in each.sources}
    # An initial step is active from the start, even in a chart that nothing calls.
    active = (
        index
        for index, step in enumerate(steps)
        if step.name.casefold() in passed or (was_set(step.active) and was_set(last_call(step.inside)))
    )
    return [*active, *taken]


@dataclass
class _Tally:
    parts: list[Part]
    taken: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))


class ChartTallies:
    """Those of one project. A step or a transition is covered once any instance has taken it in any test."""

    def __init__(self) -> None:
        self._tallies: dict[object, _Tally] = {}

    def add(self, seen: SeenChart) -> None:
        key = tuple((os.path.realpath(part["file"]), part["line"], part["label"]) for part in seen["parts"])
        tally = self._tallies.setdefault(key, _Tally(seen["parts"]))
        for instance, taken in seen["taken"].items():
            tally.taken[instance].update(taken)

    def lines(self, project: str, by_instance: bool) -> Iterator[str]:
        rows = [
            (part, [name for name, taken in tally.taken.items() if index not in taken], len(tally.taken))
            for tally in self._tallies.values()
            for index, part in enumerate(tally.parts)
        ]
        if not rows:
            return
        steps, transitions = (
            [len(missed) < instances for part, missed, instances in rows if part["is_step"] is is_step]
            for is_step in (True, False)
        )
        counts = f"{sum(steps)} of {len(steps)} steps and {sum(transitions)} of {len(transitions)} transitions"
        yield f"{project}: {counts} taken"
        for part, missed, instances in sorted(rows, key=lambda row: (row[0]["file"], row[0]["line"])):
            line = f"  {_nearby(part['file'])}:{part['line']}: {part['label']}: never "
            line += "active" if part["is_step"] else "taken"
            if len(missed) == instances:
                yield line
            elif missed and by_instance:
                more = f" and {len(missed) - _MOST_INSTANCES} more" if len(missed) > _MOST_INSTANCES else ""
                yield f"{line} in {', '.join(missed[:_MOST_INSTANCES])}{more}"


def _nearby(file: str) -> str:
    """From the current folder, if it lies in that."""
    with suppress(ValueError):  # on another drive
        if not (relative := os.path.relpath(file)).startswith(os.pardir):
            return relative
    return file
