"""Proposes Modbus addresses: in each table, the next one after those in use."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from plc.editing.edits.checking import Checked, check
from plc.editing.edits.project import Part, Project
from plc.editing.edits.references import references_of, source_of
from plc.editing.edits.text.tree import elements
from plc.frontend import loader
from plc.frontend.yaml import fields, nodes
from plc.frontend.yaml.addresses import read_address
from plc.frontend.yaml.tags import AddressBook
from plc.library.blocks import BlockType, Generic
from plc.model.datatypes import LREAL, DataType, Kind
from plc.model.diagnostics import PlcError, ProjectError
from plc.model.program import Address, ByteOrder, Table, Tag
from plc.model.program.modbus import ADDRESSES
from plc.model.report import Report, Skip

AUTO = "auto"
ADDRESS_KEYS = {
    "inputs": ("modbus", "status"),
    "outputs": ("modbus", "status"),
    "commands": ("modbus", "coils"),
    "alarms": ("modbus", "ack"),
}
_TABLES = {
    ("commands", "modbus"): Table.HOLDING,
    ("commands", "coils"): Table.COIL,
    ("alarms", "modbus"): Table.DISCRETE,
    ("alarms", "ack"): Table.COIL,
}


class _Claims(AddressBook):
    """Notes what is in use, whether or not it overlaps."""

    def __init__(self, checked: Checked) -> None:
        self.used: list[tuple[Table, range]] = []
        super().__init__(checked.spec.settings, checked.top.parameters, Report())
        self.system, self.used = self.used, []

    def claim(
        self,
        address: Address,
        count: int,
        owner: str = "",
        where: nodes.Node | None = None,
        device: str = "",
        order: ByteOrder | None = None,
    ) -> None:
        if not device:
            self.used.append((address.table, range(address.start, address.plus(count - 1).start + 1)))

    def claim_written(self, node: nodes.Node | None, count: int = 1) -> None:
        for each in [value for _, value in node.entries.values()] if isinstance(node, nodes.Mapping) else [node]:
            with suppress(Skip):
                if each:
                    self.claim(read_address(each), count)

    def claim_tag(self, tag: Tag, settings: nodes.Mapping) -> None:
        """An address that the compiler refuses is still not free."""
        self.report = Report()
        self.describe(tag, settings)
        if self.report.errors:
            self.claim_written(settings.get("modbus"))

    def free(self, table: Table, count: int) -> int:
        used = [numbers for each, numbers in self.used if each is table]
        taken = used + [numbers for each, numbers in self.system if each is table]
        last = max((numbers.stop for numbers in used), default=0)
        for start in sorted({0, *(numbers.stop for numbers in taken)}, key=lambda start: (start < last, start)):
            if start + count <= ADDRESSES and all(start + count <= each.start or each.stop <= start for each in taken):
                return start
        raise PlcError(f"The table '{table.value}' has no {count:,} free addresses in a row.")


def propose(project: Project, part: Part, key: str) -> str:
    """For a part that has all its other settings, and none under this key."""
    if part.scope.name or key not in ADDRESS_KEYS.get(part.section, ()):
        raise PlcError(f"The {part.section[:-1]} {part.name} cannot have an address under '{key}'.")
    checked = check(project)
    claims, tags = _Claims(checked), _tags(project, checked)
    _claim_all(claims, checked, tags)
    count, table = len(elements(part.get("select"))) if key == "coils" else 1, _TABLES.get((part.section, key))
    if table is None and key == "status":
        table = Table.DISCRETE
    elif table is None:
        if (tag := tags.get(part.folded)) is None:
            raise PlcError(f"The address of {part.name} depends on its type. Give it a type or a wire first.")
        is_bit, is_input = tag.type.kind is Kind.BOOL, part.section == "inputs"
        table = (Table.COIL if is_input else Table.DISCRETE) if is_bit else Table.HOLDING if is_input else Table.INPUT
        trial, where = _Claims(checked), nodes.Scalar("", 1, 1, f"{table.value} 0")
        trial.describe(replace(tag, modbus=None), fields.expanded(where, "modbus"))
        count = len(trial.used[0][1]) if trial.used else ADDRESSES + 1
    start = claims.free(table, max(count, 1))
    return str(start) if key == "coils" else f"{table.value} {start}"


def _claim_all(claims: _Claims, checked: Checked, tags: dict[str, Tag]) -> None:
    top = checked.spec.top
    for name, (key, settings) in (*top.inputs.items(), *top.outputs.items()):
        if name in tags:
            claims.claim_tag(tags[name], settings)
        else:  # room for the widest number
            claims.claim_tag(Tag(key.text, LREAL, 0, None, False), settings)
    for tag in tags.values():
        if tag.modbus:
            claims.claim(tag.modbus, tag.element_registers * tag.type.length)
    for _, settings in (*top.commands.values(), *top.alarms.values(), *top.alarm_overrides.values()):
        claims.claim_written(settings.get("modbus"))
        claims.claim_written(settings.get("ack"))
        with suppress(Skip):
            if isinstance(coils := settings.get("coils"), nodes.Scalar):
                written = replace(coils, text=coils.text.lower().removeprefix("coil"))
                first = fields.read_number(written, 0, ADDRESSES - 1, checked.top.parameters)
                claims.claim(Address(Table.COIL, first), len(nodes.as_list(settings.need("select", ""))) or 1)


def _tags(project: Project, checked: Checked) -> dict[str, Tag]:
    if project.wraps_program:
        try:
            return {tag.name.casefold(): tag for tag in loader.build(project.as_sources()).program.interface.tags}
        except ProjectError:
            raise PlcError("The program's own addresses are not known while it has errors. Mend those first.") from None
    types = {port.name.casefold(): port.type for port in (*checked.top.inputs, *checked.top.outputs)}
    for output in project.top.parts("outputs"):
        if output.folded not in types and (likely := _likely_type(project, checked, output)):
            types[output.folded] = likely
    return {name: Tag(name, datatype, 0, None, False) for name, datatype in types.items()}


def _likely_type(project: Project, checked: Checked, output: Part) -> DataType | None:
    """Of an output that has no wire yet, or whose block has not all its own."""
    with suppress(Skip, KeyError):
        return fields.read_type(checked.spec.top.outputs[output.folded][1], checked.top.parameters)
    wire = next(references_of(output), None)
    source = wire and source_of(project, wire)
    if not (wire and source and isinstance(kind := project.type_of(source), BlockType)):
        return None
    name = wire.term.path[1] if wire.term.path[1:] else "out"
    for pin in kind.outputs:
        if pin.name == name or len(kind.outputs) == 1:
            return pin.type.default if isinstance(pin.type, Generic) else pin.type
    return None
