"""Names a program's variables: the top-level ones become tags, and all others signals."""

from __future__ import annotations

from collections import Counter

from plc import ir
from plc.frontend.iec.lower.computed import Computed
from plc.frontend.iec.lower.emitter import Emitter, Routines
from plc.frontend.iec.lower.expressions import ExpressionLowering
from plc.frontend.iec.lower.places import QualityGroup
from plc.frontend.iec.lower.roles import Roles
from plc.frontend.iec.lower.signals import (
    MAX_SIGNALS,
    Leaf,
    LeafPatterns,
    chart_instances,
    check_signal_count,
    instances,
    is_shown,
    leaves,
    library_instances,
    retained,
)
from plc.frontend.iec.lower.storage import Slot
from plc.frontend.iec.typed import chart_state
from plc.frontend.iec.typed.chart_descriptions import chart_of
from plc.frontend.iec.typed.program import AccessPath
from plc.frontend.iec.typed.records import Record, Variable
from plc.library import types
from plc.library.types import Scalar
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Calendar, Role, Signal, Tag
from plc.model.program.charts import ChartInstance

_NO_TAG = ("VAR_TEMP", "EN", "ENO", *chart_state.SECTIONS)
_CALENDARS: dict[types.Type, Calendar] = {types.DATE: Calendar.DATE, types.DT: Calendar.DT}


@dataclass(slots=True)
class TopLevel:
    """A global, or a variable of a program instance."""

    name: str
    variable: Variable
    slot: Slot
    group: QualityGroup
    owner: Variable | None = None


def top_level(routines: Routines) -> list[TopLevel]:
    """A global keeps its name. A program's variable gets its instance's name too if another has the same."""
    for variable in routines.program.configured:  # at a shared location, the last initial value stays
        routines.storage.slot(variable)
    found = [_static(routines, name, variable, None) for name, variable in routines.program.globals.items()]
    external = set(routines.program.globals.values())
    for instance in routines.program.instances:
        frame, record = routines.storage.slot(instance), instance.type
        assert isinstance(record, Record)
        for member in record.members.values():
            moved = routines.program.relocated.get((instance, member), member)
            if member in external:
                continue
            if moved.offset < 0:
                found.append(_static(routines, member.name, moved, instance))
            elif is_shown(member, record):
                slot = Slot(frame.offset + member.offset, frame.offset + member.quality_offset)
                found.append(TopLevel(member.name, member, slot, QualityGroup(frame, (member.name,)), instance))
    found += [_static(routines, variable.name, variable, None) for variable in routines.program.undeclared]
    found += [_access_path(routines, line) for line in routines.program.access_paths]
    # Programs that declare one name at one location mean one variable.
    distinct = {(each.name.casefold(), each.slot.offset) for each in found}
    uses = Counter(name for name, _ in distinct)
    for each in found:
        is_hidden = each.variable.section in (chart_state.CLOCK, chart_state.NOTE)
        if each.owner is not None and (is_hidden or uses[each.name.casefold()] > 1):
            each.name = f"{each.owner.name}.{each.name}"
    return found


def _static(routines: Routines, name: str, variable: Variable, owner: Variable | None) -> TopLevel:
    slot = routines.storage.slot(variable)
    return TopLevel(name, variable, slot, QualityGroup(slot), owner)


def _access_path(routines: Routines, line: AccessPath) -> TopLevel:
    emitter = Emitter(routines, line.site)
    frame = ExpressionLowering(emitter, None).variables.static(line.owner) if line.owner else None
    place, declared = ExpressionLowering(emitter, frame).variables.place(line.path), line.declaration
    variable = Variable(
        declared.name,
        place.type,
        "VAR_ACCESS",
        None,
        declared,
        line.site,
        line.path.constant,
        read_only=not line.writable,
    )
    slot = Slot(place.offset, place.quality.offset if place.quality else -1)
    return TopLevel(declared.name, variable, slot, place.group, line.owner)


class Publisher:
    def __init__(
        self, routines: Routines, retain: bool, computed: Computed | None = None, roles: Roles | None = None
    ) -> None:
        self.routines, self.assembly, self.retain = routines, routines.storage.assembly, retain or None
        self._computed, self._roles = computed, roles
        self._count = 0
        self._outside: dict[Record, list[Variable]] = {}
        self._named: set[Variable] = set()
        self._leaves = LeafPatterns().leaves

    def publish(self, variables: list[TopLevel]) -> None:
        shown = self._shown_constants([each for each in variables if each.variable.constant])
        for each in variables:
            self._admit(each.variable)
        self._name_charts(variables)
        for each in variables:
            if each.name.casefold() not in self.assembly.signals:
                self._top(each, shown.get(each.name, each.slot))
        self.name_statics()
        for each in variables:
            if each.owner is not None and each.variable.name == each.name:
                self._alias(f"{each.owner.name}.{each.name}", each.variable, shown.get(each.name, each.slot))
            if not isinstance(each.variable.type, Scalar):
                self._outside_variables(each.name, each.variable.type)
        for instance in self.routines.program.instances:
            self._outside_variables(instance.name, instance.type)

    def _name_charts(self, variables: list[TopLevel]) -> None:
        """State is stored under a signal's first name. A step's must not depend on whether another has its name."""
        for instance in self.routines.program.instances:
            if isinstance(instance.type, Record) and instance.type.uses_charts and (chart := chart_of(instance.type)):
                self.assembly.charts.append(ChartInstance(instance.name, chart))
        for top in variables:
            if top.owner is not None and top.name == top.variable.name and top.variable.section in chart_state.SECTIONS:
                where = (top.slot.offset, top.slot.quality_offset)
                for leaf in leaves(f"{top.owner.name}.{top.name}", top.variable.type, *where, self._retains(top)):
                    self._add(leaf)

    def _retains(self, top: TopLevel) -> bool | None:
        variable = top.variable
        if variable.constant or (variable.location or "").startswith("%I"):
            return False
        return retained(variable, retained(top.owner, self.retain) if top.owner else self.retain)

    def _admit(self, variable: Variable) -> None:
        self._named.add(variable)
        self._count += variable.type.signals
        if variable.site and variable.declaration:
            check_signal_count(self._count, variable.site, variable.declaration.at)

    def _shown_constants(self, constants: list[TopLevel]) -> dict[str, Slot]:
        """Copies that each scan renews, since state that is carried over by name must not change the originals."""
        storage, image, offsets = self.routines.storage, bytearray(), {}
        for each in constants:
            offsets[each.name] = len(image)
            size = each.variable.type.size
            image += storage.read(each.slot.offset, size).ljust(types.aligned(size, 8), b"\0")
        if not image:
            return {}
        start = self.assembly.reserve(len(image), 8)
        storage.write(start, bytes(image))
        self.assembly.body.append(ir.Copy(ir.address(start), ir.address(storage.constant(bytes(image))), len(image)))
        return {name: Slot(start + offset, -1) for name, offset in offsets.items()}

    def _top(self, top: TopLevel, slot: Slot) -> None:
        variable, retain = top.variable, self._retains(top)
        public = variable.section not in _NO_TAG and variable.name[:2] != "__" and "$" not in variable.name
        has_members = isinstance(types.innermost(variable.type), Record)
        doubtful = has_members or top.group in self.routines.fixed_doubts
        blocks = dict(instances(top.name, variable.type)) if has_members else {}
        for leaf in self._leaves(top.name, variable.type, slot.offset, slot.quality_offset, retain, public):
            block = _block_of(leaf.name, blocks) if blocks and (leaf.public or leaf.is_step) else ""
            if leaf.is_step and variable.section != "VAR_TEMP":
                self.assembly.add(Tag(leaf.name, leaf.type, leaf.offset, retain=leaf.retain, block=block))
            elif leaf.public:
                is_computed = self._is_computed(leaf, variable, slot) or bool(
                    block and _is_output(leaf, block, blocks[block])
                )
                role = (Role.COMPUTED, True) if block else self._role(leaf, variable)
                has_quality = doubtful and not variable.constant
                self.assembly.add(_tag(leaf, variable, slot, has_quality, is_computed, role, block))
            elif variable.section not in chart_state.SECTIONS or top.name != variable.name or "$" not in leaf.name:
                self._add(leaf)
        if not blocks:
            return
        if variable.section != "VAR_ACCESS":
            self.assembly.charts += chart_instances(top.name, variable.type)
        self.count_blocks(top.name, variable)
        self.assembly.instances.update(library_instances(top.name, variable.type, self.routines.program.dialect))

    def _is_computed(self, leaf: Leaf, variable: Variable, slot: Slot) -> bool:
        return self._computed is not None and self._computed.has(variable, slot.offset, leaf.offset, leaf.type.size)

    def _role(self, leaf: Leaf, variable: Variable) -> tuple[Role, bool]:
        """Also whether the program may assign to it.

        The text that a YAML project includes has no `roles`, since there all that clients can write is an input.
        """
        if variable.constant or variable.read_only:
            return Role.COMPUTED, True
        if not self._roles:
            return Role.INPUT, True
        return self._roles.of(leaf.offset, leaf.type.size), self._roles.is_assigned(leaf.offset, leaf.type.size)

    def count_blocks(self, name: str, variable: Variable) -> None:
        for _, record in instances(name, variable.type):
            self.assembly.block_counts[record.name] += 1

    def _add(self, leaf: Leaf) -> None:
        self.assembly.add(signal := _signal(leaf, leaf.retain))
        if leaf.is_seed:
            self.assembly.seeds.append(signal)

    def name_statics(self) -> None:
        """Names what has been given a place since the last call, and has no name yet, so that it counts as state."""
        for variable, slot in list(self.routines.storage.slots.items()):
            if variable not in self._named and not variable.constant and variable.section != "PROGRAM":
                self._admit(variable)
                self._name_static(variable, slot)

    def _name_static(self, variable: Variable, slot: Slot) -> None:
        """One that is declared inside a function block, with a location or as VAR_STAT, is shared by its instances."""
        assert variable.site is not None
        owner = variable.site.owner.rpartition(" ")[2]
        name = f"{'global' if variable.section == 'VAR_GLOBAL' else owner}.{variable.name}"
        self.assembly.instances.update(library_instances(name, variable.type, self.routines.program.dialect))
        self.assembly.charts += chart_instances(name, variable.type)
        for leaf in leaves(name, variable.type, slot.offset, slot.quality_offset, retained(variable, self.retain)):
            if variable.location and leaf.public:
                is_computed = self._is_computed(leaf, variable, slot)
                self.assembly.add(_tag(leaf, variable, slot, True, is_computed, self._role(leaf, variable)))
            else:
                self._add(leaf)

    def _alias(self, name: str, variable: Variable, slot: Slot) -> None:
        self._count += variable.type.signals
        if self._count >= 2 * MAX_SIGNALS:
            return
        for leaf in self._leaves(name, variable.type, slot.offset, slot.quality_offset, False):
            if leaf.name.casefold() not in self.assembly.signals:
                self.assembly.add(_signal(leaf, retain=False))

    def _outside_variables(self, name: str, datatype: types.Type) -> None:
        """Inside an instance, the globals and located variables that it declares go by its name too."""
        outside = self._outside
        for path, record in instances(name, datatype):
            if record not in outside:
                outside[record] = [each for each in record.members.values() if each.offset < 0 and not each.constant]
            for member in outside[record]:
                if member in self.routines.storage.slots and member.type.signals < 100:
                    self._alias(f"{path}.{member.name}", member, self.routines.storage.slots[member])


def _range(leaf: Leaf) -> tuple[int | None, int | None, tuple[tuple[int, str], ...]]:
    """The limits of a subrange, and the labels of an enumeration."""
    element = leaf.element
    if not isinstance(element, Scalar) or not (element.limits or element.labels):
        return None, None, ()
    minimum, maximum = element.limits or (None, None)
    return minimum, maximum, leaf.labels


def _block_of(name: str, blocks: dict[str, Record]) -> str:
    """The outermost."""
    at = name.find(".")
    while at >= 0 and name[:at] not in blocks:
        at = name.find(".", at + 1)
    return name[:at] if at >= 0 else ""


def _is_output(leaf: Leaf, block: str, record: Record) -> bool:
    pin = leaf.name[len(block) + 1 :].partition(".")[0].partition("[")[0]
    return pin in [member.name for member in record.outputs]


def _signal(leaf: Leaf, retain: bool) -> Signal:
    quality_offset = leaf.quality_offset if leaf.quality_offset >= 0 else None
    minimum, maximum, labels = _range(leaf)
    return Signal(leaf.name, leaf.type, leaf.offset, quality_offset, retain, leaf.first_index, minimum, maximum, labels)


def _tag(
    leaf: Leaf,
    variable: Variable,
    slot: Slot,
    doubtful: bool,
    is_computed: bool,
    role: tuple[Role, bool],
    block: str = "",
) -> Tag:
    location = variable.location or ""
    minimum, maximum, labels = _range(leaf)
    return Tag(
        leaf.name,
        leaf.type,
        leaf.offset,
        leaf.quality_offset if doubtful else None,
        leaf.retain,
        leaf.first_index,
        minimum,
        maximum,
        labels,
        writable=not (variable.constant or variable.read_only),
        is_output=location.startswith("%Q") or variable.section == "VAR_OUTPUT",
        doc=variable.declaration.doc if variable.declaration else "",
        modbus=slot.modbus,
        calendar=_CALENDARS.get(leaf.element),
        is_time_of_day=leaf.element is types.TOD,
        is_computed=is_computed,
        block=block,
        role=role[0],
        is_assigned=role[1],
    )
