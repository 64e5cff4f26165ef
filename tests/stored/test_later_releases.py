"""Each test edits a copy of the package as a later release might, and has that copy open the samples."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.stored.sample_files import SAMPLES
from tests.support import ROOT

TIMER_STATE = "    _last = State(BOOL)\n    _start = State(TIME)\n"
OLD, NEW = (SAMPLES / each / "blocks" / "warm.jsonl" for each in ("format-1", "format-2"))


class Release:
    def __init__(self, folder):
        self.folder = folder
        for name in ("plc", "projects", "hmi", "tests/stored", "tests/support"):
            # Bytecode saves compiling the package again, but pytest's own would name the files of the original.
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*-pytest-*.pyc"))
        for name in ("pyproject.toml", "tests/conftest.py"):
            shutil.copy(ROOT / name, folder / name)

    def edit(self, marker, changes, until=None):
        """In the file that has `marker`, from there on."""
        (path,) = (each for each in (self.folder / "plc").rglob("*.py") if marker in each.read_text("utf-8"))
        text = path.read_text("utf-8")
        start = text.index(marker)
        end = text.index(until, start) if until else len(text)
        part = text[start:end]
        for old, new in changes.items():
            assert old in part
            part = part.replace(old, new)
        path.write_text(text[:start] + part + text[end:], "utf-8")

    def edit_timers(self, changes):
        self.edit("class _Timer(", changes, until="class PULSE_GENERATOR(")

    def migrate(self, *migrations):
        with (self.folder / "plc/core/migrations.py").open("a") as file:
            file.write("from plc.model.datatypes import BOOL, DINT, TIME\nTIMERS = ('TON', 'TOF', 'TP')\n")
            file.writelines(f"MIGRATIONS.append(Migration({each}))\n" for each in migrations)

    def run(self, *arguments):
        command = [sys.executable, "-m", *map(str, arguments)]
        environment = {
            "PYTHONPATH": str(self.folder),
            # pytest compiles the whole package of any plugin that it finds by itself, to rewrite the assertions.
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_ADDOPTS": "-p xdist.plugin -p pytest_timeout",
        }
        return subprocess.run(command, cwd=self.folder, env=os.environ | environment, capture_output=True, text=True)

    def passes(self, selection):
        """The tests of the manifest, and those of the samples that `selection` names."""
        written = self.run("tests.stored.manifest")
        assert written.returncode == 0, written.stderr
        files = ("tests/stored/test_manifest.py", "tests/stored/test_samples.py")
        done = self.run("pytest", "-q", *files, "-k", f"test_manifest or ({selection})")
        assert done.returncode == 0, done.stdout
        return int(done.stdout.rpartition(" passed")[0].split()[-1])


@pytest.fixture
def later(tmp_path):
    return Release(tmp_path)


def test_an_unused_field_in_the_timers_fails_the_manifest_until_it_has_a_migration(later):
    later.edit_timers({TIMER_STATE: TIMER_STATE + "    _spare = State(TIME)\n"})
    failed = later.run("pytest", "-q", "tests/stored/test_manifest.py")
    assert (failed.returncode, "now stores _spare:TIME" in failed.stdout) == (1, True)
    assert "Add a migration" in later.run("tests.stored.manifest").stderr
    assert later.run("plc", "replay", OLD).returncode == 1
    done = later.run("plc", "replay", NEW)
    assert done.returncode == 0
    assert "verified: the published values" in done.stdout and "not verified: the memory" in done.stdout

    later.migrate("'the timers have a spare field', TIMERS, new='_spare'")
    assert later.passes("(replays or opens_whole) and (boiler or included or fbd)") > 10


def test_fields_that_are_renamed_retyped_given_another_meaning_and_merged(later):
    later.edit_timers(
        {
            "_last": "_was",
            "self._start = now()": "self._start = -now()",
            "now() - self._start": "now() + self._start",
            "class TP(_Timer):": "class TP(_Timer):\n    _start = None\n    _began = State(TIME)",
        }
    )
    later.edit("class TP(", {"self._start": "self._began"}, until="class PULSE_GENERATOR(")
    later.edit("class RANDOM(", {"_seed": "_generator"})
    later.edit("class DEAD_TIME(", {"_kept = State(DINT)": "_kept = State(LINT)"})
    later.edit(
        "class CTUD(",
        {
            "    _last_up = State(BOOL)\n    _last_down = State(BOOL)\n": "    _both = State(_BOTH)\n",
            "not self._last_up": "self._both % 2 == 0",
            "not self._last_down": "self._both < 2",
            "self._last_up = self.cu": "self._both = 0",
            "self._last_down = self.cd": "self._both = self._both + self.cu + self.cd + self.cd",
        },
    )
    later.edit(
        "class _FallingCTUD(",
        {
            "not self._last_up": "self._both % 2 == 0",
            "self._last_down and": "self._both >= 2 and",
            "self._last_up = self.cu": "self._both = 0",
            "self._last_down = self.cd": "self._both = self._both + self.cu + self.cd + self.cd",
        },
        until="\n\n\n",
    )
    later.edit("class CTUD(", {"class CTUD(": "from plc.model.datatypes import INT as _BOTH\nclass CTUD("})
    later.edit('"$prev"', {'"$prev"': '"$before"'})
    counters = "tuple('CTUD' + each for each in ' _INT _DINT _LINT _UINT _UDINT _ULINT'.split(' '))"
    negated, same = "Formula(('_start',), lambda start: -start)", "Formula(('_kept',), int)"
    later.migrate(
        "'renamed', TIMERS, old='_last', new='_was'",
        f"'negated', TIMERS, old='_start', new='_start', forward={negated}, backward={negated}",
        "'renamed in one timer', ('TP',), old='_start', new='_began'",
        "'a seed is renamed', ('RANDOM',), old='_seed', new='_generator'",
        f"'wider', ('DEAD_TIME',), old='_kept', new='_kept', old_type=DINT, forward={same}, backward={same}",
        f"'merged', {counters}, new='_both', forward=Formula(('_last_up', '_last_down'), lambda u, d: u + 2 * d)",
        f"'gone', {counters}, old='_last_up', old_type=BOOL, backward=Formula(('_both',), lambda both: both % 2)",
        f"'gone', {counters}, old='_last_down', old_type=BOOL, backward=Formula(('_both',), lambda both: both // 2)",
        "'a generated name', old='{path}$prev', new='{path}$before'",
    )
    goes_on = "goes_on and format-1 and (blocks or matiec)"
    assert later.passes(f"((replays or opens_whole) and (blocks or (matiec and format-1))) or ({goes_on})") > 12


def test_a_field_that_is_gone_for_good_leaves_format_1_unverified_and_says_so(later):
    later.edit("class ALARM(", {"_last_ack": "_answered"})
    later.migrate(
        "'ALARM has lost a field', ('ALARM',), new='_answered', forward=Formula(('_last_ack',), bool)",
        "'ALARM no longer has _last_ack', ('ALARM',), old='_last_ack', old_type=BOOL",
    )
    old, new = (later.run("plc", "replay", path) for path in (OLD, NEW))
    assert (old.returncode, "nothing is verified" in old.stdout, "match" in old.stdout) == (1, True, False)
    assert "cannot be rebuilt, because ALARM no longer has _last_ack" in old.stderr
    assert (new.returncode, "verified: the published values" in new.stdout) == (0, True)
    assert "not verified: the memory at 2 of 2 checksums, because ALARM no longer has _last_ack" in new.stdout
    assert later.passes("(opens_whole and blocks) or (replays and format-1 and ladder and warm)") > 4
