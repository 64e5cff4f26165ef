"""The ordered write queue: which requests each scan takes.

Say that client A presses `panel.up` twice and then writes `gain`, and that client B then writes `level`:

    scan 1   takes A's first press, and B's level, which need not wait for A
    scan 2   takes nothing: `panel.up` must be false for one scan, or the two presses would be one long pulse
    scan 3   takes A's second press
    scan 4   takes A's gain, which the press before it must not see

On the real clock a write also waits while it would replace a value from the same client that the logic has not seen.
In a system, a request waits for a scan in which the members that it is for are due.
An alarm takes one acknowledgement, comment or shelving in each scan.
"""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import replace
from typing import NamedTuple

from plc.core.field_inputs import is_from_field, is_measurement
from plc.core.requests import Press, Reason, Refused, Request, Write
from plc.core.unseen_writes import UnseenWrites
from plc.model.lazy_dataclasses import dataclass

MAX_WAITING_PRESSES = 32  # for each selector
MAX_WAITING_REQUESTS = 4096
MAX_WAITING_TURNS = 64  # for each client whose writes wait for the logic to see its earlier ones
_LONGEST_FORECAST = 8 * MAX_WAITING_PRESSES  # scans; a forecast looks no further, so that it stays quick


@dataclass(slots=True, eq=False)
class Waiting:
    """What is left of a request."""

    request: Request
    writes: tuple[Write, ...]
    presses: tuple[Press, ...]
    turns: int = 1  # how many scans its writes need; more than one if it gives an element several values

    def rest(self) -> Request:
        request = self.request
        is_whole = self.writes is request.writes and self.presses is request.presses
        return request if is_whole else replace(request, writes=self.writes, presses=self.presses)


class Backlog(NamedTuple):
    """What a restart must know of the queue."""

    requests: list[Request]
    pulses: list[Press]  # the last scan's presses: after a restart too, the same output must first be idle for a scan


def selector_busy(selector: str) -> Refused:
    return Refused(Reason.BUSY, f"'{selector}' is busy: it holds {MAX_WAITING_PRESSES} waiting presses")


class WriteQueue:
    def __init__(self, periods: Mapping[str, int] | None = None) -> None:
        self.periods = periods or {}  # of a system's members that do not run in every scan, by name
        self.waiting: list[Waiting] = []
        self._waiting_presses: dict[str, int] = {}  # by selector
        self._last_pulses: dict[str, tuple[int, int]] = {}  # each selector's last pulse: its number and its scan
        self._waiting_turns: dict[str, int] = {}  # of each client that writes faster than the logic looks
        self.has_alarm_actions = False  # whether one may be waiting

    def _period(self, name: str) -> int:
        """Of the member that has this tag or selector."""
        return self.periods.get(name.partition(".")[0], 1) if self.periods else 1

    def _is_due(self, item: Waiting, scan: int) -> bool:
        if not self.periods or is_measurement(item.request):
            return True
        return not any(scan % self._period(name) for name in item.rest().names())

    def note_pulse(self, press: Press, scan: int) -> None:
        """Of a press that has not come through the queue."""
        self._last_pulses[press.selector] = (press.number, scan)

    def add(self, request: Request, unseen: UnseenWrites | None = None) -> None:
        """`unseen` is given on the real clock."""
        if len(self.waiting) >= MAX_WAITING_REQUESTS:
            raise Refused(Reason.BUSY, f"{MAX_WAITING_REQUESTS} requests are waiting already")
        turns, behind = 1, 0
        if unseen and not is_from_field(request):
            turns = unseen.turns(request.writes, MAX_WAITING_TURNS + 1) or 1
            if turns > 1 or request.client in self._waiting_turns:
                behind = self._waiting_turns.get(request.client, 0) + turns
            if behind > MAX_WAITING_TURNS:
                advice = f"at most {MAX_WAITING_TURNS} of its writes may wait for the program to see the ones before"
                raise Refused(Reason.BUSY, f"this connection is busy: {advice}")
        if request.presses:
            counts = dict(self._waiting_presses)
            for selector, _ in request.presses:
                counts[selector] = counts.get(selector, 0) + 1
                if counts[selector] > MAX_WAITING_PRESSES:
                    raise selector_busy(selector)
            self._waiting_presses = counts
        if request.alarm_action:
            self.has_alarm_actions = True
        if behind:
            self._waiting_turns[request.client] = behind
        self.waiting.append(Waiting(request, request.writes, request.presses, turns))

    def remove(self, item: Waiting) -> None:
        self.waiting.remove(item)
        for press in item.presses:
            self._waiting_presses[press.selector] -= 1

    def clear(self) -> None:
        self.waiting, self._waiting_presses, self._waiting_turns = [], {}, {}

    def room(self, selector: str) -> int:
        return MAX_WAITING_PRESSES - self._waiting_presses.get(selector, 0)

    def forecast(self, scan: int) -> dict[Request, int]:
        """The scan after this one that will complete each waiting request, if nothing else comes."""
        trial, last = WriteQueue(self.periods), scan + _LONGEST_FORECAST
        trial.waiting = [Waiting(item.request, item.writes, item.presses) for item in self.waiting]
        trial._waiting_presses, trial._last_pulses = dict(self._waiting_presses), dict(self._last_pulses)
        trial.has_alarm_actions = self.has_alarm_actions
        due = {item.request: last for item in self.waiting}
        while trial.waiting and scan < last:
            scan += 1
            due.update(dict.fromkeys(trial.take(scan)[1], scan))
        return due

    def backlog(self, scan: int, unless: Container[Request]) -> Backlog:
        kept = (item for item in self.waiting if item.request not in unless)
        pulses = [
            Press(selector, number)
            for selector, (number, at) in self._last_pulses.items()
            if 0 <= scan - at < self._period(selector)
        ]
        return Backlog([replace(item.request, writes=item.writes, presses=item.presses) for item in kept], pulses)

    def resume(self, backlog: Backlog, scan: int) -> None:
        self._last_pulses = {name: (number, scan - scan % self._period(name)) for name, number in backlog.pulses}
        for request in backlog.requests:
            self.add(request)

    def take(self, scan: int, unseen: UnseenWrites | None = None) -> tuple[list[Request], list[Request]]:
        """The parts of requests that this scan applies, and the requests that it completes."""
        if unseen and not self._may_replace_unseen(unseen):
            unseen = None
        self._waiting_turns = {}
        # Nothing else makes a request wait.
        if not (unseen or self.periods or self.has_alarm_actions or any(self._waiting_presses.values())):
            taken, self.waiting = self.waiting, []
            return [item.rest() for item in taken], [item.request for item in taken]
        if unseen:
            unseen.forget_seen(scan)
        parts, completed, left = [], [], []
        full_selectors: set[str] = set()  # they take nothing more in this scan
        busy_alarms: set[str] = set()
        held_clients: set[str] = set()  # each has an earlier request still waiting
        clients_that_pressed: set[str] = set()  # a press must not see the values that were sent after it
        for item in self.waiting:
            client = item.request.client
            is_held = client in held_clients or (item.writes and client in clients_that_pressed)
            if not is_held and self._is_due(item, scan):
                if action := item.request.alarm_action:
                    part = item.request if busy_alarms.isdisjoint(action.names) else None
                    busy_alarms.update(action.names)
                else:
                    part = self._next_part(item, scan, full_selectors, None if is_from_field(item.request) else unseen)
                if part:
                    parts.append(part)
                    clients_that_pressed.update([client] if part.presses else [])
                    if not (item.writes or item.presses):
                        completed.append(item.request)
                        continue
            held_clients.add(client)
            left.append(item)
            if item.turns > 1 or client in self._waiting_turns:
                self._waiting_turns[client] = self._waiting_turns.get(client, 0) + item.turns
        self.waiting, self.has_alarm_actions = left, self.has_alarm_actions and bool(left)
        return parts, completed

    def _may_replace_unseen(self, unseen: UnseenWrites) -> bool:
        """Usually each client waits for its answer, and the logic looks in every scan."""
        if unseen.outlasts_a_scan or self._waiting_turns:
            return True
        return len(self.waiting) > 1 and len({item.request.client for item in self.waiting}) < len(self.waiting)

    def _next_part(
        self, item: Waiting, scan: int, full_selectors: set[str], unseen: UnseenWrites | None
    ) -> Request | None:
        """Takes from the item what this scan can have of it. Its presses go with the last of its writes."""
        client, writes = item.request.client, item.writes
        if unseen:
            if item.turns > 1:
                writes = writes[: unseen.first_turn(writes)]
            is_early = unseen.would_be_replaced(client, writes)
            if is_early or len(writes) < len(item.writes):
                self._waiting_turns[client] = 0
            if is_early:
                return None
        presses: tuple[Press, ...] = ()
        if item.presses and len(writes) == len(item.writes):
            presses = self._free_presses(item, scan, full_selectors)
            if not presses:
                return None
        if unseen:
            unseen.note(client, writes, scan)
        item.writes, item.presses = item.writes[len(writes) :], item.presses[len(presses) :]
        item.turns = max(item.turns - 1, 1)
        return Request(writes, presses, client)

    def _free_presses(self, item: Waiting, scan: int, full_selectors: set[str]) -> tuple[Press, ...]:
        """The item's first presses, as far as this scan can take them. They count as taken from here on."""
        for count, press in enumerate(item.presses):
            needs_idle_scan = self._last_pulses.get(press.selector) == (
                press.number,
                scan - self._period(press.selector),
            )
            is_free = press.selector not in full_selectors and not needs_idle_scan
            full_selectors.add(press.selector)
            if not is_free:
                return item.presses[:count]
            self._last_pulses[press.selector] = (press.number, scan)
            self._waiting_presses[press.selector] -= 1
        return item.presses
