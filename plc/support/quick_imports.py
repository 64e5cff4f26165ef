"""Takes two costs out of loading our modules and those of asyncua.

`@dataclass` writes up to six methods as text, and compiles each. asyncua has hundreds of such classes, and most of
their methods are never called. (Our own use `plc.model.lazy_dataclasses`.) So within `methods_deferred` a method is
compiled when it is first looked up, by the same function of `dataclasses` and from the same text. That takes two
private names of Python 3.11 and 3.12. Later versions lack one of them, and keep their own way, which compiles once for
each class.

Only the `plc` command and its children defer methods. In a user's process, `dataclasses` is left as it is.
"""

from __future__ import annotations

import dataclasses
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

_PACKAGE = "asyncua."  # any other class, such as one of a user's plant model, is left alone
_MANY_OBJECTS = 20_000
_private: Any = dataclasses
_compile_method, _process_class = vars(dataclasses).get("_create_fn"), vars(dataclasses).get("_process_class")


@contextmanager
def collector_paused() -> Iterator[None]:
    """An import or a compile makes many objects and frees few, so collecting would only make it superlinear."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if gc.get_count()[0] > _MANY_OBJECTS:
                gc.collect(1)  # left to itself, the collector would look at all of them once for each generation
            gc.enable()


@contextmanager
def methods_deferred() -> Iterator[None]:
    """Applies to the dataclasses that are defined meanwhile."""
    if not (_compile_method and _process_class) or _private._create_fn is not _compile_method:
        yield
        return
    _private._create_fn, _private._process_class = _method, _class
    try:
        yield
    finally:
        _private._create_fn, _private._process_class = _compile_method, _process_class


def _class(cls: type, *options: Any, **more: Any) -> Any:
    assert _process_class
    if not cls.__doc__ and cls.__module__.startswith(_PACKAGE):
        cls.__doc__ = cls.__name__  # or `dataclasses` makes one from the signature, and so looks up `__init__`
    return _process_class(cls, *options, **more)


def _method(name: str, *text: Any, **context: Any) -> Any:
    assert _compile_method
    make = partial(_compile_method, name, *text, **context)
    is_asyncuas = (context.get("globals") or {}).get("__name__", "").startswith(_PACKAGE)
    return _Deferred(name, make) if is_asyncuas else make()


class _Deferred:
    """Stands for a method in its class, and puts the method in its own place when it is first looked up."""

    __slots__ = ("__name__", "_function", "_make")

    def __init__(self, name: str, make: Callable[[], Any]) -> None:
        self.__name__, self._make = name, make
        self._function: Any = None

    def _compiled(self) -> Any:
        self._function = self._function or self._make()
        return self._function

    def __get__(self, instance: object, owner: type) -> Any:
        function = self._compiled()
        for cls in owner.__mro__:
            if vars(cls).get(self.__name__) is self:
                function.__qualname__ = f"{cls.__qualname__}.{self.__name__}"
                setattr(cls, self.__name__, function)
        return function.__get__(instance, owner)

    def __call__(self, *arguments: Any) -> Any:
        """`dataclasses` wraps `__repr__` in a guard against circles, which calls it directly."""
        return self._compiled()(*arguments)
