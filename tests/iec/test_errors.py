import re
from pathlib import Path

import pytest

from plc.frontend.iec import codes
from plc.model.diagnostics import ProjectError
from tests.iec.running import Plc, build, problems, program

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "structured-text-errors.md").read_text("utf-8")
EXAMPLES = dict(re.findall(r"^## ([EW]\d+):.*?```iecst\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))


def test_the_page_lists_every_code():
    assert set(EXAMPLES) == {value for name, value in vars(codes).items() if name.isupper()}


@pytest.mark.parametrize("code", EXAMPLES)
def test_each_example_gives_its_code_alone(code):
    try:
        (found,) = build(EXAMPLES[code]).program.warnings
    except ProjectError as error:
        (found,) = error.problems
    assert found.code == code
    assert found.quoted.strip() and (found.suggestion or "T#5s" in found.message or code in ("W502",))


def test_all_mistakes_come_at_once_and_each_once():
    text = """\
        FUNCTION_BLOCK Pump
          VAR_INPUT speed : INTT; run : BOOL; END_VAR
          IF speed > 1 THEN run := 2; END_IF;
        END_FUNCTION_BLOCK
        PROGRAM main
          VAR p, q : Pump; t : TON; n : INT END_VAR
          p(speed := 1, rnu := TRUE); q(speed := 2);
          IF n THEN n := 1 +; ELSE m := t.QQ; END_IF;
          WHILE n < 3 DO n := LIMIT(1, 2); END_WHILE;
          n := 'text'
        END_PROGRAM"""
    found = [(each.position.line, each.position.column, each.code, each.suggestion) for each in problems(text)]
    assert found == [
        (2, 21, "E505", "Did you mean 'INT'?"),
        (3, 28, "E507", "Convert it with TO_BOOL."),
        (7, 17, "E504", "Did you mean 'run'?"),
        (8, 6, "E507", "Compare it, as in 'x <> 0'."),
        (8, 21, "E501", ""),
        (8, 28, "E504", "Declare it between VAR and END_VAR."),
        (8, 35, "E504", "Did you mean 'Q'?"),
        (9, 23, "E510", "They are: MN, IN, MX."),
        (10, 8, "E507", "Convert it with STRING_TO_INT."),
        (10, 14, "E501", "Add ';' here."),
    ]


def test_a_file_that_is_cut_short_runs_only_as_codesys_exports_it():
    text = "PROGRAM p VAR x : INT; END_VAR x := 1;"
    assert [problem.message for problem in problems(text)] == ["the file ends before END_PROGRAM"]
    assert Plc(text, dialect="codesys").step()["x"] == 1


def test_an_external_that_is_declared_constant_cannot_be_written():
    text = "VAR_GLOBAL g : INT; END_VAR PROGRAM p VAR_EXTERNAL CONSTANT g : INT; END_VAR g := 1; END_PROGRAM"
    assert [problem.code for problem in problems(text)] == ["E511"]


def chain(count, link, first):
    return first + "\n".join(link.format(this=number + 1, last=number) for number in range(count))


FAN_OUT = chain(
    40, "FUNCTION f{this} : INT f{this} := f{last}() + f{last}(); END_FUNCTION", "FUNCTION f0 : INT END_FUNCTION "
)
HOSTILE = {
    "parentheses": program("x : INT;", f"x := {'(' * 50_000}1{')' * 50_000};"),
    "signs": program("x : INT;", f"x := {'-' * 50_000}1;"),
    "ifs": program("x : BOOL;", "IF x THEN " * 20_000),
    "nested types": program(f"x : {'ARRAY[0..0] OF ' * 5000} INT;", ""),
    "dimensions": program(f"x : ARRAY[{'0..0, ' * 5000} 0..0] OF INT;", ""),
    "aliases": program("x : t5000;", "", chain(5000, "TYPE t{this} : t{last}; END_TYPE", "TYPE t0 : INT; END_TYPE ")),
    "doubling types": program(
        "x : t60;",
        "",
        chain(60, "TYPE t{this} : STRUCT a, b : t{last}; END_STRUCT END_TYPE", "TYPE t0 : INT; END_TYPE "),
    ),
    "calls": program(
        "x : INT;",
        "x := f900();",
        chain(900, "FUNCTION f{this} : INT f{last}(); END_FUNCTION", "FUNCTION f0 END_FUNCTION "),
    ),
    "doubling calls": program("x : INT;", "x := f40();", FAN_OUT),
    "signals": program("x : ARRAY[1..900000] OF R_TRIG;", ""),
    "initial values": program(" ".join(f"a{n} : ARRAY[1..9000000] OF SINT := [1];" for n in range(200)), ""),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_file_over_a_limit_is_refused(name):
    assert {problem.code for problem in problems(HOSTILE[name])} & {"E503"}


def test_the_list_of_errors_has_an_end():
    found = problems(program("", "x := 1;\n" * 5000))
    assert (len(found), found[-1].code) == (201, "E109")


def test_the_deepest_nesting_allowed_runs():
    body = "IF x = 0 THEN " * 90 + f"x := {'(1 + ' * 45}1{')' * 45};" + "END_IF; " * 90
    assert Plc(program("x : INT;", body)).step()["x"] == 46
