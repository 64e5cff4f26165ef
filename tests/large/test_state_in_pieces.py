"""Retained state of format 3, in which a save writes only the pieces that have changed."""

import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from plc.core.queue import Backlog
from plc.core.state import capture, stateful
from plc.core.warm_start import warm_start
from plc.frontend import loader
from plc.host.messages import Condition
from plc.host.state_file import StateLayout
from plc.host.store import DamagedState, Store, copy_state, read_copy
from plc.model.diagnostics import PlcError
from plc.model.paged import PagedBytes, patched
from tests.large.images import changing
from tests.large.logger import LOGGER

SAMPLE = Path(__file__).parents[1] / "host" / "samples" / "state-3"
REST = Backlog([], []), Condition(), False


@pytest.fixture(scope="module")
def program():
    return loader.load(LOGGER).program


def retained(program, memory):
    return capture((each for each in stateful(program) if each.retain), memory)


def after_a_kill(folder):
    shutil.rmtree(copy := folder.with_name("copy"), ignore_errors=True)
    copy.mkdir()
    copy_state(folder, copy)
    return read_copy(copy, copy).state.values


def test_each_save_leaves_the_whole_state_also_after_a_failure_or_another_program(program, counter, tmp_path):
    folder, layout, small = tmp_path / "state", StateLayout(program), loader.load(counter).program
    with closing(Store(folder)) as store:
        for number, (plain, paged) in enumerate(changing(random.Random(1), len(program.memory), 24)):
            if number == 6:
                shutil.rmtree(folder)
            elif number == 12:
                store.save(StateLayout(small), small.memory, *REST)
                assert after_a_kill(folder) == retained(small, small.memory)
            elif number == 18:
                with pytest.MonkeyPatch.context() as patch, pytest.raises(PlcError):
                    patch.setattr(store.alarms, "write_unsaved", lambda database: database.execute("fail"))
                    store.save(layout, paged := patched(paged, [(9000, b"lost")]), *REST)
                plain = bytes(paged)
            store.save(layout, paged if number else plain, *REST)
            assert after_a_kill(folder) == retained(program, plain)


def test_a_save_of_one_element_writes_a_few_pages(program, tmp_path):
    layout, memory = StateLayout(program), PagedBytes.of(program.memory)
    with closing(Store(tmp_path)) as store:
        store.save(layout, memory, *REST)
        before = store._database.total_changes
        store.save(layout, patched(memory, [(program.signal("log[50000]").offset, b"\1")]), *REST)
        assert store._database.total_changes - before == 2


def test_the_sample_opens(tmp_path):
    program = loader.load(SAMPLE / "log.st").program
    saved = read_copy(shutil.copytree(SAMPLE, tmp_path / "state"), SAMPLE)
    start = warm_start(program, 0, saved.state, saved.backlog)
    log = program.signal("log").read(start.memory)
    assert {at: n for at, n in enumerate(log) if n} == {n * 7919 % 20_000: n for n in range(1, 41)}
    assert (start.scans, start.dropped) == (40, [])


@pytest.mark.parametrize(
    "damage",
    ["DELETE FROM pieces WHERE id = 9", "UPDATE pieces SET data = zeroblob(4000) WHERE id = 0", "DROP TABLE pieces"],
)
def test_a_damaged_piece_is_found(tmp_path, damage):
    folder = shutil.copytree(SAMPLE, tmp_path / "state")
    with closing(sqlite3.connect(folder / "state.db")) as database, database:
        database.execute(damage)
    with pytest.raises(DamagedState):
        read_copy(folder, folder)
