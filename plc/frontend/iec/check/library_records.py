"""The library's function blocks, as records that Structured Text can declare."""

from __future__ import annotations

from collections.abc import Container

from plc.frontend.iec.typed.records import Record, Variable
from plc.library import types
from plc.library.blocks import BlockError, BlockType, Generic, Port, Untyped, find_block
from plc.library.dialects import Dialect

# CODESYS and matiec spell some pins differently, and both spellings work in both dialects.
PIN_SPELLINGS = {"reset": "r", "load": "ld", "set": "s", "reset1": "r1", "set1": "s1"}


def enable_members(taken: Container[str] = ()) -> list[Variable]:
    """Where a variable has `taken` the name of one, it gets a name that nothing can refer to."""
    return [Variable(pin + "$" * (pin.casefold() in taken), types.BOOL, pin, b"\1") for pin in ("EN", "ENO")]


def library_record(name: str, dialect: Dialect) -> Record | None:
    block = find_block(name, dialect)
    if block is None or block.is_function or not has_scalar_pins(block):
        return None
    given = {pin.name: Untyped() if isinstance(pin.type, Generic) else pin.type for pin in block.inputs}
    try:
        settled = block.specialize(given)
    except BlockError:
        return None
    members = [_member(port, port.name.upper(), "VAR_INPUT") for port in settled.inputs]
    members += [_member(port, port.name.upper(), "VAR_OUTPUT") for port in settled.outputs]
    members += [_member(port, port.name, "VAR") for port in settled.state]
    members += enable_members([port.name for port in settled.inputs])
    record = Record(block.name, "FUNCTION_BLOCK", {each.name.casefold(): each for each in members}, block=settled)
    record.lay_out(members)
    return record


def has_scalar_pins(block: BlockType) -> bool:
    return all(pin.size is None and not pin.variadic for pin in (*block.inputs, *block.outputs))


def _member(port: Port, name: str, section: str) -> Variable:
    element = types.ELEMENTARY[port.type.name]
    datatype = types.Array(0, port.type.count, element) if port.type.count else element
    initial = port.type.pack(port.initial) if port.initial else None
    return Variable(name, datatype, section, initial, is_seed=port.seed)
