"""Drops temporaries that nothing reads, which a block would otherwise pay for in every instance's compile."""

from __future__ import annotations

from collections.abc import Sequence

from plc.ir.nodes import Assign, Call, Copy, Expr, If, Load, Loop, Op, Scope, Statement, Store, Var


def without_dead_code(body: Sequence[Statement]) -> list[Statement]:
    read: set[Var] = set()
    kept = []
    for statement in reversed(body):
        if not isinstance(statement, Assign) or statement.target.mutable or statement.target in read:
            kept.append(statement)
            _note_reads(statement, read)
    return kept[::-1]


def variables_read(body: Sequence[Statement]) -> set[Var]:
    read: set[Var] = set()
    for statement in body:
        _note_reads(statement, read)
    return read


def _note_reads(node: Statement | Expr, read: set[Var]) -> None:
    children: Sequence[Statement | Expr] = ()
    match node:
        case Var():
            read.add(node)
        case Load(base=base) if base is not None:
            children = [base]
        case Op(args=args) | Call(args=args):
            children = args
        case Assign(value=value):
            children = [value]
        case Store(target, value):
            children = [target, value]
        case Copy(destination, source):
            children = [destination, source]
        case If(condition, then, otherwise):
            children = [condition, *then, *otherwise]
        case Scope(body=body) | Loop(body=body):
            children = body
    for child in children:
        _note_reads(child, read)
