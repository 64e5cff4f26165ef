"""Which wires may be drawn from or to one pin."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from plc.editing.sketch.boxes import list_boxes
from plc.editing.sketch.checking import CheckedDraft
from plc.editing.sketch.outline import SECTIONS, InputPin, OutputPin, SketchBox
from plc.frontend.yaml.checked import CheckedMacro
from plc.frontend.yaml.rewiring import Section, Target
from plc.frontend.yaml.trials import Trials
from plc.model.diagnostics import PlcError, Problem
from plc.model.lazy_dataclasses import dataclass

_MOST_CONSTANTS = 200


@dataclass
class Fit:
    """`box`, `pin` and `item` are the far end."""

    box: str
    pin: str
    item: int | None
    wire: str  # with `prev` where that is needed
    is_feedback: bool
    reason: str  # why it does not fit
    warning: str  # what it would break elsewhere


class Fitter:
    def __init__(self, draft: CheckedDraft, macro: CheckedMacro) -> None:
        self._draft, self._macro, self._trials = draft, macro, Trials(draft.checker, macro)
        self._boxes = {box.key: box for box in list_boxes(draft, macro)}

    def from_output(self, key: str, name: str) -> Iterator[Fit]:
        source = self._box(key)
        output = next((each for each in source.outputs if each.name.casefold() == name.casefold()), None)
        if output is None:
            raise PlcError(f"'{source.name}' has no output '{name[:200]}'")
        for box in self._boxes.values():
            for pin in box.inputs:
                yield Fit(box.key, pin.name, pin.item, *self._try(source, output, box, pin))

    def to_input(self, key: str, name: str, item: int | None) -> Iterator[Fit]:
        box, pin = self._input(key, name, item)
        for source in self._boxes.values():
            for output in source.outputs:
                yield Fit(source.key, output.name, None, *self._try(source, output, box, pin))

    def constants(self, key: str, name: str, item: int | None) -> list[str]:
        """Those that have names, and fit."""
        box, pin = self._input(key, name, item)
        own = (each for macro in (self._macro, self._draft.top) for each, _ in macro.spec.parameters.values())
        labels = (f"{enum}#{label}" for enum, names in enum_names(self._draft).items() for label in names)
        texts = list(dict.fromkeys(["true", "false", *(each.text for each in own), *labels]))[:_MOST_CONSTANTS]
        return [text for text in texts if not self._trials.judge(_target(box, pin), text).refusal]

    def _try(self, source: SketchBox, output: OutputPin, box: SketchBox, pin: InputPin) -> tuple[str, bool, str, str]:
        is_feedback = bool(source.order and box.order and source.order >= box.order)
        wire = "prev " * is_feedback + output.wire
        verdict = self._trials.judge(_target(box, pin), "not " * pin.is_inverted + wire)
        later = verdict.consequence
        warning = f"It changes a type, which breaks line {later.position.line}: {_in_words(later)}" if later else ""
        return wire, is_feedback, _in_words(verdict.refusal) if verdict.refusal else "", warning

    def _box(self, key: str) -> SketchBox:
        if key.casefold() not in self._boxes:
            raise PlcError(f"this diagram has no box '{key[:200]}'")
        return self._boxes[key.casefold()]

    def _input(self, key: str, name: str, item: int | None) -> tuple[SketchBox, InputPin]:
        box = self._box(key)
        for pin in box.inputs:
            if pin.name.casefold() == name.casefold() and item in (None, pin.item):
                return box, pin
        raise PlcError(f"'{box.name}' has no pin '{name[:200]}'" + (f" with an item {item}" * (item is not None)))


def enum_names(draft: CheckedDraft) -> dict[str, list[str]]:
    """Those of Structured Text are in lower case."""
    parameters, spelt = draft.checker.parameters, draft.project.enum_spellings
    enums: dict[str, list[str]] = {}
    for name, constant in parameters.items():
        enum, mark, label = name.partition("#")
        if mark and constant:
            listed = enums.setdefault(spelt.get(enum + mark, enum), [])
            listed += [spelt.get(name, label)] if label else []
    return enums


def _target(box: SketchBox, pin: InputPin) -> Target:
    return Target(cast(Section, SECTIONS[box.kind]), box.name.casefold(), pin.name.casefold(), pin.item)


def _in_words(problem: Problem) -> str:
    return f"{problem.message}. {problem.suggestion}".strip()
