"""Searches for what is neither a box nor a signal's name: parameters, macros, POUs, alarms, labels and addresses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Address, Table, UnknownSignal
from plc.model.program.modbus import REFERENCE_TABLES
from plc.model.program.references import BARE, Definition
from plc.views.references.addresses import Claim, polled, served_claims
from plc.views.references.catalog import Catalog, Entry, Unit
from plc.views.references.uses import MOST_ENTRIES

_TABLE = re.compile(r"(coil|discrete|input|holding)s?(?: ?(?:registers?|inputs?))? ?([0-9]{1,5})(?:\.([0-9]{1,2}))?")
_REFERENCE = re.compile(r"([0134])x?([0-9]{4,5})(?:\.([0-9]{1,2}))?")
_LOCATION = re.compile(r"%? ?([iqm])([xbwdl]?)([0-9][0-9.]{0,30})|%([iqm]?)([xbwdl]?)")


class Found(NamedTuple):
    """It leads to a signal, or to the definition with that `id`."""

    title: str
    about: str
    is_exact: bool
    signal: str | None = None
    id: str | None = None


@dataclass
class Described:
    """A definition and its uses."""

    title: str
    kind: str
    value: str
    doc: str
    file: str
    path: str | None  # of the diagram that shows it
    uses: list[Entry]
    is_cut_short: bool


def find_names(catalog: Catalog, text: str, most: int) -> list[Found]:
    wanted = " ".join(text.casefold().split())
    if not wanted:
        return []
    named = chain(_definitions(catalog, wanted), _alarms(catalog, wanted), islice(_labelled(catalog, wanted), most))
    found = chain(islice(_located(catalog, wanted), 20 * most), islice(_addressed(catalog, wanted), most), named)
    return sorted(found, key=lambda each: not each.is_exact)[:most]


def _distinct(catalog: Catalog) -> Iterator[tuple[int, Unit]]:
    """The first member that runs each project."""
    seen = set()
    for at, unit in enumerate(catalog.units):
        if unit.code not in seen:
            seen.add(unit.code)
            yield at, unit


def _definitions(catalog: Catalog, wanted: str) -> Iterator[Found]:
    for at, unit in _distinct(catalog):
        for (kind, key), each in unit.code.program.references.definitions.items():
            own, whole = each.name.rpartition(".")[2].casefold(), (unit.prefix + each.name).casefold()
            if wanted in (whole if "." in wanted else own):
                value = f" = {each.value[:40]}" if each.value else ""
                about = f"{kind}{value}" + (f" in {unit.member.name}" if unit.member else "")
                yield Found(each.name, about, wanted in (own, whole), id=f"{at}/{kind}/{key}")


def _alarms(catalog: Catalog, wanted: str) -> Iterator[Found]:
    for alarm in catalog.program.interface.alarms:
        if wanted in alarm.name.casefold() or wanted in alarm.message.casefold():
            about = f"alarm: {alarm.message}" if alarm.message else "alarm"
            yield Found(alarm.name, about, wanted == alarm.name.casefold(), f"{alarm.name}.active")


def _labelled(catalog: Catalog, wanted: str) -> Iterator[Found]:
    """The signals that can take an enumeration's value of this name."""
    start = wanted.rpartition("#")[2].replace("_", " ")
    for _, unit in _distinct(catalog) if start else ():
        program, seen = unit.code.program, set()
        for signal in program.signals.values():
            for number, label in program.labels_of(signal):
                if label.casefold().replace("_", " ").startswith(start) and signal.offset not in seen:
                    seen.add(signal.offset)
                    name = unit.prefix + signal.name
                    yield Found(name, f"can be {number} ({label})", False, name)


def _located(catalog: Catalog, wanted: str) -> Iterator[Found]:
    if not (match := _LOCATION.fullmatch(wanted)):
        return
    numbers = ".".join(each and str(int(each)) for each in (match[3] or "").split("."))
    start = (f"%{match[1]}{match[2] or 'x'}{numbers}" if match[1] else f"%{match[4]}{match[5]}").upper()
    for unit in catalog.units:
        for region, location in unit.code.program.references.locations.items():
            signals = unit.code.signals.meeting(region) if location[1:2] == start[1:2] or start == "%" else []
            tags = [each for each in signals if unit.code.program.interface.has_tag(each.name)] or signals[:1]
            for signal in tags:
                if location.startswith(start):
                    yield Found(
                        unit.prefix + signal.name, f"at {location}", location == start, unit.prefix + signal.name
                    )
                elif signal.type.count and 0 < (position := _distance(location, start)) < signal.type.count:
                    name = unit.prefix + signal.element(position).name
                    yield Found(name, f"at {start}", True, name)


def _distance(first: str, other: str) -> int:
    """In the elements of an array that starts at the first location. 0 if the two cannot be compared."""
    form = r"(%.X)([0-9]+)\.([0-7])" if first[2] == "X" else r"(%..)()([0-9]+)"
    one, two = re.fullmatch(form, first), re.fullmatch(form, other)
    if not (one and two and one[1] == two[1]):
        return 0
    return 8 * (int(two[2] or 0) - int(one[2] or 0)) + int(two[3]) - int(one[3])


def _address(wanted: str) -> Address | None:
    if found := _TABLE.fullmatch(wanted):
        return Address(Table(found[1]), int(found[2]), int(found[3]) if found[3] else None)
    if found := _REFERENCE.fullmatch(wanted):
        return Address(REFERENCE_TABLES[found[1]], int(found[2]) - 1, int(found[3]) if found[3] else None)
    return None


def _addressed(catalog: Catalog, wanted: str) -> Iterator[Found]:
    address = _address(wanted)
    for unit in catalog.units if address else ():
        assert address is not None
        interface = unit.code.program.interface
        claims = [(claim, f"Modbus {address}") for claim in served_claims(interface)]
        for tag in interface.tags:
            if tag.status:
                claims.append((Claim(tag.name, tag.status), f"its quality is at Modbus {address}"))
            if point := polled(tag):
                claims.append((point, f"{address} of the field device {tag.device_name}"))
        for claim, about in claims:
            yield from (
                Found(unit.prefix + name, about, True, unit.prefix + name) for name in claim.names_within(address)
            )


def describe_definition(catalog: Catalog, identity: str) -> Described:
    """`identity` is the `id` of what a search found."""
    number, kind, key = [*identity.split("/", 2), "", ""][:3]
    unit = next((each for at, each in enumerate(catalog.units) if str(at) == number), None)
    found: Definition | None = unit.code.program.references.definitions.get((kind, key)) if unit else None
    if unit is None or found is None:
        raise UnknownSignal(f"the program has no {kind[:30] or 'definition'} '{key.lstrip('.')[:100]}'")
    mentions = list(dict.fromkeys(found.mentions))
    entries = dict.fromkeys(catalog.entry(unit, *each) for each in mentions[:MOST_ENTRIES])
    path = None if found.key is None else BARE + found.key
    if found.first_path is not None:
        path = found.first_path if kind == "macro" else unit.code.shown(found.first_path, found.name)
    shown = None if path is None else unit.path(path)
    file, is_cut_short = catalog.file(found.position), len(mentions) > MOST_ENTRIES
    return Described(found.name, kind, found.value, found.doc, file, shown, list(entries), is_cut_short)
