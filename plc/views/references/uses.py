"""Who reads and who writes a signal: in the logic, through ports and links, and from outside."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Signal, Tag, UnknownSignal
from plc.model.program.references import Passage, Region, Use
from plc.views.references.addresses import Claim, command_claims, polled, served, served_claims
from plc.views.references.catalog import Catalog, Code, Entry, Unit

MOST_ENTRIES = 500
_MOST_MEMBERS = 2000  # of a structure or an instance that is asked for as a whole
_MOST_ALIASES = 12
_MOST_REACHED = 20_000


@dataclass
class CrossReference:
    name: str
    location: str
    aliases: list[str]  # the other names of the same bytes
    writers: list[Entry]
    readers: list[Entry]
    outside_writers: list[Entry]
    outside_readers: list[Entry]
    is_cut_short: bool


def cross_reference(catalog: Catalog, name: str, polls_field: bool = True) -> CrossReference:
    """`name` is that of a signal, an element, a structure or an instance. Raises `UnknownSignal`."""
    unit, own = catalog.unit_of(name)
    signals = _signals(catalog, unit, own)
    regions = [Region.of(each) for each in signals]
    sides = [_Side(catalog, name, is_write, polls_field) for is_write in (True, False)]
    for side in sides:
        side.add(unit, regions)
    whole = regions[0] if len(regions) == 1 else None
    locations = unit.code.program.references.locations
    same = (each.name for each in unit.code.signals.meeting(whole) if Region.of(each) == whole) if whole else ()
    others = (unit.prefix + each for each in same if each != signals[0].name and "$" not in each)
    writers, readers = sides
    lists = (writers.inside, readers.inside, writers.outside, readers.outside)
    location = next((text for each, text in locations.items() if whole and each.meets(whole.offset, whole.end)), "")
    shown = [list(islice(each.values(), MOST_ENTRIES)) for each in lists]
    is_cut_short = any(len(each) > MOST_ENTRIES for each in lists)
    aliases = list(islice(others, _MOST_ALIASES))
    return CrossReference(name, location, aliases, shown[0], shown[1], shown[2], shown[3], is_cut_short)


def _signals(catalog: Catalog, unit: Unit, name: str) -> list[Signal]:
    program, starts = unit.code.program, (f"{name.casefold()}.", f"{name.casefold()}[")
    try:
        return [program.signal(name)]
    except UnknownSignal:
        inside = (signal for folded, signal in program.signals.items() if folded.startswith(starts))
        if found := list(islice(inside, _MOST_MEMBERS)):
            return found
        if name.casefold() not in catalog.program.signals:
            catalog.program.signal(unit.prefix + name)  # it raises, unless the system has added this to the member
        return []


def reached(code: Code, regions: list[Region], is_write: bool) -> dict[Region, str]:
    """These, and all that ports pass them on to or take them from, each with the port nearest to it."""
    found = dict.fromkeys(regions, "")
    waiting = list(regions)
    for region in waiting:
        for passage in (code.back if is_write else code.onward).meeting(region):
            if (other := _across(passage, region, is_write)) not in found and len(found) < _MOST_REACHED:
                found[other] = passage.name or found[region]
                waiting.append(other)
    return found


def _across(passage: Passage, region: Region, is_back: bool) -> Region:
    """The same elements on the other side, whose type may be wider."""
    here, there = (passage.target, passage.source) if is_back else (passage.source, passage.target)
    if here.repeats or there.repeats or region.repeats:
        return there
    start, end = max(region.offset, here.offset) - here.offset, min(region.end, here.end) - here.offset
    first, last = start * there.size // here.size, -(-end * there.size // here.size)
    return Region(there.offset + first, last - first)


class _Side:
    """The writers, or the readers."""

    def __init__(self, catalog: Catalog, name: str, is_write: bool, polls_field: bool) -> None:
        self._catalog, self._name, self._is_write, self._polls_field = catalog, name, is_write, polls_field
        self.inside: dict[object, Entry] = {}
        self.outside: dict[object, Entry] = {}
        self._followed: set[str] = set()

    def add(self, unit: Unit, regions: list[Region], link: str = "") -> None:
        for region, port in reached(unit.code, regions, self._is_write).items():
            through = unit.prefix + port if port else link
            for use in unit.code.uses.meeting(region):
                if use.is_write == self._is_write and len(self.inside) <= MOST_ENTRIES:
                    self._add_use(unit, use, through)
            for tag in unit.code.tags.meeting(region):
                self._add_tag(unit, tag, region, link)
            if self._is_write:
                self._add_commands(unit, region, link)

    def _add_use(self, unit: Unit, use: Use, through: str) -> None:
        notes = [
            f"through {through}" * (through.casefold() not in ("", self._name.casefold())),
            f"as the VAR_IN_OUT {use.through}" * bool(use.through),
            "if the index chooses it" * bool(use.region.repeats),
        ]
        entry = self._catalog.entry(unit, use.path, use.spot, ", ".join(filter(None, notes)))
        self.inside.setdefault(replace(entry, through="", file=""), entry)

    def _outside(self, title: str, text: str, link: str, signal: str | None = None) -> None:
        entry = Entry(title, text, through=f"through {link}" * bool(link), signal=signal)
        self.outside.setdefault((title, text), entry)

    def _add_tag(self, unit: Unit, tag: Tag, region: Region, link: str) -> None:
        first = max(0, region.offset - tag.offset) // tag.type.width
        part = tag.element(first) if tag.type.count and region.size <= tag.type.width and not region.repeats else tag
        is_linked = any(each.device.name == tag.device_name for each in (unit.member.links if unit.member else ()))
        if (point := polled(part)) and tag.field and tag.is_output != self._is_write:
            self._add_device(unit, tag.field.device, point._replace(address=point.at(first * (part is not tag))), link)
        elif tag.is_device_signal and self._is_write:
            self._outside(f"The polling of {unit.prefix}{tag.device_name}", "", link)
        if self._is_write and (is_linked or not tag.takes_writes(self._polls_field)):
            return
        if self._is_write and unit.member and unit.member.plant and not tag.is_output:
            self._outside("The plant model", unit.member.plant, link)
        claim = served(part)
        is_read_only = claim and (not claim.address.table.is_writable or (tag.encoding and tag.encoding.read_only))
        if claim and not (self._is_write and is_read_only):
            self._add_served(unit, claim._replace(address=claim.at(first * (part is not tag))), link)
        if tag.status and not self._is_write:
            self._outside("Modbus clients", f"its quality at {tag.status}", link)
        self._add_named(unit.prefix + part.name, link)

    def _add_named(self, name: str, link: str) -> None:
        self._outside("OPC UA clients", self._catalog.program.interface.opcua.node_id(name), link)
        self._outside("Screens and the web API", name, link)

    def _add_commands(self, unit: Unit, region: Region, link: str) -> None:
        program = unit.code.program
        for selector in program.interface.selectors:
            for name in (selector.name, *(f"{selector.name}.{output}" for output in selector.outputs)):
                if region.meets(at := program.signals[name.casefold()].offset, at + 1):
                    for claim in command_claims(selector):
                        if name in (claim.name, selector.name) or claim.name == selector.name:
                            self._add_served(unit, claim, link)
                    self._add_named(unit.prefix + name, link)

    def _add_served(self, unit: Unit, claim: Claim, link: str) -> None:
        number = unit.member and unit.member.unit
        self._outside("Modbus clients", str(claim.address) + f" of unit {number}" * (number is not None), link)
        count = claim.registers * (claim.tag.type.length if claim.tag else 1)
        for other in self._catalog.units if unit.member else ():
            assert other.member is not None
            devices = {each.device.name for each in other.member.links if self._catalog.units[each.target] is unit}
            for tag in other.member.interface.tags if devices else ():
                if tag.device_name in devices and tag.is_output == self._is_write and (point := polled(tag)):
                    self._follow_link(other, point.names_within(claim.address, count), claim, link)

    def _add_device(self, unit: Unit, device: str, point: Claim, link: str) -> None:
        joins = (each for each in (unit.member.links if unit.member else ()) if each.device.name == device)
        if (join := next(joins, None)) is None:
            self._outside(f"The field device {unit.prefix}{device}", str(point.address), link)
            return
        target, count = self._catalog.units[join.target], point.registers * (point.tag.type.length if point.tag else 1)
        for claim in served_claims(target.code.program.interface):
            self._follow_link(target, claim.names_within(point.address, count), point, link)

    def _follow_link(self, unit: Unit, names: list[str], claim: Claim, link: str) -> None:
        for own in names:
            if (name := unit.prefix + own) not in self._followed and len(self._followed) < MOST_ENTRIES:
                self._followed.add(name)
                self._outside(f"A link with {name}", str(claim.address), link, name)
                self.add(unit, [Region.of(unit.code.program.signal(own))], name)
