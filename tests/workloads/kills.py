"""Kills a controller at random moments under play, and checks what it resumes with."""

from __future__ import annotations

import random
import re
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from plc import Controller, PlcError
from plc.testing.process import ServingProcess
from tests.workloads.shadowed_game import ShadowedGame

SEED = 5


def kill_under_play(kills: int, folder: Path) -> tuple[int, float]:
    """Gives the acknowledged commands, and the greatest age of a resumed state in milliseconds."""
    game, moments = ShadowedGame(SEED), random.Random(SEED)
    last_scan, oldest = [0], 0.0
    for number in range(kills + 1):
        with ServingProcess.run("blackjack", "--state", folder, "--seed", SEED, servers=["modbus"]) as run:
            url = run.modbus_url
            with Controller.connect(url, "blackjack") as player, Controller.connect(url, "blackjack") as watcher:
                if number:
                    resumed = int(re.findall(r"warm start .* after scan (\d+)", run.log())[0])
                    oldest = max(oldest, (last_scan[0] - resumed) * player.cycle)
                game.join(player)
                if number < kills:
                    _play_until_killed(game, player, _killer(run, watcher, moments, last_scan), moments.random() < 0.8)
            assert "Traceback" not in run.log(), run.log()
    return game.commands, oldest


def _killer(run: ServingProcess, watcher: Controller, moments: random.Random, last_scan: list[int]) -> threading.Timer:
    supervisor = psutil.Process(run.process.pid)
    children = supervisor.children()
    scan = [child for child in children if child.cmdline()[-1] == "scan"]
    victims = moments.choice([[supervisor], scan, [*children, supervisor]])

    def kill() -> None:
        last_scan[0] = watcher.scans
        for victim in victims:
            with suppress(psutil.NoSuchProcess):
                victim.kill()

    return threading.Timer(moments.uniform(0.05, 0.5), kill)


def _play_until_killed(game: ShadowedGame, player: Controller, killer: threading.Timer, is_busy: bool) -> None:
    """An idle spell shows the age of the state, since each acknowledged command is saved at once."""
    killer.start()
    try:
        game.play_one(player)
        while is_busy:
            game.play_one(player)
    except PlcError:
        pass
    finally:
        killer.join()
