"""Compiles Structured Text from a string, and runs it on both engines at once."""

import textwrap

import pytest

from plc.core.engine import Engine
from plc.frontend import loader
from plc.model.diagnostics import ProjectError
from plc.model.sources import Sources
from plc.model.values import from_public, to_public


def build(text, dialect=None, project=None):
    files = {"main.st": textwrap.dedent(text).encode()}
    if project:
        files["project.yaml"] = textwrap.dedent(project).encode()
    return loader.build(Sources("project.yaml" if project else "main.st", files=files), dialect=dialect)


def problems(text, **options):
    with pytest.raises(ProjectError) as caught:
        build(text, **options)
    return [problem for problem in caught.value.problems if problem.is_error]


def program(variables, body, before=""):
    return f"{before}\nPROGRAM main\nVAR {variables} END_VAR\n{body}\nEND_PROGRAM"


class Plc:
    """After each step, the native code's whole memory must equal the interpreter's."""

    def __init__(self, text, **options):
        built = build(text, **options)
        self.program = built.program
        self.machines = [Engine(built, interpreted).machine(seed=1) for interpreted in (False, True)]
        self.memory = self.machines[0].memory

    def __getitem__(self, name):
        signal = self.program.signal(name)
        return to_public(signal.read(self.memory), signal.type)

    def values(self, names):
        return [self[name] for name in names.split()]

    def quality(self, name):
        return self.program.signal(name).quality(self.memory).label

    def set_quality(self, name, quality):
        for machine in self.machines:
            machine.memory[self.program.signal(name).quality_offset] = quality

    def step(self, scans=1, **inputs):
        for machine in self.machines:
            for name, value in inputs.items():
                tag = self.program.interface.tag(name)
                machine.memory[tag.offset : tag.offset + tag.type.size] = tag.type.pack(from_public(value, tag.type))
            machine.run(scans)
        assert self.machines[0].memory == self.machines[1].memory
        return self

    def trace(self, name, scans):
        return [self.step()[name] for _ in range(scans)]


def run(variables, body, before="", **options):
    """One scan of a program."""
    return Plc(program(variables, body, before), **options).step()


def results(cases, variables="", before="", **options):
    """The value of each (type, expression, ...), by its expression."""
    declared = " ".join(f"r{number} : {case[0]};" for number, case in enumerate(cases))
    body = "\n".join(f"r{number} := {case[1]};" for number, case in enumerate(cases))
    plc = run(variables + declared, body, before, **options)
    return {case[1]: plc[f"r{number}"] for number, case in enumerate(cases)}


def check(cases, *args, **options):
    assert results(cases, *args, **options) == {expression: value for _, expression, value in cases}
