"""Plans an online change: compiles the new program, and says what loading it would do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from plc.core.carry_over import plan_carry_over
from plc.core.chart_carry import worth_naming
from plc.core.conversion import Carry, Conversion
from plc.core.field_changes import field_changes
from plc.core.field_places import left_places
from plc.core.listing import listed
from plc.core.modbus_changes import modbus_changes
from plc.core.state import Move
from plc.core.system.changes import member_changes, moved_members, refuse_what_needs_a_start
from plc.frontend.successor import build_successor
from plc.ir.assembly import Build
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Interface, Program
from plc.model.program.members import members_of
from plc.model.sources import Sources, is_listing
from plc.model.values import format_duration
from plc.model.xml_values import BuiltIn


@dataclass
class Plan:
    build: Build
    moves: list[Move]  # the bytes that carry over
    conversions: list[Carry]  # the values that do so if they fit, and the tokens of charts
    changes: list[str]
    moved: list[str]  # what would break a client of the running program
    replaced: list[str]  # the user's own code that gives way to built-in code


def plan_change(
    old: Program,
    sources: Sources,
    parameters: Mapping[str, str],
    dialect: str | None,
    devices: Sequence[tuple[str, str]] = (),
    polls_field: bool = True,
) -> Plan:
    """`devices` is what `--device` gave."""
    build = build_successor(old, sources, parameters, dialect)
    new = build.program
    refuse_what_needs_a_start(old.interface, new.interface)
    carried = plan_carry_over(old, new)
    changes = [
        *_changes(old, new),
        *member_changes(old.interface, new.interface),
        *field_changes(old.interface, new.interface),
    ]
    if polls_field:
        changes += left_places(old.interface, new.interface, devices)
    conversions = carried.conversions
    fates = {
        "start from their defaults": worth_naming(carried.added),
        "keep their values if those fit": list(filter(None, map(_new_type, conversions))),
        "are brought within new limits": [
            each.name for each in conversions if each.new.has_other_limits_than(each.old)
        ],
        "are dropped": worth_naming(carried.dropped),
    }
    changes += [f"signals that {fate}: {listed(names)}" for fate, names in fates.items() if names]
    if gone := [f"{chart.name}.{step}" for chart in carried.charts for step in chart.gone]:
        changes.append(f"steps that are gone, and whose sequence may start again if they are active: {listed(gone)}")
    if gone := [f"{chart.name}.{action}" for chart in carried.charts for action in chart.unnamed]:
        changes.append(f"actions that no step names any longer, and that stop even if they are stored: {listed(gone)}")
    replaced = old.origins.replaced_in(new.origins)
    changes += [f"your own {name} is gone, and the built-in one takes its place" for name in replaced]
    moved = list(_moved(old.interface, new.interface))
    return Plan(build, carried.moves, carried.after_moves, changes, moved, replaced)


def _new_type(conversion: Conversion) -> str:
    """Empty if only the limits change."""
    name, old, new = conversion.name, conversion.old, conversion.new
    if old.type != new.type:
        return f"{name} ({old.type} is now {new.type})"
    if old.first_index != new.first_index:
        return f"{name} (it now counts from {new.first_index})"
    return f"{name} (its labels change)" if old.labels != new.labels else ""


def _changes(old: Program, new: Program) -> Iterator[str]:
    had, has = old.sources, new.sources
    if edited := [name for name in has.paths() if had.files.get(name) != has.files[name]]:
        yield f"changed files: {listed(edited)}"
    if any(map(is_listing, had.files)) and (gone := [name for name in had.paths() if name not in has.files]):
        yield f"removed files: {listed(gone)}"
    for name in dict.fromkeys([*old.parameters, *new.parameters]):
        before, after = (each.parameters.get(name, "its default") for each in (old, new))
        if before != after:
            yield f"the parameter {name} goes from {before} to {after}"
    if old.dialect != new.dialect:
        yield f"the dialect goes from {old.dialect or 'its default'} to {new.dialect}"
    if old.interface.cycle != new.interface.cycle:
        yield f"the cycle goes from {format_duration(old.interface.cycle)} to {format_duration(new.interface.cycle)}"
    if (before_count := sum(old.block_counts.values())) != (count := sum(new.block_counts.values())):
        yield f"the blocks go from {before_count} to {count}"
    if added := [tag.name for tag in new.interface.tags if not old.interface.has_tag(tag.name)]:
        yield f"new tags: {listed(added)}"
    if old.interface.screen != new.interface.screen:
        before, after = (str(each.interface.screen or "the built-in page") for each in (old, new))
        yield f"the screen goes from {before} to {after}"


def _moved(old: Interface, new: Interface) -> Iterator[str]:
    yield from moved_members(old, new) if members_of(old) else modbus_changes(old, new)
    for tag in old.tags:
        if new.has_tag(tag.name) and (was_date := old.opcua.is_date(tag)) != new.opcua.is_date(new.tag(tag.name)):
            yield f"{tag.name} {'is no longer' if was_date else 'becomes'} a DateTime on OPC UA"
    after = _published(new)
    for name, facts in _published(old).items():
        if name not in after:
            yield f"{name} is no longer published"
            continue
        for fact, value in facts.items():
            if value is not None and after[name].get(fact) != value:
                now = after[name].get(fact)
                yield f"the {fact} of {name} goes from {value} to {'none' if now is None else now}"


def _published(interface: Interface) -> dict[str, dict[str, object]]:
    """What a client relies on, by node id, in which letter case counts."""
    # A device may be removed or renamed freely, unless the project has given one of its signals an address.
    tags = [tag for tag in interface.tags if not tag.is_device_signal or tag.modbus or tag.status]
    published: dict[str, dict[str, object]] = {
        tag.name: {"type": tag.type, "address": tag.modbus, "status address": tag.status} for tag in tags
    }
    for tag in tags:
        binding = interface.opcua.binding(tag.name)
        published[tag.name]["OPC UA node"] = interface.opcua.node_id(tag.name)
        published[tag.name]["OPC UA type"] = BuiltIn(binding.variant).name if binding and binding.variant else None
    for selector in interface.selectors:
        published[selector.name] = {"holding register": selector.register, "first coil": selector.coils}
        for number, output in enumerate(selector.outputs, 1):
            published[f"{selector.name}.{output}"] = {"number": number}
    return published
