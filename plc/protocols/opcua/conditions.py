"""Follows the controller's alarms, and keeps each as a condition (OPC UA Part 9)."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable

from plc.core.alarms.events import AlarmEvent, Change
from plc.core.requests import Mode
from plc.host.board import Board
from plc.host.link import Link
from plc.host.messages import Frame
from plc.model.datatypes import Quality
from plc.model.paged import Image
from plc.model.program.alarms import Alarm
from plc.model.program.members import members_of, require_system
from plc.protocols.opcua.alarm_names import AlarmNames
from plc.protocols.opcua.event_fields import FIELDS, UNSHELVE_TIME, shelving_left
from plc.protocols.opcua.event_hub import EventHub
from plc.protocols.opcua.events import Condition, alarm_behind, condition_type
from plc.protocols.opcua.values import Computed, OfAlarm, Source
from plc.protocols.opcua.wire import Code, uint32

# No scan works the alarms out in these modes.
_DOUBTS: dict[int, int] = {Mode.STOP: Code.UncertainLastUsableValue, Mode.FAULT: Code.BadDeviceFailure}
_BEHIND = Code.BadNoCommunication
_RETRY_SECONDS = 0.2
_COUNTDOWN_MS = 1000.0


class Conditions:
    names: AlarmNames  # of the newest program

    def __init__(self, link: Link, whole: Link, hub: EventHub) -> None:
        """`link` may show one member of `whole`."""
        self._link, self._whole, self._hub = link, whole, hub
        # Is given the case-folded names of alarms that have changed, or None if any may have.
        self.on_change: Callable[[Iterable[str] | None], None] = lambda names: None
        self._latest: dict[str, Condition] = {}  # by case-folded name
        self._situation: object = None  # from which the doubts were worked out
        self._overdue_image: Image | None = None  # while a stalled scan leaves the polled inputs unread
        self._doubt: int = Code.Good
        self._member_doubts: dict[str, int] = {}
        self.is_behind = False  # the feed has not caught up with the scan in good time
        self._waiting: asyncio.Task[None] | None = None  # for the feed to catch up

    async def follow(self) -> None:
        await self._link.alarms.follow()
        self._link.alarms.listeners.append(self._take)
        self.retained()  # so that a later doubt about them is known to be news

    async def catch_up(self) -> None:
        """Afterwards the conditions are as new as the tags, or else they are marked as bad."""
        self._link.frame()
        is_behind = bool(self.names.model.interface.alarms) and not await self._link.alarms.catch_up()
        if is_behind != self.is_behind:
            self.is_behind = is_behind
            self._report_doubts()
        if is_behind:
            self._watch_the_feed()

    def take_frame(self, frame: Frame, names: AlarmNames) -> None:
        before, self.names = getattr(self, "names", names), names
        interface = names.model.interface
        if before is not names and not _look_alike(before, names):
            self._hub.ask_for_refresh()
        if not interface.alarms:
            return
        members = members_of(interface)
        is_overdue = frame.mode is Mode.RUN and self._whole.has_overdue_inputs
        self._overdue_image = frame.image if is_overdue else None
        situation = names, frame.mode, is_overdue, members and frame.image[require_system(interface).modes]
        if situation != self._situation:
            self._situation, self._doubt = situation, _DOUBTS.get(frame.mode, Code.Good)
            doubts = ((member.name, _DOUBTS.get(member.shown_mode(frame.image))) for member in members)
            self._member_doubts = {name: doubt for name, doubt in doubts if doubt and frame.mode is not Mode.FAULT}
            self._report_doubts()
        if not self._link.alarms.is_current:
            self._watch_the_feed()

    def _watch_the_feed(self) -> None:
        self._waiting = self._waiting or asyncio.create_task(self._wait_for_the_feed())

    async def _wait_for_the_feed(self) -> None:
        try:
            await self.catch_up()
            while self.is_behind or not self._link.alarms.is_current:
                await asyncio.sleep(_RETRY_SECONDS)
                await self.catch_up()
        finally:
            self._waiting = None

    def now(self, name: str) -> Condition | None:
        """None if the program has no such alarm."""
        alarm = self.names.alarm(name)
        return self._as_condition(self._link.alarms.status(alarm)) if alarm else None

    def retained(self) -> list[Condition]:
        return [self._as_condition(event) for event in self._link.alarms.listed()]

    def source(self, alarm: Alarm, path: str) -> Source:
        """Of a variable in a condition. It outlives an online change for a moment, so it finds the alarm anew."""
        get, key = FIELDS[condition_type(alarm)][path], alarm.name.casefold()

        def condition() -> Condition:
            return self.now(key) or Condition(AlarmEvent.untouched(alarm), alarm, self.names)

        def status() -> bytes:
            return uint32(self._doubt_about(alarm.name))

        def time_left(frame: Frame) -> bytes:
            event, scans = condition().event, self._whole.board[Board.SCANS]
            return shelving_left(event, max(0, scans - event.at.scan) * self._whole.interface.cycle)

        if path == UNSHELVE_TIME:
            return Computed(time_left, _COUNTDOWN_MS, status=status)
        return OfAlarm(key, lambda: (get(condition()), status()))

    def _doubt_about(self, name: str) -> int:
        if self.is_behind or (self._overdue_image and self._follows_a_bad_input(name, self._overdue_image)):
            return _BEHIND
        return self._member_doubts.get(name.partition(".")[0], self._doubt) if self._member_doubts else self._doubt

    def _follows_a_bad_input(self, name: str, image: Image) -> bool:
        interface, signal = self.names.model.interface, f"{name}.active"
        return interface.has_tag(signal) and interface.tag(signal).quality(image) is Quality.BAD

    def _as_condition(self, event: AlarmEvent) -> Condition:
        key, doubt = event.name.casefold(), self._doubt_about(event.name)
        before = self._latest.get(key)
        if before and (before.event, before.doubt, before.names) == (event, doubt, self.names):
            return before
        self._whole.beat()  # a flood keeps the server here for a while
        alarm = self.names.alarm(key) or (before.alarm if before else alarm_behind(event))
        made = self._latest[key] = Condition(event, alarm, self.names, before, doubt)
        if event.change is Change.REMOVED:
            del self._latest[key]
        return made

    def _take(self, events: list[AlarmEvent]) -> None:
        has_recovered = self.is_behind and self._link.alarms.is_current
        self.is_behind &= not has_recovered
        conditions = []
        for event in events:
            conditions.append(self._as_condition(event))
            self.on_change((event.name.casefold(),))
        self._hub.report(conditions)
        if has_recovered:
            self._report_doubts()

    def _report_doubts(self) -> None:
        """A client's list holds the retained conditions, and must show which of them may be out of date."""
        changed = []
        for event in self._link.alarms.listed():
            before, after = self._latest.get(event.name.casefold()), self._as_condition(event)
            if before and before.doubt != after.doubt:
                changed.append(after)
        self._hub.report(changed)
        self.on_change(None)


def _look_alike(old: AlarmNames, new: AlarmNames) -> bool:
    """Whether the alarms that both programs have are described alike, in all that their events do not announce."""
    kept = [(alarm, other) for alarm in old.model.interface.alarms if (other := new.alarm(alarm.name))]
    if kept and old.model.interface.opcua.project_index != new.model.interface.opcua.project_index:
        return False
    return all(_description(alarm) == _description(other) for alarm, other in kept)


def _description(alarm: Alarm) -> object:
    return alarm.name, alarm.source, alarm.limits, alarm.max_shelve
