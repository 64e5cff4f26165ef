"""A server that is a fork of the supervisor looks from outside like one that was started afresh."""

import sys

import psutil
import pytest

from plc.testing.process import ServingProcess
from tests.support import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the servers are forks only on Linux")


def outside(process):
    with open(f"/proc/{process.pid}/status") as status:
        signals = [line for line in status if line.startswith(("SigBlk", "SigIgn"))]
    return process.name(), " ".join(process.cmdline()).split()[-2:], process.num_fds(), signals


def test_a_fork_and_its_successor_are_alike_and_no_spare_fork_stays(tmp_path):
    (project := tmp_path / "project.yaml").write_text("inputs: {x: BOOL}\noutputs: {y: x}")
    with ServingProcess.run(project, servers=["modbus"]) as run:
        supervisor = psutil.Process(run.process.pid)
        children = {child.cmdline()[-1]: child for child in supervisor.children()}
        assert sorted(child.cmdline()[-1] for child in supervisor.children()) == ["modbus", "scan"]
        fork = children["modbus"]
        expected, is_fork = outside(fork), same_addresses(fork, supervisor)
        fork.kill()
        wait_until(lambda: "the modbus process is running" in run.log())
        (successor,) = set(supervisor.children()) - {children["scan"]}
        assert is_fork and "by signal 9" in run.log()
        assert outside(successor) == expected


def same_addresses(*processes):
    """Linux gives each program that starts afresh a stack at another place."""
    stacks = {
        each.addr.partition("-")[2]
        for process in processes
        for each in process.memory_maps(False)
        if each.path == "[stack]"
    }
    return len(stacks) == 1
