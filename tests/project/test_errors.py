import re

import pytest

from plc.model.diagnostics import PlcError, ProjectError
from tests.project.building import build, examples, page, problems
from tests.support import ROOT

DOCUMENTED = {section[:4]: examples(section)[0] for section in page("errors.md").split("\n### ")[1:]}


@pytest.mark.parametrize("code", sorted(DOCUMENTED.keys() - {"E109"}))
def test_each_documented_example_gets_its_code_alone(code):
    try:
        [problem] = build(DOCUMENTED[code].encode("cp1251" if code == "W102" else "utf-8")).program.warnings
    except ProjectError as error:
        [problem] = error.problems
    assert problem.code == code
    assert problem.suggestion
    assert problem.quoted == DOCUMENTED[code].split("\n")[problem.position.line - 1]


def test_the_list_stops_after_200():
    found = problems(DOCUMENTED["E109"] + "".join(f"  x{number}: FLAG\n" for number in range(3, 202)))
    assert [problem.code for problem in found] == ["E206"] * 200 + ["E109"]


def test_every_code_is_documented():
    files = [
        *(ROOT / "plc/frontend/yaml").glob("*.py"),
        ROOT / "plc/frontend/loader.py",
        ROOT / "plc/frontend/yaml_project.py",
        ROOT / "plc/frontend/foreign_files.py",
        *(ROOT / "plc/model").glob("*.py"),
    ]
    used = {code for path in files for code in re.findall(r'"([EW][1-4][0-9]{2})"', path.read_text(encoding="utf-8"))}
    assert used == set(DOCUMENTED)


def test_a_message_looks_as_the_page_shows():
    assert str(problems(DOCUMENTED["E301"])[0]) in page("errors.md")


def test_all_mistakes_come_at_once_and_none_causes_another():
    found = problems("""\
        cycle: fast
        parameters:
          wait: {type: TIME, default: 5}
        inputs:
          a: BOOLEAN
          b: {type: INT, modbus: holding 0, colour: red}
          c: {type: INT, modbus: holding 0}
        macros:
          Unused:
            blocks: {x: {type: NOT, in: nothing}}
            outputs: {y: missing}
        blocks:
          t: {type: TON, in: a, pt: wait}
          u: {type: TOFF, in: nobody}
          v: {type: RS, set: t.q, reset: u.q}
          w: {type: ADD, in: [b, u.et, z]}
          x: {type: Unused}
          y: {type: NOT, in: x.y}
          z: {type: TON, in: b, pt: 5}
        outputs:
          o: {from: w, modbus: 301}
        """)
    assert [(problem.position.line, problem.code) for problem in found] == [
        *((1, "E205"), (3, "E205"), (5, "E206"), (6, "E201"), (7, "E402"), (10, "E301"), (11, "E301"), (14, "E306")),
        *((14, "E301"), (15, "E307"), (15, "E307"), (16, "E303"), (19, "E304"), (19, "E205"), (21, "E401")),
    ]


def test_a_mistake_in_an_included_file_points_there():
    [problem] = problems("include: lib.yaml", lib="macros:\n  M: {blocks: {x: {type: NOPE}}}")
    assert (str(problem.position), problem.quoted) == ("lib.yaml:2:26", "  M: {blocks: {x: {type: NOPE}}}")


def test_an_included_file_with_bare_macros_is_told_where_they_go():
    [problem] = problems("include: lib.yaml\nblocks: {x: {type: Valve}}", lib="Valve: {inputs: {x: BOOL}}")
    assert "under 'macros'" in problem.suggestion


def test_a_missing_include_does_not_make_its_macros_unknown():
    assert [each.code for each in problems("include: lib.yaml\nblocks: {x: {type: Valve}}")] == ["E106"]


PRELUDE = """\
enums: {Mode: [hand, auto]}
commands: {panel: [start, stop]}
inputs: {a: BOOL, n: INT, w: WORD, r: REAL, row: {type: INT, size: 3}}
macros:
  Wait:
    parameters: {time: TIME}
    inputs: {go: BOOL}
    blocks: {t: {type: TON, in: go, pt: time}}
    outputs: {done: t.q}
outputs: {lamp: a}
blocks:
  x: """


@pytest.mark.parametrize(
    ("block", "advice"),
    [
        ("{type: TON, in: a, pt: 50}", "such as 50ms"),
        ("{type: TON, in: a, pt: 50 secs}", "a time as 50ms"),
        ("{type: TON, in: a and a, pt: 1s}", "{type: AND, in: [a, b]}"),
        ("{type: TON, in: !a, pt: 1s}", "'not x'"),
        ("{type: TON, in: a, pt: 1s, q: a}", "It is an output"),
        ("{type: TON, in: a, delay: 1s}", "'pt'"),
        ("{type: TON, in: a, pt: 1s, en: a}", "SEL"),
        ("{type: TON, in: a, with: {pt: 1s}}", "beside 'type'"),
        ("{type: TON, in: {type: NOT, in: a}, pt: 1s}", "a line of its own"),
        ("{type: TON}", "'in' and 'pt'"),
        ("{type:TON}", "space after the colon"),
        ("{type: R_TRIG, in: a}", "'clk'"),
        ("{type: RS, s: a, r: a}", "'r1'"),
        ("{type: SR, s: a}", "'s1'"),
        ("{type: LIMIT, min: 0, in: n, mx: 9}", "'mn'"),
        ("{type: AND, in: a, a}", "in a list"),
        ("\n    type: AND\n    in: a, a", "'in: [a, a]'"),
        ("{type: AND, in1: a, in3: a}", "'in2'"),
        ("{type: AND, in: [a, n]}", "Convert"),
        ("{type: GT, in: n}", "'in: [a, b]'"),
        ("{type: SUB, in: [n, n, n]}", "in1 and in2"),
        ("{type: ADD, in: [n, 100000]}", "-32768 to 32767 Have the block work in a wider type"),
        ("{type: NOT, in: start}", "'panel.start'"),
        ("{type: NOT, in: panel.strat}", "'start'"),
        ("{type: NOT, in: prev lamp}", "feeds it: 'a'"),
        ("{type: NOT, in: x}", "'prev x'"),
        ("{type: NOT, in: w.3}", "UNPACK"),
        ("{type: NOT, in: not w}", "NOT block"),
        ("{type: MOVE, in: row[1]}", "'levels.3'"),
        ("{type: MOVE, in: row}", "'each'"),
        ("{type: MOVE, in: auto}", "'mode#auto'"),
        ("{type: MOVE, in: Mode#atuo}", "'auto'"),
        ("{type: MOVE, in: Shape#auto}", "'enums'"),
        ("{type: SHL, in: r, n: 1}", "TO_WORD"),
        ("{type: INT_TO_REAL, in: r}", "TO_INT"),
        ("{type: PACK, in: [a, a, a, a, a, a, a, a, a], with: {type: BYTE}}", "wider type"),
        ("{type: CHOOSE, when: [a, a], then: [1]}", "one value for each"),
        ("{type: ARRAY_MEMORY, index: 0, value: n, write: a}", "with: {size"),
        ("{type: ARRAY_MEMORY, index: 0, value: n, write: a, size: 3}", "with: {size"),
        ("{type: Wait, go: a}", "with: {time"),
        ("{type: Wait, go: a, time: 1s}", "with: {time"),
        ("{type: Wait, with: {time: 1s}}", "Add 'go"),
    ],
)
def test_a_newcomers_slip_gets_one_message_that_says_what_to_write(block, advice):
    [problem] = problems(PRELUDE + block)
    assert advice in f"{problem.message} {problem.suggestion}"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "plc new"),
        ("Conveyor logic\nformat: 1", "start it with '#'"),
        ("```yaml\nformat: 1\n```", "Markdown"),
        ("parameters: {settle: 50ms}", "default: 50ms"),
        ("macros: {include: [lib.yaml]}\nblocks: {x: {type: Valve}}", "Line it up"),
        ("macros: {M: {macros: {N: {}}, blocks: {x: {type: N}}}}", "top level"),
        ("version: 1", "'format'"),
        ("inputs: {x: {type: INT, initial: 5}}", "'default'"),
        ("inputs: {x: {type: INT, description: A count}}", "'doc'"),
        ("inputs: {x: {type: INT, doc: A count, in parts}}", "needs quotes"),
        ("inputs: {x: float}", "'REAL'"),
        ("inputs:\n  x: ARRAY[0..3] OF INT", "size: 22"),
        ("inputs: {x: {type: INT, modbus: 40000}}", "'holding 0'"),
        ("inputs: {x: {type: INT, modbus: input 9003}}", "system block"),
        ("inputs: {x: {type: REAL, max: 1,500}}", "1.500 or 1500"),
        ("inputs: {x: {type: INT, min: 1, default: 0}}", "outside"),
        ("blocks:\n  - x: {type: UPTIME}", "no dashes"),
        ("commands: {panel: {select: [a, b], modbus: coil 0}}", "'coils: N'"),
        ("commands: {panel: {select: [a, b], coils: [0, 1]}}", "'coils: 0'"),
        ("inputs: {x: BOOL}\nmacros: {M: {outputs: {y: x}}}", "only its own inputs"),
        ("devices: {d: {rtu: COM1, unit: 0}}", "1 to 247"),
        ("devices: {d: {rtu: COM1}, e: {rtu: COM1, baud: 9600}}", "the same baud"),
        ("devices: {d: {tcp: 127.0.0.1}}", "502"),
    ],
)
def test_a_slip_in_the_settings_gets_one_message_that_says_what_to_write(text, advice):
    [problem] = problems(text)
    assert advice in f"{problem.message} {problem.suggestion}"


@pytest.mark.parametrize(
    ("section", "tag", "point", "advice"),
    [
        ("inputs", "type: INT, max: 5", "modbus: input 0, substitute: 9", "between"),
        ("inputs", "type: REAL", "modbus: input 0, raw: [0, 70000], scaled: [0, 1]", "type: DINT"),
        ("inputs", "type: REAL", "modbus: input 0, raw: [0, 1]", "both"),
        ("inputs", "type: BOOL", "modbus: coil 0, raw: [0, 1], scaled: [0, 1]", "Drop"),
        ("outputs", "from: 1", "modbus: holding 0, substitute: 1", "'safe'"),
        ("outputs", "from: 1", "modbus: input 0", "'holding'"),
    ],
)
def test_a_field_point_that_cannot_work_is_refused(section, tag, point, advice):
    [problem] = problems(f"devices: {{d: {{rtu: COM1}}}}\n{section}: {{x: {{{tag}, field: {{device: d, {point}}}}}}}")
    assert advice in f"{problem.message} {problem.suggestion}"


def test_a_wrong_setting_names_the_parameter():
    text = "parameters: {decks: {type: UINT, default: 1, max: 8}}"
    assert "'decks' cannot be 9" in problems(text, {"decks": "9"})[0].message
    assert "'decks': 'many' is not a number" in problems(text, {"decks": "many"})[0].message
    with pytest.raises(PlcError, match="Did you mean 'decks'"):
        build(text, {"deks": "2"})


def test_a_message_cannot_steer_the_terminal():
    assert "\x1b" not in str(problems('inputs: {x: "\\e[2J"}')[0])
