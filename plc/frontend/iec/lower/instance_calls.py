"""Lowers calls of function blocks and programs."""

from __future__ import annotations

from dataclasses import field

from plc import ir
from plc.frontend.iec.lower.arguments import Expressions, address_to_share, copy_to_share, deliver
from plc.frontend.iec.lower.emitter import Arrays, arrays_given
from plc.frontend.iec.lower.function_calls import operand_of
from plc.frontend.iec.lower.places import Place, QualityGroup
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Variable
from plc.library import blocks
from plc.model.datatypes import DINT
from plc.model.lazy_dataclasses import dataclass


@dataclass
class InstanceCalls:
    expressions: Expressions
    switched: set[QualityGroup] = field(default_factory=set)  # the ENs that the body has given a value so far

    def call(self, node: tree.InstanceCall) -> None:
        found = self.expressions.variables.place(node.instance)
        with self.expressions.emitter.only_if(found.valid):
            where = (found.offset, found.base, None, found.group, found.root)
            self._run(Place(node.record, *where, index_quality=found.index_quality), node)

    def _run(self, instance: Place, node: tree.InstanceCall) -> None:
        emitter, record, pin = self.expressions.emitter, node.record, self.expressions.variables.member
        shared = self._pass_inputs(instance, node)
        inputs = () if record.block else record.inputs  # a block of the library is given the qualities themselves
        doubtful = [member for member in inputs if (shared.get(member) or pin(instance, member)) in emitter.doubts]
        with emitter.only_if(self._enabled(instance, node)):
            if record.block is None:
                arrays = arrays_given({member: place.type for member, place in shared.items()})
                if node.instance.root.section == tree.THIS:  # an action works on the arrays of its POU's call
                    arrays = emitter.arrays
                results = self._run_body(instance, node, doubtful, arrays)
            else:
                results = self._run_block(instance, node, record.block)
            for member in (*record.outputs, *shared):
                if member.name in results:
                    emitter.doubts.add(shared[member] if member.by_reference else pin(instance, member))
            for member, place in shared.items():
                if not member.by_reference:
                    emitter.write(place, emitter.read(pin(instance, member)))
        for argument in node.arguments:
            if isinstance(argument, tree.Delivered):
                deliver(self.expressions, argument.delivery, emitter.read(pin(instance, argument.member)))

    def _pass_inputs(self, instance: Place, node: tree.InstanceCall) -> dict[Variable, Place]:
        """Gives the variables that are passed to its VAR_IN_OUTs."""
        emitter, variables, shared = self.expressions.emitter, self.expressions.variables, {}
        for argument in node.arguments:
            member = argument.member
            if isinstance(argument, tree.Passed) and member.by_reference:
                copy = copy_to_share(emitter, member, self.expressions.value(argument.value))
                emitter.code.append(ir.Store(ir.Load(DINT, instance.offset + member.offset, instance.base), copy.expr))
                shared[member] = Place(copy.type, 0, copy.expr, group=instance.group.member(member.name))
                if copy.parts_have_quality:
                    emitter.doubts.given(shared[member])
            elif isinstance(argument, tree.Passed):
                value = self.expressions.stored(argument.value, member.type)
                emitter.write(variables.member(instance, member), value)
            elif isinstance(argument, tree.Shared):
                place = shared[member] = variables.place(argument.variable)
                if member.by_reference:
                    address = address_to_share(emitter, place)
                    emitter.code.append(
                        ir.Store(ir.Load(DINT, instance.offset + member.offset, instance.base), address)
                    )
                else:
                    emitter.write(variables.member(instance, member), emitter.read(place))
        return shared

    def _enabled(self, instance: Place, node: tree.InstanceCall) -> ir.Expr:
        """As in matiec, EN keeps its value for later calls that leave it out."""
        emitter, record, pin = self.expressions.emitter, node.record, self.expressions.variables.member
        if not record.uses_enable:
            return ir.TRUE
        enable = pin(instance, record.enable)
        if enable.group not in self.switched and all(each.member is not record.enable for each in node.arguments):
            return ir.TRUE
        self.switched.add(enable.group)
        condition = emitter.fixed(emitter.read(enable))
        emitter.write(pin(instance, record.enable_out), condition)
        return condition.expr

    def _run_body(
        self, instance: Place, node: tree.InstanceCall, doubtful: list[Variable], arrays: Arrays
    ) -> frozenset[str]:
        """Gives the names of the outputs that can be not good."""
        emitter = self.expressions.emitter
        frame = instance if emitter.routines.instance_of(instance) else None  # a program's address is fixed
        lowered = emitter.routines.routine(
            node.record,
            frozenset(each.name for each in doubtful),
            frame,
            emitter.site,
            node.source.at,
            arrays,
            node.action,
        )
        emitter.run(lowered, [] if frame else [instance.address])
        return lowered.doubtful_outputs

    def _run_block(self, instance: Place, node: tree.InstanceCall, block: blocks.Specialization) -> frozenset[str]:
        emitter, record, pin = self.expressions.emitter, node.record, self.expressions.variables.member
        inputs = {member.name.lower(): operand_of(emitter.read(pin(instance, member))) for member in record.inputs}
        graded = block.doubtful_outputs([name for name, each in inputs.items() if each.quality], {})
        if block.reads_calendar:
            inputs[blocks.CALENDAR_OFFSET] = blocks.Operand(emitter.calendar_offset())
        places = {}
        for port in (*block.outputs, *block.state):
            member = record.members[port.name]
            quality = instance.offset + member.quality_offset if port.name in graded else None
            places[port.name] = blocks.Place(instance.offset + member.offset, quality, instance.base)
        self.expressions.before_step(node, block, inputs, places)
        if mode := block.mode_pin:
            arms = (inputs | {mode: inputs[mode]._replace(value=each)} for each in (ir.TRUE, ir.FALSE))
            on, off = (block.emit(arm, places) for arm in arms)
            emitter.code.append(ir.If(inputs[mode].value, on, off))
        else:
            emitter.code += block.emit(inputs, places)
        emitter.size += 2 * len(places)
        emitter.steps += 2 * len(places)
        return frozenset(name.upper() for name in graded)
