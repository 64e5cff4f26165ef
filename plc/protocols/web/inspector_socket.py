"""The engineering view's WebSocket: the values in sight ten times a second, and its trend from every scan."""

from __future__ import annotations

from aiohttp import web

from plc.host.messages import Frame
from plc.model.datatypes import BOOL, Buffer
from plc.model.program import Program, Signal
from plc.protocols.access import Role
from plc.protocols.web.messages import ApiError, Body, Json
from plc.protocols.web.past.service import PAST
from plc.protocols.web.probes import MOST_WATCHED, known_signals, pinned_by, watched_signals
from plc.protocols.web.published import condition, describe_project, fingerprint, reading
from plc.protocols.web.station import TOKEN, admit
from plc.protocols.web.streams import Socket
from plc.protocols.web.trend import MOST_LANES, Trend

routes = web.RouteTableDef()

_MOST_NAMES = {"watch": MOST_WATCHED, "trend": MOST_LANES}


class Pulses:
    """The Booleans that changed and changed back between two updates, which the view would otherwise never show.

    All the Booleans are packed in one integer, so that a scan costs no loop in Python. Say that a and b are 0 0 at one
    update, then 1 1, and 0 1 at the next. Both have moved, but only a ends where it began, so a has pulsed.
    """

    def __init__(self, signals: dict[str, Signal]) -> None:
        booleans = {name: signal.offset for name, signal in signals.items() if signal.type == BOOL}
        self._names, self._offsets = list(booleans), list(booleans.values())
        self._first: int | None = None  # a byte for each, at the last update
        self._last = self._moved = 0

    def note(self, memory: Buffer) -> None:
        self._last = int.from_bytes(bytes(map(memory.__getitem__, self._offsets)))
        self._first = self._last if self._first is None else self._first
        self._moved |= self._last ^ self._first

    def take(self) -> list[str]:
        if self._first is None:
            return []
        hidden = (self._moved & ~(self._last ^ self._first)).to_bytes(len(self._names))
        self._first, self._moved = self._last, 0
        return [name for name, pulsed in zip(self._names, hidden, strict=True) if pulsed]


class EngineerSocket(Socket):
    pause = 0.08
    reader = Role.ENGINEER

    def __init__(self, request: web.Request) -> None:
        super().__init__(request)
        self._names: dict[str, list[str]] = {"watch": [], "trend": []}
        self._is_stale = True  # the names have changed
        self._generation = -1
        self._watched: dict[str, Signal] = {}
        self._sent: dict[str, object] = {}
        self._memory: bytearray | None = None  # once a probe has come
        self._pulses, self._trend = Pulses({}), Trend(self.station.probes, self.link.options.run_id)

    def receive(self, kind: str, body: Body) -> None:
        admit(self.request, Role.ENGINEER)
        if kind not in self._names:
            raise ApiError("invalid", "a message's type is 'token', 'watch' or 'trend'")
        self._names[kind], self._is_stale = body.names("names", _MOST_NAMES[kind]), True

    def on_probe(self, scan: int, memory: bytearray) -> None:
        self._memory = memory
        self._pulses.note(memory)
        self.news.set()

    def leave(self) -> None:
        self.station.probes.leave(self.on_probe)
        self._trend.follow({})

    async def updates(self) -> list[Json]:
        probes = self.station.probes
        if not self.station.sessions.by_token(self.request[TOKEN]).may(Role.ENGINEER):
            self.leave()
            self._generation = -1
            return [{"type": "heartbeat"}]
        if self.request.app[PAST].is_recording:
            return [{"type": "recording"}]
        program = await probes.program()
        frame, messages = self.link.frame(), []
        if program is not probes.current:
            self.news.set()
            return []
        if self._generation != self.link.generation:
            self._generation, self._is_stale, self._memory, self._sent = self.link.generation, True, None, {}
            self.leave()
            messages.append({"type": "project", **describe_project(program.interface, self.link.options.field)})
        messages += [self._state(program, frame), *self._trend.take()]
        if self._is_stale:
            self._follow(program)
        probes.catch_up()
        return messages

    def _follow(self, program: Program) -> None:
        self._watched, self._is_stale, self._memory = watched_signals(program, self._names["watch"]), False, None
        self._sent = {}
        self._pulses = Pulses(self._watched)
        trended = known_signals(program, self._names["trend"])
        self._trend.follow(trended, self._names["trend"])
        # Listening to the trend's signals too is what wakes the sender when there is nothing else.
        self.station.probes.listen(self.on_probe, [*self._watched.values(), *trended.values()])

    def _state(self, program: Program, frame: Frame) -> Json:
        changed, memory = {}, self.link.as_shown(self._memory or b"", frame)
        for name, signal in self._watched.items() if self._memory else ():
            if self._sent.get(name) != (seen := (frame.mode, fingerprint(signal, memory))):
                changed[name], self._sent[name] = signal, seen
        forces = known_signals(program, list(frame.forced))
        pinned = pinned_by(forces, self._watched)
        own = {
            "type": "state",
            "generation": self._generation,
            "forced": frame.forced,
            "pinned": pinned,
            "pulses": self._pulses.take(),
        }
        return own | condition(frame, self.link.system(frame).scans) | reading(changed, memory, frame)


@routes.get("/api/engineering/live")
async def live(request: web.Request) -> web.WebSocketResponse:
    socket = EngineerSocket(request)
    try:
        return await socket.serve()
    finally:
        socket.leave()
