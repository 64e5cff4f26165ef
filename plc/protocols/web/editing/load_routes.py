"""The editor's routes that write files or change the run, and the outcome of `--reload`."""

from __future__ import annotations

from aiohttp import web

from plc.host import messages
from plc.protocols.access import Role
from plc.protocols.web.editing.requests import admit_editor, draft_in, read_editor_body
from plc.protocols.web.messages import reply
from plc.protocols.web.station import admit

routes = web.RouteTableDef()


@routes.post("/api/engineering/edit/preview")
async def preview(request: web.Request) -> web.Response:
    station, body = admit_editor(request), await read_editor_body(request)
    shown = await station.link.supervisor.ask(messages.PreviewDraft(*draft_in(body)))
    return reply(shown._asdict() | {"diffs": [each._asdict() for each in shown.diffs]})


@routes.post("/api/engineering/edit/load")
async def load(request: web.Request) -> web.Response:
    station, body = admit_editor(request), await read_editor_body(request, "ticket", "only_save", "move_addresses")
    choices = body.take("ticket", str), body.take("only_save", bool, False), body.take("move_addresses", bool, False)
    project, draft = draft_in(body)
    outcome = await station.link.supervisor.ask(messages.LoadDraft(project, draft, *choices, station.client(request)))
    return reply(outcome._asdict())


@routes.post("/api/engineering/edit/copy")
async def copy(request: web.Request) -> web.Response:
    station, body = admit_editor(request), await read_editor_body(request, "folder")
    folder = body.take("folder", str)
    await station.link.supervisor.ask(messages.CopyProject(draft_in(body)[0], folder, station.client(request)))
    return reply({})


@routes.get("/api/engineering/reload")
async def reload_notice(request: web.Request) -> web.Response:
    link = admit(request, Role.ENGINEER).link
    is_watched = link.options.reload or link.options.config is not None
    notice = await link.supervisor.ask(messages.GetReloadNotice()) if is_watched else None
    return reply({"is_watched": is_watched, "notice": notice and notice._asdict()})
