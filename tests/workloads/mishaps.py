"""Kills, hangs and disk faults at random moments, while blackjack is played and a field device is polled.

After each mishap the table must equal that of a copy which got every acknowledged command once. The pump must stop
whenever the controller ends or goes to FAULT, and the mode must be the last one that was acknowledged.
"""

from __future__ import annotations

import random
import shutil
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPException
from pathlib import Path

import psutil

from plc import Controller, PlcError
from plc.client.http_client import WebClient
from plc.testing.process import ServingProcess
from tests.support import wait_until
from tests.support.hung_disk import PipeAsFile
from tests.support.projects import health, hung, is_gone, processes_of
from tests.workloads.shadowed_game import ShadowedGame
from tests.workloads.wired_table import AgeWatcher, Rack, wired_blackjack

_SERVERS = ("modbus", "opcua", "web", "field")
_ENDINGS = ("supervisor", "scan", "supervisor field", "scan field", "supervisor scan field modbus opcua web")
KINDS = (
    *(f"kill {victims}" for victims in (*_SERVERS, *_ENDINGS)),
    *(f"{verb} {victim}" for verb in ("hang", "pause") for victim in ("supervisor", "scan", *_SERVERS)),
    *("stop then kill", "disk full", "disk hung", "disk emptied"),
)


@dataclass
class Outcome:
    commands: int = 0
    good_readings: int = 0
    other_readings: int = 0
    oldest_good_input: int = 0  # milliseconds
    replacements: list[float] = field(default_factory=list)  # seconds from a server's hang to the next one's service


def endure(kinds: Iterable[str], folder: Path, seed: int, runner: type[ServingProcess] = ServingProcess) -> Outcome:
    with ExitStack() as stack:
        rack = Rack()
        stack.callback(rack.line.close)
        watcher = stack.enter_context(closing(AgeWatcher(rack)))
        trial = _Trial(folder, rack, watcher, stack.enter_context(PipeAsFile(folder / "timing.csv")), seed, runner)
        stack.callback(trial.stop)
        for number, kind in enumerate(kinds, 1):
            try:
                trial.suffer(kind)
            except BaseException as error:
                error.add_note(f"in mishap {number}, '{kind}'. The log ends:\n{trial.log()[-3000:]}")
                raise
        trial.recover().close()
    return Outcome(trial.game.commands, watcher.good, watcher.not_good, watcher.oldest_good, trial.replacements)


class _Trial:
    _run: ServingProcess

    def __init__(
        self, folder: Path, rack: Rack, watcher: AgeWatcher, disk: PipeAsFile, seed: int, runner: type[ServingProcess]
    ) -> None:
        self._project, self._state = wired_blackjack(folder / "project", rack), folder / "state"
        self._rack, self._watcher, self._disk, self._seed = rack, watcher, disk, seed
        self._chance, self._runner = random.Random(seed), runner
        self._acknowledged = threading.Event()
        self._was_stopped = False
        self.game, self.replacements = ShadowedGame(seed), list[float]()
        self._start()

    def _start(self) -> None:
        files = ("--state", self._state, "--resume", "--timing", self._disk.path)
        self._run = self._runner.run(self._project, *files, "--seed", self._seed, "--hang-timeout=2s")
        self._watcher.address = self._run.modbus

    def stop(self) -> None:
        self._run.stop()
        assert "Traceback" not in self.log(), self.log()

    def log(self) -> str:
        return self._run.log()

    def suffer(self, kind: str) -> None:
        verb, _, what = kind.partition(" ")
        mishap: Callable[[], None] = {
            "kill": partial(self._kill, what.split()),
            "hang": partial(self._hang, what),
            "pause": partial(self._pause, what),
            "stop": self._stop_then_kill,
            "disk": {"full": self._fill_disk, "hung": self._hang_disk}.get(what, self._delete_state),
        }[verb]
        delay = self._chance.uniform(0, 0.2)
        with self.recover() as player, ThreadPoolExecutor(1) as pool:
            striking = pool.submit(lambda: (time.sleep(delay), mishap()))
            with suppress(PlcError):
                while not striking.done():
                    self.game.play_one(player)
                    self._acknowledged.set()
            striking.result()

    # Getting back to the table

    def recover(self) -> Controller:
        """Gives a player at a table that has been checked. On a loaded machine a FAULT may come unbidden."""
        if self._run.process.poll() is not None:
            self.stop()
            self._start()
            if self._was_stopped:
                assert self._report()["mode"] == "STOP" and not self._rack.pump_runs
            self._was_stopped = False
        return wait_until(self._try_to_join, timeout=60, interval=0.05)

    def _try_to_join(self) -> Controller | None:
        with suppress(PlcError), ExitStack() as stack:
            with WebClient(self._run.web, self._run.token) as web:
                if web.read()["mode"] != "RUN":
                    web.mode("reset")
                    web.mode("run")
            if self._report().get("healthy") and self._rack.pump_runs:
                url = self._chance.choice([self._run.modbus_url, self._run.opcua])
                player = stack.enter_context(Controller.connect(url, self._project))
                self.game.join(player)
                self.game.play_one(player)  # so that the table which was just seen is on disk
                stack.pop_all()
                return player
        return None

    def _report(self) -> dict[str, object]:
        try:
            return health(self._run)[1]
        except (OSError, HTTPException):
            return {}

    def _processes(self) -> dict[str, psutil.Process]:
        return {"supervisor": psutil.Process(self._run.process.pid), **processes_of(self._run)}

    def _await_fault(self) -> None:
        wait_until(lambda: self._report().get("mode") == "FAULT" and not self._rack.pump_runs, interval=0.05)

    def _await_replacement(self, role: str, before: int) -> None:
        wait_until(lambda: self.log().count(f"the {role} process is running") > before)

    # The mishaps

    def _kill(self, roles: Iterable[str]) -> None:
        processes, roles = self._processes(), list(roles)
        before = self.log().count(f"the {roles[0]} process is running")
        with hung(*(processes[role] for role in roles[1:])):  # so that none acts on the death of another
            for role in reversed(roles):
                processes[role].kill()
        if roles[0] in _SERVERS:
            return self._await_replacement(roles[0], before)
        self._run.process.wait(30)
        wait_until(lambda: all(map(is_gone, processes.values())))
        assert len(roles) == len(processes) or not self._rack.pump_runs
        return None

    def _stop_then_kill(self) -> None:
        with suppress(PlcError), WebClient(self._run.web, self._run.token) as web:
            self._was_stopped = web.mode("stop") == "STOP"
        self._kill(["supervisor"])

    def _hang(self, role: str) -> None:
        before, began = self.log().count(f"the {role} process is running"), time.monotonic()
        with hung(self._processes()[role]):
            if role in _SERVERS:
                self._await_replacement(role, before)
                self.replacements.append(time.monotonic() - began)
            else:
                self._await_fault()

    def _pause(self, role: str) -> None:
        """The process wakes by itself, about when it is being noticed."""
        with hung(self._processes()[role]):
            time.sleep(self._chance.uniform(0.05, 1.7))

    def _fill_disk(self) -> None:
        supervisor = self._processes()["supervisor"]
        limits = supervisor.rlimit(psutil.RLIMIT_FSIZE)
        supervisor.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
        self._await_fault()
        if self._chance.random() < 0.5:
            self._kill(["supervisor"])
        else:
            supervisor.rlimit(psutil.RLIMIT_FSIZE, limits)

    def _hang_disk(self) -> None:
        self._disk.hang()
        try:
            self._await_fault()
            if self._chance.random() < 0.5:
                self._kill(["supervisor"])
        finally:
            self._disk.recover()

    def _delete_state(self) -> None:
        """What is acknowledged afterwards must be there for the next start."""
        if name := self._chance.choice(["", "", "state.db", "state.db-wal", "lock"]):
            (self._state / name).unlink()
        else:
            shutil.rmtree(self._state, ignore_errors=True)
        for _ in range(2):  # the first may have been on its way
            self._acknowledged.clear()
            self._acknowledged.wait(2)
        self._kill(["supervisor"])
