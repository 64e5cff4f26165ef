"""One scan, worked out once for all the questions about it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from plc import ir
from plc.backend.smt.algebra import Algebra
from plc.backend.smt.cells import Cell, Cells
from plc.backend.smt.execution import Execution
from plc.backend.smt.memory import MemoryPlan
from plc.backend.smt.system import System, cone
from plc.backend.smt.terms import Term, plain_type, variable
from plc.model.datatypes import BOOL, DataType
from plc.model.program import Signal
from plc.support.stack import deep_stack

_PATIENCE_IN_A_SURVEY = 2.0  # seconds. One that takes longer is seldom the last run


class ScanModel:
    def __init__(
        self,
        body: Sequence[ir.Statement],
        plan: MemoryPlan,
        free: Iterable[Cell],
        seeds: Sequence[Cell] = (),
        signals: Iterable[Signal] = (),
        patience: float = math.inf,
    ) -> None:
        """The `free` cells and the `seeds` hold anything within their bounds when a scan begins. Raises `TooLarge`."""
        self._free = dict.fromkeys((*free, *seeds))
        plan = replace(plan, bounds=self._free | plan.bounds)
        with deep_stack():
            self.algebra, execution = _settled(body, plan, Cells(signals, plan.bounds), seeds, patience)
        self._execution, self._memory = execution, execution.memory
        self.draws, self.hints = execution.draws, execution.hints
        self._initial = plan.initial

    def at_end(self, offset: int, datatype: DataType = BOOL) -> Term:
        """What memory holds there at the end of the scan."""
        return self._memory.load(offset, plain_type(datatype))

    def at_start(self, cell: Cell) -> Term | None:
        """None if the scan does not look at the cell."""
        return self._memory.before.get(cell)

    def system(self, goals: Sequence[Term], allowed: Term) -> System:
        algebra, escapes, started = self.algebra, self._execution.escapes, variable(BOOL, "started")
        if any(cell.type is BOOL and self._initial[cell.offset] > 1 for cell in self._memory.before):
            escapes = algebra.true  # no term can hold that byte
        next_values = cone([*goals, allowed, escapes], self._next_value)
        initial = {state: self._memory.initial(state.value) for state in next_values}
        initial[started], next_values[started] = algebra.false, algebra.true
        return System(algebra, initial, next_values, started, goals, allowed, escapes)

    def _next_value(self, state: Term) -> Term | None:
        cell = state.value
        return self._memory.held(cell) if isinstance(cell, Cell) and cell not in self._free else None


def _settled(
    body: Sequence[ir.Statement], plan: MemoryPlan, cells: Cells, seeds: Sequence[Cell], patience: float
) -> tuple[Algebra, Execution]:
    """Runs the scan until a run confirms what it took for granted: what is constant, and what is too large.

    The first run takes nothing for granted. Later ones know the constants, which often bound a loop or an index.
    """
    is_survey = True
    while True:
        seconds = min(patience, _PATIENCE_IN_A_SURVEY) if is_survey else patience
        execution = Execution(algebra := Algebra(), cells, plan, seeds, seconds)
        execution.run(body)
        stored, known = execution.memory.stored, plan.may_change
        may_change = stored if known is None else _either(known, stored)
        if (may_change == known and not execution.wide_stores) or (
            is_survey and not (execution.is_rough or cells.has_misfits)
        ):
            return algebra, execution
        plan.may_change, plan.unmodelled = may_change, bytearray(plan.unmodelled)
        for span in () if is_survey else execution.wide_stores:
            plan.unmodelled[span.start : span.stop] = b"\1" * len(span)
        cells.cut_again()
        is_survey = False


def _either(first: bytearray, second: bytearray) -> bytearray:
    return bytearray((int.from_bytes(first) | int.from_bytes(second)).to_bytes(len(first)))
