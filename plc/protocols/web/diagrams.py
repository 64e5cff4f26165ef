"""What the engineering view asks about the program: a diagram, one of its boxes, and searches."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from aiohttp import web

from plc.model.datatypes import TIME
from plc.model.program import Box, Program, Signal, UnknownSignal
from plc.model.program.references import BARE
from plc.protocols.access import is_loopback
from plc.protocols.web.described_signals import describe_pin, describe_signal, notes
from plc.protocols.web.messages import ApiError, Json, json_value, reply
from plc.protocols.web.past.access import program_for
from plc.protocols.web.probes import NOW, known_signals

if TYPE_CHECKING:
    from plc.views.diagrams import Instance, Picture
    from plc.views.references import Catalog

routes = web.RouteTableDef()

_MOST_COPIES = 32  # whose values a repeated block's pin shows
_MOST_FOUND = 50
_MOST_SIGNALS = 300
_KEPT_PICTURES = 32
_LONGEST_QUERY = 1000


class Gallery:
    """The pictures that were drawn last. All instances of a macro share one."""

    def __init__(self) -> None:
        self._program: Program | None = None
        self._pictures: dict[str, Picture] = {}
        self._drawing = asyncio.Lock()
        self._catalog: tuple[Program, asyncio.Task[Catalog]] | None = None

    async def catalog(self, program: Program) -> Catalog:
        """It takes a compile, so it is made when it is first needed, and a client that leaves does not end that."""
        from plc.views.references import Catalog

        if self._catalog is None or self._catalog[0] is not program:
            self._catalog = program, asyncio.create_task(asyncio.to_thread(Catalog, program))
        return await asyncio.shield(self._catalog[1])

    async def picture(self, instance: Instance, program: Program) -> Picture:
        from plc.views.diagrams import draw

        async with self._drawing:
            if program is not self._program:
                self._program, self._pictures = program, {}
            key = instance.path if instance.is_bare else instance.key
            picture = self._pictures.pop(key, None) or await asyncio.to_thread(draw, instance)
            self._pictures = dict([*self._pictures.items(), (key, picture)][-_KEPT_PICTURES:])
            return picture


GALLERY = web.AppKey("gallery", Gallery)


async def shown_program(request: web.Request) -> Program:
    return await program_for(request)


async def _instance(request: web.Request, program: Program | None = None) -> Instance:
    from plc.views.diagrams import instance_at

    path, program = request.query.get("path", ""), program or await shown_program(request)
    program = (await request.app[GALLERY].catalog(program)).program if path.startswith(BARE) else program
    return instance_at(program, path)


async def catalog_of(request: web.Request) -> Catalog:
    return await request.app[GALLERY].catalog(await shown_program(request))


def query_text(request: web.Request, key: str) -> str:
    if len(text := request.query.get(key, "")) > _LONGEST_QUERY:
        raise ApiError("too-large", f"'{key}' is over the limit of {_LONGEST_QUERY} characters")
    return text


def query_number(request: web.Request, key: str) -> int:
    given = request.query.get(key, "")
    if not (given.isascii() and given.isdigit() and len(given) < 10):
        raise ApiError("invalid", f"'{key}' must be a whole number, and not '{given[:20]}'")
    return int(given)


@routes.get("/api/engineering/diagram")
async def diagram(request: web.Request) -> web.Response:
    program = await shown_program(request)
    instance = await _instance(request, program)
    picture = await request.app[GALLERY].picture(instance, program)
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
        "signals": {name: _described(instance, name) for name in picture.names},
        "lines": picture.lines,
        **{key: getattr(picture, key) for key in ("width", "height", "panels", "wires", "boxes", "outline", "places")},
    }


def _described(instance: Instance, name: str) -> list[Json]:
    return [describe_signal(signal, instance.program) for signal in instance.signals(name)[:_MOST_COPIES]]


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


@routes.get("/api/engineering/box")
async def box_signals(request: web.Request) -> web.Response:
    from plc.views.diagrams import neighbours
    from plc.views.diagrams.inputs import input_pins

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
    inputs = [describe_pin(pin, instance.program) for pin in input_pins(instance, int(given))[:_MOST_SIGNALS]]
    return reply(_describe_box(box) | {"doc": box.doc, "inputs": inputs, "signals": list(pins), "near": near})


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
            named.append(
                (f"source of {box.inputs[wire.target[1]].name or box.name}", wire.signal or source.signal or "")
            )
    if box.is_of_chart:
        named += [("in the condition", word) for word in condition_words(instance, box)]
        named += [(pin.name, pin.signal) for pin in box.outputs if pin.signal]
    else:
        named += [("output", pin.signal) for pin in box.outputs if pin.signal and pin.signal != box.name]
    indicators = {pin.signal for pin in box.outputs if pin.is_indicator}
    for label, name in named:
        for signal in _described(instance, name):
            yield {"pin": label, **signal, **({"is_indicator": True} if name in indicators else {})}


@routes.get("/api/engineering/search")
async def search_boxes(request: web.Request) -> web.Response:
    from plc.views.diagrams import search

    program, text = await shown_program(request), request.query.get("text", "").strip().casefold()

    def describe(instance: Instance, index: int) -> Json:
        box = instance.diagram.boxes[index]
        names = (f"{box.name}.".casefold(), f"{instance.path}.{box.name}.".casefold(), f"{box.number}.")
        is_exact = f"{text}.".startswith(names)
        return {"path": instance.path, "index": index, "is_exact": is_exact, **_describe_box(box)}

    return reply([describe(*each) for each in await asyncio.to_thread(search, program, text, _MOST_FOUND)])


@routes.get("/api/engineering/signals")
async def search_signals(request: web.Request) -> web.Response:
    program, wanted = await shown_program(request), request.query.get("text", "").strip().casefold()
    found = (signal for name, signal in program.signals.items() if wanted in name and "$" not in name)
    signals = dict.fromkeys([*_named(program, [wanted]).values(), *islice(found, _MOST_SIGNALS)])
    return reply(await asyncio.to_thread(lambda: [describe_signal(signal, program) for signal in signals]))


@routes.get("/api/engineering/described")
async def described(request: web.Request) -> web.Response:
    """Those of the names, one on each line, that the program has."""
    program, names = await shown_program(request), request.query.get("names", "").splitlines()
    if len(names) > _MOST_SIGNALS:
        raise ApiError("too-large", f"ask for at most {_MOST_SIGNALS} names at once")
    signals = _named(program, names).items()
    return reply(await asyncio.to_thread(lambda: {name: describe_signal(each, program) for name, each in signals}))


def _named(program: Program, names: list[str]) -> dict[str, Signal]:
    """As `known_signals`, and it also takes `levels.3` and `grid[1, 3]`."""
    spelt = {name: re.sub(r",\s*", "][", name) for name in names}
    forms = {name: (each, re.sub(r"\.([0-9]+)$", r"[\1]", each)) for name, each in spelt.items()}
    known = known_signals(program, [each for both in forms.values() for each in both])
    return {name: signal for name, (one, other) in forms.items() if (signal := known.get(one) or known.get(other))}


@routes.get("/api/engineering/tag-notes")
async def tag_notes(request: web.Request) -> web.Response:
    """What the description of the project leaves out: safe values, and names that come along the wires."""
    program = await shown_program(request)
    noted = ((tag.name, notes(tag, program)) for tag in program.interface.tags)
    return reply(await asyncio.to_thread(lambda: {name: each for name, each in noted if each}))
