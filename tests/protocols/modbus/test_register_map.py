"""What a register map means, with no socket: requests go straight to a core."""

import math
import random
import struct
import tracemalloc
from types import SimpleNamespace

import pytest

from plc.core.modbus_changes import modbus_changes
from plc.core.registers import identity, pdus
from plc.core.registers.layout import Layout
from plc.core.registers.reads import TableReader
from plc.core.registers.system_block import System
from plc.core.registers.writes import request_for
from plc.core.requests import Reason, Refused
from plc.model.program import Table
from tests.core.rig import Rig, engine
from tests.project.building import build, problems
from tests.protocols.modbus.wire import pdu, registers, write_coils, write_registers


class Served(Rig):
    """`ask` gives the data that was read, or an exception's code."""

    def __init__(self, text, **files):
        super().__init__(engine(text, interpreted=True, **files))
        self.layout = Layout(self.program.interface)
        self.readers = {table: TableReader(self.layout, table, lambda _: System(1, 0, 0, 0, 0, 0)) for table in Table}

    def set(self, **values):
        self.send(values)
        self.core.step(1)

    def ask(self, request):
        try:
            query = pdus.parse(request)
            if query.write:
                self.core.submit(request_for(self.layout, query, query.write, "a"))
                self.core.step(1)
                self.readers[query.write.table].note_write(query)
            if query.read:
                frame = SimpleNamespace(image=self.core.machine.image(), mode=self.core.mode)
                return self.readers[query.read.table].read(query.read, frame)
        except pdus.Rejected as rejection:
            return rejection.code
        except Refused as refusal:
            assert refusal.reason is Reason.RANGE
            return 3
        return None

    def words(self, start, count=1):
        return list(struct.unpack(f">{count}H", self.ask(pdu(3, start, count))))


def one(tag, place, settings="{}"):
    return Served(
        f"modbus: {settings}\ninputs:\n  x: {{type: {tag}, modbus: {{at: holding 0, {place}}}, status: input 0}}"
    )


@pytest.mark.parametrize(
    ("tag", "place", "value", "wire"),
    [
        ("REAL", "type: UINT, scale: 0.1", 230.1, "08fd"),
        ("LREAL, max: 0.3", "type: UINT, scale: 0.1", 0.3, "0003"),
        ("REAL", "type: INT, scale: 0.01", -1.5, "ff6a"),
        ("INT", "type: UINT, offset: -40", -15, "0019"),
        ("INT", "scale: -2, offset: 10", 4, "0003"),
        ("REAL", "scale: 1000", 1500.0, "3fc00000"),
        ("DINT", "type: REAL", 3, "40400000"),
        ("REAL", "type: SINT", -2.0, "fffe"),
        ("REAL", "order: DCBA", 1.5, "0000c03f"),
        ("UINT", "order: BA", 0x0102, "0201"),
        ("UINT", "order: cdab", 0x0102, "0102"),
        ("BOOL", "type: UDINT", True, "00000001"),
        ("ULINT", "offset: 1", 2**64 - 1, "fffffffffffffffe"),
        ("LREAL", "type: UDINT, scale: 0.001, order: CDAB", 16909.06, "03040102"),
    ],
)
def test_a_value_is_read_and_written_as_its_keys_say(tag, place, value, wire):
    served, data = one(tag, place), bytes.fromhex(wire)
    assert served.ask(write_registers(0, data)) is None
    assert served["x"] == served.program.signal("x").type.wrap(value)
    served = one(tag, place)
    served.set(x=value)
    assert served.ask(pdu(3, 0, len(data) // 2)) == data


@pytest.mark.parametrize(
    ("order", "wire"),
    [
        *((each, each) for each in ["ABCDEFGH", "GHEFCDAB", "BADCFEHG", "HGFEDCBA"]),
        *((each, each) for each in ["CDABGHEF", "EFGHABCD", "DCBAHGFE", "FEHGBADC"]),
        *[("ABCD", "ABCDEFGH"), ("CDAB", "GHEFCDAB"), ("BADC", "BADCFEHG"), ("DCBA", "HGFEDCBA")],
        *((each, each) for each in ["ABCD", "CDAB", "BADC", "DCBA"]),
    ],
)
def test_an_order_names_the_bytes_as_they_are_sent_whatever_the_projects_order(order, wire):
    served = one("ULINT" if len(wire) == 8 else "UDINT", f"order: {order}", "{word_order: low-first}")
    served.ask(write_registers(0, wire.encode()))
    assert served["x"].to_bytes(len(wire)) == b"ABCDEFGH"[: len(wire)]
    assert served.ask(pdu(3, 0, len(wire) // 2)) == wire.encode()
    assert served.ask(pdu(3, 1, 1)) == wire.encode()[2:4]
    served.ask(pdu(22, 0, 0x00FF, ord("x") << 8))
    assert served.ask(pdu(3, 0, len(wire) // 2)) == b"x" + wire.encode()[1:]


@pytest.mark.parametrize(
    ("place", "value", "wire", "status"),
    [
        ("type: INT, scale: 0.5", 1.25, "0002", 0),
        ("type: INT, scale: 0.5", 1.75, "0004", 0),
        ("type: INT, scale: 0.5", -1.3, "fffd", 0),
        ("type: UINT, scale: 0.1", 6553.6, "ffff", 1),
        ("type: UINT", -1, "0000", 1),
        ("type: INT", -math.inf, "8000", 1),
        ("type: INT, scale: -1", -math.inf, "7fff", 1),
        ("type: INT, offset: 5", math.nan, "0000", 2),
        ("type: REAL", -1e300, "ff7fffff", 1),
        ("type: REAL, scale: 2", math.inf, "7f800000", 0),
        ("scale: 1e-300", 1e300, "7fefffffffffffff", 1),
    ],
)
def test_rounding_and_saturation_and_what_the_status_says_of_them(place, value, wire, status):
    served = one("LREAL", place)
    served.set(x=value)
    assert (served.ask(pdu(3, 0, len(wire) // 4)).hex(), served.ask(pdu(4, 0, 1))) == (wire, registers(status))


def test_a_time_counts_in_milliseconds_and_is_cut_to_whole_units():
    served = one("TIME", "type: INT, scale: 1000")
    served.ask(pdu(6, 0, 90))
    assert served["x"] == 90 * 10**9
    for milliseconds, raw in ((1999, 1), (-1999, 0xFFFF)):
        served.set(x=milliseconds)
        assert served.words(0) == [raw]


@pytest.mark.parametrize(
    ("tag", "place", "request_", "code"),
    [
        ("REAL, max: 100", "type: UINT, scale: 0.1", pdu(6, 0, 1001), 3),
        ("SINT", "type: UINT, scale: 2", pdu(6, 0, 64), 3),
        ("INT", "type: REAL", write_registers(0, struct.pack(">f", math.nan)), 3),
        ("REAL", "type: LREAL", write_registers(0, struct.pack(">d", 1e300)), 3),
        ("REAL", "type: USINT", pdu(6, 0, 256), 3),
        ("BOOL", "type: UINT", pdu(6, 0, 2), 3),
        ("INT", "type: DINT", pdu(6, 0, 1), 2),
        ("INT", "scale: 2", pdu(22, 0, 0, 1), 2),
        ("INT", "read_only: true", pdu(6, 0, 1), 2),
        ("INT", "read_only: true", pdu(22, 0, 0, 1), 2),
    ],
)
def test_a_refused_write_changes_nothing(tag, place, request_, code):
    served = one(tag, place, "{unmapped: zero}")
    assert (served.ask(request_), served["x"]) == (code, 0)


@pytest.mark.parametrize(
    ("tag", "place", "code"),
    [
        ("REAL", "type: UINT, scale: 0.1", "H"),
        ("REAL", "type: INT, scale: 0.001, offset: 100000", "h"),
        ("REAL", "type: UDINT, scale: 0.001", "I"),
        ("LREAL", "type: LINT, scale: 0.1", "q"),
        ("INT", "scale: 0.1", "h"),
        ("REAL", "scale: 0.3, offset: 7", "f"),
    ],
)
def test_a_raw_value_reads_back_the_same_even_if_the_tag_is_coarser(tag, place, code):
    served, chance = one(f"{tag}, size: 2", place), random.Random(1)
    for _ in range(100):
        size = struct.calcsize(code)
        data = struct.pack(">2f", chance.random(), 1e6 * chance.random()) if code == "f" else chance.randbytes(2 * size)
        assert served.ask(write_registers(0, data)) is None
        assert served.ask(pdu(3, 0, size)) == data


def test_a_written_raw_value_gives_way_to_a_new_value():
    served = one("INT", "scale: 0.1")
    served.ask(pdu(6, 0, 17))
    assert (served["x"], served.words(0)) == (2, [17])
    served.set(x=3)
    assert served.words(0) == [30]


BITS = """
inputs:
  a: {type: BOOL, modbus: holding 16.0}
  b: {type: BOOL, modbus: 40017.10, status: holding 16.2}
  locked: {type: BOOL, default: true, modbus: {at: holding 16.3, read_only: true}}
  row: {type: BOOL, size: 20, modbus: holding 16.14}
  next: {type: INT, modbus: holding 19}
outputs:
  echo: {from: a, modbus: holding 16.1}
  seen: {from: a, modbus: holding 20.5}
"""


def test_bits_share_a_register_and_a_write_passes_over_those_that_it_may_not_change():
    served = Served(BITS)
    assert served.ask(pdu(6, 16, 0x44F1)) is None
    assert (served["a"], served["b"], served["locked"], served["row"][:3]) == (True, True, True, [True, False, False])
    assert served.words(16, 5) == [0x440F, 0, 0, 0, 0x20]
    served.ask(write_registers(16, registers(0, 0x8001, 0xFFFF, 7)))
    assert [position for position, bit in enumerate(served["row"]) if bit] == [2, 17, 18, 19]
    assert served.ask(pdu(23, 16, 4, 16, 1, data=registers(1))) == registers(0xF, 0x8001, 3, 7)
    assert served.ask(pdu(6, 20, 0)) == 2


def test_a_mask_write_changes_only_its_bits():
    served = Served(BITS)
    served.set(a=True)
    assert served.ask(pdu(22, 16, 0xFBFF, 0xFFFF)) is None
    assert served.words(16) == [0x040F]
    assert served.ask(pdu(22, 16, 0xFFF7, 0)) == 2
    assert served.ask(pdu(22, 16, 0xFFFE, 0)) is None
    assert served.words(16) == [0x040C]


def test_bits_count_in_the_registers_value_so_the_byte_order_moves_them():
    served = Served("modbus: {byte_order: low-first}\n" + BITS)
    served.ask(pdu(6, 16, 0x0100))
    assert (served["a"], served.words(16)) == (True, [0x0F00])


GAPS = """
modbus: {%s}
inputs:
  a: {type: INT, default: 1, modbus: holding 1}
  b: {type: INT, default: 2, modbus: holding 3}
  c: {type: INT, modbus: holding 4}
"""


@pytest.mark.parametrize(
    ("request_", "usual", "zero", "refuse"),
    [
        (pdu(3, 1, 3), registers(1, 0, 2), registers(1, 0, 2), 2),
        (pdu(3, 3, 2), *[registers(2, 0)] * 3),
        (pdu(3, 0, 1), bytes(2), bytes(2), 2),
        (pdu(3, 4, 2), 2, bytes(4), 2),
        (pdu(4, 65535, 1), 2, bytes(2), 2),
        (pdu(4, 65535, 2), 2, 2, 2),
        (pdu(1, 60000, 2000), 2, bytes(2000), 2),
        (pdu(2, 0, 1), 2, bytes(1), 2),
        (pdu(4, 8999, 2), 2, registers(0, 1), 2),
        (pdu(4, 9000, 1), *[registers(1)] * 3),
        (pdu(6, 2, 5), 2, None, 2),
        (pdu(22, 2, 0, 5), 2, None, 2),
        (write_coils(65534, [1, 1]), 2, None, 2),
        (write_coils(65535, [1, 1]), 2, 2, 2),
        (pdu(23, 0, 6, 0, 6, data=registers(9, 8, 7, 6, 5, 4)), 2, registers(0, 8, 0, 6, 5, 0), 2),
    ],
)
def test_unmapped_addresses(request_, usual, zero, refuse):
    answers = [Served(GAPS % key).ask(request_) for key in ("", "unmapped: zero", "unmapped: refuse")]
    assert answers == [usual, zero, refuse]


def test_without_a_system_block_its_addresses_are_free():
    served = Served("modbus: {system: off}\ninputs: {x: {type: INT, modbus: holding 9000}}")
    assert (served.ask(pdu(6, 9000, 5)), served["x"], served.ask(pdu(4, 9000, 1))) == (None, 5, 2)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *[("00001", "coil 0"), ("000010", "coil 9"), ("10001", "discrete 0"), ("39999", "input 9998")],
        *[("40011", "holding 10"), ("400011", "holding 10"), ("465536", "holding 65535")],
        *[("30001.10", "input 0.10"), ("holding 40001", "holding 40001"), ("{at: 00002}", "coil 1")],
    ],
)
def test_reference_addresses(written, meant):
    assert str(build(f"inputs: {{x: {{type: BOOL, modbus: {written}}}}}").program.interface.tag("x").modbus) == meant


@pytest.mark.parametrize(
    ("tag", "code", "words"),
    [
        ("INT, modbus: 40000", "E401", "40001, which is 'holding 0'"),
        ("INT, modbus: 465537", "E401", "465536"),
        ("INT, modbus: 20001", "E401", "five or six digits"),
        ("BOOL, modbus: holding 1.16", "E401", "no bit 16"),
        ("BOOL, modbus: coil 1.1", "E401", "one bit already"),
        ("BOOL, size: 2, modbus: holding 65535.15", "E401", "past 65535"),
        ("INT, modbus: {at: holding 65535, type: DINT}", "E401", "past 65535"),
        ("INT, modbus: holding 1.1", "E403", "does not fit in a bit"),
        ("BOOL, modbus: {at: coil 0, type: UINT}", "E403", "does not fit in a bit"),
        ("BOOL, modbus: {at: coil 0, order: BADC}", "E403", "no byte order"),
        ("BOOL, modbus: {at: holding 0, scale: 2}", "E403", "cannot be scaled"),
        ("INT, modbus: {at: holding 0, length: 2}", "E403", "for a string"),
        ("INT, modbus: {scale: 2}", "E202", "'at' is missing"),
        ("INT, modbus: {at: holding 0, scale: 0}", "E205", "scale is 0"),
        ("INT, modbus: {at: holding 0, offset: nan}", "E205", "finite"),
        ("INT, modbus: {at: holding 0, order: ACBD}", "E205", "not a byte order"),
        ("DINT, modbus: {at: holding 0, order: GHEFCDAB}", "E205", "ABCD, BADC, CDAB, DCBA"),
        ("INT, modbus: {at: holding 0, type: uint16}", "E206", "'UINT'"),
        ("INT, modbus: {at: holding 0, readonly: true}", "E201", "'read_only'"),
        ("BOOL, modbus: holding 50.2", "E402", "overlaps 'bit' at holding 50.2"),
        ("BOOL, modbus: {at: holding 50.10, order: BA}", "E402", "overlaps 'bit'"),
        ("INT, modbus: holding 50", "E402", "overlaps 'bit'"),
        ("INT, modbus: {at: holding 49, type: REAL}", "E402", "overlaps 'bit'"),
        ("INT, modbus: input 9000", "E402", "system: off"),
        ("INT, field: {device: d, modbus: input 0, at: input 1}", "E103", "'at'"),
        ("INT, field: {device: d, modbus: input 0, scale: 2, raw: [0, 1], scaled: [0, 2]}", "E201", "scaled twice"),
        ("INT, field: {device: d, modbus: input 0.1}", "E403", "does not fit in a bit"),
    ],
)
def test_a_mistake_gets_one_message(tag, code, words):
    head = "devices: {d: {tcp: 'localhost:502'}}\ninputs:\n  bit: {type: BOOL, modbus: holding 50.2}\n"
    (problem,) = problems(f"{head}  x: {{type: {tag}}}")
    assert problem.code == code
    assert words in str(problem)


TEXTS = "PROGRAM p VAR short, exact : STRING(16); cut : STRING; END_VAR END_PROGRAM"


def test_a_programs_string_keeps_its_last_register_only_in_the_short_form():
    places = (
        "{short: {modbus: holding 0}, exact: {modbus: {at: holding 9}}, cut: {modbus: {at: holding 17, length: 3}}}"
    )
    served = Served(f"program: main.st\ninputs: {places}", main=TEXTS)
    served.set(short="a", exact="0123456789abcdef", cut="abя")
    assert served.ask(pdu(3, 0, 19)) == b"a".ljust(18, b"\0") + b"0123456789abcdef" + b"ab\0\0"
    assert served.ask(write_registers(9, "шестнадц".encode() + b"xy\0z")) is None
    assert (served["exact"], served["cut"]) == ("шестнадц", "xy")
    assert [served.ask(write_registers(17, data)) for data in (b"abcd", b"\xff\0\0\0", b"ab")] == [3, 3, 2]


def test_a_located_variable_needs_no_at():
    main = "PROGRAM p VAR level AT %QW2 : INT; END_VAR END_PROGRAM"
    served = Served("program: main.st\ninputs: {level: {modbus: {scale: 2, read_only: true}}}", main=main)
    served.set(level=10)
    assert (served.words(2), served.ask(pdu(6, 2, 1))) == ([5], 2)


def interface_with(settings):
    return build(f"name: meter\nmodbus: {{identity: {settings}}}").program.interface


def test_an_identity_shows_nothing_of_ours_that_it_need_not():
    interface = interface_with("{VendorName: Acme, product: Flow, version: 2.50}")
    assert identity.identify(b"\x2b\x0e\2\0", interface) == b"\x2b\x0e\2\x82\0\0\4\0\4Acme\1\4Flow\2\x042.50\4\4Flow"
    assert identity.server_id(b"\x11", interface, True) == b"\x11\x11\1\xffAcme Flow 2.50\xff"
    assert identity.server_id(b"\x11", interface_with("{server_id: X}"), False) == b"\x11\4\1\0X\0"


def test_long_objects_come_over_several_replies():
    interface = interface_with(f"{{vendor: {'v' * 244}, code: {'c' * 200}, revision: {'r' * 42}, 0x80: own}}")
    replies = [identity.identify(bytes([43, 14, 3, first]), interface) for first in (0, 1, 128)]
    assert [(len(reply), reply[3:7].hex()) for reply in replies] == [
        (253, "83ff0101"),
        (253, "83ff8002"),
        (12, "83000001"),
    ]
    assert identity.identify(bytes([43, 14, 2, 1]), interface)[4] == 0
    assert len(identity.server_id(b"\x11", interface, True)) == 253


@pytest.mark.parametrize(
    ("settings", "code"),
    [(f"{{vendor: {'я' * 123}}}", "E205"), ("{serial: 1}", "E201"), ("{7: a}", "E201"), ("{url: a, 3: b}", "E103")],
)
def test_a_wrong_identity(settings, code):
    assert [problem.code for problem in problems(f"modbus: {{identity: {settings}}}")] == [code]


@pytest.mark.parametrize(
    ("settings", "place", "changes"),
    [
        ("unmapped: zero, identity: {vendor: A}", "order: ABCD, type: INT", []),
        ("unmapped: refuse", "", ["Modbus refuses unmapped addresses that it answers now"]),
        ("system: off", "", ["the Modbus unit, byte order or system block changes"]),
        ("", "read_only: true", ["on Modbus, x becomes read-only"]),
        ("", "scale: 2", ["on Modbus, x goes from INT (1 register) to INT (scale 2, 1 register)"]),
        ("", "order: BADC", ["on Modbus, x goes from INT (1 register) to INT (order BA, 1 register)"]),
    ],
)
def test_an_online_change_tells_of_what_would_break_a_client(settings, place, changes):
    text = "modbus: {%s}\ninputs: {x: {type: INT, modbus: {at: holding 0, %s}}}"
    old, new = (build(text % each).program.interface for each in (("", ""), (settings, place)))
    assert list(modbus_changes(old, new)) == changes


def test_a_small_map_is_small_wherever_its_addresses_lie():
    interface = build("inputs: {x: {type: INT, modbus: holding 65000}}").program.interface
    tracemalloc.start()
    layout = Layout(interface)
    readers = [TableReader(layout, table, lambda _: None) for table in Table]
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(readers) == 4 and size < 20_000


def test_a_string_of_16_bytes_takes_8_registers():
    served = Served("""inputs:
      model: {type: STRING, length: 16, modbus: holding 0}
      odd: {type: STRING, length: 3, default: abc, modbus: {at: holding 8, order: BADC}}
      next: {type: INT, default: 7, modbus: holding 10}
    """)
    assert served.ask(write_registers(0, b"0123456789abcdef")) is None
    assert (served["model"], served.ask(pdu(3, 0, 11))) == ("0123456789abcdef", b"0123456789abcdefba\0c\0\7")
