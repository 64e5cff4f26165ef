"""The engineering view's WebSocket: the values in sight ten times a second, and its trend from every scan."""

from __future__ import annotations

from collections import deque
from contextlib import suppress

from aiohttp import web

from plc.datatypes import BOOL, Buffer
from plc.program import Program, Signal, UnknownSignal
from plc.runtime.board import Frame
from plc.servers.access import Role
from plc.servers.web.messages import ApiError, Body, Json, json_value
from plc.servers.web.published import as_shown, condition, describe_project, fingerprint, reading
from plc.servers.web.station import TOKEN, admit
from plc.servers.web.streams import Socket

routes = web.RouteTableDef()

_MOST_NAMES = {"watch": 5000, "trend": 16}
_MOST_POINTS = 20_000  # that wait for one client


class Pulses:
    """The Booleans that changed and changed back between two updates. A scan costs it no loop in Python."""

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


class Trend:
    """Each point is a name, the scan of a change, the new value and its quality."""

    def __init__(self) -> None:
        self.signals: dict[str, Signal] = {}
        self._last: dict[str, bytes] = {}
        self._points: deque[tuple[str, int, object, str]] = deque()
        self._scan = 0
        self._gaps: list[tuple[int, int]] = []  # first and last scans that were not seen

    def follow(self, signals: dict[str, Signal]) -> None:
        self._scan = self._scan if self.signals else 0
        self._last = {name: seen for name, seen in self._last.items() if signals.get(name) == self.signals[name]}
        self.signals = signals

    def note(self, scan: int, memory: Buffer) -> None:
        if not self.signals or len(self._points) >= _MOST_POINTS:
            return
        if self._scan and scan > self._scan + 1:
            first = self._gaps.pop()[0] if self._gaps else self._scan + 1
            self._gaps.append((first, scan - 1))
        self._scan = scan
        for name, signal in self.signals.items():
            if (seen := fingerprint(signal, memory)) != self._last.get(name):
                self._last[name] = seen
                value = json_value(signal.read(memory), signal.type)
                self._points.append((name, scan, value, signal.quality(memory).label))

    def take(self) -> list[Json]:
        message = {"type": "trend", "scan": self._scan, "points": list(self._points), "gaps": self._gaps}
        self._points.clear()
        self._gaps = []
        return [message] if self.signals and self._scan else []


class EngineerSocket(Socket):
    pause = 0.08

    def __init__(self, request: web.Request) -> None:
        super().__init__(request)
        self._names: dict[str, list[str]] = {"watch": [], "trend": []}
        self._is_stale = True  # the names have changed
        self._generation = -1
        self._watched: dict[str, Signal] = {}
        self._sent: dict[str, object] = {}
        self._memory: bytearray | None = None  # once a probe has come
        self._pulses, self._trend = Pulses({}), Trend()

    def receive(self, kind: str, body: Body) -> None:
        admit(self.request, Role.ENGINEER)
        if kind not in self._names:
            raise ApiError("invalid", "a message's type is 'token', 'watch' or 'trend'")
        self._names[kind], self._is_stale = body.names("names", _MOST_NAMES[kind]), True

    def on_probe(self, scan: int, memory: bytearray) -> None:
        self._memory = memory
        self._pulses.note(memory)
        self._trend.note(scan, memory)
        self.news.set()

    async def updates(self) -> list[Json]:
        probes = self.station.probes
        if not self.station.sessions.by_token(self.request[TOKEN]).may(Role.ENGINEER):
            probes.leave(self.on_probe)
            self._generation = -1
            return [{"type": "heartbeat"}]
        program = await probes.program()
        frame, messages = self.link.frame(), []
        if program is not probes.current:
            self.news.set()
            return []
        if self._generation != self.link.generation:
            self._generation, self._is_stale, self._memory, self._sent = self.link.generation, True, None, {}
            messages.append({"type": "project", **describe_project(program.interface)})
        messages += [self._state(program, frame), *self._trend.take()]
        if self._is_stale:
            self._follow(program)
        probes.catch_up()
        return messages

    def _follow(self, program: Program) -> None:
        self._watched, self._is_stale, self._memory = _known(program, self._names["watch"]), False, None
        self._sent = {}
        self._pulses = Pulses(self._watched)
        trended = _known(program, self._names["trend"])
        self._trend.follow({name: signal for name, signal in trended.items() if not signal.type.count})
        self.station.probes.listen(self.on_probe, [*self._watched.values(), *self._trend.signals.values()])

    def _state(self, program: Program, frame: Frame) -> Json:
        changed, memory = {}, as_shown(self._memory or b"", frame)
        for name, signal in self._watched.items() if self._memory else ():
            if self._sent.get(name) != (seen := (frame.mode, fingerprint(signal, memory))):
                changed[name], self._sent[name] = signal, seen
        forces = _known(program, list(frame.forced))
        # Several names may stand for one place in memory, and a force on one pins them all.
        pinned = {
            name: force for force, at in forces.items() for name, each in self._watched.items() if _meet(at, each)
        }
        own = {"type": "state", "forced": frame.forced, "pinned": pinned, "pulses": self._pulses.take()}
        return own | condition(frame, self.link.system(frame).scans) | reading(changed, memory, frame)


def _known(program: Program, names: list[str]) -> dict[str, Signal]:
    """After an online change a view may still name signals that have gone."""
    signals = {}
    for name in names:
        with suppress(UnknownSignal):
            if {name.casefold(), name.rpartition("[")[0].casefold()} & program.signals.keys():
                signals[name] = program.signal(name)
    return signals


def _meet(one: Signal, other: Signal) -> bool:
    return one.offset < other.offset + other.type.size and other.offset < one.offset + one.type.size


@routes.get("/api/engineering/live")
async def live(request: web.Request) -> web.WebSocketResponse:
    socket = EngineerSocket(request)
    try:
        return await socket.serve()
    finally:
        socket.station.probes.leave(socket.on_probe)
