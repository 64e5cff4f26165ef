"""Chooses which terms a solver leaves free. Fewer details make a quicker proof, if they are enough for one."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum

from plc.backend.smt.hindsight import Hindsight
from plc.backend.smt.system import System
from plc.backend.smt.terms import Term, subterms, variables_of
from plc.model.datatypes import TIME

_REAL_GATES, _CONVERSION_GATES = 10_000, 1000
_MOST_GATES_IN_A_COMPARISON = 4000


class Detail(IntEnum):
    """Each level adds to the one before."""

    LOGIC = 0  # BOOLs and simple comparisons. A timer may run out in any scan
    COUNTS = 1  # how many of many things are true
    SUMS = 2  # comparisons of long sums
    TIMES = 3  # and the products and quotients of short integers
    EXACT = 4  # and those of wide ones, and arithmetic on reals


_MOST_GATES = (200, 200, 200, 2100, 1 << 30)  # in one operation, for each detail


def _bits(term: Term) -> int:
    return term.high.bit_length() if term.low >= 0 else max(term.high, -term.low).bit_length() + 1


def gates(term: Term) -> int:
    """A rough measure of the operation's circuit."""
    if not term.args:
        return 0
    first, last = term.args[0], term.args[-1]
    if term.name == "convert" and (term.is_real or first.is_real) and not first.is_boolean:
        return _CONVERSION_GATES
    if term.is_real or first.is_real:
        return (
            first.type.bits
            if term.name in ("select", "eq", "lt", "le", "same", "neg", "abs", "bitcast", "convert")
            else _REAL_GATES
        )
    if term.name == "mul":
        return _bits(first) * (abs(last.value).bit_count() if last.is_constant else _bits(last))
    return 2 * _bits(first) ** 2 if term.name in ("div", "mod") else _bits(last if term.is_boolean else term)


def is_heavy(term: Term, detail: Detail = Detail.LOGIC) -> bool:
    return gates(term) > _MOST_GATES[detail]


def compares_times(term: Term) -> bool:
    return term.is_atom and term.args[0].type is TIME


class Abstraction:
    MANY = 8  # pieces of state, from which on a term that reads them all counts as their summary

    def __init__(self, system: System, hindsight: Hindsight, detail: Detail) -> None:
        self.system, self.detail = system, detail
        # Facts about the state that are left free in whole or in part, but stay as they are while that state does.
        self.remembered: list[Term] = []
        self._tallies = _tallies(system)
        self._free = set(self._tallies) if detail < Detail.SUMS else set()
        if detail is Detail.COUNTS:
            self._free.difference_update(
                subterms(filter(hindsight.recomputed.__contains__, self._free), lambda term: term.is_boolean)
            )
        self._verdicts: dict[Term, bool] = {}
        self._state_only = state_only(system, subterms(system.roots))
        self.comparisons: dict[Term, None] = {}  # of state, that the visible part of the scan makes before or after it
        self._choose(hindsight)
        self._find_summaries(hindsight)
        self.visible = subterms(self._roots(), self.is_free)

    def is_free(self, term: Term) -> bool:
        if (is_free := self._verdicts.get(term)) is None:
            is_timed = self.detail < Detail.TIMES and compares_times(term)
            is_free = self._verdicts[term] = is_timed or is_heavy(term, self.detail)
        return is_free or term in self._free

    def _roots(self) -> list[Term]:
        """The goals, and the new values of the state that is still in sight of them."""
        system = self.system
        roots, seen = [*system.goals, system.allowed, system.escapes], set[Term]()
        for root in roots:
            waiting = [root]
            while waiting:
                if (term := waiting.pop()) not in seen:
                    seen.add(term)
                    roots += [system.next[term]] if term in system.next else []
                    waiting += self._supports.get(term, []) if self.is_free(term) else term.args
        return roots

    def _find_summaries(self, hindsight: Hindsight) -> None:
        """The BOOLs and the counts in which the program sums up much of its state, and that state."""
        system, tallies = self.system, self._tallies
        self.counts: dict[Term, set[Term]] = {}  # each with the elements that it counts
        self.bulk: set[Term] = set()
        for fact in self.remembered:
            self.bulk.update(variables if len(variables := variables_of([fact])) >= self.MANY else ())
        for state, value in system.next.items():
            if not tallies.isdisjoint((value, *value.args)) and (tally := hindsight.recomputed.get(value)):
                self.counts[state] = set(variables_of([tally]))
                self.bulk |= self.counts[state]
                self.remembered += [tally] if self.detail >= Detail.COUNTS else []
        outermost = hindsight.outermost() if self.bulk else ()
        self.summaries = [fact for fact in outermost if len(self.bulk.intersection(variables_of([fact]))) >= self.MANY]
        # An element that the goal itself looks at is no part of the bulk, nor are those that are filled before it.
        summaries = (
            term for term in subterms(system.next.values()) if hindsight.recomputed.get(term) in self.summaries
        )
        stops = {*system.next.values(), *tallies, *summaries}
        near = set(subterms(system.goals, stops.__contains__))
        named = {each for each in self.bulk if system.next[each] in near}
        named = named if len(named) < self.MANY else set()
        for elements in self.counts.values():
            ordered = sorted(elements, key=lambda each: each.value)
            self.bulk -= set(
                ordered[: max((place + 1 for place, each in enumerate(ordered) if each in named), default=0)]
            )
        self.bulk -= named

    def _choose(self, hindsight: Hindsight) -> None:
        after_scan, self._supports = self.system.after_scan(), dict[Term, list[Term]]()
        for atom in (term for term in subterms(self.system.roots) if term.is_atom and not self.is_free(term)):
            fact = atom if atom in self._state_only else hindsight.recomputed.get(atom)
            if fact and not fact.is_atom:
                fact = None
            is_large = self.detail < Detail.EXACT and _is_large(fact or atom, fact is not None)
            if fact:
                self.comparisons[fact] = None
            if is_large and self.detail < Detail.SUMS:
                self._free.update((atom, fact, after_scan(fact)) if fact else (atom,))
            if is_large and fact and fact not in self._supports:
                self.remembered.append(fact)
                self._supports |= dict.fromkeys((atom, fact), variables_of([fact]))


def _is_large(atom: Term, counts_heavy: bool) -> bool:
    """A heavy operation is left free by itself, unless the whole comparison can be remembered."""
    seen, waiting, total = set[Term](), list(atom.args), 0
    while waiting and total <= _MOST_GATES_IN_A_COMPARISON:
        if (term := waiting.pop()) not in seen and not term.is_boolean:
            seen.add(term)
            if not is_heavy(term):
                total += gates(term)
                waiting += term.args
            elif counts_heavy:
                return True
    return total > _MOST_GATES_IN_A_COMPARISON


def _tallies(system: System) -> set[Term]:
    """The sums that count many BOOLs."""
    counts: dict[Term, int] = {}
    for term in subterms(system.roots):
        if term.name == "convert" and term.args[0].is_boolean:
            counts[term] = 1
        elif term.name == "add":
            counts[term] = sum(counts.get(arg, 0) for arg in term.args)
    return {term for term, count in counts.items() if count >= 8}


def state_only(system: System, ordered: Iterable[Term]) -> set[Term]:
    """Those of the terms that depend on no free variable. Each must come after its arguments."""
    found: set[Term] = set()
    for term in ordered:
        if term in system.next or (not term.is_variable and found.issuperset(term.args)):
            found.add(term)
    return found
