"""Where tags and selectors lie when a client browses the project. Their node ids do not depend on it.

The tags `motors[1].speed` and `motors[1].run` lie in an object `motors[1]`, which lies in an object `motors`. If all
the tags of `motors` have the folder `Drives`, that object lies in the folder. If they disagree, each tag that has a
folder lies there by itself, under its whole name. In a system, all this happens inside the member's object.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from plc.model.program import Interface, Selector, Tag

PROJECT = "$project"
_FOLDERS = f"{PROJECT}/"  # how the key of a folder begins
_FIRST_PART = re.compile(r"[^.\[]*")


class Place(NamedTuple):
    key: str
    name: str
    parent: str

    @property
    def is_folder(self) -> bool:
        return self.key.startswith(_FOLDERS)


class Tree:
    def __init__(self, interface: Interface) -> None:
        self._places: dict[str, Place] = {}  # by case-folded key
        self._children: defaultdict[str, list[str]] = defaultdict(list)
        self._has_members = interface.opcua.has_members
        in_model = interface.opcua.bindings if interface.opcua.packed_model else {}  # which has a place for those
        tags = (tag for tag in interface.tags if tag.folder or tag.name not in in_model)
        entries: list[Selector | Tag] = [*interface.selectors, *tags]
        shared: dict[str, tuple[str, ...] | None] = {}  # the folder of each outermost name, if its tags agree on one
        for entry in entries:
            top = self._top(entry.name).casefold()
            shared[top] = entry.folder if shared.get(top, entry.folder) == entry.folder else None
        # A name such as `rack` may be a tag and also the start of another, which then lies under that tag.
        for entry in sorted(entries, key=lambda each: each.name != self._top(each.name)):
            self._add_entry(entry, shared[self._top(entry.name).casefold()] is not None)

    def place(self, key: str) -> Place | None:
        """In any letter case."""
        return self._places.get(key.casefold())

    def children(self, key: str) -> list[str]:
        return self._children.get(key, [])

    def _member(self, name: str) -> str:
        """With the dot after it."""
        return name[: name.find(".") + 1] if self._has_members else ""

    def _top(self, name: str) -> str:
        first = _FIRST_PART.match(name, len(self._member(name)))
        return name[: first.end()] if first else name

    def _add_entry(self, entry: Selector | Tag, is_with_its_object: bool) -> None:
        name, member = entry.name, self._member(entry.name)
        parent = self._add(member[:-1], member[:-1], PROJECT) if member else PROJECT
        path = _FOLDERS + member.replace(".", "/")
        for folder in entry.folder:
            parent, path = self._add(path + folder, folder, parent), f"{path}{folder}/"
        start = len(member)
        for at in range(start + 1, len(name)) if is_with_its_object or not entry.folder else ():
            if name[at] in ".[":
                parent = self._add(name[:at], name[start:at], parent)
                start = at + 1 if name[at] == "." else start
        self._add(name, name[start:], parent)

    def _add(self, key: str, name: str, parent: str) -> str:
        """Gives the key as it was first spelt."""
        folded = key.casefold()
        if (place := self._places.get(folded)) is None:
            place = self._places[folded] = Place(key, name, parent)
            self._children[parent].append(key)
        return place.key
