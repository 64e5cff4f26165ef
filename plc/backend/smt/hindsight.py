"""Tells what a scan worked out from the state that it left behind.

Say that a scan stores some weights, and then compares their sum with 500. That comparison can be made again from the
stored weights, so `sum(weights) > 500` is a fact about the state between two scans. Such facts are what invariants are
made of.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from plc.backend.smt.system import System
from plc.backend.smt.terms import Term, subterms


class Hindsight:
    def __init__(self, system: System) -> None:
        self._system = system
        holders = {value: state for state, value in reversed(system.next.items()) if not value.is_constant}
        self._held: dict[Term, Term] = {}
        self.recomputed: dict[Term, Term] = {}  # by a term of the scan: the same from its operands, over the new state
        for term in subterms(system.roots):
            if term.args and all(arg.is_constant or arg in self._held for arg in term.args):
                args = tuple(self._held.get(arg, arg) for arg in term.args)
                self.recomputed[term] = system.algebra.apply(term.name, term.type, args)
            if found := holders.get(term) or self.recomputed.get(term):
                self._held[term] = found

    def outermost(self) -> list[Term]:
        """The BOOLs that can be told afterwards, and that the scan goes on to mix with what cannot."""
        system = self._system
        used = [arg for term in subterms(system.roots) if term not in self.recomputed for arg in term.args]
        found = (self.recomputed.get(term) for term in (*used, *system.roots) if term.is_boolean)
        return list(dict.fromkeys(filter(None, found)))

    def definitions(self) -> list[Term]:
        """Likely invariants, each of which says that one piece of state follows from others."""
        system, algebra, found = self._system, self._system.algebra, list[Term]()
        for state, value in system.next.items():
            holder = value if value.is_constant else self._held.get(value)
            if formula := self.recomputed.get(value) if holder is state else holder:
                found.append(algebra.op("same", state, formula))
            elif state.is_boolean:
                found += self._one_way(state, value)
        return once_started(system, found)

    def _one_way(self, state: Term, value: Term) -> Iterator[Term]:
        """If the new value is `a AND b`, and only `b` can be told afterwards, the state still implies `b`."""
        algebra = self._system.algebra
        for is_true in (True, False):
            waiting = [(value, is_true)]
            for term, holds in islice(waiting, 30):
                if term is not value and (known := self._held.get(term)):
                    cause, effect = (
                        (state if is_true else algebra.not_(state)),
                        (known if holds else algebra.not_(known)),
                    )
                    yield algebra.implies(cause, effect)
                elif term.name == "not":
                    waiting.append((term.args[0], not holds))
                elif term.name == ("and" if holds else "or"):
                    waiting += [(arg, holds) for arg in term.args]


def once_started(system: System, guesses: Iterable[Term]) -> list[Term]:
    """What holds after each scan need not hold before the first."""
    at_start = system.at_start()
    either = (each if at_start(each).value else system.algebra.implies(system.started, each) for each in guesses)
    return [each for each in dict.fromkeys(either) if not each.is_constant]
