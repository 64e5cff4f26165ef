"""Installs the package outside the checkout, and plays the README's lines against it."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import urlopen

import pytest

from plc import Controller
from plc.model.values import parse_endpoint
from tests.released.copies import unpack_copies
from tests.support import ROOT, missing, need

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the README's lines are for a POSIX shell")


def install(folder, package, with_dependencies):
    """Without them, it borrows those of the environment that runs the tests, and needs no network."""
    venv.create(folder)
    if not with_dependencies:
        own = next(folder.glob("lib/python*/site-packages"))
        (own / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    flags = [] if with_dependencies else ["--no-deps", "--no-build-isolation", "--ignore-installed"]
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", *flags, package], check=True)
    return folder / "bin" / "plc"


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
        return install(tmp_path / "venv", next(tmp_path.glob("*.whl")), os.environ.get("CI") == "true")
    need("git")
    if not (ROOT / ".git").exists():
        missing("a git checkout")
    return install(tmp_path / "venv", f"git+{ROOT.as_uri()}", with_dependencies=False)


def test_installed_elsewhere_it_runs_blackjack_and_the_readme_plays_a_round(installed, tmp_path):
    need("mbpoll")
    where = subprocess.check_output(
        [installed.with_name("python"), "-c", "import plc; print(plc.__file__)"], cwd=tmp_path
    )
    assert Path(where.decode().strip()).is_relative_to(installed.parents[1])
    ports = [f"--{role}=127.0.0.1:0" for role in ("modbus", "opcua", "web")]
    with subprocess.Popen(
        [installed, "run", "blackjack", *ports], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            modbus, opcua, web = re.fullmatch(
                r"ready modbus=(\S+) opcua=(\S+) web=(\S+)\n", run.stdout.readline()
            ).groups()
            (lines,) = re.findall(r"```sh\n(mbpoll .*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
            script = lines.replace("5020", str(parse_endpoint(modbus)[1]))
            subprocess.run(["sh", "-ec", script], check=True)
            with Controller.connect(opcua, "blackjack") as plc:
                assert (plc["phase"], plc["rounds"], plc["stake"], plc["refused"]) == (5, 1, 10, 0)
            for page in ("/", "/engineering/", "/hmi/cards/deck.svg"):
                with urlopen(web + page) as answer:
                    assert answer.read()
        finally:
            run.terminate()
    assert run.returncode == 0


def test_installed_elsewhere_it_serves_the_imports_of_a_released_copy(installed, tmp_path):
    python, folder = installed.with_name("python"), unpack_copies(tmp_path) / "blackjack"
    where = subprocess.check_output([python, "-c", "from plc import loader; print(loader.__file__)"], cwd=folder)
    assert Path(where.decode().strip()).is_relative_to(installed.parents[1])
    for script, file in (("fuxa", "old.json"), ("plc.bundled.blackjack.fuxa", "new.json")):
        subprocess.run([python, "-m", script, "-o", file], cwd=folder, check=True)
        assert list(json.loads((folder / file).read_bytes())["devices"]) == ["blackjack-modbus", "blackjack-opcua"]
