"""`plc replay --web`: the web server with a recording in place of a controller."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from aiohttp import web
from aiohttp.typedefs import Handler

from plc.core.calendar import CalendarClock
from plc.core.past import questions
from plc.core.past.marks import Outline
from plc.core.requests import FaultCode, Mode, Reason, Refused
from plc.host import board, messages, ports
from plc.host.alarm_feed import AlarmFeed
from plc.host.console import Console
from plc.host.link import Link
from plc.host.options import RunOptions
from plc.host.roles import ProcessRole
from plc.host.signals import stopping_with
from plc.model.program import Header, Interface
from plc.protocols.access import Role
from plc.protocols.web.past.service import RecordedPastService
from plc.protocols.web.server import start
from plc.protocols.web.station import admit

_HEAD_START = 1.0  # seconds, within which most recordings are replayed to their end
_OPEN = ("/hmi/", "/engineering", "/favicon.ico", "/api/session", "/api/engineering/live")
_FOR_ENGINEERS = ("/api/engineering/", "/api/alarms/history")
_ONLY_LIVE = ("/api/engineering/status", "/api/engineering/edit/")


def _only_recorded() -> Refused:
    return Refused(Reason.STATE, "this is a recording, so there is no controller to ask or to change")


class _NoProcess:
    """Stands for both the scan and the supervisor."""

    def __init__(self, link: Link, past: RecordedPastService) -> None:
        self._link, self._past = link, past

    def tell(self, message: messages.Message) -> None:
        if isinstance(message, messages.FollowAlarms):
            self._link.alarms.take(messages.AlarmNews(0, [], is_whole=True))

    async def ask(self, question: messages.Message) -> object:
        if isinstance(question, messages.GetAlarmHistory):
            return await self._past.run(questions.alarm_history, question.query)
        if isinstance(question, messages.GetProgram):
            return self._link.generation, await self._past.run(questions.program_at, questions.ALL, questions.ALL)
        if isinstance(question, messages.GetReloadNotice):
            return None
        raise _only_recorded()


class _NoController(Link):
    """It has no tags, so nothing of a recording can pass for a live value."""

    def __init__(self, options: RunOptions, past: RecordedPastService, console: Console) -> None:
        self.options, self.board, self._console = options, memoryview(bytearray(board.SIZE)).cast("q"), console
        self.interface, self.generation, self.calendar = Interface("recording", 1, Header.SIZE), -1, CalendarClock()
        self.scan = self.supervisor = cast(Any, _NoProcess(self, past))
        self.alarms, self._stalled, self._stale_inputs, self._beat_at, self._scans = AlarmFeed(self), True, None, 0, 0
        self._frame = messages.Frame(0, 0, 0, bytes(Header.SIZE), Mode.STOP, FaultCode.NONE, "", True, ())
        self._clients = {}

    def _stall_refusal(self) -> Refused:
        return _only_recorded()

    def note_refusal(self, client: str, reason: str) -> None:
        """No status page would show it."""

    def log(self, text: str) -> None:
        self._console.say_sparingly(text)


@web.middleware
async def _engineering_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.path == "/":
        raise web.HTTPFound("/engineering/")
    if not request.path.startswith(_OPEN):
        if not request.path.startswith(_FOR_ENGINEERS) or request.path.startswith(_ONLY_LIVE):
            raise _only_recorded()
        admit(request, Role.ENGINEER)
    return await handler(request)


def serve_recording(paths: Sequence[Path], options: RunOptions, scan: int | None) -> None:
    """Until Ctrl-C."""
    ports.check_ports(options)
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(_serve(RecordedPastService(paths, scan), options))


async def _serve(past: RecordedPastService, options: RunOptions) -> None:
    loop, console = asyncio.get_running_loop(), Console()
    serving = asyncio.ensure_future(_open_and_listen(past, options, console))
    try:
        with stopping_with(lambda: loop.call_soon_threadsafe(serving.cancel)):
            await asyncio.wait([serving])
        if not serving.cancelled():
            serving.result()
    finally:
        past.close()
        console.flush()


async def _open_and_listen(past: RecordedPastService, options: RunOptions, console: Console) -> None:
    outline, opened_at = await past.outline(), time.monotonic()
    while outline.expected is not None and time.monotonic() < opened_at + _HEAD_START:
        await asyncio.sleep(_HEAD_START / 20)
        outline = await past.outline()
    if past.start_scan is not None and outline.expected is None:
        await past.run(questions.place_of_scan, past.start_scan, None)
    port = await start(_NoController(options, past, console), past, [_engineering_only])
    address = ports.address(ProcessRole.WEB, ports.with_port(options, ProcessRole.WEB, port).web)
    token = " (it asks for the token that you gave)" if options.token_is_given else f"#token={options.token}"
    console.say(f"engineering view: {address}/engineering/{token}")
    console.flush()
    print(f"ready modbus=off opcua=off web={address}", flush=True)
    while outline.expected is not None:
        await asyncio.sleep(_HEAD_START)
        outline = await past.outline()
    console.say(_summary(outline))
    while True:
        await asyncio.sleep(_HEAD_START)  # without which Windows would not notice Ctrl-C


def _summary(outline: Outline) -> str:
    count = outline.last - outline.first
    if outline.problem:
        return f"warning: only the first {count} scans can be shown, because {outline.problem}"
    return f"replayed {count} scans" + "; the file is cut off there" * outline.is_cut
