"""The errors and warnings of charts, and what the symbol table knows of them."""

import random

import pytest

from plc.frontend.iec.check.charts import token_game
from plc.frontend.iec.compiler import symbol_table
from plc.model.diagnostics import Position
from plc.model.sources import Sources
from tests.iec.charts.charting import chart
from tests.iec.running import build, problems, program, run

VARIABLES = "go : BOOL; n : INT; wait : TIME; timer : TON;"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("*Fill:\nFill > Fil", "E504", "no step 'Fil' Did you mean 'Fill'?"),
        ("*A: Dose(N)\nACTION Does: END_ACTION", "E504", "no action or variable 'Dose' Did you mean 'Does'?"),
        ("*A:\na:", "E506", "the name of two steps"),
        ("*go:", "E506", "both a variable and a step"),
        ("*A: W(N)\nACTION W: END_ACTION ACTION w: END_ACTION", "E506", "declared twice"),
        ("*A: go(N)\nACTION go: END_ACTION", "E506", "declared twice"),
        ("*A:\nB:\nA > B B", "E506", "listed twice"),
        ("A:", "E530", "no initial step"),
        ("*A: go(SD)", "E530", "SD needs a time"),
        ("*A: go(N, T#1s)", "E530", "N takes no time"),
        ("*A: go(N, wait)", "E507", "Only L, D, SD, DS, SL take a time"),
        ("*A: go(L, n)", "E507", "TIME"),
        ("*A: go(X)", "E501", "expected a qualifier"),
        ("*A: n(N)", "E507", "an action or a BOOL, and 'n' is INT"),
        ("*A: timer(N)", "E507", "'timer' is TON"),
        ("*A: n := 1", "E501", "statements go in an ACTION"),
        ("*A:\nA > A: n", "E507", "a condition is a BOOL, not INT"),
        ("*A:\nA > A: A", "E507", "'A' is a step, which has no value Write A.X"),
        ("*A:\nA > A: go AND NOT A", "E507", "Write A.X"),
        ("*A:\nA > A: A >= T#1s", "E507", "or A.T for its time"),
        ("*A: go", "E501", "as in 'go(N);'"),
        ("*A:\nTRANSITION FROM A TO A :=\nLD go\nEND_TRANSITION", "E501", "follows ':', not ':='"),
        ("*A:\nA > A: A.Q", "E504", "has no 'Q' It has: X, T."),
        ("*A:\nTRANSITION FROM A TO A, A := go; END_TRANSITION", "E501", "in brackets"),
        ("*A:\nTRANSITION FROM A TO A := go; n := 1; END_TRANSITION", "E501", "one expression"),
        ("*A:\nTRANSITION (PRIORITY := n) FROM A TO A := go; END_TRANSITION", "E501", "whole number"),
        ("INITIAL_STEP A: go(N);\nA > A", "E501", "this STEP has no END_STEP"),
        ("*A:\nTRANSITION FROM A TO B := go;\nB:", "E501", "has no END_TRANSITION"),
        ("*A: W(N)\nACTION W: n := 1;", "E501", "has no END_ACTION"),
        ("*A: W(N)\nACTION W: IF go THEN END_ACTION\nA > A", "E501", "this IF has no END_IF"),
        ("*A:\nn := 1;", "E513", "either a chart or statements"),
        ("n := 1;\n*A:", "E513", "either a chart or statements"),
        ("*A: W(N)\nB:\nACTION W: A := TRUE; END_ACTION", "E511", "only the chart itself can change 'A'"),
        ("*A: W(N)\nACTION W: _W.x := TRUE; END_ACTION", "E511", "only the chart itself"),
        ("*A: W(N)\nACTION W: V(); END_ACTION ACTION V: W(); END_ACTION", "E512", "W → V → W"),
    ],
)
def test_one_mistake_gives_one_error(text, code, words):
    (problem,) = problems(program(VARIABLES, chart(text)))
    assert problem.code == code and words in f"{problem.message} {problem.suggestion}"


def test_a_function_has_no_chart():
    (problem,) = problems(program("n : INT;", "n := F();", f"FUNCTION F : INT {chart('*A:')} END_FUNCTION"))
    assert "FUNCTION F cannot hold a chart" in problem.message


def test_a_file_that_yaml_includes_cannot_write_to_a_step():
    text = f"FUNCTION_BLOCK B {chart('*A: W(N)')} ACTION W: A.X := FALSE; END_ACTION END_FUNCTION_BLOCK"
    (problem,) = problems(text, project="include: [main.st]\nblocks: {b: {type: B}}")
    assert problem.code == "E511"


def test_no_flag_is_ignored_in_silence():
    (warning,) = build(program("SFCReset : BOOL;", chart("*A:"))).program.warnings
    assert (warning.code, warning.position.line) == ("W532", 3)
    found = problems(program("SFCErrorAnalyzation : STRING; SFCInit : INT;", chart("*A:")), dialect="codesys")
    assert [each.code for each in found] == ["E520", "E507"]


def test_the_words_of_charts_are_still_names():
    variables = "step, action, actions, end_step, initial_step, from : BOOL; transition : Block;"
    body = (
        "step S= TRUE; actions S= step; transition(priority := 1); from := actions; action := from; end_step := action;"
    )
    block = "FUNCTION_BLOCK Block VAR_INPUT priority : INT; END_VAR END_FUNCTION_BLOCK"
    assert run(variables, body, block).values("end_step transition.priority") == [True, 1]


def test_the_words_of_charts_are_names_within_a_chart_too():
    text = """
        INITIAL_STEP From: Copy(N); END_STEP
        TRANSITION Transition FROM From TO Step := action END_TRANSITION
        STEP Step: END_STEP
        ACTION Copy:
          LDN action
          ST action
        END_ACTION
    """
    assert run("action : BOOL;", text).step()["Step.X"]


def source_of(links):
    """`A > B C, B C > A`. The steps whose names start with A are initial."""
    names = dict.fromkeys(links.replace(",", " ").replace(">", " ").split())
    steps = [f"{'*' * name.startswith('A')}{name}:" for name in names]
    lines = [f"{link}: n = {number}" for number, link in enumerate(links.split(", ")) if ">" in link]
    return program("n : INT;", chart("\n".join([*lines, *steps])))


def warnings_of(links):
    """Each with the link that it points at."""
    found = build(source_of(links)).program.warnings
    return [(each.code, [*links.split(", "), *[""] * 99][each.position.line - 4], each.message) for each in found]


@pytest.mark.parametrize(
    ("links", "culprit", "words"),
    [
        ("A > B C, B > D, C > D", "C > D", "meet at D as the branches of a selection do"),
        ("A > B C, B > E, E > D, C > D, D > A", "E > D", "meet at D"),
        ("A > B, A > C, B C > D, D > A", "B C > D", "waits for both B and C"),
        ("A > B, B > C, B C > A", "B C > A", "waits for both B and C"),
        ("A > B C, B > A, B C > D, D > A", "B > A", "from B to A leaves a simultaneous branch"),
        ("A > B C, B > F, B > D, C > E, D E > F, F > A", "B > F", "from B to F leaves a simultaneous branch"),
        ("A > B C, B > D, D C > A, A > X, X > Y, Y > D", "Y > D", "enters one simultaneous branch"),
        ("A > B C, B > E, E > D, D C > A, A > D", "A > D", "enters one simultaneous branch"),
        ("A > B C, B > D E, D E > F, D > F, F C > A", "D > F", "from D to F leaves"),
        ("A > B C D, B C > A", "B C > A", "leaves a simultaneous branch"),
        ("A > B, A2 > B, B > A", "", "A and A2 are two initial steps in one sequence"),
        ("A > A2, A2 > A", "", "A and A2 are two initial steps in one sequence"),
    ],
)
def test_branches_that_do_not_pair_up(links, culprit, words):
    ((code, link, message),) = warnings_of(links)
    assert (code, link) == ("W531", culprit) and words in message


def test_one_of_two_initial_steps_may_fork_into_both():
    assert [code for code, _, _ in warnings_of("A > A A2, A2 > A, A > A")] == ["W531"]


@pytest.mark.parametrize(
    "links",
    [
        "A > B C D, B C > E, E D > A",
        "A > B C, B > D E, D E C > A",
        "A > B C, A > D C, B > D, D C > A",
        "A > B C, B C > D E, D E > A",
        "A > B C, B > D, D > B, B C > A, D C > A",
        "A > B C, B > D, D > B, C > E, E > C",
        "A > B C, B > Fault, B C > A",
        "A > B C, B > D E, C > F G, E F > H, D H G > A",
        "A Afree > B, B > A Afree, A2 Afree > C, C > A2 Afree",
        "A > B, B > B, A2 > C",
    ],
)
def test_correct_charts_get_no_warning(links):
    assert warnings_of(links) == []


def habits_of(text, dialect="matiec"):
    return build(program("go, stop : BOOL; n : INT;", chart(text)), dialect).program.warnings


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("A > B: go", "A > C: GO", 1),
        ("A > B: go AND n>1", "A > C: n > 1", 1),
        ("A > B: go", "A > C: TRUE", 1),
        ("A > B: go", "A > C: stop", 0),
        ("A > B: go", "A > C: NOT go", 0),
        ("A > B: go AND stop", "A > C: go AND NOT stop", 0),
        ("A > B: go", "A > C: NOT (stop AND go AND n > 1)", 0),
        ("A > B: FALSE", "A > C: FALSE", 0),
        ("1 A > B: go", "A > C: go", 0),
    ],
)
def test_a_selection_whose_branches_matiec_takes_together(first, second, count):
    text = f"*A:\nB:\nC:\n{first}\n{second}"
    assert [(each.code, each.position.line) for each in habits_of(text)] == [("W533", 8)] * count
    assert not habits_of(text, "codesys")


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [("P", "P", 1), ("N", "P0", 1), ("P1", "P0", 1), ("P", "N", 0), ("N", "N", 0), ("S", "P", 0)],
)
def test_an_association_that_a_later_pulse_overrides_in_matiec(first, second, count):
    text = f"*A:\nB: W({first})\nC: W({second})\nD:\nA > B\nB > D\nD > C: FALSE\nACTION W: n := n + 1; END_ACTION"
    assert [(each.code, each.position.line) for each in habits_of(text)] == [("W532", 5)] * count
    assert (run("n : INT;", chart(text)).step(3)["n"] == 0) == bool(count)
    assert not habits_of(text, "codesys")


def test_steps_that_cannot_be_reached():
    assert [message for _, _, message in warnings_of("A > B, C > D, B C > E")] == [
        "the step C of main can never become active: no transition leads to it",
        "the step D of main can never become active: only steps that cannot be reached lead to it",
        "the step E of main can never become active: only steps that cannot be reached lead to it",
    ]
    assert not build(program("", chart("*A: W(N)\nB:\nACTION W: B.X := TRUE; END_ACTION"))).program.warnings


def nested_links(chance, depth):
    """Of a correct chart."""
    links, numbers = [], iter(range(10**6))

    def grow(step, depth):
        for _ in range(2):
            after, firsts = f"S{next(numbers)}", [f"S{next(numbers)}" for _ in range(3)] if depth else []
            lasts = [grow(first, depth - 1) for first in firsts]
            if not firsts:
                links.extend([f"{step} > {after}", f"{after} > {step}"][: chance.randint(1, 2)])
            elif chance.random() < 0.6:
                links.extend([f"{step} > {' '.join(firsts)}", f"{' '.join(lasts)} > {after}"])
            else:
                links.extend([*(f"{step} > {each}" for each in firsts), *(f"{each} > {after}" for each in lasts)])
            step = after
        return step

    last = grow("A", depth)
    return [*links, f"{last} > A"]


@pytest.mark.parametrize("seed", range(3))
def test_a_large_chart_is_quiet_until_one_join_becomes_a_selection(seed):
    chance = random.Random(seed)
    links = nested_links(chance, 2)
    assert warnings_of(", ".join(links)) == []
    join = chance.choice([link for link in links if " " in link.partition(" > ")[0]])
    sources, _, target = join.partition(" > ")
    links = [link for link in links if link != join] + [f"{each} > {target}" for each in sources.split()]
    assert [code for code, _, _ in warnings_of(", ".join(links))] == ["W531"]


@pytest.mark.parametrize(("extra", "count"), [("B1 B2 > B1 B2", 0), ("E7 > A", 1), ("A > E7", 1), ("E7 > C3", 1)])
def test_a_chart_with_too_many_states_to_try_them_all(extra, count, monkeypatch):
    monkeypatch.setattr(token_game, "_MOST_MOVES", 2000)
    branches = [f"B{n} > C{n} D{n}, C{n} D{n} > E{n}, E{n} > B{n}" for n in range(14)]
    firsts, lasts = (" ".join(f"{letter}{n}" for n in range(14)) for letter in "BE")
    assert len(warnings_of(", ".join([f"A > {firsts}", *branches, f"{lasts} > A", extra]))) == count


def test_the_symbol_table_knows_steps_and_actions():
    text = program("go : BOOL;", chart("*Fill: Dose(N)\nFill > Fill: Fill.X\nACTION Dose: go := TRUE; END_ACTION"))
    table = symbol_table(Sources("main.st", files={"main.st": text.encode()}), "main.st")
    step, action, go = (table.lookup(name, "main") for name in ("fill", "DOSE", "go"))
    assert (step.kind, step.declared.start.line, action.kind, action.declared.start.line) == ("STEP", 4, "ACTION", 6)
    assert [[span.start.line for span in table.uses(each)] for each in (step, action, go)] == [[5, 5, 5], [4], [6]]
    assert table.at(Position("main.st", 4, 22)) is action


def test_a_step_that_a_syntax_error_hides_is_not_called_missing():
    body = "INITIAL_STEP A: END_STEP TRANSITION FROM A TO B := go; END_TRANSITION stray words STEP B: END_STEP"
    assert {each.code for each in problems(program("go : BOOL;", body))} == {"E501"}
