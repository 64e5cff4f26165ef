"""Lowers statements that jump among one another."""

from __future__ import annotations

from collections.abc import Callable

from plc import ir
from plc.frontend.iec.lower.arguments import Expressions
from plc.frontend.iec.lower.jumps import Jumps, Statements
from plc.frontend.iec.typed import tree
from plc.library import types
from plc.library.values import Value
from plc.model.datatypes import DINT
from plc.model.lazy_dataclasses import dataclass

_MOST_ATTEMPTS = 4


@dataclass
class Flows:
    """Each block runs if its number is at least the one in `resume`. A jump back starts the row of blocks again."""

    expressions: Expressions
    jumps: Jumps
    statements: Statements

    def flow(self, node: tree.Flow) -> None:
        emitter = self.expressions.emitter
        back = [each.branch for at, each in enumerate(node.blocks) if each.branch and each.branch.block <= at]
        before = (len(emitter.code), emitter.size, emitter.steps)
        # A pass may read what the one before made doubtful, so an outermost loop that adds doubts is lowered again.
        for _ in range(_MOST_ATTEMPTS if back and "EXIT" not in self.jumps.targets else 1):
            doubts, (start, emitter.size, emitter.steps) = len(emitter.doubts), before
            del emitter.code[start:]
            resume = emitter.cell(types.DINT)
            emitter.code.append(ir.Store(resume, ir.Const(DINT, 0)))
            with emitter.guarding() as depend_on:
                if back:
                    self._loop(node, back[-1], resume, depend_on)
                else:
                    self._blocks(node, resume, ir.Label(), depend_on)
            if len(emitter.doubts) == doubts:
                break

    def _loop(self, node: tree.Flow, last: tree.Branch, resume: ir.Load, depend_on: Callable[[Value], ir.Expr]) -> None:
        emitter, again = self.expressions.emitter, ir.Label()
        steps = emitter.steps
        with self.jumps.scope("EXIT") as done:
            with emitter.nested() as blocks:
                self._blocks(node, resume, again, depend_on)
            one_pass: list[ir.Statement] = [ir.Scope(again, [*blocks, ir.Exit(done)])]
            emitter.code.append(self.jumps.budgeted("jump", last.source.at, one_pass, emitter.steps - steps))

    def _blocks(self, node: tree.Flow, resume: ir.Load, again: ir.Label, depend_on: Callable[[Value], ir.Expr]) -> None:
        emitter = self.expressions.emitter
        for number, block in enumerate(node.blocks):
            emitter.size += 2
            emitter.steps += 1
            with emitter.only_if(ir.op("le", resume, ir.Const(DINT, number))):
                self.statements(block.statements)
                if (branch := block.branch) is None:
                    continue
                first = len(emitter.code)
                taken = depend_on(self.expressions.value(branch.condition)) if branch.condition else ir.TRUE
                with emitter.only_if(taken):
                    emitter.code.append(ir.Store(resume, ir.Const(DINT, branch.block)))
                    emitter.code += [ir.Exit(again)] if branch.block <= number else []
                ir.note_source(emitter.code[first:], emitter.site.span(branch.source.at, branch.source.end))
