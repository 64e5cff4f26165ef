"""Standard output and standard error, as every command gets them."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable
from typing import Any, TextIO

from plc.model.diagnostics import PlcError, ProjectError, printable, without_controls

_LONG_TEXT = 200
_PLAIN_BYTES = b"\n" + bytes(range(ord(" "), ord("~") + 1))


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Cyrillic name must not crash a Western console
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        # It is a file in some format, and Windows would write that in the code page of the machine.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    sys.stdout, sys.stderr = (stream and _Escaping(stream) for stream in (sys.stdout, sys.stderr))


def print_error(error: PlcError) -> None:
    text = str(error) if isinstance(error, ProjectError) else f"error: {error}"
    print(*map(printable, text.split("\n")), sep="\n", file=sys.stderr)


def abandon_output() -> None:
    """After its reader has gone. Python would otherwise complain as it flushes at the exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def unescaped(stream: TextIO) -> TextIO:
    """For one who moves the cursor, and escapes users' text without this help."""
    given: object = stream
    return given._stream if isinstance(given, _Escaping) else stream


class _Escaping:
    """No text from a user's file can steer the terminal, whichever command prints it, and even through a pipe."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        # The search for controls would take longer than it takes `plc sim` to make a long table of numbers.
        is_plain = len(text) > _LONG_TEXT and text.isascii() and not text.encode().translate(None, _PLAIN_BYTES)
        self._stream.write(text if is_plain else without_controls(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
