"""Which hazards a program of IEC 61131-3 has, and when their flags are set."""

import pytest

from plc.model.program.hazards import HazardKind
from tests.hazards.running import Watched, sources_of, text_program
from tests.iec.plcopen.sheets import Sheet, pou, project

VARIABLES = """x, n, r : INT; go, q : BOOL; u : USINT; w : WORD; d : DINT; f : REAL; t : TIME; s : STRING(4);
    levels : ARRAY[1..10] OF INT; grid : ARRAY[0..1, -2..2] OF INT; bytes : ARRAY[0..255] OF BYTE;
    percent : INT (0..100); counter : CTU; timer : TON;"""
DIVIDES = "'x / n' divides by zero"


@pytest.mark.parametrize(
    ("body", "harmless", "harmful", "description"),
    [
        ("r := x / n;", {"n": 1}, {"n": 0}, DIVIDES),
        ("r := x MOD n;", {"n": 1}, {"n": 0}, "'x MOD n' divides by zero"),
        ("f := 1.5 / f;", {"f": 1}, {"f": -0.0}, "'1.5 / f' divides by zero"),
        ("t := DIV_TIME(T#1s, n);", {"n": 1}, {"n": 0}, "'DIV_TIME(T#1s, n)' divides by zero"),
        ("IF go THEN r := x / n; END_IF;", {}, {"go": True}, DIVIDES),
        ("r := DIV(EN := go, IN1 := x, IN2 := n);", {}, {"go": True}, "'DIV(x, n)' divides by zero"),
        ("r := SEL(go, 0, x / n);", {}, {"go": True}, DIVIDES),
        ("r := MUX(u MOD 2, 0, x / n + 0);", {}, {"u": 1}, DIVIDES),
        ("q := go AND x / n > 1;", {}, {"go": True}, DIVIDES),
        ("q := x / n > 1 AND go;", {}, {"go": True}, DIVIDES),
        ("q := NOT go OR x / n > 1;", {}, {"go": True}, DIVIDES),
        ("q := go AND_THEN x / n > 1;", {}, {"go": True}, DIVIDES),
        ("q := x / n > 1 AND r / n > 1;", {"n": 1}, {"n": 0}, DIVIDES),
        ("LD go\nJMPCN over\nLD x\nDIV n\nST r\nover: LD go", {}, {"go": True}, DIVIDES),
        ("LD x\nADD 1\nST r", {"x": 32766}, {"x": 32767}, "'x + 1' overflows INT"),
        ("r := levels[n];", {"n": 10}, {"n": 11}, "'levels[n]' is outside 1..10"),
        ("levels[n] := 1;", {"n": 1}, {"n": 0}, "'levels[n]' is outside 1..10"),
        ("q := go AND levels[n] > 0;", {}, {"go": True}, "'levels[n]' is outside 1..10"),
        ("r := grid[x, n];", {"n": -2}, {"n": -3}, "'n' in 'grid[x, n]' is outside -2..2"),
        ("u := s[n];", {"n": 3}, {"n": 4}, "'s[n]' is outside 0..3"),
        ("r := MUX(n, 5, 6);", {"n": 1}, {"n": -1}, "'n' in 'MUX(n, 5, 6)' is outside 0..1"),
        ("r := -x;", {"x": -32767}, {"x": -32768}, "'-x' overflows INT"),
        ("d := ABS(d);", {"d": 1 - 2**31}, {"d": -(2**31)}, "'ABS(d)' overflows DINT"),
        ("r := x * 100 / 50;", {"x": 16383}, {"x": 16384}, "'x * 100 / 50' overflows INT"),
        ("t := t + T#1s;", {}, {"t": 2**63 - 1}, "'t + T#1s' overflows TIME"),
        ("t := T#1d * f;", {"f": 1e5}, {"f": 1e6}, "'T#1d * f' overflows TIME"),
        ("r := TIME_TO_INT(t);", {"t": 32768 * 10**9 - 1}, {"t": 32768 * 10**9}, "'TIME_TO_INT(t)' overflows INT"),
        ("r := TRUNC(f);", {"f": 32767.9}, {"f": 32768}, "'TRUNC(f)' overflows INT"),
        ("w := DINT_TO_WORD(d);", {"d": 65535}, {"d": 65536}, "'DINT_TO_WORD(d)' overflows WORD"),
        ("percent := x;", {"x": 100}, {"x": 101}, "'x' is outside 0..100"),
        ("counter(PV := x + 1);", {}, {"x": 32767}, "'x + 1' overflows INT"),
        ("CASE x + 1 OF 1: r := 1; END_CASE;", {}, {"x": 32767}, "'x + 1' overflows INT"),
        ("FOR u := 250 TO n DO ; END_FOR;", {"n": 254}, {"n": 255}, "the FOR counter 'u' overflows USINT"),
        (
            "FOR u := 1 TO 2 DO u := u OR 255 * TO_USINT(go); END_FOR;",
            {},
            {"go": True},
            "the FOR counter 'u' overflows USINT",
        ),
    ],
)
def test_a_flag_is_set_in_the_scans_in_which_its_hazard_happens(body, harmless, harmful, description):
    program = text_program(VARIABLES, body)
    usual = dict.fromkeys(harmful, 0) | harmless
    assert [program.scan(**each) for each in (usual, harmful, usual)] == [[], [description], []]


@pytest.mark.parametrize(
    "body",
    [
        "r := x / 2; r := x MOD 7 + 1; f := f / 2.0; f := f * f;",
        "d := x * 2; q := x + n > 5; d := INT_TO_DINT(x) + u; r := LIMIT(0, x + 1, 100);",
        "w := w + 1; w := INT_TO_WORD(x); r := WORD_TO_INT(w); w := SHL(w, n); u := INT_TO_USINT(x AND 255);",
        "w := bytes[u]; r := levels[u MOD 10 + 1]; r := levels[3];",
        "FOR n := 1 TO 10 DO r := n; END_FOR;",
        "timer(IN := go, PT := t); counter(CU := go); s := REAL_TO_STRING(f);",
    ],
)
def test_what_cannot_go_wrong_has_no_hazard(body):
    assert text_program(VARIABLES, body).listed == []


def test_all_instances_of_a_block_share_one_hazard_at_its_place_in_the_source():
    block = (
        "FUNCTION_BLOCK Mean VAR_INPUT n : UINT; END_VAR VAR r : UINT; END_VAR\n  r := 9 / n MOD 2; END_FUNCTION_BLOCK"
    )
    program = text_program("a, b : Mean; n : UINT;", "a(n := n); b(n := 1);", before=block)
    (hazard,) = program.program.hazards
    assert (hazard.kind, hazard.where) == (HazardKind.DIVISION, "Mean")
    assert (str(hazard.span.start), str(hazard.span.end)) == ("main.st:2:8", "main.st:2:13")
    assert (program.scan(n=0), program.scan(n=1)) == (["'9 / n' divides by zero"], [])


def test_an_open_array_has_the_limits_of_each_call():
    pick = """FUNCTION Pick : INT VAR_INPUT i : INT; END_VAR VAR_IN_OUT a : ARRAY[*] OF INT; END_VAR
        Pick := a[i]; END_FUNCTION"""
    variables = "low : ARRAY[0..3] OF INT; high : ARRAY[2..9] OF INT; n, r : INT;"
    program = text_program(variables, "r := Pick(n, low); r := Pick(n, high);", before=pick)
    assert program.listed == ["'a[i]' is outside the array that is given"]
    assert [n for n in range(6) if not program.scan(n=n)] == [2, 3]


def test_an_action_and_a_transition_count_only_while_their_step_is_active():
    chart = """INITIAL_STEP idle: END_STEP STEP busy: share(N); END_STEP
        TRANSITION FROM idle TO busy := go; END_TRANSITION
        TRANSITION FROM busy TO idle := x MOD n > 1; END_TRANSITION
        ACTION share: r := x / n; END_ACTION"""
    for dialect in ("matiec", "codesys"):
        program = text_program(VARIABLES, chart, dialect)
        assert program.scan() == program.scan() == []
        assert [program.scan(go=True) for _ in range(3)][-1] == ["'x MOD n' divides by zero", DIVIDES]


@pytest.mark.parametrize("dialect", ["matiec", "codesys"])
@pytest.mark.parametrize("is_also_stored", [False, True])
def test_a_hazard_follows_the_wires_of_a_drawing(dialect, is_also_stored):
    sheet = Sheet("FBD")
    quotient = sheet.block("DIV", {"IN1": "x", "IN2": "n"})
    limited = sheet.block("MAX", {"IN1": quotient.OUT, "IN2": "1"})
    sheet.output("r", sheet.block("SEL", {"G": "go", "IN0": "0", "IN1": limited.OUT}).OUT)
    if is_also_stored:
        sheet.output("seen", limited.OUT)
    program = Watched(sources_of({"plc.xml": project(pou(sheet, "x n r seen: INT; go: BOOL"))}), dialect)
    divides = ["'DIV(x, n)' divides by zero"]
    assert (program.scan(), program.scan(go=True), program.scan(n=1)) == (divides * is_also_stored, divides, [])


def test_a_rung_divides_only_while_it_has_power():
    sheet = Sheet("LD")
    quotient = sheet.block("DIV", {"EN": sheet.contact("go", sheet.rail()), "IN1": "x", "IN2": "n"}, "ENO OUT")
    sheet.output("r", quotient.OUT)
    program = Watched(sources_of({"plc.xml": project(pou(sheet, "x n r: INT; go: BOOL"))}))
    assert (program.scan(), program.scan(go=True)) == ([], ["'DIV(x, n)' divides by zero"])
