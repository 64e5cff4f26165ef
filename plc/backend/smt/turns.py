"""Lets several searches take turns in one thread, until one of them has an answer."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from typing import Generic

from plc.backend.smt.solver import GaveUp, Result, Steps
from plc.model.lazy_dataclasses import dataclass

_TURN = 0.01  # seconds


@dataclass
class Contender(Generic[Result]):
    steps: Steps[Result | None]  # it ends with None if it has no answer
    share: float = 1.0  # of the time, beside the others' shares
    first_share: float = 1.0  # in its first seconds
    first_seconds: float = 0.0
    seconds: float = 0.0
    used: float = 0.0  # seconds for each share. One that starts with some has to wait for the others


def first_answer(
    contenders: Iterable[Contender[Result]], deadline: float, on_turn: Callable[[], None] = lambda: None
) -> Result | None:
    running = list(contenders)
    try:
        while running and (began := time.monotonic()) < deadline:
            contender = min(running, key=lambda each: each.used)
            try:
                while time.monotonic() < began + _TURN:
                    next(contender.steps)
            except StopIteration as end:
                if end.value is not None:
                    return end.value  # type: ignore[no-any-return]
                running.remove(contender)
            except GaveUp:
                running.remove(contender)
            contender.seconds += (spent := time.monotonic() - began)
            is_early = contender.seconds < contender.first_seconds
            contender.used += spent / (contender.first_share if is_early else contender.share)
            on_turn()
        return None
    finally:
        for contender in running:
            contender.steps.close()


def finished(steps: Steps[Result | None], deadline: float, on_turn: Callable[[], None] = lambda: None) -> Result | None:
    return first_answer([Contender(steps)], deadline, on_turn)
