"""Tells an adapter's echo from a frame that someone else has sent.

Some two-wire adapters receive what they send. The reply to a single write is a copy of the request, so were its echo
taken for a request, it would be answered and echoed again, and the presses would never end. Were a repeated request
taken for an echo, it would get no reply. The bytes cannot tell the two apart, so the time of the copy decides, together
with what became of earlier frames. In doubt a prompt copy is an echo, since a master notices a missing reply.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from plc.model.lazy_dataclasses import dataclass

_PROMPT_SECONDS = 0.04  # how long a USB adapter may hold an echo back
_LATEST_SECONDS = 1.0  # how long an echo is awaited while a proof is fresh, in case the computer is busy
_FRESH_SECONDS = 10.0
_MISSES = 3  # in a row, so that one lost echo does not open the way to an endless press


@dataclass(slots=True)
class _Sent:
    frame: bytes
    is_ambiguous: bool
    began: float
    ended: float = math.inf
    is_judged: bool = False


class EchoFilter:
    """Times are in seconds, on any one clock. `note` is given each change of belief, as words for the log."""

    def __init__(self, begins_in_doubt: bool, note: Callable[[str], None]) -> None:
        self._note = note
        self._echoes: bool | None = None if begins_in_doubt else False
        self._noted = ""
        self._sent: _Sent | None = None
        self._misses = 0
        self._delay = 0.0  # of the last proven echo
        self._proven_at = -math.inf

    def begin_sending(self, frame: bytes, is_ambiguous: bool, now: float) -> None:
        """A frame is ambiguous if the other side might send the same bytes."""
        self._sent = _Sent(frame, is_ambiguous, now)

    def end_sending(self, when: float) -> None:
        if self._sent:
            self._sent.ended = when

    def hear_damage(self) -> None:
        """It may have been the echo, whose absence then proves nothing."""
        if self._sent:
            self._sent.is_judged = True

    def is_echo(self, frame: bytes, arrived: float) -> bool:
        if not (sent := self._sent) or arrived < sent.began:
            return False
        if frame != sent.frame:
            self._miss(sent, is_enough=self._echoes is None)
            return False
        self._sent, delay = None, max(arrived - sent.ended, 0)
        if not sent.is_ambiguous and delay <= _LATEST_SECONDS:
            self._delay, self._proven_at, self._misses = delay, arrived, 0
            self._believe(True)
            return True
        if delay > self._patience(arrived):
            self._miss(sent, is_enough=False)  # a busy computer may have seen the echo late
            return False
        if self._echoes is False:
            return False
        self._misses = 0
        if self._echoes is None:
            self._say("may echo: a prompt copy of a reply was ignored, and the reply to a read will settle it")
        return True

    def _patience(self, now: float) -> float:
        if self._echoes and now - self._proven_at <= _FRESH_SECONDS:
            return _LATEST_SECONDS
        return _PROMPT_SECONDS + self._delay

    def _miss(self, sent: _Sent, is_enough: bool) -> None:
        if sent.is_judged:
            return
        sent.is_judged = True
        self._misses += 1
        if is_enough or self._misses >= _MISSES:
            self._delay = 0.0
            self._believe(False)

    def _believe(self, echoes: bool) -> None:
        self._echoes = echoes
        self._say("echoes what is sent, and the echoes are ignored" if echoes else "does not echo what is sent")

    def _say(self, words: str) -> None:
        if words != self._noted:
            self._noted = words
            self._note(words)
