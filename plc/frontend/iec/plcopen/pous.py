"""Writes one POU: its interface, and its body in whatever language."""

from __future__ import annotations

from dataclasses import dataclass, field

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.calls import Calls, identify
from plc.frontend.iec.plcopen.declarations import ANNOTATIONS, SECTIONS, Declarations, content
from plc.frontend.iec.plcopen.drawing import draw
from plc.frontend.iec.plcopen.flow import Flow
from plc.frontend.iec.plcopen.inference import WireTypes
from plc.frontend.iec.plcopen.network import Kind
from plc.frontend.iec.plcopen.scope import Names
from plc.frontend.iec.plcopen.translation import Translation
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.wires import Budget, Wires
from plc.frontend.iec.plcopen.wiring import read_network
from plc.frontend.iec.plcopen.writer import NAME, Code, Writer, code, verbatim
from plc.frontend.iec.units import Unit
from plc.model.diagnostics import Problem
from plc.model.program import Diagram

_KEYWORDS = {"program": "PROGRAM", "functionBlock": "FUNCTION_BLOCK", "function": "FUNCTION"}
_DRAWN = ("FBD", "LD", "CFC")
_REWRITE = "Write it in Structured Text, ladder or FBD."


@dataclass
class Context:
    """What the units of one file share."""

    names: Names
    by_codesys: bool
    warnings: list[Problem] = field(default_factory=list)
    budget: Budget = field(default_factory=Budget)

    def declarations(self, subject: str) -> Declarations:
        return Declarations(Writer(subject, self.warnings), self.names.data_types)


def write_pou(pou: Element, context: Context) -> Unit:
    keyword = _KEYWORDS.get(pou.get("pouType"), "PROGRAM")
    declarations = context.declarations(f"{keyword.lower().replace('_', ' ')} {pou.get('name')[:60]}")
    writer = declarations.writer
    if pou.get("pouType") not in _KEYWORDS:
        writer.complain(codes.BAD_ELEMENT, pou, "the pouType is not program, functionBlock or function")
    heading = code(pou, f"{keyword} {writer.name(pou)}", _interface(pou, declarations))
    body, diagram = _body(pou, writer, context)
    if writer.problems:
        body, diagram = [], None
    return writer.unit(code(pou, heading, body, "\n", *_extras(pou), f"END_{keyword}\n"), diagram)


def _interface(pou: Element, declarations: Declarations) -> Code:
    interface = pou.first("interface") or Element("interface", {}, pou.position)
    parts = [declarations.inheritance(interface), declarations.inheritance(pou)]
    if pou.get("pouType") == "function" and interface.first("returnType"):
        parts.append(code(interface, " : ", declarations.type(interface, "returnType")))
    parts.append(code(interface, "\n"))
    for child in interface.children:
        if child.tag in SECTIONS:
            parts.append(declarations.section(child))
        elif child.tag not in ("returnType", *ANNOTATIONS) and child.children:
            declarations.writer.refuse(child, f"the list <{child.tag}>")
    return code(interface, *parts)


def _body(pou: Element, writer: Writer, context: Context) -> tuple[Code, Diagram | None]:
    bodies = pou.all("body")
    if len(bodies) > 1:
        writer.refuse(bodies[1], "a second body", "Join the worksheets into one.")
    body = _language(bodies[0]) if bodies else None
    if body is None:
        writer.refuse(pou, "a POU without a body", "Export it with its implementation.")
    elif body.tag == "ST":
        return verbatim(body), None
    elif body.tag in _DRAWN:
        return _drawn_body(pou, body, writer, context)
    else:
        writer.refuse(body, f"a body in {body.tag}", _REWRITE)
    return [], None


def _language(body: Element) -> Element | None:
    """CODESYS keeps the languages that the format lacks beside an empty <ST>."""
    written = content(body)
    if written is None or (written.tag == "ST" and not written.text):
        added = [child for data in body.all("addData/data") for child in data.children if child.children]
        return next(iter(body.extras("CFC") or added), written)
    return written


def _drawn_body(pou: Element, body: Element, writer: Writer, context: Context) -> tuple[Code, Diagram | None]:
    network, names, wires = read_network(body, writer), context.names, Wires(context.budget)
    context.budget.allow(len(network.nodes))
    for node in network.nodes:
        if node.kind is Kind.BLOCK:
            identify(node, names, writer)
    types = WireTypes(network, wires, names, pou.get("name"))
    flow = Flow(wires, types, writer, contacts_once=names.dialect == "codesys")
    translation = Translation(network, Calls(flow, names, context.by_codesys))
    translation.run()
    diagram = draw(translation, pou.get("name"), pou.text_at("documentation"))
    return code(body, "VAR\n", *flow.variables.values(), "END_VAR\n", flow.statements), diagram


def _extras(pou: Element) -> list[Code]:
    """Only the names of methods, properties and actions, so that the compiler refuses them where they are used."""
    found = pou.extras("Method") + pou.extras("Property") + pou.all("actions/action")
    named = [each for each in found if NAME.fullmatch(each.get("name"))]
    return [code(each, f";\n{each.tag.upper()} {each.get('name')} END_{each.tag.upper()}\n") for each in named]
