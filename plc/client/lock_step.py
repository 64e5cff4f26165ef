"""Plant models in lock step with a program in this process, at little more than the cost of the models.

A usual step makes no request. Its values are packed into a row, and one native call stores that row, scans, and
converts what the models will read next. Any other step goes the way of `AttachedPlants`, with the same results.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import Any

from plc.backend.llvm.exchange import Exchange
from plc.backend.llvm.native import NativeCode
from plc.client.attached_plants import AttachedPlants, FailureOf
from plc.client.local_target import LocalTarget
from plc.core.machine import Machine
from plc.core.plant import LookedUp, Plant
from plc.core.plant_form import PlantForm, Shape, shape_of
from plc.core.requests import Request
from plc.model.datatypes import REAL, Kind
from plc.model.program import Header, Signal
from plc.model.program.alarms import HAS_CHANGES
from plc.model.values import SECOND

_MOST_FORMS = 256
_MOST_WANTED = 1024
_SCANS_BETWEEN_LOOKS = 10_000  # at the size of the recording


class _Lane:
    """The native call for one form, one set of forces, and the signals that the models have read so far."""

    def __init__(self, form: PlantForm, machine: Machine, code: NativeCode, wanted: dict[str, Signal]) -> None:
        reals = {name: signal.offset for name, signal in wanted.items() if signal.type == REAL}
        self.form, self.row_view = form, memoryview(form.inbox)[: form.row.size]
        self.exchange = Exchange(code, machine.memory, machine.overlay, form.inbox, form.stores, [*reals.values()])
        views = {name: machine.view_of(signal) for name, signal in wanted.items()}
        views |= {name: self.exchange.decimals[place : place + 1] for place, name in enumerate(reals)}
        self.views = [*views.items()]


class LockStep(AttachedPlants):
    _target: LocalTarget

    def __init__(
        self, target: LocalTarget, plants: Sequence[Plant], read: Callable[[str], Any], failure_of: FailureOf
    ) -> None:
        self._read, self._core, self._machine = read, target.core, target.core.machine
        self._readings = LookedUp(self._read_afresh)  # as the last native call left them
        super().__init__(target, plants, self._readings.__getitem__, failure_of)
        self._wanted: dict[str, Signal] = {}
        self._arrays: dict[str, memoryview[Any]] = {}
        self._lanes: dict[Shape, _Lane | None] = {}
        self._overlay, self._header = self._machine.overlay, memoryview(self._machine.memory)[: Header.SIZE].cast("Q")
        self._lane: _Lane | None = None  # the last step's, unless something else has happened since
        self._rows, self._last_scan_in_lane = list[bytes](), 0
        target.on_outside_change = self._leave_lane

    def detach(self) -> None:
        super().detach()
        self._leave_lane()

    def _leave_lane(self) -> None:
        self._lane = None
        self._readings.clear()

    def _read_afresh(self, name: str) -> Any:
        if name in self._arrays:
            return self._arrays[name].tolist()  # a list of its own for each read, since the model may change it
        value, signal = self._read(name), self._target.program.signal(name)
        if signal.type.kind in (Kind.TIME, Kind.STRING):
            return value
        if signal.type.count is not None:
            if signal.type.element != REAL:
                self._arrays[name] = self._machine.view_of(signal)
        elif name not in self._wanted and len(self._wanted) < _MOST_WANTED:
            self._wanted[name], self._lanes, self._lane = signal, {}, None
        return value

    def run(self, last_scan: int) -> None:
        io, written, plants, dt = self._io, self._io.written, self._plants, self._interface.cycle / SECOND
        header = self._header
        while self._is_attached and header[0] < last_scan:
            written.clear()
            for plant in plants:
                plant.step(io, dt)
            if (lane := self._lane) and header[0] < self._last_scan_in_lane and self._scan_in(lane, written):
                continue
            if not ((lane := self._enter_lane(written)) and self._scan_in(lane, written)):
                self._leave_lane()
                self._scan_with_request()

    def _enter_lane(self, written: dict[str, Any]) -> _Lane | None:
        machine, shape = self._machine, shape_of(written)
        if not (self._is_attached and (free := self._core.scans_with_no_input())):
            return None
        if machine.overlay is not self._overlay or len(self._lanes) > _MOST_FORMS:
            self._overlay, self._lanes = machine.overlay, {}
        if shape not in self._lanes:
            self._lanes[shape] = self._new_lane(written)
        if lane := self._lanes[shape]:
            self._lane, self._rows = lane, self._target.note_rows(lane.form).rows
            self._last_scan_in_lane = machine.scans + min(free, _SCANS_BETWEEN_LOOKS)
        return lane

    def _new_lane(self, written: dict[str, Any]) -> _Lane | None:
        overlay = self._machine.overlay
        code = self._target.engine.code_for(overlay)
        if not (isinstance(code, NativeCode) and PlantForm.fits(self._interface, written)):
            return None
        form = PlantForm(self._interface, written, self._failures(Request()))
        if overlay and any(any(overlay[each.target : each.target + each.size]) for each in form.stores):
            return None
        return _Lane(form, self._machine, code, self._wanted)

    def _scan_in(self, lane: _Lane, written: dict[str, Any]) -> bool:
        """It gives False, and has changed nothing, for a step of another form, a bad value, or a scan that fails."""
        form, machine, readings = lane.form, self._machine, self._readings
        if [*written] != form.names or [*map(type, written.values())] != form.types:
            return False
        try:
            lane.row_view[:] = row = form.pack(*written.values())
        except (struct.error, OverflowError):
            return False
        before = bytes(machine.memory) if machine.loops else b""
        if (outcome := lane.exchange.run()) and outcome != HAS_CHANGES:
            machine.memory[:] = before
            return False
        self._rows.append(row)
        for name, view in lane.views:
            readings[name] = value = view[0]
            if value != value:  # the native code has not converted it
                del readings[name]
        if outcome:
            self._core.take_alarm_changes()
        return True
