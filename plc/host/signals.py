"""The terminal and service managers signal the whole group, and the supervisor alone knows how to stop in order."""

from __future__ import annotations

import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def stopping_with(stop: Callable[[], object]) -> Iterator[None]:
    """Afterwards the signals are ignored, so that a second Ctrl-C does not cut the stop short."""
    for number in _STOPS:
        is_under_nohup = number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
        if not is_under_nohup:
            signal.signal(number, lambda *_: stop())
    try:
        yield
    finally:
        for number in _STOPS:
            signal.signal(number, signal.SIG_IGN)


@contextmanager
def shielding_children() -> Iterator[int]:
    """A child started within, with these creation flags, gets no signal until it calls `leave_to_supervisor`."""
    if sys.platform == "win32":
        yield subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
        try:
            yield 0
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def leave_to_supervisor(may_be_terminated: bool) -> None:
    for number in _STOPS:
        signal.signal(number, signal.SIG_DFL if may_be_terminated and number == signal.SIGTERM else signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
