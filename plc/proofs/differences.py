"""Code that tells whether two places hold different values, as a client would see them."""

from __future__ import annotations

from plc import ir
from plc.model.datatypes import BOOL, USINT, DataType, Kind, common_type


def are_comparable(first: DataType, second: DataType) -> bool:
    if first.count != second.count or (first.kind is Kind.STRING) != (second.kind is Kind.STRING):
        return False
    return first.kind is Kind.STRING or common_type(first.element, second.element) is not None


def differ(code: list[ir.Statement], first: DataType, first_at: int, second: DataType, second_at: int) -> ir.Expr:
    """NaN equals NaN, 0 equals -0, and a string ends at its first zero byte."""
    found = ir.Var(BOOL, mutable=True)

    def note(is_different: ir.Expr) -> ir.Statement:
        return ir.Assign(found, ir.op("or", found, is_different))

    def one_element(index: ir.Expr) -> list[ir.Statement]:
        places = [
            ir.element(each.element, ir.address(at), index) for each, at in ((first, first_at), (second, second_at))
        ]
        if first.kind is not Kind.STRING:
            return [note(_numbers_differ(*places))]
        goes_on = ir.Var(BOOL, mutable=True)

        def one_byte(position: ir.Expr) -> list[ir.Statement]:
            left, right = (ir.element(USINT, ir.address(each.offset, each.base), position) for each in places)
            is_more = ir.op("ne", left, ir.Const(USINT, 0))
            return [
                note(ir.op("and", goes_on, ir.op("ne", left, right))),
                ir.Assign(goes_on, ir.op("and", goes_on, is_more)),
            ]

        return [ir.Assign(goes_on, ir.TRUE), *ir.for_each(min(first.width, second.width), one_byte)]

    code += [ir.Assign(found, ir.FALSE), *ir.for_each(first.length, one_element)]
    return ir.let(code, found)


def _numbers_differ(first: ir.Expr, second: ir.Expr) -> ir.Expr:
    common = common_type(first.type, second.type)
    assert common is not None
    first, second = ir.convert(first, common), ir.convert(second, common)
    if common.kind is not Kind.REAL:
        return ir.op("ne", first, second)
    is_number = ir.op("or", ir.op("eq", first, first), ir.op("eq", second, second))
    return ir.op("and", is_number, ir.op("ne", first, second))
