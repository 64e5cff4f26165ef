"""Draws edits that make sense for a project, and gives the edit that undoes one."""

import itertools

from plc.library.blocks import block_names, find_block
from tests.editing.edits.model import WIRE

TEXTS = (
    "Plain words",
    "a, b",
    "key: value",
    "# no comment",
    'it\'s "so"',
    "[x] {y}",
    "Насос 🙂",
    "two\nlines",
    "- 5 %",
    "null",
)
KINDS = (
    *("add_block", "add", "wire", "wire", "constant", "invert", "unwire"),
    *("set", "set", "rename", "rename", "move", "delete", "duplicate"),
)
NUMBERS = ("1,5", "-12", "16#FF", "50 ms", "T#1m30s", "true", "2e-3")


class RandomEdits:
    def __init__(self, chance):
        self.chance, self.numbers = chance, itertools.count()

    def name(self):
        return self.chance.choice(("n{}x", "Насос_{}ы", "a_rather_long_new_name_{}z", "𠮷{}x")).format(
            next(self.numbers)
        )

    def draw(self, model, kinds=KINDS):
        """Every second edit is of the project's own level."""
        while True:
            self.model, self.macro = model, self.chance.choice(["", self.chance.choice(list(model.scopes()))])
            self.body, kind = model.scopes()[self.macro], self.chance.choice(kinds)
            try:
                return {"kind": kind, "macro": self.macro} | getattr(self, kind)()
            except IndexError:  # there is nothing to choose from
                continue

    def pick(self, among):
        return self.chance.choice(list(among))

    def some(self, section):
        """Neighbours more often than not."""
        names = list(self.body[section])
        start = names.index(self.pick(names))
        near = names[start : start + self.chance.choice((1, 2, 3, 6))]
        return self.chance.sample(near, self.chance.randint(1, len(near)))

    def place(self, section, apart=()):
        others = [name for name in self.body[section] if name not in apart]
        return {self.pick(("before", "after")): self.pick(others)} if others and self.chance.random() < 0.8 else {}

    def source(self):
        section = self.pick(("blocks", "blocks", "inputs"))
        name = self.pick(self.body[section])
        kind = section == "blocks" and self.model.library(self.body[section][name])
        return f"{name}.{self.pick(kind.outputs).name}" if kind and kind.outputs else name

    def pin(self, is_wired=False, takes=lambda pin: True):
        name = self.pick(self.body["blocks"])
        block = self.body["blocks"][name]
        kind, names = self.model.library(block), []
        for pin in filter(takes, kind.inputs) if kind else ():
            count = 1 + sum(pin.numbered(at) in block for at in range(20))
            names += [pin.numbered(at) for at in range(count)] if pin.variadic else [pin.name]
        if block["type"] in self.model.macros and takes(None):
            names = list(self.model.macros[block["type"]]["inputs"])
        names = [each for each in names if not isinstance(block.get(each), list)]
        wired = [each for each in names if (found := WIRE.fullmatch(block.get(each, ""))) and self.is_name(found)]
        return {"name": name, "pin": self.pick(wired if is_wired else names)}

    def is_name(self, found):
        return self.model.section_named(self.macro, "blocks", found[3], found[4])

    def add_block(self):
        named = {"name": self.name()} if self.chance.random() < 0.5 else {}
        return {"type": find_block(self.pick(block_names())).name} | named | self.place("blocks")

    def add(self):
        section = self.pick(("inputs", "outputs", "alarms", "parameters", *["commands"] * (not self.macro)))
        key = {"outputs": "from", "alarms": "when", "commands": "select"}.get(section, "type")
        settings = {key: ["go", "halt"] if key == "select" else "INT" if key == "type" else self.source()}
        if self.chance.random() < 0.5:
            settings["doc"] = self.pick(TEXTS)
        return {"section": section, "name": self.name(), "settings": settings} | self.place(section)

    def wire(self):
        if self.chance.random() < 0.2:
            name = self.pick(
                name for name, item in self.body["outputs"].items() if not isinstance(item.get("from"), list)
            )
            return {"section": "outputs", "name": name, "pin": "from", "source": self.source()}
        return self.pin() | {"source": self.source()}

    def constant(self):
        if self.chance.random() < 0.3:
            return self.pin() | {"value": self.pick(TEXTS[:-1]), "text": True}
        return self.pin(takes=lambda pin: not (pin and pin.names_days)) | {"value": self.pick(NUMBERS)}

    def invert(self):
        return self.pin(is_wired=True)

    unwire = invert

    def set(self):
        section = self.pick(("blocks", "blocks", "inputs", "outputs", "alarms", "commands", "parameters"))
        choices = [{"doc": self.pick(TEXTS)}, {"doc": None}]
        if section == "blocks":
            choices += [{"retain": "true"}, {"retain": None}, {"each": "3"}, {"with": {"type": "UINT"}}, {"with": None}]
        elif section in ("inputs", "outputs") and not self.macro:
            choices += [{"max": "1,5"}, {"unit": "%"}, {"unit": None}, {"status": "discrete 900"}, {"modbus": None}]
        return {"section": section, "name": self.pick(self.body[section]), "settings": self.pick(choices)}

    def rename(self):
        section = self.pick(("blocks", "blocks", "inputs", "outputs", "alarms", "commands", "macros"))
        name = self.pick(self.model.macros if section == "macros" else self.body[section])
        edit = {"section": section, "name": name, "to": self.name()}
        if section == "commands" and self.chance.random() < 0.5:
            edit["output"] = self.pick(self.body[section][name]["select"])
        return edit

    def move(self):
        section = self.pick(("blocks", "blocks", "blocks", "inputs", "outputs"))
        return {"section": section, "names": (names := self.some(section))} | self.place(section, names)

    def delete(self):
        section = self.pick(("blocks", "blocks", "inputs", "outputs", "alarms", "commands"))
        return {"section": section, "names": self.some(section)[: 1 if section == "outputs" else None]}

    def duplicate(self):
        return {"names": self.some("blocks")} | self.place("blocks")

    def make_macro(self):
        return {"names": self.some("blocks"), "name": self.name(), "block": self.name()}


def inverse(edit, model, made):
    """`model` is from before the edit. None where the first text cannot be expected back."""
    kind, section = edit["kind"], edit.get("section", "blocks")
    where = {"macro": edit["macro"], "section": section}
    if kind == "invert":
        return edit
    if kind == "rename" and "output" in edit:
        return edit | {"output": edit["to"], "to": edit["output"]}
    if kind == "rename":
        is_implied = section == "outputs" and edit["name"] == "out"
        return None if is_implied else edit | {"name": edit["to"], "to": edit["name"]}
    items = model.scopes()[edit["macro"]][section]
    if kind in ("add", "add_block", "duplicate"):
        spells_out = edit["macro"] and section == "outputs" and len(items) == 1
        return {"kind": "delete", "names": made} | where if items and not spells_out else None
    if kind == "set":
        ((key, value),) = edit["settings"].items()
        return edit | {"settings": {key: None}} if value and key not in items[edit["name"]] else None
    if kind in ("wire", "constant") and edit["pin"] not in items[edit["name"]] and not edit["pin"][-1].isdigit():
        return {"kind": "unwire", "name": edit["name"], "pin": edit["pin"]} | where
    return None
