"""Process control. A block with a memory holds still while its input is infinite or not a number, and its output
is then bad, so one wild value cannot spoil it for good."""

from plc.library.blocks.define import (
    ANY_REAL,
    BAD,
    GOOD,
    Block,
    Function,
    Input,
    Output,
    Setting,
    State,
    convert,
    cycle,
    now,
    quality,
    set_quality,
)
from plc.library.blocks.numbers import clamped, finite, input_quality, seconds
from plc.model.datatypes import BOOL, DINT, LINT, LREAL, TIME

_HUGE = 3e38


class INTEGRATOR(Block):
    """Adds `in` times the cycle, in seconds, in each scan. The sum is kept in double precision."""

    in_ = Input(ANY_REAL, "The rate, per second")
    reset = Input(BOOL, "Goes back to `initial`", False)
    hold = Input(BOOL, "Stops adding", False)
    initial = Input(ANY_REAL, "The sum at first", 0)
    min = Input(ANY_REAL, "The lower limit", -_HUGE)
    max = Input(ANY_REAL, "The upper limit", _HUGE)
    out = Output(ANY_REAL, "The sum")
    _sum = State(LREAL)
    _started = State(BOOL)

    def step(self) -> None:
        if self.reset or not self._started:
            self._sum = self.initial
        if not self.reset and not self.hold and finite(self.in_):
            self._sum += self.in_ * seconds(cycle())
        self._sum = clamped(self._sum, self.min, self.max)
        self.out = self._sum
        self._started = True
        settings = quality(self.reset) | quality(self.hold) | quality(self.min) | quality(self.max)
        used = quality(self.initial) if self.reset else GOOD if self.hold else input_quality(self.in_)
        set_quality(self.out, settings | used)


class LAG(Block):
    """A first-order lag. It starts at its input, and again when the input stops being bad, so that a substitute value
    leaves no tail."""

    in_ = Input(ANY_REAL, "The input")
    t = Input(TIME, "The time constant")
    out = Output(ANY_REAL, "The filtered value")
    _value = State(LREAL)
    _started = State(BOOL)

    def step(self) -> None:
        share = seconds(cycle()) / (seconds(max(self.t, 0)) + seconds(cycle()))
        if finite(self.in_):
            self._value = self._value + (self.in_ - self._value) * share if self._started else self.in_
            self._started = quality(self.in_) != BAD
        self.out = self._value
        set_quality(self.out, input_quality(self.in_) | quality(self.t))


class DEAD_TIME(Block):
    """Delays a signal. A delay of up to `size` - 1 scans is exact; a longer one is sampled more coarsely. Until the
    delay has passed the output is the first input."""

    size = Setting("number", "How many samples it keeps", 1024)
    in_ = Input(ANY_REAL, "The input")
    t = Input(TIME, "The delay")
    out = Output(ANY_REAL, "The input as it was")
    _samples = State(ANY_REAL, size="size")
    _newest = State(DINT)
    _kept = State(DINT)
    _sampled = State(TIME)

    def step(self) -> None:
        scans = convert(max(self.t, 0) / cycle(), LINT)
        stride = max(1, (scans + self.size - 2) // max(self.size - 1, 1))
        if self._kept == 0 or convert((now() - self._sampled) / cycle(), LINT) >= stride:
            self._newest = (self._newest + 1) % self.size
            self._kept = min(self._kept + 1, self.size)
            self._samples[self._newest] = self.in_
            self._sampled = now()
        back = min(scans // stride, self._kept - 1)
        self.out = self._samples[(self._newest - back + self.size) % self.size]


class RATE_LIMIT(Block):
    """Follows the input no faster than a rate. It starts at its first input that is not bad."""

    in_ = Input(ANY_REAL, "The input")
    up = Input(ANY_REAL, "The fastest rise, per second")
    down = Input(ANY_REAL, "The fastest fall, per second")
    out = Output(ANY_REAL, "The limited value")
    _value = State(LREAL)
    _started = State(BOOL)

    def step(self) -> None:
        dt = seconds(cycle())
        if finite(self.in_):
            limited = clamped(self.in_, self._value - abs(self.down) * dt, self._value + abs(self.up) * dt)
            self._value = limited if self._started else self.in_
            self._started = self._started or quality(self.in_) != BAD
        self.out = self._value
        set_quality(self.out, input_quality(self.in_) | quality(self.up) | quality(self.down))


class HYSTERESIS(Block):
    """A switch with two thresholds."""

    in_ = Input(ANY_REAL, "The input")
    high = Input(ANY_REAL, "`q` rises above this")
    low = Input(ANY_REAL, "`q` falls below this")
    q = Output(BOOL, "The switch")

    def step(self) -> None:
        self.q = self.in_ > self.high or (self.q and not self.in_ < self.low)


class SCALE(Function):
    """Maps one range on to another, in a straight line that goes on past their ends unless `clamp` is set."""

    in_ = Input(ANY_REAL, "The input")
    in_min = Input(ANY_REAL, "The input that gives `out_min`", 0)
    in_max = Input(ANY_REAL, "The input that gives `out_max`; equal to `in_min`, it gives 0 with bad quality")
    out_min = Input(ANY_REAL, "One end of the output's range", 0)
    out_max = Input(ANY_REAL, "The other")
    clamp = Input(BOOL, "Keeps the output within its range", False)
    out = Output(ANY_REAL, "The scaled value")

    def step(self) -> None:
        span = convert(self.in_max, LREAL) - self.in_min
        rise = (convert(self.in_, LREAL) - self.in_min) * (convert(self.out_max, LREAL) - self.out_min)
        self.out = self.out_min + rise / span
        if self.clamp:
            self.out = clamped(self.out, min(self.out_min, self.out_max), max(self.out_min, self.out_max))
        if span == 0:
            self.out = 0
        ends = quality(self.in_min) | quality(self.in_max) | quality(self.out_min) | quality(self.out_max)
        set_quality(self.out, quality(self.in_) | quality(self.clamp) | ends | (BAD if span == 0 else GOOD))


class ALARM(Block):
    """An alarm that stands until its cause is gone and it has been acknowledged."""

    in_ = Input(BOOL, "The cause")
    ack = Input(BOOL, "A rising edge acknowledges it", False)
    delay = Input(TIME, "How long the cause must last", 0)
    active = Output(BOOL, "The cause is there")
    unacknowledged = Output(BOOL, "It has come since the last acknowledgement")
    q = Output(BOOL, "Either of the two")
    _since = State(TIME)
    _last = State(BOOL)
    _last_ack = State(BOOL)

    def step(self) -> None:
        if not self._last:
            self._since = now()
        active = self.in_ and now() - self._since >= self.delay
        acknowledged = self.ack and not self._last_ack
        self.unacknowledged = (active and not self.active) or (self.unacknowledged and not acknowledged)
        self.active = active
        self.q = active or self.unacknowledged
        self._last = self.in_
        self._last_ack = self.ack
