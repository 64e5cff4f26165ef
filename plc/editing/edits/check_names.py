"""Finds the parts that a project's checks name, so that an edit keeps the meaning of each check."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from plc.editing.edits.edited import listed
from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.text.tree import elements, members, text_of
from plc.frontend.yaml.checks import KINDS
from plc.ir.alarm_table import SIGNAL_NAMES
from plc.model.diagnostics import PlcError

_AFTER_COMPARISON = re.compile(r"[=<>]\s*$")


class _Word(NamedTuple):
    text: str  # case-folded
    start: int
    end: int


class Mention(NamedTuple):
    """One word in a check. The output that a block's bare name implies has no width."""

    check: Part
    kind: str
    start: int
    end: int
    part: Part
    output: _Word | None = None  # of a command


def mentions(project: Project) -> list[Mention]:
    checks = [check for scope in project.scopes() for check in scope.parts("checks")]
    labels = _labels(project) if checks else set()
    return [
        mention
        for check in checks
        for kind in check.keys.keys() & KINDS
        for words in _names(check.text(kind), labels)
        for mention in _resolved(project, Mention(check, kind, 0, 0, check), check.scope, words)
    ]


def _labels(project: Project) -> set[str]:
    enums = (entry.value for scope in project.scopes() for entry in Scope(scope.document).section("enums").values())
    return {name for each in enums for name in members(each) or (text_of(item).casefold() for item in elements(each))}


def _names(text: str, labels: Collection[str]) -> Iterator[list[_Word]]:
    """The words of each name, without its numbers and indices."""
    from plc.frontend.checks.parser import names_in
    from plc.frontend.iec.syntax.tree import Member

    for name in names_in(text):
        if name.steps or not (name.name.casefold() in labels and _AFTER_COMPARISON.search(text, 0, name.at)):
            words = [(name.name, name.at), *((each.name, each.at) for each in name.steps if isinstance(each, Member))]
            yield [_Word(word.casefold(), at, at + len(word)) for word, at in words]


def _resolved(project: Project, blank: Mention, scope: Scope, words: Sequence[_Word]) -> Iterator[Mention]:
    """The order of the search is that of the check's compiler: signals, then blocks, then parameters."""
    word, rest = words[0], words[1:]
    alarms = ("alarms",) if rest and rest[0].text in SIGNAL_NAMES else ()
    sections = (*alarms, "commands", "blocks") if rest else ("inputs", "outputs", "commands", "blocks", "parameters")
    part = next(filter(None, (scope.find(section, word.text) for section in sections)), None)
    if part is None and not rest and scope == blank.check.scope:
        part = project.top.find("parameters", word.text)
    if part is None:
        return
    yield blank._replace(start=word.start, end=word.end, part=part, output=rest[0] if rest else None)
    if isinstance(macro := project.type_of(part), Scope):
        if rest:
            yield from _resolved(project, blank, macro, rest)
        elif main := macro.find("outputs", "out") or next(iter(macro.parts("outputs")), None):
            copy = re.match(r"\.[0-9]+|\[[^\]]*\]|", blank.check.text(blank.kind)[word.end :])
            end = word.end + (copy.end() if copy and part.get("each") else 0)
            yield blank._replace(start=end, end=end, part=main)


def _rewrite(project: Project, changes: Iterable[tuple[Mention, str]]) -> None:
    by_check = defaultdict[tuple[Part, str], list[tuple[int, int, str]]](list)
    for mention, word in changes:
        by_check[mention.check, mention.kind].append((mention.start, mention.end, word))
    # All are read first, since an alias changes with its anchor.
    texts = {(check, kind): check.text(kind) for check, kind in by_check}
    for check, kind in sorted(by_check, key=lambda each: each[0].document.is_shared(each[0].path_of(each[1]))):
        text = texts[check, kind]
        for start, end, word in sorted(by_check[check, kind], reverse=True):
            text = text[:start] + word + text[end:]
        check.document.allow_sharing(check.path)
        if check.text(kind) != text:
            check.document.reword(check.path_of(kind), text)


class CheckRenaming:
    """Make it before anything is renamed, and call `verify` afterwards."""

    def __init__(self, project: Project, part: Part, new: str) -> None:
        self._project, self._before, self._old, self._new = project, mentions(project), part, new
        is_main = part.section == "outputs" and part.scope.parts("outputs")[0] == part
        own = (each for each in self._before if each.part == part and not (is_main and each.start == each.end))
        _rewrite(project, ((each, "." * (each.start == each.end) + new) for each in own))

    def verify(self) -> None:
        renamed = Part(self._old.scope, self._old.section, self._new)
        for old, new in zip(self._before, mentions(self._project), strict=False):
            meant = renamed if old.part == self._old else old.part
            if meant != new.part and not (_shows(meant, new.part) or _shows(new.part, meant)):
                raise PlcError(f"In {old.check.label()}, '{self._new}' would mean something else. Choose another name.")


def _shows(output: Part, block: Part) -> bool:
    is_pair = (output.section, block.section) == ("outputs", "blocks") and output.scope == block.scope
    return is_pair and output.text("from").casefold() in (block.folded, f"{block.folded}.out")


def rename_command_output(project: Project, command: Part, old: str, new: str) -> None:
    named = ((each, each.output) for each in mentions(project) if each.part == command and each.output)
    _rewrite(
        project, [(each._replace(start=word.start, end=word.end), new) for each, word in named if word.text == old]
    )


def move_into_block(project: Project, parts: Collection[Part], block: str) -> None:
    _rewrite(
        project, [(each._replace(end=each.start), f"{block}.") for each in mentions(project) if each.part in parts]
    )


def tell_of_checks(project: Project, gone: Collection[Part]) -> None:
    """A check is never dropped or cut down without its author, so it stays as it is."""
    if left := [each for each in mentions(project) if each.part in gone]:
        checks = listed(dict.fromkeys(each.check.label() for each in left))
        names = listed(dict.fromkeys(each.part.name for each in left))
        project.note(f"This edit does not change {checks}, where {names} is named. Mend that in the text.")
