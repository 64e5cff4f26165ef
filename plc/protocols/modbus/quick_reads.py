"""The short way from a TCP frame that holds one sound read to its reply."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import NamedTuple

from plc.host.link import Link
from plc.host.messages import Frame

_REQUEST = struct.Struct(">HIHHH")  # transaction, protocol and length, unit and function, address, quantity
_HEADER = struct.Struct(">HIB")  # transaction, protocol and length, unit
_LENGTH = 6  # of a read, from the unit on

QuickReplies = Callable[[list[bytes]], list[bytes]]


class Tally:
    """Of the reads that a port has answered this way."""

    reads = 0


class Route(NamedTuple):
    reply: Callable[[int, int], bytes | None]  # to an address and a quantity, or None if the read is to be refused
    tally: Tally


class QuickReads:
    """It asks for news once for many requests, and finds the way to a unit's table once for each frame."""

    def __init__(self, link: Link, find_route: Callable[[int, int], Route | None]) -> None:
        """`find_route` takes a unit and a function."""
        self._link, self._find_route = link, find_route
        self._routes: dict[int, Route] = {}
        self._frame: Frame | None = None

    def replies(self, requests: list[bytes]) -> list[bytes]:
        """A whole frame for each request, or an empty one where it has done nothing."""
        routes, frame, replies = self._routes, self._link.frame(), []
        if frame is not self._frame or self._link.faults.active:
            self._frame = frame
            routes.clear()
        for request in requests:
            try:
                transaction, length, target, start, count = _REQUEST.unpack(request)
            except struct.error:
                length = 0
            if length == _LENGTH and (route := routes.get(target) or self._route(target)):
                reply, tally = route
                if pdu := reply(start, count):
                    tally.reads += 1
                    replies.append(_HEADER.pack(transaction, len(pdu) + 1, target >> 8) + pdu)
                    continue
            replies.append(b"")
        return replies

    def _route(self, target: int) -> Route | None:
        if self._link.faults.active or not (route := self._find_route(*divmod(target, 256))):
            return None
        self._routes[target] = route
        return route
