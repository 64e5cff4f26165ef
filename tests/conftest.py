import gc
import os
import shutil
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture import engine, providers

from plc.testing.process import ServingProcess
from tests.support import missing, need
from tests.support.forked import QuickController
from tests.support.projects import write_project
from tests.support.quick import QuickRun, lasting_cache, trials

# Every run tries the same examples, and no result depends on the machine's speed or on an earlier run.
settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
    report_multiple_bugs=False,
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
)
settings.load_profile("repeatable")
engine.MAX_SHRINKING_SECONDS = 60  # so that a failure shows its example before the test's timeout
# Hypothesis would also try the constants of whichever modules are imported, and so give a test other examples when it
# runs alone. It has no setting against that.
providers._get_local_constants = providers.Constants

_LONG_FILES = {"test_boiler_screen.py", "test_deploy.py", "test_install.py", "test_later_releases.py"}
_LONG_FILES |= {"test_strength.py", "test_public_programs.py"}
_QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests that need another process or a browser")


def pytest_configure(config):
    gc.set_threshold(50_000)  # the tests make many objects and few cycles
    config.option.loadscopereorder = False  # `pytest_collection_modifyitems` orders the files
    if config.getoption("timeout") is None:
        config.option.timeout = 240
    if config.getoption("dist") == "load":  # the default of `-n`
        # With no server to share, as in a quick run, a file need not stay with one worker.
        config.option.dist = "worksteal" if config.getoption("quick") else "loadfile"
    if config.getoption("quick"):
        config.pluginmanager.register(QuickRun())
        settings.register_profile("quick", settings.get_profile("repeatable"), max_examples=trials(100))
        settings.load_profile("quick")


def pytest_collection_modifyitems(config, items):
    """The workers end together if the last files are short. Most files with few tests are short."""
    if hasattr(config, "workerinput"):
        counts = Counter(item.path for item in items)
        items.sort(key=lambda item: (item.path.name not in _LONG_FILES, -counts[item.path]))


def pytest_collection_finish():
    """Searching the imported modules for garbage again and again would take a tenth of a quick run."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _own_cache(pytestconfig, tmp_path_factory):
    """Keeps the tests' compiled code, tokens and certificates out of the user's folders."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        if QuickRun.is_on and hasattr(pytestconfig, "cache"):
            folder = lasting_cache(pytestconfig)
            patch.setattr("plc.support.cache._MOST_FILES", sys.maxsize)
        elif hasattr(pytestconfig, "workerinput"):
            shared = tmp_path_factory.getbasetemp().parent / "compiled"
            shared.mkdir(mode=0o700, exist_ok=True)
            with suppress(OSError):  # Windows may not allow it
                (folder / "cache").symlink_to(shared)
        patch.delenv("PYTEST_ADDOPTS", raising=False)  # some tests run pytest, and read what it prints
        patch.setenv("PLC_CACHE_DIR", os.environ.get("PLC_CACHE_DIR") or str(folder))
        yield


def _controllers(request, afresh=False):
    """A module that is about the processes themselves sets `STARTS_AFRESH`."""
    afresh = afresh or getattr(request.module, "STARTS_AFRESH", False)
    kind, started = ServingProcess if afresh else QuickController, []

    def start(project, *flags, servers="modbus opcua web"):
        started.append(kind.run(project, *flags, servers=servers.split()))
        return started[-1]

    yield start
    for controller in started:
        controller.stop()
    for controller in started:
        assert "Traceback" not in controller.log(), controller.log()


@pytest.fixture
def counter(tmp_path):
    """The folder of a small project, which the test may edit."""
    return write_project(tmp_path / "counter")


@pytest.fixture
def run_plc(request):
    """Starts `plc run` on free ports, and stops it after the test."""
    yield from _controllers(request)


@pytest.fixture
def fresh_plc(request):
    """`run_plc` with no forks, for tests that measure memory: a fork seems to grow as it touches its libraries."""
    yield from _controllers(request, afresh=True)


@pytest.fixture(scope="module")
def module_plc(request):
    yield from _controllers(request)


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running, beside which `asyncio.run` fails."""
    from playwright.sync_api import sync_playwright

    # The headless shell opens a page in half the time.
    path = shutil.which("chromium-headless-shell") or need("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=_QUIET_CHROMIUM)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        opened = context.new_page()
        opened.on("pageerror", errors.append)
        yield opened
    assert not errors


@pytest.fixture(scope="session")
def node_tools():
    """The folder whose node_modules holds node-opcua-client and FUXA."""
    need("node")
    folder = Path(os.environ.get("PLC_NODE_TOOLS") or Path.home() / ".cache" / "kvint-plc-node-tools")
    if not (folder / "node_modules").is_dir():
        missing("node-opcua and FUXA, which .ci/node-tools installs")
    return folder
