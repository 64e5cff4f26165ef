"""An imported list as a user meets it: running, with real clients, and under its own test."""

from pathlib import Path

import pytest
from pymodbus.client import ModbusTcpClient

from plc import Controller
from tests.support import plc_command, pytest_command

METER = Path(__file__).with_name("meter.csv")


@pytest.fixture(scope="module")
def meter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("import") / "my meter"
    done = plc_command("import", METER, "-o", folder)
    assert (done.returncode, done.stderr) == (0, "")
    return folder


@pytest.fixture(scope="module")
def running(meter, module_plc):
    return module_plc(meter, servers="modbus opcua")


@pytest.fixture
def client(running):
    with ModbusTcpClient(running.modbus[0], port=running.modbus[1]) as connected:
        yield connected


def run_pytest(folder, *flags):
    return pytest_command(folder, "-p", "no:cacheprovider", *flags).stdout


def test_a_client_reads_what_the_list_says(client):
    numbers = [2301, 0xFFFB, 0x614E, 0x00BC, 0xC4BB, 0x8800, 0x0807, 0x0605, 0x0403, 0x0201]
    assert client.read_input_registers(0, count=10).registers == numbers
    assert client.read_holding_registers(10, count=7).registers == [0, 19200, 1600, 0, 0, 0, 0x8008]
    assert client.read_holding_registers(100, count=8).registers == [0x454D, 0x2D33, 0x3030, 0, 0, 0, 0, 0]
    assert client.read_discrete_inputs(0, count=2).bits[:2] == [False, True]


def test_modbus_writes_only_what_the_list_allows_and_opc_ua_sets_the_rest(meter, running, client):
    assert client.write_registers(100, [0x4141] * 8).exception_code == 2
    assert client.write_register(12, 3201).exception_code == 3
    assert not client.write_register(12, 0x10000 - 3200).isError()
    with Controller.connect(running.opcua, meter) as device:
        assert device["Current_limit"] == -32
        device.write({"Voltage_L1": 241.5, "Model": "AB"})
    assert client.read_input_registers(0).registers == [2415]
    assert client.read_holding_registers(100, count=2).registers == [0x4142, 0]


def test_its_test_passes_in_process_and_over_modbus(meter):
    assert "\n3 passed" in run_pytest(meter)
    assert "\n1 passed" in run_pytest(meter, "--plc-target=modbus", "-k", "first_value")


def test_its_test_fails_when_the_map_differs_from_the_list(meter, tmp_path):
    slips = {
        "order": (", order: CDAB", ""),
        "access": ("{at: holding 100, read_only: true}", "holding 100"),
        "bit": ("holding 16.3", "holding 16.4"),
    }
    for name, (right, wrong) in slips.items():
        project = (meter / "project.yaml").read_text(encoding="utf-8")
        assert right in project
        (tmp_path / name).mkdir()
        (tmp_path / name / "project.yaml").write_text(project.replace(right, wrong), encoding="utf-8")
        (tmp_path / name / f"test_{name}.py").write_bytes((meter / "test_my_meter.py").read_bytes())
    output = run_pytest(tmp_path, "-k", "client")
    assert "\n3 failed" in output
    assert all(f"AssertionError: {tag}" in output for tag in ("Energy", "Model", "Alarm"))
