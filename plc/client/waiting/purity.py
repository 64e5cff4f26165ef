"""Shows that a function depends on nothing but what it reads from one controller, and that it changes nothing.

Its bytecode may hold only the instructions and attribute names that are listed here. All that it can reach by a name
must be that controller, plain data, a listed built-in, or another such function. None of those can change anything or
show the outside world, and so no combination of them can. What is not listed, as in a newer Python, is impure.
"""

from __future__ import annotations

import dis
import math
from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from types import CodeType, FunctionType
from typing import NamedTuple

_INSTRUCTIONS = frozenset(
    """
    RESUME NOP CACHE EXTENDED_ARG NOT_TAKEN POP_TOP COPY SWAP PUSH_NULL RETURN_VALUE RETURN_CONST
    LOAD_CONST LOAD_SMALL_INT LOAD_GLOBAL LOAD_DEREF STORE_DEREF LOAD_CLOSURE COPY_FREE_VARS MAKE_CELL
    LOAD_FAST LOAD_FAST_CHECK LOAD_FAST_AND_CLEAR LOAD_FAST_LOAD_FAST LOAD_FAST_BORROW LOAD_FAST_BORROW_LOAD_FAST_BORROW
    STORE_FAST STORE_FAST_LOAD_FAST STORE_FAST_STORE_FAST LOAD_ATTR LOAD_METHOD
    BINARY_SUBSCR BINARY_SLICE BINARY_OP COMPARE_OP IS_OP CONTAINS_OP TO_BOOL UNARY_NOT UNARY_NEGATIVE UNARY_INVERT
    JUMP_FORWARD JUMP_BACKWARD JUMP_IF_FALSE_OR_POP JUMP_IF_TRUE_OR_POP
    POP_JUMP_IF_FALSE POP_JUMP_IF_TRUE POP_JUMP_IF_NONE POP_JUMP_IF_NOT_NONE
    POP_JUMP_FORWARD_IF_FALSE POP_JUMP_FORWARD_IF_TRUE POP_JUMP_FORWARD_IF_NONE POP_JUMP_FORWARD_IF_NOT_NONE
    POP_JUMP_BACKWARD_IF_FALSE POP_JUMP_BACKWARD_IF_TRUE POP_JUMP_BACKWARD_IF_NONE POP_JUMP_BACKWARD_IF_NOT_NONE
    BUILD_TUPLE BUILD_LIST BUILD_SET BUILD_SLICE BUILD_STRING LIST_APPEND LIST_EXTEND SET_ADD SET_UPDATE UNPACK_SEQUENCE
    FORMAT_VALUE FORMAT_SIMPLE FORMAT_WITH_SPEC CONVERT_VALUE GET_ITER FOR_ITER END_FOR POP_ITER
    MAKE_FUNCTION SET_FUNCTION_ATTRIBUTE RETURN_GENERATOR YIELD_VALUE RERAISE KW_NAMES PRECALL CALL CALL_KW
    """.split()  # noqa: SIM905
)
_ATTRIBUTES = frozenset(
    """
    quality count index get items keys values startswith endswith lower upper strip
    year month day hour minute second weekday isclose isnan isfinite fabs floor ceil sqrt
    """.split()  # noqa: SIM905
)
_BUILT_INS = (
    *(abs, all, any, bool, divmod, enumerate, float, int, len, list, max, min, range, round, set, sorted, str, sum),
    *(tuple, zip, date, datetime, time, timedelta, math, math.isclose, math.isnan, math.isfinite),
)
_BUILT_IN_IDS = frozenset(map(id, _BUILT_INS))
_SCALARS = frozenset({type(None), bool, int, float, str, bytes, range, date, timedelta})
_COLLECTIONS = frozenset({tuple, list, set, frozenset})
_MOST_OBJECTS = 500


class _Code(NamedTuple):
    global_names: frozenset[str]
    tests_identity: bool


@lru_cache(1000)
def _checked(code: CodeType) -> _Code | None:
    """It covers the comprehensions and functions inside."""
    names, tests_identity = set(), False
    for each in dis.get_instructions(code):
        if not _is_harmless(each, code):
            return None
        if each.opname == "LOAD_GLOBAL":
            names.add(each.argval)
        tests_identity |= each.opname == "IS_OP"
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            if not (checked := _checked(inner)):
                return None
            names |= checked.global_names
            tests_identity |= checked.tests_identity
    return _Code(frozenset(names), tests_identity)


def _is_harmless(instruction: dis.Instruction, code: CodeType) -> bool:
    match instruction.opname:
        case "LOAD_ATTR" | "LOAD_METHOD":
            return instruction.argval in _ATTRIBUTES
        case "STORE_DEREF":
            return instruction.argval not in code.co_freevars
        case "BINARY_OP":
            return not instruction.argrepr.endswith("=")  # `+=` changes a list in place
        case "CALL_INTRINSIC_1":
            return instruction.argrepr in ("INTRINSIC_STOPITERATION_ERROR", "INTRINSIC_LIST_TO_TUPLE")
        case name:
            return name in _INSTRUCTIONS


class Pure(NamedTuple):
    tests_identity: bool  # it has an `is`, by which it could tell a number from a stand-in


def purity(function: object, controller: object) -> Pure | None:
    """Holds while no other code runs. The controller's class must have no name in `_ATTRIBUTES` but `quality`."""
    if type(function) is not FunctionType or not _ATTRIBUTES.isdisjoint(vars(controller)):
        return None
    reached: list[object] = [function]
    seen, tests_identity = {id(controller)}, False
    for each in reached:
        if type(each) in _SCALARS or id(each) in seen or id(each) in _BUILT_IN_IDS:
            continue
        seen.add(id(each))
        if type(each) is FunctionType and (code := _checked(each.__code__)) and not each.__dict__:
            tests_identity |= code.tests_identity
            parts = _named_by(each, code)
        else:
            parts = _parts_of(each)
        if parts is None or len(reached) + len(parts) > _MOST_OBJECTS:
            return None
        reached += parts
    return Pure(tests_identity)


def _named_by(function: FunctionType, code: _Code) -> list[object] | None:
    scope, built_ins = function.__globals__, function.__builtins__  # type: ignore[attr-defined, unused-ignore]
    if not (type(scope) is type(built_ins) is dict):
        return None
    try:
        named = [cell.cell_contents for cell in function.__closure__ or ()]
        named += [scope[name] if name in scope else built_ins[name] for name in code.global_names]
    except (ValueError, KeyError):  # a name has no value yet
        return None
    return [*named, function.__defaults__, function.__kwdefaults__]


def _parts_of(value: object) -> list[object] | None:
    """Of plain data. A subclass may have code of its own, and so may a time zone."""
    if type(value) is dict:
        return [*value, *value.values()] if len(value) < _MOST_OBJECTS else None
    if type(value) is datetime or type(value) is time:
        return [value.tzinfo]
    if type(value) in _COLLECTIONS and isinstance(value, Collection) and len(value) < _MOST_OBJECTS:
        return list(value)
    return None
