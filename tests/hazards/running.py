"""Runs a program that has been compiled with its hazards."""

from dataclasses import replace

from plc.frontend.loader import build
from plc.ir.interpreter import Interpreter
from plc.model.sources import Sources


class Watched:
    def __init__(self, sources, dialect=None, notes_hazards=True):
        built = build(replace(sources, notes_hazards=notes_hazards), None, dialect)
        self.program, self.memory = built.program, bytearray(built.program.memory)
        self._run = Interpreter(built.body).bind(self.memory)

    @property
    def listed(self):
        return [each.description for each in self.program.hazards]

    def scan(self, **values):
        """Gives the descriptions of the hazards that happen."""
        for name, value in values.items():
            signal = self.program.signal(name)
            self.memory[signal.offset : signal.offset + signal.type.size] = signal.type.pack(value)
        self.fault = self._run(1)
        return [each.description for each in self.happened]

    @property
    def happened(self):
        return [each for each in self.program.hazards if self.memory[each.flag]]

    def __getitem__(self, name):
        return self.program.signal(name).read(self.memory)


def sources_of(files):
    return Sources(next(iter(files)), None, {name: text.encode() for name, text in files.items()})


def text_program(variables, body, dialect=None, before=""):
    text = f"{before}\nPROGRAM Main\nVAR {variables} END_VAR\n{body}\nEND_PROGRAM\n"
    return Watched(sources_of({"main.st": text}), dialect)


def diagram(text, **files):
    return Watched(sources_of({"project.yaml": text} | {f"{name}.st": each for name, each in files.items()}))
