"""Runs a core until some chosen bytes change, without a return to Python after each scan."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterable
from typing import NamedTuple

from plc.backend.llvm.native import NativeCode, Runner, address_of, pinned
from plc.backend.llvm.watch_loop import END_OF_FEED, INPUT, STORE, LoopState, watch_loop
from plc.core.change_log import ChangeLog
from plc.core.core import Core
from plc.core.engine import Engine
from plc.core.machine import Machine

_LOG_BYTES = 1 << 18
_OLDEST_ROW_SECONDS = 0.05
# Python sees Ctrl-C only between two calls of the native code. So a call runs a stride of scans, which grows for as
# long as the calls stay short. The limit is for programs whose scans suddenly get much slower.
_STRIDE_SECONDS = 0.02
_FIRST_STRIDE, _LONGEST_STRIDE = 16, 8192
_SCANS_BEFORE_SKIPPING = 10_000  # most steps end sooner, and should pay nothing for it
_SCANS_FED_AT_ONCE = 1000


class Judge(NamedTuple):
    """Code that decides whether a watch stops. It runs on a memory of its own, with the watched bytes copied in."""

    code: NativeCode
    memory: bytearray


class Watch:
    """It stops after a scan that changes any of the bytes in `stops`. It logs each scan that changes any in `noted`,
    and stops when those rows should be taken. `clock` gives seconds, and has no effect on what the scans do.

    The core runs `engine`'s code, so an online change needs a new watch.
    """

    def __init__(
        self,
        core: Core,
        engine: Engine,
        clock: Callable[[], float],
        stops: Iterable[range],
        noted: Iterable[range] = (),
    ) -> None:
        self._core, self._engine, self._machine, self._clock = core, engine, core.machine, clock
        memory = core.machine.memory
        self._stops, self.changes = ChangeLog(memory, stops), ChangeLog(memory, noted, _LOG_BYTES)
        self._logs = [log for log in (self._stops, self.changes) if log.spans]
        self.spans = self._stops.spans + self.changes.spans
        self.has_stopped = False
        self.is_fed = False  # whether the scans that are running may take inputs from the feed
        self._state = state = LoopState()
        state.stops, state.changes = (
            ctypes.addressof(log.state) * bool(log.spans) for log in (self._stops, self.changes)
        )
        self._argument = ctypes.byref(state)
        self.feed(b"")
        self._stride, self._began = _FIRST_STRIDE, 0.0
        self._plain_runner: Runner | None = None  # the machine's when `_runner` was made; each force replaces it
        self._runner: Runner | None = None
        self._skipping_runner: Runner | None = None

    def step(self, scans: int, judge: Judge | None = None) -> None:
        """As `Core.step`, but it ends after the scan that stops the watch.

        With a `judge`, it goes on through the changes that the judge passes, but may still stop at any of them.
        """
        core, machine, state = self._core, self._machine, self._state
        if self._plain_runner is not machine.runner:
            self._runner, self._plain_runner = self._bind(machine), machine.runner
            self._skipping_runner = None
        state.judge, state.judged_memory = (judge.code.address, address_of(judge.memory)) if judge else (0, 0)
        self._stops.begin()
        self.has_stopped, state.stopped, self._began = self.changes.is_full, False, self._clock()
        last = machine.scans + scans
        while not self.has_stopped and (left := last - machine.scans):
            free = core.scans_with_no_input() if self._runner else 0
            if not (free and self._run_natively(min(left, free), scans - left >= _SCANS_BEFORE_SKIPPING)):
                self._scan_plainly()

    def _scan_plainly(self) -> None:
        self._take_due_inputs()
        self._core.step(1)
        for log in self._logs:
            log.look()
        self._state.stopped = bool(self._state.judge or self._stops.is_full or self.changes.is_full)
        self._note_stop()

    def _note_stop(self) -> None:
        self.has_stopped = self._state.stopped or (
            not self.changes.is_empty and self._clock() - self._began > _OLDEST_ROW_SECONDS
        )

    # The feed

    def feed(self, inputs: bytes) -> None:
        """Each is stored just before its scan. They go past the queue, the forces and any recording."""
        self._feed, self.is_fed = bytearray(inputs + END_OF_FEED), False
        self._state.feed = self._start_of_feed = address_of(self._feed)

    def _next_input(self) -> tuple[int, int]:
        """Its scan, which is 0 if there is none, and its size."""
        return INPUT.unpack_from(self._feed, self._state.feed - self._start_of_feed)

    def _take_due_inputs(self) -> None:
        while (due := self._next_input())[0] == self._machine.scans + 1:
            at = self._state.feed - self._start_of_feed + INPUT.size
            self._state.feed += INPUT.size + due[1]
            while at < self._state.feed - self._start_of_feed:
                offset, size = STORE.unpack_from(self._feed, at)
                at += STORE.size + size
                self._machine.memory[offset : offset + size] = self._feed[at - size : at]

    def _part_to_run(self, scans: int) -> int:
        """Either some scans that may take inputs, or a long stretch that takes none and so may be idle."""
        if len(self._feed) == len(END_OF_FEED):
            return scans
        before_input = self._next_input()[0] - self._machine.scans - 1
        self.is_fed = 0 <= before_input < _SCANS_FED_AT_ONCE
        if before_input >= 0:
            scans = min(scans, max(before_input, _SCANS_FED_AT_ONCE))
        return scans

    # The native loop

    def _bind(self, machine: Machine) -> Runner | None:
        """The runner runs fewer scans than it was asked for once the watch has stopped, and none from then on."""
        code = self._engine.code_for(machine.overlay)
        if not isinstance(code, NativeCode):
            return None
        self._views = [pinned(machine.memory), pinned(machine.overlay or machine.memory)]
        self._state.code = code.address
        self._state.memory, self._state.overlay = map(ctypes.addressof, self._views)
        return machine.alarm_tap.around(self._run_in_strides, machine.interface, memoryview(machine.memory))

    @property
    def _may_fail(self) -> bool:
        return bool(self._machine.loops)

    @property
    def may_end_early(self) -> bool:
        """Whether the run may end here. Rows only interrupt it."""
        return bool(self._stops.spans)

    def _run_skipping(self, scans: int) -> int:
        machine = self._machine
        if self._skipping_runner is None:
            run = self._engine.skipper.around(self._run_in_strides, machine.memory, machine.overlay, self)
            self._skipping_runner = machine.alarm_tap.around(run, machine.interface, memoryview(machine.memory))
        with self._core.reporting_piles():
            return self._skipping_runner(scans)

    def _run_natively(self, scans: int, has_waited: bool) -> bool:
        """Says False if it has come to a scan that fails. That scan is undone, and left to the core."""
        machine, state, runner, scans = self._machine, self._state, self._runner, self._part_to_run(scans)
        assert runner
        if has_waited and machine.skipping_code and not self.is_fed:
            runner = self._run_skipping
        elif scans > _SCANS_BEFORE_SKIPPING:
            scans = _SCANS_BEFORE_SKIPPING
        before = (bytes(machine.memory), state.feed, self.changes.state.newest_row) if self._may_fail else None
        if fault := runner(scans):
            assert before
            failed = machine.scans
            machine.memory[:], state.feed, self.changes.state.newest_row = before
            while machine.scans < failed - 1:
                self.has_stopped = False  # the rows may get old this time
                runner(failed - 1 - machine.scans)
        if machine.alarm_tap.taken:
            self._core.repeat(0, ())  # which reports them
        return not fault

    def _run_in_strides(self, scans: int) -> int:
        loop, state, clock, outcome = watch_loop(), self._state, self._clock, 0
        while scans > 0 and not (outcome or self.has_stopped):
            stride, start = self._stride, clock()
            state.scans = min(scans, stride)
            outcome = loop(self._argument)
            self._note_stop()
            if clock() - start > _STRIDE_SECONDS:
                self._stride = max(1, stride // 4)
            elif scans >= stride and not (outcome or self.has_stopped):
                self._stride = min(2 * stride, _LONGEST_STRIDE)
            scans -= stride
        return outcome
