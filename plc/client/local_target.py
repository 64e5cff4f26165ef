"""A program in this process, on virtual time. It keeps a recording of itself."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from plc.client.target import Target
from plc.core.engine import Engine
from plc.core.faults import SIGNAL_FAULTS, Fault
from plc.core.queue import WriteQueue
from plc.core.recording import file as events
from plc.core.recording.checksums import Checksums
from plc.core.requests import Force, Request
from plc.core.state import initial_memory
from plc.model.datatypes import Quality, Value
from plc.model.diagnostics import PlcError
from plc.model.program import Program, Signal

_MOST_EVENTS = 1_000_000  # then the recording starts afresh from the present state
_CLIENT = "test"


@dataclass(frozen=True, repr=False)
class _Snapshot:
    program: Program
    memory: bytes
    forces: tuple[Force, ...]
    queue: WriteQueue
    faulty: dict[Signal, Force]


class LocalTarget(Target):
    name = "in-process"

    def __init__(self, engine: Engine, seed: int) -> None:
        self.engine, self.program, self.seed = engine, engine.program, seed
        self.machine = engine.machine(seed)
        self._journal: list[events.Event | tuple[int, Request]] = []
        self._faulty: dict[Signal, Force] = {}

    @property
    def scans(self) -> int:
        return self.machine.scans

    @property
    def has_waiting_writes(self) -> bool:
        return bool(self.machine.queue.waiting)

    def read(self, signal: Signal) -> Value:
        return signal.type.unpack(self.machine.memory, signal.offset)

    def quality(self, signal: Signal) -> Quality:
        return signal.quality(self.machine.memory)

    def send(self, request: Request) -> None:
        self.machine.submit(request)

    def step(self, scans: int) -> None:
        machine = self.machine
        while scans and machine.queue.waiting:
            for part in machine.scan()[0]:
                self._journal.append((machine.scans, part))
            scans -= 1
            if len(self._journal) > _MOST_EVENTS:
                self._journal.clear()
                self._note_state(1)
        if scans:
            machine.run(scans)

    def force(self, force: Force) -> None:
        self.machine.forcing_code = self.engine.forcing_code
        self.machine.force(force)
        self._journal.append(events.force_event(self.scans + 1, force, _CLIENT))

    def inject(self, kind: str, settings: Mapping[str, object]) -> None:
        fault = Fault.read(kind, settings, self.seed)
        if fault.kind not in SIGNAL_FAULTS:
            raise self.cannot(f"inject the fault '{fault.kind}': it has no replies and no real clock")
        signal = self.program.signal(fault.signal)
        self._faulty[signal] = fault.as_force(signal, self.machine.memory, self._faulty.get(signal))
        self.force(self._faulty[signal])

    def clear_faults(self) -> None:
        while self._faulty:
            self.force(Force(self._faulty.popitem()[0]))

    def snapshot(self) -> object:
        machine = self.machine
        forces, queue = tuple(machine.forces.values()), copy.deepcopy(machine.queue)
        return _Snapshot(self.program, machine.unforced_memory(), forces, queue, dict(self._faulty))

    def restore(self, snapshot: object) -> None:
        if not isinstance(snapshot, _Snapshot) or snapshot.program.signals != self.program.signals:
            raise PlcError("this is not a snapshot of this program")
        next_scan = self.scans + 1
        self._journal.append(self._checksum_event())  # no later one depends on the scans that are undone
        if snapshot.forces:
            self.machine.forcing_code = self.engine.forcing_code
        self.machine.set_state(snapshot.memory, snapshot.forces)
        self.machine.queue, self._faulty = copy.deepcopy(snapshot.queue), dict(snapshot.faulty)
        self._note_state(next_scan)

    def _note_state(self, scan: int) -> None:
        self._journal.append(events.restore_event(scan, self.program, self.machine.unforced_memory()))
        self._journal += [events.force_event(self.scans + 1, each, _CLIENT) for each in self.machine.forces.values()]

    @cached_property
    def _checksums(self) -> Checksums:
        return Checksums(self.program)

    def _checksum_event(self) -> events.Event:
        return events.checksum_event(self.scans, self._checksums(self.machine.memory))

    def save_recording(self, path: Path) -> None:
        cold = initial_memory(self.program, self.seed)
        logged = (events.input_event(*item) if isinstance(item, tuple) else item for item in self._journal)
        last = self._checksum_event()
        path.write_text(events.encode_events([events.header(self.program, self.seed, cold, cold), *logged, last]))

    def close(self) -> None:
        """Nothing is open."""
