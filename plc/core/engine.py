"""A program together with its machine code."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from plc.backend.llvm.machine_code import compile_object
from plc.backend.llvm.native import NativeCode
from plc.core.machine import Code, Machine
from plc.core.state import initial_memory
from plc.ir.assembly import Build
from plc.ir.interpreter import Interpreter


class Engine:
    """Any number of machines can share one. With `interpreted`, they run on the IR interpreter."""

    def __init__(self, build: Build, interpreted: bool = False) -> None:
        self.build, self.program, self._interpreted = build, build.program, interpreted

    @cached_property
    def code(self) -> Code:
        return Interpreter(self.build.body) if self._interpreted else NativeCode(compile_object(self.build))

    @cached_property
    def forcing_code(self) -> Code:
        return self.code if self._interpreted else NativeCode(compile_object(self.build, forcing=True))

    def machine(self, seed: int) -> Machine:
        program = self.program
        machine = Machine(program.interface, initial_memory(program, seed), self.code, program.loops, program.signals)
        machine.forcing_code = _ForcingCodeOnDemand(self)
        return machine


class _ForcingCodeOnDemand:
    """Most runs force nothing, so they should not wait for a second compile."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def bind(self, memory: bytearray, overlay: bytearray | None = None) -> Callable[[int], int]:
        return self._engine.forcing_code.bind(memory, overlay)
