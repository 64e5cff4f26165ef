"""Timers and pulses. These blocks measure logic time, which advances by one cycle in each scan, and never read the wall
clock. They therefore behave the same in real time, in a test that steps the scans, and in a replay."""

from plc.library.blocks.define import Block, Function, Input, Output, State, now
from plc.model.datatypes import BOOL, TIME, UINT


class _Timer(Block):
    switches_at_once = True  # with a preset of 0
    busy_flags: tuple[str, ...] = ("in", "_last", "q")
    in_ = Input(BOOL, "The input")
    pt = Input(TIME, "The preset time")
    q = Output(BOOL, "The output")
    et = Output(TIME, "The elapsed time. It is 0 in the scan in which timing starts")
    _last = State(BOOL)
    _start = State(TIME)


class TON(_Timer):
    """An on-delay timer: `q` rises once `in` has been true for `pt`."""

    busy_flags = ("in", "_last")

    def step(self) -> None:
        if not self._last:
            self._start = now()
        elapsed = now() - self._start
        if not self.q:
            self.et = min(elapsed, max(self.pt, 0))
        if not self.in_:
            self.et = 0
        self.q = self.in_ and (self._last or self.switches_at_once) and (self.q or elapsed >= self.pt)
        self._last = self.in_


class TOF(_Timer):
    """An off-delay timer: `q` falls once `in` has been false for `pt`."""

    def step(self) -> None:
        if self._last:
            self._start = now()
        elapsed = now() - self._start
        if self.q:
            self.et = min(elapsed, max(self.pt, 0))
        if self.in_:
            self.et = 0
        self.q = self.in_ or (self.q and (elapsed < self.pt or (self._last and not self.switches_at_once)))
        self._last = self.in_


class TP(_Timer):
    """Gives a pulse of length `pt` on each rising edge of `in`. An edge during the pulse is ignored."""

    def step(self) -> None:
        starts = self.in_ and not self._last and not self.q
        if starts:
            self._start = now()
        elapsed = now() - self._start
        if starts or self.q:
            self.et = min(elapsed, max(self.pt, 0))
            self.q = elapsed < self.pt or (starts and not self.switches_at_once)
        if not self.q and not self.in_:
            self.et = 0
        self._last = self.in_


class PULSE_GENERATOR(Block):
    """Gives one pulse every `period` while `enable` is true. The first pulse comes at once."""

    enable = Input(BOOL, "Pulses are given while this is true", True)
    period = Input(TIME, "The time from the start of one pulse to the start of the next")
    width = Input(TIME, "The length of a pulse. With 0, a pulse lasts one scan", 0)
    q = Output(BOOL, "The pulses")
    _running = State(BOOL)
    _start = State(TIME)

    def step(self) -> None:
        due = not self._running or now() - self._start >= self.period
        if not self._running:
            self._start = now()
        elif due:
            self._start = now() - (now() - self._start) % self.period
        self.q = self.enable and (due or now() - self._start < self.width)
        self._running = self.enable


class PULSE_TRAIN(Block):
    """Gives `count` pulses of one scan each after a rising edge of `start`. The first pulse comes at once."""

    start = Input(BOOL, "A rising edge starts the train from its beginning")
    count = Input(UINT, "The number of pulses")
    period = Input(TIME, "The shortest time between two pulses. At least one scan always separates them", 0)
    hold = Input(BOOL, "Delays the next pulse while this is true", False)
    reset = Input(BOOL, "Ends the train", False)
    q = Output(BOOL, "The pulses")
    number = Output(UINT, "The number of the last pulse, counted from 1")
    busy = Output(BOOL, "True while pulses are still to come")
    _last = State(BOOL)
    _sent = State(TIME)

    def step(self) -> None:
        if (self.start and not self._last) or self.reset:
            self.number = 0
            self.busy = not self.reset and self.count > 0
        rested = not self.q and (self.number == 0 or now() - self._sent >= self.period)
        self.q = self.busy and rested and not self.hold
        if self.q:
            self.number += 1
            self._sent = now()
            self.busy = self.number < self.count
        self._last = self.start


class UPTIME(Function):
    """Gives the logic time, which is the number of the scan multiplied by the cycle time."""

    out = Output(TIME, "The time")

    def step(self) -> None:
        self.out = now()
