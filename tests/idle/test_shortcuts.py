"""A shortcut must give what its calculation gives, whatever numbers it was made from."""

import random

import pytest

from plc.backend.idle.shortcuts import Shortcuts, lesser
from tests.idle.test_long_runs import load, memory, real_scans
from tests.workloads import idle_programs as programs

SIGNS = ["+", "-", "*", "&", "|", "^"]
ORDERS = ["<", "<=", ">", ">=", "==", "!="]


def expression(chance, depth):
    if not depth:
        return chance.choice(["n[0]", "n[1]", "n[2]", "0", "1", "(-3)"])
    a, b, c = (expression(chance, depth - 1) for _ in range(3))
    return chance.choice(
        [
            *(f"({a} {chance.choice(SIGNS)} {b})", f"({a} // ({b} | 1))", f"({a} % ({b} | 1))", f"(-{a})"),
            *(f"({a} << ({b} & 3))", f"({a} >> ({b} & 3))", f"lesser({a}, {b})", f"max({a}, {b})"),
            *(f"({a} if {b} {chance.choice(ORDERS)} {c} else {b})", f"({a} or {b})"),
        ]
    )


def test_a_shortcut_gives_what_its_calculation_gives():
    served = 0
    for seed in range(60):
        chance, known = random.Random(seed), Shortcuts(2)
        text = f"lambda n: [{expression(chance, 2)}, {expression(chance, 2)}]"
        calculation = eval(text, {"lesser": lesser})
        for turn in range(60):
            numbers = [chance.randint(-4, 4), chance.randint(-4, 4), 2 if turn < 30 else chance.randint(-4, 4)]
            assert known.run("key", calculation, numbers, 100)[0] == calculation(numbers), (text, numbers)
            served += known.are_serving
    assert served > 1000


@pytest.mark.parametrize("use", [float, repr, hash, abs, lambda n: n * 0.5, lambda n: range(n)[-1:]])
def test_no_shortcut_is_made_of_what_cannot_be_noted(use):
    known = Shortcuts(2)
    for number in range(8, 14):
        assert known.run("key", lambda n: [len(str(use(n[0])))], [number], 100)[0] == [len(str(use(number)))]
        assert not known.are_serving


@pytest.mark.parametrize(("preset", "written"), [("delay", "delay"), ("table[place]", "table")])
def test_a_shortcut_is_not_used_once_an_input_has_changed(preset, written, tmp_path, eager):
    program = programs.text(
        "t, u : TON; delay : TIME; table : ARRAY[0..19] OF TIME; place : INT; n : DINT;",
        f"""place := BOOL_TO_INT(TIME() > T#5s);
        t(IN := NOT t.Q, PT := {preset}); u(IN := NOT u.Q, PT := T#71s130ms);
        IF t.Q OR u.Q THEN n := n + 1; END_IF;""",
    )
    quick, plain = load(program, tmp_path), load(program, tmp_path, skips=False)
    for delay in (50_000, 30_000, 90_000):
        quick._target.engine.skipper.balance = 10**7
        for c in (quick, plain):
            c[written] = delay if written == "delay" else [50_000, delay] * 10
            c.step(300_000)
        assert memory(quick) == memory(plain)
    assert real_scans(quick) < quick.scans / 2
    [jumper] = quick._target.engine.skipper._jumpers.values()
    kinds = [kind for group in jumper._groups for kind in group.proofs._kinds.values()]
    assert any(kind.shortcuts for kind in kinds)
