"""`plc plant`: steps a plant model in real time, behind a Modbus TCP server."""

from __future__ import annotations

import asyncio
import signal
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from plc.core import plant_model
from plc.core.plant import PlantIO
from plc.core.registers.points import Point, is_nan, points_of
from plc.host.options import Endpoint
from plc.model.datatypes import Value
from plc.model.diagnostics import PlcError
from plc.model.program import Device, Program, Signal, Tag
from plc.model.values import SECOND, BadValue, format_endpoint, from_public, to_public
from plc.protocols.access import is_loopback
from plc.protocols.field.plant_device import PlantDevices
from plc.protocols.modbus.rtu_over_tcp import RtuConnection
from plc.protocols.modbus.tcp import Admission, Connection, TcpServer

_LONGEST_CATCH_UP = 1.0  # seconds; after a longer stall the model goes on from where it was


class PlantProcess:
    def __init__(self, program: Program, devices: Sequence[Device], path: Path, class_name: str) -> None:
        self._program, self._path = program, path
        points = [point for device in devices for point in points_of(program.interface, device)]
        if not points:
            raise PlcError(f"no tag of '{program.interface.name}' has a 'field', so a plant would have no addresses")
        framings = {point.device.rtu_framing: point.device.name for point in points if point.device.tcp}
        if len(framings) > 1:
            problem = f"'{framings[True]}' has 'framing: rtu' and '{framings[False]}' does not"
            raise PlcError(f"the device {problem}; run a plant for each, with --device NAME")
        self._kind = RtuConnection if True in framings else Connection
        self._points = {point.tag.name: point for point in points}
        self._devices = PlantDevices(points)
        self._memory = bytearray(program.memory)  # the values as the model last saw or set them
        self._memory[: program.interface.image_size] = program.interface.safe_image(
            program.memory[: program.interface.image_size]
        )
        self._elements: dict[str, tuple[Signal, list[Signal]]] = {}
        for point in points:
            self._put(point, point.tag.read(self._memory))
        self._plant = plant_model.load(path, class_name)

    async def serve(self, endpoint: Endpoint) -> None:
        """Until Ctrl-C or SIGTERM."""
        loop, running = asyncio.get_running_loop(), asyncio.create_task(self._run(endpoint))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(running.cancel))
        with suppress(asyncio.CancelledError):
            await running

    async def _run(self, endpoint: Endpoint) -> None:
        loop, period = asyncio.get_running_loop(), self._program.interface.cycle / SECOND
        self.step(period)
        print(f"ready modbus={format_endpoint(endpoint[0], await self._listen(*endpoint))}", flush=True)
        due = loop.time()
        while True:
            due = max(due + period, loop.time() - _LONGEST_CATCH_UP)
            await asyncio.sleep(due - loop.time())
            self.step(period)

    async def _listen(self, host: str, port: int) -> int:
        try:
            port = await TcpServer(self._devices, Admission(), self._kind).listen(host, port)
        except (OSError, UnicodeError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            raise PlcError(f"the plant cannot listen on {format_endpoint(host, port)}: {cause}. See --listen") from None
        if not is_loopback(host):
            self._devices.log(f"warning: anybody who reaches port {port} can write the plant's outputs")
        return port

    def step(self, seconds: float) -> None:
        io = PlantIO(self._read)
        with plant_model.blaming(self._path):
            self._plant.step(io, seconds)
            for name, value in io.written.items():
                try:
                    self._write(name, value)
                except BadValue as error:
                    raise PlcError(f"'{name}': {error}") from None

    def _find(self, name: str) -> tuple[Signal, list[Signal]]:
        if name not in self._elements:
            found = self._program.signal(name)
            self._elements[name] = found, found.elements()
            is_device_signal = isinstance(found, Tag) and found.is_device_signal  # which the real polling sets
            if found.elements()[0].name not in self._points and not is_device_signal:
                self._devices.log(
                    f"warning: the model uses '{found.name}', which is not on the wire: it has no 'field' here"
                )
        return self._elements[name]

    def _read(self, name: str) -> Any:
        whole, elements = self._find(name)
        for point in (self._points.get(element.name) for element in elements):
            if point and point.tag.is_output and (value := self._devices.get(point)) is not None:
                self._remember(point.tag, value)
        return to_public(whole.read(self._memory), whole.type)

    def _write(self, name: str, given: object) -> None:
        whole, elements = self._find(name)
        if not self._program.interface.tag(name).writable:
            raise PlcError(f"'{whole.name}' is not an input, so a plant cannot set it")
        values = None if given is None else from_public(given, whole.type)
        for position, element in enumerate(elements):
            value = values[position] if values is not None and whole.type.count else values
            if value is not None:
                self._remember(element, value)
            if point := self._points.get(element.name):
                self._put(point, value)

    def _remember(self, element: Signal, value: Value) -> None:
        self._memory[element.offset : element.offset + element.type.width] = element.type.pack(value)

    def _put(self, point: Point, value: Value) -> None:
        """A NaN is a failed sensor too, since most wire types cannot carry one."""
        self._devices.set(point, None if value is None or is_nan(value) else value)
