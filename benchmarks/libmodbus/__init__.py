"""A load client and a server on libmodbus, compiled when a benchmark needs them."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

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
    reads_a_second: float = 0  # known once the load has ended


@contextmanager
def busy_clients(
    endpoint: Endpoint,
    connections: int = 32,
    *,
    function: int = 4,
    first: int = 9000,
    span: int = 14,
    count: int = 10,
    checked: bool = False,
) -> Iterator[Load]:
    """Reads without a pause while the block runs: by default the system block, which every project has.

    Each read is of `count` registers among the `span` from `first`. If `checked`, they must count up by one.
    """
    numbers = (endpoint[1], connections, function, first, span, count, int(checked))
    command = [str(_program("client")), endpoint[0], *map(str, numbers)]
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
    reads, seconds = output.split()
    load.reads_a_second = int(reads) / float(seconds)


@contextmanager
def server() -> Iterator[Endpoint]:
    """It has holding registers 0 to 99."""
    with subprocess.Popen([str(_program("server"))], stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield "127.0.0.1", int(process.stdout.readline())
        finally:
            process.kill()
