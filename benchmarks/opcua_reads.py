"""The server's CPU time for each OPC UA Read: ours against open62541's.

open62541's server listens on every interface. So both servers and the client run in a network namespace that has only
loopback. The two servers take turns, and each one's figure is its median.
"""

from __future__ import annotations

import asyncio
import itertools
import json
import logging
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path
from typing import cast

import psutil
from asyncua import ua
from asyncua.crypto.security_policies import SecurityPolicyBasic256Sha256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from benchmarks.opcua_poller import Poll, Poller, Variable
from benchmarks.rows import Options, Row, bounded_ratio, figure, skipped
from plc.protocols.opcua.pki import Pki, application_uris
from plc.support.cache import private_folder
from plc.testing.process import ServingProcess

_WHAT = "The server's CPU for an OPC UA Read"
_ALONE = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
_PEER_PORT = 4840  # nothing else is in the namespace
_PEER_NAMESPACE, _OUR_NAMESPACE = 1, 2
_TAGS = 1000
_CYCLE_SECONDS = 0.01
_MIXED = ("BOOL", "REAL", "INT", "REAL", "BOOL", "DINT", "LREAL", "BOOL", "TIME", "STRING")
_TYPES = {"BOOL": "Boolean", "INT": "Int16", "DINT": "Int32", "REAL": "Float", "STRING": "String"}  # or Double
_SETTLE_SECONDS = 0.002  # a process's clock is exact only once it has stopped running
# Each has 1,000 tags: a pattern for their names, and their types in turn.
_GROUPS = {"real": ("level_{}", ("REAL",)), "mixed": ("line_value_{}", _MIXED), "numeric": ("n{}", ("REAL",))}


def _declared(group: str) -> list[tuple[str, str]]:
    name, types = _GROUPS[group]
    return [(name.format(number), types[number % len(types)]) for number in range(_TAGS)]


def _variables(group: str, namespace: int) -> list[Variable]:
    return [
        Variable(
            ua.NodeId(100_000 + number, 1) if group == "numeric" else ua.NodeId(name, namespace),
            ua.VariantType[_TYPES.get(kind, "Double")],
            number,
        )
        for number, (name, kind) in enumerate(_declared(group))
    ]


def _project() -> str:
    lines = [f"  {name}: {kind}" for group in ("real", "mixed") for name, kind in _declared(group)]
    numbered = zip(_declared("numeric"), _variables("numeric", _OUR_NAMESPACE), strict=True)
    lines += [f"  {name}: {{type: {kind}, node: '{each.node.to_string()}'}}" for (name, kind), each in numbered]
    return "\n".join(["inputs:", *lines])


def _busy_project() -> str:
    """Tag n holds n plus the count of scans."""
    lines = ["blocks:", "  count: {type: ADD, in: [prev count, 1], with: {type: REAL}}"]
    lines += [f"  sum{n}: {{type: ADD, in: [count, {n}]}}" for n in range(_TAGS)]
    return "\n".join([*lines, "outputs:", *(f"  {name}: sum{n}" for n, (name, _) in enumerate(_declared("real")))])


@dataclass
class _Side:
    url: str
    pid: int
    namespace: int
    pki: Pki  # the client and both servers use the one certificate
    generations: Iterator[int]

    async def seconds(self) -> float:
        """Of CPU, in all the threads of the server's process."""
        await asyncio.sleep(_SETTLE_SECONDS)
        return time.clock_gettime(~self.pid << 3 | 2)  # what Linux's clock_getcpuclockid gives

    @asynccontextmanager
    async def client(self, mode: str = "None_") -> AsyncIterator[Poller]:
        client, pki = Poller(self.url), self.pki
        if mode != "None_":
            client.application_uri = application_uris(pki.certificate)[0]
            policy = SecurityPolicyBasic256Sha256(pki.der, pki.certificate, pki.key, ua.MessageSecurityMode[mode])
            client.security_policy = policy
            client.uaclient.set_security(policy)
        async with client:
            yield client


Lists = Callable[[list[Variable]], Sequence[Sequence[Variable]]]
# A row's name, what gives the seconds for each of so many Reads, the Reads in a round, and the goal.
Case = tuple[str, Callable[[_Side, int], Awaitable[float]], int, float | None]


async def _steady(
    lists: Lists, side: _Side, reads: int, group: str = "real", mode: str = "None_", clients: int = 1, warm: int = 2
) -> float:
    """The clients go round the lists without a pause, while no value changes."""
    variables, generation = _variables(group, side.namespace), next(side.generations)
    polls = [Poll.of(each) for each in lists(variables)]

    async def go_round(client: Poller, count: int) -> list[tuple[Poll, bytes]]:
        return [(poll, await client.poll(poll)) for poll in itertools.islice(itertools.cycle(polls), count)]

    async with AsyncExitStack() as stack:
        pollers = [await stack.enter_async_context(side.client(mode)) for _ in range(clients)]
        await pollers[0].fill(variables, generation)
        await go_round(pollers[0], warm * len(polls))
        began = await side.seconds()
        replies = await asyncio.gather(*(go_round(each, max(1, reads // clients)) for each in pollers))
        spent = await side.seconds() - began
    for poll, reply in itertools.chain(*replies):
        assert poll.values(reply) == [each.value(generation) for each in poll.variables]
    return spent / sum(map(len, replies))


async def _changing(group: str, every: int, timestamps: str, side: _Side, reads: int) -> float:
    """Before each Read, a Write changes one tag in `every`. Only the Reads are timed."""
    variables, spent = _variables(group, side.namespace), []
    poll = Poll.of(variables, timestamps)
    async with side.client() as client:
        await client.fill(variables, generation := next(side.generations))
        expected = [each.value(generation) for each in variables]
        for _ in range(2 + reads):
            await client.fill(variables[::every], generation := next(side.generations))
            expected[::every] = [each.value(generation) for each in variables[::every]]
            began, reply = await side.seconds(), await client.poll(poll)
            spent.append(await side.seconds() - began)
            assert poll.values(reply) == expected
    return statistics.mean(spent[2:])


async def _once_a_scan(side: _Side, reads: int) -> float:
    """All the CPU that the server uses, so also that for following the scans, which open62541 does not have."""
    poll, replies = Poll.of(_variables("real", side.namespace)), []
    async with side.client() as client:
        if side.namespace == _PEER_NAMESPACE:
            await client.fill(poll.variables, 0)
        await client.poll(poll)
        began, start = await side.seconds(), time.monotonic()
        for count in range(reads):
            await asyncio.sleep(start + count * _CYCLE_SECONDS - time.monotonic())
            replies.append(await client.poll(poll))
        spent = await side.seconds() - began
    scans = [poll.values(reply) for reply in replies]
    assert all(values == [cast(float, values[0]) + n for n in range(_TAGS)] for values in scans)
    return spent / reads


async def _very_first(side: _Side, _: int) -> float:
    """Of tags that no client has named since the start."""
    poll = Poll.of(_variables("real", side.namespace))
    async with side.client() as client:
        began, reply = await side.seconds(), await client.poll(poll)
        spent = await side.seconds() - began
    assert poll.values(reply) == [0] * _TAGS
    return spent


def _whole(variables: list[Variable]) -> list[list[Variable]]:
    return [variables]


def _shuffled(count: int, chance: random.Random, variables: list[Variable]) -> list[list[Variable]]:
    return [chance.sample(variables, len(variables)) for _ in range(count)]


def _cases() -> list[Case]:
    one, all_of_them = partial(_steady, lambda tags: [tags[:1]]), partial(_steady, _whole)
    shuffled = partial(_shuffled, 10, random.Random(1))
    return [
        ("1,000 tags for the first time", _very_first, 1, None),
        ("one tag", one, 1000, 3),
        ("one tag, going round 1,000", partial(_steady, lambda tags: [[each] for each in tags], warm=1), 1000, 3),
        ("one tag, encrypted", partial(one, mode="SignAndEncrypt"), 500, 3),
        ("10 tags", partial(_steady, lambda tags: [tags[:10]]), 500, None),
        ("1,000 REALs, none changed", all_of_them, 100, 1),
        ("1,000 REALs, a tenth changed", partial(_changing, "real", 10, "Both"), 15, 1),
        ("1,000 REALs, all changed", partial(_changing, "real", 1, "Both"), 10, 1),
        ("1,000 REALs, all changed, no timestamps", partial(_changing, "real", 1, "Neither"), 10, 1),
        ("1,000 of mixed types, all changed", partial(_changing, "mixed", 1, "Both"), 10, 1),
        ("1,000 numeric ids, all changed", partial(_changing, "numeric", 1, "Source"), 10, 1),
        ("1,000 REALs, four clients going round ten lists", partial(_steady, shuffled, clients=4), 100, 1),
        ("5,000 items, in several chunks", partial(_steady, lambda tags: [tags * 5]), 20, 1),
        ("1,000 REALs, signed", partial(all_of_them, mode="Sign"), 50, 1),
        ("1,000 REALs, encrypted", partial(all_of_them, mode="SignAndEncrypt"), 50, 1),
        ("1,000 known tags in a new order", partial(_steady, shuffled, warm=0), 10, None),
    ]


async def _rows(cases: list[Case], sides: Sequence[_Side], quick: bool, only: str) -> AsyncIterator[Row]:
    for name, case, reads, goal in cases:
        if only not in name:
            continue
        rounds = 1 if quick or case is _very_first else 3
        pairs = [[await case(side, 2 if quick else reads) * 1e6 for side in sides] for _ in range(rounds)]
        what, (ours, theirs) = f"Server's CPU for a Read of {name}", map(statistics.median, zip(*pairs, strict=True))
        if goal:
            yield bounded_ratio(what, "µs", ours, "open62541", theirs, at_most=goal)
        else:
            yield Row(what, figure(ours, "µs"), f"open62541: {figure(theirs, 'µs')}", f"{figure(ours / theirs)}×")


@contextmanager
def _peer(python: str, pki: Pki, folder: Path) -> Iterator[_Side]:
    (folder / "key.der").write_bytes(pki.key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption()))
    tags = [(each.node.to_string(), each.kind.name) for group in _GROUPS for each in _variables(group, _PEER_NAMESPACE)]
    settings = {"port": _PEER_PORT, "certificate": str(pki.certificate_file), "key": str(folder / "key.der")}
    settings |= {"uri": application_uris(pki.certificate)[0], "tags": tags}
    command = [python, "-P", Path(__file__).with_name("open62541_server.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdin and process.stdout
            with process.stdin:
                json.dump(settings, process.stdin)
            assert "ready\n" in process.stdout, "open62541's server did not start"
            yield _Side(f"opc.tcp://127.0.0.1:{_PEER_PORT}", process.pid, _PEER_NAMESPACE, pki, itertools.count(1))
        finally:
            process.kill()


@contextmanager
def _ours(project: str, pki: Pki, folder: Path) -> Iterator[_Side]:
    (folder / "project.yaml").write_text(project)
    shutil.copy(pki.certificate_file, folder / "pki" / "trusted")
    flags = ("--pki", folder / "pki", "--opcua-security=none,sign,encrypt")
    with ServingProcess.run(folder / "project.yaml", *flags, servers=["opcua"]) as run:
        [server] = [each for each in psutil.Process(run.process.pid).children() if "opcua" in each.cmdline()]
        yield _Side(run.opcua, server.pid, _OUR_NAMESPACE, pki, itertools.count(1))


async def _in_the_namespace(python: str, length: str, only: str = "") -> None:
    logging.getLogger("asyncua").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pki = Pki(folder / "pki", [], lambda text: None)
        busy: Case = ("1,000 REALs in each scan, with the work for that scan", _once_a_scan, 100, 1)
        with _peer(python, pki, folder) as peer:
            for project, cases in ((_project(), _cases()), (_busy_project(), [busy])):
                with _ours(project, pki, folder) as ours:
                    async for row in _rows(cases, (ours, peer), length == "quick", only):
                        print(json.dumps(astuple(row)), flush=True)


def _o6_python() -> Path | None:
    folder = private_folder("o6")
    python = folder / "bin/python"
    if not python.exists():
        venv.create(folder)
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "o6"]
    return None if subprocess.run(install, capture_output=True).returncode else python


def measure(options: Options) -> list[Row]:
    if not shutil.which("unshare") or subprocess.run([*_ALONE, "true"], capture_output=True).returncode:
        return [skipped(_WHAT, "it needs Linux's `unshare --net` and `ip`, to keep open62541 off the network")]
    if (python := _o6_python()) is None:
        return [skipped(_WHAT, "pip could not install o6")]
    command = [*_ALONE, sys.executable, "-m", __name__, python, "quick" if options.quick else "full"]
    return [Row(*json.loads(line)) for line in subprocess.check_output(command, text=True).splitlines()]


if __name__ == "__main__":
    asyncio.run(_in_the_namespace(*sys.argv[1:]))
