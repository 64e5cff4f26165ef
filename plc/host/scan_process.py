"""The scan process: wait for the deadline, take writes, run the program, publish."""

from __future__ import annotations

import gc
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from plc.backend.llvm.native import NativeCode
from plc.core.admission import refuse_field_writes, refuse_if_moved
from plc.core.machine import Machine, check_request
from plc.core.queue import Backlog
from plc.core.requests import ControllerFault, FaultCode, Force, Mode, Reason, Refused, Request
from plc.core.state import Move, carry_over
from plc.host import deadlines
from plc.host.board import Board
from plc.host.options import RunOptions
from plc.host.publisher import Asker, Publisher
from plc.model.program import Interface
from plc.model.values import SECOND

_CHECKSUM_EVERY = 100  # scans
_STEPPING_BETWEEN_POLLS = SECOND // 500
_IDLE = SECOND // 20


@dataclass
class Loadable:
    """A program as the scan process gets it."""

    generation: int
    interface: Interface
    memory: bytes
    object_file: bytes
    loops: Sequence[str]

    def machine(self) -> Machine:
        return Machine(self.interface, self.memory, NativeCode(self.object_file), self.loops)


class ScanLoop:
    def __init__(self, program: Loadable, options: RunOptions, out: Publisher, board: memoryview) -> None:
        self.options, self.out, self.board = options, out, board
        self.machine, self.generation = program.machine(), program.generation
        self.earlier = program.interface  # of the program before, for which requests may be on their way
        self.askers: dict[Request, Asker] = {}
        self.inputs: dict[str, Request] = {}  # each field device's newest
        self.steps: deque[tuple[Asker, int]] = deque()  # each with the scan that answers it
        self.parked: list[tuple[Asker, Force, str]] = []  # forces that wait for the forcing code
        self.timings: list[tuple[int, int, int]] = []
        self.deadline = 0
        self.running = True
        self._handlers = {name[3:]: getattr(self, name) for name in dir(self) if name.startswith("on_")}
        out.manual = options.manual

    def run(self, backlog: Backlog) -> None:
        self.machine.queue.resume(backlog, self.machine.scans)
        self.out.announce(self.machine, self.generation)
        gc.freeze()
        if self.options.priority:
            deadlines.lock_memory()
        self._restart_clock()
        if self.deadline:
            self._paced_scan()
        self.out.tell("ready", self.out.listener.getsockname())
        while self.running:
            if self.deadline:
                self._serve(self.deadline - deadlines.WAKE_EARLY - time.perf_counter_ns())
                self._check_watchdog()  # again, since a server may have refused what waits
                if self.deadline and time.perf_counter_ns() >= self.deadline - deadlines.WAKE_EARLY:
                    self._paced_scan()
            else:
                self._serve(0 if self.steps else _IDLE)
                self._take_steps()
            self.out.save(self.machine, self.askers, time.perf_counter_ns())
        self._finish()

    def _serve(self, longest: int) -> None:
        out = self.out
        writers = [peer for peer in out.peers if peer.channel.backlog]
        readable, writable = deadlines.wait([out.listener, *out.peers], writers, min(longest, _IDLE))
        self._check_watchdog()
        for peer in writable:
            out.flush(peer)
        for peer in readable:
            if peer is out.listener:
                out.accept()
                continue
            for kind, number, *args in peer.channel.receive():
                try:
                    self._handlers[kind]((peer, number), *args)
                except Refused as refusal:
                    out.answer((peer, number), refusal)
            if peer.channel.closed:
                self.running &= peer is not out.supervisor
                out.peers.remove(peer)
                peer.channel.socket.close()

    def _check_watchdog(self) -> None:
        behind = time.perf_counter_ns() - self.deadline
        if self.deadline and (behind > self.options.watchdog or self.board[Board.STALL_SEEN]):
            self._enter(Mode.FAULT, FaultCode.STALLED, f"the scan stalled: it fell {behind / SECOND:.1f} s behind")

    def _paced_scan(self) -> None:
        board, cycle = self.board, self.machine.interface.cycle
        started = deadlines.spin_until(self.deadline)
        lateness = board[Board.LATENESS] = started - self.deadline
        board[Board.WORST_LATENESS] = max(board[Board.WORST_LATENESS], lateness)
        board[Board.LATE_SCANS] += lateness >= cycle
        self.deadline = board[Board.DEADLINE] = self.deadline + cycle
        self._scan(started, lateness)

    def _take_steps(self) -> None:
        pause_at = time.perf_counter_ns() + _STEPPING_BETWEEN_POLLS
        while True:
            while self.steps and self.steps[0][1] <= self.machine.scans:
                self.out.acknowledge(self.steps.popleft()[0], self.machine.scans)
            if not self.steps or (now := time.perf_counter_ns()) > pause_at:
                return
            self._scan(now, 0)

    def _scan(self, started: int, lateness: int) -> None:
        machine, out = self.machine, self.out
        if self.inputs:
            self._queue_inputs()
        try:
            parts, completed = machine.scan()
        except ControllerFault as fault:
            self._enter(Mode.FAULT, FaultCode.LOOP_BUDGET, str(fault))
            return
        took = self.board[Board.SCAN_TIME] = time.perf_counter_ns() - started
        out.publish(machine, batched=out.manual)
        scan = machine.scans
        if parts:
            out.tell("taken", scan, parts)
        for request in completed:
            if asker := self.askers.pop(request, None):
                out.acknowledge(asker, scan)
        if self.options.record and scan % _CHECKSUM_EVERY == 0:
            out.tell("checkpoint", scan, bytes(machine.memory))
        if self.options.timing:
            self.timings.append((scan, lateness, took))
            if len(self.timings) * machine.interface.cycle >= SECOND // 4:
                self._send_timings()

    def _queue_inputs(self) -> None:
        inputs, self.inputs = self.inputs, {}
        for request in inputs.values():
            with suppress(Refused):  # the program has changed, and the next poll mends that
                if request.writes:
                    self.machine.submit(request)

    def _send_timings(self) -> None:
        self.out.tell("timings", self.timings)
        self.timings = []

    def _restart_clock(self) -> None:
        paced = self.out.mode is Mode.RUN and not self.out.manual
        if self.options.priority:
            # A long run of manual steps at real-time priority would starve the clients that wait for it.
            self.board[Board.PRIORITY] = deadlines.set_priority(self.options.priority if paced else 0)
        self.deadline = self.board[Board.DEADLINE] = time.perf_counter_ns() if paced else 0
        self.board[Board.STALL_SEEN] = 0

    def _enter(self, mode: Mode, fault: FaultCode = FaultCode.NONE, reason: str = "", client: str = "") -> None:
        out = self.out
        out.mode, out.fault, out.reason = mode, fault, reason
        self._restart_clock()
        out.publish(self.machine, changed=True)
        out.tell("mode", self.machine.scans, mode, reason, client)
        if mode is not Mode.RUN:
            for item in list(self.machine.queue.waiting):
                self.machine.queue.remove(item)
            for asker in (*self.askers.values(), *(asker for asker, _ in self.steps)):
                out.answer(asker, self._not_running())
            self.askers.clear()
            self.steps.clear()
            out.queue_changed()

    def _not_running(self) -> Refused:
        why = f": {self.out.reason}" if self.out.reason else ""
        return Refused(Reason.STATE, f"the controller is in {self.out.mode.name}{why}")

    def _finish(self) -> None:
        if self.timings:
            self._send_timings()
        self.out.save(self.machine, self.askers, 0, last=True)
        self.out.tell("checkpoint", self.machine.scans, bytes(self.machine.memory))
        channel = self.out.supervisor.channel
        while channel.backlog and not channel.closed and deadlines.wait([], [channel], 5 * SECOND)[1]:
            channel.flush()

    def on_follow(self, asker: Asker) -> None:
        self.out.follow(asker[0])

    def on_probe(self, asker: Asker, generation: int, probes: list[slice]) -> None:
        asker[0].probes = probes if generation == self.generation else []
        asker[0].channel.send("probing", generation, asker[0].probes)
        if asker[0].probes:
            self.out.probe(asker[0], self.machine)

    def on_request(self, asker: Asker, request: Request, generation: int) -> None:
        machine = self.machine
        if self.out.mode is not Mode.RUN:
            raise self._not_running()
        if generation != self.generation:
            refuse_if_moved(self.earlier, machine.interface, request)
        if self.options.field:
            refuse_field_writes(machine.interface, request)
        machine.submit(request)
        self.askers[request] = asker
        if self.out.manual:
            self._acknowledge_waiting()

    def _acknowledge_waiting(self) -> None:
        scans = self.machine.scans
        due = self.machine.queue.forecast(scans) if any(request.presses for request in self.askers) else {}
        for request, asker in self.askers.items():
            self.out.acknowledge(asker, due.get(request, scans + 1))
        self.askers.clear()

    def on_room(self, asker: Asker) -> None:
        self.out.answer(
            asker, {each.name: self.machine.queue.room(each.name) for each in self.machine.interface.selectors}
        )

    def on_inputs(self, _: Asker, request: Request) -> None:
        """They replace those that no scan has taken, and wait through STOP, so that no stale value passes for good."""
        self.inputs[request.client] = request

    def on_inputs_lost(self, _: Asker, request: Request) -> None:
        self.inputs = {request.client: request}

    def on_step(self, asker: Asker, scans: int) -> None:
        if self.out.mode is not Mode.RUN:
            raise self._not_running()
        if not self.out.manual:
            raise Refused(Reason.STATE, "stepping needs the manual clock: pause first, or start with --clock manual")
        self.steps.append((asker, (self.steps[-1][1] if self.steps else self.machine.scans) + scans))

    def on_clock(self, asker: Asker, manual: bool) -> None:
        if manual != self.out.manual:
            self.out.manual = manual
            self._restart_clock()
            self.out.publish(self.machine, changed=True)
            self._acknowledge_waiting()
            while self.steps:
                self.out.answer(self.steps.popleft()[0], Refused(Reason.STATE, "the real clock cut the steps short"))
        self.out.answer(asker, self.machine.scans)

    def on_mode(self, asker: Asker, wanted: str, client: str) -> None:
        mode = self.out.mode
        if mode is Mode.FAULT and wanted != "reset":
            raise Refused(Reason.STATE, f"{self._not_running()}. Only 'reset' leaves FAULT")
        after = {"run": Mode.RUN, "stop": Mode.STOP, "reset": Mode.STOP if mode is Mode.FAULT else mode}[wanted]
        if after is not mode:
            self._enter(after, client=client)
        self.out.answer(asker, after)

    def on_force(self, asker: Asker, generation: int, force: Force, client: str) -> None:
        if generation != self.generation:
            raise Refused(Reason.STATE, "the program has just changed; try again")
        if self.machine.forcing_code is None:
            self.out.tell("forcing_wanted")
            self.parked.append((asker, force, client))
            return
        self.machine.force(force)
        self.out.publish(self.machine, changed=True)
        self.out.tell("forced", self.machine.scans, force, client)
        self.out.answer(asker, self.machine.scans)

    def on_forcing_code(self, _: Asker, generation: int, object_file: bytes) -> None:
        if generation == self.generation and self.machine.forcing_code is None:
            self.machine.forcing_code = NativeCode(object_file)
            parked, self.parked = self.parked, []
            for asker, force, client in parked:
                self.on_force(asker, generation, force, client)

    def on_memory(self, asker: Asker) -> None:
        self.out.answer(asker, bytes(self.machine.memory))

    def on_stall(self, asker: Asker, nanoseconds: int) -> None:
        self.out.answer(asker, self.machine.scans)
        time.sleep(nanoseconds / SECOND)

    def on_load(self, asker: Asker, program: Loadable, moves: list[Move], new_inputs: Request) -> None:
        old = self.machine
        if old.forces or self.parked:
            raise Refused(Reason.STATE, f"release the forced signals first: {', '.join(old.forces)}")
        new = self.machine = program.machine()
        carry_over(moves, old.memory, new.memory)
        new.queue, self.generation, self.earlier = old.queue, program.generation, old.interface
        for item in list(new.queue.waiting):
            try:
                refuse_if_moved(old.interface, new.interface, item.request)
                check_request(new.interface, item.request)
            except Refused as refusal:
                new.queue.remove(item)
                if waiting := self.askers.pop(item.request, None):
                    self.out.answer(waiting, refusal)
        self.inputs = {new_inputs.client: new_inputs, **self.inputs}
        self.out.tell("loaded", new.scans, program.generation)
        self.out.announce(new, program.generation)
        self.out.answer(asker, new.scans)

    def on_saved(self, _: Asker, error: str) -> None:
        if error and self.out.mode is Mode.RUN:
            self._enter(Mode.FAULT, FaultCode.STATE_NOT_SAVED, error)
        self.out.saved(Refused(Reason.STATE, error) if error else None)

    def on_quit(self, _: Asker) -> None:
        self.running = False
