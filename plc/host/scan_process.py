"""The scan process: it drives one core by the wall clock, and between scans does what the other processes ask."""

from __future__ import annotations

import gc
import socket
import time
from typing import assert_never

from plc.backend.llvm.machine_code import llvm
from plc.backend.llvm.native import NativeCode
from plc.core.check_failures import CheckLog
from plc.core.engine import joined_code, make_machine
from plc.core.events import AlarmsChanged
from plc.core.machine import Machine
from plc.core.requests import ControllerFault, FaultCode, Mode, ModeCommand, Reason, Refused
from plc.core.system.core import SystemCore, make_core, require_members
from plc.host import deadlines, messages
from plc.host.acknowledgements import Acknowledgements
from plc.host.board import Board
from plc.host.channel import Channel
from plc.host.held_inputs import HeldInputs
from plc.host.log_lines import log_directly
from plc.host.member_start import start_members
from plc.host.pacer import Pacer
from plc.host.peers import Peers, ServerChannel, SupervisorChannel
from plc.host.publisher import Publisher
from plc.host.safe_outputs import StandIn, ensure_safe_outputs, run_without_a_loop
from plc.host.scan_reporter import ScanReporter
from plc.host.scan_sentry import FieldWatch, Hang, SupervisorWatch
from plc.host.timeless_tags import timeless_tags
from plc.host.wall_calendar import WallCalendar
from plc.model.diagnostics import PlcError
from plc.model.values import SECOND

_STEPPING_BETWEEN_POLLS = SECOND // 500
_LONGEST_WAIT = SECOND // 20
_WATCH_SUPERVISOR_EVERY = SECOND // 5
# Manual steps can outrun the supervisor and the disk, so they wait when either is this far behind.
_MOST_UNSENT_BYTES, _MOST_DISK_LAG = 4_000_000, SECOND // 2


def run_scan(connection: socket.socket, token: bytes, board: memoryview) -> None:
    supervisor: SupervisorChannel = Channel(connection, messages.SUPERVISOR_TO_SCAN)
    llvm()  # loads while the supervisor compiles
    while not (supervisor.closed or (received := supervisor.receive())):
        deadlines.wait([supervisor], [], SECOND)
    if not supervisor.closed:
        (start,) = received  # the supervisor sends nothing more until this has its answer
        assert isinstance(start, messages.StartScan)
        ScanProcess(start, Peers(supervisor, token), board).run(start)
    if supervisor.error:
        raise SystemExit(f"error: the supervisor sent the scan process {supervisor.error}")


def _machine(program: messages.CompiledProgram) -> Machine:
    program.interface.index_names()
    code = joined_code(program.interface, list(map(NativeCode, program.object_files)))
    return make_machine(program.interface, program.memory, code, program.loops, page_plan=program.page_plan)


class ScanProcess:
    def __init__(self, start: messages.StartScan, peers: Peers, board: memoryview) -> None:
        options = self._options = start.options
        self._peers, self._supervisor, self._board = peers, peers.supervisor, board
        self._reporter = ScanReporter(peers.supervisor, options, board)
        self._core = make_core(
            _machine(start.program),
            self._reporter.take,
            backlog=start.backlog,
            paused=options.manual,
            polls_field=options.field,
            has_real_clock=True,
        )
        self._reporter.begin(self._core)
        self._system = self._core if isinstance(self._core, SystemCore) else None
        self._checks = CheckLog(self._core.machine) if start.program.interface.watch.checks else None
        self._calendar = WallCalendar(self._core, options.start_time)
        self._pacer = Pacer(options, board)
        self._publisher = Publisher(self._core, peers.servers, board)
        self._held = HeldInputs(self._core)
        self._acknowledgements = Acknowledgements(
            self._core, peers.supervisor, self._held, keeps_state=options.state is not None
        )
        self._supervisor_watch, self._field_watch = (
            SupervisorWatch(board, options),
            FieldWatch(self._core, board, options),
        )
        self._hang: Hang | None = None
        self._stand_in = StandIn(board, options, log_directly)
        self._timeless = timeless_tags(self._core.machine) if options.state else None
        # What waits for the forcing code:
        self._parked_forces: list[tuple[ServerChannel, messages.SetForce]] = []
        self._parked_faults: list[messages.InjectSignalFault] = []
        self._is_running = True

    # The loop

    def run(self, start: messages.StartScan) -> None:
        pacer, board, wait, looked_at = self._pacer, self._board, self._peers.wait, 0
        board[Board.SCANS_AT_START] = self._core.machine.scans
        if self._system:
            try:
                self._system.load_plants(start.plants or {})
            except PlcError as error:
                self._fail_start(start, error)
                return
            for warning in start_members(self._system, start.options):
                self._supervisor.send(messages.Log(warning))
        mode, fault, reason, *_ = start.condition
        if mode is not Mode.RUN:
            self._core.enter(mode, fault, reason, "--resume" if start.options.start_mode is None else "--start-mode")
            self._reporter.send_events()
        self._publisher.announce()
        gc.freeze()
        if start.options.priority:
            deadlines.lock_memory()
        pacer.restart(self._core.runs_freely)
        if pacer.deadline:
            self._paced_scan()
        board[Board.SCAN_BEAT] = time.perf_counter_ns()
        self._supervisor.send(start.answer(self._peers.listener.getsockname()))
        while self._is_running:
            if pacer.deadline:
                if pacer.deadline >= self._calendar.due and pacer.time_to_spare() < _LONGEST_WAIT:
                    self._follow_calendar()  # now, since after the sleep it could make the scan late
                spare = pacer.time_to_spare()
                readable = wait(spare if spare < _LONGEST_WAIT else _LONGEST_WAIT)
                # The caches are cold after each sleep, so on the usual path every call counts.
                if readable or not pacer.is_simply_due():
                    self._serve(readable)
                    self._check_watchdog()  # again, since a server may meanwhile have refused what it had sent
                    if pacer.deadline and pacer.is_simply_due():
                        self._paced_scan()
                else:
                    self._paced_scan()
            elif self._acknowledgements.steps and not (
                self._is_ahead_of_supervisor() or self._publisher.is_ahead_of_history()
            ):
                self._serve(wait(0))
                self._take_steps()
            else:
                self._serve(wait(_STEPPING_BETWEEN_POLLS if self._acknowledgements.steps else _LONGEST_WAIT))
            now = board[Board.SCAN_BEAT] = time.perf_counter_ns()
            if now - looked_at >= _WATCH_SUPERVISOR_EVERY:
                looked_at = now
                self._watch_supervisor(now)
            if self._reporter.alarms.lost and not self._reporter.alarms.is_full:
                self._reporter.alarms.make_up(self._core)
            if self._options.state:
                self._acknowledgements.save_if_due(now)
        self._finish()

    def _fail_start(self, start: messages.StartScan, error: PlcError) -> None:
        """It waits to be ended, or its own end could be reported in place of the error."""
        self._supervisor.send(start.fail(PlcError(str(error))))
        self._peers.flush_supervisor(patience=5 * SECOND)
        while not self._supervisor.closed:
            self._supervisor.receive()
            deadlines.wait([self._supervisor], [], SECOND)

    def _finish(self) -> None:
        self._peers.close_servers()  # which has the field process write the safe values
        if self._supervisor.closed:
            deadlines.set_priority(0)
            run_without_a_loop(
                ensure_safe_outputs(self._board, self._core.machine.interface, self._options, log_directly)
            )
            return
        if self._checks:
            self._log_checks(self._checks, is_last=True)
        self._acknowledgements.save_last()
        self._reporter.finish(self._core)
        self._peers.flush_supervisor(patience=5 * SECOND)

    def _is_ahead_of_supervisor(self) -> bool:
        if len(self._supervisor.unsent) > _MOST_UNSENT_BYTES or self._reporter.alarms.is_full:
            return True
        beat = self._board[Board.DISK_BEAT]
        return bool(beat) and time.perf_counter_ns() - beat > _MOST_DISK_LAG

    def _watch_supervisor(self, now: int) -> None:
        hang = self._hang = self._supervisor_watch.look(now)
        if hang:
            if self._core.mode is Mode.RUN:
                self._core.enter(Mode.FAULT, *hang)
                self._mode_changed()
            self._acknowledgements.give_up_waiting(hang.reason)
        is_alone = hang is not None and hang.fault is FaultCode.SUPERVISOR_STALLED
        self._stand_in.look(now, self._core.machine.interface, is_alone)

    def _serve(self, readable: list[SupervisorChannel | ServerChannel]) -> None:
        self._check_watchdog()
        for channel in readable:
            if isinstance(channel, ServerChannel):
                for request in channel.receive():
                    self._from_server(channel, request)
                if channel.closed:
                    self._peers.drop(channel)
                    self._held.lose(channel)
            else:
                for order in channel.receive():
                    self._from_supervisor(order)
                self._is_running &= not channel.closed

    def _check_watchdog(self) -> None:
        if (behind := self._pacer.stalled_for()) is not None:
            if self._core.mode is not Mode.FAULT:
                reason = f"the scan stalled: it fell {behind / SECOND:.1f} s behind"
                self._core.enter(Mode.FAULT, FaultCode.STALLED, reason)
            self._mode_changed()

    def _paced_scan(self) -> None:
        if self._field_watch.shortest_timeout:
            self._field_watch.look(time.perf_counter_ns())
        if self._pacer.deadline >= self._calendar.due:
            self._follow_calendar()
        self._scan(*self._pacer.await_deadline(self._core.machine.interface.cycle))

    def _follow_calendar(self) -> None:
        self._calendar.follow(self._pacer.deadline)
        self._publisher.publish_calendar()

    def _take_steps(self) -> None:
        core, poll_at = self._core, time.perf_counter_ns() + _STEPPING_BETWEEN_POLLS
        if self._field_watch.shortest_timeout:
            self._field_watch.look(time.perf_counter_ns())
        has_alarms = bool(core.machine.interface.alarms)
        while self._acknowledgements.steps:
            for _ in range(self._acknowledgements.steps[0].result - core.machine.scans):
                is_held = (now := time.perf_counter_ns()) > poll_at or (has_alarms and self._reporter.alarms.is_full)
                if is_held or not self._scan(now, 0):
                    return
            self._acknowledgements.stepped_to(core.machine.scans)

    def _scan(self, started: int, lateness: int) -> bool:
        """Says whether the scan ran to its end."""
        try:
            completed = self._core.scan()
        except ControllerFault:
            self._mode_changed()
            return False
        took = self._board[Board.SCAN_TIME] = time.perf_counter_ns() - started
        if self._publisher.publish() and self._timeless and not self._acknowledgements.has_news:
            self._acknowledgements.has_news = self._timeless.have_changed()
        if self._timeless and self._reporter.events and type(self._reporter.events[-1]) is AlarmsChanged:
            self._acknowledgements.has_news = True  # an alarm can change with no change to a tag
        self._reporter.scanned(self._core, lateness, took)
        if completed:
            self._acknowledgements.completed(completed, self._core.machine.scans)
            if self._held.owed:
                self._held.completed(completed)
        if self._checks and self._checks.may_have_lines():
            self._log_checks(self._checks)
        if system := self._system:
            if system.has_changed_modes:
                self._member_changed(system)
            while system.machine.notes:
                self._supervisor.send(messages.Log(system.machine.notes.popleft()))
        return True

    def _log_checks(self, checks: CheckLog, is_last: bool = False) -> None:
        for line in checks.lines(is_last):
            self._supervisor.send(messages.Log(line))

    def _mode_changed(self) -> None:
        self._pacer.restart(self._core.runs_freely)
        self._show_change()
        if self._core.mode is not Mode.RUN:
            self._acknowledgements.refuse_all(self._core.not_running())

    def _member_changed(self, system: SystemCore) -> None:
        self._show_change()
        self._acknowledgements.refuse(system.dropped)
        system.dropped, system.has_changed_modes = {}, False

    def _show_change(self) -> None:
        self._held.queue_releases()
        self._publisher.publish(urgent=True)
        self._acknowledgements.condition_changed()
        self._reporter.send_events()

    # Messages from the servers

    def _from_server(self, server: ServerChannel, message: messages.ServerToScan) -> None:
        core = self._core
        try:
            match message:
                case messages.Submit():
                    core.submit(message.request, message.generation)
                    self._acknowledgements.await_scan(server, message)
                    if core.paused:
                        self._acknowledgements.acknowledge_queued()
                case messages.FieldInputs():
                    self._field_watch.take(message)
                case messages.Hold():
                    self._held.hold(server, message.tag, message.client)
                case messages.LetGo():
                    self._held.let_go(server, message.tag, message.needs_release)
                case messages.Step():
                    self._acknowledgements.await_steps(server, message, core.order_steps(message.scans, message.client))
                case messages.GetRoom():
                    queue, selectors = core.machine.queue, core.machine.interface.selectors
                    server.answer(message.answer({each.name: queue.room(each.name) for each in selectors}))
                case messages.Follow():
                    server.keeps_history = message.keeps_history
                    self._publisher.follow(server)
                case messages.SetProbes():
                    self._publisher.set_probes(server, message)
                case messages.SetPaused():
                    self._pause(message.paused, message.client)
                    server.answer(message.answer(core.machine.scans))
                case messages.SetMode():
                    self._set_mode(server, message)
                case messages.SetTime():
                    self._set_time(server, message)
                case messages.SetForce():
                    self._force(server, message)
                case _:
                    assert_never(message)
        except PlcError as refusal:
            assert isinstance(message, messages.Question)
            server.answer(message.fail(refusal))

    def _set_mode(self, server: ServerChannel, question: messages.SetMode) -> None:
        core = self._core
        if question.member:
            system = require_members(core)
            member = system.machine.interface.member(question.member)
            if system.command_member(member, question.command, question.client):
                self._member_changed(system)
            mode = system.member_mode(member)
            self._acknowledgements.await_save(server.answer, question, mode, f"{member.name} is in {mode.name}")
            return
        if self._hang and question.command is ModeCommand.RUN and core.mode is Mode.STOP:
            raise Refused(Reason.STATE, f"the controller cannot run, because {self._hang.reason}")
        if core.command(question.command, question.client):
            self._mode_changed()
        self._acknowledgements.await_save(server.answer, question, core.mode, f"the mode is {core.mode.name}")

    def _set_time(self, server: ServerChannel, question: messages.SetTime) -> None:
        self._calendar.set(question.setting, question.client)
        self._publisher.publish_calendar()
        self._core.note_action(f"set the calendar to {question.setting}", question.client)
        self._reporter.send_events()
        server.answer(question.answer(self._core.machine.scans))

    def _pause(self, paused: bool, client: str) -> None:
        if paused != self._core.paused:
            self._core.pause(paused, client)
            self._calendar.paused()
            self._pacer.restart(self._core.runs_freely)
            self._show_change()
            self._acknowledgements.acknowledge_queued()
            self._acknowledgements.refuse_steps(Refused(Reason.STATE, "the real clock cut the steps short"))

    def _force(self, server: ServerChannel, question: messages.SetForce) -> None:
        if self._can_force(question.generation):
            self._core.force(question.force, question.client)
            self._show_change()
            server.answer(question.answer(self._core.machine.scans))
        else:
            self._parked_forces.append((server, question))

    def _can_force(self, generation: int) -> bool:
        """A program's first force must wait while the supervisor compiles the forcing code."""
        self._core.require_generation(generation)
        if self._core.machine.forcing_code is None:
            self._supervisor.send(messages.ForcingCodeWanted())
        return self._core.machine.forcing_code is not None

    # Messages from the supervisor

    def _from_supervisor(self, message: messages.SupervisorToScan) -> None:
        core = self._core
        try:
            match message:
                case messages.StateSaved():
                    if message.error and core.mode is Mode.RUN:
                        core.enter(Mode.FAULT, FaultCode.STATE_NOT_SAVED, message.error)
                        self._mode_changed()
                    self._acknowledgements.saved(message.error)
                case messages.SwapProgram():
                    self._swap_program(message)
                case messages.ForcingCode():
                    self._take_forcing_code(message)
                case messages.GetState():
                    state = self._acknowledgements.state(durable=True)
                    self._supervisor.send_with(state.memory, message.answer((core.generation, state)))
                case messages.MakeCheckpoint():
                    self._reporter.record_checksum(core)
                    self._supervisor.send(message.answer(core.machine.scans))
                case messages.SendPastNotes():
                    self._reporter.send_notes()
                    self._supervisor.send(message.answer(None))
                case messages.InjectSignalFault():
                    self._inject(message)
                case messages.ClearSignalFaults():
                    if core.clear_faults(message.client):
                        self._show_change()
                    self._supervisor.send(message.answer(None))
                case messages.StallScan():
                    self._supervisor.send(message.answer(None))
                    time.sleep(message.nanoseconds / SECOND)
                case messages.NoteAction():
                    core.note_action(message.action, message.client)
                    self._reporter.send_events()
                case messages.Quit():
                    self._is_running = False
                case messages.StartScan():
                    raise PlcError("the scan has started already")
                case _:
                    assert_never(message)
        except PlcError as error:
            assert isinstance(message, messages.Question)
            self._supervisor.send(message.fail(error))

    def _swap_program(self, question: messages.SwapProgram) -> None:
        if self._parked_forces or self._parked_faults:
            raise Refused(Reason.STATE, "a signal is just being forced; release it first")
        if self._reporter.alarms.lost:
            self._reporter.alarms.make_up(self._core)
        dropped = self._core.load(_machine(question.program), question.moves, question.client, question.conversions)
        self._acknowledgements.refuse(dropped)
        if self._checks:
            self._log_checks(self._checks, is_last=True)
        self._checks = CheckLog(self._core.machine) if question.program.interface.watch.checks else None
        self._held.queue_releases()
        self._reporter.send_events()  # first, since a server that hears of the program asks the supervisor for it
        self._publisher.announce()
        self._field_watch.follow(question.program.interface)
        self._timeless = timeless_tags(self._core.machine) if self._timeless else None
        scans = self._core.machine.scans
        self._acknowledgements.await_save(self._supervisor.send, question, scans, "the new program is loaded")

    def _inject(self, question: messages.InjectSignalFault) -> None:
        if self._can_force(question.generation):
            self._core.inject(question.fault, question.signal, question.client)
            self._show_change()
            self._supervisor.send(question.answer(None))
        else:
            self._parked_faults.append(question)

    def _take_forcing_code(self, code: messages.ForcingCode) -> None:
        machine = self._core.machine
        if code.generation == self._core.generation and machine.forcing_code is None:
            machine.forcing_code = joined_code(
                machine.interface, list(map(NativeCode, code.object_files)), machine.code
            )
            while self._parked_forces:
                self._from_server(*self._parked_forces.pop(0))
            while self._parked_faults:
                self._from_supervisor(self._parked_faults.pop(0))
