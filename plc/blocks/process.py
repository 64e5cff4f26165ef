"""Process control. A block with a memory holds still while its input is infinite or not a number."""

from typing import Any

from plc.blocks.define import (
    ANY_REAL,
    BAD,
    GOOD,
    UNCERTAIN,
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
from plc.datatypes import BOOL, DINT, LINT, LREAL, TIME
from plc.values import SECOND

_HUGE = 3e38


def _seconds(time: Any) -> Any:
    return convert(time, LREAL) / SECOND


def _finite(number: Any) -> Any:
    return number - number == 0


def _clamp(value: Any, low: Any, high: Any) -> Any:
    return min(max(value, low), high)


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
        if not self.reset and not self.hold and _finite(self.in_):
            self._sum += self.in_ * _seconds(cycle())
        self._sum = _clamp(self._sum, self.min, self.max)
        self.out = self._sum
        self._started = True


class PID(Block):
    """A PID controller: `kp` × (error + its integral / `ti` - `td` × the rate of `pv`), plus `feedforward`. The
    integral never winds the output past its limits, and follows the output in manual, so the change to auto has no
    bump. While `pv` is bad the output holds, and is uncertain. For reverse action make `kp` negative."""

    sp = Input(ANY_REAL, "The setpoint")
    pv = Input(ANY_REAL, "The measurement")
    kp = Input(ANY_REAL, "The gain", 1)
    ti = Input(TIME, "The integral time; 0 is none", 0)
    td = Input(TIME, "The derivative time, filtered with a lag of an eighth of it; 0 is none", 0)
    feedforward = Input(ANY_REAL, "Added to the output; while it is bad its last value counts", 0)
    min = Input(ANY_REAL, "The lowest output", 0)
    max = Input(ANY_REAL, "The highest output", 100)
    manual = Input(BOOL, "The operator sets the output. It holds at first, until `manual_out` changes", False)
    manual_out = Input(ANY_REAL, "The output in manual", 0)
    track = Input(BOOL, "The output is `track_out`, whatever the mode: for interlocks", False)
    track_out = Input(ANY_REAL, "The output while tracking", 0)
    out = Output(ANY_REAL, "The output")
    limited = Output(BOOL, "It is at a limit")
    _integral = State(LREAL)
    _derivative = State(LREAL)
    _last_pv = State(ANY_REAL)
    _feedforward = State(ANY_REAL)
    _last_manual_out = State(ANY_REAL)
    _measured = State(BOOL)
    _was_open = State(BOOL)

    def step(self) -> None:
        dt = _seconds(cycle())
        measured = quality(self.pv) != BAD and _finite(self.sp - self.pv) and _finite(self.kp)
        if quality(self.feedforward) != BAD and _finite(self.feedforward):
            self._feedforward = self.feedforward
        error = convert(self.sp - self.pv, LREAL) if measured else 0
        change = self.pv - self._last_pv if measured and self._measured else 0
        lag = _seconds(self.td) / 8
        gain = self.kp if measured else 0
        self._derivative = (lag * self._derivative - gain * _seconds(self.td) * change) / (lag + dt)
        direct = gain * error + self._derivative + self._feedforward
        is_open = self.manual or self.track or not measured
        wanted = convert(self.out, LREAL)
        if self.track:
            wanted = convert(self.track_out, LREAL)
        elif self.manual and self.manual_out != self._last_manual_out:
            wanted = convert(self.manual_out, LREAL)
        if is_open or self._was_open:
            wanted = _clamp(wanted if _finite(wanted) else self.out, self.min, self.max)
            self._integral = wanted - direct
        else:
            grown = self._integral + gain * error * dt / _seconds(self.ti)
            self._integral = _clamp(
                grown, min(self._integral, self.min - direct), max(self._integral, self.max - direct)
            )
        self.out = _clamp(direct + self._integral, self.min, self.max)
        self.limited = self.out <= self.min or self.out >= self.max
        self._last_pv = self.pv
        self._last_manual_out = self.manual_out
        self._measured = measured
        self._was_open = is_open
        in_auto = quality(self.sp) | quality(self.pv) if measured else UNCERTAIN
        in_manual = quality(self.manual_out) if self.manual else in_auto
        set_quality(self.out, quality(self.track_out) if self.track else in_manual)


class LAG(Block):
    """A first-order lag, which starts at its input."""

    in_ = Input(ANY_REAL, "The input")
    t = Input(TIME, "The time constant")
    out = Output(ANY_REAL, "The filtered value")
    _value = State(LREAL)
    _started = State(BOOL)

    def step(self) -> None:
        share = _seconds(cycle()) / _seconds(max(self.t, 0) + cycle())
        if _finite(self.in_):
            self._value += (self.in_ - self._value) * (share if self._started else 1)
            self._started = True
        self.out = self._value


class DEAD_TIME(Block):
    """Delays a signal. A delay of up to `size` - 1 scans is exact; a longer one is sampled more coarsely. Until the
    delay has passed the output is the first input."""

    size = Setting("number", "How many samples it keeps", 256)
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
    """Follows the input no faster than a rate. It starts at its input."""

    in_ = Input(ANY_REAL, "The input")
    up = Input(ANY_REAL, "The fastest rise, per second")
    down = Input(ANY_REAL, "The fastest fall, per second")
    out = Output(ANY_REAL, "The limited value")
    _value = State(LREAL)
    _started = State(BOOL)

    def step(self) -> None:
        dt = _seconds(cycle())
        if _finite(self.in_):
            limited = _clamp(self.in_, self._value - abs(self.down) * dt, self._value + abs(self.up) * dt)
            self._value = limited if self._started else self.in_
            self._started = True
        self.out = self._value


class HYSTERESIS(Block):
    """A switch with two thresholds."""

    in_ = Input(ANY_REAL, "The input")
    high = Input(ANY_REAL, "`q` rises above this")
    low = Input(ANY_REAL, "`q` falls below this")
    q = Output(BOOL, "The switch")

    def step(self) -> None:
        self.q = self.in_ > self.high or (self.q and not self.in_ < self.low)


class SCALE(Function):
    """Maps one range on to another, in a straight line that goes on past their ends."""

    in_ = Input(ANY_REAL, "The input")
    in_min = Input(ANY_REAL, "The input that gives `out_min`", 0)
    in_max = Input(ANY_REAL, "The input that gives `out_max`; if the two are equal the quality is bad")
    out_min = Input(ANY_REAL, "One end of the output's range", 0)
    out_max = Input(ANY_REAL, "The other")
    out = Output(ANY_REAL, "The scaled value")

    def step(self) -> None:
        span = convert(self.in_max, LREAL) - self.in_min
        self.out = self.out_min + (convert(self.in_, LREAL) - self.in_min) * (self.out_max - self.out_min) / span
        ends = quality(self.in_min) | quality(self.in_max) | quality(self.out_min) | quality(self.out_max)
        set_quality(self.out, quality(self.in_) | ends | (BAD if span == 0 else GOOD))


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
