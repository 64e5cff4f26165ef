"""Works out many formulas in a row. What is run often becomes a Python function, which is five times as fast."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter, itemgetter
from struct import Struct
from typing import Any

from plc.backend.idle.formulas import FORMS, Formula, reachable
from plc.backend.idle.horizon import Horizon
from plc.backend.idle.motion import apply
from plc.backend.idle.moving import MOVING
from plc.backend.idle.unrolling import MEMORY
from plc.model.datatypes import BOOL, Buffer, Value

_RUNS_BEFORE_COMPILING = 40  # which take about as long as compiling does
_UNPACK = {code: Struct(f"<{code}").unpack_from for code in FORMS}
_SIGNS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!=", "and": "&", "or": "|", "xor": "^"}


def picker(places: Sequence[int]) -> Any:
    """Takes those items out of a list, as a sequence even if there is one or none."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def reader(inputs: Sequence[Formula]) -> Callable[[Buffer], list[Value]]:
    """Reads them from a memory. Of those that lie in none, one stands for all of it, and the counts start at 0."""

    def outside(memory: Buffer, offset: int) -> tuple[Value]:
        return (memory if offset == MEMORY else 0,)

    parts: list[tuple[Any, int]] = [
        (_UNPACK[each.type.code] if each.offset >= 0 else outside, each.offset) for each in inputs
    ]
    return lambda memory: [unpack(memory, offset)[0] for unpack, offset in parts]


class Steps:
    """Each formula takes its arguments from a list of values, and adds its own value to the end."""

    def __init__(self, formulas: Sequence[Formula], places: dict[Formula, int]) -> None:
        self._places = places
        self._steps = [(each.function, picker([places[arg] for arg in each.args]), each) for each in formulas]
        self._runs = 0
        self._compiled: Callable[..., list[Value]] | None = None
        self.work = len(formulas)  # of a run, in the time that one formula takes before it is compiled

    def __len__(self) -> int:
        return len(self._steps)

    def run(self, values: list[Value], horizon: Horizon | None = None) -> list[Value]:
        """Either every run has a horizon or none has. With one, the values may be moving."""
        if self._compiled:
            return self._compiled(horizon, *values)
        self._runs += 1
        if self._runs >= _RUNS_BEFORE_COMPILING * (4 if horizon else 1):
            self._compiled, self.work = self._compile(len(values), horizon is not None), len(self) // 4
        if horizon is None:
            for function, pick, _ in self._steps:
                values.append(function(*pick(values)))
            return values
        are_plain = MOVING.isdisjoint
        for function, pick, formula in self._steps:
            args = pick(values)
            values.append(function(*args) if are_plain(map(type, args)) else apply(horizon, formula, args))
        return values

    def _compile(self, given: int, may_move: bool) -> Callable[..., list[Value]]:
        names: dict[str, Any] = {"apply": apply, "moving": MOVING, "type": type}
        lines = [f"def run(horizon, {', '.join(f'v{at}' for at in range(given))}):"]
        changing = {formula for _, _, formula in self._steps}
        for at, (function, _, formula) in enumerate(self._steps, given):
            names[f"f{at}"], names[f"formula{at}"] = function, formula
            args = [f"v{self._places[arg]}" for arg in formula.args]
            expression = _inline(formula, args) or f"f{at}({', '.join(args)})"
            if may_move:
                deciding = formula.args[:1] if formula.name == "select" else formula.args
                unsure = [self._places[arg] for arg in deciding if arg in changing or arg.name == "input"]
                test = " or ".join(f"type(v{place}) in moving" for place in unsure) or False
                expression = f"apply(horizon, formula{at}, ({', '.join(args)},)) if {test} else ({expression})"
            lines.append(f"v{at} = {expression}")
        lines.append(f"return [{', '.join(f'v{at}' for at in range(given + len(self)))}]")
        exec("\n ".join(lines), names)
        return names["run"]  # type: ignore[no-any-return]


def _inline(formula: Formula, args: Sequence[str]) -> str | None:
    if formula.name in _SIGNS:
        return f" {_SIGNS[formula.name]} ".join(args)
    if formula.name == "select":
        return "{1} if {0} else {2}".format(*args)
    return f"not {args[0]}" if formula.name == "not" and formula.type is BOOL else None


class Plan:
    """Formulas in an order in which they can be worked out. Their values go in a list that starts with the `cells`."""

    def __init__(self, cells: Sequence[Formula], results: Sequence[Formula]) -> None:
        changing, constants, inputs, derived, worked_out = set(cells), [], [], [], []
        for formula in sorted(reachable(results).difference(cells), key=attrgetter("number")):
            if not changing.isdisjoint(formula.args):
                changing.add(formula)
                worked_out.append(formula)
            elif formula.name == "const":
                constants.append(formula)
            elif formula.name == "input":
                inputs.append(formula)
            else:
                derived.append(formula)
        fixed = [*constants, *inputs, *derived]
        self._constants, self._read_inputs = [each.now for each in constants], reader(inputs)
        self._derived = Steps(derived, {formula: place for place, formula in enumerate(fixed)})
        self.places = {formula: place for place, formula in enumerate((*cells, *fixed, *worked_out))}
        self.steps = Steps(worked_out, self.places)
        whole_memory = {each for each in inputs if each.offset == MEMORY}
        self.reads_tables = any(not whole_memory.isdisjoint(each.args) for each in worked_out)
        # Out of the fixed values, the integers from which all the others follow.
        origins = {*inputs, *(each for each in derived if each.name == "call")} - whole_memory
        self.origins = picker([place for place, formula in enumerate(fixed) if formula in origins])

    def pick(self, formulas: Iterable[Formula]) -> Any:
        return picker([self.places[each] for each in formulas])

    def fixed_values(self, memory: Buffer) -> list[Value]:
        """Those that follow the cells in the list, and depend on none of them."""
        return self._derived.run(self._constants + self._read_inputs(memory))
