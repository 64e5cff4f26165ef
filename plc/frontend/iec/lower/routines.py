"""What the bodies of one program share: its memory, and a routine for each POU, lowered when it is first called."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import cached_property, partial, reduce
from typing import TYPE_CHECKING

from plc.frontend.iec import codes
from plc.frontend.iec.check.bodies import nested_too_deep
from plc.frontend.iec.check.catalog import MAX_DEPTH
from plc.frontend.iec.lower.emitter import Arrays, Emitter, Lowered, arrays_given
from plc.frontend.iec.lower.expressions import ExpressionLowering, Lowering
from plc.frontend.iec.lower.frames import invoke
from plc.frontend.iec.lower.places import Place, QualityGroup
from plc.frontend.iec.lower.storage import Storage
from plc.frontend.iec.syntax.sites import Site
from plc.frontend.iec.typed.program import TypedProgram
from plc.frontend.iec.typed.records import Record, Variable
from plc.frontend.iec.typed.tree import Action
from plc.library.values import GOOD, Value, converted, worst
from plc.model.diagnostics import ProjectError

MAX_SIZE = 5_000_000  # operations in the whole program
MAX_STEPS = 2_000_000_000  # operations in one scan, counting each loop once
_MOST_VARIANTS = 4  # of one POU, by which of its inputs can be not good

if TYPE_CHECKING:
    from plc.frontend.iec.check.helpers import Helpers


class ProgramRoutines:
    """Raises `ProjectError` where the program is over a limit."""

    def __init__(self, program: TypedProgram, storage: Storage, is_built_in: bool = False) -> None:
        self.program, self.storage = program, storage
        self._hazards = None if is_built_in else storage.assembly.hazards
        self.fixed_doubts: set[QualityGroup] = set()
        self._variants: Counter[Record] = Counter()
        self._routines: dict[tuple[Record, object, frozenset[str]], Lowered] = {}
        self._frames: dict[Record, Place] = {}
        self._depth = self._size = 0

    @cached_property
    def _instances(self) -> dict[QualityGroup, Variable]:
        return {QualityGroup(self.storage.slot(instance)): instance for instance in self.program.instances}

    @cached_property
    def lowering(self) -> Lowering:
        if self._hazards is None:
            return ExpressionLowering
        from plc.frontend.iec.lower.hazards.expressions import WatchingExpressions
        from plc.frontend.iec.lower.hazards.wires import Wires

        return partial(WatchingExpressions, table=self._hazards, wires=Wires(self.program))

    def instance_of(self, place: Place) -> Variable | None:
        return self._instances.get(place.group)

    def count(self, size: int, site: Site) -> None:
        self._size += size
        if self._size > MAX_SIZE:
            message = f"the program is over the limit of {MAX_SIZE:,} operations"
            raise ProjectError([site.mistake(codes.TOO_LARGE, message, 0, "Split it, or use loops.").problem])

    def routine(
        self,
        record: Record,
        doubtful: frozenset[str],
        frame: Place | None,
        site: Site,
        at: int,
        arrays: Arrays | None = None,
        action: Action | None = None,
    ) -> Lowered:
        """The body of a POU or one of its actions, for the inputs that can be not good."""
        arrays = arrays or {}
        where = (
            frame.offset if frame else None,
            action,
            *((each, arrays[each].name) for each in record.inputs if each in arrays),
        )
        if (record, where, doubtful) not in self._routines and self._variants[record] >= _MOST_VARIANTS and doubtful:
            doubtful = frozenset(member.name for member in record.inputs)
        key = (record, where, doubtful)
        if key not in self._routines:
            if self._depth >= MAX_DEPTH:  # the checker went into each body only once, perhaps by a shorter way
                raise ProjectError([nested_too_deep(site, at).problem])
            self._variants[record] += action is None
            self._depth += 1
            from plc.frontend.iec.lower.bodies import lower_body  # a check has no statements to lower

            self._routines[key] = lower_body(self, self.lowering, record, doubtful, frame, arrays, action)
            self._depth -= 1
        if self._routines[key].steps > MAX_STEPS:
            message = f"one call of {record.name} takes more than the limit of {MAX_STEPS:,} operations"
            raise ProjectError(
                [site.mistake(codes.TOO_LARGE, message, at, "Spread the work over several scans.").problem]
            )
        return self._routines[key]

    def function(self, record: Record, values: Mapping[Variable, Value], site: Site, at: int) -> Lowered:
        """All calls of a function share one frame."""
        if record not in self._frames:
            self._frames[record] = Place(record, self.storage.scratch(record))
            self.storage.write(self._frames[record].offset, record.initial)
        doubtful = (
            each.name for each, value in values.items() if value.quality is not GOOD or value.parts_have_quality
        )
        arrays = arrays_given({member: value.type for member, value in values.items()})
        return self.routine(record, frozenset(doubtful), self._frames[record], site, at, arrays)

    @cached_property
    def _helpers(self) -> tuple[Helpers, ProgramRoutines]:
        from plc.frontend.iec.check.helpers import Helpers

        helpers = Helpers()
        return helpers, ProgramRoutines(helpers.program, self.storage, is_built_in=True)

    def call_helper(self, caller: Emitter, name: str, args: tuple[Value, ...]) -> Value:
        helpers, routines = self._helpers
        record = helpers.function(name)
        values = {
            member: caller.fixed(converted(value, member.type)._replace(quality=GOOD))
            for member, value in zip(record.inputs, args, strict=False)
        }
        results = invoke(caller, record, values, routines.function(record, values, caller.site, 0))
        return results[record.members[name.casefold()]]._replace(quality=reduce(worst, (each.quality for each in args)))
