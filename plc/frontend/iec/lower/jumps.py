"""Where EXIT, CONTINUE, RETURN and JMP go, and which runs of statements can be compiled apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import field

from plc import ir
from plc.frontend.iec.lower.emitter import Emitter
from plc.frontend.iec.typed import tree
from plc.library import types
from plc.model.datatypes import DINT
from plc.model.lazy_dataclasses import dataclass

# LLVM's time grows faster than a function's size, so longer runs of statements are compiled apart.
LONGEST_RUN = 500
_STEPS_A_PASS = 64  # a longer body spends the budget as several passes

Statements = Callable[[Sequence[tree.Statement]], None]  # lowers them


@dataclass
class _Parts:
    """A body that is cut at its labels. Each part runs if its number is at least the one in `resume`."""

    resume: ir.Load
    current: int = 0
    leave: ir.Label = field(default_factory=ir.Label)  # of the current part
    restart: ir.Label = field(default_factory=ir.Label)
    backward_at: int | None = None


class Jumps:
    def __init__(self, emitter: Emitter) -> None:
        self._emitter = emitter
        self.targets: dict[str, ir.Label] = {}  # where EXIT, CONTINUE and RETURN go
        self.taken: list[ir.Label] = []  # the jumps so far to scopes that are still open
        self._parts: _Parts | None = None

    @contextmanager
    def scope(self, keyword: str) -> Iterator[ir.Label]:
        """The statement `keyword` goes on after what is lowered in here."""
        outer, label, before = self.targets, ir.Label(), len(self.taken)
        self.targets = outer | {keyword: label}
        with self._emitter.nested() as inner:
            yield label
        self.targets = outer
        self.taken[before:] = {each for each in self.taken[before:] if each is not label}
        self._emitter.code.append(ir.Scope(label, inner))

    def leave(self, label: ir.Label) -> None:
        self._emitter.code.append(ir.Exit(label))
        self.taken.append(label)

    def apart(self, code: list[ir.Statement], size_before: int, is_part: bool = False) -> ir.Statement:
        """The call of a routine that holds the code. No jump may leave it."""
        emitter = self._emitter
        emitter.routines.count(emitter.size - size_before, emitter.site)
        emitter.size = size_before + 2
        parameters = [] if emitter.base is None else [emitter.base]
        return ir.Call(ir.Routine(emitter.site.owner, parameters, code, inline=False, is_part=is_part), parameters)

    def budgeted(self, keyword: str, at: int, one_pass: list[ir.Statement], steps: int) -> ir.Loop:
        emitter = self._emitter
        fault = emitter.storage.assembly.loop_fault(f"the {keyword} at {emitter.site.unit.locate(at)}")
        emitter.size += 4
        return ir.Loop(one_pass, fault, min(1 + steps // _STEPS_A_PASS, 2**40))

    def run_parts(self, bodies: list[list[tree.Statement]], statements: Statements) -> None:
        """A POU's whole body, which may have labels to jump to."""
        emitter = self._emitter
        if len(bodies) == 1:
            statements(bodies[0])
            return
        parts = self._parts = _Parts(emitter.cell(types.DINT))
        steps, code = emitter.steps, list[ir.Statement]()
        for number, body in enumerate(bodies):
            parts.current, parts.leave = number, ir.Label()
            with emitter.nested() as inner:
                statements(body)
            code.append(ir.If(ir.op("le", parts.resume, ir.Const(DINT, number)), [ir.Scope(parts.leave, inner)]))
        if parts.backward_at is not None:
            once = ir.Scope(parts.restart, [*code, ir.Exit(self.targets["RETURN"])])
            code = [self.budgeted("JMP", parts.backward_at, [once], emitter.steps - steps)]
        emitter.code += [ir.Store(parts.resume, ir.Const(DINT, 0)), *code]

    def jump(self, node: tree.Jump) -> None:
        parts = self._parts
        assert parts is not None
        self._emitter.code.append(ir.Store(parts.resume, ir.Const(DINT, node.part)))
        if node.part <= parts.current:
            parts.backward_at = node.source.at
        self.leave(parts.leave if node.part > parts.current else parts.restart)
