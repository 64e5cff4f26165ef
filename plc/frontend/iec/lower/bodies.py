"""Lowers the whole body of a POU to a routine, or an action that is called from outside its instance."""

from __future__ import annotations

from plc import ir
from plc.frontend.iec.lower.emitter import Arrays, Emitter, Lowered, Routines
from plc.frontend.iec.lower.expressions import ExpressionLowering, Lowering
from plc.frontend.iec.lower.places import Place
from plc.frontend.iec.lower.statements import StatementLowering
from plc.frontend.iec.typed.records import Record, Variable
from plc.frontend.iec.typed.tree import Action
from plc.library import types
from plc.library.values import Value
from plc.model.datatypes import DINT

_LONGEST_INLINE = 60
_FRESH_IN_A_FUNCTION = ("VAR", "VAR_TEMP", "VAR_OUTPUT", "RESULT")
_HANDED_BACK = ("VAR_OUTPUT", "VAR_IN_OUT", "RESULT")


def lower_body(
    routines: Routines,
    lowering: Lowering,
    record: Record,
    doubtful: frozenset[str],
    frame: Place | None,
    arrays: Arrays,
    action: Action | None,
) -> Lowered:
    """For these inputs that can be not good. Without a `frame` the routine takes the address of an instance."""
    assert record.site is not None and record.pou is not None
    body, emitter = (
        action or routines.program.bodies[record],
        Emitter(routines, record.site, None if frame else ir.Var(DINT)),
    )
    emitter.arrays = arrays
    expressions = lowering(emitter, frame or Place(record, 0, emitter.base))
    statements, own = StatementLowering(expressions), expressions.variables.own
    for member in record.inputs:
        if member.name in doubtful:
            emitter.doubts.given(own(member))
    with statements.jumps.scope("RETURN"):
        _enter(expressions, record, detects_edges=action is None)
        statements.jumps.run_parts(body.parts, statements.statements)
    entry = emitter.doubts.clearings(routines.storage)  # known only now that the body has been lowered
    if not isinstance(body, Action) and body.uses_enable_out:
        done = own(record.enable_out)
        entry.append(ir.Store(ir.Load(types.BOOL.data, done.offset, done.base), ir.TRUE))
    size = emitter.size + len(entry)
    steps = emitter.steps + sum(place.type.size for place in emitter.doubts.to_clear.values()) // 64
    code = [*entry, *emitter.code]
    ir.note_source(code, record.site.span(record.pou.at, record.pou.at + len(record.name)))
    handed_back = (each for each in record.members.values() if each.section in _HANDED_BACK)
    outputs = frozenset(member.name for member in handed_back if own(member) in emitter.doubts)
    routines.count(size, record.site)
    routine = ir.Routine(
        f"{record.name}.{action.source.name}" if action else record.name,
        [emitter.base] if emitter.base else [],
        code,
        size <= _LONGEST_INLINE,
    )
    return Lowered(routine, frame, doubtful, outputs, size, steps)


def _enter(expressions: ExpressionLowering, record: Record, detects_edges: bool) -> None:
    emitter = expressions.emitter
    fresh = _FRESH_IN_A_FUNCTION if record.kind == "FUNCTION" else ("VAR_TEMP",)
    for member in record.stored:
        if member.section in fresh:
            emitter.write(expressions.variables.own(member), emitter.initial_value(member))
    for member in record.inputs:
        if detects_edges and member.name.casefold() + "$edge" in record.members:
            _detect_edge(expressions, record, member)


def _detect_edge(expressions: ExpressionLowering, record: Record, member: Variable) -> None:
    assert member.declaration is not None
    emitter, own = expressions.emitter, expressions.variables.own
    edge, last = (own(record.members[member.name.casefold() + suffix]) for suffix in ("$edge", "$last"))
    now, before = emitter.read(own(member)), emitter.read(last).expr
    high, low = (now.expr, before) if member.declaration.edge == "R_EDGE" else (before, now.expr)
    emitter.write(edge, Value(types.BOOL, ir.op("and", high, ir.op("not", low)), now.quality))
    emitter.write(last, Value(types.BOOL, now.expr))
