"""Loads the project from disk again: on SIGHUP, and with `--reload` whenever a file is saved, added or removed."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, NamedTuple

from plc.core.requests import Reason, Refused
from plc.editing.folder import Survey
from plc.editing.survey import SurveyedSources
from plc.host.background import in_background
from plc.host.console import Console
from plc.host.log_lines import Level
from plc.host.messages import ReloadNotice
from plc.host.options import ProjectChoice, Reloaded
from plc.host.project_files import ProjectFiles, differ, stamps
from plc.host.session import Session
from plc.model.diagnostics import PlcError

_PERIOD = 0.2
_REST = 5  # times as long as a look at the files took, so that a huge folder does not fill a core
_LONGEST_NOTICE = 20_000


class _Wish(NamedTuple):
    client: str
    read: Callable[[], Reloaded]


class Reloader:
    def __init__(
        self,
        session: Session,
        files: ProjectFiles,
        console: Console,
        spawn: Callable[[Coroutine[Any, Any, None]], None],
    ) -> None:
        self._session, self._files, self._console, self._spawn = session, files, console, spawn
        self._asked_for = Survey()  # by the compiles so far, so that a missing file is watched too
        self._unmet: tuple[_Wish, ReloadNotice] | None = None

    async def notice(self) -> ReloadNotice | None:
        """Why the last reload was not made, for as long as the files and the running program differ."""
        if unmet := self._unmet:
            is_met = await in_background(self._is_met, unmet[0])
            self._unmet = None if is_met and unmet is self._unmet else self._unmet
        return self._unmet[1] if self._unmet else None

    async def on_signal(self, reread: Callable[[], Reloaded]) -> None:
        async with self._files.lock:
            await self._try(_Wish("SIGHUP", reread))

    async def on_save(self) -> None:
        await self._files.wait_until_there(_REST * _PERIOD)
        wish = _Wish("--reload", lambda: Reloaded(ProjectChoice(self._files.named.sources.unread(), {}, None), [], []))
        names = self._asked_for.read
        names.update(self._session.program.sources.files)
        seen = None  # so that a save during the start is found too
        while True:
            started, on_disk = time.monotonic(), self._files.named.sources
            running = self._session.program.sources
            names.update([on_disk.entry], running.files if running.reads_disk else ())  # the editor may add a file
            before = await in_background(stamps, on_disk, list(names))
            await asyncio.sleep(max(_PERIOD, _REST * (time.monotonic() - started)))
            # An editor may save in several steps, so the files must have kept still for a period.
            if before == seen or before != await in_background(stamps, on_disk, list(before)):
                continue
            seen = before
            async with self._files.lock:  # the editor loads what it saves, and then there is nothing left to do
                if not await in_background(self._is_met, wish):
                    await self._try(wish)
                elif self._unmet and self._unmet[0] is wish:
                    self._unmet = None
            seen = await in_background(stamps, on_disk, list(names)) | seen

    def _is_met(self, wish: _Wish) -> bool:
        running = self._session.program
        with suppress(PlcError):
            (sources, parameters, dialect), unset, _ = wish.read()
            sources = self._files.standing_for(sources)
            given = {name.casefold(): text for name, text in running.parameters.items()}
            is_set = all(given.get(name.casefold()) == text for name, text in parameters.items())
            is_set = is_set and given.keys().isdisjoint(map(str.casefold, unset)) and dialect in (None, running.dialect)
            is_same = wish.client != "SIGHUP" or (sources.entry, sources.libraries) == (
                running.sources.entry,
                running.sources.libraries,
            )
            return is_set and is_same and not differ(running.sources, sources)
        return False

    async def _try(self, wish: _Wish) -> None:
        generation = self._session.generation
        try:
            await self._load(wish)
            self._unmet = None
        except PlcError as error:
            if self._session.generation != generation:  # it is loaded, and only the state could not be saved
                self._unmet = None
                self._console.say(f"error: {error}")
                return
            is_waiting = isinstance(error, Refused) and error.reason is Reason.STATE
            self._unmet = unmet = wish, ReloadNotice(time.time(), str(error)[:_LONGEST_NOTICE], is_waiting)
            outcome = "not reloaded: the old program is still running"
            if is_waiting:
                outcome += ", and the new one will be loaded after the release"
                self._spawn(self._after_release(unmet))
            self._console.say_lines(Level.ERROR, *str(error).split("\n"), outcome)

    async def _load(self, wish: _Wish) -> None:
        project, unset, needing_restart = await in_background(wish.read)
        if needing_restart:
            self._console.say(f"warning: only a restart takes up the new setting of {', '.join(needing_restart)}")
        found = self._files.standing_for(project.sources)
        sources = SurveyedSources(found.entry, found.folder, libraries=found.libraries, survey=self._asked_for)
        await self._session.load(
            sources, *project[1:], unset=unset, apply=True, move_addresses=False, client=wish.client
        )
        if wish.client == "SIGHUP":
            self._files.follow(project._replace(sources=found))

    async def _after_release(self, unmet: tuple[_Wish, ReloadNotice]) -> None:
        await self._session.all_released()
        await asyncio.sleep(_PERIOD)  # a force that is only just being made does not show yet
        async with self._files.lock:
            if self._unmet is unmet and await self.notice():
                await self._try(unmet[0])
