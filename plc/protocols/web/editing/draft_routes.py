"""The editor's routes that change nothing: the files, an edit of the draft, its problems, and a merge."""

from __future__ import annotations

import asyncio

from aiohttp import web

from plc.host.messages import EditedProject
from plc.model.diagnostics import PlcError
from plc.protocols.access import Role
from plc.protocols.web.editing.requests import MOST_FILES, edited_project, read_draft, read_editor_body
from plc.protocols.web.messages import ApiError, Json, dumps, reply
from plc.protocols.web.station import admit

routes = web.RouteTableDef()


@routes.get("/api/engineering/edit/files")
async def files(request: web.Request) -> web.Response:
    """The page asks every two seconds, and gets the texts only if its `known` version is out of date."""
    options = admit(request, Role.ENGINEER).link.options
    if not options.edit:
        return reply({"editing": False})
    if len(also := request.query.getall("also", [])) > MOST_FILES:
        raise ApiError("too-large", f"'also' may name up to {MOST_FILES} files")
    project = await edited_project(request)
    described = await asyncio.to_thread(_describe, project, also, request.query.get("known", ""))
    return reply(described | {"editing": True, "reloads": options.reload})


def _describe(project: EditedProject, also: list[str], known: str) -> Json:
    from plc.editing.bundled_copy import place_for_copy
    from plc.editing.file_bytes import digest
    from plc.editing.file_list import listed_files

    home = project.home
    listed = list(listed_files(home, also))
    version = digest(dumps([home.identity, *((each.name, each.hash, each.read_only) for each in listed)]).encode())
    described: Json = {
        "project": home.identity,
        "former": project.former,
        "entry": home.entry,
        "path": str(home.real / home.entry if home.is_lone_file else home.real),
        "is_running": project.is_running,
        "is_bundled": home.is_bundled,
        "version": version,
    }
    if home.is_bundled:
        try:
            described["copy_to"] = str(place_for_copy(home))
        except PlcError as error:
            described["why_no_copy"] = str(error)
    return described if version == known else described | {"files": [each._asdict() for each in listed]}


@routes.post("/api/engineering/edit/check")
async def check(request: web.Request) -> web.Response:
    from plc.editing.file_list import is_source
    from plc.editing.problems import draft_problems

    _, sources, parameters, dialect = await read_draft(request)
    problems = await asyncio.to_thread(draft_problems, sources, parameters, dialect)
    added = [name for name in sources.files if name not in sources.home.survey.read and is_source(name, sources.home)]
    return reply({"problems": problems, "added": added})


@routes.post("/api/engineering/edit/merge")
async def merge_texts(request: web.Request) -> web.Response:
    from plc.editing.differences import diff, merge

    body = await read_editor_body(request, "base", "mine", "theirs")
    base, mine, theirs = (body.take(key, str) for key in ("base", "mine", "theirs"))

    def compare() -> Json:
        return merge(base, mine, theirs)._asdict() | {"mine": diff(base, mine), "theirs": diff(base, theirs)}

    return reply(await asyncio.to_thread(compare))
