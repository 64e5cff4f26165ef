"""A timer's short way for scans at rest leaves memory as its whole step does, from any state."""

import itertools

import pytest

from plc.ir.call_sites import call_sites
from tests.iec.running import Plc, build, program


@pytest.mark.parametrize("dialect", ["matiec", "codesys"])
@pytest.mark.parametrize("timer", ["TON", "TOF", "TP"])
def test_from_every_state(timer, dialect):
    text = program(f"t : {timer}; go : BOOL; preset : TIME;", "t(IN := go, PT := preset);")
    assert any(routine.busy_flags for routine in call_sites(build(text, dialect).body))
    plc, flags, times = Plc(text, dialect=dialect), (False, True), (0, 30_000_000)
    names = [plc.program.signal(name) for name in ("go", "t.Q", "t._last", "preset", "t.ET", "t._start")]
    for values in itertools.product(flags, flags, flags, times, times, times):
        for machine, (signal, value) in itertools.product(plc.machines, zip(names, values, strict=True)):
            machine.store(signal.offset, signal.type.pack(value))
        plc.step()
