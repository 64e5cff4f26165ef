"""The master's requests to devices with quirks, over real sockets."""

import asyncio
import time
from contextlib import closing, contextmanager

import pytest

from plc.core.registers.pdus import Extent
from plc.model.program import Device as Settings
from plc.model.program import Table
from plc.protocols.field.client import Client, DeviceRefusal
from plc.protocols.field.lines import Lines
from plc.protocols.field.question import LinkLost, NoReply, Unconfirmed
from tests.field.devices import Device, RtuDevices
from tests.field.quirks import Gateway
from tests.protocols.modbus.wire import rtu_frame

MS = 1_000_000
PATIENT, SHORT = 20_000 * MS, 150 * MS
FIRST, SECOND, MISSING = (Extent(Table.HOLDING, start, 1) for start in (0, 1, 9))


def meter(first=11):
    return Device(holding={0: first, 1: 22}, coil={0: 0})


@contextmanager
def master(line, *each, **common):
    """Gives a function that runs a request to its end, and a client for each set of keys."""
    place = {"tcp": line.address} if isinstance(line, Gateway) else {"rtu": line.line.path}
    devices = [
        Settings(f"d{n}", **{"timeout": PATIENT, **place, **common, **keys}) for n, keys in enumerate(each or [{}])
    ]
    lines = Lines()

    async def close():
        lines.keep_only(())

    with closing(line), asyncio.Runner() as runner:
        try:
            yield runner.run, *(Client(its_line, device) for device, its_line in lines.assign(devices).items())
        finally:
            runner.run(close())


async def number(client, extent):
    return int.from_bytes(await client.read(extent))


def works(run, client):
    """Neighbouring replies have the same size, so one that is taken for another shows."""
    for value in (5, 6):
        run(client.write(SECOND, value.to_bytes(2)))
        assert [run(number(client, each)) for each in (FIRST, SECOND, FIRST)] == [11, value, 11]
        with pytest.raises(DeviceRefusal, match="02"):
            run(client.read(MISSING))


def slowly(pieces):
    for piece in pieces:
        yield piece
        time.sleep(0.001)


@pytest.mark.parametrize("lenient", [False, True])
@pytest.mark.parametrize("rtu", [False, True])
def test_a_reply_may_come_a_byte_at_a_time(rtu, lenient):
    gateway = Gateway({1: meter()}, rtu)
    gateway.pieces = lambda frame: slowly(bytes([byte]) for byte in frame)
    with master(gateway, rtu_framing=rtu, lenient=lenient) as (run, client):
        works(run, client)
    assert gateway.accepted == 1


def longer(frame, count):
    return frame[:5] + bytes([frame[5] + count]) + frame[6:]


SLOPPY = {
    "a byte within the length": (False, lambda frame: [longer(frame, 1) + b"\0"]),
    "bytes after the frame": (False, lambda frame: [frame + b"\0\xff\0"]),
    "bytes that come later": (False, lambda frame: slowly([frame, b"\0" * 9])),
    "a length that is too large": (False, lambda frame: [longer(frame, 2)]),
    "a length that is too small": (False, lambda frame: [longer(frame, -1)]),
    "a fixed transaction": (False, lambda frame: [b"\0\0" + frame[2:]]),
    "a swapped transaction and another unit": (False, lambda frame: [frame[1::-1] + frame[2:6] + b"\xff" + frame[7:]]),
    "bytes before the CRC": (True, lambda frame: [rtu_frame(frame[1:-2] + b"\0\7")]),
}


@pytest.mark.parametrize("quirk", SLOPPY)
def test_a_lenient_master_takes_a_sloppy_reply(quirk):
    gateway = Gateway({1: meter()}, SLOPPY[quirk][0])
    gateway.pieces = SLOPPY[quirk][1]
    with master(gateway, rtu_framing=SLOPPY[quirk][0], lenient=True) as (run, client):
        works(run, client)
    assert gateway.accepted == 1


@pytest.mark.parametrize("quirk", ["a byte within the length", "a fixed transaction", "bytes before the CRC"])
def test_a_strict_master_names_the_key(quirk):
    gateway = Gateway({1: meter()}, SLOPPY[quirk][0])
    gateway.pieces = SLOPPY[quirk][1]
    strict = master(gateway, rtu_framing=SLOPPY[quirk][0], timeout=2 * SHORT)
    with strict as (run, client), pytest.raises(LinkLost, match="'lenient'"):
        run(client.read(FIRST))


def test_rtu_frames_are_found_among_noise_and_other_units_replies():
    gateway = Gateway({1: meter()}, rtu=True)
    other = rtu_frame(b"\3\2\0\x63", 2)
    gateway.pieces = lambda frame: [b"\0\1", other, frame[:-1] + bytes([frame[-1] ^ 1]), frame, b"\xff"]
    with master(gateway, rtu_framing=True) as (run, client):
        works(run, client)


@pytest.mark.parametrize("keys", [{"rtu_framing": True}, {"lenient": True}, {}], ids=str)
def test_a_late_reply_is_not_taken_for_the_next(keys):
    """The converter keeps the reply until after the next request, even on a new connection."""
    gateway, kept = Gateway({1: meter()}, "rtu_framing" in keys), []
    gateway.pieces = lambda frame: kept.append(frame) or []
    with master(gateway, timeout=2 * SHORT, **keys) as (run, client):
        with pytest.raises(NoReply):
            run(client.read(FIRST))
        gateway.pieces = lambda frame: slowly([*kept, frame])
        assert run(number(client, SECOND)) == 22
        gateway.pieces = lambda frame: [frame]
        works(run, client)


@pytest.mark.parametrize("keys", [{"rtu_framing": True}, {"lenient": True}, {}], ids=str)
def test_a_silent_unit_does_not_cost_the_others_their_connection(keys):
    gateway, kept = Gateway({1: meter(), 2: meter(99)}, "rtu_framing" in keys), []
    with master(gateway, {}, {"unit": 2, "timeout": SHORT}, gateway=True, **keys) as (run, sound, silent):
        for _ in range(2):
            gateway.pieces = lambda frame: kept.append(frame) or []
            with pytest.raises(NoReply):
                run(silent.read(FIRST))
            gateway.pieces = lambda frame: [*kept[-1:], frame]  # the late reply comes first
            works(run, sound)
    assert (gateway.accepted, silent.counts.errors["timeout"], sound.counts.replies) == (1, 2, 20)


def test_a_connection_on_which_no_unit_answers_is_replaced():
    gateway = Gateway({})
    with master(gateway, {}, {"unit": 2}, gateway=True, timeout=SHORT) as (run, *clients):
        for client in (*clients, clients[0]):
            with pytest.raises(NoReply):
                run(client.read(FIRST))
        assert clients[0].line.openings == 2


def test_the_tries_at_silent_units_leave_the_line_to_the_others():
    gateway = Gateway({1: meter()})
    silent = [{"unit": unit, "timeout": SHORT} for unit in (2, 3)]
    with master(gateway, {}, *silent, gateway=True) as (run, sound, *others):
        run(sound.read(FIRST))
        for client in others:
            with pytest.raises(NoReply):
                run(client.read(FIRST))
        first, second = (sound.line.book_retry(Settings("d", **keys), 0.01) for keys in silent)
        assert second - first >= 2 * 0.149


def test_a_strict_unit_shares_a_gateway_with_a_sloppy_one():
    gateway = Gateway({1: meter(), 2: meter()})
    gateway.pieces = lambda frame: slowly([frame, b"\0"] if frame[6] == 2 else [frame])
    with master(gateway, {}, {"unit": 2, "lenient": True}, gateway=True) as (run, *clients):
        for client in clients * 2:
            works(run, client)
    assert gateway.accepted == 1


def test_the_pauses_hold_for_a_whole_gateway_and_are_no_part_of_the_timeout():
    gateway = Gateway({1: meter(), 2: meter()})
    pausing = {"unit": 2, "connect_delay": 600 * MS, "request_gap": 30 * MS}

    async def together(clients):
        return await asyncio.gather(*(number(client, FIRST) for client in clients * 2))

    with master(gateway, {"timeout": 500 * MS}, pausing, gateway=True) as (run, *clients):
        assert run(together(clients)) == [11] * 4
    assert gateway.asked[0][1] > 0.4
    assert min(since_reply for _, _, since_reply in gateway.asked[1:]) >= 0.03


def test_no_reading_stays_good_through_a_long_pause_after_connecting_again():
    gateway = Gateway({1: meter(), 2: meter()})
    with master(gateway, {}, {"unit": 2}, gateway=True, timeout=300 * MS, connect_delay=301 * MS) as (run, *clients):
        assert [run(number(client, FIRST)) for client in clients] == [11, 11]
        gateway.hang_up()
        for client in clients:
            with pytest.raises(LinkLost, match="closed the connection"):
                run(client.read(FIRST))
        assert [run(number(client, FIRST)) for client in clients] == [11, 11]


def test_the_keys_hold_on_a_serial_line():
    pytest.importorskip("pty")
    device = meter()
    device.tamper = lambda reply: reply + b"\7"
    with master(RtuDevices({1: device}), lenient=True, multiple_writes=True, connect_delay=50 * MS) as (run, client):
        works(run, client)
    assert {function for function, _, _ in device.requests} == {3, 16}


def test_multiple_writes_uses_no_other_function():
    device = meter()
    with master(Gateway({1: device}), multiple_writes=True) as (run, client):
        run(client.write(Extent(Table.COIL, 0, 1), b"\1"))
        run(client.write(FIRST, b"\1\0", keep=b"\xfe\xff"))
    assert (device.requests, device.holding[0]) == ([(15, 0, 1), (3, 0, 1), (16, 0, 1)], 256 + 11)


def test_a_device_that_was_locked_for_a_while_is_written_with_the_function_that_it_has():
    device = meter()
    device.refused_functions = {6, 16}
    with master(Gateway({1: device})) as (run, client):
        with pytest.raises(DeviceRefusal):
            run(client.write(FIRST, b"\0\1"))
        device.refused_functions = {16}
        run(client.write(FIRST, b"\0\2"))
    assert device.holding[0] == 2


@pytest.mark.parametrize("is_repeatable", [True, False])
def test_only_a_repeatable_write_is_sent_again_when_the_connection_closes(is_repeatable):
    gateway, fates = Gateway({1: (device := meter())}), [None]
    with master(gateway) as (run, client):
        works(run, client)
        gateway.pieces = lambda frame: [fates.pop() if fates else frame]
        if is_repeatable:
            run(client.write(FIRST, b"\0\1"))
        else:
            with pytest.raises(Unconfirmed):
                run(client.write(FIRST, b"\0\1", is_repeatable=False))
    assert device.writes.count(("holding", 0, 1)) == 1 + is_repeatable


def test_a_device_that_closes_after_each_reply_gets_each_write_once():
    gateway = Gateway({1: (device := meter())})
    gateway.pieces = lambda frame: slowly([frame, None])
    with master(gateway) as (run, client):
        run(client.read(FIRST))
        run(client.read(FIRST))
        for value in range(5):
            run(client.write(FIRST, value.to_bytes(2), is_repeatable=False))
    assert [value for _, _, value in device.writes] == list(range(5))
