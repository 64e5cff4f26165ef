"""Shortens x86 code by addressing memory from a nearby pointer.

A large scan is limited by how fast the processor fetches its code. An offset within 128 bytes of a register takes one
byte in place of four, and a block's own signals lie close together.
"""

from __future__ import annotations

from collections.abc import Sequence

Access = tuple[int, int]  # the line that works out a pointer, and its offset in memory

_REACH = 128
_BEHIND = 48  # a new window starts this far before the access that opens it
_LOOK_AHEAD = 24
_LEAST_USES = 6  # fewer do not pay for setting the register
_MOST_OPEN = 2


def use_windows(lines: list[str], accesses: Sequence[Access]) -> None:
    """Rewrites the accesses of one stretch of code that has no branch in it."""
    windows: list[tuple[int, str]] = []
    for position, (line, offset) in enumerate(accesses):
        if offset < _REACH:
            continue
        opening = ""
        found = next((window for window in windows if -_REACH <= offset - window[0] < _REACH), None)
        if found is None:
            centre = offset - _BEHIND + _REACH
            coming = accesses[position : position + _LOOK_AHEAD]
            if sum(-_REACH <= later - centre < _REACH for _, later in coming) < _LEAST_USES:
                continue
            found = (centre, f"%w{line}")
            windows = [found, *windows[: _MOST_OPEN - 1]]
            # The empty assembly keeps LLVM from adding the two offsets together again.
            opening = (
                f"%u{line} = getelementptr i8, ptr %m, i64 {centre}\n"
                f'%w{line} = call ptr asm "", "=r,0"(ptr %u{line}) nounwind memory(none)\n'
            )
        lines[line] = f"{opening}%v{line} = getelementptr i8, ptr {found[1]}, i64 {offset - found[0]}"
