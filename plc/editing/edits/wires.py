"""The edits of one pin: its wire, its constant, and the marks `not` and `prev`."""

from __future__ import annotations

import re
from collections.abc import Mapping

from plc.editing.edits import kinds, pins, settings
from plc.editing.edits.edited import listed
from plc.editing.edits.pins import Slot
from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.references import Reference, reads_inner_alarm, reword, source_of, term_of, with_marks
from plc.editing.edits.text.style import Quoted, Value
from plc.frontend.yaml import nodes
from plc.frontend.yaml.fields import is_marked_text, read_literal, with_decimal_point
from plc.frontend.yaml.texts import reads_as_value
from plc.library.blocks import Generic
from plc.model.datatypes import LREAL, Kind
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.program.devices import DEVICE_SIGNALS
from plc.model.report import Mistake

_LONGEST_VALUE, _LONGEST_LIST = 1000, 5000
_TYPED = re.compile(r"[^\W\d]\w*#\S.*")  # such as `State#idle`
_IN_QUOTES = re.compile(r"""(["'])(.*)\1""", re.DOTALL)
_LISTED = re.compile(r"""\s*("[^"]*"|'[^']*'|[^,]+?)\s*(?:,|$)""")
_LISTED_WITH_SPACES = re.compile(r"""\s*("[^"]*"|'[^']*'|[^\s,].*?)\s*(?:,(?![0-9])|$)""")  # as in `1, 2,5`
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+,[0-9]+")


def is_backward(project: Project, reference: Reference, order: Mapping[str, int]) -> bool:
    """Whether it reads a block that does not run before its own."""
    if reference.part.section != "blocks" or order.get(reference.head, -1) < order[reference.part.folded]:
        return False
    source = source_of(project, reference)
    return bool(source and source.section == "blocks")


def with_prev(project: Project, reference: Reference) -> str:
    if reads_inner_alarm(project, reference):
        block, reader = reference.term.text.partition(".")[0], reference.part.name
        raise PlcError(f"{reader} reads an alarm inside {block}, so it must run after {block}.")
    return with_marks(reference.text, prev=True)


def tell_of_prev(project: Project, changes: list[tuple[Reference, str]]) -> None:
    if changes:
        wires = listed(f"{reference.label(project)} now reads {text}" for reference, text in changes)
        which = "that block does" if len(changes) == 1 else "those blocks do"
        project.note(f"{wires}, the previous scan's value, since {which} not run earlier.")


def _slot(project: Project, edit: kinds.OfPin, appends: bool = True) -> Slot:
    return pins.find_slot(project, project.part(edit.macro, edit.section, edit.name), edit.pin, edit.item, appends)


def _probe(slot: Slot, text: str) -> Reference:
    """How a text would read on a pin."""
    return Reference(slot.part, slot.key.casefold(), slot.index, term_of(text), False)


def names_something(project: Project, probe: Reference) -> bool:
    path, part = probe.term.path, probe.part
    if len(path) == 2 and path[1] in DEVICE_SIGNALS and not part.scope.name and part.document.get(("devices", path[0])):
        return True
    is_index = path == ("index",) and part.section == "blocks" and part.get("each") is not None
    return is_index or source_of(project, probe) is not None


def _checked_wire(project: Project, slot: Slot, text: str) -> str:
    probe = _probe(slot, text)
    if probe.term.taken != "now" or not is_backward(project, probe, slot.part.scope.order()):
        return text
    tell_of_prev(project, [(probe, text := with_prev(project, probe))])
    return text


def wire(project: Project, edit: kinds.Wire) -> None:
    slot, text = _slot(project, edit), edit.source.strip()
    probe, old = _probe(slot, text), slot.reference()
    if not names_something(project, probe) and not _is_literal(probe.term.text):
        scope = slot.part.scope
        names = (part.name for section in ("blocks", "inputs", "commands") for part in scope.parts(section))
        hint = did_you_mean(probe.term.text.partition(".")[0], names, "")
        raise PlcError(f"There is no '{probe.term.text}' in {scope.described} to wire from. {hint}".rstrip())
    if old and old.term.inverted and names_something(project, old):
        text = with_marks(text, inverted=True)
    _fill(project, slot, _checked_wire(project, slot, text))


def _fill(project: Project, slot: Slot, value: Value) -> None:
    part, other = slot.part, {"when": "of", "of": "when"}.get(slot.key)
    if part.section == "alarms" and other and part.get(other):
        raise PlcError(f"An alarm has 'when' or 'of', and not both. Take the wire off '{other}' first.")
    pins.fill(project, slot, value)
    part.document.unfold_if_long(part.path)


def unwire(project: Project, edit: kinds.Unwire) -> None:
    pins.empty(project, _slot(project, edit, appends=False), edit.close)


def _wired(project: Project, edit: kinds.OfPin) -> Reference:
    slot = _slot(project, edit, appends=False)
    if (reference := slot.reference()) is None:
        raise PlcError(f"{slot.label} has {'several wires, so choose one' if slot.items > 1 else 'no wire yet'}.")
    if is_marked_text(reference.text) or not (names_something(project, reference) or _is_bare(reference)):
        raise PlcError(f"{slot.label} has a text, and no wire.")
    return reference


def _is_bare(reference: Reference) -> bool:
    return not reference.is_quoted or reference.part.document.style.is_json


def invert(project: Project, edit: kinds.Invert) -> None:
    reference = _wired(project, edit)
    is_on = not reference.term.inverted if edit.on is None else edit.on
    _mark(project, reference, with_marks(reference.text, inverted=is_on))


def prev(project: Project, edit: kinds.Prev) -> None:
    reference = _wired(project, edit)
    is_on, name = reference.term.taken != "prev" if edit.on is None else edit.on, reference.term.text
    source = source_of(project, reference)
    if reference.term.taken == "left":
        raise PlcError(f"{reference.label(project)} reads the copy before it in the same scan, so it takes no 'prev'.")
    if is_on and (source.section == "parameters" if source else len(reference.term.path) < 2):
        raise PlcError(f"'{name}' is a constant, so it has no previous value.")
    if not is_on and is_backward(project, reference, reference.part.scope.order()):
        raise PlcError(
            f"'{name}' does not run before {reference.part.name}, so the wire needs 'prev'. Move it up first."
        )
    _mark(project, reference, with_marks(reference.text, prev=is_on))


def _mark(project: Project, reference: Reference, text: str) -> None:
    if text != reference.text:
        reference.part.document.reword(reference.path, text)
        project.touch(reference.part)


def constant(project: Project, edit: kinds.Constant) -> None:
    enter(project, project.part(edit.macro, edit.section, edit.name), edit.pin, edit.value, edit.item, edit.text)


def enter(
    project: Project, part: Part, pin: str, given: kinds.Setting, item: int | None = None, is_text: bool = False
) -> None:
    """Puts on a pin what a user has typed, which may also be a wire or a list. Nothing empties it."""
    if isinstance(given, str) and len(given) > _LONGEST_LIST:
        raise PlcError(f"This is too long for {part.label(pin)}.")
    if isinstance(given, str) and not is_text and (inner := re.fullmatch(r"\s*\[(.*)\]\s*", given, re.DOTALL)):
        given = list((_LISTED_WITH_SPACES if ", " in inner[1] else _LISTED).findall(inner[1].strip()))
    is_empty = not given or (isinstance(given, str) and not given.strip())
    is_empty = is_empty and not (is_text and isinstance(given, str))
    slot = pins.find_slot(project, part, pin, item, appends=not is_empty and isinstance(given, str))
    if is_empty:
        pins.empty(project, slot)
        return
    if not isinstance(given, str) and (slot.index is not None or slot.row or part.section == "alarms"):
        raise PlcError(f"{slot.label} takes one value, and not a list.")
    values = [_value(project, slot, each, is_text) for each in (given if isinstance(given, list) else [given])]
    _fill(project, slot, values if isinstance(given, list) else values[0])
    if part.section == "outputs" and isinstance(values[0], Quoted) and not part.get("type"):
        settings.write(project, part, "type", "STRING")


def _is_literal(text: str) -> bool:
    return reads_as_value(text, {}) or bool(_TYPED.fullmatch(text))


def _value(project: Project, slot: Slot, given: kinds.Setting, is_text: bool) -> str:
    if not isinstance(given, str):
        raise PlcError(f"{slot.label} takes a value, or a list of values.")
    if len(given) > _LONGEST_VALUE - len("STRING#''"):
        raise PlcError(f"This is too long for {slot.label}. A longer text can be the default of a parameter.")
    if is_text:
        return _text(project, slot, given)
    if quoted := _IN_QUOTES.fullmatch(given := given.strip()):
        return _text(project, slot, quoted[2])
    probe = _probe(slot, given)
    if names_something(project, probe):
        return _checked_wire(project, slot, given)
    if (slot.declared and slot.declared.names_days) or is_marked_text(given):
        return given
    if _is_literal(probe.term.text) and _pin_kinds(project, slot) != {Kind.STRING}:
        return with_point(given)
    if Kind.STRING in _pin_kinds(project, slot):
        return _text(project, slot, given)
    raise PlcError(f"'{given}' is neither a value nor a name that {slot.label} can read. Write one like 1.5 or 50ms.")


def with_point(text: str) -> str:
    """In a list or within braces, the comma of `1,5` would part two values."""
    if number := _DECIMAL_COMMA.search(text):
        try:
            read_literal(number[0], LREAL, nodes.Scalar("", 1, 1, text))
        except Mistake as mistake:
            raise PlcError(f"{mistake.problem.message}. {mistake.problem.suggestion}") from None
    return with_decimal_point(text)


def _pin_kinds(project: Project, slot: Slot) -> frozenset[Kind]:
    """The kinds of value that it may take, as far as that is plain without the compiler."""
    if slot.declared:
        declared = slot.declared.type
        return declared.kinds if isinstance(declared, Generic) else frozenset({declared.kind})
    kind = project.type_of(slot.part)
    port = kind.find("inputs", slot.key) if isinstance(kind, Scope) else slot.part
    if port and port.section in ("inputs", "outputs") and port.get("type"):
        is_string = port.text("type").upper().startswith("STRING")
        return frozenset({Kind.STRING}) if is_string else frozenset(Kind) - {Kind.STRING}
    return frozenset(Kind) - ({Kind.STRING} if slot.part.section != "blocks" else set())


def _text(project: Project, slot: Slot, text: str) -> Quoted:
    """Quotes alone do not make a text of a name or a number."""
    probe = _probe(slot, text)
    is_sure = _pin_kinds(project, slot) == {Kind.STRING}
    is_value = _is_literal(probe.term.text) and (not is_sure or "#" in text)
    is_unreadable = bool(re.match(r"(?i)\s*(?:not\s+)*(?:prev|left)\b", text))
    if not (is_value or is_unreadable or is_marked_text(text) or names_something(project, probe)):
        return Quoted(text)
    return Quoted(f"STRING#'{text}'" if text.startswith("'") else f"STRING#{text}")


def mend_backward(project: Project, wires: list[Reference], order: Mapping[str, int]) -> None:
    """Gives `prev` to those of the wires that need it."""
    backward = [each for each in wires if each.term.taken == "now" and is_backward(project, each, order)]
    changes = [(each, with_prev(project, each)) for each in backward]
    reword(project, changes)
    tell_of_prev(project, changes)
