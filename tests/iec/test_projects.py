"""Structured Text together with a project.yaml: as blocks in a diagram, and as a wrapped file."""

import pytest

from plc.model.datatypes import Quality
from tests.iec.running import Plc, build, problems, program

INSERTS = """
VAR_GLOBAL CONSTANT SIZE : INT := 4; END_VAR
VAR_GLOBAL calls : INT; END_VAR
FUNCTION_BLOCK Total
  VAR_INPUT values : ARRAY[1..SIZE] OF INT; gain : INT := 1; END_VAR
  VAR_OUTPUT sum : DINT; doubled : ARRAY[1..SIZE] OF INT; END_VAR
  VAR i : INT; END_VAR VAR RETAIN scans : INT := 100; END_VAR
  sum := 0; scans := scans + 1; calls := calls + 1;
  FOR i := 1 TO SIZE DO sum := sum + values[i] * gain; doubled[i] := 2 * values[i]; END_FOR;
END_FUNCTION_BLOCK
FUNCTION Ratio : REAL VAR_INPUT a, b : REAL; END_VAR Ratio := a / b; END_FUNCTION
FUNCTION_BLOCK Clock
  VAR_INPUT tick : BOOL; END_VAR VAR_OUTPUT ms : DINT; count, roll : INT; END_VAR VAR c : CTU; die : RANDOM; END_VAR
  ms := TIME_TO_DINT(T#2s); c(CU := tick, PV := 1, CV => count); die(MIN := 1, MAX := 30000); roll := TO_INT(die.OUT);
END_FUNCTION_BLOCK
FUNCTION_BLOCK Bump VAR_IN_OUT row : ARRAY[0..3] OF INT; END_VAR row[0] := row[0] + 1; END_FUNCTION_BLOCK
"""
DIAGRAM = """
format: 1
include: [main.st]
inputs: {values: {type: INT, size: 4}, divisor: REAL, tick: BOOL}
blocks:
  plain: {type: Total, values: values}
  triple: {type: total, values: plain.doubled, gain: 3}
  ratio: {type: Ratio, a: 9, b: divisor}
  clock: {type: Clock, tick: tick}
  other: {type: Clock}
  bump: {type: Bump, row: values}
outputs: {sum: triple.sum, first: plain.doubled.0, share: ratio.out, bumped: bump.row}
"""


@pytest.fixture
def diagram():
    return Plc(INSERTS, project=DIAGRAM)


def test_function_blocks_and_functions_are_blocks(diagram):
    diagram.step(2, values=[1, 2, 3, 4], divisor=2)
    assert diagram.values("sum first share bumped") == [60, 2, 4.5, [2, 2, 3, 4]]
    assert diagram.values("plain.sum plain.scans global.calls") == [10, 102, 4]
    assert diagram.program.signal("plain.scans").retain
    assert diagram.program.diagrams["Total"].text.startswith("FUNCTION_BLOCK Total")


def test_an_insert_has_the_projects_own_dialect_and_seeds(diagram):
    for tick in (True, False, True):
        diagram.step(tick=tick)
    assert diagram.values("clock.ms clock.count") == [2000, 2]
    assert diagram["clock.roll"] != diagram["other.roll"]


def test_quality_passes_through_an_insert(diagram):
    diagram.set_quality("values[2]", Quality.UNCERTAIN)
    assert [diagram.step().quality(name) for name in ("sum", "first", "share")] == ["uncertain", "good", "bad"]
    diagram.set_quality("values[2]", Quality.GOOD)
    assert [diagram.step(divisor=1).quality(name) for name in ("sum", "share")] == ["good", "good"]


def test_an_inserts_memory_stays_out_of_the_published_image():
    large = "FUNCTION F : INT VAR a : ARRAY[0..9999] OF INT; END_VAR F := a[1]; END_FUNCTION"
    project = "{format: 1, include: [main.st], blocks: {f: {type: F}}, outputs: {x: f.out}}"
    assert build(large, project=project).program.interface.image_size < 100


def test_a_mistake_in_an_insert_points_into_its_file():
    (problem,) = problems(INSERTS.replace("* gain", "* gian"), project=DIAGRAM)
    assert (problem.position.file, problem.position.line, problem.suggestion) == ("main.st", 9, "Did you mean 'gain'?")


WRAPPER = """
format: 1
program: main.st
devices: {rack: {tcp: "127.0.0.1:1"}}
inputs:
  level: {field: {device: rack, modbus: input 0}, unit: cm}
"""
TANK = program(
    """level AT %IW0 : INT; other, scaled, total, chosen, alone, kept, via_block : INT; high : BOOL; t : TON; s : Sum;
    box : STRUCT sum : INT; END_STRUCT;""",
    """scaled := Double(level); total := total + level; chosen := SEL(TRUE, level, other); alone := other;
    IF level > 100 THEN kept := 1; END_IF; t(IN := level > 5, PT := T#1s, Q => high); s(x := level, y => via_block);
    box.sum := box.sum + level;""",
    """FUNCTION Double : INT VAR_INPUT x : INT; END_VAR Double := 2 * x; END_FUNCTION
    FUNCTION_BLOCK Sum VAR_INPUT x : INT; END_VAR VAR_OUTPUT y : INT; END_VAR y := y + x; END_FUNCTION_BLOCK""",
)


def test_a_field_inputs_quality_reaches_what_depends_on_it_and_recovers():
    plc = Plc(TANK, project=WRAPPER)
    dependent = ["scaled", "total", "kept", "high", "via_block", "box.sum"]
    plc.set_quality("level", Quality.BAD)
    plc.step(2)
    assert [name for name in (*dependent, "chosen", "alone") if plc.quality(name) == "bad"] == dependent
    plc.set_quality("level", Quality.GOOD)
    assert {plc.step().quality(name) for name in dependent} == {"good"}


def test_a_wrapper_adds_settings_and_keeps_the_located_address():
    interface = build(TANK, project=WRAPPER + "cycle: 5ms\nretain: true\n").program.interface
    level = interface.tag("level")
    assert (str(level.modbus), level.unit, level.field.device, interface.cycle) == ("input 0", "cm", "rack", 5_000_000)
    assert interface.tag("total").retain and not level.retain


def test_a_wrapper_reaches_tags_whose_names_are_paths():
    text = """TYPE Drive : STRUCT speed : INT; END_STRUCT; END_TYPE
              PROGRAM main VAR motor : Drive; left : BOOL; END_VAR %QW1 := INT_TO_WORD(motor.speed); END_PROGRAM"""
    wrapper = """\
        program: main.st
        inputs: {motor.speed: {modbus: holding 7}, left: {modbus: coil 3}}
        outputs: {"%QW1": {unit: rpm}}
        """
    tag = build(text, project=wrapper).program.interface.tag
    assert (str(tag("motor.speed").modbus), str(tag("left").modbus), tag("%QW1").unit) == ("holding 7", "coil 3", "rpm")
