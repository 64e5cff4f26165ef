import subprocess
import sys

import pytest

from tests.support import plc_command


def test_help_imports_neither_llvm_nor_the_servers():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "plc", "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"llvmlite", "asyncua", "pymodbus", "aiohttp", "plc.protocols", "plc.backend"}
    assert "replay" in done.stdout


@pytest.mark.parametrize("server", ["modbus", "web"])
def test_a_server_starts_without_the_compiler(server):
    code = f"import sys, plc.protocols.{server}.server; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "plc.host.link" in imported
    assert not imported & {"llvmlite", "plc.frontend.loader", "plc.library.blocks"}


def test_check_gives_feedback_wires_block_counts_and_memory(counter):
    lines = [line.strip() for line in plc_command("check", counter).stdout.splitlines()]
    assert {"counter: ok", "blocks: 8", "2 ADD", "feedback wires: 2", "high.out → high.in1"} <= set(lines)
    assert any(line.startswith("memory: ") for line in lines)


def test_check_counts_a_retained_variable_once_whatever_its_names(tmp_path):
    (tmp_path / "p.st").write_text("PROGRAM p VAR RETAIN n : INT; END_VAR n := n + 1; END_PROGRAM")
    assert ", 2 retained" in plc_command("check", tmp_path / "p.st").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("run blackjak", 1, "Did you mean 'blackjack'"),
        ("run blackjack --modbus 127.0.0.1:99999", 2, "HOST:PORT"),
        ("run blackjack --clock fast", 2, "--clock"),
        ("run blackjack --set decks", 2, "NAME=VALUE"),
        ("run blackjack --seed -1", 2, "--seed"),
        ("run blackjack --cold", 2, "--state"),
        ("run blackjack --watchdog 5", 2, "with a unit"),
        ("run blackjack --modbus-allow 10.0.0", 2, "--modbus-allow"),
        ("run blackjack --opcua-security strong", 2, "none, sign, encrypt"),
        ("run blackjack --modbus off --opcua off --web off --device a=b", 1, "has no devices"),
        ("run blackjack --modbus off --opcua off --web off --timing no/such/folder", 1, "cannot write"),
        ("check blackjack --set decks=9", 1, "decks"),
        ("check blackjack --set deks=2", 1, "decks"),
        ("sim blackjack", 2, "--scans"),
        ("sim blackjack --scans 1 --watch phse", 1, "Did you mean 'phase'"),
        ("sim blackjack --scans 1 --inputs none.csv", 1, "cannot read none.csv"),
        ("replay none.jsonl", 1, "cannot read none.jsonl"),
    ],
)
def test_a_mistake_gets_its_cause_and_its_exit_status(tmp_path, arguments, status, cause):
    done = plc_command(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
