"""A library block with its types settled. Its step is lowered once, and each instance is a call with its addresses."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from plc import ir
from plc.library.blocks.api import CALENDAR_OFFSET, Operand, OptionValue, Place, Port, Specialization
from plc.library.blocks.define import Block
from plc.library.blocks.step_compiler import Lowering, Numbered
from plc.library.blocks.symbols import Array, Symbol
from plc.library.values import GOOD, QUALITY
from plc.model.datatypes import DINT, TIME, Value
from plc.model.program import LibraryBlock


class LoweredBlock(Specialization):
    def __init__(
        self,
        name: str,
        definition: type[Block],
        inputs: Sequence[Port],
        outputs: Sequence[Port],
        state: Sequence[Port],
        groups: Mapping[str, list[str]],
        settings: Mapping[str, OptionValue],
    ) -> None:
        self.name, self.definition, self.mode_pin = name, definition, definition.mode_pin
        self.reads_calendar = definition.reads_calendar
        self.inputs, self.outputs, self.state = inputs, outputs, state
        self.instances = [("", LibraryBlock(name))]
        self._stored = (*outputs, *state)
        self._groups, self._settings = groups, settings
        self._all_outputs = frozenset(port.name for port in outputs)
        self._routines: dict[object, ir.Routine] = {}
        self._doubts: dict[object, frozenset[str]] = {}

    @cached_property
    def _sets_quality(self) -> bool:
        return "set_quality" in self.definition.step.__code__.co_names

    def doubtful_outputs(self, doubtful: Collection[str], constants: Mapping[str, Value]) -> frozenset[str]:
        if not self._sets_quality:
            return self._all_outputs if doubtful else frozenset()
        # Each set of constants costs a lowering, which pays only where it can prove an output good.
        constants = constants if constants and not doubtful and self.doubtful_outputs((), {}) else {}
        key = (frozenset(doubtful), tuple(constants.items()))
        if key not in self._doubts:
            self._doubts[key] = self._lower(doubtful, self._all_outputs, constants)[1]
        return self._doubts[key]

    def emit(self, inputs: Mapping[str, Operand | Place], places: Mapping[str, Place]) -> list[ir.Statement]:
        offset = inputs.get(CALENDAR_OFFSET)
        args = [offset.value] if isinstance(offset, Operand) else []
        doubtful, graded = [], []
        for port in self.inputs:
            given = inputs.get(port.name)
            if given is None:
                args.append(ir.const(port.type, port.initial))
            elif isinstance(given, Place):
                if _add_addresses(args, given):
                    doubtful.append(port.name)
            else:
                args.append(ir.convert(given.value, port.type))
                if given.quality is not None:
                    args.append(given.quality)
                    doubtful.append(port.name)
        for port in self._stored:
            if _add_addresses(args, places[port.name]):
                graded.append(port.name)
        key = (*doubtful, "", *graded)
        if key not in self._routines:
            self._routines[key] = self._lower(doubtful, graded, {})[0]
        return [ir.Call(self._routines[key], args)]

    def _lower(
        self, doubtful: Collection[str], graded: Collection[str], constants: Mapping[str, Value]
    ) -> tuple[ir.Routine, frozenset[str]]:
        """`graded` are the outputs with a place for their quality. Also gives those that can be not good."""
        parameters: list[ir.Var] = []

        def parameter(datatype: Any = DINT) -> ir.Var:
            parameters.append(ir.Var(datatype))
            return parameters[-1]

        values: dict[str, Any] = {f".{name}": value for name, value in self._settings.items()}
        if self.reads_calendar:
            values["." + CALENDAR_OFFSET] = parameter(TIME)
        lowering = Lowering(self.definition, values, bool(self._groups))
        for port in self.inputs:
            has_quality = port.name in doubtful
            if port.type.count:
                given: Any = Array(port.name, port.type, parameter(), parameter() if has_quality else None)
            else:
                value = ir.const(port.type, constants[port.name]) if port.name in constants else parameter(port.type)
                given = Symbol(value, parameter(QUALITY) if has_quality else GOOD)
            values["." + port.name] = given
        given_inputs = [values["." + port.name] for port in self.inputs]
        stored = [
            Array(self._key(port.name), port.type, parameter(), parameter() if port.name in graded else None)
            for port in self._stored
        ]
        first = ir.Const(DINT, 0)
        for cell in stored:
            values["." + cell.name] = cell if cell.type.count else lowering.settled(Symbol(cell.place(first)))
        before = dict(values)
        for group, names in self._groups.items():
            if group == "outputs":
                values["." + group] = Numbered("." + self._key(name) for name in names)
            else:
                values["." + group] = [values["." + name] for name in names]
        lowering.run(self.definition.step)
        code, after = lowering.code, lowering.values
        for cell in stored:
            if not cell.type.count and after["." + cell.name] is not before["." + cell.name]:
                code.append(ir.Store(cell.place(first), after["." + cell.name].expr))
        doubts = _store_qualities(lowering, given_inputs, [cell for cell in stored if cell.quality_address])
        flags = [before["." + name].expr for name in self.definition.busy_flags]
        busy_flags = flags if all(type(flag) is ir.Var for flag in flags) else ()
        routine = ir.Routine(self.name, parameters, ir.without_dead_code(code), busy_flags=busy_flags)
        return routine, frozenset(name for name in graded if self._key(name) in doubts)

    def _key(self, name: str) -> str:
        """Users name the group `outputs`, and may well call one `in`."""
        return "#" + name if name in self._groups.get("outputs", ()) else name


def _add_addresses(args: list[ir.Expr], place: Place) -> bool:
    args.append(ir.address(place.offset, place.base))
    if place.quality_offset is not None:
        args.append(ir.address(place.quality_offset, place.base))
    return place.quality_offset is not None


def _store_qualities(lowering: Lowering, inputs: list[Symbol | Array], outputs: list[Array]) -> frozenset[str]:
    code = lowering.code
    doubtful = {name for name, can_be_bad in lowering.doubtful_arrays.items() if can_be_bad}
    worst: ir.Expr | None = None
    for output in outputs:
        if output.name in lowering.doubtful_arrays:
            continue
        if "?" + output.name in lowering.values:
            quality = lowering.values["?" + output.name].expr
        else:
            quality = worst = worst or _worst(code, inputs)
        if not isinstance(quality, ir.Const) or quality.value:
            doubtful.add(output.name)
        assert output.quality_address is not None
        code += ir.fill(QUALITY, output.quality_address, len(output), quality)
    return frozenset(doubtful)


def _worst(code: list[ir.Statement], inputs: list[Symbol | Array]) -> ir.Expr:
    worst: ir.Expr = GOOD
    for given in inputs:
        if isinstance(given, Symbol):
            worst = ir.let(code, ir.op("or", worst, given.quality))
        elif given.quality_address is not None:
            worst = ir.let(code, ir.op("or", worst, ir.or_of_bytes(code, given.quality_address, len(given))))
    return worst
