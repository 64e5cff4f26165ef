"""Scales, orders, strings and bits of registers on field devices."""

import struct

import pytest

from plc.core.field_places import left_places
from plc.core.registers.blocks import write_blocks
from plc.core.registers.points import points_of
from plc.model.datatypes import Quality
from tests.field.devices import Device, TcpDevice
from tests.project.building import build, problems
from tests.protocols.modbus.wire import Client, pdu, refusal, registers, rtu_frame
from tests.support import plc_command, wait_until
from tests.support.forked import QuickController
from tests.support.projects import write_project

PROJECT = """
devices:
  drive: {tcp: "127.0.0.1:1", poll: 20ms, timeout: 10s}
inputs:
  run: {type: BOOL, default: true}
  label: {type: STRING, length: 4, default: abcd}
  hours: {type: LREAL, field: {device: drive, modbus: 30001, type: UDINT, scale: 0.01, order: CDAB}}
  model: {type: STRING, length: 6, field: {device: drive, modbus: {at: input 2, order: BADC}}}
  flags: {type: BOOL, size: 2, field: {device: drive, at: input 5.15}}
  ready: {type: BOOL, field: {device: drive, modbus: holding 0.8}}
outputs:
  start: {from: run, safe: false, field: {device: drive, modbus: holding 0.0}}
  stop: {from: not run, safe: true, field: {device: drive, modbus: holding 0.2}}
  speed: {from: hours, field: {device: drive, modbus: holding 1, type: INT, scale: 0.5, offset: 100}}
  text: {from: label, safe: "off", field: {device: drive, modbus: holding 2}}
"""
READINGS = {"hours": 655.37, "model": "VF-100", "flags": [True, False], "ready": True}
INPUTS = [1, 1, *struct.unpack("<3H", b"VF-100"), 0x8000, 0xFFFE]
OUTPUTS = [1111, 0x6162, 0x6364]
PLANT = """
class Plant:
    def step(self, io, dt):
        io["hours"], io["flags"], io["ready"] = 655.37, [True, False], io["start"] and not io["stop"]
        io["model"] = "VF-100" if (io["text"], io["speed"]) == ("abcd", 655.5) else "none"
"""


class Drive(Device):
    def __init__(self, has_mask_write):
        super().__init__(input=enumerate(INPUTS), holding={0: 0xF100, 1: 0, 2: 0, 3: 0})
        self.has_mask_write = has_mask_write

    def answer(self, request):
        if request[0] != 22:
            return super().answer(request)
        if not self.has_mask_write:
            return refusal(request, 1)
        address, keep, bits = struct.unpack_from(">3H", request, 1)
        self.holding[address] = self.holding[address] & keep | bits & ~keep
        return request


def readings(web):
    reading = web.read(*READINGS)
    return set(reading["quality"].values()) == {"good"} and reading["values"]


@pytest.mark.parametrize("has_mask_write", [True, False])
def test_a_devices_other_bits_stay_as_they_are(run_plc, engineer, tmp_path, has_mask_write):
    drive = Drive(has_mask_write)
    line = TcpDevice(drive)
    try:
        plc = run_plc(
            write_project(tmp_path, PROJECT), f"--device=drive={line.address}", "--watchdog=1m", servers="web"
        )
        web = engineer(plc)
        wait_until(lambda: readings(web) == READINGS and list(drive.holding.values()) == [0xF101, *OUTPUTS])
        assert (("holding", 0, 0xF101) in drive.writes) != has_mask_write
        plc.stop()
        assert drive.holding == {0: 0xF104, 1: 1111, 2: 0x6F66, 3: 0x6600}
    finally:
        line.close()


def test_an_online_change_gives_a_left_bit_its_safe_value_and_spares_its_neighbours(run_plc, tmp_path):
    drive = Drive(has_mask_write=True)
    line, project = TcpDevice(drive), write_project(tmp_path, PROJECT)
    try:
        plc = run_plc(project, f"--device=drive={line.address}", "--watchdog=1m", servers="web")
        wait_until(lambda: drive.holding[0] == 0xF101)
        write_project(tmp_path, PROJECT.replace("holding 0.2", "holding 0.3"))
        assert plc_command("load", project, "--url", plc.web, "--token", plc.token).returncode == 0
        wait_until(lambda: drive.holding[0] == 0xF105)
    finally:
        line.close()


def test_the_plant_device_has_the_same_registers(run_plc, engineer, tmp_path):
    project = write_project(tmp_path, PROJECT)
    (project / "plant.py").write_text(PLANT)
    with QuickController(["plant", project, "--listen=127.0.0.1:0"]) as plant, Client(plant.modbus) as client:
        client.write(pdu(6, 0, 0x0104))
        assert client.words(3, 0) == [0x0004]  # bit 8 is the plant's
        web = engineer(run_plc(project, f"--device=drive={plant.addresses['modbus']}", "--watchdog=1m", servers="web"))
        wait_until(lambda: readings(web) == READINGS)
        assert (client.words(4, 0, 7), client.words(3, 0, 4)) == ([*INPUTS[:6], 0], [0x0101, *OUTPUTS])


def test_the_plant_device_has_its_devices_framing(tmp_path):
    project = write_project(tmp_path, PROJECT.replace("poll: 20ms", "framing: rtu"))
    (project / "plant.py").write_text(PLANT)
    with QuickController(["plant", project, "--listen=127.0.0.1:0"]) as plant, Client(plant.modbus) as client:
        client.socket.sendall(rtu_frame(pdu(4, 0, 2)))
        assert client.socket.recv(99) == rtu_frame(b"\4\4" + registers(*INPUTS[:2]))


def points(text):
    interface = build(text).program.interface
    return {point.tag.name: point for point in points_of(interface, interface.devices[0])}


def test_text_that_is_not_utf8_is_uncertain():
    assert points(PROJECT)["model"].read(b"\xb05\0C\0\0") == ("5?C", Quality.UNCERTAIN)


def test_a_register_whose_bits_are_all_ours_is_written_whole():
    head = "devices: {d: {tcp: 'localhost:1'}}\ninputs: {x: {type: BOOL, size: 18}}\n"
    outputs = points(head + "outputs: {y: {from: x, field: {device: d, modbus: holding 4.0}}}").values()
    data = {point: point.data(point.position % 2, within_span=True) for point in outputs}
    written = [(block.extent.start, block.joined(data), block.keep) for block in write_blocks(outputs)]
    assert written == [(4, registers(0xAAAA), b""), (5, registers(2), registers(0xFFFC))]


def test_a_bit_that_an_online_change_leaves_gets_its_safe_value():
    old, new = (build(text).program.interface for text in (PROJECT, PROJECT.replace("holding 0.2", "holding 0.3")))
    (left,) = left_places(old, new, ())
    assert left.endswith("left with their safe values: holding 0.2 (stop = 1)")


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("holding 0.2", "holding 0.0", "E402"),
        ("holding 2}", "holding 2, length: 248}", "E403"),
        ("offset: 100", "read_only: true", "E403"),
    ],
)
def test_a_wrong_output(old, new, code):
    assert [problem.code for problem in problems(PROJECT.replace(old, new))] == [code]
