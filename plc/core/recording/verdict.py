"""Compares a replay with the recorded checksums, and keeps count of what has and has not been verified."""

from __future__ import annotations

from plc.core.migrations import current_revision
from plc.core.recording.checksums import MemoryChecksum, PublishedChecksum
from plc.core.recording.file import Event
from plc.core.recording.recorded_program import RecordedProgram
from plc.model.diagnostics import PlcError
from plc.model.program import Signal


class Mismatch(PlcError):
    """The replay did not give what was recorded."""


class Verdict:
    def __init__(self) -> None:
        self.matched = 0  # checksum events of which something was compared, and all of that was equal
        self.published = self.memory = 0  # how many of them covered each
        self.skipped = 0  # checksum events of which nothing could be compared
        self._reasons: dict[str, None] = {}  # why memory was not compared, in order
        self._checked_to = self._abandoned = 0

    def follow(self, recorded: RecordedProgram) -> None:
        """The checksums from here on are those of this program."""
        self._recorded, self._memory_checksum = recorded, MemoryChecksum(recorded.layout)
        tags = _published_tags(recorded) if recorded.format > 1 else []
        self._published_checksum = PublishedChecksum(tags) if tags else None

    def restored(self, scan_before: int, scan_after: int) -> None:
        """A snapshot wipes out the effect of the scans before it, so no later checksum speaks for them."""
        self._abandoned += scan_before - self._checked_to
        self._checked_to = scan_after

    def check(self, event: Event, scan: int, memory: bytearray) -> None:
        """Raises `Mismatch`."""
        if event["scan"] != scan:
            raise self._mismatch(event, f"it comes when scan {scan} has run")
        if self._published_checksum and self._published_checksum(memory) != event["published"]:
            raise self._mismatch(event, "a published value or its quality differs")
        reasons = self._compare_memory(event, memory)
        self._reasons |= dict.fromkeys(reasons)
        self.published += self._published_checksum is not None
        self.memory += not reasons
        if reasons and not self._published_checksum:
            self.skipped += 1
        else:
            self.matched, self._checked_to = self.matched + 1, scan

    def _compare_memory(self, event: Event, memory: bytearray) -> list[str]:
        """Gives the reasons why it cannot, if there are any."""
        recorded, layout = self._recorded, self._recorded.layout
        if recorded.revision > current_revision():
            return ["a later kvint-plc made the recording"]
        if recorded.format > 1 and recorded.event["layout"] != layout.fingerprint:
            return layout.losses or ["the release that made the recording stored other signals for this program"]
        if self._memory_checksum(memory) == event["memory" if recorded.format > 1 else "value"]:
            return []
        if recorded.format == 1 and layout.losses:  # it has no fingerprint to tell a lost field from a wrong value
            return layout.losses
        what = "the published values are equal, and another signal differs"
        raise self._mismatch(event, what if self._published_checksum else "a signal or a block's state differs")

    def _mismatch(self, event: Event, what: str) -> Mismatch:
        return Mismatch(f"the checksum after scan {event['scan']} does not match ({self.matched} did before): {what}")

    def findings(self, last_scan: int) -> list[str]:
        """A line for each thing that was verified, and for each that was not."""
        total, lines = self.matched + self.skipped, []
        if self.published:
            lines.append(f"verified: the published values and their quality, at {self.published} of {total} checksums")
        if self.memory:
            lines.append(f"verified: the values of all signals and block state, at {self.memory} of {total} checksums")
        if self._recorded.format == 1 and self.matched:
            lines.append("not verified: quality, which a recording of format 1 does not check")
        if self._reasons:
            lines.append(f"not verified: the memory at {total - self.memory} of {total} checksums, {self._because()}")
        if self._abandoned:
            lines.append(f"not verified: {_scans(self._abandoned)} that a restored snapshot undid before any checksum")
        if last_scan > self._checked_to:
            lines.append(f"not verified: the last {_scans(last_scan - self._checked_to)}")
        return lines

    def require_verified(self) -> None:
        if self.skipped:
            raise PlcError(
                f"the recording is not verified: {self.skipped} of its checksums cannot be rebuilt, {self._because()}. "
                "Replay it with the release that made it"
            )
        if not self.matched:
            raise PlcError("the recording is not verified: it has no checksum")

    def _because(self) -> str:
        return "because " + ", and ".join(self._reasons)


def _scans(count: int) -> str:
    return "1 scan" if count == 1 else f"{count} scans"


def _published_tags(recorded: RecordedProgram) -> list[Signal]:
    """Those that the recording lists. A later release may publish more, such as a new pin of a block."""
    interface, tags = recorded.program.interface, list[Signal]()
    for name, type_name in recorded.event["published"].items():
        if not interface.has_tag(name) or str(interface.tag(name).type) != type_name:
            raise Mismatch(f"the recorded program published '{name}' as {type_name}, and this one does not")
        tags.append(interface.tag(name))
    return tags
