"""A compile with hazards runs as the ordinary one does."""

import random
from dataclasses import replace

import pytest

from plc.frontend.loader import build
from plc.model.datatypes import Kind
from plc.model.program import Role
from plc.model.sources import Sources
from tests.hazards.running import Watched, sources_of
from tests.support import ROOT

SAMPLES = ("blocks", "cfc", "chart-codesys", "chart-matiec", "included", "ladder", "strucpp")


def state(run):
    return {name: (repr(each.read(run.memory)), each.quality(run.memory)) for name, each in run.program.signals.items()}


@pytest.mark.parametrize("project", ["mixer", *(ROOT / "tests/stored/samples/projects" / name for name in SAMPLES)])
def test_every_signal_keeps_its_value_and_its_quality(project):
    plain, watched = (Watched(Sources.locate(project), notes_hazards=each) for each in (False, True))
    assert watched.listed
    assert not plain.listed
    assert [each.name for each in plain.program.seeds] == [each.name for each in watched.program.seeds]
    tags = [tag for tag in plain.program.interface.tags if tag.role is not Role.COMPUTED]
    numbers, rng = [tag for tag in tags if not tag.type.count and tag.type.kind is not Kind.STRING], random.Random(1)
    for _ in range(6):
        values = {tag.name: tag.type.wrap(rng.choice([0, 1, 7, -1])) for tag in numbers}
        for run in (plain, watched):
            run.scan(**values)
        assert (state(watched), watched.fault) == (state(plain), plain.fault)


def test_a_loop_spends_its_budget_at_the_same_pass():
    text = "PROGRAM Main VAR n : DINT; END_VAR WHILE TRUE DO n := ADD(n, 1, n / n, 2 / n); END_WHILE; END_PROGRAM"
    files = {"project.yaml": "program: main.st\nloop_budget: 100\n", "main.st": text}
    plain, watched = (Watched(sources_of(files), notes_hazards=each) for each in (False, True))
    assert (plain.scan(), bool(watched.scan())) == ([], True)
    assert (watched["n"], watched.fault) == (plain["n"], 1)


def test_a_system_has_the_hazards_and_the_roles_of_each_member():
    files = {
        "system.yaml": "controllers: {pump: {project: main.st, count: 2}}",
        "main.st": "PROGRAM Main VAR n, r : UINT; END_VAR r := 9 / n; END_PROGRAM",
    }
    built = build(replace(sources_of(files), notes_hazards=True))
    program, (own,) = built.program, built.parts[0].program.hazards
    wanted = [(f"{member.name}.Main", member.base + own.flag) for member in program.interface.members]
    assert [(each.where, each.flag) for each in program.hazards] == wanted
    assert (program.signal("pump2.n").role, program.signal("pump2.r").role) == (Role.NEVER_WRITTEN, Role.COMPUTED)
