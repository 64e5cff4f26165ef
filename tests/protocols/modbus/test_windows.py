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
from plc.model.datatypes import DINT, INT, LINT, LREAL, REAL, SINT, TIME, UINT
from plc.model.program import ByteOrder, Encoding, Table
from tests.protocols.modbus.random_maps import random_frame, random_map, random_read
from tests.protocols.modbus.wire import pdu, write_coils, write_registers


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
        function, start, count = random_read(chance)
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
