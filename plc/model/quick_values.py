"""For the values of which a compile makes hundreds of thousands."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import field
from typing import TypeVar, dataclass_transform

from plc.model.lazy_dataclasses import dataclass

_Class = TypeVar("_Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def quick_value(*, order: bool = False) -> Callable[[_Class], _Class]:
    """A dataclass with slots that only mypy treats as frozen, since a frozen one takes five times as long to build."""
    return dataclass(slots=True, unsafe_hash=True, order=order)  # type: ignore[return-value]
