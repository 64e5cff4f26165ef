"""Programs that mostly wait, with all that could mislead a jump: wraps, remainders, reals, tables and tasks."""

import json
import re

WHOLE = ("SINT", "USINT", "INT", "UINT", "DINT", "UDINT", "LINT", "ULINT")
VARIABLES = (
    "b0, b1, b2, b3 : BOOL; t0, t1 : TON; t2 : TOF; t3 : TP; edge : R_TRIG; up : TON; since : TIME; k, place : INT;"
    "r0, r1 : REAL; x0 : LREAL; w : WORD; table : ARRAY[0..3] OF TIME := [T#70ms, T#1s, T#330ms, T#4s];"
    "log : ARRAY[0..3] OF DINT; row : ARRAY[0..2] OF TON; one, other : Pair; text : STRING(4);"
    "hours : ARRAY[0..2] OF LREAL; litres : REAL; wide : ARRAY[0..11] OF DINT; duty : INT; clear : BOOL;"
    + "".join(f" n{name} : {name};" for name in WHOLE)
)
BEFORE = """TYPE Pair : STRUCT on : BOOL; count : INT; time : TIME; END_STRUCT END_TYPE
FUNCTION Pick : DINT VAR_INPUT c : BOOL; p, q : DINT; END_VAR Pick := q; IF NOT c THEN RETURN; END_IF; Pick := p;
END_FUNCTION"""
GRAMMAR = {
    "statement": [
        *["t0(IN := NOT t0.Q, PT := {delay});", "{timer}(IN := {bit}, PT := {delay});"] * 3,
        *("{flag} := {bit};", "IF {event} THEN {flag} := NOT {flag}; END_IF;", "edge(CLK := {bit});"),
        *("n@ := n@ + {step};", "n@ := n@ - {step};", "IF {bit} THEN n@ := n@ + {step}; END_IF;") * 2,
        *("n@ := TO_@({whole});", "IF {event} THEN n@ := TO_@({whole}); END_IF;"),
        *("n@ := n@ + TO_@({whole});", "IF {bit} THEN log[0] := TO_DINT({real}); END_IF;"),
        "n@ := n@ + 1; IF n@ >= {small} THEN n@ := 0; {statement} END_IF;",
        "IF up.ET - since >= {delay} THEN since := up.ET; {statement} END_IF;",
        *("r0 := r0 + {fraction};", "x0 := x0 - {fraction};", "r1 := {real};", "IF {bit} THEN r1 := {real}; END_IF;"),
        "r0 := r0 + {fraction}; IF r0 > {small}.0 THEN r0 := {fraction}; {statement} END_IF;",
        *("IF {bit} THEN {statement} END_IF;", "IF {bit} THEN {statement} ELSE {statement} END_IF;"),
        *("IF {event} THEN {statement} END_IF;", "IF {event} THEN RETURN; END_IF;"),
        "IF {event} THEN place := (place + 1) MOD 5; END_IF; t1(IN := NOT t1.Q, PT := table[place]);",
        *("IF {event} THEN log[place] := {whole}; END_IF;", "log[place] := log[place] + 1;"),
        "FOR k := 0 TO 2 DO row[k](IN := NOT row[k].Q, PT := table[k]); IF {event} THEN EXIT; END_IF; END_FOR;",
        "k := 0; WHILE k < place DO k := k + 1; nLINT := nLINT + 1; END_WHILE;",
        "CASE place OF 0: {statement} 2..3: {statement} END_CASE;",
        *("one.count := one.count + 1; one.time := {time};", "IF {bit} THEN other := one; END_IF;", "other := one;"),
        *("IF {bit} THEN litres := litres + {fraction}; END_IF;", "IF clear THEN litres := 0.0; END_IF;") * 2,
        *("hours[duty] := hours[duty] + {fraction};", "IF {event} THEN duty := (duty + 1) MOD 4; END_IF;") * 2,
        "IF hours[duty] {order} hours[1] + {small}.0 THEN duty := (duty + 1) MOD 3; END_IF;",
        *("IF hours[duty] - hours[0] > {small}.0 THEN duty := 0; END_IF;", "wide[place] := wide[duty] + 1;"),
        *("w.3 := {bit};", "w := TO_WORD({whole});", "IF {event} THEN text := CONCAT('a', text); END_IF;"),
    ],
    "timer": ["t1", "t2", "t3"],
    "flag": ["b0", "b1", "b2", "b3"],
    "event": ["t0.Q", "t0.Q", "t1.Q", "edge.Q", "row[1].Q", "{whole} = {small}"],
    "bit": [
        *("{flag}", "{flag}", "{event}", "{timer}.Q", "NOT {timer}.Q", "({bit}) AND ({bit})", "({bit}) OR ({bit})"),
        *("({bit}) XOR ({bit})", "{whole} {order} {number}", "{number} {order} {whole}", "{whole} {order} {whole}"),
        *("n@ {order} {small}", "{time} {order} {delay}", "{real} {order} {small}.0", "{real} {order} {real}"),
        *("w.3", "w.9", "LEN(text) > 2", "(TO_WORD({whole}) AND 16#300) = 0", "TO_BOOL({whole})"),
    ],
    "order": ["<", "<=", ">", ">=", "=", "<>"],
    "whole": [
        *("TO_DINT(n@)", "TO_DINT(n@)", "TIME_TO_DINT({time})", "TIME_TO_DINT({time})", "TO_DINT(other.count)"),
        *("({whole}) / {divisor}", "({whole}) MOD {divisor}", "({whole}) * {divisor}", "{whole} + {number}") * 2,
        *("{whole} - ({whole})", "ABS({whole})", "-({whole})", "MIN({whole}, {number})", "MAX({whole}, {whole})"),
        *("TO_DINT({real})", "TRUNC({real})", "Pick({bit}, {whole}, {whole})", "log[place]", "TO_DINT(TO_@({whole}))"),
        *("TO_DINT(SHR(TO_DWORD({whole}), 7))", "TO_DINT(TO_WORD({whole}) AND 1023)"),
    ],
    "time": ["t0.ET", "{timer}.ET", "up.ET", "up.ET - since", "other.time"],
    "real": [
        *("r0", "r1", "litres", "TO_REAL(x0)", "TIME_TO_REAL({time})", "TO_REAL({whole})", "({real}) / {small}.5"),
        *("({real}) * -{fraction}", "{small}.0 - ({real})", "ABS({real})", "MAX({real}, 0.0)", "SIN({real})"),
    ],
    "delay": ["T#0s", "T#30ms", "T#250ms", "T#1s", "T#1s", "T#3s", "T#7s5ms", "T#1m"],
    "step": ["1", "1", "2", "3", "64", "100"],
    "small": ["0", "1", "7", "60", "100", "127"],
    "number": ["{small}", "-5", "1000", "5000", "-20000", "70000"],
    "divisor": ["2", "7", "10", "60", "256", "1000", "1000", "-30", "100000"],
    "fraction": ["0.01", "0.25", "0.1", "1.0", "1.5", "0.000003"],
}
TASKS = """CONFIGURATION c RESOURCE r ON PLC VAR_GLOBAL shared : BOOL; END_VAR
TASK quick(INTERVAL := T#10ms, PRIORITY := 1); TASK slow(INTERVAL := T#{}ms, PRIORITY := 2);
PROGRAM p WITH quick : first; PROGRAM q WITH slow : second; END_RESOURCE END_CONFIGURATION"""
CHART = """FUNCTION_BLOCK Chart VAR_INPUT go : BOOL; END_VAR VAR_OUTPUT lamp : BOOL; END_VAR VAR n : DINT; END_VAR
INITIAL_STEP a: lamp({}); END_STEP TRANSITION FROM a TO b := a.T >= {}; END_TRANSITION
STEP b: count({}); END_STEP TRANSITION FROM b TO a := go OR b.T > {}; END_TRANSITION
ACTION count: n := n + 1; END_ACTION END_FUNCTION_BLOCK"""


def expanded(chance, symbol, depth=3):
    rules = GRAMMAR[symbol]
    if depth <= 0:
        rules = [rule for rule in rules if not re.search("{(statement|bit|whole|real)}", rule)]
    rule = chance.choice(rules).replace("@", chance.choice(WHOLE))
    return re.sub(r"{(\w+)}", lambda match: expanded(chance, match[1], depth - 1), rule)


def random_text(chance):
    def program(name, ending=""):
        body = "\n".join(expanded(chance, "statement") for _ in range(chance.randint(2, 7)))
        head = f"PROGRAM {name} {'VAR_EXTERNAL shared : BOOL; END_VAR' * (name != 'main')} VAR {VARIABLES}"
        return f"{head} chart : Chart; END_VAR\nup(IN := TRUE, PT := T#100d);\n{body}\n{ending}\nEND_PROGRAM\n"

    def delay():
        return chance.choice(GRAMMAR["delay"][1:])

    def qualifier():
        return chance.choice(["N", "P", "S", *(f"{name}, {delay()}" for name in ("L", "D", "SD", "DS", "SL"))])

    text = "\n".join([BEFORE, CHART.format(qualifier(), delay(), qualifier(), delay()), ""])
    if chance.random() < 0.8:
        return text + program("main", "chart(go := t1.Q, lamp => b0);" * (chance.random() < 0.2))
    tasks = TASKS.format(chance.choice([20, 50, 1000]))
    return text + program("first", "shared := b0 OR t0.Q;") + program("second", "b1 := shared;") + tasks


def random_diagram(chance):
    """Its cycle may be long, so that days pass within a short test."""
    cycle = chance.choice([10, 250, 5000, 10_000])
    bits, numbers, reals, blocks = ["go", "square"], ["clock.hour", "clock.minute", "clock.weekday"], ["level"], {}

    def delay():
        return f"{cycle * chance.choice([0, 3, 20, 100, 100, 777, 5000]) + chance.choice([0, 0, 1])}ms"

    def bit():
        return chance.choice(["", "", "not "]) + chance.choice(bits[-4:] + bits)

    for name in (f"b{at}" for at in range(chance.randint(3, 9))):
        real, timer = chance.choice(reals), chance.choice(["TON", "TOF", "TP"])
        choices = [
            *[(bits, "q", {"type": timer, "in": bit(), "pt": delay()})] * 3,
            *[(bits, "q", {"type": "TON", "in": f"not prev {name}.q", "pt": delay()})] * 2,
            (bits, "q", {"type": "PULSE_GENERATOR", "enable": bit(), "period": delay(), "width": delay()}),
            (bits, "q", {"type": "PULSE_TRAIN", "start": bit(), "count": 7, "period": delay()}),
            (bits, "q", {"type": "DAILY", "at": "02:30", "weekdays": chance.choice(["mon-fri", "mon-sun"])}),
            (bits, "q", {"type": "RTC", "in": bit()}),
            (bits, "q", {"type": "ALARM", "in": bit(), "ack": bit(), "delay": delay()}),
            (bits, "q", {"type": "HYSTERESIS", "in": real, "high": 8, "low": 2}),
            (bits, "q1", {"type": "RS", "s": bit(), "r1": bit()}),
            (bits, "out", {"type": chance.choice(["AND", "OR", "XOR"]), "in": [bit(), bit()]}),
            *[(bits, "out", {"type": chance.choice(["GE", "EQ", "LT"]), "in": [chance.choice(numbers), 6]})] * 2,
            (bits, "out", {"type": "MOTOR", "start": bit(), "running": bit(), "reset": bit(), "timeout": delay()}),
            *[(numbers, "cv", {"type": "CTU", "cu": bit(), "r": bit(), "with": {"type": "INT"}})] * 2,
            (numbers, "out", {"type": "MEMORY", "in": chance.choice(numbers), "write": bit()}),
            (reals, "out", {"type": "INTEGRATOR", "in": real, "hold": bit(), "reset": bit(), "max": 5000}),
            (reals, "out", {"type": "RATE_LIMIT", "in": real, "up": 0.01, "down": 0.5}),
            (reals, "out", {"type": "LAG", "in": real, "t": f"{2 * cycle}ms"}),
        ]
        group, output, blocks[name] = chance.choice(choices)
        group.append(f"{name}.{output}")
    square = {"type": "BOOL", "simulate": {"square": [False, True], "period": f"{cycle * 3000}ms"}}
    project = {
        "cycle": f"{cycle}ms",
        "inputs": {"go": "BOOL", "square": square, "level": {"type": "REAL", "default": 0.3}},
        "blocks": {"clock": {"type": "CLOCK"}, **blocks},
        "outputs": {"lamp": bit(), "count": chance.choice(numbers), "second": "clock.second"},
    }
    if chance.random() < 0.3:
        project["alarms"] = {"late": {"when": bit(), "delay": delay()}, "other": {"when": bit(), "delay": delay()}}
    if chance.random() < 0.3:
        project["checks"] = {"few": {"never": "lamp AND count > 3"}}
    return json.dumps(project)
