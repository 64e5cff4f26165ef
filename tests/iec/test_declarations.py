import pytest

from plc.core.state import carry_over, match_programs
from tests.iec.running import Plc, build, program, run

TYPES = """
TYPE
  Colour : (Red, Green := 5, Blue) := Green;
  Light : (Off, Red);
  Percent : INT(0..100) := 50;
  Point : STRUCT x : REAL := 1.5; y : REAL; END_STRUCT;
  Path : STRUCT name : STRING(5) := 'path'; points : ARRAY[1..SIZE] OF Point := [(y := 2.0)]; END_STRUCT;
  Row : ARRAY[-1..1] OF INT := [7, 2(8)];
END_TYPE
VAR_GLOBAL CONSTANT SIZE : INT := HALF * 2; HALF : INT := 1; END_VAR
"""


def test_initial_values():
    variables = """c : Colour; p : Percent; path : Path := (name := 'road'); row : Row; copy : INT := p + SIZE;
        grid : ARRAY[0..1, 1..3] OF SINT := [1, 3(2), 1(), 6]; rows : ARRAY[0..1] OF Row := [[1], [4, 5, 6]];
        timer : TON := (PT := T#2s); names : ARRAY[0..1] OF STRING(2) := ['a', 'bcd'];"""
    plc = Plc(program(variables, "", TYPES))
    assert plc.values("c p copy path.name path.points[1].y path.points[2].x") == [5, 50, 52, "road", 2.0, 1.5]
    assert plc.values("row grid[0] grid[1] rows[0] rows[1]") == [[7, 8, 8], [1, 2, 2], [2, 0, 6], [1, 8, 8], [4, 5, 6]]
    assert plc.values("timer.PT names row[-1] grid[1][3]") == [2000, ["a", "bc"], 7, 6]


def test_enumerations():
    body = """c := Red; light := Red; a := c = Colour#Red; b := light = Light.Red; own := Busy; n := Blue;
        CASE light OF Off: n := 0; Red: n := n + 1; END_CASE;"""
    plc = run("c : Colour; light : Light; a, b : BOOL; own : (Idle, Busy); n : INT;", body, TYPES)
    assert plc.values("c light a b own n") == [0, 1, True, True, 1, 7]
    assert plc.program.interface.tag("c").labels == ((0, "Red"), (5, "Green"), (6, "Blue"))


def test_structures_and_arrays_are_copied():
    plc = run("a, b : Path; i : INT := 2;", "a.points[i].y := 4.0; b := a; a.points[i] := a.points[1];", TYPES)
    assert plc.values("b.points[2].y a.points[2].y") == [4.0, 2.0]


def test_a_constant_table_is_read_with_any_index():
    text = """PROGRAM p VAR CONSTANT table : ARRAY[1..3] OF INT := [10, 20, 30]; END_VAR
        VAR i, x : INT; END_VAR x := table[i]; END_PROGRAM"""
    assert Plc(text).step(i=3)["x"] == 30


def test_functions():
    before = """
        FUNCTION Area : INT
          VAR_INPUT w : INT; h : INT := 2; END_VAR VAR_OUTPUT big : BOOL; END_VAR VAR calls : INT; END_VAR
          calls := calls + 1; Area := w * h * calls; big := Area > 10;
        END_FUNCTION
        FUNCTION Swap VAR_IN_OUT a, b : INT; END_VAR VAR t : INT; END_VAR t := a; a := b; b := t; END_FUNCTION
        FUNCTION Twice : STRING VAR_INPUT s : STRING; END_VAR Twice := CONCAT(s, s); END_FUNCTION
        FUNCTION At : Point VAR_INPUT x : REAL; END_VAR At.y := x; END_FUNCTION
        FUNCTION Half : INT VAR_INPUT n : INT; END_VAR Half := n / 2; ENO := n MOD 2 = 0; END_FUNCTION"""
    body = """a := Area(Area(1, 3), Area(w := 2)); b := Area(h := 5, w := 1, NOT big => small); Swap(a, b);
        s := CONCAT(Twice('a'), Twice('b')); p := At(3.0); Half(n := 3, ENO => odd); Half(n := 4, ENO => even);"""
    plc = run("a, b : INT; small, odd, even : BOOL; s : STRING; p : Point;", body, TYPES + before)
    assert plc.values("a b small s p.x p.y odd even") == [5, 12, True, "aabb", 1.5, 3.0, False, True]


COUNTER = """
FUNCTION_BLOCK Counter
  VAR_INPUT step : INT := 1; tick : BOOL R_EDGE; END_VAR
  VAR_OUTPUT count, ticks : INT; END_VAR
  VAR_TEMP fresh : INT := 1; END_VAR
  VAR_STAT calls : INT; END_VAR
  count := count + step * fresh; fresh := 0; calls := calls + 1;
  IF tick THEN ticks := ticks + 1; END_IF;
END_FUNCTION_BLOCK
"""


def test_instances_keep_their_own_state_and_their_inputs():
    plc = Plc(
        program(
            "a, b : Counter; n : INT;", "a(tick := TRUE); IF n = 0 THEN b.step := 5; END_IF; b(count => n);", COUNTER
        )
    )
    assert plc.step(3).values("a.count n a.ticks a.calls") == [3, 15, 1, 6]


def test_an_array_of_instances():
    plc = Plc(
        program("all : ARRAY[1..3] OF Counter; i : INT;", "FOR i := 1 TO 3 DO all[i](step := i); END_FOR;", COUNTER)
    )
    assert plc.step(2).values("all[1].count all[3].count") == [2, 6]


def test_en_holds_an_instance_still():
    body = "a(EN := go, ENO => ran); t(EN := go, IN := TRUE, PT := T#1h); timing := t.ENO;"
    plc = Plc(program("a : Counter; t : TON; go, ran, timing : BOOL;", body, COUNTER))
    assert plc.step(2, go=True).values("a.count ran timing t.ET") == [2, True, True, 10]
    assert plc.step(2, go=False).values("a.count ran timing t.ET") == [2, False, False, 10]


def test_in_outs_reach_the_callers_variable_through_two_blocks():
    before = """
        FUNCTION_BLOCK Inner VAR_IN_OUT row : Row; n : INT; t : TON; END_VAR
          row[0] := row[0] + 1; n := n + 1; t(IN := TRUE, PT := T#1s); END_FUNCTION_BLOCK
        FUNCTION_BLOCK Outer VAR_IN_OUT row : Row; n : INT; t : TON; END_VAR VAR inner : Inner; END_VAR
          inner(row := row, n := n, t := t); END_FUNCTION_BLOCK"""
    plc = Plc(
        program("o : Outer; a, b : Row; n : INT; t : TON;", "o(row := a, n := n, t := t); o(b, n, t);", TYPES + before)
    )
    assert plc.step(2).values("a b n t.ET") == [[7, 10, 8], [7, 10, 8], 4, 10]


def test_globals_with_and_without_var_external():
    before = """
        VAR_GLOBAL {list Plant} level : INT := 1; END_VAR
        FUNCTION_BLOCK Fill VAR_EXTERNAL level : INT; END_VAR level := level * 2; END_FUNCTION_BLOCK"""
    plc = run("f : Fill;", "level := level + 1; f(); Plant.level := Plant.level + 1;", before)
    assert plc.values("level f.level") == [5, 5]


def test_retain_reaches_into_instances():
    text = """
        FUNCTION_BLOCK B VAR RETAIN kept : INT; END_VAR VAR plain : INT; END_VAR VAR NON_RETAIN never : INT; END_VAR
        END_FUNCTION_BLOCK
        PROGRAM p VAR RETAIN a : B; x : INT; END_VAR VAR b : B; y : INT; END_VAR END_PROGRAM"""
    signals = build(text).program.signals.values()
    assert {each.name for each in signals if each.retain} == {"a.kept", "a.plain", "b.kept", "x"}


def test_the_top_level_variables_are_the_tags():
    text = (
        TYPES
        + """
        PROGRAM p
          VAR_OUTPUT p : Percent; (* How far open *) END_VAR
          VAR at : Point; t : R_TRIG; __wire : BOOL; END_VAR VAR_TEMP scratch : INT; END_VAR
        END_PROGRAM"""
    )
    built = build(text).program
    tags = {tag.name: tag for tag in built.interface.tags}
    assert list(tags) == ["SIZE", "HALF", "p", "at.x", "at.y", "t.CLK", "t.Q"]
    assert (tags["p"].minimum, tags["p"].maximum, tags["p"].doc) == (0, 100, "How far open")
    assert [name for name, tag in tags.items() if not tag.writable] == ["SIZE", "HALF"]
    assert built.outputs() == [tags["p"]]
    assert built.signal("__wire").type.name == "BOOL"


@pytest.mark.parametrize(
    "text",
    [
        "program Main var X : int end_var x := 1 ; END_program",
        "PROGRAM главная VAR X : INT; Счёт : INT; END_VAR СЧЁТ := 1; x := счёт; END_PROGRAM",
        "PROGRAM p VAR x : INT; END_VAR (* a (* nested *) one *) /* C */ x := 1; // line\nEND_PROGRAM",
        "PROGRAM p VAR x : INT; END_VAR (* a (* flat one *) x := 1; END_PROGRAM",
        "{attribute 'qualified_only'} PROGRAM p VAR {attribute 'hide'} x : INT; END_VAR x := 1; END_PROGRAM",
        "PROGRAM p VAR x, step, on, task, time : INT; END_VAR step := 1; x := step;; END_PROGRAM",
        "PROGRAM p VAR x : HMI_INT; END_VAR x := 1; END_PROGRAM\n(*DBG: return (void *)&value;*)",
        "PROGRAM p VAR x : INT; t : TON; END_VAR t(IN := TRUE, PT := , Q => , ET => ); x := 1; END_PROGRAM",
        "FUNCTIONBLOCK f VAR x : INT; a : ARRAY[0..1] OF INT := 1, 2; END_VAR x := a[0]; END_FUNCTION_BLOCK",
    ],
)
def test_what_the_vendors_editors_write(text):
    assert Plc(text).step()["x"] == 1


def test_state_carried_into_a_changed_program_leaves_its_constants_new():
    text = """PROGRAM p VAR CONSTANT steps : ARRAY[0..1] OF INT := [{}]; END_VAR
        VAR i, n : INT; END_VAR n := n + steps[i]; END_PROGRAM"""
    old, new = Plc(text.format(1)).step(3), Plc(text.format(10))
    for machine in new.machines:
        carry_over(match_programs(old.program, new.program).moves, old.memory, machine.memory)
    assert new.step().values("n steps") == [13, [10, 0]]
