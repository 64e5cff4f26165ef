"""Slips in a check that would otherwise change its meaning, or get no useful help."""

import pytest

from plc.frontend import loader
from plc.frontend.checks.conditions import BadCondition, compile_condition
from plc.model.sources import Sources


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    path = tmp_path_factory.mktemp("slips") / "project.yaml"
    path.write_text("inputs: {n: INT, w: WORD, r: REAL, go: BOOL, took: TIME, all: {type: INT, size: 3}}")
    program = loader.build(Sources.locate(str(path)), {}).program
    return lambda text: compile_condition(program, text, bytearray(program.memory))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("NOT n > 50", "NOT (a > b)"),
        ("go AND (not w == 3)", "NOT (a > b)"),
        ("NOT (r) <= 2.0 OR go", "NOT (a > b)"),
        ("NOT all[n] <> 0", "NOT (a > b)"),
        ("took > 200", "T#200ms"),
        ("r > 90,5", "decimal point"),
    ],
)
def test_a_slip_is_refused_with_its_cure(compiled, text, advice):
    with pytest.raises(BadCondition) as refusal:
        compiled(text)
    assert advice in str(refusal.value)


@pytest.mark.parametrize("text", ["NOT (n > 50)", "(NOT w) = 3", "NOT go = (n > 1)", "w = NOT w", "MAX(90,5) > n"])
def test_what_is_plain_is_taken(compiled, text):
    _, value = compiled(text)
    assert value.type.name == "BOOL"
