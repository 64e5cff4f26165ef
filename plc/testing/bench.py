"""Sets a controller up for one test, on the target that the run was given."""

from __future__ import annotations

import hashlib
import os
import re
import sqlite3
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import pytest

from plc.client.controller import Controller, parameter_texts
from plc.client.http_client import WebClient
from plc.client.local_target import LocalTarget, local_target
from plc.client.target import Target, Unsupported
from plc.client.urls import connect
from plc.client.wire_target import SideChannel
from plc.core.calendar import Moment, TimeSetting, Zone
from plc.core.check_failures import CheckFailure
from plc.core.engine import Engine
from plc.core.recording.file import Recording
from plc.core.recording.replay import Replay
from plc.frontend import loader
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.sources import bundled_projects, entry_file
from plc.testing.checks import described, unexpected_failures, unknown_breaks
from plc.testing.commands import commands_for, signal_at_fault, signed_by_test
from plc.testing.coverage import Seen, seen_states
from plc.testing.last_scans import last_scans, present_values
from plc.testing.process import ServingProcess


@dataclass(frozen=True)
class Marker:
    """The arguments of `@pytest.mark.plc`."""

    project: str | Path
    seed: int | None = None
    parameters: Mapping[str, object] | None = None
    dialect: str | None = None
    clock: str = "manual"
    start_time: Moment | None = None
    timezone: Zone | None = None
    target: str | None = None
    libraries: Sequence[str | Path] | str | Path = ()
    breaks: Sequence[str] | str = ()


@dataclass
class Bench:
    controller: Controller
    target: Target
    engine: Engine
    scratch: Path

    def _replay(self, path: Path) -> Replay:
        self.target.save_recording(path)
        recording = Recording(path)
        return Replay(recording.header, recording, self.engine)

    def coverage(self) -> Seen | None:
        try:
            return seen_states(self._replay(self.scratch / "coverage.jsonl"))
        except Unsupported:
            return None

    def check_failures(self) -> list[CheckFailure]:
        """A controller in another process tells them through its recording. Somebody else's device tells none."""
        if isinstance(self.target, LocalTarget):
            return self.target.take_check_failures()
        if not self.engine.program.interface.watch.checks:
            return []
        try:
            replay = self._replay(self.scratch / "checks.jsonl")
        except (PlcError, OSError):  # it has no recording, or the test has ended it
            return []
        replay.run()
        return list(replay.check_failures.values())

    def explain_failure(
        self, item: pytest.Item, statements: Sequence[str] = (), broken: CheckFailure | None = None
    ) -> str:
        """`statements` are the lines of the test that were running, from the outermost in."""
        signals = self.controller._touched
        if broken:
            signals = {name: self.engine.program.signal(name) for name in broken.signals if "%" not in name}
        heading = f"{self.engine.program.interface.name} on the {self.target.name} target"
        path = item.config.rootpath / item.config.getoption("plc_recordings") / _file_name(item.nodeid)
        try:
            try:
                replay = self._replay(scratch := self.scratch / "failure.jsonl")
            except Unsupported:
                return f"{heading} at {self.target.address}\n{present_values(self.target, signals)}"
            heading += f", seed {self.target.seed}\n" + last_scans(replay, signals, broken.scan if broken else None)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(signed_by_test(scratch.read_bytes()))
        except (PlcError, OSError) as error:
            return f"{heading}\nno recording: {error}"
        asked = next(iter(signals), None) if broken else signal_at_fault(statements, signals)
        return f"{heading}\nrecording: {path}\n{commands_for(path, asked, broken.scan if broken else None)}"


def broken_checks(
    item: pytest.Item, fixture: Bench | None, loaded: Sequence[LocalTarget], explains: bool
) -> tuple[str, str]:
    """What the test has broken without saying so. With `explains`, also the scans that led to the first of them."""
    broken = unexpected_failures(item, fixture.target, fixture.check_failures()) if fixture else []
    explanation = fixture.explain_failure(item, broken=broken[0]) if fixture and broken and explains else ""
    for target in loaded:
        broken += unexpected_failures(item, target, target.take_check_failures())
        if broken and explains and not explanation:
            with tempfile.TemporaryDirectory() as scratch:
                bench = Bench(Controller(target), target, target.engine, Path(scratch))
                explanation = bench.explain_failure(item, broken=broken[0])
    return (described(broken) if broken else ""), explanation


def _file_name(test: str) -> str:
    plain = re.sub(r"[^\w-]+", "-", test).strip("-")[-80:]
    return f"{plain}-{hashlib.sha256(test.encode()).hexdigest()[:6]}.jsonl"


class Benches:
    """Compiles each project once for the whole run."""

    def __init__(self, config: pytest.Config, folders: pytest.TempPathFactory) -> None:
        self._config, self._folders = config, folders
        self._engines: dict[object, Engine] = {}

    @contextmanager
    def open(self, item: pytest.Item) -> Iterator[Bench]:
        with ExitStack() as stack:
            try:
                bench = self._bench(item, stack)
            except PlcError as error:
                raise pytest.fail.Exception(str(error), pytrace=False) from None
            yield bench

    def _bench(self, item: pytest.Item, stack: ExitStack) -> Bench:
        marker = _marker(item)
        seed = self._config.getoption("plc_seed") if marker.seed is None else marker.seed
        engine, where = self._engine(marker, item), marker.target or self._config.getoption("plc_target")
        if unknown := unknown_breaks(item, engine.program):
            hint = did_you_mean(unknown[0], (check.name for check in engine.program.checks))
            raise PlcError(f"'breaks' names '{unknown[0]}', but the project has no such check. {hint}".rstrip())
        start = TimeSetting.read(marker.start_time, marker.timezone)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if where == "local":
            if marker.clock == "real":
                pytest.skip("the in-process target has no real clock; use --plc-target=modbus or opcua")
            target: Target = local_target(engine, seed)
        elif where in ("modbus", "opcua"):
            target = _started_target(where, engine, seed, marker.clock, start, scratch, stack)
        else:
            stack.enter_context(self._turn_at_the_device())
            target = connect(where, engine.program, seed)
        stack.callback(target.close)
        if start and where not in ("modbus", "opcua"):
            try:
                target.set_time(start)
            except Unsupported as reason:
                pytest.skip(str(reason))
        return Bench(Controller(target), target, engine, scratch)

    def _engine(self, marker: Marker, item: pytest.Item) -> Engine:
        homes = (item.path.parent, self._config.rootpath)
        places = [home / marker.project for home in homes]
        folders = [] if str(marker.project).casefold() in bundled_projects() else filter(os.path.isdir, places)
        project = next(chain(filter(entry_file, places), folders), marker.project)
        named = [marker.libraries] if isinstance(marker.libraries, str | Path) else marker.libraries
        libraries = [next(filter(os.path.exists, (home / name for home in homes)), name) for name in named]
        parameters = parameter_texts(marker.parameters)
        key = (str(project), tuple(parameters.items()), marker.dialect, *libraries)
        if key not in self._engines:
            self._engines[key] = Engine(loader.load(project, parameters, marker.dialect, libraries))
        return self._engines[key]

    @contextmanager
    def _turn_at_the_device(self) -> Iterator[None]:
        """The workers of pytest-xdist share one device, so they take turns."""
        own = self._folders.getbasetemp()
        shared = own.parent if hasattr(self._config, "workerinput") else own
        with closing(sqlite3.connect(shared / "plc-target.lock", timeout=86_400, isolation_level=None)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield


def _marker(item: pytest.Item) -> Marker:
    """A nearer marker adds to a farther one, so a module can name the project and a test its parameters."""
    marks = list(item.iter_markers("plc"))[::-1]
    if not marks:
        raise PlcError("the plc fixture needs a project: add @pytest.mark.plc(PROJECT) to the test")
    try:
        merged: dict[str, Any] = {"parameters": {}}
        for mark in marks:
            given = dict(zip(Marker.__annotations__, mark.args, strict=False), **mark.kwargs)
            merged |= given | {"parameters": {**merged["parameters"], **(given.get("parameters") or {})}}
        marker = Marker(**merged)
    except TypeError as error:
        raise PlcError(f"@pytest.mark.plc takes {', '.join(Marker.__annotations__)}: {error}") from None
    if marker.clock not in ("manual", "real"):
        raise PlcError(f"the clock is 'manual' or 'real', not {marker.clock!r}")
    if marker.target not in (None, "local", "modbus", "opcua"):
        raise PlcError(f"the marker's target is 'local', 'modbus' or 'opcua', not {marker.target!r}")
    return marker


def _started_target(
    protocol: str, engine: Engine, seed: int, clock: str, start: TimeSetting, scratch: Path, stack: ExitStack
) -> Target:
    program, recording = engine.program, scratch / "run.jsonl"
    flags = [f"--seed={seed}", f"--clock={clock}", f"--record={recording}", "--faults", "--no-field"]
    flags += ["--no-member-ports"]  # which tests that run side by side would have to share
    moment, zone = start.as_texts()
    flags += [f"--start-time={moment or '1970-01-01T00:00Z'}", f"--timezone={zone or 'UTC'}"]
    flags += [f"--set={name}={value}" for name, value in program.parameters.items()]
    flags += [f"--dialect={program.dialect}"] if program.dialect else []
    flags += [f"--library={path}" for path in program.sources.library_paths()]
    entry = program.sources.path(program.sources.entry).resolve()
    process = stack.enter_context(ServingProcess.run(entry, *flags, servers=(protocol, "web")))
    url = process.opcua if protocol == "opcua" else process.modbus_url
    return connect(url, program, seed, SideChannel(WebClient(process.web, process.token, timeout=60), recording))
