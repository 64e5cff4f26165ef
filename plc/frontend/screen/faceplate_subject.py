"""Reads a faceplate's settings, and finds what plays each of its roles."""

from __future__ import annotations

import re
from dataclasses import field

from plc.frontend.screen import codes
from plc.frontend.screen.faceplate_roles import COMMANDS, FEEDBACK, MARKS, NUMBERS, REASONS, ROLES
from plc.frontend.screen.faceplate_wiring import OPEN, Wiring
from plc.frontend.yaml.fields import check_keys, read_choice
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, as_list, as_scalar
from plc.model.datatypes import BOOL, Kind
from plc.model.diagnostics import did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.formulas import Constant, Formula, Gate, Name, gate, negated
from plc.model.report import Mistake, Report, Skip

COMMON_KEYS = ("of", "type", "title", "alarms", "badge")
LOOP_KEYS = ("range", "unit", "decimals", "span")
_EXAMPLE = "{type: motor, start: panel.start, stop: panel.stop, running: contactor}"


@dataclass
class Subject:
    """The loop, the motor or the valve that a faceplate shows."""

    type: str
    path: str  # as it is written, or empty if only roles are given
    is_library_block: bool = False
    roles: dict[str, Formula] = field(default_factory=dict)
    written: dict[str, Node] = field(default_factory=dict)  # the roles that the settings give
    texts: dict[str, list[tuple[Formula, str]]] = field(default_factory=dict)  # of the reasons that they word


class SubjectReader:
    def __init__(self, wiring: Wiring, settings: Mapping, prefix: str, report: Report) -> None:
        self._wiring, self._settings, self._prefix, self._report = wiring, settings, prefix, report

    def read(self) -> Subject:
        settings, errors = self._settings, self._report.errors
        path = self._prefix + settings.text("of") if settings.get("of") else ""
        kind = read_choice(settings, "type", tuple(ROLES)) if settings.get("type") else self._type_of(path.casefold())
        check_keys(settings, (*COMMON_KEYS, *(LOOP_KEYS if kind == "pid" else ()), *ROLES[kind]), self._report)
        subject = Subject(kind, path)
        if path:
            self._find_roles(subject)
        for role in ROLES[kind]:
            with self._report:
                if node := settings.get(role):
                    self._take_role(subject, role, node)
        if self._report.errors > errors:
            raise Skip
        return subject

    def _type_of(self, path: str) -> str:
        written = set(self._settings.entries)
        for kind, marks in MARKS.items():
            found = written | {role for role in ROLES[kind] if path and self._find(path, kind, role)}
            if any(mark <= found for mark in marks):
                return kind
        if not path:
            hint = f"Name a block, as in 'faceplate: level_loop', or give the roles, as in '{_EXAMPLE}'."
            raise Mistake("E202", "the faceplate does not say what it shows", self._settings, hint)
        if inner := self._blocks_within(path, tuple(ROLES)):
            return self._only(inner)[1]
        raise self._unknown(path)

    def _blocks_within(self, path: str, kinds: tuple[str, ...]) -> list[tuple[str, str]]:
        inside = (each for each in self._wiring.equipment if each[0].casefold().startswith(path + "."))
        return [(name, kind) for name, kind in inside if kind in kinds]

    def _only(self, blocks: list[tuple[str, str]]) -> tuple[str, str]:
        if len(blocks) > 1:
            names = ", ".join(name.removeprefix(self._prefix) for name, _ in blocks[:6])
            where = self._settings.need("of", "")
            raise Mistake(
                codes.MISFIT, f"'{self._settings.text('of')}' holds several blocks", where, f"Name one: {names}."
            )
        return blocks[0]

    def _unknown(self, path: str) -> Mistake:
        where, written = self._settings.need("of", ""), self._settings.text("of")
        own = (name for name, _ in self._wiring.equipment if name.casefold().startswith(self._prefix.casefold()))
        blocks = [name[len(self._prefix) :] for name in own]
        if any(name == path or name.startswith((path + ".", path + "_")) for name in self._wiring.program.signals):
            what = (
                f"a {self._settings.text('type')}" if self._settings.get("type") else "a PID loop, a motor or a valve"
            )
            return Mistake(
                codes.MISFIT,
                f"'{written}' does not have the pins of {what}",
                where,
                f"Give the roles, as in '{_EXAMPLE}'.",
            )
        listed = (
            f"There are: {', '.join(blocks[:8])}." if blocks else "Name a block, or what its tags' names start with."
        )
        owners = (name.rpartition(".")[0] for name in self._wiring.program.signals)
        hint = did_you_mean(written, blocks) or did_you_mean(path, owners, listed)
        return Mistake(codes.UNKNOWN_NAME, f"there is no block '{self._prefix}{written}'", where, hint)

    def _find_roles(self, subject: Subject) -> None:
        path, kind = subject.path.casefold(), subject.type
        inner = self._blocks_within(path, (kind,))
        has_own_pins = any(all(self._find(path, kind, role) for role in mark) for mark in MARKS[kind])
        if len(inner) == 1 or (inner and not has_own_pins):
            path = self._only(inner)[0].casefold()
        maker = self._wiring.formula(f"{path}.out")
        subject.is_library_block = isinstance(maker, Gate) and maker.kind == kind.upper()
        for role in ROLES[kind]:
            if name := self._find(path, kind, role):
                is_unwired = role in FEEDBACK and subject.is_library_block and self._wiring.formula(name) is None
                subject.roles |= {} if is_unwired else {role: Name(name)}
        if not subject.roles or (kind == "pid" and "pv" not in subject.roles and not self._settings.get("pv")):
            raise self._unknown(path)

    def _find(self, path: str, kind: str, role: str) -> str | None:
        for word in ROLES[kind][role]:
            for name in filter(None, (self._wiring.resolved(f"{path}{joint}{word}") for joint in "._")):
                trail = self._wiring.trail(Name(name))
                is_button = self._wiring.is_command(trail.steps[-1].name)
                if role in ("to_manual", "to_auto") and word != role and not is_button:
                    continue
                is_unwired = trail.end == OPEN and role in FEEDBACK
                if (role in COMMANDS or not is_button) and not is_unwired and self._fits(kind, role, name):
                    return name
        return None

    def _fits(self, kind: str, role: str, name: str) -> bool:
        steps = self._wiring.trail(Name(name)).steps
        signal = next(filter(None, (self._wiring.signal(step.name) for step in steps)), None)
        if signal is None:
            return True
        if role in NUMBERS or (role, kind) == ("out", "pid"):
            return not signal.type.count and signal.type.kind not in (Kind.BOOL, Kind.STRING)
        return signal.type == BOOL

    def _take_role(self, subject: Subject, role: str, node: Node) -> None:
        if role in REASONS and not isinstance(node, Scalar):
            worded = node.entries.values() if isinstance(node, Mapping) else ()
            subject.texts[role] = [(self._wire(subject, role, key), as_scalar(text).text) for key, text in worded]
            wires = [wire for wire, _ in subject.texts[role]] or [self._wire(subject, role, x) for x in as_list(node)]
            subject.roles[role] = gate("AND" if role == "permit" else "OR", *wires)
        else:
            subject.roles[role] = self._wire(subject, role, node)
        subject.written[role] = node
        opposite = {"manual": "auto", "auto": "manual"}.get(role, "")
        if opposite not in subject.written:
            subject.roles.pop(opposite, None)

    def _wire(self, subject: Subject, role: str, node: Node) -> Formula:
        text = as_scalar(node).text.strip()
        is_number = role in NUMBERS or (role, subject.type) == ("out", "pid")
        if is_number and re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?", text):
            return Constant(float(text))
        is_inverted = not is_number and text.casefold().startswith("not ")
        written = self._prefix + (text[4:].strip() if is_inverted else text)
        name = self._wiring.resolved(written.casefold())
        if name is None:
            known = (each.name for each in self._wiring.program.signals.values() if each.is_wire)
            hint = did_you_mean(written, known, "Name a tag, a command or the output of a block.")
            raise Mistake(codes.UNKNOWN_NAME, f"there is no signal '{written}'", node, hint)
        if not self._fits(subject.type, role, name):
            needed = "a number" if is_number else "a BOOL"
            raise Mistake(
                codes.WRONG_TYPE, f"'{role}' needs {needed}, and '{written}' is not one", node, "Name another signal."
            )
        return negated(Name(name)) if is_inverted else Name(name)
