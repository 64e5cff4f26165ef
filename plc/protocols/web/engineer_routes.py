"""The engineer's routes that change the run: mode, clock, forces, online change and faults on demand."""

from __future__ import annotations

from aiohttp import web

from plc.core.faults import with_quality
from plc.core.requests import Force, Reason, Refused
from plc.model.values import BadValue, from_public
from plc.protocols.access import Role
from plc.protocols.web.health_routes import timing
from plc.protocols.web.messages import ApiError, Json, read_body, read_quality, reply
from plc.protocols.web.published import condition
from plc.protocols.web.station import Station, admit

routes = web.RouteTableDef()

_MODES = ("run", "stop", "reset")
_MOST_STEPS = 100_000_000
_LARGEST_PROJECT = 200_000_000


@routes.get("/api/engineering/status")
async def status(request: web.Request) -> web.Response:
    link = admit(request, Role.ENGINEER).link
    notes: Json = await link.supervisor.ask("status")
    frame = link.frame()
    # As text, since a seed has 64 bits.
    own = {"forced": frame.forced, "timing": timing(link), "seed": str(notes["seed"])}
    return reply(notes | condition(frame, link.system(frame).scans) | own)


@routes.post("/api/engineering/mode")
async def mode(request: web.Request) -> web.Response:
    station = admit(request, Role.ENGINEER)
    wanted = (await read_body(request, "mode")).take("mode", str).lower()
    if wanted not in _MODES:
        raise ApiError("invalid", "the mode is run, stop or reset")
    return reply({"mode": (await station.link.ask("mode", wanted, station.client(request))).name})


@routes.post("/api/engineering/clock")
async def clock(request: web.Request) -> web.Response:
    link = admit(request, Role.ENGINEER).link
    return reply({"scan": await link.ask("clock", (await read_body(request, "paused")).take("paused", bool))})


@routes.post("/api/engineering/step")
async def step(request: web.Request) -> web.Response:
    link = admit(request, Role.ENGINEER).link
    scans = (await read_body(request, "scans")).take("scans", int, 1)
    if not 0 <= scans <= _MOST_STEPS:
        raise ApiError("range", f"'scans' takes 0 to {_MOST_STEPS}")
    return reply({"scan": await link.ask("step", scans)})


@routes.post("/api/engineering/force")
async def force(request: web.Request) -> web.Response:
    station = admit(request, Role.ENGINEER)
    body = await read_body(request, "name", "value", "quality")
    name, value, label = body.take("name", str), body.fields.get("value"), body.fields.get("quality")
    if value is None and label is None:
        raise ApiError("invalid", f"give a 'value' or a 'quality' to force '{name}' to")
    signal = (await station.probes.program()).signal(name)
    try:
        pinned = None if value is None else from_public(value, signal.type)
    except BadValue as error:
        raise Refused(Reason.RANGE, f"'{signal.name}': {error}") from None
    wanted = Force(signal, pinned) if label is None else Force(with_quality(signal), pinned, read_quality(label))
    return reply({"scan": await _send_force(station, wanted, request)})


@routes.post("/api/engineering/release")
async def release(request: web.Request) -> web.Response:
    station = admit(request, Role.ENGINEER)
    body = await read_body(request, "name")
    frame = station.link.frame()
    scan = station.link.system(frame).scans
    for name in [body.take("name", str)] if "name" in body.fields else frame.forced:
        signal = (await station.probes.program()).signal(name)
        scan = await _send_force(station, Force(signal), request)
    return reply({"scan": scan})


async def _send_force(station: Station, wanted: Force, request: web.Request) -> int:
    return int(await station.link.ask("force", station.link.generation, wanted, station.client(request)))


@routes.post("/api/engineering/load")
async def load(request: web.Request) -> web.Response:
    station = admit(request, Role.ENGINEER)
    body = await read_body(request, "project", "apply", "move_addresses", most=_LARGEST_PROJECT)
    given = body.take("project", dict), body.take("apply", bool, True), body.take("move_addresses", bool, False)
    return reply(await station.link.supervisor.ask("load", *given, station.client(request)))


@routes.post("/api/engineering/faults")
async def inject(request: web.Request) -> web.Response:
    station = admit(request, Role.ENGINEER)
    body = await read_body(request, "kind", "settings")
    kind, settings = body.take("kind", str), body.take("settings", dict, {})
    await station.link.supervisor.ask("inject", kind, settings, station.client(request))
    return reply({})


@routes.delete("/api/engineering/faults")
async def clear_faults(request: web.Request) -> web.Response:
    station = admit(request, Role.ENGINEER)
    await station.link.supervisor.ask("clear_faults", station.client(request))
    return reply({})
