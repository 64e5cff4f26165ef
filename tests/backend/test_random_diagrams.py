"""The native code against the IR interpreter. PLC_DIAGRAMS=1000 makes it a long run."""

import json
import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plc.core.engine import Engine
from plc.core.requests import Force, Request, Write
from plc.frontend import loader
from plc.library.blocks import block_names
from plc.model.datatypes import Quality
from plc.model.sources import Sources
from tests.backend.random_diagram import projects, random_value
from tests.support.quick import trials

DIAGRAMS = int(os.environ.get("PLC_DIAGRAMS", 21))
PARTS = 3  # of the library, each of about 40 blocks
SCANS = 24
QUALITIES = (Quality.GOOD,) * 6 + (Quality.UNCERTAIN, Quality.BAD)


def random_writes(chance, program):
    inputs = [tag for tag in program.interface.tags if tag.writable]
    return Request(
        tuple(
            Write(tag.name, (random_value(chance, tag.type.element),), index, chance.choice(QUALITIES))
            for tag in inputs
            for index in range(tag.type.length)
            if chance.random() < 0.5
        )
    )


def random_force(chance, signal):
    values = [random_value(chance, signal.type.element) for _ in range(signal.type.length)]
    value = values if signal.type.count else values[0]
    return Force(signal, chance.choice((value, value, None)), chance.choice((None, *Quality)))


def shown(signal, memory):
    """As text, in which all NaNs are alike and the two zeros are not."""
    start = signal.quality_offset
    return repr(signal.read(memory)), start and bytes(memory[start : start + signal.type.length])


@pytest.mark.parametrize("part", range(PARTS))
def test_both_engines_agree_on_every_signal_in_every_scan(part):
    block_types, used = block_names()[part::PARTS], set()

    # The thousands of values to write are more than Hypothesis can draw, so it draws their seed.
    @settings(max_examples=trials(DIAGRAMS // PARTS))
    @given(projects(block_types), st.integers(0, 2**32), st.booleans())
    def check(project, seed, with_forces):
        macros = [macro["blocks"]["inner"] for macro in project["macros"].values()]
        used.update(block["type"] for block in [*project["blocks"].values(), *macros])
        assert_engines_agree(json.dumps(project, indent=1), seed, with_forces)

    check()
    assert used >= set(block_types)


def assert_engines_agree(text, seed, with_forces):
    chance = random.Random(seed)
    build = loader.build(Sources("random.yaml", files={"random.yaml": text.encode()}))
    engines = Engine(build), Engine(build, interpreted=True)
    native, interpreted = machines = [engine.machine(seed) for engine in engines]
    signals = list(build.program.signals.values())
    for scan in range(1, SCANS + 1):
        forcing = with_forces and scan > SCANS // 2
        forces = [random_force(chance, signal) for signal in chance.sample(signals, 3 if forcing else 0)]
        forces += [Force(force.signal) for force in native.forces.values() if chance.random() < 0.1]
        writes = random_writes(chance, build.program)
        for engine, machine in zip(engines, machines, strict=True):
            for force in forces:
                machine.forcing_code = engine.forcing_code
                machine.force(force)
            machine.run(1, [writes])
        for signal in signals:
            assert shown(signal, native.memory) == shown(signal, interpreted.memory), f"{signal.name} in scan {scan}"
        if forces and (last := forces[-1]).value is not None:
            assert repr(last.signal.read(native.memory)) == repr(last.value)
