"""The web server's end of the process in `past_worker.py`."""

from __future__ import annotations

import asyncio
import itertools
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from plc.core.requests import Reason, Refused
from plc.host.signals import shielding_children

Result = TypeVar("Result")


class PastProcess:
    """With no `paths` it holds a live run's past. A thread serves each pipe, since not every loop can watch one."""

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        self._loop, self._numbers = asyncio.get_running_loop(), itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._orders: queue.SimpleQueue[tuple[int, bytes] | None] = queue.SimpleQueue()
        self.has_ended = False
        with shielding_children() as flags:
            command = [sys.executable, "-P", "-m", "plc.host.past_worker", *map(str, paths)]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, creationflags=flags
            )
        for work in (self._write, self._read):
            threading.Thread(target=work, daemon=True).start()

    @property
    def jobs(self) -> int:
        return len(self._waiting)

    async def run(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Gives `function(past, *arguments)`. Cancelling this ends the job."""
        if self.has_ended:
            raise _ended()
        number = next(self._numbers)
        self._orders.put((number, pickle.dumps((function, arguments))))
        answer: asyncio.Future[Result] = self._waiting.setdefault(number, self._loop.create_future())
        try:
            return await answer
        except asyncio.CancelledError:
            self._orders.put((number, b""))
            raise
        finally:
            del self._waiting[number]

    def end(self) -> None:
        self.has_ended = True
        self._process.kill()
        self._orders.put(None)
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(_ended())

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            for order in iter(self._orders.get, None):
                pickle.dump(order, pipe)
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        with suppress(RuntimeError):  # the loop has closed
            try:
                with suppress(OSError, EOFError, pickle.UnpicklingError), self._process.stdout as pipe:
                    while True:
                        self._loop.call_soon_threadsafe(self._settle, *pickle.load(pipe))
            finally:
                self._loop.call_soon_threadsafe(self.end)
        self._process.wait()

    def _settle(self, number: int, result: object, error: Exception | None) -> None:
        if (answer := self._waiting.get(number)) and not answer.done():
            answer.set_exception(error) if error else answer.set_result(result)


def _ended() -> Refused:
    return Refused(Reason.BUSY, "the process that replays the past has ended; try again")
