"""Writes a recorded run out as a pytest test."""

from __future__ import annotations

import io
import math
import os
import pprint
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from plc.core.recording import counterexample
from plc.core.recording.file import Recording, start_of
from plc.core.recording.replay import Replay
from plc.core.requests import Request, Write
from plc.model.datatypes import Quality, Value
from plc.model.diagnostics import PlcError
from plc.model.moments import to_datetime
from plc.model.program import Program, Signal
from plc.model.program.alarms import Order
from plc.model.program.members import members_of
from plc.model.sources import Sources, bundled_projects
from plc.model.values import format_duration, to_public

_DOCSTRING = '"""A recorded run, written out by `plc replay`."""\n\n'
_DEFINITION = "def test_recorded_run(plc):\n"


def as_test(recording: Recording, project: str | None, folder: Path) -> str:
    """The text of a test file that is to stand in `folder`."""
    project = project or str(recording.header.get("location") or "")
    if not project:
        raise PlcError("the recording does not say where its project is; name it with --project")
    try:
        sources = Sources.locate(project)
    except PlcError as error:
        raise PlcError(f"the test needs the project's files; name them with --project: {error}") from None

    def from_the_test(name: str) -> str:
        return Path(os.path.relpath(sources.path(name), folder)).as_posix()

    project = project if project in bundled_projects() else from_the_test(sources.entry)
    libraries = list(map(from_the_test, recording.header["project"].get("libraries", ())))
    text = io.StringIO()
    breaks = recording.header.get(counterexample.KEY)
    _write_test(recording, project, libraries, text, checks_outputs=not breaks)
    if not breaks:
        return text.getvalue()
    ending = counterexample.ending_of(breaks, folder, any(event["event"] == "force" for event in recording))
    return _with_ending(text.getvalue(), ending)


def _with_ending(test: str, ending: counterexample.Ending) -> str:
    head, _, body = test.partition(_DEFINITION)
    names = ", ".join([*ending.functions, *["order_ahead"] * ("    order_ahead(" in body)])
    imports = "from pathlib import Path\n\n" * ("assert_same" in names) + "import pytest\n\n"
    imports += f"from plc.testing.claims import {names}\n\n" if names else ""
    head = head.replace("import datetime\n\n", "", "datetime." not in body).replace("import pytest\n\n", imports, 1)
    head = head.replace(
        _DOCSTRING, '"""A run that `plc prove` found. The test fails until the logic is mended."""\n\n', 1
    )
    lines = counterexample.folded([line.strip() for line in body.split("\n") if line])
    return head + _DEFINITION + "".join(f"    {line}\n" for line in (*lines, *ending.lines))


def _write_test(recording: Recording, project: str, libraries: list[str], file: TextIO, checks_outputs: bool) -> None:
    """The test repeats each input at its scan, and checks the changed outputs before each, and all at the end.

    The outputs of a counterexample are those of the faulty logic, so its test does not check them.
    """
    unfit = next((event["event"] for event in recording if event["event"] in ("load", "restore")), None)
    if unfit:
        what = {"load": "an online change", "restore": "a restored snapshot"}[unfit]
        raise PlcError(f"a test runs one program straight through, and this recording has {what}")
    if any(event["event"] == "mode" and "member" in event for event in recording):
        raise PlcError("a test runs one program straight through, and in this recording a member changes its mode")
    replay = Replay(recording.header, recording)
    program, machine = replay.program, replay.machine
    marker = f"{project!r}, seed={replay.seed!r}, parameters={program.parameters!r}"
    marker += f", dialect={program.dialect!r}" if program.dialect else ""
    marker += f", libraries={libraries!r}" if libraries else ""
    file.write(_DOCSTRING)
    file.write(
        "import datetime\n\n" * any(each.type.is_date for each in program.signals.values()) + "import pytest\n\n"
    )
    is_warm = bool(recording.header["state"])
    if is_warm:
        file.write(f"START = {pprint.pformat(start_of(recording.header), width=120, sort_dicts=False)}\n\n")
    file.write(f"\n@pytest.mark.plc({marker})\n{_DEFINITION}")
    members = members_of(program.interface)
    # The recording has all that the plants wrote.
    file.writelines(f"    plc.attach(None, member={each.name!r})\n" for each in members if each.plant)
    file.write("    plc.restore(START)\n" * is_warm)
    checked: dict[str, str] = {}
    forces, offset = dict(machine.forces), machine.calendar_offset
    before, idle, lines = bytes(machine.memory), 0, 0

    def catch_up(memory: bytes) -> None:
        file.write(f"    plc.step({idle})\n" if idle else "")
        for tag in program.outputs() if checks_outputs and (lines or idle) else ():
            if checked.get(tag.name) != (expected := _expected(tag, tag.read(memory))):
                checked[tag.name] = expected
                file.write(f"    assert plc[{tag.name!r}] == {expected}\n")

    for parts in replay.play():
        actions = [f"plc.release({name!r})" for name in forces.keys() - machine.forces.keys()]
        for name, force in machine.forces.items():
            if forces.get(name) != force:
                value = "None" if force.value is None else _literal(to_public(force.value, force.signal.type))
                quality = None if force.quality is None else force.quality.label
                actions.append(f"plc.force({name!r}, {value}, quality={quality!r})")
        forces = dict(machine.forces)
        if machine.calendar_offset != offset:
            offset = machine.calendar_offset or 0
            shown = to_datetime(machine.time - program.interface.cycle + offset).replace(tzinfo=None)
            actions.append(f"plc.set_time({shown.isoformat()!r})")
        if parts or actions:
            catch_up(before)
            actions += ([_input(program, parts)] if checks_outputs else _any_input(program, parts)) if parts else []
            file.writelines(f"    {line}\n" for line in actions)
            idle, lines = 0, lines + 1
        idle += not parts
        before = bytes(machine.memory)
    checked.clear()
    catch_up(before)
    file.write(f"    assert plc.scans == {machine.scans}\n")


def _input(program: Program, parts: list[Request]) -> str:
    """One call of the test kit is one scan. Beside other inputs, an acknowledgement is a write, less its comment."""
    actions = [part.alarm_action for part in parts if part.alarm_action]
    if len(parts) == len(actions) == 1 and len(actions[0].names) == 1:
        order, (name,), comment, duration = actions[0]
        time = [format_duration(duration) if order is Order.SHELVE else None] if duration else []
        arguments = ", ".join(map(repr, [name, *time, *([comment] if comment else [])]))
        return f"plc.{order.verb}({arguments})"
    if any(action.order not in (Order.ACKNOWLEDGE, Order.COMMENT) for action in actions):
        raise PlcError("a test shelves one alarm in a scan of its own, and in this recording such a scan takes more")
    names = (name for action in actions if action.order is Order.ACKNOWLEDGE for name in action.names)
    return _write(program, [*parts, Request(tuple(Write(f"{name}.ack", (True,)) for name in names))])


def _any_input(program: Program, parts: list[Request]) -> list[str]:
    """A counterexample may shelve an alarm beside other inputs, for which the test kit has no call."""
    with suppress(PlcError):
        return [_input(program, parts)]
    lines = [
        f"order_ahead(plc, {action.order.name!r}, {name!r}, {action.duration})"
        for action in filter(None, (part.alarm_action for part in parts))
        for name in action.names
    ]
    return [*lines, _write(program, parts)]


def _write(program: Program, parts: list[Request]) -> str:
    values: dict[str, Value] = {}
    qualities: dict[str, str] = {}
    selectors = {selector.name: selector for selector in program.interface.selectors}
    marked: set[str] = set()  # tags that a plain write would not leave with the recorded quality
    for part in parts:
        for write in part.writes:
            tag = program.interface.tag(write.tag)
            elements = tag.elements()[write.start :][: len(write.values) or None]
            for element, value in zip(elements, write.values, strict=False):
                values[element.name] = to_public(value, element.type)
            if write.quality is not Quality.GOOD or not write.values:
                marked.add(tag.name)
            if tag.name in marked:
                for each in [tag] if len(elements) == tag.type.length else elements:
                    qualities.pop(each.name, None)  # the last one must come last
                    qualities[each.name] = write.quality.label
        values.update({f"{name}.{selectors[name].outputs[number - 1]}": True for name, number in part.presses})
    listed = ", ".join(f"{name!r}: {_literal(value)}" for name, value in values.items())
    return f"plc.write({{{listed}}}{f', quality={qualities!r}' if qualities else ''})"


def _literal(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return f"float('{value}')" if isinstance(value, float) and not math.isfinite(value) else repr(value)


def _expected(signal: Signal, value: Value) -> str:
    text = _literal(to_public(value, signal.type))
    return f"pytest.approx({text}, rel=0, abs=0, nan_ok=True)" if "float('nan')" in text else text
