"""The trend around a scan of the past, in the form that `plc/protocols/web/trend.py` describes."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from aiohttp import web

from plc.core.past.moment import Moment
from plc.core.past.questions import nearest_place
from plc.core.requests import Refused
from plc.model.program import Signal
from plc.model.values import MILLISECOND
from plc.protocols.web.messages import ApiError, dumps, read_body
from plc.protocols.web.past.access import on_past, past_of
from plc.protocols.web.probes import known_signals
from plc.protocols.web.trend import MOST_LANES, Point, describe_lane, point_of, weight_of

if TYPE_CHECKING:
    from plc.core.past.past import Past

routes = web.RouteTableDef()

_MOST_SCANS = 200_000  # on each side of the chosen one
_MOST_POINTS = 50_000  # on each side, for all lanes together


class _Era(NamedTuple):
    """Places with one program."""

    first: int
    last: int
    end: Moment


@routes.post("/api/engineering/past/trend")
async def trend(request: web.Request) -> web.Response:
    past_of(request)
    body = await read_body(request, "names", "place", "reach_ms")
    names, place, reach = body.names("names", MOST_LANES), body.take("place", int), body.take("reach_ms", int)
    if place < 0 or reach < 1:
        raise ApiError("invalid", "'place' must not be negative, and 'reach_ms' must be at least 1")
    text = await on_past(request, trend_around, list(dict.fromkeys(names)), place, reach * MILLISECOND)
    return web.Response(text=text, content_type="application/json")


def trend_around(past: Past, names: list[str], place: int, reach: int) -> str:
    """Each lane has the type of that place, and no points where the signal had another or was missing."""
    centre = past.at(nearest_place(past, place))
    eras, shift = _eras(past, centre, reach), centre.place - centre.scan
    signals = known_signals(centre.program, names)
    lanes = {name: describe_lane(signals.get(name)) for name in names}
    spans: list[tuple[str, int, int]] = []
    points: list[Point] = []
    for name in (name for name in names if lanes[name]):
        most = max(1, _MOST_POINTS // len(names) // weight_of(signals[name]))
        own = [era for era in eras if _type_in(era, name) == signals[name].type]
        changes, end = _nearest(_changes(past, name, own), centre.place, most)
        for era in own:
            if inside := [(at, seen) for at, seen in changes if era.first <= at <= era.last]:
                signal = _alone(era.end.program.signal(name))
                points += (point_of(name, at - shift, signal, seen) for at, seen in inside)
                spans.append((name, inside[0][0] - shift, min(era.last, end or era.last) - shift))
    knots = [knot for era in eras for knot in _knots(era)]
    clock = [(at - shift, time / MILLISECOND) for at, time in knots]
    cycle = eras[-1].end.program.interface.cycle / MILLISECOND
    return dumps({"lanes": lanes, "spans": spans, "points": points, "clock": clock, "cycle_ms": cycle, "shift": shift})


def _eras(past: Past, centre: Moment, reach: int) -> list[_Era]:
    """They stop at a restored snapshot, beyond which scan numbers and times repeat."""
    first, last = (_place_at(past, centre, centre.time + way * reach) for way in (-1, 1))
    starts = {first}
    for entry in past.entries(first + 1, last):
        if entry.kind == "restore" and entry.place > centre.place:
            last = entry.place - 1
            break
        if entry.kind in ("load", "restore"):
            starts = {entry.place, *(starts if entry.kind == "load" else ())}
    ordered = sorted(start for start in starts if start <= last)
    ends = [*(start - 1 for start in ordered[1:]), last]
    return [_Era(start, end, past.at(end)) for start, end in zip(ordered, ends, strict=True)]


def _place_at(past: Past, centre: Moment, time: int) -> int:
    place = 0 if time < centre.time else centre.place + _MOST_SCANS
    with suppress(Refused):  # the run does not reach so far
        place = past.place_at_time(time, centre.place)
    return nearest_place(past, min(max(place, centre.place - _MOST_SCANS), centre.place + _MOST_SCANS))


def _knots(era: _Era) -> list[tuple[int, int]]:
    began = era.end.time - (era.last - era.first) * era.end.program.interface.cycle
    return [(era.first, began), (era.last, era.end.time)]


def _type_in(era: _Era, name: str) -> object:
    return next((signal.type for signal in known_signals(era.end.program, [name]).values()), None)


def _alone(signal: Signal) -> Signal:
    """As it lies in the bytes of a change."""
    return replace(signal, offset=0, quality_offset=None if signal.quality_offset is None else signal.type.size)


def _changes(past: Past, name: str, eras: list[_Era]) -> Iterator[tuple[int, bytes]]:
    for era in eras:
        yield from past.changes(name, era.first, era.last)


def _nearest(changes: Iterator[tuple[int, bytes]], place: int, most: int) -> tuple[list[tuple[int, bytes]], int | None]:
    """So many on each side of the place, and the last place that they cover if more come after them."""
    earlier, later = deque[tuple[int, bytes]](maxlen=most), list[tuple[int, bytes]]()
    for change in changes:
        if len(later) == most:
            return [*earlier, *later], change[0] - 1
        (earlier if change[0] <= place else later).append(change)
    return [*earlier, *later], None
