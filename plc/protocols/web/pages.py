"""The files of the pages: the project's own screen at `/`, and ours under `/hmi/`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from aiohttp import web

from plc.model.sources import bundled
from plc.protocols.web.guard import POLICY
from plc.protocols.web.station import STATION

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


def _file(folder: Path, name: str, policy: str = POLICY) -> web.FileResponse:
    """Never a hidden file, nor one outside the folder."""
    name = name + "index.html" if not name or name.endswith("/") else name
    is_plain = all(part and not part.startswith(".") for part in name.split("/")) and not set(name) & set("\\:")
    with suppress(OSError, ValueError, RuntimeError):
        if is_plain and (path := (folder / name).resolve()).is_relative_to(folder.resolve()) and path.is_file():
            headers = {"Cache-Control": "no-cache", "Content-Security-Policy": policy}
            known_type = _TYPES.get(path.suffix.lower())
            return web.FileResponse(path, headers=headers | ({"Content-Type": known_type} if known_type else {}))
    raise web.HTTPNotFound


@routes.get("/{page:engineering|panel}")
async def add_slash(request: web.Request) -> web.Response:
    raise web.HTTPFound(f"/{request.match_info['page']}/")


@routes.get("/{page:engineering|panel}/")
async def own_page(request: web.Request) -> web.FileResponse:
    return _file(bundled("hmi"), f"{request.match_info['page']}/")


@routes.get("/hmi/{name:.*}")
async def own_file(request: web.Request) -> web.FileResponse:
    return _file(bundled("hmi"), request.match_info["name"])


@routes.get("/{name:(?!api/).*}")
async def screen(request: web.Request) -> web.FileResponse:
    folder, name = request.app[STATION].link.interface.screen, request.match_info["name"]
    if name == "favicon.ico" and not (folder and (folder / name).is_file()):
        return _file(bundled("hmi"), "icon.svg")
    if folder is not None:
        return _file(folder, name, _SCREEN_POLICY)
    if name in ("", "index.html"):
        return _file(bundled("hmi"), "panel/")
    raise web.HTTPNotFound
