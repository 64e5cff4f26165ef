"""Runs a system through a stretch in which nothing that is watched changes, so that each member can skip idle time.

The members have no links, so each runs by itself, on a copy of its memory and under a watch of its own. The stretch
ends before the first scan in which any of them changes a watched byte or an alarm, or fails. Those that have run past
that scan run again, and then the copies go back into the system's memory.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence

from plc.core.core import Core
from plc.core.engine import Engine
from plc.core.requests import ControllerFault
from plc.core.system.machine import SystemMachine
from plc.core.watch import Watch
from plc.model.datatypes import DINT, TIME, ULINT
from plc.model.program import Header
from plc.model.program.members import Member


class _Copy:
    def __init__(self, member: Member, engine: Engine, spans: Sequence[range], clock: Callable[[], float]) -> None:
        self.member, self.place = member, slice(member.base, member.base + member.size)
        self.machine = engine.machine_with(bytes(member.size))
        self.is_watched, self.scans = bool(spans), 0  # the system's scans that the copy is ahead by
        self._alarm_count = member.interface.alarm_table.changes if member.interface.alarms else None
        stops = [range(span.start - member.base, span.stop - member.base) for span in spans]
        stops += [] if self._alarm_count is None else [range(self._alarm_count, self._alarm_count + DINT.size)]
        self._watch = Watch(Core(self.machine, stops_on_fault=False), engine, clock, stops)

    def run(self, system: SystemMachine, scans: int) -> int:
        """Starts from the system's memory, and gives how many of the system's next `scans` are quiet here."""
        machine, period, self.scans = self.machine, self.member.period, scans
        machine.memory[:] = system.memory[self.place]
        if self._alarm_count is not None and DINT.unpack(machine.memory, self._alarm_count):
            return 0
        first, turns_taken = machine.scans, system.scans // period
        try:
            self._watch.step((system.scans + scans) // period - turns_taken)
            if not self._watch.has_stopped:
                return scans
            eventful_turn = machine.scans - first
        except ControllerFault:
            eventful_turn = machine.scans - first + 1
        return (turns_taken + eventful_turn) * period - system.scans - 1


class QuietStretch:
    def __init__(
        self, machine: SystemMachine, engine: Engine, spans: Sequence[range], clock: Callable[[], float]
    ) -> None:
        self._machine = machine
        members = machine.interface.members
        bases, own_spans = [member.base for member in members], [list[range]() for _ in members]
        for span in spans:
            if bases[0] <= span.start < bases[-1] + members[-1].size:
                own_spans[bisect_right(bases, span.start) - 1].append(span)
        copies = (
            _Copy(each, engine.parts[each.code], own, clock) for each, own in zip(members, own_spans, strict=True)
        )
        self._copies = sorted(copies, key=lambda each: not each.is_watched)  # those most likely to end a stretch first

    def run(self, scans: int) -> int:
        """Gives the number of scans that it has run, which is at most `scans`."""
        machine = self._machine
        copies = [each for each in self._copies if each.member.is_running(machine.memory)]
        for each in copies:
            if not (scans := each.run(machine, scans)):
                return 0
        for each in copies:
            if each.scans != scans:
                each.run(machine, scans)
        for each in copies:
            machine.memory[each.place] = each.machine.memory
        header = ULINT.pack(machine.scans + scans) + TIME.pack(machine.time + scans * machine.interface.cycle)
        machine.memory[Header.SCAN : Header.BUDGET] = header
        return scans
