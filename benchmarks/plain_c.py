"""The mixed blocks of `st_programs` as a C programmer would write them, built with gcc -O2.

Each block is a struct and an inline function, and all the state lies in one global struct, so no result can be
optimised away. Unlike a PLC, it keeps no copy of a block's inputs.
"""

from __future__ import annotations

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from string import Template

from benchmarks.st_programs import CYCLE_MS, Sample

_PROGRAM = Template(r"""
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef bool BOOL;
typedef int16_t INT;
typedef struct { bool Q1; } RS;
typedef struct { bool Q, was; } R_TRIG;
typedef struct { bool Q, was; int64_t ET, start; } TON;
typedef struct { bool Q, was; INT CV; } CTU;

struct { int64_t now; uint32_t noise; $fields } s;

static inline void run_RS(RS *b, bool set, bool reset) { b->Q1 = !reset & (set | b->Q1); }
static inline void run_R_TRIG(R_TRIG *b, bool clk) { b->Q = clk & !b->was; b->was = clk; }
static inline void run_TON(TON *b, bool in, int64_t preset) {
    if (in && !b->was) b->start = s.now;
    b->Q = in && s.now - b->start >= preset;
    b->ET = b->Q ? preset : in ? s.now - b->start : 0;
    b->was = in;
}
static inline void run_CTU(CTU *b, bool up, bool reset, INT preset) {
    if (reset) b->CV = 0;
    else if (up && !b->was && b->CV < preset) b->CV++;
    b->Q = b->CV >= preset;
    b->was = up;
}

__attribute__((noinline)) void scan(void) {
    s.now += $cycle;
    s.noise = s.noise * 1664525 + 1013904223;
    if (s.noise < 536870912) { $changes }
    $statements
}
""")
# Runs a batch of scans for each line of input, and prints the seconds that it took. At the end it prints the results.
_BATCHES = Template(r"""
int main(int count, char **words) {
    long scans = atol(words[1]);
    while (getchar() != EOF) {
        clock_t start = clock();
        for (long n = 0; n < scans; n++) scan();
        printf("%.9f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
        fflush(stdout);
    }
    $results
}
""")
# Does what `plc sim` does, for a file of inputs that has only whole numbers and no empty cell.
# It prints the seconds that it took on stderr.
_SIMULATION = Template(r"""
int main(int count, char **words) {
    long scans = atol(words[1]), due = 0, was[$columns];
    FILE *inputs = count > 2 ? fopen(words[2], "r") : NULL;
    char line[1000], *at;
    if (inputs && fgets(line, sizeof line, inputs) && fgets(line, sizeof line, inputs)) due = strtol(line, &at, 10);
    puts("$heading");
    for (long n = 1; n <= scans; n++) {
        if (n == due) {
            $reads
            if (fgets(line, sizeof line, inputs)) due = strtol(line, &at, 10);
        }
        scan();
        if (n == 1 || $differs) {
            $keeps
            printf("%ld", n);
            for (int column = 0; column < $columns; column++) printf(",%ld", was[column]);
            putchar('\n');
        }
    }
    fflush(stdout);
    fprintf(stderr, "%.9f", (double)clock() / CLOCKS_PER_SEC);
}
""")
_SPELLINGS = {
    r"\w+ := ": "",
    r"T#(\d+)ms": r"\1",
    r"SEL\((\S+), (\S+), (\S+)\)": r"\1 ? \3 : \2",
    r"\b(b|switch|level)(?=\d)": r"s.\1",
    "AND": "&",
    "XOR": "^",
    "OR NOT ": "| !",
}


def _in_c(text: str) -> str:
    for pattern, replacement in _SPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    return text


def _logic(sample: Sample) -> str:
    declared = re.findall(r"^((?:switch|level|b)\d+) : (\w+);", sample.text, re.MULTILINE)
    types, statements = dict(declared), []
    for statement in sample.statements:
        if call := re.fullmatch(r"(\w+)\((.*)\);", statement):
            statements.append(f"run_{types[call[1]]}(&s.{call[1]}, {_in_c(call[2])});")
        else:
            name, _, value = statement.partition(" := ")
            statements.append(f"s.{name} = {_in_c(value)}")
    changes = [f"s.{name} = s.noise >> {int(name[6:]) + 12} & 1;" for name in types if name.startswith("switch")]
    changes += [
        f"s.{name} = s.noise / {4096 << 3 * int(name[5:])} % 100;" for name in types if name.startswith("level")
    ]
    return _PROGRAM.substitute(
        fields=" ".join(f"{datatype} {name};" for name, datatype in declared),
        cycle=CYCLE_MS,
        changes=" ".join(changes),
        statements="\n".join(statements),
    )


def _built(source: str, program: Path) -> Path:
    program.with_suffix(".c").write_text(source)
    subprocess.run(["gcc", "-O2", program.with_suffix(".c"), "-o", program], check=True)
    return program


def batch_runner(sample: Sample, program: Path) -> Path:
    """Its argument is the number of scans in a batch."""
    results = "\n".join(f'printf("%d\\n", s.{name});' for name in sample.results)
    return _built(_logic(sample) + _BATCHES.substitute(results=results), program)


def simulator(sample: Sample, program: Path, watched: Sequence[str], inputs: Sequence[str] = ()) -> Path:
    """Its arguments are the number of scans, and a file with the columns `scan` and `inputs` if there are any."""
    main = _SIMULATION.substitute(
        columns=len(watched),
        heading=",".join(["scan", *watched]),
        reads=" ".join(f"s.{name} = strtol(at + 1, &at, 10);" for name in inputs),
        differs=" || ".join(f"s.{name} != was[{column}]" for column, name in enumerate(watched)),
        keeps=" ".join(f"was[{column}] = s.{name};" for column, name in enumerate(watched)),
    )
    return _built(_logic(sample) + main, program)
