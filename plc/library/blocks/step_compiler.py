"""Turns the Python of a block's step into IR. Both arms of an `if` are worked out and one is selected, so that a
scan has few branches to mispredict and takes the same time whatever its inputs are."""

from __future__ import annotations

import ast
import inspect
import linecache
import operator
from collections.abc import Callable
from functools import cache, reduce
from itertools import takewhile
from typing import Any

from plc import ir
from plc.ir.operations import SHIFTS
from plc.library.blocks.api import CALENDAR_OFFSET
from plc.library.blocks.define import Intrinsic
from plc.library.blocks.symbols import Array, Symbol, as_type, choose, quality_of, unify, within
from plc.library.values import GOOD, QUALITY
from plc.model.datatypes import BOOL, DINT, DataType

_LONGEST_UNROLLED = 32
_OPERATORS: dict[type, tuple[str, Callable[..., Any]]] = {
    ast.Add: ("add", operator.add),
    ast.Sub: ("sub", operator.sub),
    ast.Mult: ("mul", operator.mul),
    ast.Div: ("div", operator.truediv),
    ast.FloorDiv: ("div", operator.floordiv),
    ast.Mod: ("mod", operator.mod),
    ast.BitAnd: ("and", operator.and_),
    ast.BitOr: ("or", operator.or_),
    ast.BitXor: ("xor", operator.xor),
    ast.LShift: ("shl", operator.lshift),
    ast.RShift: ("shr", operator.rshift),
    ast.And: ("and", operator.and_),
    ast.Or: ("or", operator.or_),
    ast.Eq: ("eq", operator.eq),
    ast.NotEq: ("ne", operator.ne),
    ast.Lt: ("lt", operator.lt),
    ast.LtE: ("le", operator.le),
    ast.Gt: ("gt", operator.gt),
    ast.GtE: ("ge", operator.ge),
    ast.Not: ("not", operator.not_),
    ast.Invert: ("not", operator.invert),
    ast.USub: ("neg", operator.neg),
}


def source_of(function: Callable[..., Any]) -> str:
    """It goes by the indentation. `inspect.getsource` takes longer than all the rest of lowering a step."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)[code.co_firstlineno - 1 :]
    margin = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
    head = next(number for number, line in enumerate(lines, 1) if line.startswith(f"{margin}def "))
    body = takewhile(lambda line: line.isspace() or line.startswith((f"{margin} ", f"{margin})")), lines[head:])
    return "".join(line.removeprefix(margin) for line in (*lines[:head], *body))


@cache
def _parse(function: Callable[..., Any]) -> ast.FunctionDef:
    definition = ast.parse(source_of(function)).body[0]
    assert isinstance(definition, ast.FunctionDef)
    return definition


class Numbered(list[str]):
    """The names of a block's numbered outputs."""


class Lowering:
    """`values` holds the locals, the pins as `.name` and the qualities that the step has set as `?name`."""

    def __init__(self, definition: type, values: dict[str, Any], has_numbered_pins: bool = False) -> None:
        self.definition = definition
        self.values = values
        self._unrolls_all = has_numbered_pins  # a loop in the scan cannot index them
        self.code: list[ir.Statement] = []
        self.path: ir.Expr = ir.TRUE  # the condition under which the current line runs
        self.doubtful_arrays: dict[str, bool] = {}  # those whose quality the step has set
        self._globals: dict[str, Any] = {}

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        """A function may return only in its last line."""
        tree, outer_globals = _parse(function), self._globals
        outer = {name: self.values.pop(name) for name in list(self.values) if name[0] not in ".?"}
        names = [arg.arg for arg in tree.args.args if arg.arg != "self"]
        self.values.update(zip(names, args, strict=True))
        self._globals = function.__globals__
        last = tree.body[-1]
        returned = last.value if isinstance(last, ast.Return) else None
        self._body(tree.body[:-1] if returned else tree.body)
        result = self._value(returned) if returned else None
        self.values = {name: value for name, value in self.values.items() if name[0] in ".?"} | outer
        self._globals = outer_globals
        return result

    def settled(self, value: Any) -> Any:
        if not isinstance(value, Symbol):
            return value
        return Symbol(ir.let(self.code, value.expr), ir.let(self.code, value.quality))

    def _body(self, body: list[ast.stmt]) -> None:
        for statement in body:
            match statement:
                case ast.Assign([target], value):
                    self._assign(target, self._value(value))
                case ast.AugAssign(target, operation, value):
                    self._assign(target, self._apply(operation, self._value(target), self._value(value)))
                case ast.If(test, then, otherwise):
                    self._branch(self._value(test), then, otherwise)
                case ast.For(ast.Name(name), items, inner):
                    self._loop(name, self._value(items), inner)
                case ast.Expr(value):
                    self._value(value)
                case _:
                    raise SyntaxError(f"a step cannot hold: {ast.unparse(statement)}")

    def _target(self, target: ast.expr) -> str | tuple[Array, Any]:
        match target:
            case ast.Name(name):
                return name
            case ast.Attribute(ast.Name("self"), name):
                return "." + name.rstrip("_")
            case ast.Subscript(whole, index):
                items, position = self._value(whole), self._value(index)
                return items[position] if isinstance(items, Numbered) else (items, position)
        raise SyntaxError(f"a step cannot assign to {ast.unparse(target)}")

    def _assign(self, target: ast.expr, value: Any) -> None:
        where = self._target(target)
        if isinstance(where, tuple):
            array, index = where
            self._store(array, index, array.place, as_type(value, array.type.element))
        elif where[0] == ".":
            self.values[where] = self.settled(Symbol(as_type(value, self.values[where].expr.type)))
        else:
            self.values[where] = self.settled(value)

    def _store(self, array: Array, index: Any, place_of: Callable[[ir.Expr], ir.Load | None], value: ir.Expr) -> None:
        position, inside = self._position(array, index)
        place, condition = place_of(position), ir.op("and", self.path, inside)
        if place is not None:
            store = ir.Store(place, value)
            always = isinstance(condition, ir.Const) and condition.value
            self.code.append(store if always else ir.If(condition, [store]))

    def _position(self, array: Array, index: Any) -> tuple[ir.Expr, ir.Expr]:
        """An index that is safe to use, and whether it is the one that was asked for."""
        asked = index.expr if isinstance(index, Symbol) else ir.Const(DINT, index)
        inside = ir.let(self.code, within(asked, len(array)))
        return ir.let(self.code, ir.select(inside, ir.convert(asked, DINT), ir.Const(DINT, 0))), inside

    def _branch(self, test: Any, then: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        condition = ir.let(self.code, as_type(test, BOOL))
        if isinstance(condition, ir.Const):
            self._body(then if condition.value else otherwise)
            return
        before, path, arms = self.values, self.path, []
        for holds, body in ((condition, then), (ir.op("not", condition), otherwise)):
            self.values, self.path = dict(before), ir.op("and", path, holds)
            self._body(body)
            arms.append(self.values)
        self.values, self.path = arms[1] | arms[0], path
        for name in self.values:
            if_true, if_false = (arm.get(name, Symbol(GOOD) if name[0] == "?" else self.values[name]) for arm in arms)
            if if_true is not if_false:
                self.values[name] = self.settled(choose(condition, if_true, if_false))

    def _loop(self, name: str, items: Any, body: list[ast.stmt]) -> None:
        def one_pass(position: Any) -> None:
            counts = isinstance(items, range) and isinstance(position, Symbol)
            self.values[name] = position if counts else self._item(items, position)
            self._body(body)

        if self._unrolls_all or len(items) <= _LONGEST_UNROLLED:
            for position in range(len(items)):
                one_pass(position)
            return
        assert isinstance(items, Array) or items == range(len(items))
        stored = (node for line in body for node in ast.walk(line) if isinstance(getattr(node, "ctx", 0), ast.Store))
        names = dict.fromkeys(self._target(node) for node in stored if isinstance(node, ast.Name | ast.Attribute))
        carried = {
            str(key): ir.Var(self.values[str(key)].expr.type, mutable=True) for key in names if key in self.values
        }

        def save() -> None:
            self.code += [ir.Assign(cell, as_type(self.values[key], cell.type)) for key, cell in carried.items()]

        def load() -> None:
            self.values.update({key: self.settled(Symbol(cell)) for key, cell in carried.items()})

        def lowered(index: ir.Expr) -> list[ir.Statement]:
            outer, values = self.code, self.values
            self.code, self.values = [], dict(values)
            load()
            one_pass(Symbol(index))
            save()
            inner, self.code, self.values = self.code, outer, values
            return inner

        save()
        loop = ir.count_to(len(items), lowered)
        self.code.append(loop)
        load()

    def _item(self, items: Any, index: Any) -> Any:
        """An index out of range gives 0."""
        if isinstance(items, Array):
            position, inside = self._position(items, index)
            element = Symbol(items.place(position), items.quality_place(position) or GOOD)
            return self.settled(choose(inside, element, 0))
        if not isinstance(index, Symbol):
            return items[index]
        chosen: Any = 0
        for number, item in enumerate(items[: index.expr.type.maximum + 1]):
            chosen = self.settled(choose(ir.op("eq", *unify(index, number)), item, chosen))
        return chosen

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.values[name] if name in self.values else self._global(name)
            case ast.Attribute(ast.Name("self"), name):
                key = "." + name.rstrip("_")
                return self.values[key] if key in self.values else getattr(self.definition, name)
            case ast.Attribute(owner, name):
                return getattr(self._value(owner), name)
            case ast.Subscript(whole, index):
                return self._item(self._value(whole), self._value(index))
            case ast.UnaryOp(operation, operand):
                return self._apply(operation, self._value(operand))
            case ast.BinOp(left, operation, right):
                return self._apply(operation, self._value(left), self._value(right))
            case ast.BoolOp(operation, operands):
                return reduce(lambda left, right: self._apply(operation, left, right), map(self._value, operands))
            case ast.Compare(first, operations, others):
                values = [self._value(operand) for operand in (first, *others)]
                links = map(self._apply, operations, values, values[1:])
                return reduce(lambda left, right: self._apply(ast.And(), left, right), links)
            case ast.IfExp(test, if_true, if_false):
                condition = as_type(self._value(test), BOOL)
                if isinstance(condition, ir.Const):
                    return self._value(if_true if condition.value else if_false)
                return choose(ir.let(self.code, condition), self._value(if_true), self._value(if_false))
            case ast.Call(ast.Name("set_quality"), [target, value]):
                return self._set_quality(target, as_type(self._value(value), QUALITY))
            case ast.Call(callee, args):
                return self._call(self._value(callee), [self._value(arg) for arg in args])
        raise SyntaxError(f"a step cannot hold: {ast.unparse(node)}")

    def _global(self, name: str) -> Any:
        return self._globals[name] if name in self._globals else self._globals["__builtins__"][name]

    def _apply(self, operation: ast.AST, *args: Any) -> Any:
        name, plain = _OPERATORS[type(operation)]
        return self._operate(name, *args) if any(isinstance(arg, Symbol) for arg in args) else plain(*args)

    def _operate(self, name: str, first: Any, *rest: Any) -> Symbol:
        if name in SHIFTS:
            count = rest[0].expr if isinstance(rest[0], Symbol) else ir.Const(DINT, rest[0])
            return Symbol(ir.op(name, first.expr, count))
        return Symbol(ir.op(name, *(unify(first, *rest) if rest else (first.expr,))))

    def _set_quality(self, target: ast.expr, quality: ir.Expr) -> None:
        where = self._target(target)
        if isinstance(where, tuple):
            array, index = where
            doubtful = not isinstance(quality, ir.Const) or quality.value != 0
            self.doubtful_arrays[array.name] = self.doubtful_arrays.get(array.name, False) or doubtful
            self._store(array, index, array.quality_place, quality)
        else:
            self.values["?" + where[1:]] = self.settled(Symbol(quality))

    def _call(self, function: Any, args: list[Any]) -> Any:
        if inspect.isfunction(function):
            return self.run(function, *map(self.settled, args))
        if function in (min, max, abs) and any(isinstance(arg, Symbol) for arg in args):
            return self._operate(function.__name__, *args)
        if not isinstance(function, Intrinsic):
            return function(*args)
        match function.name, args:
            case "now", []:
                return Symbol(ir.NOW)
            case "calendar", []:
                return Symbol(ir.op("add", ir.NOW, self.values["." + CALENDAR_OFFSET]))
            case "cycle", []:
                return Symbol(ir.CYCLE)
            case "convert", [value, DataType() as datatype]:
                return Symbol(as_type(value, datatype))
            case "type_of", [value]:
                return value.type.element if isinstance(value, Array) else value.expr.type
            case "quality", [value]:
                return Symbol(quality_of(value))
        return self._operate(*args)
