"""The plugin behind `pytest --quick`, which leaves out every test that needs another process or a browser.

No list or marker has to be kept up to date: a test is stopped at the moment that it tries to start a process.
Every other test runs. Those that repeat a random trial many times ask `trials` how often.
"""

import hashlib
import os
import shutil
import sys

import pytest

from tests.support import ROOT

_MOST_CACHED = 5000  # files, of which one run writes under a thousand
_REASON = "it needs another process"
_START_EVENTS = {"subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.exec"}
# Tests with these fixtures are left out before any setup. Playwright could not be stopped cleanly halfway.
_STARTING_FIXTURES = {"run_plc", "fresh_plc", "module_plc", "browser", "node_tools"}


def trials(full, quick=None):
    """How many examples or rounds to try. A quick run tries `quick`, or else a fifth."""
    return (quick or max(full // 5, 2)) if QuickRun.is_on else full


def lasting_cache(config):
    """The workers share machine code, and find it again in the next run unless the back end has been edited."""
    sources = b"".join(path.read_bytes() for path in sorted(ROOT.glob("plc/backend/**/*.py")))
    return config.cache.mkdir("plc") / hashlib.sha256(sources).hexdigest()[:16]


def _seconds_of_ended_children():
    times = os.times()
    return times.children_user + times.children_system


class QuickRun:
    is_on = False

    def __init__(self):
        QuickRun.is_on = True
        self._is_in_test = False  # pytest-xdist starts its own workers
        sys.addaudithook(self._stop_a_start)

    def _stop_a_start(self, event, _arguments):
        if event in _START_EVENTS and self._is_in_test:
            pytest.skip(_REASON)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session):
        if hasattr(session.config, "cache") and not hasattr(session.config, "workerinput"):
            folder = lasting_cache(session.config).parent
            if len(list(folder.rglob("*"))) > _MOST_CACHED:
                shutil.rmtree(folder)

    def pytest_collection_modifyitems(self, items):
        for item in items:
            if _STARTING_FIXTURES.intersection(item.fixturenames):
                item.add_marker(pytest.mark.skip(_REASON))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self):
        self._is_in_test, self._children_before = True, _seconds_of_ended_children()
        try:
            return (yield)
        finally:
            self._is_in_test = False

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self):
        """Python does not announce every start, such as those of `multiprocessing` and of C libraries."""
        yield
        if _seconds_of_ended_children() > self._children_before:
            pytest.fail("this test ran a process that --quick could not stop; start it with subprocess", pytrace=False)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report):
        """Counts these apart from the skips, whose reasons pytest lists."""
        if report.skipped and isinstance(report.longrepr, tuple) and report.longrepr[2].endswith(_REASON):
            return "left out", "-", "LEFT OUT"
        return None
