"""The form of what a plant model writes in a step: which inputs, and which type of Python for each.

Most models write the same form in every step. So the names are looked up once, and each step's values are one row of
bytes, which goes into memory and into the recording as it is.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from typing import Any, NamedTuple

from plc.backend.llvm.exchange import Copy
from plc.core.events import Taken
from plc.core.field_inputs import PLANT
from plc.core.names import write_to
from plc.core.requests import Request, Write
from plc.model.datatypes import Kind, Quality
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Interface, Tag, UnknownSignal

Shape = tuple[object, ...]
_LISTS = (list, tuple)
_LONGEST_LIST = 4096


def shape_of(written: Mapping[str, Any]) -> Shape:
    """Two steps with the same shape have the same form."""
    return (*written, *_types_of(written.values()))


def _types_of(values: Iterable[Any]) -> Shape:
    return tuple((*map(type, value),) if type(value) in _LISTS else type(value) for value in values)


def _packs_as_it_is(tag: Tag, value: object) -> bool:
    """Whether `struct` takes and refuses just what a client's write does. NumPy's doubles are floats too."""
    kind = tag.type.kind
    if kind is Kind.REAL:
        return isinstance(value, int | float)
    return type(value) is bool if kind is Kind.BOOL else tag.type.is_integer and isinstance(value, int)


def _is_plain(interface: Interface, name: str, value: object) -> bool:
    try:
        tag = interface.tag(name) if isinstance(name, str) else None
    except UnknownSignal:
        return False
    if tag is None or not tag.writable or tag.is_alarm_signal:
        return False
    if value is None:
        is_element = not interface.has_tag(tag.name)
        return tag.quality_offset is not None and not is_element and tag.type.count is None
    if tag.type.count is None:
        return _packs_as_it_is(tag, value)
    if type(value) not in _LISTS:
        return False
    assert isinstance(value, Sequence)
    return len(value) == tag.type.count <= _LONGEST_LIST and all(_packs_as_it_is(tag, each) for each in value)


class _Limit(NamedTuple):
    position: int  # among a step's values
    tag: Tag


class PlantForm:
    """`inbox` holds the row of the present step, and after it the qualities and substitutes, which never change."""

    def __init__(self, interface: Interface, written: Mapping[str, Any], failures: Sequence[Write]) -> None:
        """`failures` are the writes of a step's failed sensors. They come after the others."""
        tags = [(interface.tag(name), value is None) for name, value in written.items()]
        self.row = struct.Struct(
            "<" + "".join("?" if failed else tag.type.code * tag.type.length for tag, failed in tags)
        )
        self.inbox, self.stores, self._limits = bytearray(self.row.size + 1), list[Copy](), list[_Limit]()
        self.names, self.types = [*written], [*map(type, written.values())]
        self._types_in_depth = _types_of(written.values())
        self._measured, self._failures = list[tuple[Write, slice]](), tuple(failures)
        position = origin = 0
        for tag, failed in tags:
            length = tag.type.length
            if not failed:
                write = write_to(interface, tag, ())
                self._measured.append((write, slice(position, position + length)))
                self._store(tag, interface.tag(write.tag), origin, Quality.GOOD)
                if (tag.minimum, tag.maximum) != (None, None):
                    self._limits += [_Limit(position + each, tag) for each in range(length)]
            position, origin = position + length, origin + (1 if failed else tag.type.size)
        for write in failures:
            tag = interface.tag(write.tag)
            self._store(tag, tag, self._constant(tag.type.pack(*write.values)) if write.values else None, Quality.BAD)
        has_lists = any(each in _LISTS for each in self.types)
        self.pack: Callable[..., bytes] = self._checked_pack if has_lists or self._limits else self.row.pack

    @classmethod
    def fits(cls, interface: Interface, written: Mapping[str, Any]) -> bool:
        """Text, times and commands do not. They take the way of any client's write, and so does every mistake."""
        return all(_is_plain(interface, name, value) for name, value in written.items())

    def _constant(self, data: bytes) -> int:
        self.inbox += data
        return len(self.inbox) - len(data)

    def _store(self, part: Tag, whole: Tag, origin: int | None, quality: Quality) -> None:
        """As `Machine.apply` does."""
        if origin is not None:
            self.stores.append(Copy(part.offset, origin, part.type.size))
            if whole.written_flag is not None:
                self.stores.append(Copy(whole.written_flag, self._constant(b"\1"), 1))
        if part.quality_offset is not None:
            length = part.type.length
            self.stores.append(Copy(part.quality_offset, self._constant(quality.to_bytes() * length), length))

    def _checked_pack(self, *given: Any) -> bytes:
        if _types_of(given) != self._types_in_depth:
            raise struct.error("a list has another form")
        row = self.row.pack(*[each for value in given for each in (value if type(value) in _LISTS else (value,))])
        values = self.row.unpack(row) if self._limits else ()  # as rounded
        for position, tag in self._limits:
            if not tag.allows(values[position]):
                raise struct.error("past a limit")
        return row

    def request(self, row: bytes) -> Request:
        values = self.row.unpack(row)
        measured = (write._replace(values=values[places]) for write, places in self._measured)
        return Request((*measured, *self._failures), client=PLANT)


@dataclass(slots=True)
class PlantRows:
    """What a plant wrote in some scans that follow each other. It stands for one `Taken` event a scan."""

    form: PlantForm
    first_scan: int
    rows: list[bytes] = field(default_factory=list)

    def events(self) -> Iterator[Taken]:
        return (Taken(scan, [self.form.request(row)]) for scan, row in enumerate(self.rows, self.first_scan))
