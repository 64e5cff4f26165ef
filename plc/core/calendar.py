"""The calendar: logic time plus an offset, which steps when the clock is set and when summer time begins or ends."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple

from plc.model.diagnostics import did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.moments import DAY, from_datetime, to_datetime
from plc.model.values import SECOND, BadValue

Moment = str | datetime | date
Zone = str | tzinfo
_MOST_DAYS_AHEAD = 400
_FIRST_YEAR, _LAST_YEAR = 1969, 2200  # west of Greenwich, a simulation starts on the last day of 1969


class Stamp(NamedTuple):
    """When something happened."""

    scan: int = 0
    time: int = 0  # the calendar's, in nanoseconds from the start of 1970 UTC
    utc_offset: int | None = 0  # of local time, in seconds. A replay does not know it, and has local time in `time`
    origin: int = 0  # what `time` was at logic time 0. It moves with each stop, and when the calendar is set

    def iso(self, later: int = 0) -> str:
        """Local time, so many nanoseconds later."""
        moment = to_datetime(self.time + later)
        if self.utc_offset is None:
            return moment.replace(tzinfo=None).isoformat(timespec="milliseconds")
        return moment.astimezone(timezone(timedelta(seconds=self.utc_offset))).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class CalendarClock:
    origin: int = 0  # the instant of logic time 0, in nanoseconds from the start of 1970 UTC
    zone: tzinfo | None = UTC  # None is this machine's own

    def offset_at(self, logic_time: int) -> int:
        return self.origin + self._zone_offset((self.origin + logic_time) // SECOND)

    def next_look(self, logic_time: int, ahead: int = 0) -> int | None:
        """The logic time up to which the offset holds: when the zone's offset steps, or else a day past `ahead`."""
        if isinstance(self.zone, timezone):
            return None
        early = (self.origin + logic_time) // SECOND
        late, offset = early + DAY // SECOND, self._zone_offset(early)
        for _ in range(min(ahead // DAY, _MOST_DAYS_AHEAD)):
            if self._zone_offset(late) != offset:
                break
            early, late = late, late + DAY // SECOND
        while late - early > 1 and self._zone_offset(late) != offset:
            middle = (early + late) // 2
            early, late = (middle, late) if self._zone_offset(middle) == offset else (early, middle)
        return late * SECOND - self.origin

    def _zone_offset(self, utc_seconds: int) -> int:
        offset = to_datetime(utc_seconds * SECOND).astimezone(self.zone).utcoffset()
        return int(offset.total_seconds()) * SECOND if offset else 0

    def showing(self, moment: datetime, logic_time: int) -> CalendarClock:
        """Set so that it shows `moment` at that logic time. Of a local time that comes twice, it takes the first."""
        instant = moment
        if moment.tzinfo is None:
            instant = moment.replace(tzinfo=self.zone) if self.zone else moment.astimezone()
            if instant.astimezone(UTC).astimezone(self.zone).replace(tzinfo=None) != moment:
                where = f"in {self.zone}" if self.zone else "in this machine's time zone"
                raise BadValue(f"there is no {moment.isoformat(' ')} {where}: the clocks go forward over it")
        return replace(self, origin=from_datetime(instant) - logic_time)


@dataclass(frozen=True)
class TimeSetting:
    """What a user asks of the calendar. What is None stays as it is."""

    moment: datetime | None = None
    zone: tzinfo | None = None

    @classmethod
    def read(cls, moment: Moment | None, zone: Zone | None) -> TimeSetting:
        """A datetime in a named zone brings that zone along, unless another is given."""
        when = None if moment is None else read_moment(moment)
        if zone is None and when and not isinstance(when.tzinfo, timezone):
            zone = when.tzinfo
        return cls(when, None if zone is None else read_zone(zone))

    def __bool__(self) -> bool:
        return bool(self.moment or self.zone)

    def __str__(self) -> str:
        return " ".join(str(part) for part in (self.moment, self.zone) if part)

    def as_texts(self) -> tuple[str, str]:
        """What `read` takes for the same setting, with an empty text for None."""
        moment, zone = self.moment, self.zone
        if moment and moment.fold and not moment.tzinfo and zone:  # a text can name the second pass only by its offset
            moment = moment.replace(tzinfo=zone)
        name = str(zone or "")
        if isinstance(zone, timezone):
            name = time(tzinfo=zone).isoformat().removeprefix("00:00:00")
        return moment.isoformat() if moment else "", name

    def applied_to(self, clock: CalendarClock, logic_time: int) -> CalendarClock:
        clock = replace(clock, zone=self.zone) if self.zone else clock
        return clock.showing(self.moment, logic_time) if self.moment else clock


def read_moment(given: Moment) -> datetime:
    if isinstance(given, datetime):
        moment = given
    elif isinstance(given, date):
        moment = datetime.combine(given, time())
    else:
        try:
            moment = datetime.fromisoformat(str(given).strip().upper().rpartition("#")[2])
        except ValueError:
            raise BadValue(f"{given!r:.60} is not a date and time such as 2026-03-29T01:59:00") from None
    if not _FIRST_YEAR <= moment.year <= _LAST_YEAR:
        raise BadValue(f"the calendar takes the years {_FIRST_YEAR} to {_LAST_YEAR}, not {moment.year}")
    return moment


def read_zone(given: Zone) -> tzinfo:
    """By its IANA name in any letter case, or as a fixed offset such as +03:00."""
    if isinstance(given, tzinfo):
        return given
    name = str(given).strip()
    if name.upper() in ("UTC", "Z"):
        return UTC
    from zoneinfo import ZoneInfo, available_timezones

    try:
        if name.startswith(("+", "-")):
            return time.fromisoformat(f"00:00{name}").tzinfo or UTC
        return ZoneInfo(name)
    except (ValueError, KeyError, OSError):
        names = sorted(available_timezones())
    if found := [each for each in names if each.casefold() == name.casefold()]:
        return ZoneInfo(found[0])
    cities = [each for each in names if each.rpartition("/")[2].casefold() == name.casefold().replace(" ", "_")]
    regions = (each for each in names if "/" in each)  # CEST is much like EST, and six hours from it
    hint = f"Did you mean '{cities[0]}'?" if cities else did_you_mean(name, regions, "Write it like Europe/Berlin.")
    raise BadValue(f"there is no time zone {name!r:.60}. {hint}")
