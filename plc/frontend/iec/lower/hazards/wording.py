"""Writes an operation as Structured Text, whatever language it is in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Variable
from plc.library import types
from plc.model.lazy_dataclasses import dataclass
from plc.model.values import format_duration

_DEEPEST = 5
_PRECEDENCE = {"**": 3, "*": 2, "/": 2, "MOD": 2, "+": 1, "-": 1}


@dataclass
class Wording:
    wires: Mapping[Variable, tree.Expression]  # a wire has no name that its author knows, so what it carries is shown

    def text(self, node: tree.Node, depth: int = 0) -> str:
        node = self._shown(node)
        if isinstance(node, tree.Constant):
            return _constant(node)
        if isinstance(node, tree.Path):
            return self._path(node, depth)
        if depth < _DEEPEST:
            match node:
                case tree.Chain():
                    return self.chain(node, len(node.links), depth)
                case tree.Unary():
                    return node.operator + " " * node.operator.isalpha() + self._operand(node.operand, 4, depth)
                case tree.StandardCall():
                    return self._call(node, node.operands, depth)
                case tree.LibraryCall():
                    return self._call(node, node.inputs.values(), depth)
                case tree.UserCall() | tree.InstanceCall():
                    passed = (each.value for each in node.arguments if isinstance(each, tree.Passed))
                    return self._call(node, passed, depth)
        return "…"

    def chain(self, node: tree.Chain, count: int, depth: int = 0) -> str:
        """Up to and with its first `count` operators."""
        rank = _rank(node)
        links = (f"{link.operator} {self._operand(link.operand, rank + 1, depth)}" for link in node.links[:count])
        return " ".join((self._operand(node.first, rank, depth), *links))

    def _shown(self, node: tree.Node) -> tree.Node:
        seen = set[Variable]()
        while True:
            if isinstance(node, tree.Conversion | tree.WireValue):
                node = node.operand
            elif isinstance(node, tree.Path) and not node.steps and node.root in self.wires and node.root not in seen:
                seen.add(node.root)
                node = self.wires[node.root]
            else:
                return node

    def _operand(self, node: tree.Expression, least_rank: int, depth: int) -> str:
        text, shown = self.text(node, depth + 1), self._shown(node)
        return f"({text})" if isinstance(shown, tree.Chain) and _rank(shown) < least_rank else text

    def _call(self, node: tree.Node, inputs: Iterable[tree.Expression], depth: int) -> str:
        name = node.source.callee.name if isinstance(node.source, ast.Call) else "TRUNC"  # which a store may imply
        return f"{name}({', '.join(self.text(each, depth + 1) for each in inputs)})"

    def _path(self, path: tree.Path, depth: int) -> str:
        text = path.root.name
        for step in path.steps:
            if isinstance(step, tree.Element):
                index = self.text(step.index, depth + 1) if depth < _DEEPEST else "…"
                text = f"{text[:-1]}, {index}]" if text.endswith("]") else f"{text}[{index}]"
            elif isinstance(step, tree.Member):
                text += f".{step.variable.name}"
            else:
                text += f".{step.number}" if step.type is types.BOOL else f".%{step.type.name[0]}{_part_number(step)}"
        return text


def _part_number(step: tree.Bit) -> int:
    return step.number // step.type.data.bits


def _rank(node: tree.Chain) -> int:
    return _PRECEDENCE.get(node.links[0].operator, 0) if node.links else 0


def _constant(node: tree.Constant) -> str:
    if isinstance(node.source, ast.Variable | ast.EnumLiteral):
        return node.source.name
    if node.known is None or node.type in (types.DATE, types.TOD, types.DT):
        return "…"
    value = node.known.value
    if node.type is types.TIME:
        return f"T#{format_duration(value)}"
    return f"{value:.7g}" if isinstance(value, float) and not value.is_integer() else str(value).upper()
