"""What all calls do with their arguments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from plc import ir
from plc.frontend.iec.lower.emitter import Emitter
from plc.frontend.iec.lower.places import Place
from plc.frontend.iec.lower.quality import spread
from plc.frontend.iec.lower.variables import Variables
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Variable
from plc.library import blocks, types
from plc.library.values import GOOD, Value, converted


class Expressions(Protocol):
    """What calls and statements need of `ExpressionLowering`."""

    emitter: Emitter
    variables: Variables

    def value(self, node: tree.Expression) -> Value: ...

    def operand(self, node: tree.Expression) -> Value: ...

    def stored(self, node: tree.Expression, target: types.Type) -> Value: ...

    def applied(self, node: tree.StandardCall, values: Sequence[Value]) -> Value: ...

    def delivered(self, target: tree.Path, value: Value) -> None: ...

    def advancing(self, node: tree.For, count: Value, step: Value) -> None: ...

    def before_step(
        self,
        node: tree.Node,
        block: blocks.Specialization,
        inputs: Mapping[str, blocks.Operand],
        places: Mapping[str, blocks.Place],
    ) -> None: ...


def deliver(expressions: Expressions, delivery: tree.Delivery, value: Value) -> None:
    """Lowers `output => variable`."""
    if delivery.negated:
        value = Value(types.BOOL, ir.op("not", converted(value, types.BOOL).expr), value.quality)
    expressions.delivered(delivery.target, value)
    expressions.emitter.write(expressions.variables.place(delivery.target), value)


def address_to_share(emitter: Emitter, place: Place) -> ir.Expr:
    """For a VAR_IN_OUT. Where an index is out of range, the callee works on a blank of its own."""
    if place.valid is ir.TRUE:
        return place.address
    blank = emitter.scratch(place.type)
    with emitter.only_if(ir.op("not", place.valid)):
        emitter.write(blank, Value(place.type, emitter.nothing(place.type)))
    return ir.select(place.valid, place.address, blank.address)


def copy_to_share(emitter: Emitter, member: Variable, value: Value) -> Value:
    """For a value that is given to a pin which holds an address."""
    copy = emitter.scratch(value.type if member.is_open else member.type)
    emitter.write(copy, value)
    if value.quality is not GOOD:
        emitter.code.append(spread(copy.type, copy.address, value.quality))
    return Value(copy.type, copy.address, GOOD, value.parts_have_quality or value.quality is not GOOD)


def has_call(node: tree.Expression) -> bool:
    """Then it may change a variable that was read before it."""
    if type(node) is tree.Chain:
        return has_call(node.first) or any(has_call(link.operand) for link in node.links)
    if isinstance(node, tree.Unary | tree.Conversion):
        return has_call(node.operand)
    return isinstance(node, tree.FunctionCall)
