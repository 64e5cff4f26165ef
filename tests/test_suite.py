"""What the suite promises about itself."""

import importlib
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import ROOT, shared_folder

STARTERS = """
import os, pathlib, subprocess, sys, pytest
from multiprocessing import get_context

def test_in_process(): pass
def test_subprocess(): subprocess.run([sys.executable, "-c", "open('started', 'w')"])
def test_shell(): os.system("echo > started")
def test_browser(page): pathlib.Path("started").touch()

@pytest.fixture(scope="module")
def server(): test_subprocess()
def test_first_user(server): pass
def test_second_user(server): pass

def test_unannounced():
    child = get_context("spawn").Process(target=sum, args=[range(10**7)])
    child.start()
    child.join()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs the processor time of child processes")
def test_no_test_starts_a_process_unnoticed_in_a_quick_run(tmp_path):
    (tmp_path / "test_starters.py").write_text(STARTERS)
    command = [sys.executable, "-m", "pytest", "-p", "tests.conftest", "--quick", "-q"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True)
    assert b"ERROR test_starters.py::test_unannounced" in done.stdout
    assert b"2 passed, 1 error, 5 left out" in done.stdout
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize(("ci", "outcome"), [("true", pytest.fail.Exception), ("", pytest.skip.Exception)])
def test_missing_files_fail_in_ci_and_skip_elsewhere(monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception), match=r"needs .*\.\./shared/absent") as caught:
        shared_folder("absent")
    assert caught.type is outcome


def test_a_property_test_gets_the_same_examples_whatever_was_imported(tmp_path, monkeypatch):
    def examples():
        seen = []

        @given(st.lists(st.integers(123_000_000, 124_000_000)))
        def collect(numbers):
            seen.append(numbers)

        collect()
        return seen

    first = examples()
    (tmp_path / "some_constants.py").write_text(f"NUMBERS = {list(range(123_456_000, 123_456_100))}")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("some_constants")
    assert examples() == first
