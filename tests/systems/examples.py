"""The projects and systems that these tests share."""

STATION = """\
cycle: 10ms
parameters:
  gain: {type: INT, default: 1}
  digits: {type: INT, default: 0}
commands:
  panel: {select: [up, other], modbus: holding 0, coils: 0}
inputs:
  level: {type: REAL, modbus: input 0}
  setpoint: {type: INT, max: 100, retain: true, modbus: holding 1}
  switch: {type: BOOL, modbus: coil 5}
blocks:
  presses: {type: CTU, cu: panel.up, r: false, pv: 30000, retain: true}
  others: {type: CTU, cu: panel.other, r: false, pv: 30000}
  edges: {type: CTU, cu: switch, r: false, pv: 30000}
  ticks: {type: ADD, in: [prev ticks.out, gain], with: {type: DINT}}
  dice: {type: RANDOM, max: 30000, with: {type: INT}}
outputs:
  presses: {from: presses.cv, modbus: input 2}
  others: others.cv
  edges: edges.cv
  ticks: {from: ticks, modbus: input 4}
  dice: dice
  alive: {from: true, safe: false, modbus: discrete 0}
"""

MASTER = """\
cycle: 10ms
commands:
  desk: {select: [up, other, flick], coils: 0}
devices:
  link: {tcp: "127.0.0.1:1", poll: 100ms, write: on-change}
inputs:
  level: {type: REAL, field: {device: link, modbus: input 0, substitute: -1}, modbus: input 0, status: input 9}
  ticks: {type: DINT, field: {device: link, modbus: input 4}}
  alive: {type: BOOL, field: {device: link, modbus: discrete 0}}
  wanted: {type: INT, modbus: holding 0}
outputs:
  up: {from: desk.up, field: {device: link, modbus: coil 0}}
  other: {from: desk.other, field: {device: link, modbus: coil 1}}
  flick: {from: desk.flick, field: {device: link, modbus: coil 5}}
  setpoint: {from: wanted, safe: 7, field: {device: link, modbus: holding 1}}
  seen: ticks
"""

PAIR = """\
format: 1
name: pair
controllers:
  north: {project: station, unit: 1}
  master: {project: master, unit: 2, devices: {link: north}}
"""

SPINNER = """\
PROGRAM main
VAR
  spin AT %QX0.0 : BOOL;
  n AT %QW0 : INT;
END_VAR
n := n + 1;
WHILE spin DO
  n := n + 1;
END_WHILE;
END_PROGRAM
"""

TANK = """\
class Plant:
    level, inflow = 0.0, 1.0

    def step(self, io, dt):
        self.level += self.inflow * dt if io["alive"] else 0
        io["level"] = None if self.inflow < 0 else self.level + 0 / (1 - io["others"])
"""


def write_system(folder, system=PAIR, station=STATION, master=MASTER):
    files = {
        "system.yaml": system,
        "station/project.yaml": station,
        "station/plant.py": TANK,
        "master/project.yaml": master,
        "spinner.st": SPINNER,
        "spinner.yaml": "program: spinner.st\nloop_budget: 1000\ncycle: 10ms\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def with_cycle(project, cycle):
    return project.replace("cycle: 10ms", f"cycle: {cycle}")
