"""Puts a comparison that depends on just one short integer into its plainest form.

With `room` defined as `2000 - stock` in 16 bits, `stock + room = 2000` in 32 bits only says `stock <= 2000`.
A solver would have to find that out again in every question. Trying all 65,536 values finds it out once.
"""

from __future__ import annotations

import numpy as np

from plc.backend.smt.algebra import Algebra, Rewriter
from plc.backend.smt.samples import Samples
from plc.backend.smt.terms import Term, subterms

_MOST_VALUES, _MOST_RANGES = 1 << 16, 2
_PLAIN = frozenset(("add", "sub", "mul", "neg", "min", "max", "convert", "select", "eq", "lt", "and", "or", "not"))


class RangeRewriter(Rewriter):
    def __init__(self, algebra: Algebra) -> None:
        super().__init__(algebra, {})
        self._sources: dict[Term, Term] = {}  # the one term of which another is a function

    def rebuilt(self, term: Term) -> Term:
        new = super().rebuilt(term)
        source = self._source(new)
        if new.is_atom and not source.is_boolean and source not in new.args and source.high - source.low < _MOST_VALUES:
            return self._as_ranges(new, source) or new
        return new

    def _source(self, root: Term) -> Term:
        for term in subterms([root], self._sources.__contains__):
            if term not in self._sources:
                sources = {self._sources[arg] for arg in term.args if not arg.is_constant}
                is_plain = term.name in _PLAIN and not any(each.is_real for each in (term, *term.args))
                self._sources[term] = sources.pop() if is_plain and len(sources) == 1 else term
        return self._sources[root]

    def _as_ranges(self, atom: Term, source: Term) -> Term | None:
        algebra, values = self.algebra, np.arange(source.low, source.high + 1, dtype=source.type.code)
        holds = Samples(len(values), {source: values})[atom]
        edges = np.flatnonzero(np.diff(holds, prepend=False, append=False)).tolist()
        if len(edges) > 2 * _MOST_RANGES:
            return None
        ranges = (
            (source.low + start, source.low + end - 1) for start, end in zip(edges[::2], edges[1::2], strict=True)
        )
        return algebra.any_of(
            algebra.compare("eq", source, low)
            if low == high
            else algebra.op("and", algebra.compare("ge", source, low), algebra.compare("le", source, high))
            for low, high in ranges
        )
