"""States that real scans have reached. They only guide a search, and no proof rests on them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from plc.backend.smt.terms import UNSIGNED, Term, subterms
from plc.ir.operations import evaluate

Column = Any  # an array with one value for each sample

_VECTOR_OPERATIONS: dict[str, Callable[..., Column]] = {
    "not": np.invert,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "select": np.where,
    "eq": np.equal,
    "lt": np.less,
    "le": np.less_equal,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "neg": np.negative,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "same": lambda first, second: (first == second) | ((first != first) & (second != second)),
}


class Samples:
    def __init__(self, count: int, columns: Mapping[Term, Column]) -> None:
        """`columns` has the values of each piece of state."""
        self.count, self._columns = count, dict(columns)

    def __getitem__(self, term: Term) -> Column:
        """For a term that depends on state alone."""
        if term not in self._columns:
            self.work_out(subterms([term], self._columns.__contains__))
        return self._columns[term]

    def work_out(self, ordered: Iterable[Term], special: Mapping[Term, Callable[[], Column]] = {}) -> None:
        """Each term must come after all that it needs. The `special` ones are worked out in a way of their own."""
        columns = self._columns
        with np.errstate(all="ignore"):
            for term in ordered:
                if term in columns:
                    continue
                if term in special:
                    columns[term] = special[term]()
                elif operation := _VECTOR_OPERATIONS.get(term.name):
                    columns[term] = operation(*map(columns.__getitem__, term.args))
                else:
                    columns[term] = self._worked_out(term)

    def mask(self, condition: Term) -> int:
        """It has a bit for each sample in which the condition holds."""
        return int.from_bytes(np.packbits(self[condition], bitorder="little").tobytes(), "little")

    def _worked_out(self, term: Term) -> Column:
        kind = np.dtype(term.type.code)
        if term.is_constant:
            return np.full(self.count, term.value, kind)
        args = [self._columns[arg] for arg in term.args]
        if term.name == "convert" and not term.args[0].is_real:
            return args[0].astype(kind)
        if term.name in ("div", "mod") and not term.is_real and min(arg.low for arg in term.args) >= 0:
            return (np.floor_divide if term.name == "div" else np.remainder)(*args)  # 0 for a zero divisor too
        if term.name in ("shl", "shr") and term.args[1].is_constant and 0 <= term.args[1].value < term.type.bits:
            unsigned, count = args[0].view(UNSIGNED[term.type.width].code), term.args[1].value
            return (unsigned << count if term.name == "shl" else unsigned >> count).view(kind)
        if term.name == "bitcast":
            return np.ascontiguousarray(args[0]).view(kind)
        if term.name == "convert" and term.is_real:
            return args[0].astype(kind)
        rows = list(zip(*(arg.tolist() for arg in args), strict=True))
        results = {row: evaluate(term.name, term.type, term.args[0].type, row) for row in set(rows)}
        return np.array([results[row] for row in rows], kind)
