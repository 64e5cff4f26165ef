"""Builds expressions, checking their types and folding what is constant."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from plc.ir.nodes import Assign, Const, Exit, Expr, If, Label, Load, Loop, Op, Scope, Statement, Var
from plc.ir.operations import COMPARISONS, NAMES, SHIFTS, evaluate
from plc.model.datatypes import BOOL, DINT, TIME, DataType, Kind, Value
from plc.model.program import Header

TRUE = Const(BOOL, True)
FALSE = Const(BOOL, False)
NOW = Load(TIME, Header.TIME)
CYCLE = Load(TIME, Header.CYCLE)


def const(datatype: DataType, value: Value) -> Const:
    return Const(datatype, datatype.wrap(value))


def address(offset: int, base: Expr | None = None) -> Expr:
    """The DINT that `Copy` and a routine's address parameter take."""
    return Const(DINT, offset) if base is None else op("add", base, Const(DINT, offset))


def op(name: str, *args: Expr) -> Expr:
    """Both sides have the same type, but for the count of a shift."""
    first = args[0].type
    if name not in NAMES or (len(args) == 2 and name not in SHIFTS and args[1].type.name != first.name):
        raise TypeError(f"no operation {name}({', '.join(str(arg.type) for arg in args)})")
    return fold(BOOL if name in COMPARISONS else first, name, args)


def select(condition: Expr, if_true: Expr, if_false: Expr) -> Expr:
    if condition.type.kind is not Kind.BOOL or if_true.type.name != if_false.type.name:
        raise TypeError(f"no operation select({condition.type}, {if_true.type}, {if_false.type})")
    if type(condition) is Const:
        return if_true if condition.value else if_false
    return fold(if_true.type, "select", (condition, if_true, if_false))


def convert(value: Expr, target: DataType) -> Expr:
    return value if value.type.name == target.name else fold(target, "convert", (value,))


def bitcast(value: Expr, target: DataType) -> Expr:
    return fold(target, "bitcast", (value,))


def fold(result: DataType, name: str, args: tuple[Expr, ...]) -> Expr:
    constants = [arg.value for arg in args if type(arg) is Const]
    if len(constants) == len(args):
        return Const(result, evaluate(name, result, args[0].type, constants))
    if name == "select":
        return _fold_select(result, *args)
    if constants and result.kind is not Kind.REAL and name in ("and", "or", "xor", "add", "mul"):
        known, other = args if type(args[0]) is Const else args[::-1]
        if constants[0] == 0:
            return known if name in ("and", "mul") else other
        if result.kind is Kind.BOOL:
            return other if name == "and" else known if name == "or" else Op(BOOL, "not", (other,))
    return Op(result, name, args)


def _fold_select(result: DataType, condition: Expr, if_true: Expr, if_false: Expr) -> Expr:
    if if_true is if_false:
        return if_true
    if type(if_true) is Const and type(if_false) is Const and repr(if_true.value) == repr(if_false.value):
        return if_true
    if result.kind is Kind.BOOL and type(if_true) is Const:
        return op("or", condition, if_false) if if_true.value else op("and", op("not", condition), if_false)
    if result.kind is Kind.BOOL and type(if_false) is Const:
        return op("or", op("not", condition), if_true) if if_false.value else op("and", condition, if_true)
    return Op(result, "select", (condition, if_true, if_false))


def let(code: list[Statement], value: Expr) -> Expr:
    """Evaluates `value` here, once."""
    if type(value) is Const or (type(value) is Var and not value.mutable):
        return value
    variable = Var(value.type)
    code.append(Assign(variable, value))
    return variable


def count_to(limit: int, body: Callable[[Expr], Sequence[Statement]]) -> Scope:
    """A loop whose DINT index runs from 0 to `limit` - 1."""
    counter, done = Var(DINT, mutable=True), Label()
    one_pass: list[Statement] = []
    index = let(one_pass, counter)
    one_pass += [
        If(op("ge", index, Const(DINT, limit)), [Exit(done)]),
        *body(index),
        Assign(counter, op("add", index, Const(DINT, 1))),
    ]
    return Scope(done, [Assign(counter, Const(DINT, 0)), Loop(one_pass, most=limit + 1)])


def counted(statement: Statement) -> tuple[Var, int, Sequence[Statement]] | None:
    """The index, the limit and the body of a loop that has the shape which `count_to` gives."""
    match statement:
        case Scope(done, [Assign(counter, Const(_, 0)), Loop([Assign(index, current), test, *body, last], fault=0)]):
            match test, last:
                case (
                    If(Op(_, "ge", (tested, Const(_, limit))), [Exit(label)], []),
                    Assign(target, Op(_, "add", (previous, Const(_, 1)))),
                ) if counter is current is target and index is tested is previous and label is done and limit > 0:
                    return index, limit, body
    return None
