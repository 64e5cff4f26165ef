"""Says what would help with a claim that is still open when its time is up."""

from __future__ import annotations

from collections.abc import Iterator

from plc.backend.smt.abstraction import Detail, is_heavy
from plc.backend.smt.encoding import is_unmodelled
from plc.backend.smt.execution import LOOP
from plc.backend.smt.memory import LARGE_ARRAY
from plc.backend.smt.system import System
from plc.backend.smt.terms import subterms

_NAMES = {"log": "LN", "log10": "LOG", "pow": "EXPT", "mod": "MOD on reals"}


def advice_for(system: System | None, untried_scans: int) -> Iterator[str]:
    """`untried_scans` is the length of a run that the solver found and that was too long to try, or 0."""
    if system is None:
        yield "The program is too large for the solver, so only random runs were tried."
        yield "Prove its parts as projects of their own."
        return
    terms = subterms(system.roots)
    if untried_scans:
        yield f"The solver sees a way there in {untried_scans:,} scans, but there was no time to run it."
    if functions := sorted({_NAMES.get(term.name, term.name.upper()) for term in terms if is_unmodelled(term)}):
        yield f"It depends on {' and '.join(functions)}, whose results a proof leaves free."
        yield "Pass those results through LIMIT, or give their range with --assume."
    labels = sorted({term.value for term in terms if term.is_variable and isinstance(term.value, str)})
    for label in (label for label in labels if label.startswith(LOOP)):
        yield f"It depends on {label}, which may make too many passes to follow. Give its count a small limit."
    if LARGE_ARRAY in labels:
        yield "It depends on an array that is too large to follow, whose elements a proof leaves free."
    if any(is_heavy(term, Detail.TIMES) and not is_unmodelled(term) for term in terms):
        yield "It depends on arithmetic with reals or wide numbers, which is slow to prove. Limits on the inputs help."
    yield "A longer --timeout may decide it, and so may --assume for what the plant cannot do."
