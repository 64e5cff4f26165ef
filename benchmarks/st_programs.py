"""Structured Text programs of any size, the same for a given size, which both we and matiec compile."""

from __future__ import annotations

import random
from dataclasses import dataclass, field

CYCLE_MS = 10
_SWITCHES, _LEVELS = 16, 4
_REACH = 40  # a block reads the inputs, or one of this many blocks before it


@dataclass
class Sample:
    """Its inputs take new random values in one scan of eight. `results` has every block's output."""

    declarations: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    results: dict[str, str] = field(default_factory=dict)  # each one's type, by its name
    before: str = ""

    def variable(self, name: str, datatype: str, value: str) -> str:
        self.declarations.append(f"{name} : {datatype};")
        self.statements.append(f"{name} := {value};")
        self.results[name] = datatype
        return name

    def instance(self, name: str, block: str, arguments: str, **outputs: str) -> str:
        self.declarations.append(f"{name} : {block};")
        self.statements.append(f"{name}({arguments});")
        self.results |= {f"{name}.{pin}": datatype for pin, datatype in outputs.items()}
        return f"{name}.{next(iter(outputs))}"

    @property
    def text(self) -> str:
        inputs = [f"switch{n} : BOOL;" for n in range(_SWITCHES)] + [f"level{n} : INT;" for n in range(_LEVELS)]
        changes = [f"switch{n} := (bits AND DWORD#{1 << n + 12}) <> DWORD#0;" for n in range(_SWITCHES)]
        changes += [f"level{n} := UDINT_TO_INT(noise / {4096 << 3 * n} MOD 100);" for n in range(_LEVELS)]
        return "\n".join(
            [
                self.before,
                "PROGRAM main",
                *("VAR", "noise : UDINT;", "bits : DWORD;", *inputs, *self.declarations, "END_VAR"),
                "noise := noise * 1664525 + 1013904223;",
                *("IF noise < 536870912 THEN", "bits := UDINT_TO_DWORD(noise);", *changes, "END_IF;"),
                *self.statements,
                "END_PROGRAM",
                "CONFIGURATION Config0 RESOURCE Res0 ON PLC",
                f"TASK task0(INTERVAL := T#{CYCLE_MS}ms, PRIORITY := 0); PROGRAM instance0 WITH task0 : main;",
                "END_RESOURCE END_CONFIGURATION\n",
            ]
        )


class _Wires:
    def __init__(self) -> None:
        self.chance = random.Random(1)
        self.bits: list[str] = []
        self.numbers: list[str] = []

    def bit(self) -> str:
        return self._pick(self.bits, f"switch{self.chance.randrange(_SWITCHES)}")

    def number(self) -> str:
        return self._pick(self.numbers, f"level{self.chance.randrange(_LEVELS)}")

    def _pick(self, earlier: list[str], fresh: str) -> str:
        return self.chance.choice(earlier[-_REACH:]) if earlier and self.chance.random() < 0.7 else fresh


def mixed(blocks: int) -> Sample:
    """Ten kinds of block, equally likely: logic, latches, edges, timers, counters and integer arithmetic."""
    sample, wires = Sample(), _Wires()
    bit, number, chance = wires.bit, wires.number, wires.chance
    for name in (f"b{index}" for index in range(blocks)):
        match chance.randrange(10):
            case 0 | 1 | 2 as kind:
                operator = ("AND", "OR NOT", "XOR")[kind]
                wires.bits.append(sample.variable(name, "BOOL", f"{bit()} {operator} {bit()}"))
            case 3:
                wires.bits.append(sample.instance(name, "RS", f"S := {bit()}, R1 := {bit()}", Q1="BOOL"))
            case 4:
                wires.bits.append(sample.instance(name, "R_TRIG", f"CLK := {bit()}", Q="BOOL"))
            case 5:
                preset = f"T#{chance.randrange(2, 20) * CYCLE_MS}ms"
                wires.bits.append(sample.instance(name, "TON", f"IN := {bit()}, PT := {preset}", Q="BOOL"))
            case 6:
                arguments = f"CU := {bit()}, R := {bit()}, PV := {chance.randrange(2, 20)}"
                wires.numbers.append(sample.instance(name, "CTU", arguments, CV="INT", Q="BOOL"))
            case 7:
                wires.numbers.append(sample.variable(name, "INT", f"{number()} {chance.choice('+-*')} {number()}"))
            case 8:
                wires.bits.append(sample.variable(name, "BOOL", f"{number()} > {number()}"))
            case _:
                wires.numbers.append(sample.variable(name, "INT", f"SEL({bit()}, {number()}, {number()})"))
    return sample


def control_loops(loops: int) -> Sample:
    """Each loop is the standard PID, a limit, and a first-order plant. It is in manual 3% of the time."""
    sample = Sample()
    modes = [sample.variable(f"automatic{n}", "BOOL", f"level{n} < 97") for n in range(_LEVELS)]
    for index in range(loops):
        tuning = f"KP := -{1 + index % 7 / 4}, TR := {2 + index % 5}.0, TD := 0.0625, CYCLE := T#{CYCLE_MS}ms"
        setpoint = f"INT_TO_REAL(level{index % _LEVELS})"
        arguments = (
            f"AUTO := {modes[index // 3 % _LEVELS]}, PV := plant{index}, SP := {setpoint}, X0 := -20.0, {tuning}"
        )
        output = sample.instance(f"pid{index}", "PID", arguments, XOUT="REAL")
        valve = sample.variable(f"valve{index}", "REAL", f"LIMIT(1.0, {output}, 100.0)")
        sample.variable(f"plant{index}", "REAL", f"plant{index} + ({valve} - plant{index}) * 0.015625")
    return sample


_OWN_PID = """
FUNCTION_BLOCK Controller
  VAR_INPUT automatic : BOOL; pv, sp, kp, ki, kd, span, low, high : REAL; END_VAR
  VAR_OUTPUT out : REAL; limited : BOOL; END_VAR
  VAR error, integral_part, derivative_part, last_error, wanted : REAL; END_VAR
  error := sp - pv;
  IF automatic THEN
    integral_part := LIMIT(low, integral_part + ki * error * span, high);
    derivative_part := kd * (error - last_error) / span;
    wanted := kp * error + integral_part + derivative_part;
    out := LIMIT(low, wanted, high);
    limited := out <> wanted;
  ELSE
    integral_part := out;
  END_IF;
  last_error := error;
END_FUNCTION_BLOCK
"""


def own_control_loops(loops: int) -> Sample:
    """The same plants, under a PID that is itself written in Structured Text."""
    sample = Sample(before=_OWN_PID)
    modes = [sample.variable(f"automatic{n}", "BOOL", f"level{n} < 97") for n in range(_LEVELS)]
    for index in range(loops):
        tuning = (
            f"kp := {1 + index % 7 / 4}, ki := 0.{2 + index % 5}, kd := 0.0625, span := 0.01, low := 1.0, high := 100.0"
        )
        wires = (
            f"automatic := {modes[index // 3 % _LEVELS]}, pv := plant{index}, sp := INT_TO_REAL(level{index % _LEVELS})"
        )
        valve = sample.instance(f"pid{index}", "Controller", f"{wires}, {tuning}", out="REAL")
        sample.variable(f"plant{index}", "REAL", f"plant{index} + ({valve} - plant{index}) * 0.015625")
    return sample


_BRANCHING_PID = """
FUNCTION_BLOCK Regulator
  VAR_INPUT manual : BOOL; pv, sp, by_hand, gain, reset_time, rate_time : {real}; END_VAR
  VAR_INPUT span : {real} := 0.01; low : {real} := 1.0; high : {real} := 100.0; END_VAR
  VAR_OUTPUT out : {real}; at_limit : BOOL; END_VAR
  VAR error, sum, slope, last_pv : {real}; END_VAR
  error := sp - pv;
  slope := (pv - last_pv) / span;
  last_pv := pv;
  IF manual THEN
    out := by_hand;
    sum := by_hand - gain * error;
    RETURN;
  END_IF;
  IF reset_time > 0.0 AND NOT at_limit THEN
    sum := sum + gain * error * span / reset_time;
  END_IF;
  out := gain * (error - rate_time * slope) + sum;
  IF out > high THEN
    out := high;
    at_limit := TRUE;
  ELSIF out < low THEN
    out := low;
    at_limit := TRUE;
  ELSE
    at_limit := FALSE;
  END_IF;
END_FUNCTION_BLOCK
"""


def branching_control_loops(loops: int, real: str = "REAL", is_cascade: bool = False) -> Sample:
    """A PID with IFs for its limits and its manual mode. Its tuning is in variables, which an operator can write."""
    sample = Sample(before=_BRANCHING_PID.format(real=real))
    for index in range(loops):
        level = f"level{index % _LEVELS}"
        sample.declarations += [f"gain{index} : {real} := {1 + index % 7 / 4};", f"reset{index} : {real} := 2.5;"]
        setpoint = f"plant{index - 1}" if is_cascade and index else f"INT_TO_{real}({level})"
        wires = f"manual := {level} > 96, pv := plant{index}, sp := {setpoint}, by_hand := 20.0"
        tuning = f"gain := gain{index}, reset_time := reset{index}, rate_time := 0.0625"
        valve = sample.instance(f"pid{index}", "Regulator", f"{wires}, {tuning}", out=real)
        sample.variable(f"plant{index}", real, f"plant{index} + ({valve} - plant{index}) * 0.015625")
    return sample


def indexed_control_loops(loops: int, is_loop: bool) -> Sample:
    """That PID on arrays of plants and gains: as an array of instances in a FOR loop, or else written out."""
    sample = Sample(before=_BRANCHING_PID.format(real="REAL"))
    sample.declarations += ["i : INT;", f"plant : ARRAY[1..{loops}] OF REAL;"]
    sample.declarations.append(f"gain : ARRAY[1..{loops}] OF REAL := [{loops}(1.5)];")
    one_loop = """{pid}(manual := level1 > 96, pv := plant[{i}], sp := INT_TO_REAL(level0 + {i} MOD 7),
            by_hand := 20.0, gain := gain[{i}], reset_time := 2.5, rate_time := 0.0625);
        plant[{i}] := plant[{i}] + ({pid}.out - plant[{i}]) * 0.015625;"""
    if is_loop:
        sample.declarations.append(f"pid : ARRAY[1..{loops}] OF Regulator;")
        sample.statements.append(f"FOR i := 1 TO {loops} DO {one_loop.format(pid='pid[i]', i='i')} END_FOR;")
    else:
        sample.declarations += [f"pid{index} : Regulator;" for index in range(1, loops + 1)]
        sample.statements += [one_loop.format(pid=f"pid{index}", i=index) for index in range(1, loops + 1)]
    for index in (1, loops // 2, loops):
        sample.variable(f"plant{index}", "REAL", f"plant[{index}]")
    return sample


def looped_control_loops(loops: int) -> Sample:
    """A FOR loop works through an array of structures, with no function block."""
    reals = " ".join(f"{name} : REAL;" for name in ("pv", "sp", "out", "error", "sum", "last_error"))
    sample = Sample(before=f"TYPE Circuit : STRUCT {reals} gain : REAL := 1.5; manual : BOOL; END_STRUCT; END_TYPE")
    sample.declarations += ["i : INT;", f"c : ARRAY[1..{loops}] OF Circuit;"]
    sample.statements += f"""FOR i := 1 TO {loops} DO
          c[i].manual := level1 > 96;
          c[i].sp := INT_TO_REAL(level0 + i MOD 7);
          c[i].error := c[i].sp - c[i].pv;
          IF NOT c[i].manual THEN
            c[i].sum := LIMIT(0.0, c[i].sum + c[i].error * 0.0078125, 100.0);
            c[i].out := c[i].gain * c[i].error + c[i].sum + (c[i].error - c[i].last_error) * 4.0;
            IF c[i].out > 100.0 THEN c[i].out := 100.0; ELSIF c[i].out < 1.0 THEN c[i].out := 1.0; END_IF;
          END_IF;
          c[i].last_error := c[i].error;
          c[i].pv := c[i].pv + (c[i].out - c[i].pv) * 0.015625;
        END_FOR;""".split("\n")
    for index in (1, loops // 2, loops):
        sample.variable(f"plant{index}", "REAL", f"c[{index}].pv")
    return sample


def handwritten(lines: int) -> Sample:
    """Branches, cases, loops, arrays and calls, as people write them."""
    sample, wires = Sample(), _Wires()
    sample.before = "FUNCTION Scaled : INT VAR_INPUT x, k : INT; END_VAR Scaled := x * k / 8; END_FUNCTION"
    sample.declarations += ["i : INT;", "table : ARRAY[0..9] OF INT;"]
    for name in (f"v{index}" for index in range(lines // 20)):
        sample.declarations.append(f"{name} : INT;")
        sample.results[name] = "INT"
        sample.statements += f"""IF {wires.bit()} AND {wires.number()} > 10 THEN
              {name} := {name} + 1;
            ELSIF {wires.bit()} THEN
              {name} := Scaled({wires.number()}, 3);
            ELSE
              {name} := MAX({name} - 1, 0);
            END_IF;
            CASE {name} OF
              0: table[0] := {wires.number()};
              1..5: table[1] := table[0] * 2;
            ELSE
              table[2] := {name};
            END_CASE;
            FOR i := 0 TO 9 DO
              {name} := {name} + table[i] MOD 3;
            END_FOR;
            WHILE {name} > 100 DO
              {name} := {name} / 2;
            END_WHILE;""".split("\n")
        wires.numbers.append(name)
    return sample
