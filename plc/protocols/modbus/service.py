"""What the TCP and RTU servers need from the thing that they serve."""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from enum import Enum, auto

from plc.core.registers import pdus
from plc.protocols.modbus.quick_reads import QuickReads

BROADCAST = 0  # the unit, in an RTU frame


class NoReply(Enum):
    SILENCE = auto()
    HANG_UP = auto()


class LineEvent(Enum):
    """What a server sees on its line, besides the requests that it passes on."""

    OTHER_MESSAGE = auto()  # a sound frame that is not a request for us
    DAMAGED_MESSAGE = auto()
    OVERRUN = auto()  # a request came faster than it could be taken
    NO_REPLY = auto()  # a reply was not sent


Reply = bytes | NoReply  # the bytes are a PDU
Answer = Reply | asyncio.Future[Reply]


class Service(ABC):
    @abstractmethod
    def serves(self, unit: int) -> bool:
        """Whether a frame on a shared serial line is for us."""

    @abstractmethod
    def answer(self, unit: int, pdu: bytes, client: str) -> Answer:
        """A request that must wait is under way by the time its future is returned."""

    def short_cut(self) -> QuickReads | None:
        """For the sound reads of TCP clients, if it has one."""
        return None

    @abstractmethod
    def log(self, text: str) -> None: ...

    def takes_rtu(self, unit: int, pdu: bytes) -> bool:
        """Whether an RTU frame is a request to carry out. Of broadcasts, only writes are."""
        return pdu[0] in pdus.WRITES if unit == BROADCAST else self.serves(unit) and pdu[0] < pdus.EXCEPTION_FLAG

    def can_overlap(self, pdu: bytes) -> bool:
        """Whether it may begin while earlier requests of its kind are unanswered, and still take effect in order."""
        return False

    def note_refusal(self, client: str, reason: str) -> None:
        self.log(f"refused {client}: {reason}")

    def count(self, event: LineEvent) -> None:  # noqa: B027
        """For a service that has diagnostic counters."""

    def note_client(self, owner: object, description: str | None) -> None:  # noqa: B027
        """With no description, the client has left."""
