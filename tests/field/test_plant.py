"""`plc plant`, and the same model in lock step."""

from pathlib import Path

import pytest

from plc import Controller
from plc.core import plant_model
from plc.frontend.loader import load
from plc.model.diagnostics import PlcError
from plc.protocols.field.plant_process import PlantProcess
from tests.field.plant import Plant
from tests.protocols.modbus.wire import Client, pdu
from tests.support import plc_command, wait_until
from tests.support.forked import QuickController

RIG = Path(__file__).with_name("rig.yaml")
NAMES = ("level", "pressure", "probes[0]", "probes[1]", "door", "speed")
PUMPING = [(50, "good"), (7, "good"), (1, "good"), (5, "good"), (True, "good"), (12.5, "good")]
NOT_PUMPING = [(50, "good"), (-1, "bad"), (1, "good"), "bad", (True, "good"), (12.5, "good")]


def summary(shows):
    """A failed element's held value depends on when it failed."""
    return [
        shown[1] if (name, shown[1]) == ("probes[1]", "bad") else shown for name in NAMES for shown in [shows(name)]
    ]


def test_in_lock_step():
    controller = Controller.load(RIG)
    controller.attach(Plant())
    for run, expected in ((True, PUMPING), (False, NOT_PUMPING)):
        controller["run"] = run
        controller.run_for("1s")
        assert summary(lambda name: (controller[name], controller.quality(name))) == expected


def test_as_a_device_that_is_killed_and_started_again(run_plc, engineer):
    with QuickController(["plant", RIG, "--listen=127.0.0.1:0"]) as plant:
        address = plant.addresses["modbus"]
        with Client(plant.modbus) as client, Client(plant.modbus, unit=9) as stranger:
            assert client.words(3, 0) == [100]  # the safe value, until a master writes
            client.write(pdu(22, 0, 0x00F0, 0x0004))  # 100 again
            wait_until(lambda: client.words(4, 0) == [5600])
            assert [client.ask(each) for each in (pdu(4, 1, 1), pdu(4, 7, 1), pdu(6, 5, 1))] == [
                b"\x84\4",
                b"\x84\2",
                b"\x86\2",
            ]
            assert stranger.ask(pdu(4, 0, 1)) == b"\x84\x0b"
        web = engineer(
            run_plc(RIG, f"--device=rack={address}", f"--device=drive={address}", "--watchdog=1m", servers="web")
        )
        for run, expected in ((True, PUMPING), (False, NOT_PUMPING)):
            web.write({"run": run})
            wait_until(lambda expected=expected: summary(web.shows) == expected)
        web.write({"run": True})
        plant.process.kill()
    wait_until(lambda: web.shows("level") == (50, "bad"))
    with QuickController(["plant", RIG, f"{RIG.with_name('plant.py')}:Plant", "--listen", address]) as plant:
        wait_until(lambda: summary(web.shows) == PUMPING)
        busy = plc_command("plant", RIG, "--listen", address)
        assert (busy.returncode, f"cannot listen on {address}" in busy.stderr) == (1, True)
        assert plant.stop() == 0


@pytest.fixture(scope="module")
def program():
    return load(RIG).program


def step_once(program, path, source):
    path.write_text(source)
    PlantProcess(program, program.interface.devices, path, "Plant").step(0.1)


def model(line):
    return f"class Plant:\n    def step(self, io, dt):\n        {line}\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (model("1 / 0"), r"model.py:3: .*ZeroDivisionError"),
        (model("io['valv']"), r"model.py:3: .*Did you mean 'valve'"),
        (model("io['valve'] = 1"), "'valve' is not an input"),
        (model("io['pressure'] = 'high'"), "'pressure': 'high' is not a number"),
        (model("io["), r"SyntaxError.*line 3"),
        ("class Tank:\n    def step(self, io, dt): ...\n", "has no class 'Plant'.*model.py:Tank"),
        ("class Plant: ...\n", "has no method step"),
    ],
)
def test_a_mistake_in_the_model_is_named(program, tmp_path, source, message):
    with pytest.raises(PlcError, match=message):
        step_once(program, tmp_path / "model.py", source)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_model_saved_by_notepad(tmp_path, encoding):
    source = model("pass") + "    name = 'Бак с водой'\n"
    (tmp_path / "plant.py").write_text(source, encoding, newline="\r\n")
    assert plant_model.load(*plant_model.locate(None, tmp_path)).name == "Бак с водой"


def test_a_tag_that_is_not_on_the_wire_gets_one_warning(program, tmp_path, capsys):
    step_once(program, tmp_path / "model.py", model("assert io['demand'] + io['demand'] == 100"))
    assert capsys.readouterr().err.count("'demand', which is not on the wire") == 1


def test_devices_that_overlap_on_one_unit_need_a_plant_each(tmp_path):
    (tmp_path / "project.yaml").write_text(RIG.read_text().replace("unit: 2", "unit: 1"))
    with pytest.raises(PlcError, match=r"both have holding 0 on unit 1.*--device"):
        step_once(load(tmp_path).program, tmp_path / "model.py", model("pass"))


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(PlcError, match=r"there is no plant model .*plant\.py"):
        plant_model.locate(None, tmp_path)
