"""How any route of the engineering view reaches the past."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from aiohttp import web

from plc.core.past.questions import ALL, View
from plc.model.program import Program
from plc.protocols.access import Role
from plc.protocols.web.messages import ApiError
from plc.protocols.web.past.service import PAST, PastService
from plc.protocols.web.station import STATION, admit

Result = TypeVar("Result")

_LOOK_SECONDS = 0.1


def past_of(request: web.Request) -> PastService:
    admit(request, Role.ENGINEER)
    return request.app[PAST]


async def while_asked(request: web.Request, work: Awaitable[Result]) -> Result:
    """Ends the work when the client hangs up, which aiohttp by itself does not."""
    task = asyncio.ensure_future(work)
    try:
        while not (await asyncio.wait([task], timeout=_LOOK_SECONDS))[0]:
            if request.transport is None or request.transport.is_closing():
                raise ConnectionResetError
        return task.result()
    finally:
        task.cancel()


async def on_past(request: web.Request, function: Callable[..., Result], *arguments: object) -> Result:
    """Gives `function(past, *arguments)` from another process, so all of them must pickle. It admits only engineers."""
    return await while_asked(request, past_of(request).run(function, *arguments))


def moment_of(request: web.Request) -> tuple[int, int] | None:
    """The `place` and `after` of the request's address. None stands for the present of a live run."""
    texts = [request.query.get(key, "") for key in ("place", "after")]
    if not all(text.isascii() and text.isdigit() and len(text) < 17 for text in texts if text):
        raise ApiError("invalid", "'place' and 'after' must be whole numbers")
    if not texts[0]:
        return (ALL, ALL) if request.app[PAST].is_recording else None
    return int(texts[0]), int(texts[1] or 0)


async def program_of(request: web.Request, view: View) -> Program:
    station = request.app[STATION]
    if view.generation == station.link.generation:
        program = await station.probes.program()
        if view.generation == station.link.generation:
            return program
    return await request.app[PAST].program(view)


async def program_for(request: web.Request) -> Program:
    """Of the moment that the request names, or else the running one."""
    past = past_of(request)
    if (moment := moment_of(request)) is None:
        return await request.app[STATION].probes.program()
    return await program_of(request, await while_asked(request, past.view(*moment)))
