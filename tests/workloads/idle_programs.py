"""Programs that only wait, by what they show. Each has a cycle of 10 ms, and counts something in `n`."""

import json


def text(variables, body, name="main"):
    return f"PROGRAM {name} VAR {variables} END_VAR\n{body}\nEND_PROGRAM\n"


def diagram(blocks, counted, **more):
    blocks = {**blocks, "counter": {"type": "CTU_DINT", "cu": counted}}
    return json.dumps({"cycle": "10ms", "blocks": blocks, "outputs": {"n": "counter.cv"}, **more})


def blinker(time):
    return text(
        "t : TON; lamp : BOOL; n : DINT; shown : REAL;",
        f"t(IN := NOT t.Q, PT := T#{time}); shown := TIME_TO_REAL(t.ET);"
        "IF t.Q THEN lamp := NOT lamp; n := n + 1; END_IF;",
    )


def timers(count):
    blocks = {f"t{at}": {"type": "TON", "in": f"not prev t{at}.q", "pt": f"{7 * at + 5}s"} for at in range(count)}
    return diagram(blocks, "t0.q")


def chain(count):
    blocks = {"t0": {"type": "TON", "in": f"not prev t{count - 1}.q", "pt": "1m"}}
    blocks |= {f"t{at}": {"type": "TON", "in": f"t{at - 1}.q", "pt": f"{at}m"} for at in range(1, count)}
    return diagram(blocks, "t0.q")


def entangled(count):
    """They all add to one count, so that no part repeats itself for years."""
    return text(
        f"t : ARRAY[1..{count}] OF TON; i : INT; n : DINT;",
        f"FOR i := 1 TO {count} DO t[i](IN := NOT t[i].Q, PT := T#17m * i);IF t[i].Q THEN n := n + 1; END_IF; END_FOR;",
    )


ONE_TIMER = text("t : TON; n : DINT;", "t(IN := TRUE, PT := T#20d); n := BOOL_TO_DINT(t.Q);")
HOUR_METER = text(
    "t : TON; seconds, minutes : INT; n : DINT;",
    """t(IN := NOT t.Q, PT := T#980ms);
    IF t.Q THEN seconds := seconds + 1; END_IF;
    IF seconds >= 60 THEN seconds := 0; minutes := minutes + 1; END_IF;
    IF minutes >= 60 THEN minutes := 0; n := n + 1; END_IF;""",
)
TIMER_IN_A_REAL = text("t : REAL; n : DINT;", "t := t + 0.01; IF t >= 600.0 THEN t := 0.0; n := n + 1; END_IF;")
TWO_TASKS = (
    text("t : TON; scans : INT;", "t(IN := NOT t.Q, PT := T#1m); scans := scans + 1;", "quick")
    + text("t : TON; n : DINT;", "t(IN := NOT t.Q, PT := T#1h); IF t.Q THEN n := n + 1; END_IF;", "slow")
    + """CONFIGURATION c RESOURCE r ON PLC
    TASK a(INTERVAL := T#10ms, PRIORITY := 1); TASK b(INTERVAL := T#50ms, PRIORITY := 2);
    PROGRAM p WITH a : quick; PROGRAM main WITH b : slow; END_RESOURCE END_CONFIGURATION"""
)
TRAFFIC_LIGHT = """PROGRAM main VAR red, green, amber : BOOL; n : DINT; END_VAR
INITIAL_STEP halt: red(N); END_STEP TRANSITION FROM halt TO go := halt.T >= T#30s; END_TRANSITION
STEP go: green(L, T#20s); count(P); END_STEP TRANSITION FROM go TO clear := go.T >= T#25s; END_TRANSITION
STEP clear: amber(D, T#1s); END_STEP TRANSITION FROM clear TO halt := clear.T >= T#4s; END_TRANSITION
ACTION count: n := n + 1; END_ACTION END_PROGRAM"""
DAILY = diagram(
    {"at2": {"type": "DAILY", "at": "02:30"}, "flush": {"type": "TP", "in": "at2.q", "pt": "30m"}}, "flush.q"
)
_WORKING_HOURS = {
    "clock": {"type": "CLOCK"},
    "begun": {"type": "GE", "in": ["clock.hour", 8]},
    "ended": {"type": "GE", "in": ["clock.hour", 17]},
    "weekday": {"type": "LE", "in": ["clock.weekday", 5]},
    "open": {"type": "AND", "in": ["begun.out", "not ended.out", "weekday.out"]},
    "fan": {"type": "TOF", "in": "open.out", "pt": "10m"},
}
SCHEDULE = diagram(_WORKING_HOURS, "fan.q")
SCHEDULED_PULSES = diagram(
    _WORKING_HOURS | {"dose": {"type": "PULSE_GENERATOR", "enable": "fan.q", "period": "1m", "width": "5s"}}, "dose.q"
)
ALARM = diagram(
    {"test": {"type": "PULSE_GENERATOR", "period": "12h", "width": "1h"}},
    "test.q",
    alarms={"late": {"when": "test.q", "delay": "10m"}},
)
THREE_TASKS = (
    text("t : TON;", "t(IN := NOT t.Q, PT := T#6h); IF t.Q THEN running := NOT running; END_IF;", "quick")
    + text(
        "fan : TOF; energy : LREAL;",
        "fan(IN := running, PT := T#10m); IF fan.Q THEN energy := energy + 0.00025; END_IF;",
        "middle",
    )
    + text("n : DINT;", "IF running THEN n := n + 1; END_IF;", "slow")
    + """CONFIGURATION c VAR_GLOBAL running : BOOL; END_VAR RESOURCE r ON PLC
    TASK a(INTERVAL := T#10ms, PRIORITY := 1); TASK b(INTERVAL := T#100ms, PRIORITY := 2);
    TASK s(INTERVAL := T#1s, PRIORITY := 3);
    PROGRAM p WITH a : quick; PROGRAM q WITH b : middle; PROGRAM main WITH s : slow; END_RESOURCE END_CONFIGURATION"""
)
ROTATION = text(
    "hours : ARRAY[1..3] OF LREAL; duty : INT := 1; change : TON; n : DINT;",
    """hours[duty] := hours[duty] + 0.01 / 3600.0;
    change(IN := NOT change.Q, PT := T#8h);
    IF change.Q THEN duty := duty MOD 3 + 1; n := n + 1; END_IF;""",
)
ROTATION_BY_HOURS = text(
    "hours : ARRAY[1..3] OF LREAL; duty : INT := 1; i : INT; n : DINT;",
    """hours[duty] := hours[duty] + 0.01 / 3600.0;
    FOR i := 1 TO 3 DO IF hours[duty] > hours[i] + 24.0 THEN duty := i; n := n + 1; END_IF; END_FOR;""",
)
WATERING = text(
    "start : ARRAY[1..4] OF DAILY; valve : ARRAY[1..4] OF TP; litres : ARRAY[1..4] OF REAL; i : INT; n : DINT;",
    """FOR i := 1 TO 4 DO
        start[i](AT := TOD#04:00:00 + T#1h * i); valve[i](IN := start[i].Q, PT := T#20m);
        IF valve[i].Q THEN litres[i] := litres[i] + 0.004; END_IF;
    END_FOR;
    IF start[1].Q THEN n := n + 1; END_IF;""",
)
BUSY = text("x : DINT := 1; r : REAL; n : DINT;", "x := x * 1103515245 + 12345; IF x > 0 THEN n := n + 1; END_IF;")


def written(program, folder):
    """Gives the path of its file."""
    path = folder / ("project.yaml" if program.startswith("{") else "main.st")
    path.write_text(program)
    return path
