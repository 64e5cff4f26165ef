"""libmodbus's client, over TCP and over RTU."""

import re
import subprocess

import pytest

from tests.protocols.modbus.wire import BENCH
from tests.support import need


@pytest.fixture(scope="module")
def targets(module_plc, cable):
    ours, theirs = cable
    plc = module_plc(BENCH, "--rtu", ours, "--parity=none", "--watchdog=1m", servers="modbus")
    return {"tcp": ["-p", str(plc.modbus[1]), plc.modbus[0]], "rtu": ["-m", "rtu", "-P", "none", str(theirs)]}


@pytest.fixture(params=["tcp", "rtu"])
def mbpoll(request, targets):
    def run(options, *values):
        command = [need("mbpoll"), "-0", "-1", "-o", "10", *options.split(), *targets[request.param], *values]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        return done.stderr.strip() if done.returncode else re.findall(r"^\[\d+\]:\s+(\S+)", done.stdout, re.MULTILINE)

    return run


def test_the_word_order_checks(mbpoll):
    assert mbpoll("-t 3:float -B -r 9010") == ["123.456"]
    assert mbpoll("-t 3:hex -r 9012 -c 2") == ["0x0102", "0x0304"]


def test_values_and_commands(mbpoll):
    (started,) = mbpoll("-t 3 -r 0")
    for options, *values in (
        ("-t 4:float -B -r 2", "62.5"),
        ("-t 0 -r 10", "1", "0", "1"),
        ("-t 0 -r 0", "1"),
        ("-r 0", "1"),
    ):
        assert mbpoll(options, *values) == []
    assert mbpoll("-t 4:float -B -r 2") == ["62.5"]
    assert mbpoll("-t 0 -r 10 -c 3") == ["1", "0", "1"]
    assert mbpoll("-t 3 -r 0") + mbpoll("-t 1 -r 0") == [str(int(started) + 2), "1"]


def test_exceptions(mbpoll):
    assert "Illegal data address" in mbpoll("-r 1", "1")
    assert "Illegal data value" in mbpoll("-r 4", "51")
