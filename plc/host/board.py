"""The scan process's counters in shared memory. They move in every scan, too often to be worth a message."""

from __future__ import annotations

import mmap
import os
import secrets
import sys
import tempfile
from typing import Final


class Board:
    """The slots, each a 64-bit integer. Times are nanoseconds."""

    SERIAL: Final = 0  # of the last frame
    SCANS: Final = 1
    LATE_SCANS: Final = 2
    SCAN_TIME: Final = 3
    LATENESS: Final = 4
    WORST_LATENESS: Final = 5
    DEADLINE: Final = 6  # of the next scan on the monotonic clock, or 0 while none is due
    STALL_SEEN: Final = 7  # set by a server whose watchdog has told clients of a stall
    PRIORITY: Final = 8


_SIZE = 128


def new_board() -> int | str:
    """A handle for `open_board`: a file descriptor for children to inherit, or on Windows a name."""
    if sys.platform == "win32":
        return f"kvint-plc-{secrets.token_hex(8)}"
    if hasattr(os, "memfd_create"):  # not every Python for Linux has it
        descriptor: int = os.memfd_create("kvint-plc")
    else:
        descriptor, path = tempfile.mkstemp()
        os.unlink(path)
    os.ftruncate(descriptor, _SIZE)
    return descriptor


def open_board(handle: int | str) -> memoryview:
    if sys.platform == "win32":
        return memoryview(mmap.mmap(-1, _SIZE, tagname=str(handle))).cast("q")
    return memoryview(mmap.mmap(int(handle), _SIZE)).cast("q")
