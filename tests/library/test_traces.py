import pytest

from plc.library.blocks import block_names, find_block
from tests.library.tracing import read_traces, run

TRACES = read_traces()


def near(value):
    return pytest.approx(value, rel=1e-6, abs=1e-7, nan_ok=True) if isinstance(value, float) else value


@pytest.mark.parametrize("interpreted", [False, True], ids=["native", "interpreter"])
@pytest.mark.parametrize("trace", TRACES, ids=[f"{trace.block}-{trace.where}" for trace in TRACES])
def test_a_block_follows_its_trace(trace, interpreted):
    assert trace.outputs
    for scan, pin, got, expected in run(trace, interpreted):
        assert got == [(near(value), quality) for value, quality in expected], f"{pin} in scan {scan}"


def test_every_output_of_every_block_has_a_trace():
    traced = {(trace.block, row.pin) for trace in TRACES for row in trace.outputs}
    # CTU_DINT and its like are CTU with the type fixed.
    names = [name for name in block_names() if not name.startswith(("CTU_", "CTD_", "CTUD_"))]
    wanted = {(name, pin.name) for name in names for pin in find_block(name).outputs if not pin.variadic}
    assert sorted(wanted - traced) == []
    assert sorted(set(names) - {trace.block for trace in TRACES}) == []
