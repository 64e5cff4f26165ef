"""The stored sample of format 1 must keep its meaning."""

import re
from pathlib import Path

from plc import Controller
from plc.frontend import loader
from plc.frontend.yaml import addresses, checker, checks, constants, devices, reader
from plc.model.datatypes import INT
from plc.model.program import Address, Device, FieldPoint, ModbusSettings, Table

SAMPLE = Path(__file__).with_name("samples") / "format1"
MS = 1_000_000


def test_the_sample_uses_every_key():
    text = "".join(path.read_text(encoding="utf-8") for path in SAMPLE.glob("*.yaml"))
    modules = (addresses, checker, checks, constants, devices, reader)
    keys = {key for module in modules for name, keys in vars(module).items() if name.endswith("_KEYS") for key in keys}
    assert keys - set(re.findall(r"(\w+):", text)) == set()


def test_its_settings():
    interface = loader.load(SAMPLE).program.interface
    assert (interface.name, interface.doc, interface.cycle) == ("mixer", "Смеситель", 20 * MS)
    assert interface.screen == SAMPLE / "screen"
    assert interface.modbus == ModbusSettings(unit=3, low_word_first=True, low_byte_first=False, system=8000)
    assert interface.devices == (
        Device("rack", "127.0.0.1:1502", None, 2, 50 * MS, 500 * MS, low_word_first=True, low_byte_first=True),
        Device("drive", rtu="COM3", baud=9600, parity="none", stop_bits=2),
    )
    [panel] = interface.selectors
    assert (panel.outputs, panel.register, panel.coils, panel.doc) == (("start", "stop"), 0, 0, "Buttons")


def test_a_project_may_ask_for_dates():
    assert [loader.load(path).program.interface.opcua.dates for path in (SAMPLE, SAMPLE / "dates.yaml")] == [
        False,
        True,
    ]


def test_a_project_may_have_alarms():
    [alarm] = loader.load(SAMPLE / "alarms.yaml").program.interface.alarms
    assert (alarm.name, alarm.priority, alarm.limits, alarm.can_be_suppressed) == ("low", 500, (("low", 1),), True)


def test_a_project_may_have_checks():
    assert [(each.name, each.kind.value, each.text) for each in loader.load(SAMPLE / "checks.yaml").program.checks] == [
        ("idle", "never", "heater AND NOT heat"),
        ("heats", "reachable", "heater"),
        ("fan_runs", "assume", "fan OR NOT heat"),
        ("heater.cooled", "always", "NOT heater.out OR heater.cooled"),
    ]


def test_a_project_may_have_libraries():
    plc = Controller.load(SAMPLE / "libraries.yaml")
    plc.step()
    assert plc["y"] == 42


def test_its_tags():
    level, grade, stage, valves, speed, *_ = loader.load(SAMPLE).program.interface.tags
    assert (str(level.type), level.minimum, level.maximum, level.unit, level.retain) == ("REAL[2]", 0, 10, "м", True)
    assert (level.modbus, level.status) == (Address(Table.HOLDING, 10), Address(Table.DISCRETE, 5))
    assert level.field == FieldPoint("rack", Address(Table.INPUT, 0), INT, (0, 27648), (0, 10), 0)
    assert (grade.labels, stage.labels) == (((0, "fine"), (1, "coarse")), ((0, "idle"), (1, "filling up")))
    assert (str(valves.type), valves.safe, valves.writable) == ("BOOL[4]", False, False)
    assert (speed.type.name, speed.labels, speed.retain, speed.field.device) == (
        "DINT",
        ((0, "slow"), (1, "fast")),
        True,
        "drive",
    )


def test_its_logic():
    plc = Controller.load(SAMPLE)
    assert (plc["уровень"], plc["speed"]) == ([1, 3], 1)
    plc.press("panel.start")
    assert plc.run_until(lambda: plc["open"] == [True, False, False, False]) == 2
    plc["уровень"] = [2, 2]
    assert plc.run_until(lambda: plc["open"] == [False, True, False, False]) == 2


def test_a_project_that_runs_structured_text():
    interface = loader.load(SAMPLE / "wrapped.yaml").program.interface
    button, lamp = interface.tag("button"), interface.tag("lamp")
    assert (button.modbus, button.doc) == (Address(Table.COIL, 3), "The button")
    assert (lamp.modbus, lamp.safe, lamp.is_output) == (Address(Table.DISCRETE, 1), False, True)
    plc = Controller.load(SAMPLE / "wrapped.yaml")
    plc["button"] = False
    assert plc["lamp"]
