"""A dataclass whose methods are compiled on first use behaves as one whose methods were compiled at once."""

import copy
import dataclasses
import inspect
import itertools
import pickle
import sys
import types

import pytest

from plc.support.quick_imports import methods_deferred

SOURCE = """
from dataclasses import InitVar, dataclass, field

@dataclass(**OPTIONS)
class Valve:
    name: str
    size: int = 2
    notes: tuple = field(default_factory=tuple, compare=False)
    secret: int = field(default=0, repr=False)

@dataclass(**OPTIONS)
class Pump(Valve):
    '''Has a speed.'''
    scale: InitVar[int] = 1
    speed: int = field(default=0, init=False)

    def __post_init__(self, scale):
        object.__setattr__(self, "speed", self.size * scale)

class Plain(Valve):
    def __init__(self, **given):
        super().__init__(**given)
"""
FLAGS = ("frozen", "slots", "kw_only", "order", "unsafe_hash", "repr")
OPTIONS = [dict(zip(FLAGS, values, strict=True)) for values in itertools.product((False, True), repeat=len(FLAGS))]
needs_hook = pytest.mark.skipif(sys.version_info >= (3, 13), reason="later versions defer nothing")


def define(monkeypatch, options, name="asyncua.sample"):
    module = types.ModuleType(name)
    module.OPTIONS = options
    monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.setitem(sys.modules, "asyncua", types.ModuleType("asyncua"))
    exec(SOURCE, vars(module))
    return module


def outcome(action):
    try:
        return action()
    except (TypeError, AttributeError) as error:
        return type(error), str(error)


def behaviour(module):
    seen = []
    for kind in (module.Plain, module.Pump, module.Valve):  # the first use of each method is by a subclass
        a, same, other = kind(name="a"), kind(name="a", notes=(1,)), kind(name="b", size=3)
        actions = (
            lambda a=a: repr(a).partition(" at ")[0],
            lambda a=a, same=same, other=other: (a == same, a == other, a != other, a == 5),
            lambda a=a, other=other: (a < other, a <= other, a > other, a >= other),
            lambda a=a, same=same: hash(a) == hash(same),
            lambda other=other: dataclasses.astuple(pickle.loads(pickle.dumps(copy.copy(other)))),
            lambda a=a: dataclasses.replace(a, size=7).size,
            lambda kind=kind: dataclasses.astuple(kind("by position")),
            kind,
            lambda kind=kind: str(inspect.signature(kind)),
            lambda a=a: setattr(a, "size", 9) or a.size,
            lambda a=a: delattr(a, "name"),
        )
        seen += map(outcome, actions)
    return seen


def test_each_kind_of_dataclass_behaves_alike(monkeypatch):
    for options in [*OPTIONS, {"eq": False}]:
        expected = behaviour(define(monkeypatch, options))
        with methods_deferred():
            module = define(monkeypatch, options)
        assert behaviour(module) == expected, options


@needs_hook
def test_a_method_is_compiled_on_first_use_and_then_costs_nothing(monkeypatch):
    with methods_deferred():
        methods = vars((module := define(monkeypatch, {})).Valve)
    assert not inspect.isfunction(methods["__init__"])
    module.Valve("a")
    assert inspect.isfunction(methods["__init__"])
    assert module.Pump.__doc__ == "Has a speed."


def test_a_users_classes_and_the_standard_library_are_left_alone(monkeypatch):
    before = dict(vars(dataclasses))
    with methods_deferred(), methods_deferred():
        module = define(monkeypatch, {}, name="plc_plant")
    assert inspect.isfunction(vars(module.Valve)["__init__"]) and module.Valve.__doc__.startswith("Valve(name")
    with pytest.raises(ZeroDivisionError), methods_deferred():
        raise ZeroDivisionError
    assert vars(dataclasses) == before
