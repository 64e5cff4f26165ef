"""Renaming, making a macro, and reordering without `prev` leave a program's behaviour as it was."""

import os
import random
from collections import defaultdict
from functools import cache

import pytest

from plc.core.engine import Engine
from plc.core.requests import Press, Request, Write
from plc.editing.edits import apply, read_edit
from plc.frontend import loader
from plc.model.datatypes import Kind
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources
from tests.editing.edits.model import Model
from tests.editing.edits.random_edits import RandomEdits
from tests.editing.edits.samples import PLANT, PROJECTS, load, sample, texts_of, with_texts

ROUNDS = max(int(os.environ.get("PLC_EDITS", 0)) // 10, 1)
EDITS, SCANS = 6, 60 if ROUNDS > 1 else 12


def run(sources, input_names, seed):
    """Each signal's values and qualities in every scan, by name. All random blocks draw the same numbers."""
    build, chance = loader.build(sources), random.Random(seed)
    program, machine = build.program, Engine(build, interpreted=True).machine(0)
    for signal in program.seeds:
        machine.store(signal.offset, seed.to_bytes(8, "little"))
    inputs, history = [program.signals[name.casefold()] for name in input_names], defaultdict(list)
    for _ in range(SCANS):
        writes = [
            Write(tag.name, (chance.random() < 0.5 if tag.type.kind is Kind.BOOL else chance.randint(1, 5),), index)
            for tag in inputs
            for index in range(tag.type.length)
            if tag.type.kind is not Kind.STRING and chance.random() < 0.3
        ]
        selectors = program.interface.selectors
        presses = [Press(each.name, chance.randint(1, len(each.outputs))) for each in selectors]
        machine.run(1, [Request((*writes,), tuple(press for press in presses if chance.random() < 0.4)[:1])])
        for name, signal in program.signals.items():
            start, size = signal.quality_offset, signal.type.length
            history[name].append(
                (repr(signal.read(machine.memory)), any(machine.memory[start : start + size] if start else ()))
            )
    return {
        name: (program.signals[name].type, program.signals[name].retain, values) for name, values in history.items()
    }


def start(project):
    return (
        Sources("project.yaml", files={"project.yaml": PLANT.encode()})
        if project == "plant"
        else sample(project, "as it is")
    )


@cache
def first_run(project, seed):
    return run(start(project), list(load(start(project).text("project.yaml")).get("inputs", ())), seed)


@pytest.mark.parametrize(
    "project", ["plant", *(PROJECTS if ROUNDS > 1 else ("blackjack", "boiler", "waterworks/station"))]
)
def test_every_signal_has_the_same_values_after_the_edits(project):
    done = 0
    for number in range(ROUNDS * (3 if project == "plant" else 1)):
        edits, sources, old_names = RandomEdits(random.Random(f"{project} {number}")), start(project), {}
        for _ in range(EDITS):
            model = Model({name: load(text) for name, text in texts_of(sources).items()})
            edit = edits.draw(model, ("rename", "make_macro", "move"))
            if edit["kind"] == "move" and edit["section"] == "inputs":
                continue
            try:
                edited = apply(read_edit(edit), sources)
            except PlcError as error:
                assert any(
                    why in str(error)
                    for why in ("in the same scan", "must run after", "Use the macro in", "only gives settings")
                ), edit
                continue
            if edit["kind"] == "move" and any("now reads" in note for note in edited.notes):
                continue
            sources, done = with_texts(sources, edited.files), done + 1
            if edit["kind"] == "rename":
                old = edit.get("output", edit["name"]).casefold()
                old_names[edit["to"].casefold()] = old_names.get(old, old)
            elif edit["kind"] == "make_macro":
                old_names[edit["block"].casefold()] = ""
        found = defaultdict(list)
        for name, values in run(
            sources, list(load(sources.text("project.yaml")).get("inputs", ())), number % 3
        ).items():
            head, mark, end = name.partition("$")
            found[".".join(filter(None, (old_names.get(word, word) for word in head.split(".")))) + mark + end].append(
                values
            )
        for name, values in first_run(project, number % 3).items():
            if "$" not in name:
                assert values in found[name], f"{name} in round {number}"
    assert done >= ROUNDS
