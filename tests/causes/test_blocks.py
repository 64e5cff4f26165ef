"""The exact chain for each block that remembers something. The client "decoy" writes what must never be named."""

import json
import math
import re

import pytest

from plc.library.blocks import block_names, find_block
from plc.model.datatypes import Quality
from tests.causes.runs import Run, engine_of

PROJECT = """\
cycle: 10ms
commands:
  panel: {select: [start, stop]}
inputs:
  a: BOOL
  b: BOOL
  c: BOOL
  n: INT
  m: INT
  x: REAL
  y: REAL
  row: {type: INT, size: 3}
  wave: {type: REAL, simulate: {ramp: [0, 10], period: 1s}}
  entry: {type: INT, follow: stored.out}
macros:
  Holder:
    inputs: {go: BOOL, halt: BOOL}
    blocks:
      either: {type: OR, in: [go, prev on]}
      on: {type: AND, in: [either, not halt]}
    outputs: {on: on}
blocks:
  both: {type: AND, in: [a, b, c]}
  either: {type: OR, in: [a, b]}
  picked: {type: SEL, g: a, in0: n, in1: m}
  chosen: {type: CHOOSE, when: [a, b], then: [n, m], else: 0}
  least: {type: MIN, in: [n, m]}
  rs: {type: RS, s: a, r1: b}
  sr: {type: SR, s1: a, r: b}
  pressed: {type: RS, s: panel.start, r1: panel.stop}
  holder: {type: Holder, go: a, halt: b}
  rise: {type: R_TRIG, clk: a}
  fall: {type: F_TRIG, clk: a}
  ton: {type: TON, in: either, pt: 100ms}
  tof: {type: TOF, in: a, pt: 100ms}
  tp: {type: TP, in: a, pt: 100ms}
  flash: {type: PULSE_GENERATOR, enable: a, period: 100ms, width: 50ms}
  train: {type: PULSE_TRAIN, start: a, count: 3, reset: b}
  up: {type: CTU, cu: a, r: b, pv: 2}
  down: {type: CTD, cd: a, ld: b, pv: 5}
  twice: {type: CTUD, cu: a, cd: c, r: b}
  total: {type: ACCUMULATOR, add: a, reset: b, with: {type: INT}}
  stored: {type: MEMORY, in: n, write: a, reset: b}
  slots: {type: ARRAY_MEMORY, index: m, value: n, write: a, reset: b, with: {size: 3}}
  switch: {type: HYSTERESIS, in: x, low: 2, high: 8}
  sum: {type: INTEGRATOR, in: x, reset: b}
  lag: {type: LAG, in: x, t: 1s}
  ramp: {type: RATE_LIMIT, in: x, up: 10, down: 10}
  late: {type: DEAD_TIME, in: x, t: 100ms}
  loop: {type: PID, sp: x, pv: y, ti: 1s}
  lamp: {type: ALARM, in: a, ack: b}
  motor: {type: MOTOR, start: a, stop: b, fault: c}
  valve: {type: VALVE, open: a, close: b, opened: c, closed: not c, timeout: 50ms}
  die: {type: RANDOM, draw: a, min: 6, max: 6}
  big: {type: GT, each: 3, in: [row, 5]}
  any_big: {type: ARRAY_OR, in: big}
  ratio: {type: DIV, in: [n, m]}
  waved: {type: GT, in: [wave, 5]}
  uptime: {type: UPTIME}
  clock: {type: CLOCK}
alarms:
  high: {of: x, high: 5, delay: 50ms}
outputs:
  on: {from: rs, safe: false}
  fixed: {from: 42}
"""


@pytest.fixture
def run():
    return Run(engine_of(PROJECT))


def test_a_false_and_follows_its_false_inputs_and_a_true_one_all(run):
    run.write(2, "decoy", a=True, b=True, c=True).write(5, "ann", b=False).to(9)
    assert run.why("both") == ["both.out = false since scan 5", "  b = false since scan 5: written by ann"]
    assert [line.split()[0] for line in run.why("both", 3)] == ["both.out", "a", "b", "c"]


def test_an_or_that_passed_from_one_input_to_another_names_the_present_one(run):
    run.write(2, "decoy", a=True).write(4, "ann", b=True).write(6, "decoy", a=False).to(9)
    assert run.why("either") == [
        "either.out = true since scan 2: another cause brought it about in scan 2",
        "  b = true since scan 4: written by ann",
    ]
    assert run.why("either", 5)[0] == "either.out = true since scan 2"


def test_a_press_that_came_to_nothing_is_mentioned():
    blocks = "blocks: {motor: {type: RS, s: panel.start, r1: open}}"
    run = Run(engine_of("commands: {panel: {select: [start]}}\ninputs: {open: BOOL}\n" + blocks))
    run.write(2, "ann", open=True).write(4, "bob", panel__start=True).write(6, "ann", open=False).to(9)
    assert run.why("motor")[1:] == [
        "  kept so by panel.start = false in scan 9: not pressed; its last press was in scan 4"
    ]
    assert run.why("motor", 1)[1:] == ["  kept so by panel.start = false in scan 1: not pressed"]


def test_a_comparison_names_its_parameter():
    project = """
    parameters: {top: {type: INT, default: 80}}
    inputs: {n: INT}
    macros:
      Over: {parameters: {most: INT}, inputs: {n: INT}, blocks: {is: {type: GE, in1: n, in2: most}}, outputs: {q: is}}
    blocks:
      high: {type: GT, in1: n, in2: top}
      low: {type: LT, in1: n, in2: 80}
      over: {type: Over, n: n, with: {most: 70}}
    """
    run = Run(engine_of(project)).write(3, "ann", n=90).to(5)
    notes = [run.explain(name)["chain"]["notes"] for name in ("high", "low", "over.is")]
    assert notes == [["n > top (80)"], ["n >= 80"], ["n >= most (70)"]]


def test_a_selection_follows_its_selector_and_the_chosen_value(run):
    run.write(2, "ann", a=True).write(3, "bob", m=4).write(4, "decoy", n=7).write(5, "cy", b=True).to(6)
    assert run.why("picked")[1:] == ["  a = true since scan 2: written by ann", "  m = 4 since scan 3: written by bob"]
    assert run.why("least", 6)[1] == "  m = 4 since scan 3: written by bob"
    run.write(7, "dee", a=False).to(9)
    assert sorted(line.split()[-1] for line in run.why("chosen")[1:]) == ["bob", "cy", "dee"]


@pytest.mark.parametrize("name", ["rs.q1", "sr.q1", "motor.out", "lamp.unacknowledged"])
def test_a_latch_leads_to_the_scan_in_which_it_was_first_set(run, name):
    run.pulse(2, "decoy", "b").pulse(10, "ann", "a")
    run.pulse(20, "decoy", "a").to(30)
    chain = run.why(name)
    assert chain[0] == f"{name} = true since scan 10"
    assert [root["who"] for root in run.explain(name)["roots"] if root["who"]] == ["ann"]
    run.pulse(40, "bob", "b").to(50)
    assert run.why(name)[:2] == [f"{name} = false since scan 40", "  b = true in scan 40: written by bob"]


def test_a_reset_that_ends_while_the_set_is_held_is_a_cause(run):
    run.write(2, "decoy", b=True).write(4, "ann", a=True).write(8, "bob", b=False).to(12)
    assert run.why("rs") == [
        "rs.q1 = true since scan 8",
        "  a = true since scan 4: written by ann",
        "  b = false in scan 8: written by bob",
    ]
    assert run.why("rs", 6) == ["rs.q1 = false from the outset", "  b = true since scan 2: written by decoy"]


def test_a_seal_in_through_prev_inside_a_macro(run):
    run.pulse(2, "decoy", "b").pulse(10, "ann", "a").pulse(20, "decoy", "a").to(30)
    assert run.why("holder.on") == [
        "holder.on = true since scan 10",
        "  holder.either.out = true since scan 10",
        "    a = true in scan 10: written by ann",
    ]


def test_a_press_and_an_output_that_is_named_otherwise(run):
    run.write(3, "decoy", panel__stop=True).write(7, "ann", panel__start=True).to(12)
    assert run.why("pressed") == ["pressed.q1 = true since scan 7", "  panel.start = true in scan 7: pressed by ann"]
    assert run.why("panel.stop") == ["panel.stop = false in scan 12: not pressed"]


def test_edges_name_the_change_and_not_the_value_before_it(run):
    run.write(3, "ann", a=True).write(7, "bob", a=False).to(9)
    assert run.why("rise", 3) == ["rise.q = true in scan 3", "  a = true in scan 3: written by ann"]
    assert run.why("fall", 7) == ["fall.q = true in scan 7", "  a = false in scan 7: written by bob"]
    assert run.why("rise", 5) == ["rise.q = false since scan 4", "  a = true since scan 3: written by ann"]


def test_an_on_delay_leads_to_the_rise_of_its_input(run):
    run.pulse(2, "decoy", "a").write(10, "ann", a=True).write(12, "decoy", b=True).write(14, "decoy", a=False).to(40)
    rise = ["  either.out = true in scan 10", "    a = true in scan 10: written by ann"]
    assert run.why("ton.q") == ["ton.q = true since scan 20: its 100ms ran out after its input rose in scan 10", *rise]
    assert run.why("ton.q", 13) == [
        "ton.q = false from the outset: its input rose in scan 10, and 70ms of 100ms are still to go",
        *rise,
    ]


def test_an_off_delay_and_a_pulse(run):
    run.write(5, "ann", a=True).write(8, "bob", a=False).to(40)
    rose, fell = "  a = true in scan 5: written by ann", "  a = false in scan 8: written by bob"
    assert run.why("tof.q", 6) == ["tof.q = true since scan 5", "  a = true since scan 5: written by ann"]
    assert run.why("tof.q", 12) == [
        "tof.q = true since scan 5: its input fell in scan 8, and 60ms of 100ms are still to go",
        fell,
    ]
    assert run.why("tof.q") == ["tof.q = false since scan 18: its 100ms ran out after its input fell in scan 8", fell]
    assert run.why("tp.q", 12) == [
        "tp.q = true since scan 5: its input rose in scan 5, and 30ms of 100ms are still to go",
        rose,
    ]
    assert run.why("tp.q") == ["tp.q = false since scan 15: its 100ms ran out after its input rose in scan 5", rose]


def test_a_counter_leads_to_its_last_count(run):
    run.pulse(2, "decoy", "a").pulse(5, "decoy", "b").pulse(10, "decoy", "a").pulse(20, "ann", "a").to(30)
    count = "up.cv = 2 since scan 20: its last count, after earlier ones that gave 1"
    assert run.why("up.cv") == [count, "  a = true in scan 20: written by ann"]
    assert run.why("up.q") == [
        "up.q = true since scan 20: up.cv >= 2",
        f"  {count}",
        "    a = true in scan 20: written by ann",
    ]
    assert run.why("up.cv", 7) == ["up.cv = 0 since scan 5", "  b = true in scan 5: written by decoy"]
    for name in ("down.cv", "twice.cv", "total.out"):
        assert [root["who"] for root in run.explain(name)["roots"] if root["who"]] == ["ann"], name


@pytest.mark.parametrize("name", ["stored.out", "slots.out[0]"])
def test_a_memory_leads_to_what_was_written_then(run, name):
    run.write(2, "ann", n=7).pulse(5, "bob", "a").write(9, "decoy", n=8).to(20)
    assert sorted(root["who"] for root in run.explain(name)["roots"] if root["who"]) == ["ann", "bob"]
    run.pulse(30, "cy", "b").to(40)
    assert run.why(name) == [f"{name} = 0 since scan 30", "  b = true in scan 30: written by cy"]


def test_a_hysteresis_leads_to_the_value_that_crossed_its_limit(run):
    run.write(2, "decoy", x=5).write(4, "ann", x=9).write(6, "decoy", x=5).to(9)
    assert run.why("switch") == ["switch.q = true since scan 4: x > 8", "  x = 9 in scan 4: written by ann"]


@pytest.mark.parametrize("name", ["sum.out", "lag.out", "ramp.out", "loop.out"])
def test_what_changes_in_every_scan_gives_no_link_for_each(run, name):
    run.write(2, "decoy", x=3).write(10, "ann", x=50).to(60)
    top, first, *rest = run.why(name)
    assert "in scan 60: builds on its earlier value" in top
    assert (first, len(rest)) == ("  x = 50 since scan 10: written by ann", name == "loop.out")


def test_an_integrator_that_stands_still_leads_to_its_last_input(run):
    run.write(2, "ann", x=100).write(5, "decoy", x=0).to(60)
    assert run.why("sum") == [
        "sum.out = 3 since scan 4: builds on its earlier value, 2",
        "  x = 100 since scan 2: written by ann",
    ]


def test_a_dead_time_leads_to_the_input_of_that_time(run):
    run.write(5, "ann", x=3).write(12, "decoy", x=4).to(18)
    assert run.why("late") == ["late.out = 3 since scan 15", "  x = 3 in scan 5: written by ann"]


def test_pulses_and_equipment(run):
    run.write(5, "ann", a=True).to(30)
    for name, scan in (("flash.q", 27), ("train.q", 9), ("valve.timed_out", 30)):
        found = run.explain(name, scan)
        assert (found["chain"]["value"], {root["who"] for root in found["roots"]} - {None}) == (True, {"ann"}), name


def test_each_and_arrays_follow_one_element(run):
    run.write(2, "decoy", **{"row[0]": 3}).write(4, "ann", **{"row[2]": 9}).to(9)
    assert run.why("any_big") == [
        "any_big.out = true since scan 4",
        "  big.2.out = true since scan 4: row[2] > 5",
        "    row[2] = 9 since scan 4: written by ann",
    ]
    assert run.why("row")[0].endswith("2 of its 3 elements follow, and the others have their initial values")


def test_an_alarm_and_its_acknowledgement(run):
    run.write(2, "ann", x=7).write(9, "decoy", x=8).write(12, "bob", high__ack=True).to(20)
    assert run.why("high") == [
        "high.active = true since scan 7: its limits are high 5",
        "  x = 7 since scan 2: written by ann",
    ]
    assert run.why("high.unacknowledged") == [
        "high.unacknowledged = false since scan 12",
        "  high.ack = true in scan 12: written by bob; replaced in the same scan",
    ]


def test_bad_quality_has_causes_too(run):
    run.write(2, "decoy", n=8, m=2).write(5, "ann", m=0).to(9)
    assert run.why("ratio.out")[-2:] == [
        "  ratio.out has bad quality since scan 5",
        "    m = 0 since scan 5 (see above)",
    ]
    run.force(10, "bob", "n", quality=Quality.BAD).to(12)
    assert run.why("n")[-1] == "  n has bad quality since scan 10: forced by bob"


def test_the_ends_that_nobody_made(run):
    run.pulse(3, "decoy", "a").pulse(6, "decoy", "a").to(70)
    ends = {name: run.explain(name)["roots"][0] for name in ("die", "waved", "uptime", "clock.second", "fixed", "c")}
    assert [each["kind"] for each in ends.values()] == [
        "random",
        "simulated",
        "clock",
        "calendar",
        "constant",
        "initial",
    ]
    assert ends["die"]["entered"] == 6  # the last draw, though it gave the same number


def test_dates_and_infinities_are_texts_in_json(run):
    run.write(2, "ann", x=math.inf).to(3)
    values = [
        json.loads(json.dumps(run.explain(name), allow_nan=False))["chain"]["value"] for name in ("x", "clock.date")
    ]
    assert values == ["inf", "1970-01-01"]


def test_an_input_that_follows_a_wire(run):
    run.write(2, "ann", n=7).pulse(5, "bob", "a").write(9, "cy", entry=3).to(12)
    assert run.why("entry")[0] == "entry = 7 since scan 5: the logic replaced the 3 that was written by cy in scan 9"
    assert run.why("entry.written", 9)[1] == "  entry = 3 in scan 9: written by cy; replaced in the same scan"


def test_these_are_all_the_blocks_that_remember_something():
    """But for the counters of other types, and for the calendar's blocks, which all end at the calendar."""
    stateful = {name for name in block_names() if not (find_block(name).is_function or re.match("CT.*_", name))}
    assert {name for name in stateful if not re.search(rf"type: {name}\b", PROJECT)} <= {"DAILY", "RTC"}
