"""All that a server sees of the controller: published images, the write queue, and the supervisor for its notes."""

from __future__ import annotations

import asyncio
import os
import pickle
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from plc.core.calendar import CalendarClock
from plc.core.faults import ReplyFaults
from plc.core.registers.system_block import System
from plc.core.requests import FaultCode, Mode, Reason, Refused, Request
from plc.host import deadlines, messages
from plc.host.alarm_feed import AlarmFeed
from plc.host.board import Board
from plc.host.caller import Caller
from plc.host.heartbeats import BEAT_SECONDS, SLOTS, STALL_REASON, SUPERVISOR, Silence, parts_up
from plc.host.log_lines import log_directly
from plc.host.messages import Askable, Frame, Result
from plc.host.options import RunOptions
from plc.host.roles import ProcessRole
from plc.host.stale_inputs import StaleInputs
from plc.model.datatypes import Buffer, Quality
from plc.model.program import Interface
from plc.model.program.members import members_of, require_system
from plc.model.values import SECOND

_NOTES_A_PERIOD = 10
_PIECE_WAIT = 500_000_000  # nanoseconds
_MOST_UNSENT_NOTES = 1_000_000  # bytes, for a supervisor that has hung
_STATUS_SECONDS = 1.0
_TIMER_STEP = 0.001  # seconds; a timer may fire that much early

SupervisorCaller = Caller[messages.SupervisorToServer, messages.ServerToSupervisor]
ScanCaller = Caller[messages.ScanToServer, messages.ServerToScan]


def leave(channel_error: str = "") -> None:
    """A server without its controller has nothing true to show."""
    if channel_error:
        log_directly(f"error: a server got {channel_error}")
    os._exit(1 if channel_error else 0)


def shown_memory(interface: Interface, memory: Buffer, frame: Frame) -> Buffer:
    """With the tags of whatever does not run as the frame has them."""
    if not members_of(interface):
        return memory if frame.mode is Mode.RUN else bytes(frame.image) + memory[len(frame.image) :]
    return require_system(interface).with_shown_tags(memory, frame.image)


class Link:
    interface: Interface
    _published: Frame
    _frame: Frame  # as clients are to see it

    def __init__(
        self,
        role: ProcessRole,
        options: RunOptions,
        scan: socket.socket,
        supervisor: SupervisorCaller,
        board: memoryview,
    ) -> None:
        self.options, self.supervisor, self.board = options, supervisor, board
        self.generation = -1
        self.faults, self.alarms = ReplyFaults(), AlarmFeed(self)
        self.on_frame: Callable[[Frame], None] = lambda frame: None
        self.on_program: Callable[[], None] = lambda: None
        self.on_calendar: Callable[[messages.NewCalendar], None] = lambda news: None
        self.calendar = CalendarClock()
        self.on_probes_set: Callable[[messages.ProbesSet], None] = lambda confirmation: None
        self.on_probe_sample: Callable[[messages.ProbeSample], None] = lambda sample: None
        self.last_duty: Callable[[], Awaitable[None]] | None = None  # the field process has outputs to leave safe
        self.on_gap: Callable[[int], None] = lambda nanoseconds: None  # the time between two beats
        self._beat_seconds = BEAT_SECONDS
        self.started = asyncio.Event()
        self.scan: ScanCaller = Caller(scan, messages.SCAN_TO_SERVER, self._receive, self.end)
        self._role, self._loop = role, asyncio.get_running_loop()
        self._beat_at = 0  # or 0 until it serves
        self._scan_silence, self._supervisor_silence = (
            Silence(board, Board.SCAN_BEAT),
            Silence(board, SLOTS[SUPERVISOR]),
        )
        self._stale_inputs: StaleInputs | None = None
        self._ending: asyncio.Task[None] | None = None
        self._status = messages.StatusReport({}, {}, {}, [])
        self._next_program: messages.NewProgram | None = None
        self._stalled = False
        self._scans = 0
        self._refusals: list[tuple[str, str]] = []
        self._refused = 0
        self._clients: dict[int, str] = {}
        self._clients_changed = True
        self.scan.tell(messages.Follow(keeps_history=role is ProcessRole.WEB))
        self._next_tick = self._loop.call_later(BEAT_SECONDS, self._tick)

    def frame(self) -> Frame:
        """The newest, so that a read follows a write that another server has answered. May change `interface`."""
        board = self.board
        scans, serial = board[Board.SCANS], board[Board.SERIAL]  # in this order, the count is of no later frame
        while serial > self._frame.serial:
            # A large frame comes in pieces, each sent when the one before has been read.
            if not (
                self.scan.poll() or deadlines.wait([self.scan.channel], [], 0 if self._stalled else _PIECE_WAIT)[0]
            ):
                break
        else:
            self._scans = scans
        if self._stale_inputs:
            self._review_inputs(self._stale_inputs)
        return self._frame

    @property
    def has_overdue_inputs(self) -> bool:
        """Whether `frame` shows the polled inputs as bad because no scan has read them."""
        return self._stale_inputs is not None and self._stale_inputs.quality is Quality.BAD

    def system(self, frame: Frame) -> System:
        """Its scan count is one for which `frame` holds, and stays until the next call of `frame`."""
        board = self.board
        scans = max(self._scans, frame.scan) if frame.serial == self._frame.serial else frame.scan
        times = (-(-board[Board.SCAN_TIME] // 1000), board[Board.WORST_LATENESS] // 1000)
        return System(frame.mode, frame.fault, scans, board[Board.LATE_SCANS], *times)

    def as_shown(self, memory: Buffer, frame: Frame) -> Buffer:
        """Probed memory, with the tags as other clients see them and with no stale quality."""
        if self._stale_inputs:
            memory = self._stale_inputs.marked_memory(memory, frame.mode)
        return shown_memory(self.interface, memory, frame)

    def submit(self, request: Request) -> asyncio.Future[int]:
        """Gives the scan that took it, or raises `Refused`."""
        return self.ask(messages.Submit(request, self.generation))

    def ask(self, question: Askable[messages.ServerToScan, Result]) -> asyncio.Future[Result]:
        """Asks the scan. While that is stalled, the question is refused at once."""
        if not self._stalled:
            return self.scan.ask(question)
        refused = asyncio.get_running_loop().create_future()
        refused.set_exception(self._stall_refusal())
        return refused

    async def status(self) -> messages.StatusReport:
        """The last one known, if the supervisor does not answer: that is when the metrics matter most."""
        if parts_up(self.board)[SUPERVISOR]:
            with suppress(TimeoutError, Refused):
                self._status = await asyncio.wait_for(self.supervisor.ask(messages.GetStatus()), _STATUS_SECONDS)
        return self._status

    def begin_beating(self) -> None:
        self._beat_at = time.perf_counter_ns()
        self.beat()

    def set_beat(self, seconds: float) -> None:
        self._next_tick.cancel()
        self._beat_seconds, self._next_tick = seconds, self._loop.call_later(0, self._tick)

    def beat(self) -> int:
        """Shows that the server is at work, and gives the time. Long work may call it between its steps."""
        now = time.perf_counter_ns()
        if before := self._beat_at:
            self._beat_at = self.board[SLOTS[self._role]] = now
            self.on_gap(now - before)
        return now

    def end(self, channel_error: str = "") -> None:
        async def do_last_duty(duty: Callable[[], Awaitable[None]]) -> None:
            try:
                await duty()
            finally:
                leave(channel_error)

        if not self.last_duty:
            leave(channel_error)
        elif not self._ending:
            self._ending = self._loop.create_task(do_last_duty(self.last_duty))

    def note_refusal(self, client: str, reason: str) -> None:
        self._refused += 1
        if len(self._refusals) < _NOTES_A_PERIOD:
            self._refusals.append((client, reason[:500]))

    def note_client(self, owner: object, description: str | None) -> None:
        """With no description, the client has left."""
        self._clients.pop(id(owner), None)
        self._clients.update({id(owner): description} if description else {})
        self._clients_changed = True

    def log(self, text: str) -> None:
        if self.supervisor.channel.closed:
            log_directly(text)
        else:
            self.note(messages.Log(text))

    def note(self, message: messages.Log | messages.DevicesChanged) -> None:
        """Tells the supervisor, unless that has long stopped reading."""
        if len(self.supervisor.channel.unsent) < _MOST_UNSENT_NOTES:
            self.supervisor.tell(message)

    def _receive(self, message: messages.ScanToServer) -> None:
        match message:
            case Frame():
                self._published = self._frame = message
                self._stalled = False
                if program := self._next_program:
                    self._take_program(program)
                if stale := self._stale_inputs:
                    stale.review(message, message.scan, time.perf_counter_ns())
                    self._frame = stale.marked(message)
                if program:
                    self.on_program()
                    self.started.set()
                self.on_frame(self._frame)
            case messages.ProbeSample():
                self.on_probe_sample(message)
            case messages.ProbesSet():
                self.on_probes_set(message)
            case messages.NewProgram():
                self._next_program = message
            case messages.NewCalendar():
                self.calendar = message.calendar
                self.on_calendar(message)
            case _:
                assert_never(message)

    def _take_program(self, program: messages.NewProgram) -> None:
        self.generation, self.interface = program.generation, pickle.loads(program.pickled_interface)
        self._next_program = None
        # The field process compares its readings with what the scan really has.
        shows_polled_inputs = self.options.field and self.interface.devices and self._role is not ProcessRole.FIELD
        self._stale_inputs = StaleInputs(self.interface, self.board) if shows_polled_inputs else None

    def _review_inputs(self, stale: StaleInputs) -> None:
        frame = self._published
        if not self._stalled and stale.review(frame, max(self._scans, frame.scan), time.perf_counter_ns()):
            self._frame = replace(stale.marked(frame), time=time.time())
            self.on_frame(self._frame)

    def _stall_refusal(self) -> Refused:
        advice = "The scan does not answer; if that lasts, restart the controller"
        return Refused(Reason.STATE, f"the controller is in FAULT: {self._frame.reason}. {advice}")

    def _tick(self) -> None:
        now, options = self.beat(), self.options
        self._next_tick = self._loop.call_later(self._seconds_to_next_tick(now), self._tick)
        if self.started.is_set() and not self._stalled:
            if self._scan_has_stalled(now):
                self._show_stall()
            elif self._stale_inputs:
                self.frame()
        if self._supervisor_silence.measure(now) > options.hang_timeout:
            self.supervisor.fail_all(Refused(Reason.STATE, "the supervisor does not answer"))
        if len(self.supervisor.channel.unsent) < _MOST_UNSENT_NOTES:
            self._send_notes()

    def _seconds_to_next_tick(self, now: int) -> float:
        """Subscribers must hear that inputs are stale when they are, and not up to a beat later."""
        left = self._stale_inputs.turn_bad_at() - now if self._stale_inputs else 0
        return min(self._beat_seconds, left / SECOND + _TIMER_STEP) if left > 0 else self._beat_seconds

    def _scan_has_stalled(self, now: int) -> bool:
        """With no scan due, nothing is lost by a delay, so only a long silence counts."""
        silent, deadline, options = self._scan_silence.measure(now), self.board[Board.DEADLINE], self.options
        return now - deadline > options.watchdog if deadline else silent > max(options.watchdog, options.hang_timeout)

    def _send_notes(self) -> None:
        if self._refusals:
            self.supervisor.tell(messages.RequestsRefused(self._refused, self._refusals))
            self._refusals, self._refused = [], 0
        if self._clients_changed:
            self.supervisor.tell(messages.ClientsChanged(list(self._clients.values())))
            self._clients_changed = False

    def _show_stall(self) -> None:
        """The scan cannot say that it has stalled, so each server says it. The scan agrees when it wakes."""
        frame = self.frame()
        self.board[Board.STALL_SEEN], self._stalled = 1, True
        if frame.mode is not Mode.FAULT:
            image, reason = self.interface.safe_image(frame.image), STALL_REASON
            self._frame = replace(
                frame, time=time.time(), image=image, mode=Mode.FAULT, fault=FaultCode.STALLED, reason=reason
            )
        self.scan.fail_all(self._stall_refusal())
        self.on_frame(self._frame)
