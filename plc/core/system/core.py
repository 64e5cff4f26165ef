"""A system as one core, in which each member has a mode of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from plc.core.alarms.tap import PILE
from plc.core.conversion import Carry
from plc.core.core import Core, mode_after
from plc.core.events import CoreEvent, ModeChanged
from plc.core.field_inputs import is_measurement
from plc.core.machine import Machine
from plc.core.plant import Plant
from plc.core.requests import FaultCode, Mode, ModeCommand, Reason, Refused, Request, Write
from plc.core.state import Move
from plc.core.system.machine import SystemMachine
from plc.core.system.plants import FilePlant, MemberPlants, PlantFiles
from plc.model.diagnostics import PlcError
from plc.model.program.members import Member, require_system

PLANTS = "field plants"  # the client's name in recordings
_SHORTEST_STRETCH, _LONGEST_STRETCH = 10_000, 10_000_000  # scans


def make_core(machine: Machine, on_event: Callable[[CoreEvent], None] = lambda event: None, **settings: Any) -> Core:
    if isinstance(machine, SystemMachine):
        return SystemCore(machine, on_event, **settings)
    return Core(machine, on_event, **settings)


def require_members(core: Core) -> SystemCore:
    require_system(core.machine.interface)
    assert isinstance(core, SystemCore)
    return core


def runs_by_itself(core: Core) -> bool:
    """Whether its scans need nothing but the programs' code. Links and plants run in Python."""
    return not (isinstance(core, SystemCore) and (core.plants or core.machine.has_links))


class SystemCore(Core):
    """A member's fault raises nothing, and the others go on. Without `stops_on_fault`, a plant's error is raised."""

    machine: SystemMachine

    def __init__(self, machine: SystemMachine, on_event: Callable[[CoreEvent], None], **settings: Any) -> None:
        super().__init__(machine, on_event, **settings)
        self.plants: dict[str, MemberPlants] = {}  # by member, in the order written
        self.dropped: dict[Request, Refused] = {}  # since their member has stopped; the driver takes them out
        self.has_changed_modes = False  # the driver clears it
        self._failed_plants: set[str] = set()  # they rest until their member runs again
        machine.align_calendars(machine.interface.members)

    # Plants

    def load_plants(self, files: PlantFiles) -> None:
        for name, (path, class_name) in files.items():
            self.attach(name, [FilePlant(path, class_name)])

    def attach(self, name: str, plants: Sequence[Plant]) -> None:
        """In place of the member's present ones."""
        system = self.machine.interface
        member = system.member(name)
        self.plants.pop(member.name, None)
        if plants:
            self.plants[member.name] = MemberPlants(system, member, plants)

    def _step_plants(self) -> None:
        scan, writes = self.machine.scans + 1, list[Write]()
        for name, plants in self.plants.items():
            if scan % plants.member.period or name in self._failed_plants:
                continue
            try:
                writes += plants.step(self.machine.memory)
            except PlcError as error:
                if not self._stops_on_fault:
                    raise
                self._failed_plants.add(name)
                if plants.member.is_running(self.machine.memory):  # a stopped one finds out when it starts
                    self.enter_member(plants.member, Mode.FAULT, FaultCode.PLANT_FAILED, str(error))
        if writes:
            with suppress(Refused):  # the queue is full, and the next step finds the same changes
                self.machine.queue.add(Request(tuple(writes), client=PLANTS))

    # Requests and scans

    def submit(self, request: Request, generation: int | None = None) -> None:
        machine = self.machine
        if self.mode is Mode.RUN and not (machine.interface.all_run(machine.memory) or is_measurement(request)):
            for member in machine.owners(request):
                if not member.is_running(machine.memory):
                    raise self._member_not_running(member)
        super().submit(request, generation)

    def scan(self) -> list[Request]:
        if self.plants and self.mode is Mode.RUN:
            self._step_plants()
        if not self.machine.has_loops:
            return super().scan()
        modes, completed = self._modes(), super().scan()
        self._note_faults(modes)
        for request in completed if self.machine.undone else ():
            for member in self.machine.owners(request) & self.machine.undone:
                self.dropped[request] = self._member_not_running(member)
        return [request for request in completed if request not in self.dropped]

    def step(self, scans: int) -> None:
        if self.mode is not Mode.RUN:
            raise self.not_running()
        machine, periods = self.machine, {each.member.period for each in self.plants.values()}
        while scans and periods:
            idle = min(scans, *(period - 1 - machine.scans % period for period in periods))
            if idle:
                self._run_unattended(idle)
            else:
                self.scan()
            scans -= idle or 1
        self._run_unattended(scans)

    def _run_unattended(self, scans: int) -> None:
        while scans and (self.machine.queue.waiting or self._field_inputs):
            self.scan()
            scans -= 1
        modes = self._modes()
        self._run_idle(scans)
        self._note_faults(modes)

    def _repeat_with_alarms(self, scans: int) -> None:
        """The members run one after another, so their changes can be put in order only when all have run a stretch.
        The stretches grow while the alarms are quiet, since a short one cannot be skipped."""
        stretch, machine = _SHORTEST_STRETCH, self.machine
        while scans:
            count = min(scans, stretch)
            machine.run_long(count)
            is_quiet, scans = len(machine.alarm_tap.taken) < PILE, scans - count
            self._report_alarms()
            stretch = min(4 * stretch, _LONGEST_STRETCH) if is_quiet else _SHORTEST_STRETCH

    # Members' modes

    def _modes(self) -> bytearray:
        return self.machine.memory[self.machine.interface.modes]

    def _note_faults(self, earlier_modes: bytearray) -> None:
        if self._modes() != earlier_modes:
            for member, was in zip(self.machine.interface.members, earlier_modes, strict=True):
                if self.member_mode(member) != was:
                    self._member_changed(member, member.reason(self.machine.memory), "")

    def member_mode(self, member: Member) -> Mode:
        return Mode(self.machine.memory[member.mode])

    def command_member(self, member: Member, command: ModeCommand, client: str) -> bool:
        """Says whether its mode changed."""
        mode = self.member_mode(member)
        if (wanted := mode_after(command, mode, self._member_not_running(member))) is mode:
            return False
        self.enter_member(member, wanted, client=client)
        return True

    def enter_member(
        self, member: Member, mode: Mode, fault: FaultCode = FaultCode.NONE, reason: str = "", client: str = ""
    ) -> None:
        self.machine.set_member_mode(member, mode, fault, reason)
        if mode is Mode.RUN:
            self._failed_plants.discard(member.name)
        self._member_changed(member, reason, client)

    def repeat_member_mode(self, name: str, mode: Mode, reason: str, client: str) -> None:
        """From a recording. A loop's fault has come about by itself, so any other is a plant's."""
        member = self.machine.interface.member(name)
        if mode is not self.member_mode(member):
            self.enter_member(
                member, mode, FaultCode.PLANT_FAILED if mode is Mode.FAULT else FaultCode.NONE, reason, client
            )

    def _member_changed(self, member: Member, reason: str, client: str) -> None:
        machine, mode = self.machine, self.member_mode(member)
        for item in list(machine.queue.waiting) if mode is not Mode.RUN else ():
            if member in machine.owners(item.rest()) and not is_measurement(item.request):
                machine.queue.remove(item)
                self.dropped[item.request] = self._member_not_running(member)
        self.has_changed_modes = True
        self._on_event(ModeChanged(machine.scans + 1, mode, reason, client, member.name))

    def _member_not_running(self, member: Member) -> Refused:
        reason = member.reason(self.machine.memory)
        return Refused(Reason.STATE, f"{member.name} is in {self.member_mode(member).name}{reason and ': '}{reason}")

    # Online change

    def load(
        self, new: Machine, moves: Iterable[Move], client: str, conversions: Iterable[Carry] = ()
    ) -> dict[Request, Refused]:
        """A member that stays keeps its plants, with their state."""
        dropped, plants = super().load(new, moves, client, conversions), self.plants
        self.machine.align_calendars(self.machine.interface.members)
        self.machine.poll_afresh()
        self.plants = {}
        for member in self.machine.interface.members:
            if member.name in plants:
                self.attach(member.name, plants[member.name].plants)
        return dropped
