"""Reads one POU: its interface, and its body in whatever language."""

from __future__ import annotations

from dataclasses import dataclass, field

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.body import DrawnBody
from plc.frontend.iec.plcopen.calls import Calls, identify
from plc.frontend.iec.plcopen.declarations import ANNOTATIONS, SECTIONS, Declarations, content
from plc.frontend.iec.plcopen.diagram import draw
from plc.frontend.iec.plcopen.flow import Flow
from plc.frontend.iec.plcopen.names import Names
from plc.frontend.iec.plcopen.network import Kind
from plc.frontend.iec.plcopen.network_reader import read_network
from plc.frontend.iec.plcopen.translation import Translation
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.wires import Budget, Wires
from plc.frontend.iec.plcopen.writer import NAME, Code, Writer, code, verbatim
from plc.frontend.iec.syntax.units import Unit
from plc.library.dialects import Dialect
from plc.model.diagnostics import Problem
from plc.model.program import Diagram

_KEYWORDS = {"program": "PROGRAM", "functionBlock": "FUNCTION_BLOCK", "function": "FUNCTION"}
_DRAWN = ("FBD", "LD", "CFC")
_REWRITE = "Write it in Structured Text, ladder or FBD."


@dataclass
class Context:
    """What the units of one file share."""

    names: Names
    dialect: Dialect
    by_codesys: bool
    warnings: list[Problem] = field(default_factory=list)
    budget: Budget = field(default_factory=Budget)

    def declarations(self, subject: str) -> Declarations:
        return Declarations(Writer(subject, self.warnings), self.names.data_types)


def read_pou(pou: Element, context: Context) -> Unit:
    keyword = _KEYWORDS.get(pou.get("pouType"), "PROGRAM")
    declarations = context.declarations(f"{keyword.lower().replace('_', ' ')} {pou.get('name')[:60]}")
    writer = declarations.writer
    if pou.get("pouType") not in _KEYWORDS:
        writer.complain(codes.BAD_ELEMENT, pou, "the pouType is not program, functionBlock or function")
    heading = code(pou, f"{keyword} {writer.name(pou)}", _interface(pou, declarations))
    body = _body(pou, writer)
    text = verbatim(body) if body and body.tag == "ST" and not writer.problems else []
    unit = writer.unit(code(pou, heading, text, "\n", *_extras(pou), f"END_{keyword}\n"))
    if body and body.tag in _DRAWN:
        drawn, diagram = _drawn_body(pou, body, writer, context)
        for parsed in unit.library.pous[:1] if not writer.problems else ():
            parsed.declarations += drawn.variables.values()
            parsed.faults += drawn.faults
            parsed.body, unit.diagram = drawn.statements, diagram
    return unit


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


def _body(pou: Element, writer: Writer) -> Element | None:
    bodies = pou.all("body")
    if len(bodies) > 1:
        writer.refuse(bodies[1], "a second body", "Join the worksheets into one.")
    body = _language(bodies[0]) if bodies else None
    if body is None:
        writer.refuse(pou, "a POU without a body", "Export it with its implementation.")
    elif body.tag not in ("ST", *_DRAWN):
        writer.refuse(body, f"a body in {body.tag}", _REWRITE)
    return body


def _language(body: Element) -> Element | None:
    """CODESYS keeps the languages that the format lacks beside an empty <ST>."""
    written = content(body)
    if written is None or (written.tag == "ST" and not written.text):
        added = [child for data in body.all("addData/data") for child in data.children if child.children]
        return next(iter(body.extras("CFC") or added), written)
    return written


def _drawn_body(pou: Element, body: Element, writer: Writer, context: Context) -> tuple[DrawnBody, Diagram]:
    network, names, wires = read_network(body, writer), context.names, Wires(context.budget)
    context.budget.allow(len(network.nodes))
    for node in network.nodes:
        if node.kind is Kind.BLOCK:
            identify(node, names, context.dialect, writer)
    flow = Flow(wires, DrawnBody(writer), context.dialect.reads_contacts_once)
    translation = Translation(network, Calls(flow, names, context.dialect, context.by_codesys))
    translation.run()
    return flow.body, draw(translation, pou.get("name"), pou.text_at("documentation"))


def _extras(pou: Element) -> list[Code]:
    """Only the names of methods, properties and actions, so that the compiler refuses them where they are used."""
    found = pou.extras("Method") + pou.extras("Property") + pou.all("actions/action")
    named = [each for each in found if NAME.fullmatch(each.get("name"))]
    return [code(each, f";\n{each.tag.upper()} {each.get('name')} END_{each.tag.upper()}\n") for each in named]
