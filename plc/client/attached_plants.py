"""The plant models of a test, each of which takes a step before each scan."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from plc.client.target import Target
from plc.core.field_inputs import PLANT
from plc.core.names import request_for
from plc.core.plant import Plant, PlantIO
from plc.core.requests import Request, Write
from plc.model.program import Tag
from plc.model.values import SECOND

FailureOf = Callable[[Tag, Request], Write]  # of a sensor, given what else the step writes


class AttachedPlants:
    """What they write travels as a request, so this works on every target."""

    def __init__(
        self, target: Target, plants: Sequence[Plant], read: Callable[[str], Any], failure_of: FailureOf
    ) -> None:
        self._target, self._interface, self._failure_of = target, target.program.interface, failure_of
        self._plants, self._io, self._last_scan = plants, PlantIO(read), target.scans
        self._is_attached = True

    def detach(self) -> None:
        self._is_attached = False

    def run(self, last_scan: int) -> None:
        """It ends early if a model detaches them."""
        while self._is_attached and (now := self._target.scans) < last_scan:
            # On the real clock several scans pass between two steps, and the plant gets all that time.
            elapsed = 1 if self._target.is_stepped else max(1, now - self._last_scan)
            self._last_scan = now
            self._io.written.clear()
            for plant in self._plants:
                plant.step(self._io, elapsed * self._interface.cycle / SECOND)
            self._scan_with_request()

    def _scan_with_request(self) -> None:
        measured = {name: value for name, value in self._io.written.items() if value is not None}
        request = request_for(self._interface, measured, PLANT)
        request.writes += self._failures(request)
        self._target.send(request)
        self._target.step(1)

    def _failures(self, request: Request) -> tuple[Write, ...]:
        failed = (self._interface.tag(name) for name, value in self._io.written.items() if value is None)
        return tuple(self._failure_of(sensor, request) for sensor in failed)
