"""The process that replays the past for the web server. It starts when somebody first looks back.

It is a process so that a replay holds up no client, and so that all its memory is given back when it ends.
"""

from __future__ import annotations

import gc
import os
import pickle
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from plc.core.past.live import LivePast
from plc.core.past.pace import Pace
from plc.core.past.past import Past
from plc.core.past.recorded import RecordedPast, open_past
from plc.host.signals import leave_to_supervisor
from plc.model.diagnostics import PlcError

_TURN = 0.004  # seconds


class _Cancelled(BaseException):
    """No handler of errors is to catch it."""


class Turns:
    """Each job has a thread, and one runs at a time. They take short turns, so a long search holds up no seek."""

    def __init__(self) -> None:
        self._changed, self._line = threading.Condition(), deque[threading.Thread]()
        self._ends_at = 0.0
        self.cancelled: set[threading.Thread] = set()

    @contextmanager
    def taken(self, only_when_idle: bool = False) -> Iterator[None]:
        me = threading.current_thread()
        with self._changed:
            self._changed.wait_for(lambda: not (only_when_idle and self._line))
            self._wait_in_line(me)
        try:
            yield
        finally:
            with self._changed:
                self._line.remove(me)
                self._changed.notify_all()

    def _wait_in_line(self, me: threading.Thread) -> None:
        self._line.append(me)
        self._changed.notify_all()
        self._changed.wait_for(lambda: self._line[0] is me)
        self._ends_at = time.monotonic() + _TURN

    def breathe(self) -> None:
        if len(self._line) > 1 and time.monotonic() > self._ends_at:
            with self._changed:
                self._wait_in_line(self._line.popleft())
        if self.cancelled and threading.current_thread() in self.cancelled:
            raise _Cancelled


class Worker:
    """A job is a number, a pickled function and its arguments. The number alone cancels that job."""

    def __init__(self, paths: list[Path], answers: BinaryIO) -> None:
        self._paths, self._answers, self._turns = paths, answers, Turns()
        self._pace = Pace(self._turns.breathe, time.thread_time_ns)
        self._past: Past | None = None
        self._jobs: dict[int, threading.Thread] = {}

    def serve(self, orders: BinaryIO) -> None:
        while True:
            number, job = pickle.load(orders)
            if job:
                thread = self._jobs[number] = threading.Thread(target=self._do, args=(number, job), daemon=True)
                thread.start()
            elif unwanted := self._jobs.get(number):
                self._turns.cancelled = {unwanted, *(each for each in self._turns.cancelled if each.is_alive())}

    def _do(self, number: int, job: bytes) -> None:
        with self._turns.taken(), suppress(_Cancelled, BrokenPipeError):
            try:
                self._turns.breathe()
                function, arguments = pickle.loads(job)
                answer = pickle.dumps((number, function(self._opened(), *arguments), None))
            except Exception as error:
                answer = pickle.dumps((number, None, _portable(error)))
            finally:
                del self._jobs[number]
            self._answers.write(answer)
            self._answers.flush()

    def _opened(self) -> Past:
        if self._past is None:
            self._past = open_past(self._paths, self._pace) if self._paths else LivePast(self._pace)
            if isinstance(self._past, RecordedPast):
                threading.Thread(target=self._index, args=(self._past,), daemon=True).start()
        return self._past

    def _index(self, past: RecordedPast) -> None:
        while not past.is_whole:
            with self._turns.taken(only_when_idle=True):
                ends_at = time.monotonic() + _TURN
                while not past.is_whole and time.monotonic() < ends_at:
                    past.index_some()


def _portable(error: Exception) -> Any:
    """Some errors cannot be made again from their pickle."""
    if not isinstance(error, PlcError):
        return PlcError(f"internal error in the replay: {error!r}")
    with suppress(Exception):
        return pickle.loads(pickle.dumps(error))
    return PlcError(str(error))


def main() -> None:
    # A replay makes many objects and no cycles, and a full collection takes as long as several seeks.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    leave_to_supervisor(may_be_terminated=True)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    sys.stdout = sys.stderr
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        Worker(list(map(Path, sys.argv[1:])), answers).serve(sys.stdin.buffer)
    os._exit(0)  # the web server has ended


if __name__ == "__main__":
    main()
