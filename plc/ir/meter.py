"""Makes a scan pay for its work as it runs, so that it faults before it has run for seconds.

The budget of passes cannot do that alone, since one pass may search a long string. Take this loop:

    FOR i := 1 TO n DO
      IF wanted THEN at := FIND(text, part); END_IF;
    END_FOR;

1. Each pass pays at its start for what it is sure to run: the test of `i`, the test of `wanted` and the step.
2. The arm of the IF is dear, so it pays for itself, and only when it is taken. A cheap arm is paid with the pass.
3. The loops inside FIND count their passes in a register, and pay when they end. A short text thus costs little,
   however long its variable is.
4. After a payment the scan faults if the account is below zero. The fault names the FOR, or else the statement.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import field, replace

from plc import ir
from plc.ir.costs import PASS, REMAINDER_BIT, own_cost
from plc.model.datatypes import LINT, LREAL
from plc.model.diagnostics import Span
from plc.model.lazy_dataclasses import dataclass

_CHEAP = 40  # paying apart for less than this would take about as long as running it
_DEAREST = 2**36  # so that no product of a cost and a count overflows

_Blame = int | Span | None  # a loop's fault number, or a statement's place. A library's routine has neither


@dataclass
class _Metered:
    code: list[ir.Statement]
    owed: int = 0  # what is still to be paid, before this code runs
    exits: set[ir.Label] = field(default_factory=set)  # the scopes around it that it may leave


class Meter:
    def __init__(self, account: ir.Load, fault_number: Callable[[str], int]) -> None:
        self._account, self._fault_number = account, fault_number
        self._routines: dict[ir.Routine, tuple[ir.Routine, int, bool]] = {}
        self._is_unchecked = False  # whether the current routine has paid, and had nothing to blame for a fault

    def scan(self, body: Sequence[ir.Statement], allowance: int) -> list[ir.Statement]:
        whole = self._body(body, None)
        opening = ir.Store(self._account, ir.Const(LINT, allowance))
        return [opening, *self._paid_first(whole, self._fault_number("the program"))]

    def _body(self, body: Sequence[ir.Statement], blame: _Blame) -> _Metered:
        """What follows a possible exit may never run, so it is paid where it starts, unless it is cheap."""
        runs = [(_Metered([]), blame)]
        for statement in body:
            own_blame = blame if isinstance(blame, int) else statement.source or blame
            if runs[-1][0].exits:
                runs.append((_Metered([]), own_blame))
            _extend(runs[-1][0], self._statement(statement, own_blame))
        joined, prepaid = runs[:1], 0
        for run, run_blame in runs[1:]:
            if (prepaid := prepaid + run.owed) <= _CHEAP:
                _extend(joined[-1][0], run)
            else:
                joined.append((run, run_blame))
                prepaid = 0
        whole = joined[0][0]
        for run, run_blame in joined[1:]:
            _extend(whole, _Metered(self._paid_first(run, run_blame), 0, run.exits))
        return whole

    def _statement(self, statement: ir.Statement, blame: _Blame) -> _Metered:
        remainders: list[ir.Op] = []
        result = _Metered([], own_cost(statement, remainders))
        for remainder in remainders:
            result.code += self._pay(_cost_of_bits(remainder), blame)
        match statement:
            case ir.If():
                then, otherwise = (self._arm(arm, blame) for arm in (statement.then, statement.otherwise))
                branch = replace(statement, then=then.code, otherwise=otherwise.code)
                _extend(result, _Metered([branch], max(then.owed, otherwise.owed), then.exits | otherwise.exits))
            case ir.Scope():
                _extend(result, self._scope(statement, blame))
            case ir.Loop():
                one_pass = self._pass(statement, blame)
                loop = replace(statement, body=self._paid_first(one_pass, statement.fault or blame))
                _extend(result, _Metered([loop], 0, one_pass.exits))
            case ir.Call():
                routine, owed, is_unchecked = self._routine(statement.routine)
                check = self._check(blame) if is_unchecked else []
                _extend(result, _Metered([replace(statement, routine=routine), *check], owed))
            case _:
                _extend(result, _Metered([statement], 0, {statement.label} if type(statement) is ir.Exit else set()))
        return result

    def _arm(self, body: Sequence[ir.Statement], blame: _Blame) -> _Metered:
        arm = self._body(body, blame)
        return arm if arm.owed <= _CHEAP else _Metered(self._paid_first(arm, blame), 0, arm.exits)

    def _pass(self, loop: ir.Loop, blame: _Blame) -> _Metered:
        one_pass = self._body(loop.body, loop.fault or blame)
        one_pass.owed += PASS
        return one_pass

    def _scope(self, scope: ir.Scope, blame: _Blame) -> _Metered:
        loop = scope.body[-1] if scope.body else None
        if type(loop) is not ir.Loop or loop.fault:
            inner = self._body(scope.body, blame)
            return _Metered([replace(scope, body=inner.code)], inner.owed, inner.exits - {scope.label})
        # A loop over a string or an array, which would take twice as long if each pass paid.
        before, one_pass = self._body(scope.body[:-1], blame), self._pass(loop, blame)
        assert before.exits | one_pass.exits <= {scope.label}
        spent, cost = ir.Var(LINT, mutable=True), ir.Const(LINT, min(one_pass.owed, _DEAREST))
        counting = replace(loop, body=[ir.Assign(spent, ir.op("add", spent, cost)), *one_pass.code])
        counted = replace(scope, body=[*before.code, counting])
        code: list[ir.Statement] = [ir.Assign(spent, ir.Const(LINT, 0)), counted, *self._pay(spent, blame)]
        return _Metered([ir.Scope(ir.Label(), code, source=scope.source)], before.owed)

    def _routine(self, routine: ir.Routine) -> tuple[ir.Routine, int, bool]:
        """Also gives what its caller must pay, and whether the caller must then check the account."""
        if routine not in self._routines:
            outer, self._is_unchecked = self._is_unchecked, False
            body = self._body(routine.body, None)
            self._routines[routine] = replace(routine, body=body.code), body.owed, self._is_unchecked
            self._is_unchecked = outer
        return self._routines[routine]

    def _paid_first(self, metered: _Metered, blame: _Blame) -> list[ir.Statement]:
        return [*self._pay(ir.Const(LINT, min(metered.owed, _DEAREST)), blame), *metered.code]

    def _pay(self, cost: ir.Expr, blame: _Blame) -> list[ir.Statement]:
        return [ir.Store(self._account, ir.op("sub", self._account, cost)), *self._check(blame)]

    def _check(self, blame: _Blame) -> list[ir.Statement]:
        if blame is None:
            self._is_unchecked = True
            return []
        fault = blame if isinstance(blame, int) else self._fault_number(f"the code at {blame.start}")
        return [ir.If(ir.op("lt", self._account, ir.Const(LINT, 0)), [ir.Fail(fault)])]


def _extend(first: _Metered, second: _Metered) -> None:
    first.code += second.code
    first.owed += second.owed
    first.exits |= second.exits


def _cost_of_bits(remainder: ir.Op) -> ir.Expr:
    def exponent(number: ir.Expr) -> ir.Expr:
        bits = ir.bitcast(ir.convert(number, LREAL), LINT)
        return ir.op("and", ir.op("shr", bits, ir.Const(LINT, 52)), ir.Const(LINT, 0x7FF))

    difference = ir.op("sub", *map(exponent, remainder.args))
    return ir.op("mul", ir.op("max", difference, ir.Const(LINT, 0)), ir.Const(LINT, REMAINDER_BIT))
