"""The answers that the scan process owes for writes and steps, and the saves of retained state that they wait for.

With `--state`, a write goes through these stages:

1. It is *untaken* until a scan takes it. On the manual clock it skips this stage, and the queue is saved with it.
2. It is *unsaved* until the state is handed to the supervisor. Only one save is under way at a time.
3. It is *saving* until the supervisor says that the state is on disk. Then the client gets its answer.

Without `--state`, the answer goes out at the end of the first stage.
"""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from plc.core.core import Core
from plc.core.requests import Reason, Refused, Request
from plc.host.messages import Question, SaveState, Step, Submit
from plc.host.peers import ServerChannel, SupervisorChannel

_SAVE_EVERY = 40_000_000  # nanoseconds, while no answer waits for a save


class _Owed(NamedTuple):
    server: ServerChannel
    question: Question[int]
    scan: int  # the answer


class Acknowledgements:
    def __init__(self, core: Core, supervisor: SupervisorChannel, keeps_state: bool) -> None:
        self._core, self._supervisor, self._keeps_state = core, supervisor, keeps_state
        self._untaken: dict[Request, tuple[ServerChannel, Submit]] = {}
        self.steps: deque[_Owed] = deque()  # that have yet to run
        self._unsaved: list[_Owed] = []
        self._saving: list[_Owed] | None = None  # None while no save is under way
        self._saved_scans = self._saved_at = 0

    def await_scan(self, server: ServerChannel, question: Submit) -> None:
        self._untaken[question.request] = (server, question)

    def await_steps(self, server: ServerChannel, question: Step, last_scan: int) -> None:
        self.steps.append(_Owed(server, question, last_scan))

    def completed(self, requests: list[Request], scan: int) -> None:
        for request in requests:
            if asker := self._untaken.pop(request, None):
                self._acknowledge(*asker, scan)

    def stepped_to(self, scan: int) -> None:
        while self.steps and self.steps[0].scan <= scan:
            server, question, _ = self.steps.popleft()
            self._acknowledge(server, question, scan)

    def acknowledge_queued(self) -> None:
        """On the manual clock no scan may come until the client orders one, so it is told which will take its write."""
        machine = self._core.machine
        scans = machine.scans
        due = machine.queue.forecast(scans) if any(request.presses for request in self._untaken) else {}
        for request, asker in self._untaken.items():
            self._acknowledge(*asker, due.get(request, scans + 1))
        self._untaken.clear()

    def _acknowledge(self, server: ServerChannel, question: Question[int], scan: int) -> None:
        if self._keeps_state:
            self._unsaved.append(_Owed(server, question, scan))
        else:
            server.answer(question.answer(scan))

    def refuse(self, dropped: dict[Request, Refused]) -> None:
        for request, refusal in dropped.items():
            if asker := self._untaken.pop(request, None):
                server, question = asker
                server.answer(question.fail(refusal))

    def refuse_steps(self, refusal: Refused) -> None:
        while self.steps:
            server, question, _ = self.steps.popleft()
            server.answer(question.fail(refusal))

    def refuse_all(self, refusal: Refused) -> None:
        """The core has dropped its whole queue, so the saved one is out of date too."""
        self.refuse(dict.fromkeys(self._untaken, refusal))
        self.refuse_steps(refusal)
        self._saved_scans = -1

    def save_if_due(self, now: int) -> None:
        if self._keeps_state and self._saving is None:
            is_time = now - self._saved_at >= _SAVE_EVERY
            if self._unsaved or (is_time and self._core.machine.scans != self._saved_scans):
                self._saving, self._unsaved = self._unsaved, []
                self._saved_at, self._saved_scans = now, self._core.machine.scans
                self._save(durable=bool(self._saving))

    def save_last(self) -> None:
        if self._keeps_state:
            self._save(durable=True)

    def _save(self, durable: bool) -> None:
        self._supervisor.send(SaveState(*self._core.retained(unanswered=self._untaken), durable))

    def saved(self, error: str) -> None:
        owed, self._saving = self._saving or [], None
        for server, question, scan in owed:
            server.answer(question.fail(Refused(Reason.STATE, error)) if error else question.answer(scan))
