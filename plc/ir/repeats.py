"""Finds where a body repeats itself with other constants and addresses, as a row of control loops or a FOR does."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from plc.ir.build import op
from plc.ir.clearings import Clearings
from plc.ir.columns import with_operands
from plc.ir.lanes import Lanes, in_lanes
from plc.ir.nodes import Assign, Call, Const, Fail, If, Label, Load, Loop, Op, Routine, Scope, Statement, Store
from plc.ir.operations import SHIFTS
from plc.ir.tidy import variables_read
from plc.model.datatypes import LINT, Kind
from plc.model.program import Header

_FEWEST_LANES, _TRIAL_LANES, _MOST_LANES = 4, 8, 1024
_LONGEST_PERIOD = 48  # statements
_REPEAT = re.compile(rf"(.{{1,{_LONGEST_PERIOD}}}?)\1{{{_FEWEST_LANES - 1},}}", re.DOTALL)
_FEWEST_ON_REALS = 3  # operations; plain logic is about as quick without vectors
_LANE_BY_LANE = frozenset(("div", "mod", "neg", "abs", *SHIFTS))  # on integers
_BUDGET = Load(LINT, Header.BUDGET)


class Steps(NamedTuple):
    """A `Scope` whose body has been through `side_by_side`."""

    label: Label
    steps: list[Step]


class Part(NamedTuple):
    """What is left of a routine that was cut from a long body, likewise."""

    steps: list[Step]


Step = Statement | Lanes | Steps | Part


def program_steps(body: Sequence[Statement]) -> Sequence[Step]:
    """For the routine of a program, which clears qualities and then has one scope."""
    if len(body) < 2 or type(scope := body[-1]) is not Scope or any(type(each) is Assign for each in body):
        return side_by_side(body)
    clearings = Clearings(body[:-1])
    inner = side_by_side(scope.body, clearings)
    return [*clearings.still_needed(), Steps(scope.label, inner)]


def side_by_side(body: Sequence[Statement], clearings: Clearings | None = None) -> list[Step]:
    """The body in order, with `Lanes` in place of the runs that are quicker as vectors."""
    if len(body) < _FEWEST_LANES and not (clearings or any(type(each) in (Scope, Call) for each in body)):
        return list(body)  # as most arms of a branch are
    # A long body has been cut into parts with no regard for its repeats, so they are joined for the search.
    whole: list[Statement] = []
    owners: list[Routine | None] = []
    for each in body:
        part = each.routine if type(each) is Call and each.routine.is_part and not each.args else None
        whole += part.body if part else [each]
        owners += [part] * (len(whole) - len(owners))
    steps: list[Step] = []
    for part, found in groupby(_Finder(whole, clearings or Clearings(())).steps(), lambda each: owners[each[0]]):
        own = [step for _, step in found]
        steps += [Part(own)] if part else own
    return steps


def _spelling(body: Sequence[Statement]) -> str:
    """A letter for each statement. Those that may be alike have the same one."""
    letters: dict[object, int] = {}
    return "".join([chr(letters.setdefault(_outline(statement), len(letters))) for statement in body])


def _outline(statement: Statement) -> object:
    if type(statement) is Store or type(statement) is Assign:
        value = statement.value
        return type(statement), value.type.name, value.name if type(value) is Op else type(value)
    return statement.routine if type(statement) is Call else type(statement)


class _Finder:
    """It gives each step with the position of the first statement that it stands for."""

    def __init__(self, body: Sequence[Statement], clearings: Clearings) -> None:
        self._body, self._clearings, self._done = body, clearings, 0

    def steps(self) -> Iterator[tuple[int, Step]]:
        for repeat in _REPEAT.finditer(_spelling(self._body)) if len(self._body) >= _FEWEST_LANES else ():
            yield from self._one_by_one(repeat.start())
            yield from self._repeat(repeat.end(), len(repeat[1]))
        yield from self._one_by_one(len(self._body))

    def _one_by_one(self, stop: int) -> Iterator[tuple[int, Step]]:
        while (position := self._done) < stop:
            statement = self._body[position]
            if type(statement) is Scope and (found := self._loop(statement)):
                yield from ((position, each) for each in _payment(*found))
                yield self._taken(found[1], 1)
            else:
                self._clearings.go_past(statement)
                self._done += 1
                yield position, statement

    def _taken(self, lanes: Lanes, statements: int) -> tuple[int, Lanes]:
        start, self._done = self._done, self._done + statements
        lanes.sources = self._body[start : self._done]
        self._clearings.move_into(lanes)
        return start, lanes

    def _repeat(self, stop: int, period: int) -> Iterator[tuple[int, Step]]:
        """It may be found from the middle of its first run, so each start within one period is tried."""

        def run(lane: int) -> Sequence[Statement]:
            return self._body[self._done + lane * period : self._done + (lane + 1) * period]

        misses = 0
        while (left := (stop - self._done) // period) >= _FEWEST_LANES and misses <= period:
            fitting = [
                lanes
                for lanes in self._growing(run, left)
                if not _is_read_later(self._body, self._done, self._done + lanes.count * period)
            ]
            if fitting:
                yield self._taken(fitting[-1], fitting[-1].count * period)
            else:
                yield from self._one_by_one(self._done + 1)
            misses = 0 if fitting else misses + 1

    def _growing(self, run: Callable[[int], Sequence[Statement]], most: int) -> Iterator[Lanes]:
        """Ever more of the runs, for as long as they fit together. A few are enough to turn most repeats down."""
        count, most = min(most, _TRIAL_LANES), min(most, _MOST_LANES)
        if not _pays([run(lane) for lane in range(count)]):
            return
        while lanes := in_lanes([run(lane) for lane in range(count)], self._clearings.zeros()):
            yield lanes
            if count == most:
                return
            count = min(most, count * _TRIAL_LANES)

    def _loop(self, scope: Scope) -> tuple[Loop, Lanes] | None:
        loop = scope.body[0] if len(scope.body) == 1 else None
        if (
            type(loop) is not Loop
            or loop.counts is None
            or loop.counts[1][_MOST_LANES:]
            or len(loop.counts[1]) < _FEWEST_LANES
        ):
            return None
        counter, values = loop.counts

        def one_pass(number: int) -> list[Statement]:
            return [Store(counter, Const(counter.type, values.start + number * values.step)), *loop.body]

        if not _pays([one_pass(number) for number in range(_FEWEST_LANES)]):
            return None
        lanes = in_lanes([one_pass(number) for number in range(len(values))], self._clearings.zeros())
        ending = in_lanes([one_pass(len(values))])
        only_ends = ending and ending.has_left and len(ending.stores) == 1
        return (loop, lanes) if lanes and only_ends and _counts_on(lanes, counter, values) else None


def _payment(loop: Loop, lanes: Lanes) -> list[Statement]:
    """A scan that spends its budget is undone, so a loop may pay for all its passes before the first."""
    left = op("sub", _BUDGET, Const(LINT, loop.cost * (lanes.count + 1)))
    return [Store(_BUDGET, left), If(op("lt", _BUDGET, Const(LINT, 0)), [Fail(loop.fault)])]


def _counts_on(lanes: Lanes, counter: Load, values: range) -> bool:
    """Whether each pass leaves the counter at the next one's value, which a body that writes to it need not."""
    (after,) = (value for place, value in lanes.stores.items() if place.args[0] == counter.offset)
    return not lanes.has_left and after.name == "const" and after.args == tuple(each + values.step for each in values)


def _is_read_later(body: Sequence[Statement], start: int, end: int) -> bool:
    assigned = {each.target for each in body[start:end] if type(each) is Assign}
    return bool(assigned and assigned & variables_read(body[end:]))


def _sets_reals(body: Sequence[Statement], seen: set[Routine]) -> bool:
    """A quick look, which spares most programs the trial."""
    for each in body:
        if (type(each) is Store or type(each) is Assign) and each.value.type.kind is Kind.REAL:
            return True
        if type(each) is If and _sets_reals([*each.then, *each.otherwise], seen):
            return True
        if type(each) is Scope and _sets_reals(each.body, seen):
            return True
        if type(each) is Call and each.routine not in seen:
            seen.add(each.routine)
            if _sets_reals(each.routine.body, seen):
                return True
    return False


def _pays(runs: Sequence[Sequence[Statement]]) -> bool:
    """Vectors work out both arms of every branch, and move values in and out by rows of up to 16 bytes."""
    lanes = in_lanes(runs) if _sets_reals(runs[0], set()) else None
    if lanes is None or lanes.has_left:
        return False
    used = with_operands(lanes.stores.values())
    worked_out = [column for column in used if column.name not in ("const", "load")]
    rows = sum(
        len({(place.args[0] // 16, place.args[-1] - place.args[0]) for place in places})
        for places in (lanes.stores, lanes.read)
    )
    on_reals = sum(each.type.kind is Kind.REAL for each in worked_out)
    one_by_one = sum(each.name in _LANE_BY_LANE and each.type.kind is not Kind.REAL for each in worked_out)
    one_by_one += len(with_operands(lanes.totals.values(), set(used))) // 2
    return on_reals >= _FEWEST_ON_REALS and lanes.work > len(worked_out) / 3 + 3 * rows + 4 * one_by_one
