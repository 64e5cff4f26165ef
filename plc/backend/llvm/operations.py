"""The LLVM instructions for each operation of the IR.

A value is its LLVM text. A BOOL is a byte of 0 or 1, as in memory, unless its name starts with `%b`: then it is an
`i1` from a comparison. Each stays in its form until the other is needed, which saves masking instructions.
"""

from __future__ import annotations

import math
import struct
from functools import lru_cache

from plc.ir.operations import COMPARISONS, LIBM, SHIFTS, evaluate
from plc.model.datatypes import LINT, LREAL, DataType, Kind, Value

_REAL_COMPARISONS = {"eq": "oeq", "ne": "une", "lt": "olt", "le": "ole", "gt": "ogt", "ge": "oge"}
_REAL_INTRINSICS = {"abs": "fabs", "sqrt": "sqrt", "trunc": "trunc", "floor": "floor"}
_REAL_ZERO = "0x" + "00" * 8
_REAL, _BOOL = Kind.REAL, Kind.BOOL  # looking up an enum's member is slow
_INTEGERS = {1: "i8", 2: "i16", 4: "i32", 8: "i64"}


def llvm_type(datatype: DataType) -> str:
    if datatype.kind is _REAL:
        return "float" if datatype.width == 4 else "double"
    return _INTEGERS[datatype.width]


def literal(datatype: DataType, value: Value) -> str:
    if datatype.kind is _REAL:
        return "0x" + struct.pack(">d", value).hex()
    return str(int(value))


def comparison(name: str, operand: DataType) -> str:
    if operand.kind is _REAL:
        return f"fcmp {_REAL_COMPARISONS[name]}"
    return f"icmp {'' if name in ('eq', 'ne') else 's' if operand.is_signed else 'u'}{name}"


def conversion(source: DataType, target: DataType) -> str:
    """The instruction between two types that LLVM tells apart, but not from a real to an integer."""
    if source.kind is _REAL:
        return "fpext" if source.width < target.width else "fptrunc"
    if target.kind is _REAL:
        return "sitofp" if source.is_signed else "uitofp"
    return "trunc" if source.width > target.width else "sext" if source.is_signed else "zext"


def _number(datatype: DataType, text: str) -> Value:
    return struct.unpack(">d", bytes.fromhex(text[2:]))[0] if datatype.kind is _REAL else datatype.wrap(int(text))


@lru_cache(maxsize=4096)
def _folded(name: str, result: DataType, types: tuple[DataType, ...], args: tuple[str, ...]) -> str:
    return literal(result, evaluate(name, result, types[0], list(map(_number, types, args))))


class Constants:
    """The table at `%k`, which takes less code to reach than a constant of LLVM's own."""

    def __init__(self) -> None:
        self.data = bytearray()
        self._offsets: dict[bytes, int] = {}

    def offset(self, constant: bytes) -> int:
        if constant not in self._offsets:
            self.data += bytes(-len(self.data) % min(len(constant), 32))
            self._offsets[constant] = len(self.data)
            self.data += constant
        return self._offsets[constant]


class Instructions:
    """The lines of one function."""

    def __init__(self, declarations: set[str], constants: Constants) -> None:
        self.declarations = declarations
        self._constants = constants
        self.lines: list[str] = []
        self._negations: dict[str, str] = {}  # the BOOL that each is the opposite of

    def emit(self, instruction: str) -> str:
        """LLVM needs less time and memory for a number than for a name. 0 is the function's first block."""
        name = f"%{len(self.lines) + 1}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def emit_bit(self, instruction: str) -> str:
        name = f"%b{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def bit(self, value: str) -> str:
        return self.emit_bit(f"icmp ne i8 {value}, 0") if value[0] == "%" and value[1] != "b" else value

    def plain(self, value: str) -> str:
        """In the form that memory holds."""
        return self.emit(f"zext i1 {value} to i8") if value[:2] == "%b" else value

    def constant_address(self, data: bytes) -> str:
        return self.emit(f"getelementptr i8, ptr %k, i64 {self._constants.offset(data)}")

    def _real_operand(self, datatype: DataType, value: str) -> str:
        if value[0] == "%" or value == _REAL_ZERO:
            return value
        pointer = self.constant_address(datatype.pack(_number(datatype, value)))
        return self.emit(f"load {llvm_type(datatype)}, ptr {pointer}, align 1")

    def call(self, result: str, name: str, *args: tuple[str, str]) -> str:
        self.declarations.add(f"declare {result} @{name}({', '.join(kind for kind, _ in args)})")
        return self.emit(f"call {result} @{name}({', '.join(map(' '.join, args))})")

    def operation(self, name: str, result: DataType, types: list[DataType], args: list[str]) -> str:
        operand = types[0]
        if name == "select":
            return self._select(result, *args)
        if args[0][0] != "%" and args[-1][0] != "%":
            return _folded(name, result, tuple(types), tuple(args))
        if operand.kind is _REAL and len(args) == 2:
            if name == "div" and args[1][0] != "%" and _number(operand, args[1]) != 0:
                return self._real_quotient(operand, *args)
            args = [self._real_operand(operand, arg) for arg in args]
        if name == "convert":
            return self.convert(args[0], operand, result)
        if operand.kind is _BOOL:
            if name == "not":
                self._negations[opposite := self._logic("xor", args[0], "1")] = args[0]
                return opposite
            if name in ("and", "or", "xor"):
                return self._logic(name, *args)
            args = [self.plain(arg) for arg in args]
        if name == "bitcast":
            return self.emit(f"bitcast {llvm_type(operand)} {args[0]} to {llvm_type(result)}")
        if name in COMPARISONS:
            return self._compare(name, operand, *args)
        if name in ("min", "max"):
            if name == "min" and operand.kind is not _REAL:
                wins = self._compare("ge", operand, *args)  # a timer makes this very comparison again, for its output
            else:
                wins = self._compare("lt" if name == "min" else "gt", operand, args[1], args[0])
            return self._select(result, wins, args[1], args[0])
        if operand.kind is _REAL:
            return self._real(name, operand, args)
        if name in SHIFTS:
            return self._shift(name, operand, args[0], args[1], types[1])
        return self._integer(name, operand, *args)

    def _logic(self, name: str, first: str, second: str) -> str:
        if first[0] != "%":
            first, second = second, first
        if second[0] != "%" and (name != "xor" or second == "0"):
            return first if (second == "1") == (name == "and") else second
        if first[:2] == "%b" and (second[0] != "%" or second[1] == "b"):
            return self.emit_bit(f"{name} i1 {first}, {second}")
        return self.emit(f"{name} i8 {self.plain(first)}, {self.plain(second)}")

    def _select(self, result: DataType, condition: str, if_true: str, if_false: str) -> str:
        if condition[0] != "%":
            return if_true if condition == "1" else if_false
        if condition in self._negations:
            return self._select(result, self._negations[condition], if_false, if_true)
        kind = llvm_type(result)
        arms = f"{kind} {self.plain(if_true)}, {kind} {self.plain(if_false)}"
        return self.emit(f"select i1 {self.bit(condition)}, {arms}, !unpredictable !0")

    def _compare(self, name: str, operand: DataType, first: str, second: str) -> str:
        return self.emit_bit(f"{comparison(name, operand)} {llvm_type(operand)} {first}, {second}")

    def _integer(self, name: str, operand: DataType, first: str, second: str = "") -> str:
        kind = llvm_type(operand)
        if name in ("div", "mod"):
            return self._divide(name, operand, first, second)
        if name == "not":
            return self.emit(f"xor {kind} {first}, -1")
        if name == "neg":
            return self.emit(f"sub {kind} 0, {first}")
        if name == "abs":
            return self.call(kind, f"llvm.abs.{kind}", (kind, first), ("i1", "0")) if operand.is_signed else first
        return self.emit(f"{name} {kind} {first}, {second}")

    def _divide(self, name: str, operand: DataType, dividend: str, divisor: str) -> str:
        kind = llvm_type(operand)
        instruction = ("s" if operand.is_signed else "u") + ("div" if name == "div" else "rem")
        if divisor[0] != "%" and divisor not in ("0", "-1"):
            return self.emit(f"{instruction} {kind} {dividend}, {divisor}")
        # The processor traps on a divisor of 0, and on -1 under the least integer. Those divide by 1 instead.
        traps = self._compare("eq", operand, divisor, "0")
        if operand.is_signed:
            traps = self._logic("or", traps, self._compare("eq", operand, divisor, "-1"))
        result = self.emit(f"{instruction} {kind} {dividend}, {self._select(operand, traps, '1', divisor)}")
        if name == "mod":
            return result
        return self._select(operand, traps, self.emit(f"mul {kind} {dividend}, {divisor}"), result)

    def _shift(self, name: str, operand: DataType, value: str, count: str, count_type: DataType) -> str:
        kind, steps = llvm_type(operand), self.convert(count, count_type, operand)
        if name in ("rol", "ror"):
            return self.call(kind, f"llvm.fsh{name[2]}.{kind}", (kind, value), (kind, value), (kind, steps))
        if count[0] != "%" and not 0 <= int(count) < operand.bits:
            return "0"
        shifted = self.emit(f"{'shl' if name == 'shl' else 'lshr'} {kind} {value}, {steps}")
        if count[0] != "%":
            return shifted
        fits = self.emit_bit(f"icmp ult i64 {self.convert(count, count_type, LINT)}, {operand.bits}")
        return self._select(operand, fits, shifted, "0")

    def _real_quotient(self, operand: DataType, dividend: str, divisor: str) -> str:
        """By a constant that is not 0. The reciprocal of a power of two is exact, and multiplying is quicker."""
        kind, number = llvm_type(operand), _number(operand, divisor)
        if abs(math.frexp(number)[0]) == 0.5 and 1e-30 < abs(number) < 1e30:
            return self.emit(f"fmul {kind} {dividend}, {self._real_operand(operand, literal(operand, 1 / number))}")
        return self.emit(f"fdiv {kind} {dividend}, {self._real_operand(operand, divisor)}")

    def _real(self, name: str, operand: DataType, args: list[str]) -> str:
        kind, zero = llvm_type(operand), literal(operand, 0)
        if name == "neg":
            return self.emit(f"fneg {kind} {args[0]}")
        if name in _REAL_INTRINSICS:
            return self.call(kind, f"llvm.{_REAL_INTRINSICS[name]}.f{operand.bits}", (kind, args[0]))
        if name in LIBM or name == "mod":
            doubles = [("double", self.convert(arg, operand, LREAL)) for arg in args]
            called = self.call("double", "plc_" + ("fmod" if name == "mod" else name), *doubles)
            result = self.convert(called, LREAL, operand)
        else:
            result = self.emit(f"f{name} {kind} {args[0]}, {args[1]}")
        if name not in ("div", "mod"):
            return result
        return self._select(operand, self._compare("eq", operand, args[1], zero), zero, result)

    def convert(self, value: str, source: DataType, target: DataType) -> str:
        if target.kind is _BOOL:
            return self._compare("ne", source, self.plain(value), literal(source, 0))
        if value[0] != "%" and source.kind is not _REAL and target.kind is not _REAL:
            return literal(target, target.wrap(int(value)))
        value, start, end = self.plain(value), llvm_type(source), llvm_type(target)
        if start == end:
            return value
        if source.kind is _REAL and target.kind is not _REAL:
            rounded = self.call(start, f"llvm.rint.f{source.bits}", (start, value))
            sign = "s" if target.is_signed else "u"
            return self.call(end, f"llvm.fpto{sign}i.sat.{end}.f{source.bits}", (start, rounded))
        return self.emit(f"{conversion(source, target)} {start} {value} to {end}")
