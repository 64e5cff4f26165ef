"""The short way from a TCP frame that holds one sound read to its reply."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import NamedTuple

from plc.core.registers.windows import TableWindows
from plc.host.link import Link
from plc.host.messages import Frame

_REQUEST = struct.Struct(">HIHHH")  # transaction, protocol and length, unit and function, address, quantity
_HEADER = struct.Struct(">HIB")  # transaction, protocol and length, unit
_LENGTH = 6  # of a read, from the unit on


class Tally:
    """Of the reads that a port has answered this way."""

    reads = 0


class Route(NamedTuple):
    windows: TableWindows[Frame]
    tally: Tally
    base: int = 0  # where the unit's image starts in that of the whole link


class QuickReads:
    """It finds the way to a unit's table once for each frame."""

    def __init__(self, link: Link, find_route: Callable[[int, int], Route | None]) -> None:
        """`find_route` takes a unit and a function."""
        self.link, self._find_route = link, find_route
        self._routes: dict[int, Route] = {}
        self._frame: Frame | None = None

    def follow(self) -> Frame | None:
        """Gives the newest frame, or None while faults are injected, since no read may then come this way."""
        frame: Frame | None = self.link.frame()
        if self.link.faults.active:
            frame = None
        if frame is not self._frame:
            self._frame = frame
            self._routes.clear()
        return frame

    def route(self, target: int) -> Route | None:
        """For a unit and a function, as the two bytes of a request, and for the frame that `follow` gave last."""
        route = self._routes.get(target)
        if not route and self._frame and (route := self._find_route(*divmod(target, 256))):
            self._routes[target] = route
        return route

    def reply(self, request: bytes) -> bytes | None:
        """A whole frame. With None it has done nothing."""
        if len(request) != _REQUEST.size:
            return None
        transaction, length, target, start, count = _REQUEST.unpack(request)
        self.follow()
        if length != _LENGTH or not (route := self.route(target)) or not (pdu := route.windows.reply(start, count)):
            return None
        route.tally.reads += 1
        return _HEADER.pack(transaction, len(pdu) + 1, target >> 8) + pdu
