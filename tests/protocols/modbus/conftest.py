import subprocess

import pytest

from tests.protocols.modbus.wire import BENCH, Client
from tests.support import need, wait_until


@pytest.fixture(scope="module")
def bench(module_plc):
    return module_plc(BENCH, "--watchdog=1m", servers="modbus")


@pytest.fixture(scope="module")
def cable(tmp_path_factory):
    """Two serial ports, joined."""
    ends = [tmp_path_factory.mktemp("cable") / name for name in ("plc", "master")]
    with subprocess.Popen([need("socat"), *(f"pty,raw,echo=0,link={end}" for end in ends)]) as socat:
        try:
            wait_until(lambda: all(end.exists() for end in ends))
            yield ends
        finally:
            socat.terminate()


@pytest.fixture
def client(bench):
    with Client(bench.modbus) as connected:
        yield connected
