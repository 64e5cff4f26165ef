"""The engineering view's cross-reference, its search for names and addresses, and the way to a signal or a line."""

from __future__ import annotations

import asyncio
from dataclasses import asdict

from aiohttp import web

from plc.model.program import UnknownSignal
from plc.protocols.access import Role
from plc.protocols.web.diagrams import catalog_of, query_number, query_text, shown_program
from plc.protocols.web.messages import reply
from plc.protocols.web.station import admit

routes = web.RouteTableDef()

_MOST_FOUND = 40


@routes.get("/api/engineering/uses")
async def uses(request: web.Request) -> web.Response:
    from plc.views.references import cross_reference

    polls_field, name = admit(request, Role.ENGINEER).link.options.field, query_text(request, "name")
    found = await asyncio.to_thread(cross_reference, await catalog_of(request), name, polls_field)
    return reply(asdict(found))


@routes.get("/api/engineering/names")
async def names(request: web.Request) -> web.Response:
    from plc.views.references import find_names

    found = await asyncio.to_thread(find_names, await catalog_of(request), query_text(request, "text"), _MOST_FOUND)
    return reply([each._asdict() for each in found])


@routes.get("/api/engineering/definition")
async def definition(request: web.Request) -> web.Response:
    from plc.views.references import describe_definition

    return reply(
        asdict(await asyncio.to_thread(describe_definition, await catalog_of(request), query_text(request, "id")))
    )


@routes.get("/api/engineering/place")
async def place(request: web.Request) -> web.Response:
    from plc.views.diagrams.places import place_of_line, place_of_signal
    from plc.views.references import cross_reference

    program = await shown_program(request)
    if "signal" in request.query:
        name = query_text(request, "signal")
        if found := await asyncio.to_thread(place_of_signal, program, name):
            return reply(found._asdict())
        used = await asyncio.to_thread(cross_reference, await catalog_of(request), name)
        entry = next((each for each in (*used.writers, *used.readers) if each.path is not None), None)
    else:
        file, line, near = query_text(request, "file"), query_number(request, "line"), query_text(request, "near")
        if found := await asyncio.to_thread(place_of_line, program, file, line, near):
            return reply(found._asdict())
        entry, name = await asyncio.to_thread((await catalog_of(request)).entry_at, file, line, near), f"{file}:{line}"
    if entry is None:
        raise UnknownSignal(f"no diagram shows {name}")
    return reply({"path": entry.path, "box": entry.box, "line": entry.line})
