"""What a check's typed tree can hold that a program's cannot, and how that is lowered."""

from __future__ import annotations

from plc import ir
from plc.frontend.iec.lower.expressions import ExpressionLowering
from plc.frontend.iec.typed import tree
from plc.library import types
from plc.library.values import BAD, QUALITY, Value, worst
from plc.model.datatypes import LINT, Quality
from plc.model.lazy_dataclasses import dataclass


@dataclass(slots=True, eq=False)
class HasQuality(tree.Constant):
    """`GOOD(x)`. An array has the quality of its worst element."""

    operand: tree.Expression
    quality: Quality


@dataclass(slots=True, eq=False)
class Choice(tree.Constant):
    """`pump[i].running`: signals of their own, from which an index picks one."""

    index: tree.Expression
    options: dict[int, tree.Expression]


class CheckLowering(ExpressionLowering):
    def value(self, node: tree.Expression) -> Value:
        if isinstance(node, HasQuality):
            return Value(types.BOOL, ir.op("eq", self._quality(node.operand), ir.Const(QUALITY, int(node.quality))))
        return self._chosen(node) if isinstance(node, Choice) else super().value(node)

    def _quality(self, node: tree.Expression) -> ir.Expr:
        value = self.value(node)
        if not (isinstance(array := value.type, types.Array) and value.parts_have_quality):
            return value.quality
        return ir.or_of_bytes(self.emitter.code, ir.address(array.quality_offset, value.expr), array.count)

    def _chosen(self, node: Choice) -> Value:
        """As in a program, an index out of range gives 0 with bad quality."""
        emitter = self.emitter
        index = emitter.fixed(self.value(node.index))
        position = emitter.let(ir.convert(index.expr, LINT))
        chosen = Value(node.type, emitter.nothing(node.type), BAD)
        for number, option in node.options.items():
            if number >= 0 or index.expr.type.is_signed:
                value, is_it = self.value(option), emitter.let(ir.op("eq", position, ir.Const(LINT, number)))
                expr = ir.select(is_it, ir.convert(value.expr, chosen.expr.type), chosen.expr)
                chosen = emitter.fixed(Value(node.type, expr, ir.select(is_it, value.quality, chosen.quality)))
        return chosen._replace(quality=worst(chosen.quality, index.quality))
