"""The project as it is on disk, which `--reload` watches and `--edit` changes."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from plc.editing.folder import ProjectFolder, Survey
from plc.editing.survey import surveyed
from plc.host.background import in_background
from plc.host.options import MissingSources, ProjectChoice, RunOptions
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources, is_listing


def stamps(sources: Sources, names: Iterable[str]) -> dict[str, object]:
    """A folder's stamp is the list of its source files, since its own time misses what happens further down."""
    found: dict[str, object] = {}
    for name in names:
        try:
            if is_listing(name):
                found[name] = sources.unread().data(name)
            else:
                status = sources.path(name).stat()
                found[name] = (status.st_mtime_ns, status.st_size, status.st_ino)
        except (OSError, ValueError, PlcError):
            found[name] = None
    return found


def differ(running: Sources, on_disk: Sources) -> bool:
    try:
        return any(on_disk.data(name) != data for name, data in running.files.items())
    except PlcError:
        return True


class ProjectFiles:
    def __init__(self, named: ProjectChoice, options: RunOptions) -> None:
        self.named = named  # by the command line or the config file, or the copy that was made of that
        self.former: list[str] = []  # the identity of the bundled project that this is a copy of
        self.lock = asyncio.Lock()  # for one save or reload at a time
        self._private = {path: kind for kind, path in (options.own_files() | options.own_folders()).items() if path}
        self._survey, self._surveying = Survey(), asyncio.Lock()
        self._surveyed: dict[str, object] | None = None  # the files' stamps at that time

    async def located(self) -> Sources:
        """Raises while the project is gone, as it may be with `--resume`."""
        if isinstance(sources := self.named.sources, MissingSources):
            self.named = self.named._replace(sources=await in_background(sources.locate_again))
        return self.named.sources.unread()

    def standing_for(self, named: Sources) -> Sources:
        """The config file goes on naming a bundled project after that has been copied."""
        return (self.named.sources if self._home(named).identity in self.former else named).unread()

    def follow(self, named: ProjectChoice) -> None:
        if self._home(named.sources).identity != self._home(self.named.sources).identity:
            self.former, self._survey = [], Survey()
        self.named, self._surveyed = named, None

    def go_on_with(self, copy: Sources) -> None:
        former = [self._home(self.named.sources).identity]
        self.follow(self.named._replace(sources=copy))
        self.former = former

    async def home(self) -> ProjectFolder:
        """The project is compiled again only if one of its files has changed."""
        async with self._surveying:
            while True:
                sources, named = await self.located(), self.named
                before = await in_background(stamps, sources, self._survey.read)
                if before == self._surveyed and named is self.named:
                    return replace(self._home(sources), survey=self._survey)
                survey = await in_background(surveyed, sources, named.parameters, named.dialect, self._survey)
                found = await in_background(stamps, sources, survey.read)
                if named is self.named:
                    self._survey, self._surveyed = survey, {name: before.get(name, found[name]) for name in found}
                    return replace(self._home(sources), survey=survey)

    def _home(self, sources: Sources) -> ProjectFolder:
        return ProjectFolder(sources.entry, sources.folder or Path(), sources.libraries, private=self._private)

    async def wait_until_there(self, period: float) -> None:
        while True:
            with suppress(PlcError):
                await self.located()
                return
            await asyncio.sleep(period)
