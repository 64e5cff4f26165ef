"""The field process: a poller for each of the program's devices."""

from __future__ import annotations

import asyncio
import os
import re
from collections.abc import Iterable
from dataclasses import replace

from plc.host.link import Link
from plc.host.messages import Frame
from plc.host.options import SerialLine
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.program import Device, Interface
from plc.model.values import BadValue, parse_endpoint
from plc.protocols.field.lines import Line, RtuLine, TcpLine
from plc.protocols.field.poller import Poller

_SERIAL_PORT = re.compile(r"COM[0-9]+|.*[/\\].*", re.IGNORECASE)
_LineKey = SerialLine | tuple[str, str]  # on TCP, a device's name and its address


async def start(link: Link) -> int:
    Master(link)
    return 0


def find_device(interface: Interface, name: str) -> Device:
    for device in interface.devices:
        if device.name.casefold() == name.casefold():
            return device
    names = [device.name for device in interface.devices]
    hint = did_you_mean(name, names, f"The project's devices are: {', '.join(names) or 'none'}.")
    raise PlcError(f"--device: there is no device '{name}'. {hint}")


def relocated(device: Device, overrides: Iterable[tuple[str, str]]) -> Device:
    where = {name.casefold(): where for name, where in overrides}.get(device.name.casefold())
    if where is None:
        return device
    if "://" not in where and (_SERIAL_PORT.fullmatch(where) or os.path.exists(where)):
        return replace(device, tcp=None, rtu=where)
    try:
        if "/" not in where and parse_endpoint(where):
            return replace(device, tcp=where, rtu=None)
    except BadValue:
        pass
    raise PlcError(f"--device {device.name}: '{where}' is neither HOST:PORT nor a serial port")


class Master:
    """It lives on in the link's callbacks."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._pollers: dict[str, Poller] = {}
        self._lines: dict[_LineKey, Line] = {}
        self._generation = -1
        for name, where in link.options.devices:
            relocated(find_device(link.interface, name), [(name, where)])
        self._show(link.frame())
        link.on_frame, link.on_stop = self._show, self._finish

    def _show(self, frame: Frame) -> None:
        if self._generation != self._link.generation:
            self._generation = self._link.generation
            self._take_program(frame)
        for poller in self._pollers.values():
            poller.show(frame)

    def _take_program(self, frame: Frame) -> None:
        link = self._link
        used = {tag.field.device for tag in link.interface.tags if tag.field}
        devices = {
            each.name: relocated(each, link.options.devices) for each in link.interface.devices if each.name in used
        }
        for name in self._pollers.keys() - devices.keys():
            self._pollers.pop(name).cancel()
        for key in self._lines.keys() - set(map(_line_key, devices.values())):
            self._lines.pop(key).close()
        for name, device in devices.items():
            if name in self._pollers:
                self._pollers[name].change_program(device, self._line(device), frame)
            else:
                self._pollers[name] = Poller(link, device, self._line(device), frame)

    def _line(self, device: Device) -> Line:
        key = _line_key(device)
        if key not in self._lines:
            self._lines[key] = RtuLine(key) if isinstance(key, SerialLine) else TcpLine(key[1])
        return self._lines[key]

    async def _finish(self) -> None:
        await asyncio.gather(*(poller.finish() for poller in self._pollers.values()))


def _line_key(device: Device) -> _LineKey:
    if device.rtu:
        return SerialLine(device.rtu, device.baud, device.parity, device.stop_bits)
    return device.name, device.tcp or ""
