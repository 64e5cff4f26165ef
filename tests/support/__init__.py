"""What many tests share."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.forked import CAN_FORK, run_forked

ROOT = Path(__file__).resolve().parents[2]


def missing(what):
    """A user who lacks an outside program or file gets a skip, and CI a failure."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI needs {what}", pytrace=False)
    pytest.skip(f"needs {what}")


def need(*programs):
    """The path of the first of these programs that is installed."""
    return next(filter(None, map(shutil.which, programs)), None) or missing(f"the program {programs[0]}")


def shared_folder(name):
    """A folder of other people's files, which lies beside the clone."""
    folder = ROOT.parent / "shared" / name
    return folder if folder.is_dir() else missing(f"other people's files in ../shared/{name}")


def wait_until(condition, timeout=30, interval=0.01):
    """Gives the condition's first true result."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"the condition was still false after {timeout} s"
        time.sleep(interval)
    return result


def plc_command(*arguments, **options):
    """Runs `plc` to its end. No mistake of a user's may give a traceback."""
    words = list(map(str, arguments))
    if CAN_FORK and options.keys() <= {"cwd", "timeout"}:
        done = run_forked(["plc", *words], **options)
    else:
        command = [sys.executable, "-P", "-m", "plc", *words]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **{"timeout": 120, **options})
    assert "Traceback" not in done.stderr, done.stderr
    return done


def pytest_command(folder, *arguments, afresh=False):
    """Runs `pytest -q` in a user's folder. Unless it starts `afresh`, it has imported most of the package already."""
    command = ["pytest", "-q", *map(str, arguments)]
    if CAN_FORK and not afresh:
        return run_forked(command, folder, timeout=200)
    return subprocess.run([sys.executable, "-m", *command], cwd=folder, capture_output=True, text=True)
