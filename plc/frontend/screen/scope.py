"""What the names on one page mean."""

from __future__ import annotations

import re

from plc.frontend.screen import codes
from plc.frontend.yaml.nodes import Node, as_scalar
from plc.model.diagnostics import did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Program, Tag, UnknownSignal
from plc.model.program.alarms import Alarm
from plc.model.report import Located, Mistake

_ARRAY_NAME = re.compile(r"(.+)(?:\.[0-9]+|\[[^\[]*\])")


@dataclass(frozen=True)
class Scope:
    """`prefix` goes before each name. A name that starts with `/` does without it."""

    program: Program
    prefix: str = ""
    root: str = ""  # what `/` stands for: in a member's own screen, that member

    def full(self, name: str) -> str:
        name = name.strip()
        return self.root + name[1:] if name.startswith("/") else self.prefix + name

    def find(self, name: str) -> Tag | None:
        interface, full = self.program.interface, self.full(name)
        array = _ARRAY_NAME.fullmatch(full)
        if not (interface.has_tag(full) or (array and (interface.has_tag(array[1]) or "," in full))):
            return None  # without the search for a likely name, which is slow
        try:
            return interface.tag(full)
        except UnknownSignal:
            return None

    def tag(self, name: str, where: Located) -> Tag:
        if tag := self.find(name):
            return tag
        interface, full = self.program.interface, self.full(name)
        message = f"there is no tag '{full}'"
        if (parts := _ARRAY_NAME.fullmatch(name)) and (whole := self.find(parts[1])):
            last = whole.first_index + whole.type.length - 1
            has = f"has the elements {whole.first_index} to {last}" if whole.type.count else "is not an array"
            hint = f"{whole.name} {has}."
        elif full.casefold() in interface.commands:
            hint = "It is a command, which only 'press' takes."
        elif self._is_wire(full):
            message = f"'{full}' is not a tag, and an operator's screen sees only tags"
            hint = "Publish it under 'outputs'."
        elif self.prefix != self.root and interface.has_tag(self.root + name):
            hint = f"Write '/{name}' for a tag without this page's prefix."
        else:
            hint = self.likeliest(name, [tag.name for tag in interface.tags], "'plc tags' lists the tags.")
        raise Mistake(codes.UNKNOWN_NAME, message, where, hint)

    def single(self, node: Node) -> Tag:
        """One value, and not a whole array."""
        return one_value(self.tag(as_scalar(node).text, node), node)

    def writable(self, node: Node) -> Tag:
        tag = self.single(node)
        if not tag.writable:
            message = f"'{tag.name}' is read-only, so an operator cannot write it"
            raise Mistake(codes.READ_ONLY, message, node, "Name an input, or show this tag with 'text'.")
        return tag

    def command(self, name: str) -> str | None:
        found = self.program.interface.commands.get(self.full(name).casefold())
        return found and f"{found[0].name}.{found[0].outputs[found[1] - 1]}"

    def alarms(self, node: Node) -> list[Alarm]:
        """The one with this name, or else all those of a member or a macro with this name."""
        written = as_scalar(node).text.strip()
        known = self.program.interface.alarms
        is_all = written.removeprefix("/").casefold() == "all"
        name = self.full(written[:-3] if is_all else written).casefold()
        start = name if name.endswith((".", "_")) or not name else name + "."
        found = [each for each in known if each.name.casefold() == name]
        found = found or [each for each in known if each.name.casefold().startswith(start)]
        if not (found or is_all):
            hint = self.likeliest(written, [each.name for each in known], "Declare it under 'alarms' in the project.")
            raise Mistake(codes.UNKNOWN_NAME, f"there is no alarm '{self.full(written)}'", node, hint)
        return found

    def likeliest(self, name: str, known: list[str], otherwise: str) -> str:
        prefix = self.prefix.casefold()
        return did_you_mean(
            name, (each[len(prefix) :] for each in known if each.casefold().startswith(prefix)), otherwise
        )

    def _is_wire(self, name: str) -> bool:
        return any(f"{name}{pin}".casefold() in self.program.signals for pin in ("", ".out", ".q"))


def one_value(tag: Tag, where: Located) -> Tag:
    if tag.type.count:
        hint = f"Name one of its elements, as in {tag.name}.{max(tag.first_index, 0)}."
        raise Mistake(codes.WRONG_TYPE, f"'{tag.name}' is an array, and one value is needed", where, hint)
    return tag
