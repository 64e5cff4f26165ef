"""What a program stores, as this release or an earlier one named and typed it.

Say that revision 1 renamed the timers' `_last` to `_was`, and that a program has a TON called `delay`. Its layout at
revision 0 starts from today's signals and undoes that migration, so it has a field `delay._last` that lies where
`delay._was` does. An old checksum is taken over those fields, and old state goes the other way through the same steps.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from plc.core.migrations import MIGRATIONS, Formula, Migration, current_revision
from plc.model.datatypes import TIME, ULINT, Buffer, DataType, Value
from plc.model.program import Header, Program, Signal, Tag

_CLOCK = (Signal("$scans", ULINT, Header.SCAN, retain=True), Signal("$time", TIME, Header.TIME, retain=True))
# Of a system's member. A later release may word a reason otherwise, or find that another member can fail.
_FAULT_NOTES = (".$fault", ".$reason")
_HOLES = {"path": ".+", "scope": r"(?:.*\.)?", "name": r"\w+"}

# The type's name and the bytes of each signal, by its name.
NamedState = dict[str, tuple[str, bytes]]
Namer = Callable[[str], str]  # gives the whole name of a field at one place that a migration applies to


def stateful(program: Program) -> list[Signal]:
    """Each place once, under the first name that it got."""
    places: dict[int, Signal] = {}
    for signal in (*_CLOCK, *program.signals.values()):
        places.setdefault(signal.offset, signal)
    return list(places.values())


class Field(NamedTuple):
    name: str
    type: DataType
    source: slice | Callable[[Buffer], bytes] | None  # how today's memory gives its bytes; None if it does not

    def read(self, memory: Buffer) -> bytes:
        assert self.source is not None
        return bytes(memory[self.source]) if isinstance(self.source, slice) else self.source(memory)


class _Step(NamedTuple):
    """One migration at one place."""

    migration: Migration
    named: Namer
    old: Field | None
    new: Field | None
    reads: list[Field]  # what `forward` takes, as it was before the migration


class Layout:
    def __init__(self, program: Program, revision: int | None = None) -> None:
        """By default at this release's revision."""
        self.program = program
        self.fields = {
            each.name.casefold(): Field(each.name, each.type, slice(each.offset, each.offset + each.type.size))
            for each in stateful(program)
            # Earlier releases had none for the same project. The checksum of the published values covers them.
            if not (isinstance(each, Tag) and each.is_device_signal) and not each.name.endswith(_FAULT_NOTES)
        }
        self.losses: list[str] = []  # why some of the fields of that revision may not be rebuilt
        self._history: list[tuple[Migration, list[_Step]]] = []  # the oldest first
        for migration in reversed(MIGRATIONS[current_revision() if revision is None else revision :]):
            self._history.insert(0, (migration, self._undo(migration)))

    @cached_property
    def readable(self) -> list[Field]:
        """In the order of their names, which does not depend on where they lie."""
        return [field for _, field in sorted(self.fields.items()) if field.source is not None]

    @cached_property
    def fingerprint(self) -> str:
        """Of names and types. What the fields mean is told by the revision."""
        listing = "".join(f"{field.name.casefold()} {field.type}\n" for field in self.readable)
        return hashlib.sha256(listing.encode()).hexdigest()[:16]

    def capture(self, memory: Buffer) -> NamedState:
        return {field.name: (str(field.type), field.read(memory)) for field in self.readable}

    def upgraded(self, state: NamedState) -> NamedState:
        """State of this layout's revision, with today's names, types and meanings."""
        names, values = {name.casefold(): name for name in state}, {name.casefold(): state[name] for name in state}
        for migration, steps in self._history:
            made = {step.new.name: self._forward(step, values) for step in steps if step.new}
            gone = [(step.old.name, step.new) for step in steps if step.old]
            if migration.old and not migration.new:
                places = self._places(migration, migration.old, list(values))
                gone = [(named(migration.old), None) for named in places]
            for name, new in gone:
                value = values.pop(name.casefold(), None)
                if value and new and not made[new.name]:
                    made[f"{name} (it cannot be migrated)"] = value  # no signal has this name, so it is reported
            for name, value in made.items():
                if value:
                    names[name.casefold()], values[name.casefold()] = name, value
        return {names[folded]: value for folded, value in values.items()}

    def name_today(self, name: str) -> str | None:
        """None for a field that is gone, or whose values are not what they were."""
        for migration, steps in self._history:
            for step in steps:
                if migration.old and step.named(migration.old).casefold() == name.casefold():
                    if step.new is None or migration.forward:
                        return None
                    name = step.new.name
                    break
        return name

    def name_then(self, name: str) -> str:
        for _, steps in reversed(self._history):
            name = next((step.old.name for step in steps if step.old and step.new and step.new.name == name), name)
        return name

    def _forward(self, step: _Step, values: NamedState) -> tuple[str, bytes] | None:
        """None where the state does not have the field, or has another by its name."""
        formula, new = step.migration.forward, step.new
        assert new is not None
        if formula is None:
            return values.get(step.old.name.casefold()) if step.old else None
        stored = [values.get(field.name.casefold()) for field in step.reads]
        pairs = list(zip(step.reads, stored, strict=True))
        own = [held for field, held in pairs if not field.name.startswith("$")]
        if step.old:
            own.append(values.get(step.old.name.casefold()))
        if len(pairs) < len(formula.reads) or not any(own) or any(held and held[0] != str(f.type) for f, held in pairs):
            return None
        arguments = [field.type.unpack(held[1] if held else self._default(field)) for field, held in pairs]
        return str(new.type), _packed(formula.function(*arguments), new.type)

    def _default(self, field: Field) -> bytes:
        """A recording's first state leaves out what a cold start has too."""
        return bytes(field.type.size) if field.source is None else field.read(self.program.memory)

    def _undo(self, migration: Migration) -> list[_Step]:
        anchor = migration.new or migration.beside
        if not (anchor or migration.blocks):
            self.losses.append(migration.why)  # nothing is left to tell whether this program had the name
        found = []
        for named in self._places(migration, anchor, [field.name for field in self.fields.values()]):
            new = self.fields.get(named(migration.new).casefold()) if migration.new else None
            if new or not migration.new:
                found.append((named, self._old_field(migration, named, new), new))
        for _, _, new in found:
            if new:
                del self.fields[new.name.casefold()]
        self.fields.update({old.name.casefold(): old for _, old, _ in found if old})
        return [
            _Step(migration, named, old, new, self._operands(migration.forward, named)) for named, old, new in found
        ]

    def _places(self, migration: Migration, template: str | None, names: list[str]) -> Iterator[Namer]:
        for path, block in self.program.instances.items() if migration.blocks else ():
            if block.name in migration.blocks and block.dialect in (migration.dialects or (block.dialect,)):
                yield _field_namer(path)
        for name in names if template and not migration.blocks else ():
            if found := template_pattern(template).fullmatch(name):
                yield _template_namer(found.groupdict())

    def _old_field(self, migration: Migration, named: Namer, new: Field | None) -> Field | None:
        if migration.old is None:
            return None
        name, datatype = named(migration.old), self._old_type(migration, named, new)
        if new and not migration.forward:
            return new._replace(name=name)
        formula, operands = migration.backward, self._operands(migration.backward, named)
        if datatype and formula and len(formula.reads) == sum(each.source is not None for each in operands):
            return Field(name, datatype, lambda memory: _worked_out(formula, operands, memory, datatype))
        if migration.why not in self.losses:
            self.losses.append(migration.why)
        return Field(name, datatype, None) if datatype else None

    def _old_type(self, migration: Migration, named: Namer, new: Field | None) -> DataType | None:
        given = migration.old_type
        if isinstance(given, str):
            like = self.fields.get(named(given).casefold())
            given = like.type if like else None
        if given is None:
            return new.type if new else None
        return given.array(new.type.count) if new and new.type.count else given

    def _operands(self, formula: Formula | None, named: Namer) -> list[Field]:
        found = (self.fields.get(named(name).casefold()) for name in (formula.reads if formula else ()))
        return [field for field in found if field]


def _field_namer(instance: str) -> Namer:
    return lambda field: field if field.startswith("$") else f"{instance}.{field}"  # `$time` belongs to no instance


def _template_namer(holes: dict[str, str]) -> Namer:
    return lambda template: template.format(**holes)


@cache
def template_pattern(template: str) -> re.Pattern[str]:
    pattern = re.sub(r"\\\{(\w+)\\\}", lambda hole: f"(?P<{hole[1]}>{_HOLES[hole[1]]})", re.escape(template))
    return re.compile(pattern, re.IGNORECASE)


def _worked_out(formula: Formula, operands: list[Field], memory: Buffer, datatype: DataType) -> bytes:
    return _packed(formula.function(*(each.type.unpack(each.read(memory)) for each in operands)), datatype)


def _packed(value: Value, datatype: DataType) -> bytes:
    """A number wraps or rounds as it does when a block stores it."""
    if datatype.count:
        return b"".join(_packed(each, datatype.element) for each in value)
    return datatype.pack(value if isinstance(value, str) else datatype.wrap(value))
