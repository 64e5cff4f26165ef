"""Reads the condition of a transition: text in its box, a named transition in any language, or a wire."""

from __future__ import annotations

from dataclasses import field, replace

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.context import Context
from plc.frontend.iec.plcopen.diagram import draw
from plc.frontend.iec.plcopen.languages import DRAWN, implementation, parsed
from plc.frontend.iec.plcopen.names import by_name, variables_of
from plc.frontend.iec.plcopen.network import Kind, Modifiers, Node
from plc.frontend.iec.plcopen.translation import Translation
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.writer import code, plain, verbatim
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.lexer import tokenize
from plc.frontend.iec.syntax.parser.fragments import parse_fragment
from plc.frontend.iec.syntax.parser.statements import StatementParser
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Diagram

_ENDS = (Kind.COIL, Kind.OUTPUT, Kind.IN_OUT)


@dataclass
class Condition:
    value: ast.Expression
    before: list[ast.Statement] = field(default_factory=list)
    text: str = ""
    name: str = ""
    diagram: Diagram | None = None


class Conditions:
    """Those of one chart. The blocks that must run in every scan gather in the statements of the chart's own body."""

    def __init__(self, pou: Element, sheet: Translation, context: Context) -> None:
        self._sheet, self._body, self._context = sheet, sheet.flow.body, context
        self._declared = by_name(pou.all("transitions/transition") + pou.extras("Transition"))
        self._variables = variables_of(pou)
        self._named: dict[Element, Condition | None] = {}

    def is_drawn(self, transition: Node) -> bool:
        declared = self._declared.get(_reference(transition).upper())
        is_named = declared is not None and any(declared.first(f"body/{language}") for language in DRAWN)
        return is_named or (len(transition.inputs) > 1 and not self._box(transition))

    def read(self, transition: Node) -> Condition | None:
        """None if it has none."""
        holder, body = transition.element.first("condition"), self._body
        if holder is None:
            return None
        found = self._plain(transition, holder)
        if found and holder.flag("negated"):
            text = found.text and f"NOT ({found.text})"
            return replace(found, value=body.negated(holder, found.value), text=text)
        return found

    def _plain(self, transition: Node, holder: Element) -> Condition | None:
        if box := self._box(transition):
            return self._with_named(self._expression(box))
        if len(transition.inputs) > 1:
            if not self._sheet.flow.links(port := transition.inputs[1]):
                return None
            before, value = self._sheet.condition(port)
            return Condition(value, before)
        if inline := holder.first("inline"):
            if any(each.tag == "ST" and not each.text for each in inline.children):
                return None
            found = self._in_body(inline, f"{self._body.prefix}transition_{transition.key}_")
            return found and self._with_named(found)
        if not (name := _reference(transition)):
            return None
        if declared := self._declared.get(name.upper()):
            return self._by_name(declared)
        if name.upper() not in self._variables and name.upper() not in self._context.names.globals:
            message = f"there is no transition named {name[:60]}"
            self._body.writer.complain(codes.BAD_CHART, holder, message, "Add it, or choose another condition.")
        return Condition(self._body.name(holder, name), text=name)

    def _box(self, transition: Node) -> Element | None:
        """CODESYS exports the text of a condition as an input that is wired to its transition."""
        links = self._sheet.flow.links(transition.inputs[1]) if len(transition.inputs) > 1 else []
        if len(links) != 1 or links[0].source.node.kind is not Kind.INPUT:
            return None
        return links[0].source.node.expression if links[0].source.modifiers == Modifiers() else None

    def _with_named(self, condition: Condition) -> Condition:
        """Text may use a named transition as if it were a variable."""
        for each in list(ast.walk(condition.value)):
            if not isinstance(each, ast.Variable) or each.steps or each.name.upper() in self._variables:
                continue
            declared = self._declared.get(each.name.upper())
            if declared and (named := self._by_name(declared)):
                if each is condition.value:
                    return named
                each.name = self._result(declared, f"transition_{named.name}_").name
                kept = self._body.assignment(declared, self._body.name(declared, each.name), named.value)
                condition.before += [*named.before, kept]
        return condition

    def _by_name(self, declared: Element) -> Condition | None:
        if declared not in self._named:
            name = self._body.writer.name(declared)
            found = self._in_body(declared, f"transition_{name}_")
            self._named[declared] = found and replace(found, name=name)
        return self._named[declared]

    def _in_body(self, owner: Element, prefix: str) -> Condition | None:
        body, name = self._body.inner(prefix), owner.get("name")
        written = implementation(owner, body.writer, "a transition")
        if written is not None and written.tag == "SFC":
            body.writer.refuse(written, "a chart as the condition of a transition")
        if written is None or written.tag == "SFC" or not (written.text or written.tag in DRAWN):
            return None
        if written.tag == "ST" and not _assigns(written, name):
            return self._expression(written)
        if written.tag in DRAWN and self._context.dialect.transitions_come_first:
            return self._pulled(owner, self._context.translation(written, body))
        result = self._result(owner, prefix)
        condition = Condition(result, text=written.text)
        if written.tag in DRAWN:
            translation = self._context.translation(written, body)
            self._ends(owner, translation)
            translation.run()
            condition.before, condition.diagram = body.statements, draw(translation, name, "")
        else:
            condition.before = parsed(written, body, result)
        for each in ast.walk(condition.before):
            if isinstance(each, ast.Variable) and each.name.upper() == name.upper():
                each.name = result.name
        return condition

    def _result(self, owner: Element, prefix: str) -> ast.Variable:
        body, name = self._body, f"__{prefix}result"
        body.variables[name] = body.node(ast.Declaration, owner, name, "VAR", body.node(ast.NamedType, owner, "BOOL"))
        return body.name(owner, name)

    def _expression(self, written: Element) -> Condition:
        body, pieces = self._body, code(written, verbatim(written), "\n")
        value = parse_fragment(_condition, plain(pieces), body.writer.place(pieces), body.faults)
        text = written.text.removeprefix(":=").removesuffix(";").strip()
        return Condition(value or body.truth(written, False), text=text)

    def _ends(self, owner: Element, translation: Translation) -> list[Node]:
        """The coils or outputs that give a drawn condition its value. An inline one has no name, so any will do."""
        name, links = owner.get("name").upper(), translation.flow.links
        wired = [node for node in translation.network.nodes if node.kind in _ENDS and links(node.inputs[0])]
        ends = [node for node in wired if node.label.upper() == name or not name]
        if not ends:
            message = f"the transition {owner.get('name')[:60]} needs a connected coil or output with its own name"
            self._body.writer.complain(codes.BAD_CHART, owner, message)
        return ends

    def _pulled(self, owner: Element, translation: Translation) -> Condition:
        """Beremiz takes only what feeds the transition's own coil, and runs the blocks in every scan."""
        translation.prepare()
        condition, ends = Condition(self._body.truth(owner, False)), self._ends(owner, translation)
        for end in ends:
            condition.before, condition.value = translation.condition(end.inputs[0])
        self._body.statements += translation.flow.body.statements
        warn_of_idle(translation, ends)
        condition.diagram = draw(translation, owner.get("name"), owner.text_at("documentation"))
        return condition


def warn_of_idle(translation: Translation, used: list[Node]) -> None:
    for node in translation.network.nodes:
        is_written = node.kind in _ENDS and node not in used and translation.flow.links(node.inputs[0])
        if is_written or (node.kind is Kind.BLOCK and node not in translation.numbers):
            message = f"{node} is not run, since it gives no transition its condition"
            translation.flow.writer.complain(codes.NOT_RUN, node.element, message, "Move it into an action.")


def _reference(transition: Node) -> str:
    reference = transition.element.first("condition/reference")
    return reference.get("name") if reference else ""


def _assigns(written: Element, name: str) -> bool:
    """Whether the text is statements that set the transition's name, as CODESYS allows."""
    tokens = tokenize(written.text)
    threes = zip(["", *tokens.kinds], tokens.texts, tokens.kinds[1:], strict=False)
    return any(
        before not in ("(", ",") and (text.upper(), after) == (name.upper(), ":=") for before, text, after in threes
    )


def _condition(parser: StatementParser) -> ast.Expression:
    """Beremiz writes `:= a AND b;`, and others leave out either end."""
    parser.accept(":=")
    value = parser.expression()
    while parser.accept(";"):
        pass
    return value
