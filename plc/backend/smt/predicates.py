"""The facts about a state from which a search may build its lemmas, the most promising first."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

from plc.backend.smt.abstraction import Abstraction, Detail, compares_times, state_only
from plc.backend.smt.algebra import Algebra
from plc.backend.smt.guesses import Guesser
from plc.backend.smt.terms import UNSIGNED, Term, subterms, variables_of

_MOST_CASES = 24  # of one comparison
_MOST_OF_A_KIND = 100
_MOST_VALUES = 4  # of one number, that get a predicate each
_MOST_BITS = 1500


def program_facts(abstraction: Abstraction) -> list[Term]:
    """The BOOLs of the state, and the comparisons that the program makes."""
    system, in_sight = abstraction.system, set(abstraction.visible)
    found = [system.started, *(state for state in system.next if state.is_boolean and state in in_sight)]
    found += (fact for fact in abstraction.comparisons if in_sight.issuperset(variables_of([fact])))
    found += itertools.islice(_unique(_from_cases(abstraction), found), _MOST_OF_A_KIND)
    return list(dict.fromkeys(found))


def predicates(abstraction: Abstraction, guesser: Guesser) -> list[Term]:
    algebra, found = abstraction.system.algebra, program_facts(abstraction)
    for number in guesser.numbers:
        values = guesser.seen_values(number)[: None if abstraction.detail >= Detail.TIMES else _MOST_VALUES]
        found += (algebra.compare("eq", number, value) for value in values)
    if abstraction.detail >= Detail.TIMES:
        found += itertools.islice(_unique(guesser.conditional_facts(), found), _MOST_OF_A_KIND)
    return list(dict.fromkeys(_positive(fact) for fact in found if not fact.is_constant))


def summarising(abstraction: Abstraction, facts: Iterable[Term]) -> list[Term]:
    """Leaves out what speaks of single elements of an array that the program sums up, and puts its summaries in.

    A lemma about how many places are filled is worth hundreds about which ones are.
    """
    algebra, bulk, found = abstraction.system.algebra, abstraction.bulk, []
    listed = {fact: variables_of([fact]) for fact in facts}
    uses = Counter(variables[0] for fact, variables in listed.items() if len(variables) == 1 and fact.name == "eq")
    indexes = {*abstraction.counts, *(number for number, count in uses.items() if count > 2 * abstraction.MANY)}
    for fact, variables in listed.items():
        if len(variables) == 1 and variables[0] in indexes:
            continue
        if bulk.isdisjoint(variables) or len(variables) >= abstraction.MANY:
            found.append(fact)
    for count in abstraction.counts:
        found += count_facts(algebra, count)
    return list(dict.fromkeys((*found, *map(_positive, abstraction.summaries))))


def count_facts(algebra: Algebra, count: Term) -> list[Term]:
    return [algebra.compare("lt", count, value) for value in range(1, _MOST_VALUES + 1)]


def bits(algebra: Algebra, numbers: Iterable[Term]) -> list[Term]:
    """With these, a lemma can tell any two states apart."""
    found = []
    for number in numbers:
        word = algebra.apply("bitcast", UNSIGNED[number.type.width], (number,))
        for place in reversed(range(number.type.bits)):
            found.append(algebra.compare("eq", algebra.op("and", word, algebra.constant(word.type, 1 << place)), 0))
    return [bit for bit in found if not bit.is_constant][:_MOST_BITS]


def _positive(fact: Term) -> Term:
    return fact.args[0] if fact.name == "not" else fact


def _unique(facts: Iterable[Term], known: Iterable[Term]) -> Iterator[Term]:
    seen = set(map(_positive, known))
    for fact in map(_positive, facts):
        if fact.is_atom and fact not in seen:
            seen.add(fact)
            yield fact


def _from_cases(abstraction: Abstraction) -> Iterator[Term]:
    """`select(adds, stock + batch, stock) > 2000` gives `stock + batch > 2000` and `stock > 2000`."""
    system = abstraction.system
    cases: dict[Term, list[Term]] = {}
    of_state = state_only(system, abstraction.visible)
    for term in abstraction.visible:
        if term.is_boolean and not term.is_atom:
            continue
        if term.name == "select":
            arms = itertools.chain(cases[term.args[1]], cases[term.args[2]])
            cases[term] = list(dict.fromkeys(arms))[:_MOST_CASES]
        elif not term.args or abstraction.is_free(term) or term.args[0].is_boolean:
            cases[term] = [term] if term in of_state and not term.args else []
        else:
            operands = itertools.islice(itertools.product(*(cases[arg] for arg in term.args)), _MOST_CASES)
            cases[term] = list(dict.fromkeys(system.algebra.apply(term.name, term.type, each) for each in operands))
    nearest_first = itertools.chain.from_iterable(_atoms_by_distance(abstraction))
    for atom in nearest_first:
        if abstraction.detail >= Detail.TIMES or not compares_times(atom):
            yield from cases.get(atom, ())


def _atoms_by_distance(abstraction: Abstraction) -> Iterator[list[Term]]:
    system, seen = abstraction.system, set[Term]()
    for root in system.roots:
        fresh = [term for term in subterms([root], seen.__contains__) if term not in seen]
        seen.update(fresh)
        yield [term for term in reversed(fresh) if term.is_atom]
