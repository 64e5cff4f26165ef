"""Shows that long work goes on: in one line of a terminal, or in a line now and then of a log."""

from __future__ import annotations

import shutil
import time
from collections.abc import Callable
from typing import TextIO

from plc.cli.streams import unescaped
from plc.model.diagnostics import printable

_QUIET_START, _IN_A_TERMINAL, _IN_A_LOG = 2.0, 0.5, 10.0  # seconds


class ProgressLine:
    def __init__(self, stream: TextIO) -> None:
        self._stream, self._is_terminal, self._width = unescaped(stream), stream.isatty(), 0
        self._due = time.monotonic() + _QUIET_START

    def show(self, text: Callable[[], str]) -> None:
        if (now := time.monotonic()) < self._due:
            return
        self._due, line = now + (_IN_A_TERMINAL if self._is_terminal else _IN_A_LOG), printable(text())
        if self._is_terminal:
            line = line[: shutil.get_terminal_size().columns - 1].ljust(self._width)
            self._width = len(line)
        print(line, end="\r" if self._is_terminal else "\n", file=self._stream, flush=True)

    def clear(self) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=self._stream, flush=True)
        self._width, self._due = 0, time.monotonic() + _QUIET_START
