"""A standard function as a block of a YAML diagram, with its types settled."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from plc import ir
from plc.library import types
from plc.library.blocks.api import Port
from plc.library.blocks.instance import LoweredBlock
from plc.library.blocks.standard_function import OperatorFunction, StandardFunction
from plc.library.dialects import NATIVE, Dialect
from plc.library.values import GOOD, QUALITY, Value, converted
from plc.library.workspace import Workspace
from plc.model import datatypes
from plc.model.datatypes import DINT


class FunctionAsBlock(LoweredBlock):
    def __init__(
        self,
        name: str,
        function: type[StandardFunction],
        inputs: Sequence[Port],
        outputs: Sequence[Port],
        dialect: Dialect,
    ) -> None:
        super().__init__(name, function, inputs, outputs, (), {}, {})
        self._function, self._dialect = function, dialect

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

        values = []
        for port in self.inputs:
            expr = ir.const(port.type, constants[port.name]) if port.name in constants else parameter(port.type)
            values.append(
                Value(types.ELEMENTARY[port.type.name], expr, parameter(QUALITY) if port.name in doubtful else GOOD)
            )
        work, can_be_bad = Workspace(self._dialect), set()
        for port in self.outputs:
            result = self._result(work, port, values)
            work.code.append(ir.Store(ir.Load(port.type, 0, parameter(DINT)), result.expr))
            if port.name in graded:
                work.code.append(ir.Store(ir.Load(QUALITY, 0, parameter(DINT)), result.quality))
                if not isinstance(result.quality, ir.Const) or result.quality.value:
                    can_be_bad.add(port.name)
        return ir.Routine(self.name, parameters, ir.without_dead_code(work.code)), frozenset(can_be_bad)

    def _result(self, work: Workspace, output: Port, values: list[Value]) -> Value:
        target = types.ELEMENTARY[output.type.name]
        function = self._function.for_output(output.name).for_target(target, NATIVE)
        if not self._dialect.corrected and _scales_time(function, target):
            values = [values[0], converted(values[1], types.LREAL)]
        return converted(function.apply(work, values), target)


def _scales_time(function: type[StandardFunction], result: types.Scalar) -> bool:
    return issubclass(function, OperatorFunction) and function.operator in ("*", "/") and result is types.TIME
