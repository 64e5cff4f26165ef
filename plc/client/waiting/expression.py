"""A condition that is written in Structured Text, as a check is."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from plc import ir
from plc.backend.llvm.machine_code import compile_text
from plc.backend.llvm.module import llvm_text
from plc.backend.llvm.native import NativeCode
from plc.client.local_target import LocalTarget
from plc.client.target import Target
from plc.core.change_log import spans_of
from plc.core.watch import Judge
from plc.frontend.checks.conditions import BadCondition, condition
from plc.frontend.checks.names import Names
from plc.ir.interpreter import Interpreter
from plc.model.datatypes import TIME
from plc.model.diagnostics import PlcError
from plc.model.program import Header
from plc.support.stack import deep_stack

_CALLS_BEFORE_COMPILING = 200  # the interpreter makes so many in the time of a compile


class Expression:
    """Calling it copies what it reads into a memory of its own, and works out its value there."""

    def __init__(self, text: str, target: Target) -> None:
        self._target, self._memory = target, bytearray(target.program.memory)
        try:
            compiled = condition(Names(target.program, ""), text, self._memory)
        except BadCondition as error:
            raise PlcError(error.worded_for("condition")) from None
        self.signals, self._quality_reads = compiled.reads, compiled.quality_reads
        self._code = [ir.Scope(ir.Label(), [*compiled.code, ir.If(compiled.value, [ir.Fail(1)])])]
        self.spans = [span for signal in self.signals for span in spans_of(signal)]
        if any(load.base is None and load.offset < Header.SIZE for load in _loads(self._code)):
            if not isinstance(target, LocalTarget):
                raise target.cannot("read the clock in a condition")
            offset = target.program.interface.calendar_offset
            self.spans += [range(Header.SIZE), *([] if offset is None else [range(offset, offset + TIME.size)])]
        self._calls, self._run = 0, Interpreter(self._code).bind(self._memory)
        self.judge: Judge | None = None

    def __call__(self) -> bool:
        target, memory = self._target, self._memory
        if isinstance(target, LocalTarget):
            shown = target.shown_memory()
            for span in self.spans:
                memory[span.start : span.stop] = shown[span.start : span.stop]
        else:
            self._fetch()
        if self.judge:
            return bool(self._run(1))
        self._calls += 1
        with deep_stack():
            if self._calls >= _CALLS_BEFORE_COMPILING:
                self.judge = Judge(NativeCode(compile_text(llvm_text(self._code))), memory)
                self._run = self.judge.code.bind(memory)
            return bool(self._run(1))

    def _fetch(self) -> None:
        for signal in self.signals:
            self._memory[signal.offset : signal.offset + signal.type.size] = signal.type.pack(self._target.read(signal))
        for signal in self._quality_reads:
            for element in signal.elements():
                if element.quality_offset is not None:
                    self._memory[element.quality_offset] = self._target.quality(element)


def _loads(code: object) -> Iterator[ir.Load]:
    waiting: list[object] = [code]
    seen = set()
    while waiting:
        if id(node := waiting.pop()) not in seen:
            seen.add(id(node))
            if isinstance(node, ir.Load):
                yield node
            if isinstance(node, list | tuple):
                waiting += node
            elif is_dataclass(node):
                waiting += (getattr(node, field.name) for field in fields(node))
