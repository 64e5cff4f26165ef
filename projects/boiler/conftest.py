"""The plant model as `drum`, and the boiler with it as `rig`: first in lock step and then over real sockets."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from plc import Controller

PROJECT = Path(__file__).parent
Plant = runpy.run_path(str(PROJECT / "plant.py"))["Plant"]  # by path, so that the folder may have any name
SENSORS = ("level_a", "level_b", "level_c", "steam_flow", "feed_flow")


class DeadPlant:
    def step(self, io, dt):
        for name in SENSORS:
            io[name] = None


class LockStep:
    """The model takes a step before each scan, on virtual time."""

    def __init__(self, plc):
        self.plc = plc

    def start_plant(self):
        self.plc.attach(Plant())

    def kill_plant(self):
        self.plc.attach(DeadPlant())


class Sockets:
    """The model and the controller are two processes in real time, and the test is a Modbus client."""

    def __init__(self):
        self.processes = []
        self.plant_address = "127.0.0.1:0"

    def start(self, *arguments):
        """Gives the Modbus address from the command's ready line."""
        process = subprocess.Popen([sys.executable, "-m", "plc", *arguments], stdout=subprocess.PIPE, text=True)
        self.processes.append(process)
        with process.stdout as output:
            return output.readline().split()[1].removeprefix("modbus=")

    def start_plant(self):
        self.plant_address = self.start("plant", PROJECT, "--listen", self.plant_address)
        self.plant_process = self.processes[-1]

    def start_controller(self):
        flags = ["--modbus=127.0.0.1:0", "--opcua=off", "--web=off", f"--device=drum={self.plant_address}"]
        self.plc = Controller.connect(f"modbus://{self.start('run', PROJECT, *flags)}", PROJECT)

    def kill_plant(self):
        self.plant_process.kill()

    def stop(self):
        for process in reversed(self.processes):
            process.terminate()
            process.wait()


@pytest.fixture
def drum():
    return Plant()


@pytest.fixture(params=["lock step", "sockets"])
def rig(request):
    if request.param == "lock step":
        rig = LockStep(request.getfixturevalue("plc"))
        rig.start_plant()
        return rig
    rig = Sockets()
    request.addfinalizer(rig.stop)
    rig.start_plant()
    rig.start_controller()
    request.addfinalizer(rig.plc.close)
    return rig
