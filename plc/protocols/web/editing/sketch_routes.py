"""The editor's routes that draw a draft: its picture, what fits a pin, the palette, and the problems by box."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from aiohttp import web

from plc.protocols.access import is_loopback
from plc.protocols.web.editing.requests import read_draft
from plc.protocols.web.messages import ApiError, Body, Json, reply

if TYPE_CHECKING:
    from plc.editing.draft import DraftSources

routes = web.RouteTableDef()


def sketch_json(
    sources: DraftSources, macro: str, places: object, parameters: Mapping[str, str] | None = None, member: str = ""
) -> Json:
    """Call it in a thread."""
    _import_editor()
    from plc.protocols.web.editing import sketch_answers

    return sketch_answers.sketch_json(sources, macro, places, parameters, member)


@cache
def _import_editor() -> None:
    """With the first picture, so that no edit waits for an import, or for a search of these modules for garbage."""
    for name in ("plc.editing.edits", "plc.editing.problems", "plc.protocols.web.editing.sketch_answers"):
        import_module(name)
    gc.collect()
    gc.freeze()


def _diagram(body: Body) -> tuple[str, str]:
    return body.take("macro", str, ""), body.take("member", str, "")


async def _answer(request: web.Request, work: Callable[[], Json]) -> web.Response:
    response = await asyncio.to_thread(lambda: reply(work()))
    if not is_loopback(request.remote or ""):
        response.enable_compression()
    return response


@routes.post("/api/engineering/edit/sketch")
async def sketch(request: web.Request) -> web.Response:
    body, sources, parameters, _ = await read_draft(request, "macro", "member", "places")
    macro, member = _diagram(body)
    return await _answer(request, lambda: sketch_json(sources, macro, body.fields.get("places"), parameters, member))


@routes.post("/api/engineering/edit/fits")
async def fits(request: web.Request) -> web.Response:
    from plc.protocols.web.editing.sketch_answers import fits_json

    body, sources, parameters, _ = await read_draft(request, "macro", "member", "box", "input", "output", "item")
    sides = [side for side in ("input", "output") if body.fields.get(side) is not None]
    if len(sides) != 1:
        raise ApiError("invalid", "name the pin as either 'input' or 'output'")
    (macro, member), box = _diagram(body), body.take("box", str)
    pin = (sides[0], body.take(sides[0], str), None if body.fields.get("item") is None else body.take("item", int))
    return await _answer(request, lambda: fits_json(sources, macro, box, pin, parameters, member))


@routes.post("/api/engineering/edit/palette")
async def palette(request: web.Request) -> web.Response:
    from plc.protocols.web.editing.sketch_answers import palette_json

    body, sources, parameters, _ = await read_draft(request, "macro", "member")
    macro, member = _diagram(body)
    return await _answer(request, lambda: palette_json(sources, macro, parameters, member))


@routes.post("/api/engineering/edit/problems")
async def problems(request: web.Request) -> web.Response:
    from plc.protocols.web.editing.sketch_answers import problems_json

    body, sources, parameters, dialect = await read_draft(request, "macro", "member")
    macro, member = _diagram(body)
    return await _answer(request, lambda: problems_json(sources, macro, parameters, member, dialect))
