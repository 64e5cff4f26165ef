"""What the servers have told the supervisor about their clients, and the field process about its devices."""

from __future__ import annotations

import time
from collections import Counter, deque

from plc.host.console import Console
from plc.host.device_report import DeviceReport
from plc.host.messages import RefusalNote, RequestsRefused, StatusReport
from plc.host.ports import SCHEMES
from plc.host.roles import ProcessRole

_REFUSALS_KEPT = 50


class Status:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._clients: dict[str, list[str]] = {role.value: [] for role in SCHEMES}
        self._refusals: deque[RefusalNote] = deque(maxlen=_REFUSALS_KEPT)
        self._refused: Counter[str] = Counter()
        self._restarts: Counter[str] = Counter()
        self._devices: list[DeviceReport] = []

    def note_devices(self, devices: list[DeviceReport]) -> None:
        self._devices = devices

    def note_clients(self, role: ProcessRole, clients: list[str]) -> None:
        self._clients[role.value] = clients

    def note_refusals(self, role: ProcessRole, refused: RequestsRefused) -> None:
        self._refused[role.value] += refused.count
        for client, reason in refused.examples:
            self._refusals.append(RefusalNote(time.time(), client, reason))
            self._console.say_sparingly(f"warning: refused {client}: {reason}")

    def note_restart(self, role: ProcessRole) -> None:
        self._restarts[role.value] += 1
        self._clients[role.value] = []
        if role is ProcessRole.FIELD:
            self._devices = []

    def report(self) -> StatusReport:
        return StatusReport(
            self._clients, dict(self._refused), dict(self._restarts), list(self._refusals), self._devices
        )
