"""Every operation, on the edge values of every type, on both engines."""

import itertools
import math

import pytest

from plc import ir
from plc.backend.llvm.machine_code import compile_object
from plc.backend.llvm.native import NativeCode
from plc.ir.assembly import Assembly
from plc.ir.interpreter import Interpreter
from plc.ir.operations import COMPARISONS, LIBM, NAMES, SHIFTS
from plc.model.datatypes import BOOL, DINT, INT, LINT, LREAL, REAL, SCALARS, SINT, UDINT, ULINT, USINT, Kind

ORDER = [*sorted(COMPARISONS), "min", "max"]
BINARY = {
    "bool": [*ORDER, "and", "or", "xor"],
    "whole": [*ORDER, "and", "or", "xor", "add", "sub", "mul", "div", "mod"],
    "real": [*ORDER, "add", "sub", "mul", "div", "mod", "pow", "atan2"],
}
UNARY = {
    "bool": ["not"],
    "whole": ["not", "neg", "abs"],
    "real": ["neg", "abs", "sqrt", "trunc", "floor", *(name for name, count in LIBM.items() if count == 1)],
}


def family(datatype):
    return {Kind.BOOL: "bool", Kind.REAL: "real"}.get(datatype.kind, "whole")


def edges(datatype):
    if datatype.kind is Kind.BOOL:
        return [False, True]
    if datatype.kind is Kind.REAL:
        numbers = [0.0, -0.0, 0.5, 1.5, -2.5, 0.1, 1e-40, 32767.5, -3e9, 2.0**63, 1e30, math.inf, -math.inf, math.nan]
    else:
        numbers = [0, 1, -1, 7, -7, datatype.bits, datatype.minimum, datatype.maximum, 2**53 + 2**29 + 1]
    return [datatype.wrap(number) for number in numbers]


class Bench:
    """Stores expressions of two variables, and runs them on both engines."""

    def __init__(self, *types):
        self.assembly = Assembly("test", 1)
        self.operands = [ir.Load(each, self.assembly.allocate(each)) for each in types]
        self.results = {}

    def add(self, label, expr):
        self.results[label] = ir.Load(expr.type, self.assembly.allocate(expr.type))
        self.assembly.body.append(ir.Store(self.results[label], expr))

    def runs(self, cases):
        built = self.assembly.finish()
        memories = [bytearray(built.program.memory) for _ in range(2)]
        runners = [NativeCode(compile_object(built)).bind(memories[0]), Interpreter(built.body).bind(memories[1])]
        for values in cases:
            for memory, runner in zip(memories, runners, strict=True):
                for operand, value in zip(self.operands, values, strict=True):
                    memory[operand.offset : operand.offset + operand.type.size] = operand.type.pack(value)
                runner(1)
            # By repr, so that -0.0 differs from 0.0 and NaN equals NaN.
            yield (
                values,
                *(
                    {key: repr(at.type.unpack(memory, at.offset)) for key, at in self.results.items()}
                    for memory in memories
                ),
            )


def test_every_operation_is_covered():
    listed = {name for table in (BINARY, UNARY) for names in table.values() for name in names}
    assert listed | SHIFTS | {"select", "convert", "bitcast"} == NAMES


@pytest.mark.parametrize("datatype", SCALARS.values(), ids=str)
def test_the_engines_agree(datatype):
    bench = Bench(datatype, datatype)
    first, second = bench.operands
    for name in UNARY[family(datatype)]:
        bench.add(name, ir.op(name, first))
    for name in BINARY[family(datatype)] + sorted(SHIFTS) * (family(datatype) == "whole"):
        bench.add(name, ir.op(name, first, second))
        for constant in (ir.Const(datatype, value) for value in edges(datatype)[:5]):
            bench.add((name, "x", repr(constant.value)), ir.op(name, first, constant))
            bench.add((name, repr(constant.value), "x"), ir.op(name, constant, second))
    for target in SCALARS.values():
        bench.add(target.name, ir.convert(first, target))
    bench.add("select", ir.select(ir.op("lt", first, second), first, second))
    for values, native, interpreted in bench.runs(itertools.product(edges(datatype), repeat=2)):
        assert native == interpreted, values


@pytest.mark.parametrize("count_type", [SINT, USINT, INT, ULINT], ids=str)
def test_a_shift_takes_a_count_of_any_type(count_type):
    bench = Bench(USINT, LINT, count_type)
    for name, word in itertools.product(sorted(SHIFTS), bench.operands[:2]):
        bench.add((name, word.type.name), ir.op(name, word, bench.operands[2]))
    for values, native, interpreted in bench.runs((0x96, -12345, count) for count in [*edges(count_type), 63, 64]):
        assert native == interpreted, values


@pytest.mark.parametrize(
    ("name", "datatype", "args", "expected"),
    [
        ("add", INT, (32767, 1), -32768),
        ("mul", USINT, (16, 17), 16),
        ("div", INT, (-7, 2), -3),
        ("mod", INT, (-7, 2), -1),
        ("div", DINT, (5, 0), 0),
        ("div", DINT, (-(2**31), -1), -(2**31)),
        ("div", REAL, (1.0, 0.0), 0.0),
        ("add", REAL, (16777216.0, 1.0), 16777216.0),
        ("abs", SINT, (-128,), -128),
        ("shr", SINT, (-128, 1), 64),
        ("shl", INT, (1, 16), 0),
        ("rol", USINT, (0x81, 1), 3),
        ("lt", UDINT, (1, 2**31), True),
        ("ne", LREAL, (math.nan, math.nan), True),
        ("xor", BOOL, (True, True), False),
        (INT, REAL, (2.5,), 2),
        (INT, REAL, (-3.5,), -4),
        (INT, REAL, (1e9,), 32767),
        (DINT, LREAL, (math.nan,), 0),
        (BOOL, INT, (256,), True),
        ("bitcast", REAL, (1.0,), 0x3F800000),
    ],
)
def test_known_results(name, datatype, args, expected):
    bench = Bench(*[datatype] * len(args))
    if name == "bitcast":
        bench.add("result", ir.bitcast(*bench.operands, UDINT))
    else:
        bench.add("result", ir.op(name, *bench.operands) if name in NAMES else ir.convert(*bench.operands, name))
    ((_, native, interpreted),) = bench.runs([args])
    assert native == interpreted == {"result": repr(expected)}
