"""A hazard counts only if its result is used, so it travels with that result until that is stored or acted on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from plc import ir
from plc.ir.ranges import all_of, any_of
from plc.library.hazards.operations import Risk
from plc.library.workspace import Workspace
from plc.model.datatypes import BOOL

_MOST = 16  # that travel together, so that the code stays in proportion to the program

# By the offset of a hazard's flag, the condition under which it has spoilt a value.
Taints = Mapping[int, ir.Expr]


def _is_never(condition: ir.Expr) -> bool:
    return isinstance(condition, ir.Const) and not condition.value


def taints_of(work: Workspace, risks: Iterable[Risk], flag_for: Callable[[Risk], int]) -> Taints:
    possible = (risk for risk in risks if not _is_never(risk.condition))
    return joined(work, *({flag_for(risk): work.let(risk.condition)} for risk in possible))


def joined(work: Workspace, *parts: Taints) -> Taints:
    whole: dict[int, ir.Expr] = {}
    for part in parts:
        for flag, condition in part.items():
            known = whole.get(flag, condition)
            whole[flag] = condition if known is condition else work.let(any_of(known, condition))
    if len(whole) > _MOST:
        raise_flags(work, {flag: whole.pop(flag) for flag in list(whole)[:-_MOST]})
    return whole


def only_if(work: Workspace, taints: Taints, is_used: ir.Expr) -> Taints:
    return {flag: work.let(all_of(is_used, condition)) for flag, condition in taints.items()}


def through_gate(work: Workspace, operator: str, operands: Sequence[tuple[ir.Expr, Taints]]) -> Taints:
    """Of AND or OR on BOOLs. An operand is not used if another settles the result.

    A later operand must be sound itself to do that, or two spoilt ones would excuse each other.
    """
    value, whole = operands[0]
    for operand, taints in operands[1:]:
        goes_on, would_go_on = (each if operator == "AND" else ir.op("not", each) for each in (value, operand))
        earlier = only_if(work, whole, any_of(would_go_on, *taints.values()))
        whole = joined(work, earlier, only_if(work, taints, goes_on))
        value = work.let(ir.op(operator.lower(), value, operand))
    return whole


def in_memory(work: Workspace, taints: Taints, new_cell: Callable[[], int]) -> Taints:
    """For a wire, which later statements read."""
    kept = dict(taints)
    for flag, condition in taints.items():
        if isinstance(condition, ir.Var):
            kept[flag] = cell = ir.Load(BOOL, new_cell())
            work.code.append(ir.Store(cell, condition))
    return kept


def raise_flags(work: Workspace, taints: Taints) -> None:
    for offset, condition in taints.items():
        flag = ir.Load(BOOL, offset)
        work.code.append(ir.Store(flag, any_of(flag, condition)))
