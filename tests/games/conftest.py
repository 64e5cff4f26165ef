from functools import cache

import pytest

from plc import Controller

pytest.register_assert_rewrite("tests.games.table")


@pytest.fixture(scope="session")
def game():
    """Gives a project at power-up. Each set of parameters is compiled once."""

    @cache
    def compiled(project, **parameters):
        plc = Controller.load(project, seed=1, parameters=parameters)
        plc.step()
        return plc, plc.snapshot()

    def at_power_up(project, **parameters):
        plc, first_scan = compiled(project, **parameters)
        plc.restore(first_scan)
        return plc

    return at_power_up
