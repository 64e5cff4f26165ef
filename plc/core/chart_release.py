"""Ends what a chart had started before an edit, and would now never end: variables, stored actions and inner charts.

matiec writes a variable only while a step works on it, and an inner chart stands still as soon as nothing runs it.
Either would leave an output on for good.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field
from typing import NamedTuple

from plc.core.chart_memory import WORKED_BY, ChartMemory, action_of, controls
from plc.core.listing import listed
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.chart_networks import Network
from plc.model.program.charts import ChartAssociation, ChartStep, Part
from plc.model.values import parse_duration


class OldAction(NamedTuple):
    """An action or a BOOL variable that steps of the old chart named."""

    control: str  # the name of its state
    was_on: bool
    was_stored: bool  # or its timer was running
    variable: int | None  # the offset in the new memory


@dataclass
class Release:
    memory: ChartMemory
    networks: list[Network]
    actions: list[OldAction]
    times: Mapping[str, int]  # the offsets of the variables that give qualifiers their times
    _reset: list[Network] = field(default_factory=list)  # of inner charts

    def after_edit(self, restarted: list[Network]) -> Iterator[str]:
        """Gives what the log is to say. `restarted` are the networks that have started again."""
        self._forget_what_no_step_stores()
        if inner := self._reset_inner_charts(restarted):
            yield f"resets the chart in {listed(inner)}"
        self._switch_off(self.actions)
        cleared = {control for control, _ in controls(_steps([*restarted, *self._reset]))}
        lost = [
            action_of(each.control)
            for each in self.actions
            if each.was_stored and each.control.casefold() not in cleared
            if not self.memory.is_set(each.control, *WORKED_BY)
        ]
        if lost:
            yield f"has lost its stored action {listed(lost)}"

    def after_new_times(self) -> None:
        """A chart's shape leaves its times out, so a longer delay is not known as an edit."""
        delayed = {control for control, each in controls(_steps(self.networks)) if each.qualifier == "D"}
        self._switch_off([each for each in self.actions if each.control.casefold() in delayed])

    def _forget_what_no_step_stores(self) -> None:
        qualifiers = defaultdict[str, set[str]](set)
        for control, association in controls(_steps(self.networks)):
            qualifiers[control].add(association.qualifier)
        for control, own in qualifiers.items():
            self.memory.clear(control, *(part for part, workers in WORKED_BY.items() if not own & workers))

    def _reset_inner_charts(self, restarted: list[Network]) -> list[str]:
        """Those that the edit has stopped, and those of a network that starts again. Gives the ones that had begun."""
        stopped, told = set(self._were_running()), list[str]()
        others = [each for each in self.networks if each not in restarted]
        while True:
            named = (each for step in _steps([*restarted, *self._reset]) for each in step.associations)
            ended = (stopped | {each.name.casefold() for each in named}) - self._going_on(others, for_variables=False)
            due = [each for each in self.networks if _inside(each) in ended and each not in self._reset]
            if not due:
                return list(dict.fromkeys(told))
            for network in due:
                if any(self.memory.has_token(step.name) != step.is_initial for step in network.steps):
                    told.append(network.steps[0].inside)
                self._put_to_rest(network)
            self._reset += due
            others = [each for each in others if each not in due]

    def _put_to_rest(self, network: Network) -> None:
        """It gets no final scan, which would leave its first step's variables on, and it will see no step left."""
        self.memory.start_again(network.steps)
        for step in network.steps:
            self.memory.clear(step.name, Part.WAS)
        for control, association in controls(_steps(self.networks)):
            if association.name.casefold() == _inside(network):
                self.memory.clear(control, Part.ON)

    def _were_running(self) -> Iterator[str]:
        """A renamed inner chart is known by its old steps. It may be any of the actions that are gone."""
        running = [each.control for each in self.actions if each.was_on]
        yield from (action_of(control).casefold() for control in running)
        if not all(self.memory.is_carried(control, Part.ON) for control in running):
            for step in _steps(self.networks):
                is_new = not self.memory.is_carried(step.inside + Part.CLOCK, Part.CALLED)
                if step.inside and is_new and self.memory.is_carried(step.name, Part.WAS):
                    yield step.inside.casefold()

    def _switch_off(self, actions: list[OldAction]) -> None:
        going_on = self._going_on([each for each in self.networks if each not in self._reset], for_variables=True)
        for control, was_on, _, variable in actions:
            if variable is not None and was_on and action_of(control).casefold() not in going_on:
                self.memory.data[variable] = 0
                self.memory.clear(control, Part.ON)

    def _going_on(self, networks: list[Network], for_variables: bool) -> set[str]:
        """The case-folded names of what these networks keep on."""
        stored = (each for each, _ in controls(_steps(networks)) if self.memory.is_set(each, Part.STORED, Part.LIMIT))
        found = {action_of(control) for control in stored}
        for step in _steps(networks):
            found.update(each.name.casefold() for each in step.associations if self._keeps(step, each, for_variables))
        return found

    def _keeps(self, step: ChartStep, association: ChartAssociation, is_variable: bool) -> bool:
        """In doubt a variable goes off, since the next call sets it again, but an inner chart keeps its steps."""
        qualifier, age = association.qualifier, _duration(self.memory.read(step.name, Part.TIME))
        if not self.memory.is_set(step.name, Part.ACTIVE):
            return qualifier == "P0" and not is_variable
        if qualifier in ("L", "D"):
            time = self._time(association)
            return not is_variable if time is None else (age >= time) == (qualifier == "D")
        if qualifier in ("P", "P1"):
            return not age
        if not qualifier and is_variable:  # matiec, whose steps have no `_X`, never writes it
            return bool(self.memory.read(step.name, Part.NEXT))
        return qualifier in ("", "N", "S", "step")

    def _time(self, association: ChartAssociation) -> int | None:
        """None for an expression."""
        if (offset := self.times.get(association.time)) is not None:
            return _duration(self.memory.data[offset : offset + 8])
        try:
            return parse_duration(association.time)
        except ValueError:
            return None


def _steps(networks: Iterable[Network]) -> Iterator[ChartStep]:
    return (step for network in networks for step in network.steps)


def _inside(network: Network) -> str:
    return network.steps[0].inside.casefold()


def _duration(data: bytes | bytearray) -> int:
    return int.from_bytes(data, "little", signed=True)
