"""What pytest loads in every run. It imports the rest only for a test that takes the `plc` fixture."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING
from weakref import WeakSet

import pytest

from plc.support import watched_runs

if TYPE_CHECKING:
    from plc import Controller
    from plc.client.local_target import LocalTarget
    from plc.testing.bench import Bench, Benches

_BENCHES: pytest.StashKey[Benches] = pytest.StashKey()
_BENCH: pytest.StashKey[Bench] = pytest.StashKey()
_COVERAGE = pytest.StashKey[object]()
_EXPLAINED = pytest.StashKey[str]()  # what there is to say about the checks that a test has broken
_LOADED: pytest.StashKey[_Loaded] = pytest.StashKey()


class _Loaded:
    """The controllers from `Controller.load` that have checks. A fixture's may serve many tests."""

    def __init__(self) -> None:
        self._alive: WeakSet[LocalTarget] = WeakSet()
        self._new: list[LocalTarget] = []  # they must outlive the test's function

    def add(self, target: LocalTarget) -> None:
        self._alive.add(target)
        self._new.append(target)

    def take(self) -> list[LocalTarget]:
        targets, self._new = list(self._alive), []
        return targets


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("plc", "kvint-plc")
    group.addoption(
        "--plc-target",
        default="local",
        metavar="TARGET",
        help="local (in process, the default), modbus, opcua, or a URL: modbus://HOST:PORT, rtu+tcp://HOST:PORT,"
        " rtu:///dev/ttyUSB0 or opc.tcp://HOST:PORT",
    )
    group.addoption("--plc-seed", type=int, default=0, metavar="N", help="the seed of tests that name none (0)")
    group.addoption(
        "--plc-coverage",
        action="store_true",
        help="list the Boolean wires never seen in both states, and the steps and transitions never taken",
    )
    group.addoption(
        "--plc-recordings",
        default="plc-failures",
        metavar="DIR",
        help="where failing tests' recordings go (plc-failures)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "plc(project, seed=0, parameters={}, dialect=None, clock='manual', start_time=None, timezone=None, "
        "target=None, libraries=[], breaks=[]): what the plc fixture runs",
    )
    if (target := config.getoption("plc_target")) not in ("local", "modbus", "opcua"):
        from plc.client.urls import modbus_address
        from plc.model.diagnostics import PlcError

        try:
            modbus_address(target)
        except PlcError as error:
            raise pytest.UsageError(f"--plc-target takes local, modbus, opcua or a URL, and {error}") from None
    loaded = config.stash[_LOADED] = _Loaded()
    watched_runs.listeners.append(loaded.add)
    config.add_cleanup(lambda: watched_runs.listeners.remove(loaded.add))
    if config.getoption("plc_coverage"):
        from plc.testing.coverage import CoverageSummary

        config.pluginmanager.register(CoverageSummary())


@pytest.fixture
def plc(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Controller]:
    """A fresh controller, running the project that the test's `plc` marker names."""
    from plc.testing.bench import Benches

    if _BENCHES not in request.config.stash:
        request.config.stash[_BENCHES] = Benches(request.config, tmp_path_factory)
    with request.config.stash[_BENCHES].open(request.node) as bench:
        request.node.stash[_BENCH] = bench
        try:
            yield bench.controller
        finally:
            del request.node.stash[_BENCH]
        if request.config.getoption("plc_coverage"):
            request.node.stash[_COVERAGE] = bench.coverage()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    try:
        yield
    except BaseException as error:
        if broken := _broken_checks(item, has_passed=False):
            error.add_note(broken)
        raise
    if broken := _broken_checks(item, has_passed=True):
        pytest.fail(broken, pytrace=False)


def _broken_checks(item: pytest.Item, has_passed: bool) -> str:
    bench, loaded = item.stash.get(_BENCH, None), item.config.stash[_LOADED].take()
    if not (loaded or (bench and bench.engine.program.interface.watch.checks)):
        return ""
    from plc.testing.bench import broken_checks

    message, explanation = broken_checks(item, bench, loaded, explains=has_passed)
    if explanation:
        item.stash[_EXPLAINED] = explanation
    return message


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if call.when == "teardown" and _COVERAGE in item.stash:
        report.__dict__["plc_coverage"] = item.stash[_COVERAGE]  # xdist carries a report's attributes over
    if report.failed and call.when == "call" and _EXPLAINED in item.stash:
        _add_section(report, item.stash[_EXPLAINED])
    elif report.failed and call.excinfo and (bench := item.stash.get(_BENCH, None)):
        from plc import Unsupported

        if call.excinfo.errisinstance(Unsupported):
            report.outcome = "skipped"
            report.longrepr = (str(item.path), (item.location[1] or 0) + 1, f"Skipped: {call.excinfo.value}")
        else:
            own = (entry for entry in call.excinfo.traceback if entry.path == item.path)
            text = bench.explain_failure(item, [str(entry.statement) for entry in own if entry.frame.code.fullsource])
            _add_section(report, text)
    return report


def _add_section(report: pytest.TestReport, text: str) -> None:
    if add_section := getattr(report.longrepr, "addsection", None):
        add_section("plc", text)
    else:
        report.sections.append(("plc", text))
