"""Finds how far the signals that a pure function reads may move before its answer can change.

`c["count"] >= 1000` stays false while the count is below 1000, though the count may change in every scan. To learn
that, the function is called once with a probe in place of the count. A probe can only be compared with numbers, also
after some arithmetic that keeps values in order, and it notes each comparison. The band is the stretch of values around
the present one for which all of those come out as they do now, so that the function takes the same path.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from plc import ir
from plc.backend.llvm.machine_code import compile_text
from plc.backend.llvm.module import llvm_text
from plc.backend.llvm.native import NativeCode
from plc.core.watch import Judge
from plc.model.datatypes import UDINT, UINT, ULINT, USINT, Buffer, Kind
from plc.model.program import Signal
from plc.model.values import to_public

_MOST_COMPARISONS = 100
_UNSIGNED = {each.width: each for each in (USINT, UINT, UDINT, ULINT)}

Measure = Callable[[float], float]  # of a signal's value; it only rises, or only falls
Comparison = tuple[Measure, float]


def _number(other: object) -> float:
    if not (isinstance(other, int | float) and math.isfinite(other)):
        raise TypeError("a probe goes only with finite numbers")
    return other


def _comparing(compare: Callable[[float, float], bool]) -> Callable[[Probe, object], bool]:
    def method(probe: Probe, other: object) -> bool:
        if len(probe.comparisons) >= _MOST_COMPARISONS:
            raise TypeError("too many comparisons")
        probe.comparisons.append((probe.measure, number := _number(other)))
        return compare(probe.measure(probe.value), number)

    return method


def _computing(compute: Callable[[float, float], float]) -> Callable[[Probe, object], Probe]:
    def method(probe: Probe, other: object) -> Probe:
        number = _number(other)
        return Probe(probe.value, probe.comparisons, lambda value: compute(probe.measure(value), number))

    return method


class Probe:
    """Any use that is not defined here raises `TypeError`."""

    def __init__(self, value: float, comparisons: list[Comparison], measure: Measure = operator.pos) -> None:
        self.value, self.comparisons, self.measure = value, comparisons, measure

    __lt__, __le__ = _comparing(operator.lt), _comparing(operator.le)
    __gt__, __ge__ = _comparing(operator.gt), _comparing(operator.ge)
    __eq__: Any = _comparing(operator.eq)
    __ne__: Any = _comparing(operator.ne)
    __add__ = __radd__ = _computing(operator.add)
    __mul__ = __rmul__ = _computing(operator.mul)
    __sub__, __rsub__ = _computing(operator.sub), _computing(lambda value, number: number - value)
    __truediv__ = _computing(operator.truediv)

    def __neg__(self) -> Probe:
        return self * -1

    def __abs__(self) -> Probe:
        return -self if self < 0 else self

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __repr__(self) -> NoReturn:
        raise TypeError("a probe has no text")


class Band(NamedTuple):
    """The unsigned number at `offset` lies from `low` to `low + span`, which may wrap around."""

    offset: int
    width: int
    low: int
    span: int


def band_of(signal: Signal, memory: Buffer, comparisons: Sequence[Comparison]) -> Band:
    """The signal is a number, and finite. The bits of REALs of one sign are in the order of their sizes."""
    datatype, unsigned = signal.type, _UNSIGNED[signal.type.width]
    if datatype.kind is Kind.REAL:
        now = unsigned.unpack(memory, signal.offset)
        least = now & 1 << datatype.bits - 1
        most = least + unsigned.unpack(datatype.pack(math.inf)) - 1
    else:
        now, least, most = signal.read(memory), datatype.minimum, datatype.maximum

    def outcomes(number: int) -> list[tuple[bool, bool]]:
        value = to_public(datatype.unpack(unsigned.pack(number & unsigned.maximum)), datatype)
        return [((measured := measure(value)) < other, measured > other) for measure, other in comparisons]

    def farthest(inside: int, end: int) -> int:
        outside = end + (1 if end > inside else -1)
        while abs(outside - inside) > 1:
            middle = (inside + outside) // 2
            inside, outside = (middle, outside) if outcomes(middle) == present else (inside, middle)
        return inside

    present = outcomes(now)
    low, high = farthest(now, least), farthest(now, most)
    return Band(signal.offset, datatype.width, low & unsigned.maximum, high - low)


def pinned_bands(span: range, memory: Buffer) -> list[Band]:
    """These bytes may not change at all."""
    width = max(width for width in _UNSIGNED if not len(span) % width)
    return [Band(at, width, _UNSIGNED[width].unpack(memory, at), 0) for at in span[::width]]


class BandJudge:
    """Stops a watch when a number leaves its band. The limits lie after the program's memory, so that one compile
    serves all bands at the same places."""

    def __init__(self, bands: Sequence[Band], size: int) -> None:
        code: list[ir.Statement] = []
        for count, (offset, width, _, _) in enumerate(bands):
            value, low, span = (
                ir.Load(_UNSIGNED[width], at) for at in (offset, size + 16 * count, size + 16 * count + 8)
            )
            code.append(ir.If(ir.op("gt", ir.op("sub", value, low), span), [ir.Fail(1)]))
        self._size, self._judge = (
            size,
            Judge(NativeCode(compile_text(llvm_text(code))), bytearray(size + 16 * len(bands))),
        )

    def within(self, bands: Sequence[Band]) -> Judge:
        self._judge.memory[self._size :] = b"".join(ULINT.pack(each.low) + ULINT.pack(each.span) for each in bands)
        return self._judge
