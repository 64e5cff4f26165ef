"""One port's counters and its listen-only mode, which functions 8 and 11 read and change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from enum import IntEnum

from pymodbus.constants import ExcCodes

from plc.core.registers import pdus
from plc.core.registers.pdus import Rejected
from plc.protocols.modbus.quick_reads import Tally
from plc.protocols.modbus.service import LineEvent, NoReply, Reply

_NEGATIVE_ACKNOWLEDGE = 7
_NO_DATA, _CLEAR_THE_LOG = b"\0\0", b"\xff\0"


class SubFunction(IntEnum):
    RETURN_QUERY_DATA = 0
    RESTART = 1
    DIAGNOSTIC_REGISTER = 2
    LISTEN_ONLY = 4
    CLEAR_COUNTERS = 10
    BUS_MESSAGES = 11
    BUS_ERRORS = 12
    EXCEPTIONS = 13
    SERVER_MESSAGES = 14
    NO_RESPONSES = 15
    NEGATIVE_ACKNOWLEDGEMENTS = 16
    BUSY = 17
    OVERRUNS = 18
    CLEAR_OVERRUNS = 20


_CHANGING = (SubFunction.RESTART, SubFunction.LISTEN_ONLY, SubFunction.CLEAR_COUNTERS, SubFunction.CLEAR_OVERRUNS)
_RESTART, _CLEAR = (bytes([pdus.DIAGNOSTICS, 0, each]) for each in (SubFunction.RESTART, SubFunction.CLEAR_COUNTERS))
# Reading the event counter does not raise it, and clearing it leaves it at 0.
_NOT_COUNTED = (bytes([pdus.EVENT_COUNTER]), _RESTART, _CLEAR)


class Diagnostics:
    """The serial line has one, and all TCP connections share another."""

    def __init__(self, serial_port: str | None, log: Callable[[str], None]) -> None:
        self._serial_port, self._log = serial_port, log
        self.listens_only = False
        self.quick = Tally()  # each is an own message and a completed one
        self._clear()

    def _clear(self) -> None:
        self.quick.reads = 0
        self.own_messages = 0  # for this unit, or for all units
        self.events: Counter[LineEvent] = Counter()
        self._completed = 0
        self._exceptions: Counter[int] = Counter()  # by their code

    def count_outcome(self, request: bytes, reply: Reply) -> None:
        if not isinstance(reply, bytes):
            self.events[LineEvent.NO_REPLY] += 1
        elif reply[0] & pdus.EXCEPTION_FLAG:
            self._exceptions[reply[1]] += 1
        elif not request.startswith(_NOT_COUNTED):
            self._completed += 1

    def event_counter(self, pdu: bytes) -> bytes:
        """The reply to function 11. Its status is never busy, since requests are answered in order."""
        pdus.check_bare(pdu)
        return pdu + _NO_DATA + _word(self._completed + self.quick.reads)

    def overhear(self, pdu: bytes) -> None:
        """Takes a request in listen-only mode, which only a restart ends."""
        self.events[LineEvent.NO_REPLY] += 1
        if pdu in (_RESTART + _NO_DATA, _RESTART + _CLEAR_THE_LOG):
            self.listens_only = False
            self._clear()
            self._log(f"Modbus on {self._serial_port} answers again")

    def answer(self, pdu: bytes, status: int, is_read_only: bool) -> Reply:
        """Carries out function 8. `status` is the diagnostic register."""
        asked = self._checked(pdu, is_read_only)
        match asked:
            case SubFunction.RETURN_QUERY_DATA:
                pass
            case SubFunction.RESTART | SubFunction.CLEAR_COUNTERS:
                self._clear()
            case SubFunction.CLEAR_OVERRUNS:
                self.events[LineEvent.OVERRUN] = 0
            case SubFunction.LISTEN_ONLY:
                self.listens_only = True
                self._log(f"warning: Modbus on {self._serial_port} now only listens, until function 8/1 restarts it")
                return NoReply.SILENCE
            case SubFunction.DIAGNOSTIC_REGISTER:
                return pdu[:3] + _word(status)
            case _:
                return pdu[:3] + _word(self._counters()[asked])
        return pdu

    def _checked(self, pdu: bytes, is_read_only: bool) -> SubFunction:
        if len(pdu) < len(_RESTART):
            raise Rejected(ExcCodes.ILLEGAL_VALUE, "a request with function code 8 has no sub-function")
        number, data = int.from_bytes(pdu[1:3]), pdu[3:]
        name = f"function code 8/{number}"
        try:
            asked = SubFunction(number)
        except ValueError:
            raise Rejected(ExcCodes.ILLEGAL_FUNCTION, f"{name} is not supported") from None
        if asked is SubFunction.LISTEN_ONLY and not self._serial_port:  # one client would silence all the others
            raise Rejected(ExcCodes.ILLEGAL_FUNCTION, f"{name}, listen-only mode, is for a serial line")
        if asked in _CHANGING and is_read_only:
            raise Rejected(ExcCodes.ILLEGAL_FUNCTION, f"{name} changes the server: Modbus is read-only here")
        allowed = (_NO_DATA, _CLEAR_THE_LOG) if asked is SubFunction.RESTART else (_NO_DATA,)
        if asked is not SubFunction.RETURN_QUERY_DATA and data not in allowed:
            takes = " or ".join(each.hex().upper() for each in allowed)
            raise Rejected(ExcCodes.ILLEGAL_VALUE, f"{name} takes {takes}, not {data.hex().upper() or 'nothing'}")
        return asked

    def _counters(self) -> dict[SubFunction, int]:
        own_messages = self.own_messages + self.quick.reads
        return {
            SubFunction.BUS_MESSAGES: own_messages + self.events[LineEvent.OTHER_MESSAGE],
            SubFunction.BUS_ERRORS: self.events[LineEvent.DAMAGED_MESSAGE],
            SubFunction.EXCEPTIONS: self._exceptions.total(),
            SubFunction.SERVER_MESSAGES: own_messages,
            SubFunction.NO_RESPONSES: self.events[LineEvent.NO_REPLY],
            SubFunction.NEGATIVE_ACKNOWLEDGEMENTS: self._exceptions[_NEGATIVE_ACKNOWLEDGE],
            SubFunction.BUSY: self._exceptions[ExcCodes.DEVICE_BUSY],
            SubFunction.OVERRUNS: self.events[LineEvent.OVERRUN],
        }


def _word(count: int) -> bytes:
    return (count & 0xFFFF).to_bytes(2)
