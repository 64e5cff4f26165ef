"""A plant model: an object with a method `step(io, dt)`, which reads outputs from `io` and sets inputs in it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol


class LookedUp(dict[str, Any]):
    """A dict that asks a function for what it lacks, and does not keep the answer."""

    __slots__ = ("__missing__",)

    def __init__(self, look_up: Callable[[str], Any]) -> None:
        self.__missing__ = look_up


class PlantIO:
    """`io["valve"]` reads a tag and `io["level"] = 5.0` sets one. Setting None means that the sensor has failed."""

    # Those of a dict take the place of methods, which would double the time of a usual model.
    __slots__ = ("__getitem__", "__setitem__", "written")

    def __init__(self, read: Callable[[str], Any]) -> None:
        self.written = LookedUp(read)
        self.__getitem__, self.__setitem__ = self.written.__getitem__, self.written.__setitem__


class Plant(Protocol):
    def step(self, io: PlantIO, dt: float) -> None:
        """Advances by `dt` seconds."""
