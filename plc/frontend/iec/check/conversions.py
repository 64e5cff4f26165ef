"""The conversions that a program leaves unsaid. The typed tree has a node for each."""

from __future__ import annotations

from dataclasses import replace

from plc.frontend.iec.check.scope import Scope
from plc.frontend.iec.typed import tree
from plc.library import values
from plc.library.type_rules import check_fits
from plc.library.types import ANY_INT, Scalar, Type, plain
from plc.library.values import number_of, stand_in


def converted(scope: Scope, node: tree.Expression, target: Type, at: int | None = None) -> tree.Expression:
    """The expression as a value of `target`. A mistake is blamed on `at`, or else on the expression."""
    if node.type is target:
        return node
    with scope.blaming(node.source.at if at is None else at):
        check_fits(node, target)
    if not isinstance(target, Scalar):
        return node
    if type(node) is tree.StandardCall and node.out is None and node.known is None:
        function = node.function.for_target(target, scope.catalog.dialect)
        if function is not node.function:
            node = replace(node, function=function, type=function.result_type(*node.operands))
    known = node.known and values.converted(stand_in(node.type, node.known), target).known
    if type(node) is tree.Constant:
        return tree.Constant(node.source, target, known)
    return tree.Conversion(node.source, target, known, node)


def as_bits(scope: Scope, node: tree.Expression, wanted: Type | None) -> tree.Expression:
    """`NOT 16#0F` and `ROL(1, n)` depend on a width, which a bare number takes from where it is used."""
    number = number_of(node) if node.type is ANY_INT else None
    if number is not None and isinstance(wanted, Scalar) and wanted.is_integer:
        holder = plain(wanted)
        if holder.data.minimum == 0 <= number <= holder.data.maximum:
            return converted(scope, node, holder)
    return node
