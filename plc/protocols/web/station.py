"""What all routes share: the link to the controller, the sessions, and who waits for news."""

from __future__ import annotations

from collections.abc import Callable

from aiohttp import web

from plc.host.link import Link
from plc.host.messages import Frame
from plc.model.diagnostics import PlcError
from plc.protocols.access import Role
from plc.protocols.web.alarms.summary import AlarmSummary
from plc.protocols.web.history.historian import Historian
from plc.protocols.web.holds import Holds
from plc.protocols.web.messages import describe_error
from plc.protocols.web.probes import Probes
from plc.protocols.web.screen_signals import ScreenSignals
from plc.protocols.web.sessions import Sessions, client_name

TOKEN = web.RequestKey("token", str)  # the one that the request came with
_NOT_REFUSALS = ("unauthorized", "unknown")  # when only reading: a page that looks for something is no event


class Station:
    def __init__(self, link: Link, host: str) -> None:
        self.link = link
        self.sessions = Sessions(link.options, host)
        self.probes = Probes(link)
        self.screen_signals = ScreenSignals(link, self.probes)
        self.frame_listeners: set[Callable[[Frame], None]] = set()
        self.streams = 0
        self.holds = Holds(link)
        self.alarms = AlarmSummary(link)
        self.historian = Historian(link, self.screen_signals)
        link.on_calendar = self.historian.take_calendar
        link.on_frame = self._tell_frame
        link.on_program = self._take_program

    def _take_program(self) -> None:
        self.probes.forget_program()
        self.screen_signals.follow_program()

    def _tell_frame(self, frame: Frame) -> None:
        self.historian.take_frame(frame)
        for listener in self.frame_listeners:
            listener(frame)

    def client(self, request: web.Request) -> str:
        return client_name(request, self.sessions.by_token(request.get(TOKEN, "")))

    def note_refusal(self, request: web.Request, error: PlcError, is_read: bool = False) -> None:
        if not (is_read and describe_error(error)["reason"] in _NOT_REFUSALS):
            self.link.note_refusal(self.client(request), str(error))


STATION = web.AppKey("station", Station)


def admit(request: web.Request, needed: Role) -> Station:
    """A route's first line: it raises unless the client has the role."""
    station = request.app[STATION]
    station.sessions.require(request[TOKEN], needed)
    return station
