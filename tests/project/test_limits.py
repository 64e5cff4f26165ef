import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plc.model import sources
from plc.model.diagnostics import PlcError
from tests.project.building import build, controller, problems
from tests.support.quick import trials
from tests.workloads.damaged_projects import damaged, survives
from tests.workloads.huge_projects import HOSTILE, OTHER_FILE, chain, nested


@pytest.mark.parametrize("what", HOSTILE)
def test_a_project_that_would_explode_is_refused_in_little_memory(what):
    code, text = HOSTILE[what]
    tracemalloc.start()
    try:
        found = problems(text, other=OTHER_FILE)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [problem.code for problem in found] == [code]
    assert peak < 100e6


def test_a_chain_far_longer_than_the_stack_compiles():
    plc = controller(chain(3000))
    plc["x"] = 5
    assert plc["y"] == 3005


def test_a_long_feedback_loop_is_typed():
    links = "".join(f"  b{number}: {{type: MOVE, in: prev b{number + 1}}}\n" for number in range(3000))
    program = build(f"blocks:\n{links}  b3000: {{type: ADD, in: [b0, USINT#1]}}").program
    assert program.signal("b0.out").type.name == "USINT"


def test_macros_nest_64_deep_and_no_deeper():
    assert build(nested(63, "a: {type: INNER}")).program.block_counts == {"UPTIME": 1}
    assert [problem.code for problem in problems(nested(64, "a: {type: INNER}"))] == ["E105"]


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.yaml").open("wb") as file:
        file.truncate(sources.MAX_FILE_BYTES + 1)
    with pytest.raises(PlcError, match="50 MB"):
        sources.read_bytes(tmp_path / "big.yaml")


@pytest.mark.parametrize(("as_bytes", "examples"), [(True, 100), (False, 300)], ids=["bytes", "tree"])
def test_damaged_projects_get_errors_and_never_a_traceback(as_bytes, examples):
    compiled = []

    @settings(max_examples=trials(examples))
    @given(st.builds(damaged, st.randoms(use_true_random=False), st.just(as_bytes)))
    def check(files):
        compiled.append(survives(files))

    check()
    assert 0 < sum(compiled) < len(compiled)
