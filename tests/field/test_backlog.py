"""Which changes of outputs survive a line that is behind."""

from plc.protocols.field.backlog import MOST_CHANGES, Backlog
from plc.protocols.field.plan import Plan
from plc.protocols.field.polled_devices import polled_devices
from tests.project.building import build

PROJECT = """
devices: {rack: {tcp: ":1", write: on-change}}
inputs: {r: REAL, n: INT, b: BOOL}
outputs:
  setpoint: {from: r, field: {device: rack, modbus: holding 0}}
  order: {from: n, field: {device: rack, modbus: holding 2}}
  lamp: {from: b, field: {device: rack, modbus: coil 0, write: always}}
"""


def kept(*scans):
    """Each scan is a setpoint, an order and a lamp. None is written meanwhile."""
    interface = build(PROJECT).program.interface
    [(device, points)] = polled_devices(interface, ()).items()
    plan, backlog, tags = Plan(interface, device, points, None, print), Backlog(), [each.tag for each in points]
    before, overflows = bytes(interface.image_size), 0
    for values in scans:
        image = bytearray(before)
        for tag, value in zip(tags, values, strict=True):
            image[tag.offset : tag.offset + tag.type.size] = tag.type.pack(value)
        if weight := plan.weigh(before, image):
            overflows += backlog.add(bytes(image), weight)
        before = bytes(image)
    found = []
    while change := backlog.first:
        found.append(tuple(tag.read(change.image) for tag in tags))
        backlog.done(change)
    return found, overflows


def test_a_pulse_keeps_the_setpoint_of_its_scan():
    found, _ = kept(*((scan, 3 * (scan == 50), False) for scan in range(1, 101)))
    assert found == [(1, 0, False), (50, 3, False), (51, 0, False), (100, 0, False)]


def test_numbers_in_a_row_all_arrive_until_the_line_is_behind():
    found, overflows = kept(*((0, count, False) for count in range(1, 1001)))
    assert ([order for _, order, _ in found], overflows) == ([1, 2, 3, 4, 5, 6, 7, 1000], 0)


def test_a_blinking_lamp_pushes_no_pulse_out():
    found, overflows = kept(*((0, 3 * (scan == 10), scan % 2 == 1) for scan in range(1, 1001)))
    assert ([order for _, order, _ in found].count(3), len(found), found[-1][2], overflows) == (1, 7, False, 0)


def test_past_its_limit_it_says_so_and_keeps_the_newest():
    found, overflows = kept(*((scan, scan % 2, False) for scan in range(1, MOST_CHANGES + 11)))
    assert (len(found), found[-1][0], overflows) == (MOST_CHANGES, MOST_CHANGES + 10, 10)
