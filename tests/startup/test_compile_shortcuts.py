"""What a compile puts off or reuses gives the same as doing all the work at once."""

import pickle

import pytest

from plc.frontend import loader
from plc.frontend.iec.lower import signals
from plc.frontend.yaml import layout
from plc.model.diagnostics import ProjectError
from plc.model.sources import Sources

NESTED = """
TYPE Pair : STRUCT low : INT(0..9); name : STRING(5); levels : ARRAY[2..4] OF REAL; END_STRUCT END_TYPE
FUNCTION_BLOCK Pump
  VAR_INPUT given : Pair; END_VAR
  VAR_OUTPUT on : BOOL; END_VAR
  VAR RETAIN hours : DINT; END_VAR
  VAR delay : TON; spare : ARRAY[1..2] OF Pair; END_VAR
  delay(IN := given.low > 1, PT := T#1s); on := delay.Q;
END_FUNCTION_BLOCK
PROGRAM main
  VAR first, second : Pump; pair : Pair; END_VAR
  VAR RETAIN third : Pump; END_VAR
  VAR_TEMP hidden : Pair; END_VAR
  first(given := pair); second(given := hidden); third();
END_PROGRAM
"""


def built(name, text):
    return loader.build(Sources(name, files={name: text.encode()})).program


def test_instances_of_one_record_get_the_signals_that_each_would_get_alone(monkeypatch):
    quick = built("main.st", NESTED)
    monkeypatch.setattr(signals, "_LARGEST_PATTERN", 0)
    plain = built("main.st", NESTED)
    assert "third.spare[2].levels" in plain.signals
    assert list(quick.signals.items()) == list(plain.signals.items()) and quick.diagrams == plain.diagrams


def test_a_diagram_is_drawn_once_when_it_is_needed_and_a_server_gets_them_all(monkeypatch):
    drawn, draw = [], layout.draw
    monkeypatch.setattr(layout, "draw", lambda macro, name: drawn.append(macro.key) or draw(macro, name))
    text = "inputs: {x: INT}\nblocks: {a: {type: twice, x: x}}\n"
    macro = "{inputs: {x: INT}, blocks: {sum: {type: ADD, in: [x, x]}}, outputs: {out: sum}}"
    program = built("project.yaml", f"{text}macros: {{twice: {macro}}}")
    assert "twice" in program.diagrams and drawn == []
    assert [box.name for box in program.diagrams["twice"].boxes] == ["x", "sum", "out"]
    sent = pickle.loads(pickle.dumps(program)).diagrams
    assert type(sent) is dict and sent == program.diagrams and drawn == ["twice", ""]


@pytest.mark.parametrize(
    "inside",
    [
        "inputs: {x: {type: INT, doc: [a]}}",
        "inputs: {x: INT}, outputs: {y: {from: x, doc: [a]}}",
        "inputs: {x: INT}, alarms: {high: {of: x, high: 1, doc: [a]}}",
    ],
)
def test_a_text_that_cannot_be_drawn_is_refused_by_the_compile(inside):
    with pytest.raises(ProjectError, match="expected a single value"):
        built("project.yaml", f"blocks: {{a: {{type: one, x: 1}}}}\nmacros: {{one: {{{inside}}}}}")
