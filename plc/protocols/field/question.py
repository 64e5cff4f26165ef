"""A request to a device, and the ways in which it can end."""

from __future__ import annotations

from typing import NamedTuple

from plc.model.program import Device
from plc.model.values import format_duration


class LinkLost(Exception):
    """The device cannot be reached, or does not speak Modbus. The message says which."""


class NoReply(LinkLost):
    """The request ran into its timeout."""


class Unconfirmed(LinkLost):
    """The device closed its connection in place of replying, and may or may not have carried the request out."""


class Question(NamedTuple):
    device: Device
    pdu: bytes
    reply_size: int
    is_repeatable: bool = True  # whether it does no harm if it arrives twice
    is_probe: bool = False  # it is sent only to learn whether the line echoes

    def no_reply(self, remark: str = "") -> NoReply:
        return NoReply(f"no answer in {format_duration(self.device.timeout)}{remark}")


class Reply(NamedTuple):
    pdu: bytes
    seconds: float  # from the sending of the request
