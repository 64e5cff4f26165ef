"""Runs each member's code on its share of a system's memory."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial

from plc.core.alarms.tap import AlarmTap
from plc.core.machine import Code, Memory
from plc.core.page_tracker import PageTracker
from plc.core.requests import FaultCode, Mode
from plc.model.datatypes import UINT, ULINT
from plc.model.lazy_dataclasses import dataclass
from plc.model.paged import Image
from plc.model.program import Header
from plc.model.program.members import REASON, Member, SystemInterface

Runner = Callable[[int], int]
# A reason has little room, and should be the same in a replay, which has no folders.
_FOLDERS = re.compile(r"(?<= at )(.*[/\\]|bundled:)")


@dataclass(frozen=True)
class MemberCodes:
    """The code of each of a system's projects. Forcing code has the `plain` one too, for members with no force."""

    interface: SystemInterface
    parts: Sequence[Code]
    plain: MemberCodes | None = None

    def bind(self, memory: Memory, overlay: bytearray | None = None) -> MemberRunners:
        view = memoryview(memory)
        members = self.interface.members
        runners = MemberRunners(self.interface, view, [self._bind(each, view, overlay) for each in members])
        if len(self.parts) > 1 + max(each.code for each in members):
            runners.own_checks = (self.plain or self).parts[-1].bind(memory)
        return runners

    def _bind(self, member: Member, memory: memoryview, overlay: bytearray | None) -> Runner:
        own = memory[member.base : member.base + member.size]
        if own_overlay := overlay_of(member, overlay):
            return self.parts[member.code].bind(own, own_overlay)
        return (self.plain or self).parts[member.code].bind(own)


def overlay_of(member: Member, overlay: bytearray | None) -> bytearray | None:
    """Its share of the system's, if any of its signals is forced."""
    start, end = member.base, member.base + member.size
    if not overlay or overlay.find(0xFF, start, end) < 0:
        return None
    size = len(overlay) // 2
    return overlay[start:end] + overlay[size + start : size + end]


def store_mode(member: Member, memory: Memory, mode: Mode, fault: FaultCode = FaultCode.NONE, reason: str = "") -> None:
    """A press that the member has not taken must not fire when it starts again."""
    memory[member.mode] = mode
    if member.started is not None:
        memory[member.started : member.started + ULINT.size] = ULINT.pack(member.scans(memory))
    if member.fault is not None:
        memory[member.fault : member.fault + 1 + REASON.size] = bytes([fault]) + REASON.pack(reason)
    for selector in member.interface.selectors if mode is not Mode.RUN else ():
        memory[member.base + selector.mailbox : member.base + selector.mailbox + UINT.size] = bytes(UINT.size)


def copy_of(member: Member, memory: memoryview, tracker: PageTracker | None) -> Image:
    start, stop = member.base, member.base + member.size
    return tracker.copy_of_member(start, stop) if tracker else bytes(memory[start:stop])


class MemberRunners:
    """Calling it moves the system's clock on, and runs the members that no link joins. Since nothing reaches those
    meanwhile, each runs all its scans in one call of its code."""

    def __init__(self, interface: SystemInterface, memory: memoryview, runners: list[Runner]) -> None:
        self._interface, self._memory, members = interface, memory, interface.members
        self._header = memory[: Header.SIZE].cast("Q")
        self._bare_runners = runners
        self.tracker: PageTracker | None = None
        self.own_checks: Runner | None = None  # the code that watches those of the system's file
        self.runners = list(map(self._safe_runner, members, runners))
        targets = {link.target for member in members for link in member.links}
        self._unlinked = [place for place, member in enumerate(members) if not (member.links or place in targets)]
        self._modes, self._by_period = b"", dict[int, list[Runner]]()

    def _safe_runner(self, member: Member, run: Runner) -> Runner:
        return partial(self._guarded, member, run) if member.loops else run

    def tap_alarms(self, tap: AlarmTap) -> None:
        first = 0
        for place, (member, run) in enumerate(zip(self._interface.members, self._bare_runners, strict=True)):
            own = self._memory[member.base : member.base + member.size]
            self.runners[place] = self._safe_runner(member, tap.around(run, member.interface, own, first))
            first += len(member.interface.alarms)

    def __call__(self, scans: int) -> int:
        header = self._header
        if self._memory[self._interface.modes] != self._modes:
            self._group_running()
        first = header[0]
        for period, runners in self._by_period.items():
            if due := (first + scans) // period - first // period:
                for run in runners:
                    run(due)
        header[0], header[1] = first + scans, header[1] + scans * self._interface.cycle
        return 0

    def _group_running(self) -> None:
        self._modes, self._by_period = bytes(self._memory[self._interface.modes]), {}
        for place in self._unlinked:
            if (member := self._interface.members[place]).is_running(self._memory):
                self._by_period.setdefault(member.period, []).append(self.runners[place])

    def _guarded(self, member: Member, run: Runner, scans: int) -> int:
        """A scan that spends its loop budget is undone, and puts this member alone in FAULT."""
        memory = self._memory
        before = copy_of(member, memory, self.tracker)
        if fault := run(scans):
            failed = member.scans(memory)
            memory[member.base : member.base + member.size] = bytes(before)
            if self.tracker:
                self.tracker.touch(member.base, member.base + member.size)
            run(failed - 1 - member.scans(memory))
            reason = f"{_FOLDERS.sub('', member.loops[fault - 1])} spent the loop budget in scan {failed}"
            store_mode(member, memory, Mode.FAULT, FaultCode.LOOP_BUDGET, reason)
        return 0
