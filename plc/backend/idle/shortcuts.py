"""Remembers what a proof did with its numbers, so that the next one of its kind takes microseconds.

Each time that a timer starts, the proof of its wait goes the same way, and only the times differ. So the proof is run
once more on `Noted` numbers, which write down all that is done with them:

    def shortcut(n0, n1):            # the time, and the start of the timer
        n2 = n0 - n1
        if not n2 < 60000000000: return
        n3 = 59999999999 - n2
        ...

Each answer that the proof got from a number is a condition here. Numbers that meet them all would have led it the same
way, to a result that is just as sure. With any others the shortcut gives None, and the proof itself is run.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

Numbers = Sequence[Any]
Calculation = Callable[[Numbers], Numbers]

_MOST_KINDS, _MOST_LINES = 2000, 10_000
_NEUTRAL = {"+": "(0)", "-": "(0)", "*": "(1)", "//": "(1)"}
_WORK_A_LINE = 90  # to note and compile it, in the time that one formula takes on plain numbers


class _CannotNote(Exception):
    """A number was used in a way that is not written down."""


class _Notes:
    def __init__(self) -> None:
        self.lines: dict[str, None] = {}
        self._numbers: dict[str, Noted] = {}

    def number(self, expression: str, value: int) -> Noted:
        if expression not in self._numbers:
            self._numbers[expression] = Noted(self, f"m{len(self._numbers)}", value)
            self.lines[f"{self._numbers[expression].name} = {expression}"] = None
        return self._numbers[expression]

    def answer(self, question: str, answer: bool) -> bool:
        self.lines[f"if {'not ' * answer}{question}: return"] = None
        return answer


def _parts(number: object) -> tuple[str, int]:
    """How the shortcut writes it, and its value."""
    if type(number) is Noted:
        return number.name, number.value
    if not isinstance(number, int):
        raise _CannotNote
    return f"({number})", number


def _arithmetic(sign: str, function: Callable[[int, int], int]) -> tuple[Any, Any]:
    """The method for a noted number on the left, and the one for the right."""

    def method(notes: _Notes, first: object, second: object) -> Noted:
        (left, one), (right, other) = _parts(first), _parts(second)
        if type(first) is Noted and right == _NEUTRAL.get(sign):
            return first
        return notes.number(f"{left} {sign} {right}", function(one, other))

    return lambda self, other: method(self.notes, self, other), lambda self, other: method(self.notes, other, self)


def _comparison(sign: str, function: Callable[[int, int], bool]) -> Any:
    def method(self: Noted, other: object) -> bool:
        name, value = _parts(other)
        return self.notes.answer(f"{self.name} {sign} {name}", function(self.value, value))

    return method


class Noted:
    """It is no subclass of `int`, so that nothing can read its value unnoticed."""

    __slots__ = ("name", "notes", "value")

    def __init__(self, notes: _Notes, name: str, value: int) -> None:
        self.notes, self.name, self.value = notes, name, value

    __add__, __radd__ = _arithmetic("+", operator.add)
    __sub__, __rsub__ = _arithmetic("-", operator.sub)
    __mul__, __rmul__ = _arithmetic("*", operator.mul)
    __floordiv__, __rfloordiv__ = _arithmetic("//", operator.floordiv)
    __mod__, __rmod__ = _arithmetic("%", operator.mod)
    __and__, __rand__ = _arithmetic("&", operator.and_)
    __or__, __ror__ = _arithmetic("|", operator.or_)
    __xor__, __rxor__ = _arithmetic("^", operator.xor)
    __lshift__, __rlshift__ = _arithmetic("<<", operator.lshift)
    __rshift__, __rrshift__ = _arithmetic(">>", operator.rshift)
    __lt__, __le__ = _comparison("<", operator.lt), _comparison("<=", operator.le)
    __gt__, __ge__ = _comparison(">", operator.gt), _comparison(">=", operator.ge)
    __eq__, __ne__ = _comparison("==", operator.eq), _comparison("!=", operator.ne)

    def __neg__(self) -> Noted:
        return self.notes.number(f"-{self.name}", -self.value)

    def __bool__(self) -> bool:
        return self.notes.answer(self.name, bool(self.value))

    def _refuse(self) -> NoReturn:
        raise _CannotNote

    __index__ = __repr__ = __hash__ = _refuse


def lesser(first: Any, second: Any) -> Any:
    """As `min`, but one shortcut serves whichever it is, as when any of ten timers may run out first."""
    if type(first) is not Noted and type(second) is not Noted:
        return first if first <= second else second
    (left, one), (right, other) = _parts(first), _parts(second)
    notes = (first if type(first) is Noted else second).notes
    return notes.number(f"{left} if {left} <= {right} else {right}", min(one, other))


def greater(first: Any, second: Any) -> Any:
    return -lesser(-first, -second)


class _Kind:
    def __init__(self, numbers: Numbers, first_noting: int) -> None:
        self.shortcuts: list[tuple[Callable[..., Numbers | None], int]] = []  # each with the work that it takes
        self.first = numbers
        self.varying: set[int] = set()  # the places of the numbers that have differed from the first
        self.runs, self.next_noting = 0, first_noting


class Shortcuts:
    def __init__(self, first_noting: int) -> None:
        """It makes a shortcut once a calculation has run so many times, which should cost about as much."""
        self._first_noting = first_noting
        self._kinds: dict[object, _Kind] = {}
        self.are_serving = False  # whether the last result came from one

    def run(self, key: object, calculation: Calculation, numbers: Numbers, outlook: float) -> tuple[Numbers, int]:
        """Gives `calculation(numbers)`, and the work that was done besides it.

        The result must depend only on the numbers, which are integers, and on the key. The `outlook` says how many
        times as long as it has lasted the run will go on.
        """
        work = 20
        if (kind := self._kinds.get(key)) is None:
            if len(self._kinds) >= _MOST_KINDS:
                self._kinds.clear()
            kind = self._kinds[key] = _Kind(numbers, self._first_noting)
        for shortcut, cost in kind.shortcuts:
            work += cost
            if (result := shortcut(*numbers)) is not None:
                self.are_serving = True
                return result, work
        kind.runs, self.are_serving = kind.runs + 1, False
        kind.varying.update(at for at, first in enumerate(kind.first) if first != numbers[at])
        if kind.runs < kind.next_noting or kind.runs * outlook < 2 * self._first_noting:
            return calculation(numbers), work
        kind.next_noting += self._first_noting * (1 + len(kind.shortcuts))
        try:
            lines, result = _noted(calculation, numbers, kind.varying)
        except (_CannotNote, TypeError):  # as with a real that changes
            kind.next_noting *= 16
            return calculation(numbers), work
        if len(lines) <= _MOST_LINES:
            names: dict[str, Any] = {}
            exec("\n ".join(lines), names)
            kind.shortcuts.insert(0, (names["shortcut"], len(lines) // 3))
        return result, work + _WORK_A_LINE * len(lines)


def _noted(calculation: Calculation, numbers: Numbers, varying: set[int]) -> tuple[list[str], Numbers]:
    """The lines of a shortcut, and the result. Numbers that have never varied stay plain, which keeps it short."""
    notes = _Notes()
    fixed = [f"n{at} == {number}" for at, number in enumerate(numbers) if at not in varying]
    notes.answer(f"({' and '.join(fixed) or True})", True)
    given = [Noted(notes, f"n{at}", number) if at in varying else number for at, number in enumerate(numbers)]
    results = [_parts(each) for each in calculation(given)]
    head = f"def shortcut({', '.join(f'n{at}' for at in range(len(numbers)))}):"
    return [head, *notes.lines, f"return [{', '.join(name for name, _ in results)}]"], [value for _, value in results]
