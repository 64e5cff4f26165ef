"""Looks up the types of a POU's variables and expressions, as far as a drawing needs them for its wires.

A type is its Structured Text, and None is unknown. Mistakes are left for the compiler to report.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce

from plc.frontend.iec import syntax as ast
from plc.frontend.iec.library import PIN_SPELLINGS
from plc.frontend.iec.parser.cursor import NestingError, ParseError
from plc.frontend.iec.parser.expressions import ExpressionParser
from plc.frontend.iec.plcopen.declarations import Declarations
from plc.frontend.iec.plcopen.signatures import FRACTION, WHOLE, common, result_type
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.writer import Writer, plain
from plc.library.blocks import Generic, find_block

_LOCATIONS = {"B": "BYTE", "W": "WORD", "D": "DWORD", "L": "LWORD"}
_OPERATORS = {"+": "ADD", "-": "SUB", "*": "MUL", "/": "DIV", "**": "EXPT"}
_COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
_MOST_ALIASES = 64

Members = dict[str, str]  # types by name in capitals


class Names:
    """The POUs, data types and globals of one file, by name in capitals."""

    def __init__(self, pous: list[Element], data_types: list[Element], lists: list[Element], dialect: str) -> None:
        self.pous, self.data_types = by_name(pous), by_name(data_types)
        self.dialect = dialect
        self._types = Declarations(Writer("", []), self.data_types)
        self._members: dict[str, Members] = {}
        self.globals = self._declared(variable for each in lists for variable in each.all("variable"))
        for each in lists:
            self._members.setdefault(each.get("name").upper(), {}).update(self._declared(each.all("variable")))
        self._labels = {
            value.get("name").upper(): each.get("name")
            for each in data_types
            for value in each.all("baseType/enum/values/value")
        }
        self._aliases = {
            name: self._type(each, "baseType")
            for name, each in self.data_types.items()
            if not (each.first("baseType/struct") or each.first("baseType/enum"))
        }

    def _type(self, owner: Element, tag: str) -> str:
        return plain(self._types.type(owner, tag)).strip()

    def _declared(self, variables: Iterable[Element]) -> Members:
        return {variable.get("name").upper(): self._type(variable, "type") for variable in variables}

    def members(self, owner: str) -> Members:
        """Of a structure, a POU, a list of globals or a standard block. A function's result has its name."""
        owner = owner.upper()
        if owner not in self._members:
            self._members[owner] = self._find_members(owner)
        return self._members[owner]

    def _find_members(self, owner: str) -> Members:
        if structure := self.data_types.get(owner):
            return self._declared(structure.all("baseType/struct/variable"))
        if pou := self.pous.get(owner):
            interface = pou.first("interface") or pou
            result = {owner: self._type(interface, "returnType")} if interface.first("returnType") else {}
            return result | self._declared(variable for each in interface.children for variable in each.all("variable"))
        block = find_block(owner.removeprefix("STANDARD."), self.dialect)
        pins = [pin for pin in (*block.inputs, *block.outputs) if not isinstance(pin.type, Generic)] if block else []
        found = {pin.name.upper(): "DT" if pin.name in ("pdt", "cdt") else pin.type.name for pin in pins}
        return found | {
            other.upper(): found[own.upper()] for other, own in PIN_SPELLINGS.items() if own.upper() in found
        }

    def member(self, owner: str, name: str) -> str | None:
        found = self.members(owner).get(name.upper())
        if found is None and name.upper() in ("EN", "ENO"):
            return "BOOL"
        return self.resolved(found) if found else self._labels.get(name.upper())

    def resolved(self, datatype: str) -> str:
        """What an alias or a subrange stands for."""
        for _ in range(_MOST_ALIASES):
            datatype = self._aliases.get(datatype.upper(), datatype)
        if datatype.upper().startswith(("STRING[", "STRING(", "WSTRING[", "WSTRING(")) or datatype.upper() == "WSTRING":
            return "STRING"
        return datatype if datatype.startswith(("ARRAY ", "(")) else datatype.partition(" (")[0]

    def type_of(self, text: str, pou: str) -> str | None:
        with suppress(ParseError, NestingError):
            return self._expression(ExpressionParser(text).expression(), pou)
        return None

    def _expression(self, node: ast.Expression, pou: str) -> str | None:
        match node:
            case ast.Literal():
                return node.type_name or (FRACTION if isinstance(node.value, float) else WHOLE)
            case ast.EnumLiteral():
                return self.resolved(node.type_name)
            case ast.Variable():
                return reduce(self._step, node.steps, self._variable(node.name.upper(), pou))
            case ast.Unary():
                return self._expression(node.operand, pou)
            case ast.Call() if node.callee.name.upper() in self.pous:
                return self.member(node.callee.name, node.callee.name)
            case ast.Call():
                given = [each.value for each in node.arguments if not each.is_output]
                return result_type(node.callee.name.upper(), [self._expression(each, pou) for each in given])
        if node.rest[0][0] in _COMPARISONS:
            return "BOOL"
        operands = [self._expression(each, pou) for each in (node.first, *(operand for _, _, operand in node.rest))]
        function = _OPERATORS.get(node.rest[0][0])
        return result_type(function, operands) if function else common(operands)

    def _variable(self, name: str, pou: str) -> str | None:
        if name.startswith("%"):
            return _LOCATIONS.get(name[2:3], "BOOL")
        found = self.members(pou).get(name) or self.globals.get(name)
        if found:
            return self.resolved(found)
        # A program, a list of globals and an enumeration each lead to their members.
        return name if name in self.data_types or self.members(name) else self._labels.get(name)

    def _step(self, datatype: str | None, step: ast.Step) -> str | None:
        if datatype is None:
            return None
        if isinstance(step, ast.Member):
            is_label = (declared := self.data_types.get(datatype.upper())) and declared.first("baseType/enum")
            return datatype if is_label else self.member(datatype, step.name)
        return "BOOL" if isinstance(step, ast.Bit) else self.resolved(datatype.partition("] OF ")[2]) or None


def by_name(elements: list[Element]) -> dict[str, Element]:
    return {element.get("name").upper(): element for element in elements}
