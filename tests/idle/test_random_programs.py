"""Skipping against running every scan. PLC_IDLE_PROGRAMS=2000 and PLC_IDLE_SEED=1 make a longer and another search."""

import os
import random
from contextlib import suppress

import pytest

from plc.core.calendar import TimeSetting
from plc.core.engine import Engine
from plc.core.requests import ControllerFault, Mode
from plc.frontend import loader
from plc.model.sources import Sources
from tests.core.rig import Rig
from tests.idle.random_programs import random_diagram, random_text
from tests.support.quick import trials

PROGRAMS = int(os.environ.get("PLC_IDLE_PROGRAMS", 16))
SEED = int(os.environ.get("PLC_IDLE_SEED", 0))
pytestmark = pytest.mark.usefixtures("eager")


def build_of(language, chance):
    name, text = ("main.st", random_text(chance)) if language == "text" else ("project.yaml", random_diagram(chance))
    dialect = chance.choice(["matiec", "codesys"]) if language == "text" else None
    return loader.build(Sources(name, files={name: text.encode()}), dialect=dialect), text


def random_action(chance, program):
    signal = chance.choice([each for each in program.signals.values() if each.type.name in ("BOOL", "INT", "DINT")])
    value = signal.type.wrap(chance.choice([0, 1, 1, 6, 32_000, 2**31 - 3000]))
    value = [value] * signal.type.count if signal.type.count else value
    moment = TimeSetting.read(chance.choice(["2026-03-27T23:00", "1969-12-30T12:00", "2026-10-24"]), "Europe/Berlin")
    kind = chance.choice(["store", "store", "force", "calendar", "nothing", "nothing"])

    def act(rig):
        if kind == "store":
            rig.core.machine.store(signal.offset, signal.type.pack(value))
        elif kind == "force":
            rig.force(signal.name, value)
        elif kind == "calendar":
            rig.core.set_time(moment)

    return act


def skipped_share(language, seed, lengths, interpreted=False):
    """Runs a random program with and without jumps, and compares the memory and the events after each step."""
    chance = random.Random(f"{language} {seed}")
    build, text = build_of(language, chance)
    engine = Engine(build)
    quick, plain = Rig(engine), Rig(Engine(build, interpreted=True) if interpreted else engine)
    plain.core.machine.skipping_code = None
    for length in lengths:
        act, scans = random_action(chance, build.program), chance.randint(length // 2, length)
        for rig in (quick, plain):
            act(rig)
            with suppress(ControllerFault):  # a forced counter can make a loop endless
                rig.core.step(scans)
        ours, theirs = quick.core.machine.memory, plain.core.machine.memory
        differing = [
            name for name, each in build.program.signals.items() if repr(each.read(ours)) != repr(each.read(theirs))
        ]
        assert ours == theirs, f"seed {seed}, after scan {plain.core.machine.scans}: {differing}\n{text}"
        assert quick.events == plain.events, f"seed {seed}\n{text}"
        if plain.core.mode is Mode.FAULT:
            break
    return engine.skipper.skipped / max(quick.core.machine.scans, 1)


@pytest.mark.parametrize("language", ["text", "diagram"])
def test_a_step_leaves_what_running_every_scan_leaves(language):
    seeds = range(SEED * 100_000, SEED * 100_000 + trials(PROGRAMS))
    shares = [skipped_share(language, seed, [100_000, 300, 4000, 400_000]) for seed in seeds]
    assert sum(shares) > len(shares) / 2


@pytest.mark.parametrize("language", ["text", "diagram"])
def test_the_interpreter_agrees(language):
    shares = [skipped_share(language, -1 - seed, [400], interpreted=True) for seed in range(3)]
    assert any(shares)
