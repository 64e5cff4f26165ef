"""All that a server sees of the controller: published images, the write queue, and the supervisor for its notes."""

from __future__ import annotations

import asyncio
import os
import pickle
import socket
import sys
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NamedTuple, assert_never

from plc.core.faults import ReplyFaults
from plc.core.requests import FaultCode, Mode, Reason, Refused, Request
from plc.host import deadlines, messages
from plc.host.board import Board
from plc.host.caller import Caller
from plc.host.messages import Askable, Frame, Result
from plc.host.options import RunOptions
from plc.model.program import Interface

_WATCHDOG_PERIOD = 0.1
_NOTES_A_PERIOD = 10
_PIECE_WAIT = 500_000_000  # nanoseconds

SupervisorCaller = Caller[messages.SupervisorToServer, messages.ServerToSupervisor]
ScanCaller = Caller[messages.ScanToServer, messages.ServerToScan]


class System(NamedTuple):
    """The system block."""

    mode: int
    fault_code: int
    scans: int
    late_scans: int
    scan_time_us: int
    worst_lateness_us: int


def leave(channel_error: str = "") -> None:
    """A server without its controller has nothing true to show."""
    if channel_error:
        print(f"error: a server got {channel_error}", file=sys.stderr, flush=True)
    os._exit(1 if channel_error else 0)


class Link:
    interface: Interface
    _frame: Frame

    def __init__(
        self, options: RunOptions, scan: socket.socket, supervisor: SupervisorCaller, board: memoryview
    ) -> None:
        self.options, self.supervisor, self.board = options, supervisor, board
        self.generation = -1
        self.faults = ReplyFaults()
        self.on_frame: Callable[[Frame], None] = lambda frame: None
        self.on_program: Callable[[], None] = lambda: None
        self.on_probes_set: Callable[[messages.ProbesSet], None] = lambda confirmation: None
        self.on_probe_sample: Callable[[messages.ProbeSample], None] = lambda sample: None
        self.on_stop: Callable[[], Awaitable[None]] = lambda: asyncio.sleep(0)  # at a clean stop of the field process
        self.started = asyncio.Event()
        self.scan: ScanCaller = Caller(scan, messages.SCAN_TO_SERVER, self._receive, leave)
        self._next_program: messages.NewProgram | None = None
        self._stalled = False
        self._scans = 0
        self._refusals: list[tuple[str, str]] = []
        self._refused = 0
        self._clients: dict[int, str] = {}
        self._clients_changed = True
        self.scan.tell(messages.Follow())
        asyncio.get_running_loop().call_later(_WATCHDOG_PERIOD, self._tick)

    def frame(self) -> Frame:
        """The newest, so that a read follows a write that another server has answered. May change `interface`."""
        board = self.board
        scans, serial = board[Board.SCANS], board[Board.SERIAL]  # in this order, the count is of no later frame
        while serial > self._frame.serial:
            # A large frame comes in pieces, each sent when the one before has been read.
            if not (
                self.scan.poll() or deadlines.wait([self.scan.channel], [], 0 if self._stalled else _PIECE_WAIT)[0]
            ):
                return self._frame
        self._scans = scans
        return self._frame

    def system(self, frame: Frame) -> System:
        """Its scan count is one for which `frame` holds, and stays until the next call of `frame`."""
        board = self.board
        scans = max(self._scans, frame.scan) if frame.serial == self._frame.serial else frame.scan
        times = (-(-board[Board.SCAN_TIME] // 1000), board[Board.WORST_LATENESS] // 1000)
        return System(frame.mode, frame.fault, scans, board[Board.LATE_SCANS], *times)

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
        self.supervisor.tell(messages.Log(text))

    def _receive(self, message: messages.ScanToServer) -> None:
        match message:
            case Frame():
                self._frame, self._stalled = message, False
                if self._next_program:
                    self._take_program(self._next_program)
                self.on_frame(self._frame)
            case messages.ProbeSample():
                self.on_probe_sample(message)
            case messages.ProbesSet():
                self.on_probes_set(message)
            case messages.NewProgram():
                self._next_program = message
            case _:
                assert_never(message)

    def _take_program(self, program: messages.NewProgram) -> None:
        self.generation, self.interface = program.generation, pickle.loads(program.pickled_interface)
        self._next_program = None
        self.on_program()
        self.started.set()

    def _stall_refusal(self) -> Refused:
        return Refused(Reason.STATE, f"the controller is in FAULT: {self._frame.reason}")

    def _tick(self) -> None:
        asyncio.get_running_loop().call_later(_WATCHDOG_PERIOD, self._tick)
        now, deadline = time.perf_counter_ns(), self.board[Board.DEADLINE]
        if deadline and now - deadline > self.options.watchdog and self.started.is_set() and not self._stalled:
            self._show_stall()
        if self._refusals:
            self.supervisor.tell(messages.RequestsRefused(self._refused, self._refusals))
            self._refusals, self._refused = [], 0
        if self._clients_changed:
            self.supervisor.tell(messages.ClientsChanged(list(self._clients.values())))
            self._clients_changed = False

    def _show_stall(self) -> None:
        """The scan cannot say that it has stalled, so each server says it. The scan agrees when it wakes."""
        frame = self.frame()
        if frame.mode is not Mode.RUN:
            return
        self.board[Board.STALL_SEEN], self._stalled = 1, True
        image, reason = self.interface.safe_image(frame.image), "the scan stalled"
        self._frame = replace(
            frame, time=time.time(), image=image, mode=Mode.FAULT, fault=FaultCode.STALLED, reason=reason
        )
        self.scan.fail_all(self._stall_refusal())
        self.on_frame(self._frame)
