"""The fast paths of a read give what the plain ones give, on random maps, memory and requests."""

import itertools
import random
from types import SimpleNamespace

import pytest

from plc.core.registers import codec, pdus
from plc.core.registers.conversion import Conversion
from plc.core.registers.layout import Layout
from plc.core.registers.reads import TableReader
from plc.core.registers.spare import SpareAddresses
from plc.core.registers.system_block import System
from plc.core.registers.windows import TableWindows
from plc.core.requests import Mode
from plc.model.datatypes import DINT, INT, LINT, LREAL, REAL, SINT, TIME, UINT, Quality
from plc.model.program import ByteOrder, Encoding, Table
from tests.project.building import build
from tests.protocols.modbus.wire import pdu, write_coils, write_registers

REGISTERS = {"BOOL": 1, "SINT": 1, "BYTE": 1, "INT": 1, "UDINT": 2, "REAL": 2, "TIME": 2, "LINT": 4, "LREAL": 4}
ORDERS = ("ABCD", "CDAB", "BADC", "DCBA")


def random_map(chance, unmapped):
    """Its tags lie on both sides of address 1024, where one window ends, and at the end of the tables."""
    tags = []
    for table in ("holding", "input"):
        address = 900
        while address < 1300:
            kind, size = chance.choice(list(REGISTERS)), chance.choice([1, 1, 3, 20])
            place, registers = f"at: {table} {address}", REGISTERS[kind]
            if kind in ("REAL", "LREAL", "INT") and chance.random() < 0.5:
                wire = chance.choice(["INT", "UDINT", "LINT"])
                place, registers = f"{place}, type: {wire}, scale: {chance.choice([0.1, -3])}", REGISTERS[wire]
            place += f", order: {chance.choice(ORDERS)}" * (registers == 2)
            address += registers * size + chance.choice([0, 0, 0, 2])
            status = chance.choice(["", f", status: discrete {1000 + len(tags)}"])
            tags.append(f"type: {kind}{f', size: {size}' * (size > 1)}, modbus: {{{place}}}{status}")
    tags += [f"type: BOOL, size: {size}, modbus: coil {at}" for at, size in ((3, 5), (8, 2500), (65530, 6))]
    tags += ["type: BOOL, size: 3, modbus: holding 899.2", "type: INT, size: 6, modbus: holding 65530"]
    lines = "".join(f"\n  tag{number}: {{{tag}}}" for number, tag in enumerate(tags))
    return build(f"modbus: {{system: 880{unmapped}}}\ninputs:{lines}").program.interface


def random_frame(chance, interface):
    image = bytearray(interface.image_size)
    for tag in interface.tags:
        for index in range(tag.type.length):
            width, is_bool = tag.type.width, tag.type.name == "BOOL"
            small = tag.type.element.pack(chance.randrange(2 if is_bool else 100))
            at = tag.offset + index * width
            image[at : at + width] = small if is_bool or chance.random() < 0.5 else chance.randbytes(width)
            if tag.quality_offset is not None:
                image[tag.quality_offset + index] = chance.choice([Quality.GOOD, *Quality])
    return SimpleNamespace(image=bytes(image), mode=chance.choice([Mode.RUN, Mode.RUN, Mode.FAULT]))


@pytest.mark.parametrize("unmapped", ["", ", unmapped: refuse", ", unmapped: zero", ", unmapped: keep"])
def test_a_window_replies_as_a_plain_read_does(unmapped):
    chance, spare, clock = random.Random(unmapped), SpareAddresses(), SimpleNamespace(scans=0)
    layout = Layout(interface := random_map(chance, unmapped))
    plain, own = (
        {table: TableReader(layout, table, lambda _: System(1, 0, clock.scans, 0, 0, 0)) for table in Table}
        for _ in range(2)
    )
    windows = {code: TableWindows(code, layout, own[table], spare) for code, table in pdus.READS.items()}

    def plain_reply(request):
        try:
            query = pdus.parse(request)
            data = plain[query.read.table].read(query.read, frame)
        except pdus.Rejected:
            return None
        return query.reply(spare.filled_in(layout, query.read, data))

    answered = 0
    for clock.scans in range(1200):
        if clock.scans % 200 == 0:
            frame = random_frame(chance, interface)
            for each in windows.values():
                each.show(frame)
        if clock.scans % 50 == 25:
            start = chance.randrange(870, 1320)
            for request in (
                write_registers(start, chance.randbytes(80)),
                write_coils(2500, [clock.scans % 4 == 1] * 20),
            ):
                query = pdus.parse(request)
                plain[Table.HOLDING].note_write(query), own[Table.HOLDING].note_write(query), spare.write(layout, query)
            for each in windows.values():
                each.note_write()
        function = chance.randint(1, 4)
        most = 2000 if function <= 2 else 125
        start = chance.choice([*(chance.randrange(860, 1330) for _ in range(5)), 880, chance.randrange(65520, 65536)])
        count = chance.choice(
            [*(chance.randint(1, 12) for _ in range(4)), chance.randint(0, most + 1), most, most + 1, 0]
        )
        expected = plain_reply(pdu(function, start, count))
        assert windows[function].reply(start, count) == expected, (function, start, count)
        answered += expected is not None
    assert 150 < answered < 1100


@pytest.mark.parametrize("seed", range(3))
def test_copies_and_short_cuts_give_what_the_codec_gives(seed):
    chance = random.Random(seed)
    layout = Layout(interface := random_map(chance, ""))
    frame, reader = random_frame(chance, interface), TableReader(layout, Table.HOLDING, None)
    for entry in layout.entries[Table.HOLDING]:
        if (tag := entry.tag) is None:
            continue
        values = tag.type.unpack(frame.image, tag.offset)
        values = values if tag.type.count else [values]
        if any(value != value for value in values) and not (tag.encoding and tag.encoding.is_scaled):
            continue  # Python may change the bits of a NaN
        if tag.encoding:
            expected = b"".join(layout.conversion(tag).data(value)[0] for value in values)
        else:
            expected = b"".join(codec.encode(value, tag.type.element, layout.order) for value in values)
        table, start, length = entry.extent
        for skipped in range(min(length, 3)):
            assert reader.read(pdus.Extent(table, start + skipped, length - skipped), frame) == expected[2 * skipped :]


def test_the_short_cut_of_a_conversion_gives_the_same_data():
    chance, orders = random.Random(0), itertools.starmap(ByteOrder, itertools.product((False, True), repeat=2))
    for order, element, wire in itertools.product(orders, (INT, REAL, LREAL, TIME), (SINT, UINT, DINT, LINT, REAL)):
        convert = Conversion(element, Encoding(wire, scale=chance.choice([0.1, 2, -1000])), order)
        memories = [element.pack(chance.randint(-9999, 9999)) for _ in range(10)]
        for memory in (*memories, *(chance.randbytes(element.width) for _ in range(10)), b"\xff" * element.width):
            assert convert.data_of_memory(memory) == convert.data(element.unpack(memory))[0]
