"""`plc sim` and `run_until` on blackjack and on small pumps, against the same scans run by `Controller.step`."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.every_scan import every_scan
from benchmarks.rows import Options, Row, bounded_ratio
from benchmarks.simulated import Simulator
from plc import Controller

_ROUNDS = 9
_COMMANDS = ("deal", "stand", "clear")
_PAUSE = 200  # scans between two commands
_PUMP = """
inputs: {start: {type: BOOL, default: true}, runtime: {type: TIME, default: 30d}}
blocks: {service: {type: TON, in: start, pt: runtime}}
outputs: {is_due: service.q}
"""

Play = Callable[[], object]


def measure(options: Options) -> list[Row]:
    scans = 6_000 if options.quick else 120_000
    c = every_scan(Controller.load("blackjack"))
    with tempfile.TemporaryDirectory() as folder:
        rows = [_sim_row(c, Path(folder), scans, is_played) for is_played in (False, True)]
    c.write({"bet": 1, "command.start": True})
    calls: list[None] = []
    conditions = {
        "a function": lambda: c["phase"] == 99,
        "a text": "phase = 99",
        "a function of a signal that changes in every scan": lambda: c["generator.counter.uptime.out"] < 0,
        "a text with such a signal": "generator.counter.uptime.out < T#0s",
        "a function with state of its own": lambda: calls.append(c["phase"]),
    }
    rows += [_waiting_row(c, f"on blackjack with {what}", condition, scans) for what, condition in conditions.items()]
    rows += [_short_waits_row(c, scans // 200), _playing_row(c, scans // 200)]
    with tempfile.TemporaryDirectory() as folder:
        return rows + _pump_rows(Path(folder), options.quick)


def _seconds(c: Controller, play: Play) -> tuple[float, object]:
    """Also the memory at the end. It leaves the controller as it was."""
    start, began = c.snapshot(), time.process_time()
    play()
    seconds, end = time.process_time() - began, c.snapshot()
    c.restore(start)
    return seconds, end.memory


def _row(what: str, times: list[tuple[float, float]], at_most: float) -> Row:
    ours, theirs = (min(each) * 1000 for each in zip(*times, strict=True))
    return bounded_ratio(what, "ms", ours, "`c.step(n)`", theirs, at_most=at_most)


def _check_last_row(table: Path, c: Controller, play: Play) -> None:
    start = c.snapshot()
    play()
    names, *_, last = (line.split(",")[1:] for line in table.read_text().splitlines())
    for name, cell in zip(names, last, strict=True):
        if list(map(int, cell.split())) != (c[name] if isinstance(c[name], list) else [c[name]]):
            raise RuntimeError(f"{name} ends as {cell} in plc sim, and as {c[name]} after step")
    c.restore(start)


def _sim_row(c: Controller, folder: Path, scans: int, is_played: bool) -> Row:
    commands = [_COMMANDS[count % 3] for count in range(scans // _PAUSE - 1)] * is_played
    lines = (f"{count * _PAUSE + 1},,{command}\n" for count, command in enumerate(commands, 1))
    (folder / "in.csv").write_text("scan,bet,command\n1,1,start\n" + "".join(lines))

    def step() -> None:
        c.write({"bet": 1, "command.start": True})
        for command in commands:
            c.step(_PAUSE - 1)
            c.press(f"command.{command}")
        c.step(scans - c.scans)

    simulator, table = Simulator(Path("blackjack")), folder / "out.csv"
    times = [(simulator.seconds(table, scans, None, folder / "in.csv"), _seconds(c, step)[0]) for _ in range(_ROUNDS)]
    _check_last_row(table, c, step)
    return _row("`plc sim` on blackjack, " + ("with a command every 2 s" if is_played else "left alone"), times, 1.3)


def _compared(c: Controller, what: str, wait: Play, step: Play, rounds: int = _ROUNDS) -> Row:
    times = []
    for _ in range(rounds):
        (ours, our_end), (theirs, their_end) = _seconds(c, wait), _seconds(c, step)
        if our_end != their_end:
            raise RuntimeError(f"{what} leaves another memory than step")
        times.append((ours, theirs))
    return _row(what, times, 1.5)


def _waiting_row(c: Controller, what: str, condition: Play | str, scans: int, rounds: int = _ROUNDS) -> Row:
    def wait() -> None:
        with suppress(TimeoutError):
            c.run_until(condition, timeout=scans * c.cycle / 1000)

    return _compared(c, f"`run_until` {what}", wait, lambda: c.step(scans), rounds)


def _short_waits_row(c: Controller, waits: int) -> Row:
    def step() -> None:
        for _ in range(waits):
            c.step(100)

    def time_out() -> None:
        for _ in range(waits):
            with suppress(TimeoutError):
                c.run_until(lambda: c["phase"] == 99, "1s")

    return _compared(c, "`run_until` on blackjack in waits of 100 scans", time_out, step)


def _pump_rows(folder: Path, is_quick: bool) -> list[Row]:
    """A pump only waits for a timer, so a long run skips most of its scans."""
    (folder / "pump.yaml").write_text(_PUMP)
    (folder / "system.yaml").write_text("controllers: {pump: {project: pump.yaml, count: 20}}")
    month = 300_000 if is_quick else 30 * 8_640_000
    cases = [
        ("a pump that waits for 30 days", "pump.yaml", "is_due", month),
        ("a system of 20 such pumps", "system.yaml", "pump7.is_due", month),
        ("that system for 5 minutes, which skip nothing", "system.yaml", "pump7.is_due", 30_000),
    ]
    rows = []
    for what, file, name, scans in cases:
        c, simulator = Controller.load(folder / file), Simulator(folder / file)
        step = partial(c.step, scans)
        times = [(simulator.seconds(folder / "out.csv", scans), _seconds(c, step)[0]) for _ in range(3)]
        _check_last_row(folder / "out.csv", c, step)
        rows += [_row(f"`plc sim` on {what}", times, 1.3), _waiting_row(c, f"on {what}", name, scans, 3)]
    return rows


def _playing_row(c: Controller, rounds: int) -> Row:
    """Most of these waits take fewer than ten scans. Both sides press the same buttons."""
    conditions = (lambda: c["can_stand"] or c["can_clear"], lambda: c["can_clear"], lambda: c["can_deal"])
    turns = [(f"command.{command}", each) for command, each in zip(_COMMANDS, conditions, strict=True)] * rounds
    waits: list[int] = []

    def wait() -> None:
        waits.clear()
        for command, condition in turns:
            c.press(command)
            waits.append(c.run_until(condition))

    def step() -> None:
        for (command, _), scans in zip(turns, waits, strict=True):
            c.press(command)
            c.step(scans)

    _seconds(c, wait)
    return _compared(c, "`run_until` after each press of a game", wait, step)
