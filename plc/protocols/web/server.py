"""Puts the routes together behind the checks that every request passes, and listens."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Sequence

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler, Middleware

from plc.host.link import Link
from plc.host.listener import open_listener
from plc.model.diagnostics import PlcError
from plc.protocols.web import (
    alarm_routes,
    diagrams,
    editing,
    engineer_routes,
    health_routes,
    history_routes,
    inspector_socket,
    operator_routes,
    pages,
    reference_routes,
    signal_routes,
    why_routes,
)
from plc.protocols.web.guard import Guard, add_headers
from plc.protocols.web.messages import IDLE_SECONDS, error_reply, reply
from plc.protocols.web.past import routes as past_routes
from plc.protocols.web.past import trend_route
from plc.protocols.web.past.service import PAST, LivePastService, PastService
from plc.protocols.web.station import STATION, TOKEN, Station

MAX_CONNECTIONS = 500
_LONGEST_LINE = 65_536  # a query may name many signals

_listeners: list[asyncio.Server] = []  # kept for as long as the process lives


def _checks(guard: Guard, station: Station) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            guard.check(request)
            request[TOKEN] = await station.sessions.token_of(request)
            return await handler(request)
        except PlcError as error:
            station.note_refusal(request, error, is_read=request.method == "GET")
            return error_reply(error)
        except (web.HTTPNotFound, web.HTTPMethodNotAllowed) as error:
            message = f"there is no route {request.method} {request.path[:200]}"
            return reply({"error": message, "reason": "unknown"}, error.status)

    return check


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp logs a traceback for every malformed request and every client that hangs up."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))


class _TurnedAway(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


async def start(link: Link, past: PastService | None = None, more_checks: Sequence[Middleware] = ()) -> int:
    assert link.options.web is not None
    host, port = link.options.web
    station = Station(link, host)
    await station.alarms.follow()
    app = web.Application(middlewares=[_checks(Guard(link.options, host), station), *more_checks])
    app[PAST] = past or LivePastService(link)
    app[STATION], app[diagrams.GALLERY] = station, diagrams.Gallery()
    app.on_response_prepare.append(add_headers)
    app.add_routes(
        [*alarm_routes.routes, *history_routes.routes, *reference_routes.routes, *editing.ROUTES, *past_routes.routes]
    )
    app.add_routes(trend_route.routes)
    app.add_routes(why_routes.routes)
    for module in (operator_routes, signal_routes, engineer_routes, diagrams, inspector_socket, health_routes, pages):
        app.add_routes(module.routes)
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    runner = web.AppRunner(app, access_log=None, keepalive_timeout=IDLE_SECONDS, max_line_size=_LONGEST_LINE)
    await runner.setup()
    server = runner.server
    assert server is not None

    def accept() -> asyncio.BaseProtocol:
        return server() if len(server.connections) < MAX_CONNECTIONS else _TurnedAway()

    listener = await asyncio.get_running_loop().create_server(accept, sock=open_listener(host, port))
    _listeners.append(listener)
    return int(listener.sockets[0].getsockname()[1])
