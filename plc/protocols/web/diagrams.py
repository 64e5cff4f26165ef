"""What the engineering view asks about the program: a diagram, one of its boxes, and searches."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from aiohttp import web

from plc.model.datatypes import TIME
from plc.model.program import Box, Program, Signal, UnknownSignal
from plc.model.program.program import LabelledWire
from plc.protocols.access import Role, is_loopback
from plc.protocols.web.messages import Json, json_value, reply
from plc.protocols.web.probes import NOW, known_signals
from plc.protocols.web.published import describe_signal_type
from plc.protocols.web.station import admit

if TYPE_CHECKING:
    from plc.views.diagrams import Instance, Picture

routes = web.RouteTableDef()

_MOST_COPIES = 32  # whose values a repeated block's pin shows
_MOST_FOUND = 50
_MOST_SIGNALS = 300
_KEPT_PICTURES = 32


class Gallery:
    """The pictures that were drawn last. All instances of a macro share one."""

    def __init__(self) -> None:
        self._generation = -1
        self._pictures: dict[str, Picture] = {}
        self._drawing = asyncio.Lock()

    async def picture(self, instance: Instance, generation: int) -> Picture:
        from plc.views.diagrams import draw

        async with self._drawing:
            if generation != self._generation:
                self._generation, self._pictures = generation, {}
            picture = self._pictures.pop(instance.key, None) or await asyncio.to_thread(draw, instance)
            self._pictures = dict([*self._pictures.items(), (instance.key, picture)][-_KEPT_PICTURES:])
            return picture


GALLERY = web.AppKey("gallery", Gallery)


async def _program(request: web.Request) -> Program:
    return await admit(request, Role.ENGINEER).probes.program()


async def _instance(request: web.Request) -> Instance:
    from plc.views.diagrams import instance_at

    return instance_at(await _program(request), request.query.get("path", ""))


def describe_signal(signal: Signal) -> Json:
    labels = {"labels": dict(signal.labels), "label_on_wire": isinstance(signal, LabelledWire)} if signal.labels else {}
    return describe_signal_type(signal) | {"has_quality": signal.quality_offset is not None} | labels


@routes.get("/api/engineering/diagram")
async def diagram(request: web.Request) -> web.Response:
    instance = await _instance(request)
    picture = await request.app[GALLERY].picture(instance, admit(request, Role.ENGINEER).link.generation)
    response = await asyncio.to_thread(lambda: reply(_describe_picture(instance, picture)))
    if not is_loopback(request.remote or ""):
        response.enable_compression()
    return response


def _describe_picture(instance: Instance, picture: Picture) -> Json:
    boxes = instance.diagram.boxes
    return {
        "path": instance.path,
        "name": instance.diagram.name,
        "doc": instance.diagram.doc,
        "file": instance.file,
        "is_text": bool(instance.diagram.text),
        "steps": list(_steps(instance)),
        "part": _describe_part(instance),
        "calls": _describe_calls(instance),
        "goals": [(box.name, index) for index, box in enumerate(boxes) if box.kind in ("transition", "step")],
        "trail": [{"name": step.box.name, "copy": step.copy, "each": step.box.each} for step in instance.steps],
        "opens": {index: inner.path for index, box in enumerate(boxes) if (inner := instance.behind(box))},
        "safe": dict(_safe_values(instance)),
        "signals": {name: list(map(describe_signal, instance.signals(name)[:_MOST_COPIES])) for name in picture.names},
        "lines": picture.lines,
        **{key: getattr(picture, key) for key in ("width", "height", "panels", "wires", "boxes", "outline", "places")},
    }


def _describe_part(instance: Instance) -> Json | None:
    from plc.views.diagrams import running_signals

    signals = running_signals(instance)[:_MOST_SIGNALS]
    return {"is_transition": instance.steps[-1].box.kind == "transition", "signals": signals} if signals else None


def _describe_calls(instance: Instance) -> Json | None:
    from plc.views.diagrams import calls_of

    if (calls := calls_of(instance)) is None:
        return None
    return {
        "last": calls.last.name,
        "now": calls.member + NOW.name,
        "interval": json_value(calls.interval, TIME),
        "flags": {name: signal.name for name, signal in calls.flags.items()},
    }


def _steps(instance: Instance) -> Iterator[Json]:
    for index, box in enumerate(instance.diagram.boxes):
        found = [instance.signals(pin.signal or "") for pin in box.outputs] if box.kind == "step" else []
        if found and all(found):
            yield {"index": index, "name": box.name, "active": found[0][0].name, "time": found[1][0].name}


def _safe_values(instance: Instance) -> Iterator[tuple[int, Json]]:
    """By the box that writes the output."""
    for index, box in enumerate(instance.diagram.boxes):
        for signal in instance.signals(box.name)[:1] if box.kind in ("output", "coil") else ():
            with suppress(UnknownSignal):
                if (tag := instance.program.interface.tag(signal.name)).safe is not None:
                    yield index, {"value": json_value(tag.safe, tag.type.element), "type": tag.type.name}


@routes.get("/api/engineering/box")
async def box_signals(request: web.Request) -> web.Response:
    from plc.views.diagrams import neighbours

    instance = await _instance(request)
    boxes, given = instance.diagram.boxes, request.query.get("index", "")
    if not (given.isascii() and given.isdigit() and len(given) < 10 and int(given) < len(boxes)):
        raise UnknownSignal(f"there is no box '{given[:20]}' in this diagram")
    box = boxes[int(given)]
    pins = islice(_pins(instance, int(given)), _MOST_SIGNALS)
    near = [
        {"index": index, "label": label}
        for index, label in islice(neighbours(instance.diagram, int(given)), _MOST_FOUND)
    ]
    return reply(_describe_box(box) | {"doc": box.doc, "signals": list(pins), "near": near})


def _describe_box(box: Box) -> Json:
    from plc.views.diagrams import title

    return {"title": title(box) or box.kind, "type": box.type}


def _pins(instance: Instance, index: int) -> Iterator[Json]:
    from plc.views.diagrams import condition_words

    boxes = instance.diagram.boxes
    box = boxes[index]
    named = [] if box.kind in ("block", "command") or box.is_of_chart else [("", box.name)]
    for wire in instance.diagram.wires:
        if wire.target[0] == index and not boxes[wire.source[0]].is_of_chart:
            source = boxes[wire.source[0]].outputs[wire.source[1]]
            named.append((f"into {box.inputs[wire.target[1]].name or box.name}", wire.signal or source.signal or ""))
    if box.is_of_chart:
        named += [("in the condition", word) for word in condition_words(instance, box)]
        named += [(pin.name, pin.signal) for pin in box.outputs if pin.signal]
    else:
        named += [("output", pin.signal) for pin in box.outputs if pin.signal and pin.signal != box.name]
    indicators = {pin.signal for pin in box.outputs if pin.is_indicator}
    for label, name in named:
        for signal in instance.signals(name)[:_MOST_COPIES]:
            yield {"pin": label, **describe_signal(signal), **({"is_indicator": True} if name in indicators else {})}


@routes.get("/api/engineering/place")
async def place(request: web.Request) -> web.Response:
    from plc.views.diagrams.places import place_of_line, place_of_signal

    program, query = await _program(request), request.query
    if "signal" in query:
        return reply((await asyncio.to_thread(place_of_signal, program, query["signal"]))._asdict())
    where = query.get("file", ""), _number(request, "line", "line"), query.get("near", "")
    return reply((await asyncio.to_thread(place_of_line, program, *where))._asdict())


def _number(request: web.Request, key: str, noun: str) -> int:
    given = request.query.get(key, "")
    if not (given.isascii() and given.isdigit() and len(given) < 10):
        raise UnknownSignal(f"there is no {noun} '{given[:20]}' in this diagram")
    return int(given)


@routes.get("/api/engineering/search")
async def search_boxes(request: web.Request) -> web.Response:
    from plc.views.diagrams import search

    found = await asyncio.to_thread(search, await _program(request), request.query.get("text", ""), _MOST_FOUND)
    return reply([{"path": at.path, "index": index, **_describe_box(at.diagram.boxes[index])} for at, index in found])


@routes.get("/api/engineering/signals")
async def search_signals(request: web.Request) -> web.Response:
    program, wanted = await _program(request), request.query.get("text", "").strip().casefold()
    found = (signal for name, signal in program.signals.items() if wanted in name and "$" not in name)
    exact = known_signals(program, [wanted]).values()
    return reply([describe_signal(signal) for signal in dict.fromkeys([*exact, *islice(found, _MOST_SIGNALS)])])
