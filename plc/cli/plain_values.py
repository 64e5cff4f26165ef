"""Spares most command lines the import of pydantic, which takes 0.1 s and 10 MB.

Newer versions of typer convert every value with pydantic, even a default. A value whose conversion is plain to see is
converted here. Every other value goes to typer as before, and so does every mistake.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import EnumType
from functools import partial
from typing import Any

import typer.core

NOT_PLAIN = object()


def convert_plain_values_here() -> None:
    """It does nothing to a version of typer that lacks this function."""
    names = vars(typer.core)
    if build := names.get("build_runtime_param"):
        names["build_runtime_param"] = lambda *given, **named: _Converter(partial(build, *given, **named))


class _Converter:
    """Stands for typer's converter of one parameter, which it builds only if it must."""

    def __init__(self, build: Callable[[], Any]) -> None:
        self._build = build

    def __getattr__(self, name: str) -> Any:
        return getattr(self._build(), name)

    def coerce(self, value: object, *more: Any, **named: Any) -> Any:
        plain = plain_value(named["param"], value) if "param" in named else NOT_PLAIN
        return self._build().coerce(value, *more, **named) if plain is NOT_PLAIN else plain


def plain_value(parameter: Any, value: object) -> object:
    kind = getattr(getattr(parameter, "type_descriptor", None), "annotation", None)
    if value is None:
        return () if parameter.multiple or parameter.nargs == -1 else None
    if kind == list[str] and isinstance(value, list | tuple) and all(type(each) is str for each in value):
        return list(value)
    if kind is str and type(value) is str:
        return value
    if isinstance(kind, EnumType):
        members: list[Any] = list(kind)
        return next((each for each in members if value is each or value == each.value), NOT_PLAIN)
    if kind is int and type(value) in (int, str) and (text := str(value)).isascii() and text.isdigit():
        least, most = parameter.min, parameter.max
        if len(text) < 20 and (least is None or least <= int(text)) and (most is None or int(text) <= most):
            return int(text)
    return NOT_PLAIN
