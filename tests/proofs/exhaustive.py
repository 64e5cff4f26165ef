"""Small random projects, and a search of all their states on the real core. It uses nothing of the prover's."""

import itertools
from dataclasses import dataclass, field

from plc.core.core import Core
from plc.core.engine import Engine
from plc.core.requests import Press, Request, Write
from plc.model.datatypes import Kind, Quality

MOST_STATES = 700


@dataclass
class Sample:
    files: dict  # the first is the project
    values: dict  # of each input
    flags: list  # the names of BOOLs
    numbers: list  # and of integers
    polled: list = field(default_factory=list)
    outputs: list = field(default_factory=list)


class Fact:
    """A condition, as text and as a function of a memory."""

    def __init__(self, chance, sample, size):
        flags = [(name, None, chance.random() < 0.6) for name in sample.flags]
        numbers = [(name, chance.choice("<=>"), chance.randint(-1, 4)) for name in sample.numbers]
        qualities = [(name, "is", chance.choice(list(Quality))) for name in sample.numbers if sample.polled]
        self.parts = chance.sample(flags + numbers + qualities[:2], size)

    def __str__(self):
        texts = {None: lambda name, on: "NOT " * (not on) + name, "is": lambda name, kind: f"{kind.name}({name})"}
        return " AND ".join(
            texts[test](name, value) if test in texts else f"{name} {test} {value}" for name, test, value in self.parts
        )

    def holds(self, program, memory):
        def part(signal, test, wanted):
            value = signal.quality(memory) if test == "is" else signal.read(memory)
            return value < wanted if test == "<" else value > wanted if test == ">" else value == wanted

        return all(part(program.signal(name), test, wanted) for name, test, wanted in self.parts)


def random_text(chance, twist=None):
    """With `twist`, which is another generator, the same program has one small change."""

    def bit(depth=1):
        if depth and chance.random() < 0.6:
            return chance.choice(("({} AND {})", "({} OR {})", "({} XOR {})", "({} AND NOT {})")).format(bit(0), bit(0))
        test = f"({chance.choice(('m', 'k', 'n'))} {chance.choice(('<', '=', '>='))} {chance.randint(0, 3)})"
        return chance.choice(("a", "a", "p", "q", "wait.Q", "edge.Q", "slow", test, test))

    def statement(depth):
        target, other = chance.sample(("m", "k"), 2)
        kinds = [
            lambda: f"{chance.choice('pq')} := {bit()};",
            lambda: f"{chance.choice('pq')} := {bit()};",
            lambda: f"m := (m + {chance.choice(('1', 'n', '3'))}) MOD {chance.randint(2, 4)};",
            lambda: f"k := k + {chance.choice((64, -64))};",
            lambda: f"m := {chance.choice(('0', 'n', 'table[n]', 'table[m]', 'MAX(m, n)', '3 / n', 'table[m + 1]'))};",
            lambda: chance.choice(("k := 0;", "n := 3;", "a := FALSE;")),
            lambda: f"IF {bit()} THEN {statement(0)} ELSE {statement(0)} END_IF;",
            lambda: f"IF {bit()} THEN {statement(depth - 1)} {statement(0)} END_IF;",
            lambda: f"CASE {target} OF 0: {statement(0)} 1, 64: {statement(0)} END_CASE;",
            lambda: f"FOR i := 1 TO 2 DO IF {other} = i THEN EXIT; END_IF; {statement(0)} END_FOR; i := 0;",
            lambda: f"IF {bit()} THEN RETURN; END_IF;",
        ]
        return chance.choice(kinds if depth > 0 else kinds[:6])()

    lines = [statement(2) for _ in range(4)]
    timer = chance.choice(("TON", "TOF", "TP"))
    lines.insert(chance.randrange(2), f"wait(IN := {bit()}, PT := T#{chance.randint(1, 3)}0ms);")
    lines.insert(chance.randrange(5), f"edge(CLK := {bit(0)});")
    body = "\n".join([*lines, "p := p OR FALSE; q := q OR FALSE; m := m + 0; k := k + 0; i := i + 0;"])
    if twist:
        swaps = [(" AND ", " OR "), (" >= ", " > "), ("+ 1", "+ 2"), ("NOT ", ""), ("0ms", "5ms"), (" OR FALSE", "")]
        places = [(at, old, new) for old, new in swaps for at in range(len(body)) if body.startswith(old, at)]
        at, old, new = twist.choice(places)
        body = body[:at] + new + body[at + len(old) :]
    text = f"""
        PROGRAM main
          VAR_INPUT a : BOOL; n : SINT; END_VAR VAR_OUTPUT p, q : BOOL; m, k : SINT; END_VAR
          VAR i : SINT; wait : {timer}; edge : R_TRIG; END_VAR
          VAR CONSTANT table : ARRAY[0..2] OF SINT := [2, 0, {chance.randint(1, 3)}]; END_VAR
          {body}
        END_PROGRAM
        PROGRAM rare slow := {chance.choice(("NOT slow", "shared", "shared XOR slow"))}; END_PROGRAM
        PROGRAM share shared := NOT shared AND NOT slow; END_PROGRAM
        CONFIGURATION plant VAR_GLOBAL slow, shared : BOOL; END_VAR RESOURCE cpu ON PLC
          TASK quick(INTERVAL := T#10ms, PRIORITY := 0);
          TASK lazy(INTERVAL := T#{chance.choice("23")}0ms, PRIORITY := 1);
          PROGRAM one WITH quick : main; PROGRAM two WITH lazy : rare; PROGRAM three WITH quick : share;
        END_RESOURCE END_CONFIGURATION"""
    files = {"project.yaml": "{program: main.st, inputs: {n: {min: 0, max: 2}}}", "main.st": text}
    flags = ["p", "q", "a", "slow", "wait.Q"]
    return Sample(files, {"a": [False, True], "n": [0, 1, 2]}, flags, ["m", "k", "n"], outputs=["p", "q", "m", "k"])


def random_diagram(chance, twist=None):
    is_polled, flags, numbers, lines = chance.random() < 0.4, ["a", "panel.up", "panel.down"], ["n"], []
    kinds = chance.choices(("AND", "OR", "XOR", "SR", "RS", "R_TRIG", "TIMER", "COUNT", "COUNT", "SEL", "GE"), k=5)
    changed = twist.randrange(5) if twist else None
    for place, kind in enumerate(kinds):
        earlier = [f"prev b{at}.out" for at, each in enumerate(kinds) if each in ("AND", "OR", "XOR")]
        x, y = (("not " if chance.random() < 0.3 else "") + chance.choice(flags + flags[3:] + earlier) for _ in "xy")
        if place == changed:
            x = twist.choice((y, "a", "true", x))
        number, limit, timer = chance.choice(numbers), chance.randint(1, 3), chance.choice(("TON", "TOF", "TP"))
        settings, pin = {
            "SR": (f"SR, s1: {x}, r: {y}", "q1"),
            "RS": (f"RS, s: {x}, r1: {y}", "q1"),
            "R_TRIG": (f"R_TRIG, clk: {x}", "q"),
            "TIMER": (f"{timer}, in: {x}, pt: {limit}0ms", "q"),
            "SEL": (f"SEL, g: {x}, in0: {number}, in1: {limit}", "out"),
            "GE": (f"GE, in: [{number}, {limit}]", "out"),
            "COUNT": (f"SEL, g: {x}, in0: prev b{place}.out, in1: c{place}, with: {{type: SINT}}", "out"),
        }.get(kind, (f"{kind}, in: [{x}, {y}]", "out"))
        if kind == "COUNT":
            lines.append(f"  c{place}: {{type: ADD, in: [prev b{place}.out, {chance.choice((64, -128))}]}}")
        lines.append(f"  b{place}: {{type: {settings}}}")
        (numbers if kind in ("SEL", "COUNT") else flags).append(f"b{place}.{pin}")
    polling = ", field: {device: rack, modbus: input 0}" * is_polled
    text = 'devices: {rack: {tcp: "192.0.2.1:502"}}\n' * is_polled + "commands: {panel: {select: [up, down]}}\n"
    text += f"inputs: {{a: BOOL, n: {{type: SINT, min: 0, max: 1{polling}}}}}\nblocks:\n" + "\n".join(lines)
    text += f"\noutputs: {{flag: {flags[-1]}, number: {numbers[-1]}}}"
    values = {"a": [False, True], "n": [0, 1]}
    return Sample({"project.yaml": text}, values, flags, numbers, ["n"] * is_polled, ["flag", "number"])


def _state(core):
    """Logic time only grows, so a timer's start counts by its age. Past every timer's length, all ages are alike."""
    machine = core.machine
    parts = [*(machine.scans % task.period for task in machine.interface.slow_tasks), machine.scans == 0]
    for signal in machine.layout.values():
        value = signal.read(machine.memory)
        if signal.type.kind is Kind.TIME and not signal.is_wire:
            value = min(machine.time - value, 40_000_000)
        parts += [str(value), signal.quality(machine.memory)]
    return tuple(parts)


def reached(sample, builds, is_allowed=lambda memories: True):
    """Each scan that can happen, as its number and each build's memory, the earliest first. It ends with None if
    there are too many."""
    cores = [Core(Engine(build).machine(0), paused=True) for build in builds]
    ways = [
        [None, *(Write(name, (value,), 0, each) for value in values for each in _qualities(sample, name))]
        for name, values in sample.values.items()
    ]
    presses = [(), *((Press(each.name, n + 1),) for each in builds[0].program.interface.selectors for n in range(2))]
    waiting, seen = [(1, [bytes(core.machine.memory) for core in cores], ())], set()
    for scan, memories, last in waiting:
        for *writes, press in itertools.product(*ways, presses):
            for core, memory in zip(cores, memories, strict=True):
                core.machine.memory[:] = memory
                core.machine.queue = type(core.machine.queue)()
                for pulse in last:
                    core.machine.queue.note_pulse(pulse, scan - 1)
                core.submit(Request(tuple(filter(None, writes)), press))
                core.scan()
            after = [bytes(core.machine.memory) for core in cores]
            if not cores[0].machine.queue.waiting and is_allowed(after) and (key := (*after, press)) not in seen:
                seen.add(key)
                yield scan, after
                if (state := (*map(_state, cores), press)) not in seen:
                    seen.add(state)
                    waiting.append((scan + 1, after, press))
        if len(waiting) > MOST_STATES:
            yield None
            return


def _qualities(sample, name):
    return list(Quality) if name in sample.polled else [Quality.GOOD]
