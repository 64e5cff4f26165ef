"""Takes the reply to one request out of the bytes that a TCP connection has delivered.

Each function gives the reply's PDU and removes all up to its end, or gives None while no whole reply is there.
"""

from __future__ import annotations

from pymodbus.framer import FramerRTU

from plc.core.registers.pdus import EXCEPTION_FLAG, READS
from plc.protocols.field.question import LinkLost, Question
from plc.protocols.modbus.tcp import LENGTHS, MBAP

_EXCEPTION_SIZE = 2
_MOST_TRAILING = 16  # bytes between a lenient device's data and its CRC


def take_framed(received: bytearray, transaction: int) -> bytes | None:
    """From a connection that has nothing but well-formed frames. Those of other transactions are dropped."""
    while len(received) >= MBAP.size:
        its_transaction, protocol, length, _ = MBAP.unpack_from(received)
        if protocol or length not in LENGTHS:
            raise LinkLost("its reply is not Modbus TCP")
        if len(received) < (end := MBAP.size + length - 1):
            break
        pdu = bytes(received[MBAP.size : end])
        del received[:end]
        if its_transaction == transaction:
            return pdu
    return None


def take_among_strays(
    received: bytearray, question: Question, transaction: int | None, unit: int | None
) -> bytes | None:
    """Looks at every position for a header and a PDU that fit. None stands for any transaction, or any unit."""
    for start in range(len(received) - MBAP.size):
        its_transaction, protocol, length, its_unit = MBAP.unpack_from(received, start)
        if protocol or length not in LENGTHS or transaction not in (None, its_transaction):
            continue
        at = start + MBAP.size
        if unit in (None, its_unit) and (size := _size_at(received, at, question)):
            # A lenient device's length may or may not count its trailing bytes.
            end = at + (size if question.device.lenient else length - 1)
            return _take(received, at, end) if end <= len(received) else None
    return None


def take_rtu(received: bytearray, question: Question) -> bytes | None:
    """TCP keeps no silences, so a frame is known by its unit, its beginning and its CRC."""
    extras = range(_MOST_TRAILING + 1 if question.device.lenient else 1)
    for start, unit in enumerate(received):
        if unit == question.device.unit and (size := _size_at(received, start + 1, question)):
            for end in (start + 1 + size + extra for extra in extras):
                crc = received[end : end + 2]
                if len(crc) == 2 and FramerRTU.check_CRC(bytes(received[start:end]), int.from_bytes(crc)):
                    return _take(received, start + 1, end + 2)[:size]
    return None


def has_byte_count(reply: bytes | bytearray, question: Question) -> bool:
    """Of the reply to a read. A lenient device may count a byte of padding."""
    return 0 <= reply[1] - (question.reply_size - 2) <= question.device.lenient


def _size_at(received: bytearray, start: int, question: Question) -> int:
    """Of the PDU that begins there, or 0 if it does not begin as an answer to the question does."""
    head, function = received[start : start + 3], question.pdu[0]
    if len(head) >= _EXCEPTION_SIZE and head[0] == function | EXCEPTION_FLAG:
        return _EXCEPTION_SIZE
    if len(head) < 3 or head[0] != function:
        return 0
    fits = has_byte_count(head, question) if function in READS else head == question.pdu[:3]
    return question.reply_size if fits else 0


def _take(received: bytearray, start: int, end: int) -> bytes:
    taken = bytes(received[start:end])
    del received[:end]
    return taken
