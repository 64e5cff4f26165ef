"""What the engineering view asks of a past. The answers are plain data, since they pass between processes."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from plc.core.requests import Mode

if TYPE_CHECKING:
    from collections.abc import Iterable

    from plc.core.alarms.events import AlarmEvent
    from plc.core.alarms.journal import HistoryQuery
    from plc.core.past.archive import News
    from plc.core.past.live import LivePast
    from plc.core.past.marks import Mark, Outline
    from plc.core.past.moment import Entry
    from plc.core.past.past import Past
    from plc.core.past.recorded import RecordedPast
    from plc.model.program import Program

ALL = 2**53  # as `after`: all that came before the next scan
_MOST_ENTRIES = 50
_LONGEST_TEXT = 400


class Told(NamedTuple):
    kind: str
    client: str
    text: str


class View(NamedTuple):
    """A moment, with its program left out."""

    place: int
    after: int
    scan: int
    time: int
    generation: int
    memory: bytes
    forced: tuple[str, ...]
    mode: Mode
    reason: str
    alarms: tuple[AlarmEvent, ...]  # of those that are not normal
    entered: list[Told]
    entered_count: int
    between: list[Told]  # what came before the next scan; the first `after` have taken effect
    between_count: int
    is_verified: bool
    is_first: bool
    is_settled: bool  # the same question would always get this answer
    is_repeated: bool  # the run had this scan number more than once


def view(past: Past, place: int, after: int = 0) -> View:
    """Of the nearest place that the past has."""
    place = nearest_place(past, place)
    moment = past.at(place, after)
    between = moment.since if moment.following == moment.after else past.at(place, moment.following).since
    entered = [each for each in moment.entered if each.client or each.kind != "calendar"]
    alarms = tuple(each for each in moment.alarms if each.is_listed or each.shelved or each.suppressed)
    is_verified = past.is_verified(place)
    return View(
        *(place, moment.after, moment.scan, moment.time, moment.generation),
        *(moment.memory, tuple(moment.forces), moment.mode, moment.reason, alarms),
        *(_told(entered), len(entered), _told(between), len(between)),
        is_verified=is_verified,
        is_first=place == past.first,
        is_settled=is_verified and place < past.last,
        is_repeated=past.has_restores,
    )


def _told(entries: Iterable[Entry]) -> list[Told]:
    return [Told(each.kind, str(each.client)[:100], _shortened(each.text)) for each in list(entries)[:_MOST_ENTRIES]]


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def nearest_place(past: Past, place: int) -> int:
    """`ALL` stands for the last that is known so far, so that a long recording opens at once."""
    if place < ALL:
        past.reach(place)
    return min(max(place, past.first), past.last)


def place_of_scan(past: Past, scan: int, near: int | None) -> int:
    return past.place_of(scan, near)


def place_of_time(past: Past, time: int, near: int | None) -> int:
    return past.place_at_time(time, near)


def program_at(past: Past, place: int, after: int) -> Program:
    return past.at(nearest_place(past, place), after).program


def change(past: Past, name: str, place: int, after: int, direction: int) -> int | None:
    """The nearest change other than that of the moment itself."""
    place = nearest_place(past, place)
    past.at(place, after).program.signal(name)
    if direction > 0:
        return past.next_change(name, place)
    return past.last_change(name, max(past.first, place - (not after)))


def take_news(past: LivePast, news: News) -> None:
    past.take(news)


# Only of a recording. The supervisor answers these for a live run.


def outline(past: RecordedPast, most_marks: int) -> Outline:
    return past.outline(most_marks)


def mark(past: RecordedPast, kinds: list[str], place: int, after: int, direction: int) -> Mark | None:
    past.reach(min(place, past.last))
    while not (found := past.marks.next_to(kinds, place, after, direction)) and direction > 0 and not past.is_whole:
        past.reach(past.last + 10_000)
    return found if found and found.place <= past.last else None


def alarm_history(past: RecordedPast, query: HistoryQuery) -> list[AlarmEvent]:
    return past.journal.history(query)
