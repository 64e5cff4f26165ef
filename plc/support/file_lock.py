"""A lock on a file, which the system drops however the process ends. What the file holds does not matter."""

from __future__ import annotations

import sys
import time
from typing import Protocol

_TRIES, _PAUSE = 10, 0.05  # a holder that has just been killed may still be on its way out


class _File(Protocol):
    def fileno(self) -> int: ...


def lock(file: _File) -> bool:
    """False if another process has it."""
    for _ in range(_TRIES):
        try:
            _lock(file.fileno())
        except (BlockingIOError, PermissionError):
            time.sleep(_PAUSE)
        else:
            return True
    return False


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
