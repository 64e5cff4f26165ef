"""A watch is held to a core that is stepped one scan at a time."""

import itertools
import random
import time

import pytest

from plc.core.calendar import TimeSetting
from plc.core.change_log import ChangeLog
from plc.core.requests import ControllerFault
from plc.core.watch import Watch
from tests.core.rig import Rig, engine
from tests.support import eventful

NAMES = ["late", "count", "hour", "busy.slow", "busy.text", "busy.drift", "wait.et", "gain", "delays", "$scans"]


@pytest.fixture(scope="module", params=[False, True], ids=["native", "interpreted"])
def compiled(request):
    return engine(eventful.PROJECT, request.param, busy=eventful.SOURCE), *((1, 10) if request.param else (8, 200))


def spans(rig, names):
    return [range(each.offset, each.offset + each.type.size) for each in map(rig.program.signal, names)]


def picked(memory, spans):
    return [bytes(memory[each.start : each.stop]) for each in spans]


def step_plainly(rig, scans, stops, noted):
    memory, rows = rig.core.machine.memory, []
    for _ in range(scans):
        before = bytes(memory)
        rig.core.step(1)
        if picked(memory, noted) != picked(before, noted):
            rows.append((rig.core.machine.scans, picked(memory, noted)))
        if picked(memory, stops) != picked(before, stops):
            break
    return rows


def taken_rows(log):
    data = log.take()
    rows = (data[start : start + log.row_size] for start in range(0, len(data), log.row_size))
    places = [range(log.position(span), log.position(span) + len(span)) for span in log.spans]
    return [(int.from_bytes(row[:8], "little"), picked(row, places)) for row in rows]


def test_it_stops_and_logs_where_single_scans_show_a_change(compiled):
    code, seeds, most_scans = compiled
    for seed in range(seeds):
        chance, rigs = random.Random(seed), [Rig(code, stops_on_fault=False) for _ in "ab"]
        watched, plain = rigs
        stops, noted = (spans(plain, chance.sample(names, chance.randrange(4))) for names in (NAMES[:5], NAMES))
        for rig in rigs:
            rig.core.set_time(TimeSetting.read(eventful.START_TIME, eventful.ZONE))
        watch = Watch(watched.core, code, lambda: 0.0, stops, noted)
        for _ in range(20):
            values = {"switch": chance.random() < 0.7, "level": chance.randrange(50), "panel.up": chance.random() < 0.5}
            forced, scans = chance.choice([None, None, 5]), chance.randrange(most_scans)
            for rig in rigs:
                rig.send(values)
                rig.force("passes", forced)
            watch.step(scans)
            assert taken_rows(watch.changes) == step_plainly(plain, scans, stops, noted)
            assert watched.core.machine.memory == plain.core.machine.memory
        assert repr(watched.events) == repr(plain.events)


@pytest.mark.parametrize("clock", [lambda: 0.0, itertools.count().__next__], ids=["quick", "slow"])
def test_a_scan_that_fails_is_undone_and_the_rows_before_it_stay(clock):
    code = engine("program: main.st", main=eventful.FAILING)
    rig, rows = Rig(code), []
    watch = Watch(rig.core, code, clock, (), spans(rig, ["tens"]))
    with pytest.raises(ControllerFault, match="in scan 345"):
        while True:
            watch.step(1000)
            rows += taken_rows(watch.changes)
    assert [scan for scan, _ in rows + taken_rows(watch.changes)] == list(range(10, 345, 10))
    assert (rig["n"], rig["tens"], rig.core.mode.name) == (344, 34, "FAULT")


def test_a_full_log_stops_it_and_loses_no_row():
    code = engine("program: main.st", main="PROGRAM main VAR n : DINT; END_VAR n := n + 1; END_PROGRAM")
    rig, batches = Rig(code), []
    watch = Watch(rig.core, code, time.monotonic, (), spans(rig, ["n"]))
    while rig["n"] < 20_000:
        watch.step(20_000 - rig["n"])
        batches.append([scan for scan, _ in taken_rows(watch.changes)])
    assert len(batches) > 1
    assert list(itertools.chain(*batches)) == list(range(1, 20_001))


def test_a_log_sees_just_its_own_bytes_wherever_they_lie():
    chance = random.Random(1)
    for _ in range(300):
        memory = bytearray(chance.randrange(40, 300, 8))
        starts = [chance.randrange(32, len(memory)) for _ in range(chance.randrange(1, 5))]
        own = [range(start, min(len(memory), start + chance.choice([1, 2, 8, 70]))) for start in starts]
        log = ChangeLog(memory, own)
        for at in chance.sample(range(8, len(memory)), 20):
            memory[at] += 1
            log.look()
            assert taken_rows(log) == [(0, picked(memory, own))] * any(at in each for each in own)
