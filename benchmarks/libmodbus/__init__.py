"""A load client and a server on libmodbus, compiled when a benchmark needs them."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

Endpoint = tuple[str, int]
NEEDS = "it needs a C compiler and libmodbus (Debian: gcc libmodbus-dev)"
_BUILT = tempfile.TemporaryDirectory(prefix="kvint-plc-libmodbus-")


@cache
def _program(name: str) -> Path | None:
    compiler, program = shutil.which("cc") or shutil.which("gcc"), Path(_BUILT.name) / name
    if compiler is None:
        return None
    source = Path(__file__).with_name(f"{name}.c")
    done = subprocess.run([compiler, "-O2", "-pthread", source, "-o", program, "-lmodbus"], capture_output=True)
    return None if done.returncode else program


def is_available() -> bool:
    return bool(_program("client") and _program("server"))


@dataclass
class Load:
    """Known once the load has ended."""

    reads: int = 0
    seconds: float = 0


@dataclass(frozen=True)
class Reads:
    """What client.c chooses its reads from. By default that is the system block, which every project has."""

    functions: str = "4"
    units: int = 0
    first: int = 9000
    span: int = 14
    fewest: int = 10
    most: int = 10
    pause_us: int = 0
    checked: bool = False


@contextmanager
def busy_clients(endpoint: Endpoint, connections: int = 32, reads: Reads | None = None) -> Iterator[Load]:
    """They read while the block runs."""
    *choices, checked = astuple(reads or Reads())
    command = [str(each) for each in (_program("client"), *endpoint, connections, *choices, int(checked))]
    pipe, load = subprocess.PIPE, Load()
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as client:
        assert client.stdout
        try:
            if client.stdout.readline():
                yield load
        finally:
            output, errors = client.communicate()
        if client.returncode:
            raise RuntimeError(f"the libmodbus client failed: {errors.strip()}")
    count, seconds = output.split()
    load.reads, load.seconds = int(count), float(seconds)


class Server(NamedTuple):
    endpoint: Endpoint
    pid: int


@contextmanager
def server(size: int) -> Iterator[Server]:
    """Each of its tables has `size` addresses."""
    with subprocess.Popen([str(_program("server")), str(size)], stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield Server(("127.0.0.1", int(process.stdout.readline())), process.pid)
        finally:
            process.kill()
