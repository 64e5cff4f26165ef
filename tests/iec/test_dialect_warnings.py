"""`plc check` warns where a result depends on a dialect that nothing names, and only there."""

import re
from dataclasses import fields
from itertools import count
from pathlib import Path

import pytest

from plc.core.engine import Engine
from plc.frontend import loader
from plc.frontend.iec.compiler import compile_file
from plc.frontend.iec.dependence.causes import CAUSES, HARMLESS
from plc.library.dialects import DIALECTS, MATIEC, Dialect
from plc.model.allowance import Allowance, OutOfTime
from plc.model.sources import Sources, bundled_projects
from tests.iec.plcopen import sheets
from tests.iec.running import program
from tests.support import plc_command

DOCS = Path(__file__).parents[2] / "docs"
PULSES = "on := NOT on; "


def text(variables, body, before=""):
    return program(f"on : BOOL; n : INT; big : DINT; x : REAL; s : STRING; {variables}", body, before)


def drawing(language, draw, variables=""):
    sheet = sheets.Sheet(language)
    draw(sheet)
    return sheets.project(sheets.pou(sheet, f"on y: BOOL; n: INT; {variables}"))


def rung(contact):
    def draw(sheet):
        power = sheet.contact(contact, sheet.rail(), negated="true")
        sheet.coil("on", power)
        sheet.coil("y", power)

    return drawing("LD", draw, "other: BOOL")


def switched(read):
    """An ADD that is enabled in every second scan."""

    def draw(sheet):
        sheet.output("on", sheet.block("NOT", {"IN": "on"}).OUT)
        read(sheet, sheet.block("ADD", {"EN": "on", "IN1": "1", "IN2": "2"}, "ENO OUT"))

    return drawing("FBD", draw)


def string_loop(sheet):
    longer = sheet.block("CONCAT", {"IN1": sheets.End(2, "OUT"), "IN2": f"'{'x' * 50}'"})
    sheet.output("n", sheet.block("LEN", {"IN": longer.OUT}).OUT)


def tasks(second):
    return f"""
        VAR_GLOBAL n, other : INT; END_VAR
        PROGRAM First n := 1; END_PROGRAM
        PROGRAM Second {second} := 2; END_PROGRAM
        CONFIGURATION c
          TASK slow(INTERVAL := T#10ms, PRIORITY := 5); TASK fast(INTERVAL := T#10ms, PRIORITY := 1);
          PROGRAM a WITH slow : First; PROGRAM b WITH fast : Second;
        END_CONFIGURATION"""


CHART = """INITIAL_STEP A: END_STEP TRANSITION FROM A TO B := TRUE; END_TRANSITION
    STEP B: Count(N); END_STEP ACTION Count: n := n + 1; END_ACTION"""
OWN_EN = "FUNCTION_BLOCK Own VAR_INPUT EN : BOOL; END_VAR VAR_OUTPUT n : INT; END_VAR n := n + 1; END_FUNCTION_BLOCK"
FIRST = "FUNCTION First : INT VAR_INPUT a, b, c : INT; END_VAR First := a; END_FUNCTION"
GROWS = f"s := CONCAT(s, '{'x' * 50}'); n := LEN(s);"

# For each cause, by its first field: a program whose result differs by that cause, and one like it whose does not.
EXAMPLES = {
    "time_unit": (
        text("soak : TIME := T#4s;", "n := TIME_TO_INT(soak);"),
        text("t : LTIME;", "big := LTIME_TO_DINT(t);"),
    ),
    "real_overflow": (
        text("u : UINT;", "u := REAL_TO_UINT(-3.0);"),
        text("u : UINT;", "u := REAL_TO_UINT(TO_REAL(u));"),
    ),
    "rounds_halves_away": (text("", "x := 2.5; n := REAL_TO_INT(x);"), text("", "x := 3.5; n := REAL_TO_INT(x);")),
    "literals_are_double": (text("y : REAL := 9.0;", "x := y * 0.1;"), text("y : REAL;", "x := y * 0.5; x := x + y;")),
    "narrow_results_wrap": (
        text("", "n := 300; big := n * n;"),
        text("m : INT;", "n := m * m + n; big := m * 100 / n;"),
    ),
    "current_result_wraps": (
        text("m : INT := 400;", "LD m\nMUL 100\nDIV 100\nST n"),
        text("m : INT;", "LD m\nADD 1\nST n"),
    ),
    "crossed_limits": (
        text("low : INT := 9;", "n := LIMIT(low, 3, 5);"),
        text("low : INT;", "low := 4; n := LIMIT(low, n, 5);"),
    ),
    "shifts_keep_sign": (text("", "n := SHR(INT#-8, 1);"), text("w : WORD;", "w := SHR(w, n); n := SHL(n, 1);")),
    "mux_falls_to_last": (text("", "big := 2; n := MUX(big, 5, 6);"), text("", "s := MUX(BOOL_TO_INT(on), 'a', 'b');")),
    "text_style": (text("", "s := REAL_TO_STRING(x);"), text("", "s := CONCAT(INT_TO_STRING(n), BOOL_TO_STRING(on));")),
    "reads_text_like_c": (text("", "n := STRING_TO_INT('16#FF');"), text("", "s := '-42'; n := STRING_TO_INT(s);")),
    "inserts_before": (text("", "s := INSERT('ab', 'x', 1);"), text("", "s := REPLACE('ab', 'x', 1, 1);")),
    "has_runtime_functions": (
        text("t : TOD := TOD#23:00:00;", "t := ADD_TOD(t, T#2h);"),
        text("t : DT;", "t := ADD_DT(t, T#2h);"),
    ),
    "timers_switch_at_once": (
        text("t : TON; delay : TIME;", "t(IN := TRUE, PT := delay, Q => on);"),
        text(
            "t, u : TON; delay : TIME; w : Wait;",
            "t(IN := on, PT := T#5s); IF on THEN delay := T#2s; ELSE delay := T#1s; END_IF; "
            "u(IN := on, PT := delay * 2); w(T#3s);",
            "FUNCTION_BLOCK Wait VAR_INPUT pt : TIME; END_VAR VAR t : TOF; END_VAR t(PT := pt); END_FUNCTION_BLOCK",
        ),
    ),
    "counters_stop_at_preset": (
        text("c : CTU;", PULSES + "c(CU := on, PV := 1, CV => n);"),
        text(
            "c, d : CTU;", PULSES + "c(CU := on, R := c.Q, PV := 5); d(CU := c.Q, R := d.Q OR on, PV := 3); n := d.CV;"
        ),
    ),
    "counts_down_on_fall": (
        text("c : CTD;", PULSES + "c(CD := on, LD := n = 0, PV := 3); n := c.CV;"),
        text("c : CTUD;", PULSES + "c(CU := on, R := c.QU, PV := 3);"),
    ),
    "counter_type": (
        text("c : CTU; w : WORD := 40000;", "c(CU := FALSE, PV := w, Q => on);"),
        text("c : CTU; w : WORD;", "w := 400; c(CU := on, R := c.Q, PV := w, Q => on);"),
    ),
    "vendor_blocks": (
        text("c : RTC; d : DT;", "c(EN := TRUE, PDT := DT#2020-01-01-00:00:00, CDT => d);"),
        text("c : RTC; l : SEMA;", "c(IN := on); l(CLAIM := on);"),
    ),
    "string_length": (
        text("", GROWS),
        text(
            "sized : STRING(200);",
            f"s := 'a'; FOR n := 1 TO 9 DO s := CONCAT(s, 'bc'); END_FOR; sized := '{'x' * 99}';",
        ),
    ),
    "wire_string_length": (
        drawing("FBD", string_loop),
        drawing("FBD", lambda sheet: sheet.output("n", sheet.block("LEN", {"IN": f"'{'x' * 200}'"}).OUT)),
    ),
    "declares_enable": (
        text("b : Own;", "b(EN := FALSE, n => n);", OWN_EN),
        text("t : R_TRIG; en : BOOL;", "t(EN := en, CLK := on);"),
    ),
    "enumerations_start_at_zero": (
        text("e : (One := 1, Zero := 0);", ""),
        text("e : (One := 1, Zero := 0) := One; f : (Five := 5, Six := 6); g : (First, Second);", ""),
    ),
    "positions_skip_named": (text("", "n := First(c := 1, 2);", FIRST), text("", "n := First(a := 1, 2);", FIRST)),
    "runs_by_priority": (tasks("n"), tasks("other")),
    "disabled_call_skips_assignment": (
        text("", "n := 9; n := ADD(EN := on, IN1 := 1, IN2 := 2);"),
        text("", "n := ADD(EN := TRUE, IN1 := 1, IN2 := 2);"),
    ),
    "disabled_function_keeps_result": (
        switched(lambda sheet, add: sheet.output("n", sheet.block("MOVE", {"IN": add.OUT}).OUT)),
        switched(
            lambda sheet, add: sheet.output("n", sheet.block("MOVE", {"EN": add.ENO, "IN": add.OUT}, "OUT ENO").OUT)
        ),
    ),
    "eno_resets_variable": (
        switched(lambda sheet, add: sheet.output("y", add.ENO)),
        switched(lambda sheet, add: sheet.output("n", add.OUT)),
    ),
    "reads_contacts_once": (rung("on"), rung("other")),
    "transitions_come_first": (text("", CHART), text("", "Count(); ACTION Count: n := n + 1; END_ACTION")),
}
BY_FIELD = {cause.fields[0]: cause for cause in CAUSES}


def sources_of(source):
    name = "plc.xml" if source.startswith("<?xml") else "main.st"
    return Sources(name, files={name: source.encode()}, questions_dialect=True)


def warnings(source, dialect=None):
    return [each for each in loader.build(sources_of(source), dialect=dialect).program.warnings if each.code == "W540"]


def trace(source, dialect):
    """All its tags, in six scans."""
    sources = sources_of(source)
    built = compile_file(sources, sources.entry, dialect, True).finish(True)
    machine, seen = Engine(built, interpreted=True).machine(seed=1), []
    tags = [tag.name for tag in built.program.interface.tags]
    for _ in range(6):
        machine.run(1)
        seen.append({name: built.program.signal(name).read(machine.memory) for name in tags})
    return seen


def test_no_field_of_a_dialect_escapes():
    explained = [*HARMLESS, *(name for cause in CAUSES for name in cause.fields)]
    assert sorted(explained) == sorted(each.name for each in fields(Dialect)), "add it to dependence/causes.py"
    assert EXAMPLES.keys() == {name for name, cause in BY_FIELD.items() if cause.variants(MATIEC)}


@pytest.mark.parametrize("field", EXAMPLES)
def test_a_result_that_differs_gets_the_warning(field):
    source, cause = EXAMPLES[field][0], BY_FIELD[field]
    assert any(trace(source, variant) != trace(source, MATIEC) for variant in cause.variants(MATIEC))
    [warning] = [each for each in warnings(source) if cause.subject in each.message]
    assert all(name in warning.message for name in DIALECTS) and "--dialect" in warning.suggestion
    assert warnings(source, "matiec") == []


@pytest.mark.parametrize("field", EXAMPLES)
def test_a_result_that_cannot_differ_is_quiet(field):
    assert warnings(EXAMPLES[field][1]) == []


@pytest.mark.parametrize(
    ("variables", "body", "subject"),
    [
        ("m : INT := TIME_TO_INT(T#4s);", "", "This gives 4 in matiec"),
        ("a : ARRAY[1..2] OF TIME := [T#0s, INT_TO_TIME(2)];", "", "This gives T#2s in matiec"),
        ("t : TON;", "t(IN := on, PT := T#1h); on := TO_DINT(t.ET) > 5;", "With t.ET = T#4s"),
        ("t : TIME;", "t := STRING_TO_TIME(s);", "a TIME as a number"),
        ("i : INTEGRAL;", "i(CYCLE := T#10ms);", "a TIME as a number"),
        ("t : TP;", "t(IN := on);", "PT can be 0"),
        ("t : TON; delay AT %MD0 : TIME := T#1s;", "t(IN := on, PT := delay);", "PT can be 0"),
        ("m : INT;", "on := n + m > 5;", "two 8-bit or 16-bit variables"),
        (f"long : STRING := '{'x' * 81}';", "", "names no length"),
        ("", "big := SIZEOF(s);", "names no length"),
    ],
)
def test_other_ways_to_the_same_causes(variables, body, subject):
    [warning] = warnings(text(variables, body))
    assert subject in warning.message


WAIT = """FUNCTION_BLOCK Wait VAR_INPUT d : TIME; END_VAR VAR_OUTPUT q : BOOL; END_VAR VAR t : TON; END_VAR
    t(IN := TRUE, PT := d, Q => q); END_FUNCTION_BLOCK"""
LATE = """FUNCTION_BLOCK Late VAR_OUTPUT q : BOOL; o : TIME; END_VAR VAR t : TON; d : TIME; END_VAR
    {} o := T#1s; END_FUNCTION_BLOCK"""
SECOND = "FUNCTION Second : TIME VAR_INPUT skip : BOOL; END_VAR {} Second := T#1s; END_FUNCTION"
MODE = "TYPE Mode : (One := 1, Zero := 0); END_TYPE "
GROW = "FUNCTION Grow : BOOL VAR_IN_OUT t : STRING; END_VAR t := CONCAT(t, '0123456789'); END_FUNCTION"
TIMED = "t(IN := TRUE, PT := d);"


@pytest.mark.parametrize(
    ("variables", "body", "before"),
    [
        # Instances, and the order of statements
        ("f, g : Wait;", "g(d := T#1s); f();", WAIT),
        ("f, g : Wait;", "f.d := T#1s; f := g; f();", WAIT),
        ("t : TON; d : TIME;", TIMED + "d := T#5s;", ""),
        ("t : TON; d : TIME;", "IF on THEN d := T#5s; END_IF;" + TIMED, ""),
        ("t : TON; d : TIME;", "JMP over; d := T#5s; over: " + TIMED, ""),
        ("t : TON;", "t(IN := TRUE); t.PT := T#5s;", ""),
        ("t : ARRAY[1..2] OF TON;", "t[1].PT := T#5s; t[2](IN := TRUE);", ""),
        ("f : Late;", "f();", LATE.format("t(IN := TRUE, PT := d, Q => q); d := T#1s;")),
        ("f : Late; t : TON; d : TIME;", "f(EN := FALSE, o => d);" + TIMED, LATE.format("")),
        ("t : TON; d : TIME;", "d := Second(TRUE);" + TIMED, SECOND.format("IF skip THEN RETURN; END_IF;")),
        ("t : TON; a, b : S;", "a.d := T#1s; a := b; t(TRUE, a.d);", "TYPE S : STRUCT d : TIME; END_STRUCT END_TYPE"),
        # Declarations and sizes
        ("", "big := SIZEOF(STRING);", ""),
        ("", "big := SIZEOF(S1);", "TYPE S1 : STRUCT s : STRING; END_STRUCT END_TYPE"),
        ("", "big := SIZEOF(PID);", ""),
        ("a : ARRAY[1..TIME_TO_INT(T#2s)] OF BYTE;", "big := UPPER_BOUND(a, 1);", ""),
        ("a : ARRAY[1..SIZEOF(STRING)] OF BYTE;", "", ""),
        ("e : E1;", "", "TYPE E1 : (A := TIME_TO_INT(T#2s), B); END_TYPE"),
        ("e : Half;", "", "TYPE Half : INT := REAL_TO_INT(2.5); END_TYPE"),
        ("", "on := F() = Mode#One;", MODE + "FUNCTION F : Mode ; END_FUNCTION"),
        ("e : ARRAY[1..3] OF Mode := [One];", "", MODE),
        # Loops and counters
        ("k : INT := 0;", "FOR k := 0 TO 1 DO ; END_FOR; n := MUX(k, 1, 2);", ""),
        ("k : INT;", "FOR k := 1 TO 200 DO n := n + REAL_TO_INT(TO_REAL(k) / 64.0); END_FOR;", ""),
        ("c : CTU;", PULSES + "c(CU := on, PV := 1);", ""),
        ("c : CTU;", PULSES + "c(CU := on, R := c.Q, PV := 0);", ""),
        ("c : CTU; m : INT := -1;", "c(CU := FALSE, PV := m);", ""),
        ("c : CTU;", "c(CU := FALSE, PV := 3); big := NOT c.CV;", ""),
        # Strings
        ("", f"IF on THEN s := ''; END_IF; s := CONCAT(s, '{'x' * 20}');", ""),
        ("", "s := ''; FOR n := 1 TO 9 DO Grow(s); END_FOR;", GROW),
        ("", "s := '01234567890';" + "s := CONCAT(s, s);" * 3, ""),
        ("", "FOR n := 0 TO 99 DO s[n] := 65; END_FOR;", ""),
        ("", f's := "{"ж" * 50}";', ""),
    ],
)
def test_a_difference_is_found_wherever_it_hides(variables, body, before):
    source = text(variables, body, before)
    assert any(trace(source, DIALECTS[name]) != trace(source, MATIEC) for name in ("codesys", "strucpp"))
    assert warnings(source)


@pytest.mark.parametrize(
    ("variables", "body"),
    [
        ("t : TON; d : TIME := T#5s;", TIMED),
        ("t : TON := (PT := T#5s);", "t(IN := on);"),
        ("k : INT := 1;", "n := MUX(k, 1, 2);"),
        ("low : INT := 4;", "n := LIMIT(low, n, 5);"),
        ("name : STRING := 'A';", "s := CONCAT('Tank ', name);"),
        ("number : STRING := '12';", "n := STRING_TO_INT(number);"),
    ],
)
def test_what_a_client_can_write_counts(variables, body):
    assert warnings(text(variables, body))


@pytest.mark.parametrize(
    ("variables", "body", "before"),
    [
        ("t : TON; END_VAR VAR CONSTANT d : TIME := T#5s;", TIMED, ""),
        ("t : TON;", "t.PT := T#5s; t(IN := on);", ""),
        ("f, g : Wait;", "g(d := T#1s); f.d := T#2s; f();", WAIT),
        ("f : Late;", "f();", LATE.replace("d : TIME", "d : TIME := T#1s").format(TIMED)),
        ("t : TON; d : TIME;", "d := Second(on);" + TIMED, SECOND.format("")),
        ("k : INT;", "FOR k := 0 TO 1 DO n := MUX(k, 1, 2); END_FOR;", ""),
        ("a : INT := 3; b : INT := 4;", "n := (a + b) / 2; big := big + 1; x := x * 2.0 + 1.0; on := big > 9;", ""),
        ("name : STRING := 'A'; short : STRING(20);", "s := name; name := CONCAT('Tank ', short);", ""),
        ("", "x := STRING_TO_REAL('1.5abc'); n := STRING_TO_INT('12 l'); big := SIZEOF(STRING(9));", ""),
        ("", "on := F() = Mode#One;", MODE + "FUNCTION F : Mode F := One; END_FUNCTION"),
    ],
)
def test_a_plain_program_is_quiet(variables, body, before):
    assert warnings(text(variables, body, before)) == []


def test_a_search_that_runs_out_of_time_says_so():
    """The clock ticks once each time that it is read."""
    source = text("t : TON; d : TIME;", TIMED + "n := TIME_TO_INT(d);" * 40)

    def messages(other_work):
        sources, ticks = sources_of(source), count(other_work)
        sources.allowance = Allowance(lambda: next(ticks))
        found = loader.build(sources).program.warnings
        assert next(ticks) <= 2 * other_work and all("--dialect" in each.suggestion for each in found)
        return [each.message for each in found]

    assert ["cut short" in each for each in messages(30)] == [True]
    [timer, *_, last] = messages(300)
    assert "PT can be 0" in timer and "cut short" in last
    assert ["cut short" in each for each in messages(100_000)] == [False, False]


def test_the_members_of_a_system_share_the_time():
    now = [10.0]
    allowance = Allowance(lambda: now[0])
    with allowance.spending():
        now[0] += 6
        allowance.check()
    with allowance.spending(), pytest.raises(OutOfTime):
        now[0] += 2
        allowance.check()


def test_a_quick_compile_still_leaves_the_least_time():
    now = [0.1]
    allowance = Allowance(lambda: now[0], least=10)
    with allowance.spending():
        now[0] += 9
        allowance.check()
        now[0] += 2
        with pytest.raises(OutOfTime):
            allowance.check()


def test_a_cause_is_told_once_at_its_first_place():
    [warning] = warnings(text("soak : TIME := T#4s;", "n := TIME_TO_INT(soak);\n" * 200))
    assert (warning.position.line, warning.position.column) == (4, 6)
    assert warning.message.endswith("The same holds at 50 or more other places")


def test_a_file_whose_dialect_is_known_is_quiet():
    source, xml = EXAMPLES["time_unit"][0], EXAMPLES["reads_contacts_once"][0]
    known = [
        f"(* plc-dialect: matiec *)\n{source}",
        f"(* @PATH := '' *)\n{source}",
        xml.replace("<project ", '<project xmlns:ns1="http://www.plcopen.org/xml/tc6_0201" '),
        xml.replace("Unnamed", "CODESYS"),
    ]
    assert [warnings(each) for each in known] == [[]] * 4


def test_a_wrapped_file_and_a_member_are_asked_too():
    def codes(entry, yaml):
        files = {"main.st": EXAMPLES["time_unit"][0].encode(), entry: yaml.encode()}
        return [
            each.code for each in loader.build(Sources(entry, files=files, questions_dialect=True)).program.warnings
        ]

    assert codes("project.yaml", "program: main.st") == ["W540"]
    assert codes("project.yaml", "program: main.st\ndialect: strucpp") == []
    assert codes("system.yaml", "controllers: {a: main.st, b: main.st}") == ["W540"]


def test_only_plc_check_says_it_and_the_page_shows_what_it_says(tmp_path):
    page = (DOCS / "dialects.md").read_text("utf-8")
    (tmp_path / "soak.st").write_text(re.findall(r"```iecst\n(.*?)```", page, re.DOTALL)[0])
    checked = plc_command("check", "soak.st", cwd=tmp_path)
    assert checked.returncode == 0 and checked.stderr.strip() and checked.stderr in page
    assert loader.load(tmp_path / "soak.st").program.warnings == []


def test_the_bundled_projects_with_programs_are_quiet():
    for name in bundled_projects():
        sources = Sources.locate(name)
        if any(
            re.search(r"^program:|\.(st|xml)$", path.read_text("utf-8"), re.MULTILINE)
            for path in sources.folder.glob("*.yaml")
        ):
            sources.questions_dialect = True
            assert loader.build(sources).program.warnings == [], name
