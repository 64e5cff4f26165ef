"""Writes the operations on columns as vector instructions. A lane rounds just as the scalar one would.

A BOOL is a word of all ones or all zeros in each lane. An integer of one or two bytes is widened to four, as its sign
demands. Both spare the instructions that would pack lanes together and spread them again.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from plc.backend.llvm.lane_moves import Moves
from plc.backend.llvm.operations import Instructions, comparison, conversion, literal, llvm_type
from plc.ir.columns import Column, with_operands
from plc.ir.lanes import Stores
from plc.ir.operations import COMPARISONS
from plc.model.datatypes import BOOL, DataType, Kind

_ZERO = "zeroinitializer"
_REAL_INTRINSICS = {"abs": "fabs", "sqrt": "sqrt", "trunc": "trunc", "floor": "floor"}


class Vectors:
    """`values` has the LLVM name of each column that is worked out already, and gets those that are worked out here."""

    def __init__(self, code: Instructions, moves: Moves, values: dict[Column, str]) -> None:
        self._code, self._emit, self._moves, self._values = code, code.emit, moves, values
        self._flags = f"<{moves.width} x i1>"

    def work_out(self, columns: Iterable[Column]) -> None:
        for column in columns:
            if column.name == "load":
                self._values[column] = self._from_bits(self._moves.load(column, self._size(column.type)), column.type)
            elif column.name != "const" and not column.is_for_all_lanes:
                self._values[column] = self._operation(column)

    def store(self, stores: Stores, totals: Stores) -> None:
        self._moves.store(stores, cache(self._bits))
        for place, value in stores.items():
            if value.name == "last":
                self._store_last(place, *value.args)
        if stores and totals:
            self._store_totals(totals, {arg for place in totals for arg in stores[place].args})

    def _size(self, datatype: DataType) -> int:
        return self._moves.word if datatype.kind is Kind.BOOL else max(datatype.width, 4)

    def _element(self, datatype: DataType) -> str:
        return llvm_type(datatype) if datatype.kind is Kind.REAL else f"i{8 * self._size(datatype)}"

    def kind(self, datatype: DataType) -> str:
        return f"<{self._moves.width} x {self._element(datatype)}>"

    def _from_bits(self, bits: str, datatype: DataType) -> str:
        if datatype.kind is Kind.REAL:
            return self._emit(f"bitcast {self._moves.kind(datatype.width)} {bits} to {self.kind(datatype)}")
        if datatype.kind is Kind.BOOL:
            return self._emit(f"sub {self.kind(BOOL)} {_ZERO}, {bits}")
        return self._wrapped(bits, datatype) if datatype.is_signed else bits

    def _bits(self, column: Column) -> tuple[str, int]:
        datatype, value, size = column.type, self.value(column), self._size(column.type)
        if datatype.kind is Kind.REAL:
            return self._emit(f"bitcast {self.kind(datatype)} {value} to {self._moves.kind(size)}"), size
        if datatype.kind is Kind.BOOL:
            return self._moves.with_number("lshr", value, size, 8 * size - 1), size
        is_widened = datatype.is_signed and datatype.width < size
        return self._moves.with_number("and", value, size, 2**datatype.bits - 1) if is_widened else value, size

    def _wrapped(self, value: str, datatype: DataType) -> str:
        if datatype.width >= 4:
            return value
        if not datatype.is_signed:
            return self._moves.with_number("and", value, 4, 2**datatype.bits - 1)
        spare = 32 - datatype.bits
        return self._moves.with_number("ashr", self._moves.with_number("shl", value, 4, spare), 4, spare)

    def value(self, column: Column) -> str:
        if column.name != "const":
            return self._values[column]
        datatype, size = column.type, self._size(column.type)
        if datatype.kind is Kind.REAL:
            return self._moves.table(self.kind(datatype), list(map(datatype.pack, column.args)))
        numbers = [-value if datatype.kind is Kind.BOOL else value for value in column.args]
        if column.is_uniform:
            return f"splat ({self._element(datatype)} {numbers[0]})"
        return self._moves.table(self.kind(datatype), [(each % 256**size).to_bytes(size, "little") for each in numbers])

    def _operation(self, column: Column) -> str:
        name, result, operand = column.name, column.type, column.args[0].type
        kind, args = self.kind(result), [self.value(arg) for arg in column.args]
        if name == "select":
            return self._select(self._is_true(args[0]), kind, *args[1:])
        if name == "not":
            inverted = self._emit(f"xor {kind} {args[0]}, splat ({self._element(result)} -1)")
            return inverted if result.kind is Kind.BOOL else self._wrapped(inverted, result)
        if name in ("and", "or", "xor"):
            return self._emit(f"{name} {kind} {args[0]}, {args[1]}")
        if name == "convert" and (operand.kind is not Kind.REAL or result.kind in (Kind.REAL, Kind.BOOL)):
            return self._convert(args[0], operand, result)
        if operand.kind is Kind.BOOL or name in ("convert", "bitcast"):
            return self._lane_by_lane(column)
        if name in COMPARISONS:
            return self._mask(self._compare(name, operand, *args))
        if name in ("min", "max"):
            return self._select(self._compare("lt" if name == "min" else "gt", operand, *args[::-1]), kind, *args[::-1])
        if result.kind is Kind.REAL:
            return self._real(column, args)
        if name in ("add", "sub", "mul"):
            return self._wrapped(self._emit(f"{name} {kind} {args[0]}, {args[1]}"), result)
        return self._lane_by_lane(column)

    def _real(self, column: Column, args: list[str]) -> str:
        name, kind, divisor = column.name, self.kind(column.type), column.args[-1]
        if name in _REAL_INTRINSICS:
            intrinsic = f"llvm.{_REAL_INTRINSICS[name]}.v{self._moves.width}f{column.type.bits}"
            return self._code.call(kind, intrinsic, (kind, args[0]))
        value = self._emit(f"f{name} {kind} {', '.join(args)}")
        if name == "div" and not (divisor.name == "const" and all(divisor.args)):
            return self._select(self._compare("eq", column.type, args[1], _ZERO), kind, _ZERO, value)
        return value

    def _lane(self, column: Column, lane: int | str) -> str:
        """One lane's value, in the form that scalar instructions take."""
        if column.is_uniform:
            return literal(column.type, column.args[0])
        datatype, element = column.type, self._element(column.type)
        vector = self._bits(column)[0] if datatype.kind is Kind.BOOL else self.value(column)
        value = self._emit(f"extractelement {self.kind(datatype)} {vector}, i32 {lane}")
        return (
            value if element == llvm_type(datatype) else self._emit(f"trunc {element} {value} to {llvm_type(datatype)}")
        )

    def _lane_by_lane(self, column: Column) -> str:
        """For the rare operations that processors have no vector instruction for."""
        result, element, vector = column.type, self._element(column.type), _ZERO
        for lane in range(self._moves.width):
            args = [self._lane(arg, lane) for arg in column.args]
            value = self._code.plain(self._code.operation(column.name, result, [a.type for a in column.args], args))
            if element != llvm_type(result):
                value = self._emit(f"zext {llvm_type(result)} {value} to {element}")
            vector = self._emit(f"insertelement {self.kind(result)} {vector}, {element} {value}, i32 {lane}")
        return vector if result.kind is Kind.REAL else self._from_bits(vector, result)

    def _store_last(self, place: Column, storing: Column, value: Column) -> None:
        width, kind = self._moves.width, llvm_type(place.type)
        flags = self._emit(f"bitcast {self._flags} {self._is_true(self.value(storing))} to i{width}")
        lanes = self._emit(f"zext i{width} {flags} to i32")
        zeros = self._code.call("i32", "llvm.ctlz.i32", ("i32", self._emit(f"or i32 {lanes}, 1")), ("i1", "1"))
        new, pointer = self._lane(value, self._emit(f"xor i32 {zeros}, 31")), self._moves.pointer(("%m", place.args[0]))
        old, is_none = self._emit(f"load {kind}, ptr {pointer}, align 1"), self._emit(f"icmp eq i32 {lanes}, 0")
        stored = self._emit(f"select i1 {is_none}, {kind} {old}, {kind} {new}")
        self._code.lines.append(f"store {kind} {stored}, ptr {pointer}, align 1")

    def _store_totals(self, totals: Stores, given: set[Column]) -> None:
        """Lane after lane, so that a sum rounds as it would in the statements."""
        pointers = {place: self._moves.pointer(("%m", place.args[0])) for place in totals}
        held = {place: self._emit(f"load {llvm_type(place.type)}, ptr {at}, align 1") for place, at in pointers.items()}
        steps = [column for column in with_operands(totals.values(), given) if column.name != "load"]
        for lane in range(self._moves.used_lanes):
            values = dict(held)

            def scalar(column: Column) -> str:
                return self._lane(column, lane) if column in given else values[column]  # noqa: B023

            for step in steps:
                types, args = [arg.type for arg in step.args], list(map(scalar, step.args))
                values[step] = self._code.operation(step.name, step.type, types, args)
            held = {place: scalar(value) for place, value in totals.items()}
        for place, value in held.items():
            stored = self._code.plain(value)
            self._code.lines.append(f"store {llvm_type(place.type)} {stored}, ptr {pointers[place]}, align 1")

    def _convert(self, value: str, source: DataType, target: DataType) -> str:
        if target.kind is Kind.BOOL:
            return self._mask(self._compare("ne", source, value, _ZERO))
        size = self._size(source)
        if source.kind is Kind.BOOL:
            value, size = self._moves.resized(self._moves.with_number("and", value, size, 1), size, 4), 4
        if target.kind is not Kind.REAL:
            extension = "sext" if source.is_signed else "zext"
            return self._wrapped(self._moves.resized(value, size, self._size(target), extension), target)
        kind = self.kind(source) if source.kind is Kind.REAL else self._moves.kind(size)
        return self._emit(
            f"{'sitofp' if source.width < 4 else conversion(source, target)} {kind} {value} to {self.kind(target)}"
        )

    def _compare(self, name: str, operand: DataType, first: str, second: str) -> str:
        return self._emit(f"{comparison(name, operand)} {self.kind(operand)} {first}, {second}")

    def _mask(self, flags: str) -> str:
        return self._emit(f"sext {self._flags} {flags} to {self.kind(BOOL)}")

    def _is_true(self, mask: str) -> str:
        return self._emit(f"icmp slt {self.kind(BOOL)} {mask}, {_ZERO}")

    def _select(self, flags: str, kind: str, if_true: str, if_false: str) -> str:
        return self._emit(f"select {self._flags} {flags}, {kind} {if_true}, {kind} {if_false}")
