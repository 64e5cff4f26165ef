"""OPC UA's values as XML holds them (Part 6, 5.3), and the text of its simple types."""

from __future__ import annotations

import re
import struct
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_INTEGER = re.compile(r"(?:.*_)?([+-]?[0-9]{1,20})", re.DOTALL)  # an enumeration's is written `Running_2`


class BuiltIn(IntEnum):
    """The types that a variant can hold, by the ids of their data types. The last four are abstract."""

    Boolean = 1
    SByte = 2
    Byte = 3
    Int16 = 4
    UInt16 = 5
    Int32 = 6
    UInt32 = 7
    Int64 = 8
    UInt64 = 9
    Float = 10
    Double = 11
    String = 12
    DateTime = 13
    Guid = 14
    ByteString = 15
    XmlElement = 16
    NodeId = 17
    ExpandedNodeId = 18
    StatusCode = 19
    QualifiedName = 20
    LocalizedText = 21
    ExtensionObject = 22
    DataValue = 23
    Variant = 24
    DiagnosticInfo = 25
    Number = 26
    Integer = 27
    UInteger = 28
    Enumeration = 29


NUMBER_CODES = dict(zip(BuiltIn, "?bBhHiIqQfd", strict=False))  # as `struct` names them


class Xml(NamedTuple):
    tag: str
    text: str = ""
    children: tuple[Xml, ...] = ()
    namespace: str = ""

    def child(self, tag: str) -> Xml | None:
        return next((each for each in self.children if each.tag == tag), None)

    def text_at(self, *path: str) -> str:
        found: Xml | None = self
        for tag in path:
            found = found and found.child(tag)
        return found.text if found else ""

    @property
    def content(self) -> Xml | None:
        """Of an ExtensionObject: what holds its fields."""
        body = self.child("Body")
        return body.children[0] if body and body.children else None

    @property
    def is_list(self) -> bool:
        return self.tag.startswith("ListOf")

    @property
    def built_in(self) -> BuiltIn | None:
        """The type that it names as a variant's value, or as a list of them."""
        return BuiltIn.__members__.get(self.tag.removeprefix("ListOf"))


def number(text: str, kind: BuiltIn) -> bool | int | float:
    """Empty text is 0. Raises `ValueError`."""
    text = text.strip() or "0"
    value: float | None = None
    try:
        if kind is BuiltIn.Boolean:
            value = _TRUTHS.get(text.lower())
        elif kind in (BuiltIn.Float, BuiltIn.Double):
            value = float(text)
        elif whole := _INTEGER.fullmatch(text):
            value = int(whole[1])
        if value is not None:
            struct.pack(f"<{NUMBER_CODES[kind]}", value)
            return value
    except (ValueError, OverflowError, struct.error):
        pass
    raise ValueError(f"'{text}' is no {kind.name}")


def nanoseconds(text: str) -> int | None:
    """From the start of 1970, or None for the null DateTime. With no zone the time is UTC. Raises `ValueError`."""
    if not text.strip():
        return None
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f"'{text.strip()}' is no DateTime") from None
    if moment.replace(tzinfo=None) < datetime(1601, 1, 2):
        return None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(microseconds=1) * 1000
