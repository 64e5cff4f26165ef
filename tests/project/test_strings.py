import json

import pytest

from plc import Controller, PlcError
from plc.client.controller import parameter_texts
from plc.client.local_target import LocalTarget
from plc.core.engine import Engine
from tests.project.building import build, controller, problems

CHOICES = """
parameters:
  site: {type: STRING, length: 12, default: North pump}
inputs:
  mode: {type: STRING, length: 8, default: auto}
  name: {type: STRING, length: 16, default: "5"}
  names: {type: STRING, length: 4, size: 3, default: [a, "b c"]}
  k: INT
  keep: BOOL
macros:
  Fallback:
    inputs: {text: {type: STRING, length: 20}, spare: {type: STRING, length: 6, default: none}}
    blocks:
      empty: {type: EQ, in: [text, ""]}
      pick: {type: SEL, g: empty, in0: text, in1: spare}
    outputs: {out: pick}
blocks:
  is_auto: {type: EQ, in: [mode, "auto"]}
  is_five: {type: EQ, in: [name, "5"]}
  is_named: {type: EQ, in: [mode, STRING#name]}
  before: {type: LT, in: [mode, name]}
  changed: {type: NE, in: [mode, prev mode]}
  state: {type: CHOOSE, when: [is_auto, keep], then: ["not ready, sorry", "on"], else: prev state}
  word: {type: SEL, g: keep, in0: "off", in1: "on"}
  picked: {type: MUX, k: k, in: [names, site]}
  held: {type: MEMORY, in: name, write: keep, initial: "never"}
  last: {type: MAX, in: [mode, name]}
  shown: {type: Fallback, text: name}
  found: {type: EQ, each: names, in: [names, "b c"]}
outputs:
  word: {from: word, type: STRING}
  short: {from: name, length: 5}
  fixed: {from: "v1.2", type: STRING}
  joined: {from: [mode, "x"], type: STRING, length: 9, size: 3}
  picked: picked
  found: found
"""


@pytest.fixture(scope="module", params=[False, True], ids=["native", "interpreter"])
def engine(request):
    return Engine(build(CHOICES), request.param)


@pytest.fixture
def c(engine):
    made = Controller(LocalTarget(engine, 0))
    made.step()
    return made


def test_strings_start_at_their_defaults(c):
    assert (c["mode"], c["name"], c["names"]) == ("auto", "5", ["a", "b c", ""])
    assert (c["fixed"], c["joined"], c["found"]) == ("v1.2", ["auto", "x", ""], [False, True, False])


def test_strings_compare(c):
    results = ("is_auto.out", "is_five.out", "is_named.out", "before.out", "changed.out", "last.out")
    c.step()
    assert [c[name] for name in results] == [True, True, False, False, False, "auto"]
    c.write({"mode": "name", "name": "names"})
    assert [c[name] for name in results] == [False, False, True, True, True, "names"]


def test_blocks_choose_and_hold_strings(c):
    results = ("state.out", "word", "held.out", "shown.out")
    assert [c[name] for name in results] == ["not ready, sorry", "off", "never", "5"]
    c.write({"mode": "hand", "keep": True, "name": "a longer name"})
    assert [c[name] for name in results] == ["on", "on", "a longer name", "a longer name"]
    c.write({"keep": False, "name": ""})
    assert [c[name] for name in results] == ["on", "off", "a longer name", "none"]


def test_a_string_has_a_quality(c):
    for k, text, quality in ((1, "b c", "good"), (3, "North pump", "good"), (4, "", "bad")):
        c["k"] = k
        assert (c["picked"], c.quality("picked")) == (text, quality)
    c.set_quality("name", "uncertain")
    assert c.quality("short") == c.quality("is_five.out") == "uncertain"


@pytest.mark.parametrize(("text", "cut"), [("abcdefg", "abcde"), ("насос", "на"), ("a€€", "a€"), ("ab€", "ab€")])
def test_a_declared_length_cuts_between_characters(c, text, cut):
    c["name"] = text
    assert c["short"] == cut


def test_a_text_that_is_too_long_is_refused(c):
    with pytest.raises(PlcError, match="holds up to 8 bytes"):
        c["mode"] = "automatic"


def test_a_parameter_takes_any_text():
    text = "parameters: {site: {type: STRING, default: x}}\noutputs: {where: site}"
    c = controller(text, {"site": "Pump #1, east"})
    c.step()
    assert c["where"] == "Pump #1, east"


def test_a_name_in_quotes_is_still_a_wire():
    c = controller('inputs: {a: INT, b: BOOL}\nblocks: {m: {type: MOVE, in: "a"}}\noutputs: {x: "m", y: "not b"}')
    c["a"] = 3
    assert (c["x"], c["y"]) == (3, True)


@pytest.mark.parametrize("name", ["String", "Date", "DT", "TOD", "D"])
def test_an_enum_may_have_the_name_of_a_newer_type(name):
    c = controller(f"enums: {{{name}: [a, b]}}\noutputs: {{x: {{from: {name}#b, type: {name}}}}}")
    c.step()
    assert c["x"] == 1


INCLUDED = """
FUNCTION_BLOCK Greeter
  VAR_INPUT who : STRING(6) := 'you'; others : ARRAY[1..2] OF STRING(3); END_VAR
  VAR_OUTPUT text : STRING; size : INT; END_VAR
  text := CONCAT('hello ', who, others[2]);
  size := LEN(text);
END_FUNCTION_BLOCK
FUNCTION Twice : STRING(20)
  VAR_INPUT in : STRING(10); END_VAR
  Twice := CONCAT(in, in);
END_FUNCTION
"""


def test_strings_are_pins_of_included_blocks(tmp_path):
    (tmp_path / "text.st").write_text(INCLUDED)
    (tmp_path / "project.yaml").write_text("""
include: text.st
inputs: {name: {type: STRING, length: 16}}
blocks:
  given: {type: Greeter, who: name, others: ["a", "!"]}
  plain: {type: Greeter}
  twice: {type: Twice, in: "ab"}
outputs: {text: given.text, usual: plain.text, twice: twice, size: plain}
""")
    c = Controller.load(tmp_path)
    c["name"] = "Margaret"
    assert (c["text"], c["usual"], c["twice"]) == ("hello Margar!", "hello you", "abab")
    assert c["size"] == 9, "a bare name still means the only output that is no string"


INPUTS = "inputs: {s: {type: STRING, length: 4}, n: INT, b: BOOL, many: {type: STRING, length: 2, size: 2}}\n"


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("inputs: {s: {type: STRING, length: 4, default: hello}}", "E205", "takes 5 bytes, and STRING(4) holds 4"),
        ("inputs: {s: {type: STRING, length: 4, default: мир}}", "E205", "two bytes or more"),
        ("inputs: {s: {type: STRING, length: 0}}", "E205", "1 to 65535"),
        ("inputs: {s: {type: STRING, size: 16}}", "E202", "Write 'length' for the bytes"),
        ("inputs: {s: {type: INT, length: 16}}", "E201", "Did you mean 'size'?"),
        ("inputs: {s: {type: STRING(4), length: 16}}", "E103", "written twice"),
        ("inputs: {s: {type: STRING, max: 16}}", "E201", "'length' limits"),
        ("inputs: {s: text}", "E206", "Did you mean 'STRING'?"),
        ("inputs: {s: {type: STRING, modbus: coil 0}}", "E403", "does not fit in a bit"),
        (INPUTS + "blocks: {x: {type: EQ, in: [s, auto]}}", "E301", "a text needs quotes"),
        (INPUTS + "blocks: {x: {type: EQ, in: [s, two words]}}", "E208", "A text needs quotes"),
        (INPUTS + "blocks: {x: {type: EQ, in: [s, 5]}}", "E304", 'For the text, write "5"'),
        (INPUTS + 'blocks: {x: {type: EQ, in: [s, "n"]}}', "E308", "STRING#auto"),
        (INPUTS + 'blocks: {x: {type: EQ, in: [n, "nn"]}}', "E301", "named 'nn'"),
        (INPUTS + 'blocks: {x: {type: AND, in: ["b", "bb"]}}', "E301", "named 'bb'"),
        (INPUTS + 'blocks: {x: {type: TON, in: "bb", pt: 1s}}', "E301", "named 'bb'"),
        (INPUTS + 'blocks: {x: {type: TO_INT, in: "bb"}}', "E301", "named 'bb'"),
        (INPUTS + 'blocks: {x: {type: ARRAY_OR, in: ["bb", "cc"]}}', "E301", "named 'bb'"),
        (INPUTS + 'outputs: {x: "bb"}', "E301", "named 'bb'"),
        (INPUTS + "blocks: {x: {type: ADD, in: [s, s]}}", "E308", "compares and chooses strings"),
        (INPUTS + "blocks: {x: {type: TO_INT, in: s}}", "E308", "cannot convert a STRING"),
        (INPUTS + "blocks: {x: {type: INT_TO_REAL, in: s}}", "E304", "is STRING(4), and INT is needed"),
        (INPUTS + "blocks: {x: {type: CONCAT, in: [s, s]}}", "E306", "a function of Structured Text"),
        (INPUTS + "blocks: {x: {type: TO_STRING, in: n}}", "E306", "a function of Structured Text"),
        (INPUTS + "blocks: {x: {type: ARRAY_READ, in: many, index: n}}", "E308", "an array of strings"),
        (INPUTS + "outputs: {x: {from: n, type: STRING}}", "E304", "is INT, and STRING(80) is needed"),
        (
            INPUTS + 'blocks: {x: {type: SEL, g: b, in0: "a", in1: prev y}, y: {type: SEL, g: b, in0: x, in1: s}}',
            "E304",
            "with: {type: STRING(4)}",
        ),
    ],
)
def test_a_mistake_with_a_string_names_its_cause(text, code, said):
    first = problems(text)[0]
    assert (first.code, said in f"{first.message} {first.suggestion}") == (code, True), first


WIRES = "inputs: {level: REAL, run: BOOL, name: STRING}\n"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('blocks: {x: {type: MOVE, in: "typo"}}', 'write "STRING#typo"'),
        ('blocks: {x: {type: SEL, g: "run", in0: "levle", in1: "other"}}', "Did you mean 'level'?"),
        ('blocks: {x: {type: SEL, g: run, in0: "timer.q", in1: "other"}}', "'timer.q'"),
        ('blocks: {x: {type: MAX, in: ["values[3]", "other"]}}', "'values[3]'"),
        ('blocks: {x: {type: EQ, in: ["nmae", "auto"]}}', "Did you mean 'name'?"),
        ('blocks: {x: {type: NE, in: [name, "prev nmae"]}}', "Did you mean 'name'?"),
        ('outputs: {x: {from: "nmae", type: STRING}}', "Did you mean 'name'?"),
    ],
)
def test_a_text_that_may_be_a_misspelt_wire_gets_a_warning(text, said):
    [warning] = build(WIRES + text).program.warnings
    assert (warning.code, said in f"{warning.message} {warning.suggestion}") == ("W301", True), warning


@pytest.mark.parametrize(
    "text",
    [
        'blocks: {x: {type: MOVE, in: "STRING#levle"}}',
        'blocks: {x: {type: SEL, g: run, in0: "Stopped", in1: "Running"}}',
        'blocks: {x: {type: SEL, g: run, in0: "v1.2", in1: "not ready"}}',
        'blocks: {x: {type: EQ, in: [name, "levels"]}, y: {type: EQ, in: [name, "log.txt"]}}',
        'blocks: {x: {type: MOVE, in: "runs"}}\noutputs: {y: {from: x, type: STRING}}',
    ],
)
def test_a_plain_text_gets_no_warning(text):
    assert not build(WIRES + text).program.warnings


def test_a_parameter_takes_a_list_of_quoted_strings():
    text = "parameters: {first: {type: STRING, default: x}, names: {type: STRING(20), size: 4, default: x}}"
    wanted = ["a b", "", "first", "STRING#'it\"s'"]
    for given in (json.dumps(wanted), *parameter_texts({"names": wanted}).values()):
        c = controller(text + "\noutputs: {all: names}", {"names": given})
        c.step()
        assert c["all"] == wanted


def test_nested_numbers_still_fill_a_parameter():
    text = "parameters: {grid: {type: INT, size: 4, default: 0}}\noutputs: {all: grid}"
    c = controller(text, parameter_texts({"grid": [[1, 2], [3, 4]]}))
    c.step()
    assert c["all"] == [1, 2, 3, 4]
