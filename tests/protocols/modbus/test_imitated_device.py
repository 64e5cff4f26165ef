"""A device with a given map, as outside clients and the test kit see it, over TCP and both kinds of RTU."""

import re
import socket
import subprocess
import time
from pathlib import Path

import pytest
from pymodbus import FramerType
from pymodbus.client import ModbusTcpClient

from plc import Controller, PlcError, Unsupported
from plc.client.modbus_urls import ModbusAddress
from plc.client.urls import modbus_address
from plc.host.options import SerialLine
from tests.protocols.modbus.wire import PATIENCE, pdu, refusal, registers, rtu_frame, tcp_frame, write_registers
from tests.support import need, wait_until

METER = Path(__file__).with_name("meter.yaml")
UNIT = 3
READ_SERIAL, SERIAL = rtu_frame(pdu(3, 8, 1), UNIT), rtu_frame(b"\3\2" + registers(4711), UNIT)


@pytest.fixture(scope="module")
def meter(module_plc, cable):
    plc = module_plc(METER, "--rtu", cable[0], "--modbus-framing=rtu", "--watchdog=1m", servers="modbus")
    plc.line = cable[1]
    return plc


@pytest.fixture
def stream(meter):
    with socket.create_connection(meter.modbus, PATIENCE) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield connection


def expect(connection, *frames):
    wanted, got = b"".join(frames), b""
    while len(got) < len(wanted) and (more := connection.recv(len(wanted) - len(got))):
        got += more
    assert got.hex() == wanted.hex()


def test_pymodbus_reads_writes_and_identifies_it(meter):
    host, port = meter.modbus
    with ModbusTcpClient(host, port=port, framer=FramerType.RTU, timeout=PATIENCE) as client:
        assert not client.write_registers(0, [2301, 0x0304, 0x0102, 0x075B, 0xCD15], device_id=UNIT).isError()
        assert client.read_holding_registers(0, count=5, device_id=UNIT).registers == [2301, 772, 258, 0x075B, 0xCD15]
        # A REAL cannot tell the two apart, so the scan publishes nothing new.
        assert not client.write_registers(3, [0x075B, 0xCD16], device_id=UNIT).isError()
        assert client.read_holding_registers(0, count=5, device_id=UNIT).registers[4] == 0xCD16
        assert client.read_input_registers(0, count=2, device_id=UNIT).registers == [32767, 1]
        assert client.read_holding_registers(8, count=2, device_id=UNIT).exception_code == 2
        assert client.read_input_registers(9000, device_id=UNIT).exception_code == 2
        assert client.write_register(8, 1, device_id=UNIT).exception_code == 2

        first = client.read_device_information(read_code=3, device_id=UNIT)
        assert (first.more_follows, first.next_object_id) == (0xFF, 129)
        rest = client.read_device_information(read_code=3, object_id=129, device_id=UNIT)
        texts = {0: "Acme", 1: "EM-1", 2: "1.10", 5: "Энергомер", 128: "0123456789" * 11, 129: "abcdefghij" * 11}
        assert first.information | rest.information == {number: text.encode() for number, text in texts.items()}


def test_mbpoll_reads_and_writes_it(meter):
    def mbpoll(options, *values):
        command = [need("mbpoll"), *f"-1 -o 10 -m rtu -P none -a 3 {options}".split(), meter.line, *values]
        return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout

    mbpoll("-t 4:int -r 2", "100000")  # its default is the low word first
    assert re.search(r"\[2\]:\s+0x86A0\s+\[3\]:\s+0x0001", mbpoll("-t 4:hex -r 2 -c 2"))
    assert "Acme EM-1 1.10" in mbpoll("-u")


@pytest.mark.parametrize("url", ["rtu+tcp://{address}", "rtu://{line}?baud=19200&parity=even&unit=3"])
def test_the_kit_reads_and_writes_through_every_key(meter, stream, url):
    with Controller.connect(url.format(address=meter.addresses["modbus"], line=meter.line), METER) as c:
        c.write({"volts": 12.34, "energy": 0x01020304, "total": 1.5, "heat": [-12.5, 20], "wait": "2m"})
        c.write({"enable": True, "fault": False, "relays.0": False, "relays.1": True})
        c["relays.3"] = True
        c["fault"] = True
        values = [c[name] for name in ("volts", "energy", "total", "heat", "wait", "serial", "doubled", "running")]
        assert values == [12.3, 0x01020304, 1.5, [-12.5, 20], 120_000, 4711, 24.6, True]
        assert (c["relays"], c.quality("fault"), c.quality("doubled")) == ([False, True, False, True], "good", "good")
        stream.sendall(rtu_frame(pdu(3, 0, 8), UNIT) + rtu_frame(pdu(3, 16, 2), UNIT))
        expect(stream, rtu_frame(b"\3\x10" + registers(123, 0x0304, 0x0102, 0, 1500, 55, 120, 120), UNIT))
        expect(stream, rtu_frame(b"\3\4" + registers(0x801B, 2), UNIT))
        with pytest.raises(Unsupported, match="read-only"):
            c["serial"] = 1
        with pytest.raises(PlcError, match="does not fit the registers of 'heat"):
            c["heat.0"] = -41


@pytest.mark.plc(METER, target="modbus")
def test_the_plugin_steps_a_controller_that_has_no_system_block(plc):
    plc["enable"] = True
    plc.step(10)
    assert (plc.scans, plc["running"]) == (11, True)


def test_frames_may_be_split_or_joined(stream):
    write = rtu_frame(write_registers(5, registers(1, 2)), UNIT)
    for byte in write:
        stream.sendall(bytes([byte]))
        time.sleep(0.002)
    expect(stream, rtu_frame(pdu(16, 5, 2), UNIT))
    stream.sendall(write + READ_SERIAL * 100 + READ_SERIAL[:3])
    expect(stream, rtu_frame(pdu(16, 5, 2), UNIT), SERIAL * 100)
    time.sleep(0.1)  # longer than the server waits before it looks behind an unfinished frame
    stream.sendall(READ_SERIAL[3:])
    expect(stream, SERIAL)


@pytest.mark.parametrize("pause", [0, 0.07], ids=["joined", "apart"])
@pytest.mark.parametrize(
    "ignored",
    [
        rtu_frame(pdu(3, 0, 1), UNIT)[:-1] + b"\0",
        rtu_frame(pdu(3, 0, 1), 4),
        rtu_frame(pdu(3, 0, 1), 0),
        rtu_frame(write_registers(0, bytes(200)), UNIT)[:9],
        rtu_frame(b"\x83\2", UNIT),
        bytes(range(256)) * 100,
    ],
    ids=["bad CRC", "other unit", "broadcast read", "cut short", "a reply", "noise"],
)
def test_what_is_damaged_or_not_ours_gets_no_reply_and_hides_no_request(stream, ignored, pause):
    for data in (ignored, READ_SERIAL) if pause else (ignored + READ_SERIAL,):
        stream.sendall(data)
        time.sleep(pause)
    expect(stream, SERIAL)


def test_a_broadcast_takes_effect_with_no_reply(stream):
    stream.sendall(rtu_frame(pdu(6, 7, 77), 0) + rtu_frame(pdu(3, 7, 1), UNIT))
    expect(stream, rtu_frame(b"\3\2" + registers(77), UNIT))


@pytest.mark.parametrize(("request_", "code"), [(b"\x41\1\2", 1), (pdu(3, 8, 1, 0x1234), 3), (b"\3\0", 3)])
def test_an_unknown_function_or_a_wrong_length_gets_its_exception(stream, request_, code):
    stream.sendall(rtu_frame(request_, UNIT))
    expect(stream, rtu_frame(refusal(request_, code), UNIT))


def test_damage_is_counted_and_a_loopback_has_any_length(stream):
    clear, loopback = rtu_frame(pdu(8, 10, 0), UNIT), rtu_frame(pdu(8, 0, 1, 2, 3), UNIT)
    for frame in (loopback, clear):
        stream.sendall(frame)
        expect(stream, frame)
    stream.sendall(READ_SERIAL[:-1] + b"\0" + rtu_frame(pdu(8, 12, 0), UNIT))
    expect(stream, rtu_frame(pdu(8, 12, 1), UNIT))


def test_a_client_that_speaks_modbus_tcp_is_told_in_the_log(meter):
    def is_told():
        with socket.create_connection(meter.modbus, PATIENCE) as connection:
            connection.sendall(tcp_frame(pdu(3, 0, 1)))
            time.sleep(0.1)
        return "sent a Modbus TCP frame" in meter.log()

    wait_until(is_told)  # the log takes refusals at a limited rate


USB = SerialLine("/dev/ttyUSB0")


@pytest.mark.parametrize(
    ("url", "meant"),
    [
        ("rtu:///dev/ttyUSB0?baud=9600&parity=none&unit=3", (SerialLine("/dev/ttyUSB0", 9600, "none"), 3, True)),
        ("modbus+rtu://COM3?baudrate=1200&parity=O&stopbits=2&slave=9", (SerialLine("COM3", 1200, "odd", 2), 9, True)),
        *(
            (f"{each}/dev/ttyUSB0", (USB, None, True))
            for each in ("rtu:", "rtu:/", "modbus://", "modbus-rtu://", "serial://")
        ),
        ("rtu:///dev/serial/by-path/pci-0:1.0%20a", (SerialLine("/dev/serial/by-path/pci-0:1.0 a"), None, True)),
        ("rtu://./line", (SerialLine("./line"), None, True)),
        *(
            (f"{each}://plc:1502/4", (("plc", 1502), 4, True))
            for each in ("rtu+tcp", "rtu", "modbus+rtu", "rtuovertcp")
        ),
        ("rtu+tcp://[::1]", (("::1", 502), None, True)),
        ("modbus://plc:1502?framing=rtu&unit=2", (("plc", 1502), 2, True)),
        ("modbus://plc?unit=0&anything=1", (("plc", 502), 0, False)),
    ],
)
def test_urls(url, meant):
    assert modbus_address(url) == ModbusAddress(*meant)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("rtu://ttyUSB0", "neither a serial port"),
        ("rtu:///dev/ttyUSB0?parity=mark", "parity is 'mark'"),
        ("rtu:///dev/ttyUSB0?bauds=9600", "'bauds' is none of"),
        ("rtu:///dev/ttyUSB0?baud=fast", "baud is 'fast'"),
        ("rtu+tcp://plc:502?unit=0", "from 1 to 255"),
        ("modbus://plc:502?framing=ascii", "cannot be 'ascii'"),
    ],
)
def test_a_wrong_url_is_refused_with_its_cause(url, cause):
    with pytest.raises(PlcError, match=cause):
        modbus_address(url)


def test_a_missing_serial_port_is_named(tmp_path):
    with pytest.raises(PlcError, match=r"cannot open the serial port .*nothing: No such file"):
        Controller.connect(f"rtu://{tmp_path}/nothing", METER)
