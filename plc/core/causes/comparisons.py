"""Puts a comparison that decided into words, since its constant is no link of the chain."""

from __future__ import annotations

from plc.core.causes.cells import Aspect, Cell
from plc.core.causes.slices import Findings, Slice
from plc.core.causes.steps import Entry, Located, Step, Write
from plc.core.causes.wording import cell_text
from plc.model.datatypes import Kind

_SIGNS = {"eq": "=", "ne": "<>", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_COMPARING_BLOCKS = ("EQ", "NE", "LT", "LE", "GT", "GE", "HYSTERESIS", "CTU", "CTD", "CTUD")
_MOST = 2


def comparison_notes(part: Slice, found: Findings) -> list[str]:
    if alarm := part.scan.names.alarm(part.cell):
        limits = [f"{key} {limit:g}" for key, limit in alarm.limits if limit is not None]
        return [f"its limits are {', '.join(limits)}"] if limits and part.cell.name.endswith(".active") else []
    is_inner_told = not part.block or part.block.partition("_")[0] in _COMPARING_BLOCKS
    comparisons = [each for each in found.comparisons if is_inner_told or each in found.given]
    texts = list(dict.fromkeys(filter(None, (_text(part, each) for each in comparisons[:50]))))
    return [" and ".join(texts)] if 0 < len(texts) <= _MOST else []


def _text(part: Slice, step: Step) -> str:
    name = step.name if step.value else _OPPOSITES[step.name]
    left, right = (_operand(part, arg) for arg in step.args)
    if not isinstance(left, Cell):
        left, right, name = right, left, _MIRRORED.get(name, name)
    if not isinstance(left, Cell) or right is None or any(arg.value != arg.value for arg in step.args):
        return ""
    if isinstance(right, Cell):
        return f"{left.name} {_SIGNS[name]} {right.name}" if right != left else ""
    is_alike = (right.type.kind is Kind.REAL) == (left.type.kind is Kind.REAL)
    if name == "eq" or not is_alike:  # the next link shows what it equals
        return ""
    program, value = part.scan.names.program, right.value
    if left.type.wrap(value) != value:
        return ""
    limit, parameter = cell_text(program, left, value), _parameter(part)
    return f"{left.name} {_SIGNS[name]} {f'{parameter} ({limit})' if parameter else limit}"


def _parameter(part: Slice) -> str:
    """The name of the one fixed number that a YAML block gets, if that is a parameter."""
    diagrams, box = part.scan.names.program.diagrams, None
    for name in (each for each in part.owner.split(".") if not each.isdecimal()):
        key = box.diagram if box else ""
        diagram = None if key is None else diagrams.get(key)
        boxes = (each for each in (diagram.boxes if diagram else ()) if each.kind == "block")
        if (box := next((each for each in boxes if each.name.casefold() == name), None)) is None:
            return ""
    terms = (term for pin in (box.inputs if box else ()) for term in pin.terms)
    fixed = [term for term in terms if term.kind != "wire" and term.type.kind is not Kind.BOOL]
    return fixed[0].text if len(fixed) == 1 and fixed[0].kind == "parameter" else ""


def _operand(part: Slice, step: Step) -> Cell | Step | None:
    """A signal or a constant, if the operand is no more than that."""
    while step.name != "const":
        step = part.other_outputs.get(step, step)
        if isinstance(step, Entry) or (isinstance(step, Write) and part.is_link(step)):
            return _named(part, step)
        is_step_time = step.name == "sub" and _is_lag(part, step.args[1])
        keeps_kind = step.name == "convert" and (step.type.kind is Kind.REAL) == (step.args[0].type.kind is Kind.REAL)
        if not (step.name in ("write", "index") or keeps_kind or is_step_time):
            return None
        step = step.args[0]
    return step


def _is_lag(part: Slice, step: Step) -> bool:
    return isinstance(step, Located) and bool((cell := part.cell_of(step)) and cell.whole.name.endswith(".$lag"))


def _named(part: Slice, step: Located) -> Cell | None:
    cell, names = part.cell_of(step), part.scan.names
    cell = cell and names.original(cell)
    if cell is None or cell == part.cell or cell.aspect is Aspect.QUALITY or names.is_hidden(cell.whole):
        return None
    return None if cell.type.kind in (Kind.BOOL, Kind.STRING) else cell
