import pytest

from plc.core.requests import ControllerFault
from tests.iec.running import Plc, program, run


def test_if_takes_the_first_branch_that_holds():
    body = "IF x < 0 THEN y := -1; ELSIF x < 10 THEN y := 1; ELSIF x < 5 THEN y := 99; ELSE y := 2; END_IF"
    plc = Plc(program("x, y : INT;", body))
    assert [plc.step(x=x)["y"] for x in (-3, 3, 30)] == [-1, 1, 2]


def test_a_branch_may_change_its_own_condition():
    plc = Plc(
        program(
            "on : BOOL; n : INT;", "IF on THEN on := FALSE; ELSE on := TRUE; END_IF; IF on THEN n := n + 1; END_IF;"
        )
    )
    assert plc.trace("n", 4) == [1, 1, 2, 2]
    plc = run("a : INT := 1; b : INT;", "IF a = 1 THEN a := 2; b := a; END_IF;")
    assert plc.values("a b") == [2, 2]


def test_case():
    body = "CASE x OF 1, 3: y := 1; x := 4; 4..6, -2: y := 2; LAST: ; ELSE y := 3; END_CASE;"
    plc = Plc(program("x, y : INT;", body, "VAR_GLOBAL CONSTANT LAST : INT := 9; END_VAR"))
    assert [plc.step(x=x, y=0)["y"] for x in (1, 3, 4, 6, -2, 9, 7)] == [1, 1, 2, 2, 2, 0, 3]


def test_a_long_case_is_compiled_in_groups():
    arms = " ".join(f"{n}: y := x * 2; {'RETURN;' * (n == 300)}" for n in range(600))
    plc = Plc(
        program("x, y, after : INT; one : INT := 1;", f"CASE x / one OF {arms} ELSE y := -1; END_CASE; after := x;")
    )
    seen = [plc.step(x=x).values("y after") for x in (0, 299, 300, 599, 600)]
    assert seen == [[0, 0], [598, 299], [600, 299], [1198, 599], [-1, 600]]


@pytest.mark.parametrize(
    ("loop", "total", "counter"),
    [
        ("FOR i := 1 TO 4 DO n := n + i; END_FOR", 10, 5),
        ("FOR i := 9 TO 1 BY -4 DO n := n + i; END_FOR", 15, -3),
        ("FOR i := 3 TO 1 BY down DO n := n + i; END_FOR", 6, 0),
        ("FOR i := 2 TO 1 DO n := 1; END_FOR", 0, 2),
        ("FOR i := 125 TO 127 DO n := n + 1; END_FOR", 3, -128),
        ("FOR i := 1 TO 9 DO IF i = 2 THEN CONTINUE; ELSIF i = 4 THEN EXIT; END_IF; n := n + i; END_FOR", 4, 4),
        ("WHILE i < 3 DO i := i + 1; WHILE TRUE DO n := n + 1; EXIT; END_WHILE; END_WHILE", 3, 3),
        ("REPEAT i := i + 1; n := n + 2; UNTIL TRUE END_REPEAT", 2, 1),
        ("WHILE TRUE DO i := i + 1; IF i = 5 THEN RETURN; END_IF; END_WHILE; n := 1", 0, 5),
        ("again: i := i + 1; IF i < 4 THEN JMP again; END_IF; JMP done; n := 7; done: n := n + 1", 1, 4),
    ],
)
def test_loops(loop, total, counter):
    assert run("i : SINT; n : INT; down : SINT := -1;", loop + ";").values("n i") == [total, counter]


def test_set_reset_bits_and_chained_assignment():
    body = "a S= TRUE; b R= TRUE; c S= FALSE; w.3 := a; w.0 := b; x := y := 4;"
    plc = run("a, c : BOOL; b : BOOL := TRUE; w : BYTE := 1; x, y : INT;", body)
    assert plc.values("a b c w x y") == [True, False, False, 8, 4, 4]


def test_a_long_body_inside_a_loop_and_a_function_block():
    lines = "n := n + 1;\n" * 400
    block = f"""FUNCTION_BLOCK Long VAR n, i : DINT; END_VAR
        FOR i := 1 TO 3 DO {lines} IF i = 2 THEN EXIT; END_IF; {lines} END_FOR; END_FUNCTION_BLOCK"""
    assert run("a, b : Long;", "a(); b(); b();", block).values("a.n b.n") == [1200, 2400]


@pytest.mark.parametrize(
    ("loop", "keyword"),
    [
        ("WHILE go DO n := n + 1; END_WHILE;", "WHILE"),
        ("REPEAT n := n + 1; UNTIL NOT go END_REPEAT;", "REPEAT"),
        ("FOR n := 1 TO 2 DO IF go THEN n := 1; END_IF; END_FOR;", "FOR"),
        ("back: IF go THEN JMP back; END_IF;", "JMP"),
        ("WHILE go DO big := other; other[1] := n; END_WHILE;", "WHILE"),
    ],
)
def test_an_endless_loop_faults(loop, keyword):
    plc = Plc(program("go : BOOL; n : DINT; big, other : ARRAY[1..500000] OF DINT;", loop)).step()
    machine = plc.machines[0]
    machine.memory[plc.program.signal("go").offset] = 1
    with pytest.raises(ControllerFault, match=rf"the {keyword} at main.st:4:\d+ spent the loop budget in scan 2"):
        machine.run(1)


@pytest.mark.parametrize("index", [-(2**63), -(2**32) + 1, -1, 0, 4, 2**16 + 1, 2**32 + 1, 2**63 - 1])
def test_an_index_out_of_range_touches_no_other_memory(index):
    before = """
        TYPE Pair : STRUCT x : INT := 1; name : STRING(3) := 'abc'; END_STRUCT END_TYPE
        FUNCTION Spoil : BOOL VAR_IN_OUT p : Pair; END_VAR p.x := 99; END_FUNCTION"""
    variables = """i : LINT; got : INT := 5; copy : Pair; a : ARRAY[1..3] OF INT := [3(7)];
        grid : ARRAY[1..3, 1..3] OF INT := [9(7)]; pairs : ARRAY[1..3] OF Pair; timers : ARRAY[1..3] OF TON;"""
    body = """a[i] := 1; grid[i, 1] := 1; grid[1, i] := 1; pairs[i].name := 'x'; pairs[i] := copy; a[i].3 := TRUE;
        timers[i](IN := TRUE, PT := T#1s); Spoil(pairs[i]); got := a[i] + grid[2, i] + pairs[i].x; copy := pairs[i];"""
    plc = Plc(program(variables, body, before))
    untouched = {
        name: plc[name] for name in plc.program.signals if not name.split("main.")[-1].startswith(("i", "got", "copy"))
    }
    plc.step(i=index)
    assert {name: plc[name] for name in untouched} == untouched
    assert (plc.values("got copy.x copy.name"), plc.quality("got"), plc.quality("copy.x")) == ([0, 0, ""], "bad", "bad")
    assert plc.step(i=2).values("got a[2]") == [9 + 7 + 99, 9]
    assert plc.quality("got") == plc.quality("copy.x") == "good"
