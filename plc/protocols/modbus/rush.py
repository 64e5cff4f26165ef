"""Serves clients that read back to back straight from their sockets, which spares each read the event loop's work."""

from __future__ import annotations

import asyncio
import os
import select
import sys
from collections.abc import Callable
from time import perf_counter
from typing import Protocol

from plc.protocols.modbus.quick_reads import QuickReplies

_READS, _SECONDS = 256, 0.064  # so many reads in so short a time begin a rush
_FEWEST_A_TURN = 3  # reads, or else the rush is over
_TURN_SECONDS = 0.002
_WAIT_SECONDS = 0.005  # for a read; a timer that is due before the kernel's next tick takes microseconds to set
_ROUNDS_BETWEEN_TURNS = 8  # of the event loop; the answer to a write needs several
_SPIN_SECONDS = 0.0002
_MOST_TURNS_WITHOUT_SPINNING = 64
_FRAME_SIZE = 260

Ready = list[tuple[int, int]]  # sockets, and their events
Poll = Callable[[float], Ready]  # it waits for up to so many seconds


class Reader(Protocol):
    """A connection."""

    quick_replies: QuickReplies

    def lend_socket(self) -> int | None:
        """Its file descriptor for one turn, or None if anything is under way on it. The event loop stops reading it."""

    def take_back_socket(self) -> None: ...

    def note_activity(self) -> None: ...

    def data_received(self, data: bytes) -> None: ...

    def send_frame(self, frame: bytes) -> None: ...


class Rush:
    """For Linux. It takes turns with the event loop, which goes on with all the other work.

    A turn answers nothing but sound reads, each in a segment of its own. Whatever else a client sends, or cannot take,
    goes to its connection and ends the turn, so the connection's order and limits hold.
    """

    def __init__(self) -> None:
        self._readers: set[Reader] = set()
        self._reads, self._since = 0, 0.0
        self._task: asyncio.Task[None] | None = None
        self._spinner = _Spinner()

    def note_read(self, reader: Reader) -> None:
        self._readers.add(reader)
        self._reads += 1
        if self._reads >= _READS and not self._task:
            if perf_counter() - self._since < _SECONDS:
                self._task = asyncio.create_task(self._take_turns())
            else:
                self._count_afresh()

    def forget(self, reader: Reader) -> None:
        self._readers.discard(reader)

    def _count_afresh(self) -> None:
        self._readers.clear()
        self._reads, self._since = 0, perf_counter()

    async def _take_turns(self) -> None:
        try:
            while await self._serve_until_change(self._lent_sockets()):
                pass
        finally:
            self._task = None
            for reader in self._readers:
                reader.take_back_socket()
            self._count_afresh()

    def _lent_sockets(self) -> dict[int, Reader]:
        return {socket: reader for reader in self._readers if (socket := reader.lend_socket()) is not None}

    async def _serve_until_change(self, readers: dict[int, Reader]) -> bool:
        """Says whether the rush goes on, with other sockets."""
        assert sys.platform == "linux"
        if len(ports := {reader.quick_replies for reader in readers.values()}) != 1:
            return False  # the clients of one port would keep those of another waiting
        quick_replies = ports.pop()
        with select.epoll() as sockets:
            for socket in readers:
                sockets.register(socket, select.EPOLLIN)
            while True:
                poll = self._spinner.poll_for_turn(sockets.poll) if len(readers) == 1 else sockets.poll
                if _take_turn(poll, readers, quick_replies) < _FEWEST_A_TURN:
                    return False
                for _ in range(_ROUNDS_BETWEEN_TURNS):
                    await asyncio.sleep(0)
                if self._lent_sockets() != readers:
                    return True


def _take_turn(poll: Poll, readers: dict[int, Reader], quick_replies: QuickReplies) -> int:
    """Gives the number of requests that it took."""
    end, is_plain, heard = perf_counter() + _TURN_SECONDS, True, Ready()
    while is_plain and perf_counter() < end and (ready := poll(_WAIT_SECONDS)):
        is_plain = _serve(ready, readers, quick_replies)
        heard += ready
    for socket in dict(heard):
        readers[socket].note_activity()
    return len(heard)


def _serve(ready: Ready, readers: dict[int, Reader], quick_replies: QuickReplies) -> bool:
    """Says whether all were reads, and have been answered."""
    requests, is_plain = [], True
    for socket, _ in ready:
        try:
            requests.append(os.read(socket, _FRAME_SIZE))
        except OSError:  # the connection will see that it has ended
            requests.append(b"")
    for at, reply in enumerate(quick_replies(requests)):
        socket = ready[at][0]
        try:
            if reply and (sent := os.write(socket, reply)) == len(reply):
                continue
        except OSError:
            sent = 0
        is_plain = False
        if reply:
            readers[socket].send_frame(reply[sent:])
        elif requests[at]:
            readers[socket].data_received(requests[at])
        readers[socket].take_back_socket()
    return is_plain


class _Spinner:
    """Looks for a lone client's next read without sleeping, since waking up takes longer than answering.

    That is in vain if the client is slow, or needs this very core. So each failure doubles the pause in spinning."""

    _poll: Poll

    def __init__(self) -> None:
        self._pause = self._turns_to_wait = 0
        self._has_failed = False

    def poll_for_turn(self, poll: Poll) -> Poll:
        if self._turns_to_wait:
            self._turns_to_wait -= 1
            return poll
        if not self._has_failed:
            self._pause = 0
        self._poll, self._has_failed = poll, False
        return self._spin

    def _spin(self, seconds: float) -> Ready:
        poll = self._poll
        if not self._has_failed:
            end = perf_counter() + _SPIN_SECONDS
            while not (ready := poll(0)) and perf_counter() < end:
                pass
            if ready:
                return ready
            self._has_failed, self._turns_to_wait = True, self._pause
            self._pause = min(2 * self._pause + 1, _MOST_TURNS_WITHOUT_SPINNING)
        return poll(seconds)
