import pytest

from tests.protocols.web.support import CONVEYOR, at_rest


@pytest.fixture(scope="module")
def conveyor(module_plc):
    return module_plc(CONVEYOR, "--faults", "--seed=8765432123456789", "--hostname=belt.example", servers="web")


@pytest.fixture
def client(conveyor):
    with at_rest(conveyor) as opened:
        yield opened
