"""The assignments that a scan did not run, by the place that each would have written."""

from __future__ import annotations

import struct
import sys
from bisect import bisect_left
from collections import ChainMap, defaultdict
from collections.abc import MutableMapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from plc import ir
from plc.core.causes.steps import Skip, Step
from plc.core.causes.trace import Trace, inner_statements
from plc.ir.operations import evaluate
from plc.model.datatypes import Value

_MOST_STATEMENTS = 300_000
_Known = MutableMapping[ir.Var, Step]


class Missed(NamedTuple):
    skip: Skip
    value: Value  # None unless it is a constant
    is_nested: bool  # within a condition of its own


class MissedStores:
    """An address that a skipped statement would have worked out is taken from memory as the scan left it."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._left = trace, _MOST_STATEMENTS
        self._stores: defaultdict[int, list[Missed]] = defaultdict(list)
        self._copies: list[tuple[range, Missed]] = []
        for skip in trace.skips:
            self._walk(skip.body, ChainMap({}, skip.variables), skip)

    def at(self, offset: int, first: int = 0, last: int | None = None) -> list[Missed]:
        """Those from the order `first` up to `last`."""
        offset, orders = offset - self._trace.base, range(first, sys.maxsize if last is None else last)
        stores = self._stores.get(offset, [])
        start, end = (bisect_left(stores, each, key=lambda one: one.skip.order) for each in (orders.start, orders.stop))
        copies = (missed for span, missed in self._copies if offset in span and missed.skip.order in orders)
        return [*stores[start:end], *copies]

    def _walk(self, body: Sequence[ir.Statement], known: _Known, skip: Skip, is_nested: bool = False) -> None:
        for statement in body if self._left > 0 else ():
            self._left -= 1
            with suppress(KeyError, struct.error):  # the address cannot be known
                match statement:
                    case ir.Assign(target, value) if target.type.is_integer or type(value) is not ir.Op:
                        known[target] = self._known(value, known)
                    case ir.Store(target, value):
                        offset = target.offset + (self._known(target.base, known).value if target.base else 0)
                        constant = value.value if type(value) is ir.Const else None
                        self._stores[offset].append(Missed(skip, constant, is_nested))
                    case ir.Copy(target, _, size):
                        start = self._known(target, known).value
                        self._copies.append((range(start, start + size), Missed(skip, None, is_nested)))
                    case ir.Call(routine, args):
                        given: _Known = {}
                        for parameter, arg in zip(routine.parameters, args, strict=True):
                            with suppress(KeyError, struct.error):
                                given[parameter] = self._known(arg, known)
                        self._walk(routine.body, given, skip, is_nested)
                    case _:
                        self._walk(inner_statements(statement), known, skip, is_nested or type(statement) is ir.If)

    def _known(self, expr: ir.Expr, known: _Known) -> Step:
        match expr:
            case ir.Var():
                return known[expr]
            case ir.Const():
                value = expr.value
            case ir.Load(datatype, offset, base):
                value = datatype.unpack(self._trace.memory, offset + (self._known(base, known).value if base else 0))
            case ir.Op(datatype, name, args):
                value = evaluate(name, datatype, args[0].type, [self._known(arg, known).value for arg in args])
        return Step("const", expr.type, value)
