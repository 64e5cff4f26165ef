"""`/api/engineering/why`: the chain of causes of a value, now or at any moment of the past."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aiohttp import web

from plc.core.past.questions import ALL, nearest_place
from plc.protocols.web.messages import ApiError, Json, reply
from plc.protocols.web.past.access import moment_of, on_past, past_of
from plc.protocols.web.query import Query

if TYPE_CHECKING:
    from plc.core.past.past import Past

routes = web.RouteTableDef()

_LONGEST_NAME = 1000
_DEEPEST = 100


@routes.get("/api/engineering/why")
async def why(request: web.Request) -> web.Response:
    past_of(request)
    query = Query(request, "signal", "depth", "place", "after")
    if not 0 < len(name := query.text("signal")) <= _LONGEST_NAME:
        raise ApiError("invalid", f"'signal' must be a name of 1 to {_LONGEST_NAME:,} characters")
    depth = query.whole_number("depth", 0, 1, _DEEPEST)
    return reply(await on_past(request, _explain, name, *(moment_of(request) or (ALL, ALL)), depth))


def _explain(past: Past, name: str, place: int, after: int, depth: int) -> Json:
    """It runs in the past's own process."""
    from plc.core.causes.explanation import explain
    from plc.core.causes.report import worded

    return worded(explain(past, name, nearest_place(past, place), after, depth))
