"""Values on the wire. Memory and OPC UA are both little-endian, so most variants are a prefix and a slice."""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable
from dataclasses import field
from typing import NamedTuple

from asyncua import ua

from plc.core.requests import Mode
from plc.host.messages import Frame
from plc.model.datatypes import TIME, DataType, Kind
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Interface, Signal, Tag
from plc.model.program.members import SystemInterface
from plc.model.values import MILLISECOND
from plc.model.xml_values import NUMBER_CODES, BuiltIn
from plc.protocols.opcua.limits import POLL_MS
from plc.protocols.opcua.wire import (
    GOOD,
    Code,
    EncodedValue,
    Id,
    byte_string,
    int64,
    ticks_of_nanoseconds,
    uint32,
    variant,
)

Type = ua.VariantType

_SIGNED = {1: Type.SByte, 2: Type.Int16, 4: Type.Int32, 8: Type.Int64}
_UNSIGNED = {1: Type.Byte, 2: Type.UInt16, 4: Type.UInt32, 8: Type.UInt64}
_OTHERS = {Kind.BOOL: Type.Boolean, Kind.TIME: Type.Double, Kind.STRING: Type.String}
INTEGER_TYPES = (*_SIGNED.values(), *_UNSIGNED.values())
_BY_QUALITY = (GOOD, uint32(Code.Uncertain), uint32(Code.Bad), uint32(Code.Bad))
_IN_FAULT = uint32(Code.BadDeviceFailure)
_STRING_HEAD, _STRING = struct.Struct("<BI").pack, Type.String.value


class Form(NamedTuple):
    """How a tag's values go on the wire."""

    kind: ua.VariantType
    locale: str = ""  # of a LocalizedText
    has_null: bool = False  # a model's DateTime may be null, which its tag holds as the earliest time that it can


def variant_type(datatype: DataType) -> ua.VariantType:
    if datatype.is_integer:
        return (_SIGNED if datatype.is_signed else _UNSIGNED)[datatype.width]
    return _OTHERS.get(datatype.kind) or (Type.Float if datatype.width == 4 else Type.Double)


def form_of(tag: Tag, interface: Interface) -> Form:
    settings = interface.opcua
    if (binding := settings.binding(tag.name)) and binding.variant:
        return Form(Type(binding.variant), binding.locale, has_null=True)
    if not settings.is_date(tag):
        return Form(variant_type(tag.type))
    if isinstance(interface, SystemInterface):  # whose port has no model, though the member's date may come from one
        binding = interface.owner(tag.name).interface.opcua.binding(tag.name.partition(".")[2])
    return Form(Type.DateTime, has_null=bool(binding and binding.variant))


def data_type(datatype: DataType) -> int:
    return Id.Duration if datatype.kind is Kind.TIME else variant_type(datatype).value


def _prefix(datatype: DataType, kind: ua.VariantType) -> bytes:
    return bytes([kind]) if datatype.count is None else bytes([kind | 0x80]) + uint32(datatype.count)


def _number_code(kind: ua.VariantType) -> str | None:
    return NUMBER_CODES.get(BuiltIn.UInt32 if kind is Type.StatusCode else BuiltIn(kind.value))


@functools.cache
def copied_prefix(datatype: DataType, form: Form | None) -> bytes | None:
    """If a variant is no more than a prefix and the value's bytes in memory, that prefix."""
    kind = form.kind if form else variant_type(datatype)
    is_copied = datatype.kind is not Kind.TIME and kind is not Type.DateTime and _number_code(kind) == datatype.code
    return _prefix(datatype, kind) if is_copied else None


def _string_variant(raw: bytes) -> bytes:
    text = raw.partition(b"\0")[0]
    if not text.isascii():
        text = text.decode(errors="replace").encode()
    return _STRING_HEAD(_STRING, len(text)) + text


@functools.cache
def encoder(datatype: DataType, form: Form | None = None) -> Callable[[bytes], bytes]:
    """From a value's bytes in memory to its variant."""
    kind, locale, has_null = form or Form(variant_type(datatype))
    if (copied := copied_prefix(datatype, form)) is not None:
        return copied.__add__
    prefix = _prefix(datatype, kind)
    unpack = datatype.array(datatype.length).unpack
    if kind is Type.LocalizedText:
        head = b"\3" + byte_string(locale.encode()) if locale else b"\2"
        return lambda raw: prefix + b"".join(head + byte_string(text.encode()) for text in unpack(raw))
    if kind is Type.String:
        return _string_variant if datatype.count is None else lambda raw: variant(datatype.unpack(raw), kind)
    if kind is Type.DateTime:
        null = TIME.minimum if has_null else None
        return lambda raw: prefix + b"".join(int64(0 if at == null else ticks_of_nanoseconds(at)) for at in unpack(raw))
    pack = struct.Struct(f"<{datatype.length}{_number_code(kind)}").pack
    if datatype.kind is Kind.TIME and datatype.count is None:
        return lambda raw: prefix + pack(unpack(raw)[0] / MILLISECOND)
    if datatype.kind is Kind.TIME:
        return lambda raw: prefix + pack(*[time / MILLISECOND for time in unpack(raw)])
    return lambda raw: prefix + pack(*unpack(raw))


def status(quality: bytes, in_fault: bool) -> bytes:
    """An array has the status of its worst element."""
    if in_fault:
        return _IN_FAULT
    return GOOD if quality == b"\0" or not quality else _BY_QUALITY[max(quality)]


class InImage:
    """A value that the scan publishes. With `labels`, the text of its number."""

    __slots__ = ("encode", "prefix", "quality_span", "span", "text_width")

    def __init__(self, signal: Signal, labels: dict[int, str] | None = None, form: Form | None = None) -> None:
        quality = signal.quality_offset
        self.span = slice(signal.offset, signal.offset + signal.type.size)
        self.quality_span = slice(0, 0) if quality is None else slice(quality, quality + signal.type.length)
        self.text_width = signal.type.width if signal.type.kind is Kind.STRING else 0
        self.encode, self.prefix = encoder(signal.type, form), copied_prefix(signal.type, form)
        if labels is not None:
            self.prefix = None
            self.encode = lambda raw: variant(ua.LocalizedText(labels.get(signal.type.unpack(raw), "")))

    @property
    def first_byte(self) -> int:
        """Of its variants, which tells their type."""
        return self.encode(bytes(self.span.stop - self.span.start))[0]

    def read(self, frame: Frame) -> EncodedValue:
        return self.encode(frame.image[self.span]), status(frame.image[self.quality_span], frame.mode is Mode.FAULT)


@dataclass(frozen=True, slots=True)
class Computed:
    """A value that may change without a new image."""

    compute: Callable[[Frame], bytes]
    interval: float = POLL_MS  # the shortest time between its reports; with 0, it follows every image
    status: Callable[[], bytes] = field(default=lambda: GOOD, kw_only=True)

    def read(self, frame: Frame) -> EncodedValue:
        return self.compute(frame), self.status()


@dataclass(frozen=True, slots=True)
class Constant:
    variant: bytes
    status: bytes = GOOD

    def read(self, frame: Frame) -> EncodedValue:
        return self.variant, self.status


@dataclass(frozen=True, slots=True)
class OfAlarm:
    """A part of a condition. It changes with the events of its alarm, whose name is case-folded."""

    alarm: str
    reading: Callable[[], EncodedValue]

    def read(self, frame: Frame) -> EncodedValue:
        return self.reading()


Source = InImage | Computed | Constant | OfAlarm


def shortest_interval(source: Source) -> float:
    """Its MinimumSamplingInterval, in milliseconds."""
    return source.interval if isinstance(source, Computed) else 0.0
