"""`plc read`, `write`, `watch`, `mode` and `load`, against a running controller."""

import json
import socket

import pytest
from typer.testing import CliRunner

from plc.cli.app import app
from plc.client.http_client import WebClient
from plc.model.diagnostics import PlcError
from plc.support.cache import private_folder
from tests.protocols.web.support import CONVEYOR, at_rest, edited_conveyor
from tests.support import plc_command


@pytest.fixture(scope="module")
def conveyor(module_plc):
    return module_plc(CONVEYOR, servers="web")


@pytest.fixture
def plc(conveyor, monkeypatch):
    """Runs a command in this process, with no token given."""
    monkeypatch.delenv("PLC_TOKEN", raising=False)
    at_rest(conveyor).close()
    return lambda *words: CliRunner().invoke(app, [*map(str, words), "--url", conveyor.web], catch_exceptions=False)


def test_write_and_read(plc):
    assert plc("write", "speed=12.5", "gear", "0", "recipe=1 -2", "guard_closed=on", "delay=0ms").exit_code == 0
    assert plc("write", "panel.start").stdout.startswith("scan ")
    lines = plc("read", "speed", "ratio", "recipe", "running", "motor.q1").stdout.splitlines()
    assert lines == ["speed = 12.5", "ratio = 0 (bad)", "recipe = 1 -2 0", "running = 1", "motor.q1 = 1"]
    assert json.loads(plc("read", "--json").stdout)["values"]["running"] is True


@pytest.mark.parametrize("words", [["speed"], ["gear=1", "GEAR=2"]])
def test_an_unclear_write_is_wrong_usage(plc, words):
    assert plc("write", *words).exit_code == 2


def test_watch_prints_csv(plc):
    header, *rows = plc("watch", "secret.out", "gear", "--count", 3).stdout.splitlines()
    first = int(rows[0].split(",")[0])
    assert (header, rows) == ("scan,secret.out,gear", [f"{scan},{scan},1" for scan in range(first, first + 3)])


def test_mode(plc):
    assert [plc("mode", *words).stdout for words in (["stop"], [], ["RUN"])] == ["STOP\n", "STOP\n", "RUN\n"]


def test_load_shows_the_change_first_and_keeps_state(plc, tmp_path):
    plc("write", "gear=4")
    edited = edited_conveyor(tmp_path, "[100, gear]", "[200, gear]")
    assert "changed files: conveyor.yaml" in plc("load", edited, "--dry-run").stdout
    assert plc("read", "ratio").stdout == "ratio = 25\n"
    assert "loaded after scan" in plc("load", edited).stdout
    plc("write", "speed=1")
    assert plc("read", "ratio").stdout == "ratio = 50\n"

    moved = edited_conveyor(tmp_path, "holding 2", "holding 4")
    with pytest.raises(PlcError, match="--move-addresses"):
        plc("load", moved)
    assert plc("read", "ratio").stdout == "ratio = 50\n"
    assert "holding 2 to holding 4" in plc("load", moved, "--move-addresses").stdout
    plc("load", CONVEYOR, "--move-addresses")


def test_a_refusal_is_one_line_and_exit_status_1(conveyor):
    done = plc_command("write", "sped=1", "--url", conveyor.web)
    assert (done.returncode, done.stderr) == (1, "error: there is no tag 'sped'. Did you mean 'speed'?\n")


def test_the_printed_link_is_a_url_and_a_stale_token_does_not_stop_an_operator(plc, conveyor):
    path = private_folder("tokens") / conveyor.web.rpartition(":")[2]
    path.write_text("stale")
    try:
        assert plc("read", "gear").stdout == "gear = 1\n"
        with pytest.raises(PlcError, match="engineering token"):
            plc("mode", "stop")
        with WebClient(f"{conveyor.web}/engineering/#token={conveyor.token}") as client:
            assert client.status()["mode"] == "RUN"
    finally:
        path.write_text(conveyor.token)


def test_no_controller_and_a_bad_address_are_explained():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(PlcError, match="no controller answers"):
            WebClient(f"127.0.0.1:{silent.getsockname()[1]}").read()
    for url in ("opc.tcp://127.0.0.1:4840", "http://127.0.0.1:port", "http://"):
        with pytest.raises(PlcError, match="not a controller's web address"):
            WebClient(url)
