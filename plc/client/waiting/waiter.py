"""Runs a controller until a condition is true, in the quickest way that keeps the condition's meaning."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from types import FunctionType
from typing import TYPE_CHECKING, Any, Protocol

from plc.client.local_target import LocalTarget
from plc.client.target import Target
from plc.model.program import Header, Signal

if TYPE_CHECKING:
    from plc.client.waiting.expression import Expression
    from plc.client.waiting.leaps import Leaps

Condition = Callable[[], object]
_MOST_EXPRESSIONS = 200
_SHORT_WAIT = 16  # scans, which take less time one by one than it takes to look into a function


class Driven(Protocol):
    """What a waiter needs of a `Controller`."""

    _spy: Callable[[str, Any], Any] | None
    _touched: dict[str, Signal]

    @property
    def _plants(self) -> object: ...

    def step(self, scans: int = 1) -> None: ...


class Waiter:
    # In this process. Until then, leaps would not win back the time that their code takes to load.
    scans_before_leaps = 8000

    def __init__(self, target: Target) -> None:
        self._target = target
        self._slow_to_come: set[int] = set()  # the code of the functions whose last wait was not short
        self._expression = lru_cache(_MOST_EXPRESSIONS)(self._compiled)

    def _compiled(self, text: str) -> Expression:
        from plc.client.waiting.expression import Expression

        return Expression(text, self._target)

    @cached_property
    def _leaps(self) -> Leaps:
        from plc.client.waiting.leaps import Leaps

        assert isinstance(self._target, LocalTarget)
        return Leaps(self._target)

    @cached_property
    def _scans(self) -> memoryview:
        """Its only element is the scan count, which is read much sooner so than through the target."""
        assert isinstance(self._target, LocalTarget)
        return memoryview(self._target.core.machine.memory)[: Header.TIME].cast("Q")

    def wait(self, controller: Driven, condition: Condition | str, last: int, is_ordinary: bool) -> bool:
        """Says whether the condition came true by the scan `last`. `is_ordinary` says that no user has replaced
        the controller's methods."""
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
        scans = self._scans
        first, code = scans[0], id(condition.__code__) if type(condition) is FunctionType else 0
        plain_scans = max(Waiter.scans_before_leaps, 0 if expression or code in self._slow_to_come else _SHORT_WAIT)
        is_true = self._scan_by_scan(controller, condition, min(last, first + plain_scans))
        if Waiter.scans_before_leaps > 0:
            Waiter.scans_before_leaps -= max(0, scans[0] - first)
        if is_true:
            return True
        if scans[0] < last and not controller._plants and target.runs_by_itself:
            if expression:
                outcome = self._leaps.until_expression(expression, last)
            else:
                outcome = self._leaps.until_function(condition, controller, last)
            if outcome is not None:
                (self._slow_to_come.add if scans[0] - first > _SHORT_WAIT else self._slow_to_come.discard)(code)
                return outcome
        return self._scan_by_scan(controller, condition, last)

    def _scan_by_scan(self, controller: Driven, condition: Condition, last: int) -> bool:
        """The condition may do anything, such as step, restore a snapshot or attach a plant."""
        step, scans = self._target.step, self._scans
        while scans[0] < last:
            if controller._plants:
                controller.step()
            else:
                step(1)
            if condition():
                return True
        return False
