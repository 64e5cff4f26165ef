"""What a check can name in an IEC program besides its signals."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

from plc.frontend.iec.check.scope import Environment
from plc.frontend.iec.lower.storage import Storage
from plc.frontend.iec.syntax import tree as ast
from plc.library.types import Scalar, Text
from plc.model.datatypes import DataType, Value
from plc.model.program import Signal
from plc.model.program.vocabulary import Vocabulary
from plc.model.report import Skip


def vocabulary_of(environment: Environment, storage: Storage) -> Vocabulary:
    program = environment.program
    locations = {}
    for location, variable in environment.locations.first_at.items():
        if (slot := storage.slots.get(variable)) and isinstance(variable.type, Scalar | Text) and location.numbers:
            name = str(location._replace(size=location.size or "X"))
            quality = slot.quality_offset if slot.quality_offset >= 0 else None
            locations[name.casefold()] = Signal(name, variable.type.data, slot.offset, quality)
    counts = Counter(each.type for each in program.instances)
    instances = {
        each.type.name.casefold(): each.name.casefold() for each in program.instances if counts[each.type] == 1
    }
    return Vocabulary(program.dialect.name, _enumerated(environment), locations, instances)


def _enumerated(environment: Environment) -> dict[str, tuple[DataType, Value]]:
    catalog, values = environment.catalog, dict[str, tuple[DataType, Value]]()
    for name, entry in catalog.index.types.items():
        if isinstance(entry.node.spec, ast.EnumOf):
            with suppress(Skip):  # the program does not use it
                if isinstance(datatype := catalog.named_type(name, entry.site, entry.node.at)[0], Scalar):
                    values |= {f"{name}#{label}": (datatype.data, number) for label, number in datatype.numbers.items()}
    return values
