"""A draft writes only the project's own source text, and makes the controller read or serve nothing else."""

import os
import sys

import pytest

from plc.editing.draft import DraftSources
from plc.editing.file_list import listed_files
from plc.editing.folder import ProjectFolder, Survey
from plc.editing.problems import draft_problems
from plc.editing.review import require_sound
from plc.editing.survey import surveyed
from plc.frontend import loader
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")

PROJECT = "include: [own.yaml, ../shared.yaml, 'bundled:cards/hand.yaml']\n"
MACRO = "macros:\n  %s: {inputs: {a: BOOL}, outputs: {q: a}}\n"
SECRET = "hunter2: [\n"
FILES = {
    "plant/project.yaml": PROJECT,
    "plant/own.yaml": MACRO % "Own",
    "plant/spare.yaml": MACRO % "Spare",
    "plant/lone.yaml": "name: lone\n",
    "plant/compose.yaml": SECRET,
    "plant/run.yaml": SECRET,
    "plant/other-run.yaml": "token: hunter2\n",
    "plant/users.json": SECRET,
    "plant/audit.csv": SECRET,
    "plant/notes.txt": SECRET,
    "plant/state/old.yaml": SECRET,
    "plant/.private/key.yaml": SECRET,
    "plant/.private/index.html": "",
    "plant/screen/index.html": "",
    "plant/model.py": "",
    "plant/system.yaml": "controllers:\n  a: {project: lone.yaml}\n",
    "shared.yaml": MACRO % "Shared",
    "outside/secret.yaml": SECRET,
    "outside/secret.st": SECRET,
    "outside/index.html": "",
}


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    top = tmp_path_factory.mktemp("confined")
    for name, text in FILES.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)
    (top / "plant/link.yaml").symlink_to(top / "outside/secret.yaml")
    (top / "plant/code.st").symlink_to("model.py")
    (top / "plant/alias.yaml").symlink_to("own.yaml")
    (top / "plant/door").symlink_to(top / "outside")
    os.link(top / "outside/secret.st", top / "plant/hard.st")
    return top


def opened(path):
    found = Sources.locate(path)
    private = {"run.yaml": "the config file", "audit.csv": "the audit log", "state": "in the state folder"}
    private = {found.folder / name: kind for name, kind in private.items()}
    return DraftSources.of(
        ProjectFolder(found.entry, found.folder, (), surveyed(found, {}, None, Survey()), private), {}
    )


@pytest.fixture(scope="module")
def plant(top):
    return opened(top / "plant")


def refusal(sources, text):
    drafted = sources.with_texts({sources.entry: text})
    with pytest.raises(PlcError) as raised:
        loader.build(drafted)
        require_sound(drafted)
    assert "hunter2" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    "name",
    [
        *("../shared.yaml", "../new.yaml", "screen/../../new.yaml", "/tmp/new.yaml", "C:/new.yaml", "..\\new.yaml"),
        *("model.py", "new.PY", "users.json", "notes.txt", "screen/index.html", "bundled:cards/hand.yaml", ""),
        *("link.yaml", "code.st", "alias.yaml", "door/new.yaml", "hard.st", "screen", "own.yaml/new.yaml"),
        *(
            "run.yaml",
            "RUN.YAML",
            "other-run.yaml",
            "state/new.yaml",
            "STATE/old.yaml",
            ".private/key.yaml",
            ".new.yaml",
        ),
        *("own.yaml.", "own.yaml ", "own.yaml:x.yaml", "nul.yaml", "COM1.st", "PROJEC~1.yaml", "./own.yaml", "a\0.st"),
    ],
)
def test_these_are_never_written(plant, name):
    with pytest.raises(PlcError, match="cannot be changed here"):
        plant.with_texts({name: "x"})


def test_one_file_is_not_drafted_under_two_spellings(plant):
    with pytest.raises(PlcError, match="only in letter case"):
        plant.with_texts({"new.st": "", "New.st": ""})


@pytest.mark.parametrize(
    "name",
    [
        *("../outside/secret.yaml", "{top}/outside/secret.yaml", "link.yaml", "door/secret.st", "hard.st", "code.st"),
        *("run.yaml", "Run.yaml", "other-run.yaml", "users.json", "audit.csv", "notes.txt", "state/old.yaml"),
        *(".private/key.yaml", "bundled:../pyproject.toml", "bundled:boiler/plant.py"),
    ],
)
def test_these_are_never_read(plant, top, name):
    name = name.format(top=top)
    for text in ("include: ['%s']", "program: '%s'", "inputs:\n  a: {type: REAL, simulate: {replay: '%s'}}"):
        assert "name it in the project's file on the controller's machine" in refusal(plant, text % name)
    assert [each.text for each in listed_files(plant.home, [name]) if each.name == name] == [None]


def test_the_files_that_the_project_has_on_disk_stay_readable(plant):
    listed = {each.name: (bool(each.text), bool(each.read_only)) for each in listed_files(plant.home, [])}
    own, fixed = (True, False), (True, True)
    assert listed == {"project.yaml": own, "../shared.yaml": fixed, "own.yaml": own, "bundled:cards/hand.yaml": fixed}


def test_a_draft_may_include_a_file_of_the_folder_and_a_new_one(plant):
    texts = {"project.yaml": PROJECT.replace("[", "[spare.yaml, lib/New.yaml, "), "lib/new.yaml": MACRO % "New"}
    loader.build(drafted := plant.with_texts(texts))
    require_sound(drafted)
    loader.build(stray := plant.with_texts({"lib/new.yaml": MACRO % "New"}))
    with pytest.raises(PlcError, match="no part of the project"):
        require_sound(stray)


def test_a_lone_file_reaches_only_the_libraries_beside_it(top):
    lone = opened(top / "plant/lone.yaml")
    assert draft_problems(lone.with_texts({"lone.yaml": "include: [spare.yaml]"}), {}, None) == []
    assert "no folder of its own" in refusal(lone, "include: [compose.yaml]")
    assert "cannot make 'screen' the screen" in refusal(lone, "screen: screen")


def test_a_screen_lies_openly_in_the_folder(plant, top):
    assert loader.build(plant.with_texts({"project.yaml": "screen: screen"})).program.interface.screen.name == "screen"
    for written in ("../outside", "door", ".private", top / "outside"):
        assert "cannot" in refusal(plant, f"screen: {written}")


def test_a_draft_adds_no_python_code_and_no_outside_member_to_a_system(top):
    system = opened(top / "plant/system.yaml")
    assert "Python code" in refusal(system, "controllers:\n  a: {project: lone.yaml, plant: model.py}")
    assert refusal(system, "controllers:\n  a: {project: ../outside/secret.yaml}")


def test_a_new_file_joins_a_folder_of_programs(tmp_path):
    (tmp_path / "main.st").write_text("PROGRAM main VAR x : INT; END_VAR x := Twice(x); END_PROGRAM")
    function = "FUNCTION Twice : INT VAR_INPUT a : INT; END_VAR Twice := a * 2; END_FUNCTION"
    folder = opened(tmp_path)
    [problem] = draft_problems(folder.with_texts({"tests/twice.st": function}), {}, None)
    assert [problem[key] for key in ("file", "line", "column", "end_column")] == ["main.st", 1, 40, 45]
    drafted = loader.build(folder.with_texts({"lib/twice.st": function})).program.sources
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/twice.st").write_text(function)
    assert drafted.files == loader.load(tmp_path).program.sources.files
