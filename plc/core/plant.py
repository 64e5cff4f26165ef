"""A plant model: an object with a method `step(io, dt)`, which reads outputs from `io` and sets inputs in it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol


class PlantIO:
    """`io["valve"]` reads a tag and `io["level"] = 5.0` sets one. Setting None means that the sensor has failed."""

    def __init__(self, read: Callable[[str], Any]) -> None:
        self._read = read
        self.written: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        return self.written[name] if name in self.written else self._read(name)

    def __setitem__(self, name: str, value: Any) -> None:
        self.written[name] = value


class Plant(Protocol):
    def step(self, io: PlantIO, dt: float) -> None:
        """Advances by `dt` seconds."""
