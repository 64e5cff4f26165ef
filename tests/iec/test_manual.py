"""The examples in docs/structured-text.md."""

import re
from pathlib import Path

import pytest

from plc import Controller
from plc.frontend import loader
from tests.support import plc_command

PAGE = (Path(__file__).parents[2] / "docs" / "structured-text.md").read_text("utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def folder(tmp_path):
    names = ("tank.st", "average.st", "wrapper.yaml", "diagram.yaml")
    for name, text in zip(names, examples("iecst") + examples("yaml"), strict=True):
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def test_the_first_example_prints_what_the_page_shows(folder):
    writing, command, *printed = examples("console")[0].splitlines()
    (folder / "presses.csv").write_text(writing.split("'")[1].replace("\\n", "\n"))
    assert plc_command(*command.split()[2:], cwd=folder).stdout.splitlines() == printed


def test_the_wrapper_maps_the_field(folder):
    interface = loader.load(folder / "wrapper.yaml").program.interface
    start, pump = interface.tag("start"), interface.tag("pump")
    assert (start.field.device, start.is_output, pump.is_output, pump.safe) == ("rack", False, True, False)


def test_the_insert_averages(folder):
    plc = Controller.load(folder / "diagram.yaml")
    plc["probes"] = [1, 2, 3, 6]
    assert plc["temperature"] == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_file_as_windows_editors_save_it(folder, encoding):
    path = folder / "tank.st"
    path.write_bytes(
        path.read_text().replace("The start button", "Кнопка пуска").replace("\n", "\r\n").encode(encoding)
    )
    assert loader.load(path).program.interface.tag("start").doc == "Кнопка пуска"
