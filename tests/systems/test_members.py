import pytest

from plc import Controller, PlcError
from plc.core.engine import Engine
from plc.core.requests import Refused
from plc.frontend import loader
from tests.systems.examples import MASTER, STATION, with_cycle, write_system

THREE = """\
controllers:
  north: {project: station, set: {gain: 3}, plant: station/plant.py}
  meter: {project: station, count: 2, unit: 10}
  bad: spinner.yaml
"""


@pytest.fixture
def three(tmp_path):
    return Controller.load(write_system(tmp_path, THREE), seed=5)


def test_each_member_has_its_own_names_parameters_and_state(three):
    three["meter2.setpoint"] = 9
    three.press("meter1.panel.up")
    three.write({"meter2.panel": "other"})
    three.step(7)
    assert [three[f"{name}.ticks"] for name in ("north", "meter1", "meter2")] == [30, 10, 10]
    assert (three["meter1.presses"], three["meter2.presses"], three["meter2.others"]) == (1, 0, 1)
    assert (three["meter1.setpoint"], three["METER2.setpoint"], three["north.ticks.out"]) == (0, 9, 30)


def test_members_of_one_project_share_one_compile(tmp_path):
    assert len(loader.load(write_system(tmp_path, THREE)).parts) == 3


def test_each_member_draws_its_own_numbers_from_the_runs_seed(tmp_path):
    def draws(seed, **more):
        system = Controller.load(write_system(tmp_path, THREE), seed, **more)
        system.step(3)
        return system["meter1.dice"], *([] if more else [system["meter2.dice"]])

    assert draws(1) == draws(1)
    assert len({*draws(1), *draws(2)}) == 4
    assert draws(1, parameters={"$only": "meter1"})[0] == draws(1)[0]


def test_parameters_are_set_for_a_member_or_a_group(tmp_path):
    system = Controller.load(write_system(tmp_path, THREE), parameters={"meter2.gain": 5, "Meter.gain": 2})
    system.step()
    assert [system[f"{name}.ticks"] for name in ("north", "meter1", "meter2")] == [3, 2, 5]


@pytest.mark.parametrize("steps", [[200], [1] * 200, [3, 7, 190]])
def test_members_scan_at_their_own_cycles(tmp_path, steps):
    text = "controllers: {slow: station, quick: master}"
    system = Controller.load(write_system(tmp_path, text, with_cycle(STATION, "25ms"), STATION))
    for scans in steps:
        system.step(scans)
    assert (system.cycle, system["slow.ticks"], system["quick.ticks"]) == (5, 40, 100)


def test_a_write_returns_once_its_member_has_scanned_and_no_press_is_lost(tmp_path):
    text = "controllers: {slow: station, quick: master}"
    system = Controller.load(write_system(tmp_path, text, with_cycle(STATION, "100ms"), STATION))
    for count in range(1, 6):
        system.press("slow.panel.up")
        assert system["slow.presses"] == count
    assert system.scans == 90


def test_a_stopped_member_shows_safe_values_and_takes_no_write(three):
    three.step(2)
    three.stop("meter1")
    three.step(5)
    assert (three.mode("meter1"), three["meter1.ticks"], three["meter1.alive"]) == ("STOP", 2, False)
    assert (three.mode("meter2"), three["meter2.ticks"], three["meter2.alive"]) == ("RUN", 7, True)
    with pytest.raises(Refused, match="meter1 is in STOP"):
        three.write({"meter2.setpoint": 1, "meter1.panel.up": True})
    three.start("meter1")
    three.step()
    assert (three["meter1.ticks"], three["meter1.presses"], three["meter2.setpoint"]) == (3, 0, 0)


def test_a_fault_stops_only_its_member_which_can_run_again(three):
    three.step(4)
    three["bad.spin"] = True
    three.step(5)
    assert (three.mode("bad"), three["bad.n"], three.quality("bad.n")) == ("FAULT", 4, "bad")
    assert (three["meter1.ticks"], three.quality("meter1.ticks")) == (10, "good")
    with pytest.raises(Refused, match=r"bad is in FAULT: the WHILE at spinner\.st:7:1 spent the loop budget in scan 5"):
        three["bad.spin"] = False
    three.start("bad")
    three.step()
    assert (three.mode("bad"), three["bad.n"], three.quality("bad.n")) == ("RUN", 5, "good")


def test_a_force_pins_one_members_signal(three):
    three.force("meter1.ticks.out", 100)
    three.step(3)
    assert (three["meter1.ticks"], three["meter2.ticks"]) == (100, 3)
    three.release("meter1.ticks.out")
    three.step()
    assert three["meter1.ticks"] == 101


def test_a_members_plant_runs_on_the_logic_clock(three):
    three.run_for("2s")
    assert three["north.level"] == pytest.approx(1.99)
    three.plant("north").inflow = -1
    three.step()
    assert three.quality("north.level") == "bad"


def test_a_plants_error_names_its_line(three):
    three.press("north.panel.other")
    with pytest.raises(PlcError, match=r"plant\.py:6: the plant model failed: ZeroDivisionError"):
        three.step()


def test_plants_are_attached_to_a_member_or_to_the_whole(three):
    class Writes:
        def __init__(self, name, value):
            self.name, self.value = name, value

        def step(self, io, dt):
            io[self.name] = self.value

    three.attach(Writes("level", 4), Writes("setpoint", 6), member="north")
    three.attach(Writes("meter1.level", 1), Writes("meter2.level", 2))
    three.step()
    assert [three[name] for name in ("north.level", "north.setpoint", "meter1.level", "meter2.level")] == [4, 6, 1, 2]
    three.attach(Writes("setpoint", 101), member="north")
    with pytest.raises(PlcError, match="the plant model of north failed: 101 is out of range"):
        three.step()


def test_the_interpreter_gives_the_same_memory(tmp_path):
    build = loader.load(write_system(tmp_path, station=with_cycle(STATION, "30ms"), master=MASTER))
    machines = [Engine(build, interpreted).machine(3) for interpreted in (False, True)]
    for machine in machines:
        machine.run(50)
    assert machines[0].memory == machines[1].memory != build.program.memory


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("a: {project: staton}", "E106.*there is no project 'staton'"),
        ("a: {unit: 1}", "E202.*'project' is missing"),
        ("a: {project: station, cycle: 5ms}", "E201.*unknown key 'cycle'"),
        ("a: {project: station, set: {gian: 1}}", "a: the project has no parameter 'gian'"),
        ("a: {project: station, set: {gain: x}}", "E205.*gain"),
        ("a: {project: station, count: 9, unit: 240}", "run past unit 247"),
        ("a: {project: station, count: 99999}", "E205.*out of range"),
        ("a: {project: station, count: 2, unit: 1}, b: {project: station, unit: 2}", "'b' and 'a2' both have unit 2"),
        ("a: {project: station, count: 2}, a1: station", "E207.*already a member named 'a1'"),
        ("a: {project: station, modbus: ':9', opcua: ':9'}", "both have the address 127.0.0.1:9"),
        ("a: {project: station, modbus: 502x}", "is not HOST:PORT"),
        ("a: {project: station, plant: tank.py}", "E106.*there is no plant model"),
        ("a: {project: system.yaml}", "E107.*is a system itself"),
        ("a: {project: master, devices: {lnk: a}}", "E404.*has no device 'lnk'"),
        ("a: {project: master, devices: {link: a}}", "joined to itself"),
        ("a: {project: master, devices: {link: nort}}, north: station", "no member 'nort'(.|\n)*'north'"),
        ("a: {project: master, devices: {link: b}}, b: {project: station, count: 2}", "'b' stands for 2 members"),
        ("a.b: station", "E204"),
        ("", "E202.*no controllers"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, entry, message):
    with pytest.raises(PlcError, match=message):
        loader.load(write_system(tmp_path, f"controllers: {{{entry}}}"))


def test_a_mistake_in_a_shared_project_is_told_once_with_its_own_line(tmp_path):
    with pytest.raises(PlcError) as raised:
        loader.load(write_system(tmp_path, THREE, STATION.replace("cu: switch", "cu: swich")))
    assert str(raised.value).count("E301") == 1
    assert "station/project.yaml:14:" in str(raised.value)
    assert "cu: swich" in str(raised.value)


def test_a_bundled_project_can_be_a_member(tmp_path):
    system = Controller.load(write_system(tmp_path, "controllers: {table: {project: blackjack, count: 2}}"))
    system.step(20)
    assert system.mode("table2") == "RUN"
    assert system["table1.$scans"] == 20
