import hashlib
import math
from datetime import datetime
from pathlib import Path

import pytest

from plc import Controller
from plc.client.local_target import LocalTarget
from plc.core.carry_over import plan_carry_over
from plc.core.engine import Engine
from plc.core.recording.file import Recording
from plc.core.recording.replay import Replay
from plc.core.state import carry_over
from plc.frontend import loader
from plc.model.datatypes import SCALARS, Kind
from plc.model.diagnostics import ProjectError
from plc.model.sources import Sources
from plc.model.values import to_public


def build(settings, csv=None, cycle="1s"):
    files = {"project.yaml": f"cycle: {cycle}\ninputs:\n  x: {{{settings}}}\noutputs: {{seen: x}}".encode()}
    files |= {} if csv is None else {"x.csv": csv if isinstance(csv, bytes) else csv.encode()}
    return loader.build(Sources("project.yaml", files=files))


def trace(settings, scans, csv=None, seed=0):
    """What the logic sees in each scan. The native code and the interpreter must agree."""
    built, seen = build(settings, csv), []
    native, plain = (Engine(built, interpreted).machine(seed) for interpreted in (False, True))
    signal = built.program.signal("seen")
    for _ in range(scans):
        native.run(1)
        plain.run(1)
        assert native.memory == plain.memory
        seen.append(to_public(signal.read(native.memory), signal.type))
    return seen


def problem(settings, csv=None):
    with pytest.raises(ProjectError) as raised:
        build(settings, csv)
    [found] = raised.value.problems
    return found


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("type: REAL, simulate: {sine: [220, 240], period: 4s}", [240, 230, 220, 230, 240]),
        ("type: INT, simulate: {sine: [100, -100], period: 12s}", [-50, -87, -100, -87, -50, 0]),
        ("type: UINT, min: 10, max: 20, simulate: {sine: , period: 4s, phase: 90}", [15, 10, 15, 20]),
        ("type: INT, size: 3, simulate: {sine: [-2, 2], period: 12s, phase: [0, 120, -120]}", [[1, 1, -2]]),
        ("type: REAL, simulate: {ramp: [0, 10], period: 4s}", [2.5, 5, 7.5, 0, 2.5]),
        ("type: SINT, simulate: {ramp: [1, -1], period: 6s}", [1, 0, 0, -1, -1, 1]),
        ("type: INT, simulate: {ramp: [0, 48], period: 49s}", [*range(1, 49), 0]),
        ("type: TIME, simulate: {square: [1s, 2s], period: 2s}", [2000, 1000]),
        ("type: BOOL, simulate: {square: , period: 4s}", [False, True, True, False]),
        ("type: INT, simulate: {square: [0, 5], period: 4s, duty: 25%}", [0, 0, 5, 0]),
        ("type: STRING, length: 4, simulate: {square: [off, on], period: 2s}", ["on", "off"]),
        (
            "type: BOOL, size: 2, simulate: {square: [0, 1], period: 2s, phase: [0, 180]}",
            [[True, False], [False, True]],
        ),
        ("type: INT, simulate: {count: [1, 3]}", [1, 2, 3, 1]),
        ("type: INT, simulate: {count: [9, 0], step: 4, period: 2s}", [9, 5, 5, 1, 1, 9]),
        ("type: REAL, simulate: {count: [0, 0.3], step: 0.1}", [0, 0.1, 0.2, 0.3, 0]),
        ("type: BOOL, simulate: {count: 1}", [False, True, False]),
        ("type: USINT, default: 250, simulate: {count: 3, period: 1s}", [253, 0, 3]),
        ("type: INT, min: 1, max: 3, default: 2, simulate: {count: -1}", [2, 1, 3, 2]),
        ("type: LREAL, size: 2, default: [1, 2], simulate: {count: 0.5, period: 1s}", [[1.5, 2.5], [2, 3]]),
        ("type: REAL, min: 0, max: 360, default: 90, simulate: {count: -100}", [90, 350, 250]),
        ("type: REAL, max: 2, simulate: {count: 1.5}", [0, 1.5, 2]),
    ],
)
def test_an_input_moves_as_it_is_told(settings, expected):
    assert trace(settings, len(expected)) == expected


@pytest.mark.parametrize("name", SCALARS)
def test_every_type_moves_over_its_whole_range(name):
    datatype = SCALARS[name]
    low, high = (-3e38, 3e38) if datatype.kind is Kind.REAL else (datatype.minimum, datatype.maximum)
    low, high, unit = (-(10**18), 10**18, "ns") if datatype.kind is Kind.TIME else (low, high, "")
    shapes = ("sine", "ramp", "square", "noise")
    lines = [
        f"  {each}: {{type: {name}, simulate: {{{each}: [{low}{unit}, {high}{unit}], period: 20ms}}}}"
        for each in shapes
    ]
    built = loader.build(
        Sources("project.yaml", files={"project.yaml": "\n".join(["cycle: 1ms\ninputs:", *lines]).encode()})
    )
    machine, seen = Engine(built).machine(1), {each: [] for each in shapes}
    for _ in range(1000):
        machine.run(1)
        for each in shapes:
            seen[each].append((built.program.signal(each).read(machine.memory) - low) / (high - low))
    for each, shares in seen.items():
        assert -1e-6 < min(shares) < 0.15 and 0.85 < max(shares) < 1 + 1e-6, each


def test_noise_follows_the_seed_and_is_even():
    settings = "type: USINT, size: 600, simulate: {noise: [1, 6], period: 2s}"
    first, second, third = trace(settings, 3, seed=1)
    assert first != second == third
    assert first == trace(settings, 1, seed=1)[0] != trace(settings, 1, seed=2)[0]
    assert all(70 < first.count(face) < 130 for face in range(1, 7))


SINE = "type: REAL, simulate: {sine: [220, 240], period: 4s}"


def test_an_input_has_its_first_value_before_the_first_scan():
    assert [Controller(LocalTarget(Engine(build(each)), 0))["x"] for each in (SINE, SINE + ", default: 1")] == [230, 1]


def test_a_write_ends_it_and_a_force_or_a_quality_does_not():
    c = Controller(LocalTarget(Engine(build(SINE)), 0))
    moving = c.snapshot()
    c.force("x", 5)
    c.step()
    assert c["seen"] == 5
    c.release("x")
    c.set_quality("x", "bad")
    c.step()
    assert (c["seen"], c.quality("seen")) == (220, "bad")
    c["x"] = 220
    c.step()
    assert (c["seen"], c.quality("seen")) == (220, "good")
    c.restore(moving)
    c.step()
    assert c["seen"] == 240


def test_a_written_input_stays_so_in_an_online_change_and_if_it_is_retained():
    old, new = build(SINE), build(SINE + ", retain: true")
    assert [each.program.signal("x$written").retain for each in (old, new)] == [False, True]
    target, machine = LocalTarget(Engine(old), 0), Engine(new).machine(0)
    Controller(target)["x"] = 1
    before = bytearray(old.program.memory)
    for name in ("x", "x$written"):
        signal = old.program.signal(name)
        before[signal.offset : signal.offset + signal.type.size] = signal.type.pack(target.read(signal))
    carry_over(plan_carry_over(old.program, new.program).moves, before, machine.memory)
    machine.run(1)
    assert new.program.signal("seen").read(machine.memory) == 1


def test_a_wrapper_moves_the_inputs_of_structured_text_and_its_recording_stands_alone(tmp_path):
    (tmp_path / "main.st").write_text("""PROGRAM main
      VAR level AT %IW0 : INT; same AT %IW0 : INT; flow : REAL; total : REAL; END_VAR
      total := total + flow;
    END_PROGRAM""")
    (tmp_path / "flow.csv").write_text("1.5\n2\n")
    (tmp_path / "project.yaml").write_text(
        "program: main.st\ninputs:\n  level: {simulate: {noise: [10, 99]}}\n  flow: {simulate: {replay: flow.csv}}"
    )
    c = Controller.load(tmp_path, seed=3)
    c.step(3)
    assert (c["total"], 10 <= c["level"] <= 99) == (5, True)
    c["same"] = 7
    c.step(2)
    assert c["level"] == 7
    c.save_recording(tmp_path / "run.jsonl")
    (tmp_path / "flow.csv").unlink()
    recording = Recording(tmp_path / "run.jsonl")
    replay = Replay(recording.header, recording)
    replay.run()
    assert replay.verdict.memory == 1


@pytest.mark.parametrize(
    ("more", "csv", "expected"),
    [
        ("", "1\n2\n3\n", [1, 2, 3, 1]),
        (", period: 2s", "Voltage\n1,5\n2\n", [1.5, 2, 2, 1.5]),
        (", repeat: false", "Log of Monday\n\nx\n1\n2\n", [1, 2, 2]),
        ("", "time,x\n0,1\n2,5\n3,7\n", [1, 5, 7, 1, 1, 5]),
        ("", "time,value\n2s,5\n", [0, 5, 5, 5]),
        ("", "Time (ms),other,X [V]\n0,9,1\n2000,9,\n3000,9,3\n", [1, 1, 3]),
        ("", "t_min;level\n0;1\n0,05;2,5\n", [1, 1, 2.5]),
        ("", "time,x\nms,V\n0,1\n2000,2\n", [1, 2]),
        ("", "timestamp,x\n1774749599,1\n1774749601,2\n", [1, 2]),
        ("", "timestamp (d),x\n46094.9999768519,1\n46095,2\n", [1, 2]),
        ("", 't,x\n2026/1/1 0:00:00,\n2026/1/1 0:00:02,"1,234.5"\n', [0, 1234.5]),
        ("", "scan,x\n1,4\n3,6\n", [4, 4, 6, 6, 4]),
        ("", "timestamp,x\n2026-03-29T01:59:59+01:00,1\n2026-03-29T03:00:01+02:00,2\n", [1, 2, 2, 1]),
        ("", "Время\tx\n31.12.2025 23:59:58\t1\n01.01.2026 0:00:00\t2\n".encode("utf-16"), [1, 2]),
        ("", "Date,Time,x\n2026-01-01,23:59:58,1\n2026-01-02,00:00:00,2\n", [1, 2]),
        ("", "x,time\r\n1,14:30:00\r\n,\r\n2,14:30:02\r\n", [1, 2]),
        (", column: Flow rate", 'sep=;\n"a";"Flow rate"\n1;"1 234,5"\n', [1234.5]),
    ],
)
def test_a_file_is_replayed(more, csv, expected):
    assert trace(f"type: REAL, simulate: {{replay: x.csv{more}}}", len(expected), csv) == expected


@pytest.mark.parametrize(
    ("declared", "csv", "expected"),
    [
        ("type: BOOL", "x\nTRUE\n0\n", [True, False]),
        ("type: STRING, length: 8", 'x,y\n"a, b",1\nход,2\n', ["a, b", "ход"]),
        ("type: DT", "scan,x\n1,2026-01-01 10:00\n", [datetime(2026, 1, 1, 10)]),
        ("type: INT, size: 2", "x[1],x[0]\n1,2\n,4\n", [[2, 1], [4, 1]]),
        ("type: INT, size: 2", "scan,x\n1,1 2\n", [[1, 2]]),
    ],
)
def test_a_file_may_hold_any_type(declared, csv, expected):
    assert trace(f"{declared}, simulate: {{replay: x.csv}}", len(expected), csv) == expected


def test_every_row_of_a_long_file_comes_at_its_time():
    csv = "time,x\n" + "".join(f"{row * row},{row}\n" for row in range(37))
    assert trace("type: INT, simulate: {replay: x.csv}", 1300, csv) == [math.isqrt(t) for t in range(1, 1301)]


@pytest.mark.parametrize(
    ("settings", "code", "said"),
    [
        ("type: INT, simulate: sine", "E203", "{sine: [220, 240], period: 10s}"),
        ("type: INT, simulate: {sinus: [0, 1], period: 4s}", "E201", "Did you mean 'sine'?"),
        ("type: INT, simulate: {sine: [0, 1], noise: [0, 1]}", "E202", "exactly one of"),
        ("type: INT, simulate: {sine: [0, 1]}", "E202", "'period' is missing"),
        ("type: INT, simulate: {sine: [0, 1], period: 1s}", "E205", "two scans or more"),
        ("type: INT, simulate: {sine: 5, period: 4s}", "E205", "the two values"),
        ("type: REAL, simulate: {noise: [0, inf]}", "E205", "the two values"),
        ("type: USINT, simulate: {noise: [0, 300]}", "E205", "outside the range of USINT"),
        ("type: INT, max: 5, simulate: {noise: [0, 6]}", "E205", "outside 'min' and 'max'"),
        ("type: INT, simulate: {noise: [0, 6], duty: 0.5}", "E201", "unknown key 'duty'"),
        ("type: INT, simulate: {square: [0, 6], period: 4s, duty: 50}", "E205", "25%"),
        ("type: INT, simulate: {count: 0}", "E205", "the step is 0"),
        ("type: DT, simulate: {count: 1}", "E304", "gives numbers"),
        ("type: INT, simulate: {replay: none.csv}", "E106", "none.csv"),
    ],
)
def test_a_mistake_names_its_cause(settings, code, said):
    found = problem(settings)
    assert (found.code, said in f"{found.message} {found.suggestion}") == (code, True), found


@pytest.mark.parametrize(
    ("csv", "line", "said"),
    [
        ("", 1, "no values"),
        ("0,1\n1,2\n", 1, "no header"),
        ("time,a,b\n0,1,2\n", 1, "no column 'x'"),
        ("x,X\n1,2\n", 1, "twice"),
        ("time,x\n0,1\n1,high\n", 3, "'high' is not a number"),
        ("time,x\n0,1\n1,101\n", 3, "outside 'min' and 'max'"),
        ("time,x\n0,1,5\n", 2, "a decimal comma needs quotes"),
        ("time,x\n2,1\n1,1\n", 3, "sort the rows"),
        ("time,x\n10:00:05,1\n10:00:03,1\n", 3, "sort the rows, or add the dates"),
        ("timestamp,x\n46094.5,1\n", 2, "'timestamp (s)' or 'timestamp (d)'"),
        ("time,x\n,1\n", 2, "is not a time"),
        ("time,x\n01/02/2026 10:00,1\n", 2, "such as 90s"),
        ("x\n" + "1\n" * 300_000, 200_000, "limit of 200,000 rows"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_mistake_in_the_file_names_its_line(csv, line, said):
    found = problem("type: REAL, max: 100, simulate: {replay: x.csv}", csv)
    assert (found.position.file, found.position.line) == ("x.csv", line)
    assert said in found.message


def test_a_time_of_day_that_passes_midnight_is_in_the_next_day():
    settings = "type: INT, simulate: {replay: x.csv, repeat: false}"
    logs = ("Time,x\n23:59:57,1\n00:00:00,2\n00:00:01,3\n", "time,x\n0,1\n3,2\n4,3\n")
    assert trace(settings, 5, logs[0]) == trace(settings, 5, logs[1]) == [1, 1, 2, 3, 3]
    c = Controller(LocalTarget(Engine(build(settings, "time,x\n20:00,1\n08:00,2\n20:00,3\n0:00,4\n", "10s")), 0))
    seen = []
    for _ in range(8):
        c.run_for("30m")
        seen.append(c["x"])
        c.run_for("3h30m")
    assert seen == [1, 1, 1, 2, 2, 2, 3, 4]


def test_the_stored_sample_keeps_its_meaning():
    """Recordings hold only the seed, so the noise must stay as it is."""
    c = Controller.load(Path(__file__).parent / "samples" / "format1" / "simulated.yaml")
    c.step()
    assert [c[name] for name in ("wave", "saw", "pulse", "parts", "volts")] == [0, 1, True, 10, 231.5]
    state = int.from_bytes(hashlib.sha256(b"0:dice$seed").digest()[:8], "little")
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        state = (state ^ state >> shift) * factor % 2**64
    assert c["dice"] == 1 + state % 1000
