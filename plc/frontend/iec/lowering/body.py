"""Lowers the whole body of a POU to a routine."""

from __future__ import annotations

from plc import ir
from plc.frontend.iec import types
from plc.frontend.iec.lowering.loops import Loops
from plc.frontend.iec.lowering.values import Lowered, Place, Value
from plc.frontend.iec.types import Record, Variable
from plc.model.datatypes import DINT

_LONGEST_INLINE = 60
_FRESH_IN_A_FUNCTION = ("VAR", "VAR_TEMP", "VAR_OUTPUT", "RESULT")


class Body(Loops):
    def lower(self, record: Record, doubtful: frozenset[str], frame: Place | None) -> Lowered:
        """Without a `frame` the routine takes the address of an instance."""
        assert record.pou is not None
        if frame is None:
            self.base = ir.Var(DINT)
        self.frame = frame or Place(record, 0, self.base)
        for member in record.inputs:
            if member.name in doubtful:
                key = self.own(member).key
                self.doubts_for(key).add(key)
        with self.scope("RETURN"):
            self._enter(record)
            self.labelled(record.pou.body)
        self.code[:0] = self._entry_code(record)
        handed_back = (
            each for each in record.members.values() if each.section in ("VAR_OUTPUT", "VAR_IN_OUT", "RESULT")
        )
        outputs = frozenset(member.name for member in handed_back if self.is_doubtful(self.own(member)))
        routine = ir.Routine(record.name, [self.base] if self.base else [], self.code, self.size <= _LONGEST_INLINE)
        self.compiler.count(self.size, self.site)
        return Lowered(routine, frame, doubtful, outputs, self.size, self.steps)

    def _enter(self, record: Record) -> None:
        fresh = _FRESH_IN_A_FUNCTION if record.kind == "FUNCTION" else ("VAR_TEMP",)
        for member in record.stored:
            if member.section in fresh:
                self.write(self.own(member), self.initial_value(member))
        for member in record.inputs:
            if member.name.casefold() + "$edge" in record.members:
                self._detect_edge(record, member)

    def _detect_edge(self, record: Record, member: Variable) -> None:
        assert member.declaration is not None
        edge, last = (self.own(record.members[member.name.casefold() + suffix]) for suffix in ("$edge", "$last"))
        now, before = self.read(self.own(member)), self.read(last).expr
        high, low = (now.expr, before) if member.declaration.edge == "R_EDGE" else (before, now.expr)
        self.write(edge, Value(types.BOOL, ir.op("and", high, ir.op("not", low)), now.quality))
        self.write(last, Value(types.BOOL, now.expr))

    def _entry_code(self, record: Record) -> list[ir.Statement]:
        """Known only once the body has been read."""
        code = self.clearings()
        if record.uses_enable and record.enable_out.name.casefold() in self.names_used:
            done = self.own(record.enable_out)
            code.append(ir.Store(ir.Load(types.BOOL.data, done.offset, done.base), ir.TRUE))
        self.size += len(code)
        self.steps += sum(place.type.size for place in self.to_clear.values()) // 64
        return code
