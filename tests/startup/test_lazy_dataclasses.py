"""Our `@dataclass` makes classes that behave as those of the standard one."""

import copy
import dataclasses
import inspect
import itertools
import pickle
import re
import sys
import types

from plc.model import lazy_dataclasses
from tests.support import ROOT

SOURCE = """
from dataclasses import field

@dataclass(**OPTIONS)
class Valve:
    name: str
    label: str = field(default="none", kw_only=True, hash=False)
    size: int = 2
    notes: list = field(default_factory=list, compare=False)
    secret: int = field(default=0, repr=False)

@dataclass(**OPTIONS)
class Pump(Valve):
    speed: int = field(default=1, init=False)
    log: dict = field(default_factory=dict, init=False, compare=False)

    def __post_init__(self):
        object.__setattr__(self, "speed", self.size * self.speed)

@dataclass(**OPTIONS)
class Spare(Valve):
    def __repr__(self):
        return "a spare"

    def __eq__(self, other):
        return True

class Plain(Valve):
    def __init__(self, **given):
        super().__init__(**given)
"""
FLAGS = ("frozen", "slots", "kw_only", "order", "unsafe_hash", "repr")
OPTIONS = [dict(zip(FLAGS, values, strict=True)) for values in itertools.product((False, True), repeat=len(FLAGS))]


def define(monkeypatch, decorator, options):
    module = types.ModuleType("sample")
    module.dataclass, module.OPTIONS = decorator, options
    monkeypatch.setitem(sys.modules, "sample", module)
    exec(SOURCE, vars(module))
    return module


def behaviour(kind):
    a, same, other = kind(name="a"), kind(name="a", notes=[1]), kind(name="b", size=3)
    same.notes.append(same)
    actions = (
        lambda: re.sub(" at 0x[0-9a-fA-F]+", "", repr(same)),
        lambda: (a == same, a == other, a != other, a == 5, a.notes is kind(name="a").notes),
        lambda: (a < other, a <= same, a > same, a >= other),
        lambda: (hash(a) == hash(same), hash(a) == hash(other), hash(a) == hash(labelled)),
        lambda: dataclasses.astuple(pickle.loads(pickle.dumps(copy.copy(other)))),
        lambda: dataclasses.astuple(dataclasses.replace(a, size=7)),
        lambda: dataclasses.astuple(kind("by position", 4)),
        kind,
        lambda: (kind.__match_args__, [(each.name, each.kind) for each in inspect.signature(kind).parameters.values()]),
        lambda: setattr(a, "size", 9) or a.size,
        lambda: delattr(a, "name"),
    )
    labelled = kind(name="a", label="other")
    for action in actions:
        try:
            yield action()
        except (TypeError, AttributeError) as error:
            yield type(error), str(error)


def test_each_kind_of_dataclass_behaves_alike(monkeypatch):
    for options in [*OPTIONS, {"eq": False}, {"eq": False, "frozen": True}]:
        seen = []
        for decorator in (dataclasses.dataclass, lazy_dataclasses.dataclass):
            module = define(monkeypatch, decorator, options)
            kinds = module.Plain, module.Pump, module.Spare, module.Valve  # a subclass is the first to use a method
            seen.append([list(behaviour(kind)) for kind in kinds])
        assert seen[0] == seen[1], options


def test_a_method_is_compiled_on_first_use_or_when_the_scan_asks(monkeypatch):
    monkeypatch.setattr(lazy_dataclasses, "_waiting", [])
    valve = define(monkeypatch, lazy_dataclasses.dataclass, {}).Valve

    def compiled(kind):
        return [inspect.isfunction(vars(kind)[name]) for name in ("__init__", "__eq__")]

    assert compiled(valve) == [False, False]
    valve("a")
    assert compiled(valve) == [True, False]
    lazy_dataclasses.stop_deferring()
    assert compiled(valve) == compiled(define(monkeypatch, lazy_dataclasses.dataclass, {}).Valve) == [True, True]


def test_no_module_uses_the_standard_decorator():
    """It is slow, and it refuses a frozen subclass of one of ours."""
    standard = re.compile(r"^from dataclasses import .*\bdataclass\b", re.MULTILINE)
    assert [path for path in (ROOT / "plc").rglob("*.py") if standard.search(path.read_text(encoding="utf-8"))] == []
