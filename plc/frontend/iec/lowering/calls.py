"""Lowers calls of function blocks, programs and the user's functions."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from plc import ir
from plc.frontend.iec import codes, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.foreign import missing, standard_name
from plc.frontend.iec.library import MODE_PINS
from plc.frontend.iec.lowering.function_calls import FunctionCalls
from plc.frontend.iec.lowering.values import GOOD, Lowered, Place, Value
from plc.frontend.iec.sites import Failure
from plc.frontend.iec.standard.lookup import FUNCTIONS, find_function
from plc.frontend.iec.types import Array, Record, Scalar, Text, Type, Variable
from plc.library import blocks
from plc.library.blocks import Operand, block_names
from plc.model.datatypes import DINT
from plc.model.report import Mistake, Skip

_Arguments = dict[Variable, ast.Argument]
_PINS = {False: ("VAR_INPUT", "VAR_IN_OUT", "EN"), True: ("VAR_OUTPUT", "VAR_IN_OUT", "ENO")}


class Calls(FunctionCalls):
    def call(self, node: ast.Call, wanted: Type | None = None) -> Value | None:
        callee = node.callee
        if self.record is not None and not callee.steps:
            self.refuse_extra(self.record, callee.name, node.at)
        place = self.find_place(callee)
        if place is not None and isinstance(place.type, Record) and place.type.kind != "STRUCT":
            self.call_instance(place, node)
            return None
        if callee.steps:
            if place is None and (function := find_function(standard_name(_dotted(callee)))):
                bare = ast.Variable(callee.at, standard_name(_dotted(callee)))
                return self.standard_call(ast.Call(node.at, bare, node.arguments), function, wanted)
            raise self._not_callable(node, place)
        entry = self.index.pous.get(callee.name.casefold())
        if entry is not None and entry.node.kind == "FUNCTION":
            record = self.catalog.record(entry, self.site, node.at)
            pins = (record.enable.name, record.enable_out.name)
            return self.with_enable(node, partial(self._function, node, record), pins)
        if function := find_function(callee.name.upper()):
            return self.standard_call(node, function, wanted)
        if block := self.library_function(callee.name):
            return self.library_call(node, block)
        raise self._not_callable(node, place)

    def _not_callable(self, node: ast.Call, place: Place | None) -> Mistake:
        name = _dotted(node.callee)
        if place is not None:
            return self.mistake(codes.BAD_CALL, f"'{name}' is {place.type.name}, which cannot be called", node.at)
        if name.casefold() in self.index.pous or self.catalog.library_block(name.upper()):
            hint = f"Declare 'my_{name} : {name};' and call my_{name}."
            return self.mistake(codes.BAD_CALL, f"{name} is a function block, and needs an instance", node.at, hint)
        own = [member.name for member in self.record.members.values()] if self.record else []
        known = [*own, *(entry.node.name for entry in self.index.pous.values()), *FUNCTIONS, *block_names()]
        return missing(self.site, "function", name, node.at, known)

    def _by_member(
        self, node: ast.Call, record: Record, arguments: list[ast.Argument], instance: Place | None = None
    ) -> _Arguments:
        if record.broken and any(argument.name is None for argument in arguments):
            raise Failure(record.problems)
        pins = record.inputs
        if len(arguments) > len(pins) and arguments[-1].name is None:  # the standard lets outputs go by position too
            pins = [each for each in record.members.values() if each in record.inputs or each in record.outputs]
        given: _Arguments = {}
        for name, argument in self.matched(node, arguments, [pin.name for pin in pins]).items():
            with self.compiler.report:
                given[self._pin_for(record, argument.name or name, argument)] = argument
        for member in record.inputs:
            is_open = member.by_reference and member not in given
            if is_open and not (instance and self.compiler.has_own_backing(instance, member)):
                message = f"the VAR_IN_OUT '{member.name}' of {record.name} is not given"
                raise self.mistake(codes.BAD_CALL, message, node.at, f"Add '{member.name} := …'.")
        return given

    def _pin_for(self, record: Record, name: str, argument: ast.Argument) -> Variable:
        member = self.pin(record, name, argument.at)
        if argument.name is not None and member.section not in _PINS[argument.is_output]:
            wanted, other = ("an output", ":=") if argument.is_output else ("an input", "=>")
            is_pin = member.section in _PINS[not argument.is_output]
            hint = f"Write '{other}'." if is_pin else "Declare it under VAR_INPUT or VAR_OUTPUT."
            raise self.mistake(codes.BAD_CALL, f"'{member.name}' is not {wanted} of {record.name}", argument.at, hint)
        return member

    def _shared(self, member: Variable, argument: ast.Argument) -> Place:
        """The variable that is passed to a VAR_IN_OUT."""
        place = self.writable(argument.value)
        is_cut = place.bit is None and place.type.size > member.type.size  # on the way in, and so on the way back
        if is_cut or (member.by_reference and not types.same_layout(place.type, member.type)):
            message = f"expected {member.type.name}, found {place.type.name}"
            raise self.mistake(codes.MISMATCH, message, argument.value.at, "A VAR_IN_OUT needs the very same type.")
        return place

    def _address_of(self, place: Place) -> ir.Expr:
        """Where an index is out of range, the callee works on a blank of its own."""
        if place.valid is ir.TRUE:
            return place.address
        blank = self.scratch(place.type)
        with self.only_if(ir.op("not", place.valid)):
            self.write(blank, Value(place.type, self.nothing(place.type)))
        return ir.select(place.valid, place.address, blank.address)

    def call_instance(self, instance: Place, node: ast.Call) -> None:
        record = instance.type
        assert isinstance(record, Record)
        given = self._by_member(node, record, node.arguments, instance)
        with self.only_if(instance.valid):
            where = (instance.offset, instance.base, None, instance.key, instance.root)
            self._run_instance(Place(record, *where, index_quality=instance.index_quality), record, given, node.at)

    def _run_instance(self, instance: Place, record: Record, given: _Arguments, at: int) -> None:
        shared: dict[Variable, Place] = {}
        for member, argument in given.items():
            with self.compiler.report:
                if member.section == "VAR_IN_OUT" and not argument.is_output:
                    shared[member] = self._shared(member, argument)
                    self._pass_shared(instance, member, shared[member], argument.at)
                elif member.section in ("VAR_INPUT", "EN"):
                    value = self.expression(argument.value, member.type)
                    self.assign(self.member(instance, member), value, argument.value.at)
        doubtful = [
            member for member in record.inputs if self.is_doubtful(shared.get(member) or self.member(instance, member))
        ]
        with self.only_if(self._enabled(instance, record, given)):
            results = self._step(instance, record, doubtful, at)
            for member in (*record.outputs, *shared):
                if member.name in results and (member in shared or not member.by_reference):
                    self.doubt(shared[member] if member.by_reference else self.member(instance, member))
            for member, place in shared.items():
                if not member.by_reference:
                    self.assign(place, self.read(self.member(instance, member)), given[member].at)
        for member, argument in given.items():
            if argument.is_output or member.section == "VAR_OUTPUT":
                self.deliver(argument, self.read(self.member(instance, self.find_member(record, member.name, at))))

    def _pass_shared(self, instance: Place, member: Variable, place: Place, at: int) -> None:
        if member.by_reference:
            self.code.append(
                ir.Store(ir.Load(DINT, instance.offset + member.offset, instance.base), self._address_of(place))
            )
        else:
            self.assign(self.member(instance, member), self.read(place), at)

    def _enabled(self, instance: Place, record: Record, given: _Arguments) -> ir.Expr:
        """As in matiec, EN keeps its value for later calls that leave it out."""
        if not record.uses_enable:
            return ir.TRUE
        enable = self.member(instance, record.enable)
        if record.enable not in given and enable.key not in self.switched:
            return ir.TRUE
        self.switched.add(enable.key)
        condition = self.fixed(self.read(enable))
        self.write(self.member(instance, record.enable_out), condition)
        return condition.expr

    def _step(self, instance: Place, record: Record, doubtful: list[Variable], at: int) -> frozenset[str]:
        """Runs the body, and gives the names of the outputs that can be not good."""
        if record.block is None:
            fixed = instance if self.compiler.is_program(instance) else None
            lowered = self.compiler.lower(record, frozenset(each.name for each in doubtful), fixed, self.site, at)
            self.run(lowered, [] if fixed else [instance.address])
            return lowered.doubtful_outputs
        inputs: dict[str, Operand] = {}
        for member in record.inputs:
            value = self.read(self.member(instance, member))
            inputs[member.name.lower()] = Operand(value.expr, None if value.quality is GOOD else value.quality)
        graded = record.block.doubtful_outputs([name for name, each in inputs.items() if each.quality], {})
        places = {}
        for port in (*record.block.outputs, *record.block.state):
            member = record.members[port.name]
            quality = instance.offset + member.quality_offset if port.name in graded else None
            places[port.name] = blocks.Place(instance.offset + member.offset, quality, instance.base)
        if mode := MODE_PINS.get(record.name if self.dialect == "matiec" else ""):
            arms = (inputs | {mode: inputs[mode]._replace(value=each)} for each in (ir.TRUE, ir.FALSE))
            on, off = (record.block.emit(arm, places) for arm in arms)
            self.code.append(ir.If(inputs[mode].value, on, off))
        else:
            self.code += record.block.emit(inputs, places)
        self.size += 2 * len(places)
        self.steps += 2 * len(places)
        return frozenset(name.upper() for name in graded)

    def run(self, lowered: Lowered, args: list[ir.Expr]) -> None:
        self.code.append(ir.Call(lowered.routine, args))
        self.size += lowered.size if lowered.routine.inline else 2
        self.steps += lowered.steps

    def _function(self, node: ast.Call, record: Record, arguments: list[ast.Argument]) -> tuple[Value | None, ir.Expr]:
        self.compiler.need(record)
        given = self._by_member(node, record, arguments)
        if len(given) < len(record.inputs) and self._must_give_all(record, arguments):
            message = f"{record.name} needs {len(record.inputs)} argument{'s' * (len(record.inputs) != 1)}"
            hint = f"They are: {', '.join(member.name for member in record.inputs)}."
            raise self.mistake(codes.BAD_CALL, message, node.at, hint)
        values, shared = self._function_inputs(given)
        results = self.invoke(record, values, self.compiler.lower_function(record, values, self.site, node.at))
        for member, argument in given.items():
            if member in shared and member.by_reference and results[member].holds_doubt:
                self.doubt(shared[member])
            elif member in shared and not member.by_reference:
                self.assign(shared[member], results[member], argument.at)
            elif member.section == "VAR_OUTPUT":
                self.deliver(argument, results[member])
        if record.pou and record.pou.returns and record.name.casefold() in record.broken:
            raise Skip
        result = next((value for member, value in results.items() if member.section == "RESULT"), None)
        return result, results[record.enable_out].expr if record.uses_enable else ir.TRUE

    def _function_inputs(self, given: _Arguments) -> tuple[dict[Variable, Value], dict[Variable, Place]]:
        """All are worked out before any is stored, since one may call the same function."""
        values, shared = {}, {}
        for member, argument in given.items():
            with self.compiler.report:
                if member.section == "VAR_INPUT":
                    values[member] = self.fixed(self.typed(argument.value, member.type))
                elif member.section == "VAR_IN_OUT":
                    place = self._shared(member, argument)
                    value = self.converted(self.read(place), member.type, argument.at)
                    passed = value._replace(expr=self._address_of(place)) if member.by_reference else value
                    values[member], shared[member] = self.fixed(passed), place
        return values, shared

    def _must_give_all(self, record: Record, arguments: list[ast.Argument]) -> bool:
        """Without names, only inputs that have a default may be left out."""
        if record.broken or any(argument.name for argument in arguments):
            return False
        return any(
            not (member.declaration and member.declaration.initial) for member in record.inputs[len(arguments) :]
        )

    def invoke(self, record: Record, values: Mapping[Variable, Value], lowered: Lowered) -> dict[Variable, Value]:
        """Calls a function with its inputs, and gives all that it hands back."""
        frame = lowered.frame
        assert frame is not None
        for member in record.inputs:
            place, value = frame.part(member.type, member.offset, member.quality_offset, ()), values.get(member)
            if member.offset < 0 or (member.by_reference and value is None):
                continue
            if value is not None and member.by_reference:
                self.code.append(ir.Store(ir.Load(DINT, place.offset), value.expr))
                continue
            self.write(place, value or self.initial_value(member))
            if member.name in lowered.doubtful_inputs and place.quality is not None:
                self.code.append(ir.Store(place.quality, value.quality if value else GOOD))
        self.run(lowered, [])
        handed_back = ("VAR_OUTPUT", "VAR_IN_OUT", "RESULT", *(["ENO"] if record.uses_enable else []))
        return {each: self._taken(frame, each, lowered) for each in record.stored if each.section in handed_back}

    def _taken(self, frame: Place, member: Variable, lowered: Lowered) -> Value:
        """A copy, which the function's next call leaves alone."""
        place = frame.part(member.type, member.offset, member.quality_offset, ())
        value, doubtful = self.read(place), member.name in lowered.doubtful_outputs
        if isinstance(member.type, Text | Array | Record) and not member.by_reference:
            copy = self.scratch(member.type)
            self.write(copy, value)
            value = self.read(copy)
        quality = place.quality if doubtful and place.quality else GOOD
        return self.fixed(Value(member.type, value.expr, quality, doubtful and place.quality is None))

    def initial_value(self, member: Variable) -> Value:
        datatype = member.type
        if not member.initial or not any(member.initial):
            return Value(datatype, self.nothing(datatype))
        if isinstance(datatype, Scalar):
            return Value(datatype, ir.Const(datatype.data, datatype.data.unpack(member.initial)))
        return Value(datatype, ir.address(self.storage.constant(member.initial)))


def _dotted(callee: ast.Variable) -> str:
    return ".".join([callee.name, *(step.name for step in callee.steps if isinstance(step, ast.Member))])
