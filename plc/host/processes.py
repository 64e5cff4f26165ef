"""Starts the processes of one controller, and joins each to the supervisor."""

from __future__ import annotations

import asyncio
import pickle
import secrets
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Generic

from plc.host.caller import Caller
from plc.host.channel import TOKEN_SIZE, Incoming, Outgoing, listen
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


class Gone(PlcError):
    """A child process has ended."""


class Child(Generic[Incoming, Outgoing]):
    """It starts importing at once, so that this overlaps the compile."""

    caller: Caller[Incoming, Outgoing]

    def __init__(self, role: ProcessRole, token: bytes, board: int | str) -> None:
        self.role, self._token = role, token
        self._listener = listen()
        self.ended = asyncio.Event()
        self._channel_error = ""
        with shielding_children() as flags:
            self.process = subprocess.Popen(
                # -P keeps the user's folder off the path, where a random.py would hide the library's.
                [sys.executable, "-P", "-m", "plc.host.child", role.value],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[board] if isinstance(board, int) else [],
                creationflags=flags,
            )
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as orders:
            pickle.dump(Orders(self._listener.getsockname(), token, board), orders)

    async def join(self, incoming: Direction[Incoming], on_message: Callable[[Incoming], None]) -> None:
        """Any local program can connect to the listener, so one that lacks the token is passed over."""
        loop = asyncio.get_running_loop()
        with self._listener:
            while self.process.poll() is None:
                try:
                    async with asyncio.timeout(0.5):
                        connection, _ = await loop.sock_accept(self._listener)
                except TimeoutError:
                    continue
                with suppress(OSError):
                    if secrets.compare_digest(
                        await asyncio.wait_for(loop.sock_recv(connection, TOKEN_SIZE), 10), self._token
                    ):
                        self.caller = Caller(connection, incoming, on_message, self._closed)
                        return
                connection.close()
        raise self.gone()

    def _closed(self, error: str) -> None:
        self._channel_error = error
        self.ended.set()
        self.caller.fail_all(self.gone())

    def gone(self) -> Gone:
        if self._channel_error:
            return Gone(f"the {self.role} process sent {self._channel_error}")
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(0.05)
        status = self.process.returncode
        how = "" if not status else f" by signal {-status}" if status < 0 else f" with status {status}"
        return Gone(f"the {self.role} process ended{how}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self._listener.close()


ScanChild = Child[ScanToSupervisor, SupervisorToScan]
ServerChild = Child[ServerToSupervisor, SupervisorToServer]
