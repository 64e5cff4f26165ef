"""Random edits of every bundled YAML project, in seven layouts. PLC_EDITS=50 makes it a long run."""

import difflib
import os
import random
import re
from collections import Counter
from functools import lru_cache

import pytest
import yaml

from plc.editing.edits import apply, read_edit
from plc.model.diagnostics import PlcError
from tests.editing.edits.model import Model
from tests.editing.edits.random_edits import RandomEdits, inverse
from tests.editing.edits.samples import PROJECTS, SECTIONS, STYLES, TextLoader, load, sample, texts_of, with_texts
from tests.support.quick import trials

EDITS = int(os.environ.get("PLC_EDITS", 0))  # for each project in each layout
IN_A_ROW = 25
WIDTH = 120
WITH_BLOCKS = [project for project in PROJECTS if project != "waterworks/meter"]
# A short run has each project as it is, and in two of the other layouts.
CASES = [
    (project, style)
    for number, project in enumerate(PROJECTS)
    for at, style in enumerate(STYLES)
    if EDITS or not at or at % 3 == number % 3
]
loaded = lru_cache(maxsize=16)(load)


@lru_cache(maxsize=16)
def comments_of(text):
    """By line, from the gaps between PyYAML's tokens."""
    found, at = {}, 0
    for token in yaml.scan(text, TextLoader):
        start, end = token.start_mark.index, token.end_mark.index
        if getattr(token, "style", None) in ("|", ">"):
            start = text.index("\n", start)
        for comment in re.compile("#.*").finditer(text, at, max(start, at)):
            found[text.count("\n", 0, comment.start())] = comment[0]
        at = max(at, end)
    return found


def lines_of_items(text):
    """The numbers of the lines of each item and each section's key, from PyYAML's marks."""

    def last_line(node):
        if isinstance(node, yaml.ScalarNode) or node.flow_style:
            return node.end_mark.line - (node.end_mark.column == 0 and node.end_mark.line > node.start_mark.line)
        return max(last_line(each[1] if isinstance(each, tuple) else each) for each in node.value)

    def pairs(node):
        return node.value if isinstance(node, yaml.MappingNode) else []

    root, found = yaml.compose(text, TextLoader), {}
    macros = [pair for key, node in pairs(root) if key.value == "macros" for pair in pairs(node)]
    for macro, body in [("", root), *((key.value, node) for key, node in macros)]:
        for section, items in pairs(body):
            for key, node in pairs(items) if section.value in SECTIONS else ():
                found[macro, section.value, key.value] = range(key.start_mark.line, last_line(node) + 1)
    return found


def without_last_commas(text):
    """Its lines. Where commas part the items, the last one of a section has none."""
    return re.sub(r"(?m),(?=(  #.*)?$)", "", text).split("\n")


def leaves(value, path=()):
    if isinstance(value, dict | list):
        steps = value if isinstance(value, dict) else range(len(value))
        return {(path, None)}.union(*(leaves(value[step], (*path, step)) for step in steps))
    return {(path, value)}


def check_comments(edit, old, new):
    """Only a deleted item loses comments: those on its lines, and perhaps those right above."""
    before, after = Counter(), Counter()
    may_go, must_go = Counter(), Counter()
    for name, text in new.items():
        found, lines = comments_of(old[name]), old[name].split("\n")
        before.update(found.values())
        after.update(comments_of(text).values())
        for item, span in lines_of_items(old[name]).items() if edit["kind"] == "delete" else ():
            if item[:2] == (edit["macro"], edit["section"]) and item[2] in edit["names"]:
                must_go.update(found[line] for line in span if line in found)
                above = span.start - 1
                while above in found and lines[above].lstrip().startswith("#") and "-----" not in found[above]:
                    may_go[found[above]] += 1
                    above -= 1
                below = span.stop
                while below in found and lines[below].index("#") == len(lines[below]) - len(
                    lines[below].lstrip()
                ) > len(lines[span.start]) - len(lines[span.start].lstrip()):
                    may_go[found[below]] += 1
                    below += 1
    assert not before - after - may_go - must_go
    assert not after - (before - must_go) or (edit["kind"] == "duplicate" and after.keys() == before.keys())


def check_lines(edit, old, new, before, after):
    """The lines of the items that mean what they meant are the same, and the others change no more than they must."""
    old_items, new_items = before.items(), after.items()
    touched = {key for key, item in old_items.items() if new_items.get(key) != item}
    moved = {(edit["macro"], edit["section"], name) for name in edit["names"]} if edit["kind"] == "move" else set()
    removed = added = unfolded = 0
    for name, text in new.items():
        spans, old_lines, new_lines = (
            lines_of_items(old[name]),
            without_last_commas(old[name]),
            without_last_commas(text),
        )
        if len(old_lines) == 1:
            assert len(new_lines) == 1
            return
        free = {line for key in touched | moved for line in spans.get(key, ())}
        on_one_line = re.compile(rf" *{edit.get('section')}: \{{.")
        free |= {number for number, line in enumerate(old_lines) if on_one_line.match(line)}
        inside = {line for span in spans.values() for line in span}
        rest = iter(new_lines)
        for number, line in enumerate(old_lines):
            if number in inside and number not in free:
                assert line in rest
        gone, come = Counter(old_lines) - Counter(new_lines), Counter(new_lines) - Counter(old_lines)
        removed += sum(count for line, count in gone.items() if line.strip()[:1] not in ("", "#"))
        added += sum(count for line, count in come.items() if line.strip()[:1] not in ("", "#"))
        unfolded += sum(len(line) > WIDTH - 45 and 3 + line.count(":") for line in gone)
        if edit["kind"] == "rename" and edit["name"] != "out":
            word = edit.get("output", edit["name"])
            assert [line.replace(edit["to"], word).split() for line in new_lines] == [
                line.split() for line in old_lines
            ]
    if edit["kind"] != "rename":
        changes = len(leaves(old_items) ^ leaves(new_items))
        changes += sum(rewritten_list(edit, old_items[key]) for key in touched)
        assert removed <= 2 * changes + 2 * bool(changes)
        assert added <= 2 * changes + 2 * bool(changes) + unfolded
        if edit["kind"] == "invert":
            assert removed <= 1 and added <= 1


def rewritten_list(edit, item):
    """A gap among numbered pins gives those after it keys, and a short form that grows moves its list inwards."""
    if edit["kind"] in ("unwire", "delete"):
        return sum(key[-1].isdigit() for key in item)
    return len(item["select"]) + 1 if item.keys() == {"select"} else 0


def check_one(sources, edit):
    """Gives the project after the edit, or None if that is rightly refused."""
    old = texts_of(sources)
    trees = {name: loaded(text) for name, text in old.items()}
    try:
        edited = apply(read_edit(edit), sources)
    except PlcError as error:
        assert "anchor" in str(error) and re.search(r"<<: \*", old["project.yaml"])
        return None
    before, expected, new = Model(trees), Model(trees), edited.files
    made = [item.name for item in edited.made]

    def listed(macro, block):
        tree = trees[before.file_of(macro)]
        written = (tree["macros"][macro] if macro else tree)["blocks"][block].get("in", [])
        return len(written) if isinstance(written, list) else 1

    expected.apply(edit, made, listed)
    found = Model(trees | {name: loaded(text) for name, text in new.items()})
    assert list(found.items().items()) == list(expected.items().items())
    assert found.frames() == expected.frames()
    assert all(text.endswith("\n") == old[name].endswith("\n") for name, text in new.items())
    check_comments(edit, old, new)
    check_lines(edit, old, new, before, expected)
    changed = with_texts(sources, new)
    if (undo := inverse(edit, before, made)) and not may_not_return(edit, old, new):
        assert texts_of(with_texts(changed, apply(read_edit(undo), changed).files)) == old
    return changed


def may_not_return(edit, old, new):
    """A line that was unfolded stays so, and a comment can change its owner or be pushed out of its column."""
    for name, text in new.items():
        gone = Counter(old[name].split("\n")) - Counter(text.split("\n"))
        if edit["kind"] in ("set", "wire", "constant") and gone and text.count("\n") > old[name].count("\n"):
            return True
        if len(re.findall(r"\S   +# note", text)) < len(re.findall(r"\S   +# note", old[name])):
            return True
        if len(edit.get("to", "")) > 21 and re.search(r"\w{22}: .*# note", old[name]):  # the column is broken already
            return True
        if edit["kind"] == "duplicate" and len(comments_of(text)) > len(comments_of(old[name])):
            return True
    return False


@pytest.mark.parametrize(("project", "style"), CASES)
def test_an_edit_changes_what_it_means_to_and_nothing_else(project, style):
    edits, done = RandomEdits(random.Random(f"{project} {style} {EDITS}")), 0
    count = EDITS or trials(4, 2)
    for number in range(count):
        if number % IN_A_ROW == 0:
            sources = sample(project, style)
        edit = edits.draw(Model({name: loaded(text) for name, text in texts_of(sources).items()}))
        try:
            changed = check_one(sources, edit)
        except AssertionError as failure:
            failure.add_note(f"{edit}\n{difference(sources, edit)}")
            raise
        sources, done = changed or sources, done + bool(changed)
    assert done >= count // 2


@pytest.mark.parametrize("style", STYLES)
def test_making_a_macro_keeps_the_comments_and_the_other_items_lines(style):
    edits, done = RandomEdits(random.Random(f"{style} {EDITS}")), 0
    for _ in range(max(EDITS // 3, 2)):
        sources = sample(edits.pick(WITH_BLOCKS if EDITS else ["boiler", "waterworks/station"]), style)
        old = texts_of(sources)
        before = Model({name: loaded(text) for name, text in old.items()})
        edit = edits.draw(before, ["make_macro"])
        try:
            new = apply(read_edit(edit), sources).files
        except PlcError as error:
            assert re.search("in the same scan|refers to the anchor|Use the macro in a block", str(error)), edit
            continue
        ((name, text),), done = new.items(), done + 1
        check_comments(edit, old, new)
        after = Model({name: loaded(text) for name, text in (old | new).items()}).items()
        assert {key[2] for key in after if key[:2] == (edit["name"], "blocks")} == set(edit["names"])
        spans, items = lines_of_items(old[name]), before.items()
        free = {at for key, span in spans.items() if after.get(key) != items[key] for at in span}
        kept = {at for span in spans.values() for at in span} - free
        lines = without_last_commas(old[name])
        lost = Counter(lines[at] for at in kept) - Counter(without_last_commas(text))
        assert not (lost and lines[1:]), (edit, lost)
    assert done


def difference(sources, edit):
    try:
        files = apply(read_edit(edit), sources).files
    except PlcError as error:
        return str(error)
    pairs = ((sources.text(name).splitlines(), text.splitlines()) for name, text in files.items())
    return "\n".join(line[:200] for pair in pairs for line in difflib.unified_diff(*pair, lineterm="", n=2))
