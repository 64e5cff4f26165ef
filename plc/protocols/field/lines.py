"""Which devices share a line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

from plc.core.field_places import Route, station_of
from plc.model.program import Device
from plc.protocols.field.line import Line
from plc.protocols.field.serial_line import RtuLine
from plc.protocols.field.tcp_line import TcpLine


class _LineKey(NamedTuple):
    """Equal for devices that share a line."""

    route: Route
    owner: str  # the name of a device that has a connection of its own


def _line_key(device: Device) -> _LineKey:
    return _LineKey(station_of(device).route, "" if device.rtu or device.gateway else device.name)


def _new_line(device: Device) -> Line:
    return RtuLine() if device.rtu else TcpLine(device.tcp or "")


class Lines:
    """The lines in use. A change of program opens no second connection to a device, which may take only one."""

    def __init__(self) -> None:
        self._lines: dict[_LineKey, Line] = {}

    def assign(self, devices: Iterable[Device]) -> dict[Device, Line]:
        """A renamed device takes over the connection that it had."""
        sharers = defaultdict[_LineKey, list[Device]](list)
        for device in devices:
            sharers[_line_key(device)].append(device)
        unused = [key for key in self._lines if key not in sharers]
        for key, sharing in sharers.items():
            if key not in self._lines:
                free = next((each for each in unused if each.route == key.route and each in self._lines), None)
                self._lines[key] = self._lines.pop(free) if free else _new_line(sharing[0])
            self._lines[key].serve(sharing)
        return {device: self._lines[key] for key, sharing in sharers.items() for device in sharing}

    def borrow(self, device: Device) -> Line:
        """For a device of an earlier program: its own line, or else any that goes the same way."""
        key = _line_key(device)
        alike = (line for each, line in self._lines.items() if each.route == key.route)
        if not (line := self._lines.get(key) or next(alike, None)):
            line = self._lines[key] = _new_line(device)
            line.serve([device])
        return line

    def keep_only(self, used: Container[Line]) -> None:
        for key in [key for key, line in self._lines.items() if line not in used]:
            self._lines.pop(key).close()
