"""The files of the pages: the project's own screen at `/`, and ours under `/hmi/`."""

from __future__ import annotations

import asyncio
import base64
import hashlib
import re
from contextlib import suppress
from pathlib import Path

from aiohttp import hdrs, web
from aiohttp.abc import AbstractStreamWriter

from plc.host.link import Link
from plc.model.sources import bundled
from plc.protocols.access import Role
from plc.protocols.web import screen_pages
from plc.protocols.web.guard import POLICY
from plc.protocols.web.messages import reply
from plc.protocols.web.private_files import PrivateFiles
from plc.protocols.web.station import STATION, admit

routes = web.RouteTableDef()

# Windows takes these from its registry, where they are often wrong, and a browser then refuses the file.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}
# Drawing programs write `style` attributes, and a project's screen is made of their output.
_SCREEN_POLICY = POLICY + "; style-src 'self' 'unsafe-inline'"
_PLAN_POLICY = _SCREEN_POLICY + "; font-src 'self' data:"  # and they embed fonts
_IMPORT_MAP = re.compile(r'<script type="importmap">(.*?)</script>', re.DOTALL)


class _ExactFile(web.FileResponse):
    """aiohttp would send `NAME.gz` or `NAME.br` in place of the file that has been checked."""

    async def prepare(self, request: web.BaseRequest) -> AbstractStreamWriter | None:
        headers = request.headers.copy()
        headers.popall(hdrs.ACCEPT_ENCODING, None)
        return await super().prepare(request.clone(headers=headers))


def _with_index(name: str) -> str:
    return name + "index.html" if not name or name.endswith("/") else name


def _find(folder: Path, name: str) -> Path:
    """Never a hidden file, nor one outside the folder. Windows would drop a dot or a space at the end of a name."""
    parts = _with_index(name).split("/")
    is_plain = all(part and part[0] != "." and part[-1] not in ". " for part in parts) and not set(name) & set("\\:")
    with suppress(OSError, ValueError, RuntimeError):
        if is_plain and (path := folder.joinpath(*parts).resolve()).is_file():
            is_hidden = any(part.startswith(".") for part in path.relative_to(folder.resolve()).parts)
            if not is_hidden:
                return path
    raise web.HTTPNotFound


def _response(path: Path, policy: str = POLICY) -> web.FileResponse:
    headers = {"Cache-Control": "no-cache", "Content-Security-Policy": policy}
    known_type = _TYPES.get(path.suffix.lower())
    return _ExactFile(path, headers=headers | ({"Content-Type": known_type} if known_type else {}))


def _our_file(name: str) -> web.FileResponse:
    path = _find(bundled("hmi"), name)
    return _response(path, _policy_of_page(path) if path.suffix == ".html" else POLICY)


def _policy_of_page(path: Path) -> str:
    """Browsers take an import map only inline, so the policy allows that one script by its hash."""
    if not (found := _IMPORT_MAP.search(path.read_text(encoding="utf-8"))):
        return POLICY
    digest = base64.b64encode(hashlib.sha256(found[1].encode()).digest()).decode()
    return f"{POLICY}; script-src 'self' 'sha256-{digest}'"


async def _screen_file(link: Link, folder: Path, name: str) -> web.FileResponse:
    """A private file looks like a missing one. The log tells the screen's author which it was."""
    path, private = _find(folder, name), PrivateFiles(link.options, link.interface, folder)
    try:
        reason = await asyncio.to_thread(private.reason, folder / _with_index(name), path)
    except (OSError, ValueError, RuntimeError):
        raise web.HTTPNotFound from None
    if reason:
        link.log(f"the screen's folder has {_with_index(name)}, which is not served: it is {reason}")
        raise web.HTTPNotFound
    return _response(path, _SCREEN_POLICY)


@routes.get("/{page:engineering|panel}")
async def add_slash(request: web.Request) -> web.Response:
    raise web.HTTPFound(f"/{request.match_info['page']}/")


@routes.get("/{page:engineering|panel}/")
async def own_page(request: web.Request) -> web.FileResponse:
    return _our_file(f"{request.match_info['page']}/")


@routes.get("/hmi/{name:.*}")
async def own_file(request: web.Request) -> web.FileResponse:
    return _our_file(request.match_info["name"])


@routes.get("/api/screen")
async def screen_page(request: web.Request) -> web.Response:
    interface = admit(request, Role.VIEWER).link.interface
    return reply(screen_pages.describe_page(interface, request.query.get("page", "/")))


@routes.get("/{name:(?!api/).*}")
async def screen(request: web.Request) -> web.StreamResponse:
    link, name = request.app[STATION].link, request.match_info["name"]
    folder, plan = link.interface.screen, link.interface.screen_plan
    if screen_pages.find_page(link.interface, f"/{name}"):
        return _response(_find(bundled("hmi"), "screen/"), _PLAN_POLICY)
    if f"/{name}" in plan.files:
        return screen_pages.file_response(request, link, f"/{name}")
    if own := screen_pages.member_folder(link.interface, f"/{name}"):
        return await _screen_file(link, *own)
    if elsewhere := screen_pages.redirection(link.interface, f"/{name}"):
        raise web.HTTPFound(elsewhere)
    if name == "favicon.ico" and not (folder and (folder / name).is_file()):
        return _our_file("icon.svg")
    if folder is not None:
        return await _screen_file(link, folder, name)
    if name in ("", "index.html"):
        return _our_file("panel/")
    raise web.HTTPNotFound
