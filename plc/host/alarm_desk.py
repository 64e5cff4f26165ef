"""The supervisor's side of the alarms: it keeps the journal, and passes the events on to the servers."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from plc.core.alarms.events import AlarmEvent, Stamp
from plc.core.alarms.journal import AlarmJournal
from plc.core.alarms.log import AlarmLog, states_in
from plc.core.events import AlarmsChanged
from plc.host import messages
from plc.host.board import Board
from plc.host.channel import encode
from plc.host.console import Console
from plc.host.processes import ServerChild
from plc.model.program.alarms import CHANGE, Alarm

_LONGEST_WAIT_FOR_A_SAVE = 0.25  # seconds; a slow disk must not keep an alarm from the operator
_MOST_UNSENT_BYTES = 32_000_000
_LOOK_AGAIN_SECONDS = 0.2


class Mark(NamedTuple):
    """How far the desk had got."""

    reports: int
    changes: int
    batches: int


class AlarmDesk:
    """With `keeps_state`, servers hear of an event once it is saved, so that no kill takes back what a client saw."""

    def __init__(self, board: memoryview, console: Console, keeps_state: bool) -> None:
        self._board, self._console, self._keeps_state = board, console, keeps_state
        self._loop = asyncio.get_running_loop()
        self._log, self._alarms = AlarmLog(), tuple[Alarm, ...]()
        self._taken = self._published = Mark(0, 0, 0)
        self._unpublished: deque[list[AlarmEvent]] = deque()
        self._unsaved: list[AlarmEvent] = []
        self._timer: asyncio.Handle | None = None
        self._followers: list[ServerChild] = []
        self.on_events: Callable[[list[AlarmEvent]], None] = lambda events: None

    @property
    def journal(self) -> AlarmJournal:
        return self._log.journal

    def start(self, alarms: tuple[Alarm, ...], stored: Sequence[AlarmEvent], memory: bytes, at: Stamp) -> None:
        self._log, self._alarms = AlarmLog(journal=AlarmJournal(stored)), alarms
        self._add(self._log.follow(alarms, at, states_in(alarms, memory)))

    def follow(self, alarms: tuple[Alarm, ...], at: Stamp) -> None:
        """Call it at an online change."""
        self._alarms = alarms
        self._add(self._log.follow(alarms, at))
        self._publish()

    def take(self, report: AlarmsChanged) -> None:
        self._add(self._log.take(report), self._taken.reports + 1, len(report.changes) // CHANGE.size)

    def catch_up(self, gap: messages.AlarmsLost) -> None:
        advice = "The list is right again, and the journal has the event 'caught up' in their place"
        self._console.say_sparingly(
            f"warning: alarms change faster than the journal takes them: it lacks {gap.lost:,} changes. {advice}"
        )
        self._add(self._log.catch_up(gap.at, states_in(self._alarms, gap.memory)), gap.reports)

    def _add(self, events: list[AlarmEvent], reports: int = 0, changes: int = 0) -> None:
        taken = self._taken
        self._taken = Mark(max(reports, taken.reports), taken.changes + changes, taken.batches + 1)
        self._unpublished.append(events)
        self.on_events(events)
        if self._keeps_state:
            self._unsaved += (event for event in events if event.number)
        else:
            self._board[Board.ALARM_CHANGES_DONE] = self._taken.changes
        # Even without a save to wait for, the members of a system that changed in one scan go out together.
        self._timer = self._timer or self._loop.call_later(_LONGEST_WAIT_FOR_A_SAVE * self._keeps_state, self._publish)

    # Saves

    def take_unsaved(self) -> tuple[list[AlarmEvent], Mark]:
        unsaved, self._unsaved = self._unsaved, []
        return unsaved, self._taken

    def saved(self, mark: Mark) -> None:
        """Also if the save has failed."""
        self._board[Board.ALARM_CHANGES_DONE] = mark.changes
        self._publish(mark)

    # Servers

    def add_follower(self, server: ServerChild) -> None:
        """One that has fallen behind begins again like this, once it has read what it was sent."""
        if len(server.caller.channel.unsent) > _MOST_UNSENT_BYTES // 4 and not server.caller.channel.closed:
            self._loop.call_later(_LOOK_AGAIN_SECONDS, self.add_follower, server)
            return
        self._publish()
        server.caller.tell(messages.AlarmNews(self._taken.reports, list(self.journal.latest.values()), is_whole=True))
        self._followers.append(server)

    def _publish(self, up_to: Mark | None = None) -> None:
        mark = up_to or self._taken
        if mark.batches <= self._published.batches:
            return
        events = [event for _ in range(mark.batches - self._published.batches) for event in self._unpublished.popleft()]
        self._published = mark
        if self._timer and not self._unpublished:
            self._timer.cancel()
            self._timer = None
        self._followers = [each for each in self._followers if not each.caller.channel.closed]
        news = encode(messages.AlarmNews(mark.reports, events, is_whole=False)) if self._followers else b""
        for server in list(self._followers):
            if len(server.caller.channel.unsent) < _MOST_UNSENT_BYTES:
                server.caller.tell_encoded(news)
            else:
                self._followers.remove(server)
                self._console.say_sparingly(f"warning: the {server.role} server is behind, and misses alarm events")
                self._loop.call_later(_LOOK_AGAIN_SECONDS, self.add_follower, server)
