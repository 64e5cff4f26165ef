"""What is free in a proof, and what is not. Most of these would be a wrong "proved" if a freedom were missing."""

import pytest

from plc.core.engine import Engine
from plc.core.field_inputs import PLANT
from plc.core.requests import Request, Write
from plc.model.datatypes import ULINT
from tests.proofs.support import built, statuses, task, verdicts, written

PROVED, VIOLATED, UNKNOWN = "proved", "violated", "unknown"
SECONDS_TO_GO_WRONG = 0.6
DEVICE = 'devices: {rack: {tcp: "192.0.2.1:502"}}\n'


def program(declarations, body="", before=""):
    return f"{before}\nPROGRAM main\n{declarations}\n{body}\nEND_PROGRAM\n"


@pytest.fixture
def project(tmp_path):
    def write(text, iec=None, folder="own"):
        if iec:
            written(tmp_path / folder, iec)
        return written(tmp_path / folder, f"program: main.st\n{text}" if iec else text)

    return write


def sorts(path, possible, impossible=(), **flags):
    """The prover shows a real run for each that is possible, and proves the others impossible."""
    found = statuses(path, never=[*possible, *impossible], **flags)
    expected = dict.fromkeys(possible, VIOLATED) | dict.fromkeys(impossible, PROVED)
    assert dict(zip(expected, found, strict=True)) == expected


def is_not_proved(path, possible, **flags):
    """For what a real run can do, but the prover cannot show."""
    return PROVED not in statuses(path, never=possible, timeout=SECONDS_TO_GO_WRONG, **flags)


# Inputs and commands


def test_an_input_takes_all_within_its_limits(project):
    path = project("""
inputs:
  n: {type: INT, min: -3, max: 7}
  wide: ULINT
  wait: {type: TIME, min: 1s, max: 2s, default: 1s}
  levels: {type: USINT, size: 3, max: 9}
  clock: TOD
  day: DATE
""")
    possible = ["n = -3", "n = 7", "wide = 18446744073709551615", "wait = T#2s", "levels[2] = 9 AND levels[0] = 4"]
    possible += ["clock > TOD#23:59:59", "day = D#2031-05-06"]
    sorts(path, possible, ["n < -3 OR n > 7", "wait < T#1s OR wait > T#2s", "levels[1] > 9", "NOT GOOD(n)"])


def test_a_real_with_no_limits_may_be_anything(project):
    path = project("""
inputs:
  raw: REAL
  tenth: {type: REAL, min: 0, max: 0.1}
  positive: {type: LREAL, min: 0}
""")
    possible = ["raw <> raw", "raw > 3.4e38 AND raw - raw <> 0.0", "tenth >= REAL#0.1", "positive - positive <> 0.0"]
    sorts(path, possible, ["tenth <> tenth", "tenth > REAL#0.1", "tenth < 0.0", "NOT (positive >= 0.0)"])


def test_a_string_may_be_any_text(project):
    path = project("inputs: {code: {type: STRING, length: 4}}")
    sorts(path, ["code = 'open'", "LEN(code) = 4 AND code > 'zz'"], ["LEN(code) > 4"])


def test_a_selector_takes_one_press_a_scan_and_rests_between_two_alike(project):
    path = project("""
commands: {panel: {select: [up, down]}, other: {select: [go]}}
blocks:
  twice: {type: AND, in: [panel.up, prev panel.up]}
  turn: {type: AND, in: [panel.up, prev panel.down]}
""")
    sorts(path, ["turn", "panel.up AND other.go"], ["twice", "panel.up AND panel.down"])


def test_an_input_that_follows_a_wire_may_be_written_or_left(project):
    path = project("""
inputs:
  aim: {type: INT, min: 0, max: 9, follow: next}
blocks:
  next: {type: ADD, in: [aim, 1]}
""")
    possible = ["aim.written AND next = 1", "NOT aim.written AND next = 10", "aim.written AND next = 10"]
    sorts(path, possible, ["next > 10"])


def test_a_simulated_input_moves_until_it_is_written(project):
    path = project("""
inputs:
  n: {type: INT, min: 0, max: 50, simulate: {count: [1, 3], period: 10ms}}
  hiss: {type: INT, simulate: {noise: [0, 5]}}
""")
    sorts(path, ["n = 50", "n = 2", "hiss = 4", "hiss = -7"], ["n > 50"])


def test_an_array_that_is_too_long_to_search_is_still_free(project):
    path = project("inputs: {cells: {type: USINT, size: 5000, follow: cells}}")
    assert is_not_proved(path, ["cells[4999] = 3", "cells.written"])


# Field inputs


def test_a_polled_input_has_any_quality(project):
    path = project(DEVICE + "inputs: {level: {type: INT, field: {device: rack, modbus: input 0}}, plain: INT}")
    possible = ["BAD(level)", "UNCERTAIN(level)", "GOOD(level) AND level = 5", "rack.online", "rack.write_failed"]
    sorts(path, possible, ["BAD(plain)"])


def test_a_polled_input_can_be_bad_before_it_is_within_its_limits(project):
    wrapper = DEVICE + "inputs: {level: {min: 4, max: 20, field: {device: rack, modbus: input 0}}}"
    path = project(wrapper, program("VAR level : INT; END_VAR"))
    sorts(path, ["level = 0 AND BAD(level)"], ["level = 3", "level > 20"])


# IEC programs

GUARD = """FUNCTION_BLOCK Guard VAR door AT %IX1.0 : BOOL; END_VAR VAR_OUTPUT q : BOOL; END_VAR
    q := door; END_FUNCTION_BLOCK"""
CONFIGURATION = """
CONFIGURATION plant
  VAR_GLOBAL shared : INT; END_VAR
  RESOURCE cpu ON PLC
    TASK fast(INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM one WITH fast : main;
  END_RESOURCE
  VAR_CONFIG cpu.one.far AT %IW7 : INT; END_VAR
END_CONFIGURATION
"""


def test_a_configuration_may_leave_a_value_past_an_input_s_limits_between_two_runs_of_its_task(project):
    path = project(
        program("VAR_INPUT part : INT(0..10); END_VAR VAR copy : INT; END_VAR", "copy := part;")
        + """PROGRAM count VAR_EXTERNAL scans : DINT; END_VAR scans := scans + 1; END_PROGRAM
        CONFIGURATION plant VAR_GLOBAL wide : INT; scans : DINT; END_VAR RESOURCE cpu ON PLC
          TASK fast(INTERVAL := T#10ms, PRIORITY := 0); TASK slow(INTERVAL := T#30ms, PRIORITY := 1);
          PROGRAM clock WITH fast : count; PROGRAM one WITH slow : main(part := wide);
        END_RESOURCE END_CONFIGURATION"""
    )
    sorts(path, ["part > 10 AND TIME() = T#20ms"])


def test_what_an_iec_program_takes_from_outside_is_free(project):
    declarations = """VAR_INPUT given : INT; END_VAR VAR_EXTERNAL shared : INT; END_VAR
        VAR CONSTANT most : INT := 3; END_VAR
        VAR pin AT %IX0.0 : BOOL; END_VAR
        VAR setting : INT := 5; part : INT(2..4) := 3; pair : Pair; guard : Guard;
            far AT %I* : INT; direct, own : INT; END_VAR"""
    before = f"TYPE Pair : STRUCT a, b : INT; END_STRUCT; END_TYPE {GUARD}"
    path = project(program(declarations, "guard(); direct := %IW3; own := 1; pair.a := 1;", before) + CONFIGURATION)
    possible = ["given = 9", "pin", "shared = 9", "setting = 9", "part = 4", "pair.b = 9", "guard.q", "far = 9"]
    sorts(path, [*possible, "direct = 9"], ["own <> 1", "pair.a <> 1", "part > 4", "most <> 3"])


@pytest.mark.parametrize("statement", ["level := 500;", "level := 0;", "alias := 500;", "Spoil(level);"])
def test_what_a_program_leaves_in_its_input_may_stay_there(project, statement):
    spoil = "FUNCTION Spoil : BOOL VAR_IN_OUT n : INT; END_VAR n := -1; END_FUNCTION"
    declarations = "VAR level AT %MW0 : INT := 5; alias AT %MW0 : INT; END_VAR VAR seen : INT; END_VAR"
    wrapper = "inputs: {level: {min: 1, max: 9}, alias: {min: 1, max: 9}}"
    path = project(wrapper, program(declarations, f"seen := level; {statement}", spoil))
    sorts(path, ["seen < 1 OR seen > 9", "seen = 9"], ["seen = 10"])


def test_a_pin_that_the_wrapper_makes_an_input_may_keep_what_a_call_gave_it(project):
    wrapper = "inputs: {timer.PT: {min: 1s, max: 2s}}"
    declarations = "VAR timer : TON := (PT := T#1s); seen : TIME; END_VAR"
    sorts(project(wrapper, program(declarations, "seen := timer.PT; timer(PT := T#5s);")), ["seen = T#5s"])


def test_a_slow_task_runs_in_the_first_scan_and_then_at_its_interval(project):
    tasks = """PROGRAM rare VAR runs : INT; END_VAR runs := runs + 1; END_PROGRAM
        CONFIGURATION plant RESOURCE cpu ON PLC
          TASK quick(INTERVAL := T#10ms, PRIORITY := 0); TASK lazy(INTERVAL := T#30ms, PRIORITY := 1);
          PROGRAM one WITH quick : main; PROGRAM two WITH lazy : rare;
        END_RESOURCE END_CONFIGURATION"""
    path = project(program("VAR scans : INT; END_VAR", "scans := scans + 1;") + tasks)
    sorts(path, ["scans = 1 AND runs = 1", "scans = 3 AND runs = 1", "scans = 4 AND runs = 2"])


def test_two_names_of_one_location_are_one_input(project):
    path = project(program("VAR signed AT %IW0 : INT; bits AT %IW0 : WORD; END_VAR"))
    sorts(path, ["signed = -1", "bits = 16#8000"], ["(signed < 0) <> bits.15"])


def test_a_variable_that_is_only_reset_is_named_in_a_note(project):
    path = project(program("VAR start, runs : BOOL; END_VAR", "IF start THEN runs := TRUE; start := FALSE; END_IF;"))
    assert "start" in next(task(path, never="runs").notes())
    sorts(path, [], ["runs"])
    sorts(path, ["runs"], free="start")


# --free

WIRED = """
inputs: {n: {type: INT, min: 0, max: 3}}
blocks:
  zero: {type: MUL, in: [n, 0]}
  more: {type: ADD, in: [zero, 1]}
"""


def test_a_wire_can_be_set_free(project):
    sorts(project(WIRED), [], ["more <> 1"])
    sorts(project(WIRED), ["more = 77", "BAD(more)"], ["more <> TO_INT(zero + 1)", "n > 3"], free="zero.out")


def test_a_tag_and_an_element_can_be_set_free(project):
    declarations = "VAR count, seen : INT; cells : ARRAY[1..3] OF INT; END_VAR"
    path = project(program(declarations, "seen := count + cells[2]; count := 0; cells[1] := cells[1];"))
    sorts(path, [], ["seen <> 0"])
    sorts(path, ["seen = 5"], ["count <> 0", "cells[2] <> 0"], free="count")
    sorts(path, ["seen = 5"], ["cells[1] <> 0", "cells[3] <> 0"], free="cells[2]")


# Alarms, the calendar and chance


def test_an_operator_may_acknowledge_and_shelve(project):
    path = project("""
inputs: {hot: BOOL}
blocks:
  unshelved: {type: F_TRIG, clk: trip.shelved}
alarms:
  trip: {when: hot, max_shelve: 1h}
  fixed: {when: hot, max_shelve: 0s}
""")
    possible = ["fixed.active AND NOT fixed.unacknowledged", "trip.shelved", "fixed.unacknowledged AND NOT hot"]
    possible += ["unshelved AND trip.unacknowledged AND TIME() > T#30ms"]
    sorts(path, possible, ["fixed.shelved", "trip.shelved AND trip.unacknowledged"])


def test_the_calendar_may_show_any_time_and_go_back(project):
    path = project("""
blocks:
  clock: {type: CLOCK}
  back: {type: LT, in: [clock.now, prev clock.now]}
""")
    sorts(path, ["clock.year = 2200", "clock.year = 1969", "back AND TIME() > T#20ms"])


def test_random_draws_any_number_of_its_range(project):
    path = project("""
blocks:
  die: {type: RANDOM, min: 1, max: 6}
  ticket: {type: RANDOM, min: 0, max: 2000000000, with: {type: DINT}}
""")
    sorts(path, ["die = 6", "die = 1 AND ticket = 1234567890"], ["die < 1 OR die > 6", "ticket < 0"])


def test_a_run_with_one_exact_draw_and_then_any_is_confirmed(project):
    path = project("""
blocks:
  ticket: {type: RANDOM, min: 0, max: 2000000000, with: {type: DINT}}
  hit: {type: EQ, in: [ticket, 1234567890]}
  won: {type: SR, s1: hit}
  later: {type: TON, in: won, pt: 10s}
""")
    sorts(path, ["later AND NOT hit"], timeout=60)


# What the solver cannot follow


def test_nothing_is_taken_for_granted_of_a_sine(project):
    path = project(program("VAR_INPUT x : REAL; END_VAR VAR y : REAL; END_VAR", "y := SIN(x);"))
    sorts(path, ["y > 0.5", "y <> y"], ["y > 1.0 AND y < 0.0"])
    assert statuses(path, never="y > 1.5", timeout=0.5) == [UNKNOWN]


def test_a_scan_that_spends_its_budget_never_ends(project):
    body = "inside := TRUE; WHILE stuck DO n := n + 1; END_WHILE; inside := FALSE;"
    path = project(program("VAR_INPUT stuck : BOOL; END_VAR VAR inside : BOOL; n : INT; END_VAR", body))
    sorts(path, ["NOT stuck"], ["inside"])


def test_a_long_loop_is_not_cut_short(project):
    body = "n := 0; WHILE n < passes DO n := n + 1; IF n = 3000 THEN far := TRUE; END_IF; END_WHILE;"
    path = project(program("VAR_INPUT passes : INT; END_VAR VAR n : INT; far : BOOL; END_VAR", body))
    sorts(path, ["far"])


# Assumptions


def test_an_assumption_holds_in_every_scan_of_a_run(project):
    path = project(
        "inputs: {a: BOOL, b: BOOL}\nblocks: {both: {type: AND, in: [a, b]}, seen: {type: SR, s1: both, r: false}}"
    )
    sorts(path, ["a", "b"], ["seen"], assume="NOT (a AND b)")


@pytest.mark.parametrize("assumed", [["a", "NOT a"], ["FALSE"], ["TIME() < T#50ms"]])
def test_nothing_is_proved_from_assumptions_that_no_run_keeps(project, assumed):
    (verdict,) = verdicts(project("inputs: {a: BOOL}"), never="TIME() > T#1s", assume=assumed, timeout=1.5)
    assert (verdict.status.value, "contradict" in verdict.reason) == (UNKNOWN, True)


def test_a_violation_counts_even_if_the_assumptions_fail_later(project):
    sorts(project("inputs: {a: BOOL}"), ["a"], assume="TIME() < T#50ms")


# Systems

TICKER = """
cycle: {}
inputs: {{a: BOOL}}
blocks:
  ticks: {{type: ADD, in: [prev ticks.out, 1], with: {{type: UINT}}}}
  on: {{type: OR, in: [a, true]}}
"""


def system(tmp_path, controllers, **members):
    for name, text in members.items():
        written(tmp_path / name, text)
    return written(tmp_path, f"controllers:\n{controllers}", "system.yaml")


def two_cycles(tmp_path):
    controllers = "  fast: {project: fast}\n  slow: {project: slow}"
    return system(tmp_path, controllers, fast=TICKER.format("10ms"), slow=TICKER.format("30ms"))


def test_members_scan_at_their_own_cycles(tmp_path):
    possible = ["fast.ticks = 3 AND slow.ticks = 1", "fast.ticks = 5 AND slow.ticks = 1 AND fast.a AND slow.a"]
    sorts(two_cycles(tmp_path), possible, ["NOT slow.on"])


def test_a_check_of_a_system_waits_for_each_members_first_scan(tmp_path):
    path = two_cycles(tmp_path)
    sorts(path, [], ["fast.on <> slow.on"])
    sorts(path, ["fast.a AND fast.ticks = 1"], assume="slow.on OR NOT fast.a")


def test_a_members_calendar_is_free(tmp_path):
    path = system(tmp_path, "  a: {project: a}\n  b: {project: a}", a="blocks: {clock: {type: CLOCK}}")
    sorts(path, ["b.clock.year = 2100"])


def test_what_a_link_writes_is_free(tmp_path):
    master = DEVICE + "outputs: {go: {from: true, field: {device: rack, modbus: coil 0}}}"
    declarations = "VAR start AT %QX0.0 : BOOL; other AT %QX0.1 : BOOL; END_VAR VAR runs, odd : BOOL; END_VAR"
    pump = program(declarations, "runs := runs OR start; start := FALSE; odd := other; other := FALSE;")
    controllers = "  master: {project: master, devices: {rack: pump}}\n  pump: {project: pump/main.st}"
    sorts(system(tmp_path, controllers, master=master, pump=pump), ["pump.runs"], ["pump.odd"])


def test_what_a_link_reads_is_free_and_may_never_come(tmp_path):
    master = (
        "program: main.st\n" + DEVICE + "inputs: {level: {min: 4, max: 20, field: {device: rack, modbus: input 0}}}"
    )
    written(tmp_path / "master", program("VAR level : INT; END_VAR"))
    meter = "inputs: {n: INT}\noutputs: {shown: {from: n, modbus: input 0}}"
    controllers = "  master: {project: master, devices: {rack: meter}}\n  meter: {project: meter}"
    path = system(tmp_path, controllers, master=master, meter=meter)
    possible = ["master.level = 17", "UNCERTAIN(master.level)", "master.level = 0"]
    sorts(path, possible, ["master.level > 20"])
    assert is_not_proved(path, "master.rack.$up")


@pytest.mark.parametrize("possible", ["a.$fault <> 0", "a.$mode = 2", "a.$scans <> b.$scans"])
def test_a_member_with_a_loop_may_fault(tmp_path, possible):
    looping = program("VAR_INPUT stuck : BOOL; END_VAR", "WHILE stuck DO ; END_WHILE;")
    written(tmp_path / "a", "{program: main.st, loop_budget: 20}")
    assert is_not_proved(system(tmp_path, "  a: {project: a}\n  b: {project: a}", a=looping), possible)


def test_the_watching_judges_a_slow_member_when_the_proof_does(tmp_path):
    slow = "cycle: 30ms\ninputs: {a: BOOL}\nblocks: {copy: {type: MOVE, in: a}}"
    controllers = "  fast: {project: fast}\n  slow: {project: slow}\nchecks: {copied: {always: slow.copy = slow.a}}"
    path = system(tmp_path, controllers, fast=TICKER.format("10ms"), slow=slow)
    assert statuses(path) == [PROVED]
    machine = Engine(built(path), interpreted=True).machine(0)
    machine.run(3)
    machine.run(1, [Request((Write("slow.a", (True,)),), client=PLANT)])
    assert [ULINT.unpack(machine.memory, at) for at in machine.interface.watch.totals] == [0]


# Two programs


def copier(most):
    return f"inputs: {{n: {{type: INT, min: 0, max: {most}}}}}\noutputs: {{shown: n}}"


@pytest.mark.parametrize(("own", "other"), [(200, 100), (100, 200)])
def test_a_write_that_only_one_program_takes_makes_a_difference(project, own, other):
    found = statuses(project(copier(own)), never="n > 150", same_as=project(copier(other), folder="other"))
    assert found == [VIOLATED if own > 150 else PROVED, VIOLATED]


def test_a_shelving_that_only_one_program_takes_makes_a_difference(project):
    text = "inputs: {{hot: BOOL}}\nalarms: {{trip: {{when: hot, max_shelve: {}}}}}\noutputs: {{quiet: trip.shelved}}"
    assert statuses(project(text.format("1h")), same_as=project(text.format("0s"), folder="other")) == [VIOLATED]


def test_an_input_that_only_one_program_resets_makes_a_difference(project):
    declarations = "VAR_INPUT go : BOOL; END_VAR VAR_OUTPUT q : BOOL; END_VAR"
    own, other = program(declarations, "q := go;"), program(declarations, "q := go; go := FALSE;")
    assert statuses(project(own), same_as=project(other, folder="other")) == [VIOLATED]


def test_two_inputs_that_only_one_program_has_at_one_location_make_a_difference(project):
    text = "VAR a AT %IX0.0 : BOOL; b AT %IX0.{} : BOOL; END_VAR VAR_OUTPUT q : BOOL; END_VAR"
    own, other = (program(text.format(bit), "q := b;") for bit in (1, 0))
    assert statuses(project(own), same_as=project(other, folder="other")) == [VIOLATED]


@pytest.mark.parametrize(("other", "status"), [("STRING(3) := 'abc'", PROVED), ("STRING(9) := 'abcd'", VIOLATED)])
def test_the_end_of_a_longer_text_makes_a_difference(project, other, status):
    own, other = (
        program(f"VAR_OUTPUT text : {each}; END_VAR", "text := text;") for each in ("STRING(3) := 'abc'", other)
    )
    assert statuses(project(own), same_as=project(other, folder="other")) == [status]
