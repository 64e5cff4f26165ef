"""Lowers expressions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from plc import ir
from plc.frontend.iec.lower.arguments import has_call
from plc.frontend.iec.lower.emitter import Emitter
from plc.frontend.iec.lower.function_calls import function_call
from plc.frontend.iec.lower.places import Place
from plc.frontend.iec.lower.step_times import compared
from plc.frontend.iec.lower.variables import Variables
from plc.frontend.iec.typed import tree
from plc.library import blocks, operators, types
from plc.library.values import GOOD, QUALITY, Value, converted, worst

_DEEPEST_TREE = 8  # engines recurse over an expression, so a deeper one is cut up


class ExpressionLowering:
    """Its small methods are the places at which `hazards.expressions` adds its checks."""

    def __init__(self, emitter: Emitter, frame: Place | None) -> None:
        self.emitter, self.variables = emitter, Variables(emitter, frame, self.value)
        self._depth = 0

    def value(self, node: tree.Expression) -> Value:
        emitter = self.emitter
        if isinstance(node, tree.Path) and node.known is None:
            return emitter.read(self.variables.place(node))
        match node:
            case tree.Constant() | tree.Path():
                return Value(node.type, node.known or emitter.nothing(node.type))
            case tree.TextConstant():
                return Value(node.type, ir.address(emitter.storage.constant(node.data.ljust(node.type.size, b"\0"))))
            case tree.WireValue():
                return self.operand(node.operand)._replace(type=node.type)
            case tree.Conversion():
                return converted(self.operand(node.operand), node.type)
        self._depth += 1
        value = self._compound(node)
        self._depth -= 1
        return value if (self._depth + 1) % _DEEPEST_TREE else emitter.fixed(value)

    def operand(self, node: tree.Expression) -> Value:
        """A value that only goes into another expression."""
        return self.value(node)

    def stored(self, node: tree.Expression, target: types.Type) -> Value:
        """A value that the caller converts to `target`."""
        return self.value(node)

    def assigned(self, node: tree.Assignment) -> Value:
        return self.value(node.value)

    def unary(self, node: tree.Unary, operand: Value) -> Value:
        return operators.unary(node.operator, operand)

    def binary(self, node: tree.Chain, count: int, left: Value, right: Value) -> Value:
        """Applies the chain's operator of this number, counted from 1."""
        link = node.links[count - 1]
        return operators.binary(self.emitter, link.operator, left, right, link.type, is_infix=True)

    def applied(self, node: tree.StandardCall, values: Sequence[Value]) -> Value:
        return node.function.apply(self.emitter, values)

    def delivered(self, target: tree.Path, value: Value) -> None:
        """An output is about to be stored."""

    def advancing(self, node: tree.For, count: Value, step: Value) -> None:
        """A counter is about to take its step."""

    def before_step(
        self,
        node: tree.Node,
        block: blocks.Specialization,
        inputs: Mapping[str, blocks.Operand],
        places: Mapping[str, blocks.Place],
    ) -> None:
        """A block of the library is about to run."""

    def _compound(self, node: tree.Chain | tree.Unary | tree.FunctionCall) -> Value:
        if isinstance(node, tree.Chain):
            return self._chain(node)
        if isinstance(node, tree.Unary):
            return self.unary(node, self.operand(node.operand))
        result = function_call(self, node)
        assert result is not None
        return result

    def _chain(self, node: tree.Chain) -> Value:
        emitter, value = self.emitter, self._in_chain(node.first, node.links[0].operator if node.links else "")
        for count, link in enumerate(node.links, 1):
            if link.operator in ("AND_THEN", "OR_ELSE"):
                value = self._short_circuit(converted(value, types.BOOL), link)
                continue
            if count % _DEEPEST_TREE == 0 or has_call(link.operand):
                value = emitter.fixed(value)
            right = self._in_chain(link.operand, link.operator)
            value = self.binary(node, count, value, right)
        return value

    def _in_chain(self, node: tree.Expression, operator: str) -> Value:
        return compared(self, node) if operator in operators.COMPARISONS else self.operand(node)

    def _short_circuit(self, left: Value, link: tree.Link) -> Value:
        emitter = self.emitter
        result, quality = ir.Var(types.BOOL.data, mutable=True), ir.Var(QUALITY, mutable=True)
        left = emitter.fixed(left)
        emitter.code += [ir.Assign(result, left.expr), ir.Assign(quality, left.quality)]
        with emitter.only_if(left.expr if link.operator == "AND_THEN" else ir.op("not", left.expr)):
            right = self.value(link.operand)
            emitter.code += [ir.Assign(result, right.expr), ir.Assign(quality, worst(left.quality, right.quality))]
        is_good = left.quality is right.quality is GOOD
        return Value(types.BOOL, emitter.let(result), GOOD if is_good else emitter.let(quality))


Lowering = Callable[[Emitter, Place | None], ExpressionLowering]
