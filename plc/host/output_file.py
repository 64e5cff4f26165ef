"""A text file that a run writes as it goes."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from plc.host.console import Console
from plc.model.diagnostics import PlcError


class OutputFile:
    """A file that fails is reported and left as it is, and the controller goes on."""

    def __init__(self, path: Path, mode: str, console: Console) -> None:
        self.path, self._console = path, console
        try:
            self._file = path.open(mode, encoding="utf-8", newline="")
        except OSError as error:
            raise PlcError(f"cannot write {path}: {error.strerror}") from None

    def write(self, text: str) -> None:
        if self._file.closed:
            return
        try:
            self._file.write(text)
            self._file.flush()
        except OSError as error:
            self._console.say(f"error: cannot write {self.path}: {error.strerror}. It ends here, and the run goes on")
            self.close()

    def roll_over(self, limit: int) -> None:
        """Past the limit the file becomes NAME.1, in place of the one before."""
        with suppress(OSError, ValueError):
            if self._file.tell() > limit:
                self._file.close()
                try:
                    os.replace(self.path, f"{self.path}.1")
                finally:
                    self._file = self.path.open("a", encoding="utf-8", newline="")

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()
