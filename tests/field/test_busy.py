"""A device that answers "busy" to on-change writes. It is polled so seldom that no poll can hide a late retry."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.field.devices import Device, TcpDevice
from tests.protocols.modbus.wire import refusal
from tests.support import wait_until

PROJECT = """
cycle: 5ms
devices:
  slow: {tcp: ":1", poll: 60s, timeout: 20s, write: on-change}
  polled: {tcp: ":1", poll: 20ms, timeout: 20s, write: on-change}
  stuck: {tcp: ":1", poll: 20ms, timeout: 500ms, write: on-change}
commands: {desk: [start]}
blocks:
  failures: {type: OR, in: [prev failures, slow.write_failed, polled.write_failed]}
  drift: {type: ADD, in: [prev drift, 0.5], with: {type: REAL}}
outputs:
  start: {from: desk.start, field: {device: slow, modbus: coil 0}}
  held: {from: 7, type: UINT, safe: 9, field: {device: polled, modbus: holding 0}}
  moving: {from: drift, field: {device: stuck, modbus: holding 0}}
  has_failed: failures
"""


class Hesitant(Device):
    """It is busy for so many tries at each write."""

    def __init__(self, tries):
        super().__init__(coil={0: 0}, holding={0: 0, 1: 0})
        self.tries, self.seen = tries, 0

    def answer(self, request):
        self.seen += request[0] > 4
        return refusal(request, 6) if request[0] > 4 and self.seen % (self.tries + 1) else super().answer(request)


@pytest.fixture(scope="module")
def rig(module_plc, engineer, tmp_path_factory):
    project = tmp_path_factory.mktemp("busy") / "project.yaml"
    project.write_text(PROJECT)
    with (
        closing(TcpDevice(Hesitant(2))) as slow,
        closing(TcpDevice(Hesitant(2))) as polled,
        closing(TcpDevice(Hesitant(10**9))) as stuck,
    ):
        sockets = {"slow": slow, "polled": polled, "stuck": stuck}
        flags = (f"--device={name}={each.address}" for name, each in sockets.items())
        plc = module_plc(project, "--watchdog=1m", *flags, servers="web")
        yield SimpleNamespace(plc=plc, web=engineer(plc), **sockets)
        plc.stop()


def test_a_device_that_stays_busy_refuses_even_a_value_that_is_always_new(rig):
    wait_until(lambda: rig.web.shows("stuck.write_failed") == (True, "good"))
    wait_until(lambda: "refuses a write of 'moving'" in rig.plc.log())


def test_a_write_that_is_taken_after_a_wait_has_not_failed(rig):
    """The first write, a pulse, a value that a restarted device has forgotten, and the safe value at the end."""
    slow, polled = rig.slow.device, rig.polled.device
    wait_until(lambda: slow.writes and polled.holding[0] == 7)
    rig.web.write({"desk.start": True})
    wait_until(lambda: len(slow.writes) >= 3)
    polled.holding[0] = 0
    rig.polled.hang_up()
    wait_until(lambda: polled.holding[0] == 7)
    assert rig.web.shows("has_failed")[0] is False
    rig.plc.stop()
    assert ([value for _, _, value in slow.writes], polled.holding[0]) == ([0, 1, 0], 9)
    assert not [line for line in rig.plc.log().splitlines() if "refuses" in line and "'stuck'" not in line]
