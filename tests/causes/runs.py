"""A run in which each write has a client of its own, and its explanations in a short form."""

import atexit
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

from plc.core.carry_over import plan_carry_over
from plc.core.causes.explanation import explain
from plc.core.causes.report import report_lines
from plc.core.engine import Engine
from plc.core.names import request_for
from plc.core.past.checkpoints import Checkpoints
from plc.core.past.pace import Pace
from plc.core.past.recorded import RecordedPast
from plc.core.recording.file import Recording
from plc.core.recording.recorder import Recorder
from plc.core.requests import Force
from plc.core.system.core import make_core
from plc.frontend import loader
from plc.model.sources import Sources

_NUMBERS = count()


@cache
def _folder():
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    return folder.name


@cache
def engine_of(text, name="project.yaml", dialect=None, **others):
    files = {name: text, **{file.replace("_", "."): each for file, each in others.items()}}
    sources = Sources(name, None, {file: each.encode() for file, each in files.items()})
    return Engine(loader.build(sources, {}, dialect))


def program_text(declarations, body, before=""):
    return f"{before}\nPROGRAM main\nVAR {declarations} END_VAR\n{body}\nEND_PROGRAM\n"


class Run:
    def __init__(self, engine, memory=None):
        self.engine, self._recorder = engine, Recorder(engine.program)
        self.lines = [self._recorder.first_line(0, memory)]
        machine = engine.machine(0)
        machine.memory[:] = memory or machine.memory
        self.core = make_core(machine, lambda event: self.lines.append(self._recorder.lines(event)))
        self._past = None, None

    @classmethod
    def of_text(cls, declarations, body, before="", dialect="matiec"):
        return cls(engine_of(program_text(declarations, body, before), "main.st", dialect))

    def to(self, scan):
        self.core.step(scan - self.core.machine.scans)
        return self

    def write(self, scan, client, **values):
        """The scan of that number takes it. Two underscores in a name stand for a dot."""
        self.to(scan - 1)
        named = {name.replace("__", "."): value for name, value in values.items()}
        self.core.submit(request_for(self.engine.program.interface, named, client))
        return self

    def pulse(self, scan, client, name):
        return self.write(scan, client, **{name: True}).write(scan + 1, client, **{name: False})

    def force(self, scan, client, name, value=None, quality=None):
        self.to(scan - 1).core.force(Force(self.engine.program.signal(name), value, quality), client)
        return self

    def load(self, scan, client, engine):
        plan = plan_carry_over(self.to(scan - 1).engine.program, engine.program)
        self.engine, self._recorder = engine, Recorder(engine.program)
        self.core.load(engine.machine(0), plan.moves, client, plan.after_moves)
        return self

    def save(self, path):
        self.core.checkpoint()
        path.write_text("".join(self.lines), encoding="utf-8")
        return path

    @property
    def past(self):
        if self._past[0] != (len(self.lines), self.core.machine.scans):
            path = Path(_folder()) / f"{next(_NUMBERS)}.jsonl"
            past = RecordedPast(Recording(self.save(path)), Pace(), Checkpoints())
            past.index()
            self._past = (len(self.lines), self.core.machine.scans), past
        return self._past[1]

    def explain(self, name, scan=None, depth=None):
        past = self.past
        place = past.last if scan is None else past.place_of(scan)
        return explain(past, name, place, past.at(place).following if scan is None else 0, depth)

    def why(self, name, scan=None):
        """The lines of the chain, without their blocks and files."""
        lines = report_lines(self.explain(name, scan))[2:]
        return [line.partition("  [")[0] for line in lines[: lines.index("")]]


def links_of(link):
    yield link
    for cause in link["causes"]:
        yield from links_of(cause)
