"""Turns a program's IR into straight-line Python, the peer that the native code is timed against.

So that the comparison is fair, blocks are inlined, constants are folded, and memory is read through typed views.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence

from plc import ir
from plc.ir.build import fold
from plc.ir.operations import evaluate
from plc.model.datatypes import SCALARS, DataType, Kind

_SIGNS = {"add": "+", "sub": "-", "mul": "*", "and": "&", "or": "|", "xor": "^"}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_Bindings = dict[ir.Var, ir.Expr]


class GeneratedPython:
    """Has the interface of `plc.backend.llvm.native.NativeCode`, for diagrams: its only loops are those over arrays."""

    def __init__(self, body: Sequence[ir.Statement]) -> None:
        self._lines = ["def run(scans):", " for _ in range(scans):"]
        self._names: dict[ir.Var, str] = {}
        self._numbers = itertools.count()
        self._write(body, {}, 2)
        self._code = compile("\n".join([*self._lines, " return 0"]), "<generated>", "exec")

    def bind(self, memory: bytearray, overlay: bytearray | None = None) -> Callable[[int], int]:
        views = {f"{name}_at": memoryview(memory).cast(datatype.code) for name, datatype in SCALARS.items()}
        scope = {**SCALARS, **views, "memory": memory, "evaluate": evaluate, "inf": math.inf, "nan": math.nan}
        exec(self._code, scope)
        return scope["run"]

    def _write(self, body: Sequence[ir.Statement], bound: _Bindings, depth: int) -> None:
        def line(text: str) -> None:
            self._lines.append(" " * depth + text)

        def text(expr: ir.Expr) -> str:
            return self._text(_folded(expr, bound))

        def bind(variable: ir.Var, value: ir.Expr, into: _Bindings) -> None:
            value = _folded(value, bound)
            if variable.mutable or not (
                isinstance(value, ir.Const) or (isinstance(value, ir.Var) and not value.mutable)
            ):
                local = (
                    into[variable] if variable.mutable and variable in into else ir.Var(value.type, variable.mutable)
                )
                line(f"{self._text(local)} = {self._text(value)}")
                value = local
            into[variable] = value

        for statement in body:
            match statement:
                case ir.Assign(target, value):
                    bind(target, value, bound)
                case ir.Store(target, value):
                    line(f"{text(target)} = {text(value)}")
                case ir.Copy(target, source, size):
                    to, origin = text(target), text(source)
                    line(f"memory[{to}:{to} + {size}] = memory[{origin}:{origin} + {size}]")
                case ir.If(condition, then, otherwise) if not otherwise:
                    line(f"if {text(condition)}:")
                    self._write(then, bound, depth + 1)
                case ir.Scope(_, [*setup, ir.Loop(inner, 0)]):
                    self._write(setup, bound, depth)
                    line("while True:")
                    self._write(inner, bound, depth + 1)
                case ir.Scope(_, inner):  # a check's, which nothing leaves
                    self._write(inner, bound, depth)
                case ir.Exit():
                    line("break")
                case ir.Call(routine, args):
                    inner_bound: _Bindings = {}
                    for parameter, arg in zip(routine.parameters, args, strict=True):
                        bind(parameter, arg, inner_bound)
                    self._write(routine.body, inner_bound, depth)
                case _:
                    raise NotImplementedError(f"a diagram does not lower to {statement}")

    def _text(self, expr: ir.Expr) -> str:
        match expr:
            case ir.Const(_, value):
                return repr(value)
            case ir.Var():
                return self._names.setdefault(expr, f"v{next(self._numbers)}")
            case ir.Load(datatype, offset, None):
                return f"{datatype}_at[{offset // datatype.width}]"
            case ir.Load(datatype, offset, base):
                return f"{datatype}_at[({offset} + {self._text(base)}) // {datatype.width}]"
        return _operation(expr.name, expr.type, expr.args[0].type, [self._text(arg) for arg in expr.args])


def _folded(expr: ir.Expr, bound: _Bindings) -> ir.Expr:
    match expr:
        case ir.Var():
            return bound[expr]
        case ir.Op(datatype, name, args):
            return fold(datatype, name, tuple(_folded(arg, bound) for arg in args))
        case ir.Load(datatype, offset, base) if base is not None:
            base = _folded(base, bound)
            is_known = isinstance(base, ir.Const)
            return ir.Load(datatype, offset + base.value) if is_known else ir.Load(datatype, offset, base)
    return expr


def _operation(name: str, result: DataType, operand: DataType, args: list[str]) -> str:
    is_single = result.name == "REAL"
    if name in _COMPARISONS:
        return f"({args[0]} {_COMPARISONS[name]} {args[1]})"
    if name == "select":
        return f"({args[1]} if {args[0]} else {args[2]})"
    if result.kind is Kind.BOOL and name in ("not", "and", "or"):
        return f"(not {args[0]})" if name == "not" else f"({args[0]} {name} {args[1]})"
    if name in ("min", "max"):
        return f"{name}({args[0]}, {args[1]})"
    if name in _SIGNS and not is_single:
        plain = f"({args[0]} {_SIGNS[name]} {args[1]})"
        return _wrapped(plain, result) if name in ("add", "sub", "mul") else plain
    if name in ("div", "mod") and result.kind is Kind.UNSIGNED:
        return f"({args[0]} {'//' if name == 'div' else '%'} {args[1]} if {args[1]} else 0)"
    if name == "convert" and result.is_integer and operand.kind is not Kind.REAL:
        fits = result.minimum <= operand.minimum and operand.maximum <= result.maximum
        return args[0] if fits else _wrapped(args[0], result)
    return f"evaluate({name!r}, {result}, {operand}, ({', '.join(args)},))"


def _wrapped(text: str, datatype: DataType) -> str:
    if datatype.kind is Kind.REAL:
        return text
    mask, half = (1 << datatype.bits) - 1, -datatype.minimum
    return f"((({text} + {half}) & {mask}) - {half})" if half else f"({text} & {mask})"
