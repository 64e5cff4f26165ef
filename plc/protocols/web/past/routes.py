"""`/api/engineering/past`: the timeline, any moment on it, and the way to a change or a mark."""

from __future__ import annotations

from aiohttp import web

from plc.core.alarms.journal import as_shown, by_urgency
from plc.core.past import questions
from plc.core.past.marks import KINDS
from plc.core.past.questions import ALL, View
from plc.core.requests import FaultCode, Mode
from plc.host.link import shown_memory
from plc.host.messages import Frame
from plc.model.datatypes import TIME
from plc.model.program import Program
from plc.model.program.members import members_of, require_system
from plc.model.values import MILLISECOND, BadValue, from_public
from plc.protocols.web.member_status import describe_members
from plc.protocols.web.messages import ApiError, Body, Json, read_body, reply
from plc.protocols.web.past.access import past_of, program_of, while_asked
from plc.protocols.web.past.service import PastService
from plc.protocols.web.probes import MOST_WATCHED, known_signals, pinned_by, watched_signals
from plc.protocols.web.published import condition, describe_project, reading
from plc.protocols.web.station import STATION

routes = web.RouteTableDef()


@routes.get("/api/engineering/past")
async def outline(request: web.Request) -> web.Response:
    past = past_of(request)
    found = await while_asked(request, past.outline())
    marks = [mark._asdict() for mark in found.marks]
    return reply(found._asdict() | {"marks": marks, "is_recording": past.is_recording})


@routes.post("/api/engineering/past/moment")
async def moment(request: web.Request) -> web.Response:
    past = past_of(request)
    body = await read_body(request, "scan", "time", "place", "after", "near", "names", "generation")
    names, known = body.names("names", MOST_WATCHED), body.take("generation", int, -1)
    view = await while_asked(request, _find(past, body))
    program = await program_of(request, view)
    answer = _describe(view, program, names)
    if view.generation != known:
        answer["project"] = describe_project(program.interface, request.app[STATION].link.options.field)
    return reply(answer)


def _count(body: Body, key: str, default: int | None = None) -> int:
    if not 0 <= (number := body.take(key, int, default)) <= ALL:
        raise ApiError("range", f"'{key}' takes 0 to {ALL}")
    return number


async def _find(past: PastService, body: Body) -> View:
    given = [key for key in ("scan", "time", "place") if body.fields.get(key) is not None]
    near = None if body.fields.get("near") is None else _count(body, "near")
    after = _count(body, "after", 0)
    match given:
        case ["place"]:
            place = _count(body, "place")
        case ["scan"]:
            scan = _count(body, "scan")
            place = await past.run(questions.place_of_scan, scan, near, up_to=scan)
        case ["time"]:
            place = await past.run(questions.place_of_time, _time(body.fields["time"]), near)
        case [] if past.start_scan is not None:
            place = await past.run(questions.place_of_scan, past.start_scan, None)
        case []:
            place = after = ALL
        case _:
            raise ApiError("invalid", "give only one of 'scan', 'time' and 'place'")
    return await past.view(place, after)


def _time(given: object) -> int:
    try:
        return int(from_public(given, TIME))
    except BadValue as error:
        raise ApiError("invalid", f"'time': {str(error)[:200]}") from None


def _describe(view: View, program: Program, names: list[str]) -> Json:
    """Its values are those that the view would have shown at the time, with the safe ones in STOP and FAULT."""
    interface = program.interface
    image = (
        require_system(interface).shown(view.memory) if members_of(interface) else view.memory[: interface.image_size]
    )
    image = image if view.mode is Mode.RUN else interface.safe_image(image)
    frame = Frame(0, view.scan, 0, image, view.mode, FaultCode.NONE, view.reason, False, view.forced)
    watched = watched_signals(program, names)
    known = (event for event in view.alarms if event.name in interface.alarms_as_written)
    alarms = as_shown(by_urgency(known), interface, image, view.mode is Mode.FAULT)
    return {
        **{key: getattr(view, key) for key in _PLAIN},
        "time_ms": view.time / MILLISECOND,
        "entered": [each._asdict() for each in view.entered],
        "between": [each._asdict() for each in view.between],
        "alarms": [event.as_status() for event in alarms],
        "members": describe_members(interface, frame),
        "pinned": pinned_by(known_signals(program, list(view.forced)), watched),
        **condition(frame, view.scan),
        **reading(watched, shown_memory(interface, view.memory, frame), frame),
    }


_PLAIN = (
    *("place", "after", "generation", "forced", "entered_count", "between_count"),
    *("is_verified", "is_first", "is_repeated"),
)


def _direction(body: Body) -> int:
    if (direction := body.take("direction", str)) not in ("previous", "next"):
        raise ApiError("invalid", "the direction is previous or next")
    return 1 if direction == "next" else -1


@routes.post("/api/engineering/past/change")
async def change(request: web.Request) -> web.Response:
    past = past_of(request)
    body = await read_body(request, "name", "place", "after", "direction")
    asked = body.take("name", str), _count(body, "place", ALL), _count(body, "after", 0), _direction(body)
    return reply({"place": await while_asked(request, past.run(questions.change, *asked))})


@routes.post("/api/engineering/past/mark")
async def mark(request: web.Request) -> web.Response:
    past = past_of(request)
    body = await read_body(request, "kinds", "place", "after", "direction")
    if not set(kinds := body.names("kinds", len(KINDS)) or list(KINDS)) <= set(KINDS):
        raise ApiError("invalid", f"the kinds of mark are {', '.join(KINDS)}")
    found = await while_asked(
        request, past.mark(kinds, _count(body, "place", ALL), _count(body, "after", 0), _direction(body))
    )
    return reply(found._asdict() if found else {"place": None})
