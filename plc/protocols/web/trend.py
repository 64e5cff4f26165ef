"""The engineering view's trend: every change of the chosen signals, from every scan."""

from __future__ import annotations

from plc.model.datatypes import Buffer
from plc.model.program import Signal
from plc.protocols.web.messages import Json, json_value
from plc.protocols.web.probes import Listener, Probes
from plc.protocols.web.published import fingerprint

_MOST_POINTS = 20_000  # that wait for one client


class Trend:
    """Each point is a name, the scan of a change, the new value and its quality.

    Every signal listens by itself, so that adding one costs the others no scan.
    """

    def __init__(self, probes: Probes) -> None:
        self._probes = probes
        self._lanes: dict[str, Listener] = {}
        self._points: list[tuple[str, int, object, str]] = []
        self._scan = 0
        self._gap: tuple[int, int] | None = None  # the first and last scans that were not seen

    def follow(self, signals: dict[str, Signal]) -> None:
        for name in self._lanes.keys() - signals.keys():
            self._probes.leave(self._lanes.pop(name))
        for name, signal in signals.items():
            if name not in self._lanes and not signal.type.count:
                self._lanes[name] = self._lane(name, signal)
                self._probes.listen(self._lanes[name], [signal])

    def _lane(self, name: str, signal: Signal) -> Listener:
        last = b""

        def note(scan: int, memory: Buffer) -> None:
            nonlocal last
            if self._reach(scan) and (seen := fingerprint(signal, memory)) != last:
                last, value = seen, json_value(signal.read(memory), signal.type)
                self._points.append((name, scan, value, signal.quality(memory).label))

        return note

    def _reach(self, scan: int) -> bool:
        """Whether this scan is taken: with too many points waiting for the client, it is not."""
        if scan != self._scan and len(self._points) >= _MOST_POINTS:
            return False
        if self._scan and scan > self._scan + 1:
            self._gap = (self._gap[0] if self._gap else self._scan + 1, scan - 1)
        self._scan = scan
        return True

    def take(self) -> list[Json]:
        message = {"type": "trend", "scan": self._scan, "points": self._points, "gaps": [self._gap] * bool(self._gap)}
        self._points, self._gap = [], None
        self._scan *= bool(self._lanes)
        return [message] if self._scan else []
