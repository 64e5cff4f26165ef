"""Explanations of random diagrams and random Structured Text, against runs that know nothing of explanations."""

import json
import os
import random

import pytest

from plc.model.values import to_public
from tests.causes.runs import Run, engine_of, links_of, program_text

PROGRAMS = int(os.environ.get("PLC_WHY_PROGRAMS", 4))
BITS, NUMBERS = [f"a{at}" for at in range(6)], [f"n{at}" for at in range(3)]
SCANS, SIZE = 40, 9
PICK = """FUNCTION Pick : INT VAR_INPUT c : BOOL; p, q : INT; END_VAR
Pick := q; IF NOT c THEN RETURN; END_IF; Pick := p; END_FUNCTION"""


def random_diagram(chance, has_state):
    """Gives the engine, and the names to ask about."""
    bits, numbers, blocks = list(BITS), list(NUMBERS), {}

    def bit():
        return chance.choice(["", "", "not "]) + chance.choice(bits[-7:] + BITS)

    def number():
        return chance.choice(numbers)

    for at in range(SIZE):
        name = f"b{at}"
        plain = [
            (bits, "out", {"type": "AND", "in": [bit(), bit(), bit()]}),
            (bits, "out", {"type": "OR", "in": [bit(), bit()]}),
            (bits, "out", {"type": "XOR", "in": [bit(), bit()]}),
            (bits, "out", {"type": "GT", "in": [number(), number()]}),
            (numbers, "out", {"type": "SEL", "g": bit(), "in0": number(), "in1": number()}),
            (numbers, "out", {"type": "SUB", "in": [number(), number()]}),
            (numbers, "out", {"type": "MUL", "in": [number(), number()]}),
        ]
        stateful = [
            (bits, "q1", {"type": "RS", "s": bit(), "r1": bit()}),
            (bits, "q1", {"type": "SR", "s1": bit(), "r": bit()}),
            (bits, "q", {"type": chance.choice(["TON", "TOF", "TP"]), "in": bit(), "pt": "30ms"}),
            (bits, "q", {"type": chance.choice(["R_TRIG", "F_TRIG"]), "clk": bit()}),
            (bits, "out", {"type": "AND", "in": [bit(), f"not prev {chance.choice(bits)}"]}),
            (numbers, "cv", {"type": "CTU", "cu": bit(), "r": bit(), "with": {"type": "INT"}}),
            (numbers, "out", {"type": "MEMORY", "in": number(), "write": bit(), "reset": bit()}),
        ]
        group, output, blocks[name] = chance.choice(plain + stateful * 2 * has_state)
        group.append(f"{name}.{output}")
    inputs = dict.fromkeys(BITS, "BOOL") | dict.fromkeys(NUMBERS, "INT")
    text = json.dumps({"cycle": "10ms", "inputs": inputs, "blocks": blocks})
    return engine_of(text), bits[len(BITS) :] + numbers[len(NUMBERS) :]


def random_text(chance, has_state):
    bits, numbers, lines, declared = list(BITS), list(NUMBERS), [], []

    def bit(depth=2):
        if depth == 0 or chance.random() < 0.4:
            return chance.choice(["", "", "NOT "]) + chance.choice(bits[-7:] + BITS)
        if chance.random() < 0.2:
            return f"({number()} > {number()})"
        return f"({bit(depth - 1)} {chance.choice(['AND', 'AND', 'OR', 'OR', 'XOR'])} {bit(depth - 1)})"

    def number():
        return chance.choice(numbers)

    for at in range(SIZE):
        x = f"v{at}"
        plain = [
            (bits, f"{x} := {bit()};"),
            (bits, f"{x} := FALSE; IF {bit()} THEN IF {bit()} THEN {x} := TRUE; END_IF; END_IF;"),
            (numbers, f"IF {bit()} THEN {x} := {number()}; ELSE {x} := {number()} - {number()}; END_IF;"),
            (numbers, f"CASE {number()} OF 0: {x} := 7; 1..2: {x} := {number()}; ELSE {x} := 9; END_CASE;"),
            (numbers, f"{x} := Pick({bit()}, {number()}, {number()});"),
        ]
        stateful = [
            (bits, f"{x} := ({bit(1)} OR {x}) AND NOT {bit(0).removeprefix('NOT ')};"),
            (bits, f"IF {bit()} THEN {x} := TRUE; END_IF; IF {bit()} THEN {x} := FALSE; END_IF;"),
            (bits, f"t{at}(IN := {bit()}, PT := T#30ms); {x} := t{at}.Q;"),
            (numbers, f"IF {bit()} THEN {x} := {number()}; END_IF;"),
            (numbers, f"IF {bit()} THEN {x} := 0; ELSIF {bit()} THEN {x} := {x} + 1; END_IF;"),
        ]
        group, line = chance.choice(plain + stateful * 2 * has_state)
        declared.append(f"{x} : {'BOOL' if group is bits else 'INT'}; t{at} : TON;")
        group.append(x)
        lines.append(line)
    declarations = f"{', '.join(BITS)} : BOOL; {', '.join(NUMBERS)} : INT; {' '.join(declared)}"
    engine = engine_of(program_text(declarations, "\n".join(lines), PICK), "main.st", "matiec")
    return engine, bits[len(BITS) :] + numbers[len(NUMBERS) :]


def random_value(chance, name):
    return chance.random() < 0.5 if name in BITS else chance.randint(0, 3)


def random_writes(chance):
    """By its client, each write's scan, name and value."""
    chosen = [(scan, name) for scan in range(2, SCANS + 1) for name in BITS + NUMBERS if chance.random() < 0.15]
    return {f"client {at}": (scan, name, random_value(chance, name)) for at, (scan, name) in enumerate(chosen)}


def play(engine, writes, last=SCANS):
    """Gives the run, and its memory after each scan."""
    run = Run(engine)
    memories = [bytes(run.core.machine.memory)]
    for scan in range(1, last + 1):
        for client, (when, name, value) in writes.items():
            if when == scan:
                run.write(scan, client, **{name: value})
        memories.append(bytes(run.to(scan).core.machine.memory))
    return run, memories


def value_of(engine, name, memory):
    signal = engine.program.signal(name)
    return to_public(signal.read(memory), signal.type)


def checked_explanation(run, memories, writes, name, scan):
    found = run.explain(name, scan, depth=100)
    assert found["chain"]["value"] == value_of(run.engine, name, memories[scan])
    for link in links_of(found["chain"]):
        assert link["scan"] <= scan
        assert link["value"] == value_of(run.engine, link["signal"], memories[link["scan"]]), link
        assert link["causes"] or link["end"] or link["repeats"] or link["more"], link
        if link["when"] == "start":
            assert {value_of(run.engine, link["signal"], each) for each in memories[: link["scan"]]} <= {link["value"]}
        else:
            assert link["value"] != value_of(run.engine, link["signal"], memories[link["scan"] - 1]), link
    for root in found["roots"]:
        assert root["kind"] in ("write", "initial", "constant", "clock"), root
        if root["kind"] == "write":
            assert writes[root["who"]] == (root["entered"], root["signal"], root["value"])
    return found


@pytest.mark.parametrize("make", [random_diagram, random_text])
def test_without_state_only_the_inputs_that_are_named_matter(make):
    scrambled = 0
    for seed in range(PROGRAMS):
        chance = random.Random(seed)
        (engine, names), writes = make(chance, False), random_writes(chance)
        run, memories = play(engine, writes)
        for name in names:
            scan = chance.randint(1, SCANS)
            found = checked_explanation(run, memories, writes, name, scan)
            named = {root["signal"] for root in found["roots"]}
            for _ in range(6):
                kept = {each: value_of(engine, each, memories[scan]) for each in named if each in BITS + NUMBERS}
                values = {each: random_value(chance, each) for each in BITS + NUMBERS} | kept
                memory = Run(engine).write(1, "other", **values).to(1).core.machine.memory
                assert value_of(engine, name, memory) == found["chain"]["value"], (seed, name, scan, values)
                scrambled += len(values) - len(kept)
    assert scrambled > PROGRAMS * SIZE * 6 * 4  # so the explanations left most inputs out


@pytest.mark.parametrize("make", [random_diagram, random_text])
def test_with_state_a_change_needs_no_write_of_its_scan_but_those_that_are_named(make):
    dropped = 0
    for seed in range(PROGRAMS):
        chance = random.Random(seed)
        (engine, names), writes = make(chance, True), random_writes(chance)
        run, memories = play(engine, writes)
        for name in names:
            since = checked_explanation(run, memories, writes, name, chance.randint(1, SCANS))["chain"]["scan"]
            found = checked_explanation(run, memories, writes, name, since)
            if found["chain"]["when"] != "start":
                named = {root["who"] for root in found["roots"]}
                fewer = {who: write for who, write in writes.items() if who in named or write[0] != since}
                memory = play(engine, fewer, since)[1][-1]
                assert value_of(engine, name, memory) == found["chain"]["value"], (seed, name, since)
                dropped += len(writes) - len(fewer)
    assert dropped > PROGRAMS
