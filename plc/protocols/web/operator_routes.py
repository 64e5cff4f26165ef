"""The operator's routes: the project, its tags, writes and commands, and signing in."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Sequence

from aiohttp import web

from plc.core.faults import with_quality
from plc.core.names import request_for, write_to
from plc.core.requests import Reason, Refused, Write
from plc.host.messages import Frame
from plc.model.datatypes import Quality, Value
from plc.model.program import Interface
from plc.protocols.access import Role
from plc.protocols.web.long_arrays import ArrayUpdates
from plc.protocols.web.messages import ApiError, Body, Json, json_value, read_body, read_quality, reply
from plc.protocols.web.published import TagChanges, describe_project
from plc.protocols.web.station import STATION, TOKEN, admit
from plc.protocols.web.streams import Socket

routes = web.RouteTableDef()

_FIELDS = ("values", "quality", "receipt")  # of a write


@routes.get("/api/project")
async def project(request: web.Request) -> web.Response:
    link = admit(request, Role.VIEWER).link
    return reply(describe_project(link.interface, link.options.field))


@routes.post("/api/write")
async def write(request: web.Request) -> web.Response:
    admit(request, Role.OPERATOR)
    return reply(await _submit(request, await read_body(request, *_FIELDS)))


def _submit(request: web.Request, body: Body) -> asyncio.Future[Json]:
    station = admit(request, Role.OPERATOR)
    interface = station.link.interface
    values, qualities = body.take("values", dict, {}), body.take("quality", dict, {})
    if not values and not qualities:
        raise ApiError("invalid", "there is nothing to write: give 'values', an object of names and values")
    wanted = request_for(interface, values, station.client(request))
    wanted.writes += tuple(_quality_write(interface, name, read_quality(label)) for name, label in qualities.items())
    writes = wanted.writes if body.take("receipt", bool, False) else None
    return asyncio.ensure_future(_answer(station.link.submit(wanted), interface, writes))


async def _answer(taken: Awaitable[int], interface: Interface, writes: Sequence[Write] | None) -> Json:
    scan = await taken
    if writes is None:
        return {"scan": scan}
    return {"scan": scan, "receipt": [_receipt(interface, write, scan) for write in writes if write.values]}


def _receipt(interface: Interface, write: Write, scan: int) -> Json:
    """The values as a reading would show them, so that a page can tell whether they have stayed."""
    tag = interface.tag(write.tag)
    element = tag.type.element
    values = [json_value(element.unpack(element.pack(value)), element) for value in write.values]
    seen_by = max((task.has_run_by(scan) for task in interface.slow_tasks if task.uses(tag)), default=scan)
    return {"tag": tag.name, "start": write.start, "values": values, "seen_by": seen_by}


def _quality_write(interface: Interface, name: str, quality: Quality) -> Write:
    tag = interface.tag(name)
    if not tag.writable:
        raise Refused(Reason.READ_ONLY, f"'{tag.name}' is read-only")
    with_quality(tag)
    if tag.name.endswith("]") and not interface.has_tag(tag.name):
        raise ApiError("invalid", f"set the quality of the whole array, not of '{tag.name}'")
    return write_to(interface, tag, (), quality)


class OperatorSocket(Socket):
    def __init__(self, request: web.Request) -> None:
        super().__init__(request)
        try:
            self._arrays = ArrayUpdates(request.query.get("arrays", "whole"))
        except ValueError:
            raise ApiError("invalid", "'arrays' is whole, changes or start") from None
        self._changes = TagChanges(self.link, self._arrays)
        self._may_read = False
        self._signals_sent: dict[str, tuple[Value, str]] = {}

    def on_frame(self, frame: Frame) -> None:
        self._on_change()

    def _on_change(self) -> None:
        if self._may_read:
            self.news.set()

    async def updates(self) -> list[Json]:
        self._may_read = self.station.sessions.by_token(self.request[TOKEN]).may(Role.VIEWER)
        if self._may_read:
            return self._with_screen_signals(self._changes.messages())
        self._changes = TagChanges(self.link, self._arrays)
        return [{"type": "heartbeat"}]

    def _with_screen_signals(self, messages: list[Json]) -> list[Json]:
        if self.station.screen_signals.signals:
            self._signals_sent = {} if len(messages) > 1 else self._signals_sent  # a project starts the state afresh
            state, now = messages[-1], self.station.screen_signals.reading(self.link.frame())
            for name, (value, quality) in now.items():
                if self._signals_sent.get(name) != (value, quality):
                    state["values"][name], state["quality"][name] = value, quality
            self._signals_sent = now
        else:
            self._signals_sent = {}
        return messages

    async def serve(self) -> web.WebSocketResponse:
        listeners = self.station.screen_signals.change_listeners
        listeners.add(self._on_change)
        try:
            return await super().serve()
        finally:
            listeners.discard(self._on_change)

    def receive(self, kind: str, body: Body) -> asyncio.Future[Json]:
        if kind != "write":
            raise ApiError(
                "invalid", "a message's type is 'token', 'write', 'acknowledge', 'comment', 'shelve' or 'unshelve'"
            )
        return _submit(self.request, body.only("type", "id", *_FIELDS))


@routes.get("/api/live")
async def live(request: web.Request) -> web.WebSocketResponse:
    return await OperatorSocket(request).serve()


@routes.get("/api/session")
async def session(request: web.Request) -> web.Response:
    return reply(request.app[STATION].sessions.describe(request[TOKEN]))


@routes.post("/api/session")
async def sign_in(request: web.Request) -> web.Response:
    body, sessions = await read_body(request, "name", "password"), request.app[STATION].sessions
    token = await sessions.sign_in(body.take("name", str), body.take("password", str))
    return reply({"token": token, **sessions.describe(token)})


@routes.delete("/api/session")
async def sign_out(request: web.Request) -> web.Response:
    request.app[STATION].sessions.sign_out(request[TOKEN])
    return reply({})
