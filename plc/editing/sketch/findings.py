"""Attaches each problem to the box, and the pin, at which it is written."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cached_property

from plc.editing.sketch.boxes import list_boxes
from plc.editing.sketch.checking import CheckedDraft
from plc.editing.sketch.outline import SECTIONS, Finding, InputPin, Outline, SketchBox, box_key
from plc.frontend.yaml.checked import CheckedMacro
from plc.frontend.yaml.model import MacroSpec
from plc.frontend.yaml.nodes import Entry, Mapping, nodes_in
from plc.model.diagnostics import Position, Problem

MAX_FINDINGS = 1000
_KINDS = {section: kind for kind, section in SECTIONS.items()}
_QUOTED = re.compile(r"'([^'\s]{1,300})'")


def outline_of(draft: CheckedDraft, macro: CheckedMacro, more: Iterable[Problem] = ()) -> Outline:
    """`more` is what the later stages of the compiler have found."""
    outline, locator = Outline(list_boxes(draft, macro)), _Locator(draft)
    problems = {(each.position, each.code): each for each in (*more, *draft.problems)}
    ordered = sorted(problems.values(), key=lambda each: (not each.is_error, each.position))[:MAX_FINDINGS]
    boxes, here = {box.key: box for box in outline.boxes}, macro.spec.key.text
    for problem in ordered:
        for finding in locator.findings(problem):
            if finding.macro == here and (box := boxes.get(finding.box or "")):
                pins = _pins_of(box, finding)
                finding = finding._replace(pin=pins[0].name if pins else None)
                for indexes in (box.problems, *(pin.problems for pin in pins)):
                    indexes.append(len(outline.findings))
            outline.findings.append(finding)
    _count_errors_inside(draft, outline)
    return outline


def _pins_of(box: SketchBox, finding: Finding) -> list[InputPin]:
    problem = finding.problem
    at = (problem.position.line, problem.position.column)
    if problem.message.endswith("not connected") or problem.code == "E202":
        named = {name.casefold() for name in _QUOTED.findall(problem.message)}
        return [pin for pin in box.inputs if pin.text is None and pin.name.casefold() in named]
    exact = [pin for pin in box.inputs if (pin.line, pin.column) == at]
    key = finding.pin or ""
    return exact or [pin for pin in box.inputs if pin.text is not None and pin.name.casefold() == key]


def _count_errors_inside(draft: CheckedDraft, outline: Outline) -> None:
    own = Counter(each.macro.casefold() for each in outline.findings if each.macro and each.problem.is_error)
    macros, counts = draft.project.macros, dict[str, int]()
    for box in outline.boxes if own else ():
        if box.opens and (first := box.opens.casefold()) not in counts:
            seen, waiting = {first}, [first]
            while waiting:
                blocks = filter(None, macros[waiting.pop()].blocks.values())
                new = ({block.type.text.strip().casefold() for block in blocks} & macros.keys()) - seen
                seen |= new
                waiting += new
            counts[first] = sum(own[name] for name in seen)
        box.errors_inside = counts[box.opens.casefold()] if box.opens else 0


class _Locator:
    def __init__(self, draft: CheckedDraft) -> None:
        self._project = draft.project
        self._specs = [draft.project.top, *draft.project.macros.values()]

    def findings(self, problem: Problem) -> list[Finding]:
        """Several, if an alias puts the same text in several boxes, or if two tags claim one address."""
        places = self._owners.get(problem.position) or self._enclosing(problem)
        if problem.code == "E402" or problem.position.file not in self._keys:
            places = [*places, *(each for each in self._named(problem) if each[1] not in {own[1] for own in places})]
        return [Finding(problem, *place) for place in places] or [Finding(problem)]

    def _entries(self, spec: MacroSpec) -> Iterator[tuple[str, Entry]]:
        for section, (_, node) in spec.body.entries.items():
            if section in _KINDS and isinstance(node, Mapping):
                for name, entry in node.entries.items():
                    is_override = section == "alarms" and "." in name
                    yield (
                        box_key("block", name.partition(".")[0]) if is_override else f"{_KINDS[section]}:{name}",
                        entry,
                    )

    @cached_property
    def _owners(self) -> dict[Position, list[tuple[str, str | None, str | None]]]:
        owners: defaultdict[Position, list[tuple[str, str | None, str | None]]] = defaultdict(list)
        for spec in self._specs:
            for box, (key, node) in self._entries(spec):
                parts = (
                    node.entries
                    if isinstance(node, Mapping)
                    else {"from" if box.startswith("output") else "": (key, node)}
                )
                found: dict[Position, str | None] = {key.position: None, node.position: None}
                for pin, (label, value) in parts.items():
                    found |= {each.position: pin for each in (*([label] if label is not key else []), *nodes_in(value))}
                for position, name in found.items():
                    owners[position].append((spec.key.text, box, name))
        return owners

    @cached_property
    def _keys(self) -> dict[str, list[tuple[Position, str, str | None]]]:
        """By file, where each box starts, and where something else does."""
        keys: defaultdict[str, list[tuple[Position, str, str | None]]] = defaultdict(list)
        for spec in self._specs:
            labels = [spec.key, *(label for label, _ in spec.body.entries.values())]
            keys[spec.key.file] += [(label.position, spec.key.text, None) for label in labels]
            keys[spec.key.file] += [(key.position, spec.key.text, box) for box, (key, _) in self._entries(spec)]
        return {file: sorted(listed, key=lambda each: each[0]) for file, listed in keys.items()}

    def _enclosing(self, problem: Problem) -> list[tuple[str, str | None, str | None]]:
        """For what the tree does not hold, such as the second of two equal keys."""
        keys = self._keys.get(problem.position.file, [])
        at = bisect_right(keys, problem.position, key=lambda each: each[0])
        if not at:
            return []
        start, macro, box = keys[at - 1]
        if box and problem.position.line > start.line and problem.position.column <= start.column:
            twice = _QUOTED.search(problem.message) if problem.code == "E103" else None
            box = box_key(box.partition(":")[0], twice[1]) if twice else None
        return [(macro, box, None)]

    def _named(self, problem: Problem) -> Iterator[tuple[str, str | None, str | None]]:
        """The first of the project's own boxes that a message from elsewhere names, as a screen's does."""
        top = self._project.top
        sections: dict[str, Container[str]] = {"input": top.inputs, "output": top.outputs, "command": top.commands}
        sections |= {"alarm": top.alarms, "block": top.blocks}
        if problem.code == "E402" or problem.position.file.lower().endswith((".yaml", ".yml")):
            for written in dict.fromkeys(_QUOTED.findall(problem.message)):
                name = re.split(r"[.\[]", written)[0].casefold()
                kinds = [kind for kind, names in sections.items() if name in names]
                yield from (("", box_key(kind, name), None) for kind in kinds[:1])
