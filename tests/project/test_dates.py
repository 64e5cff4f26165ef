from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import pytest

from plc import Controller, PlcError
from plc.client.local_target import LocalTarget
from plc.core.engine import Engine
from plc.model.datatypes import DATE, DT, TOD
from plc.model.values import format_value, from_public
from tests.project.building import build, controller, problems

DATES = """
parameters:
  night: {type: TOD, default: "22:00"}
inputs:
  stamp: {type: DT, default: 2026-03-29 01:59:30}
  day: {type: DATE, default: D#2024-02-28}
  start: {type: TOD, default: 06:30, min: "05:00", max: "23:30"}
  holidays: {type: DATE, size: 2, default: [2026-01-01, 2026-03-29]}
  keep: BOOL
macros:
  Within:
    inputs: {at: TOD, low: {type: TOD, default: "01:00"}}
    blocks: {test: {type: LE, in: [low, at, night]}}
    outputs: {out: test}
blocks:
  clock: {type: TO_TOD, in: stamp}
  today: {type: TO_DATE, in: stamp}
  within: {type: Within, at: clock}
  after: {type: GT, in: [stamp, day, "2024-01-01T00:00"]}
  joined: {type: ADD, in: [day, start, 1d]}
  wrapped: {type: ADD, in: [start, 20h]}
  earlier: {type: SUB, in: [start, 7h]}
  since: {type: SUB, in: [stamp, DT#2026-03-29-00:00:00]}
  seconds: {type: TO_UDINT, in: stamp}
  held: {type: MEMORY, in: stamp, write: keep, initial: 2000-01-01}
  holiday: {type: ARRAY_FIND, in: holidays, value: today}
outputs:
  midnight: {from: day, type: DT}
"""


@pytest.fixture(scope="module", params=[False, True], ids=["native", "interpreter"])
def engine(request):
    return Engine(build(DATES), request.param)


@pytest.fixture
def c(engine):
    made = Controller(LocalTarget(engine, 0))
    made.step()
    return made


def test_dates_read_as_pythons_own(c):
    assert (c["stamp"], c["day"], c["start"]) == (datetime(2026, 3, 29, 1, 59, 30), date(2024, 2, 28), time(6, 30))
    assert (c["holidays"], c["midnight"]) == ([date(2026, 1, 1), date(2026, 3, 29)], datetime(2024, 2, 28))


def test_blocks_work_on_dates(c):
    assert (c["clock.out"], c["today.out"]) == (time(1, 59, 30), date(2026, 3, 29))
    assert (c["within.out"], c["after.out"], c["holiday.out"]) == (True, True, 1)
    assert c["joined.out"] == datetime(2024, 2, 29, 6, 30)
    assert (c["wrapped.out"], c["earlier.out"], c["since.out"]) == (time(2, 30), time(23, 30), 7_170_000)
    assert c["seconds.out"] == datetime(2026, 3, 29, 1, 59, 30, tzinfo=UTC).timestamp()
    assert c["held.out"] == datetime(2000, 1, 1)
    c.write({"keep": True, "stamp": "1969-12-31T22:00:01"})
    assert (c["held.out"], c["today.out"]) == (datetime(1969, 12, 31, 22, 0, 1), date(1969, 12, 31))
    assert (c["within.out"], c["after.out"]) == (False, False)


@pytest.mark.parametrize(
    ("name", "given", "read"),
    [
        ("stamp", datetime(2030, 1, 2, 3, 4, 5, 678901), datetime(2030, 1, 2, 3, 4, 5, 678901)),
        ("stamp", date(2030, 1, 2), datetime(2030, 1, 2)),
        ("stamp", " 2030-01-02t03:04:05,5 ", datetime(2030, 1, 2, 3, 4, 5, 500000)),
        ("stamp", "DATE_AND_TIME#2030-1-2-3:04:05", datetime(2030, 1, 2, 3, 4, 5)),
        ("stamp", 86_400_000, datetime(1970, 1, 2)),
        ("day", datetime(2030, 1, 2), date(2030, 1, 2)),
        ("day", "2030-01-02 00:00:00", date(2030, 1, 2)),
        ("start", time(7, 15), time(7, 15)),
        ("start", "7:15", time(7, 15)),
        ("start", timedelta(hours=8), time(8)),
        ("holidays", "2030-01-02, 2031-01-02", [date(2030, 1, 2), date(2031, 1, 2)]),
    ],
)
def test_a_date_is_written_in_many_ways(c, name, given, read):
    c[name] = given
    assert c[name] == read


@pytest.mark.parametrize(
    ("name", "given", "said"),
    [
        ("stamp", "2026", "write it like 2026-03-29T02:00:00"),
        ("stamp", "29.03.2026", "write it like"),
        ("stamp", "2026-02-30", "no such date"),
        ("stamp", "2026-03-29T02:00:00+01:00", "has a time zone"),
        ("stamp", datetime(2026, 1, 1, tzinfo=UTC), "has a time zone"),
        ("stamp", "2300-01-01", "1677-09-22 to 2262-04-11"),
        ("stamp", time(2), "not a value of type DT"),
        ("stamp", True, "not a value of type DT"),
        ("day", "2026-03-29T02:00", "a DATE cannot hold"),
        ("start", "24:00", "no such time of day"),
        ("start", -1, "from 00:00 to before 24:00"),
        ("start", "04:00", "04:00:00 is out of range: 'start' takes 05:00:00 to 23:30:00"),
    ],
)
def test_what_is_no_date_is_refused(c, name, given, said):
    with pytest.raises(PlcError, match=said):
        c[name] = given


@pytest.mark.parametrize(
    ("datatype", "text"),
    [
        (DT, "1677-09-22T00:00:00.000000001"),
        (DT, "2026-03-29T02:00:00.250"),
        (TOD, "23:59:59.000100"),
        (DATE, "1969-01-01"),
    ],
)
def test_a_date_keeps_its_text(datatype, text):
    assert format_value(from_public(text, datatype), datatype) == text


def test_a_parameter_takes_a_date_object(tmp_path):
    (tmp_path / "project.yaml").write_text("parameters: {p: {type: DT, default: 2000-01-01}}\noutputs: {x: p}")
    c = Controller.load(tmp_path, parameters={"p": datetime(2026, 5, 6, 7, 8)})
    c.step()
    assert c["x"] == datetime(2026, 5, 6, 7, 8)


def test_the_dates_of_an_included_block_fit_both_dates_and_times(tmp_path):
    (tmp_path / "later.st").write_text(
        "FUNCTION Later : DT VAR_INPUT in : DT; END_VAR Later := in + T#1h; END_FUNCTION"
    )
    (tmp_path / "project.yaml").write_text("""
include: later.st
inputs: {stamp: {type: DT, default: 2026-01-01}, old: {type: TIME, default: 1s}}
blocks:
  new: {type: Later, in: stamp}
  fixed: {type: Later, in: 2026-05-01}
  as_before: {type: Later, in: old}
  gap: {type: SUB, in: [new, stamp]}
outputs: {new: {from: new, type: DT}, fixed: {from: fixed, type: DT}, as_before: as_before, gap: gap}
""")
    c = Controller.load(tmp_path)
    c.step()
    assert (c["new"], c["fixed"]) == (datetime(2026, 1, 1, 1), datetime(2026, 5, 1, 1))
    assert (c["as_before"], c["gap"]) == (3_601_000, 3_600_000)


def test_a_date_is_forced_and_restored():
    c = controller("inputs: {day: DATE}\noutputs: {echo: day}")
    snapshot = c.snapshot()
    c.force("day", date(2026, 1, 1))
    c.step()
    assert c["echo"] == date(2026, 1, 1)
    c.restore(snapshot)
    assert c["day"] == date(1970, 1, 1)


INPUTS = "inputs: {d: DT, t: TOD, span: TIME}\n"


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("inputs: {t: {type: TOD, default: 2h}}", "E205", "write it like 02:00"),
        ("inputs: {t: datetime}", "E206", "Did you mean 'DT'?"),
        (INPUTS + "blocks: {x: {type: ADD, in: [d, d]}}", "E308", "ADD cannot take DT and DT"),
        (INPUTS + "blocks: {x: {type: ADD, in: [d, 5]}}", "E205", "write it with a unit"),
        (INPUTS + "blocks: {x: {type: SUB, in: [span, d]}}", "E308", "SUB cannot take TIME and DT"),
        (INPUTS + "blocks: {x: {type: ABS, in: d}}", "E308", "takes ANY_MAGNITUDE, not DT"),
        (INPUTS + "blocks: {x: {type: GT, in: [d, t]}}", "E308", "mix DT and TOD"),
        (INPUTS + "blocks: {x: {type: GT, in: [t, 25:00]}}", "E205", "no such time of day"),
        (INPUTS + "blocks: {x: {type: GT, in: [t, 6]}}", "E205", "write it like 02:00"),
        (INPUTS + "blocks: {x: {type: TON, in: true, pt: t}}", "E304", "TO_TIME"),
        ("blocks: {x: {type: DAILY, at: 2h}}", "E304", "Write it like 02:00"),
        ('blocks: {x: {type: DAILY, at: "2 pm"}}', "E208", "02:00"),
        ('blocks: {x: {type: DAILY, at: "02:00", weekdays: [0, 1]}}', "E205", "'0' is not a day of the week"),
        ('blocks: {x: {type: DAILY, at: "02:00", weekdays: mondy}}', "E205", "'mondy' is not a day of the week"),
    ],
)
def test_a_mistake_with_a_date_names_its_cause(text, code, said):
    first = problems(text)[0]
    assert (first.code, said in f"{first.message} {first.suggestion}") == (code, True), first


def test_the_stored_sample_keeps_its_meaning():
    c = Controller.load(Path(__file__).parent / "samples" / "format1" / "texts.yaml")
    c.step()
    assert (c["model"], c["service"], c["known"], c["night"]) == ("KV-100", date(2026, 3, 29), True, True)


def test_the_dates_of_structured_text_take_dates_and_still_read_as_milliseconds(tmp_path):
    (tmp_path / "main.st").write_text(
        "PROGRAM p VAR stamp : DT; day : ARRAY[1..2] OF DATE; at : TOD; END_VAR END_PROGRAM"
    )
    c = Controller.load(tmp_path / "main.st")
    c.write({"stamp": "1970-01-01T00:00:01", "day": [date(1970, 1, 2)], "at": time(0, 1)})
    assert (c["stamp"], c["day"], c["at"]) == (1000, [86_400_000, 0], 60_000)
    c.write({"stamp": "5s", "day": [7, 8], "at": "-1e-3"})
    assert (c["stamp"], c["day"], c["at"]) == (5000, [7, 8], -0.001)
