"""The differences between two versions of a text, and the merge of two edits of one text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from plc.editing.file_bytes import same_lines

_CONTEXT = 3


class Change(NamedTuple):
    """The old lines from `start` up to `stop` become `lines`."""

    start: int
    stop: int
    lines: list[str]


class Merged(NamedTuple):
    text: str
    conflicts: list[int]  # the line at which each begins in `text`, which holds both versions there


def changes(old: list[str], new: list[str]) -> Iterator[Change]:
    old_at = new_at = 0
    for old_start, new_start, length in [*same_lines(old, new), (len(old), len(new), 0)]:
        if (old_start, new_start) != (old_at, new_at):
            yield Change(old_at, old_start, new[new_at:new_start])
        old_at, new_at = old_start + length, new_start + length


def _lines(text: str) -> list[str]:
    """With their ends. `splitlines` would also split at a form feed."""
    *whole, last = text.split("\n")
    return [line + "\n" for line in whole] + [last] * bool(last)


def diff(old_text: str, new_text: str) -> list[tuple[str, int, str]]:
    """Each row is a sign, a line's number and its text. The sign is `-`, `+`, a space, or `@` for lines left out."""
    old, rows = _lines(old_text), list[tuple[str, int, str]]()
    at = shift = 0

    def keep(start: int, stop: int) -> None:
        rows.extend((" ", line + shift + 1, old[line]) for line in range(start, min(stop, len(old))))

    for start, stop, lines in changes(old, _lines(new_text)):
        shown = min(at + _CONTEXT, start) if rows else at
        keep(at, shown)
        if rows and start - _CONTEXT > shown:
            rows.append(("@", 0, ""))
        keep(max(shown, start - _CONTEXT), start)
        rows += [("-", line + 1, old[line]) for line in range(start, stop)]
        rows += [("+", number, line) for number, line in enumerate(lines, start + shift + 1)]
        at, shift = stop, shift + len(lines) - (stop - start)
    if rows:
        keep(at, at + _CONTEXT)
    return [(sign, number, line.removesuffix("\n")) for sign, number, line in rows]


def merge(base_text: str, mine_text: str, theirs_text: str) -> Merged:
    """Two changes conflict if they differ, and replace a common line or add lines at one place."""
    texts = (base_text, mine_text, theirs_text)
    base, *versions = (_lines(text if text.endswith("\n") or not text else text + "\n") for text in texts)
    edits = sorted((change, side) for side, version in enumerate(versions) for change in changes(base, version))
    merged, conflicts, at = list[str](), [], 0
    for start, stop, group in _overlapping(edits):
        mine, theirs = (_applied(base, start, stop, [each for each, by in group if by == side]) for side in (0, 1))
        merged += base[at:start]
        if mine == theirs or base[start:stop] in (mine, theirs):
            merged += theirs if mine == base[start:stop] else mine
        else:
            conflicts.append(len(merged) + 1)
            merged += ["<<<<<<< your draft\n", *mine, "=======\n", *theirs, ">>>>>>> on disk\n"]
        at = stop
    was_ended, mine_is, theirs_is = (text.endswith("\n") for text in texts)
    text = "".join(merged + base[at:])
    return Merged(text if (theirs_is if mine_is == was_ended else mine_is) else text.removesuffix("\n"), conflicts)


def _overlapping(edits: list[tuple[Change, int]]) -> Iterator[tuple[int, int, list[tuple[Change, int]]]]:
    group: list[tuple[Change, int]] = []
    start = stop = 0
    for change, side in edits:
        if group and not (change.start < stop or change.start == change.stop == start == stop):
            yield start, stop, group
            group = []
        start, stop = start if group else change.start, max(stop, change.stop)
        group.append((change, side))
    if group:
        yield start, stop, group


def _applied(base: list[str], start: int, stop: int, own: list[Change]) -> list[str]:
    lines: list[str] = []
    for change in own:
        lines += base[start : change.start] + change.lines
        start = change.stop
    return lines + base[start:stop]
