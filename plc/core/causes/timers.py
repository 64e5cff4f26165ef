"""What a timer is doing, and the scan in which its input started that."""

from __future__ import annotations

from typing import NamedTuple

from plc.core.causes.cells import Cell
from plc.core.causes.scans import Scan, Scans
from plc.core.causes.slices import Slice
from plc.core.causes.steps import Step
from plc.core.causes.wording import duration_text
from plc.model.datatypes import Kind

_KINDS = ("TON", "TOF", "TP")


class Timing(NamedTuple):
    note: str
    place: int | None  # in which to look at the input; None if that lies before the known past
    preset: Step | None  # where it decided


def is_timer(part: Slice) -> bool:
    has_run = part.write is not None and part.write.is_of_library
    return has_run and part.block.partition("_")[0] in _KINDS and bool(part.scan.names.state_of(part.owner))


def input_of(part: Slice) -> Step:
    assert part.write and part.write.call
    return part.write.call.args[0]


def timing_of(scans: Scans, part: Slice) -> Timing:
    assert part.write and part.write.call
    scan, kind = part.scan, part.block.partition("_")[0]
    last, q, elapsed, start = (
        Cell(scan.names.program.signals[f"{part.owner}.{name}"]) for name in ("_last", "q", "et", "_start")
    )
    preset = next(arg for arg in part.write.call.args if arg.type.kind is Kind.TIME)
    outputs = {cell: part.left_by_call(cell).value for cell in (q, elapsed)}
    is_on, has_input, whole = outputs[q], input_of(part).value, duration_text(preset.value)
    # Of a call that a later one has undone, only the scan before still has the start.
    place = scan.place - part.is_passing
    if kind == "TP":
        began, edge, is_running = _last_change(scans, scan, [start], place), "rose", is_on
    else:  # two calls in one scan start it again, and leave its input as it was
        began, edge = _last_change(scans, scan, [last, start], place), "rose" if kind == "TON" else "fell"
        is_running = has_input != is_on
    if part.is_passing and is_running and not outputs[elapsed]:
        began = scan.place
    is_idle = has_input is (kind == "TOF") if kind != "TP" else False
    if is_idle or (began is None and kind != "TON" and not is_running):
        return Timing("", scan.place, None)
    when = "before the known past" if began is None else f"in scan {scans.past.scan_of(began)}"
    if is_running:
        left = duration_text(max(preset.value - outputs[elapsed], 0))
        return Timing(f"its input {edge} {when}, and {left} of {whole} are still to go", began, preset)
    return Timing(f"its {whole} ran out after its input {edge} {when}", began, preset)


def _last_change(scans: Scans, scan: Scan, cells: list[Cell], place: int) -> int | None:
    known = cells if place == scan.place else filter(None, map(scan.was, cells))
    return max(filter(None, (scans.last_change(cell, place) for cell in known)), default=None)
