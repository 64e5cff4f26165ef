"""Lends the sockets of clients that read back to back to native code, which answers them with no work for Python."""

from __future__ import annotations

import asyncio
import os
import select
import sys
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Protocol

from plc.protocols.modbus.quick_reads import QuickReads

if TYPE_CHECKING:
    from plc.protocols.modbus.native_turn import NativeTurn

_READS, _SECONDS = 256, 0.064  # so many reads in so short a time begin a rush
_FEWEST_A_TURN = 3  # reads, or else the rush is over
_ROUNDS_BETWEEN_TURNS = 8  # of the event loop; the answer to a write needs several
_SPIN_NS = 200_000
_MOST_TURNS_WITHOUT_SPINNING = 64


def is_possible() -> bool:
    return sys.platform == "linux" and os.uname().machine == "x86_64" and sys.maxsize > 2**32


class Reader(Protocol):
    """A connection."""

    quick_reads: QuickReads | None

    def lend_socket(self) -> int | None:
        """Its file descriptor for one turn, or None if anything is under way on it. The event loop stops reading it."""

    def take_back_socket(self, received: bytes = b"", unsent: bytes = b"") -> None: ...

    def note_activity(self) -> None: ...


class Rush:
    """It takes turns with the event loop, which goes on with all the other work.

    A turn answers nothing but sound reads, each in a segment of its own. Whatever else a client sends, or cannot take,
    goes to its connection and ends the turn, so the connection's order and limits hold.
    """

    def __init__(self, log: Callable[[str], None]) -> None:
        self._log, self._readers = log, set[Reader]()
        self._reads, self._since = 0, 0.0
        self._task: asyncio.Task[None] | None = None
        self._turn: NativeTurn | None = None
        self._spinning = _Spinning()

    def note_read(self, reader: Reader) -> None:
        self._readers.add(reader)
        self._reads += 1
        if self._reads >= _READS and not self._task:
            if perf_counter() - self._since < _SECONDS:
                self._task = asyncio.create_task(self._take_turns(self._turn) if self._turn else self._prepare())
            else:
                self._count_afresh()

    def forget(self, reader: Reader) -> None:
        self._readers.discard(reader)

    def _count_afresh(self) -> None:
        self._readers.clear()
        self._task, self._reads, self._since = None, 0, perf_counter()

    async def _prepare(self) -> None:
        """After a failure the task stays, so nothing is tried again."""
        from plc.protocols.modbus.native_turn import NativeTurn, compile_code

        try:
            self._turn = NativeTurn(await compile_code())
        except OSError as error:
            self._log(f"warning: Modbus answers back-to-back reads more slowly, since it has no native code: {error}")
        else:
            self._count_afresh()

    async def _take_turns(self, turn: NativeTurn) -> None:
        try:
            while await self._serve_until_change(turn, self._lent_sockets()):
                pass
        finally:
            for reader in self._readers:
                reader.take_back_socket()
            self._count_afresh()

    def _lent_sockets(self) -> dict[int, Reader]:
        return {socket: reader for reader in self._readers if (socket := reader.lend_socket()) is not None}

    async def _serve_until_change(self, turn: NativeTurn, readers: dict[int, Reader]) -> bool:
        """Says whether the rush goes on, with other sockets."""
        assert sys.platform == "linux"
        ports = {reader.quick_reads for reader in readers.values()}
        if len(ports) != 1 or not (reads := ports.pop()):
            return False  # the clients of one port would keep those of another waiting
        turn.empty_slots()  # they may be another port's
        with select.epoll() as sockets:
            for socket in readers:
                sockets.register(socket, select.EPOLLIN)
            while self._take_turn(turn, sockets.fileno(), readers, reads) >= _FEWEST_A_TURN:
                for _ in range(_ROUNDS_BETWEEN_TURNS):
                    await asyncio.sleep(0)
                if self._lent_sockets() != readers:
                    return True
        return False

    def _take_turn(self, turn: NativeTurn, epoll: int, readers: dict[int, Reader], reads: QuickReads) -> int:
        """Gives the number of requests that it took."""
        spins = len(readers) == 1 and self._spinning.is_due()
        taken, has_spun_in_vain, leftover = turn.take(epoll, reads, _SPIN_NS if spins else 0)
        if spins:
            self._spinning.note(has_spun_in_vain)
        for socket in filter(turn.has_heard, readers):
            readers[socket].note_activity()
        if leftover:
            readers[leftover.socket].take_back_socket(leftover.received, leftover.unsent)
        return taken


class _Spinning:
    """A turn looks for a lone client's next read without sleeping, since waking up takes longer than answering.

    That is in vain if the client is slow, or needs this very core. So each failure doubles the pause in spinning."""

    def __init__(self) -> None:
        self._pause = self._turns_to_wait = 0

    def is_due(self) -> bool:
        """Call it once for each turn."""
        self._turns_to_wait -= 1
        return self._turns_to_wait < 0

    def note(self, was_in_vain: bool) -> None:
        self._turns_to_wait = self._pause if was_in_vain else 0
        self._pause = min(2 * self._pause + 1, _MOST_TURNS_WITHOUT_SPINNING) if was_in_vain else 0
