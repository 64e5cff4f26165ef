"""A machine whose pages are tracked, beside one that copies its whole memory."""

import random
from contextlib import suppress

import pytest

from plc.backend.llvm.native import NativeCode
from plc.core.alarms.actions import AlarmAction
from plc.core.engine import Engine, joined_code, make_machine, object_files
from plc.core.names import request_for
from plc.core.recording.checksums import Checksums
from plc.core.requests import ControllerFault, Force, Mode, ModeCommand, Refused, Request
from plc.core.state import initial_memory
from plc.core.system.core import make_core
from plc.frontend import loader
from plc.host.paged_tags import PagedTags
from plc.host.timeless_tags import PagedTimelessTags, TimelessTags
from plc.model.datatypes import Quality
from plc.model.paged import PagedBytes, changed_pages
from plc.model.program.alarms import Order
from tests.large.logger import LOGGER, write_logger
from tests.support.projects import COUNTER, write_project

SYSTEM = """
controllers:
  small: counter
  one: wrapped
  two: wrapped
  master: {project: master, devices: {logger: one}}
"""
MASTER = """
devices:
  logger: {tcp: "192.0.2.1:502", poll: 20ms}
inputs:
  level: {type: INT, field: {device: logger, modbus: holding 0}}
"""


class Echo:
    """A plant that reads its member's memory."""

    def step(self, io, dt):
        io["flags[5]"] = io["n"] % 1000


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    write_project(folder / "counter", COUNTER.replace("2ms", "10ms"))
    write_logger(folder / "wrapped")
    write_project(folder / "master", MASTER)
    (folder / "system.yaml").write_text(SYSTEM)
    return folder


def tracked_machine(build):
    program, (objects, plan) = build.program, object_files(build)
    code = joined_code(program.interface, list(map(NativeCode, objects)))
    machine = make_machine(program.interface, initial_memory(program, 0), code, program.loops, page_plan=plan)
    machine.forcing_code = joined_code(program.interface, list(map(NativeCode, object_files(build, True)[0])), code)
    return machine


def disturb(core, program, prefix, chance):
    interface, at = program.interface, chance.randrange(100_000)
    values = {"at": at, "way": chance.randrange(13), "passes": chance.choice((3, 90, 10**6))}
    if chance.random() < 0.2:
        values[f"log[{at}]"] = at
    core.submit(request_for(interface, {prefix + name: value for name, value in values.items()}))
    match chance.randrange(25):
        case 4 | 5 | 6:
            request = request_for(
                interface, {f"{prefix}samples[{at % 20}].again": 1, f"{prefix}rows[2][{at % 999 + 1}]": 1}
            )
            core.submit(Request(tuple(write._replace(quality=Quality.BAD) for write in request.writes)))
        case 0:
            core.force(Force(program.signal(prefix + "log[70000]"), chance.choice((None, 5))), "")
        case 1:
            core.submit(Request(alarm_action=AlarmAction(Order.SHELVE, (prefix + "high",), duration=10**8)))
        case 2 if prefix:
            core.submit(request_for(interface, {"small.panel.up": True}))
        case 3 if prefix:
            core.command_member(interface.member(prefix[:-1]), ModeCommand.STOP, "")


def revive(core, prefix):
    for command in (ModeCommand.RESET, ModeCommand.RUN):
        if prefix:
            core.command_member(core.machine.interface.member(prefix[:-1]), command, "")
        else:
            core.command(command, "")


@pytest.mark.parametrize(("project", "prefixes"), [("wrapped", [""]), (".", ["one.", "two."])])
def test_each_copy_equals_the_memory_of_a_machine_with_no_marks(projects, project, prefixes):
    build = loader.load(projects / project)
    program, plain, tracked = build.program, Engine(build).machine(0), tracked_machine(build)
    cores, checksums, seen = [make_core(plain), make_core(tracked)], Checksums(program), set()
    tags, last_tags, last_copy = PagedTags(program.interface, tracked.tracker), None, None
    timeless = TimelessTags(program.interface, plain.memory), PagedTimelessTags(program.interface, tracked.tracker)
    for core in cores if len(prefixes) > 1 else ():
        core.attach("two", [Echo()])
    for scan in range(160):
        prefix = prefixes[scan % len(prefixes)]
        for core in cores:
            chance = random.Random(scan)
            if chance.random() < 0.3:
                revive(core, prefix)
            with suppress(Refused):
                disturb(core, program, prefix, chance)
            with suppress(Refused, ControllerFault):
                core.scan()
        copy = tracked.copy_of_memory()
        assert type(copy) is PagedBytes and bytes(copy) == plain.memory, scan
        assert bytes(cores[1].retained()[0]) == cores[0].retained()[0]
        assert tags.follow() == (plain.tag_bytes() != last_tags) and bytes(tags.image) == plain.image()
        assert timeless[0].have_changed() == timeless[1].have_changed()
        if scan % 20 == 0:
            assert checksums(copy) == checksums(plain.memory)
        mode = cores[0].member_mode(program.interface.member(prefix[:-1])) if prefix else cores[0].mode
        seen |= {mode, "forced"} if plain.forces else {mode}
        assert last_copy is None or len(changed_pages(last_copy, copy)) < 110 * len(prefixes)
        if prefix and program.signal("master.level").read(copy) and program.signal("two.flags[5]").read(copy):
            seen.add("linked")
        last_tags, last_copy = plain.tag_bytes(), copy
    assert seen >= {Mode.RUN, Mode.FAULT, "forced"} and ("linked" in seen) == bool(prefix)


def test_a_bad_element_recovers_after_its_member_has_had_a_scan_undone(projects):
    build = loader.load(projects)
    core, element = make_core(tracked_machine(build)), build.program.signal("two.log[50000]")
    core.submit(request_for(build.program.interface, {"two.way": 12, "two.at": 50_000}))
    core.scan()
    core.scan()
    assert core.member_mode(build.program.interface.member("two")) is Mode.FAULT
    assert element.quality(core.machine.copy_of_memory()) is Quality.BAD
    revive(core, "two.")
    core.submit(request_for(build.program.interface, {"two.way": 0}))
    core.scan()
    assert element.quality(core.machine.copy_of_memory()) is Quality.GOOD


def test_a_scan_compares_few_pages():
    _, plan = object_files(build := loader.load(LOGGER))
    tracker = (machine := tracked_machine(build)).tracker
    tracker.copy()
    machine.runner(1)
    marked = sum(machine.memory[build.marks.start : build.marks.stop])
    assert plan.regions[0].clearings and len(plan.regions[0].hot) + marked <= 24 < len(machine.memory) // 30_000


def test_a_program_that_is_small_or_writes_most_of_its_memory_keeps_its_code(tmp_path, monkeypatch):
    stores = "".join(f"a[{1000 * n}] := 1;" for n in range(40))
    (busy := tmp_path / "busy.st").write_text(
        f"PROGRAM p VAR a : ARRAY[0..59999] OF DINT; END_VAR {stores} END_PROGRAM"
    )
    monkeypatch.setattr("plc.core.engine.compile_object", lambda build, forcing: build)
    for build in map(loader.load, ("boiler", busy)):
        (compiled,), plan = object_files(build)
        assert compiled is build and plan is None
