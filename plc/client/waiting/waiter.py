"""Runs a controller until a condition is true, in the quickest way that keeps the condition's meaning."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Protocol

from plc.client.local_target import LocalTarget
from plc.client.target import Target
from plc.model.program import Signal

if TYPE_CHECKING:
    from plc.client.waiting.expression import Expression
    from plc.client.waiting.leaps import Leaps

Condition = Callable[[], object]
_MOST_EXPRESSIONS = 200


class Driven(Protocol):
    """What a waiter needs of a `Controller`."""

    _spy: Callable[[str, Any], Any] | None
    _touched: dict[str, Signal]

    @property
    def _plants(self) -> object: ...

    def step(self, scans: int = 1) -> None: ...


class Waiter:
    # In this process. Until then, leaps would not win back the time that their code takes to load.
    scans_before_leaps = 3000

    def __init__(self, target: Target) -> None:
        self._target = target
        self._expression = lru_cache(_MOST_EXPRESSIONS)(self._compiled)

    def _compiled(self, text: str) -> Expression:
        from plc.client.waiting.expression import Expression

        return Expression(text, self._target)

    @cached_property
    def _leaps(self) -> Leaps:
        from plc.client.waiting.leaps import Leaps

        assert isinstance(self._target, LocalTarget)
        return Leaps(self._target)

    def wait(self, controller: Driven, condition: Condition | str, last: int, is_ordinary: bool) -> bool:
        """Says whether the condition came true by the scan `last`. `is_ordinary` says that the controller's methods
        are its class's own, and that it has no attributes of a user's."""
        target, expression = self._target, None
        if isinstance(condition, str):
            condition = expression = self._expression(condition)
            controller._touched |= {signal.name: signal for signal in expression.signals}
        if condition():
            return True
        if not (is_ordinary and isinstance(target, LocalTarget)):
            while target.scans < last:
                controller.step()
                if condition():
                    return True
            return False
        if Waiter.scans_before_leaps > 0:
            first = target.scans
            is_true = _scan_by_scan(controller, target, condition, min(last, first + Waiter.scans_before_leaps))
            Waiter.scans_before_leaps -= max(0, target.scans - first)
            if is_true:
                return True
        if target.scans < last and not controller._plants and target.runs_by_itself:
            if expression:
                return self._leaps.until_expression(expression, last)
            if (outcome := self._leaps.until_function(condition, controller, last)) is not None:
                return outcome
        return _scan_by_scan(controller, target, condition, last)


def _scan_by_scan(controller: Driven, target: LocalTarget, condition: Condition, last: int) -> bool:
    """The condition may do anything, such as step, restore a snapshot or attach a plant."""
    step, scans = target.step, memoryview(target.core.machine.memory)[:8].cast("Q")
    while scans[0] < last:
        if controller._plants:
            controller.step()
        else:
            step(1)
        if condition():
            return True
    return False
