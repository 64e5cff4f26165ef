"""Runs a trace on the real engine, through its write queue, as a test would. No run counts without this."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

from plc import ir
from plc.core.alarms.actions import describe_action
from plc.core.causes.wording import signal_text
from plc.core.engine import Engine
from plc.core.events import CoreEvent
from plc.core.field_inputs import PLANT
from plc.core.recording import counterexample
from plc.core.recording.file import Event
from plc.core.recording.recorder import Recorder
from plc.core.requests import ControllerFault, Refused, Request
from plc.core.system.core import make_core
from plc.ir.assembly import Build
from plc.ir.interpreter import Interpreter
from plc.model.datatypes import BOOL, Buffer, Quality, Value
from plc.model.moments import to_datetime
from plc.model.program import Program, Signal
from plc.model.program.members import members_of
from plc.proofs.claims import Claim, Input, Witness
from plc.proofs.freedoms import Actions, Freedom, Moment
from plc.proofs.player import Player, Trace
from plc.proofs.rig import Rig
from plc.proofs.workspace import Choice, Side
from plc.support.stack import deep_stack

CLIENT = "proof"  # in a recording
_SCANS_BETWEEN_LOOKS = 1_000_000  # at the clock
_LONGEST_WATCHED_RUN = 200  # scans


class _NotRun(Exception):
    pass


class RealRuns:
    def __init__(self, rig: Rig, player: Player, recorded: Build) -> None:
        """`recorded` is the first side as an ordinary compile gives it."""
        self._rig, self._player, self._recorded = rig, player, recorded
        self._engines = [Engine(side.build) for side in rig.sides]
        self._owners = {choice.index: each for each in rig.surroundings.freedoms for choice in each.choices}

    @cached_property
    def _recording_engine(self) -> Engine:
        return self._engines[0] if self._recorded is self._rig.sides[0].build else Engine(self._recorded)

    def confirm(self, trace: Trace, goal: Claim, relevant: Sequence[Choice], deadline: float) -> Witness | None:
        """None unless the real engine reaches the goal in the trace's last scan, with the assumptions kept."""
        if self._player.play(trace, goal, deadline) != trace.scans:
            return None
        played = self._player.state()
        moved = set(trace.events["choice"].tolist())
        lean, full = (
            list(dict.fromkeys(self._owners[index] for index in sorted(indexes)))
            for indexes in (moved, moved | {choice.index for choice in relevant})
        )
        # A system's links change what the trace leaves alone. Mostly that does no harm, and the run is plainer so.
        is_linked = bool(members_of(self._rig.sides[0].program.interface)) and lean != full
        may_be_lean = is_linked and (not self._rig.assumptions or trace.scans <= _LONGEST_WATCHED_RUN)
        # If the program overwrites an input of its own, that input must be written again before each scan.
        for freedoms, is_every_scan in [*[(lean, False)] * may_be_lean, (full, False), (full, True)]:
            runs = [
                _Run(side, engine, trace, self._rig.choices)
                for side, engine in zip(self._rig.sides, self._engines, strict=True)
            ]
            if freedoms is lean and self._rig.assumptions:
                runs[0].after_scan = partial(self._require_assumptions, bytearray(played), runs[0])
            try:
                for run in runs:
                    run.go(freedoms, self._owners, is_every_scan, deadline)
            except (_NotRun, ControllerFault, Refused):
                if freedoms is lean:
                    continue
                return None
            if self._is_reached(goal, bytearray(played), runs):
                return self._witness(goal, trace, runs, deadline)
        return None

    def _require_assumptions(self, memory: bytearray, run: _Run) -> None:
        """In each scan, though it be one in which a member rests, which only makes this stricter."""
        memory[: len(run.memory)] = run.memory
        for claim in self._rig.assumptions:
            condition, flag = self._rig.conditions[claim], ir.Load(BOOL, self._rig.flags[claim])
            with deep_stack():
                Interpreter([ir.Scope(ir.Label(), [*condition.code, ir.Store(flag, condition.value)])]).bind(memory)(1)
            if not memory[flag.offset]:
                raise _NotRun

    def _is_reached(self, goal: Claim, memory: bytearray, runs: list[_Run]) -> bool:
        rig = self._rig
        for run in runs:
            memory[run.side.base : run.side.base + len(run.memory)] = run.memory
        with deep_stack():
            Interpreter([rig.judging[claim] for claim in (goal, *rig.assumptions)]).bind(memory)(1)
        return bool(memory[rig.flags[goal]]) and not any(memory[rig.flags[each]] for each in rig.assumptions)

    def _witness(self, goal: Claim, trace: Trace, runs: list[_Run], deadline: float) -> Witness:
        values = {
            label: _held(runs[side].side.program, signal, runs[side].memory)
            for label, signal, side in self._rig.conditions[goal].shown
        }
        inputs = sorted(dict.fromkeys(each for run in runs for each in run.inputs), key=lambda each: each.scan)

        assuming = [each.recorded_as["assume"] for each in self._rig.assumptions if not each.name]
        breaks = {key: value for key, value in {**goal.recorded_as, "assuming": assuming}.items() if value}

        def recording() -> str:
            if self._recording_engine is not self._engines[0]:
                return runs[0].repeated_on(self._recording_engine, breaks)
            return runs[0].recording(breaks)

        other_seed = trace._replace(seed=trace.seed + 1)
        has_draws = bool(runs[0].side.program.seeds) and (
            trace.seed != 0 or self._player.play(other_seed, goal, deadline) != trace.scans
        )
        return Witness(trace.scans, trace.seed, has_draws, inputs, values, recording)


class _Run:
    def __init__(self, side: Side, engine: Engine, trace: Trace, choices: Sequence[Choice]) -> None:
        self.side, self._trace, self._choices = side, trace, choices
        self.inputs: list[Input] = []
        self.after_scan: Callable[[], None] | None = None
        self._events: list[CoreEvent] = []
        self._done: list[tuple[int, Actions]] = []
        self._machine = engine.machine(trace.seed)
        self._program, self.memory = engine.program, self._machine.memory
        self._core = make_core(self._machine, self._events.append, paused=True, stops_on_fault=False)

    def go(self, freedoms: list[Freedom], owners: dict[int, Freedom], is_every_scan: bool, deadline: float) -> None:
        values: dict[int, Value] = {}
        moment = Moment(self.side, 0, self.memory, {}, {})
        for scan, events in self._moments(is_every_scan):
            self._run_to(scan - 1, deadline)
            for _, bits, index in events:
                values[index] = self._choices[index].value(bits)
            actions, moment.scan, moment.forces = Actions(), scan, self._machine.forces
            acting = freedoms if is_every_scan or scan == 1 else dict.fromkeys(owners[index] for _, _, index in events)
            for freedom in acting:
                freedom.act(lambda choice: values.get(choice.index, choice.default), moment, actions)
            self.inputs += (Input(scan, text) for text in self._told(actions))
            self._scan_with(actions)
            self.inputs += (Input(scan, text) for text in self._draws(actions))
            for _, _, index in events:
                if self._choices[index].is_momentary:
                    del values[index]
        self._run_to(self._trace.scans, deadline)

    def _moments(self, is_every_scan: bool) -> Iterator[tuple[int, list[tuple[int, int, int]]]]:
        by_scan = {
            scan: list(events)
            for scan, events in itertools.groupby(self._trace.events.tolist(), lambda event: event[0])
        }
        for scan in range(1, self._trace.scans + 1) if is_every_scan else dict.fromkeys((1, *by_scan)):
            yield scan, by_scan.get(scan, [])

    def _run_to(self, scan: int, deadline: float) -> None:
        while time.monotonic() < deadline:
            if not (left := scan - self._machine.scans):
                return
            self._core.step(1 if self.after_scan else min(left, _SCANS_BETWEEN_LOOKS))
            if self.after_scan:
                self.after_scan()
        raise _NotRun

    def _scan_with(self, actions: Actions) -> None:
        core = self._core
        self._done.append((self._machine.scans + 1, actions))
        for force in actions.forces:
            core.force(force, CLIENT)
        if actions.calendar is not None:
            core.shift_calendar(actions.calendar, CLIENT)
        writes, presses = tuple(actions.writes), tuple(actions.presses)
        if writes and any(member.period > 1 for member in members_of(self._program.interface)):
            core.submit(Request(writes, client=PLANT))  # a measurement need not wait for its member's scan
            writes = ()
        if writes or presses:
            core.submit(Request(writes, presses, CLIENT))
        for order in actions.orders:
            core.submit(Request(client=CLIENT, alarm_action=order))
        core.scan()
        if self._machine.queue.waiting:
            raise _NotRun
        if self.after_scan:
            self.after_scan()

    def _told(self, actions: Actions) -> Iterator[str]:
        program = self._program
        for write in actions.writes:
            tag = program.interface.tag(write.tag)
            signal = tag.element(write.start) if tag.type.count else tag
            value = write.values[0] if write.values else signal.read(self.memory)
            yield f"{signal.name} := {_text(program, signal, value, write.quality)}"
        for force in actions.forces:
            if force.signal not in program.seeds:
                yield f"{force.signal.name} := {_text(program, force.signal, force.value, force.quality)}"
        if actions.calendar is not None:
            moment = to_datetime(self._machine.time + program.interface.cycle + actions.calendar).replace(tzinfo=None)
            yield f"the calendar shows {moment.isoformat(' ', 'milliseconds')}"
        for name, number in actions.presses:
            yield f"press {name}.{program.interface.selectors_by_name[name.casefold()].outputs[number - 1]}"
        yield from map(describe_action, actions.orders)

    def _draws(self, actions: Actions) -> Iterator[str]:
        """What the forced seeds gave in the scan that has just run."""
        program = self._program
        for block in (each.signal.name.rpartition(".")[0] for each in actions.forces if each.signal in program.seeds):
            drawn = program.signals.get(f"{block}.out".casefold())
            yield f"{block} draws {_held(program, drawn, self.memory) if drawn else 'from a chosen seed'}"

    def recording(self, breaks: Event) -> str:
        self._core.checkpoint()
        recorder = Recorder(self._program)
        return recorder.first_line_with(self._trace.seed, {counterexample.KEY: breaks}) + "".join(
            map(recorder.lines, self._events)
        )

    def repeated_on(self, engine: Engine, breaks: Event) -> str:
        """The recording of the same run by another compile of the same project, whose signals may lie elsewhere."""
        again, program = _Run(self.side, engine, self._trace, self._choices), engine.program
        for scan, actions in self._done:
            again._run_to(scan - 1, float("inf"))
            actions.forces = [force._replace(signal=program.signal(force.signal.name)) for force in actions.forces]
            again._scan_with(actions)
        again._run_to(self._trace.scans, float("inf"))
        return again.recording(breaks)


def _text(program: Program, signal: Signal, value: Value, quality: Quality | None) -> str:
    text = signal_text(program, signal, value)
    return f"{text} ({quality.label})" if quality else text


def _held(program: Program, signal: Signal, memory: Buffer) -> str:
    return _text(program, signal, signal.read(memory), signal.quality(memory))
