"""Finds what a call calls, and checks the EN and ENO of a function."""

from __future__ import annotations

from dataclasses import replace

from plc.frontend.iec import codes
from plc.frontend.iec.check.arguments import Expressions, delivery
from plc.frontend.iec.check.foreign import missing, standard_name
from plc.frontend.iec.check.library_calls import library_call, standard_call
from plc.frontend.iec.check.library_records import has_scalar_pins
from plc.frontend.iec.check.pou_calls import instance_call, user_call
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Record
from plc.library import types
from plc.library.blocks import BlockType, StandardFunction, block_names, find_block, find_function, function_names
from plc.library.blocks.date_parts import CONCAT_DATE, CONCAT_DT, CONCAT_TOD
from plc.library.blocks.strings import CONCAT
from plc.library.types import Type
from plc.library.values import stand_in
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake

# An instance, a user's function, a standard function, or another function of the library.
Callee = tree.Path | Record | type[StandardFunction] | BlockType


@dataclass
class CallChecker:
    checker: Expressions

    def callee(self, node: ast.Call) -> Callee:
        scope, name = self.checker.scope, node.callee
        if not name.steps:
            scope.refuse_extra(scope.record, name.name, node.at)
        path = self.checker.paths.find(name)
        if path is not None and isinstance(path.type, Record) and path.type.kind != "STRUCT":
            return path
        if name.steps:
            if path is None and (function := find_function(standard_name(_dotted(name)), scope.catalog.dialect)):
                return function
            raise self._not_callable(node, path)
        entry = scope.index.pous.get(name.name.casefold())
        is_own = entry is not None and entry.node.kind == "FUNCTION"
        scope.catalog.origins.note("function", name.name, is_own)
        if entry is not None and is_own:
            return scope.catalog.record(entry, scope.site, node.at)
        if function := find_function(name.name.upper(), scope.catalog.dialect):
            return _as_called(function, node)
        block = find_block(name.name, scope.catalog.dialect)
        if block and block.is_function and has_scalar_pins(block):
            return block
        raise self._not_callable(node, path)

    def call(self, node: ast.Call, wanted: Type | None = None) -> tree.FunctionCall | tree.InstanceCall:
        checker, scope, name = self.checker, self.checker.scope, node.callee
        if scope.check_body is None and (
            name.name.casefold() in scope.index.pous
            or name.steps
            or not find_function(name.name.upper(), scope.catalog.dialect)
        ):
            raise scope.not_constant(node)
        callee = self.callee(node)
        if isinstance(callee, tree.Path):
            return instance_call(checker, node, callee)
        pins = (callee.enable.name, callee.enable_out.name) if isinstance(callee, Record) else ("EN", "ENO")
        enable, done = _argument(node, pins[0], is_output=False), _argument(node, pins[1], is_output=True)
        condition = checker.typed(enable.value, types.BOOL) if enable else None
        call = self._function_call(node, callee, wanted, {enable, done})
        call.enable, call.enable_out = condition, delivery(checker, done, stand_in(types.BOOL)) if done else None
        if condition is not None:
            call.known = None
        return call

    def _function_call(
        self,
        node: ast.Call,
        callee: Record | type[StandardFunction] | BlockType,
        wanted: Type | None,
        taken: set[ast.Argument | None],
    ) -> tree.FunctionCall:
        has_names = bool(node.arguments) and all(each.name for each in node.arguments)
        if taken != {None}:
            node = replace(node, arguments=[each for each in node.arguments if each not in taken])
        if isinstance(callee, Record):
            return user_call(self.checker, node, callee, has_names)
        if isinstance(callee, BlockType):
            return library_call(self.checker, node, callee)
        return standard_call(self.checker, node, callee, wanted, has_names)

    def _not_callable(self, node: ast.Call, path: tree.Path | None) -> Mistake:
        scope, name = self.checker.scope, _dotted(node.callee)
        if path is not None:
            return scope.mistake(codes.BAD_CALL, f"'{name}' is {path.type.name}, which cannot be called", node.at)
        if name.casefold() in scope.index.pous or scope.catalog.library_block(name.upper()):
            hint = f"Declare 'my_{name} : {name};' and call my_{name}."
            return scope.mistake(codes.BAD_CALL, f"{name} is a function block, and needs an instance", node.at, hint)
        pous = (entry.node.name for entry in scope.index.pous.values())
        return missing(
            scope.site, "function", name, node.at, [*scope.own_names(), *pous, *function_names(), *block_names()]
        )


def _as_called(function: type[StandardFunction], node: ast.Call) -> type[StandardFunction]:
    """With two inputs, CONCAT_DT is CONCAT with a type in its name, and not the third edition's function."""
    pins = [(each.name or "IN1").upper() for each in node.arguments if not each.is_output]
    is_plain = set(pins) <= {"EN", "IN1", "IN2"} and len([pin for pin in pins if pin != "EN"]) == 2
    return CONCAT if is_plain and function in (CONCAT_DATE, CONCAT_TOD, CONCAT_DT) else function


def _argument(node: ast.Call, pin: str, is_output: bool) -> ast.Argument | None:
    named = (each for each in node.arguments if each.name and each.name.upper() == pin)
    return next((each for each in named if each.is_output == is_output), None)


def _dotted(callee: ast.Variable) -> str:
    return ".".join([callee.name, *(step.name for step in callee.steps if isinstance(step, ast.Member))])
