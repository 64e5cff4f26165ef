"""Lowers the call of a program instance by its task."""

from __future__ import annotations

from plc import ir
from plc.frontend.iec.lower.emitter import Emitter
from plc.frontend.iec.lower.instance_calls import InstanceCalls
from plc.frontend.iec.lower.routines import ProgramRoutines
from plc.frontend.iec.typed.program import Run
from plc.library import types
from plc.model.datatypes import ULINT
from plc.model.program import Header, Signal


def lower_run(routines: ProgramRoutines, run: Run) -> ir.Statement:
    """Every cyclic task is due in the first scan."""
    emitter, cycle = Emitter(routines, run.site), routines.program.cycle
    expressions = routines.lowering(emitter, None)
    scans_before = ir.op("sub", ir.Load(ULINT, Header.SCAN), ir.Const(ULINT, 1))
    phase = ir.op("mod", scans_before, ir.Const(ULINT, run.interval // cycle))
    due = ir.op("eq", phase, ir.Const(ULINT, 0)) if run.interval > cycle else ir.TRUE
    if run.trigger is not None:
        due = _triggered(emitter, run, expressions.value(run.trigger).expr, due if run.interval else ir.FALSE)
    with emitter.only_if(due):
        InstanceCalls(expressions).call(run.call)
    whole = ir.Scope(ir.Label(), [*emitter.doubts.clearings(routines.storage), *emitter.code])
    ir.note_source([whole], run.site.span(run.call.source.at, run.call.source.end))
    return whole


def _triggered(emitter: Emitter, run: Run, trigger: ir.Expr, periodic: ir.Expr) -> ir.Expr:
    """The interval counts only while the trigger is false."""
    level, last = emitter.let(trigger), emitter.cell(types.BOOL)
    emitter.storage.assembly.add(Signal(f"{run.call.instance.root.name}$trigger", level.type, last.offset))
    due = emitter.let(ir.select(level, ir.op("not", last), periodic))
    emitter.code.append(ir.Store(last, level))
    return due
