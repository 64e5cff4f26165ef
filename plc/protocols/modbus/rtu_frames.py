"""Finds RTU frames in what a serial port delivers.

Silence ends a frame, but a computer sees it badly: USB adapters cut a frame into pieces, and a busy one reads several
frames at once. So a silence only marks where a frame may start, and lengths and CRCs decide.

Say that two bytes of noise come, then a silence, the first 5 bytes of an 8-byte request, a silence, and its last 3.
A frame may then start at byte 0, 2 or 7. Only from byte 2 does the length that the function asks for end in a right
CRC, so that is the frame, and the noise before it is dropped.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from contextlib import suppress

from pymodbus.framer import FramerRTU
from pymodbus.pdu import DecodePDU

from plc.core.registers.pdus import DIAGNOSTICS, ECHOED, EXCEPTION_FLAG, EXCEPTION_STATUS

_SHORTEST, LONGEST_FRAME = 4, 256
_MOST_BUFFERED = 4 * LONGEST_FRAME
_MOST_STARTS = 16
_LAST_UNIT = 247
_LOOPBACK, _USUAL_LOOPBACK_SIZE = bytes([DIAGNOSTICS, 0, 0]), 8
_REQUESTS, _REPLIES = DecodePDU(is_server=True), DecodePDU(is_server=False)


def build_frame(unit: int, pdu: bytes) -> bytes:
    return FramerRTU(_REQUESTS).encode(pdu, unit, 0)


def first_request(data: bytes) -> bytes | None:
    """The request that the data begins with, if it is a whole one of a known function."""
    with suppress(IndexError):
        size = _REQUESTS.calculateRtuFrameSize(data)
        if size <= len(data) and is_frame(data[:size]):
            return data[:size]
    return data if len(data) > _SHORTEST and data[1] == DIAGNOSTICS and is_frame(data) else None  # of any length


def request_size(data: bytes) -> int:
    """Of the frame that the data begins with. It is more than the data's if that is too short to tell, and 0 if no
    known request begins so."""
    if len(data) > 1 and data[1] not in DecodePDU.pdu_table:
        return 0
    try:
        size = max(_REQUESTS.calculateRtuFrameSize(data), _USUAL_LOOPBACK_SIZE * (data[1] == DIAGNOSTICS))
    except IndexError:
        return len(data) + 2
    return size if size <= LONGEST_FRAME else 0


def could_be_request(reply: bytes) -> bool:
    """Whether a master might send these bytes. A reply to function 7 is just its request with a stray byte."""
    if reply[1] in (*ECHOED, EXCEPTION_STATUS):
        return True
    return reply[1] < EXCEPTION_FLAG and first_request(reply) == reply


def may_begin_request(data: bytes) -> bool:
    return len(data) > 1 and 1 <= data[0] <= _LAST_UNIT and data[1] in DecodePDU.pdu_table


class Deframer:
    """The frames that it gives have a right CRC. It calls `on_damage` for each dropped piece between silences."""

    def __init__(self, expects_requests: bool, on_damage: Callable[[], None] = lambda: None) -> None:
        self._on_damage = on_damage
        self._decoders = (_REQUESTS, _REPLIES) if expects_requests else (_REPLIES, _REQUESTS)
        self._data = b""
        self._starts = [0]

    def add(self, data: bytes) -> None:
        self._data += data
        self._drop(max(len(self._data) - _MOST_BUFFERED, 0))

    def after_silence(self) -> list[bytes]:
        """The frames that are whole. What is left may be the first piece of another."""
        frames = []
        while found := next(((start, size) for start in self._starts if (size := self._size_at(start))), None):
            start, size = found
            self._note_damage(start)
            frames.append(self._data[start : start + size])
            self._drop(start + size)
        if self._starts[-1] < len(self._data):
            self._starts = [0, *self._starts[1:][-_MOST_STARTS:], len(self._data)]
        return frames

    def after_long_silence(self) -> list[bytes]:
        """Drops what is left, except a whole frame at its very end: the silence before that may have gone unseen."""
        data = self._data[-LONGEST_FRAME:]
        tails = (data[start:] for start in range(len(data)))
        frames = [tail for tail in tails if len(tail) in self._sizes(tail) and is_frame(tail)][:1]
        self._note_damage(len(self._data) - sum(map(len, frames)))
        self._data, self._starts = b"", [0]
        return frames

    def _note_damage(self, end: int) -> None:
        for start, following in itertools.pairwise([*(start for start in self._starts if start < end), end]):
            if self._data[start:following] != b"\0":  # which a line driver leaves as it lets go
                self._on_damage()

    def _drop(self, count: int) -> None:
        self._data = self._data[count:]
        self._starts = [0, *(start - count for start in self._starts if start > count)]

    def _size_at(self, start: int) -> int:
        """The length of the frame that starts there, or 0. After the lengths that its function allows, all the data is
        tried as one frame, so that an unknown function or a request of the wrong length still gets its exception."""
        data = self._data[start:]
        sizes = (*self._sizes(data), len(data))
        # A loopback has any length, and its data may hold a CRC. A stray zero after a frame also makes a right CRC.
        if data[1:4] == _LOOPBACK and data[_USUAL_LOOPBACK_SIZE:] != b"\0":
            sizes = (len(data), *sizes)
        return next((size for size in sizes if size <= len(data) and is_frame(data[:size])), 0)

    def _sizes(self, data: bytes) -> list[int]:
        """On a shared bus the data may be a request or a reply."""
        sizes = []
        for decoder in self._decoders:
            with suppress(IndexError):
                sizes.append(decoder.calculateRtuFrameSize(data))
        return sizes


def is_frame(data: bytes) -> bool:
    return _SHORTEST <= len(data) <= LONGEST_FRAME and FramerRTU.check_CRC(data[:-2], int.from_bytes(data[-2:]))
