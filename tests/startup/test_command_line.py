"""The short cuts of the `plc` command give what typer gives with every command loaded."""

import pytest
import typer.main

from plc.cli.app import app
from plc.cli.commands import COMMANDS_BY_MODULE, app_for, app_with


def names(of):
    return list(typer.main.get_command(of).commands)


def test_the_table_names_each_modules_commands():
    assert {module: tuple(names(app_with([module]))) for module in COMMANDS_BY_MODULE} == COMMANDS_BY_MODULE


@pytest.mark.parametrize("words", [[], ["--help"], ["chek"], ["--version", "--help"], ["--", "check"]])
def test_without_a_commands_name_all_are_there(words):
    assert names(app_for(words)) == names(app)
