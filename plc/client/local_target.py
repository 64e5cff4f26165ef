"""A core in this process, on virtual time. It keeps the events of its run, for a recording."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

from plc.client.target import Target
from plc.core.alarm_reports import stamp_of
from plc.core.alarms.events import AlarmEvent
from plc.core.alarms.journal import AlarmJournal, as_shown
from plc.core.alarms.log import AlarmLog, states_in
from plc.core.calendar import TimeSetting
from plc.core.check_failures import CheckFailure, CheckFailures
from plc.core.core import Core
from plc.core.engine import Engine
from plc.core.events import AlarmsChanged, Checkpoint, CoreEvent, Forced, Restored
from plc.core.faults import Fault, SignalFault
from plc.core.plant import Plant
from plc.core.plant_form import PlantForm, PlantRows
from plc.core.requests import Force, ModeCommand, Request
from plc.core.system.core import make_core, require_members, runs_by_itself
from plc.core.system.plants import FilePlant, plant_files
from plc.model.datatypes import Buffer, Kind, Quality, Value
from plc.model.diagnostics import PlcError
from plc.model.program import Signal, Tag
from plc.model.program.members import SystemInterface, require_system
from plc.model.values import CONVERTED_KINDS, to_public

_MOST_EVENTS = 1_000_000  # then the recording starts afresh from the present state
_MOST_FAILURES = 10_000
_CLIENT = "test"


class _SnapshotWithAlarms(NamedTuple):
    core: object
    journal: list[AlarmEvent]


class LocalTarget(Target):
    name = "in-process"

    def __init__(self, engine: Engine, seed: int) -> None:
        self._engine, self.program, self.seed = engine, engine.program, seed
        self._events: list[CoreEvent | PlantRows] = []
        self._rows: PlantRows | None = None  # the newest
        self._scans_in_rows = 0  # in those before it
        self.on_outside_change: Callable[[], None] = lambda: None
        self._machine = engine.machine(seed)
        self._alarm_log = AlarmLog(self.program.interface.alarms)
        on_event = self._take_event if self.program.interface.alarms else self._events.append
        self._core = make_core(self._machine, on_event, paused=True, stops_on_fault=False)
        self._checks, self._check_failures = CheckFailures(self._machine), list[CheckFailure]()
        if files := plant_files(self.program):
            require_members(self._core).load_plants(files)

    def _take_event(self, event: CoreEvent) -> None:
        if type(event) is AlarmsChanged:
            self._alarm_log.take(event)
        else:
            self._events.append(event)

    @property
    def engine(self) -> Engine:
        return self._engine

    @property
    def core(self) -> Core:
        return self._core

    @property
    def scans(self) -> int:
        return self._machine.scans

    @property
    def has_waiting_writes(self) -> bool:
        return bool(self._machine.queue.waiting)

    def read(self, signal: Signal) -> Value:
        return signal.type.unpack(self._machine.memory, signal.offset)

    def reader(self, signal: Signal) -> Callable[[], Any]:
        datatype = signal.type
        if datatype.count or datatype.kind is Kind.STRING:
            return super().reader(signal)
        view = self._machine.view_of(signal)
        if datatype.kind in CONVERTED_KINDS:
            return lambda: to_public(view[0], datatype)
        return partial(getitem, view, 0)  # which runs no Python code at all

    def shown_memory(self) -> Buffer:
        return self._machine.memory

    @property
    def runs_by_itself(self) -> bool:
        """Whether its scans run no code of a user's, and its signals show as memory has them."""
        return True

    def quality(self, signal: Signal) -> Quality:
        return signal.quality(self._machine.memory)

    def send(self, request: Request) -> None:
        self.on_outside_change()
        if len(self._events) + self._scans_in_rows > _MOST_EVENTS:
            self._start_recording_afresh()
        self._core.submit(request)

    def note_rows(self, form: PlantForm) -> PlantRows:
        """For the next scans, until anything else is recorded."""
        self._scans_in_rows += len(self._rows.rows) if self._rows else 0
        if len(self._events) + self._scans_in_rows > _MOST_EVENTS:
            self._start_recording_afresh()
        self._events.append(rows := PlantRows(form, self.scans + 1))
        self._rows = rows
        return rows

    @cached_property
    def step(self) -> Callable[[int], None]:
        """The core's own method, since one more call would add a tenth to the time of a single step."""
        return self._core.step

    def force(self, force: Force) -> None:
        self._before_change()
        self._core.force(force, _CLIENT)

    def inject(self, fault: Fault, settings: Mapping[str, str]) -> None:
        if not isinstance(fault, SignalFault):
            raise self.cannot(f"inject the fault '{fault.kind.value}': it has no replies and no real clock")
        self._before_change()
        self._core.inject(fault, fault.find(self.program), _CLIENT)

    def clear_faults(self) -> None:
        self._before_change()
        self._core.clear_faults(_CLIENT)

    def set_time(self, setting: TimeSetting) -> None:
        self.on_outside_change()
        self._core.set_time(setting, _CLIENT)

    def alarms(self, history: bool) -> list[dict[str, Any]]:
        journal = self._alarm_log.journal
        if history:
            return [event.as_entry() for event in journal.events]
        origin = stamp_of(self._machine, self._core.calendar).origin
        statuses = (event.on_calendar(origin) for event in journal.listed())
        listed = as_shown(statuses, self.program.interface, self._machine.image(), is_fault=False)
        return [event.as_status() for event in listed]

    def command_member(self, name: str, command: ModeCommand) -> None:
        system = require_members(self._core)
        self._before_change()
        system.command_member(system.machine.interface.member(name), command, _CLIENT)

    def attach(self, member: str, plants: Sequence[Plant]) -> None:
        require_members(self._core).attach(member, plants)

    def plant_of(self, member: str) -> object:
        system = require_members(self._core)
        if not (attached := system.plants.get(system.machine.interface.member(member).name)):
            raise PlcError(f"'{member}' has no plant")
        plant = attached.plants[0]
        return plant.model if isinstance(plant, FilePlant) else plant

    def snapshot(self) -> object:
        core = self._core.snapshot()
        return (
            _SnapshotWithAlarms(core, self._alarm_log.journal.everything()) if self.program.interface.alarms else core
        )

    def restore(self, snapshot: object) -> None:
        """A test that was made of a recording gives the state with which that began."""
        snapshot, journal = snapshot if isinstance(snapshot, _SnapshotWithAlarms) else (snapshot, [])
        if isinstance(snapshot, dict) and {"format", "state"} <= snapshot.keys():
            from plc.core.recording.recorded_program import RecordedProgram

            machine = self._engine.machine(self.seed)
            RecordedProgram(snapshot, snapshot, self._engine).restore(snapshot, machine.memory)
            snapshot = Core(machine).snapshot()
        self._before_change()
        self._core.restore(snapshot, _CLIENT)
        self._checks.follow(self._machine)
        if alarms := self.program.interface.alarms:
            self._alarm_log, states = AlarmLog(alarms, AlarmJournal(journal)), states_in(alarms, self._machine.memory)
            self._alarm_log.follow(alarms, stamp_of(self._machine, self._core.calendar), states)

    def _before_change(self) -> None:
        """Of memory, other than by a scan."""
        self.on_outside_change()
        found = self._checks.look()
        if len(self._check_failures) < _MOST_FAILURES:
            self._check_failures += found

    def take_check_failures(self) -> list[CheckFailure]:
        """Those since the last call, also of scans that a restore has undone."""
        taken, self._check_failures = self._check_failures + self._checks.look(), []
        return taken

    def _start_recording_afresh(self) -> None:
        forces = [Forced(self.scans + 1, force, _CLIENT) for force in self._machine.forces.values()]
        self._events[:] = [Restored(1, self._machine.unforced_memory()), *forces]
        self._rows, self._scans_in_rows = None, 0

    def save_recording(self, path: Path) -> None:
        from plc.core.recording.recorder import Recorder

        recorder, last = Recorder(self.program), Checkpoint(self.scans, bytes(self._machine.memory))
        events = (
            each for noted in self._events for each in (noted.events() if isinstance(noted, PlantRows) else [noted])
        )
        path.write_text(recorder.first_line(self.seed) + "".join(map(recorder.lines, (*events, last))))

    def close(self) -> None:
        """Nothing is open."""


class LocalSystem(LocalTarget):
    """It shows the tags of a member that does not run as clients see them: with their safe values."""

    def _shown(self, signal: Signal) -> Buffer:
        system, memory = require_system(self.program.interface), self._machine.memory
        return memory if system.all_run(memory) or not isinstance(signal, Tag) else system.shown(memory)

    def read(self, signal: Signal) -> Value:
        return signal.read(self._shown(signal))

    def reader(self, signal: Signal) -> Callable[[], Any]:
        return Target.reader(self, signal)

    @property
    def runs_by_itself(self) -> bool:
        return runs_by_itself(self._core) and require_system(self.program.interface).all_run(self._machine.memory)

    def shown_memory(self) -> Buffer:
        system, memory = require_system(self.program.interface), self._machine.memory
        return memory if system.all_run(memory) else system.shown(memory) + memory[system.image_size :]

    def quality(self, signal: Signal) -> Quality:
        return signal.quality(self._shown(signal))


def local_target(engine: Engine, seed: int) -> LocalTarget:
    return (LocalSystem if isinstance(engine.program.interface, SystemInterface) else LocalTarget)(engine, seed)
