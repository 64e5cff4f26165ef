"""What can go wrong in one step of a library block. The conditions are for the moment before that step."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from plc import ir
from plc.ir.ranges import Ranges, all_of, any_of
from plc.library.blocks import Operand, Place, Specialization
from plc.library.blocks.define import Function
from plc.library.blocks.function_as_block import FunctionAsBlock
from plc.library.blocks.instance import LoweredBlock
from plc.library.blocks.text_block import TextBlock
from plc.library.hazards.operations import Risk, bad_index, can_overflow, of_function, overflow
from plc.library.workspace import Workspace
from plc.model.datatypes import BOOL, DINT, DataType


class Step(NamedTuple):
    """One instance of a block with what is on its pins. A pin that is not connected has its default."""

    block: LoweredBlock
    values: Mapping[str, ir.Expr]
    places: Mapping[str, Place]  # of its array inputs, its outputs and its state

    @property
    def remembers(self) -> bool:
        return not issubclass(self.block.definition, Function)

    def held(self, name: str, datatype: DataType) -> ir.Expr:
        return ir.Load(datatype, self.places[name].offset, self.places[name].base)

    def takes(self, switch: str) -> ir.Expr:
        """Whether that pin, `write` or `add`, has its effect."""
        return all_of(self.values[switch], ir.op("not", self.values.get("reset", ir.FALSE)))


def step_of(block: Specialization, inputs: Mapping[str, Operand | Place], places: Mapping[str, Place]) -> Step | None:
    """None for a block that is not the library's."""
    block = block.inner if isinstance(block, TextBlock) else block
    if not isinstance(block, LoweredBlock):
        return None
    values, arrays = dict[str, ir.Expr](), dict(places)
    for port in block.inputs:
        if isinstance(given := inputs.get(port.name), Place):
            arrays[port.name] = given
        else:
            values[port.name] = ir.convert(given.value, port.type) if given else ir.const(port.type, port.initial)
    return Step(block, values, arrays)


def of_step(work: Workspace, step: Step, output: str) -> Iterator[Risk]:
    block, values = step.block, step.values
    datatype = next(port.type for port in block.outputs if port.name == output)
    if isinstance(block, FunctionAsBlock):
        function, operands = block.as_called(output, values)
        yield from of_function(work, function, operands)
        return
    match block.name:
        case "ARRAY_READ":
            yield bad_index(work, values["index"], 0, block.inputs[0].type.length - 1)
        case "ARRAY_WRITE" | "ARRAY_MEMORY":
            risk = bad_index(work, values["index"], 0, datatype.length - 1)
            yield risk._replace(condition=all_of(step.takes("write"), risk.condition))
        case "ARRAY_SLICE":
            yield bad_index(work, values["start"], 0, block.inputs[0].type.length - datatype.length)
        case "NEG" if can_overflow(datatype):
            yield overflow(datatype, Ranges(work.code).outside(values["in"], -datatype.maximum, -datatype.minimum))
        case "ACCUMULATOR" if can_overflow(datatype):
            total = ir.select(step.held("_started", BOOL), step.held("out", datatype), values["initial"])
            wraps = Ranges(work.code).overflows("add", total, values["in"], datatype)
            yield overflow(datatype, all_of(step.takes("add"), wraps))
        case "ARRAY_SUM" if can_overflow(datatype):
            yield overflow(datatype, _sum_overflows(work, step.places["in"], block.inputs[0].type))


def _sum_overflows(work: Workspace, place: Place, array: DataType) -> ir.Expr:
    """The sum is right if it has wrapped upwards as often as downwards."""
    element, zero = array.element, ir.Const(array.element, 0)
    total, turns = ir.Var(element, mutable=True), ir.Var(DINT, mutable=True)

    def add(index: ir.Expr) -> list[ir.Statement]:
        term = ir.element(element, ir.address(place.offset, place.base), index)
        turn = ir.select(ir.op("lt", term, zero), ir.Const(DINT, -1), ir.Const(DINT, 1))
        turn = ir.select(Ranges([]).overflows("add", total, term, element), turn, ir.Const(DINT, 0))
        return [ir.Assign(turns, ir.op("add", turns, turn)), ir.Assign(total, ir.op("add", total, term))]

    if array.length == 1:
        return ir.FALSE
    work.code += [ir.Assign(total, zero), ir.Assign(turns, ir.Const(DINT, 0)), *ir.for_each(array.length, add)]
    return ir.op("ne", turns, ir.Const(DINT, 0))


def pins_in_use(work: Workspace, step: Step) -> dict[str, ir.Expr]:
    """For the pins whose value the block may pass over, whether it takes that value in this step."""
    values = step.values
    match step.block.name:
        case "SEL" | "MUX":
            selector, *choices = values
            return dict(zip(choices, chosen(work, step.block.name, values[selector], len(choices)), strict=True))
        case "CHOOSE":
            used, is_open = dict[str, ir.Expr](), all_of()
            for pin in (each for each in values if each.startswith("when")):
                used |= {pin: is_open, pin.replace("when", "then"): all_of(is_open, values[pin])}
                is_open = work.let(all_of(is_open, ir.op("not", values[pin])))
            return used | {"else": is_open}
        case "MEMORY":
            return {"in": step.takes("write")}
        case "ACCUMULATOR":
            return {"in": step.takes("add")}
        case "ARRAY_WRITE" | "ARRAY_MEMORY":
            return dict.fromkeys(("index", "value"), step.takes("write"))
    return {}


def chosen(work: Workspace, function: str, selector: ir.Expr, count: int) -> list[ir.Expr]:
    """For each of the inputs among which SEL or MUX chooses, whether it is the one."""
    if function == "SEL":
        return [ir.op("not", ir.convert(selector, BOOL)), ir.convert(selector, BOOL)]
    ranges = Ranges(work.code)
    *others, last = (ranges.equals(selector, number) for number in range(count))
    return [
        *others,
        any_of(last, ranges.outside(selector, 0, count - 1) if work.dialect.mux_falls_to_last else ir.FALSE),
    ]
