"""What each operation means to z3. A BOOL is a Boolean, an integer is a bit-vector, and a real is an IEEE number.

This goes through z3's C interface, which is ten times as quick as its Python classes. A context that is made by
`Z3_mk_context` keeps its expressions until it is deleted, so they need no counting of references.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import z3

from plc.backend.smt.terms import UNSIGNED, Term, full_range
from plc.ir.operations import LIBM
from plc.model.datatypes import DataType, Kind

Expression = Any

_ON_BITS = {"add": "bvadd", "sub": "bvsub", "mul": "bvmul", "neg": "bvneg", "eq": "eq"}
_ON_BITS |= {name: f"bv{name}" for name in ("and", "or", "xor", "not")}
_ON_REALS = {"eq": "fpa_eq", "same": "eq", "lt": "fpa_lt", "le": "fpa_leq", "neg": "fpa_neg", "abs": "fpa_abs"}


def is_unmodelled(term: Term) -> bool:
    """The C library works these out, and no theory of z3 says how. A solver leaves their results free."""
    return term.name in LIBM or (term.name == "mod" and term.is_real)


class Encoder:
    def __init__(self, context: Any) -> None:
        self._context, self._numbers = context, itertools.count()

    def make(self, function: str, *args: object) -> Expression:
        return getattr(z3, f"Z3_mk_{function}")(self._context, *args)

    def join(self, function: str, parts: Sequence[Expression]) -> Expression:
        """For `and` and `or`."""
        return self.make(function, len(parts), array_of(parts))

    def unknown(self, bits: int | None) -> Expression:
        """A new bit-vector, or a new Boolean."""
        sort = self.make("bool_sort") if bits is None else self.make("bv_sort", bits)
        return self.make("const", self.make("int_symbol", next(self._numbers)), sort)

    def free(self, term: Term) -> tuple[Expression, Expression, list[Expression]]:
        """A new unknown for the term, the Boolean or bits that give its value, and what keeps it within its bounds."""
        datatype = term.type
        if term.is_boolean or term.is_real:
            bits = self.unknown(None if term.is_boolean else datatype.bits)
            return bits if term.is_boolean else self.make("fpa_to_fp_bv", bits, self._real_sort(datatype)), bits, []
        width = max(term.high.bit_length(), 1) if term.low >= 0 else datatype.bits
        bits = self.unknown(width)
        value = self.make("zero_ext", datatype.bits - width, bits)
        least, most = (0, (1 << width) - 1) if term.low >= 0 else full_range(datatype)
        outside = [self._less(datatype, value, self._number(term.low, datatype.bits))] if term.low > least else []
        outside += [self._less(datatype, self._number(term.high, datatype.bits), value)] if term.high < most else []
        return value, bits, [self.make("not", each) for each in outside]

    def encode(self, term: Term, args: list[Expression]) -> Expression:
        if term.is_constant:
            return self._constant(term.type, term.value)
        operand = term.args[0].type
        if term.name == "select":
            return self.make("ite", *args)
        if term.name == "bitcast":
            if term.is_real:
                return self.make("fpa_to_fp_bv", *args, self._real_sort(term.type))
            return self.make("fpa_to_ieee_bv", *args)
        if term.name == "convert":
            return self._convert(args[0], operand, term.type)
        if operand.kind is Kind.BOOL:
            return self.join(term.name, args) if term.name in ("and", "or") else self.make(term.name, *args)
        if operand.kind is Kind.REAL:
            return self._on_reals(term.name, operand, *args)
        if term.name in ("shl", "shr", "rol", "ror"):
            return self._shift(term.name, operand.bits, args[0], args[1], term.args[1].type)
        # Where the bounds say that the high bits are 0, the circuit can do without them.
        parts = (term, *term.args) if term.name in ("div", "mod") else (term,)
        width = max(max(part.high for part in parts).bit_length(), 1)
        if term.name in ("add", "sub", "mul", "div", "mod") and min(part.low for part in parts) >= 0:
            narrow = (self.make("extract", width - 1, 0, arg) for arg in args)
            return self.make("zero_ext", operand.bits - width, self._on_integers(term, width, *narrow))
        return self._on_integers(term, operand.bits, *args)

    def _number(self, value: int, bits: int) -> Expression:
        return self.make("unsigned_int64", value % (1 << bits), self.make("bv_sort", bits))

    def _real_sort(self, datatype: DataType) -> Any:
        return self.make(f"fpa_sort_{datatype.bits}")

    def _constant(self, datatype: DataType, value: float) -> Expression:
        if datatype.kind is Kind.BOOL:
            return self.make("true" if value else "false")
        if datatype.kind is not Kind.REAL:
            return self._number(int(value), datatype.bits)
        bits = self._number(UNSIGNED[datatype.width].unpack(datatype.pack(value)), datatype.bits)
        return self.make("fpa_to_fp_bv", bits, self._real_sort(datatype))

    def _less(self, datatype: DataType, first: Expression, second: Expression) -> Expression:
        return self.make("bvslt" if datatype.is_signed else "bvult", first, second)

    def _on_integers(self, term: Term, bits: int, first: Expression, *others: Expression) -> Expression:
        name, datatype = term.name, term.args[0].type
        if name in _ON_BITS:
            return self.make(_ON_BITS[name], first, *others)
        zero = self._number(0, bits)
        if name == "abs":
            return self.make("ite", self._less(datatype, first, zero), self.make("bvneg", first), first)
        (second,) = others
        if name == "lt":
            return self._less(datatype, first, second)
        if name in ("min", "max"):
            arms = (first, second) if name == "min" else (second, first)
            return self.make("ite", self._less(datatype, first, second), *arms)
        is_signed = min(arg.low for arg in term.args) < 0
        function = ("bvs" if is_signed else "bvu") + {"div": "div", "mod": "rem"}[name]
        return self.make("ite", self.make("eq", second, zero), zero, self.make(function, first, second))

    def _shift(self, name: str, bits: int, value: Expression, count: Expression, count_type: DataType) -> Expression:
        wide = self._resized(count, count_type, 64)
        steps = self.make("bvand", self.make("extract", bits - 1, 0, wide), self._number(bits - 1, bits))
        if name in ("shl", "shr"):
            shifted = self.make("bvshl" if name == "shl" else "bvlshr", value, steps)
            return self.make("ite", self.make("bvult", wide, self._number(bits, 64)), shifted, self._number(0, bits))
        rest = self.make("bvsub", self._number(bits, bits), steps)
        left, right = (steps, rest) if name == "rol" else (rest, steps)
        return self.make("bvor", self.make("bvshl", value, left), self.make("bvlshr", value, right))

    def _on_reals(self, name: str, datatype: DataType, *args: Expression) -> Expression:
        if name in _ON_REALS:
            return self.make(_ON_REALS[name], *args)
        if name in ("trunc", "floor"):
            return self.make("fpa_round_to_integral", self.make("fpa_rtz" if name == "trunc" else "fpa_rtn"), *args)
        if name == "sub":  # z3 fails to lower a difference to bits
            name, args = "add", (args[0], self.make("fpa_neg", args[1]))
        result = self.make(f"fpa_{name}", self.make("fpa_rne"), *args)
        if name != "div":
            return result
        return self.make("ite", self.make("fpa_is_zero", args[1]), self._constant(datatype, 0), result)

    def _resized(self, value: Expression, source: DataType, bits: int) -> Expression:
        if bits <= source.bits:
            return self.make("extract", bits - 1, 0, value)
        return self.make("sign_ext" if source.is_signed else "zero_ext", bits - source.bits, value)

    def _convert(self, value: Expression, source: DataType, target: DataType) -> Expression:
        if source.kind is Kind.BOOL:
            return self.make("ite", value, self._constant(target, 1), self._constant(target, 0))
        if target.kind is Kind.REAL:
            kind = "float" if source.kind is Kind.REAL else "signed" if source.is_signed else "unsigned"
            return self.make(f"fpa_to_fp_{kind}", self.make("fpa_rne"), value, self._real_sort(target))
        if source.kind is not Kind.REAL:
            return self._resized(value, source, target.bits)
        return self._saturated(value, source, target)

    def _saturated(self, value: Expression, source: DataType, target: DataType) -> Expression:
        """Both ends are 0 or a power of two, so the real holds them exactly."""
        least, most = full_range(target)
        whole = self.make("fpa_round_to_integral", self.make("fpa_rne"), value)
        function = "fpa_to_sbv" if target.is_signed else "fpa_to_ubv"
        result = self.make(function, self.make("fpa_rtz"), whole, target.bits)
        for is_past, number in (
            (self.make("fpa_leq", whole, self._constant(source, float(least))), least),
            (self.make("fpa_geq", whole, self._constant(source, float(most + 1))), most),
            (self.make("fpa_is_nan", value), 0),
        ):
            result = self.make("ite", is_past, self._number(number, target.bits), result)
        return result


def array_of(parts: Sequence[Expression]) -> Any:
    make: Callable[..., Any] = z3.Ast * len(parts)
    return make(*parts)
