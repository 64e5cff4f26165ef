import json
import subprocess
import sys

from plc import loader
from tests.support import plc_command


def test_a_new_project_passes_its_own_tests_and_names_its_schema(tmp_path):
    folder = tmp_path / "my line 1"
    assert plc_command("new", folder).returncode == 0
    assert loader.load(folder).program.interface.name == "my_line_1"
    tested = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, capture_output=True, text=True)
    assert "3 passed" in tested.stdout, tested.stdout
    schema_file = (folder / "project.yaml").read_text().splitlines()[0].partition("$schema=")[2]
    assert json.loads((folder / schema_file).read_text()) == json.loads(plc_command("schema").stdout)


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
