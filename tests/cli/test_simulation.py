"""The quick ways of `plc sim` are held to the plain ones, which take one scan, one row and one cell at a time."""

import io
import math
import random
import signal
import struct
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache, partial

import pytest

from plc import PlcError
from plc.cli import simulation
from plc.cli.streams import prepare_streams
from plc.core import system_watch
from plc.core import watch as plain_watch
from plc.core.calendar import TimeSetting
from plc.core.change_log import ChangeLog
from plc.core.recording import csv_lines, inputs
from plc.core.recording.trace import CsvTrace, watched
from plc.model.datatypes import NAMED_TYPES, string
from plc.model.program import Signal
from tests.core.rig import engine
from tests.support import eventful
from tests.support.projects import COUNTER

WATCHED = [
    "count",
    "late",
    "hour",
    "ratio",
    "gain",
    "note",
    "delays",
    "busy.slow",
    "busy.quick",
    "busy.drift",
    "busy.fine",
    "busy.text",
    "wait.et",
]
CELLS = {
    "switch": ["0", "1", "true", "1"],
    "gain": ["0", "7", "-3", "60", " 8"],
    "level": ["1.5", "-0", "30", "1e-7", "2E3", '"2,5"'],
    "delays.1": ["4", "2s"],
    "note": ["=a", '"b,c"', "\x1b[2J"],
    "panel": ["up", "other", "0"],
    "# remark": ["5", "so far"],
}


@cache
def compiled():
    return engine(eventful.PROJECT, busy=eventful.SOURCE)


def random_table(chance, scans):
    names = chance.sample(sorted(CELLS), chance.randrange(2, len(CELLS) + 1))
    gaps = chance.choice([[1], [2, 3], [0, 1, 40], [2, 1100]])
    lines, scan = [",".join(["scan", *names])], 1
    while scan < scans + 5:
        lines.append(",".join([str(scan), *(chance.choice(["", *CELLS[name]]) for name in names)]))
        scan += chance.choice(gaps)
    return "\n".join(lines)


def printed(monkeypatch, code, path, scans, watch, is_quick):
    """Both streams in one, as a terminal shows them."""
    monkeypatch.setattr(simulation, "runs_by_itself", lambda core: is_quick)
    monkeypatch.setattr(simulation, "_FEWEST_CALLS_FOR_A_WATCH", 1000)
    monkeypatch.setattr(simulation, "_CELLS_THAT_TELL", 20)  # a shorter run starts its watch in some later scan
    monkeypatch.setattr(simulation, "_FEWEST_CELLS_FOR_A_WATCH", 0)
    monkeypatch.setattr(csv_lines, "_CELLS_BEFORE_COMPILING", 100)
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
        prepare_streams()
        rows, start = inputs.read_inputs(path, code.program.interface), (eventful.START_TIME, eventful.ZONE)
        try:
            simulation.Simulation(code, 0, TimeSetting.read(*start), rows, path).run(
                scans, watched(code.program, watch)
            )
        except PlcError as error:
            print("error:", error)
    return output.getvalue().split("\n")


@pytest.mark.parametrize("seed", range(16))
def test_a_watched_run_prints_what_single_scans_print(monkeypatch, tmp_path, seed):
    chance, path = random.Random(seed), tmp_path / "in.csv"
    scans = chance.choice([700, 2500])
    path.write_text(random_table(chance, scans))
    watch = ",".join(chance.sample(WATCHED, chance.randrange(1, 6)))
    quick, plain = (printed(monkeypatch, compiled(), path, scans, watch, is_quick) for is_quick in (True, False))
    assert quick == plain


@pytest.mark.parametrize(
    ("table", "last_line"),
    [
        ("scan,switch\n3,1\n", "began to fail"),
        ("scan,switch\n3,1\n400,0\n", "began to fail"),
        ("scan,panel,gain\n5,up,\n5,,70\n", "'small' failed in scan 6"),
        ("scan,passes,gain\n5,,1\n900,2000000000,2\n", "spent the loop budget in scan 900"),
        ("scan,panel\n" + "50,up\n" * 40, "the row for scan 50 is refused"),
        ("scan,gain\n" + "50,1\n" * 4097, "the row for scan 50 is refused"),
        ("scan,gain\n599,1\n600,2\n601,3\n602,70\n", "'small' failed in scan 602"),
    ],
    ids=[
        "chatter",
        "a held-back warning",
        "a write behind a press",
        "fault",
        "many presses",
        "many rows",
        "rows at a change of the clocks",
    ],
)
def test_warnings_and_errors_come_at_the_same_scans(monkeypatch, tmp_path, table, last_line):
    (path := tmp_path / "in.csv").write_text(table)
    quick, plain = (printed(monkeypatch, compiled(), path, 2000, "busy.quick,gain", each) for each in (True, False))
    assert quick == plain
    assert last_line in [line for line in plain if line.startswith(("error", "warning"))][-1]


@pytest.mark.parametrize("own_check", ["", eventful.SYSTEM_CHECK], ids=["", "with a check of its own"])
def test_a_system_prints_the_same_too(monkeypatch, tmp_path, own_check):
    code, path = eventful.system_engine(eventful.SYSTEM + own_check), tmp_path / "in.csv"
    monkeypatch.setattr(system_watch, "_SCANS_BEFORE_A_STRETCH", 5)
    monkeypatch.setattr(plain_watch, "_SCANS_BEFORE_SKIPPING", 5)
    for table, watch in [
        ("scan,b.go,c.go,c.delay\n3,1,,\n40,,1,70s\n", "b.done,c.done,a.hour"),
        ("scan,a.switch,a.panel,b.go\n3,1,up,1\n4,0,,\n1200,1,up,0\n", "a.count,failing.tens,b.wait.et,a.busy.text"),
        ("scan,failing.n\n7,100\n1400,1\n", "failing.tens"),
    ]:
        path.write_text(table)
        quick, plain = (printed(monkeypatch, code, path, 1500, watch, each) for each in (True, False))
        assert quick == plain
        assert any("failing is in FAULT" in line for line in plain)


def random_bytes(chance, datatype):
    if datatype.name == "REAL" and chance.random() < 0.9:
        size = chance.choice([chance.random() * 10, 1, round(chance.random() * 10, chance.randrange(7))])
        bits = int.from_bytes(struct.pack("<f", size * 10.0 ** chance.randrange(-6, 8)), "little")
        return max(0, bits + chance.choice([0, 0, 1, -1, 1 << 31])).to_bytes(4, "little")
    if datatype.is_date:
        return datatype.pack(0 if datatype.name == "DATE" else chance.randrange(86_400) * 10**9)
    if datatype.name.startswith("STRING"):
        return datatype.pack("".join(chance.choices('a,"%s\n\r=é ', k=chance.randrange(4))))
    ends = [0, 1, -1, 1 << 8 * datatype.width - 1, chance.getrandbits(64), chance.randrange(-999, 999) * 10**4]
    return (chance.choice(ends) % (1 << 8 * datatype.width)).to_bytes(datatype.width, "little")


@pytest.mark.parametrize("element", [*NAMED_TYPES.values(), string(6)], ids=str)
def test_lines_in_bulk_are_those_written_one_by_one(monkeypatch, element):
    chance, count = random.Random(1), 200 if element.name == "REAL" else 3
    signals = [Signal("one", element, 33), Signal("many", element.array(count), 48)]
    memory, plain, bulk = bytearray(48 + 8 * count), io.StringIO(), ["scan,one,many\n"]
    trace = CsvTrace(plain, [(each.name, each) for each in signals])
    log = ChangeLog(memory, [range(each.offset, each.offset + each.type.size) for each in signals], 10**6)
    lines = csv_lines.CsvLines(log, signals)
    for scan in range(1, 101):
        memory[:8] = scan.to_bytes(8, "little")
        for each in signals:
            data = b"".join(random_bytes(chance, element) for _ in range(each.type.length))
            memory[each.offset : each.offset + len(data)] = data
        memory[33] |= scan == 1
        trace.add(scan, 0, memory)
        log.look()
        if scan in (5, 50, 100):
            monkeypatch.setattr(csv_lines, "_CELLS_BEFORE_COMPILING", math.inf if scan == 5 else 0)
            bulk.append(lines.text(log.take()))
    assert "".join(bulk).split("\n") == plain.getvalue().split("\n")


def test_a_table_read_by_column_is_the_one_read_by_row(monkeypatch, tmp_path):
    def outcome():
        warnings = []
        try:
            rows = inputs.read_inputs(path, compiled().program.interface, warnings.append)
            return repr(list(rows)), warnings
        except PlcError as error:
            return str(error), warnings

    def compare():
        by_column = outcome()
        with monkeypatch.context() as patch:
            patch.setattr(inputs._Table, "_plain_rows", lambda _: None)
            assert by_column == outcome()

    chance, path = random.Random(1), tmp_path / "in.csv"
    odd = ["", "0", "101", "-101", "1e39", "1.000", "1,5", "x", '"a\n3,1"', "+2", "1 000", " ", "\n", ",", "1e2", "٣"]
    for cell in odd:
        for name in ("gain", "level"):
            path.write_text(f"scan,{name}\n1,3\n2,{cell}\n3,-4\n", encoding="utf-8")
            compare()
    for _ in range(200):
        cells = random_table(chance, 8).replace("# remark", chance.choice(["# remark", "remarks", ""])).split(",")
        cells[chance.randrange(len(cells))] += chance.choice(odd) * (chance.random() < 0.5)
        cells[chance.randrange(len(cells) // 2, len(cells))] = chance.choice(odd)
        path.write_text(chance.choice(",,;").join(cells), encoding="utf-8")
        compare()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
@pytest.mark.parametrize(("watch", "code"), [("count", 130), ("ticks", 1)], ids=["ctrl-c", "closed pipe"])
def test_an_endless_run_can_be_ended(tmp_path, watch, code):
    never_idle = "blocks:\n  dice: {type: RANDOM, max: 6}\n"
    (tmp_path / "project.yaml").write_text(COUNTER.replace("blocks:\n", never_idle))
    (tmp_path / "in.csv").write_text("scan,panel.up\n500,1\n")
    flags = ["--scans", str(10**15), "--watch", watch, "--inputs", tmp_path / "in.csv"]
    command = [sys.executable, "-um", "plc", "sim", tmp_path, *flags]
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores Ctrl-C
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=as_in_a_terminal) as run:
        try:
            lines = [run.stdout.readline() for _ in range(3)]
            assert all(lines)
            if code == 130:
                assert lines[2] == b"500,1\n"  # a lone row does not wait for others
                run.send_signal(signal.SIGINT)
            else:
                run.stdout.close()
            assert run.wait(30) == code
        finally:
            run.kill()
