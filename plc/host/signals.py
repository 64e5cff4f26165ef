"""The terminal and service managers signal the whole group, and the supervisor alone knows how to stop in order."""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_SET_PARENT_DEATH_SIGNAL = 1
_LAST_DUTY_SECONDS = 25


def hold_stops() -> None:
    """A signal that comes from now on waits for `stopping_with`."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)


@contextmanager
def stopping_with(stop: Callable[[], object], on_hangup: Callable[[], object] | None = None) -> Iterator[None]:
    """Afterwards the signals are ignored, so that a second Ctrl-C does not cut the stop short."""
    for number in _STOPS:
        is_under_nohup = number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
        if number.name == "SIGHUP" and on_hangup:
            signal.signal(number, lambda *_: on_hangup())
        elif not is_under_nohup:
            signal.signal(number, lambda *_: stop())
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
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


def end_with_supervisor(has_last_duty: bool) -> None:
    """A child ends by itself when it sees its channel close. On Linux, this also ends one that has hung."""
    if sys.platform != "linux":
        return
    supervisor = os.getppid()

    def limit_last_duty(*_: object) -> None:
        if os.getppid() != supervisor:
            signal.alarm(_LAST_DUTY_SECONDS)

    if has_last_duty:
        signal.signal(signal.SIGCONT, limit_last_duty)  # which also wakes a process that has been stopped
    ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGCONT if has_last_duty else signal.SIGKILL)
