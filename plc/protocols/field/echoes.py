"""Learns whether an RTU line gives back each request, as many two-wire adapters do, and takes those echoes out.

The reply to a single write is a copy of the request, so there an echo would pass for the reply. A copy of a read can
only be an echo. So while nothing is known of the line, a read goes before such a write: the *probe*.
"""

from __future__ import annotations

from enum import Enum, auto

from plc.core.registers.pdus import READS
from plc.protocols.field.question import Question
from plc.protocols.field.replies import take_rtu
from plc.protocols.modbus.rtu_frames import build_frame

_READ_COILS, _READ_HOLDING, _COIL_WRITES = 1, 3, (5, 15)


class _Belief(Enum):
    UNKNOWN = auto()
    ECHOES = auto()
    PLAIN = auto()
    PROBED = auto()  # nothing came back for the probe, as from a device that answers no reads
    DARK = auto()  # nor for the request after it, so the adapter itself may be off


class Echoes:
    def __init__(self) -> None:
        self._belief = _Belief.UNKNOWN
        self._frame = b""  # of the request under way, until its echo has come
        self._is_probe = False
        self._is_telling = False  # whether a copy of the request under way can only be an echo

    def probe_before(self, question: Question) -> Question | None:
        """A read of the question's first address, if one is needed."""
        if self._belief is not _Belief.UNKNOWN or not _may_be_its_own_reply(question):
            return None
        function = question.pdu[0]
        if function not in READS:
            function = _READ_COILS if function in _COIL_WRITES else _READ_HOLDING
        pdu = bytes([function]) + question.pdu[1:3] + (1).to_bytes(2)
        return Question(question.device, pdu, 3 if READS[function].is_bits else 4, is_probe=True)

    def forget(self) -> None:
        """There may be another adapter now."""
        self._belief = _Belief.UNKNOWN

    def note_sending(self, question: Question) -> None:
        self._is_probe = question.is_probe
        self._is_telling = question.is_probe or not _may_be_its_own_reply(question)
        is_awaited = self._is_telling or self._belief is _Belief.ECHOES
        self._frame = build_frame(question.device.unit, question.pdu) if is_awaited else b""

    def remove_from(self, received: bytearray) -> bool:
        """Takes out the echo and all before it, and says whether it was there."""
        if not self._frame or (at := received.find(self._frame)) < 0:
            return False
        del received[: at + len(self._frame)]
        self._frame, self._belief = b"", _Belief.ECHOES
        return True

    def note_reply(self) -> None:
        if self._is_telling and self._frame:  # no echo came, or noise has spoilt it
            self._belief = _Belief.UNKNOWN if self._belief is _Belief.ECHOES else _Belief.PLAIN
        elif self._belief is _Belief.PROBED:
            self._belief = _Belief.PLAIN
        elif self._belief is _Belief.DARK:
            self.forget()

    def note_silence(self, others_answer: bool) -> None:
        if self._is_probe:
            self._belief = _Belief.PROBED if self._frame else _Belief.ECHOES
        elif self._belief is _Belief.PROBED:
            self._belief = _Belief.DARK
        elif self._belief is _Belief.ECHOES and not (self._is_telling or others_answer):
            self.forget()  # what passed for the echo may have been the reply


def _may_be_its_own_reply(question: Question) -> bool:
    """Besides functions 5, 6 and 22, a read of 24 coils from 768 may be, and much that a lenient device is sent."""
    is_rtu = question.device.rtu or question.device.rtu_framing
    return bool(is_rtu and take_rtu(bytearray(build_frame(question.device.unit, question.pdu)), question))
