import json
import shutil
import subprocess
import sys

import pytest

from plc.frontend import loader
from tests.support import ROOT, plc_command


def pytest_output(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_a_new_project_passes_its_own_tests_and_names_its_schema(tmp_path):
    folder = tmp_path / "my line 1"
    assert plc_command("new", folder).returncode == 0
    assert loader.load(folder).program.interface.name == "my_line_1"
    assert "3 passed" in pytest_output(folder)
    schema_file = (folder / "project.yaml").read_text().splitlines()[0].partition("$schema=")[2]
    assert json.loads((folder / schema_file).read_text()) == json.loads(plc_command("schema").stdout)


def test_a_new_project_inside_the_clone_needs_no_plugin_of_the_developers(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    assert plc_command("new", tmp_path / "conveyor").returncode == 0
    assert "3 passed in" in pytest_output(tmp_path, "conveyor", "-p", "no:xdist", "-p", "no:timeout")


def test_it_overwrites_nothing(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    done = plc_command("new", tmp_path)
    assert (done.returncode, "already holds README.md" in done.stderr) == (1, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"README.md": "mine"}
    assert "a file is in the way" in plc_command("new", tmp_path / "README.md").stderr


def test_it_copies_a_bundled_project(tmp_path):
    assert plc_command("new", tmp_path, "--from", "Blackjack").returncode == 0
    copy, original = (loader.load(project).program for project in (tmp_path, "blackjack"))
    assert (copy.memory, copy.interface.screen) == (original.memory, tmp_path / "screen")
    assert not list(tmp_path.rglob("__pycache__"))
    wrong = plc_command("new", tmp_path / "other", "--from", "poker")
    assert (wrong.returncode, "blackjack" in wrong.stderr) == (2, True)


@pytest.mark.parametrize("name", ["boiler", "blackjack", "waterworks"])
def test_the_tests_of_a_copy_run_the_copy_in_a_folder_of_any_name(tmp_path, name):
    project = tmp_path / f"my-{name}" / ("system.yaml" if name == "waterworks" else "project.yaml")
    plc_command("new", project.parent, "--from", name)
    project.write_bytes(project.read_bytes() + b"edited: 1\n")
    assert "unknown key 'edited'" in pytest_output(tmp_path, "-x", project.parent.name)
