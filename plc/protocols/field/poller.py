"""Keeps one device and the controller in step."""

from __future__ import annotations

import asyncio
import logging
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from plc.core.registers.points import points_of
from plc.core.requests import Request
from plc.host.heartbeats import longest_silence
from plc.host.link import Link, leave
from plc.host.messages import FieldInputs, Frame
from plc.model.program import Device
from plc.model.values import SECOND
from plc.protocols.field.client import Client
from plc.protocols.field.inputs import Inputs
from plc.protocols.field.leftovers import Leftovers
from plc.protocols.field.lines import Line, LinkLost
from plc.protocols.field.outputs import Outputs
from plc.protocols.field.safe_values import device_note, missed_safe_values, write_last

# How many switchings of outputs may wait to be written. If outputs switch faster than the line, the oldest are lost.
_MOST_CHANGES = 4
_SOONEST_RETRY, _LATEST_RETRY = 0.1, 1.0


class _Plan(NamedTuple):
    """All that an online change replaces."""

    device: Device
    client: Client
    inputs: Inputs
    outputs: Outputs


class Poller:
    _frame: Frame
    _image: bytes  # what the outputs are to be
    _switches: bytes
    _due: float  # the next poll
    _task: asyncio.Task[None]

    def __init__(self, link: Link, device: Device, line: Line, frame: Frame) -> None:
        self._link, self._loop = link, asyncio.get_running_loop()
        self._changes: deque[bytes] = deque(maxlen=_MOST_CHANGES)  # images in which a BOOL output switched
        self._woken = asyncio.Event()
        self._problem = ""  # why the link is lost
        self._has_sent_readings = self._is_finishing = False
        self._gaps = 0  # how often the whole process has stood still for too long for this device
        self._plan = self._make_plan(device, line)
        self._begin(frame)

    def change_program(self, device: Device, line: Line, frame: Frame) -> None:
        self._task.cancel()  # or it could write to a place after the safe value that it is left with
        old, self._plan = self._plan, self._make_plan(device, line)
        self._plan.inputs.take_over(old.inputs)
        self._begin(frame)

    def leftovers(self) -> Leftovers:
        """What the device would be owed if all its outputs were left."""
        return Leftovers(self._plan.device, self._plan.outputs.points, bool(self._problem), self._link.log)

    def show(self, frame: Frame) -> None:
        if self._is_finishing:
            return
        old, outputs = self._frame, self._plan.outputs
        self._frame, self._image = frame, self._image_of(frame)
        old_switches, self._switches = self._switches, outputs.switches(self._image)
        if frame.mode is not old.mode:
            self._changes.clear()  # nothing stale may fire after a stop
        if not self._problem and (frame.mode is not old.mode or self._switches != old_switches):
            self._changes.append(self._image)
            self._woken.set()
        if frame.forced != old.forced:
            self._send_inputs()

    def note_gap(self, nanoseconds: int) -> None:
        """After such a gap the scan has marked the inputs bad, and what was read before it must not undo that."""
        if nanoseconds > longest_silence(self._plan.device):
            self._gaps += 1
            self._plan.inputs.lose()
            self._due = self._loop.time()
            self._woken.set()

    async def finish(self, seconds: float) -> None:
        """Leaves the outputs safe. A device that counts as lost is tried too, since it may still take writes."""
        self._is_finishing, self._image = True, self._link.interface.safe_image(self._image)
        self._changes.clear()
        self._woken.set()
        problem = "no answer"
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._task
                problem = await write_last(self._plan.outputs, self._plan.client, self._image)
        if problem and self._plan.outputs.has_safe_values:
            self._link.log(missed_safe_values(self._plan.device, problem))

    def cancel(self) -> None:
        self._is_finishing = True
        self._task.cancel()
        self._link.scan.tell(FieldInputs(Request(client=f"field {self._plan.device.name}"), self._link.beat()))

    def _make_plan(self, device: Device, line: Line) -> _Plan:
        points = points_of(self._link.interface, device)
        inputs = Inputs([point for point in points if not point.tag.is_output], self._log)
        outputs = Outputs([point for point in points if point.tag.is_output], self._log)
        return _Plan(device, Client(line, device), inputs, outputs)

    def _begin(self, frame: Frame) -> None:
        self._frame, self._image = frame, self._image_of(frame)
        self._switches = self._plan.outputs.switches(self._image)
        self._changes.clear()
        self._due = self._loop.time()
        self._woken.set()
        self._send_inputs()
        self._task = asyncio.create_task(self._run(self._plan))
        self._task.add_done_callback(end_process_on_error)

    def _image_of(self, frame: Frame) -> bytes:
        """Before the first scan, no logic has set the outputs."""
        return frame.image if frame.scan else self._link.interface.safe_image(frame.image)

    def _log(self, text: str) -> None:
        self._link.log(f"warning: {device_note(self._plan.device, text)}")

    async def _run(self, plan: _Plan) -> None:
        while not self._is_finishing:
            self._link.frame()  # after a hang, a stop may be waiting to be read
            if self._is_finishing or plan is not self._plan:  # or a new program
                return
            self._woken.clear()
            try:
                if self._loop.time() >= self._due:
                    await self._poll(plan)
                elif self._changes:
                    await plan.outputs.write(plan.client, self._changes.popleft(), only_changes=True)
                else:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._woken.wait(), max(self._due - self._loop.time(), 0.001))
            except LinkLost as loss:
                self._lose(str(loss))

    async def _poll(self, plan: _Plan) -> None:
        """Writes all outputs each time, for devices that restart or that watch for a silent master."""
        self._due = max(self._due + plan.device.poll / SECOND, self._loop.time())
        await plan.outputs.write(plan.client, self._changes.popleft() if self._changes else self._image, False)
        if self._is_finishing:
            return
        gaps = self._gaps
        readings = await plan.inputs.poll(plan.client)
        self._link.beat()
        if gaps == self._gaps:
            plan.inputs.keep(readings)
            if self._problem:
                self._problem = ""
                self._changes.append(self._image)  # what switched while this poll was under way
                self._link.log(device_note(plan.device, "answers"))
            self._send_inputs()

    def _lose(self, problem: str) -> None:
        device = self._plan.device
        if not self._problem:
            self._log(f"is lost: {problem}. Its inputs are bad until it answers")
        self._problem = problem
        self._changes.clear()
        self._plan.inputs.lose()
        self._send_inputs()
        pause = min(max(device.poll / SECOND, _SOONEST_RETRY), _LATEST_RETRY)
        # A silent unit holds a serial line for its whole timeout, and its late reply must pass unheard.
        self._due = self._loop.time() + (max(pause, device.timeout / SECOND) if device.rtu else pause)

    def _send_inputs(self) -> None:
        """The request replaces any that no scan has taken, so an empty one takes back what is no longer true."""
        now = self._link.beat()  # first, since it may find that the readings are too old
        writes = self._plan.inputs.unseen_readings(self._frame)
        if writes or self._has_sent_readings:
            self._link.scan.tell(FieldInputs(Request(writes, client=f"field {self._plan.device.name}"), now))
        self._has_sent_readings = bool(writes)


def end_process_on_error(task: asyncio.Task[None]) -> None:
    """A dead poller would leave stale inputs good. Without this process they turn bad, and it is started again."""
    if not task.cancelled() and (error := task.exception()):
        logging.error("internal error", exc_info=error)
        leave()
