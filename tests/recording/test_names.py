"""A project with no `name` is called after its folder, also in a replay, which lacks that folder."""

import pytest

from plc import Controller
from plc.core.recording.file import Recording, project_of
from plc.core.recording.recorded_program import RecordedProgram
from plc.core.recording.replay import Replay
from plc.frontend import loader
from plc.model.sources import Sources

UNNAMED = "inputs: {level: REAL}\n"


@pytest.fixture
def recording(tmp_path):
    (tmp_path / "drum").mkdir()
    (tmp_path / "drum/project.yaml").write_text(UNNAMED)
    plc = Controller.load(tmp_path / "drum")
    plc.step()
    plc.save_recording(tmp_path / "run.jsonl")
    return Recording(tmp_path / "run.jsonl")


def test_a_replay_has_the_name_of_the_folder(recording):
    assert Replay(recording.header, recording).program.interface.name == "drum"


@pytest.mark.parametrize(
    ("entry", "text", "name"),
    [
        ("project.yaml", UNNAMED, "drum"),
        ("project.yaml", f"name: tank\n{UNNAMED}", "tank"),
        ("pump.yaml", UNNAMED, "pump"),
    ],
)
def test_a_loaded_program_takes_the_name_of_the_run_only_if_it_has_none(recording, entry, text, name):
    load = project_of(loader.build(Sources(entry, None, {entry: text.encode()})).program)
    assert RecordedProgram(recording.header, load).program.interface.name == name


def test_a_recorded_name_cannot_start_a_line(recording):
    header = recording.header | {"name": "a\nb"}
    assert RecordedProgram(header, header).program.interface.name == "a\\nb"
