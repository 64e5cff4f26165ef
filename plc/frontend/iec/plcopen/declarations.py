"""Writes data types, variable lists and initial values as Structured Text."""

from __future__ import annotations

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.writer import NAME, PLACEHOLDER, Code, Writer, code, joined

SECTIONS = {
    "localVars": "VAR",
    "tempVars": "VAR_TEMP",
    "inputVars": "VAR_INPUT",
    "outputVars": "VAR_OUTPUT",
    "inOutVars": "VAR_IN_OUT",
    "externalVars": "VAR_EXTERNAL",
    "globalVars": "VAR_GLOBAL",
}
ANNOTATIONS = ("addData", "documentation")
_QUALIFIERS = {"constant": "CONSTANT", "retain": "RETAIN", "persistent": "PERSISTENT", "nonretain": "NON_RETAIN"}
_QUOTES = {"string": "'", "wstring": '"'}


def content(holder: Element | None) -> Element | None:
    """The one child that says what a <type>, an <initialValue> or a <body> is."""
    return next((child for child in holder.children if child.tag not in ANNOTATIONS), None) if holder else None


class Declarations:
    def __init__(self, writer: Writer, data_types: dict[str, Element]) -> None:
        self.writer = writer
        self.data_types = data_types  # by name in capitals

    def data_type(self, element: Element) -> Code:
        name = self.writer.name(element)
        if element.tag == "Interface":
            return code(element, f"INTERFACE {name} END_INTERFACE\n")
        if element.tag == "union":
            return code(element, f"TYPE {name} : UNION END_UNION; END_TYPE\n")
        typed = self._typed(element, "baseType")
        return code(element, f"TYPE {name}", self.inheritance(element), " : ", typed, ";\nEND_TYPE\n")

    def inheritance(self, element: Element) -> Code:
        base = next(iter(element.extras("Inheritance/Extends")), None)
        return code(base, " EXTENDS ", base.text if NAME.fullmatch(base.text) else PLACEHOLDER) if base else []

    def section(self, variables: Element, list_name: str = "") -> Code:
        # CODESYS merges lists with different qualifiers into one, and keeps the true ones beside it.
        if parts := variables.extras(f"MixedAttrsVarList/{variables.tag}"):
            return code(variables, *(self.section(part, list_name) for part in parts))
        words = [SECTIONS[variables.tag], *(word for flag, word in _QUALIFIERS.items() if variables.flag(flag))]
        if NAME.fullmatch(list_name):
            words.append(f"{{list {list_name}}}")
        return code(variables, " ".join(words) + "\n", self._variables(variables), "END_VAR\n")

    def _variables(self, holder: Element) -> Code:
        return code(holder, *(self.variable(each, self.writer.name(each)) for each in holder.all("variable")))

    def variable(self, element: Element, name: str) -> Code:
        location = code(element, " AT ", self.writer.attribute(element, "address")) if element.get("address") else []
        doc = " ".join(element.text_at("documentation").split())
        return code(
            element, f"  {name}", location, " : ", self._typed(element, "type"), f"; // {doc}\n" if doc else ";\n"
        )

    def _typed(self, element: Element, tag: str) -> Code:
        """A type and its initial value."""
        value = self._value(content(element.first("initialValue")), self._quote(content(element.first(tag))))
        return code(element, self.type(element, tag), *((" := ", value) if value else ()))

    def type(self, owner: Element, tag: str) -> Code:
        element = content(owner.first(tag))
        if element is None:
            self.writer.complain(codes.BAD_ELEMENT, owner, f"this <{owner.tag}> has no <{tag}>")
            return code(owner, "INT")
        match element.tag:
            case "derived":
                return self.writer.attribute(element, "name")
            case "string" | "wstring" if element.get("length"):
                return code(element, element.tag.upper(), "[", self.writer.attribute(element, "length"), "]")
            case "array":
                ranges = self._ranges(element, "dimension")
                return code(element, "ARRAY [", ranges, "] OF ", self.type(element, "baseType"))
            case "subrangeSigned" | "subrangeUnsigned":
                return code(element, self.type(element, "baseType"), " (", self._ranges(element, "range"), ")")
            case "struct":
                return code(element, "STRUCT\n", self._variables(element), "END_STRUCT")
            case "enum":
                return self._enumeration(element)
            case "pointer":
                return code(element, "POINTER TO ", self.type(element, "baseType"))
        return self.writer.fragment(element, code(element, element.tag.upper()), "type")

    def _ranges(self, element: Element, tag: str) -> Code:
        read = self.writer.attribute
        ranges = [code(each, read(each, "lower"), " .. ", read(each, "upper")) for each in element.all(tag)]
        return joined(element, ", ", ranges)

    def _enumeration(self, element: Element) -> Code:
        values = []
        for value in element.all("values/value"):
            number = code(value, " := ", self.writer.attribute(value, "value")) if value.get("value") else []
            values.append(code(value, self.writer.name(value), number))
        base = self.type(element, "baseType") if element.first("baseType") else []
        return code(element, "(", joined(element, ", ", values), ") ", base)

    def _quote(self, kind: Element | None) -> str:
        """The quotation mark of a string type, which Beremiz lets its users leave out."""
        if kind and kind.tag == "derived" and kind.get("name") == "HMI_STRING":
            return _QUOTES["string"]
        if kind and kind.tag == "derived" and (alias := self.data_types.get(kind.get("name").upper())):
            kind = content(alias.first("baseType"))
        return _QUOTES.get(kind.tag, "") if kind else ""

    def _value(self, element: Element | None, quote: str = "") -> Code:
        if element is None:
            return []
        if element.tag == "arrayValue":
            return code(element, "[", joined(element, ", ", list(map(self._item, element.all("value")))), "]")
        if element.tag == "structValue":
            given = [(each, self._value(content(each))) for each in element.all("value")]
            members = [code(each, self.writer.name(each, "member"), " := ", value) for each, value in given if value]
            return code(element, "(", joined(element, ", ", members), ")") if members else []
        if element.tag != "simpleValue":
            self.writer.refuse(element, f"an initial value written as <{element.tag}>")
        text = element.get("value")
        if quote and text and not text.startswith(quote):
            text = quote + text.replace(quote, "$" + quote) + quote
        return self.writer.fragment(element, code(element, text), "value") if text else []

    def _item(self, item: Element) -> Code:
        value = self._value(content(item))
        if item.get("repetitionValue") in ("", "1"):
            return value or code(item, "1()")
        return code(item, self.writer.attribute(item, "repetitionValue"), "(", value, ")")
