"""Each way in which the world outside can act on a scan.

A freedom owns some choices, and carries them out twice over: as IR, for the solver and the native search, and as
requests to a real core, with which a counterexample is confirmed and recorded.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from functools import reduce

from plc import ir
from plc.core.requests import AlarmAction, Force, Press, Write
from plc.model.datatypes import BOOL, TIME, UINT, ULINT, USINT, DataType, Kind, Quality, Value
from plc.model.lazy_dataclasses import dataclass
from plc.model.moments import DAY
from plc.model.program import Selector, Signal, Tag
from plc.model.program.alarms import Alarm, Cell, Order
from plc.model.program.members import members_of
from plc.proofs.workspace import Choice, Choices, Side, Workspace

YEAR = 366 * DAY
QUALITIES = (Quality.GOOD, Quality.UNCERTAIN, Quality.BAD)  # by the number of the choice

Chosen = Callable[[Choice], Value]


@dataclass
class Actions:
    """What is done to one side's core before one scan."""

    writes: list[Write] = field(default_factory=list)
    presses: list[Press] = field(default_factory=list)
    orders: list[AlarmAction] = field(default_factory=list)
    forces: list[Force] = field(default_factory=list)
    calendar: int | None = None  # its new offset


@dataclass
class Moment:
    """One side's real controller, just before a scan."""

    side: Side
    scan: int
    memory: bytearray
    forces: Mapping[str, Force]
    pulses: dict[str, tuple[int, int]]  # each selector's last press, and its scan


class Freedom(ABC):
    choices: Sequence[Choice]

    @abstractmethod
    def code(self, workspace: Workspace, is_due: Callable[[Side, str], ir.Expr]) -> list[ir.Statement]:
        """It runs before each scan. `is_due` says whether the member that owns a name takes part in this one."""

    @abstractmethod
    def act(self, chosen: Chosen, moment: Moment, actions: Actions) -> None: ...


def limits_of(signal: Signal) -> tuple[Value, Value]:
    element = signal.type.element
    low, high = (-math.inf, math.inf) if element.kind is Kind.REAL else (element.minimum, element.maximum)
    if element.name == "TOD":
        low, high = 0, DAY - 1
    return (
        low if signal.minimum is None else max(low, signal.minimum),
        high if signal.maximum is None else min(high, signal.maximum),
    )


def _as_held(limits: tuple[Value, Value], element: DataType) -> tuple[Value, Value]:
    low, high = limits if element.kind is Kind.REAL else (math.ceil(limits[0]), math.floor(limits[1]))
    return element.wrap(low), element.wrap(high)


def _is_within(value: ir.Expr, limits: tuple[Value, Value]) -> ir.Expr:
    low, high = (ir.Const(value.type, limit) for limit in _as_held(limits, value.type))
    return ir.op("and", ir.op("le", low, value), ir.op("le", value, high))


class FreeValue(Freedom):
    """An input, one element of it, or any other signal that has been set free.

    Mostly the scan just gets the chosen value. If the program moves the input too, it matters whether anyone writes it
    at all, which is one more choice. What no client can write is forced.
    """

    def __init__(
        self,
        choices: Choices,
        places: Mapping[int, Signal],
        position: int,
        initial: tuple[Value, Quality],
        has_quality: bool,
        may_rest: bool,
    ) -> None:
        """`places` has the whole signal by the base of each side that has it."""
        self._places, self._position = places, position
        signal = next(iter(places.values()))
        self.signal, element = self._element(signal), signal.type.element
        if element.kind is Kind.STRING:
            self._values = [choices.add(USINT, byte, (0, 255)) for byte in element.pack(initial[0])[:-1]]
        else:
            lows, highs = zip(*map(limits_of, places.values()), strict=True)
            self._limits = min(lows), max(highs)  # a side with narrower ones refuses some writes
            limits = _as_held(self._limits, element)
            self._values = [choices.add(element, min(max(initial[0], limits[0]), limits[1]), limits)]
        self._quality = choices.add(USINT, QUALITIES.index(initial[1]), (0, 2)) if has_quality else None
        self._is_written = choices.add(BOOL, False, (0, 1), is_momentary=True) if may_rest else None
        self.choices = [*self._values, *filter(None, (self._quality, self._is_written))]

    def _element(self, signal: Signal) -> Signal:
        return signal.element(self._position) if signal.type.count else signal

    @property
    def quality(self) -> Choice | None:
        return self._quality

    @property
    def is_text(self) -> bool:
        return self.signal.type.kind is Kind.STRING

    def code(self, workspace: Workspace, is_due: Callable[[Side, str], ir.Expr]) -> list[ir.Statement]:
        stores = [store for base in self._places for store in self.stores(workspace, base)]
        if not self._is_written:
            return stores
        unread: list[ir.Statement] = []
        if self._quality:  # a poll that fails changes only the quality
            marks = [store for base in self._places for store in self._quality_stores(workspace, base)]
            unread.append(ir.If(ir.op("ne", workspace.slot(self._quality), ir.Const(USINT, 0)), marks))
        return [ir.If(workspace.slot(self._is_written), stores, unread)]

    def stores(self, workspace: Workspace, base: int) -> list[ir.Statement]:
        if base not in self._places:
            return []
        signal, slots = self._element(self._places[base]), list(map(workspace.slot, self._values))
        code: list[ir.Statement] = []
        if self.is_text:
            code += (ir.Store(ir.Load(USINT, base + signal.offset + at), slot) for at, slot in enumerate(slots))
        else:
            code.append(ir.Store(ir.Load(slots[0].type, base + signal.offset), self._within_limits(slots[0])))
        code += self._quality_stores(workspace, base)
        if isinstance(signal, Tag) and signal.written_flag is not None:
            code.append(ir.Store(ir.Load(BOOL, base + signal.written_flag), ir.TRUE))
        if not self.is_text and limits_of(signal) != self._limits:
            return [ir.If(_is_within(self._within_limits(slots[0]), limits_of(signal)), code)]
        return code

    def _quality_stores(self, workspace: Workspace, base: int) -> list[ir.Statement]:
        place = self._element(self._places[base]).quality_offset
        if place is None or not (self._quality or self._is_written):
            return []
        quality: ir.Expr = ir.Const(USINT, int(Quality.GOOD))
        if self._quality:
            number = workspace.slot(self._quality)
            quality = ir.select(ir.op("eq", number, ir.Const(USINT, 2)), ir.Const(USINT, int(Quality.BAD)), number)
        return [ir.Store(ir.Load(USINT, base + place), quality)]

    def _within_limits(self, slot: ir.Load) -> ir.Expr:
        """An integer's slot has bounds of its own. A real's has none."""
        if slot.type.kind is not Kind.REAL or not any(map(math.isfinite, self._limits)):
            return slot
        return ir.select(_is_within(slot, self._limits), slot, ir.Const(slot.type, self._values[0].default))

    def act(self, chosen: Chosen, moment: Moment, actions: Actions) -> None:
        if not (whole := self._places.get(moment.side.base)):
            return
        signal, quality = self._element(whole), QUALITIES[chosen(self._quality)] if self._quality else Quality.GOOD
        if self._is_written and not chosen(self._is_written):
            if quality and signal.quality_offset is not None and signal.quality(moment.memory) != quality:
                if is_writable(whole):
                    actions.writes.append(Write(whole.name, (), self._position, quality))
                else:
                    actions.forces.append(Force(signal, signal.read(moment.memory), quality))
            return
        if (value := self._value(chosen, signal)) is None:
            return
        is_there = moment.memory.startswith(signal.type.pack(value), signal.offset)
        is_there = is_there and (signal.quality_offset is None or signal.quality(moment.memory) == quality)
        if not is_writable(whole):
            if not is_there or signal.name not in moment.forces:
                actions.forces.append(Force(signal, value, None if signal.quality_offset is None else quality))
        elif self._is_written or not is_there:
            actions.writes.append(Write(whole.name, (value,), self._position, quality))

    def _value(self, chosen: Chosen, signal: Signal) -> Value:
        """None if this side's signal refuses it."""
        if self.is_text:
            return bytes(map(chosen, self._values)).partition(b"\0")[0].decode(errors="ignore")
        value, choice, own = chosen(self._values[0]), self._values[0], limits_of(signal)
        if any(map(math.isfinite, self._limits)) and not choice.limits[0] <= value <= choice.limits[1]:
            value = choice.default
        if any(map(math.isfinite, own)):
            low, high = _as_held(own, choice.type)
            if not low <= value <= high:
                return None
            if choice.type.kind is Kind.REAL:  # a limit of 0.1 lets 0.1 through, which memory rounds to a little more
                return min(max(value, own[0]), own[1])
        return value - value % DAY if self.signal.type.name == "DATE" else value


def is_writable(signal: Signal) -> bool:
    return isinstance(signal, Tag) and signal.writable


def _number(datatype: DataType, value: int) -> ir.Expr:
    return ir.Const(datatype, value)


class FreeCommand(Freedom):
    """A selector takes one press in a scan, and never the same one in two scans running."""

    def __init__(self, choices: Choices, selectors: Mapping[int, Selector]) -> None:
        self._selectors = selectors
        self._outputs = list(dict.fromkeys(name.casefold() for each in selectors.values() for name in each.outputs))
        self.choices = [choices.add(UINT, 0, (0, len(self._outputs)), is_momentary=True)]

    def _number_in(self, selector: Selector, chosen: int) -> int:
        own = [name.casefold() for name in selector.outputs]
        return own.index(self._outputs[chosen - 1]) + 1 if chosen and self._outputs[chosen - 1] in own else 0

    def code(self, workspace: Workspace, is_due: Callable[[Side, str], ir.Expr]) -> list[ir.Statement]:
        slot, code = workspace.slot(self.choices[0]), list[ir.Statement]()
        for side in (side for side in workspace.sides if side.base in self._selectors):
            selector, last = self._selectors[side.base], workspace.allocate(UINT)
            numbers = {chosen: self._number_in(selector, chosen) for chosen in range(1, len(self._outputs) + 1)}
            own = reduce(
                lambda rest, chosen: ir.select(
                    ir.op("eq", slot, _number(UINT, chosen)), _number(UINT, numbers[chosen]), rest
                ),
                (chosen for chosen, number in numbers.items() if number != chosen),
                ir.convert(slot, UINT),
            )
            taken = ir.Store(last, ir.select(ir.op("eq", own, last), _number(UINT, 0), own))
            pressed = ir.Store(ir.Load(UINT, side.base + selector.mailbox), last)
            code.append(ir.If(is_due(side, selector.name), [taken, pressed]))
        return code

    def act(self, chosen: Chosen, moment: Moment, actions: Actions) -> None:
        selector = self._selectors.get(moment.side.base)
        if selector and (number := self._number_in(selector, chosen(self.choices[0]))):
            period = _period(moment.side, selector.name)
            if moment.scan % period == 0 and moment.pulses.get(selector.name) != (number, moment.scan - period):
                moment.pulses[selector.name] = (number, moment.scan)
                actions.presses.append(Press(selector.name, number))


def _period(side: Side, name: str) -> int:
    owner = name.partition(".")[0]
    return next((each.period for each in members_of(side.program.interface) if each.name == owner), 1)


class FreeAlarmOrder(Freedom):
    """An operator acknowledges an alarm, shelves it for a time, or ends that."""

    def __init__(self, choices: Choices, alarms: Mapping[int, Alarm]) -> None:
        self._alarms, longest = alarms, max(alarm.max_shelve for alarm in alarms.values())
        self._orders = (Order.ACKNOWLEDGE, Order.UNSHELVE, *((Order.SHELVE, Order.SHELVE_ONCE) if longest else ()))
        self._order = choices.add(USINT, 0, (0, len(self._orders)), is_momentary=True)
        self._duration = choices.add(TIME, max(longest, 1), (1, max(longest, 1)))
        self.choices = [self._order, self._duration]

    def code(self, workspace: Workspace, is_due: Callable[[Side, str], ir.Expr]) -> list[ir.Statement]:
        code: list[ir.Statement] = []
        for side in (side for side in workspace.sides if side.base in self._alarms):
            alarm = self._alarms[side.base]
            for chosen, order in enumerate(self._orders, 1):
                is_given = ir.op("eq", workspace.slot(self._order), _number(USINT, chosen))
                stores = [ir.Store(ir.Load(USINT, side.base + alarm.cell + Cell.ORDER), _number(USINT, int(order)))]
                if chosen > 2:
                    place = ir.Load(TIME, side.base + alarm.cell + Cell.SHELVE_FOR)
                    stores.append(ir.Store(place, duration := workspace.slot(self._duration)))
                    is_given = ir.op("and", is_given, ir.op("le", duration, _number(TIME, alarm.max_shelve)))
                code.append(ir.If(ir.op("and", is_given, is_due(side, alarm.name)), stores))
        return code

    def act(self, chosen: Chosen, moment: Moment, actions: Actions) -> None:
        alarm, number = self._alarms.get(moment.side.base), chosen(self._order)
        if alarm and number and moment.scan % _period(moment.side, alarm.name) == 0:
            duration = chosen(self._duration) if number > 2 else 0
            if duration <= alarm.max_shelve:
                actions.orders.append(AlarmAction(self._orders[number - 1], (alarm.name,), "", duration))


class FreeCalendar(Freedom):
    """Anyone may set the calendar, and summer time moves it, so a scan may find any date and time in it."""

    def __init__(self, choices: Choices) -> None:
        self.choices = [choices.add(TIME, 0, (-102 * YEAR, 231 * YEAR))]

    def code(self, workspace: Workspace, is_due: Callable[[Side, str], ir.Expr]) -> list[ir.Statement]:
        places = [
            side.base + base + interface.calendar_offset
            for side in workspace.sides
            for base, interface in (
                (0, side.program.interface),
                *((member.base, member.interface) for member in members_of(side.program.interface)),
            )
            if interface.calendar_offset is not None
        ]
        return [ir.Store(ir.Load(TIME, place), workspace.slot(self.choices[0])) for place in places]

    def act(self, chosen: Chosen, moment: Moment, actions: Actions) -> None:
        place = moment.side.program.interface.calendar_offset
        if place is not None and TIME.unpack(moment.memory, place) != chosen(self.choices[0]):
            actions.calendar = chosen(self.choices[0])


class FreeSeed(Freedom):
    """A solver's draws are realised by forcing the generator's state. Until the first choice, it runs by itself."""

    def __init__(self, choices: Choices, seed: Signal) -> None:
        self.seed = seed
        self.choices = [choices.add(ULINT, 0, (0, ULINT.maximum))]

    def code(self, workspace: Workspace, is_due: Callable[[Side, str], ir.Expr]) -> list[ir.Statement]:
        slot = workspace.slot(self.choices[0])
        return [ir.If(ir.op("ne", slot, _number(ULINT, 0)), [ir.Store(ir.Load(ULINT, self.seed.offset), slot)])]

    def act(self, chosen: Chosen, moment: Moment, actions: Actions) -> None:
        if state := chosen(self.choices[0]):
            actions.forces.append(Force(self.seed, state))
