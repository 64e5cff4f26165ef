"""Scaling, limits and grouping, with no device."""

import math
import struct

import pytest

from plc.core.field_places import relocated
from plc.core.registers.blocks import read_blocks, write_blocks
from plc.core.registers.points import points_of
from plc.model.datatypes import BOOL, DINT, INT, LREAL, REAL, TIME, UINT, ULINT, USINT, Quality
from plc.model.diagnostics import PlcError
from plc.model.program import Address, Device, FieldPoint, Interface, Table, Tag

DEVICE = Device("rack", tcp="127.0.0.1:0")
GOOD, UNCERTAIN, BAD = Quality
CURRENT = {"raw": (4000, 20000), "scaled": (0.0, 100.0)}


def points(datatype, wire, start=0, table=Table.HOLDING, limits=(None, None), **field):
    where = FieldPoint("rack", Address(table, start), wire, **field)
    tag = Tag("x", datatype, 0, minimum=limits[0], maximum=limits[1], field=where)
    return points_of(Interface("test", 1, 0, (tag,)), DEVICE)


@pytest.mark.parametrize(
    ("datatype", "wire", "settings", "data", "reading"),
    [
        (REAL, UINT, CURRENT, struct.pack(">H", 12000), (50, GOOD)),
        (REAL, UINT, CURRENT, struct.pack(">H", 0), (-25, GOOD)),
        (REAL, UINT, CURRENT | {"limits": (0, 100)}, struct.pack(">H", 20160), (100, UNCERTAIN)),
        (LREAL, UINT, {"raw": (0, 3), "scaled": (-0.1, 0.3), "limits": (-0.1, 0.3)}, b"\0\3", (0.3, GOOD)),
        (INT, INT, {"raw": (-10, 10), "scaled": (7, -7)}, struct.pack(">h", -4), (3, GOOD)),
        (INT, DINT, {}, struct.pack(">i", 40_000), (32_767, UNCERTAIN)),
        (ULINT, ULINT, {}, b"\xff" * 7 + b"\xfd", (2**64 - 3, GOOD)),
        (REAL, REAL, {}, struct.pack(">f", math.nan), (None, BAD)),
        (REAL, REAL, {"substitute": 5.0}, struct.pack(">f", math.inf), (5, BAD)),
        (REAL, LREAL, {}, struct.pack(">d", 1e300), (None, BAD)),
        (USINT, USINT, {}, b"\1\0", (None, BAD)),
        (BOOL, BOOL, {}, b"\xff\0", (True, GOOD)),
        (TIME, TIME, {}, struct.pack(">i", 1500), (1_500_000_000, GOOD)),
        (TIME, UINT, {"raw": (0, 1), "scaled": (0, 1000)}, b"\0\2", (2_000_000_000, GOOD)),
    ],
)
def test_reading(datatype, wire, settings, data, reading):
    assert points(datatype, wire, **settings)[0].read(data) == reading


@pytest.mark.parametrize(
    ("datatype", "wire", "settings", "value", "data"),
    [
        (REAL, UINT, CURRENT, 50.004, struct.pack(">H", 12001)),
        (REAL, UINT, CURRENT, 120.0, struct.pack(">H", 20000)),
        (REAL, UINT, CURRENT, -math.inf, struct.pack(">H", 4000)),
        (REAL, INT, {}, math.inf, struct.pack(">h", 32767)),
        (DINT, UINT, {}, -1, b"\0\0"),
        (TIME, TIME, {}, 2_000_000_000, struct.pack(">i", 2000)),
        (BOOL, BOOL, {}, True, b"\0\1"),
    ],
)
def test_writing(datatype, wire, settings, value, data):
    assert points(datatype, wire, **settings)[0].data(value, within_span=True) == data


def extents(blocks):
    return [str(block.extent) for block in blocks]


def test_reads_cross_small_gaps_and_writes_cross_none():
    some = [point for start in (21, 0, 2, 11) for point in points(INT, INT, start)] + points(INT, INT, 1, Table.INPUT)
    some += points(INT, INT, 3)
    assert extents(read_blocks(some)) == ["holding 0 to 11", "holding 21", "input 1"]
    assert extents(write_blocks(some))[:4] == ["holding 0", "holding 2 to 3", "holding 11", "holding 21"]


def test_a_long_array_is_cut_between_values():
    array = points(REAL.array(100), REAL)
    assert extents(read_blocks(array)) == ["holding 0 to 123", "holding 124 to 199"]
    assert extents(write_blocks(array)) == ["holding 0 to 121", "holding 122 to 199"]
    assert extents(read_blocks(points(BOOL.array(2001), BOOL, table=Table.COIL))) == ["coil 0 to 1999", "coil 2000"]


@pytest.mark.parametrize(
    ("where", "found"), [("[::1]:502", ("[::1]:502", None)), ("com3", (None, "com3")), ("/dev/a:1", (None, "/dev/a:1"))]
)
def test_an_override_is_a_tcp_address_or_a_serial_port(where, found):
    device = relocated(DEVICE, [("RACK", where)])
    assert (device.tcp, device.rtu) == found


@pytest.mark.parametrize("where", ["10.0.0.5", "host:99999", "tcp://host:502", ""])
def test_any_other_override_is_refused(where):
    with pytest.raises(PlcError, match="neither HOST:PORT nor a serial port"):
        relocated(DEVICE, [("rack", where)])
