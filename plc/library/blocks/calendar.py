"""Calendar. These blocks read the local date and time, which follow the system's clock in `plc run` and start at
1970-01-01 00:00 in a test. [Calendar time](calendar.md) explains how to set them."""

from __future__ import annotations

from typing import Any

from plc import ir
from plc.library import types
from plc.library.blocks.day_counts import InParts, day_number, days_since_monday, since_midnight
from plc.library.blocks.define import Block, Input, Output, State, calendar, convert, cycle, now
from plc.library.blocks.standard_function import StandardFunction
from plc.library.types import Type
from plc.library.values import Typed, Value
from plc.library.workspace import Workspace
from plc.model.datatypes import BOOL, BYTE, DATE, DINT, DT, INT, TIME, TOD
from plc.model.date_values import DAY

EVERY_DAY = 0b1111111


class CLOCK(InParts):
    """Gives the local date and time, whole and in parts."""

    reads_calendar = True
    now = Output(DT, "The date and time")
    date = Output(DATE, "The date")
    time_of_day = Output(TOD, "The time since midnight")
    year = Output(INT, "The year, such as 2026")
    month = Output(INT, "From 1 to 12")
    day = Output(INT, "The day of the month, from 1")
    hour = Output(INT, "From 0 to 23")
    minute = Output(INT, "From 0 to 59")
    second = Output(INT, "From 0 to 59")
    weekday = Output(INT, "From 1 for Monday to 7 for Sunday")

    def step(self) -> None:
        moment = calendar()
        clock = since_midnight(moment)
        today = day_number(moment)
        self.now = moment
        self.date = moment - clock
        self.time_of_day = clock
        self.set_clock(clock)
        self.weekday = days_since_monday(today) + 1
        self.set_date(today)


class DAILY(Block):
    """Gives one pulse a day, in the first scan at or after the time `at`. If the clock goes back over that time, there
    is no second pulse. If the clock skips it, the pulse comes at the jump. A controller that starts later in the day
    waits for the next day, unless the block is [retained](calendar.md#daily)."""

    reads_calendar = True
    at = Input(TOD, 'The time of day, such as `"02:00"`')
    weekdays = Input(
        BYTE,
        "The days with a pulse, such as `[mon, wed]`, `[1, 3]` or `mon-fri`. On a wire, bit 0 is Monday",
        EVERY_DAY,
        names_days=True,
    )
    q = Output(BOOL, "True for one scan")
    _started = State(BOOL)
    _seen = State(TIME)  # the calendar in the step before
    _has_pulsed = State(BOOL)
    _day = State(DINT)  # that the last pulse was for

    def step(self) -> None:
        moment = calendar()
        seen = moment - cycle() - 1  # a clock that starts at the very time, or is set back to it, has reached it
        if self._started:
            seen = min(seen, self._seen)
        due = moment - since_midnight(moment - convert(self.at, TIME))  # when it was last that time of day
        day = day_number(due)
        # A clock that is set from 1970 to 01:00 today owes nothing for yesterday's 02:00.
        is_owed = seen < due and (day == day_number(moment) or moment - DAY <= seen)
        is_chosen = self.weekdays == EVERY_DAY or (self.weekdays >> days_since_monday(day)) & 1 != 0
        self.q = is_owed and is_chosen and not (self._has_pulsed and self._day == day)
        if self.q:
            self._has_pulsed = True
            self._day = day
        self._started = True
        self._seen = moment


class CURRENT_DT(StandardFunction):
    """Gives the local date and time."""

    reads_calendar = True
    out = Output(DT, "The date and time")

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        return types.DT

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        return Value(types.DT, ir.op("add", ir.NOW, work.calendar_offset()))


class RTC(Block):
    """The standard's real-time clock. It gives the local date and time while `in` is false. While `in` is true, it
    counts logic time from the value that `pdt` had at the rising edge. It never sets the controller's calendar."""

    reads_calendar = True
    in_ = Input(BOOL, "A rising edge sets this clock to `pdt`", False)
    pdt = Input(DT, "The date and time to set", 0)
    q = Output(BOOL, "True while it counts from `pdt`")
    cdt = Output(DT, "The date and time")
    _offset = State(TIME)

    def step(self) -> None:
        self.follow(self.in_)

    def follow(self: Any, is_set: Any) -> None:
        if is_set and not self.q:
            self._offset = convert(self.pdt, TIME) - now()
        self.cdt = now() + self._offset if is_set else calendar()
        self.q = is_set
