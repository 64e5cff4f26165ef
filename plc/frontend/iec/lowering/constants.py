"""Works out array limits and initial values while compiling."""

from __future__ import annotations

from plc import ir
from plc.frontend.iec import codes, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.lowering.function_calls import FunctionCalls
from plc.frontend.iec.lowering.values import Place, Value
from plc.frontend.iec.standard.lookup import find_function
from plc.frontend.iec.types import Array, Record, Scalar, Text, Type, Variable
from plc.model.report import Mistake

_Item = tuple[ast.Expression | None, ast.Initial | None]  # of an array: how often, and what


class Constants(FunctionCalls):
    """In an initial value a variable stands for its own initial value, as in CODESYS."""

    _reads_variables = False

    def own(self, member: Variable) -> Place:
        return self.static(member)

    def static(self, variable: Variable) -> Place:
        self._reads_variables |= not variable.constant
        image = (variable.initial or b"").ljust(variable.type.size, b"\0")
        return Place(variable.type, self.storage.constant(image), constant=True)

    def call(self, node: ast.Call, wanted: Type | None = None) -> Value | None:
        function = None if node.callee.steps else find_function(node.callee.name.upper())
        if function is None or node.callee.name.casefold() in self.index.pous:
            raise self._not_constant(node)
        reads_variables, result = self._reads_variables, self.standard_call(node, function, wanted)
        self._reads_variables = reads_variables if node.callee.name.upper() == "SIZEOF" else self._reads_variables
        return result

    def _not_constant(self, node: ast.Expression) -> Mistake:
        hint = "Use literals, and variables declared under VAR CONSTANT."
        return self.mistake(codes.NOT_CONSTANT, "this must be known before the program runs", node.at, hint)

    def integer(self, node: ast.Expression) -> int:
        value = self.expression(node)
        if value.number is None or self._reads_variables:
            raise self._not_constant(node)
        self.converted(value._replace(expr=ir.Var(value.expr.type)), types.LINT, node.at)
        return int(value.number)

    def duration(self, node: ast.Expression) -> int:
        number = self.typed(node, types.TIME).number
        if number is None or self._reads_variables:
            raise self._not_constant(node)
        return int(number)

    def initial(self, node: ast.Initial, datatype: Type, default: bytes | None) -> bytes:
        image = bytearray((default or b"").ljust(datatype.size, b"\0"))
        self._fill(memoryview(image), node, datatype)
        return bytes(image)

    def _fill(self, image: memoryview, node: ast.Initial, datatype: Type) -> None:
        if isinstance(node, ast.ArrayValue):
            self._fill_array(image, node, datatype)
        elif isinstance(node, ast.StructValue):
            self._fill_record(image, node, datatype)
        else:
            image[: datatype.size] = self._bytes(node, datatype)

    def _bytes(self, node: ast.Expression, datatype: Type) -> bytes:
        value = self.typed(node, datatype)
        if self.code or not isinstance(value.expr, ir.Const):
            raise self._not_constant(node)
        if isinstance(datatype, Scalar):
            return datatype.data.pack(value.expr.value)
        data = self.storage.read(value.expr.value, value.type.size)
        return (
            data.partition(b"\0")[0][: datatype.length].ljust(datatype.size, b"\0")
            if isinstance(datatype, Text)
            else data
        )

    def _fill_record(self, image: memoryview, node: ast.StructValue, record: Type) -> None:
        for at, name, value in node.members:
            member = self.find_member(record, name, at)
            if member.offset < 0:
                raise self.mistake(codes.READ_ONLY, f"'{name}' does not belong to the instance", at, "Leave it out.")
            self._fill(image[member.offset :], value, member.type)

    def _fill_array(self, image: memoryview, node: ast.ArrayValue, array: Type) -> None:
        if not isinstance(array, Array):
            hint = "Write (name := value)." if isinstance(array, Record) else "Remove the brackets."
            raise self.mistake(codes.MISMATCH, f"{array.name} does not take a list of values", node.at, hint)
        # One flat list fills all the dimensions, the last one fastest.
        by_rows = any(isinstance(value, ast.ArrayValue) for _, value in node.items)
        levels = [array]
        while not by_rows and isinstance(inner := levels[-1].element, Array):
            levels.append(inner)
        element, position = levels[-1].element, 0
        room = _cell_count(levels)
        for count, value in map(self._repetition, node.items):
            times = 1 if count is None else Constants(self.compiler, self.site, self.record).integer(count)
            if not 0 <= times <= room - position:
                message = f"there are more values than the array's {room:,} elements"
                raise self.mistake(
                    codes.OUT_OF_RANGE, message, (value or node).at, "Remove some, or enlarge the array."
                )
            if value is not None and times:
                first = _cell_offset(levels, position)
                self._fill(image[first:], value, element)
                _repeat(image, levels, position, times, bytes(image[first : first + element.size]))
            position += times

    def _repetition(self, item: _Item) -> _Item:
        """`size(0)` reads like a call, but repeats a value if `size` is a constant."""
        count, value = item
        is_plain_call = isinstance(value, ast.Call) and [each.name for each in value.arguments] == [None]
        if count is None and isinstance(value, ast.Call) and is_plain_call and self.find_place(value.callee):
            return value.callee, value.arguments[0].value
        return item


def _cell_count(levels: list[Array]) -> int:
    return levels[0].count * _cell_count(levels[1:]) if levels else 1


def _cell_offset(levels: list[Array], position: int) -> int:
    offset = 0
    for level in reversed(levels):
        position, index = divmod(position, level.count)
        offset += index * level.element.size
    return offset


def _repeat(image: memoryview, levels: list[Array], position: int, times: int, cell: bytes) -> None:
    """A row at a time, since a row's quality bytes lie between it and the next."""
    row, end = levels[-1].count, position + times
    while position < end:
        run, offset = min(end - position, row - position % row), _cell_offset(levels, position)
        image[offset : offset + run * len(cell)] = cell * run
        position += run
