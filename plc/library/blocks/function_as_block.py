"""A standard function as a block of a YAML diagram, with its types settled."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from plc import ir
from plc.library import types
from plc.library.blocks.api import Port
from plc.library.blocks.conversions import part_of_date
from plc.library.blocks.date_arithmetic import works_on_dates
from plc.library.blocks.instance import LoweredBlock
from plc.library.blocks.standard_function import OperatorFunction, StandardFunction
from plc.library.blocks.text_block import by_address
from plc.library.dialects import NATIVE, Dialect
from plc.library.values import GOOD, QUALITY, Value, converted
from plc.library.workspace import Workspace
from plc.model import datatypes
from plc.model.datatypes import DINT


class _Step(Workspace):
    def __init__(self, dialect: Dialect, calendar_offset: ir.Expr | None) -> None:
        super().__init__(dialect)
        self._calendar_offset = calendar_offset

    def zeros(self, size: int) -> int:
        """Only an empty string is asked for, and a `TextBlock` takes the address 0 for one."""
        return 0

    def calendar_offset(self) -> ir.Expr:
        return self._calendar_offset or super().calendar_offset()


class FunctionAsBlock(LoweredBlock):
    def __init__(
        self,
        name: str,
        function: type[StandardFunction],
        inputs: Sequence[Port],
        outputs: Sequence[Port],
        dialect: Dialect,
    ) -> None:
        """It takes and gives each string as its address, for a `TextBlock` around it."""
        super().__init__(name, function, by_address(inputs), by_address(outputs), (), {}, {})
        self._function, self._dialect = function, dialect
        # A diagram has its own rules for sums of dates, which have been checked by now.
        as_times = works_on_dates(name)
        self._types = {
            port.name: types.TIME if as_times and port.type.is_date else _iec_type(port.type)
            for port in (*inputs, *outputs)
        }

    @cached_property
    def _sets_quality(self) -> bool:
        return True

    def _lower(
        self, doubtful: Collection[str], graded: Collection[str], constants: Mapping[str, datatypes.Value]
    ) -> tuple[ir.Routine, frozenset[str]]:
        parameters: list[ir.Var] = []

        def parameter(datatype: datatypes.DataType) -> ir.Var:
            parameters.append(ir.Var(datatype))
            return parameters[-1]

        values, can_be_bad = [], set()
        work = _Step(self._dialect, parameter(datatypes.TIME) if self.reads_calendar else None)
        for port in self.inputs:
            expr = ir.const(port.type, constants[port.name]) if port.name in constants else parameter(port.type)
            values.append(self._value(port, expr, parameter(QUALITY) if port.name in doubtful else GOOD))
        for port in self.outputs:
            result = self._result(work, port, values)
            work.code.append(ir.Store(ir.Load(port.type, 0, parameter(DINT)), _stored(work, result, port.type)))
            if port.name in graded:
                work.code.append(ir.Store(ir.Load(QUALITY, 0, parameter(DINT)), result.quality))
                if not isinstance(result.quality, ir.Const) or result.quality.value:
                    can_be_bad.add(port.name)
        return ir.Routine(self.name, parameters, ir.without_dead_code(work.code)), frozenset(can_be_bad)

    def _function_for(self, output: str) -> type[StandardFunction]:
        return self._function.for_output(output).for_target(self._types[output], NATIVE)

    def _value(self, port: Port, expr: ir.Expr, quality: ir.Expr = GOOD) -> Value:
        return Value(self._types[port.name], ir.convert(expr, datatypes.TIME) if port.type.is_date else expr, quality)

    def as_called(self, output: str, inputs: Mapping[str, ir.Expr]) -> tuple[type[StandardFunction], list[Value]]:
        """The function behind that output, and what it is given."""
        return self._function_for(output), [self._value(port, inputs[port.name]) for port in self.inputs]

    def _result(self, work: Workspace, output: Port, values: list[Value]) -> Value:
        target, function = self._types[output.name], self._function_for(output.name)
        if not self._dialect.corrected and _scales_time(function, target):
            values = [values[0], converted(values[1], types.LREAL)]
        return converted(function.apply(work, values), target)


def _iec_type(datatype: datatypes.DataType) -> types.Type:
    is_text = datatype.kind is datatypes.Kind.STRING
    return (
        types.text(datatype.declared_length, bool(datatype.characters)) if is_text else types.ELEMENTARY[datatype.name]
    )


def _stored(work: Workspace, result: Value, datatype: datatypes.DataType) -> ir.Expr:
    """In a diagram a DATE is always at midnight, and a TOD wraps round there."""
    if datatype in (datatypes.DATE, datatypes.TOD):
        return ir.convert(part_of_date(work, result.expr, types.ELEMENTARY[datatype.name]), datatype)
    return ir.convert(result.expr, datatype)


def _scales_time(function: type[StandardFunction], result: types.Type) -> bool:
    return issubclass(function, OperatorFunction) and function.operator in ("*", "/") and result is types.TIME
