"""`run_for("30d")` on programs that only wait, against running every scan."""

from __future__ import annotations

import tempfile
import time
from pathlib import Path

from benchmarks.every_scan import every_scan
from benchmarks.rows import Options, Row, bounded_ratio, compare
from plc import Controller
from tests.workloads import idle_programs as programs

_MONTH = 259_200_000  # scans of 10 ms
_LONGEST_PEER = 3.0  # seconds
_PEER = "every scan"
_CASES = {
    "one timer": programs.ONE_TIMER,
    "a blinker of 1 s": programs.blinker("1s"),
    "a blinker of 1 h": programs.blinker("1h"),
    "an hour meter of three counters": programs.HOUR_METER,
    "a timer that adds up a REAL": programs.TIMER_IN_A_REAL,
    "timers in two tasks": programs.TWO_TASKS,
    "a traffic light in SFC": programs.TRAFFIC_LIGHT,
    "a daily pulse, over the start of summer time": programs.DAILY,
    "a weekly schedule": programs.SCHEDULE,
    "a ring of 10 timers": programs.chain(10),
    "200 timers with 200 periods": programs.timers(200),
    "blackjack, left alone": "blackjack",
    "four valves that add up litres": programs.WATERING,
    "an alarm twice a day": programs.ALARM,
    "three pumps that change by their running hours": programs.ROTATION_BY_HOURS,
    "three pumps that change every 8 h": programs.ROTATION,
    "tasks of 10 ms, 100 ms and 1 s": programs.THREE_TASKS,
    "pulses within a weekly schedule": programs.SCHEDULED_PULSES,
    "a ring of 100 timers": programs.chain(100),
    "10 timers that add to one count": programs.entangled(10),
}


def measure(options: Options) -> list[Row]:
    scans, seconds = (_MONTH // 30, 0.05) if options.quick else (_MONTH, _LONGEST_PEER)
    with tempfile.TemporaryDirectory() as folder:
        rows = [_row(what, _path(program, folder), scans, seconds) for what, program in _CASES.items()]
        return [*rows, _busy_row(_path(programs.BUSY, folder), scans)]


def _path(program: str, folder: str) -> str | Path:
    return program if program == "blackjack" else programs.written(program, Path(folder))


def _started(path: str | Path, skips: bool) -> Controller:
    """Each is compiled anew, so that a run pays for all that its jumps need."""
    c = Controller.load(path)
    c.set_time("2026-03-27T12:00", timezone="Europe/Berlin")
    return c if skips else every_scan(c)


def _seconds(c: Controller, scans: int) -> float:
    began = time.perf_counter()
    c.step(scans)
    return time.perf_counter() - began


def _row(what: str, path: str | Path, scans: int, most_seconds: float) -> Row:
    """The peer runs for a limited time, and the rest of its time is worked out. The two are compared where it ends."""
    skipping = _started(path, True)
    start, ours = skipping.snapshot(), _seconds(skipping, scans)  # after which it jumps even in a shorter run
    if ours < 1:
        ours = min(ours, _seconds(_started(path, True), scans))
    plain, theirs = _started(path, False), 0.0
    while plain.scans < scans and theirs < most_seconds:
        theirs += _seconds(plain, min(scans - plain.scans, plain.scans // 4 + 10_000))
    skipping.restore(start)
    skipping.step(plain.scans)
    _require_same(what, skipping, plain)
    return compare(_title(what, scans), "ms", ours * 1e3, _PEER, theirs * 1e3 * scans / plain.scans, at_least=100)


def _busy_row(path: str | Path, scans: int) -> Row:
    pairs = [(_started(path, True), _started(path, False)) for _ in range(3)]
    times = [[_seconds(c, scans) for c in pair] for pair in pairs]
    _require_same("a busy program", *pairs[0])
    ours, theirs = (min(each) * 1e3 for each in zip(*times, strict=True))
    return bounded_ratio(_title("a program that never waits", scans), "ms", ours, _PEER, theirs, at_most=1.02)


def _title(what: str, scans: int) -> str:
    return f"{30 * scans // _MONTH} d of {what}"


def _require_same(what: str, ours: Controller, theirs: Controller) -> None:
    if ours._target._machine.memory != theirs._target._machine.memory:
        raise RuntimeError(f"{what} ends in another memory when it is skipped")
