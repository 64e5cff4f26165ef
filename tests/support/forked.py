"""Runs `plc` or pytest in a fork of a process that has imported it already, which saves most of its start."""

import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.reduction import DupFd

import pytest

from plc.cli import main
from plc.host import forks
from plc.host.roles import ProcessRole
from plc.testing.process import ServingProcess

CAN_FORK = sys.platform == "linux"


class _Inherited:
    """An open file, on its way to the fork."""

    def __init__(self, file):
        self._file = file

    def __reduce__(self):
        return _received, (DupFd(self._file.fileno()),)


def _received(handle):
    return handle.detach()


class Fork:
    """Has as much of `subprocess.Popen` as the tests use."""

    def __init__(self, command, stdout, stderr, cwd=None, environment=None):
        sys.audit("os.fork")  # a quick run stops here
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.support.preloaded"])
        self.args, self._reaping = command, threading.Lock()
        outputs = [_Inherited(stdout), _Inherited(stderr)]
        orders = self.args, cwd or os.getcwd(), dict(environment or os.environ), outputs
        self._child = context.Process(target=_run, args=orders, daemon=True)
        self._child.start()
        self.pid = self._child.pid

    def poll(self):
        with self._reaping:
            return self._child.exitcode

    def wait(self, timeout=None):
        if self.poll() is None and not wait([self._child.sentinel], timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(command, cwd, environment, outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    for number, given in enumerate(outputs, 1):
        os.dup2(given, number)
        os.close(given)
    # The old streams remember what kind of file they were opened on.
    sys.stdout = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", buffering=1, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.argv = command
    if command[0] == "pytest":
        sys.path.insert(0, os.getcwd())  # as `python -m` has it
        sys.exit(int(pytest.main([*command[1:], "-Wignore::pytest.PytestAssertRewriteWarning"])))
    if command[1:2] == ["run"]:
        forks.FORKED_ROLES.add(ProcessRole.SCAN)
    main()


def run_forked(command, cwd=None, timeout=120):
    """Gives what `subprocess.run` would."""
    with (
        tempfile.TemporaryFile("a+", encoding="utf-8") as stdout,
        tempfile.TemporaryFile("a+", encoding="utf-8") as stderr,
    ):
        fork = Fork(command, stdout, stderr, cwd)
        try:
            status = fork.wait(timeout)
        finally:
            fork.kill()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(fork.args, status, stdout.read(), stderr.read())


class ForkedController(ServingProcess):
    """Its first processes are forks. One that replaces another starts as it always does."""

    def _launch(self, arguments, environment):
        reading, writing = os.pipe()
        with open(writing, "wb") as stdout:
            fork = Fork(["plc", *arguments], stdout, self._errors, environment=environment)
        fork.stdout = open(reading, "rb")  # noqa: SIM115 (`stop` closes it)
        return fork


QuickController = ForkedController if CAN_FORK else ServingProcess
