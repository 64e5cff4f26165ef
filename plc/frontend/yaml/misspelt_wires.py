"""Warns of a text in quotes that may be a misspelt wire, where a STRING fits and so no type gives it away."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain

from plc.frontend.yaml.checked import CheckedBlock, CheckedMacro, Feed
from plc.frontend.yaml.inference import Inference
from plc.frontend.yaml.model import Term
from plc.frontend.yaml.texts import reads_as_value
from plc.model.datatypes import Kind
from plc.model.report import Report

_LEAST_LIKENESS = 0.75  # two swapped letters in four
_MOST_COMPARISONS = 200_000  # in one macro, since difflib is slow


class MisspeltWires:
    def __init__(self, inference: Inference, report: Report) -> None:
        self._inference, self._wiring, self._macro, self._report = inference, inference.wiring, inference.macro, report
        self._comparisons = 0

    def warn(self) -> None:
        for name, block in self._macro.blocks.items():
            texts = self._texts(block.feeds.values())
            is_open = bool(texts) and self._is_typed_by_its_texts(name, block)
            is_alone = sum(len(feed.sources) for feed in block.feeds.values()) == 1
            for term in texts:
                near = self._nearest(term, self._names if is_open else self._string_names, name)
                if near or (is_open and (is_alone or _has_form_of_wire(term))):
                    self._add(term, near)
        for term in self._texts(self._macro.results.values()):
            if near := self._nearest(term, self._string_names, None):
                self._add(term, near)

    def _texts(self, feeds: Iterable[Feed]) -> list[Term]:
        """Those that are spelt as a wire could be."""
        terms = (source.as_wire for feed in feeds for source in feed.sources if source.is_loose_text)
        return [term for term in terms if term and term.path and not reads_as_value(term.text, self._macro.parameters)]

    def _is_typed_by_its_texts(self, name: str, block: CheckedBlock) -> bool:
        """Nothing else says that it works on strings, so any wire could have been meant."""
        if isinstance(block.kind, CheckedMacro) or "type" in block.spec.options:
            return False
        sources = [source for feed in block.feeds.values() for source in feed.sources]
        has_string = any(each.type.kind is Kind.STRING and not each.is_loose_text for each in sources)
        return self._inference.takes_any_type(name) and not has_string and not self._inference.wants_text(name)

    def _nearest(self, term: Term, names: Collection[str], reader: str | None) -> str:
        self._comparisons += len(names)
        if self._comparisons > _MOST_COMPARISONS:
            return ""
        import difflib

        close = difflib.get_close_matches(term.path[0], names, 2, _LEAST_LIKENESS)
        return next((name for name in close if name != reader or term.taken != "now"), "")

    def _add(self, term: Term, near: str) -> None:
        written = term.node.text
        hint = (f"Did you mean '{near}'? " if near else "") + f'If it is a text, write "STRING#{written}".'
        self._report.add("W301", f"no wire has the name '{written}', so it is taken for a text", term.node, hint)

    @cached_property
    def _names(self) -> list[str]:
        spec, parameters = self._macro.spec, (name for name in self._macro.parameters if "#" not in name)
        return list(dict.fromkeys(chain(spec.inputs, spec.commands, spec.blocks, parameters, self._wiring.enclosing)))

    @cached_property
    def _string_names(self) -> list[str]:
        macro = self._macro
        types = chain(
            self._wiring.inputs.items(),
            ((name, constant.type) for name, constant in macro.parameters.items() if constant),
            ((name, port.type) for name, block in macro.blocks.items() for port in block.kind.outputs),
        )
        return list(dict.fromkeys(name for name, datatype in types if datatype.kind is Kind.STRING))


def _has_form_of_wire(term: Term) -> bool:
    """As `timer.q`, `levels[3]` and `prev x` have, and `v1.2` has not."""
    return term.taken != "now" or "[" in term.text or not all(map(str.isdecimal, term.path[1:]))
