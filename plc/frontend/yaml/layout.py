"""Lays out a YAML project: its tags and selectors first, then its blocks."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from plc import ir
from plc.frontend.yaml.addresses import check_addresses, read_address
from plc.frontend.yaml.alarm_tags import AlarmTags
from plc.frontend.yaml.checked import CheckedMacro
from plc.frontend.yaml.device_signals import DeviceSignals
from plc.frontend.yaml.diagrams import check_texts, draw, feedback_lines
from plc.frontend.yaml.fields import read_flag, read_number
from plc.frontend.yaml.flatten import Flattener, Instance, Outputs
from plc.frontend.yaml.following import follow_wires, note_writes
from plc.frontend.yaml.nodes import Mapping, Scalar, Sequence
from plc.frontend.yaml.opcua import read_folder
from plc.frontend.yaml.simulations import simulate_inputs
from plc.frontend.yaml.tags import AddressBook
from plc.ir.alarm_table import room_in_image
from plc.ir.assembly import SPACING, Assembly
from plc.library.blocks import Operand, Port, find_block
from plc.model.datatypes import UINT
from plc.model.program import Address, Calendar, Role, Selector, Table, Tag
from plc.model.report import Mistake, Report
from plc.model.sources import Sources


class Tags(NamedTuple):
    instance: Instance
    outputs: Outputs
    device_signals: DeviceSignals
    alarms: AlarmTags


def lay_out_tags(top: CheckedMacro, assembly: Assembly, book: AddressBook, retain: bool, report: Report) -> Tags:
    instance = Instance(top, "", retain)
    for port in top.inputs:
        settings = top.spec.inputs[port.name.casefold()][1]
        with report:
            kept = read_flag(settings, "retain", top.parameters)
            tag = _tag(port, settings, assembly, book, writable=True, retain=retain if kept is None else kept)
            instance.inputs[port.name.casefold()] = tag
    outputs: Outputs = {}
    for port in top.outputs:
        settings = top.spec.outputs[port.name.casefold()][1]
        with report:
            kept = read_flag(settings, "retain", top.parameters)
            tag = _tag(port, settings, assembly, book, writable=False, retain=retain if kept is None else kept)
            outputs[port.name.casefold()] = tag
            instance.kept.update(source.name for source in top.results[port.name].sources if kept)
    _check_addresses_of_failed_tags(top, report)
    device_signals = DeviceSignals(book)
    if device_signals.size:
        device_signals.place(assembly, assembly.reserve(device_signals.size, SPACING))
        instance.inputs = {**device_signals.tags, **instance.inputs}
    shown = assembly.reserve(room_in_image(top.alarm_count), SPACING) if top.alarm_count else 0
    alarms = AlarmTags(assembly, top.spec, book, top.alarm_count, shown)
    for name, choices in top.commands.items():
        with report:
            key, settings = top.spec.commands[name]
            selector = Selector(key.text, choices, assembly.allocate(UINT), settings.text("doc"))
            selector = replace(selector, folder=read_folder(settings))
            assembly.selectors.append(_with_addresses(selector, settings, book))
    return Tags(instance, outputs, device_signals, alarms)


def lay_out(
    top: CheckedMacro, assembly: Assembly, book: AddressBook, sources: Sources, retain: bool, report: Report
) -> list[Instance]:
    """Gives the instances of the macros that have checks. Raises whatever the report holds before it expands any."""
    instance, outputs, device_signals, alarms = lay_out_tags(top, assembly, book, retain, report)
    simulate_inputs(assembly, top.spec.inputs, sources, top.parameters, report)
    report.raise_errors()
    flattener = _flattener(assembly, alarms)
    for selector in assembly.selectors:
        with assembly.made_for(top.spec.commands[selector.name.casefold()][0].span):
            _take_press(selector, instance, flattener)
    note_writes(instance, flattener)
    flattener.expand(instance, outputs, lambda: follow_wires(instance, flattener))
    flattener.finish()
    alarms.finish()
    device_signals.publish(assembly)
    device_signals.require(top.device_signals)
    _draw_all(top, assembly)
    return flattener.with_checks


def _flattener(assembly: Assembly, alarms: AlarmTags) -> Flattener:
    if assembly.hazards is None:
        return Flattener(assembly, alarms)
    from plc.frontend.yaml.hazards import WatchingFlattener

    return WatchingFlattener(assembly, alarms, assembly.hazards)


def _check_addresses_of_failed_tags(top: CheckedMacro, report: Report) -> None:
    typed = {port.name.casefold() for port in (*top.inputs, *top.outputs)}
    for name, (_, settings) in (*top.spec.inputs.items(), *top.spec.outputs.items()):
        if name not in typed:
            check_addresses(settings, report)


def _tag(port: Port, settings: Mapping, assembly: Assembly, book: AddressBook, writable: bool, retain: bool) -> Tag:
    offset, quality_offset = assembly.allocate(port.type), assembly.reserve(port.type.length)
    tag = Tag(port.name, port.type, offset, quality_offset, retain, writable=writable, is_output=not writable)
    role = Role.INPUT if writable else Role.COMPUTED
    tag = book.describe(replace(tag, calendar=Calendar.__members__.get(port.type.name), role=role), settings)
    initial = port.initial
    if initial is None and writable and not tag.allows(0):
        nearest = tag.minimum if tag.minimum is not None and tag.minimum > 0 else tag.maximum
        initial = [nearest] * tag.type.count if tag.type.count else nearest
    if initial is not None:
        assembly.memory[offset : offset + tag.type.size] = tag.type.pack(initial)
        if not all(map(tag.allows, set(initial) if tag.type.count else [initial])):
            book.report.add("E205", "the default is outside 'min' and 'max'", settings, "Bring it between them.")
    assembly.add(tag)
    if writable and tag.field:
        assembly.polled_qualities.add(tag)
    return tag


def _with_addresses(selector: Selector, settings: Mapping, book: AddressBook) -> Selector:
    owner = f"the command '{selector.name}'"
    if node := settings.get("modbus"):
        address = read_address(node)
        if address.table is not Table.HOLDING or address.bit is not None:
            raise Mistake("E403", "a command's number goes in a holding register", node, "For bits, use 'coils: N'.")
        book.claim(address, 1, owner, node)
        selector = replace(selector, register=address.start)
    if node := settings.get("coils"):
        if isinstance(node, Sequence):
            raise Mistake("E203", "'coils' takes the first coil alone", node, "The others follow it, as in 'coils: 0'.")
        written = replace(node, text=node.text.lower().removeprefix("coil")) if isinstance(node, Scalar) else node
        first = read_number(written, 0, 65_536 - len(selector.outputs), book.parameters)
        book.claim(Address(Table.COIL, first), len(selector.outputs), owner, node)
        selector = replace(selector, coils=first)
    return selector


def _take_press(selector: Selector, instance: Instance, flattener: Flattener) -> None:
    """The scan empties the mailbox itself, so that a press lasts one scan however many are run in one call."""
    name, mailbox = selector.name.casefold(), ir.Load(UINT, selector.mailbox)
    number = instance.inputs[name] = flattener.new_signal(selector.name, UINT, False, False)
    pressed = ir.Load(UINT, number.offset)
    flattener.assembly.body += [ir.Store(pressed, mailbox), ir.Store(mailbox, ir.Const(UINT, 0))]
    block = find_block("SELECTOR")
    assert block is not None
    settled = block.specialize({"in": UINT}, {"select": selector.outputs})
    instance.blocks[name] = flattener.library_block(settled, selector.name, {"in": Operand(pressed)}, False)
    flattener.assembly.block_counts[block.name] += 1


def _draw_all(top: CheckedMacro, assembly: Assembly) -> None:
    waiting = [top]
    while waiting:
        macro = waiting.pop()
        if macro.key not in assembly.diagrams:
            check_texts(macro)
            assembly.diagrams.promise(macro.key, partial(draw, macro, macro.spec.key.text or assembly.name))
            assembly.feedback += feedback_lines(macro)
            for block in macro.blocks.values():
                if isinstance(block.kind, CheckedMacro):
                    waiting.append(block.kind)
