"""Finds the functions and operators whose results differ, by trying them in each dialect.

No function is named here, so one that comes to read a field of the dialect is found without a change.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, cast

from plc import ir
from plc.frontend.iec.dependence import formulas
from plc.frontend.iec.dependence.formulas import Given, Known
from plc.frontend.iec.dependence.samples import Samples
from plc.frontend.iec.dependence.survey import Leftover, Place, Survey, holder_of, is_wire
from plc.frontend.iec.dependence.wording import by_dialect
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.sites import Site
from plc.frontend.iec.typed import tree
from plc.library import types
from plc.library.dialects import DIALECTS, Dialect
from plc.library.types import Scalar, Text, Type
from plc.model.allowance import Allowance
from plc.model.datatypes import NAMED_TYPES
from plc.model.lazy_dataclasses import dataclass
from plc.model.values import format_duration, format_value

_TRIALS = 64
_MOST_SHOWN = 100  # leaves of a formula that gets an example


class _Formula(NamedTuple):
    site: Site
    node: tree.Expression
    is_stored: bool  # and so cut to its type. An integer that is compared keeps the width that carries it.

    def outcome(self, dialect: Dialect, given: Given, allowance: Allowance) -> object:
        return formulas.outcome(self.node, dialect, given, allowance, self.is_stored)


@dataclass(eq=False)
class _Pattern:
    """What all formulas have in common that differ only in the names of their leaves."""

    asks: set[str]  # the fields of the dialect that they read
    code: object  # in the program's dialect


class _Watched:
    """A dialect that notes which of its fields are read."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self.asked: set[str] = set()

    def __getattr__(self, name: str) -> object:
        self.asked.add(name)
        return getattr(self._dialect, name)


class Operations:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey

    def differing(self, fields: Sequence[str], variants: Sequence[Dialect], samples: Samples) -> Iterator[Place]:
        """Where one of the variants, which differ from the program's dialect in these fields, gives another result."""
        others: dict[_Pattern, list[Dialect]] = {}
        agreed: set[Hashable] = set()
        for formula, pattern in self._suspects:
            if pattern not in others:
                asked = [] if pattern.asks.isdisjoint(fields) else variants
                others[pattern] = [each for each in asked if self._outcome(formula, each, {}) != pattern.code]
            if not others[pattern] or self._reads_plain_text(formula.node):
                continue
            if (case := (pattern, samples.of_leaves(formula.node))) in agreed:
                continue
            for given in chain(samples.trials(formula.node, _TRIALS), samples.fractions(formula.node)):
                if self._tells(formula, others[pattern], given):
                    yield Place(formula.site, formula.node.source.at, partial(_example, formula, given))
                    break
            else:
                agreed.add(case)

    def _outcome(self, formula: _Formula, dialect: Dialect, given: Given) -> object:
        return formula.outcome(dialect, given, self._survey.allowance)

    def _tells(self, formula: _Formula, variants: list[Dialect], given: Given) -> bool:
        """The difference must also show in a whole dialect, where another field could undo it."""
        usual = self._outcome(formula, self._survey.dialect, given)
        return all(
            any(self._outcome(formula, each, given) != usual for each in some) for some in (variants, DIALECTS.values())
        )

    @cached_property
    def _suspects(self) -> list[tuple[_Formula, _Pattern]]:
        """The formulas for which the dialects make different code."""
        suspects = []
        patterns: dict[Hashable, _Pattern | None] = {}
        for formula in _formulas(self._survey):
            if formula.is_stored and formulas.only_wraps(formula.node):
                continue
            key = formulas.pattern(formula.node), formula.is_stored
            if key not in patterns:
                patterns[key] = self._suspected(formula)
            if pattern := patterns[key]:
                suspects.append((formula, pattern))
        return sorted(suspects, key=lambda each: each[0].site.unit.locate(each[0].node.source.at))

    def _suspected(self, formula: _Formula) -> _Pattern | None:
        own = self._survey.dialect
        watched = _Watched(own)
        code = self._outcome(formula, cast(Dialect, watched), {})
        rivals = (
            each
            for each in DIALECTS.values()
            if any(getattr(each, name) != getattr(own, name) for name in watched.asked)
        )
        differs = any(self._outcome(formula, each, {}) != code for each in rivals)
        return _Pattern(watched.asked, code) if differs else None

    def _reads_plain_text(self, node: tree.Expression) -> bool:
        """It converts a string that is always one which the dialects agree on."""
        [text, *others] = formulas.operands(node)
        if others or not isinstance(text.type, Text) or not isinstance(node.type, Scalar):
            return False
        sources: list[object] = [text]
        if isinstance(text, tree.Path) and not self._survey.comes_from_outside(holder := holder_of(text)):
            if isinstance(seen := self._survey.seen_by(text), Leftover) and seen.is_tag:
                return False
            sources = [*self._survey.sources.get(holder, ()), *self._survey.initials.get(holder, ())]
        texts = (each.data if isinstance(each, tree.TextConstant) else each for each in sources)
        pattern = _plain_text(node.type)
        return all(isinstance(each, bytes) and re.fullmatch(pattern, each.partition(b"\0")[0]) for each in texts)


def _plain_text(datatype: Scalar) -> bytes:
    """What every dialect reads as the same value of that type."""
    if datatype is types.TIME:
        return rb"(?i)(T|TIME)#[\d.a-z]*[a-z]|"
    if datatype is types.BOOL:
        return rb"TRUE|FALSE|true|false|1|0|"
    return rb"[^_]*" if datatype.is_real else rb"(-?\d{1,18}([ .a-zA-Z][^_#]*)?)?"


def _formulas(survey: Survey) -> Iterator[_Formula]:
    kinds = tree.Chain, tree.Conversion, tree.Unary, tree.StandardCall
    inner: set[tree.Node] = set()
    wide: set[tree.Node] = {
        node.value for _, node in survey.every(tree.Assignment) if node.target.root.section == tree.CURRENT_RESULT
    }
    wide.update(node.selector for _, node in survey.every(tree.Case))
    wide.update(node.stop for _, node in survey.every(tree.For))
    wide.update(node.index for _, node in survey.every(tree.Element))
    for _, node in survey.every(*kinds):
        if formulas.is_formula(node):
            inner.update(filter(formulas.is_operation, formulas.operands(node)))
        else:
            wide.update(formulas.operands(node))
    for site, node in survey.every(*kinds):
        if node not in inner and formulas.is_formula(node):
            yield _Formula(site, cast(tree.Expression, node), node not in wide)


def _example(formula: _Formula, given: Given) -> str:
    site, node = formula.site, formula.node
    if sum(1 for _ in formulas.leaves(node)) > _MOST_SHOWN:
        return ""
    results = {name: formula.outcome(dialect, given, Allowance()) for name, dialect in DIALECTS.items()}
    shown = {name: _shown(each.constant, node.type) for name, each in results.items() if isinstance(each, Known)}
    if len(shown) < len(results):
        return ""
    inputs = {
        key: f"{_label(site, leaf)} {_shown(given[key], leaf.type)}"
        for leaf in (*formulas.leaves(node), *formulas.operands(node))
        if (key := formulas.identity(leaf)) in given
    }
    return (
        f"{'With ' + ' and '.join([*inputs.values()][:4]) + ', this' if inputs else 'This'} gives {by_dialect(shown)}"
    )


def _label(site: Site, leaf: tree.Expression) -> str:
    """A drawing's wires have no text."""
    text = site.unit.text[leaf.source.at : leaf.source.end].strip()
    if isinstance(leaf, tree.Path) and not leaf.steps:
        text = "" if is_wire(leaf.root) else leaf.root.name
    elif site.unit.diagram or not isinstance(leaf.source, ast.Variable | ast.Call):
        text = ""
    return f"{text} =" if 0 < len(text) < 40 and text.isprintable() else "an input of"


def _shown(constant: ir.Const, datatype: Type) -> str:
    if datatype is types.TIME:
        return f"T#{format_duration(constant.value)}"
    is_date = isinstance(datatype, Scalar) and datatype.is_time
    return format_value(constant.value, NAMED_TYPES[datatype.name] if is_date else constant.type)
