"""Assertions on all the scans that a test's controller has run. A test that is made of a counterexample ends in one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from plc import ir
from plc.client.controller import Controller
from plc.core.causes.wording import signal_text
from plc.core.engine import Engine
from plc.core.json_forms import from_stored
from plc.core.recording.file import Event, Recording
from plc.core.recording.replay import Replay
from plc.core.requests import AlarmAction, Request
from plc.frontend import loader
from plc.frontend.checks.conditions import condition
from plc.frontend.checks.names import Names
from plc.ir.interpreter import Interpreter
from plc.model.datatypes import BOOL, Quality
from plc.model.program import Program
from plc.model.program.alarms import Order
from plc.model.program.checks import CheckKind
from plc.model.program.hazards import HazardKind
from plc.model.program.members import members_of
from plc.model.sources import Sources
from plc.support.stack import deep_stack

__all__ = ["assert_always", "assert_never", "assert_no", "assert_same", "order_ahead"]

MOST_JUDGED = 200_000  # scans. Of a longer run, these are the last ones


def assert_always(plc: Controller, expression: str, *, assuming: Sequence[str] = (), member: str = "") -> None:
    """The expression was true after each scan, up to the first that breaks an assumption."""
    __tracebackhide__ = True
    _raise(_first_scan_with(plc, expression, False, assuming, member))


def assert_never(plc: Controller, expression: str, *, assuming: Sequence[str] = (), member: str = "") -> None:
    __tracebackhide__ = True
    _raise(_first_scan_with(plc, expression, True, assuming, member))


def assert_no(plc: Controller, hazard: str, where: str | None = None, *, assuming: Sequence[str] = ()) -> None:
    """`hazard` is "division by zero", "index out of range" or "overflow", and `where` a POU or a block."""
    __tracebackhide__ = True
    kind = HazardKind(hazard)
    with _recording_of(plc) as recording:
        program = Replay(recording.header, recording).program
        noting = loader.build(replace(program.sources, notes_hazards=True), program.parameters, program.dialect)
        hazards = [
            each
            for each in noting.program.hazards
            if each.kind is kind and (where is None or each.where.casefold() == where.casefold())
        ]
        replay = Replay(recording.header, recording, Engine(noting))
        for scan in _scans(replay, assuming):
            for each in (each for each in hazards if replay.machine.memory[each.flag]):
                _raise(f"{hazard} in scan {scan}, in {each.where}: {each.description}")


def assert_same(
    plc: Controller,
    output: str,
    project: str | Path,
    *,
    parameters: Mapping[str, str] | None = None,
    libraries: Sequence[str | Path] = (),
    assuming: Sequence[str] = (),
) -> None:
    """With the same inputs, the other project gives that output the same value and quality after each scan."""
    __tracebackhide__ = True
    with _recording_of(plc) as recording:
        own = Replay(recording.header, recording)
        sources = Sources.locate(str(project), list(map(str, libraries)))
        engine = Engine(loader.build(sources, parameters, own.program.dialect))
        events = [_known_to(engine.program, own.program, event) for event in recording]
        other = Replay(recording.header, events, engine)
        signals = [each.program.signal(output) for each in (own, other)]
        for scan, _ in zip(_scans(own, assuming), other.play(_first_judged(own)), strict=False):
            here, there = (
                (signal.read(each.machine.memory), signal.quality(each.machine.memory))
                for signal, each in zip(signals, (own, other), strict=True)
            )
            if here != there and repr(here) != repr(there):  # NaN is the same as NaN
                texts = [f"{value!r}{f' ({quality.label})' * bool(quality)}" for value, quality in (here, there)]
                _raise(f"after scan {scan}, {output} is {texts[0]}, and in {project} it is {texts[1]}")


def order_ahead(plc: Controller, order: str, alarm: str, nanoseconds: int = 0) -> None:
    """Gives an alarm an order, such as "SHELVE", and runs no scan, so that the next write shares its scan."""
    plc._target.send(Request(client="test", alarm_action=AlarmAction(Order[order], (alarm,), "", nanoseconds)))


def _raise(failure: str) -> None:
    __tracebackhide__ = True
    if failure:
        raise AssertionError(failure)


def _known_to(program: Program, recorded: Program, event: Event) -> Event:
    """An input, less what this program lacks or refuses. A press goes by its name."""
    if event["event"] != "input":
        return event
    interface = program.interface
    writes = [
        each
        for each in event["writes"]
        if interface.has_tag(each[0]) and all(map(interface.tag(each[0]).allows, from_stored(each[2])))
    ]
    own = (
        (name, recorded.interface.selectors_by_name[name.casefold()].outputs[at - 1]) for name, at in event["presses"]
    )
    numbers = {
        (selector.name.casefold(), output.casefold()): [selector.name, number]
        for selector in interface.selectors
        for number, output in enumerate(selector.outputs, 1)
    }
    presses = [numbers.get((name.casefold(), output.casefold())) for name, output in own]
    return event | {"writes": writes, "presses": list(filter(None, presses))}


@contextmanager
def _recording_of(plc: Controller) -> Iterator[Recording]:
    with TemporaryDirectory() as folder:
        plc.save_recording(path := Path(folder, "run.jsonl"))
        yield Recording(path)


def _first_scan_with(plc: Controller, expression: str, value: bool, assuming: Sequence[str], member: str) -> str:
    with _recording_of(plc) as recording:
        replay = Replay(recording.header, recording)
        judge = _Judge(replay, expression, member)
        for scan in _scans(replay, assuming):
            if judge.value() is value:
                return f"{expression} is {str(value).lower()} after scan {scan}{judge.signals()}"
    return ""


def _first_judged(replay: Replay) -> int:
    return max(replay.last_scan() - MOST_JUDGED, 0)


def _scans(replay: Replay, assuming: Sequence[str]) -> Iterator[int]:
    """Pauses after each, until one breaks an assumption, be it one of these or one of the project's."""
    judges = [_Judge(replay, each) for each in assuming]
    for _ in replay.play(_first_judged(replay)):
        has_failed = any(each.check.kind is CheckKind.ASSUME for each in replay.check_failures.values())
        if has_failed or any(each.value() is False for each in judges):
            return
        yield replay.machine.scans


class _Judge:
    def __init__(self, replay: Replay, expression: str, member: str = "") -> None:
        self._replay, program = replay, replay.program
        self._memory = memory = bytearray(program.memory)
        self._condition = compiled = condition(Names(program, member), expression, memory)
        memory.append(0)
        with deep_stack():
            noting = ir.Store(ir.Load(BOOL, len(memory) - 1), compiled.value)
            self._run = Interpreter([ir.Scope(ir.Label(), [*compiled.code, noting])]).bind(memory)
        owners = {member} if member else compiled.members
        self._periods = [each.period for each in members_of(program.interface) if each.name in owners]

    def value(self) -> bool | None:
        """None if it is about one member of a system, which took no part in the last scan, or if one is yet to scan."""
        machine, periods = self._replay.machine, self._periods
        if machine.scans % periods[0] if len(periods) == 1 else machine.scans < max(periods, default=0):
            return None
        self._memory[: len(machine.memory)] = machine.memory
        self._run(1)
        return bool(self._memory[-1])

    def signals(self) -> str:
        program, texts = self._replay.program, list[str]()
        for name, signal in self._condition.signals.items():
            quality = signal.quality(self._memory)
            mark = "" if quality is Quality.GOOD else f" ({quality.label})"
            texts.append(f"{name} = {signal_text(program, signal, signal.read(self._memory))}{mark}")
        return f", with {', '.join(texts)}" if texts else ""
