"""A channel on an asyncio loop, with questions and their answers."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Callable
from typing import Any

from plc.host.channel import Channel, Message
from plc.model.diagnostics import PlcError


class Caller:
    def __init__(self, channel: Channel, on_message: Callable[[Message], None], on_close: Callable[[], None]) -> None:
        self.channel, self._on_message, self._on_close = channel, on_message, on_close
        self._loop = asyncio.get_running_loop()
        self._numbers = itertools.count(1)
        self._questions: dict[int, asyncio.Future[Any]] = {}
        self._loop.add_reader(channel.fileno(), self.poll)

    def tell(self, *message: Any) -> None:
        if self.channel.closed:
            return
        was_clear = not self.channel.backlog
        self.channel.send(*message)
        if was_clear and self.channel.backlog:
            self._loop.add_writer(self.channel.fileno(), self._flush)

    def ask(self, kind: str, *args: Any) -> asyncio.Future[Any]:
        """An answer that is an exception is raised."""
        number = next(self._numbers)
        future = self._questions[number] = self._loop.create_future()
        self.tell(kind, number, *args)
        if self.channel.closed:
            self._settle(number, PlcError("the controller is shutting down"))
        return future

    def fail_all(self, error: Exception) -> None:
        for number in list(self._questions):
            self._settle(number, error)

    def poll(self) -> bool:
        """Handles what has come, and says whether that was anything."""
        if self.channel.closed:
            return False
        messages = self.channel.receive()
        for message in messages:
            if message[0] == "answer":
                self._settle(message[1], message[2])
            else:
                self._on_message(message)
        if self.channel.closed:
            self._loop.remove_reader(self.channel.fileno())
            self._loop.remove_writer(self.channel.fileno())
            self.channel.socket.close()
            self._on_close()
        return bool(messages)

    def _settle(self, number: int, result: Any) -> None:
        future = self._questions.pop(number, None)
        if future is not None and not future.done():
            if isinstance(result, Exception):
                future.set_exception(result)
            else:
                future.set_result(result)

    def _flush(self) -> None:
        self.channel.flush()
        if not self.channel.backlog:
            self._loop.remove_writer(self.channel.fileno())
