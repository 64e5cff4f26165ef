"""Counters and heartbeats in shared memory. They move too often to be worth a message, and outlast a hang."""

from __future__ import annotations

import mmap
import os
import secrets
import sys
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
    OUTPUTS_SAFE: Final = 9  # set once the field process has made its last writes
    SUPERVISOR_BEAT: Final = 10
    DISK_BEAT: Final = 11  # the time before which the supervisor's work on the disk is done
    SCAN_BEAT: Final = 12
    MODBUS_BEAT: Final = 13
    OPCUA_BEAT: Final = 14
    WEB_BEAT: Final = 15
    FIELD_BEAT: Final = 16
    SCANS_AT_START: Final = 17  # the count that the retained state brought
    ALARM_REPORTS: Final = 18  # how many the scan has made
    ALARM_CHANGES_DONE: Final = 19  # how many the supervisor has put in the journal
    TARGET_KEY: Final = 20  # of the machine code that the scan can run, once it has loaded LLVM


SIZE = 256


def new_board() -> int | str:
    """A handle for `open_board`: a file descriptor for children to inherit, or on Windows a name."""
    if sys.platform == "win32":
        return f"kvint-plc-{secrets.token_hex(8)}"
    if hasattr(os, "memfd_create"):  # not every Python for Linux has it
        descriptor: int = os.memfd_create("kvint-plc")
    else:
        import tempfile

        descriptor, path = tempfile.mkstemp()
        os.unlink(path)
    os.ftruncate(descriptor, SIZE)
    return descriptor


def open_board(handle: int | str) -> memoryview:
    if sys.platform == "win32":
        return memoryview(mmap.mmap(-1, SIZE, tagname=str(handle))).cast("q")
    return memoryview(mmap.mmap(int(handle), SIZE)).cast("q")
