"""A project that runs a file or a folder of IEC programs, and gives its variables settings."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from plc.frontend.iec.codes import NO_ADDRESS
from plc.frontend.iec.compiler import Wrapping, compile_file
from plc.frontend.wrapper_alarms import WrapperAlarms
from plc.frontend.yaml import fields
from plc.frontend.yaml.addresses import check_addresses
from plc.frontend.yaml.alarm_settings import too_many_alarms
from plc.frontend.yaml.device_signals import DeviceSignals
from plc.frontend.yaml.model import ProjectSpec
from plc.frontend.yaml.nodes import as_list
from plc.frontend.yaml.opcua import put_structure_in_folder
from plc.frontend.yaml.reader import find_program
from plc.frontend.yaml.simulations import simulate_inputs
from plc.frontend.yaml.tags import TAG_KEYS, AddressBook
from plc.ir.alarm_table import room_in_image
from plc.ir.assembly import Assembly
from plc.library.dialects import DIALECTS, Dialect
from plc.model.diagnostics import ProjectError, did_you_mean
from plc.model.program import Header, Role, Table, Tag
from plc.model.program.alarms import MAX_ALARMS
from plc.model.program.located import LocatedMap
from plc.model.report import Mistake, Report, Skip
from plc.model.sources import Sources

if TYPE_CHECKING:
    from plc.frontend.yaml.model_tags import ModelTags


class Wrapper:
    def __init__(self, sources: Sources, project: ProjectSpec, book: AddressBook, report: Report) -> None:
        self._sources, self._book, self._report = sources, book, report
        self._root, self._top = project.settings, project.top
        self._written = self._top.inputs | self._top.outputs
        self._device_signals, self._libraries = DeviceSignals(book), tuple(project.libraries)

    def wrap(
        self, dialect: Dialect | None, corrected: bool, cycle: int | None, retain: bool, model: ModelTags | None
    ) -> Assembly:
        """What can be checked without the program is checked first, so that no error in the program hides it."""
        self._check_keys()
        polled = frozenset(key for key, (_, each) in self._top.inputs.items() if each.get("field") or each.get("from"))
        reserved = self._device_signals.size + room_in_image(len(self._top.alarms))
        assembly = self._compile(
            dialect, corrected, Wrapping(polled, cycle, retain, reserved, libraries=self._libraries)
        )
        self._device_signals.place(assembly, Header.SIZE)
        self._device_signals.publish(assembly)
        if model:
            model.add_inputs(assembly, retain)
        alarms = WrapperAlarms(assembly, self._top, self._book, Header.SIZE + self._device_signals.size)
        self._describe_tags(assembly, alarms)
        # The compiler gives a quality only to what a polled input or a failed operation can reach, and to structures.
        for signal in assembly.signals.values() if polled else ():
            assembly.polled_qualities.add(signal)
        simulate_inputs(assembly, self._top.inputs, self._sources, self._book.parameters, self._report)
        return assembly

    def _check_keys(self) -> None:
        root, report = self._root, self._report
        for key in ("blocks", "macros", "commands", "include"):
            if root.get(key):
                message = f"a project with 'program' has no '{key}'"
                report.add("E201", message, root.entries[key][0], "Remove one of them.")
        if len(self._top.alarms) > MAX_ALARMS:
            raise too_many_alarms(root.entries["alarms"][0])
        for folded, (_, settings) in self._written.items():
            own = () if folded in self._top.outputs else ("simulate", "from")
            fields.check_keys(settings, (*TAG_KEYS, "safe", *own), report)
            check_addresses(settings, report)

    def _compile(self, dialect: Dialect | None, corrected: bool, wrapping: Wrapping) -> Assembly:
        root, report, errors = self._root, self._report, self._report.errors
        with report:
            if dialect is None and root.get("dialect"):
                dialect = DIALECTS[fields.read_choice(root, "dialect", tuple(DIALECTS))]
        name = find_program(self._sources, root.need("program", ""))
        if (listed := root.get("libraries")) and len(as_list(listed)) > len(self._libraries):
            raise Skip  # all that the missing one holds would be unknown
        if report.errors > errors:  # another dialect could find errors that are none
            raise Skip
        try:
            return compile_file(self._sources, name, dialect, corrected, wrapping)
        except ProjectError as error:
            raise ProjectError([*report.problems, *error.problems]) from None

    def _describe_tags(self, assembly: Assembly, alarms: WrapperAlarms) -> None:
        tags = {tag.name.casefold(): tag for tag in assembly.tags}
        memory_bits = []
        for folded, tag in tags.items():
            own = self._written.get(folded)
            with self._report:
                if tag.modbus and not (own and own[1].get("modbus")):
                    if tag.modbus.table is Table.COIL and tag.modbus.start >= LocatedMap().start("MX"):
                        memory_bits.append(tag)
                    else:
                        self._book.claim_located(tag, tag.modbus, self._root)
        alarms.add()  # here, since a variable may read an alarm's signal
        for folded, (label, settings) in self._written.items():
            with self._report:
                if folded in tags:
                    is_output = folded in self._top.outputs
                    plain = replace(assembly.tag(folded), is_output=is_output, is_computed=is_output, block="")
                    plain = replace(plain, role=Role.INPUT) if plain.writable and not is_output else plain
                    assembly.revise(
                        self._device_signals.connect(self._book.describe(plain, settings), settings, assembly)
                    )
                elif not put_structure_in_folder(assembly, folded, settings, self._report):
                    if (array := tags.get(folded.rpartition("[")[0])) and array.type.count:
                        message = f"an element of the array '{array.name}' has no settings of its own"
                        raise Mistake("E301", message, label, "Give them to the whole array.")
                    hint = did_you_mean(label.text, (tag.name for tag in assembly.tags), "'plc tags' lists them.")
                    raise Mistake("E301", f"the program has no variable '{label.text}'", label, hint)
        self._give_way(assembly, memory_bits)

    def _give_way(self, assembly: Assembly, memory_bits: list[Tag]) -> None:
        """Memory bits had no address in the first release, so a project of that time may use their coils itself."""
        for tag in memory_bits:
            if tag.modbus and (owner := self._book.owner_within(tag.modbus, tag.type.length)):
                message = f"'{tag.name}' has no Modbus address: {owner} has its {tag.modbus}"
                self._report.add(NO_ADDRESS, message, self._root.need("program", ""), "Move one of them.")
                assembly.revise(replace(assembly.tag(tag.name), modbus=None))
