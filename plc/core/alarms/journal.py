"""The latest events of the alarms, and how each alarm stands."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from plc.core.alarms.events import AlarmEvent, Change
from plc.model.datatypes import Quality, Readable
from plc.model.program import Interface
from plc.model.program.alarms import Alarm

JOURNAL_LENGTH = 100_000


class HistoryQuery(NamedTuple):
    """Numbers are exclusive, and times inclusive. Of more than `limit` events, the newest are given, or the oldest."""

    limit: int = JOURNAL_LENGTH
    after: int = 0  # an event's number
    before: int | None = None
    since: int | None = None  # on the clock of `Stamp.time`
    until: int | None = None
    name: str = ""  # as the project spells it
    prefix: str = ""
    oldest: bool = False

    def wants(self, event: AlarmEvent) -> bool:
        return (
            event.number > self.after
            and (self.before is None or event.number < self.before)
            and (self.since is None or event.at.time >= self.since)
            and (self.until is None or event.at.time <= self.until)
            and self.name in ("", event.name)
            and event.name.startswith(self.prefix)
        )


def by_urgency(events: Iterable[AlarmEvent]) -> list[AlarmEvent]:
    """The highest priority first, and within one priority the one that was raised last."""
    return sorted(events, key=lambda event: (-event.priority, -(event.raised or event.at).scan))


def as_shown(events: Iterable[AlarmEvent], interface: Interface, image: Readable, is_fault: bool) -> list[AlarmEvent]:
    """A scan that does not run tells of no change, so each status also takes the quality that its tag is shown with."""
    shown = []
    for event in events:
        quality = Quality.BAD if is_fault else interface.tag(f"{event.name}.active").quality(image)
        shown.append(event.with_quality(quality) if quality > event.quality else event)
    return shown


class AlarmStatuses:
    def __init__(self) -> None:
        self.latest: dict[str, AlarmEvent] = {}  # by name, of each alarm to which something has happened

    def add(self, events: Iterable[AlarmEvent]) -> None:
        latest, removed = self.latest, Change.REMOVED
        for event in events:
            if event.change is removed:
                latest.pop(event.name, None)
            else:
                latest[event.name] = event

    def status(self, alarm: Alarm) -> AlarmEvent:
        return self.latest.get(alarm.name) or AlarmEvent.untouched(alarm)

    def listed(self) -> list[AlarmEvent]:
        """Those that are active or unacknowledged."""
        return by_urgency(event for event in self.latest.values() if event.is_listed)


class AlarmJournal(AlarmStatuses):
    """An alarm's last event stays its status after it has dropped out of the journal."""

    def __init__(self, events: Iterable[AlarmEvent] = ()) -> None:
        super().__init__()
        self.events: deque[AlarmEvent] = deque(maxlen=JOURNAL_LENGTH)
        self.add(events)

    @property
    def last_number(self) -> int:
        return self.events[-1].number if self.events else 0

    def add(self, events: Iterable[AlarmEvent]) -> None:
        events = list(events)
        super().add(events)
        self.events.extend(event for event in events if event.number)

    def history(self, query: HistoryQuery) -> list[AlarmEvent]:
        """Oldest first."""
        found = list(islice(filter(query.wants, self.events if query.oldest else reversed(self.events)), query.limit))
        return found if query.oldest else found[::-1]

    def older_statuses(self) -> list[AlarmEvent]:
        """Those that have dropped out of the journal, oldest first."""
        first = self.events[0].number if self.events else 0
        older = (event for event in self.latest.values() if 0 < event.number < first)
        return sorted(older, key=lambda event: event.number)

    def everything(self) -> list[AlarmEvent]:
        """From which an equal journal can be made."""
        return [*self.older_statuses(), *self.events]
