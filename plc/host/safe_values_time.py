"""How long the devices may take to get their safe values."""

from __future__ import annotations

from collections import Counter

from plc.model.program import Interface
from plc.model.values import SECOND

_LONGEST_SECONDS = 10.0
_SHORTEST_SECONDS = 2.0
_LONGEST_PAUSES_SECONDS = 60.0


def patience(interface: Interface) -> float:
    """In seconds: enough for each device on a line to time out on a poll under way, and then on the safe values.
    The pauses that the devices ask for are added."""
    tags = Counter(tag.field.device for tag in interface.tags if tag.field)
    timeouts, gaps, delays = Counter[str](), Counter[str](), Counter[str]()
    for device in interface.devices:
        line = "gateway" if device.gateway else device.rtu or f"device {device.name}"  # --device may join gateways
        timeouts[line] += device.timeout
        gaps[line] += device.request_gap * (tags[device.name] + 1)
        delays[line] = max(delays[line], device.connect_delay)
    silences, pauses = (2 * max(each.values(), default=0) / SECOND for each in (timeouts, gaps + delays))
    return min(max(silences + 0.5, _SHORTEST_SECONDS), _LONGEST_SECONDS) + min(pauses, _LONGEST_PAUSES_SECONDS)
