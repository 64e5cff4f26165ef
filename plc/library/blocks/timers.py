"""Timers and pulses. They read logic time, so they behave the same paced, stepped or replayed."""

from plc.library.blocks.define import Block, Function, Input, Output, State, now
from plc.model.datatypes import BOOL, TIME, UINT


class _Timer(Block):
    switches_at_once = True  # with a preset of 0
    in_ = Input(BOOL, "The input")
    pt = Input(TIME, "The preset time")
    q = Output(BOOL, "The output")
    et = Output(TIME, "The elapsed time, 0 in the scan of the starting edge")
    _last = State(BOOL)
    _start = State(TIME)


class TON(_Timer):
    """On-delay: `q` rises once `in` has been true for `pt`."""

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
    """Off-delay: `q` falls once `in` has been false for `pt`."""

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
    """A pulse of length `pt` from each rising edge. An edge during the pulse is ignored."""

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
    """A pulse each `period` while enabled, the first at once."""

    enable = Input(BOOL, "Runs while true", True)
    period = Input(TIME, "From one pulse to the next")
    width = Input(TIME, "The length of a pulse; 0 is one scan", 0)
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
    """Gives `count` one-scan pulses from a rising edge of `start`, the first at once."""

    start = Input(BOOL, "A rising edge starts the train afresh")
    count = Input(UINT, "How many pulses")
    period = Input(TIME, "The least time between two pulses; there is always an idle scan", 0)
    hold = Input(BOOL, "Keeps the next pulse back", False)
    reset = Input(BOOL, "Ends the train", False)
    q = Output(BOOL, "The pulses")
    number = Output(UINT, "The number of the last pulse, from 1")
    busy = Output(BOOL, "Pulses are still to come")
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
    """Logic time: the scan's number times the cycle."""

    out = Output(TIME, "The time")

    def step(self) -> None:
        self.out = now()
