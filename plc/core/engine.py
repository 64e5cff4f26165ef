"""A program together with its machine code."""

from __future__ import annotations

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
        return Machine(self.program.interface, initial_memory(self.program, seed), self.code, self.program.loops)
