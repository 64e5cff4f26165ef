"""Writes the statements of the IR as one LLVM function, remembering what memory holds so that it is loaded once."""

from __future__ import annotations

import platform
from collections.abc import Iterable, Sequence

from plc import ir
from plc.backend.llvm.operations import Constants, Instructions, literal, llvm_type
from plc.backend.llvm.windows import Windows
from plc.ir.call_sites import call_sites
from plc.ir.lanes import Lanes
from plc.ir.repeats import Part, Step, Steps, program_steps, side_by_side
from plc.ir.resting import with_short_way
from plc.model.datatypes import DINT, LINT, DataType
from plc.model.program import Header

_SHORT_OFFSETS_PAY = platform.machine().lower() in ("x86_64", "amd64")
# A value stored longer ago than this is loaded again: keeping it in a register would push out another.
_LINES_A_VALUE_IS_KEPT = 100

_Address = tuple[str | None, int]  # a DINT value that is known only in the scan, plus a constant
_Known = dict[str | None, dict[int, tuple[str, str, int]]]  # by base and offset: a type, a value and its line
_Variables = dict[ir.Var, str | _Address]
_UNKNOWN = ("", "", 0)


class Module:
    def __init__(self, body: Sequence[ir.Statement], forced_size: int) -> None:
        self.forced_size = forced_size
        self._call_sites = call_sites(body)
        self._short_ways: dict[ir.Routine, Sequence[ir.Statement]] = {}
        self.declarations: set[str] = set()
        self.constants = Constants()
        self.functions: list[str] = []
        self.lanes: list[Lanes] = []  # their functions are written last, once all of them are known
        self.routines: dict[ir.Routine, tuple[str, bool]] = {}  # each function's name, and whether it can fault

    def steps(self, body: Sequence[ir.Statement]) -> Sequence[Step]:
        """Forcing changes what a store leaves behind, so its code keeps every statement."""
        return body if self.forced_size else side_by_side(body)

    def routine_steps(self, routine: ir.Routine) -> Sequence[Step]:
        return routine.body if self.forced_size else program_steps(routine.body)

    def is_inline(self, routine: ir.Routine) -> bool:
        """Written out at its only call, a routine's addresses become constants."""
        return routine.inline or self._call_sites.get(routine) == 1

    def inline_steps(self, routine: ir.Routine) -> Sequence[Step]:
        """A large program gets no short ways, whose branches would lengthen its compile by a tenth."""
        if not routine.parameters:
            return self.routine_steps(routine)
        if not routine.busy_flags or self.forced_size or not self._call_sites:
            return routine.body
        if routine not in self._short_ways:
            self._short_ways[routine] = with_short_way(routine)
        return self._short_ways[routine]


class Function(Instructions):
    def __init__(self, module: Module) -> None:
        super().__init__(module.declarations, module.constants)
        self.module = module
        self.can_fault = False
        self.cells: list[str] = []
        self.exits: dict[ir.Label, str | None] = {}
        self.known: _Known = {}
        self.labels = 0
        self.windows = Windows()

    def code(self) -> str:
        if _SHORT_OFFSETS_PAY and not self.module.forced_size:
            self.windows.rewrite(self.lines)
        return "\n".join(self.lines)

    def finish(self, parameters: list[str], name: str = "") -> str:
        name = name or f"@f{len(self.module.functions)}"
        result, end = ("i32", "ret i32 0") if self.can_fault else ("void", "ret void")
        signature = ", ".join(["ptr noalias %m", "ptr noalias %o", "ptr noalias %k", *parameters])
        head = f"define internal {result} {name}({signature}) nounwind {{"
        self.module.functions.append("\n".join([head, *self.cells, self.code(), end, "}"]))
        return name

    def run(self, body: Iterable[Step], variables: _Variables) -> None:
        for statement in body:
            if type(statement) is ir.Assign:
                self._assign(statement.target, self.value(statement.value, variables), variables)
            elif type(statement) is ir.Store:
                target = statement.target
                self._store(target.type, self._place(target, variables), self.value(statement.value, variables))
            elif type(statement) is ir.Call:
                self._call(statement, variables)
            elif type(statement) is ir.If:
                self._if(statement, variables)
            elif type(statement) is ir.Scope:
                self._scope(statement.label, self.module.steps(statement.body), variables)
            elif type(statement) is ir.Exit:
                after = self.exits[statement.label] = self.exits[statement.label] or self._label()
                self.lines.append(f"br label %{after}\n{self._label()}:")
            elif type(statement) is ir.Loop:
                self._loop(statement, variables)
            elif type(statement) is ir.Fail:
                self.can_fault = True
                self.lines.append(f"ret i32 {statement.fault}\n{self._label()}:")
            elif type(statement) is Steps:
                self._scope(*statement, variables)
            elif type(statement) is Part:
                (function := Function(self.module)).run(statement.steps, {})
                self.call_function(function.finish([]), [], function.can_fault)
            elif type(statement) is Lanes:
                self.module.lanes.append(statement)
                self.call_function(f"@lanes{len(self.module.lanes)}", [], can_fault=False)
            else:
                assert isinstance(statement, ir.Copy)
                self._copy(statement, variables)

    def value(self, expr: ir.Expr, variables: _Variables) -> str:
        if type(expr) is ir.Load:
            return self._load(expr.type, self._place(expr, variables))
        if type(expr) is ir.Op:
            types, args = [], []
            for arg in expr.args:
                types.append(arg.type)
                args.append(self.value(arg, variables))
            return self.operation(expr.name, expr.type, types, args)
        if type(expr) is ir.Var:
            bound = variables[expr]
            if isinstance(bound, tuple):
                return self._number(bound)
            return self.emit(f"load {llvm_type(expr.type)}, ptr {bound}") if expr.mutable else bound
        assert isinstance(expr, ir.Const)
        return literal(expr.type, expr.value)

    def _scope(self, label: ir.Label, steps: Iterable[Step], variables: _Variables) -> None:
        self.exits[label] = None
        self.run(steps, variables)
        if after := self.exits.pop(label):
            self._join(after)

    def _assign(self, target: ir.Var, value: str, variables: _Variables) -> None:
        if not target.mutable:
            variables[target] = value
            return
        if target not in variables:
            variables[target] = f"%c{len(self.cells)}"
            self.cells.append(f"{variables[target]} = alloca {llvm_type(target.type)}")
        self.lines.append(f"store {llvm_type(target.type)} {self.plain(value)}, ptr {variables[target]}")

    def _address(self, expr: ir.Expr, variables: _Variables) -> _Address:
        if type(expr) is ir.Const:
            return None, expr.value
        if type(expr) is ir.Var and isinstance(bound := variables[expr], tuple):
            return bound
        if type(expr) is ir.Op and expr.name == "add" and type(constant := expr.args[1]) is ir.Const:
            base, offset = self._address(expr.args[0], variables)
            return base, DINT.wrap(offset + constant.value)
        value = self.value(expr, variables)
        return (value, 0) if value[0] == "%" else (None, int(value))

    def _place(self, place: ir.Load, variables: _Variables) -> _Address:
        if place.base is None:
            return None, place.offset
        base, offset = self._address(place.base, variables)
        return base, offset + place.offset

    def _number(self, address: _Address) -> str:
        base, offset = address
        return str(offset) if base is None else self.emit(f"add i32 {base}, {offset}") if offset else base

    def _pointer(self, address: _Address, memory: str = "%m") -> str:
        if address[0] is not None:
            memory = self.emit(f"getelementptr i8, ptr {memory}, i32 {address[0]}")
        elif memory == "%m":
            self.windows.access(len(self.lines), address[1])
        return self.emit(f"getelementptr i8, ptr {memory}, i64 {address[1]}")

    def _load(self, datatype: DataType, address: _Address) -> str:
        known = self.known.get(address[0])
        if known is None:
            known = self.known[address[0]] = {}
        name, value, line = known.get(address[1], _UNKNOWN)
        if name != datatype.name or (len(self.lines) - line > _LINES_A_VALUE_IS_KEPT and value[0] == "%"):
            value = self.emit(f"load {llvm_type(datatype)}, ptr {self._pointer(address)}, align 1")
        known[address[1]] = (datatype.name, value, len(self.lines))
        return value

    def _store(self, datatype: DataType, address: _Address, value: str) -> None:
        base, offset = address
        known = self.known.get(base, {})
        name, held, _ = known.get(offset, _UNKNOWN)
        if held == value and name == datatype.name and not self.module.forced_size:
            return
        self.known = {base: known}  # another base may mean the same bytes
        kind, stored = llvm_type(datatype), self.plain(value)
        if self.module.forced_size:
            known.pop(offset, None)
            bits = f"i{8 * datatype.width}"
            mask = self.emit(f"load {bits}, ptr {self._pointer(address, '%o')}, align 1")
            forced_at = self._pointer((base, offset + self.module.forced_size), "%o")
            forced = self.emit(f"load {bits}, ptr {forced_at}, align 1")
            number, keep = self.emit(f"bitcast {kind} {stored} to {bits}"), self.emit(f"xor {bits} {mask}, -1")
            kept = self.emit(f"and {bits} {number}, {keep}")
            kind, stored = bits, self.emit(f"or {bits} {kept}, {forced}")
        else:
            known[offset] = (datatype.name, stored, len(self.lines))
        self.lines.append(f"store {kind} {stored}, ptr {self._pointer(address)}, align 1")

    def _copy(self, copy: ir.Copy, variables: _Variables) -> None:
        ends = [self._address(end, variables) for end in (copy.target, copy.origin)]
        self.known = {}
        if self.module.forced_size:
            target, source = map(self._number, ends)
            self.lines.append(f"call void @masked_copy(ptr %m, ptr %o, i32 {target}, i32 {source}, i32 {copy.size})")
        elif copy.clears:
            self.declarations.add("declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)")
            target = self._pointer(ends[0])
            self.lines.append(f"call void @llvm.memset.p0.i64(ptr {target}, i8 0, i64 {copy.size}, i1 0)")
        else:
            target, source = map(self._pointer, ends)
            self.declarations.add("declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)")
            self.lines.append(f"call void @llvm.memcpy.p0.p0.i64(ptr {target}, ptr {source}, i64 {copy.size}, i1 0)")

    def _call(self, call: ir.Call, variables: _Variables) -> None:
        routine = call.routine
        if self.module.is_inline(routine):
            bound: _Variables = {
                parameter: self._address(arg, variables) if arg.type is DINT else self.value(arg, variables)
                for parameter, arg in zip(routine.parameters, call.args, strict=True)
            }
            self.run(self.module.inline_steps(routine), bound)
            return
        if routine not in self.module.routines:
            function = Function(self.module)
            names: _Variables = {parameter: f"%p{index}" for index, parameter in enumerate(routine.parameters)}
            parameters = [f"{llvm_type(parameter.type)} {name}" for parameter, name in names.items()]
            function.run(self.module.routine_steps(routine), names)
            self.module.routines[routine] = (function.finish(parameters), function.can_fault)
        name, can_fault = self.module.routines[routine]
        args = [f"{llvm_type(arg.type)} {self.plain(self.value(arg, variables))}" for arg in call.args]
        self.call_function(name, args, can_fault)

    def call_function(self, name: str, args: list[str], can_fault: bool) -> None:
        self.windows.close()
        self.known = {}
        called = f"{name}({', '.join(['ptr %m', 'ptr %o', 'ptr %k', *args])})"
        if can_fault:
            fault = self.emit(f"call i32 {called}")
            self._fault_if(self.emit_bit(f"icmp ne i32 {fault}, 0"), fault)
        else:
            self.lines.append(f"call void {called}")

    def _fault_if(self, condition: str, fault: str) -> None:
        self.can_fault = True
        stop, go_on = self._label(), self._label()
        self.lines.append(f"br i1 {condition}, label %{stop}, label %{go_on}\n{stop}:\nret i32 {fault}\n{go_on}:")

    def _label(self) -> str:
        self.labels += 1
        return f"l{self.labels}"

    def _join(self, label: str) -> None:
        self.windows.close()
        self.lines.append(f"br label %{label}\n{label}:")
        self.known = {}

    def _if(self, branch: ir.If, variables: _Variables) -> None:
        condition = self.bit(self.value(branch.condition, variables))
        if condition[0] != "%":
            self.run(branch.then if condition == "1" else branch.otherwise, variables)
            return
        then, after = self._label(), self._label()
        otherwise = self._label() if branch.otherwise else after
        weights = ", !prof !1" if branch.is_rare else ""
        self.lines.append(f"br i1 {condition}, label %{then}, label %{otherwise}{weights}\n{then}:")
        before = self.known
        if_true = self._arm(branch.then, before, variables)
        if branch.otherwise:
            self.lines.append(f"br label %{after}\n{otherwise}:")
        if_false = self._arm(branch.otherwise, before, variables)
        self.lines.append(f"br label %{after}\n{after}:")
        self.known = _agreed(if_true, if_false)

    def _arm(self, body: Sequence[ir.Statement], known: _Known, variables: _Variables) -> _Known:
        oldest = len(self.lines) - _LINES_A_VALUE_IS_KEPT
        self.known = {
            base: {offset: held for offset, held in values.items() if held[2] > oldest}
            for base, values in known.items()
        }
        self.windows.enter_arm()
        self.run(self.module.steps(body), variables)
        self.windows.leave_arm()
        return self.known

    def _loop(self, loop: ir.Loop, variables: _Variables) -> None:
        head = self._label()
        self._join(head)
        if loop.fault:
            left = self.emit(f"sub i64 {self._load(LINT, (None, Header.BUDGET))}, {loop.cost}")
            self._store(LINT, (None, Header.BUDGET), left)
            self._fault_if(self.emit_bit(f"icmp slt i64 {left}, 0"), str(loop.fault))
        self.run(loop.body, variables)
        self.lines.append(f"br label %{head}\n{self._label()}:")
        self.known = {}


def _agreed(first: _Known, second: _Known) -> _Known:
    """What holds after either of two arms."""
    return {
        base: {offset: held for offset, held in values.items() if second[base].get(offset, ())[:2] == held[:2]}
        for base, values in first.items()
        if values and second.get(base)
    }
