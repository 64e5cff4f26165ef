"""Turns a Modbus write into a request for the scan: all of it, or a rejection."""

from __future__ import annotations

from collections.abc import Iterator

from pymodbus.constants import ExcCodes

from plc.core.registers import codec
from plc.core.registers.layout import Entry, Layout, Use
from plc.core.registers.pdus import Extent, Query, Rejected, bytes_per_address
from plc.core.requests import Press, Request, Write
from plc.model.datatypes import UINT, Kind
from plc.model.program import Selector, Tag
from plc.model.values import BadValue


def request_for(layout: Layout, query: Query, extent: Extent, client: str) -> Request:
    writes: list[Write] = []
    presses: list[Press] = []
    width = bytes_per_address(extent.table)
    for entry, part in list(_parts(layout, extent, is_masked=bool(query.keep))):
        data = query.data[(part.start - extent.start) * width : (part.end - extent.start) * width]
        skipped = part.start - entry.extent.start
        try:
            if entry.selector:
                presses += _presses(entry.selector, part, skipped, data, layout.order)
            elif entry.tag and query.keep:
                writes.append(_masked_write(entry, entry.tag, skipped, query, layout.order))
            elif entry.tag:
                writes.append(_write(entry, entry.tag, skipped, data, layout.order))
        except BadValue as error:
            raise Rejected(ExcCodes.ILLEGAL_VALUE, f"{entry}: {error}") from None
    return Request(tuple(writes), tuple(presses), client)


def _parts(layout: Layout, extent: Extent, is_masked: bool) -> Iterator[tuple[Entry, Extent]]:
    """Each entry that the write touches, with the addresses that it touches."""
    address = extent.start
    while address < extent.end:
        entry = layout.owners[extent.table].get(address)
        if entry is None:
            problem = f"nothing is at {extent.table.value} {address}: {layout.hint(extent.table, address)}"
        else:
            part = Extent(extent.table, address, min(extent.end, entry.extent.end) - address)
            problem = _obstacle(entry, part, is_masked)
        if entry is None or problem:
            raise Rejected(ExcCodes.ILLEGAL_ADDRESS, f"cannot write {extent}: {problem}")
        yield entry, part
        address = part.end


def _obstacle(entry: Entry, part: Extent, is_masked: bool) -> str:
    if entry.use is Use.COMMAND:
        return ""
    if entry.tag is None:
        return f"{entry} must be written alone"
    if entry.use is Use.STATUS or not entry.tag.writable:
        return f"{entry} is read-only"
    element, size = entry.tag.type.element, _element_size(entry, entry.tag)
    if is_masked:
        return "" if element.is_integer or element.kind is Kind.BOOL else f"{entry} is {element}, which takes no mask"
    if (part.start - entry.extent.start) % size or part.length % size:
        return f"that is only a part of {entry}; write all {size} registers of a {element} in one request"
    return ""


def _element_size(entry: Entry, tag: Tag) -> int:
    return entry.extent.length // tag.type.length


def _presses(selector: Selector, part: Extent, skipped: int, data: bytes, order: codec.Order) -> list[Press]:
    if part.table.is_bits:
        return [Press(selector.name, number) for number, bit in enumerate(data, skipped + 1) if bit]
    number = codec.decode(data, UINT, order)
    return [Press(selector.name, number)] if number else []


def _write(entry: Entry, tag: Tag, skipped: int, data: bytes, order: codec.Order) -> Write:
    if entry.extent.table.is_bits:
        return Write(tag.name, tuple(map(bool, data)), skipped)
    size = _element_size(entry, tag)
    values = codec.decode(data, tag.type.element.array(len(data) // (2 * size)), order)
    return Write(tag.name, tuple(values), skipped // size)


def _masked_write(entry: Entry, tag: Tag, skipped: int, query: Query, order: codec.Order) -> Write:
    """The scan process applies the mask, so that two clients cannot lose each other's bits."""
    element, size = tag.type.element, _element_size(entry, tag)
    position, before = divmod(skipped, size)
    after = size - before - 1
    value = codec.decode(bytes(2 * before) + query.data + bytes(2 * after), element, order)
    kept = b"\xff\xff" * before + query.keep + b"\xff\xff" * after
    if element.width == 1 and not element.is_signed:
        keep = codec.decode(kept, UINT, order) & element.maximum
    else:
        keep = codec.decode(kept, element, order)
    return Write(tag.name, (value,), position, keep=keep)
