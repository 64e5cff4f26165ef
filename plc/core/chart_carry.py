"""Makes the tokens of a chart fit its edited steps, once its signals have been carried over by name.

A step keeps its token whatever else changes, and a new step starts without one. Where that leaves a network with a
token too few, a new simultaneous branch starts at its first step. In any other case the network starts again from its
initial step, with its stored actions reset. Each of these is reported. `chart_release.py` ends what is left over.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from plc.core.chart_memory import WORKED_BY, ChartMemory, action_of, controls, size_of, state_names
from plc.core.chart_release import OldAction, Release
from plc.core.conversion import Adjustment
from plc.core.listing import listed
from plc.model.datatypes import BOOL, TIME, Buffer, DataType
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Header, Program, UnknownSignal
from plc.model.program.chart_networks import Network, are_exclusive, joined, networks_of
from plc.model.program.charts import HIDDEN_PARTS, Chart, ChartInstance, Part


class _Driven(NamedTuple):
    """An action of the old chart, which may be a BOOL variable."""

    name: str  # of its state
    parts: dict[str, int]  # their offsets in the old memory
    variable: int | None  # its offset in the new

    def as_it_was(self, memory: Buffer) -> OldAction:
        held = {part for part, at in self.parts.items() if any(memory[at : at + size_of(part)])}
        return OldAction(self.name, Part.ON in held, not held.isdisjoint(WORKED_BY), self.variable)


@dataclass
class ChartCarry:
    """One instance's way from the old memory to the new. It is planned by name, and run when the values are known."""

    name: str
    chart: Chart
    networks: list[Network]
    places: dict[str, int]  # in the new memory, by case-folded relative name
    carried: frozenset[str]  # those of the names that the old program had too
    shapes: dict[str, bytes]  # as the new program has them
    gone: dict[str, int]  # the old steps that are no more, each with the offset of its token
    driven: list[_Driven]
    times: dict[str, int]  # the offsets of the variables that give qualifiers their times
    now: int  # the offset of the time
    is_edited: bool  # for certain; at a warm start only the stored shapes tell

    @property
    def unnamed(self) -> list[str]:
        """The actions and variables that no step names any longer."""
        return [action_of(each.name) for each in self.driven if f"{each.name}.{Part.ON}".casefold() not in self.places]

    def run(self, old_memory: Buffer, memory: bytearray) -> Adjustment | None:
        return _Fitting(self, old_memory, memory).run()


def plan_chart_carries(old: Mapping[str, int], new: Program, before: Program | None = None) -> list[ChartCarry]:
    """`old` has the offset of each signal that is carried over. With `before`, unchanged charts are left out."""
    if not new.charts:
        return []
    offsets = {name.casefold(): offset for name, offset in old.items()}
    instances = {each.name.casefold() for each in new.charts}
    steps, actions = (_owners(old, part, instances) for part in (Part.WAS, Part.STORED))
    networks: dict[Chart, list[Network]] = {}
    old_charts = {each.name.casefold() + ".": each.chart for each in before.charts} if before else {}
    plans = []
    for instance in new.charts:
        chart, prefix = instance.chart, instance.name.casefold() + "."
        shapes = {name: _initial(new, instance.signal(f"{name}.{Part.SHAPE}")) for name in chart.clocks}
        kept = {step.name.casefold() for step in chart.steps}
        gone = {
            name: offsets.get(f"{prefix}{name}.{Part.NEXT}".casefold(), token)
            for name in steps[prefix[:-1]]
            if name.casefold() not in kept
            and (token := offsets.get(f"{prefix}{name}.{Part.ACTIVE}".casefold())) is not None
        }
        is_reshaped = bool(gone) or (before is not None and _has_other_shapes(before, instance, shapes))
        if before and not is_reshaped and _times(chart) == _times(old_charts.get(prefix, chart)):
            continue
        places = {name: found.offset for name in state_names(chart) if (found := new.signals.get(prefix + name))}
        driven = [
            _Driven(name, _parts(offsets, prefix + name), _variable(new, instance, action_of(name), BOOL))
            for name in actions[prefix[:-1]]
        ]
        times = {time: at for time in _times(chart) if (at := _variable(new, instance, time, TIME)) is not None}
        if chart not in networks:
            networks[chart] = networks_of(chart)
        carried = frozenset(name for name in places if prefix + name in offsets)
        now = new.signal(f"{instance.member}$time").offset if instance.member else Header.TIME
        plans.append(
            ChartCarry(
                instance.name, chart, networks[chart], places, carried, shapes, gone, driven, times, now, is_reshaped
            )
        )
    return plans


def worth_naming(names: list[str]) -> list[str]:
    """One new step brings a dozen signals, which would crowd out all others in a message."""
    return [name for name in names if not name.endswith(HIDDEN_PARTS)]


def _owners(names: Iterable[str], part: str, instances: set[str]) -> dict[str, list[str]]:
    """The old steps or actions of each instance, known by a part that only they have."""
    found: dict[str, list[str]] = defaultdict(list)
    for whole in (name.removesuffix(f".{part}") for name in names if name.endswith(f".{part}")):
        cut = whole.rfind(".")
        if part == Part.STORED:  # the name of a variable may hold dots
            cut = whole.rfind("._")
            while cut > 0 and whole[:cut].casefold() not in instances:
                cut = whole.rfind("._", 0, cut)
        found[whole[:cut].casefold()].append(whole[cut + 1 :])
    return found


def _initial(program: Program, name: str) -> bytes:
    signal = program.signals.get(name.casefold())
    return program.memory[signal.offset : signal.offset + signal.type.size] if signal else b""


def _has_other_shapes(program: Program, instance: ChartInstance, shapes: Mapping[str, bytes]) -> bool:
    return any(shape != _initial(program, instance.signal(f"{name}.{Part.SHAPE}")) for name, shape in shapes.items())


def _times(chart: Chart) -> list[str]:
    return [association.time for _, association in controls(chart.steps) if association.time]


def _parts(offsets: Mapping[str, int], control: str) -> dict[str, int]:
    parts = (Part.ON, *WORKED_BY)
    return {part: at for part in parts if (at := offsets.get(f"{control}.{part}".casefold())) is not None}


def _variable(program: Program, instance: ChartInstance, name: str, datatype: DataType) -> int | None:
    for whole in (instance.signal(name), instance.member + name):
        if whole.partition("[")[0].casefold() in program.signals or whole.casefold() in program.signals:
            try:
                signal = program.signal(whole)
            except UnknownSignal:  # its index is a variable
                return None
            return signal.offset if signal.type == datatype else None
    return None


class _Fitting:
    def __init__(self, plan: ChartCarry, old_memory: Buffer, memory: bytearray) -> None:
        self._plan, self._memory = plan, ChartMemory(memory, plan.places, plan.carried)
        actions = [each.as_it_was(old_memory) for each in plan.driven]
        self._release = Release(self._memory, plan.networks, actions, plan.times)
        self._lost = [name for name, offset in plan.gone.items() if old_memory[offset]]
        self._told: list[str] = []

    def run(self) -> Adjustment | None:
        plan, is_edited = self._plan, self._plan.is_edited
        for clock, shape in plan.shapes.items():
            if not self._memory.is_carried(
                clock, Part.CALLED
            ):  # else its initial step would be as old as the controller
                self._memory.write(clock, Part.CALLED, self._memory.data[plan.now : plan.now + 8])
            is_edited |= self._memory.read(clock, Part.SHAPE) != shape or not self._memory.is_carried(clock, Part.SHAPE)
            self._memory.write(clock, Part.SHAPE, shape)
        if not is_edited:
            self._release.after_new_times()
            return None
        running = [each for each in plan.networks if any(self._is_old(step.name) for step in each.steps)]
        for step in (step for network in running for step in network.steps):
            if not self._is_old(step.name):
                self._memory.set_token(step.name, False)
                self._memory.clear(step.name, Part.WAS)
            elif not self._memory.is_carried(step.name, Part.NEXT):  # the dialect has changed
                self._memory.write(step.name, Part.NEXT, self._memory.read(step.name, Part.ACTIVE))
        short = [network for network in running if network.initial and not self._has_its_tokens(network)]
        if self._lost and not short:  # there is no telling where the token of such a network is missing
            short = [network for network in running if network.initial and network.clashes]
        fresh = [each for each in plan.networks if self._lost and each not in running and each.initial]
        for network in (*short, *fresh):
            self._memory.start_again(network.steps)
            self._told.append(f"starts again from {listed(network.initial)}")
        self._told += self._release.after_edit([*short, *fresh])
        if self._lost:
            self._told.insert(0, f"has lost its active step {listed(self._lost)}")
        words = f"the chart of {plan.name} {', and '.join(self._told)}"
        return Adjustment(plan.name, BOOL, BOOL, words=words) if self._told else None

    def _has_its_tokens(self, network: Network) -> bool:
        """Gives a token to each simultaneous branch that is new."""
        tokens = [step.name for step in network.steps if self._memory.has_token(step.name)]
        placed = [name for name in tokens if name in network.branches]
        if network.clashes or not placed:
            return bool(tokens)
        starts: list[str] = []
        while (parts := joined(network.branches[name] for name in (*placed, *starts))) != [None]:
            if any(are_exclusive(parts[0], other) for other in parts[1:]):
                self._told.append(f"now has more than one active step in one sequence, among {listed(tokens)}")
                return True
            assert parts[0] is not None
            missing = sorted(parts[0].fork - parts[0].firsts)
            if self._lost or any(map(self._is_old, missing)):
                return False
            starts += missing
        for name in starts:
            self._memory.set_token(name, True)
        self._told += [f"starts its new branch at {listed(starts)}"] if starts else []
        return True

    def _is_old(self, step: str) -> bool:
        return self._memory.is_carried(step, Part.WAS)
