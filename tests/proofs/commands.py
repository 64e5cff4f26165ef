"""Uses `plc prove` as a user does, and follows a violation into a replay and a test."""

import json
import re

from tests.proofs.support import written
from tests.support import plc_command, pytest_command

VERDICT = re.compile("^(proved|violated|unknown)", re.MULTILINE)


def prove(folder, *arguments):
    """Unless it is given one, the time limit is generous."""
    limit = [] if "--timeout" in arguments else ["--timeout", "100"]
    return plc_command("prove", *arguments, *limit, cwd=folder)


def statuses_in(done):
    return VERDICT.findall(done.stdout)


def violation(folder, project, *flags):
    """The first one's entry in the JSON. Its recording is verified, and becomes `test_run.py`."""
    done = prove(folder, project, *flags, "--json", "--counterexample", "run.jsonl")
    assert done.returncode == 1, done.stdout + done.stderr
    found = next(each for each in json.loads(done.stdout)["checks"] if each["status"] == "violated" and "run" in each)
    replayed = plc_command("replay", "run.jsonl", "--pytest", "test_run.py", cwd=folder)
    assert replayed.returncode == 0, replayed.stderr
    assert re.search(rf"replayed to scan {found['run']['scans']}: .* checksums match", replayed.stdout)
    return found


def inputs_of(entry):
    return [(each["scan"], each["text"]) for each in entry["run"]["inputs"]]


def fails_until_mended(folder, name, old, new):
    """Gives what the failing test printed."""
    failing = pytest_command(folder, "test_run.py")
    assert failing.returncode == 1, failing.stdout
    text = (folder / name).read_text(encoding="utf-8")
    assert old in text
    written(folder, text.replace(old, new), name)
    passing = pytest_command(folder, "test_run.py")
    assert passing.returncode == 0, passing.stdout
    return failing.stdout
