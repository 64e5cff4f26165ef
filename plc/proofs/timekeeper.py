"""Runs a prover in its own thread, so that its time limit and Ctrl-C hold even inside one long call of z3 or LLVM."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue

from plc.proofs.claims import Claim, Status, Verdict
from plc.proofs.prover import Progress
from plc.proofs.task import Task

_SLACK = 2.0  # seconds past the limit, in which a run that was found late is still confirmed
_TICK = 0.1  # seconds
_STACK = 128 << 20  # bytes. z3 and LLVM recurse deeply, and some systems give a thread only half a megabyte
_UNPREPARED = "The time ran out before the search for it began. Give a longer --timeout."
_OVERRUN = "A longer --timeout may decide it."


def start_deep(thread: threading.Thread) -> None:
    usual = threading.stack_size(_STACK)
    thread.start()
    threading.stack_size(usual)


class Timekeeper:
    def __init__(self, task: Task) -> None:
        self._timeout, self._answers = task.timeout, SimpleQueue[Verdict | BaseException]()
        self._progress: dict[Claim, Progress] = {}
        self.prover = task.prover(lambda progress: self._progress.update({progress.claim: progress}))
        self._thread = threading.Thread(target=self._work, name="prover", daemon=True)
        self._answered = 0

    @property
    def is_working(self) -> bool:
        """Nothing can stop it but the end of the process."""
        return self._thread.is_alive() and self._answered < len(self.prover.goals)

    def verdicts(self, on_progress: Callable[[Progress], None]) -> Iterator[Verdict]:
        start_deep(self._thread)
        for claim in self.prover.goals:
            yield self._awaited(claim, on_progress)

    def given_up(self, claim: Claim, reason: str = "") -> Verdict:
        if claim.refutation:
            return Verdict(claim, Status.VIOLATED, reason=claim.refutation)
        _, seconds, depth, scans = self._progress_of(claim)
        advice = [] if reason else [_OVERRUN if claim in self._progress else _UNPREPARED]
        return Verdict(claim, Status.UNKNOWN, seconds, reason, depth=depth, random_scans=scans, advice=advice)

    def _progress_of(self, claim: Claim) -> Progress:
        return self._progress.get(claim) or Progress(claim, 0.0, 0, 0)

    def _awaited(self, claim: Claim, on_progress: Callable[[Progress], None]) -> Verdict:
        began = time.monotonic()
        while (seconds := time.monotonic() - began) < self._timeout + _SLACK:
            with suppress(Empty):
                if isinstance(answer := self._answers.get(timeout=_TICK), BaseException):
                    raise answer
                if answer.claim is claim:  # otherwise it comes too late
                    return answer
            on_progress(self._progress_of(claim)._replace(seconds=seconds))
        verdict = self.given_up(claim)
        verdict.seconds = seconds
        return verdict

    def _work(self) -> None:
        try:
            for verdict in self.prover.verdicts():
                self._answered += 1
                self._answers.put(verdict)
        except BaseException as error:
            self._answers.put(error)
