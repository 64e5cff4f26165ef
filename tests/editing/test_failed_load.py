"""The online change is refused after the files are saved, as when a force is made in that very moment."""

import asyncio
from types import SimpleNamespace

import pytest

from plc.core.changes import plan_change
from plc.editing.draft import DraftFile
from plc.editing.file_bytes import digest
from plc.frontend import loader
from plc.host import messages
from plc.host.draft_loader import DraftLoader
from plc.host.options import ProjectChoice, RunOptions
from plc.host.project_files import ProjectFiles
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources

OLD, NEW = "cycle: 10ms\n", "cycle: 20ms\n"


class RefusingSession:
    def __init__(self, folder, has_loaded):
        self.program, self.generation, self.loading = loader.load(folder).program, 0, asyncio.Lock()
        self.actions, self._has_loaded = [], has_loaded

    def note_action(self, action, client):
        self.actions.append(action.partition(":")[0])

    async def forced(self):
        return ()

    async def plan(self, sources, parameters, dialect, unset):
        return plan_change(self.program, sources, parameters, dialect)

    async def prepare(self, plan):
        async def change(client):
            self.generation += self._has_loaded
            raise PlcError("no")

        return change


def load(session, folder):
    async def confirm():
        files = ProjectFiles(ProjectChoice(Sources.locate(folder), {}, None), RunOptions(seed=0, token=""))
        drafts = DraftLoader(session, files, SimpleNamespace(say=print))
        sent = (await files.home()).identity, {"project.yaml": DraftFile(NEW, digest(OLD.encode()))}
        ticket = (await drafts.preview(messages.PreviewDraft(*sent))).ticket
        return await drafts.load(messages.LoadDraft(*sent, ticket, False, False, "anna"))

    return asyncio.run(confirm())


def test_the_files_are_put_back(tmp_path):
    (tmp_path / "project.yaml").write_bytes(OLD.encode())
    with pytest.raises(PlcError, match="still running, and the files are as they were"):
        load(session := RefusingSession(tmp_path, has_loaded=False), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [OLD]
    assert session.actions == ["save project.yaml", "put back project.yaml"]


def test_the_files_stay_if_the_program_is_loaded_and_only_its_state_is_not_saved(tmp_path):
    (tmp_path / "project.yaml").write_bytes(OLD.encode())
    outcome = load(RefusingSession(tmp_path, has_loaded=True), tmp_path)
    assert (outcome.is_loaded, outcome.warning) == (True, "no")
    assert [path.read_text() for path in tmp_path.iterdir()] == [NEW]
