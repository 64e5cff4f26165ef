"""Waiting for a deadline as exactly as the system allows."""

from __future__ import annotations

import ctypes
import os
import select
import sys
import time
from collections.abc import Sequence
from typing import Any

# A sleep ends up to this late, so the scan process wakes this early and watches the clock for the rest.
WAKE_EARLY = 140_000
_WINDOWS_TICK = 0.02  # seconds, rounded up
_LOCK_CURRENT, _LOCK_ON_FAULT = 1, 4


def set_priority(priority: int) -> int:
    """0 is normal priority. Gives the real-time priority that was granted, or 0."""
    if sys.platform != "linux":
        return 0
    try:
        os.sched_setscheduler(0, os.SCHED_FIFO if priority else os.SCHED_OTHER, os.sched_param(priority))
    except (OSError, AttributeError):  # it is not allowed, or this Python was built without it
        return 0
    return priority


def lock_memory() -> None:
    """Where it is allowed, keeps the pages in use from being paged out, since a scan would wait for the disk."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mlockall(_LOCK_CURRENT | _LOCK_ON_FAULT)


def wait(readers: Sequence[Any], writers: Sequence[Any], nanoseconds: int) -> tuple[list[Any], list[Any]]:
    """Until a socket is ready, and at most until the time is up."""
    timeout = nanoseconds / 1e9 if nanoseconds > 0 else 0
    if sys.platform == "win32":
        # Its select counts in ticks of 16 ms, and its sleep does not.
        if timeout < _WINDOWS_TICK:
            time.sleep(min(timeout, 0.0005))
        timeout = max(0, timeout - _WINDOWS_TICK)
    readable, writable, _ = select.select(readers, writers, (), timeout)
    return readable, writable
