"""Seeks in an hour and in ten hours of blackjack, live and recorded, against a replay from the start."""

from __future__ import annotations

import http.client
import json
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import psutil

from benchmarks.rows import Options, Row, bounded, figure
from plc.client.http_client import WebClient
from plc.core.recording.file import Recording
from plc.core.recording.replay import Replay
from plc.testing.process import ServingProcess

_SCANS_AN_HOUR = 360_000
_SCANS_A_PRESS = 100
_PRESSES = ("start", "deal", "hit", "stand", "deal", "stand", "deal", "hit", "hit", "stand", "reset")
_GOAL_MS = 200


def _ask(server: ServingProcess, route: str, body: dict[str, Any] | None = None) -> tuple[Any, float]:
    """The answer, and the milliseconds that it took."""
    began = time.perf_counter()
    with closing(http.client.HTTPConnection(server.web.removeprefix("http://"), timeout=600)) as connection:
        headers = {"Authorization": f"Bearer {server.token}"}
        connection.request("POST" if body else "GET", f"/api/engineering/{route}", body and json.dumps(body), headers)
        reply = connection.getresponse()
        answer = json.load(reply)
    if reply.status != 200:
        raise RuntimeError(answer["error"])
    return answer, (time.perf_counter() - began) * 1000


def _play(run: ServingProcess, scans: int, sought: list[int], names: list[str]) -> dict[int, Any]:
    """Gives the values that the run itself had at the scans that will be sought."""
    seen, done = {}, 0
    with WebClient(run.web, run.token) as web:
        for stop in sorted({*sought, *range(_SCANS_A_PRESS, scans + 1, _SCANS_A_PRESS)}):
            done = web.step(stop - done)
            if stop in sought:
                seen[stop] = web.read(*names)["values"]
            if stop % _SCANS_A_PRESS == 0:
                web.write({f"command.{_PRESSES[stop // _SCANS_A_PRESS % len(_PRESSES)]}": True})
        web.record_checksum()
    return seen


def _megabytes(server: ServingProcess) -> float:
    """Only Linux has the proportional size."""
    parent = psutil.Process(server.process.pid)
    memories = [each.memory_full_info() for each in (parent, *parent.children(recursive=True))]
    return sum(getattr(memory, "pss", memory.rss) for memory in memories) / 1e6


def _seek_rows(what: str, server: ServingProcess, seen: dict[int, Any], whole_replay: float) -> Iterator[Row]:
    times = []
    for scan in random.Random(1).sample(list(seen), len(seen)):
        moment, took = _ask(server, "past/moment", {"scan": scan, "names": list(seen[scan]), "generation": 0})
        if moment["values"] != seen[scan] or not moment["is_verified"]:
            raise RuntimeError(f"scan {scan} is not as it was in the run")
        times.append(took)
    peer, slowest, usual = f"replay from the start: {figure(whole_replay, 'ms')}", max(times), statistics.median(times)
    yield Row(f"{what}: a seek, median", figure(usual, "ms"), peer, f"{figure(whole_replay / usual)}× as fast")
    result, goal = f"{figure(whole_replay / slowest)}× as fast", f"≤ {_GOAL_MS} ms"
    yield Row(
        f"{what}: the slowest of {len(times)} seeks", figure(slowest, "ms"), peer, result, goal, slowest <= _GOAL_MS
    )


def _rows(title: str, scans: int, seeks: int, path: Path) -> Iterator[Row]:
    flags = ("--clock=manual", "--seed=1", f"--record={path}", "--record-limit=off")
    with ServingProcess.run("blackjack", *flags, servers=["web"]) as run:
        with WebClient(run.web, run.token) as web:
            names = [tag["name"] for tag in web.project()["tags"]]
        seen = _play(run, scans, random.Random(0).sample(range(1, scans), seeks), names)
        recording = Recording(path)
        replay, began = Replay(recording.header, recording), time.perf_counter()
        replay.run()
        whole_replay, before = (time.perf_counter() - began) * 1000, _megabytes(run)
        first = _ask(run, "past/moment", {"scan": scans // 2})[1]
        yield Row(f"{title}, live: the first seek, which starts a process", figure(first, "ms"))
        yield from _seek_rows(f"{title}, live", run, seen, whole_replay)
        found, took = _ask(run, "past/change", {"name": "command.clear", "direction": "previous"})
        assert found["place"] is None
        peer, result = f"replay from the start: {figure(whole_replay, 'ms')}", f"{figure(whole_replay / took)}× as fast"
        yield Row(f"{title}, live: a search through all of it", figure(took, "ms"), peer, result)
        yield bounded(
            f"{title}, live: memory that looking back adds (PSS)", "MB", _megabytes(run) - before, at_most=200
        )
    began = time.perf_counter()
    with ServingProcess(["replay", path, "--web=127.0.0.1:0"]) as server:
        yield Row(f"{title}, recorded: to the ready line", figure(time.perf_counter() - began, "s"))
        while _ask(server, "past")[0]["expected"] is not None:
            time.sleep(0.1)
        first = _ask(server, "past/moment", {"scan": scans // 2})[1]
        yield Row(f"{title}, recorded: the first seek, which fetches the program", figure(first, "ms"))
        yield from _seek_rows(f"{title}, recorded", server, seen, whole_replay)
        yield bounded(f"{title}, recorded: memory, all processes (PSS)", "MB", _megabytes(server), at_most=250)


def measure(options: Options) -> Iterator[Row]:
    lengths = {"An hour": _SCANS_AN_HOUR, "Ten hours": 10 * _SCANS_AN_HOUR}
    for title, scans in {"A minute": _SCANS_AN_HOUR // 60}.items() if options.quick else lengths.items():
        with tempfile.TemporaryDirectory() as folder:
            yield from _rows(title, scans, 10 if options.quick else 200, Path(folder) / "run.jsonl")
