"""Corners of Structured Text in which a program must go on doing what it did in release 0.1.0."""

import pytest

from plc.core.engine import Engine
from plc.frontend import loader
from plc.model.sources import Sources
from tests.iec.running import Plc, build, problems, program, run


def for_format_1(text, project=None):
    files = {"main.st": text.encode()} | ({"project.yaml": project.encode()} if project else {})
    return loader.build(Sources("project.yaml" if project else "main.st", files=files), corrected=False)


def test_not_with_a_named_pin_takes_a_width_except_in_a_recording_of_format_1():
    variables, body = "w : WORD := 16#FFF0; same : BOOL;", "same := w = NOT(IN := 16#0F);"
    assert run(variables, body)["same"] is True
    built = for_format_1(program(variables, body))
    machine = Engine(built).machine(0)
    machine.run(1)
    assert built.program.signal("same").read(machine.memory) is False


def test_a_polled_input_of_a_called_program_has_a_quality_except_in_a_recording_of_format_1():
    text = program("total : INT;", "sub(); total := sub.level;", "PROGRAM sub VAR level : INT; END_VAR END_PROGRAM")
    project = (
        "program: main.st\ndevices: {rack: {tcp: '127.0.0.1:5021'}}\n"
        "inputs: {level: {field: {device: rack, modbus: holding 0}}}"
    )
    plc = Plc(text, project=project)
    plc.set_quality("level", 3)
    assert plc.step().quality("total") == "bad"
    assert for_format_1(text, project).program.signal("total").quality_offset is None


def configured(shared, settings):
    return f"""
        PROGRAM Main VAR level : INT; END_VAR END_PROGRAM
        CONFIGURATION C VAR_GLOBAL {shared} END_VAR
        RESOURCE R ON PLC PROGRAM one : Main; END_RESOURCE
        VAR_CONFIG {settings} END_VAR END_CONFIGURATION
    """


def test_the_initial_value_of_a_global_goes_before_that_of_var_config_at_its_location():
    plc = Plc(configured("shared AT %MW0 : INT := 1;", "R.one.level AT %MW0 : INT := 5;"))
    assert plc.values("shared level") == [1, 1]


def test_a_location_that_var_config_has_replaced_keeps_its_tag():
    built = build(configured("other : INT;", "R.one.level AT %MW0 : INT; R.one.level AT %MW1 : INT;"))
    addresses = {tag.name: str(tag.modbus) for tag in built.program.interface.tags if tag.modbus}
    assert addresses == {"level": "holding 1025", "C.level": "holding 1024"}


def test_each_unused_caller_of_a_broken_function_gets_a_warning():
    before = """
        FUNCTION Broken : INT Broken := missing; END_FUNCTION
        FUNCTION First : INT First := Broken(); END_FUNCTION
        FUNCTION Second : INT Second := First(); END_FUNCTION
        FUNCTION Sound : INT Sound := 1; END_FUNCTION
    """
    found = build(program("n : INT;", "n := 1;", before)).program.warnings
    assert [each.message.split()[1] for each in found] == ["Broken", "First", "Second"]
    assert all("unknown name 'missing'" in each.message for each in found)


@pytest.mark.parametrize("output", ["ENO => done", "OUT => other"])
def test_an_initial_value_cannot_write_a_variable(output):
    (problem,) = problems(program(f"done : BOOL; other : INT; n : INT := ABS(IN := 1, {output});", ""))
    assert problem.code == "E511"


@pytest.mark.parametrize("declared", ["s : STRING := TO_STRING(5);", "n : DINT := STRING_TO_INT('5');"])
def test_a_conversion_of_a_constant_that_needs_a_scan_is_sent_to_the_body(declared):
    (problem,) = problems(program(declared, ""))
    assert (problem.code, problem.suggestion) == ("E509", "Assign it in the body.")


@pytest.mark.parametrize(("call", "operator"), [("MIN(a, a)", "<"), ("MAX(a, a)", ">"), ("LIMIT(a, a, a)", ">")])
def test_the_message_for_arrays_without_an_order_names_the_right_operator(call, operator):
    (problem,) = problems(program("a : ARRAY[0..1] OF INT;", f"a := {call};"))
    assert problem.message.startswith(f"'{operator}' cannot take")
