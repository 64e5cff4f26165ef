"""Runs the native code of a turn, and answers in Python what that code leaves."""

from __future__ import annotations

import asyncio
import ctypes
import mmap
import os
import struct
import sys
import time
from typing import Any, NamedTuple

from plc.host.board import Board
from plc.host.messages import Frame
from plc.model.paged import PagedBytes
from plc.protocols.modbus import turn_code
from plc.protocols.modbus.quick_reads import QuickReads, Route
from plc.protocols.modbus.turn_code import MARKS, SLOTS

_WANTED = struct.Struct(">6xHHH")  # unit and function, address, quantity
_TURN_NS = 2_000_000
_LARGEST_JOINED = 1 << 20  # bytes; the pages of a larger image take too long to join for each frame
_WAIT_MS = 5  # for a read; a timer that is due before the kernel's next tick takes microseconds to set


def _record(name: str, fields: tuple[str, ...], pointer: type) -> Any:
    kinds = {"ptr": pointer, "i64": ctypes.c_int64}
    return type(name, (ctypes.Structure,), {"_fields_": [(each[4:], kinds[each[:3]]) for each in fields]})


_Turn = _record("Turn", turn_code.TURN_FIELDS, ctypes.c_void_p)
_Slot = _record("Slot", turn_code.SLOT_FIELDS, ctypes.c_char_p)  # which keeps the bytes that it points to alive


class Leftover(NamedTuple):
    """What a socket's connection has to take over. With neither part, the client has left."""

    socket: int
    received: bytes = b""
    unsent: bytes = b""


class Outcome(NamedTuple):
    taken: int  # requests
    has_spun_in_vain: bool
    leftover: Leftover | None


async def compile_code() -> bytes:
    """Raises `OSError` if that fails."""
    command, pipe = (sys.executable, "-P", turn_code.__file__), asyncio.subprocess.PIPE
    compiler = await asyncio.create_subprocess_exec(*command, stdout=pipe, stderr=pipe)
    code, errors = await compiler.communicate()
    if compiler.returncode:
        raise OSError(errors.decode(errors="replace").strip().rpartition("\n")[2] or "the compiler was ended")
    return code


class NativeTurn:
    """The code knows nothing of tags. When it lacks the data for a read, Python answers that read as usual, and puts a
    snapshot of its window in a slot, from which the code answers the next reads. Most snapshots only say where each
    byte lies in the image, so a new frame costs them nothing. Those with computed values go with their frame."""

    def __init__(self, code: bytes) -> None:
        assert sys.platform == "linux"
        library = ctypes.CDLL(None, use_errno=True)
        self._code = mmap.mmap(-1, len(code), flags=mmap.MAP_PRIVATE)
        self._code.write(code)
        entry = _address(self._code)
        if library.mprotect(ctypes.c_void_p(entry), ctypes.c_size_t(len(code)), mmap.PROT_READ | mmap.PROT_EXEC):
            raise OSError(ctypes.get_errno(), "the system does not let it run code")
        self._serve = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(entry)
        self._slots, self._heard = (_Slot * SLOTS)(), bytearray(MARKS)
        self._request, self._reply = bytearray(turn_code.REQUEST_SIZE), bytearray(turn_code.REPLY_SIZE)
        self._events = bytearray(turn_code.EVENTS_SIZE)
        self._filled: dict[int, tuple[Route, int]] = {}  # by slot: its route, and the writes that this had seen
        self._computed: set[int] = set()  # the slots that hold only for the present frame
        self._frame: Frame | None = None
        self._image: bytes | None = None  # which the code points to
        self._generation = -1
        functions = (library.epoll_wait, library.read, library.write, library.clock_gettime)
        turn = self._turn = _Turn(*(ctypes.cast(each, ctypes.c_void_p) for each in functions))
        turn.slots, turn.heard, turn.request, turn.reply, turn.events = map(
            _address, (self._slots, self._heard, self._request, self._reply, self._events)
        )

    def take(self, epoll: int, reads: QuickReads, spin_ns: int) -> Outcome:
        turn, leftover = self._turn, None
        self._heard[:] = bytes(MARKS)
        turn.epoll, turn.spin_ns, turn.wait_ms, turn.taken, turn.left = epoll, spin_ns, _WAIT_MS, 0, 0
        turn.end, turn.newest_serial = time.monotonic_ns() + _TURN_NS, _address(reads.link.board[Board.SERIAL :])
        self._follow(reads)
        if any(route.windows.writes != writes for route, writes in self._filled.values()):
            self.empty_slots()
        while not leftover and (result := self._serve(ctypes.addressof(turn))) >= turn_code.UNANSWERED:
            if result == turn_code.UNSENT:
                leftover = Leftover(turn.socket, unsent=bytes(self._reply[max(turn.sent, 0) : turn.size]))
            else:
                leftover = self._answer(turn.socket, bytes(self._request[: max(turn.size, 0)]), reads)
        for index in self._filled:
            self._count_reads(index)
        return Outcome(turn.taken, turn.spin_ns < spin_ns, leftover)

    def has_heard(self, socket: int) -> bool:
        """In the last turn."""
        return bool(self._heard[socket % MARKS])

    def empty_slots(self) -> None:
        for index in list(self._filled):
            self._empty(index)

    def _empty(self, index: int) -> None:
        self._count_reads(index)
        self._slots[index].most = 0  # so no read fits
        self._computed.discard(index)
        del self._filled[index]

    def _follow(self, reads: QuickReads) -> None:
        if (frame := reads.follow()) is self._frame:
            return
        self._frame, self._turn.serial = frame, frame.serial if frame else -1
        for index in list(self._computed):
            self._empty(index)
        image = self._image = _in_one_piece(frame.image) if frame else None
        self._turn.image = ctypes.cast(ctypes.c_char_p(image), ctypes.c_void_p).value
        if image is None or reads.link.generation != self._generation:
            self._generation = reads.link.generation
            self.empty_slots()

    def _answer(self, socket: int, request: bytes, reads: QuickReads) -> Leftover | None:
        if not (reply := reads.reply(request)):
            return Leftover(socket, received=request)
        try:
            sent = os.write(socket, reply)
        except OSError:
            sent = 0
        self._follow(reads)
        self._fill_slot(reads, *_WANTED.unpack(request))
        return Leftover(socket, unsent=reply[sent:]) if sent < len(reply) else None

    def _fill_slot(self, reads: QuickReads, target: int, address: int, count: int) -> None:
        route = reads.route(target)
        if not (route and (snapshot := route.windows.snapshot(address, count, only_holds_now=not self._turn.image))):
            return
        key = target << 6 | address >> 10
        if (index := key % SLOTS) in self._filled:
            self._empty(index)
        *numbers, positions, pending, data = snapshot
        self._slots[index] = _Slot(key, *numbers, 0, positions, pending or None, data or None, route.base)
        self._filled[index] = route, route.windows.writes
        if data:
            self._computed.add(index)

    def _count_reads(self, index: int) -> None:
        slot = self._slots[index]
        self._filled[index][0].tally.reads += slot.reads
        slot.reads = 0


def _in_one_piece(image: bytes | PagedBytes) -> bytes | None:
    return bytes(image) if isinstance(image, bytes) or len(image) <= _LARGEST_JOINED else None


def _address(buffer: Any) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))
