"""Gives their safe values to the places on a device that an online change has left."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from plc.core.field_places import Station, is_driven, station_of
from plc.core.listing import listed
from plc.core.registers import pdus
from plc.core.registers.points import Point, is_nan
from plc.model.paged import Image
from plc.model.program import Address, Device
from plc.model.values import SECOND
from plc.protocols.field.client import Client
from plc.protocols.field.line import Line
from plc.protocols.field.outputs import Outputs
from plc.protocols.field.question import LinkLost
from plc.protocols.field.refusals import Refusals
from plc.protocols.field.safe_values import device_note

_TRIES, _SHORTEST_PAUSE_SECONDS = 3, 0.25


class _FixedOutputs(Outputs):
    def __init__(self, data: dict[Point, bytes], log: Callable[[str], None]) -> None:
        super().__init__(list(data), Refusals(log))
        self._fixed = data

    def _data(self, point: Point, image: Image) -> bytes:
        return self._fixed[point]


class Leftovers:
    """The safe values that one device of an earlier program is still owed."""

    def __init__(self, device: Device, outputs: list[Point], was_lost: bool, log: Callable[[str], None]) -> None:
        self.device, self._was_lost, self._log = device, was_lost, log
        self._hurry = asyncio.Event()
        self.owed = {
            point: point.data(point.tag.safe, within_span=True)
            for point in outputs
            if point.tag.safe is not None and not is_nan(point.tag.safe)
        }

    def spare(self, driven: set[Address]) -> None:
        """Of a value whose registers are partly driven, the others are still owed."""
        owed = {}
        for point, data in self.owed.items():
            table, start, length = point.extent
            width = pdus.bytes_per_address(table)
            left = [step for step in range(length) if not is_driven(replace(point.address, start=start + step), driven)]
            if len(left) == length:
                owed[point] = data
                continue
            for step in left:
                owed[replace(point, extent=pdus.Extent(table, start + step, 1))] = data[step * width :][:width]
        self.owed = owed

    def hurry(self) -> None:
        self._hurry.set()

    async def settle(self, line: Line, polled: Mapping[Device, Line], driven: Mapping[Station, set[Address]]) -> None:
        """`polled` and `driven` are the running program's."""
        for device, its_line in polled.items():
            if self.owed and await self._is_also(device, its_line):
                self.spare(driven[station_of(device)])
        if not self.owed:
            return
        # Each try at a silent unit keeps the others off a shared line for a timeout.
        is_shared = line in polled.values()
        pause = max(self.device.timeout / SECOND * is_shared, _SHORTEST_PAUSE_SECONDS)
        problem = await self._write(line)
        for _ in range(0 if is_shared and self._was_lost else _TRIES - 1):
            if problem:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._hurry.wait(), pause)
                problem = await self._write(line)
        self.close(problem)

    def close(self, problem: str) -> None:
        names = listed(list(dict.fromkeys(f"'{point.whole.name}'" for point in self.owed)))
        what = f"the safe values of {names}, whose places on unit {self.device.unit} the program has left"
        if problem:
            self._log("error: " + device_note(self.device, f"may not have got {what}: {problem}"))
        else:
            self._log(device_note(self.device, f"has got {what}"))
        self.owed = {}

    async def _write(self, line: Line) -> str:
        """Gives what went wrong, if anything did."""
        refusals: list[str] = []
        try:
            await _FixedOutputs(self.owed, refusals.append).write(Client(line, self.device), b"", only_changes=False)
        except LinkLost as loss:
            return str(loss)
        return f"it {listed(refusals)}" if refusals else ""

    async def _is_also(self, device: Device, line: Line) -> bool:
        """Whether that is this device under another host name, or with other settings of its serial line."""
        old, new = station_of(self.device), station_of(device)
        if old == new or old.unit != new.unit:
            return False
        if isinstance(old.route, tuple) and isinstance(new.route, tuple):
            if old.route[1] != new.route[1]:
                return False
            seconds = self.device.timeout / SECOND
            ours, theirs = await asyncio.gather(*(_addresses(host, seconds) for host, _ in (old.route, new.route)))
            return bool(ours & theirs)
        if old.route != new.route:
            return False
        try:
            await Client(line, device).read_if_allowed(next(iter(self.owed)).extent)  # a refusal is an answer too
        except LinkLost:
            return False
        return True


async def _addresses(host: str, seconds: float) -> set[object]:
    with suppress(OSError, UnicodeError):
        found = asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
        return {each[4][0] for each in await asyncio.wait_for(found, seconds)}
    return set()
