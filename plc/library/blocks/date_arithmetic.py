"""The types with which ADD and SUB of a YAML diagram work on dates and times of day."""

from __future__ import annotations

from collections.abc import Mapping

from plc.library.blocks.api import BlockError, Untyped
from plc.model.datatypes import DATE, DT, TIME, TOD, DataType

_SUMS = {(TIME, TIME): TIME, (DT, TIME): DT, (DATE, TIME): DT, (TOD, TIME): TOD, (DATE, TOD): DT}
_RESULTS = {
    "ADD": _SUMS | {(second, first): result for (first, second), result in _SUMS.items()},
    "SUB": {(DT, TIME): DT, (DATE, TIME): DT, (TOD, TIME): TOD}
    | dict.fromkeys(((DT, DT), (DATE, DATE), (TOD, TOD), (DT, DATE), (DATE, DT)), TIME),
}
_ADVICE = {
    "ADD": "Add a TIME to a date or a time of day, or a TOD to a DATE.",
    "SUB": "Subtract a TIME, or a value of the same type.",
}


def works_on_dates(block: str) -> bool:
    return block in _RESULTS


def date_arithmetic(block: str, given: Mapping[str, DataType | Untyped]) -> tuple[dict[str, DataType], DataType]:
    """The type of each input, and that of the result. A bare number has to be a TIME."""
    inputs = {name: TIME if isinstance(each, Untyped) else each for name, each in given.items()}
    (_, total), *others = inputs.items()
    for name, datatype in others:
        if (total, datatype) not in _RESULTS[block]:
            raise BlockError(f"{block} cannot take {total} and {datatype}", pin=name, suggestion=_ADVICE[block])
        total = _RESULTS[block][total, datatype]
    return inputs, total
