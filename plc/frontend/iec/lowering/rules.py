"""Which types meet without a conversion. The rules take whatever matiec or CODESYS takes."""

from __future__ import annotations

from collections.abc import Sequence

from plc import ir
from plc.frontend.iec import codes, types
from plc.frontend.iec.lowering.values import Value, cast
from plc.frontend.iec.types import ANY_INT, ANY_REAL, Scalar, Text, Type
from plc.model import datatypes
from plc.model.datatypes import DataType, Kind, common_type


class Mismatch(Exception):
    """A mistake that does not know its position yet."""

    def __init__(self, message: str, suggestion: str = "", code: str = codes.MISMATCH) -> None:
        super().__init__(message)
        self.message, self.suggestion, self.code = message, suggestion, code


def plain(datatype: Scalar) -> Scalar:
    """The elementary type beneath an enumeration or a subrange."""
    return types.ELEMENTARY[datatype.data.name] if datatype.labels or datatype.limits else datatype


def coerce(value: Value, target: Type) -> Value:
    """The value as `target` stores it. A string keeps its own length, and is cut when it is stored."""
    source = value.type
    if isinstance(source, Scalar) and isinstance(target, Scalar):
        if source is not target:
            _check_scalar(value, source, target)
        return Value(target, cast(_settled(value, target), target.data), value.quality)
    if (isinstance(source, Text) and isinstance(target, Text)) or types.same_layout(source, target):
        return value
    raise _mismatch(source, target)


def _settled(value: Value, target: Scalar) -> ir.Expr:
    """A 32-bit integer that is worked out in a wider type wraps to its own before it becomes a real."""
    if target.is_real and isinstance(value.type, Scalar) and value.type.is_integer and value.type.size >= 4:
        return cast(value.expr, value.type.data)
    return value.expr


def _check_scalar(value: Value, source: Scalar, target: Scalar) -> None:
    number = value.number
    if source is ANY_INT and (target.is_number or (target is types.BOOL and number in (None, 0, 1))):
        fits = True
    elif source.is_integer and target.is_integer:
        foreign_label = bool(source.labels and target.labels and source.labels != target.labels)
        fits = not foreign_label and (source.size <= target.size or number is not None)
    else:
        fits = source.is_number and target.is_real
    if not fits:
        raise _mismatch(source, target)
    if number is not None and target.is_integer and (source is ANY_INT or source.size > target.size or target.limits):
        low, high = target.limits or (target.data.minimum, target.data.maximum)
        is_pattern = target.data.kind is Kind.BITS and not target.limits and -high // 2 <= number < 0
        if not (low <= number <= high or is_pattern):
            message = f"{number} is outside the range of {target.name}, {low} to {high}"
            raise Mismatch(message, "Use a wider type.", codes.OUT_OF_RANGE)


def _mismatch(source: Type, target: Type) -> Mismatch:
    hint = ""
    if source is ANY_INT and target is types.TIME:
        hint = "Write a duration, such as T#5s."
    elif isinstance(source, Scalar | Text) and isinstance(target, Scalar | Text):
        start, end = ("STRING" if isinstance(each, Text) else plain(each).name for each in (source, target))
        hint = f"Convert it with {'' if source in (ANY_INT, ANY_REAL) else start + '_'}TO_{end}."
    return Mismatch(f"expected {target.name}, found {source.name}", hint)


def common(values: Sequence[Value], what: str) -> tuple[Scalar, DataType]:
    """The type of a result made from these scalars, and the type that holds all of them exactly."""
    first = values[0].type
    if type(first) is Scalar and all(value.type is first and value.expr.type is first.data for value in values):
        return first, first.data
    scalars = [value.type for value in values if isinstance(value.type, Scalar)]
    typed = [each for each in scalars if each not in (ANY_INT, ANY_REAL)]
    if len(scalars) == len(values) and all(each.is_number for each in scalars):
        return _common_number(values, scalars, typed, what)
    bits = all(value.type is types.BOOL or (value.type is ANY_INT and value.number in (None, 0, 1)) for value in values)
    if bits:
        return types.BOOL, datatypes.BOOL
    names = list(dict.fromkeys(value.type.name for value in values))
    hint = "Convert one of them." if len(names) > 1 else ""
    raise Mismatch(f"{what} cannot take {' and '.join(names)}", hint)


def _common_number(
    values: Sequence[Value], scalars: list[Scalar], typed: list[Scalar], what: str
) -> tuple[Scalar, DataType]:
    if any(each.is_real for each in scalars):
        real = types.LREAL if types.LREAL in typed else types.REAL if types.REAL in typed else ANY_REAL
        return real, real.data
    enumerations = [each for each in typed if each.labels]
    if any(each.labels != enumerations[0].labels for each in enumerations):
        raise Mismatch(f"{what} cannot mix {' and '.join(each.name for each in enumerations)}")
    result = max(typed, key=lambda each: (each.size, each.data.is_signed)) if typed else ANY_INT
    carrier = result.data
    for value in values:
        held = value.expr.type
        if value.type is ANY_INT and value.number is not None:
            held = _holder(int(value.number), result)
            result = types.ELEMENTARY[held.name] if typed and value.number >= 1 << 8 * result.size else result
        carrier = common_type(carrier, held) or (datatypes.ULINT if result.data.maximum >= 2**63 else datatypes.LINT)
    return result, carrier


def _holder(number: int, preferred: Scalar) -> DataType:
    candidates = (preferred.data, datatypes.INT, datatypes.DINT, datatypes.LINT)
    return next((each for each in candidates if each.minimum <= number <= each.maximum), datatypes.ULINT)
