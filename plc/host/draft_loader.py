"""`plc run --edit`: previews a draft, saves it and loads it, and copies a bundled project."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from plc.core.changes import Plan
from plc.core.listing import listed
from plc.core.requests import Reason, Refused
from plc.core.system.changes import NeedsStart
from plc.editing.bundled_copy import copy_project, place_for_copy
from plc.editing.draft import DraftSources
from plc.editing.file_bytes import digest
from plc.editing.folder import ProjectFolder
from plc.editing.review import FileDiff, loaded_too, require_sound, saved_files
from plc.frontend import loader
from plc.host import messages
from plc.host.background import in_background
from plc.host.console import Console
from plc.host.file_swap import ChangedMeanwhile, FileSwap, Replacement, folder_lock
from plc.host.project_files import ProjectFiles, differ
from plc.host.session import Session
from plc.model.diagnostics import PlcError
from plc.model.program.members import ONLY
from plc.model.sources import Sources

_OUTCOMES_KEPT = 100


class _Previewed(NamedTuple):
    preview: messages.DraftPreview
    plan: Plan | None  # None if only a new start can run it
    replacements: list[Replacement]


class DraftLoader:
    def __init__(self, session: Session, files: ProjectFiles, console: Console) -> None:
        self._session, self._files, self._console = session, files, console
        self._run = secrets.token_hex(8)  # so that no ticket outlives the run
        self._saves = 0
        self._outcomes: dict[str, messages.DraftOutcome] = {}  # by ticket, for a request that comes twice

    async def project(self) -> messages.EditedProject:
        home, running, named = await self._files.home(), self._session.program, self._files.named
        settings = named if self._is_foreign(home) else running
        is_running = await in_background(_runs, running.sources, home)
        return messages.EditedProject(home, dict(settings.parameters), settings.dialect, is_running, self._files.former)

    def _is_foreign(self, home: ProjectFolder) -> bool:
        """Whether `plc load` has brought a program from some other place."""
        running = self._session.program.sources
        identity = ProjectFolder(running.entry, running.folder).identity if running.folder else ""
        return identity not in (home.identity, *self._files.former)

    async def preview(self, wanted: messages.PreviewDraft) -> messages.DraftPreview:
        async with self._files.lock, self._session.loading:
            return (await self._previewed(wanted)).preview

    async def _previewed(self, wanted: messages.PreviewDraft | messages.LoadDraft) -> _Previewed:
        home, running = await self._home(wanted.project), self._session.program
        if home.is_bundled and wanted.draft:
            raise Refused(Reason.STATE, "a bundled project is never changed; copy it first")
        sources = await in_background(DraftSources.of, home, wanted.draft)
        replacements = await in_background(_replacements, sources)
        _, named, dialect = self._files.named
        given = (named, dialect, running.parameters) if self._is_foreign(home) else ({}, None, ())
        plan, obstacle = None, ""
        try:
            plan = await self._session.plan(sources, *given)
        except NeedsStart as error:
            obstacle = str(error)
        if ONLY in named:  # the rest of the system must be sound too
            await in_background(loader.build, sources, {k: v for k, v in named.items() if k != ONLY}, dialect)
        await in_background(require_sound, sources)
        diffs: list[FileDiff] = await in_background(saved_files, sources)
        notes = []
        if self._is_foreign(home):
            notes.append(f"The running program, {running.interface.name}, came from elsewhere. Load replaces it whole.")
        else:
            diffs += await in_background(loaded_too, sources, running.sources)
        notes += _notes_on_parameters(named, (plan.build.program if plan else running).parameters)
        changes = plan.changes if plan else []
        moved = [*plan.moved, *(f"built-in code replaces your own {name}" for name in plan.replaced)] if plan else []
        # Whoever confirms gives the ticket back, and it stands for all that was shown and all that was compiled.
        contents = sorted((name, digest(data)) for name, data in sources.files.items())
        state = self._run, self._saves, self._session.generation
        ticket = digest(ascii((state, contents, sorted(wanted.draft.items()), changes, moved, notes)).encode())
        forced = await self._session.forced()
        preview = messages.DraftPreview(ticket, changes, moved, notes, diffs, forced, obstacle)
        return _Previewed(preview, plan, replacements)

    async def _home(self, identity: str) -> ProjectFolder:
        home = await self._files.home()
        home.require_identity(identity)
        return home

    async def load(self, wanted: messages.LoadDraft) -> messages.DraftOutcome:
        async with self._files.lock, self._session.loading:
            if wanted.ticket not in self._outcomes:
                outcome = await self._load(wanted)
                self._outcomes = dict([*self._outcomes.items(), (wanted.ticket, outcome)][-_OUTCOMES_KEPT:])
            return self._outcomes[wanted.ticket]

    async def _load(self, wanted: messages.LoadDraft) -> messages.DraftOutcome:
        preview, plan, replacements = await self._previewed(wanted)
        if preview.ticket != wanted.ticket:
            raise Refused(Reason.STATE, "the files or the running program have changed since the preview; look again")
        if not wanted.only_save:
            _require_loadable(preview, wanted.move_addresses)
        # All that takes long comes before the save, so that the files and the program differ only for a moment.
        change = await self._session.prepare(plan) if plan and not wanted.only_save else None
        swap, scan, warning = FileSwap(replacements), None, ""
        with ExitStack() as stack:
            if replacements:
                await in_background(stack.enter_context, folder_lock((await self._files.located()).folder or Path()))
            stack.callback(swap.close)
            await self._save(swap, wanted.client)
            generation = self._session.generation
            try:
                scan = await change(wanted.client) if change else None
            except PlcError as error:
                if self._session.generation == generation:
                    raise await self._undo(swap, error, wanted.client) from None
                warning = str(error)  # it is loaded, and the state could not be saved
        saved = {each.name: digest(each.new) for each in replacements}
        return messages.DraftOutcome(saved, change is not None, scan or 0, warning)

    async def _save(self, swap: FileSwap, client: str) -> None:
        try:
            await in_background(swap.save)
        except ChangedMeanwhile as error:
            raise Refused(Reason.STATE, str(error)) from None
        self._saves += 1
        for each in swap.replacements:
            self._note(f"save {each.name}: {_hashes(each.old, each.new)}", client)

    async def _undo(self, swap: FileSwap, error: PlcError, client: str) -> PlcError:
        stuck = await in_background(swap.undo)
        for each in swap.replacements:
            if each.name not in stuck:
                self._note(f"put back {each.name}: {_hashes(each.new, each.old)}", client)
        files = f"{listed(stuck)} could not be put back" if stuck else "the files are as they were"
        return Refused(Reason.STATE, f"{error}. The old program is still running, and {files}")

    def _note(self, action: str, client: str) -> None:
        self._session.note_action(action, client)
        self._console.say(f"{client}: {action}")

    async def copy(self, wanted: messages.CopyProject) -> None:
        """Asked a second time, as after a lost answer, it does nothing."""
        async with self._files.lock:
            if wanted.project in self._files.former:
                return
            home = await self._home(wanted.project)
            place = await in_background(place_for_copy, home)
            if str(place) != wanted.folder:
                raise Refused(Reason.STATE, f"the copy would now go to {place}; ask again if that suits you")
            is_running = await in_background(_runs, self._session.program.sources, home)
            copy = await in_background(copy_project, home, place)
            self._files.go_on_with(copy)
            self._note(f"copy the bundled project to {place}", wanted.client)
            if is_running:
                with suppress(PlcError):  # with a force on, the original runs until the next Load, and does the same
                    await self._session.load(
                        copy.unread(), {}, None, apply=True, move_addresses=False, client=wanted.client
                    )


def _runs(running: Sources, home: ProjectFolder) -> bool:
    """Whether the program was made from the project as it is on disk. A client may have named any of its files."""
    is_same = (running.entry, running.libraries) == (home.entry, home.libraries)
    with suppress(PlcError, OSError):
        is_confined = running.reads_disk or not any(map(home.why_not_read, running.files))
        return is_same and is_confined and not differ(running, home.on_disk())
    return False


def _notes_on_parameters(named: Mapping[str, str], in_force: Mapping[str, str]) -> Iterator[str]:
    if kept := [f"{name}={value}" for name, value in in_force.items() if name != ONLY]:
        yield f"What --set gave stays in force, whatever defaults the files have: {listed(kept)}."
    if lost := [name for name in named if name.casefold() not in map(str.casefold, in_force)]:
        yield f"The command line sets {listed(lost)}. If the project no longer has that, the next start will refuse it."


def _replacements(sources: DraftSources) -> list[Replacement]:
    found = []
    for name, file in sources.draft.items():
        old = sources.on_disk(name)
        if (None if old is None else digest(old)) != file.base:
            raise Refused(Reason.STATE, f"{name} has changed on disk since the draft began, so it is not overwritten")
        if (new := sources.to_save(name)) != old:
            found.append(Replacement(name, sources.path(name), old, new))
    return found


def _require_loadable(preview: messages.DraftPreview, move_addresses: bool) -> None:
    if preview.obstacle:
        raise Refused(Reason.STATE, f"{preview.obstacle}. Save without loading, and restart the controller")
    if preview.forced:
        raise Refused(Reason.STATE, f"release the forced signals first: {listed(preview.forced)}. Nothing was saved")
    if preview.moved and not move_addresses:
        raise PlcError(f"the new program moves what is published: {listed(preview.moved)}. Confirm that, too")


def _hashes(before: bytes | None, after: bytes | None) -> str:
    return "sha256 " + " to ".join("none" if data is None else digest(data) for data in (before, after))
