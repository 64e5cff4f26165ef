"""Conversions."""

from __future__ import annotations

import re
from functools import lru_cache

from plc import ir
from plc.library import text_routines, types
from plc.library.blocks.define import ANY, ANY_INT, ANY_REAL, Input, Output
from plc.library.blocks.standard_function import StandardFunction
from plc.library.dialects import Dialect, Overflow, TextStyle
from plc.library.type_rules import Mismatch, check_fits, need_integer, need_number
from plc.library.types import CHAR, DATE, DT, TIME, TOD, WCHAR, Scalar, Text, Type
from plc.library.values import Typed, Value, cast, converted, stand_in
from plc.library.workspace import Workspace
from plc.model import datatypes
from plc.model.datatypes import NAMED_TYPES, Kind
from plc.model.values import SECOND

_NAME = re.compile(r"(?:(\w+?)_)??(BCD_TO|TO_BCD|TO|TRUNC)(?:_(\w+))?")
_IN_NANOSECONDS = re.compile(r"(^|_)L(TIME|DATE|TOD|DT)")
_DAY = 86_400 * SECOND
_TYPES: dict[str, Scalar | Text] = {
    **types.ELEMENTARY,
    "STRING": types.text(80),
    "WSTRING": types.text(80, is_wide=True),
    **types.CHARACTERS,
}
_BCD_HOLDERS = {"USINT": types.BYTE, "UDINT": types.DWORD, "ULINT": types.LWORD}  # and else a WORD
_PRECISIONS = {TextStyle.MATIEC: 10, TextStyle.PRINTF: 6}  # the significant digits of a real as text
# The longest texts that the functions in helpers.st write. That of an integer has 20 bytes.
_TEXT_LENGTHS = {
    types.BOOL: 5,
    TIME: 40,
    DATE: 12,
    TOD: 24,
    DT: 34,
    types.REAL: 32,
    types.LREAL: 32,
    types.ANY_REAL: 32,
}


class _Conversion(StandardFunction):
    """Converts a value to another type. There is one such block for each type: `TO_INT`, `TO_REAL` and so on. The name
    may also give the source type, as in `REAL_TO_INT`.

    An integer that does not fit the new type wraps around. A real is rounded to the nearest integer, with halves going
    to the even one, and stops at the new type's limits. A TIME converts to and from a number of milliseconds,
    and so does a TOD. A DATE or a DT converts to and from the seconds since the start of 1970. `TO_DATE` and `TO_TOD`
    give the two parts of a DT."""

    how: str  # TO, TRUNC, BCD_TO or TO_BCD
    source: Scalar | Text | None  # if the name gives one
    target: Scalar | Text

    @classmethod
    def usual_input(cls, position: int) -> Type | None:
        return cls.source

    @classmethod
    def _reads_as_source(cls, datatype: Type) -> bool:
        """INT_TO_REAL(a * b) reads the product as an INT, whatever integer it is."""
        return all(isinstance(each, Scalar) and each.is_integer for each in (cls.source, datatype))

    @classmethod
    def _takes_character(cls, datatype: Type) -> bool:
        to_integer = isinstance(cls.target, Scalar) and cls.target.is_integer
        source = cls.source or datatype
        if cls.target is WCHAR:
            return source is CHAR
        return (source in (CHAR, WCHAR) and to_integer) or (cls.target is CHAR and isinstance(datatype, Text))

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        given = operands[0].type
        if cls.source is not None and not cls._reads_as_source(given):
            check_fits(operands[0], cls.source)
        given = cls.source if isinstance(cls.source, Scalar) else given
        if not isinstance(given, Scalar | Text):
            raise Mismatch(f"{cls.__name__} cannot take {given.name}")
        given = types.BYTE if cls._takes_character(given) else given
        if cls.target is WCHAR or (cls.target is CHAR and isinstance(given, Scalar) and given.is_integer):
            if isinstance(given, Scalar):
                need_integer(cls.__name__, stand_in(given))
            return cls.target
        if isinstance(cls.target, Text):
            return _text_like(
                given if isinstance(given, Text) else types.text(_TEXT_LENGTHS.get(given, 20)), cls.target
            )
        if cls.how != "TO":
            (need_number if cls.how == "TRUNC" else need_integer)(cls.__name__, stand_in(given))
        return cls.target

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        value, target = converted(values[0], cls.source) if cls.source else values[0], cls.target
        if cls._takes_character(value.type) and (cls.source or value.type) is WCHAR:
            value = work.helper("CODE_POINT", value)
        elif cls._takes_character(value.type):
            first = text_routines.byte(value.expr, text_routines.ZERO)
            value = Value(types.BYTE, ir.convert(first, types.BYTE.data), value.quality)
        if target is CHAR and isinstance(value.type, Scalar) and value.type.is_integer:
            return _character(work, value)
        if target is WCHAR:
            return work.helper("FIRST_CHARACTER" if isinstance(value.type, Text) else "CHARACTER", value)
        if isinstance(target, Text):
            text = _to_text(work, value)
            assert isinstance(text.type, Text)
            return text._replace(type=_text_like(text.type, target))
        if cls.how == "TRUNC":
            return _truncated(work, value, target)
        if cls.how != "TO":
            digits = Value(types.ULINT, ir.convert(value.expr, datatypes.ULINT), value.quality)
            value = work.helper("FROM_BCD" if cls.how == "BCD_TO" else "INTO_BCD", digits)
        elif isinstance(value.type, Text):
            value = _from_text(work, value, target, cls.unit(TIME, work.dialect))
        return Value(target, cls._scalar(work, value, target), value.quality)

    @classmethod
    def unit(cls, moment: Scalar, dialect: Dialect) -> int:
        """The nanoseconds that 1 stands for."""
        return 1 if _IN_NANOSECONDS.search(cls.__name__) else SECOND if moment in (DATE, DT) else dialect.time_unit

    @classmethod
    def _scalar(cls, work: Workspace, value: Value, target: Scalar) -> ir.Expr:
        source, expr, overflow = value.type, value.expr, work.dialect.real_overflow
        assert isinstance(source, Scalar)
        if source.is_time and target.is_time:
            return part_of_date(work, expr, target) if source is DT and target in (DATE, TOD) else expr
        keeps_fraction = not work.dialect.converts_whole_units
        if source.is_real and not (target.is_real or target.is_time) and work.dialect.rounds_halves_away:
            expr = rounded_away(work, expr)
        if source.is_time and target is not types.BOOL:
            wide = datatypes.LREAL if target.is_real and keeps_fraction else datatypes.LINT
            expr = ir.op("div", ir.convert(expr, wide), ir.const(wide, cls.unit(source, work.dialect)))
        elif target.is_time:
            expr = ir.op("trunc", expr) if source.is_real and not keeps_fraction else expr
            wide = datatypes.LREAL if source.is_real else datatypes.LINT
            expr = ir.op("mul", ir.convert(expr, wide), ir.const(wide, cls.unit(target, work.dialect)))
        elif source.is_real and target.is_integer and target.size < 8 and overflow is not Overflow.STOPS:
            from_zero = overflow is Overflow.WRAPS_FROM_ZERO and not target.data.is_signed
            expr = ir.convert(expr, datatypes.ULINT if from_zero else datatypes.LINT)
        return cast(expr, target.data)


Conversion = _Conversion  # a class with a public name would count as a block


class TRUNC(StandardFunction):
    """Drops the fraction of a real."""

    in_ = Input(ANY_REAL, "The value")
    out = Output(ANY_INT, "The whole part. It is a DINT unless `with: {type: …}` names another type")

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        need_number(cls.__name__, operands[0])
        return types.ANY_INT

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        return _truncated(work, values[0], types.ANY_INT)

    @classmethod
    def for_target(cls, target: Type, dialect: Dialect) -> type[StandardFunction]:
        """Storing the whole number would wrap it, where TRUNC_INT and its like stop at the type's limits."""
        stops = dialect.real_overflow is Overflow.STOPS and dialect.corrected
        if stops and isinstance(target, Scalar) and target.is_integer:
            return conversion(f"TRUNC_{target.data.name}") or cls
        return cls


@lru_cache(maxsize=1024)
def conversion(name: str) -> type[StandardFunction] | None:
    """The function called A_TO_B or TO_B, or one of their like with TRUNC or BCD in its name."""
    if name in ("TO_BCD", "BCD_TO"):
        return None
    for match in (_NAME.fullmatch(name), re.fullmatch(r"(\w+)_(TO)_(\w+)", name)):
        if match and (match[1] is None or match[1] in (*_TYPES, "ANY")):
            source, how, target = match[1] or "", match[2], match[3] or ""
            result = types.ANY_INT if (how, target) == ("TO_BCD", "") else _TYPES.get(target)
            if result is not None and (how == "TO" or (isinstance(result, Scalar) and result.is_integer)):
                settings = {
                    "how": how,
                    "source": _TYPES.get(source),
                    "target": result,
                    "in_yaml": how == "TO" and target in NAMED_TYPES and source in ("", *NAMED_TYPES),
                    "wire_type": None if target else _BCD_HOLDERS.get(source, types.WORD),
                    "in_": Input(NAMED_TYPES.get(source, ANY), "The value"),
                    "out": Output(NAMED_TYPES.get(target, result.data), "The value in the new type"),
                    "__doc__": _Conversion.__doc__,
                }
                return type(name, (_Conversion,), settings)
    return None


def _truncated(work: Workspace, value: Value, result: Scalar) -> Value:
    work.steps += 20
    real = value.type if isinstance(value.type, Scalar) and value.type.is_real else types.LREAL
    return Value(result, ir.convert(ir.op("trunc", converted(value, real).expr), result.data), value.quality)


def rounded_away(work: Workspace, real: ir.Expr) -> ir.Expr:
    """To the nearest whole number, with halves going away from zero. Adding 0.5 first would itself round."""
    real = work.let(real)
    whole = work.let(ir.op("trunc", real))
    rest = work.let(ir.op("sub", real, whole))
    is_far = ir.op("ge", ir.op("abs", rest), ir.const(real.type, 0.5))
    return ir.select(is_far, ir.op("add", whole, ir.op("trunc", ir.op("add", rest, rest))), whole)


def part_of_date(work: Workspace, moment: ir.Expr, part: Scalar) -> ir.Expr:
    moment, day = work.let(moment), ir.Const(datatypes.TIME, _DAY)
    clock = ir.op("mod", ir.op("add", ir.op("mod", moment, day), day), day)
    return clock if part is TOD else ir.op("sub", moment, clock)


def _text_like(given: Text, target: Text) -> Text:
    """Both kinds of string hold UTF-8, so a conversion changes only what is counted."""
    return (
        given
        if bool(given.characters) == bool(target.characters)
        else types.text(given.length, bool(target.characters))
    )


def _character(work: Workspace, number: Value) -> Value:
    offset = work.reserve(CHAR)
    work.code.append(ir.Store(ir.Load(datatypes.USINT, offset), ir.convert(number.expr, datatypes.USINT)))
    return Value(CHAR, ir.address(offset), number.quality)


def _to_text(work: Workspace, value: Value) -> Value:
    source, chosen = value.type, work.dialect.text_style
    if not isinstance(source, Scalar):
        return value
    style = Value(types.BOOL, ir.const(datatypes.BOOL, chosen is not TextStyle.LITERAL))
    if source is types.BOOL:
        return work.helper("BOOL_TEXT", value)
    if source.is_time and chosen is TextStyle.PRINTF:
        count = ir.op("div", value.expr, ir.Const(datatypes.TIME, _DAY)) if source is DATE else value.expr
        digits = work.helper("SIGNED_TEXT", Value(types.LINT, ir.convert(count, datatypes.LINT), value.quality))
        return digits._replace(type=types.text(min(_TEXT_LENGTHS[source], 20)))
    if source.is_time:
        return work.helper(f"{source.name}_TEXT", value, style)
    if source.is_real:
        precision = _PRECISIONS.get(chosen, 7 if source is types.REAL else 15)
        return work.helper("REAL_TEXT", value, Value(types.INT, ir.Const(datatypes.INT, precision)), style)
    wide = types.LINT if source.data.is_signed else types.ULINT
    number = Value(wide, ir.convert(cast(value.expr, source.data), wide.data), value.quality)
    if chosen is TextStyle.MATIEC and source.data.kind is Kind.BITS:
        return work.helper("HEX_TEXT", number)
    return work.helper("SIGNED_TEXT" if source.data.is_signed else "UNSIGNED_TEXT", number)


def _from_text(work: Workspace, text: Value, target: Scalar, time_unit: int) -> Value:
    if target is TIME:
        return work.helper("READ_TIME", text, Value(TIME, ir.Const(datatypes.TIME, time_unit)))
    if target.is_time:
        return work.helper("READ_TOD" if target is TOD else "READ_DT", text)
    if work.dialect.reads_text_like_c and target.is_real:
        return work.helper("READ_REAL", work.helper("BEFORE_UNDERSCORE", text))
    if work.dialect.reads_text_like_c:
        return work.helper("READ_FIRST_LETTER" if target is types.BOOL else "READ_DECIMAL", text)
    return work.helper("READ_BOOL" if target is types.BOOL else "READ_REAL" if target.is_real else "READ_INTEGER", text)
