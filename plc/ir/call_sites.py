"""Counts the places that call each routine, in a program that is small enough to be compiled with more effort."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from plc.ir.nodes import Call, If, Loop, Routine, Scope, Statement

_MOST_STATEMENTS = 2500  # with those of an inline routine counted for each call


def call_sites(body: Sequence[Statement]) -> Counter[Routine]:
    """Empty for a larger program."""
    calls = Counter[Routine]()
    waiting, size = [body], 0
    while waiting:
        statements = waiting.pop()
        if (size := size + len(statements)) > _MOST_STATEMENTS:
            return Counter()
        for statement in statements:
            if type(statement) is If:
                waiting += [statement.then, statement.otherwise]
            elif type(statement) is Scope or type(statement) is Loop:
                waiting.append(statement.body)
            elif type(statement) is Call:
                calls[statement.routine] += 1
                if statement.routine.inline or calls[statement.routine] == 1:
                    waiting.append(statement.routine.body)
    return calls
