"""One controller, with no socket, process or wall clock. Whoever drives it decides when it scans."""

from __future__ import annotations

import copy
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import assert_never

from plc.core.admission import carried_writes, refuse_field_writes, refuse_if_moved
from plc.core.alarm_reports import stamp_of, take_reports
from plc.core.calendar import CalendarClock, Stamp, TimeSetting
from plc.core.conversion import Carry
from plc.core.events import Acted, CalendarSet, Checkpoint, CoreEvent, Forced, Loaded, ModeChanged, Restored, Taken
from plc.core.faults import SignalFault
from plc.core.field_inputs import NOT_POLLED, lost_field_inputs
from plc.core.machine import Machine
from plc.core.queue import Backlog, WriteQueue
from plc.core.requests import ControllerFault, FaultCode, Force, Mode, ModeCommand, Reason, Refused, Request
from plc.core.state import Move, carry_over
from plc.core.unseen_writes import UnseenWrites
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.paged import Image
from plc.model.program import Signal

_RUN = Mode.RUN  # for the path of every scan, since looking up an enum's member is slow
_SCANS_BETWEEN_REPORTS = 10_000  # so that the changes of a chattering alarm do not pile up in a long step


@dataclass(frozen=True, repr=False)
class Snapshot:
    """A core's state between two scans. It never changes, so it can be restored many times, and into many cores."""

    layout: object
    memory: bytes  # as it would be without the forces
    forces: tuple[Force, ...]
    injected: dict[Signal, Force]
    queue: WriteQueue
    field_inputs: dict[str, Request]
    mode: Mode
    fault: FaultCode
    reason: str
    calendar: CalendarClock | None


def mode_after(command: ModeCommand, mode: Mode, not_running: Refused) -> Mode:
    """The way out of FAULT leads through STOP, so that nothing starts by itself."""
    if mode is Mode.FAULT and command is not ModeCommand.RESET:
        raise Refused(Reason.STATE, f"{not_running}. Only 'reset' leaves FAULT")
    match command:
        case ModeCommand.RUN:
            return Mode.RUN
        case ModeCommand.STOP:
            return Mode.STOP
        case ModeCommand.RESET:
            return Mode.STOP if mode is Mode.FAULT else mode
        case _:
            assert_never(command)


class Core:
    """It starts in RUN. A method that raises `Refused` has changed nothing.

    `on_event` is called with all that a recording needs, in order, and must not call back into the core.
    With `polls_field`, devices supply the field inputs, so clients may not write them.
    Without `stops_on_fault`, a scan that fails is undone and raises, but the mode stays RUN, so that a test can go on.
    With `has_real_clock`, while it is not paused, no write replaces a value of its client that the logic has not seen.
    """

    def __init__(
        self,
        machine: Machine,
        on_event: Callable[[CoreEvent], None] = lambda event: None,
        *,
        backlog: Backlog | None = None,
        paused: bool = False,
        polls_field: bool = False,
        stops_on_fault: bool = True,
        has_real_clock: bool = False,
    ) -> None:
        self.machine = machine  # for reading; an online change replaces it
        self.generation = 0  # counts the online changes
        self.mode, self.fault, self.reason = Mode.RUN, FaultCode.NONE, ""
        self.paused = paused  # on the manual clock: it is to scan only as far as steps are ordered
        self._on_event, self._polls_field, self._stops_on_fault = on_event, polls_field, stops_on_fault
        self._earlier_interface = machine.interface  # of the program before, for which requests may be on their way
        self._field_inputs: dict[str, Request] = {}  # each device's newest, until a scan takes it
        self._injected: dict[Signal, Force] = {}  # the forces that stand for faults on demand
        self._last_ordered_scan = 0
        self.calendar: CalendarClock | None = None  # without one, the calendar's offset stays as memory has it
        self._calendar_scan = 0  # the next for which the offset must be worked out again, if any
        self._unseen = UnseenWrites(machine.interface) if has_real_clock else None
        if backlog:
            machine.queue.resume(backlog, machine.scans)
        if polls_field:
            self.lose_field_inputs()

    # Requests and field inputs

    def submit(self, request: Request, generation: int | None = None) -> None:
        """Queues all of the request. `generation` is that of the program for which the client made it."""
        if self.mode is not _RUN:
            raise self.not_running()
        if generation is not None:
            if generation == self.generation - 1:
                refuse_if_moved(self._earlier_interface, self.machine.interface, request)
            else:
                self.require_generation(generation)
        if self._polls_field:
            refuse_field_writes(self.machine.interface, request)
        self.machine.submit(request, None if self.paused else self._unseen)

    def offer_field_inputs(self, readings: Request) -> None:
        """They replace the device's earlier ones that no scan has taken. Unlike a client's request they wait through
        STOP, so that the first scan afterwards does not take a stale value for a good one."""
        self._field_inputs[readings.client] = readings

    def lose_field_inputs(self) -> None:
        """Nothing polls the devices, so the next scan finds all their inputs bad."""
        lost = lost_field_inputs(self.machine.interface)
        self._field_inputs = {lost.client: lost}

    def _queue_field_inputs(self) -> None:
        offered, self._field_inputs = self._field_inputs, {}
        for readings in offered.values():
            with suppress(Refused):  # the program has changed, and the next poll mends that
                if readings.writes:
                    self.machine.submit(readings)

    # Scans

    def scan(self) -> list[Request]:
        """Runs one scan, and gives the requests that it completed. Raises `ControllerFault` if the scan fails."""
        if self.mode is not _RUN:
            raise self.not_running()
        if self._field_inputs:
            self._queue_field_inputs()
        machine = self.machine
        if self._calendar_scan and machine.scans + 1 >= self._calendar_scan:
            self._follow_calendar()
        try:
            if not machine.queue.waiting:
                machine.run(1)
                if machine.alarm_tap.taken:
                    self._report_alarms()
                return []
            scan = machine.scans + 1
            parts, completed = machine.take(scan, None if self.paused else self._unseen)
            machine.run(1, parts)
        except ControllerFault as fault:
            self._scan_failed(fault)
            raise
        if parts:
            self._on_event(Taken(scan, parts))
        if machine.alarm_tap.taken:
            self._report_alarms(scan, parts)
        return completed

    def step(self, scans: int) -> None:
        """Runs so many scans. Once nothing waits to be taken, the rest run in one call of the native code."""
        if self.mode is not _RUN:
            raise self.not_running()
        machine = self.machine
        while scans and (machine.queue.waiting or self._field_inputs):
            self.scan()
            scans -= 1
        if scans and not (self._calendar_scan or machine.loops or scans > _SCANS_BETWEEN_REPORTS):
            machine.runner(scans)  # only a loop can make a scan fail
            if machine.alarm_tap.taken:
                self._report_alarms()
        else:
            self._run_idle(scans)

    def scans_with_no_input(self) -> int:
        """How many of the next scans a driver may run by calling the code itself, if it takes the alarms' changes."""
        if self.mode is not _RUN or self.machine.queue.waiting or self._field_inputs:
            return 0
        return max(self._calendar_scan - self.machine.scans - 1, 0) if self._calendar_scan else sys.maxsize

    def take_alarm_changes(self) -> None:
        machine = self.machine
        machine.alarm_tap.taker(machine.interface, memoryview(machine.memory))()
        self._report_alarms()

    def _run_idle(self, scans: int) -> None:
        while self._calendar_scan and scans > (before := self._calendar_scan - self.machine.scans - 1):
            self.repeat(before, ())
            scans -= before
            self._follow_calendar(scans_ahead=scans)
        if scans:
            self.repeat(scans, ())

    def repeat(self, scans: int, parts: Sequence[Request]) -> None:
        """Runs scans of a recording. The first takes `parts` as they are: the queue had its say in the recorded run."""
        machine = self.machine
        if scans <= _SCANS_BETWEEN_REPORTS:
            self._repeat(machine.run, scans, parts)
        elif machine.interface.alarms:
            self._repeat(machine.run, _SCANS_BETWEEN_REPORTS, parts)
            self._repeat_with_alarms(scans - _SCANS_BETWEEN_REPORTS)
        else:
            self._repeat(machine.run_long, scans, parts)

    def _repeat_with_alarms(self, scans: int) -> None:
        with self.reporting_piles():
            self._repeat(self.machine.run_long, scans, ())

    @contextmanager
    def reporting_piles(self) -> Iterator[None]:
        """In here, the changes of a chattering alarm are reported while the code runs, so that they do not pile up."""
        self.machine.alarm_tap.on_pile = self._report_alarms
        try:
            yield
        finally:
            self.machine.alarm_tap.on_pile = None

    def _repeat(self, run: Callable[[int, Sequence[Request]], None], scans: int, parts: Sequence[Request]) -> None:
        first = self.machine.scans + 1
        try:
            run(scans, parts)
        except ControllerFault as fault:
            self._report_alarms(first, parts)
            self._scan_failed(fault)
            raise
        if parts:
            self._on_event(Taken(first, list(parts)))
        if self.machine.alarm_tap.taken:
            self._report_alarms(first, parts)

    def _report_alarms(self, scan: int = 0, parts: Sequence[Request] = ()) -> None:
        for report in take_reports(self.machine, self.calendar, scan, parts):
            self._on_event(report)

    def _scan_failed(self, fault: ControllerFault) -> None:
        if self._stops_on_fault:
            self.enter(Mode.FAULT, FaultCode.LOOP_BUDGET, str(fault))

    # The mode and the manual clock

    def command(self, command: ModeCommand, client: str) -> bool:
        """Says whether the mode changed."""
        if (wanted := mode_after(command, self.mode, self.not_running())) is self.mode:
            return False
        self.enter(wanted, client=client)
        return True

    def enter(self, mode: Mode, fault: FaultCode = FaultCode.NONE, reason: str = "", client: str = "") -> None:
        """Sets the mode with no questions, as for a fault that only the driver can see, such as a stall.
        Leaving RUN drops the waiting requests and the ordered steps, so that no old command fires after a stop."""
        self.mode, self.fault, self.reason = mode, fault, reason
        if mode is not Mode.RUN:
            self.machine.queue.clear()
            self._last_ordered_scan = 0
        self._on_event(ModeChanged(self.machine.scans + 1, mode, reason, client))

    def not_running(self) -> Refused:
        """The answer to what needs RUN."""
        why = f": {self.reason}" if self.reason else ""
        return Refused(Reason.STATE, f"the controller is in {self.mode.name}{why}")

    @property
    def runs_freely(self) -> bool:
        """Whether a scan is due in every cycle."""
        return self.mode is Mode.RUN and not self.paused

    def pause(self, paused: bool, client: str = "") -> None:
        """Going back to the real clock drops the ordered steps."""
        if paused != self.paused:
            self.note_action("pause" if paused else "resume", client)
        self.paused = paused
        if not paused:
            self._last_ordered_scan = 0

    def order_steps(self, scans: int, client: str = "") -> int:
        """Gives the scan up to which the driver is to run, at its own pace. Orders that are not yet run add up."""
        if self.mode is not Mode.RUN:
            raise self.not_running()
        if not self.paused:
            raise Refused(Reason.STATE, "stepping needs the manual clock: pause first, or start with --clock manual")
        self._last_ordered_scan = max(self._last_ordered_scan, self.machine.scans) + scans
        if scans:
            self.note_action(f"step {scans}", client)
        return self._last_ordered_scan

    def note_action(self, action: str, client: str) -> None:
        self._on_event(Acted(self.machine.scans + 1, action, client))

    # The calendar

    def set_time(self, setting: TimeSetting, client: str = "") -> None:
        """The next scan finds the calendar one cycle past the time that was set."""
        self.set_calendar(setting.applied_to(self.calendar or CalendarClock(), self.machine.time), client)

    def set_calendar(self, calendar: CalendarClock, client: str = "") -> None:
        self.calendar = calendar
        self._follow_calendar(client)

    def _follow_calendar(self, client: str = "", scans_ahead: int = 0) -> None:
        machine, cycle, self._calendar_scan = self.machine, self.machine.interface.cycle, 0
        if self.calendar and machine.calendar_offset is not None:
            self.shift_calendar(self.calendar.offset_at(machine.time + cycle), client)
            if (until := self.calendar.next_look(machine.time + cycle, scans_ahead * cycle)) is not None:
                self._calendar_scan = machine.scans - (machine.time - until) // cycle

    def shift_calendar(self, offset: int, client: str) -> None:
        if self.machine.calendar_offset not in (None, offset):
            self.machine.shift_calendar(offset)
            self._on_event(CalendarSet(self.machine.scans + 1, offset, client))

    # Forces

    def force(self, force: Force, client: str) -> None:
        """Pins or releases a signal at once, in any mode. The machine must have its `forcing_code`."""
        self.machine.force(force)
        self._on_event(Forced(self.machine.scans + 1, force, client))

    def inject(self, fault: SignalFault, signal: Signal, client: str) -> None:
        """Freezes a signal or makes it bad, as a force that `clear_faults` releases. Faults on one signal add up."""
        force = fault.as_force(signal, self.machine.memory, self._injected.get(signal))
        self.force(force, client)
        self._injected[signal] = force

    def clear_faults(self, client: str) -> bool:
        """Says whether there were any."""
        had_faults = bool(self._injected)
        while self._injected:
            self.force(Force(self._injected.popitem()[0]), client)
        return had_faults

    def require_generation(self, generation: int) -> None:
        """Refuses what was made for another program. A force, for one, names a place in that program's memory."""
        if generation != self.generation:
            raise Refused(Reason.STATE, "the program has just changed; try again")

    # Online change

    def load(
        self, new: Machine, moves: Iterable[Move], client: str, conversions: Iterable[Carry] = ()
    ) -> dict[Request, Refused]:
        """Goes on with another program from the next scan. `moves` and `conversions` carry the state into its memory.

        Waiting requests stay, but for those that the new program would read differently. Gives those, with the reason.
        """
        old = self.machine
        if old.forces:
            raise Refused(Reason.STATE, f"release the forced signals first: {', '.join(old.forces)}")
        carry_over(moves, old.memory, new.memory)
        adjustments = [outcome for each in conversions if (outcome := each.run(old.memory, new.memory))]
        new.take_queue_of(old)
        dropped = {}
        for item in list(new.queue.waiting):
            try:
                item.writes, adjusted = carried_writes(old.interface, new.interface, item.rest())
                adjustments += adjusted
            except Refused as refusal:
                new.queue.remove(item)
                dropped[item.request] = refusal
        self.machine, self._earlier_interface, self._injected = new, old.interface, {}
        self._unseen = self._unseen and UnseenWrites(new.interface, self._unseen)
        self.generation += 1
        if self._polls_field:
            self._lose_new_field_inputs({tag.name for tag in old.interface.tags if tag.device_name})
        reasons = tuple(map(str, dropped.values()))
        stamp = stamp_of(old, self.calendar) if old.interface.alarms else Stamp()
        self._on_event(Loaded(new.scans + 1, self.generation, client, tuple(adjustments), reasons, stamp))
        self._follow_calendar()
        return dropped

    def _lose_new_field_inputs(self, polled_before: set[str]) -> None:
        """An input is bad until its first poll. So is one that was about to be marked bad in the old program."""
        interface = self.machine.interface
        waiting = self._field_inputs.pop(NOT_POLLED, Request())
        lost = lost_field_inputs(interface, but_for=polled_before - {write.tag for write in waiting.writes})
        self._field_inputs = {lost.client: lost, **self._field_inputs}  # first, so that any real reading wins

    # State

    def retained(self, unanswered: Container[Request] = ()) -> tuple[Image, Backlog]:
        """What a warm start needs. A client that got no answer will try again, so its request is left out."""
        machine = self.machine
        return machine.copy_of_unforced_memory(), machine.queue.backlog(machine.scans, unless=unanswered)

    def checkpoint(self) -> None:
        machine = self.machine
        forced = tuple(machine.forces.values()), machine.unforced_bytes()
        self._on_event(Checkpoint(machine.scans, machine.copy_of_memory(), *forced, self.mode, self.reason))

    def snapshot(self) -> Snapshot:
        machine = self.machine
        return Snapshot(
            machine.layout,
            machine.unforced_memory(),
            tuple(machine.forces.values()),
            dict(self._injected),
            copy.deepcopy(machine.queue),
            dict(self._field_inputs),
            self.mode,
            self.fault,
            self.reason,
            self.calendar,
        )

    def restore(self, snapshot: object, client: str) -> None:
        """The scan count and logic time go back too. Whether the core is paused is the driver's affair, and stays."""
        machine = self.machine
        if not isinstance(snapshot, Snapshot) or snapshot.layout != machine.layout:
            raise PlcError("this is not a snapshot of this program")
        self.checkpoint()  # no later one depends on the scans that are undone
        self.replace_memory(snapshot.memory)
        for force in snapshot.forces:
            self.force(force, client)
        if (snapshot.mode, snapshot.fault, snapshot.reason) != (self.mode, self.fault, self.reason):
            self.enter(snapshot.mode, snapshot.fault, snapshot.reason, client)
        machine.queue = copy.deepcopy(snapshot.queue)
        self._injected, self._field_inputs = dict(snapshot.injected), dict(snapshot.field_inputs)
        self.calendar = snapshot.calendar
        self._follow_calendar()

    def replace_memory(self, memory: bytes) -> None:
        """Ends all forces, and drops the ordered steps, which counted from the old scan number."""
        next_scan = self.machine.scans + 1
        self.machine.set_state(memory, ())
        self._injected, self._last_ordered_scan = {}, 0
        self._on_event(Restored(next_scan, memory))
