"""What a recording from `plc prove` says that its run breaks, and the end of a test that is made of it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from plc.core.recording.file import Event
from plc.model.diagnostics import PlcError
from plc.model.sources import bundled_projects

KEY = "breaks"  # in the header
_LONGEST_PATTERN = 24  # lines


class Ending(NamedTuple):
    functions: list[str]  # of `plc.testing.claims`
    lines: list[str]


def ending_of(breaks: Event, folder: Path, has_forces: bool) -> Ending:
    """For a test that is to stand in `folder`."""
    try:
        return _ending(breaks, folder, has_forces)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise PlcError(f"the recording is damaged: its '{KEY}' cannot be read") from None


def _ending(breaks: Event, folder: Path, has_forces: bool) -> Ending:
    def from_the_test(location: str) -> str:
        if location in bundled_projects():
            return repr(location)
        return f"Path(__file__).parent / {Path(os.path.relpath(location, folder)).as_posix()!r}"

    if breaks.get("check") and not has_forces:  # a force excuses a check of a bundled project
        return Ending([], [f"# The fixture watches the project's check {breaks['check']!r} in each scan."])
    options = [f"{key}={breaks[key]!r}" for key in ("parameters", "member", "assuming") if breaks.get(key)]
    if "hazard" in breaks:
        function, arguments = "assert_no", [repr(breaks["hazard"]), repr(breaks["where"])]
    elif "same_as" in breaks:
        function, arguments = "assert_same", [repr(breaks["output"]), from_the_test(breaks["same_as"])]
        options += [f"libraries=[{', '.join(map(from_the_test, each))}]" for each in [breaks.get("libraries")] if each]
    else:
        kind = "always" if "always" in breaks else "never"
        function, arguments = f"assert_{kind}", [repr(breaks[kind])]
    call = f"{function}({', '.join(['plc', *arguments, *options])})"
    return Ending([function], [call])


def folded(lines: Sequence[str]) -> Iterator[str]:
    """Lines that repeat become a loop, so that 65,535 pulses take three lines."""
    start = 0
    while start < len(lines):
        length, times = _repetition(lines, start)
        if times > 1:
            yield f"for _ in range({times}):"
        yield from ("    " * (times > 1) + line for line in lines[start : start + length])
        start += length * times


def _repetition(lines: Sequence[str], start: int) -> tuple[int, int]:
    for length in range(1, _LONGEST_PATTERN + 1):
        end = start + length
        while end < len(lines) and lines[end] == lines[end - length]:
            end += 1
        if (times := (end - start) // length) >= 4:
            return length, times
    return 1, 1
