"""Plans how values go over to an edited program, at a warm start and in an online change."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import field

from plc.core.chart_carry import ChartCarry, plan_chart_carries
from plc.core.conversion import Adjustment, Carry, Conversion, can_convert, overlap
from plc.core.declarations import Declaration, declaration_of
from plc.core.requests import Reason, Refused, Write
from plc.core.state import Move, merged, stateful
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Program, Signal


@dataclass
class CarryOver:
    """Signals are matched by name."""

    moves: list[Move] = field(default_factory=list)  # for those whose declaration is the same
    conversions: list[Conversion] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)  # whatever value they hold
    added: list[str] = field(default_factory=list)
    charts: list[ChartCarry] = field(default_factory=list)

    @property
    def after_moves(self) -> list[Carry]:
        return [*self.conversions, *self.charts]

    def add(self, name: str, old: Declaration, offset: int, signal: Signal) -> None:
        new = declaration_of(signal)
        if not can_convert(old.type, new.type):
            self.dropped.append(f"{name} ({old.type} is now {new.type})")
        elif _needs_conversion(old, new):
            self.conversions.append(Conversion(signal.name, old, new, offset, signal.offset))
        else:
            self.moves.append((offset, signal.offset, new.type.size))


def _needs_conversion(old: Declaration, new: Declaration) -> bool:
    return (
        old.type != new.type
        or old.first_index not in (None, new.first_index)
        or new.has_other_limits_than(old)
        or bool(old.labels and new.labels and not set(old.labels) <= set(new.labels))
    )


def plan_carry_over(old: Program, new: Program) -> CarryOver:
    plan, waiting = CarryOver(), {signal.name.casefold(): signal for signal in stateful(new)}
    for before in stateful(old):
        if signal := waiting.pop(before.name.casefold(), None):
            plan.add(before.name, declaration_of(before), before.offset, signal)
        else:
            plan.dropped.append(before.name)
    plan.added = [signal.name for signal in waiting.values()]
    plan.moves = merged([*plan.moves, *_qualities_of_inputs(old, new)])
    plan.charts = plan_chart_carries({each.name: each.offset for each in stateful(old) if new.charts}, new, old)
    return plan


def _qualities_of_inputs(old: Program, new: Program) -> Iterable[Move]:
    """The next scan works all other qualities out."""
    for tag in new.interface.tags:
        before = old.signals.get(tag.name.casefold())
        if tag.writable and tag.quality_offset and before and before.quality_offset:
            skipped, start, count = overlap(declaration_of(before), declaration_of(tag), 0, before.type.length)
            if can_convert(before.type, tag.type):
                yield before.quality_offset + skipped, tag.quality_offset + start, count


def carried_write(write: Write, old: Declaration, tag: Signal) -> tuple[Write, Adjustment | None]:
    """A waiting write gets what its value would have got if a scan had taken it just before. Raises `Refused`."""
    new = declaration_of(tag)
    if not _needs_conversion(old, new):
        return write, None
    if not can_convert(old.type, new.type) or (write.keep and old.type != new.type):
        raise Refused(Reason.STATE, f"'{tag.name}' has just changed with the program, from {old.type} to {new.type}")
    if not write.values:
        return write._replace(start=overlap(old, new, write.start, old.type.length - write.start)[1]), None
    conversion = Conversion(f"a waiting write to {tag.name}", old, new, 0, 0)
    start, values, adjustment = conversion.fitted(write.start, write.values)
    if not values or None in values:
        raise Refused(Reason.RANGE, f"'{tag.name}' has just changed with the program, and cannot hold the value")
    return write._replace(values=tuple(values), start=start), adjustment
