"""Requests and replies, on pymodbus's PDU classes, with the checks that the specification asks for."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any, NamedTuple

from pymodbus.constants import ExcCodes
from pymodbus.pdu import DecodePDU, ExceptionResponse, ModbusPDU

from plc.model.program import Table

READS = {1: Table.COIL, 2: Table.DISCRETE, 3: Table.HOLDING, 4: Table.INPUT}
WRITES = {5: Table.COIL, 6: Table.HOLDING, 15: Table.COIL, 16: Table.HOLDING, 22: Table.HOLDING}
READ_AND_WRITE, IDENTIFY = 23, 43
EXCEPTION_STATUS, DIAGNOSTICS, EVENT_COUNTER, SERVER_ID = 7, 8, 11, 17
ECHOED = (5, 6, DIAGNOSTICS, 22)  # their replies can repeat the request
EXCEPTION_FLAG = 0x80
MOST_BITS_READ, MOST_BITS_WRITTEN, MOST_REGISTERS_READ, MOST_REGISTERS_WRITTEN = 2000, 1968, 125, 123
_MOST_WRITTEN_WITH_A_READ = 121
_BINARY_DIGITS = b"0" + b"1" * 255
_RTU_OVERHEAD = 3  # the unit and the CRC


class Rejected(Exception):
    """A request that gets an exception reply."""

    def __init__(self, code: int, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class Extent(NamedTuple):
    table: Table
    start: int
    length: int

    @property
    def end(self) -> int:
        return self.start + self.length

    def __str__(self) -> str:
        return f"{self.table.value} {self.start}" + (f" to {self.end - 1}" if self.length > 1 else "")


def bytes_per_address(table: Table) -> int:
    """Data is held as one byte a bit, and two bytes a register."""
    return 1 if table.is_bits else 2


@cache
def reply_heads(function: int) -> list[bytes]:
    """What a reply to a read starts with, by the size of its data."""
    return [bytes((function, size)) for size in range(256)]


def bits_as_number(data: bytes | bytearray) -> int:
    """The first is the lowest."""
    return int(data[::-1].translate(_BINARY_DIGITS), 2)


class Query(NamedTuple):
    """A well-formed request to read, to write, or to write and then read."""

    pdu: bytes
    read: Extent | None = None
    write: Extent | None = None
    data: bytes = b""
    keep: bytes = b""  # of a mask write: the bits of the register that stay

    def reply(self, data: bytes = b"") -> bytes:
        """`data` is what was read. A write is confirmed from the request, since a command reads back as 0."""
        if self.read is None:
            return self.pdu if self.pdu[0] in ECHOED else self.pdu[:5]
        if self.read.table.is_bits:
            data = bits_as_number(data).to_bytes((len(data) + 7) // 8, "little")
        return bytes((self.pdu[0], len(data))) + data


def encode(message: ModbusPDU) -> bytes:
    return bytes([message.function_code]) + message.x_encode()


def exception_reply(function: int, code: int) -> bytes:
    return encode(ExceptionResponse(function, code))


@lru_cache(maxsize=1024)  # clients poll with the same few requests
def parse(pdu: bytes) -> Query:
    function = pdu[0]
    if function not in READS and function not in WRITES and function != READ_AND_WRITE:
        raise Rejected(ExcCodes.ILLEGAL_FUNCTION, f"function code {function} is not supported")
    request = _decode(DecodePDU.pdu_table[function][0], pdu)
    if table := READS.get(function):
        most = MOST_BITS_READ if table.is_bits else MOST_REGISTERS_READ
        return Query(pdu, read=_extent(table, request.address, request.count, most))
    if function == READ_AND_WRITE:
        read = _extent(Table.HOLDING, request.read_address, request.read_count, MOST_REGISTERS_READ)
        write = _extent(Table.HOLDING, request.write_address, request.write_count, _MOST_WRITTEN_WITH_A_READ)
        return Query(pdu, read, write, _payload(pdu[10:], 2 * write.length))
    return _parse_write(pdu, request)


def _parse_write(pdu: bytes, request: Any) -> Query:
    function = pdu[0]
    if function == 15:
        write = _extent(Table.COIL, request.address, request.count, MOST_BITS_WRITTEN)
        _payload(pdu[6:], (write.length + 7) // 8)
        return Query(pdu, None, write, bytes(request.bits))
    if function == 16:
        write = _extent(Table.HOLDING, request.address, request.count, MOST_REGISTERS_WRITTEN)
        return Query(pdu, None, write, _payload(pdu[6:], 2 * write.length))
    write = Extent(WRITES[function], request.address, 1)
    if function == 22:
        return Query(pdu, None, write, (request.or_mask & ~request.and_mask).to_bytes(2), pdu[3:5])
    if function == 5 and pdu[3:] not in (b"\xff\0", b"\0\0"):
        raise Rejected(ExcCodes.ILLEGAL_VALUE, f"{write} takes FF00 or 0000, not {pdu[3:].hex().upper()}")
    return Query(pdu, None, write, bytes(request.bits) if function == 5 else pdu[3:])


def check_bare(pdu: bytes) -> None:
    """For a function whose request is its code alone."""
    if len(pdu) > 1:
        raise Rejected(ExcCodes.ILLEGAL_VALUE, f"a request with function code {pdu[0]} takes no data")


def _decode(kind: type[ModbusPDU], pdu: bytes) -> Any:
    """pymodbus knows each request's length only as that of its RTU frame."""
    request = kind()
    try:
        if kind.x_calculateRtuFrameSize(b"\0" + pdu) == len(pdu) + _RTU_OVERHEAD:
            request.x_decode(pdu[1:])
            return request
    except (IndexError, ValueError):
        pass
    raise Rejected(ExcCodes.ILLEGAL_VALUE, f"a request with function code {pdu[0]} has the wrong length or quantity")


def _extent(table: Table, start: int, length: int, most: int) -> Extent:
    if not 1 <= length <= most:
        raise Rejected(ExcCodes.ILLEGAL_VALUE, f"a quantity of {length} at {table.value} {start} is not 1 to {most}")
    return Extent(table, start, length)


def _payload(data: bytes, size: int) -> bytes:
    if len(data) != size:
        raise Rejected(ExcCodes.ILLEGAL_VALUE, f"the byte count is {len(data)}, but the quantity needs {size}")
    return data
