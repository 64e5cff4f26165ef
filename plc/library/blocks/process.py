"""Process control. `INTEGRATOR`, `LAG` and `RATE_LIMIT` keep their value while their input is infinite or is not a
number, and their output is bad for that time. One wild value therefore cannot spoil the stored value permanently."""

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
    """Integrates its input over time. In each scan it adds `in` multiplied by the cycle time in seconds. The sum is
    kept in double precision."""

    in_ = Input(ANY_REAL, "The rate, per second")
    reset = Input(BOOL, "Sets the sum to `initial`", False)
    hold = Input(BOOL, "Nothing is added while this is true", False)
    initial = Input(ANY_REAL, "The sum at the start and after a reset", 0)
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
    """A first-order lag filter. The output starts at the value of the input. It also jumps to the input when the input
    stops being bad, so a substitute value that stood in for a failed sensor does not linger in the output."""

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
    """Delays a signal by the time `t`. A delay of up to `size` - 1 scans is exact. For a longer delay, the block
    samples its input less often than every scan. Until `t` has passed, the output is the input's first value."""

    size = Setting("number", "The number of samples that the block keeps", 1024)
    in_ = Input(ANY_REAL, "The input")
    t = Input(TIME, "The delay")
    out = Output(ANY_REAL, "The delayed input")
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
    """Follows the input, but changes no faster than the given rates. Limiting starts from the first input value that is
    not bad."""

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
    """A switch with two thresholds. While the input is between them, the output keeps its state."""

    in_ = Input(ANY_REAL, "The input")
    high = Input(ANY_REAL, "`q` turns true when the input is above this value")
    low = Input(ANY_REAL, "`q` turns false when the input is below this value")
    q = Output(BOOL, "The state of the switch")

    def step(self) -> None:
        self.q = self.in_ > self.high or (self.q and not self.in_ < self.low)


class SCALE(Function):
    """Scales a value linearly from one range to another. An input outside its range gives an output outside its range,
    unless `clamp` is true."""

    in_ = Input(ANY_REAL, "The input")
    in_min = Input(ANY_REAL, "The input that gives `out_min`", 0)
    in_max = Input(ANY_REAL, "The input that gives `out_max`. If it equals `in_min`, `out` is 0 with bad quality")
    out_min = Input(ANY_REAL, "The output when the input is `in_min`", 0)
    out_max = Input(ANY_REAL, "The output when the input is `in_max`")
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
    """A latching alarm. `q` stays true until the cause has gone and the alarm has been acknowledged."""

    in_ = Input(BOOL, "The cause of the alarm")
    ack = Input(BOOL, "A rising edge acknowledges the alarm", False)
    delay = Input(TIME, "How long the cause must last to raise the alarm", 0)
    active = Output(BOOL, "True while the cause is present and has lasted for `delay`")
    unacknowledged = Output(BOOL, "True if the alarm has been raised since the last acknowledgement")
    q = Output(BOOL, "True while `active` or `unacknowledged` is true")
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
