"""The process blocks together, against what control theory says of them."""

import math

import pytest

from tests.project.building import controller

LOOP = """
inputs:
  sp: REAL
  load: REAL
blocks:
  pid: {type: PID, sp: sp, pv: prev plant, kp: 2, ti: 5s, td: 200ms}
  pipe: {type: DEAD_TIME, in: pid.out, t: 500ms}
  net: {type: SUB, in: [pipe, load]}
  plant: {type: LAG, in: net, t: 5s}
"""


def test_the_loop_removes_the_offset_of_a_load():
    plc = controller(LOOP)
    plc.write({"sp": 40, "load": 25})
    plc.run_for("60s")
    assert (plc["plant.out"], plc["pid.out"]) == pytest.approx((40, 65), abs=0.01)


def test_after_an_hour_at_its_limit_it_leaves_at_once_and_settles():
    plc = controller(LOOP)
    plc["sp"] = 150
    plc.run_for("1h")
    assert plc["pid.limited"]
    plc["sp"] = 90
    assert plc["pid.out"] < 100
    plc.run_for("60s")
    assert plc["plant.out"] == pytest.approx(90, abs=0.01)


@pytest.mark.parametrize("cycle", ["1ms", "10ms", "50ms"])
def test_times_do_not_depend_on_the_cycle(cycle):
    plc = controller(f"""
        cycle: {cycle}
        inputs: {{x: REAL}}
        blocks:
          lag: {{type: LAG, in: x, t: 10s}}
          sum: {{type: INTEGRATOR, in: x}}
          ramp: {{type: RATE_LIMIT, in: x, up: 0.05, down: 1}}
          late: {{type: DEAD_TIME, in: sum, t: 4s}}
        """)
    plc.step()
    plc.force("x", 1)
    plc.run_for("10s")
    got = [plc[f"{name}.out"] for name in ("lag", "sum", "ramp", "late")]
    assert got == pytest.approx([1 - math.exp(-1), 10, 0.5, 6], rel=0.002)
