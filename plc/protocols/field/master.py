"""The field process: a poller for each of the program's devices."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from plc.core.field_places import driven_addresses, relocated, station_of
from plc.host.board import Board
from plc.host.heartbeats import BEAT_SECONDS, longest_silence
from plc.host.link import Link
from plc.host.messages import DevicesChanged, Frame
from plc.host.safe_values_time import patience
from plc.model.program import Device
from plc.model.values import SECOND
from plc.protocols.field.addresses import find_device
from plc.protocols.field.leftovers import Leftovers
from plc.protocols.field.line import Line
from plc.protocols.field.lines import Lines
from plc.protocols.field.polled_devices import polled_devices
from plc.protocols.field.poller import Poller, end_process_on_error

_BEATS_A_TIMEOUT, _SHORTEST_BEAT_SECONDS = 4, 0.002
_REPORT_SECONDS, _SOONEST_REPORT_SECONDS = 0.5, 0.05


async def start(link: Link) -> int:
    Master(link)
    return 0


class Master:
    """It lives on in the link's callbacks."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._pollers: dict[str, Poller] = {}
        self._lines = Lines()
        self._polled: dict[Device, Line] = {}
        self._settling: dict[Leftovers, tuple[Line, asyncio.Task[None]]] = {}
        self._generation = -1
        self._shortest_silence = 0
        self._has_news = asyncio.Event()
        for name, where in link.options.devices:
            relocated(find_device(link.interface, name), [(name, where)])
        self._show(link.frame())
        link.on_frame, link.on_gap, link.last_duty = self._show, self._note_gap, self._finish
        self._reporting = asyncio.create_task(self._report())
        self._reporting.add_done_callback(end_process_on_error)

    async def _report(self) -> None:
        while True:
            self._has_news.clear()
            self._link.note(DevicesChanged([poller.report() for poller in self._pollers.values()]))
            await asyncio.sleep(_SOONEST_REPORT_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_news.wait(), _REPORT_SECONDS)

    def _show(self, frame: Frame) -> None:
        if self._generation != self._link.generation:
            self._generation = self._link.generation
            self._take_program(frame)
        for poller in self._pollers.values():
            poller.show(frame)

    def _take_program(self, frame: Frame) -> None:
        link = self._link
        devices = polled_devices(link.interface, link.options.devices)
        shortest = min((each.timeout / SECOND for each in devices), default=BEAT_SECONDS * _BEATS_A_TIMEOUT)
        self._shortest_silence = min(map(longest_silence, devices), default=0)
        link.set_beat(min(max(shortest / _BEATS_A_TIMEOUT, _SHORTEST_BEAT_SECONDS), BEAT_SECONDS))
        leftovers = [*self._settling, *(poller.leftovers() for poller in self._pollers.values())]
        listed = {device.name: device for device in link.interface.devices}
        for name in self._pollers.keys() - {device.name for device in devices}:
            self._pollers.pop(name).cancel(listed.get(name))
        self._polled = self._lines.assign(devices)
        for device, points in devices.items():
            line = self._polled[device]
            if device.name in self._pollers:
                self._pollers[device.name].change_program(device, points, line, frame)
            else:
                self._pollers[device.name] = Poller(link, device, points, line, frame, self._has_news.set)
        self._has_news.set()
        self._settle(leftovers)

    def _settle(self, leftovers: list[Leftovers]) -> None:
        """Those of earlier changes begin again, since this program may have taken their places back."""
        for _, task in self._settling.values():
            task.cancel()
        self._settling = {}
        driven = driven_addresses(self._link.interface, self._link.options.devices) if leftovers else {}
        for each in leftovers:
            each.spare(driven.get(station_of(each.device), set()))
            if each.owed:
                line = self._lines.borrow(each.device)
                task = asyncio.create_task(each.settle(line, self._polled, driven))
                task.add_done_callback(end_process_on_error)
                task.add_done_callback(lambda _: self._close_idle_lines())
                self._settling[each] = line, task
        self._close_idle_lines()

    def _close_idle_lines(self) -> None:
        self._settling = {each: work for each, work in self._settling.items() if each.owed}
        self._lines.keep_only({*self._polled.values(), *(line for line, _ in self._settling.values())})

    def _note_gap(self, nanoseconds: int) -> None:
        for poller in self._pollers.values() if nanoseconds > self._shortest_silence else ():
            poller.note_gap(nanoseconds)

    async def _finish(self) -> None:
        self._link.on_frame = lambda frame: None
        seconds = patience(self._link.interface)
        finishes = (poller.finish(seconds) for poller in self._pollers.values())
        await asyncio.gather(*finishes, self._finish_settling(seconds))
        self._link.board[Board.OUTPUTS_SAFE] = 1

    async def _finish_settling(self, seconds: float) -> None:
        for each in self._settling:
            each.hurry()
        if self._settling:
            await asyncio.wait([task for _, task in self._settling.values()], timeout=seconds)
        for each, (_, task) in self._settling.items():
            if task.cancel():
                each.close("no answer")
