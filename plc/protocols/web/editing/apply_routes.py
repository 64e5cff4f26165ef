"""The route that makes an edit of the drawing board, and draws the result."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from aiohttp import web

from plc.model.diagnostics import PlcError
from plc.protocols.web.editing.requests import DraftRequest, read_draft
from plc.protocols.web.editing.sketch_routes import sketch_json
from plc.protocols.web.messages import Json, reply

if TYPE_CHECKING:
    from plc.editing.draft import DraftSources

routes = web.RouteTableDef()


@routes.post("/api/engineering/edit/apply")
async def apply_edit(request: web.Request) -> web.Response:
    asked = await read_draft(request, "edit", "macro", "member", "places")
    return await asyncio.to_thread(lambda: reply(_applied(asked)))


def _applied(asked: DraftRequest) -> Json:
    from plc.editing.edits import apply, read_edit
    from plc.editing.file_list import is_source
    from plc.editing.sketch.scope import member_sources
    from plc.support.quick_imports import collector_paused

    body, sources, parameters, _ = asked
    macro, member = body.take("macro", str, ""), body.take("member", str, "")
    # Read once, so that the edit and the hash that it began from are of the same bytes.
    for name in sources.home.survey.read:
        if is_source(name, sources.home):
            with suppress(PlcError):
                sources.data(name)
    edit = read_edit(body.take("edit", dict))
    with collector_paused():
        edited = apply(
            edit, member_sources(sources, member), lambda: member_sources(sources.of(sources.home, {}), member)
        )
    texts = {
        sources.drafted_as(name) or name: text for name, text in edited.files.items() if text != sources.text(name)
    }
    after = sources.with_texts(texts)
    files = [{"name": name, "text": text, "disk": _began_from(sources, name)} for name, text in texts.items()]
    sketch = sketch_json(after, macro, body.fields.get("places"), parameters, member) if files else None
    return edited.as_json() | {"files": files, "sketch": sketch}


def _began_from(sources: DraftSources, name: str) -> Json | None:
    """For a file that the draft had not changed yet, since the page's copy of it may be two seconds old."""
    from plc.editing.file_bytes import digest

    if name in sources.draft:
        return None
    return {"text": sources.text(name), "hash": digest(sources.data(name)), "read_only": ""}
