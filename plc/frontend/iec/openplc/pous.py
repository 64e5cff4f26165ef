"""Reads one POU, from its text file or from the JSON of the editor's first versions."""

from __future__ import annotations

import re
from pathlib import PurePath

from plc.frontend.iec.openplc.declarations import Declarations
from plc.frontend.iec.openplc.devices import Devices
from plc.frontend.iec.openplc.items import Damaged, File, Item
from plc.frontend.iec.openplc.network_reader import EXECUTE, read_drawing
from plc.frontend.iec.openplc.places import PlacingWriter
from plc.frontend.iec.openplc.translation import EditorTranslation
from plc.frontend.iec.plcopen.body import DrawnBody
from plc.frontend.iec.plcopen.calls import Calls, identify
from plc.frontend.iec.plcopen.diagram import draw
from plc.frontend.iec.plcopen.flow import Flow
from plc.frontend.iec.plcopen.names import Names
from plc.frontend.iec.plcopen.network import Kind
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.wires import Budget, Wires
from plc.frontend.iec.plcopen.writer import Code, code, verbatim
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.units import Unit
from plc.library.dialects import Dialect
from plc.model.diagnostics import Problem
from plc.model.lazy_dataclasses import dataclass

_KEYWORDS = {"program": "PROGRAM", "function-block": "FUNCTION_BLOCK", "function": "FUNCTION"}
_POU_TYPES = {"PROGRAM": "program", "FUNCTION_BLOCK": "functionBlock", "FUNCTION": "function"}
_DRAWN = ("ld", "fbd")
_TEXTS = ("st", "il", "sfc")
_FOREIGN = {"py": "Python", "python": "Python", "cpp": "C++"}
_COMMENT = r"\(\*.*?(?:\*\)|\Z)|//[^\n]*"
_HEADING = re.compile(rf"(?:\s|{_COMMENT})*+(PROGRAM|FUNCTION_BLOCK|FUNCTION)\s+(\w+)[^\n]*", re.DOTALL | re.IGNORECASE)
_BEFORE_JSON = re.compile(rf"""(?:{_COMMENT}|'[^'\n]*'|"[^"\n]*"|\{{(?!\s*["}}])|[^{{])*+""", re.DOTALL)
_VARIABLE_LISTS = re.compile(rf"(?:\s*+VAR\w*+(?>{_COMMENT}|.)*?\bEND_VAR\b)*+", re.DOTALL | re.IGNORECASE)
_DOC = re.compile(r"\s*\(\*(.*?)\*\)", re.DOTALL)


@dataclass
class ReadPou:
    """Its drawing waits until all POUs are known, since a block may be any of them."""

    unit: Unit
    writer: PlacingWriter
    language: str = ""
    drawing: Item | None = None
    doc: str = ""


class PouReader:
    def __init__(self, devices: Devices | None, dialect: Dialect, warnings: list[Problem]) -> None:
        self._devices, self._dialect, self._warnings = devices, dialect, warnings
        self._budget = Budget()

    def declarations(self, subject: str) -> tuple[Declarations, PlacingWriter]:
        writer = PlacingWriter(subject, self._warnings)
        return Declarations(writer, self._devices), writer

    def from_text(self, file: File) -> ReadPou:
        path, heading = PurePath(file.path), _HEADING.match(file.text)
        language, subject = path.suffix[1:].lower(), _subject(heading[1], heading[2]) if heading else path.name
        declarations, writer = self.declarations(subject)
        if language not in (*_DRAWN, *_FOREIGN):
            return ReadPou(writer.unit(declarations.from_text(file, len(file.text))), writer)
        if heading is None:
            raise Damaged("the file does not begin with PROGRAM, FUNCTION_BLOCK or FUNCTION", file.locate(0))
        pattern, start = (_BEFORE_JSON, heading.end(2)) if language in _DRAWN else (_VARIABLE_LISTS, heading.end())
        end = found.end() if (found := pattern.match(file.text, start)) else start
        body = Element("body", {}, file.locate(len(file.text) - len(file.text[end:].lstrip())))
        closing = f"END_{heading[1].upper()}"
        pou = ReadPou(writer.unit(code(body, declarations.from_text(file, end), closing)), writer, language)
        if language in _FOREIGN:
            self._refuse(pou, body)
            return pou
        try:
            pou.drawing, end = file.parse(end)
            if file.text[end:].strip().upper() not in (closing, ""):
                raise Damaged(f"only {closing} may follow the drawing", file.locate(end))
        except Damaged as error:
            writer.problems += error.problems
        pou.doc = doc[1].strip() if (doc := _DOC.match(file.text)) else ""
        return pou

    def from_json(self, saved: Item) -> ReadPou:
        data = saved.one("data") if "data" in saved.values else saved
        interface = data.one("interface") if "interface" in data.values else data
        kind, body = saved.text("type") or saved.text("pouType"), data.one("body")
        if kind not in _KEYWORDS:
            raise Damaged("this is no program, function-block or function", saved.position)
        element, language = saved.element("POU"), (body.text("language") or data.text("language")).lower()
        declarations, writer = self.declarations(_subject(_KEYWORDS[kind], data.text("name")))
        parts: list[str | Code] = [f"{_KEYWORDS[kind]} ", declarations.name(data, "POU")]
        if kind == "function":
            parts += [" : ", declarations.fragment(interface, "returnType", "function", "return type")]
        parts += ["\n", declarations.sections(interface.all("variables"))]
        if language in _TEXTS:
            parts += ["\n", verbatim(body.written("value"))]
        unit = writer.unit(code(element, *parts, f"\nEND_{_KEYWORDS[kind]}\n"))
        pou = ReadPou(unit, writer, language, body.one("value") if language in _DRAWN else None)
        pou.doc = data.text("documentation")
        if language not in (*_TEXTS, *_DRAWN):
            self._refuse(pou, body.element("body"))
        return pou

    @staticmethod
    def _refuse(pou: ReadPou, body: Element) -> None:
        pou.unit.needs_stand_in = True
        hint = "Write a stand-in of that name in Structured Text, and name its file with --library."
        pou.writer.refuse(body, f"a body in {_FOREIGN.get(pou.language, repr(pou.language[:20]))}", hint)

    def finish(self, pous: list[ReadPou]) -> list[Unit]:
        names = Names([_outline(each, pou.unit) for pou in pous for each in pou.unit.library.pous], [], [])
        for pou in pous:
            try:
                if pou.drawing and pou.unit.library.pous:
                    self._draw(pou, pou.drawing, names)
            except Damaged as error:
                pou.writer.problems += error.problems
        return [pou.unit for pou in pous]

    def _draw(self, pou: ReadPou, saved: Item, names: Names) -> None:
        writer, dialect, parsed = pou.writer, self._dialect, pou.unit.library.pous[0]
        drawing = read_drawing(pou.language, saved, writer, self._budget)
        for node in drawing.network.nodes:
            if node.kind is Kind.BLOCK and node.type_name != EXECUTE:
                identify(node, names, dialect, writer)
                if node.label and not node.instance and node.type_name.upper() not in names.pous:
                    # The editor names only instances, so this is a library's block with a built-in function's name.
                    node.instance, node.result = writer.name(node.element, "instanceName"), None
                node.result = node.result and (node.output("OUT") or node.result)
        flow = Flow(Wires(self._budget), DrawnBody(writer), dialect.reads_contacts_once)
        translation = EditorTranslation(drawing, Calls(flow, names, dialect, by_codesys=False))
        translation.run()
        if not writer.problems:
            parsed.declarations += flow.body.variables.values()
            parsed.faults += flow.body.faults
            parsed.body, pou.unit.diagram = flow.body.statements, draw(translation, parsed.name, pou.doc)
            pou.unit.describe = writer.places.describe


def _subject(keyword: str, name: str) -> str:
    return f"{keyword.lower().replace('_', ' ')} {name[:60]}"


def _outline(pou: ast.Pou, unit: Unit) -> Element:
    """What the translation of drawings asks about a POU, in the form that PLCopen XML has it."""
    at = unit.locate(pou.at)
    variables = Element(
        "localVars", {}, at, [Element("variable", {"name": each.name}, at) for each in pou.declarations]
    )
    interface = Element("interface", {}, at, [variables, *([Element("returnType", {}, at)] if pou.returns else [])])
    return Element("pou", {"name": pou.name, "pouType": _POU_TYPES[pou.kind]}, at, [interface])
