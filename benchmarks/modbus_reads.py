"""Modbus reads a second from a libmodbus client: ours against a libmodbus server.

Each read takes 10 of 100 holding registers from a random place, and is checked. Another connection gives all 100 new
values every 20 ms. The two servers take turns, and each one's figure is its median.
"""

from __future__ import annotations

import statistics
import tempfile
import time
from pathlib import Path

from pymodbus.client import ModbusTcpClient

from benchmarks import libmodbus
from benchmarks.rows import Options, Row, compare, skipped
from plc.testing.process import ServingProcess

_REGISTERS = 100
_WRITE_PERIOD = 0.02
_PROJECT = f"""
format: 1
inputs:
  values: {{type: UINT, size: {_REGISTERS}, modbus: holding 0}}
"""


def _values(generation: int) -> list[int]:
    return list(range(generation, generation + _REGISTERS))


def _reads_a_second(endpoint: libmodbus.Endpoint, connections: int, writes: int) -> float:
    with ModbusTcpClient(endpoint[0], port=endpoint[1], timeout=10) as writer:
        writer.write_registers(0, _values(0))
        with libmodbus.busy_clients(endpoint, connections, function=3, first=0, span=_REGISTERS, checked=True) as load:
            began = time.monotonic()
            for generation in range(1, writes + 1):
                time.sleep(max(began + generation * _WRITE_PERIOD - time.monotonic(), 0))
                writer.write_registers(0, _values(generation))
        if writer.read_holding_registers(0, count=_REGISTERS).registers != _values(writes):
            raise RuntimeError(f"the server at port {endpoint[1]} did not end with the last values written")
    return load.reads_a_second


def _row(ours: libmodbus.Endpoint, peer: libmodbus.Endpoint, connections: int, options: Options) -> Row:
    rounds, writes = (1, 10) if options.quick else (5, 50)
    pairs = [[_reads_a_second(endpoint, connections, writes) for endpoint in (ours, peer)] for _ in range(rounds)]
    our_rate, peer_rate = map(statistics.median, zip(*pairs, strict=True))
    what = f"Modbus reads a second, {connections} connection{'s' * (connections > 1)}"
    return compare(what, "", our_rate, "libmodbus", peer_rate, at_least=0.5, more_is_better=True)


def measure(options: Options) -> list[Row]:
    if not libmodbus.is_available():
        return [skipped("Modbus reads a second", libmodbus.NEEDS)]
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "project.yaml").write_text(_PROJECT)
        with ServingProcess.run(folder, servers=["modbus"]) as plc, libmodbus.server() as peer:
            return [_row(plc.modbus, peer, connections, options) for connections in (1, 32)]
