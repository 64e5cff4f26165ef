"""A program of a recording, and the meaning of what the recording says about its signals."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from plc.core.engine import Engine
from plc.core.json_forms import from_stored
from plc.core.layout import Layout
from plc.core.migrations import current_revision
from plc.core.recording.file import Event, project_from_json, revision_of, state_from_json
from plc.core.requests import Force
from plc.core.state import StoredState, restore
from plc.frontend import loader
from plc.ir.assembly import Build
from plc.model.datatypes import Buffer, Quality
from plc.model.diagnostics import PlcError, printable
from plc.model.folders import ENTRY_NAMES
from plc.model.program import UnknownSignal
from plc.model.program.program import LabelledWire


class RecordedProgram:
    """`event` is the header itself, or a `load`. An `edited` program stands in for the one that the event holds."""

    def __init__(self, header: Event, event: Event, edited: Engine | None = None) -> None:
        self.format, self.revision, self.event = header["format"], revision_of(header), event
        self.engine = edited or Engine(self._build(event.get("name") or header.get("name")))
        self.program = self.engine.program

    def _build(self, recorded_name: object) -> Build:
        """The one place where a recording's project is compiled."""
        sources, parameters, dialect = project_from_json(self.event["project"])
        sources.counts_characters = self.event.get("counts_characters") is True
        built = loader.build(sources, parameters, dialect, corrected=self.format > 1)
        interface = built.program.interface
        # A project with no `name` was called after its folder, which is not among the recorded files.
        if recorded_name and sources.entry in ENTRY_NAMES and interface.name == sources.entry.partition(".")[0]:
            built.program.interface = replace(interface, name=printable(str(recorded_name)))
        signals = built.program.signals
        if self.revision == 0:  # an online change kept the numbers of these, where it now keeps their labels
            signals |= {name: replace(each, labels=()) for name, each in signals.items() if type(each) is LabelledWire}
        return built

    @cached_property
    def layout(self) -> Layout:
        """As the release that made the recording had it."""
        return Layout(self.program, self.revision)

    def restore(self, event: Event, memory: bytearray) -> None:
        """Puts the state of the header or of a `restore` in memory."""
        values = state_from_json(event["state"])
        if values and self.revision > current_revision():
            raise PlcError("the recording holds the blocks' state as a later kvint-plc stores it, and needs that one")
        restore(StoredState(self.revision, values), self.program, memory)
        if event.get("event") == "restore":
            self._restore_qualities(event["qualities"], memory)

    def _restore_qualities(self, qualities: dict[str, str], memory: bytearray) -> None:
        """Format 1 lists those of all inputs and no others. Format 2 lists all that are not good."""
        for signal in self.program.signals.values() if self.format > 1 else ():
            if (offset := signal.quality_offset) is not None:
                memory[offset : offset + signal.type.length] = bytes(signal.type.length)
        for name, text in qualities.items():
            found, data = self.program.signals.get((self._name_today(name) or "").casefold()), bytes.fromhex(text)
            if found and found.quality_offset is not None and len(data) == found.type.length:
                memory[found.quality_offset : found.quality_offset + len(data)] = data

    def force(self, event: Event) -> Force:
        name = self._name_today(event["signal"])
        if name is None:
            raise UnknownSignal(f"the recording forces '{event['signal']}', which this release stores in another way")
        quality = None if event["quality"] is None else Quality(event["quality"])
        return Force(self.program.signal(name), from_stored(event["value"]), quality)

    def _name_today(self, name: str) -> str | None:
        return self.layout.name_today(name) if self.revision < current_revision() else name

    def finish_change(self, earlier: RecordedProgram, earlier_memory: Buffer, memory: bytearray) -> None:
        """Follows the carrying over of an online change, for the instances that became another kind of block.

        A TP that became a TON kept its `_start` at the time, even if only one of the two has that field today.
        """
        before, after = earlier.program.instances, self.program.instances
        changed = tuple(f"{path}." for path in before.keys() | after.keys() if before.get(path) != after.get(path))
        if changed and self.revision < current_revision():
            state = earlier.layout.capture(earlier_memory)
            kept = {name: value for name, value in state.items() if name.startswith((*changed, "$"))}
            restore(StoredState(self.revision, kept), self.program, memory)
