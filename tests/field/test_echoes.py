"""RTU lines that give back each request, behind a converter and on a serial port."""

import pytest

from plc.core.registers.pdus import Extent
from plc.model.program import Table
from plc.protocols.field.client import DeviceRefusal
from plc.protocols.field.question import NoReply
from tests.field.devices import Device, RtuDevices
from tests.field.quirks import Gateway
from tests.field.test_lines import FIRST, MISSING, SHORT, master, meter, works
from tests.protocols.modbus.wire import refusal

WRITES = {5: (Extent(Table.COIL, 0, 1), b"\1"), 6: (FIRST, b"\0\x0b"), 22: (FIRST, b"\0\1", b"\xff\xfe")}


@pytest.fixture(params=["converter", "serial"])
def line_of(request):
    if request.param == "serial":
        pytest.importorskip("pty")

    def make(units, echoes=True, **keys):
        is_serial = request.param == "serial"
        line = RtuDevices(units) if is_serial else Gateway(units, rtu=True)
        line.echoes = echoes
        return line, master(line, rtu_framing=not is_serial, **keys)

    return make


@pytest.mark.parametrize("function", WRITES)
def test_a_refusal_of_the_very_first_write_shows(line_of, function):
    device = meter()
    device.answer = lambda pdu: refusal(pdu, 3 if pdu[0] == function else 1)
    with line_of({1: device})[1] as (run, client), pytest.raises(DeviceRefusal, match="03"):
        run(client.write(*WRITES[function]))


@pytest.mark.parametrize("keys", [{}, {"lenient": True, "multiple_writes": True}], ids=str)
def test_an_echo_is_no_sign_of_life(line_of, keys):
    line, opened = line_of({}, timeout=2 * SHORT, **keys)
    with opened as (run, client):
        with pytest.raises(NoReply, match=r"^no answer in 300ms$"):
            run(client.write(*WRITES[6]))
        line.units[1] = meter()
        works(run, client)


@pytest.mark.parametrize("echoes", [True, False])
def test_one_read_settles_it_and_each_write_arrives_once(line_of, echoes):
    device = meter()
    with line_of({1: device}, echoes)[1] as (run, client):
        for _ in range(3):
            run(client.write(*WRITES[6]))
        with pytest.raises(DeviceRefusal, match="02"):
            run(client.write(MISSING, b"\0\1"))
    assert [function for function, _, _ in device.requests] == [3, 6, 6, 6, 6]


@pytest.mark.parametrize("echoes", [True, False])
def test_a_device_that_ignores_reads_is_asked_only_once(line_of, echoes):
    device = meter()
    device.tamper = lambda reply: None if reply[0] == 3 else reply
    with line_of({1: device}, echoes, timeout=3 * SHORT)[1] as (run, client):
        for _ in range(3):
            run(client.write(*WRITES[6]))
    assert [function for function, _, _ in device.requests] == [3, 6, 6, 6]
    assert not any(client.counts.errors.values())


def test_a_device_that_hangs_up_on_reads_gets_its_writes():
    gateway = Gateway({1: (device := meter())}, rtu=True)
    gateway.pieces = lambda frame: [None if frame[1] == 3 else frame]
    with master(gateway, rtu_framing=True) as (run, client):
        for _ in range(2):
            run(client.write(*WRITES[6], is_repeatable=False))
    assert [function for function, _, _ in device.requests] == [3, 6, 6]


def test_a_read_whose_echo_has_the_form_of_a_reply_gives_the_devices_bits(line_of):
    with line_of({1: Device(coil=dict.fromkeys(range(768, 792), 1))})[1] as (run, client):
        assert run(client.read(Extent(Table.COIL, 768, 24))) == b"\1" * 24


def test_a_line_that_stops_echoing_works_again(line_of):
    line, opened = line_of({1: meter()}, timeout=2 * SHORT)
    with opened as (run, client):
        run(client.write(*WRITES[6]))
        line.echoes = False
        with pytest.raises(NoReply):
            run(client.write(*WRITES[6]))
        works(run, client)


def test_a_silent_line_is_probed_again_only_when_it_comes_to_life(line_of):
    line, opened = line_of({1: (device := meter())}, echoes=False, timeout=SHORT)
    device.tamper = lambda reply: None
    with opened as (run, client):
        for _ in range(2):
            with pytest.raises(NoReply):
                run(client.write(*WRITES[6]))
        assert [function for function, _, _ in device.requests] == [3, 6, 6]
        line.echoes = True
        with pytest.raises(NoReply):
            for _ in range(2):
                run(client.write(*WRITES[6]))
