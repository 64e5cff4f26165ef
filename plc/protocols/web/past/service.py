"""Where the web server gets the past: from the supervisor's archive, or from a recording."""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from aiohttp import web

from plc.core.past import questions
from plc.core.past.questions import ALL, View
from plc.host import messages
from plc.host.past_process import PastProcess
from plc.protocols.web.messages import ApiError

if TYPE_CHECKING:
    from plc.core.past.archive import Known
    from plc.core.past.marks import Mark, Outline
    from plc.host.link import Link
    from plc.model.program import Program

Result = TypeVar("Result")

MOST_MARKS = 150  # of each kind
_MOST_JOBS = 32
_KEPT = 3  # views, and programs
_IDLE_SECONDS = 300


class PastService(ABC):
    is_recording = False
    start_scan: int | None = None  # at which a recording is to open

    def __init__(self) -> None:
        self._process: PastProcess | None = None
        self._views: dict[tuple[int, int], View] = {}
        self._programs: dict[int, Program] = {}

    @abstractmethod
    async def _ready_process(self, place: int) -> PastProcess:
        """One that has the past up to that place."""

    @abstractmethod
    async def outline(self) -> Outline: ...

    @abstractmethod
    async def mark(self, kinds: list[str], place: int, after: int, direction: int) -> Mark | None: ...

    async def run(self, function: Callable[..., Result], *arguments: object, up_to: int = ALL) -> Result:
        """Gives `function(past, *arguments)`. `up_to` is the last place that it needs."""
        process = await self._ready_process(up_to)
        if process.jobs >= _MOST_JOBS:
            raise ApiError("busy", f"{_MOST_JOBS} questions about the past are under way; try again")
        return await process.run(function, *arguments)

    async def view(self, place: int, after: int) -> View:
        """Of the nearest place that the past has."""
        if not (found := self._views.get((place, after))):
            found = await self.run(questions.view, place, after, up_to=place)
            if found.is_settled and found.place == place:
                self._views = _with_newest(self._views, (place, after), found)
        return found

    async def program(self, view: View) -> Program:
        if not (found := self._programs.get(view.generation)):
            found = await self.run(questions.program_at, view.place, view.after, up_to=view.place)
        self._programs = _with_newest(self._programs, view.generation, found)
        return found

    def close(self) -> None:
        if self._process:
            self._process.end()
        self._process, self._views, self._programs = None, {}, {}


Key = TypeVar("Key")


def _with_newest(kept: dict[Key, Result], key: Key, value: Result) -> dict[Key, Result]:
    return dict([*(pair for pair in kept.items() if pair[0] != key), (key, value)][-_KEPT:])


class LivePastService(PastService):
    """Its process gets a copy of the archive, and ends when nobody has looked back for a while."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._copying = link, asyncio.Lock()
        self._known: Known | None = None
        self._last = -1
        self._idle: asyncio.TimerHandle | None = None

    async def outline(self) -> Outline:
        return await self._link.supervisor.ask(messages.GetPastOutline(MOST_MARKS))

    async def mark(self, kinds: list[str], place: int, after: int, direction: int) -> Mark | None:
        return await self._link.supervisor.ask(messages.GetPastMark(kinds, place, after, direction))

    async def _ready_process(self, place: int) -> PastProcess:
        self._put_off_ending()
        # Shielded, since news that are half handed over would leave a gap in the copy.
        return await asyncio.shield(_heeded(asyncio.ensure_future(self._catch_up(place))))

    async def _catch_up(self, place: int) -> PastProcess:
        async with self._copying:
            if not self._process or self._process.has_ended:
                self._process, self._known, self._last = PastProcess(), None, -1
            process, is_behind, is_first = self._process, place >= self._last, True
            while is_behind:
                news = await self._link.supervisor.ask(messages.GetPastNews(self._known, is_first))
                await process.run(questions.take_news, news)
                self._known, is_behind, is_first = news.known, not news.present, False
                self._last = news.present.scan if news.present else self._last
            return process

    def _put_off_ending(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._end_if_idle)

    def _end_if_idle(self) -> None:
        self._put_off_ending() if self._process and self._process.jobs else self.close()


def _heeded(task: asyncio.Future[Result]) -> asyncio.Future[Result]:
    """Its error is not to be logged if its asker has left."""
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    return task


class RecordedPastService(PastService):
    is_recording = True

    def __init__(self, paths: Sequence[Path], start_scan: int | None) -> None:
        super().__init__()
        self._paths, self.start_scan = [path.absolute() for path in paths], start_scan

    async def _ready_process(self, place: int) -> PastProcess:
        if not self._process or self._process.has_ended:
            self.close()
            self._process = PastProcess(self._paths)
        return self._process

    async def outline(self) -> Outline:
        return await self.run(questions.outline, MOST_MARKS)

    async def mark(self, kinds: list[str], place: int, after: int, direction: int) -> Mark | None:
        return await self.run(questions.mark, kinds, place, after, direction)


PAST = web.AppKey("past", PastService)
