"""Which types meet without a conversion. The rules take whatever matiec or CODESYS takes."""

from __future__ import annotations

from collections.abc import Sequence

from plc.library import types
from plc.library.types import ANY_INT, ANY_REAL, Scalar, Text, Type, plain
from plc.library.values import Typed, Value, number_of
from plc.model import datatypes
from plc.model.datatypes import DataType, Kind, common_type


class Mismatch(Exception):
    """A mistake that does not know its position yet."""

    def __init__(self, message: str, suggestion: str = "") -> None:
        super().__init__(message)
        self.message, self.suggestion = message, suggestion


class OutOfRange(Mismatch):
    """A constant that its type cannot hold."""


def check_fits(operand: Typed, target: Type) -> None:
    """Raises `Mismatch` unless `target` takes the operand without a conversion."""
    source = operand.type
    if source is target:
        return
    if isinstance(source, Scalar) and isinstance(target, Scalar):
        _check_scalar(number_of(operand), source, target)
    elif not ((isinstance(source, Text) and isinstance(target, Text)) or types.same_shape(source, target)):
        raise _mismatch(source, target)


def fits(operand: Typed, target: Type) -> bool:
    try:
        check_fits(operand, target)
    except Mismatch:
        return False
    return True


def _check_scalar(number: float | None, source: Scalar, target: Scalar) -> None:
    if source is ANY_INT and (target.is_number or (target is types.BOOL and number in (None, 0, 1))):
        suits = True
    elif source.is_integer and target.is_integer:
        foreign_label = bool(source.labels and target.labels and source.labels != target.labels)
        suits = not foreign_label and (source.size <= target.size or number is not None)
    else:
        suits = source.is_number and target.is_real
    if not suits:
        raise _mismatch(source, target)
    if number is not None and target.is_integer and (source is ANY_INT or source.size > target.size or target.limits):
        low, high = target.limits or (target.data.minimum, target.data.maximum)
        is_pattern = target.data.kind is Kind.BITS and not target.limits and -high // 2 <= number < 0
        if not (low <= number <= high or is_pattern):
            raise OutOfRange(f"{number} is outside the range of {target.name}, {low} to {high}", "Use a wider type.")


def _mismatch(source: Type, target: Type) -> Mismatch:
    hint = ""
    if source is ANY_INT and target is types.TIME:
        hint = "Write a duration, such as T#5s."
    elif isinstance(source, Scalar | Text) and isinstance(target, Scalar | Text):
        start, end = (
            each.name.partition("(")[0] if isinstance(each, Text) else plain(each).name for each in (source, target)
        )
        hint = f"Convert it with {'' if source in (ANY_INT, ANY_REAL) else start + '_'}TO_{end}."
    return Mismatch(f"expected {target.name}, found {source.name}", hint)


def need_number(function: str, operand: Typed) -> Scalar:
    if isinstance(operand.type, Scalar) and operand.type.is_number:
        return plain(operand.type)
    raise Mismatch(f"{function} cannot take {operand.type.name}", "Convert it first.")


def need_integer(function: str, operand: Typed) -> Scalar:
    if (number := need_number(function, operand)).is_integer:
        return number
    raise Mismatch(f"{function} cannot take {operand.type.name}", "Convert it first.")


def common(operands: Sequence[Typed], what: str) -> Scalar:
    """The type of a result that is made from these scalars. `what` names the operation, for a message."""
    first = operands[0].type
    if type(first) is Scalar and all(each.type is first for each in operands):
        return first
    scalars = [each.type for each in operands if isinstance(each.type, Scalar)]
    if len(scalars) == len(operands) and all(each.is_number for each in scalars):
        return _common_number(operands, scalars, what)
    if all(each.type is types.BOOL or (each.type is ANY_INT and number_of(each) in (None, 0, 1)) for each in operands):
        return types.BOOL
    names = list(dict.fromkeys(each.type.name for each in operands))
    hint = "Convert one of them." if len(names) > 1 else ""
    if types.TIME in scalars and (ANY_INT in scalars or ANY_REAL in scalars):
        hint = "Write a time with its unit, as in T#200ms."
    raise Mismatch(f"{what} cannot take {' and '.join(names)}", hint)


def _common_number(operands: Sequence[Typed], scalars: list[Scalar], what: str) -> Scalar:
    typed = [each for each in scalars if each not in (ANY_INT, ANY_REAL)]
    if any(each.is_real for each in scalars):
        return types.LREAL if types.LREAL in typed else types.REAL if types.REAL in typed else ANY_REAL
    enumerations = [each for each in typed if each.labels]
    if any(each.labels != enumerations[0].labels for each in enumerations):
        raise Mismatch(f"{what} cannot mix {' and '.join(each.name for each in enumerations)}")
    result = max(typed, key=lambda each: (each.size, each.data.is_signed))
    for operand in operands:
        number = number_of(operand) if operand.type is ANY_INT else None
        if number is not None and number >= 1 << 8 * result.size:  # `small + 100000` is a DINT
            result = types.ELEMENTARY[_literal_type(int(number), result).name]
    return result


def carrier(values: Sequence[Value], result: Scalar) -> DataType:
    """The type that holds all these values exactly, where `result` is their `common` type."""
    wide = result.data
    for value in values if result.is_integer else ():
        held = value.expr.type
        if value.type is ANY_INT and (number := number_of(value)) is not None:
            held = _literal_type(int(number), result)
        if held is not wide:
            wide = common_type(wide, held) or (datatypes.ULINT if result.data.maximum >= 2**63 else datatypes.LINT)
    return wide


def holder_of(numbers: Sequence[DataType]) -> Scalar | None:
    """The narrowest type that holds every value of all these, if there is one."""
    wide = numbers[0]
    for number in numbers[1:]:
        if (wider := common_type(wide, number)) is None:
            return None
        wide = wider
    return types.ELEMENTARY[wide.name]


def _literal_type(number: int, preferred: Scalar) -> DataType:
    candidates = (preferred.data, datatypes.INT, datatypes.DINT, datatypes.LINT)
    return next((each for each in candidates if each.minimum <= number <= each.maximum), datatypes.ULINT)
