"""Seeded fuzzing. Raise FUZZ_ROUNDS in the environment for a longer search."""

import os
import random
import re

import pytest

from plc.core.requests import ControllerFault
from plc.model.diagnostics import ProjectError
from tests.iec import test_configurations, test_declarations, test_projects
from tests.iec.running import Plc, build, program

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
VARIABLES = """b, c : BOOL; s : SINT := -3; i : INT := 300; u : UINT := 9; d : DINT := -70000; w : WORD := 16#8001;
    l : ULINT := 5; r : REAL := 1.5; x : LREAL := -0.25; t : TIME := T#1s; text : STRING(9) := 'abc';
    a : ARRAY[-1..2] OF INT := [1, 2, 3]; path : Path; n : Counter; timer : TON; colour : Colour; k : INT;"""
BEFORE = test_declarations.TYPES + test_declarations.COUNTER
BEFORE += "FUNCTION Twice : DINT VAR_INPUT v : DINT; END_VAR VAR_IN_OUT o : INT; END_VAR o := o + 1; Twice := v / o;"
BEFORE += " END_FUNCTION"
GRAMMAR = {
    "statement": [
        *("b := {bit};", "w.3 := {bit};", "i := TO_INT({whole});", "d := TO_DINT({whole});", "l := TO_ULINT({whole});"),
        *("r := {real};", "x := {real};", "text := {text};", "t := t * ({real}) + T#1ms;", "a[{whole}] := i;"),
        *("path.points[{whole}].y := {real};", "path.points[{whole}] := path.points[{whole}];", "text[{whole}] := 65;"),
        *("n(EN := {bit}, tick := {bit}, count => k);", "timer(IN := {bit}, PT := t, NOT Q => c);"),
        *("IF {bit} THEN {statement} END_IF;", "IF {bit} THEN {statement} ELSE {statement} {statement} END_IF;"),
        "IF {bit} THEN RETURN; ELSIF {bit} THEN {statement} END_IF;",
        "CASE {whole} OF 0: {statement} 1..99, 300: {statement} ELSE {statement} END_CASE;",
        "FOR s := -1 TO 1 DO {statement} IF {bit} THEN EXIT; END_IF; END_FOR;",
        "REPEAT u := u + 1; IF {bit} THEN CONTINUE; END_IF; {statement} UNTIL u MOD 3 = 0 END_REPEAT;",
    ],
    "bit": [
        *("b", "c", "timer.Q", "NOT ({bit})", "({bit}) XOR ({bit})", "({bit}) AND_THEN ({bit})", "{whole} < {whole}"),
        *("{real} >= {real}", "{text} > {text}", "colour = Green", "TO_BOOL({whole})"),
    ],
    "whole": [
        *("s", "i", "u", "d", "w", "l", "0", "7", "a[{whole}]", "({whole}) * ({whole})", "{whole} - {whole}"),
        *("({whole}) / ({whole})", "({whole}) MOD ({whole})", "SHL(w, {whole})", "SEL({bit}, {whole}, {whole})"),
        *("MUX({whole}, i, d)", "TRUNC({real})", "FIND({text}, {text})", "Twice(TO_DINT({whole}), k)"),
        *("ADD(EN := {bit}, IN1 := {whole}, IN2 := i, ENO => c)", "ABS({whole})", "LIMIT(s, {whole}, u)"),
    ],
    "real": ["r", "x", "0.1", "{real} * {whole}", "({real}) / ({real})", "MIN({real}, r)", "path.points[{whole}].x"],
    "text": [
        *("text", "'c'", "path.name", "CONCAT({text}, {text})", "MID({text}, {whole}, {whole})"),
        *("REPLACE({text}, {text}, {whole}, {whole})", "SEL({bit}, {text}, {text})"),
    ],
}


def expand(chance, symbol, depth):
    rules = [rule for rule in GRAMMAR[symbol] if depth > 0 or f"{{{symbol}}}" not in rule]
    rules = [rule for rule in rules if depth > 0 or "{" not in rule] or rules
    return re.sub(r"{(\w+)}", lambda hole: expand(chance, hole[1], depth - 1), chance.choice(rules))


def random_program(seed, statements):
    chance = random.Random(seed)
    return program(VARIABLES, "\n".join(expand(chance, "statement", 3) for _ in range(statements)), BEFORE)


@pytest.mark.parametrize("seed", range(12 * ROUNDS))
def test_random_programs_run_the_same_on_both_engines(seed):
    try:
        plc = Plc(random_program(seed, 25), dialect=("matiec", "codesys")[seed % 2])
    except ProjectError as error:
        # The grammar can make a constant index that is out of range. Without those lines the program is sound.
        assert {problem.code for problem in error.problems} == {"E508"}
        wrong = {problem.position.line for problem in error.problems}
        lines = random_program(seed, 25).split("\n")
        plc = Plc("\n".join(line for number, line in enumerate(lines, 1) if number not in wrong))
    chance = random.Random(seed)
    for _ in range(6):
        try:
            plc.step(b=chance.random() < 0.5, i=chance.randrange(-2, 4), d=chance.randrange(-(2**31), 2**31))
        except ControllerFault:
            return


def mutated(chance, text):
    tokens = re.findall(r"[\w#%.]+|'[^']*'|:=|=>|\S", text)
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(tokens)), chance.choice(tokens)
        stray = chance.choice(
            ["(*", "{", "'", "^", "%IX0.0", "1e999", "99999999999999999999", "#", "ё", "EN", "ENO", "0"]
        )
        alike = chance.choice([each for each in tokens if each[0].isalpha() == tokens[at][0].isalpha()])
        tokens[at : at + 1] = chance.choice([[], [other], [tokens[at], other], [stray], [alike], [alike], [alike]])
    return " ".join(tokens[: chance.choice([None] * 9 + [chance.randrange(len(tokens))])])


@pytest.mark.parametrize("seed", range(6 * ROUNDS))
def test_a_damaged_file_compiles_or_gets_errors_with_positions(seed):
    chance = random.Random(seed)
    samples = [
        (test_configurations.LOGGING, None),
        (test_projects.TANK, None),
        (test_projects.INSERTS, test_projects.DIAGRAM),
        (program("m : Motor;", "m();", test_configurations.FOREIGN), None),
        *((random_program(seed + extra, 4), None) for extra in range(3)),
    ]
    refused = 0
    for _ in range(40):
        text, project = chance.choice(samples)
        try:
            build(mutated(chance, text), project=project)
        except ProjectError as error:
            refused += 1
            assert any(problem.is_error and problem.message and problem.position.line > 0 for problem in error.problems)
    assert refused
