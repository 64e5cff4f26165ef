"""Lowers calls of functions: the standard ones, the library's and the user's."""

from __future__ import annotations

from plc import ir
from plc.frontend.iec.lower.arguments import Expressions, address_to_share, copy_to_share, deliver, has_call
from plc.frontend.iec.lower.emitter import Emitter
from plc.frontend.iec.lower.frames import invoke
from plc.frontend.iec.lower.step_times import compared
from plc.frontend.iec.typed import tree
from plc.library import blocks, types
from plc.library.blocks.standard_function import OperatorFunction
from plc.library.operators import COMPARISONS
from plc.library.types import Scalar
from plc.library.values import GOOD, Value, converted

_Outcome = tuple[Value | None, ir.Expr]  # the result, and what ENO becomes


def function_call(expressions: Expressions, node: tree.FunctionCall) -> Value | None:
    emitter = expressions.emitter
    if node.enable is None:
        result, succeeded = _outcome(expressions, node)
        status = Value(types.BOOL, succeeded)
    else:
        condition = emitter.fixed(expressions.value(node.enable))
        with emitter.nested() as inner:
            result, succeeded = _outcome(expressions, node)
        status = Value(types.BOOL, succeeded)
        status, *results = _if_enabled(emitter, condition, inner, [status, result] if result else [status])
        result = results[0] if results else None
    if node.enable_out is not None:
        result = result and emitter.fixed(result)
        deliver(expressions, node.enable_out, status)
    return result


def _if_enabled(emitter: Emitter, condition: Value, inner: list[ir.Statement], values: list[Value]) -> list[Value]:
    """The values that `inner` works out, or zeros where it does not run."""

    def passed_out(expr: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
        if expr is GOOD:
            return GOOD
        cell = ir.Var(expr.type, mutable=True)
        emitter.code.append(ir.Assign(cell, ir.convert(otherwise, expr.type)))
        inner.append(ir.Assign(cell, expr))
        return cell

    cells = [(passed_out(each.expr, emitter.nothing(each.type)), passed_out(each.quality, GOOD)) for each in values]
    emitter.code.append(ir.If(condition.expr, inner))
    return [
        emitter.fixed(value._replace(expr=expr, quality=quality).worsened(condition.quality))
        for value, (expr, quality) in zip(values, cells, strict=True)
    ]


def _outcome(expressions: Expressions, node: tree.FunctionCall) -> _Outcome:
    if isinstance(node, tree.StandardCall):
        return _standard(expressions, node)
    return _user(expressions, node) if isinstance(node, tree.UserCall) else _library(expressions, node)


def _standard(expressions: Expressions, node: tree.StandardCall) -> _Outcome:
    emitter, values = expressions.emitter, []
    last_call = max((at for at, operand in enumerate(node.operands) if has_call(operand)), default=0)
    compares = issubclass(node.function, OperatorFunction) and node.function.operator in COMPARISONS
    for position, operand in enumerate(node.operands):
        value = compared(expressions, operand) if compares else expressions.operand(operand)
        values.append(emitter.fixed(value) if position < last_call or node.enable_out else value)
    result = expressions.applied(node, values)
    if isinstance(node.type, Scalar):
        result = result._replace(type=node.type)
    emitter.size += 1
    emitter.steps += 1
    if node.out is not None:
        result = emitter.fixed(result)
        deliver(expressions, node.out, result)
    return result, ir.op("not", node.function.fails(emitter, *values)) if node.enable_out else ir.TRUE


def _library(expressions: Expressions, node: tree.LibraryCall) -> _Outcome:
    emitter = expressions.emitter
    operands = {name: operand_of(expressions.stored(each, each.type)) for name, each in node.inputs.items()}
    doubtful = node.block.doubtful_outputs([name for name, each in operands.items() if each.quality], {})
    cells = {
        port.name: (
            emitter.cell(types.ELEMENTARY[port.type.name]),
            emitter.cell(types.USINT) if port.name in doubtful else None,
        )
        for port in node.block.outputs
    }
    places = {
        name: blocks.Place(cell.offset, quality.offset if quality else None) for name, (cell, quality) in cells.items()
    }
    expressions.before_step(node, node.block, operands, places)
    emitter.code += node.block.emit(operands, places)
    emitter.size += 10
    emitter.steps += 10
    results = {
        name: emitter.fixed(Value(types.ELEMENTARY[cell.type.name], cell, quality or GOOD))
        for name, (cell, quality) in cells.items()
    }
    for name, delivery in node.outputs.items():
        deliver(expressions, delivery, results[name])
    return results[node.result], ir.TRUE


def operand_of(value: Value) -> blocks.Operand:
    return blocks.Operand(converted(value, value.type).expr, None if value.quality is GOOD else value.quality)


def _user(expressions: Expressions, node: tree.UserCall) -> _Outcome:
    """All inputs are worked out before any is stored, since one may call the same function."""
    emitter, record, values, shared = expressions.emitter, node.record, {}, {}
    for argument in node.arguments:
        member = argument.member
        if isinstance(argument, tree.Passed) and member.by_reference:
            values[member] = copy_to_share(emitter, member, expressions.value(argument.value))
        elif isinstance(argument, tree.Passed):
            values[member] = emitter.fixed(converted(expressions.stored(argument.value, member.type), member.type))
        elif isinstance(argument, tree.Shared):
            place = shared[member] = expressions.variables.place(argument.variable)
            value = converted(emitter.read(place), place.type if member.is_open else member.type)
            passed = value._replace(expr=address_to_share(emitter, place)) if member.by_reference else value
            values[member] = emitter.fixed(passed)
    results = invoke(emitter, record, values, emitter.routines.function(record, values, emitter.site, node.source.at))
    for argument in node.arguments:
        member = argument.member
        if isinstance(argument, tree.Delivered):
            deliver(expressions, argument.delivery, results[member])
        elif member in shared and not member.by_reference:
            emitter.write(shared[member], results[member])
        elif member in shared and results[member].parts_have_quality:
            emitter.doubts.add(shared[member])
    result = next((value for member, value in results.items() if member.section == "RESULT"), None)
    return result, results[record.enable_out].expr if record.uses_enable else ir.TRUE
