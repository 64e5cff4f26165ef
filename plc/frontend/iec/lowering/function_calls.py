"""Lowers calls of the standard functions, and of the block library's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from plc import ir
from plc.frontend.iec import codes, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.library import has_scalar_pins
from plc.frontend.iec.lowering.expressions import Expressions, has_call
from plc.frontend.iec.lowering.rules import Mismatch, coerce
from plc.frontend.iec.lowering.values import GOOD, Place, Value, cast
from plc.frontend.iec.standard.function import Context, Function
from plc.frontend.iec.types import ANY_INT, ANY_REAL, Scalar, Type
from plc.library import blocks
from plc.library.blocks import QUALITY, BlockError, BlockType, Operand, Untyped
from plc.model import datatypes
from plc.model.diagnostics import did_you_mean

# Lowers the call proper from its other arguments, and gives the result and what ENO becomes.
Invocation = Callable[[list[ast.Argument]], tuple[Value | None, ir.Expr]]


class FunctionCalls(Expressions):
    def with_enable(self, node: ast.Call, invoke: Invocation, pins: tuple[str, str] = ("EN", "ENO")) -> Value | None:
        """Where EN is false the function does not run, and its result is zero."""
        enable = next((each for each in node.arguments if _is(each, pins[0]) and not each.is_output), None)
        done = next((each for each in node.arguments if _is(each, pins[1]) and each.is_output), None)
        arguments = [each for each in node.arguments if each is not enable and each is not done]
        if enable is None:
            result, succeeded = invoke(arguments)
            status = Value(types.BOOL, succeeded)
        else:
            condition = self.fixed(self.typed(enable.value, types.BOOL))
            with self.nested() as inner:
                result, succeeded = invoke(arguments)
            status = Value(types.BOOL, succeeded)
            status, *results = self._if_enabled(condition, inner, [status, result] if result else [status])
            result = results[0] if results else None
        if done is not None:
            result = result and self.fixed(result)
            self.deliver(done, status)
        return result

    def _if_enabled(self, condition: Value, inner: list[ir.Statement], values: list[Value]) -> list[Value]:
        def passed_out(expr: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
            if expr is GOOD:
                return GOOD
            cell = ir.Var(expr.type, mutable=True)
            self.code.append(ir.Assign(cell, ir.convert(otherwise, expr.type)))
            inner.append(ir.Assign(cell, expr))
            return cell

        cells = [(passed_out(each.expr, self.nothing(each.type)), passed_out(each.quality, GOOD)) for each in values]
        self.code.append(ir.If(condition.expr, inner))
        return [
            self.fixed(value._replace(expr=expr, quality=quality).worsened(condition.quality))
            for value, (expr, quality) in zip(values, cells, strict=True)
        ]

    def deliver(self, argument: ast.Argument, value: Value) -> None:
        """Lowers `output => variable`."""
        if argument.negated:
            value = self.converted(value, types.BOOL, argument.at)
            value = value._replace(expr=ir.op("not", value.expr))
        self.assign(self.writable(argument.value), value, argument.at)

    def matched(self, node: ast.Call, arguments: list[ast.Argument], pins: Sequence[str]) -> dict[str, ast.Argument]:
        """By pin name in capitals."""
        given: dict[str, ast.Argument] = {}
        for position, argument in enumerate(arguments):
            if argument.name is None and position >= len(pins):
                message = f"{node.callee.name} takes {len(pins)} argument{'s' * (len(pins) != 1)}"
                raise self.mistake(codes.BAD_CALL, message, argument.at, f"They are: {', '.join(pins) or 'none'}.")
            if given.setdefault(name := (argument.name or pins[position]).upper(), argument) is not argument:
                raise self.mistake(codes.BAD_CALL, f"'{name}' is given twice", argument.at, "Keep one of them.")
        return given

    def _check_pins(
        self, node: ast.Call, given: dict[str, ast.Argument], inputs: list[str], outputs: list[str]
    ) -> None:
        known = {False: set(inputs), True: set(outputs)}
        for name, argument in given.items():
            if name not in known[argument.is_output]:
                hint = did_you_mean(name, inputs, f"Its inputs are: {', '.join(inputs)}.")
                raise self.mistake(
                    codes.BAD_CALL, f"{node.callee.name} has no pin '{argument.name}'", argument.at, hint
                )

    def standard_call(self, node: ast.Call, function: Function, wanted: Type | None) -> Value | None:
        return self.with_enable(node, partial(self._standard, node, function, wanted))

    def _standard(
        self, node: ast.Call, function: Function, wanted: Type | None, arguments: list[ast.Argument]
    ) -> tuple[Value, ir.Expr]:
        pins = function.pin_names([argument.name for argument in arguments if not argument.is_output])
        given = self.matched(node, arguments, pins)
        self._check_pins(node, given, pins, ["OUT"])
        values: dict[str, Value] = {}
        last = wanted if function.needs_width else None
        calls = sum(has_call(argument.value) for argument in given.values())
        for pin in pins:
            if pin in given:
                value = self.expression(given[pin].value, last)
                value = self.as_bits(value, wanted) if function.needs_width and not values else value
                calls -= has_call(given[pin].value)
                values[pin], last = self.fixed(value) if calls else value, value.type  # a later call may change it
        if len(values) < len(pins) and not (node.arguments and all(each.name for each in node.arguments)):
            message = f"{node.callee.name} needs {len(pins)} argument{'s' * (len(pins) != 1)}"
            raise self.mistake(codes.BAD_CALL, message, node.at, f"They are: {', '.join(pins)}.")
        context = Context(node.callee.name.upper(), self, partial(self.compiler.call_helper, self))
        try:
            result = function.lower(context, *(values.get(pin) or self._left_out(pin, values) for pin in pins))
        except Mismatch as error:
            raise self.placed(error, node.at) from None
        self.size += 1
        self.steps += 1
        if "OUT" in given:
            result = self.fixed(result)
            self.deliver(given["OUT"], result)
        return result, ir.op("not", context.failed)

    def _left_out(self, pin: str, others: dict[str, Value]) -> Value:
        """A call with names may leave an input out, which is then zero."""
        sibling = next((value.type for name, value in others.items() if name[:2] == "IN"), ANY_INT)
        is_plain_number = pin[:2] not in ("IN", "MN", "MX") or (isinstance(sibling, Scalar) and sibling.is_number)
        datatype = ANY_INT if is_plain_number else sibling
        return Value(datatype, self.nothing(datatype))

    def library_function(self, name: str) -> BlockType | None:
        block = blocks.find_block(name, self.dialect)
        return block if block and block.is_function and has_scalar_pins(block) else None

    def library_call(self, node: ast.Call, block: BlockType) -> Value | None:
        return self.with_enable(node, partial(self._library, node, block))

    def _library(self, node: ast.Call, block: BlockType, arguments: list[ast.Argument]) -> tuple[Value, ir.Expr]:
        inputs, outputs = ([pin.name.upper() for pin in pins] for pins in (block.inputs, block.outputs))
        given = self.matched(node, arguments, inputs)
        self._check_pins(node, given, inputs, outputs)
        values = {name.lower(): self.expression(each.value) for name, each in given.items() if not each.is_output}
        try:
            settled = block.specialize({name: _pin_type(value) for name, value in values.items()})
            operands = {
                port.name: _operand(coerce(values[port.name], types.ELEMENTARY[port.type.name]))
                for port in settled.inputs
                if port.name in values
            }
        except BlockError as error:
            raise self.mistake(codes.BAD_CALL, str(error), node.at, "See the block reference.") from None
        except Mismatch as error:
            raise self.placed(error, node.at) from None
        doubtful = settled.doubtful_outputs([name for name, each in operands.items() if each.quality], {})
        places = {port.name: self._output_place(port.type, port.name in doubtful) for port in settled.outputs}
        self.code += settled.emit(
            operands,
            {name: blocks.Place(at.offset, at.quality.offset if at.quality else None) for name, at in places.items()},
        )
        self.size += 10
        self.steps += 10
        results = {name: self.fixed(self.read(place).worsened(place.quality or GOOD)) for name, place in places.items()}
        for name, argument in given.items():
            if argument.is_output:
                self.deliver(argument, results[name.lower()])
        return results.get("out") or next(iter(results.values())), ir.TRUE

    def _output_place(self, datatype: datatypes.DataType, doubtful: bool) -> Place:
        place = self.scratch(types.ELEMENTARY[datatype.name])
        place.quality = ir.Load(QUALITY, self.storage.scratch(types.BYTE)) if doubtful else None
        return place


def _is(argument: ast.Argument, name: str) -> bool:
    return argument.name is not None and argument.name.upper() == name


def _pin_type(value: Value) -> datatypes.DataType | Untyped:
    if not isinstance(value.type, Scalar):
        raise Mismatch(f"this function cannot take {value.type.name}")
    return Untyped(value.type is ANY_REAL) if value.type in (ANY_INT, ANY_REAL) else value.type.data


def _operand(value: Value) -> Operand:
    assert isinstance(value.type, Scalar)
    return Operand(cast(value.expr, value.type.data), None if value.quality is GOOD else value.quality)
