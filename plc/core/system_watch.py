"""A watch on a system whose members have no links and no plants."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from plc.backend.llvm.member_loop import Turn, member_loop
from plc.backend.llvm.native import NativeCode, Runner, pinned
from plc.core.core import Core
from plc.core.engine import Engine
from plc.core.machine import Machine
from plc.core.system.core import SystemCore
from plc.core.system.machine import SystemMachine
from plc.core.system.members import overlay_of
from plc.core.watch import Watch
from plc.model.program import Header
from plc.model.program.alarms import HAS_CHANGES
from plc.model.program.members import RUNNING

if TYPE_CHECKING:
    from plc.core.quiet_stretch import QuietStretch

_SCANS_BEFORE_A_STRETCH = 100_000
# A stretch is at most so many times as long as the quiet before it, which bounds the scans that are run in vain.
_REACH = 3


def make_watch(
    core: Core, engine: Engine, clock: Callable[[], float], stops: Iterable[range], noted: Iterable[range] = ()
) -> Watch:
    """The core must run by itself. A watch on a system also stops when a member changes its mode."""
    if not isinstance(core, SystemCore):
        return Watch(core, engine, clock, stops, noted)
    modes = core.machine.interface.modes
    return SystemWatch(core, engine, clock, [*stops, range(modes.start, modes.stop)], noted)


class SystemWatch(Watch):
    """The members run in step, so that the watch sees each of the system's scans."""

    _machine: SystemMachine
    _quiet_scans = 0

    @property
    def _may_fail(self) -> bool:
        return self._machine.has_loops

    def _bind(self, machine: Machine) -> Runner | None:
        system, parts, overlay = self._machine.interface, self._engine.parts, machine.overlay
        if not isinstance(parts[0].code, NativeCode):
            return None
        self._views = [pinned(machine.memory), pinned(bytearray([RUNNING]))]
        memory_at, running_at = map(ctypes.addressof, self._views)
        turns = [Turn(period=system.cycle)]
        for member in system.members:
            own_overlay = overlay_of(member, overlay)
            code = parts[member.code].code_for(own_overlay)
            self._views.append(view := pinned(own_overlay or bytearray(1)))
            turns.append(Turn(_address(code), memory_at + member.base, ctypes.addressof(view), memory_at + member.mode))
            turns[-1].period = member.period
        if self._engine.build.body:  # the system's own checks
            turns.append(Turn(_address(parts[-1].code), memory_at, memory_at, running_at, 1))
        self._turns = (Turn * (len(turns) + 1))(*turns)
        state = self._state
        state.code, state.memory, state.overlay = member_loop().address, memory_at, ctypes.addressof(self._turns)
        return self._run_tapped if system.alarms else self._run_in_strides

    @cached_property
    def _takers(self) -> list[tuple[int, Callable[[], None]]]:
        """Each with the place of its member's turn."""
        machine, takers, first = self._machine, [], 0
        for place, member in enumerate(machine.interface.members, 1):
            if member.interface.alarms:
                own = memoryview(machine.memory)[member.base : member.base + member.size]
                takers.append((place, machine.alarm_tap.taker(member.interface, own, first)))
                first += len(member.interface.alarms)
        return takers

    def _run_tapped(self, scans: int) -> int:
        last = self._machine.scans + scans
        while (outcome := self._run_in_strides(last - self._machine.scans)) == HAS_CHANGES:
            self._quiet_scans = 0
            for place, take in self._takers:
                if self._turns[place].outcome:
                    take()
        return outcome

    @cached_property
    def _stretch(self) -> QuietStretch | None:
        from plc.core.quiet_stretch import QuietStretch

        if any(span.start < Header.SIZE for span in self.spans):  # the clock changes in every scan
            return None
        return QuietStretch(self._machine, self._engine, self.spans, self._clock)

    def _run_natively(self, scans: int, has_waited: bool) -> bool:
        machine, scans = self._machine, self._part_to_run(scans)
        may_skip = machine.skipping_code and not (machine.overlay or self.is_fed) and self.changes.is_empty
        if has_waited and may_skip and self._quiet_scans >= _SCANS_BEFORE_A_STRETCH and self._stretch:
            wanted = min(scans, _REACH * self._quiet_scans)
            self._quiet_scans = self._quiet_scans + wanted if self._stretch.run(wanted) == wanted else 0
            return True
        first, is_well = machine.scans, super()._run_natively(scans, has_waited=False)
        is_quiet = self.changes.is_empty and not self.has_stopped
        self._quiet_scans = self._quiet_scans + machine.scans - first if is_quiet else 0
        return is_well


def _address(code: object) -> int:
    assert isinstance(code, NativeCode)
    return code.address
