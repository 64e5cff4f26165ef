"""A plant's quick way into memory gives what its requests would."""

import math
import random
import struct
from decimal import Decimal

import pytest

from plc import Controller
from plc.backend.llvm.exchange import Exchange
from plc.client.attached_plants import AttachedPlants
from plc.client.lock_step import LockStep
from plc.core.engine import Engine
from plc.frontend import loader
from plc.model.datatypes import REAL
from plc.model.diagnostics import PlcError
from plc.model.values import to_public
from tests.support import plc_command
from tests.support.quick import trials

PROJECT = """
format: 1
include: [spin.st]
devices: {rack: {tcp: "127.0.0.1:1"}}
commands: {panel: {select: [go, halt]}}
inputs:
  level: {type: REAL, field: {device: rack, modbus: input 0, substitute: -1}}
  flow: {type: REAL, min: -1000, max: 0.1}
  fine: LREAL
  count: INT
  door: BOOL
  probes: {type: REAL, size: 3}
  bits: {type: BOOL, size: 2}
  label: {type: STRING, length: 8}
  wait: TIME
  wander: {type: REAL, simulate: {sine: [0, 5], period: 1s}}
  passes: DINT
blocks:
  sum: {type: ADD, in: [level, flow, wander]}
  slow: {type: LAG, in: sum, t: 50ms}
  running: {type: RS, s: panel.go, r1: panel.halt}
  high: {type: GT, in: [level, 50]}
  spin: {type: Spin, passes: passes}
alarms:
  too_high: {when: high, message: High}
outputs: {slow_out: slow, on: running, lamps: bits, copies: probes, spun: spin.total}
"""
SPIN = """
FUNCTION_BLOCK Spin
VAR_INPUT passes : DINT; END_VAR VAR_OUTPUT total : DINT; END_VAR VAR n : DINT; END_VAR
n := 0;
WHILE n <> passes DO n := n + 2; total := total + 1; END_WHILE;
END_FUNCTION_BLOCK
"""
READ = ("slow_out", "on", "lamps", "copies", "spun", "level", "LEVEL", "fine", "count", "wait", "label", "probes[1]")


def real(chance):
    return chance.choice([chance.uniform(-100, 100), chance.randrange(60), 10 ** chance.uniform(-9, 15)])


GOOD = {
    "level": real,
    "Level": real,
    "flow": lambda chance: chance.choice([0.1, 0.100000001, -chance.random()]),
    "fine": real,
    "count": lambda chance: chance.randrange(-99, 99),
    "door": lambda chance: chance.random() < 0.5,
    "probes": lambda chance: [chance.random() for _ in range(3)],
    "probes[1]": real,
    "bits": lambda chance: (chance.random() < 0.5, True),
    "wander": real,
    "passes": lambda chance: 2 * chance.randrange(5),
}
SELDOM = {"label": "pump", "wait": 20, "panel.go": True, "too_high.ack": True, "passes": 1, "on": True, "nothing": 1}
ODD = (
    Decimal(1),
    1j,
    None,
    None,
    None,
    2,
    3.0,
    2.5,
    True,
    1e39,
    2**70,
    math.nan,
    "7",
    "x",
    (1.0,),
    (1, 2, 3),
    (1.0, None, 2.0),
)


class Restless:
    """It keeps to one set of inputs for a while, as a real model does, and notes all that it reads."""

    def __init__(self, controller, seed):
        self.controller, self.chance, self.seen, self.names = controller, random.Random(seed), [], []

    def step(self, io, dt):
        chance = self.chance
        if chance.random() < 0.05:
            self.names = chance.sample(sorted(GOOD), chance.randrange(5))
        if chance.random() < 0.005:
            self.controller.force("slow.out", real(chance))
        for name in self.names:
            io[name] = chance.choice(ODD) if chance.random() < 0.02 else GOOD[name](chance)
        if chance.random() < 0.02:
            name = chance.choice(sorted(SELDOM))
            io[name] = SELDOM[name]
        for name in chance.choices((*READ, "slow.out"), k=4):
            self.seen.append(repr((name, value := io[name], dt)))
            if type(value) is list:
                value.reverse()


def play(controller, seed, path):
    chance, plant, saved, outcomes = random.Random(seed), Restless(controller, seed), controller.snapshot(), []
    controller.set_time("2026-03-29T01:59:57", timezone="Europe/Berlin")
    controller.attach(plant)
    actions = [
        lambda: controller.press(chance.choice(["panel.go", "panel.halt"])),
        lambda: controller.write({"level": 60, "count": 3}, quality={"fine": "uncertain"}),
        lambda: controller.force(chance.choice(["level", "sum.out", "probes[1]"]), 7),
        lambda: [controller.release(name) for name in ("level", "sum.out", "probes[1]", "slow.out")],
        lambda: controller.inject("freeze", signal="fine"),
        controller.clear_faults,
        lambda: controller.restore(saved),
        lambda: controller.set_time("2026-03-29T01:59:59.9"),
        controller.acknowledge,
        *[lambda: controller.step(chance.choice([1, 1, 3, 40]))] * 12,
    ]
    for _ in range(100):
        try:
            chance.choice(actions)()
        except PlcError as error:
            outcomes.append(str(error))
        outcomes.append(bytes(controller._target.core.machine.memory))
    controller.save_recording(path)
    return outcomes, plant.seen, controller.alarms(history=True), path.read_text().splitlines()[1:]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project.yaml").write_text(PROJECT)
    (tmp_path / "spin.st").write_text(SPIN)
    return tmp_path


@pytest.fixture
def quick_scans(monkeypatch):
    taken, scan_in = [], LockStep._scan_in
    monkeypatch.setattr(LockStep, "_scan_in", lambda *given: taken.append(scan_in(*given)) or taken[-1])
    return taken


@pytest.mark.parametrize("seed", range(trials(8, 3)))
def test_memory_readings_errors_alarms_and_recording_are_those_of_requests(project, seed, quick_scans, monkeypatch):
    quick = play(Controller.load(project), seed, project / "quick.jsonl")
    assert sum(quick_scans) > 100
    quick_scans.clear()
    monkeypatch.setattr(
        Controller, "_stepped", lambda c, plants: AttachedPlants(c._target, plants, c.__getitem__, c._failure_of)
    )
    plain = play(Controller.load(project), seed, project / "plain.jsonl")
    assert not quick_scans
    for ours, expected in zip(quick, plain, strict=True):
        assert ours == expected


class Steady:
    def __init__(self, **values):
        self.values = values

    def step(self, io, dt):
        for name, value in self.values.items():
            io[name] = value


def test_a_long_run_starts_its_recording_afresh_and_still_replays(project, monkeypatch):
    monkeypatch.setattr("plc.client.local_target._MOST_EVENTS", 100)
    monkeypatch.setattr("plc.client.lock_step._SCANS_BETWEEN_LOOKS", 30)
    controller = Controller.load(project)
    controller.attach(Steady(level=60.5))
    controller.step(1000)
    controller.save_recording(project / "run.jsonl")
    assert len((project / "run.jsonl").read_text().splitlines()) < 140
    assert plc_command("replay", project / "run.jsonl").returncode == 0


def test_a_model_that_detaches_itself_is_not_stepped_again(project):
    controller, steps = Controller.load(project), []

    class Leaving:
        def step(self, io, dt):
            steps.append(controller.scans)
            io["count"] = len(steps)
            if len(steps) == 5:
                controller.attach(None)

    controller.attach(Leaving())
    controller.step(20)
    assert (steps, controller.scans, controller["count"]) == ([0, 1, 2, 3, 4], 20, 5)


def test_scans_that_a_model_runs_itself_count(project):
    controller = Controller.load(project)

    class Hasty:
        has_stepped = False

        def step(self, io, dt):
            if controller.scans == 5 and not self.has_stepped:
                self.has_stepped = True
                controller.step(2)
            io["count"] = 1

    controller.attach(Hasty())
    controller.step(14)
    assert controller.scans == 14


def test_io_is_no_dict_that_could_seem_to_lack_a_signal(project):
    class Asking:
        def step(self, io, dt):
            io.get("level")

    controller = Controller.load(project)
    controller.attach(Asking())
    with pytest.raises(AttributeError):
        controller.step()


def test_the_native_shortest_decimal_is_pythons(project):
    chance = random.Random(1)
    powers = [10.0**each for each in range(-5, 14)] + [2.0**each for each in range(-15, 42)]
    bits = [struct.unpack("I", REAL.pack(each))[0] + step for each in powers for step in range(-3, 4)]
    bits += [chance.randrange(0x38000000, 0x54000000) for _ in range(20_000)]
    values = [struct.unpack("f", struct.pack("I", each))[0] * chance.choice([1, -1]) for each in bits]
    values += [REAL.wrap(round(chance.uniform(0, 999), chance.randrange(5))) for _ in range(5000)] + [0.0, -0.0]
    engine = Engine(loader.load(project))
    memory = engine.machine(0).memory.copy()
    offsets = range(len(memory), len(memory) + 4 * len(values), 4)
    memory += struct.pack(f"{len(values)}f", *values)
    exchange = Exchange(engine.code, memory, None, bytearray(1), [], offsets)
    exchange.run()
    expected = [to_public(each, REAL) if not each or 1e-4 <= abs(each) < 1e12 else math.nan for each in values]
    assert list(map(repr, exchange.decimals)) == list(map(repr, expected))
