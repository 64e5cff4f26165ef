"""Reads signals by name: once, or in every scan that changes one. Only an engineer's names reach past the tags."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from aiohttp import web

from plc.host.messages import Frame
from plc.model.datatypes import Readable
from plc.model.diagnostics import PlcError
from plc.model.program import Signal, Tag, UnknownSignal
from plc.protocols.access import Role
from plc.protocols.web.messages import Json, describe_error, dumps, reply
from plc.protocols.web.published import condition, fingerprint, reading
from plc.protocols.web.station import TOKEN, admit
from plc.protocols.web.streams import Stream

routes = web.RouteTableDef()

_MOST_WAITING_BYTES = 500_000  # of values, for one watcher
_ROW_OVERHEAD = 50


async def _signals(request: web.Request) -> dict[str, Signal]:
    """By the names in the query, as they are spelt there; with none, all tags."""
    station = admit(request, Role.VIEWER)
    names = [name.strip() for given in request.query.getall("names", ()) for name in given.split(",") if name.strip()]
    interface = station.link.interface
    try:
        return {name: interface.tag(name) for name in names} or {tag.name: tag for tag in interface.tags}
    except UnknownSignal:
        if not station.sessions.by_token(request[TOKEN]).may(Role.ENGINEER):
            raise
    program = await station.probes.program()
    return {name: program.signal(name) for name in names}


def _are_tags(signals: Mapping[str, Signal]) -> bool:
    return all(isinstance(signal, Tag) for signal in signals.values())


@routes.get("/api/values")
async def values(request: web.Request) -> web.Response:
    station = admit(request, Role.VIEWER)
    link = station.link
    frame = link.frame()
    signals = await _signals(request)
    if _are_tags(signals):
        return reply(condition(frame, link.system(frame).scans) | reading(signals, frame.image, frame))
    scan, memory = await station.probes.read(signals.values())
    frame = link.frame()
    return reply(condition(frame, scan) | reading(signals, link.as_shown(memory, frame), frame))


class Watch(Stream):
    """For a client that falls behind, changes are only counted, until it has read what waits."""

    def __init__(self, request: web.Request) -> None:
        super().__init__(request)
        self._signals: dict[str, Signal] = {}
        self._generation = -1
        self._frame = self.link.frame()
        self._rows: list[Json] = []
        self._most_rows = 0
        self._missed = 0
        self._last: object = None
        self._probed: tuple[int, bytearray] | None = None  # the last scan's number and memory

    async def subscribe(self) -> None:
        self.link.frame()
        self._signals = await _signals(self.request)
        self._generation, self._last, self._probed = self.link.generation, None, None
        size = _ROW_OVERHEAD + sum(signal.type.size + _ROW_OVERHEAD // 5 for signal in self._signals.values())
        self._most_rows = max(2, _MOST_WAITING_BYTES // size)
        if _are_tags(self._signals):
            frame = self.link.frame()
            self._note(self.link.system(frame).scans, frame.image, frame)
        else:
            self._frame = self.link.frame()
            self.station.probes.listen(self.on_probe, self._signals.values())

    def on_frame(self, frame: Frame) -> None:
        if self._generation != self.link.generation:
            self.news.set()
        elif _are_tags(self._signals):
            self._note(frame.scan, frame.image, frame)
        else:
            before, self._frame = self._frame, frame
            if frame.serial == before.serial and self._probed:  # this server's own news, such as that of a stall
                self.on_probe(*self._probed)
            elif condition(before, 0) != condition(frame, 0):
                self.station.probes.listen(self.on_probe, self._signals.values())

    def on_probe(self, scan: int, memory: bytearray) -> None:
        self._probed = scan, memory
        self._note(scan, self.link.as_shown(memory, self._frame), self._frame)

    def _note(self, scan: int, memory: Readable, frame: Frame) -> None:
        seen = (frame.mode, [fingerprint(signal, memory) for signal in self._signals.values()])
        if seen == self._last or self._generation != self.link.generation:
            return
        self._last = seen
        if len(self._rows) >= self._most_rows:
            self._missed += 1
            return
        gap, self._missed = {"missed": self._missed} if self._missed else {}, 0
        self._rows.append(condition(frame, scan) | reading(self._signals, memory, frame) | gap)
        self.news.set()

    async def messages(self) -> list[Json]:
        admit(self.request, Role.VIEWER if _are_tags(self._signals) else Role.ENGINEER)
        rows, self._rows = self._rows, []
        if self._generation != self.link.generation or self._missed:
            await self.subscribe()
        self.station.probes.catch_up()
        return rows or [{}]


@routes.get("/api/watch", allow_head=False)
async def watch(request: web.Request) -> web.StreamResponse:
    stream, response = Watch(request), web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})

    async def send(text: str) -> None:
        await response.write(b"\n" if text == "{}" else text.encode() + b"\n")

    admit(request, Role.VIEWER)
    with stream.registered():
        try:
            await stream.subscribe()
            await response.prepare(request)
            await stream.keep_sending(send)
        except PlcError as error:
            if not response.prepared:
                raise
            with suppress(ConnectionError):
                await send(dumps(describe_error(error)))
        finally:
            stream.station.probes.leave(stream.on_probe)
    return response
