"""What the field process tells about each device, for the status page and the metrics."""

from __future__ import annotations

from dataclasses import field
from typing import NamedTuple

from plc.model.lazy_dataclasses import dataclass

_ERROR_KINDS = ("timeout", "link", "refused_read", "refused_write", "dropped_write")


@dataclass(slots=True)
class Counts:
    """Since the field process started."""

    requests: int = 0
    replies: int = 0
    latency: float | None = None  # of the last reply, in seconds like the next two
    worst_latency: float = 0.0
    total_latency: float = 0.0
    errors: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_ERROR_KINDS, 0))

    def note_reply(self, seconds: float) -> None:
        self.replies += 1
        self.latency, self.worst_latency = seconds, max(self.worst_latency, seconds)
        self.total_latency += seconds


class DeviceReport(NamedTuple):
    name: str
    address: str
    unit: int
    online: bool | None  # None is "not known", as for the next
    write_failed: bool | None
    problem: str  # why the link is lost
    last_failed_write: str
    counts: Counts
