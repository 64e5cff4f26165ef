"""Lowers literals, names and operators."""

from __future__ import annotations

from abc import abstractmethod

from plc import ir
from plc.frontend.iec import codes, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.lowering import operators
from plc.frontend.iec.lowering.access import Access
from plc.frontend.iec.lowering.rules import Mismatch, coerce, plain
from plc.frontend.iec.lowering.values import GOOD, Place, Value, worst
from plc.frontend.iec.types import ANY_INT, ANY_REAL, Scalar, Type
from plc.model import datatypes
from plc.model.diagnostics import did_you_mean
from plc.model.report import Mistake

_DEEPEST_TREE = 8  # engines recurse over an expression, so a deeper one is cut up


class Expressions(Access):
    _depth = 0

    @abstractmethod
    def call(self, node: ast.Call, wanted: Type | None = None) -> Value | None: ...

    def placed(self, error: Mismatch, at: int) -> Mistake:
        return self.mistake(error.code, error.message, at, error.suggestion)

    def typed(self, node: ast.Expression, datatype: Type) -> Value:
        return self.converted(self.expression(node, datatype), datatype, node.at)

    def converted(self, value: Value, datatype: Type, at: int) -> Value:
        try:
            return coerce(value, datatype)
        except Mismatch as error:
            raise self.placed(error, at) from None

    def assign(self, place: Place, value: Value, at: int) -> None:
        try:
            self.write(place, value)
        except Mismatch as error:
            raise self.placed(error, at) from None

    def operate(self, operator: str, left: Value, right: Value, at: int) -> Value:
        try:
            return operators.binary(self, operator, left, right, is_infix=True)
        except Mismatch as error:
            raise self.placed(error, at) from None

    def expression(self, node: ast.Expression, wanted: Type | None = None) -> Value:
        if type(node) is ast.Variable:
            place = None if node.steps and self._is_qualified_label(node) else self.find_place(node)
            return self._label(node, wanted) if place is None else self.read(place)
        if type(node) is ast.Literal:
            return self._literal(node, wanted)
        self._depth += 1
        try:
            value = self._compound(node, wanted)
        finally:
            self._depth -= 1
        return value if (self._depth + 1) % _DEEPEST_TREE else self.fixed(value)

    def _compound(self, node: ast.Expression, wanted: Type | None) -> Value:
        if isinstance(node, ast.Chain):
            return self._chain(node)
        if isinstance(node, ast.EnumLiteral):
            return self._qualified_label(node.type_name, node.name, node.at)
        if isinstance(node, ast.Unary):
            operand = self.expression(node.operand)
            operand = self.as_bits(operand, wanted) if node.operator == "NOT" else operand
            try:
                is_bit = node.operator == "NOT" and wanted is types.BOOL and operand.type is ANY_INT
                return operators.unary(node.operator, coerce(operand, types.BOOL) if is_bit else operand)
            except Mismatch as error:
                raise self.placed(error, node.at) from None
        assert isinstance(node, ast.Call)
        result = self.call(node, wanted)
        if result is None:
            hint = "Call it in a statement of its own, and then read its outputs."
            raise self.mistake(codes.BAD_CALL, f"'{node.callee.name}' gives no value", node.at, hint)
        return result

    def as_bits(self, value: Value, wanted: Type | None) -> Value:
        """`NOT 16#0F` and `ROL(1, n)` depend on a width, which a bare number takes from where it is used."""
        if value.type is ANY_INT and value.number is not None and isinstance(wanted, Scalar) and wanted.is_integer:
            holder = plain(wanted)
            if holder.data.minimum == 0 <= value.number <= holder.data.maximum:
                return coerce(value, holder)
        return value

    def _chain(self, node: ast.Chain) -> Value:
        value = self.expression(node.first)
        for count, (operator, at, operand) in enumerate(node.rest, 1):
            if operator in ("AND_THEN", "OR_ELSE"):
                value = self._short_circuit(operator, self.converted(value, types.BOOL, at), operand)
                continue
            if count % _DEEPEST_TREE == 0 or has_call(operand):  # a call may change what is on its left
                value = self.fixed(value)
            value = self.operate(operator, value, self.expression(operand, value.type), at)
        return value

    def _short_circuit(self, operator: str, left: Value, operand: ast.Expression) -> Value:
        result, quality = ir.Var(datatypes.BOOL, mutable=True), ir.Var(GOOD.type, mutable=True)
        left = self.fixed(left)
        self.code += [ir.Assign(result, left.expr), ir.Assign(quality, left.quality)]
        with self.only_if(left.expr if operator == "AND_THEN" else ir.op("not", left.expr)):
            right = self.typed(operand, types.BOOL)
            self.code += [ir.Assign(result, right.expr), ir.Assign(quality, worst(left.quality, right.quality))]
        return Value(types.BOOL, self.let(result), GOOD if left.quality is right.quality is GOOD else self.let(quality))

    def _literal(self, node: ast.Literal, wanted: Type | None) -> Value:
        if isinstance(node.value, bytes):
            return self.text_constant(node.value)
        known = types.ELEMENTARY.get(node.type_name or "")
        if known is not None and known.is_time:
            return Value(known, ir.Const(known.data, node.value))
        if isinstance(node.value, float) or (known is not None and known.is_real and abs(node.value) < 1e308):
            value = Value(ANY_REAL, ir.Const(datatypes.LREAL, float(node.value)))
        elif -(2**63) <= node.value < 2**64:
            value = Value(ANY_INT, ir.Const(datatypes.LINT if node.value < 2**63 else datatypes.ULINT, node.value))
        else:
            raise self.mistake(codes.BAD_LITERAL, "this number is too large for any integer", node.at, "Add '.0'.")
        holder = known or wanted
        if node.is_pattern and isinstance(holder, Scalar) and holder.is_integer and node.value < 1 << holder.data.bits:
            value = value._replace(expr=ir.const(value.expr.type, holder.data.wrap(node.value)))
        if node.type_name is None:
            return value
        return self.converted(value, known or self.catalog.named_type(node.type_name, self.site, node.at)[0], node.at)

    def _is_qualified_label(self, node: ast.Variable) -> bool:
        """`State.Idle` is one even beside a variable that is called `state`."""
        folded = node.name.casefold()
        if folded not in self.index.types or len(node.steps) != 1:
            return False
        namesake = self.find_place(ast.Variable(node.at, node.name))
        return namesake is None or isinstance(namesake.type, Scalar)

    def _label(self, node: ast.Variable, wanted: Type | None) -> Value:
        """A value of an enumeration: `Red` or `Colour.Red`."""
        folded = node.name.casefold()
        if node.steps and isinstance(node.steps[0], ast.Member) and self._is_qualified_label(node):
            return self._qualified_label(node.name, node.steps[0].name, node.at)
        if node.steps:
            raise self.unknown(node)
        own = (types.innermost(member.type) for member in self.record.members.values()) if self.record else ()
        if wanted is not None and (found := label_of(wanted, folded)):
            return found
        owners = self.index.labels.get(folded, [])
        values = [self._qualified_label(owner, node.name, node.at) for owner in owners]
        if len({value.number for value in values}) > 1:
            message = f"'{node.name}' is a value of both {owners[0]} and {owners[-1]}"
            raise self.mistake(codes.DUPLICATE, message, node.at, f"Write {owners[0]}#{node.name}.")
        if len(values) > 1:
            return values[0]._replace(type=ANY_INT)
        found = values[0] if values else next(filter(None, (label_of(datatype, folded) for datatype in own)), None)
        if found is None:
            raise self.unknown(node)
        return found

    def _qualified_label(self, type_name: str, label: str, at: int) -> Value:
        datatype = self.catalog.named_type(type_name, self.site, at)[0]
        if found := label_of(datatype, label.casefold()):
            return found
        hint = did_you_mean(label, datatype.labels if isinstance(datatype, Scalar) else (), "See its declaration.")
        raise self.mistake(codes.UNKNOWN_NAME, f"{type_name} has no value '{label}'", at, hint)


def has_call(node: ast.Expression) -> bool:
    if type(node) is ast.Chain:
        return has_call(node.first) or any(has_call(operand) for _, _, operand in node.rest)
    return has_call(node.operand) if type(node) is ast.Unary else type(node) is ast.Call


def label_of(datatype: Type, folded: str) -> Value | None:
    if isinstance(datatype, Scalar) and datatype.labels and (number := datatype.numbers.get(folded)) is not None:
        return Value(datatype, ir.Const(datatype.data, number))
    return None
