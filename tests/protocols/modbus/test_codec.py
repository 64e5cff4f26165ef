import subprocess
import sys

import pytest

from plc.core.registers import codec
from plc.model import datatypes as types
from plc.model.program import ModbusSettings
from plc.model.values import BadValue

PLAIN = ModbusSettings()


@pytest.mark.parametrize(
    ("datatype", "value", "wire"),
    [
        (types.BOOL, True, "0001"),
        (types.SINT, -2, "fffe"),
        (types.BYTE, 254, "00fe"),
        (types.INT, -32768, "8000"),
        (types.UDINT, 0xFFFFFFFE, "fffffffe"),
        (types.LINT, -2, "fffffffffffffffe"),
        (types.REAL, 1.5, "3fc00000"),
        (types.LREAL, -1.5, "bff8000000000000"),
        (types.TIME, -2_000_000, "fffffffe"),
        (types.SINT.array(2), [1, -1], "0001ffff"),
        (types.string(4), "Яa", "d0af61000000"),
    ],
)
def test_each_type_has_its_registers(datatype, value, wire):
    assert codec.encode(value, datatype, PLAIN).hex() == wire
    assert codec.decode(bytes.fromhex(wire), datatype, PLAIN) == value


@pytest.mark.parametrize(
    ("low_word", "low_byte", "wire"),
    [
        (False, False, "0102030405060708"),
        (True, False, "0708050603040102"),
        (False, True, "0201040306050807"),
        (True, True, "0807060504030201"),
    ],
)
def test_word_and_byte_order(low_word, low_byte, wire):
    order = ModbusSettings(low_word_first=low_word, low_byte_first=low_byte)
    assert codec.encode(0x0102030405060708, types.LWORD, order).hex() == wire
    assert codec.decode(bytes.fromhex(wire), types.LWORD, order) == 0x0102030405060708
    assert codec.encode("abc", types.string(3), order) == (b"ba\0c" if low_byte else b"abc\0")


@pytest.mark.parametrize(("time", "wire"), [(2**62, "7fffffff"), (-(2**62), "80000000"), (-1_999_999, "ffffffff")])
def test_a_time_is_cut_to_whole_milliseconds_in_32_bits(time, wire):
    assert codec.encode(time, types.TIME, PLAIN).hex() == wire


@pytest.mark.parametrize(
    ("datatype", "wire"),
    [
        (types.BOOL, "0002"),
        (types.SINT, "0080"),
        (types.USINT, "0100"),
        (types.string(1), "6162"),
        (types.string(1), "ff00"),
    ],
)
def test_registers_that_the_type_cannot_hold_are_refused(datatype, wire):
    with pytest.raises(BadValue):
        codec.decode(bytes.fromhex(wire), datatype, PLAIN)


def test_it_loads_neither_pymodbus_nor_asyncio():
    code = "import sys, plc.core.registers.codec; print({'pymodbus', 'asyncio'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
