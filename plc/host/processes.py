"""Starts the processes of one controller, and joins each to the supervisor."""

from __future__ import annotations

import asyncio
import os
import pickle
import secrets
import socket
import subprocess
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, Generic

from plc.host.board import new_board, open_board
from plc.host.caller import Caller
from plc.host.channel import TOKEN_SIZE, Incoming, Outgoing, listen
from plc.host.forks import ForkedProcess, fork_children
from plc.host.log_lines import LogFormat
from plc.host.messages import (
    Direction,
    Orders,
    ScanToSupervisor,
    ServerToSupervisor,
    SupervisorToScan,
    SupervisorToServer,
)
from plc.host.roles import ProcessRole
from plc.host.signals import shielding_children
from plc.model.diagnostics import PlcError

_JOIN_POLL_SECONDS = 0.05
_DYING_SECONDS = 0.5  # a process that waits for a dead disk cannot be killed, and must not hold up the supervisor
_HURRIED_NICENESS = -10


class Gone(PlcError):
    """A child process has ended."""


class Launcher:
    """Holds what all children of one controller share."""

    def __init__(self, log_format: LogFormat, expected: Collection[ProcessRole] = ()) -> None:
        """The children that are `expected` are forked at once where that is possible, and wait for `launch`."""
        self._token, self._handle, self._log_format = secrets.token_bytes(TOKEN_SIZE), new_board(), log_format
        self._forks = fork_children(set(expected), self._handle) if expected else {}
        self.board = open_board(self._handle)

    def launch(self, role: ProcessRole) -> Child[Any, Any]:
        process = self._forks.pop(role, None) or start_process(role, self._handle)
        return Child(role, process, self._token, self._handle, self._log_format)

    def dismiss_forks(self) -> None:
        """Ends those that have not been launched."""
        while self._forks:
            _, fork = self._forks.popitem()
            fork.kill()
            fork.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                fork.wait(_DYING_SECONDS)


def start_process(role: ProcessRole, board: int | str) -> subprocess.Popen[bytes]:
    """It waits for its orders on its standard input."""
    with shielding_children() as flags:
        return subprocess.Popen(
            # -P keeps the user's folder off the path, where a random.py would hide the library's.
            [sys.executable, "-P", "-m", "plc.host.child", role.value],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=[board] if isinstance(board, int) else [],
            creationflags=flags,
        )


class Child(Generic[Incoming, Outgoing]):
    """It starts importing at once, so that this overlaps the compile."""

    caller: Caller[Incoming, Outgoing]

    def __init__(
        self,
        role: ProcessRole,
        process: subprocess.Popen[bytes] | ForkedProcess,
        token: bytes,
        board: int | str,
        log_format: LogFormat,
    ) -> None:
        self.role, self.process, self._token = role, process, token
        self._listener = listen()
        self.ended = asyncio.Event()
        self.has_hung = False
        self._channel_error = ""
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as orders:
            pickle.dump(Orders(self._listener.getsockname(), token, board, log_format), orders)

    async def join(self, incoming: Direction[Incoming], on_message: Callable[[Incoming], None]) -> None:
        """Any local program can connect to the listener, so one that lacks the token is passed over.

        This waits only for sockets to become readable. asyncio's `sock_accept` and `sock_recv` lose what they have
        taken if a timeout falls in the same turn of the loop, which is likely on a loaded machine.
        """
        callers: list[socket.socket] = []
        try:
            while self.process.poll() is None:
                await _any_readable([self._listener, *callers], _JOIN_POLL_SECONDS)
                with suppress(OSError):
                    callers.append(self._listener.accept()[0])
                    callers[-1].setblocking(False)
                if connection := self._one_with_token(callers):
                    self.caller = Caller(connection, incoming, on_message, self._closed)
                    return
        finally:
            for opened in (self._listener, *callers):
                opened.close()
        raise self.gone()

    def _one_with_token(self, callers: list[socket.socket]) -> socket.socket | None:
        """Removes from the list each caller that has sent something."""
        for connection in list(callers):
            try:
                shown = connection.recv(TOKEN_SIZE)
            except BlockingIOError:
                continue
            except OSError:
                shown = b""
            callers.remove(connection)
            if secrets.compare_digest(shown, self._token):
                return connection
            connection.close()
        return None

    def _closed(self, error: str) -> None:
        self._channel_error = error
        self.ended.set()
        self.caller.fail_all(self.gone())

    def gone(self) -> Gone:
        if self.has_hung:
            return Gone(f"the {self.role} process hung")
        if self._channel_error:
            return Gone(f"the {self.role} process sent {self._channel_error}")
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(0.05)
        status = self.process.returncode
        how = "" if not status else f" by signal {-status}" if status < 0 else f" with status {status}"
        return Gone(f"the {self.role} process ended{how}")

    def hurry(self, is_urgent: bool) -> None:
        """Where it is allowed, puts the process ahead of ordinary ones, or back among them."""
        if sys.platform != "win32" and self.process.poll() is None:
            usual = os.getpriority(os.PRIO_PROCESS, 0)
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, min(usual, _HURRIED_NICENESS) if is_urgent else usual)

    def end_as_hung(self) -> None:
        """Its channel then closes, as if it had died by itself."""
        self.has_hung = True
        self.process.kill()

    def kill(self) -> None:
        self.process.kill()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_DYING_SECONDS)
        self._listener.close()


async def _any_readable(sockets: list[socket.socket], seconds: float) -> None:
    """Returns after that time at the latest."""
    loop, woken = asyncio.get_running_loop(), asyncio.Event()
    timer = loop.call_later(seconds, woken.set)
    numbers = [each.fileno() for each in sockets]
    for number in numbers:
        loop.add_reader(number, woken.set)
    try:
        await woken.wait()
    finally:
        timer.cancel()
        for number in numbers:
            loop.remove_reader(number)


ScanChild = Child[ScanToSupervisor, SupervisorToScan]
ServerChild = Child[ServerToSupervisor, SupervisorToServer]
