"""A program together with its machine code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from plc.backend.llvm.machine_code import compile_object
from plc.backend.llvm.native import NativeCode
from plc.core.machine import Code, Machine, Memory
from plc.core.page_tracker import PagePlan
from plc.core.state import initial_memory
from plc.core.system.machine import SystemMachine
from plc.core.system.members import MemberCodes
from plc.ir.assembly import Build
from plc.ir.system_build import SystemBuild
from plc.model.program import Interface
from plc.model.program.members import SystemInterface
from plc.support.stack import deep_stack

if TYPE_CHECKING:
    from plc.backend.idle.skipper import Skipper


class Engine:
    """Any number of machines can share one. With `interpreted`, they run on the IR interpreter."""

    def __init__(self, build: Build, interpreted: bool = False) -> None:
        self.build, self.program, self._interpreted = build, build.program, interpreted
        self.parts = [Engine(part, interpreted) for part in _pieces(build)] if isinstance(build, SystemBuild) else []

    @cached_property
    def code(self) -> Code:
        if self.parts:
            return joined_code(self.program.interface, [part.code for part in self.parts])
        return self._compiled(forcing=False)

    @cached_property
    def forcing_code(self) -> Code:
        if self.parts:
            return joined_code(self.program.interface, list(map(_ForcingCodeOnDemand, self.parts)), self.code)
        return self._compiled(forcing=True)

    def code_for(self, overlay: bytearray | None) -> Code:
        """A machine has an overlay while anything is forced."""
        return self.forcing_code if overlay else self.code

    @cached_property
    def skipper(self) -> Skipper:
        from plc.backend.idle.skipper import Skipper

        return Skipper(self.build.body)

    def _skipping_code(self) -> Code | None:
        """A system's own checks must see every scan."""
        if not self.parts:
            return _SkippingCode(self)
        return None if self.build.body else joined_code(self.program.interface, list(map(_SkippingCode, self.parts)))

    def _compiled(self, forcing: bool) -> Code:
        if self._interpreted:
            from plc.ir.interpreter import Interpreter

            return self.code if forcing else Interpreter(self.build.body)
        return NativeCode(compile_object(self.build, forcing))

    def machine(self, seed: int) -> Machine:
        return self.machine_with(initial_memory(self.program, seed))

    def machine_with(self, memory: bytes | bytearray) -> Machine:
        program = self.program
        machine = make_machine(program.interface, memory, self.code, program.loops, program.signals)
        machine.forcing_code, machine.skipping_code = _ForcingCodeOnDemand(self), self._skipping_code()
        return machine


class WrappedEngine(Engine):
    """It shares another's compiled code, and runs each project's through `wrap`."""

    def __init__(self, engine: Engine, wrap: Callable[[NativeCode], Code]) -> None:
        self.build, self.program, self._engine, self._wrap = engine.build, engine.program, engine, wrap
        self.parts = [WrappedEngine(part, wrap) for part in engine.parts if part.program is not engine.program]

    def _compiled(self, forcing: bool) -> Code:
        code = self._engine.forcing_code if forcing else self._engine.code
        assert isinstance(code, NativeCode)
        return self._wrap(code)

    def _skipping_code(self) -> None:
        """The wrappers look at every scan."""


def object_files(build: Build, forcing: bool = False) -> tuple[list[bytes], PagePlan | None]:
    """For the scan process. With a plan the code marks what it writes, and its machine must be given that plan."""
    pieces, plan = _pieces(build), None
    if any(piece.marks for piece in pieces):
        from plc.core.page_plan import plan_pages

        with deep_stack():
            pieces, plan = plan_pages(build.program, pieces)
    return [compile_object(piece, forcing) for piece in pieces], plan


def _pieces(build: Build) -> list[Build]:
    """A system has one for each of its projects, and then one for its own checks if it has any."""
    if not isinstance(build, SystemBuild):
        return [build]
    return [*build.parts, Build(build.program, build.body)] if build.body else build.parts


def joined_code(interface: Interface, parts: Sequence[Code], plain: Code | None = None) -> Code:
    """`plain` is given where the parts are forcing code."""
    if isinstance(interface, SystemInterface):
        return MemberCodes(interface, parts, plain if isinstance(plain, MemberCodes) else None)
    return parts[0]


def make_machine(
    interface: Interface,
    memory: bytes | bytearray,
    code: Code,
    loops: Sequence[str],
    layout: object = None,
    page_plan: PagePlan | None = None,
) -> Machine:
    if isinstance(interface, SystemInterface):
        return SystemMachine(interface, memory, code, layout, page_plan)
    return Machine(interface, memory, code, loops, layout, page_plan)


class _ForcingCodeOnDemand:
    """Most runs force nothing, so they should not wait for a second compile."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def bind(self, memory: Memory, overlay: bytearray | None = None) -> Callable[[int], int]:
        return self._engine.forcing_code.bind(memory, overlay)


class _SkippingCode:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def bind(self, memory: Memory, overlay: bytearray | None = None) -> Callable[[int], int]:
        run = self._engine.code_for(overlay).bind(memory, overlay)
        return self._engine.skipper.around(run, memory, overlay)
