"""Each process and each quick command loads only the heavy modules that it needs.

A module that is new in one of these lists costs every user time and memory. Import it where it is used instead.
"""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from plc.testing.process import ServingProcess
from tests.support import ROOT, wait_until

ST = {"plc.frontend.iec.compiler", "plc.frontend.iec.lower.bodies"}
CHECKS = {"plc.frontend.checks", "plc.frontend.iec.check"}
YAML = {"yaml", "plc.frontend.yaml"}
# Not pydantic and importlib.metadata, which some versions of typer load.
HEAVY = {
    *("aiohttp", "asyncio", "asyncua", "cryptography", "llvmlite.binding"),
    *("numpy", "openpyxl", "prometheus_client", "pymodbus", "rich"),
    *("sqlite3", "typer", "uvloop", "z3"),
    *("plc.backend.smt", "plc.core.causes", "plc.editing.edits", "plc.editing.sketch", "plc.importers", "plc.proofs"),
    *("plc.frontend.iec.check.il", "plc.frontend.iec.dependence", "plc.frontend.iec.lower.charts.common"),
    *("plc.frontend.iec.plcopen", "plc.frontend.nodeset", "plc.frontend.screen", "plc.library", "plc.model.program"),
    *("plc.views", *ST, *CHECKS, *YAML),
}
COMPILER = {"plc.library", "plc.model.program"}
BLACKJACK = COMPILER | YAML | CHECKS
TEXT = COMPILER | ST | {"plc.frontend.iec.check"}
SERVER = {"asyncio", "uvloop", "plc.model.program", "typer"}  # a fork has inherited typer

# Every process writes down its modules when it ends, and when it is asked to.
REPORTER = """
import atexit, json, os, signal, sys

def report(*_):
    path = os.path.join(os.path.dirname(__file__), str(os.getpid()))
    with open(path + ".new", "w") as file:
        json.dump(list(sys.modules), file)
    os.replace(path + ".new", path + ".json")

atexit.register(report)
if hasattr(signal, "SIGUSR1"):
    signal.signal(signal.SIGUSR1, report)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(REPORTER)
    (tmp_path / "main.st").write_text("PROGRAM main VAR n : INT; t : TON; END_VAR t(); n := n + 1; END_PROGRAM")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join((str(tmp_path), str(ROOT))))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def heavy_modules(report):
    return HEAVY & set(json.loads(report.read_text()))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-c", "import plc"], set()),
        (["-m", "plc", "--version"], {"typer"}),
        (["-m", "plc", "check", "blackjack"], {"typer", *BLACKJACK}),
        (["-m", "plc", "sim", "main.st", "--scans", "1", "--seed", "5"], {"typer", "llvmlite.binding", *TEXT}),
        (["-c", "import plc; plc.Controller.load('main.st').step()"], {"llvmlite.binding", *TEXT}),
    ],
    ids=["import", "version", "check", "sim", "load"],
)
def test_a_quick_command(folder, arguments, expected):
    subprocess.run([sys.executable, "-P", *arguments], check=True, capture_output=True)
    (report,) = folder.glob("*.json")
    assert heavy_modules(report) == expected


def test_a_users_process_keeps_its_dataclasses_and_its_collector(folder):
    script = """
import dataclasses, gc
state = lambda: (dict(vars(dataclasses)), gc.isenabled(), gc.get_threshold(), gc.get_freeze_count())
before = state()
import plc
plc.Controller.load("main.st").step()
assert state() == before
"""
    subprocess.run([sys.executable, "-P", "-c", script], check=True)


def test_the_pytest_plugin_loads_next_to_nothing(folder):
    subprocess.run([sys.executable, "-P", "-c", "import plc.testing.plugin"], check=True)
    (report,) = folder.glob("*.json")
    ours = {name for name in json.loads(report.read_text()) if name.startswith("plc.")}
    assert ours == {"plc.support", "plc.support.watched_runs", "plc.testing", "plc.testing.plugin"}


@pytest.mark.skipif(sys.platform != "linux", reason="the servers are forks only on Linux")
def test_each_process_of_a_controller(folder):
    ServingProcess.run("blackjack", servers=()).stop()  # puts the machine code in the cache
    with ServingProcess.run("blackjack") as run:
        supervisor = psutil.Process(run.process.pid)
        family = {"supervisor": supervisor} | {child.cmdline()[-1]: child for child in supervisor.children()}
        for process in family.values():
            process.send_signal(signal.SIGUSR1)
        reports = {role: folder / f"{process.pid}.json" for role, process in family.items()}
        wait_until(lambda: all(report.exists() for report in reports.values()))
        assert {role: heavy_modules(report) for role, report in reports.items()} == {
            "supervisor": {"asyncio", "sqlite3", "typer", *BLACKJACK},
            "scan": {"llvmlite.binding", "plc.model.program"},
            "modbus": {"pymodbus", *SERVER},
            "opcua": {"asyncua", "cryptography", *SERVER},
            "web": {"aiohttp", *SERVER},
        }
