"""Modbus reads a second from a libmodbus client, and the server's CPU time for each: ours against a libmodbus server.

Each read has a random function, place and length, and is checked. Every value changes every 10 ms. The two servers take
turns, and each one's figure is its median.
"""

from __future__ import annotations

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks import libmodbus
from benchmarks.libmodbus import Reads, Server
from benchmarks.rows import Options, Row, compare, figure, skipped
from plc.testing.process import ServingProcess
from tests.workloads.crowd import processes

_TAGS, _LOCATED, _LARGE, _MEMBERS = 250, 1000, 60_000, 10
_COUNTER = "  n: {type: ACCUMULATOR, with: {type: UINT}}"


def _tags() -> str:
    """A tag for each address."""
    blocks = [_COUNTER, *(f"  word{a}: {{type: ADD, in: [n, {a}]}}" for a in range(_TAGS))]
    blocks += [f"  rest{a}: {{type: MOD, in1: word{a}, in2: 4}}" for a in range(4)]
    blocks += [f"  bit{a}: {{type: EQ, in: [rest{a}, 0]}}" for a in range(4)]
    outputs = [
        f"  {table}{a}: {{from: {source}, modbus: {table} {a}}}"
        for a in range(_TAGS)
        for table, source in (
            *(("holding", f"word{a}"), ("input", f"word{a}")),
            *(("coil", f"bit{a % 4}"), ("discrete", f"bit{a % 4}")),
        )
    ]
    return "\n".join(["blocks:", *blocks, "outputs:", *outputs])


def _scaled() -> str:
    """A REAL for each register, which shows it in halves."""
    blocks = [_COUNTER, "  real: {type: TO_REAL, in: n}", "  half: {type: MUL, in: [real, 0.5]}"]
    blocks += [f"  value{a}: {{type: ADD, in: [half, {a / 2}]}}" for a in range(_TAGS)]
    outputs = [
        f"  input{a}: {{from: value{a}, modbus: {{at: input {a}, type: UINT, scale: 0.5}}}}" for a in range(_TAGS)
    ]
    return "\n".join(["blocks:", *blocks, "outputs:", *outputs])


_LOCATED_PROGRAM = f"""
PROGRAM main
  VAR
    coils AT %QX0.0 : ARRAY[0..{_LOCATED - 1}] OF BOOL;
    contacts AT %IX0.0 : ARRAY[0..{_LOCATED - 1}] OF BOOL;
    holding AT %QW0 : ARRAY[0..{_LOCATED - 1}] OF UINT;
    inputs AT %IW0 : ARRAY[0..{_LOCATED - 1}] OF UINT;
  END_VAR
  VAR n, a : UINT; END_VAR
  n := n + 1;
  FOR a := 0 TO {_LOCATED - 1} DO
    holding[a] := n + a; inputs[a] := n + a;
    coils[a] := (n + a) MOD 4 = 0; contacts[a] := coils[a];
  END_FOR;
END_PROGRAM
"""
_LARGE_PROGRAM = f"""
PROGRAM main
  VAR_OUTPUT values : ARRAY[0..{_LARGE - 1}] OF UINT; END_VAR
  VAR n, a : UINT; END_VAR
  n := n + 1;
  FOR a := 0 TO {_LARGE - 1} DO values[a] := n + a; END_FOR;
END_PROGRAM
"""
_LARGE_PROJECT = "program: main.st\nmodbus: {system: off}\noutputs: {values: {modbus: holding 0}}"
_SYSTEM = f"controllers: {{device: {{project: device.yaml, count: {_MEMBERS}, unit: 1}}}}"
_ANY = Reads("1234", first=0, span=_TAGS, fewest=1, most=125, checked=True)


class Case(NamedTuple):
    name: str
    files: dict[str, str]  # the first is run
    reads: Reads


def cases() -> list[Case]:
    return [
        Case(f"{4 * _TAGS:,} tags in YAML", {"project.yaml": _tags()}, _ANY),
        Case("located arrays in ST", {"main.st": _LOCATED_PROGRAM}, replace(_ANY, span=_LOCATED)),
        Case(
            f"{_MEMBERS} members behind a gateway",
            {"system.yaml": _SYSTEM, "device.yaml": _tags()},
            replace(_ANY, units=_MEMBERS),
        ),
        Case(
            f"an array of {_LARGE:,} registers",
            {"project.yaml": _LARGE_PROJECT, "main.st": _LARGE_PROGRAM},
            replace(_ANY, functions="3", span=_LARGE),
        ),
        Case(f"{_TAGS} scaled values", {"project.yaml": _scaled()}, replace(_ANY, functions="4")),
    ]


@contextmanager
def serving(case: Case) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in case.files.items():
            (Path(folder) / name).write_text(text)
        with ServingProcess.run(Path(folder) / next(iter(case.files)), servers=["modbus"]) as run:
            port = run.modbus[1]
            owners = (each for each in processes(run) for held in each.net_connections() if held.laddr.port == port)
            yield Server(run.modbus, next(owners).pid)


def _cpu_microseconds(server: Server) -> float:
    """From Linux's scheduler, since the usual count goes in steps of 10 ms."""
    return int(Path(f"/proc/{server.pid}/schedstat").read_text().split()[0]) / 1000


def turn(server: Server, connections: int, reads: Reads, seconds: float) -> tuple[float, float]:
    """The reads a second, and the server's CPU time for each."""
    before = _cpu_microseconds(server)
    with libmodbus.busy_clients(server.endpoint, connections, reads) as load:
        time.sleep(seconds)
    return load.reads / load.seconds, (_cpu_microseconds(server) - before) / load.reads


def _rows(what: str, servers: tuple[Server, Server], connections: int, reads: Reads, options: Options) -> Iterator[Row]:
    rounds, seconds = (1, 0.2) if options.quick else (9, 0.35)
    turns = [[turn(server, connections, reads, seconds) for server in servers] for _ in range(rounds)]
    (our_rate, our_cpu), (peer_rate, peer_cpu) = (
        map(statistics.median, zip(*own, strict=True)) for own in zip(*turns, strict=True)
    )
    if not reads.pause_us:
        yield compare(
            f"Modbus reads a second, {what}", "", our_rate, "libmodbus", peer_rate, at_least=1, more_is_better=True
        )
    peer = f"libmodbus: {figure(peer_cpu, 'µs')}"
    yield Row(f"The server's CPU for a read, {what}", figure(our_cpu, "µs"), peer, f"{figure(our_cpu / peer_cpu)}×")


def measure(options: Options) -> Iterator[Row]:
    if not libmodbus.is_available():
        yield skipped("Modbus reads a second", libmodbus.NEEDS)
        return
    for number, case in enumerate(cases()):
        with serving(case) as ours, libmodbus.server(case.reads.span) as peer:
            turn(ours, 1, case.reads, 0.2 if options.quick else 2)  # it compiles, and plans its windows
            yield from _rows(f"{case.name}, 1 connection", (ours, peer), 1, case.reads, options)
            yield from _rows(f"{case.name}, 32 connections", (ours, peer), 32, case.reads, options)
            if not number:
                slowly = replace(case.reads, pause_us=10_000)
                yield from _rows(f"{case.name}, 100 reads a second", (ours, peer), 1, slowly, options)
