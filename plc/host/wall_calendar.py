"""Keeps a core's calendar in step with the wall clock."""

from __future__ import annotations

import time
from dataclasses import replace

from plc.core.calendar import CalendarClock, TimeSetting
from plc.core.core import Core
from plc.model.values import MILLISECOND

_TOLERANCE = 250 * MILLISECOND  # each correction is recorded, so jitter must not cause one
_FOLLOW_EVERY = 100 * MILLISECOND


class WallCalendar:
    """A time that the user has chosen runs on like a clock of its own: through a STOP, but not on the manual clock."""

    def __init__(self, core: Core, start: TimeSetting) -> None:
        self._core, self._is_chosen = core, start.moment is not None
        self._lead: int | None = None  # of the chosen time over the monotonic clock
        self.due = 0  # the first deadline for which `follow` is to be called again
        now = core.machine.time
        core.set_calendar(start.applied_to(CalendarClock(_rounded(time.time_ns() - now), None), now))

    def set(self, setting: TimeSetting, client: str) -> None:
        self._core.set_time(setting, client)
        if setting.moment:
            self._is_chosen, self._lead = True, None
        self.due = 0

    def paused(self) -> None:
        self._lead, self.due = None, 0

    def follow(self, deadline: int) -> None:
        """Call it before a paced scan, with the monotonic time at which that was due."""
        core, machine, self.due = self._core, self._core.machine, deadline + _FOLLOW_EVERY
        assert core.calendar
        zero = deadline - machine.time - machine.interface.cycle  # logic time 0, on the monotonic clock
        if not self._is_chosen:
            lead = time.time_ns() - time.perf_counter_ns()
        else:
            lead = self._lead = core.calendar.origin - zero if self._lead is None else self._lead
        if abs(zero + lead - core.calendar.origin) > _TOLERANCE:
            core.set_calendar(replace(core.calendar, origin=_rounded(zero + lead)))


def _rounded(nanoseconds: int) -> int:
    return nanoseconds // MILLISECOND * MILLISECOND
