"""Shortens x86 code by addressing memory from a nearby pointer.

A large scan is limited by how fast the processor fetches its code. An offset within 128 bytes of a register takes one
byte in place of four, and a block's own signals lie close together.
"""

from __future__ import annotations

_REACH = 128
_BEHIND = 48  # a new window starts this far before the access that opens it
_LOOK_AHEAD = 24
_LEAST_USES = 6  # fewer do not pay for setting the register
_MOST_OPEN = 2
_ENTER, _LEAVE, _CLOSE = -1, -2, -3

_Window = tuple[int, str]  # the offset that it points at, and its name


class Windows:
    """Notes a function's accesses to fixed addresses, and its branches: a window is set on every path to its use."""

    def __init__(self) -> None:
        self._events: list[tuple[int, int]] = []  # a line and the offset that it works out, or a mark

    def access(self, line: int, offset: int) -> None:
        if offset >= _REACH:
            self._events.append((line, offset))

    def enter_arm(self) -> None:
        self._events.append((_ENTER, -_REACH))

    def leave_arm(self) -> None:
        self._events.append((_LEAVE, -_REACH))

    def close(self) -> None:
        """At a label that other paths reach, or a call."""
        self._events.append((_CLOSE, -_REACH))

    def rewrite(self, lines: list[str]) -> None:
        windows: list[_Window] = []
        outer: list[list[_Window]] = []
        for position, (line, offset) in enumerate(self._events):
            if line < 0:
                if line == _ENTER:
                    outer.append(windows)
                else:
                    windows = outer.pop() if line == _LEAVE else []
            elif found := _reaching(windows, offset):
                lines[line] = _pointer(line, found, offset)
            elif self._pays(position, centre := offset - _BEHIND + _REACH):
                windows = [(centre, f"%w{line}"), *windows[: _MOST_OPEN - 1]]
                # The empty assembly keeps LLVM from adding the two offsets together again.
                lines[line] = (
                    f"%u{line} = getelementptr i8, ptr %m, i64 {centre}\n"
                    f'%w{line} = call ptr asm "", "=r,0"(ptr %u{line}) nounwind memory(none)\n'
                ) + _pointer(line, windows[0], offset)

    def _pays(self, position: int, centre: int) -> bool:
        uses = depth = 0
        start, stop = centre - _REACH, centre + _REACH
        for line, offset in self._events[position : position + _LOOK_AHEAD]:
            if line >= 0:
                if start <= offset < stop and (uses := uses + 1) == _LEAST_USES:
                    return True
            elif line == _CLOSE or (depth := depth + 1 if line == _ENTER else depth - 1) < 0:
                break
        return False


def _reaching(windows: list[_Window], offset: int) -> _Window | None:
    for window in windows:
        if -_REACH <= offset - window[0] < _REACH:
            return window
    return None


def _pointer(line: int, window: _Window, offset: int) -> str:
    return f"%{line + 1} = getelementptr i8, ptr {window[1]}, i64 {offset - window[0]}"
