"""What an online change does to a system's members."""

from __future__ import annotations

from collections.abc import Iterator

from plc.core.listing import listed
from plc.core.modbus_changes import modbus_changes
from plc.model.diagnostics import PlcError
from plc.model.program import Interface
from plc.model.program.members import Member, members_of
from plc.model.values import format_duration


class NeedsStart(PlcError):
    """The new program is sound, but cannot replace the old one online."""


def _by_name(interface: Interface) -> dict[str, Member]:
    return {member.name: member for member in members_of(interface)}


def refuse_what_needs_a_start(old: Interface, new: Interface) -> None:
    """Ports are opened, and plants are loaded, only when a run starts."""
    before, after = _by_name(old), _by_name(new)
    if bool(before) != bool(after):
        raise NeedsStart("a system and a single controller cannot replace each other online; start a new run")
    for name in {**before, **after}:
        was, now = (
            (each.modbus, each.opcua, each.plant) if each else (None, None, "")
            for each in (before.get(name), after.get(name))
        )
        if was != now:
            raise NeedsStart(f"the own ports or the plant of '{name}' change, which needs a new start")


def member_changes(old: Interface, new: Interface) -> Iterator[str]:
    before, after = _by_name(old), _by_name(new)
    for what, names in (("new", after.keys() - before.keys()), ("removed", before.keys() - after.keys())):
        if names:
            yield f"{what} members: {listed(sorted(names))}"
    for name in sorted(before.keys() & after.keys()):
        was, now = before[name], after[name]
        if was.interface.cycle != now.interface.cycle:
            cycles = (format_duration(each.interface.cycle) for each in (was, now))
            yield f"the cycle of {name} goes from {' to '.join(cycles)}"
        if _links(was, old) != _links(now, new):
            yield f"the links of {name} change"


def _links(member: Member, system: Interface) -> object:
    points = [(tag.name, tag.field) for tag in member.interface.tags if tag.field and member.links]
    return points, [(link.device, members_of(system)[link.target].name) for link in member.links]


def moved_members(old: Interface, new: Interface) -> Iterator[str]:
    """What would break a Modbus client of a member."""
    before, after = _by_name(old), _by_name(new)
    compared = set()
    for name in sorted(before.keys() & after.keys()):
        was, now = before[name], after[name]
        if was.unit and was.unit != now.unit:
            yield f"the unit of {name} goes from {was.unit} to {now.unit or 'none'}"
        if (was.code, now.code) not in compared:
            compared.add((was.code, now.code))
            yield from (f"{name}: {line}" for line in modbus_changes(was.interface, now.interface))
