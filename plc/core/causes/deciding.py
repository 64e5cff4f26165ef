"""Which of the values that a step was worked out from decided it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from plc.core.causes.bits import only_bit
from plc.core.causes.scans import Traced
from plc.core.causes.steps import Entry, Skip, Step, Write, guards
from plc.model.datatypes import Kind

_SHORT_SUM = 3
_DEEPEST_NESTING = 50
_ARITHMETIC = frozenset(("add", "sub", "mul", "div", "mod", "neg", "min", "max", "convert", "join"))


class Weight(IntEnum):
    DECIDES = 0
    PASSED_OVER = 1  # a branch that lost to a later one, the loser of a MIN, or a zero in a long sum
    ABSENT = 2  # the reset of a latch that was set, or the reverse


class Parts(NamedTuple):
    deciding: Sequence[Step] = ()
    passed_over: Sequence[Step] = ()
    is_any: bool = False  # each of the deciding ones would be enough by itself
    absent: Sequence[Step] = ()


def operands(step: Step) -> list[Step]:
    """Of a whole chain of one operation, such as `a AND b AND c`."""
    found, waiting, seen = [], [step], set()
    while waiting:
        if (each := waiting.pop()) not in seen:
            seen.add(each)
            inner = each.args[0] if isinstance(each, Write) and each.offset < 0 and step.name == "add" else each
            if inner.name == step.name and inner.type.name == step.type.name:
                waiting += reversed(inner.args)
            elif each.name != "const":
                found.append(each)
    return found


def chosen(step: Step) -> tuple[Step, Step]:
    """The arm that a selection took, and the other."""
    condition, if_true, if_false = step.args
    return (if_true, if_false) if condition.value else (if_false, if_true)


def parts_of(step: Step, traced: Traced) -> Parts:
    """Of a write, only its value and its address. `conditions_of` gives the rest."""
    traced.trace.effort.spend()
    name, args = step.name, step.args
    if name in ("and", "or") and step.type.kind is Kind.BOOL:
        is_any = step.value is (name == "or")
        return Parts([each for each in operands(step) if each.value is step.value], (), is_any)
    if _is_finite(step):
        return Parts()
    if bit := only_bit(step):
        return Parts([traced.bits.of(*bit)])
    if name == "select":
        arm = inner = chosen(step)[0]
        while not args[0].value and inner.name == "select":
            if inner.args[0].value:
                return Parts([arm], [args[0]])
            inner = inner.args[2]
        return Parts([args[0], arm])
    if name in ("min", "max"):
        winner, loser = args if args[0].value == step.value else args[::-1]
        return Parts([loser]) if winner.name == "const" else Parts([winner], [loser])
    if name in ("mul", "and") and step.value == 0 and (zeros := [arg for arg in args if arg.value == 0]):
        return Parts(zeros, (), True)
    if name in ("or", "add"):
        terms = operands(step)
        is_running_sum = any(isinstance(each, Write) and each.until and each.args[0].name == "add" for each in terms)
        if is_running_sum or (step.value and (name == "or" or len(terms) > _SHORT_SUM)):
            return Parts([each for each in terms if each.value], [each for each in terms if not each.value])
        return Parts(terms)
    return Parts(args)


def _is_finite(step: Step) -> bool:
    """Blocks make sure that an input is a number with `x - x = 0` or `x = x`. That is worth no word while it holds."""
    if step.name != "eq" or not step.value or (first := step.args[0]).type.kind is not Kind.REAL:
        return False
    return first is step.args[1] or (first.name == "sub" and first.args[0] is first.args[1])


def conditions_of(write: Write, traced: Traced, seen: set[object], read_at: int | None = None) -> Parts:
    """Those under which the write ran, and those that kept a later assignment from replacing it."""
    deciding, passed_over, has_taken = list[Step](), list[Step](), False
    guard = write.guard
    while guard is not None and (guard, has_taken) not in seen:
        seen.add((guard, has_taken))
        (passed_over if has_taken and not guard.is_taken else deciding).append(guard.condition)
        has_taken, guard = has_taken or guard.is_taken, guard.outer
    absent: list[Step] = []
    for skip in _skips(write, traced) if write.offset >= 0 and traced.trace.skips else ():
        if read_at is not None and skip.order > read_at:
            continue
        # `x := FALSE; IF a THEN x := TRUE` is a choice. `IF a THEN x := FALSE; IF b THEN x := TRUE` is a latch.
        is_choice = write.guard is None or write.guard in islice(guards(skip.guard), _DEEPEST_NESTING)
        is_other_call = write.is_of_library and skip.call is not write.call  # such as one that resets a counter
        (deciding if is_choice and not is_other_call else absent).extend(skip.conditions)
    return Parts(deciding, passed_over, False, absent)


def _skips(step: Write | Entry, traced: Traced) -> list[Skip]:
    first, last = (step.order, step.until) if isinstance(step, Write) else (0, None)
    return [each.skip for each in traced.missed.at(step.offset, first, last) if each.value != step.value]


def hindrances(step: Write | Entry, traced: Traced) -> list[Step]:
    """The conditions of the assignments that would have given its place another value, and that did not run."""
    return [condition for skip in _skips(step, traced) for condition in skip.conditions]


def kept_through(step: Step) -> Sequence[Step]:
    """The operands whose value a latch or a sum may keep, whether or not it did so in this scan."""
    is_bit = step.name in ("ne", "convert") and step.type.kind is Kind.BOOL and only_bit(step.args[0])
    if is_bit or step.name in ("write", "index"):
        return step.args[:1]
    if step.name == "select":
        return step.args[1:]
    is_sum = step.name in _ARITHMETIC and step.type.kind is not Kind.BOOL
    return step.args if is_sum or step.name in ("and", "or") else ()


def carried_through(step: Step) -> Sequence[Step]:
    """The numbers that went into a number in this scan."""
    if step.name == "select":
        return chosen(step)[:1]
    if step.name in ("min", "max"):
        return [arg for arg in step.args if arg.value == step.value]
    return [arg for arg in kept_through(step) if arg.type.kind is not Kind.BOOL]


class Reach:
    """Whether a wanted entry lies behind a step."""

    def __init__(self, is_wanted: Callable[[Entry], bool], onward: Callable[[Step], Iterable[Step]]) -> None:
        self._is_wanted, self._onward = is_wanted, onward
        self._known: dict[Step, bool] = {}

    def __call__(self, start: Step) -> bool:
        known, path = self._known, [(start, iter([start]))]
        while path:
            step = next(path[-1][1], None)
            if step is None:
                path.pop()
            elif known.get(step) or (isinstance(step, Entry) and self._is_wanted(step)):
                known.update((each, True) for each, _ in path)
                return True
            elif step not in known:
                known[step] = False
                path.append((step, iter(self._onward(step))))
        return False
