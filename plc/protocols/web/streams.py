"""Connections that the server keeps sending on.

Each has one sender, which makes its next message only when the last one has left. A stalled client therefore holds
one message and the socket's buffer, and gets the newest state when it wakes.
"""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from aiohttp import WSMsgType, web

from plc.host.messages import Frame
from plc.model.diagnostics import PlcError
from plc.protocols.access import Role
from plc.protocols.web.alarms.orders import FIELDS, carry_out
from plc.protocols.web.alarms.summary import AlarmChanges
from plc.protocols.web.messages import MAX_MESSAGE_BYTES, ApiError, Body, Json, describe_error, dumps
from plc.protocols.web.station import STATION, TOKEN, admit

MAX_STREAMS = 200
HEARTBEAT = 1.0  # seconds; a client that hears nothing for a few of these has lost its connection
_LONGEST_STALL = 60


class Stream(ABC):
    pause = 0.025  # between two rounds of messages, in seconds

    def __init__(self, request: web.Request) -> None:
        self.request, self.station = request, request.app[STATION]
        self.link = self.station.link
        self.news = asyncio.Event()

    @abstractmethod
    async def messages(self) -> Sequence[Json | str]:
        """What the client has yet to hear, with text for what is JSON already.

        It is called when there is news, and at each heartbeat."""

    def on_frame(self, frame: Frame) -> None:
        self.news.set()

    @contextmanager
    def registered(self) -> Iterator[None]:
        station = self.station
        if station.streams >= MAX_STREAMS:
            raise ApiError("busy", f"{MAX_STREAMS} live connections are open already")
        station.streams += 1
        station.frame_listeners.add(self.on_frame)
        self.link.note_client(self, station.client(self.request))
        try:
            yield
        finally:
            station.streams -= 1
            station.frame_listeners.discard(self.on_frame)
            self.link.note_client(self, None)

    async def keep_sending(self, send: Callable[[str], Awaitable[None]]) -> None:
        """Returns when the client has gone, or has read nothing for a minute."""
        try:
            while True:
                self.news.clear()
                for message in await self.messages():
                    async with asyncio.timeout(_LONGEST_STALL):
                        await send(message if isinstance(message, str) else dumps(message))
                await asyncio.sleep(self.pause)
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT):
                        await self.news.wait()
        except (ConnectionError, TimeoutError):
            if self.request.transport:
                self.request.transport.abort()


class Socket(Stream):
    """A WebSocket. A browser can give one no header, so its token comes in a message."""

    reader = Role.VIEWER  # who gets its updates

    def __init__(self, request: web.Request) -> None:
        super().__init__(request)
        self._session: Json | None = None
        self._answers: list[Json] = []
        self._room = asyncio.Semaphore(64)  # for requests whose answers have not left; past it, reading waits
        self._alarms = AlarmChanges(self.station.alarms, self.news.set)

    @abstractmethod
    async def updates(self) -> list[Json]: ...

    @abstractmethod
    def receive(self, kind: str, body: Body) -> asyncio.Future[int] | asyncio.Future[Json] | None:
        """Takes a client's message. A future holds the scan to answer it with, or the whole answer."""

    async def messages(self) -> list[Json | str]:
        # The answers are taken before the state is read and sent after it, so that the state shows their effect.
        answers, self._answers = self._answers, []
        session = self.station.sessions.describe(self.request[TOKEN])
        greeting = [] if session == self._session else [{"type": "session", **session}]
        self._session = session
        updates, alarms = await self.updates(), await self._alarm_updates()
        for _ in answers:
            self._room.release()
        return [*greeting, *updates, *alarms, *answers]

    async def _alarm_updates(self) -> list[str]:
        if self.station.sessions.by_token(self.request[TOKEN]).may(self.reader):
            return await self._alarms.messages()
        self._alarms.start_over()
        return []

    async def serve(self) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, compress=False, heartbeat=_LONGEST_STALL)
        with self.registered():
            await socket.prepare(self.request)
            tasks = [asyncio.create_task(job) for job in (self.keep_sending(socket.send_str), self._read(socket))]
            self.station.alarms.listeners.add(self._alarms.take)
            try:
                for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                    task.result()
            finally:
                self.station.holds.release(self)
                self.station.alarms.listeners.discard(self._alarms.take)
                for task in tasks:
                    task.cancel()
        return socket

    async def _read(self, socket: web.WebSocketResponse) -> None:
        async for message in socket:
            if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                await self._room.acquire()
                self._take(message.data)

    def _take(self, text: str | bytes) -> None:
        number = None
        try:
            body = Body(text)
            number = body.take("id", int, 0)
            kind = body.take("type", str)
            take = self._identify if kind == "token" else self._hold if kind == "hold" else self.receive
            pending = (self._act if kind in FIELDS else take)(kind, body)
        except PlcError as error:
            self._refuse(number, error)
            return
        if pending is None:
            self._answer(number, {})
        else:
            pending.add_done_callback(lambda done: self._settle(number, done))

    def _identify(self, _: str, body: Body) -> None:
        token = self.request[TOKEN] = body.take("token", str)
        self.link.note_client(self, self.station.client(self.request))
        if token and not self.station.sessions.by_token(token).is_known:
            raise ApiError("unauthorized", "the token is wrong or has ended")

    def _hold(self, _: str, body: Body) -> asyncio.Future[int] | None:
        name, state = body.only("type", "id", "name", "state").take("name", str), body.take("state", str)
        if state == "pressed":
            return admit(self.request, Role.OPERATOR).holds.press(self, name, self.station.client(self.request))
        if state == "held":
            admit(self.request, Role.OPERATOR).holds.renew(self, name)
        elif state == "released":
            self.station.holds.release(self, name)
        else:
            raise ApiError("invalid", "the 'state' of a hold is pressed, held or released")
        return None

    def _act(self, verb: str, body: Body) -> asyncio.Future[int]:
        client = admit(self.request, Role.OPERATOR).client(self.request)
        return asyncio.create_task(carry_out(self.link, verb, body.only("type", "id", *FIELDS[verb]), client))

    def _settle(self, number: int | None, done: asyncio.Future[int] | asyncio.Future[Json]) -> None:
        try:
            result = done.result()
            self._answer(number, result if isinstance(result, dict) else {"scan": result})
        except PlcError as error:
            self._refuse(number, error)

    def _refuse(self, number: int | None, error: PlcError) -> None:
        self.station.note_refusal(self.request, error)
        self._answer(number, describe_error(error))

    def _answer(self, number: int | None, content: Json) -> None:
        self._answers.append({"type": "answer", "id": number, **content})
        self.news.set()
