"""The parts in which a long run is recorded: how a header names one, and how consecutive ones join."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from plc.core.recording.file import KIND, Event, Recording
from plc.model.diagnostics import PlcError

_HEAD_BYTES = 4096  # hold the `part` of a header, which comes before its long keys


class Part(NamedTuple):
    file: str  # the name that --record gave
    run: str  # the same in all parts of one run
    number: int  # from 1
    after: int | None  # how many events of the part before lead up to this one; None if some were lost in between


def _part(stored: Event) -> Part:
    after = stored["after"]
    return Part(
        str(stored["file"]), str(stored["run"]), int(stored["number"]), None if after is None else max(after, 0)
    )


def part_of(path: Path) -> Part | None:
    """Without reading the whole header, which holds a project."""
    with suppress(OSError, ValueError, TypeError, KeyError), path.open("rb") as file:
        before, _, rest = file.read(_HEAD_BYTES).decode(errors="replace").partition(',"part":')
        if before.startswith(f'{{"kind":"{KIND}"') and "\n" not in before:
            return _part(json.JSONDecoder().raw_decode(rest)[0])
    return None


def open_parts(paths: Sequence[Path]) -> Recording:
    """One recording, or consecutive parts of one in any order."""
    recordings = list(map(Recording, paths))
    return recordings[0] if len(recordings) == 1 else _JoinedParts(recordings)


class _JoinedParts(Recording):
    """The first lines of each later part only say again what holds by then, so they need no special care."""

    def __init__(self, recordings: Sequence[Recording]) -> None:
        self._parts = sorted(((_named_part(each), each) for each in recordings), key=lambda pair: pair[0].number)
        first = self._parts[0][1]
        self.path, self.header, self.is_cut = first.path, first.header, False
        for part, recording in self._parts:
            if part.run != self._parts[0][0].run:
                raise PlcError(f"{first.path} and {recording.path} are parts of different runs")
        for (part, recording), (following, later) in pairwise(self._parts):
            if following.number != part.number + 1:
                numbers = f"parts {part.number} and {following.number}"
                raise PlcError(
                    f"{recording.path} and {later.path} are not consecutive: they are {numbers} of their run"
                )
            if following.after is None:
                raise PlcError(f"some scans between {recording.path} and {later.path} were lost; replay each alone")

    def pieces(self) -> list[tuple[Recording, int | None]]:
        earlier = [(recording, following.after) for (_, recording), (following, _) in pairwise(self._parts)]
        return [*earlier, (self._parts[-1][1], None)]

    def __iter__(self) -> Iterator[Event]:
        for (_, recording), (following, later) in pairwise(self._parts):
            count = 0
            for event in islice(recording, following.after):
                count += 1
                yield event
            if count != following.after:
                raise PlcError(f"{recording.path} is cut off before {later.path} begins; replay each alone")
        last = self._parts[-1][1]
        yield from last
        self.is_cut = last.is_cut


def _named_part(recording: Recording) -> Part:
    with suppress(ValueError, TypeError, KeyError, OverflowError):
        if isinstance((part := _part(recording.header["part"])).after, int | None):
            return part
    raise PlcError(f"{recording.path} is not a part of a longer recording; replay it alone")
