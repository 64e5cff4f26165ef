import pytest

from tests.protocols.modbus.wire import BENCH, Client


@pytest.fixture(scope="module")
def bench(module_plc):
    return module_plc(BENCH, "--watchdog=1m", servers="modbus")


@pytest.fixture
def client(bench):
    with Client(bench.modbus) as connected:
        yield connected
