"""Compiles a sample with matiec and gcc -O2, and runs it on a simulated clock."""

from __future__ import annotations

import shlex
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from string import Template

from benchmarks.st_programs import CYCLE_MS, Sample

_DRIVER = Template("""
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include "iec_std_lib.h"
#include "accessor.h"
#include "POUS.h"
TIME __CURRENT_TIME;
BOOL __DEBUG;
extern MAIN RES0__INSTANCE0;
void config_init__(void);
void config_run__(unsigned long tick);

/* Runs a batch of scans for each line of input, and prints the seconds that it took. */
void run(long scans) {
    unsigned long tick = 0;
    config_init__();
    while (getchar() != EOF) {
        clock_t start = clock();
        for (long scan = 0; scan < scans; scan++) {
            __CURRENT_TIME.tv_nsec += $cycle;
            if (__CURRENT_TIME.tv_nsec >= 1000000000) {
                __CURRENT_TIME.tv_nsec -= 1000000000;
                __CURRENT_TIME.tv_sec++;
            }
            config_run__(tick++);
        }
        printf("%.9f\\n", (double)(clock() - start) / CLOCKS_PER_SEC);
        fflush(stdout);
    }
}

static const struct { char type; void *value; } results[] = { $results };

int main(int count, char **words) {
    run(atol(words[1]));
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        void *at = results[i].value;
        printf("%.9g\\n", results[i].type == 'B' ? *(BOOL *)at : results[i].type == 'I' ? *(INT *)at : *(REAL *)at);
    }
}
""")


class Peer:
    """`command` runs iec2c, and its -I names matiec's lib folder."""

    def __init__(self, command: str, sample: Sample, folder: Path) -> None:
        words, gcc = shlex.split(command), gcc_command(command, folder)
        self._sample, self._program = sample, folder / "scan"
        (folder / "sample.st").write_text(sample.text)
        start = time.perf_counter()
        output_of(*words, "-T", folder, folder / "sample.st")
        for name in ("Config0", "Res0"):
            output_of(*gcc, "-c", folder / f"{name}.c", "-o", folder / f"{name}.o")
        self.compile_seconds = time.perf_counter() - start
        results = (f"{{'{kind[0]}', &RES0__INSTANCE0.{name.upper()}.value}}" for name, kind in sample.results.items())
        (folder / "driver.c").write_text(_DRIVER.substitute(cycle=CYCLE_MS * 1_000_000, results=",\n".join(results)))
        output_of(*gcc, folder / "driver.c", folder / "Config0.o", folder / "Res0.o", "-o", self._program, "-lm")

    def run(self, batches: int, scans: int, before_each: Callable[[], None]) -> tuple[list[float], dict[str, float]]:
        """The processor time of each batch, and the results at the end. It waits while `before_each` runs."""
        times = []
        with subprocess.Popen([self._program, str(scans)], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            assert process.stdin and process.stdout
            for _ in range(batches):
                before_each()
                process.stdin.write(b"\n")
                process.stdin.flush()
                times.append(float(process.stdout.readline()))
            process.stdin.close()
            return times, dict(zip(self._sample.results, map(float, process.stdout), strict=True))


def gcc_command(matiec: str, folder: Path) -> list[str]:
    words = shlex.split(matiec)
    if "-I" not in words[:-1]:
        raise ValueError("the matiec command needs '-I DIR/lib'")
    headers = Path(words[words.index("-I") + 1]).resolve() / "C"
    return ["gcc", "-O2", "-w", "-fwrapv", "-I", str(headers), "-I", str(folder)]


def output_of(*words: object) -> str:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{words[0]} failed:\n{done.stderr[:2000]}")
    return done.stdout
