"""Lists what one body reads, writes and calls, each with the box or the line at which the live view shows it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from plc.frontend.iec.lower.charts.boxes import part_key, transition_names
from plc.frontend.iec.lower.part_diagrams import is_from_xml
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.chart_descriptions import chart_of
from plc.frontend.iec.typed.records import Record, Variable
from plc.frontend.iec.typed.symbols import branches
from plc.model.diagnostics import Position
from plc.model.program import Diagram
from plc.model.program.charts import Part
from plc.model.program.references import Spot

_SET_BY_THE_CHART = ("sfcerror", "sfctrans", "sfccurrent")  # how the names of those flags start

_Drawn = tuple[Position, str, int]  # where an element is in its file, and the key and the index of its box


class Mentioned(NamedTuple):
    node: tree.Path | tree.InstanceCall | tree.FunctionCall
    way: Literal["read", "write", "call"]
    spot: Spot


class Body:
    """That of a POU, or with an `action` that of the action."""

    def __init__(self, record: Record, action: ast.Action | None, diagrams: Mapping[str, Diagram]) -> None:
        assert record.site is not None and record.pou is not None
        self._record, self._site, self._pou, self._action = record, record.site, record.pou, action
        self._key = part_key(record.name, action.name) if action else record.name
        self._diagrams, self._diagram = diagrams, diagrams.get(self._key) or Diagram("")
        self._drawn: dict[str, list[_Drawn]] = {}

    def mentions(self, statements: object) -> Iterator[Mentioned]:
        return mentions(statements, self)

    def spot(self, node: tree.Node, key: str | None = None) -> Spot:
        at, key = node.source.at, key or self._key
        position = self._site.unit.locate(at)
        if drawn := self._drawn_boxes(key) or self._drawn_in_charts:
            _, key, box = drawn[max(0, bisect_right(drawn, position, key=lambda each: each[0]) - 1)]
            return Spot(key, box, position=position)
        return Spot(key, line=self._line(at, position) if self._diagram.text else None, position=position)

    def _drawn_boxes(self, key: str) -> list[_Drawn]:
        if key not in self._drawn:
            boxes = self._diagrams[key].boxes if key in self._diagrams else ()
            self._drawn[key] = sorted((box.source, key, at) for at, box in enumerate(boxes) if box.source)
        return self._drawn[key]

    @cached_property
    def _drawn_in_charts(self) -> list[_Drawn]:
        """The blocks that are drawn beside a chart run in an action that has been made for them."""
        action = self._action
        if not (action and action.is_inline and not action.text):
            return []
        keys = (
            part_key(self._record.name, each.inside) if each.inside else self._record.name
            for each in self._record.charts
        )
        return sorted(each for key in keys for each in self._drawn_boxes(key))

    def _line(self, at: int, position: Position) -> int | None:
        text, first = self._site.unit.text, self._diagram.first_line
        if self._action and not is_from_xml(position.file):
            return first + text.count("\n", self._action.at, at)
        if self._action:  # its text lies behind that of its POU
            shown = self._diagram.text.strip("\r\n").rstrip()
            start = text.rfind(shown, 0, at + len(shown))
            return first + text.count("\n", start, at) if start >= 0 else None
        if self._pou.start <= at < self._pou.start + len(self._diagram.text):
            return first + bisect_right(self._line_starts, at) - 1
        # IL was parsed from a second copy, so only its place in the file tells the line.
        return (
            first + max(((each, row) for row, each in enumerate(self._starts) if each <= position), default=(0, 0))[1]
        )

    @cached_property
    def _line_starts(self) -> list[int]:
        return [self._pou.start + each.start() for each in re.finditer(r"(?m)^", self._diagram.text)]

    @cached_property
    def _starts(self) -> list[Position]:
        return [self._site.unit.locate(at) for at in self._line_starts]

    def chart(self, node: tree.Chart) -> Iterator[Mentioned]:
        boxes, chart = self._diagram.boxes, chart_of(self._record)
        assert chart is not None
        index = {(box.kind, box.name.casefold()): at for at, box in reversed(list(enumerate(boxes)))}
        labels = {each.span: label for each, label in zip(chart.transitions, transition_names(chart), strict=True)}
        for step in node.steps:
            box = index.get(("step", step.variable.name.casefold()))
            spot = Spot(self._key, box, position=self._site.unit.locate(step.source.at))
            yield Mentioned(_own(step, step.variable), "write", spot)
            yield from mentions([step.shortest, step.longest], spot)
            for row, each in enumerate(step.associations, 1):
                is_shown = box is not None and box + row < len(boxes) and boxes[box + row].kind == "action"
                here = Spot(
                    self._key, (box or 0) + row if is_shown else box, None, self._site.unit.locate(each.source.at)
                )
                yield from _association(each, step, here._replace(text=f"of the step {step.variable.name}"))
        for transition in node.transitions:
            span = self._site.span(transition.source.at, transition.source.end)
            spot = Spot(self._key, index.get(("transition", labels[span].casefold())), position=span.start)
            yield from _transition(transition, spot)
            key = part_key(self._record.name, labels[span])
            drawn = next((each for each in (key, self._key) if self._drawn_boxes(each)), None)
            for found in mentions([transition.before, transition.condition], spot):
                is_drawn = drawn == key or (drawn and transition.before and not boxes[spot.box or 0].diagram)
                yield found._replace(spot=self.spot(found.node, drawn)) if is_drawn else found
        for name, flag in node.flags.items():
            way: Literal["read", "write"] = "write" if name.casefold().startswith(_SET_BY_THE_CHART) else "read"
            yield Mentioned(
                flag, way, Spot(self._key, 0, position=self._site.unit.locate(node.source.at), text="a flag")
            )


def _association(node: tree.Association, step: tree.ChartStep, spot: Spot) -> Iterator[Mentioned]:
    yield Mentioned(_activity(_own(step, step.variable)), "read", spot)
    yield from mentions([node.time, node.action if isinstance(node.action, tree.InstanceCall) else None], spot)
    variables = [node.action] if isinstance(node.action, tree.Path) else []
    for path in (*variables, *node.indicators, *([_own(node, node.control)] if node.control else [])):
        yield Mentioned(path, "write", spot)
        yield from mentions(path.steps, spot)


def _transition(node: tree.Transition, spot: Spot) -> Iterator[Mentioned]:
    yield Mentioned(_own(node, node.variable), "write", spot)
    yield from (Mentioned(_activity(path), "read", spot) for path in node.sources)
    yield from (Mentioned(_activity(path), "write", spot) for path in (*node.sources, *node.targets))


def _own(node: tree.Node, variable: Variable) -> tree.Path:
    return tree.Path(node.source, variable.type, None, variable, True)


def _activity(step: tree.Path) -> tree.Path:
    if not isinstance(step.type, Record):
        return step
    active = step.type.members[Part.ACTIVE.casefold()]
    steps = (*step.steps, tree.Member(step.source, active))
    return tree.Path(step.source, active.type, None, step.root, step.is_own, steps)


def mentions(root: object, where: Body | Spot) -> Iterator[Mentioned]:
    def found(
        node: tree.Path | tree.InstanceCall | tree.FunctionCall, way: Literal["read", "write", "call"]
    ) -> Mentioned:
        return Mentioned(node, way, where if isinstance(where, Spot) else where.spot(node))

    waiting = [root]
    while waiting:
        item, inner = waiting.pop(), list[object]()
        if isinstance(item, list | tuple | dict):
            inner += item.values() if isinstance(item, dict) else item
        elif isinstance(item, tree.Chart) and isinstance(where, Body):
            yield from where.chart(item)
        elif isinstance(item, tree.Assignment | tree.Delivery):
            yield found(item.target, "write")
            inner += [item.target.steps, item.value if isinstance(item, tree.Assignment) else None]
        elif isinstance(item, tree.InstanceCall):
            yield found(item, "call")
            inner += [item.instance.steps, item.arguments]
        else:
            if isinstance(item, tree.Path):
                yield found(item, "read")
            elif isinstance(item, tree.Shared | tree.For):
                yield found(item.variable if isinstance(item, tree.Shared) else item.counter, "write")
            elif isinstance(item, tree.FunctionCall):
                yield found(item, "call")
            kind: type = type(item)
            inner += (getattr(item, name) for name in branches(kind))
        waiting += reversed(inner)
