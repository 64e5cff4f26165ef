"""Instruction List. In these tests a `|` stands for the end of a line."""

import random
import re
from pathlib import Path

import pytest

from plc import Controller
from plc.frontend.iec.compiler import symbol_table
from plc.model.datatypes import Quality
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources
from tests.iec.running import Plc, build, problems, program
from tests.support import plc_command, shared_folder

PAGE = (Path(__file__).parents[2] / "docs" / "instruction-list.md").read_text("utf-8")
DECLARED = """
TYPE Colour : (Red, Green); Light : (Off, Green); Point : STRUCT x, y : INT; END_STRUCT; END_TYPE
VAR_GLOBAL calls : INT; END_VAR
FUNCTION Scaled : INT
  VAR_INPUT value, factor : INT; END_VAR VAR_OUTPUT big : BOOL; END_VAR
  LD calls | ADD 1 | ST calls | LD value | MUL factor | ST Scaled | GT 100 | ST big
END_FUNCTION
FUNCTION Bump : INT VAR_IN_OUT n : INT; END_VAR n := n + 1; Bump := n; END_FUNCTION
FUNCTION Seven : INT LD 7 | ST Seven END_FUNCTION
FUNCTION_BLOCK Sum
  VAR_INPUT a, b : INT; END_VAR VAR_OUTPUT total : INT; odd : BOOL; END_VAR
  LD a | ADD b | ST total | MOD 2 | EQ 1 | ST odd
END_FUNCTION_BLOCK
"""
VARIABLES = """
yes : BOOL := TRUE; no, flag : BOOL; i : INT := 7; j : INT := 300; n, fuel : INT; w : WORD := 16#0FF0;
table : ARRAY[1..8] OF INT := [1, 2, 3, 4, 5, 6, 70]; p : Point := (x := 3, y := 4); q : Point; adder : Sum;
text : STRING := 'abc'; timer : TON; N1 : BOOL := TRUE; real1 : REAL := 1.5;
"""


def lines(text):
    return text.replace("|", "\n")


def compiled(body, variables=VARIABLES, **options):
    return Plc(lines(program(variables, body, DECLARED)), **options)


def check(cases, **options):
    """Each case is a type, lines that leave a current result, and its value. `@` makes a label the case's own."""
    declared = "".join(f"r{number} : {case[0]};" for number, case in enumerate(cases))
    body = "|".join(f"{case[1].replace('@', f'c{number}_')} | ST r{number}" for number, case in enumerate(cases))
    plc = compiled(body, VARIABLES + declared, **options).step()
    assert [(case[1], plc[f"r{number}"]) for number, case in enumerate(cases)] == [case[1:] for case in cases]


def test_operators_operands_and_brackets():
    check(
        [
            ("BOOL", "LDN no | AND yes | ANDN no | XOR no", True),
            ("BOOL", "LD yes | & yes | &N no | &N1", True),
            ("BOOL", "LD no | ORN yes | XORN no | NOT", False),
            ("BOOL", "ld yes | stn flag | ldn flag", True),
            ("BOOL", "LD yes | S flag | LD no | R flag | LD flag", True),
            ("BOOL", "LD yes | R flag | LD no | S flag | LD flag", False),
            ("INT", "LD i | ADD 3 | MUL -4 | SUB 1 | DIV 2 | MOD 7", -6),
            *[("BOOL", f"LD i | {name} 7", name in "GE EQ LE") for name in ("GT", "GE", "EQ", "NE", "LE", "LT")],
            ("WORD", "LD w | ANDN 16#00F0 | XORN w", 0xFF0F),
            ("INT", "LD 2 | MUL( 3 | ADD( | LD i | SUB( 2 | ) | ) | ) | ADD 1", 17),
            ("BOOL", "LD yes | ANDN( no | OR( i | GT 9 ) | )", True),
            ("INT", "LD i | ST n | LD n | ADD( 1 | ST n | ) | ADD n", 9),
            ("INT", "LD table[i] | ADD p.y | ADD table[p.x - 1]", 76),
            ("INT", "LD 5 | ST %MW3 | LD %MW3 | WORD_TO_INT", 5),
            ("BOOL", "LD w.4 | ST w.0 | LD w.%X0", True),
            ("INT", "LD p | ST q | LD q.y", 4),
            ("TIME", "LD T#1s | MUL 3 | SUB T#500ms", 2500),
            ("STRING", "LD text | CONCAT 'de', text | ST text | MID 3, 3", "cde"),
            ("INT", "LD 1 | ST n | LD n | ADD 1 | ST n | ADD n", 4),
            ("INT", "LD 7 | ADD 2, 4, | 7", 20),
            ("BOOL", "LD 9 | GT i, 8", False),
            ("INT", "LD 0" + " | ADD i | SUB 6" * 150, 150),
        ]
    )


def test_a_bare_number_or_label_takes_the_type_of_its_use():
    check(
        [
            ("REAL", "LD 1 | ST flag | ST n | ST w", 1),
            ("BYTE", "LD 16#81 | ROL 1 | OR 4", 7),
            ("WORD", "LD 16#81 | ROL 1", 0x102),
            ("BYTE", "LDN 16#0F", 0xF0),
            ("BOOL", "LD 0 | NOT", True),
            ("INT", "LD 16#FFFF", -1),
            ("REAL", "LD 2 | MUL real1", 3),
            ("LREAL", "LD 0.1", 0.1),
            ("Light", "LD Green", 1),
            ("BOOL", "LD Green | EQ Colour#Green", True),
            ("BYTE", "LD yes | JMPC @a | LD 1 | JMP @b | @a: LD 16#81 | @b: ROL 1", 3),
            ("REAL", "LD no | JMPC @a | LD 2 | JMP @b | @a: LD real1 | @b: DIV 4", 0.5),
        ]
    )


def test_jumps_carry_the_current_result():
    check(
        [
            ("INT", "LD 0 | @again: ADD i | ST n | LT 30 | JMPCN @out | LD n | JMP @again | @out: LD n", 35),
            ("INT", "JMP @start | @twice: MUL 2 | JMP @end | @start: LD i | JMP @twice | @end:", 14),
            ("BOOL", "LD i | GT 9 | JMPN @end | LD yes | @end: NOT", True),
            ("INT", "LD i | JMP exit | RET | Exit: @b: ADD 1", 8),
            ("INT", "LD yes | JMPC @a | LD real1 | @a: LD 3", 3),
            (
                "INT",
                "LD 'a' | @a: CONCAT 'b' | ST text | LEN | GT 4 | JMPC @b | LD text | JMP @a | @b: LD text | LEN",
                5,
            ),
        ]
    )


def test_calls():
    check(
        [
            ("INT", "LD i | Scaled 3", 21),
            ("INT", "LD i | Scaled 3 | LD calls", 2),
            ("INT", "LD i | Scaled 1 | ST n | ST n | LD calls", 3),
            ("BOOL", "Scaled( | value := j, | factor := 2, | big => flag | ) | EQ 600 | AND flag", True),
            ("INT", "LD 1 | LIMIT i, 5", 5),
            ("INT", "ADD( | IN1 := i, | IN2 := 1 | )", 8),
            ("INT", "LD 1 | ST n | LD n | Bump | ADD n", 4),
            ("INT", "Seven", 7),
            ("INT", "LD -1 | CAL LIMIT(MN := 1, IN := j, MX := 128)", 128),
            ("INT", "CAL adder(1, 2) | LD adder.total", 3),
            ("INT", "CAL adder( | a := 4, | b := ( | LD i | MUL 2 | ), | total => n, | NOT odd => flag | ) | LD n", 18),
            ("INT", "LD 1 | ST adder.a | CAL adder | LD adder.total", 15),
            ("INT", "LD no | CALC adder(a := 2) | CALCN adder(b := 0) | LD adder.total", 1),
            ("INT", "LD adder.total | CAL adder(a := 9)", 1),
        ]
    )


@pytest.mark.parametrize(("dialect", "value"), [("matiec", -55), ("codesys", 600)])
def test_how_wide_the_current_result_is(dialect, value):
    check(
        [("INT", "LD j | MUL 200 | DIV 100", value), ("INT", "LD j | MUL 200 | ST n | DIV 100", value)], dialect=dialect
    )


def test_returns_and_short_forms():
    plc = compiled(
        """
        LD T#20ms | PT timer | LD go | IN timer | CLK edge | S1 latch | LD timer.Q | R latch
        LD 3 | PV down | LD edge.Q | LD down | CU up | LD timer.Q | CD down | S other | LD FALSE | R1 other
        LD go | RETCN | LD 1 | ST n | LD timer.Q | RETC | LD 2 | ST n | RET | LD 3 | ST n
        """,
        "go : BOOL; n : INT; timer : TON; edge : R_TRIG; latch : SR; other : RS; up : CTU; down : CTD;",
        dialect="codesys",
    )
    watched = "n timer.Q latch.Q1 other.Q1 up.CV down.CV"
    assert plc.step().values(watched) == [0, False, False, False, 0, 0]
    assert plc.step(go=True).values(watched) == [2, False, True, False, 1, 3]
    assert plc.step(2).values(watched) == [1, True, True, True, 1, 2]


@pytest.mark.parametrize("case", ["il-cmd-monitor", "il-fwd-rev"])
def test_every_scan_matches_matiec(case):
    folder = shared_folder("sfc-il") / case
    expected = (folder / "expected.csv").read_text().splitlines()
    flags = ("--scans", 6000, "--inputs", folder / "inputs.csv", "--watch", expected[0].removeprefix("scan,"))
    assert plc_command("sim", folder / "program.st", *flags).stdout.splitlines() == expected


def test_an_endless_jump_spends_the_loop_budget(tmp_path):
    (tmp_path / "spin.il").write_text(lines(program("go : BOOL;", "again: LD go | JMPC again")))
    plc = Controller.load(tmp_path / "spin.il")
    plc.step()
    with pytest.raises(PlcError, match=r"jump at .*spin.il:5"):
        plc["go"] = True


def test_quality_flows_as_in_structured_text():
    variables = "d : INT; a, b, c, e, f, g, k, after : INT; set : BOOL;"
    text = """
        a := 6 / d; k := a;
        IF a > 1 THEN b := 1; ELSE c := 1; END_IF;
        IF a > 1 THEN set := TRUE; END_IF;
        IF d >= 0 THEN IF a > 1 THEN e := 1; END_IF; f := 1; END_IF;
        g := 0; WHILE g < a DO g := g + 1; END_WHILE;
        after := 1;"""
    listed = """
        LD 6 | DIV d | ST a | ST k
        GT 1 | JMPCN other | LD 1 | ST b | JMP both | other: LD 1 | ST c | both:
        LD a | GT 1 | S set
        LD d | GE 0 | JMPCN outer | LD a | GT 1 | JMPCN inner | LD 1 | ST e | inner: LD 1 | ST f | outer:
        LD 0 | ST g | again: LD g | LT a | JMPCN done | LD g | ADD 1 | ST g | JMP again | done:
        LD 1 | ST after"""
    names = ["a", "k", "b", "c", "set", "e", "f", "g", "after"]
    written, plc = compiled(text, variables), compiled(listed, variables)
    for divisor, bad in ((2, ""), (0, "a k b c set e g"), (3, "")):
        seen = [
            [(each.step(0, d=divisor).step()[name], each.quality(name)) for name in names] for each in (written, plc)
        ]
        assert seen[0] == seen[1]
        assert [name for name in names if plc.quality(name) == Quality.BAD.label] == bad.split()


MISTAKES = [
    ("ST n", 1, "E513", "ST needs a current result, but nothing has been loaded"),
    ("LDD i | ST n", 1, "E504", "neither an operator of Instruction List nor a function"),
    ("LOAD i", 1, "E504", "neither an operator"),
    ("LD i | JMP nowhere", 2, "E504", "no label 'nowhere'"),
    ("a: LD i | a: ST n", 2, "E506", "twice"),
    ("LD yes | JMPC a | LD i | a: ST n", 4, "E507", "is BOOL from line 2, but INT from line 3"),
    ("LD i | a: ST n | GT 0 | JMPC a", 2, "E507", "is INT from line 1, but BOOL from line 4"),
    ("a: ST n | LD i | JMP a", 1, "E513", "one of the ways to the label 'a' loads nothing"),
    ("LD i | RET | ST n", 3, "E513", "no jump leads here"),
    ("LD yes | JMPC a | LD 70000 | JMP b | a: LD 1 | b: ST n", 6, "E508", "70000"),
    ("LD yes | AND( no | OR yes | ST flag", 2, "E501", "never closed"),
    ("LD yes | AND( no | a: LD yes | ST flag", 2, "E501", "never closed"),
    ("CAL adder( | a := 1 | LD i | ST n", 1, "E501", "never closed"),
    ("CAL adder( | a := 1 | b := 2 | ) | LD i", 3, "E501", "expected ','"),
    ("LD yes | ) | ST flag", 2, "E501", "closes no bracket"),
    ("LD yes | AND( | OR no | ) | ST flag", 3, "E513", "inside this bracket"),
    ("LD yes | AND( | ) | ST flag", 2, "E513", "gives no value"),
    ("a: LD yes | AND( no | JMPC a | )", 3, "E513", "inside brackets"),
    ("LD real1 | ST n", 2, "E507", "expected INT, found REAL"),
    ("LD real1 | Scaled 2 | ST n", 2, "E507", "expected INT, found REAL"),
    ("LD i | IN timer", 2, "E507", "expected BOOL, found INT"),
    ("LD yes | ADD i | ST n", 2, "E507", "cannot take BOOL and INT"),
    ("a: LD i | JMPC a", 2, "E507", "JMPC needs a BOOL"),
    ("LD yes | S n", 2, "E507", "S takes a BOOL or an instance"),
    ("LD yes | CU timer", 2, "E504", "TON has no 'CU'"),
    ("LD yes | IN flag", 2, "E510", "takes an instance"),
    ("LD yes | timer", 2, "E510", "is an instance"),
    ("LD 1 | Bump | ST n", 2, "E511", "must be a variable"),
    ("LD i | ST 5", 2, "E501", "expected a variable"),
    ("LD | ST n", 1, "E501", "LD needs an operand"),
    ("LD i; | ST n", 1, "E501", "end of the line"),
    ("LD i + 1 | ST n", 1, "E501", "end of the line"),
    ("LD yes | NOT no", 2, "E501", "takes no operand"),
    ("LD yes | AND NOT no", 2, "E501", "Write ANDN in place of AND NOT"),
    ("LD NOT no | ST yes", 1, "E501", "Write LDN in place of LD NOT"),
    ("LD yes | S NOT no", 2, "E501", "NOT on a line of its own"),
    ("LD yes | OUT no", 2, "E504", "Did you mean 'ST'?"),
    ("LD yes | ANI no", 2, "E504", "Did you mean 'ANDN'?"),
    ("LD i | n := 5;", 2, "E501", "this is Structured Text"),
    ("LD i | LIMIT(1, 2) | ST n", 2, "E501", "have no names"),
    ("LD unknown | ADD 1 | ST n", 1, "E504", "unknown name"),
    ("LD i | " + "ADD( 1 | " * 300, 202, "E503", "nested"),
]


@pytest.mark.parametrize(("body", "line", "code", "words"), MISTAKES, ids=[each[0][:40] for each in MISTAKES])
def test_a_mistake_gets_one_message_at_its_line(body, line, code, words):
    declared = f"PROGRAM main VAR {' '.join(VARIABLES.split())} END_VAR "
    (found,) = problems(lines(f"{declared}{body}|END_PROGRAM{DECLARED}"))
    assert (found.position.line, found.code) == (line, code)
    assert words in f"{found.message} {found.suggestion}"


def test_structured_text_may_use_the_operators_as_names():
    bodies = [
        "LD := 1; ST := LD; R := ST; S := R; out := S;",
        "LD|:=|1; out := |LD|-|0|;",
        "CAL(IN := TRUE); out := 1;",
        "JMP ST|; ST: out := 1;",
        "LDN S= TRUE; out := BOOL_TO_INT(LDN);",
        "ST: LD: out := 1;",
        "IN[1] := 1; out := IN[1];",
        "IF TRUE|AND NOT|LDN THEN out := 1; END_IF",
    ]
    variables = "VAR LD, ST, R, S : INT; LDN : BOOL; CAL : TON; IN : ARRAY[1..2] OF INT; END_VAR"
    blocks = [
        f"FUNCTION_BLOCK B{number} VAR_OUTPUT out : INT; END_VAR {variables}|{body}|END_FUNCTION_BLOCK|"
        for number, body in enumerate(bodies)
    ]
    numbers = range(len(bodies))
    declared, calls = "".join(f"x{n} : B{n};" for n in numbers), "".join(f"x{n}();" for n in numbers)
    plc = Plc(lines(program(declared, calls, "".join(blocks)))).step()
    assert [plc[f"x{number}.out"] for number in numbers] == [1] * len(bodies)


def test_instructions_may_use_the_operators_as_names_too():
    body = "LD 2 | ST LD | LD LD | ADD( LD | ) | ST ST | LD TRUE | S S | LD ST | ST action | ST R"
    assert compiled(body, "LD, ST, R, action : INT; S : BOOL;").step().values("R S") == [4, True]


def test_the_symbol_table_finds_the_operands():
    text = lines("PROGRAM main VAR a, b : INT; END_VAR|LD a|GT 1|JMPC end|LD a|ST b|ST a|end:|END_PROGRAM")
    table = symbol_table(Sources("main.il", files={"main.il": text.encode()}), "main.il")
    assert [(span.start.line, span.start.column) for span in table.uses(table.lookup("a", "main"))] == [
        (2, 4),
        (5, 4),
        (7, 4),
    ]


def test_the_examples_of_the_manual(tmp_path):
    motor, *fragments, block = re.findall(r"```il\n(.*?)```", PAGE, re.DOTALL)
    (tmp_path / "motor.il").write_text(motor)
    plc = Controller.load(tmp_path / "motor.il")
    plc["start"] = True
    plc.step(4)
    assert (plc["motor"], plc["lamp"], plc["starts"]) == (True, True, 1)
    (tmp_path / "larger.il").write_text(block)
    (tmp_path / "project.yaml").write_text(re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[0])
    plc = Controller.load(tmp_path / "project.yaml")
    plc["level"] = 80
    assert plc["shown"] == 80
    variables = "a, b, c, done : BOOL; i, n, total : INT; delay : TON; elapsed : TIME;"
    for fragment in fragments:
        assert not build(program(variables, fragment)).program.warnings


def tangle(chance):
    """Lines that add to the current result or jump anywhere, and the result that they give."""
    count = chance.randint(4, 30)
    steps = [(chance.choice(["ADD", "ADD", "JMP", "JMPC", "JMPCN"]), chance.randint(0, count)) for _ in range(count)]
    written = []
    for at, (operator, number) in enumerate(steps):
        # A condition replaces the current result, so each label loads the sum again.
        test = f"ST n | LD fuel | ADD 1 | ST fuel | LT 40 | JMPCN @{count} | LD n | MOD 3 | EQ 0"
        written.append(
            f"MUL 3 | ADD {number} | MOD 1000 | ST n" if operator == "ADD" else f"{test} | {operator} @{number}"
        )
        written.append(f"@{at + 1}: LD n")
    total = at = fuel = 0
    while at < count:
        (operator, number), at = steps[at], at + 1
        if operator == "ADD":
            total = (total * 3 + number) % 1000
        elif (fuel := fuel + 1) >= 40:
            break
        elif operator == "JMP" or (total % 3 == 0) == (operator == "JMPC"):
            at = number
    return "INT", "LD 0 | ST fuel | ST n | @0: LD n | " + " | ".join(written), total


def test_jumps_that_cross_and_nest_at_random():
    chance = random.Random(15)
    check([tangle(chance) for _ in range(15)])
