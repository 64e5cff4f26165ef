"""The exact chains in each of the IEC languages. The client "decoy" writes what must never be named."""

import pytest

from tests.causes.runs import Run, engine_of

VARIABLES = """start, stop, a, b, run, x, y : BOOL; n, k, state : INT; w : WORD; t : TON; s1, s2 : STRING;
row : ARRAY[1..5] OF INT;"""
MOTOR = """
FUNCTION_BLOCK Motor
VAR_INPUT go, halt : BOOL; END_VAR VAR_OUTPUT on : BOOL; END_VAR VAR edge : R_TRIG; END_VAR
edge(CLK := go);
IF edge.Q THEN on := TRUE; END_IF;
IF halt THEN on := FALSE; END_IF;
END_FUNCTION_BLOCK
FUNCTION_BLOCK Bump VAR_INPUT go : BOOL; END_VAR VAR_IN_OUT count : INT; END_VAR
IF go THEN count := count + 1; END_IF;
END_FUNCTION_BLOCK
"""
CHART = """
INITIAL_STEP Idle: END_STEP
TRANSITION FROM Idle TO Fill := start; END_TRANSITION
STEP Fill: run(N); END_STEP
TRANSITION FROM Fill TO Drain := n >= 80; END_TRANSITION
STEP Drain: x(S); END_STEP
TRANSITION FROM Drain TO Done := Drain.T >= T#100ms; END_TRANSITION
STEP Done: END_STEP
"""


def text(body, more="", **settings):
    return Run.of_text(VARIABLES + more, body, **settings)


def drawing(language, *elements):
    """Each element is its kind, its attributes, the numbers of what it is wired to, and what else it holds."""

    def wired(*sources):
        wires = "".join(f'<connection refLocalId="{each}"/>' for each in sources)
        return f"<connectionPointIn>{wires}</connectionPointIn>" if sources else ""

    body = "".join(
        f'<{kind} localId="{at}" {attributes}><position x="{40 * at}" y="0"/>{wired(*sources)}{rest}</{kind}>'
        for at, (kind, attributes, sources, rest) in enumerate(elements, 1)
    )
    variables = "".join(f'<variable name="{name}"><type><BOOL/></type></variable>' for name in ("start", "stop", "run"))
    pou = f"<interface><localVars>{variables}</localVars></interface><body><{language}>{body}</{language}></body>"
    head = '<project xmlns="http://www.plcopen.org/xml/tc6_0201"><types><pous><pou name="main" pouType="program">'
    return Run(engine_of(f"{head}{pou}</pou></pous></types></project>", "plc.xml", "matiec"))


def contact(name, *sources, attributes=""):
    return "contact", attributes, sources, f"<variable>{name}</variable>"


def coil(name, source, attributes=""):
    return "coil", attributes, [source], f"<variable>{name}</variable>"


def gate(kind, *sources, negated=()):
    pins = "".join(
        f'<variable formalParameter="IN{at}" negated="{str(source in negated).lower()}">'
        f'<connectionPointIn><connection refLocalId="{source}"/></connectionPointIn></variable>'
        for at, source in enumerate(sources, 1)
    )
    output = '<outputVariables><variable formalParameter="OUT"/></outputVariables>'
    return "block", f'typeName="{kind}"', [], f"<inputVariables>{pins}</inputVariables><inOutVariables/>{output}"


def variable(kind, name, *sources):
    return kind, "", sources, f"<expression>{name}</expression>"


RAIL = "leftPowerRail", "", [], ""
LATCHES = {
    "seal-in": lambda: text("run := (start OR run) AND NOT stop;"),
    "two IFs": lambda: text("IF start THEN run := TRUE; END_IF; IF stop THEN run := FALSE; END_IF;"),
    "ELSIF": lambda: text("IF stop THEN run := FALSE; ELSIF start THEN run := TRUE; END_IF;"),
    "IL": lambda: text("LD start\nOR run\nANDN stop\nST run"),
    "IL with S and R": lambda: text("LD start\nS run\nLD stop\nR run"),
    "a rung": lambda: drawing(
        "LD",
        RAIL,
        contact("start", 1),
        contact("run", 1),
        contact("stop", 2, 3, attributes='negated="true"'),
        coil("run", 4),
    ),
    "set and reset coils": lambda: drawing(
        "LD",
        RAIL,
        contact("start", 1),
        coil("run", 2, 'storage="set"'),
        contact("stop", 1),
        coil("run", 4, 'storage="reset"'),
    ),
    "FBD": lambda: drawing(
        "FBD",
        *(variable("inVariable", name) for name in ("start", "run", "stop")),
        *(gate("OR", 1, 2), gate("AND", 4, 3, negated=[3]), variable("outVariable", "run", 5)),
    ),
}


@pytest.mark.parametrize("form", LATCHES)
def test_every_way_to_write_a_latch_gives_the_same_chain(form):
    run = LATCHES[form]().pulse(3, "decoy", "stop").pulse(10, "ann", "start").pulse(20, "cy", "start")
    run.pulse(30, "bob", "stop").to(40)
    first = ["run = true since scan 10", "  start = true in scan 10: written by ann"]
    assert run.why("run", 25) == first
    assert run.why("run", 20) == [*first, "  kept so by start = true in scan 20: written by cy"]
    assert run.why("run") == ["run = false since scan 30", "  stop = true in scan 30: written by bob"]
    assert run.why("run", 8) == [
        "run = false from the outset: its initial value",
        "  kept so by start = false from the outset: its initial value",
    ]


def test_a_wire_of_a_rung_can_be_asked_about():
    run = LATCHES["a rung"]().write(3, "ann", start=True).to(5)
    assert run.why("__contact_2")[1:] == ["  start = true since scan 3: written by ann"]


def test_an_assignment_that_does_not_run_names_the_condition_that_is_missing():
    run = text("IF start AND a AND b THEN run := TRUE; END_IF; IF stop THEN run := FALSE; END_IF;")
    run.write(2, "decoy", start=True, a=True, b=True).write(4, "ann", b=False).pulse(6, "bob", "stop").to(12)
    assert run.why("run") == [
        "run = false since scan 6",
        "  stop = true in scan 6: written by bob",
        "  kept so by b = false since scan 4: written by ann",
    ]


def test_a_return_and_a_default_that_was_not_replaced():
    run = text("x := FALSE; IF a THEN IF b THEN x := TRUE; END_IF; END_IF; IF a THEN RETURN; END_IF; y := start;")
    run.write(3, "ann", a=True).write(5, "decoy", start=True).to(9)
    assert run.why("x") == ["x = false from the outset", "  b = false from the outset: its initial value"]
    assert run.why("y")[1:] == ["  kept so by a = true since scan 3: written by ann"]


def test_a_state_machine_leads_back_from_state_to_state():
    run = text("""CASE state OF 0: IF start THEN state := 1; END_IF; 1: IF t.Q THEN state := 2; END_IF; END_CASE;
                  t(IN := state = 1, PT := T#100ms); run := state = 2;""")
    assert run.pulse(3, "ann", "start").pulse(6, "decoy", "start").to(30).why("run") == [
        "run = true since scan 14",
        "  state = 2 since scan 14",
        "    t.Q = true in scan 13: its 100ms ran out after its input rose in scan 3",
        "      state = 1 since scan 3",
        "        start = true in scan 3: written by ann",
        "        state = 0 from the outset: its initial value",
        "    state = 1 since scan 3 (see above)",
    ]


def test_an_index_a_bit_and_a_string():
    run = text("n := row[k]; w.0 := start; w.3 := b; x := w.3; IF a THEN s2 := CONCAT(s1, '!'); END_IF;")
    run.write(2, "ann", **{"row[2]": 4}, s1="hi").write(3, "bob", k=2, b=True).pulse(4, "cy", "a")
    run.write(7, "decoy", **{"row[3]": 4}, start=True, s1="no").to(9)
    assert run.why("n")[1:] == ["  k = 2 since scan 3: written by bob", "  row[2] = 4 since scan 2: written by ann"]
    assert run.why("x")[1:] == ["  w.3 = true since scan 3", "    b = true since scan 3: written by bob"]
    assert run.why("s2") == [
        "s2 = 'hi!' since scan 4",
        "  s1 = 'hi' since scan 2: written by ann",
        "  a = true in scan 4: written by cy",
    ]


def test_a_value_that_its_own_scan_replaces_is_passed_through():
    run = text("y := a; x := y; y := b; IF start THEN n := n + 1; start := FALSE; END_IF;")
    run.write(2, "ann", a=True).write(3, "decoy", b=True, start=True).write(6, "bob", start=True).to(9)
    assert run.why("x") == ["x = true since scan 2", "  a = true since scan 2: written by ann"]
    assert run.why("n")[1:] == ["  start = true in scan 6: written by bob; replaced in the same scan"]


def test_a_users_own_blocks():
    body = "m(go := start, halt := stop); run := m.on; bump(go := a, count := n);"
    run = text(body, "m : Motor; bump : Bump;", before=MOTOR).pulse(2, "decoy", "stop").write(5, "ann", start=True)
    run.pulse(7, "bob", "a").to(12)
    assert run.why("run") == [
        "run = true since scan 5",
        "  m.on = true since scan 5",
        "    m.edge.Q = true in scan 5",
        "      start = true in scan 5: written by ann",
    ]
    assert run.why("n") == [
        "n = 1 since scan 7: builds on its earlier value, 0",
        "  bump.count = 1 in scan 7: builds on its earlier value, 0",
        "    a = true in scan 7: written by bob",
    ]
    assert [(link["file"], link["line"]) for link in run.explain("run")["chain"]["causes"]] == [("main.st", 5)]


def test_variables_that_hold_each_other_lead_to_their_start():
    run = text("b := x; x := y; y := b OR a;").write(3, "ann", a=True).write(6, "decoy", a=False).to(5000)
    assert [root["who"] for root in run.explain("x")["roots"]] == ["ann"]


@pytest.mark.parametrize(("dialect", "lag"), [("matiec", 0), ("codesys", 1)])
def test_a_step_leads_to_its_transition_and_the_step_before(dialect, lag):
    run = (
        text(CHART, dialect=dialect).pulse(3, "ann", "start").write(6, "decoy", n=50, start=True).write(9, "bob", n=90)
    )
    run.write(11, "decoy", n=0).to(40)
    assert run.why("x", 15) == [
        f"x = true since scan {9 + lag}",
        f"  Drain.X = true since scan {9 + lag}: n >= 80",
        f"    Fill.X = true since scan {3 + lag}",
        "      Idle.X = true from the outset: its initial value",
        "      start = true in scan 3: written by ann",
        "    n = 90 in scan 9: written by bob",
    ]
    assert "Drain.T >= 100ms" in run.why("Done")[0]
    waiting = run.why("Drain", 8)
    assert waiting[0].endswith("n < 80")
    assert "  kept so by n = 50 since scan 6: written by decoy" in waiting


def test_a_slow_task_is_explained_in_the_scan_in_which_it_last_ran():
    source = """
    PROGRAM Slow VAR_EXTERNAL a, b, x : BOOL; END_VAR x := a OR b; END_PROGRAM
    PROGRAM Quick VAR y : BOOL; END_VAR y := NOT y; END_PROGRAM
    CONFIGURATION c VAR_GLOBAL a, b, x : BOOL; END_VAR RESOURCE r ON PLC
    TASK rare (INTERVAL := T#100ms, PRIORITY := 1); TASK often (INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM one WITH rare : Slow; PROGRAM two WITH often : Quick; END_RESOURCE END_CONFIGURATION"""
    run = Run(engine_of(source, "main.st", "matiec")).write(3, "decoy", a=True).write(15, "ann", b=True)
    run.write(17, "decoy", a=False).write(23, "decoy", b=False).to(25)
    assert run.why("x") == [
        "x = true since scan 11: another cause brought it about in scan 11",
        "  b = true since scan 15: written by ann",
    ]


def test_a_timer_that_is_reset_in_the_scan_in_which_it_runs_out():
    run = text(
        "IF a AND NOT x THEN t(IN := TRUE, PT := T#30ms); IF t.Q THEN t(IN := FALSE); x := TRUE; END_IF; END_IF;"
    )
    lines = run.write(3, "ann", a=True).to(12).why("x")
    assert "  t.Q = true in scan 6: its 30ms ran out after its input rose in scan 3; replaced in the same scan" in lines
    assert "    a = true since scan 3: written by ann" in lines


def test_a_timer_that_starts_itself_again():
    run = text("t(IN := k > 4, PT := T#30ms); IF t.ET >= t.PT THEN n := n + 1; t(IN := FALSE); t(IN := TRUE); END_IF;")
    assert run.write(3, "ann", k=5).to(13).why("t.ET", 5) == [
        "t.ET = 20ms in scan 5: k > 4; its input rose in scan 3, and 10ms of 30ms are still to go",
        "  k = 5 in scan 3: written by ann",
    ]
    assert "its input rose in scan 12, and 20ms" in run.why("t.Q")[0]
    assert any("ran out after its input rose in scan 9; replaced in the same scan" in line for line in run.why("n"))


def test_a_counter_that_is_reset_in_the_scan_in_which_it_is_full():
    run = text("c(CU := a, R := FALSE, PV := 2); IF c.Q THEN x := TRUE; c(R := TRUE); END_IF;", "c : CTU;")
    assert run.pulse(3, "decoy", "a").pulse(6, "ann", "a").to(9).why("x") == [
        "x = true since scan 6",
        "  c.Q = true in scan 6: c.CV >= 2; replaced in the same scan",
        "    c.CV = 2 in scan 6: its last count, after earlier ones that gave 1; replaced in the same scan",
        "      a = true in scan 6: written by ann",
    ]
    assert run.why("c.CV", 5) == ["c.CV = 1 since scan 3", "  a = true in scan 3: written by decoy"]


@pytest.mark.parametrize("dialect", ["matiec", "codesys"])
def test_a_stored_action_says_why_a_step_long_over_is_a_cause(dialect):
    chart = """
    INITIAL_STEP First: Follow(S); END_STEP
    TRANSITION FROM First TO Second := start; END_TRANSITION
    STEP Second: END_STEP
    ACTION Follow: x := a; END_ACTION"""
    run = text(chart, dialect=dialect).pulse(3, "decoy", "start").write(8, "ann", a=True).to(8)
    assert run.why("x")[0] == "x = true in scan 8: the action Follow was stored in scan 1"


def test_a_scan_that_is_too_long_to_trace_says_so(monkeypatch):
    monkeypatch.setattr("plc.core.causes.trace.MOST_STEPS", 5000)
    run = text("n := 0; WHILE n < k DO n := n + 1; END_WHILE;").write(2, "ann", k=30000).to(3)
    assert [root["kind"] for root in run.explain("n")["roots"]] == ["untraced"]
