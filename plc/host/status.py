"""What the servers tell the supervisor about their clients."""

from __future__ import annotations

import time
from collections import Counter, deque
from typing import Any

from plc.host.channel import Message
from plc.host.console import Console
from plc.host.ports import SCHEMES

_REFUSALS_KEPT = 50


class Status:
    def __init__(self, console: Console, seed: int) -> None:
        self._console, self._seed = console, seed
        self._clients: dict[str, list[str]] = {role: [] for role in SCHEMES}
        self._refusals: deque[dict[str, Any]] = deque(maxlen=_REFUSALS_KEPT)
        self._refused: Counter[str] = Counter()
        self._restarts: Counter[str] = Counter()

    def note(self, role: str, message: Message) -> None:
        match message:
            case ("log", text):
                self._console.say_sparingly(text)
            case ("clients", clients):
                self._clients[role] = clients
            case ("refused", count, examples):
                self._refused[role] += count
                for client, reason in examples:
                    self._refusals.append({"time": time.time(), "client": client, "reason": reason})
                    self._console.say_sparingly(f"refused {client}: {reason}")

    def note_restart(self, role: str) -> None:
        self._restarts[role] += 1
        self._clients[role] = []

    def report(self) -> dict[str, Any]:
        return {
            "clients": self._clients,
            "refusals": list(self._refusals),
            "refused": dict(self._refused),
            "restarts": dict(self._restarts),
            "seed": self._seed,
        }
