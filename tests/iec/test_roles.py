"""Which tags a proof may leave free."""

from plc.frontend.loader import build, load
from plc.model.program import Role
from plc.model.sources import Sources

TEXT = """
TYPE Pair : STRUCT set, got : INT; END_STRUCT END_TYPE
FUNCTION_BLOCK Fill
  VAR_IN_OUT pair : Pair; read, cleared, raised : INT; END_VAR
  VAR_EXTERNAL deep : INT; END_VAR
  pair.got := pair.set + read; cleared := 0; raised := 1; deep := 2;
END_FUNCTION_BLOCK
FUNCTION Mark : INT
  VAR_IN_OUT all : ARRAY[*] OF Pair; END_VAR
  all[2].got := 1;
END_FUNCTION
FUNCTION Bump : INT
  VAR_IN_OUT n : INT; END_VAR
  n := n + 1;
END_FUNCTION
FUNCTION_BLOCK Unused
  VAR_EXTERNAL quiet : INT; END_VAR
  quiet := 1;
END_FUNCTION_BLOCK
PROGRAM Main
  VAR_INPUT start : BOOL; END_VAR
  VAR_OUTPUT idle, done : BOOL; END_VAR
  VAR CONSTANT most : INT := 3; END_VAR
  VAR
    sensor AT %IX0.0 : BOOL; one AT %MW0 : INT; same AT %MW0 : WORD;
    fill : Fill; timer : TON; pair : Pair; pairs, marked : ARRAY[1..2] OF Pair;
    read, cleared, raised, i, in_index, in_bound : INT; levels, table : ARRAY[0..3] OF INT; request : BOOL;
  END_VAR
  fill(pair := pair, read := read, cleared := cleared, raised := raised);
  timer(IN := start, Q => done);
  FOR i := 1 TO Bump(in_bound) DO pairs[i].got := table[Bump(in_index)]; END_FOR;
  levels[1] := Mark(marked); one := 5; request := FALSE; sensor := TRUE;
END_PROGRAM
CONFIGURATION c
  VAR_GLOBAL deep, quiet : INT; END_VAR
  RESOURCE r ON PLC TASK t(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM p WITH t : Main; END_RESOURCE
END_CONFIGURATION
"""
CHART = """
PROGRAM Main
  VAR go, lamp, stopped : BOOL; n : INT; END_VAR
  INITIAL_STEP a: lamp(N); stopped(R); count(N); END_STEP
  TRANSITION FROM a TO a := go; END_TRANSITION
  ACTION count: n := n + 1; END_ACTION
END_PROGRAM
"""


def roles(entry, **files):
    sources = Sources(entry, None, {name.replace("_", "."): text.encode() for name, text in files.items()})
    tags = build(sources).program.interface.tags
    return {role: {tag.name for tag in tags if tag.role is role} for role in Role}


def test_a_variable_is_written_by_whatever_name_the_program_reaches_it():
    found = roles("main.st", main_st=TEXT)
    assert found[Role.INPUT] == {"start", "sensor"}
    assert found[Role.ONLY_RESET] == {"cleared", "request"}
    members = {"pair.set", "pairs[1].set", "pairs[2].set", "marked[1].set", "marked[1].got", "marked[2].set"}
    assert found[Role.NEVER_WRITTEN] == {"quiet", "idle", "read", "table", *members}
    assert {"timer.PT", "most", "same", "in_index", "in_bound", "deep"} <= found[Role.COMPUTED]


def test_a_chart_writes_the_variables_of_its_actions():
    found = roles("main.st", main_st=CHART)
    assert (found[Role.NEVER_WRITTEN], found[Role.ONLY_RESET]) == ({"go"}, {"stopped"})
    assert {"lamp", "n", "a.X"} <= found[Role.COMPUTED]


def test_what_a_wrapper_lists_as_an_input_is_one():
    found = roles("project.yaml", project_yaml="program: main.st\ninputs: {n: {doc: Count}}\n", main_st=CHART)
    assert (found[Role.INPUT], found[Role.NEVER_WRITTEN]) == ({"n"}, {"go"})


def test_in_yaml_the_inputs_are_the_tags_that_can_be_written():
    tags = load("boiler").program.interface.tags
    assert {tag.role for tag in tags if tag.writable} == {Role.INPUT}
    assert {tag.role for tag in tags if not tag.writable} == {Role.COMPUTED}
