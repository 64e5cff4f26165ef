"""The tags `NAME.online` and `NAME.write_failed` of each field device."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from plc import ir
from plc.frontend.yaml.nodes import Mapping as Settings
from plc.frontend.yaml.nodes import Node, as_scalar
from plc.frontend.yaml.tags import AddressBook
from plc.ir.assembly import SPACING, Assembly
from plc.library.blocks import QUALITY
from plc.model.datatypes import BOOL
from plc.model.diagnostics import did_you_mean
from plc.model.program import Device, Role, Tag
from plc.model.program.devices import DEVICE_SIGNALS
from plc.model.report import Mistake


def signal_names(devices: Iterable[Device]) -> dict[str, str]:
    """Each name as written, by its case-folded form."""
    names = (f"{device.name}.{signal}" for device in devices for signal in DEVICE_SIGNALS)
    return {name.casefold(): name for name in names}


class DeviceSignals:
    """They need their places among the tags before the program is laid out. They get their names afterwards, since
    a name that the program has used keeps its meaning."""

    def __init__(self, book: AddressBook) -> None:
        self._book = book
        self.size = 2 * SPACING * len(signal_names(book.devices.values()))  # for a value and a quality each
        self.tags: dict[str, Tag] = {}  # by case-folded name

    def place(self, assembly: Assembly, start: int) -> None:
        """In `size` bytes that have been reserved."""
        for number, (folded, name) in enumerate(signal_names(self._book.devices.values()).items()):
            offset, doc = start + 2 * SPACING * number, DEVICE_SIGNALS[name.rpartition(".")[2]]
            tag = Tag(
                name, BOOL, offset, offset + SPACING, writable=True, doc=doc, is_device_signal=True, role=Role.INPUT
            )
            self.tags[folded] = tag
            assembly.polled_qualities.add(tag)

    def publish(self, assembly: Assembly) -> None:
        self.tags = {folded: tag for folded, tag in self.tags.items() if folded not in assembly.signals}
        # First, since state goes by the first name of a place, and a macro's pin may be another name for one of these.
        assembly.signals = {**self.tags, **assembly.signals}
        for tag in self.tags.values():
            assembly.add(tag)
        for folded, device in self._book.devices.items():
            signals = tuple(signal for signal in DEVICE_SIGNALS if f"{folded}.{signal}" in self.tags)
            self._book.devices[folded] = replace(device, signals=signals)

    def require(self, readers: Mapping[str, Node]) -> None:
        """Once they are published, for the names that the logic reads, each with a place where it does."""
        for name, where in readers.items():
            if name.casefold() not in self.tags:
                message = f"'{name}' is both a device's signal and a name in the program"
                raise Mistake("E207", message, where, "Rename the device.")

    def connect(self, tag: Tag, settings: Settings, assembly: Assembly) -> Tag:
        """For a tag that the wrapper of an IEC program describes."""
        for key in ("field", "simulate", "safe", "from") if tag.is_device_signal else ():
            if node := settings.get(key):
                message = f"'{tag.name}' is a device's signal, and takes no '{key}'"
                raise Mistake("E201", message, node, f"Give a variable 'from: {tag.name}'.")
        source = None if tag.is_output else settings.get("from")
        return self._feed(tag, source, assembly) if source else tag

    def _feed(self, variable: Tag, node: Node, assembly: Assembly) -> Tag:
        """The variable takes the signal that `node` names, at the start of each scan."""
        name, names = as_scalar(node).text.strip(), signal_names(self._book.devices.values())
        signal = assembly.signals.get(name.casefold())
        if name.casefold() in names:
            self.require({name: node})
        elif not (isinstance(signal, Tag) and signal.is_alarm_signal and not signal.writable):
            known = [*names.values(), *(tag.name for tag in assembly.tags if tag.is_alarm_signal)]
            hint = did_you_mean(name, known, "Around a program, 'from' takes a name such as 'rack.online'.")
            raise Mistake(
                "E301", f"no device{' or alarm' * (len(known) > len(names))} has a signal '{name}'", node, hint
            )
        assert signal
        if variable.type != BOOL or not variable.writable:
            raise Mistake("E304", f"'{variable.name}' cannot take '{name}'", node, "Declare a BOOL variable for it.")
        if variable.field:
            raise Mistake("E201", f"'{variable.name}' has both 'from' and 'field'", node, "Remove one of them.")
        copies: list[ir.Statement] = [ir.Store(ir.Load(BOOL, variable.offset), ir.Load(BOOL, signal.offset))]
        if variable.quality_offset is not None and signal.quality_offset is not None:
            copies.append(ir.Store(ir.Load(QUALITY, variable.quality_offset), ir.Load(QUALITY, signal.quality_offset)))
        assembly.body[:0] = copies
        return replace(variable, writable=False, role=Role.COMPUTED)
