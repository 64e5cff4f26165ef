"""Reads the body of a POU and those of its actions, each in whatever language."""

from __future__ import annotations

from functools import cached_property
from itertools import count

from plc.frontend.iec.plcopen.body import DrawnBody
from plc.frontend.iec.plcopen.context import Context
from plc.frontend.iec.plcopen.diagram import draw
from plc.frontend.iec.plcopen.languages import WRITTEN, implementation, parsed
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.writer import Piece, Writer
from plc.frontend.iec.syntax import tree as ast
from plc.model.program import Diagram


class Bodies:
    """Those of one POU."""

    def __init__(self, pou: Element, writer: Writer, context: Context) -> None:
        self._pou, self._writer, self._context = pou, writer, context
        self.variables: dict[str, ast.Declaration] = {}  # those that the wires need
        self._actions: list[ast.Action] = []
        self._ranks: dict[str, int] = {}
        self._steps: set[str] = set()

    def read(self, owner: Element, written: Element, body: DrawnBody) -> tuple[list[ast.Statement], Diagram | None]:
        if written.tag in WRITTEN:
            return parsed(written, body), None
        if written.tag == "SFC":
            from plc.frontend.iec.plcopen.charts.reader import read_chart

            return read_chart(self._pou, owner, written, body, self, self._context)
        translation = self._context.translation(written, body)
        translation.run()
        return body.statements, draw(translation, owner.get("name"), owner.text_at("documentation"))

    def actions(self, named: list[Element]) -> list[ast.Action]:
        """Reads these, and gives them with the inline ones, in their order of work."""
        for element in named:
            self._add_named(element)
        return sorted(self._actions, key=lambda action: self._ranks.get(action.name.upper(), len(self._ranks)))

    def add_step(self, name: str, chart: str) -> str:
        if name.upper() in self._steps:
            return self._free_name(f"{chart}_{name}")
        self._steps.add(name.upper())
        return name

    def note_named(self, name: str) -> None:
        self._ranks.setdefault(name.upper(), len(self._ranks))

    def add_inline(self, stem: str, inline: Element, body: DrawnBody) -> str:
        name = self._free_name(stem)
        self.note_named(name)
        action = self._action(name, inline, body.inner(f"action_{name}_"))
        action.is_inline = True
        self._actions.append(action)
        return name

    def add_made(self, action: ast.Action) -> str:
        action.name = self._free_name(action.name)
        self.note_named(action.name)
        self._actions.append(action)
        return action.name

    @cached_property
    def _taken(self) -> set[str]:
        return {each.get("name").upper() for each in self._pou.walk()} | set(self._context.names.globals)

    def _free_name(self, stem: str) -> str:
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if name.upper() not in self._taken)
        self._taken.add(name.upper())
        return name

    def _action(self, name: str, owner: Element, body: DrawnBody) -> ast.Action:
        action = body.node(ast.Action, owner, name, [], "")
        if written := implementation(owner, self._writer, "an action"):
            action.body, action.diagram = self.read(owner, written, body)
            action.text = written.text if written.tag in WRITTEN else ""
        return action

    def _add_named(self, element: Element) -> None:
        """What is wrong with an action counts only if running code uses it, so the action keeps that to itself."""
        writer, subject, kept = self._writer, self._writer.subject, len(self._actions)
        writer.subject = f"action {element.get('name')[:60]} of {subject}"
        name = writer.name(element)
        body = DrawnBody(writer, f"action_{name}_")
        action = self._action(name, element, body)
        refusals = [
            ast.Fault(writer.place([Piece(" ", each.position)]), each.code, each.message, each.suggestion)
            for each in dict.fromkeys(writer.problems)
            if each.position
        ]
        action.faults = refusals or body.faults
        if action.faults:
            action.body, action.diagram = [], None
            del self._actions[kept:]
        else:
            self.variables |= body.variables
        self._actions.append(action)
        writer.subject = subject
        writer.problems.clear()
