"""Finds where a body repeats itself with other constants and addresses, as a row of control loops does."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

from plc.ir.lanes import Column, Stores, in_lanes
from plc.ir.nodes import Assign, Call, Op, Statement, Store
from plc.ir.tidy import variables_read
from plc.model.datatypes import Kind

LANES = 8
_FEWEST_LANES = 4
_LONGEST_PERIOD = 48  # statements
_REPEAT = re.compile(rf"(.{{1,{_LONGEST_PERIOD}}}?)\1{{{_FEWEST_LANES - 1},}}", re.DOTALL)


def side_by_side(body: Sequence[Statement]) -> Iterator[Statement | Stores]:
    """The body in order, with `Stores` in place of the runs that are quicker as vectors."""
    done = 0
    for repeat in _REPEAT.finditer(_spelling(body)):
        for start, end, stores in _groups(body, *repeat.span(), len(repeat[1])):
            yield from body[done:start]
            yield stores
            done = end
    yield from body[done:]


def _spelling(body: Sequence[Statement]) -> str:
    """A letter for each statement. Those that may be alike have the same one."""
    letters: dict[object, int] = {}
    return "".join([chr(letters.setdefault(_outline(statement), len(letters))) for statement in body])


def _outline(statement: Statement) -> object:
    if type(statement) is Store or type(statement) is Assign:
        value = statement.value
        return type(statement), value.type.name, value.name if type(value) is Op else type(value)
    return statement.routine if type(statement) is Call else type(statement)


def _groups(body: Sequence[Statement], start: int, stop: int, period: int) -> Iterator[tuple[int, int, Stores]]:
    """A repeat may be found from the middle of its first run, so each start within one period is tried."""
    misses = 0
    while (left := (stop - start) // period) >= _FEWEST_LANES and misses <= period:
        count = left // math.ceil(left / LANES)  # evenly, so that the last group is not too small
        end = start + count * period
        stores = in_lanes([body[at : at + period] for at in range(start, end, period)])
        if stores and _pays(stores) and not _is_read_later(body, start, end):
            yield start, end, stores
            start, misses = end, 0
        else:
            start, misses = start + 1, misses + 1


def _is_read_later(body: Sequence[Statement], start: int, end: int) -> bool:
    assigned = {each.target for each in body[start:end] if type(each) is Assign}
    return bool(assigned and assigned & variables_read(body[end:]))


def columns_used(stores: Stores) -> list[Column]:
    """Each comes after those that it is worked out from."""
    used: dict[Column, None] = {}

    def visit(column: Column) -> None:
        if column not in used:
            for arg in () if column.name in ("const", "load") else column.args:
                visit(arg)
            used[column] = None

    for value in stores.values():
        visit(value)
    return list(used)


def _pays(stores: Stores) -> bool:
    """Arithmetic on reals must make up for moving values into vectors and out again."""
    used = columns_used(stores)
    worked_out = {column for column in used if column.name not in ("const", "load")}
    moves = sum(column.name == "load" for column in used) + sum(value in worked_out for value in stores.values())
    return sum(column.type.kind is Kind.REAL for column in worked_out) > moves
