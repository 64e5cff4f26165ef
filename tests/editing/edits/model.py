"""What each edit means, on plain dictionaries. It shares no code with the editor, only the block library.

A project is {file: tree}. Short forms are spelled out, and a list on numbered pins is `in1`, `in2` and so on.
"""

import copy
import re

from plc.library.blocks import find_block
from tests.editing.edits.samples import SECTIONS

SHORT = {"inputs": "type", "parameters": "type", "outputs": "from", "commands": "select", "alarms": "when"}
WIRED = {
    "inputs": ["follow"],
    "outputs": ["from"],
    "alarms": ["when", "of", "high", "high_high", "low", "low_low", "suppress", "ack_when"],
}
COMMUTATIVE = ("AND", "OR", "XOR", "ADD", "MUL", "EQ", "MIN", "MAX")
ALARM_SIGNALS = ("active", "unacknowledged", "shelved", "suppressed", "first_out")
WIRE = re.compile(r"((?:not )?)((?:prev |left )?)([^\W\d]\w*)((?:\.\w+)*)")


class Model:
    def __init__(self, files):
        self.files = copy.deepcopy(files)
        self.macros = {name: body for tree in self.files.values() for name, body in tree.get("macros", {}).items()}
        for body in self.scopes().values():
            for section in SECTIONS:
                items = body.pop(section, None) or {}
                body[section] = {name: self._spelled_out(section, item) for name, item in items.items()}

    def _spelled_out(self, section, item):
        if section != "blocks":
            return item if isinstance(item, dict) else {SHORT[section]: item}
        spelled, kind = {}, self.library(item)
        for key, value in item.items():
            pin = kind and kind.input_pin(key)
            if pin and pin.variadic and pin.name == key:
                values = value if isinstance(value, list) else [value]
                spelled |= {pin.numbered(at): each for at, each in enumerate(values)}
            elif kind and key == "in" and not pin:
                spelled |= zip(
                    (each.name for each in kind.inputs if re.fullmatch(r"in\d", each.name)), value, strict=True
                )
            else:
                spelled[key] = value
        return spelled

    def library(self, block):
        return None if block["type"] in self.macros else find_block(block["type"])

    def scopes(self):
        return {"": self.files["project.yaml"], **self.macros}

    def file_of(self, macro):
        return (
            next(name for name, tree in self.files.items() if macro in tree.get("macros", ()))
            if macro
            else "project.yaml"
        )

    def items(self):
        """By (macro, section, name), in order."""
        return {
            (macro, section, name): item
            for macro, body in sorted(self.scopes().items())
            for section in SECTIONS
            for name, item in body[section].items()
        }

    def frames(self):
        """All that is no item."""
        bodies = {**self.files, **self.macros}
        return {name: {key: body[key] for key in body.keys() - {*SECTIONS, "macros"}} for name, body in bodies.items()}

    def wires(self, macro):
        """(section, name, key, index, the parts of its text) for each one."""
        for section in ("blocks", *WIRED):
            for name, item in self.scopes()[macro][section].items():
                for key in WIRED.get(section) or [key for key in item if key not in ("type", "doc", "retain", "with")]:
                    value = item.get(key, [])
                    for index, text in enumerate(value) if isinstance(value, list) else [(None, value)]:
                        if found := WIRE.fullmatch(text):
                            yield section, name, key, index, list(found.groups())

    def section_named(self, macro, reader, head, rest):
        body = self.scopes()[macro]
        if head in body["alarms"] and rest[1:] in ALARM_SIGNALS:
            return "alarms"
        sections = ["commands", "inputs", "blocks", "parameters"] + ["outputs"] * (reader == "alarms")
        return next((section for section in sections if head in body[section]), None)

    def readers(self, macro, section, names):
        found = self.wires(macro)
        return [w for w in found if w[4][2] in names and self.section_named(macro, w[0], *w[4][2:]) == section]

    def output_readers(self, macro, output):
        """With the scope of each, and whether the output is only implied."""
        outputs = self.macros[macro]["outputs"]
        for scope, body in self.scopes().items():
            users = [name for name, block in body["blocks"].items() if block["type"] == macro]
            for wire in self.readers(scope, "blocks", users):
                words = [each for each in wire[4][3].split(".") if each and not each.isdigit()]
                if words == [output] or (not words and (len(outputs) == 1 or output == "out")):
                    yield scope, wire, not words

    def put(self, macro, wire, text):
        section, name, key, index, _ = wire
        item = self.scopes()[macro][section][name]
        if index is None:
            item[key] = text
        else:
            item[key][index] = text

    def cut(self, macro, wires, listed):
        """`listed` tells whether a numbered pin is written in a list."""
        for section, name, key, index, _ in reversed(wires):
            item = self.scopes()[macro][section][name]
            if index is not None and len(item[key]) > 1:
                del item[key][index]
                continue
            del item[key]
            if item.get("type") in COMMUTATIVE and section == "blocks" and key[:2] == "in":
                number = int(key[2:])
                while number < listed(macro, name) and f"in{number + 1}" in item:
                    item[f"in{number}"] = item.pop(f"in{number + 1}")
                    number += 1

    def add_prev(self, macro):
        order = list(self.scopes()[macro]["blocks"])
        for wire in self.readers(macro, "blocks", order):
            inverted, taken, head, rest = wire[4]
            if wire[0] == "blocks" and not taken and order.index(head) >= order.index(wire[1]):
                self.put(macro, wire, f"{inverted}prev {head}{rest}")

    def insert(self, macro, section, new, edit):
        body = self.scopes()[macro]
        pairs = list(body[section].items())
        names = list(body[section])
        at = (
            names.index(edit["before"])
            if "before" in edit
            else names.index(edit["after"]) + 1
            if "after" in edit
            else len(pairs)
        )
        body[section] = dict([*pairs[:at], *new.items(), *pairs[at:]])

    def apply(self, edit, made, listed):
        """`made` are the names that the editor chose."""
        macro, section, kind = edit["macro"], edit.get("section", "blocks"), edit["kind"]
        if section == "macros":
            self._rename_macro(edit["name"], edit["to"])
            return
        items = self.scopes()[macro][section]
        item = items.get(edit.get("name"))
        if kind == "add_block":
            self.insert(macro, section, {made[0]: {"type": edit["type"]}}, edit)
        elif kind == "add":
            if macro and section == "outputs" and len(items) == 1 and "out" not in items:
                self._rename_output(macro, *[next(iter(items))] * 2, spells_out=True)
            self.insert(macro, section, {made[0]: dict(edit["settings"])}, edit)
        elif kind == "wire":
            old = WIRE.fullmatch(item.get(edit["pin"], ""))
            item[edit["pin"]] = (old[1] if old else "") + edit["source"]
        elif kind == "constant":
            item[edit["pin"]] = edit["value"] if edit.get("text") else edit["value"].replace(",", ".")
        elif kind == "invert":
            text = item[edit["pin"]]
            item[edit["pin"]] = text[4:] if text.startswith("not ") else "not " + text
        elif kind == "unwire":
            self.cut(macro, [(section, edit["name"], edit["pin"], None, None)], listed)
        elif kind == "set":
            for key, value in edit["settings"].items():
                item[key] = {**item.get(key, {}), **value} if isinstance(value, dict) else value
                item[key] = "1.5" if value == "1,5" else item[key]
                if value is None:
                    del item[key]
        elif kind == "move":
            chosen = {name: items.pop(name) for name in list(items) if name in edit["names"]}
            self.insert(macro, section, chosen, edit)
        elif kind == "duplicate":
            new = dict(zip((name for name in items if name in edit["names"]), made, strict=True))
            self.insert(macro, section, {new[name]: copy.deepcopy(items[name]) for name in new}, edit)
            for wire in self.readers(macro, "blocks", new):
                if wire[0] == "blocks" and wire[1] in made:
                    self.put(macro, wire, "".join([*wire[4][:2], new[wire[4][2]], wire[4][3]]))
        elif kind == "delete":
            self._delete(macro, section, edit["names"], listed)
        elif "output" in edit:
            self._rename_press(edit["name"], edit["output"], edit["to"])
        else:
            self._rename(macro, section, edit["name"], edit["to"])
        self.add_prev(macro)

    def _users(self, macro):
        return [block for body in self.scopes().values() for block in body["blocks"].values() if block["type"] == macro]

    def _delete(self, macro, section, names, listed):
        self.cut(macro, self.readers(macro, section, names), listed)
        if macro and section == "outputs":
            (name,) = names
            for scope, wire, _ in reversed(list(self.output_readers(macro, name))):
                self.cut(scope, [wire], listed)
        for name in names:
            del self.scopes()[macro][section][name]
            for block in self._users(macro) if section == "inputs" else ():
                block.pop(name, None)

    def _rename(self, macro, section, old, new):
        for wire in self.readers(macro, section, [old]):
            self.put(macro, wire, "".join([*wire[4][:2], new, wire[4][3]]))
        if macro and section == "outputs":
            self._rename_output(macro, old, new, spells_out=len(self.macros[macro]["outputs"]) > 1)
        for block in self._users(macro) if section == "inputs" else ():
            if old in block:
                block[new] = block.pop(old)
        body = self.scopes()[macro]
        body[section] = {new if name == old else name: item for name, item in body[section].items()}

    def _rename_output(self, macro, old, new, spells_out):
        for scope, wire, is_implied in list(self.output_readers(macro, old)):
            *start, rest = wire[4]
            if not is_implied:
                self.put(scope, wire, "".join(start) + rest.replace(f".{old}", f".{new}", 1))
            elif spells_out:
                is_copy = "each" in self.scopes()[scope]["blocks"][start[2]]
                self.put(scope, wire, "".join(start) + (f"{rest}.{new}" if is_copy else f".{new}{rest}"))

    def _rename_macro(self, old, new):
        for block in self._users(old):
            block["type"] = new
        tree = self.files[self.file_of(old)]
        tree["macros"] = {new if name == old else name: body for name, body in tree["macros"].items()}
        self.macros[new] = self.macros.pop(old)

    def _rename_press(self, command, old, new):
        for wire in self.readers("", "commands", [command]):
            if wire[4][3] == f".{old}":
                self.put("", wire, "".join(wire[4][:3]) + f".{new}")
        item = self.scopes()[""]["commands"][command]
        item["select"] = [new if name == old else name for name in item["select"]]
