"""The `@dataclass` of this package, which compiles each method when it is first used.

The standard decorator writes up to six methods as text and compiles each at once. With hundreds of classes that is a
third of a start, and most of those methods are never called. Ours has the standard one collect the fields, so `field`,
`fields` and `replace` work as ever, and writes the methods itself. It knows no `InitVar`.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import MISSING, Field, FrozenInstanceError, fields
from functools import partial
from reprlib import recursive_repr
from typing import TYPE_CHECKING, Any

_Method = Callable[..., Any]
_ORDERINGS = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}
_NOT_GIVEN = object()
_waiting: list[_Deferred] | None = []


def stop_deferring() -> None:
    """For the scan's process, which must not stop to compile a method."""
    global _waiting
    waiting, _waiting = _waiting or [], None
    for each in waiting:
        each.compiled()


class _Deferred:
    """Stands for a method in its class, and puts the method in its own place when it is first looked up."""

    __slots__ = ("_name", "_owner", "_write")

    def __init__(self, owner: type, name: str, write: Callable[[type], _Method]) -> None:
        self._owner, self._name, self._write = owner, name, write

    def compiled(self) -> Any:
        if (method := vars(self._owner)[self._name]) is self:
            method = self._write(self._owner)
            method.__name__, method.__qualname__ = self._name, f"{self._owner.__qualname__}.{self._name}"
            setattr(self._owner, self._name, method)
        return method

    def __get__(self, instance: object, owner: type) -> Any:
        return self.compiled().__get__(instance, owner)


def _defer(cls: type, name: str, write: Callable[[type], _Method]) -> None:
    setattr(cls, name, deferred := _Deferred(cls, name, write))
    if _waiting is None:
        deferred.compiled()
    else:
        _waiting.append(deferred)


def _function(parameters: Iterable[str], lines: Iterable[str], names: dict[str, Any]) -> _Method:
    exec(f"def method({', '.join(parameters)}):\n " + ("\n ".join(lines) or "pass"), names)
    return names.pop("method")  # type: ignore[no-any-return]


def _init(frozen: bool, cls: type) -> _Method:
    names = {"_set": object.__setattr__, "_NOT_GIVEN": _NOT_GIVEN}
    by_position, by_name, lines = ["self"], ["*"], []
    for each in fields(cls):
        parameter = value = each.name
        default = f"_default_{each.name}"
        if each.default_factory is not MISSING:
            names[default], parameter = each.default_factory, f"{each.name}=_NOT_GIVEN"
            value = f"{default}() if {value} is _NOT_GIVEN else {value}" if each.init else f"{default}()"
        elif each.default is not MISSING:
            names[default], parameter = each.default, f"{each.name}={default}"
            value = value if each.init else default
        elif not each.init:
            continue
        if each.init:
            (by_name if each.kw_only else by_position).append(parameter)
        lines.append(f"_set(self, {each.name!r}, {value})" if frozen else f"self.{each.name} = {value}")
    if hasattr(cls, "__post_init__"):
        lines.append("self.__post_init__()")
    return _function(by_position + by_name if by_name[1:] else by_position, lines, names)


def _row(instance: str, members: Iterable[Field[Any]]) -> str:
    return f"({''.join(f'{instance}.{each.name},' for each in members)})"


def _comparison(operator: str, cls: type) -> _Method:
    compared = [each for each in fields(cls) if each.compare]
    result = f"{_row('self', compared)} {operator} {_row('other', compared)}"
    line = f"return {result} if other.__class__ is self.__class__ else NotImplemented"
    return _function(["self", "other"], [line], {})


def _hash(cls: type) -> _Method:
    hashed = [each for each in fields(cls) if (each.compare if each.hash is None else each.hash)]
    return _function(["self"], [f"return hash({_row('self', hashed)})"], {})


def _repr(cls: type) -> _Method:
    shown = [each.name for each in fields(cls) if each.repr]

    @recursive_repr()
    def method(self: object) -> str:
        return f"{type(self).__qualname__}({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    return method


def _refuse_change(self: object, name: str, *value: object) -> None:
    raise FrozenInstanceError(f"cannot {'assign to' if value else 'delete'} field {name!r}")


def _slot_values(self: Any) -> list[Any]:
    return [getattr(self, each.name) for each in fields(self)]


def _fill_slots(self: Any, values: list[Any]) -> None:
    """For `pickle` and `copy`, whose own way would be refused as a change."""
    for each, value in zip(fields(self), values, strict=True):
        object.__setattr__(self, each.name, value)


def _dataclass(
    cls: Any,
    *,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    kw_only: bool = False,
    slots: bool = False,
) -> Any:
    own = {name for name, value in vars(cls).items() if value is not None}
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one would be made from the signature, which is slow
    cls = dataclasses.dataclass(cls, init=False, repr=False, eq=False, kw_only=kw_only, slots=slots)
    writers: dict[str, Callable[[type], _Method]] = {"__init__": partial(_init, frozen)}
    if repr:
        writers["__repr__"] = _repr
    if eq:
        writers["__eq__"] = partial(_comparison, "==")
    if order:
        writers |= {name: partial(_comparison, operator) for name, operator in _ORDERINGS.items()}
    if unsafe_hash or (eq and frozen):
        writers["__hash__"] = _hash
    elif eq and "__hash__" not in own:
        cls.__hash__ = None
    for name, write in writers.items():
        if name not in own:
            _defer(cls, name, write)
    if frozen:
        cls.__setattr__ = cls.__delattr__ = _refuse_change
        if slots and "__getstate__" not in own:
            cls.__getstate__, cls.__setstate__ = _slot_values, _fill_slots
    return cls


if TYPE_CHECKING:
    from dataclasses import dataclass as dataclass
else:

    def dataclass(cls=None, /, **options):
        return _dataclass(cls, **options) if cls else partial(_dataclass, **options)
