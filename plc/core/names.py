"""Turns names and values as users give them into requests."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import date, time

from plc.core.requests import Press, Reason, Refused, Request, Write
from plc.model.datatypes import BOOL, DATES, UINT, DataType, Quality, Value
from plc.model.program import Interface, Selector, Tag, UnknownSignal
from plc.model.values import BadValue, from_public

_DATE_OR_TIME = re.compile(r"[0-9][-:][0-9]")  # which no number and no duration has


def write_to(interface: Interface, part: Tag, values: tuple[Value, ...], quality: Quality = Quality.GOOD) -> Write:
    """`part` is a tag, or an element of one."""
    if part.name[-1] != "]" or interface.has_tag(part.name):
        return Write(part.name, values, 0, quality)
    whole = interface.tag(part.name.rpartition("[")[0])
    return Write(whole.name, values, (part.offset - whole.offset) // whole.type.width, quality)


def request_for(interface: Interface, values: Mapping[str, object], client: str = "") -> Request:
    """A name is a tag, an element, a selector's output (true presses it) or a selector (by number or output)."""
    writes, presses = [], []
    for name, given in values.items():
        try:
            selector = _selector_in(interface, name)
            if selector and not interface.has_tag(name):  # a device may have a selector's name
                if number := _pressed_number(interface, selector, name, given):
                    presses.append(Press(selector.name, number))
                continue
            tag = interface.tag(name)
            if not tag.writable:
                raise Refused(Reason.READ_ONLY, f"'{tag.name}' is read-only")
            value = from_public(given, _type_written(tag, given))
        except BadValue as error:
            raise Refused(Reason.RANGE, f"'{name}': {error}") from None
        writes.append(write_to(interface, tag, tuple(value) if tag.type.count else (value,)))
    return Request(tuple(writes), tuple(presses), client)


def _type_written(tag: Tag, given: object) -> DataType:
    """The dates of Structured Text are TIMEs, and also take what a date takes."""
    if not (tag.calendar or tag.is_time_of_day):
        return tag.type
    first = given[0] if isinstance(given, list | tuple) and given else given
    if not (isinstance(first, date | time) or (isinstance(first, str) and _DATE_OR_TIME.search(first))):
        return tag.type
    element = DATES[tag.calendar.value if tag.calendar else "TOD"]
    return element.array(tag.type.count) if tag.type.count else element


def _selector_in(interface: Interface, name: str) -> Selector | None:
    """In a system, a selector's own name has a dot."""
    if not interface.selectors:
        return None
    first, *rest = name.casefold().split(".", 2)
    return interface.selectors_by_name.get(first) or interface.selectors_by_name.get(".".join([first, *rest[:1]]))


def _pressed_number(interface: Interface, selector: Selector, name: str, given: object) -> int:
    """0 presses nothing."""
    if name.casefold() == selector.name.casefold():
        found = interface.commands.get(f"{name}.{given}".casefold())
        return found[1] if found else from_public(given, UINT)
    if found := interface.commands.get(name.casefold()):
        return found[1] if from_public(given, BOOL) else 0
    raise UnknownSignal(f"there is no command '{name}'; '{selector.name}' has {', '.join(selector.outputs)}")
