"""While no scan takes readings, neither they nor what is computed from them is shown as good, by any route."""

import sys

import pytest

from tests.field.devices import Device, TcpDevice
from tests.protocols.modbus.wire import Client
from tests.support import wait_until
from tests.support.projects import hung, processes_of, write_project

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals")
DEVICE = "devices: {rack: {tcp: 127.0.0.1:0, poll: 20ms, timeout: 1s}}\n"
LEVEL = "field: {device: rack, modbus: input 0}"
BLOCKS = f"""{DEVICE}
inputs:
  level: {{type: INT, {LEVEL}}}
  gain: {{type: INT, default: 2}}
macros:
  Scaled:
    inputs: {{raw: INT, by: INT}}
    blocks: {{product: {{type: MUL, in: [raw, by]}}}}
    outputs: {{out: product}}
blocks:
  scaled: {{type: Scaled, raw: level, by: gain}}
  doubled: {{type: ADD, in: [gain, gain]}}
outputs:
  shown: {{from: scaled, status: input 0}}
  pair: [gain, scaled]
  valve: {{from: scaled, safe: 0}}
  aside: doubled
"""
RACK = ("rack.online", "rack.write_failed")
TEXT = """\
PROGRAM main
VAR level, shown, aside : INT; gain : INT := 2; END_VAR
shown := level * gain; aside := gain + gain;
END_PROGRAM
"""


@pytest.fixture
def start(run_plc, engineer, tmp_path):
    line = TcpDevice(Device(input={0: 7}))

    def start(text, *flags):
        project = write_project(tmp_path / "tank", text)
        (project / "main.st").write_text(TEXT)
        run = run_plc(project, f"--device=rack={line.address}", "--watchdog=1m", *flags, servers="modbus web")
        return run, engineer(run)

    yield start
    line.close()


def not_good(web, *names):
    return {name: quality for name, quality in web.read(*names)["quality"].items() if quality != "good"}


def test_only_what_follows_a_polled_input_turns_stale_and_a_safe_value_does_not(start):
    run, web = start(BLOCKS)
    wait_until(lambda: not not_good(web))
    with hung(processes_of(run)["scan"]), Client(run.modbus) as client:
        assert wait_until(lambda: not_good(web)) == dict.fromkeys(("level", "shown", "pair", "valve", *RACK), "bad")
        assert client.words(4, 0) == [2]
    wait_until(lambda: not not_good(web))
    web.mode("stop")
    assert not_good(web) == dict.fromkeys(("level", "shown", "pair", *RACK), "uncertain")
    assert not_good(web, "scaled.product.out", "doubled.out") == {"scaled.product.out": "uncertain"}


def test_an_engineers_watch_of_a_wire_hears_of_a_stall_and_of_its_end(start):
    run, web = start(BLOCKS)
    wait_until(lambda: not not_good(web))
    qualities = (tuple(row["quality"].values()) for row in web.watch("scaled.product.out", "level", "doubled.out"))
    assert next(qualities) == ("good", "good", "good")
    with hung(processes_of(run)["scan"]):
        assert next(qualities) == ("bad", "bad", "good")
    assert next(qualities) == ("good", "good", "good")


@pytest.mark.parametrize("text", [BLOCKS, f"{DEVICE}program: main.st\ninputs: {{level: {{{LEVEL}}}}}\n"])
def test_after_a_start_in_stop_what_was_never_read_is_bad(start, text):
    _, web = start(text, "--start-mode=stop")
    assert not_good(web, "level", "shown", "gain", "aside") == {"level": "bad", "shown": "bad"}
    web.mode("run")
    wait_until(lambda: web.shows("shown") == (14, "good"))
