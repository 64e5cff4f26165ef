"""Reads the draft that the editor sends along with each request."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, NamedTuple

from aiohttp import web

from plc.host.messages import EditedProject, GetEditedProject
from plc.model.text_size import MAX_FILE_BYTES
from plc.protocols.access import Role
from plc.protocols.web.messages import ApiError, Body, read_body
from plc.protocols.web.station import Station, admit

if TYPE_CHECKING:
    from plc.editing.draft import Draft, DraftSources

MOST_FILES = 500
_SHAPE = "'draft' must be {project, files: {NAME: {text, base}}}"


class DraftRequest(NamedTuple):
    body: Body
    sources: DraftSources
    parameters: dict[str, str]
    dialect: str | None


def admit_editor(request: web.Request) -> Station:
    station = admit(request, Role.ENGINEER)
    if not station.link.options.edit:
        raise ApiError("forbidden", "editing is off; start the controller with --edit")
    return station


async def edited_project(request: web.Request) -> EditedProject:
    return await admit_editor(request).link.supervisor.ask(GetEditedProject())


async def read_draft(request: web.Request, *keys: str) -> DraftRequest:
    """`keys` are the body's other fields. With no draft in it, the sources are those on disk."""
    from plc.editing.draft import DraftSources

    body = await read_editor_body(request, *keys)
    project, draft = await edited_project(request), {}
    if body.fields.get("draft") is not None:
        identity, sent = draft_in(body)
        project.home.require_identity(identity)
        draft = dict(sent)
    sources = await asyncio.to_thread(DraftSources.of, project.home, draft)
    return DraftRequest(body, sources, project.parameters, project.dialect)


async def read_editor_body(request: web.Request, *keys: str) -> Body:
    admit_editor(request)
    return await read_body(request, "draft", *keys, most=MAX_FILE_BYTES)


def draft_in(body: Body) -> tuple[str, Draft]:
    """The identity of the project that the draft is for, and its files."""
    from plc.editing.draft import DraftFile

    sent = body.take("draft", dict)
    identity, files = sent.get("project"), sent.get("files", {})
    if not (isinstance(identity, str) and isinstance(files, dict)):
        raise ApiError("invalid", _SHAPE)
    if len(files) > MOST_FILES:
        raise ApiError("too-large", f"a draft may change up to {MOST_FILES} files")
    draft = {}
    for name, file in files.items():
        if not (
            isinstance(file, dict) and isinstance(file.get("text"), str) and isinstance(file.get("base"), str | None)
        ):
            raise ApiError("invalid", _SHAPE)
        draft[name] = DraftFile(file["text"].replace("\r\n", "\n").replace("\r", "\n"), file.get("base"))
    return identity, draft
