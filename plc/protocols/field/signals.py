"""A device's `online` and `write_failed`, on their way to the scan."""

from __future__ import annotations

from collections.abc import Callable

from plc.core.field_inputs import signal_writes
from plc.core.requests import Write
from plc.host.messages import Frame
from plc.model.program import Device, Interface


class Signals:
    def __init__(self, on_news: Callable[[], None]) -> None:
        self._on_news = on_news
        self._online: bool | None = None
        self.write_failed: bool | None = None
        self._sent: tuple[Write, ...] = ()

    def set(self, online: bool | None, write_failed: bool | None) -> None:
        if (online, write_failed) != (self._online, self.write_failed):
            self._online, self.write_failed = online, write_failed
            self._on_news()

    def unseen(self, device: Device, interface: Interface, frame: Frame) -> tuple[Write, ...]:
        """By the same rule as `Inputs.unseen_readings`."""
        before, self._sent = self._sent, signal_writes(device, self._online, self.write_failed)
        return tuple(
            write for write in self._sent if (before and write not in before) or not _shows(frame, interface, write)
        )


def _shows(frame: Frame, interface: Interface, write: Write) -> bool:
    tag = interface.tag(write.tag)
    return tag.name in frame.forced or (tag.read(frame.image), tag.quality(frame.image)) == (
        *write.values,
        write.quality,
    )
