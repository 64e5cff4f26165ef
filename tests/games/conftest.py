from functools import cache

import pytest

from plc import Controller
from plc.client.controller import parameter_texts
from plc.client.local_target import LocalTarget
from plc.core.engine import Engine
from plc.frontend import loader

pytest.register_assert_rewrite("tests.games.table")


@pytest.fixture(scope="session")
def game():
    """Gives a project at power-up. Each set of parameters is compiled once."""

    @cache
    def compiled(project, **parameters):
        return Engine(loader.load(project, parameter_texts(parameters)))

    def at_power_up(project, **parameters):
        plc = Controller(LocalTarget(compiled(project, **parameters), 1))
        plc.step()
        return plc

    return at_power_up
