"""The short cuts of the `plc` command give what typer gives with every command loaded."""

import pytest
import typer.main

from plc.cli.app import app
from plc.cli.commands import COMMANDS_BY_MODULE, app_for, app_with
from plc.cli.plain_values import NOT_PLAIN, plain_value

TEXTS = (
    "",
    " ",
    "0",
    "1",
    "007",
    "2",
    "99",
    "100",
    "-1",
    "+5",
    " 5",
    "5.0",
    "1_0",
    "٣",
    "²",
    "19200",
    "9" * 19,
    "9" * 30,
)
WORDS = ("real", "REAL", "manual", "json", "codesys", "насос", "a\udcffb", "a\nb")


def names(of):
    return list(typer.main.get_command(of).commands)


def parameters(command):
    yield from command.params
    for inner in getattr(command, "commands", {}).values():
        yield from parameters(inner)


def test_the_table_names_each_modules_commands():
    assert {module: tuple(names(app_with([module]))) for module in COMMANDS_BY_MODULE} == COMMANDS_BY_MODULE


@pytest.mark.parametrize("words", [[], ["--help"], ["chek"], ["--version", "--help"], ["--", "check"]])
def test_without_a_commands_name_all_are_there(words):
    assert names(app_for(words)) == names(app)


def test_a_plain_value_is_what_typer_makes_of_it():
    command = typer.main.get_command(app)
    context, plain = typer.Context(command), 0
    for parameter in parameters(command):
        if not hasattr(parameter, "get_runtime_param"):
            pytest.skip("this version of typer needs no pydantic")
        for value in (None, parameter.default, *TEXTS, *WORDS, 0, 5, -1, True, [], ["a=1", ""], ("b",)):
            if (ours := plain_value(parameter, value)) is not NOT_PLAIN:
                theirs = parameter.get_runtime_param().coerce(value, param=parameter, ctx=context)
                assert (ours, type(ours)) == (theirs, type(theirs)), (parameter.name, value)
                plain += value is not None
    assert plain > 1000
