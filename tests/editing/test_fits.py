"""What the editor says of a wire before it is drawn is what the compiler says once it is."""

import os
import random

import pytest

from plc.editing.edits import apply, read_edit
from plc.editing.sketch.outline import SECTIONS
from plc.frontend.loader import build
from plc.model.diagnostics import PlcError, ProjectError
from tests.support.sketches import Page

ROUNDS = int(os.environ.get("PLC_SKETCH_ROUNDS", 1))

MIXED = """\
include: [count.st]
enums: {Mode: [slow, fast]}
parameters:
  settle: {type: TIME, default: 50ms}
  few: {type: DINT, default: 3}
  title: {type: STRING, default: belt}
commands: {panel: [go, halt]}
devices: {rack: {tcp: "127.0.0.1:1502"}}
inputs:
  flag: BOOL
  small: SINT
  word: WORD
  level: REAL
  wide: LINT
  delay: TIME
  day: DATE
  moment: DT
  mode: Mode
  name: {type: STRING, length: 8}
  long_name: {type: STRING, length: 30}
  levels: {type: REAL, size: 3}
  flags: {type: BOOL, size: 3}
  counts: {type: INT, size: 6}
  by_hand: {type: REAL, follow: smooth}
macros:
  Pair:
    inputs: {values: {type: INT, size: 2}, gain: {type: REAL, default: 1}}
    blocks:
      sum: {type: ARRAY_SUM, in: values}
      scaled: {type: MUL, in: [sum, gain]}
    outputs: {out: scaled, sum: sum}
blocks:
  two: {type: ADD, in: [1, 1]}
  next: {type: ADD, in: [prev total, small]}
  total: {type: MEMORY, in: next, write: flag}
  wait: {type: TON, in: not flag, pt: settle}
  both: {type: AND, in: [flag, prev either]}
  either: {type: OR, in: [both, flags]}
  twice: {type: MUL, in: [delay, 2]}
  later: {type: ADD, in: [moment, twice]}
  gap: {type: SUB, in: [later, moment]}
  hot: {type: GT, each: levels, in: [levels, level]}
  any_hot: {type: ARRAY_OR, in: hot}
  listed: {type: ARRAY_MAX, in: [small, 4, total]}
  pairs: {type: Pair, each: 3, values: counts}
  pair: {type: Pair, values: [small, total], gain: level}
  is_auto: {type: EQ, in: [name, "auto"]}
  shown: {type: SEL, g: is_auto, in0: name, in1: title}
  which: {type: MUX, k: mode, in: [level, 1.5]}
  first: {type: CHOOSE, when: [flag, panel.go], then: [Mode#slow, Mode#fast]}
  train: {type: PULSE_TRAIN, start: panel.go, count: two}
  counted: {type: Count, up: wait.q, step: small}
  smooth: {type: LAG, in: level, t: gap}
  whole: {type: TRUNC, in: smooth}
  bits: {type: UNPACK, in: word}
  daily: {type: DAILY, at: "02:00", weekdays: [sat, sun]}
alarms:
  tripped: {when: any_hot}
  too_high: {of: level, high: 80}
outputs:
  running: {from: wait.q, modbus: discrete 0, safe: false}
  result: {from: total, type: DINT}
  text: shown
  several: {from: [small, total]}
  doubled: {from: two, type: UINT}
"""
COUNT = """\
FUNCTION_BLOCK Count
VAR_INPUT up : BOOL; step : INT := 1; END_VAR
VAR_OUTPUT total : DINT; END_VAR
IF up THEN total := total + step; END_IF;
END_FUNCTION_BLOCK
"""


@pytest.fixture
def mixed(tmp_path):
    (tmp_path / "project.yaml").write_text(MIXED)
    (tmp_path / "count.st").write_text(COUNT)
    return tmp_path


def errors_after(page, key, pin, item, wire):
    kind, _, name = key.partition(":")
    edit = {"kind": "wire", "macro": page.macro, "section": SECTIONS[kind], "name": name, "pin": pin, "source": wire}
    edited = apply(read_edit(edit | ({} if item is None else {"item": item})), page.sources)
    try:
        build(page.sources.with_texts(edited.files))
    except ProjectError as error:
        return [each for each in error.problems if each.is_error]
    return []


def check_some(page, chance, pins, each):
    """As many wires that fit as that do not, and as many with a warning."""
    verdicts = set()
    for _ in range(pins):
        box = chance.choice([box for box in page.boxes.values() if box["inputs"] or box["outputs"]])
        side = chance.choice([side for side in ("input", "output") if box[side + "s"]])
        pin = chance.choice(box[side + "s"])
        fits = page.fits(box["key"], side, pin["name"], pin.get("item"))["fits"]
        for verdict in ((True, False), (True, True), (False, False)):
            alike = [fit for fit in fits if (fit["ok"], bool(fit["warning"])) == verdict]
            for fit in chance.sample(alike, min(each, len(alike))):
                target = (
                    (box["key"], pin["name"], pin["item"]) if side == "input" else (fit["box"], fit["pin"], fit["item"])
                )
                errors = errors_after(page, *target, fit["wire"].removeprefix("prev "))
                # A new `when` of CHOOSE still lacks its `then`, and a wider value may reach the next address.
                is_unfinished = any("'when' lists" in each.message for each in errors)
                if is_unfinished and not fit["ok"]:
                    continue
                errors = [each for each in errors if "'when' lists" not in each.message and each.code != "E402"]
                if page.macro:  # a new type of its output may break those who use it
                    errors = [each for each in errors if each.position.line in lines_of(page)]
                assert (not errors) == (verdict == (True, False)), (target, fit, errors)
                if fit["reason"] and len(errors) == 1 and errors[0].code == "E304":
                    assert fit["reason"].startswith(errors[0].message), (target, fit, errors)
                verdicts.add(verdict)
    return verdicts


def lines_of(page):
    return {box["line"] for box in page.boxes.values()}


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_the_answers_agree_with_the_compiler(mixed, seed):
    assert len(check_some(Page(mixed), random.Random(seed), pins=14, each=1)) == 3


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_the_answers_agree_inside_a_macro(mixed, seed):
    assert len(check_some(Page(mixed, "Pair"), random.Random(seed), pins=4, each=1)) >= 2


def fit_of(answer, key, pin):
    return next(fit for fit in answer["fits"] if (fit["box"], fit["pin"]) == (key, pin))


def test_a_refusal_is_in_the_compilers_words(mixed):
    refused = fit_of(Page(mixed).fits("input:level", "output", ""), "block:wait", "in")
    assert not refused["ok"]
    assert refused["reason"].startswith("'level' is REAL, and BOOL is needed here. Compare it with a block such as GT")


def test_a_backward_wire_fits_as_prev(mixed):
    answer = Page(mixed).fits("block:wait", "output", "q")
    wires = [fit_of(answer, *pin) for pin in (("block:total", "write"), ("block:wait", "in"), ("block:both", "in3"))]
    assert [(fit["ok"], fit["prev"], fit["wire"]) for fit in wires] == [
        (True, True, "prev wait.q"),
        (True, True, "prev wait.q"),
        (True, False, "wait.q"),
    ]


def test_a_wire_that_breaks_a_later_pin_fits_with_a_warning(mixed):
    fit = fit_of(Page(mixed).fits("input:level", "output", ""), "block:next", "in2")
    assert fit["ok"]
    assert "'total' is REAL" in fit["warning"]


@pytest.mark.parametrize(
    ("block", "pin", "source", "is_ok"),
    [
        ("{type: TON}", "in", "flag", True),
        ("{type: TON}", "pt", "flag", False),
        ("{type: AND}", "in2", "flag", True),
        ("{type: AND}", "in1", "level", False),
        ("{type: GT}", "in1", "name", True),
        ("{type: ADD}", "in1", "moment", True),
        ("{type: SUB}", "in1", "day", True),
        ("{type: MUL}", "in1", "delay", True),
        ("{type: CHOOSE, when: [flag], then: [level]}", "then2", "small", True),
        ("{type: CHOOSE, when: [flag], then: [level]}", "then2", "delay", False),
        ("{type: ARRAY_SLICE}", "in", "levels", True),
        ("{type: ARRAY_SLICE}", "in", "level", False),
        ("{type: SEL, g: nosuch, in0: level}", "in1", "flag", False),
        ("{type: SEL, g: level, in0: level}", "in1", "small", True),
        ("{type: Pair}", "gain", "small", True),
        ("{type: Pair}", "values", "levels", False),
        ("{type: NOSUCH, a: flag}", "a", "levels", True),
    ],
)
def test_a_block_that_is_not_finished_judges_each_wire_by_itself(mixed, block, pin, source, is_ok):
    page = Page(mixed)
    page.change("alarms:", f"  fresh: {block}\nalarms:")
    fit = fit_of(page.fits("block:fresh", "input", pin), f"input:{source}", "")
    assert fit["ok"] == is_ok, fit


def test_a_pin_offers_the_constants_that_fit(mixed):
    page = Page(mixed)
    assert page.fits("block:wait", "input", "pt")["constants"] == ["settle"]
    assert page.fits("block:train", "input", "count")["constants"] == ["few", "Mode#slow", "Mode#fast"]
    assert page.fits("block:total", "input", "write")["constants"] == ["true", "false"]


def test_an_unknown_pin_is_refused(mixed):
    page = Page(mixed)
    with pytest.raises(PlcError, match="'wait' has no pin 'q'"):
        page.fits("block:wait", "input", "q")
    with pytest.raises(PlcError, match="no box 'block:gone'"):
        page.fits("block:gone", "output", "q")
