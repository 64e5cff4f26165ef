"""The library's function blocks, as records that Structured Text can declare."""

from __future__ import annotations

from plc.blocks import BlockError, BlockType, Generic, Port, Untyped, find_block
from plc.iec import types
from plc.iec.types import Record, Variable

# CODESYS and matiec spell some pins differently, and both spellings work in both dialects.
PIN_SPELLINGS = {"reset": "r", "load": "ld", "set": "s", "reset1": "r1", "set1": "s1"}
# These pins of matiec's blocks seldom change, so a branch between two plain steps beats one step that does both.
MODE_PINS = {"PID": "auto", "DERIVATIVE": "run"}
_DATE_PINS = {("RTC", "pdt"), ("RTC", "cdt")}

_HARDWARE = "an OpenPLC hardware or network block"
_EMBEDDED = "a Beremiz block that runs Python or C"
_FOREIGN_PREFIXES = {
    **dict.fromkeys(("DS18B20", "CLOUD_", "P1AM_", "P1_", "PWM_CONTROLLER", "ARDUINOCAN_", "STM32CAN_"), _HARDWARE),
    **dict.fromkeys(("TCP_", "MQTT_", "SM_", "ADC_CONFIG", "ROTARY_SWITCH"), _HARDWARE),
    **dict.fromkeys(("PYTHON_", "LOGGER", "CSV_READ", "CSV_WRITE", "CSV_RELOAD"), _EMBEDDED),
    **dict.fromkeys(("ADR", "REF", "DREF", "__NEW", "__DELETE", "__ISVALIDREF"), "an operator on pointers"),
}


def foreign(name: str) -> str | None:
    """What a name that we do not have is known to be."""
    upper = name.upper()
    for prefix, what in _FOREIGN_PREFIXES.items():
        if upper == prefix or (upper.startswith(prefix) and (prefix[-1] == "_" or len(prefix) > 6)):
            return what
    return "part of a vendor's library" if "." in name else None


def enable_members() -> list[Variable]:
    return [Variable("EN", types.BOOL, "EN", b"\1"), Variable("ENO", types.BOOL, "ENO", b"\1")]


def library_record(name: str, dialect: str | None) -> Record | None:
    block = find_block(name, dialect)
    if block is None or block.is_function or not has_scalar_pins(block):
        return None
    given = {pin.name: Untyped() if isinstance(pin.type, Generic) else pin.type for pin in block.inputs}
    try:
        settled = block.specialize(given)
    except BlockError:
        return None
    members = [_member(block.name, port, port.name.upper(), "VAR_INPUT") for port in settled.inputs]
    members += [_member(block.name, port, port.name.upper(), "VAR_OUTPUT") for port in settled.outputs]
    members += [_member(block.name, port, port.name, "VAR") for port in settled.state]
    members += enable_members()
    record = Record(block.name, "FUNCTION_BLOCK", {each.name.casefold(): each for each in members}, block=settled)
    record.lay_out(members)
    return record


def has_scalar_pins(block: BlockType) -> bool:
    return all(pin.size is None and not pin.variadic for pin in (*block.inputs, *block.outputs))


def _member(block: str, port: Port, name: str, section: str) -> Variable:
    element = types.DT if (block, port.name) in _DATE_PINS else types.ELEMENTARY[port.type.name]
    datatype = types.Array(0, port.type.count, element) if port.type.count else element
    initial = port.type.pack(port.initial) if port.initial else None
    return Variable(name, datatype, section, initial, is_seed=port.seed)
