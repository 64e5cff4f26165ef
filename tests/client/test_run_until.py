"""`run_until` is held to the loop that calls its condition after every scan."""

import itertools
import math
import random
from datetime import date
from functools import partial
from types import SimpleNamespace

import pytest

from plc import Controller, PlcError
from plc.client.local_target import local_target
from plc.client.waiting import expression, leaps, waiter
from plc.client.waiting.purity import purity
from plc.client.waiting.waiter import Waiter
from plc.core import system_watch, watch
from plc.core.core import Core
from tests.core.rig import engine
from tests.support import eventful


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setattr(Waiter, "scans_before_leaps", 5)
    monkeypatch.setattr(waiter, "_SHORT_WAIT", 2)
    monkeypatch.setattr(leaps, "_CALLS_BEFORE_BANDS", 3)
    monkeypatch.setattr(leaps, "_CALLS_BETWEEN_BANDS", 3)
    monkeypatch.setattr(leaps, "_PLAIN_SCANS", 3)
    monkeypatch.setattr(expression, "_CALLS_BEFORE_COMPILING", 4)


@pytest.fixture(scope="module")
def compiled():
    return engine(eventful.PROJECT, busy=eventful.SOURCE)


@pytest.fixture
def c(compiled):
    controller = Controller(local_target(compiled, 0))
    controller.set_time(eventful.START_TIME, timezone=eventful.ZONE)
    return controller


def plainly(c, condition, scans):
    first = c.scans
    while not condition():
        if c.scans - first >= scans:
            raise TimeoutError
        c.step()
    return c.scans - first


def outcome(c, wait):
    try:
        result = wait()
    except (TimeoutError, ArithmeticError) as error:
        result = isinstance(error, TimeoutError) or type(error)
    return result, c.scans, c.snapshot().core.memory, c.alarms(history=True)


def pure_conditions(c, n):
    """Each with its text, if it has one. `n` is from 0 to 40."""
    names, limits = ["late", "switch"], {"busy.quick": 17 * n}

    def is_past(name):
        return c[name] >= limits[name]

    return [
        (lambda: c["late"], "late"),
        (lambda: c["hour"] == 3, "hour = 3"),
        (lambda: c["hour"] == 3, "DT_TO_TOD(CURRENT_DT()) >= TOD#03:00:00"),
        (lambda: c["busy.quick"] == 13 * n, f"busy.quick = {13 * n}"),
        (lambda: c["busy.quick"] in (9 * n, 600), f"busy.quick = {9 * n} OR busy.quick = 600"),
        (lambda: c["busy.slow"] > 0 and c["busy.quick"] % 50 == n, f"busy.slow > 0 AND busy.quick MOD 50 = {n}"),
        (lambda: c["busy.quick"] > 60 and c["busy.drift"] < c["gain"], "busy.quick > 60 AND busy.drift < gain"),
        (lambda: c["wait.et"] >= 100 * n + 50, f"wait.et >= T#{100 * n + 50}ms"),
        (lambda: c["busy.text"].startswith("-"), "LEFT(busy.text, 1) = '-'"),
        (lambda: c.quality("ratio") == "bad" and c["late"], "BAD(ratio) AND late"),
        (lambda: all(c[name] for name in names), "late AND switch"),
        (lambda: c["delays"][1] > 0 and c["late"], "delays[1] > T#0s AND late"),
        (lambda: c["busy.quick"] > 650 or c["late"], "busy.quick > 650 OR late"),
        (lambda: c["late"] is True and c["busy.quick"] > 90, None),
        (lambda: abs(c["busy.drift"] + 20 - n) < 0.3, None),
        (lambda: 3 - c["busy.drift"] * 2 > n or -c["busy.quick"] / 7 < -90, None),
        (lambda: max(c["busy.quick"], 100) != 100, None),
        (lambda: c["busy.drift"] > c["busy.quick"] / 20 > 3, None),
        (lambda: math.isclose(c["busy.drift"], n, abs_tol=0.1), None),
        (lambda: f"{c['busy.quick']}" == "321", None),
        (lambda: 1 / (c["busy.quick"] - 300) > 5, None),
        (lambda: is_past("busy.quick"), None),
    ]


@pytest.mark.parametrize("seed", range(6))
def test_it_ends_in_the_scan_and_the_state_of_the_plain_loop(c, seed):
    chance = random.Random(seed)
    c.write({"switch": seed % 3 > 0, "level": chance.uniform(-40, 40), "gain": seed % 2 * 5, "delays.1": seed})
    if seed == 4:
        c.force("passes", 2)
    start = c.snapshot()
    for function, text in pure_conditions(c, chance.randrange(41)):
        assert purity(function, c)
        outcomes = []
        for wait in (
            partial(plainly, c, function, 700),
            *(partial(c.run_until, each, "70s") for each in (function, text)),
        ):
            c.restore(start)
            outcomes += [outcome(c, wait)] if wait.args[0] else []
        assert outcomes[1:] == outcomes[:1] * len(outcomes[1:]), function


@pytest.mark.parametrize(
    "condition", [lambda c: lambda: c["late"], lambda c: lambda: c["wait.et"] > 6950, lambda c: "late"]
)
def test_a_pure_condition_is_not_called_in_every_scan(compiled, monkeypatch, condition):
    steps, step = [], Core.step
    monkeypatch.setattr(Core, "step", lambda core, scans: steps.append(step(core, scans)))
    c = Controller(local_target(compiled, 0))
    c["switch"] = True
    assert c.run_until(condition(c)) == 70
    assert len(steps) < 15


@pytest.mark.parametrize("is_forced", [False, True])
def test_a_system_ends_in_the_same_scan_and_state_too(monkeypatch, is_forced):
    monkeypatch.setattr(system_watch, "_SCANS_BEFORE_A_STRETCH", 5)
    monkeypatch.setattr(watch, "_SCANS_BEFORE_SKIPPING", 5)
    c = Controller(local_target(eventful.system_engine(eventful.SYSTEM), 0))
    c.write({"b.go": True, "c.go": True, "c.delay": "61s", "a.level": 25})
    if is_forced:
        c.force("b.delay", "12s")
    start = c.snapshot()
    for function, text in [
        (lambda: c["b.done"] and c["c.done"], "b.done AND c.done"),
        (lambda: c["c.done"] or c["b.done"], "c.done OR b.done"),
        (lambda: c["failing.tens"] > 20, "failing.tens > 20"),
        (lambda: c["failing.n"] > 400 or c["a.busy.quick"] == 1100, "failing.n > 400 OR a.busy.quick = 1100"),
        (lambda: c["failing.$mode"] == 2, None),
        (lambda: c["a.count"] > 0, "a.count > 0"),
        (lambda: c.quality("failing.n") == "bad", None),
    ]:
        outcomes = []
        for wait in (
            partial(plainly, c, function, 1200),
            *(partial(c.run_until, each, "2m") for each in (function, text)),
        ):
            c.restore(start)
            outcomes += [outcome(c, wait)] if wait.args[0] else []
        assert outcomes[1:] == outcomes[:1] * len(outcomes[1:]), text


def test_a_real_counts_as_its_shortest_decimal_just_as_it_reads(c):
    start = c.snapshot()
    c["level"] = 30
    c.step(200)
    reached, scan = c["busy.drift"], c.scans
    for condition, later in [(lambda: c["busy.drift"] >= reached, 0), (lambda: c["busy.drift"] > reached, 1)]:
        c.restore(start)
        c["level"] = 30
        c.run_until(condition, "1m")
        assert c.scans == scan + later


calls = 0


def impure_conditions(c):
    """Each comes true after about 40 calls, while no signal that it reads changes."""
    seen, numbers, plant, total = [], itertools.count(), SimpleNamespace(count=lambda: next(numbers)), 0

    def counting():
        nonlocal total
        total = total + 1
        return total > 40

    def counting_globally(first=calls):
        global calls
        calls = calls + 1
        return calls > first + 40

    def growing(log=[]):  # noqa: B006
        log += [c["count"]]
        return len(log) > 40

    def storing(cell={"n": 0}):  # noqa: B006
        cell["n"] = cell["n"] + 1
        return cell["n"] > 40

    def carrier():
        pass

    class Tally(int):
        def __lt__(self, other):
            return next(numbers) > 40

    class Roll(list):
        def __len__(self):
            return next(numbers) // 41

    carrier.count, tally, roll, nested = plant.count, Tally(), Roll(), [(numbers,)]
    return [
        counting,
        counting_globally,
        growing,
        storing,
        partial(counting),
        lambda: counting(),
        lambda: seen.append(c["count"]) or len(seen) > 40,
        lambda: next(numbers) > 40,
        lambda: any(each > 80 for each in list(zip("ab", numbers))[0][1:]),  # noqa: B905, RUF015
        lambda: any(each > 80 for each in list(zip("ab", nested[0][0]))[0][1:]),  # noqa: B905, RUF015
        lambda: c.scans > 40,
        lambda: plant.count() > 40,
        lambda: carrier.count() > 40,
        lambda: tally < c["count"],
        lambda: len(roll) > c["count"],
        lambda: c.write({"gain": c["gain"] + 1}) or c["gain"] > 20,
        lambda: (date.today() and c.step()) or c["busy.quick"] > 40,
        lambda: c.alarms() or c.scans > 40,
    ]


def test_any_other_condition_is_called_after_every_scan(c):
    start = c.snapshot()
    for place in range(len(impure_conditions(c))):
        assert not purity(impure_conditions(c)[place], c), place
        outcomes = []
        for wait in (partial(plainly, c, scans=100), c.run_until):
            c.restore(start)
            outcomes.append(outcome(c, partial(wait, impure_conditions(c)[place])))
        assert outcomes[0] == outcomes[1] and 35 < outcomes[0][0] < 50, place


def test_what_else_can_change_between_two_scans_is_seen(c):
    log, other = [], Controller(c._target)
    assert not purity(lambda: other["late"], c)
    c.attach(SimpleNamespace(step=lambda io, dt: log.append(dt)))
    assert c.run_until(lambda: len(log) == 30) == 30
    c.attach(None)
    c.count = itertools.count().__next__
    assert c.run_until(lambda: c.count() == 30) == 30
    c.step = lambda: log.append(Controller.step(c))
    assert c.run_until(lambda: len(log) == 60) == 30


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lat", "there is no signal 'lat', at character 1 of the condition(.|\n)*late"),
        ("count", "a condition is a BOOL, and this is INT"),
        ("late AND", "of the condition"),
        ("late", "the condition 'late' was still false after 10s, at scan 100"),
    ],
)
def test_a_text_that_cannot_come_true_says_why(c, text, message):
    with pytest.raises(PlcError, match=message):
        c.run_until(text)
