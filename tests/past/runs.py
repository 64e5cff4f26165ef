"""A random run with all that can happen to one, and what each of its scans really left."""

import random
from contextlib import suppress
from functools import cache
from itertools import count
from typing import NamedTuple

from plc.core.alarms.log import AlarmLog
from plc.core.calendar import TimeSetting
from plc.core.carry_over import plan_carry_over
from plc.core.engine import Engine
from plc.core.events import AlarmsChanged, CalendarSet, Forced, Loaded, ModeChanged, Restored
from plc.core.names import request_for
from plc.core.past.archive import Archive, Known
from plc.core.past.checkpoints import Checkpoints
from plc.core.past.live import LivePast
from plc.core.past.notes import NoteTaker
from plc.core.past.pace import Pace
from plc.core.past.recorded import RecordedPast
from plc.core.recording.file import Recording
from plc.core.recording.recorder import Recorder
from plc.core.requests import AlarmAction, ControllerFault, Force, Mode, ModeCommand, Refused, Request
from plc.core.system.core import make_core
from plc.core.system.plants import plant_files
from plc.frontend import loader
from plc.model.program.alarms import Order
from plc.model.program.members import members_of
from plc.model.sources import Sources

MIXER = """\
name: mixer
cycle: {cycle}
include: [spin.st]
commands:
  panel: {{select: [up, other]}}
inputs:
  {extra}level: {{type: REAL, status: input 20}}
  switch: BOOL
  passes: DINT
  word: STRING
blocks:
  count: {{type: CTU, cu: panel.up, r: false, pv: 30000}}
  wait: {{type: TON, in: switch, pt: 70ms}}
  edge: {{type: R_TRIG, clk: wait.q}}
  scaled: {{type: MUL, in: [level, {gain}]}}
  spin: {{type: Spin, passes: passes}}
alarms:
  high: {{of: level, high: 50, delay: 30ms}}
outputs:
  count: count.cv
  alive: {{from: true, safe: false}}
"""
SPIN = """\
FUNCTION_BLOCK Spin
VAR_INPUT passes : DINT; END_VAR
VAR_OUTPUT done : DINT; END_VAR
done := 0;
WHILE done < passes DO done := done + 1; END_WHILE;
END_FUNCTION_BLOCK
"""
PLANT = """\
name: plant
controllers:
  left: {project: unit/project.yaml}
  right: {project: unit/project.yaml}
"""


def mixer_files(version=0):
    settings = [{"cycle": "10ms", "gain": 2, "extra": ""}, {"cycle": "35ms", "gain": 3, "extra": "spare: LINT\n  "}]
    return {"project.yaml": MIXER.format(**settings[version]), "spin.st": SPIN}


@cache
def engine_of(name):
    if name == "waterworks":
        return Engine(loader.build(Sources.locate(name)))
    files = mixer_files(name == "edited")
    if name == "pair":
        files = {"project.yaml": PLANT, **{f"unit/{file}": text for file, text in files.items()}}
    return Engine(loader.build(Sources("project.yaml", None, {file: text.encode() for file, text in files.items()})))


class Truth(NamedTuple):
    scan: int
    memory: bytes
    program: object
    mode: Mode
    forces: dict
    alarms: dict


def alarm_states(events):
    return {event.name: (event.state, event.raised and event.raised.scan) for event in events if event.state}


class Run:
    """`truth[place][after]` is what the past must give. `work` is what each scan is said to have taken."""

    def __init__(self, name, seed=0, work=1_000_000, memory=None, **archive_settings):
        self.random, self.engine, self._work = random.Random(seed), engine_of(name), work
        machine = self.engine.machine(seed)
        machine.memory[:] = memory or machine.memory
        self._seed, self._log, self._snapshot = seed, AlarmLog(machine.interface.alarms), None
        self._recorder, self._events, self.has_restored = Recorder(self.program), [], False
        self.lines = [self._recorder.first_line(seed, memory)]
        self.core = make_core(machine, self._take)
        if files := plant_files(self.program):
            self.core.load_plants(files)
        self.archive = Archive(self.program, seed, lambda: self._log.journal.latest.values(), **archive_settings)
        self.notes = NoteTaker(self.core, self.archive.take)
        self.first = self.place = machine.scans
        self.truth = {self.place: [self._now()]}
        self._live, self._known = LivePast(Pace()), Known()

    @property
    def program(self):
        return self.engine.program

    def _now(self):
        machine, alarms = self.core.machine, alarm_states(self._log.journal.latest.values())
        return Truth(machine.scans, bytes(machine.memory), self.program, self.core.mode, dict(machine.forces), alarms)

    def _take(self, event):
        if isinstance(event, AlarmsChanged):
            self.archive.marks.add_alarms(self._log.take(event))
            return
        if isinstance(event, Loaded):
            self._recorder = Recorder(self.program)
            self._log.follow(self.program.interface.alarms, event.at)
            self.archive.follow(self.program)
        self.lines.append(self._recorder.lines(event))
        self.archive.mark(event)
        self._events.append(event)
        if isinstance(event, Forced | ModeChanged | CalendarSet | Loaded | Restored):
            self.truth.setdefault(event.scan - 1 + self._shift, [None]).append(self._now())
        if isinstance(event, Restored):
            self._shift = self.place - self.core.machine.scans

    _shift = 0

    def _hand_over(self):
        self.notes.take(self._events)
        self._events.clear()

    def scan(self, scans=1):
        for _ in range(scans):
            with suppress(ControllerFault, Refused):
                self.core.scan()
                self.place += 1
                self.truth.setdefault(self.place, [None])[0] = self._now()
                if self.place % 100 == 0:
                    self.core.checkpoint()
                self._hand_over()
                self.notes.scanned(self._work)

    def send(self, values, client="panel 1"):
        with suppress(Refused):
            self.core.submit(request_for(self.program.interface, values, client))

    def force(self, name, value=None):
        self.core.force(Force(self.program.signal(name), value), "engineer")

    def load(self, name):
        for forced in list(self.core.machine.forces):
            self.force(forced)
        old, self.engine = self.program, engine_of(name)
        plan = plan_carry_over(old, self.program)
        self.core.load(self.engine.machine(self._seed), plan.moves, "engineer", plan.after_moves)

    def restore(self):
        if self._snapshot and self._snapshot.layout == self.core.machine.layout:
            self.core.restore(self._snapshot, "test")
            self.has_restored = True
        self._snapshot = self.core.snapshot()

    def wander(self, moves, restores=False):
        chance, members = self.random, members_of(self.program.interface)
        for _ in range(moves):
            roll, prefix = chance.random(), f"{chance.choice(members).name}." if members else ""
            if roll < 0.08 and members:
                with suppress(Refused):
                    self.core.command_member(chance.choice(members), chance.choice(list(ModeCommand)), "engineer")
            elif roll < 0.08:
                self.load(chance.choice(["mixer", "edited"]))
            elif roll < 0.14:
                self.core.command(ModeCommand.RESET if self.core.mode is Mode.FAULT else ModeCommand.STOP, "engineer")
            elif roll < 0.20:
                self.core.set_time(TimeSetting.read(f"2031-03-{chance.randint(10, 28)}T10:00", "Europe/Berlin"), "me")
            elif roll < 0.30 and restores:
                self.restore()
            elif self.program.interface.name == "waterworks":
                self.force("north.level", chance.choice([None, 3.0, 99.0]))
            else:
                self._act_on_mixer(prefix)
            if self.core.mode is not Mode.RUN and chance.random() < 0.7:
                self.core.command(ModeCommand.RESET, "engineer")
                self.core.command(ModeCommand.RUN, "engineer")
            self.scan(chance.choice([0, 1, 1, 2, 9, 40]))
        return self

    def _act_on_mixer(self, prefix):
        chance = self.random
        if (roll := chance.random()) < 0.15:
            self.force(prefix + chance.choice(["scaled.out", "level"]), chance.choice([None, None, 77.0]))
        elif roll < 0.22:
            with suppress(Refused):
                self.core.submit(Request(client="op", alarm_action=AlarmAction(Order.ACKNOWLEDGE, (prefix + "high",))))
        else:
            name, values = chance.choice(_WRITES)
            self.send({prefix + name: chance.choice(values)})

    def recorded(self, folder, most_bytes=4000):
        """Its clock runs fast and its room is small, so that checkpoints are many and thin out."""
        self.core.checkpoint()
        (path := folder / "run.jsonl").write_text("".join(self.lines))
        return RecordedPast(Recording(path), Pace(clock=count(step=1_900_000).__next__), Checkpoints(most_bytes))

    def live(self):
        self._hand_over()
        self.notes.catch_up()
        while True:
            news = self.archive.news(self._known)
            self._live.take(news)
            self._known = news.known
            if news.present:
                return self._live


_WRITES = [
    ("level", [0.1, 20.5, 80.25]),
    ("switch", [True, False]),
    ("panel.up", [True]),
    ("word", ["a long word", "a", "b"]),
    ("passes", [3, 5, 7, 9, 11, 2_000_000_000]),
]
