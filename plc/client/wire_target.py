"""A controller at the end of a wire. Values go over its protocol alone; a side channel may add forces and faults."""

from __future__ import annotations

import json
import time
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from plc.client.http_client import WebClient
from plc.client.target import Target
from plc.core.admission import check_request
from plc.core.alarms.actions import AlarmAction, Order
from plc.core.alarms.events import AlarmEvent
from plc.core.calendar import TimeSetting
from plc.core.faults import Fault
from plc.core.queue import WriteQueue
from plc.core.requests import Force, Mode, ModeCommand, Reason, Refused, Request, Write
from plc.model.datatypes import Kind, Quality, Value
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Program, Signal, Tag
from plc.model.program.alarms import State
from plc.model.program.members import SystemInterface
from plc.model.values import SECOND, format_value, list_text

TIMEOUT = 5.0  # seconds, for one answer
_MOST_STEPS = 5000  # in one request


class NoAnswer(PlcError, ConnectionError):
    """The controller did not answer."""


@dataclass
class SideChannel:
    """The engineering API and the recording of a controller that the plugin started."""

    web: WebClient
    recording: Path


class WireTarget(Target):
    def __init__(self, program: Program, seed: int, address: str, side: SideChannel | None) -> None:
        self.program, self.seed, self.address, self._side = program, seed, address, side
        self._started = time.monotonic()
        periods = program.interface.periods if isinstance(program.interface, SystemInterface) else None
        self._queue = WriteQueue(periods)  # mirrors the controller's, to know how many steps a write needs
        self._has_system_block = self._system() is not None
        self.is_stepped = self._has_system_block and self._takes_steps()
        self._foreign_scan = self.scans if self.is_stepped else 0  # the last that ran before we connected

    @abstractmethod
    def _system(self) -> tuple[Mode, int] | None:
        """The mode and the scan count; None from a device with no system block."""

    @abstractmethod
    def _step_remotely(self, scans: int) -> None:
        """Raises `Refused` unless the controller is in RUN on the manual clock."""

    @abstractmethod
    def _read_tag(self, tag: Tag) -> Value: ...

    @abstractmethod
    def _tag_quality(self, tag: Tag) -> Quality: ...

    @abstractmethod
    def _send(self, request: Request) -> None: ...

    def _takes_steps(self) -> bool:
        try:
            self._step_remotely(0)
        except Refused:
            return False
        return True

    @property
    def scans(self) -> int:
        if self._has_system_block and (system := self._system()):
            return system[1]
        return int((time.monotonic() - self._started) * SECOND) // self.program.interface.cycle

    @property
    def has_waiting_writes(self) -> bool:
        return bool(self._queue.waiting)

    def read(self, signal: Signal) -> Value:
        return self._read_tag(self._published(signal))

    def quality(self, signal: Signal) -> Quality:
        return self._tag_quality(self._published(signal))

    def _published(self, signal: Signal) -> Tag:
        if not isinstance(signal, Tag):
            raise self.cannot(f"read '{signal.name}', which is not published")
        return signal

    def send(self, request: Request) -> None:
        check_request(self.program.interface, request)
        if request.presses and self._foreign_scan:
            # That scan may have pulsed the same output, and the mirror would not know of the idle scan after it.
            self.step(int(self.scans == self._foreign_scan))
            self._foreign_scan = 0
        if request.alarm_action:
            self._act(request.alarm_action, request.client)
        elif any(write.quality is not Quality.GOOD or not write.values for write in request.writes):
            self._send_aside(request, "set an input's quality")
        elif locked := [
            each.tag for each in request.writes if self._is_read_only(self.program.interface.tag(each.tag))
        ]:
            self._send_aside(request, f"write '{locked[0]}', which is read-only over this protocol")
        elif request.writes or request.presses:
            self._send(request)
        if self.is_stepped:
            self._queue.add(request)
        elif not self._has_system_block:
            self.step(2)  # a foreign device may answer before its next scan has started

    def _act(self, action: AlarmAction, client: str) -> None:
        if self._side or action.order is not Order.ACKNOWLEDGE or action.comment:
            self._web("shelve an alarm or comment on it").act_on_alarms(action)
        elif action.names:
            self._send(Request(tuple(Write(f"{name}.ack", (True,)) for name in action.names), client=client))

    def alarms(self, history: bool) -> list[dict[str, Any]]:
        """The alarms' own tags tell how they stand, but not since when."""
        if self._side or history:
            web = self._web("read the alarm journal")
            return web.alarm_history() if history else list(web.alarms()["alarms"])
        rows, interface = [], self.program.interface
        for alarm in sorted(interface.alarms, key=lambda alarm: -alarm.priority):
            tags = {bit: f"{alarm.name}.{str(bit.name).lower()}" for bit in State}
            state = sum(bit for bit, tag in tags.items() if interface.has_tag(tag) and self.read(interface.tag(tag)))
            if (event := AlarmEvent.untouched(alarm)._replace(state=state)).is_listed:
                rows.append(event.as_status() | {"quality": self.quality(interface.tag(tags[State.ACTIVE])).label})
        return rows

    def _is_read_only(self, tag: Tag) -> bool:
        """Whether the protocol refuses to write this input, as the imitated device does."""
        return False

    def _send_aside(self, request: Request, why: str) -> None:
        web, values, qualities = self._web(why), dict[str, object](), {}
        for write in request.writes:
            tag = self.program.interface.tag(write.tag)
            for element, value in zip(tag.elements()[write.start :], write.values, strict=False):
                values[element.name] = format_value(value, element.type)
            if write.quality is not Quality.GOOD or not write.values:
                if 0 < len(write.values) < tag.type.length:
                    raise self.cannot(f"set the quality of one element of '{tag.name}'")
                qualities[tag.name] = write.quality.label
        web.write(values | dict(request.presses), qualities)

    def step(self, scans: int) -> None:
        if not self.is_stepped:
            self._wait_for(self.scans + scans)
            return
        first = self.scans + 1 if self._queue.waiting else 0
        for done in range(0, scans, _MOST_STEPS):
            try:
                self._step_remotely(min(_MOST_STEPS, scans - done))
            except Refused as refusal:
                raise Refused(refusal.reason, f"{refusal} to a step, which needs RUN and the manual clock") from None
        for scan in range(first, first + scans):
            if not self._queue.waiting:
                break
            self._queue.take(scan)

    def _wait_for(self, scan: int) -> None:
        cycle = self.program.interface.cycle / SECOND
        last, moved_at = -1, time.monotonic()
        while (now := self.scans) < scan:
            if now != last:
                last, moved_at = now, time.monotonic()
            elif time.monotonic() - moved_at > TIMEOUT + cycle:
                mode = (self._system() or (Mode.RUN, 0))[0]
                raise Refused(Reason.STATE, f"{self.address} is not scanning; its mode is {mode.name}")
            time.sleep(min(max(scan - now - 1, 0.2) * cycle, 0.5))

    def _web(self, what: str) -> WebClient:
        if self._side is None:
            raise self.cannot(what)
        return self._side.web

    def force(self, force: Force) -> None:
        web, (signal, value, quality) = self._web("force a signal"), force
        if value is None and quality is None:
            web.release(signal.name)
        else:
            text = None if value is None else format_value(value, signal.type)
            if value is not None and signal.type.count and signal.type.kind is Kind.STRING:
                text = list_text(value)
            web.force(signal.name, text, None if quality is None else quality.label)

    def inject(self, fault: Fault, settings: Mapping[str, str]) -> None:
        self._web(f"inject the fault '{fault.kind.value}'").inject(fault.kind.value, **settings)

    def clear_faults(self) -> None:
        self._web("clear faults").clear_faults()

    def set_time(self, setting: TimeSetting) -> None:
        self._web("set the calendar").set_time(*setting.as_texts())

    def command_member(self, name: str, command: ModeCommand) -> None:
        self._web("stop or start a member").mode(command.value, name)

    def save_recording(self, path: Path) -> None:
        scan = self._web("save a recording").record_checksum()  # the answer comes once all before it is in the file
        assert self._side
        lines = self._side.recording.read_bytes().rpartition(b"\n")[0]
        last = max(scan + 1, json.loads(lines.rpartition(b"\n")[2]).get("scan", 0))
        path.write_bytes(lines + b"\n" + json.dumps({"scan": last, "event": "end"}).encode() + b"\n")

    def close(self) -> None:
        if self._side:
            self._side.web.close()
