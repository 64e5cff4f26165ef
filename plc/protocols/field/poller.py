"""Keeps one device and the controller in step."""

from __future__ import annotations

import asyncio
import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress

from plc.core.field_inputs import signal_writes
from plc.core.field_places import station_of
from plc.core.registers.points import Point
from plc.core.requests import Mode, Request, Write
from plc.host.device_report import Counts, DeviceReport
from plc.host.heartbeats import longest_silence
from plc.host.link import Link, leave
from plc.host.messages import FieldInputs, Frame
from plc.model.paged import Image
from plc.model.program import Device
from plc.model.values import SECOND
from plc.protocols.field.backlog import MOST_CHANGES, Backlog, Change, Weight
from plc.protocols.field.client import Client
from plc.protocols.field.leftovers import Leftovers
from plc.protocols.field.line import Line
from plc.protocols.field.on_change import BUSY_PAUSE_SECONDS, Busy
from plc.protocols.field.plan import Plan
from plc.protocols.field.question import LinkLost
from plc.protocols.field.safe_values import device_note, missed_safe_values, write_last
from plc.protocols.field.signals import Signals

_SOONEST_RETRY, _LATEST_RETRY = 0.1, 1.0


class Poller:
    _frame: Frame
    _image: Image  # what the outputs are to be
    _due: float  # the next poll
    _task: asyncio.Task[None]

    def __init__(
        self, link: Link, device: Device, points: list[Point], line: Line, frame: Frame, on_news: Callable[[], None]
    ) -> None:
        """It calls `on_news` when one of the device's signals changes."""
        self._link, self._counts = link, Counts()
        self._backlog, self._signals = Backlog(), Signals(on_news)
        self._woken = asyncio.Event()
        self._is_online: bool | None = None  # None until a poll has told
        self._problem = ""  # why the link is lost
        self._has_sent_readings = self._is_finishing = False
        self._gaps = 0  # how often the whole process has stood still for too long for this device
        self._openings = 0  # of the line, at the last poll
        self._changes_first_until = self._busy_until = 0.0
        self._safe_through_scan: int | None = 0  # the outputs are safe until a later scan has run
        self._plan = self._make_plan(device, points, line)
        self._begin(frame)

    def change_program(self, device: Device, points: list[Point], line: Line, frame: Frame) -> None:
        self._task.cancel()  # or it could write to a place after the safe value that it is left with
        old, plan = self._plan, self._make_plan(device, points, line)
        self._plan = plan
        plan.inputs.take_over(old.inputs)
        if station_of(device) == station_of(old.device):
            plan.refusals.take_over(old.refusals, plan.output_points)
            translated, image = plan.on_change.take_over(old.on_change), self._image_of(frame)
            self._backlog.translate(lambda old_image: translated(old_image, image))
            if self._backlog.first:
                self._backlog.add(image, Weight.STEP)
        else:
            self._is_online = None
            self._backlog.clear()
        self._begin(frame)

    def leftovers(self) -> Leftovers:
        """What the device would be owed if all its outputs were left."""
        return Leftovers(self._plan.device, self._plan.output_points, bool(self._problem), self._link.log)

    def report(self) -> DeviceReport:
        device, refusals = self._plan.device, self._plan.refusals
        place, failed = (device.name, device.tcp or device.rtu or "", device.unit), self._has_failed_write()
        return DeviceReport(*place, self._is_online, failed, self._problem, refusals.latest, self._counts)

    def show(self, frame: Frame) -> None:
        if self._is_finishing:
            return
        old, old_image = self._frame, self._image
        if frame.mode is Mode.RUN and old.mode is not Mode.RUN and self._plan.on_change.points:
            self._safe_through_scan = frame.scan  # or a pulse of the last scan before the stop would fire again
        self._frame, self._image = frame, self._image_of(frame)
        if frame.mode is not old.mode:
            self._counts.errors["dropped_write"] += self._backlog.clear()  # nothing stale may fire after a stop
            self._queue(Weight.STEP)
        else:
            self._queue(self._plan.weigh(old_image, self._image))
        if frame.forced != old.forced:
            self._send_inputs()

    def note_gap(self, nanoseconds: int) -> None:
        """After such a gap the scan has marked the inputs bad, and what was read before it must not undo that."""
        if nanoseconds > longest_silence(self._plan.device):
            self._gaps += 1
            self._plan.inputs.lose()
            self._is_online, self._due = None, time.monotonic()
            self._woken.set()

    async def finish(self, seconds: float) -> None:
        """Leaves the outputs safe. A device that counts as lost is tried too, since it may still take writes."""
        plan, image = self._plan, self._link.interface.safe_image(self._image)
        self._is_finishing, self._image = True, image
        self._backlog.clear()
        self._woken.set()
        problem = "no answer"
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._task
                problem = await write_last(lambda: plan.write_last(image))
        if problem and any(point.tag.safe is not None for point in plan.output_points):
            self._link.log(missed_safe_values(plan.device, problem))

    def cancel(self, still_listed: Device | None) -> None:
        """The new program may list the device with no point on it, and nothing is known of it from now on."""
        self._is_finishing = True
        self._task.cancel()
        self._tell(signal_writes(still_listed, None, None) if still_listed else (), self._link.beat())

    def _make_plan(self, device: Device, points: list[Point], line: Line) -> Plan:
        return Plan(self._link.interface, device, points, Client(line, device, self._counts), self._log)

    def _begin(self, frame: Frame) -> None:
        self._frame, self._image = frame, self._image_of(frame)
        self._due = time.monotonic()
        self._woken.set()
        self._send_inputs()
        self._task = asyncio.create_task(self._run(self._plan))
        self._task.add_done_callback(end_process_on_error)

    def _image_of(self, frame: Frame) -> Image:
        """Before the first scan, no logic has set the outputs."""
        is_early = self._safe_through_scan is not None and frame.scan <= self._safe_through_scan
        return self._link.interface.safe_image(frame.image) if is_early else frame.image

    def _log(self, text: str) -> None:
        self._link.log(f"warning: {device_note(self._plan.device, text)}")

    def _queue(self, weight: Weight) -> None:
        """The present image."""
        if self._problem:
            self._counts.errors["dropped_write"] += weight is Weight.EDGE
        elif weight:
            if self._backlog.add(self._image, weight):
                self._counts.errors["dropped_write"] += 1
                text = f"is more than {MOST_CHANGES} changes of its outputs behind, and misses the oldest"
                self._plan.refusals.note_failure(text)
            self._woken.set()

    async def _run(self, plan: Plan) -> None:
        while not self._is_finishing:
            frame = self._link.frame()  # after a hang, a stop may be waiting to be read
            if self._is_finishing or plan is not self._plan:  # or a new program
                return
            if self._safe_through_scan is not None and self._safe_through_scan < self._link.system(frame).scans:
                self._safe_through_scan = None
                self.show(frame)  # a scan that changes nothing sends no frame
            if self._is_online is not None and self._signals.write_failed != self._has_failed_write():
                self._send_inputs()
            self._woken.clear()
            try:
                await self._take_turn(plan)
            except LinkLost as loss:
                self._lose(str(loss))

    async def _take_turn(self, plan: Plan) -> None:
        """Polls, writes a change or waits. Where polls follow each other with no pause, changes get half the time."""
        now = time.monotonic()
        change = self._backlog.first if now >= self._busy_until else None
        if change and now < max(self._due, self._changes_first_until):
            await self._write(plan, change, only_changes=True)
        elif now >= self._due:
            await self._poll(plan)
            self._changes_first_until = 2 * time.monotonic() - now
        else:
            scan_due = math.inf if self._safe_through_scan is None else now + plan.cycle
            moments = (self._due, self._busy_until, plan.refusals.shown_until, scan_due)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), max(min(at for at in moments if at > now) - now, 0.001))

    async def _write(self, plan: Plan, change: Change, only_changes: bool) -> None:
        is_young = time.monotonic() - change.made_at < plan.device.timeout / SECOND
        await plan.outputs.write(plan.client, change.image, only_changes)
        try:
            await plan.on_change.write_changes(plan.client, change.image, is_young)
        except Busy:
            self._wait_while_busy()
        else:
            self._backlog.done(change)

    def _wait_while_busy(self) -> None:
        self._busy_until = time.monotonic() + BUSY_PAUSE_SECONDS
        if not self._backlog.first:  # it was a poll's write, such as the first, and must not wait for the next poll
            self._backlog.add(self._image, Weight.STEP)

    async def _poll(self, plan: Plan) -> None:
        """Writes all outputs but the on-change ones, for devices that restart or that watch for a silent master."""
        self._due = max(self._due + plan.device.poll / SECOND, time.monotonic())
        change = self._backlog.first or Change(self._image, Weight.NONE, time.monotonic())
        await self._write(plan, change, only_changes=False)
        if self._is_finishing:
            return
        gaps = self._gaps
        readings = await plan.inputs.poll(plan.client)
        if plan.probe:
            await plan.client.read_if_allowed(plan.probe)
        if self._is_finishing:
            return
        await self._settle_doubts(plan)
        self._link.beat()
        if gaps == self._gaps:
            plan.inputs.keep(readings)
            self._is_online = True
            if self._problem:
                self._problem = ""
                self._queue(Weight.STEP)  # what has changed while this poll was under way
                self._link.log(device_note(plan.device, "answers"))
            self._send_inputs()

    async def _settle_doubts(self, plan: Plan) -> None:
        openings, self._openings = self._openings, plan.client.line.openings
        try:
            if self._is_online and openings != self._openings:
                await plan.on_change.restore(plan.client, lambda: self._image)
            await plan.on_change.repeat(plan.client, self._image)
        except Busy:
            self._wait_while_busy()

    def _lose(self, problem: str) -> None:
        plan, device = self._plan, self._plan.device
        if not self._problem:
            self._log(f"is lost: {problem}. Its inputs are bad until it answers")
        self._problem, self._is_online = problem, False
        self._counts.errors["dropped_write"] += self._backlog.clear()
        plan.inputs.lose()
        plan.on_change.doubt_all()
        self._send_inputs()
        pause = min(max(device.poll / SECOND, _SOONEST_RETRY), _LATEST_RETRY)
        if device.rtu:  # a late reply must pass unheard
            pause = max(pause, device.timeout / SECOND)
        self._due = plan.client.line.book_retry(device, pause)

    def _has_failed_write(self) -> bool | None:
        return None if self._is_online is None else self._plan.refusals.are_current

    def _send_inputs(self) -> None:
        """The request replaces any that no scan has taken, so an empty one takes back what is no longer true."""
        now = self._link.beat()  # first, since it may find that the readings are too old
        self._signals.set(self._is_online, self._has_failed_write())
        writes = self._plan.inputs.unseen_readings(self._frame)
        writes += self._signals.unseen(self._plan.device, self._link.interface, self._frame)
        if writes or self._has_sent_readings:
            self._tell(writes, now)
        self._has_sent_readings = bool(writes)

    def _tell(self, writes: tuple[Write, ...], now: int) -> None:
        self._link.scan.tell(FieldInputs(Request(writes, client=f"field {self._plan.device.name}"), now))


def end_process_on_error(task: asyncio.Task[None]) -> None:
    """A dead poller would leave stale inputs good. Without this process they turn bad, and it is started again."""
    if not task.cancelled() and (error := task.exception()):
        logging.error("internal error", exc_info=error)
        leave()
