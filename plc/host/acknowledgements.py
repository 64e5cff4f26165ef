"""The answers that the scan process owes, and the saves of retained state that they wait for.

With `--state`, a write goes through these stages:

1. It is *untaken* until a scan takes it. On the manual clock it skips this stage, and the queue is saved with it.
2. It is *unsaved* until the state is handed to the supervisor. Only one save is under way at a time.
3. It is *saving* until the supervisor says that the state is on disk. Then the client gets its answer.

Without `--state`, the answer goes out at the end of the first stage. A change of the mode or of the program begins at
the second, so that `--resume` never goes back on one that was acknowledged.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from plc.core.core import Core
from plc.core.requests import Reason, Refused, Request
from plc.host.held_inputs import HeldInputs
from plc.host.messages import Answer, Condition, Question, Result, SaveState, Step, Submit
from plc.host.peers import ServerChannel, SupervisorChannel

# In nanoseconds, while no answer waits for a save. Most idle saves are not written, but they do check the folder.
_SAVE_NEWS_EVERY, _SAVE_IDLE_EVERY = 40_000_000, 200_000_000


class _Owed(NamedTuple):
    send: Callable[[Answer], None]
    question: Question[Any]
    result: Any
    done: str = ""  # what has happened even if the save fails

    def refuse(self, why: str) -> None:
        self.send(self.question.fail(Refused(Reason.STATE, f"{self.done}, but {why}" if self.done else why)))


def condition_of(core: Core) -> Condition:
    return Condition(core.mode, core.fault, core.reason, core.paused, tuple(core.machine.forces))


class Acknowledgements:
    def __init__(self, core: Core, supervisor: SupervisorChannel, held: HeldInputs, keeps_state: bool) -> None:
        self._core, self._supervisor, self._held, self._keeps_state = core, supervisor, held, keeps_state
        self._untaken: dict[Request, tuple[ServerChannel, Submit]] = {}
        self.steps: deque[_Owed] = deque()  # that have yet to run; the result of each is its last scan
        self._unsaved: list[_Owed] = []
        self._saving: list[_Owed] | None = None  # None while no save is under way
        self._saved_at = 0
        self._condition_changed = False
        self.has_news = False  # since the last save, a scan has taken an input, or changed a tag that is no time

    def await_scan(self, server: ServerChannel, question: Submit) -> None:
        self._untaken[question.request] = (server, question)

    def await_steps(self, server: ServerChannel, question: Step, last_scan: int) -> None:
        self.steps.append(_Owed(server.answer, question, last_scan))

    def await_save(self, send: Callable[[Answer], None], question: Question[Result], result: Result, done: str) -> None:
        self._acknowledge(_Owed(send, question, result, done))

    def completed(self, requests: list[Request], scan: int) -> None:
        self.has_news = True
        for request in requests:
            if asker := self._untaken.pop(request, None):
                self._acknowledge(_Owed(asker[0].answer, asker[1], scan))

    def stepped_to(self, scan: int) -> None:
        while self.steps and self.steps[0].result <= scan:
            self._acknowledge(self.steps.popleft()._replace(result=scan))

    def acknowledge_queued(self) -> None:
        """On the manual clock no scan may come until the client orders one, so it is told which will take its write."""
        machine = self._core.machine
        scans = machine.scans
        may_wait = machine.queue.periods or any(each.presses or each.alarm_action for each in self._untaken)
        due = machine.queue.forecast(scans) if may_wait else {}
        for request, (server, question) in self._untaken.items():
            self._acknowledge(_Owed(server.answer, question, due.get(request, scans + 1)))
        self._untaken.clear()

    def _acknowledge(self, owed: _Owed) -> None:
        if self._keeps_state:
            self._unsaved.append(owed)
        else:
            owed.send(owed.question.answer(owed.result))

    def refuse(self, dropped: dict[Request, Refused]) -> None:
        for request, refusal in dropped.items():
            if asker := self._untaken.pop(request, None):
                server, question = asker
                server.answer(question.fail(refusal))

    def refuse_steps(self, refusal: Refused) -> None:
        while self.steps:
            owed = self.steps.popleft()
            owed.send(owed.question.fail(refusal))

    def refuse_all(self, refusal: Refused) -> None:
        self.refuse(dict.fromkeys(self._untaken, refusal))
        self.refuse_steps(refusal)

    def give_up_waiting(self, why: str) -> None:
        """For when the save under way may never end."""
        for waiting in (self._saving or [], self._unsaved):
            while waiting:
                waiting.pop(0).refuse(why)

    def condition_changed(self) -> None:
        self._condition_changed = True

    def save_if_due(self, now: int) -> None:
        """Only for a run that keeps state."""
        if self._saving is None:
            durable = self._condition_changed or bool(self._unsaved)
            if durable or now - self._saved_at >= (_SAVE_NEWS_EVERY if self.has_news else _SAVE_IDLE_EVERY):
                self._saving, self._unsaved, self._saved_at = self._unsaved, [], now
                self._send_state(durable)
                self.has_news = self._condition_changed = False

    def save_last(self) -> None:
        if self._keeps_state:
            self._send_state(durable=True)

    def _send_state(self, durable: bool) -> None:
        state = self.state(durable)
        self._supervisor.send_with(state.memory, state)

    def state(self, durable: bool) -> SaveState:
        memory, backlog = self._held.released(*self._core.retained(unanswered=self._untaken))
        return SaveState(memory, backlog, condition_of(self._core), durable, self.has_news)

    def saved(self, error: str) -> None:
        owed, self._saving = self._saving or [], None
        for each in owed:
            if error:
                each.refuse(error)
            else:
                each.send(each.question.answer(each.result))
