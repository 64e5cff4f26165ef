"""The benchmarks still work. They are run as a user runs them, since no test imports them."""

import subprocess
import sys

from tests.support import ROOT


def benchmarks(*arguments):
    command = [sys.executable, "-X", "utf8", "-m", "benchmarks", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_each_benchmark_loads_and_is_documented():
    names = {line.partition(":")[0] for line in benchmarks("--list")}
    assert names == {path.stem for path in ROOT.glob("benchmarks/*.py") if b"\ndef measure(" in path.read_bytes()}
    page = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
    assert [name for name in names if f"`{name}`" not in page] == []


def test_blackjack_ends_in_the_same_memory_as_native_generated_and_interpreted_code():
    # The benchmark fails if the memories differ.
    _heading, _rule, *rows = benchmarks("scan_speed", "--quick")
    assert [row.split(" | ")[2].partition(":")[0] for row in rows] == ["generated Python", "IR interpreter"]
