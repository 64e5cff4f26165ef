import json
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from plc.cli.users import commands
from plc.host.options import RunOptions
from plc.model.diagnostics import PlcError
from plc.protocols.access import Role, Users, anonymous_role, is_loopback, read_accounts, write_accounts
from tests.support import plc_command

SAMPLE = Path(__file__).parent / "samples" / "users-1.json"


def test_a_file_of_format_1_still_lets_its_users_in():
    users = Users(SAMPLE)
    assert users.check("ANNA", "correct horse") is Role.OPERATOR
    assert users.check("борис", "верныи\u0306 пароль") is Role.ENGINEER
    assert [users.check("anna", "correct"), users.check("nobody", ""), users.check("anonymous", "")] == [None] * 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_file_saved_by_notepad_reads_the_same(tmp_path, encoding):
    path = tmp_path / "users.json"
    path.write_text(SAMPLE.read_text("utf-8").replace("operator", "Operator"), encoding, newline="\r\n")
    assert read_accounts(path) == read_accounts(SAMPLE)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("anna:secret", "is not a users file"),
        ([], "needs 'format' and 'users'"),
        ({"format": 2, "users": []}, "has format 2"),
        ([{"name": "anna", "role": "boss", "password": ""}], "user 1: the role of 'anna'"),
        ([{"name": "anna", "role": "viewer", "password": "secret"}], "is not a hash"),
        ([{"name": "anna", "role": "viewer", "password": f"scrypt${2**40}$8$1$00$00"}], "is not a hash"),
        ([{"name": None, "role": "viewer"}], "must be text"),
        ([{"name": "an na", "role": "viewer"}], "is not a user name"),
        ([{"name": "anonymous", "role": "operator"}], "can only be a viewer"),
        ([{"name": "anonymous", "role": "viewer"}] * 2, "twice"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, content, message):
    data = {"format": 1, "users": content} if content and isinstance(content, list) else content
    (tmp_path / "users.json").write_text(data if isinstance(data, str) else json.dumps(data))
    with pytest.raises(PlcError, match=message):
        Users(tmp_path / "users.json")


def test_a_file_that_becomes_damaged_lets_nobody_in_until_it_is_mended(tmp_path):
    path = tmp_path / "users.json"
    write_accounts(path, read_accounts(SAMPLE))
    users = Users(path)
    assert users.check("anna", "correct horse")
    path.write_text("{")
    assert users.check("anna", "correct horse") is None
    assert "is not a users file" in users.problem
    write_accounts(path, read_accounts(SAMPLE))
    assert (users.check("anna", "correct horse"), users.problem) == (Role.OPERATOR, "")


@pytest.mark.parametrize(
    ("host", "allowed", "names", "role"),
    [
        ("127.0.0.1", False, None, Role.OPERATOR),
        ("0.0.0.0", False, None, Role.VIEWER),
        ("0.0.0.0", True, None, Role.OPERATOR),
        ("127.0.0.1", False, ["anna"], None),
        ("127.0.0.1", False, ["anonymous"], Role.VIEWER),
        ("0.0.0.0", True, ["anna"], Role.OPERATOR),
    ],
)
def test_what_an_anonymous_client_may_do(tmp_path, host, allowed, names, role):
    write_accounts(tmp_path / "users.json", {name: read_accounts(SAMPLE)[name] for name in names or ()})
    users = Users(tmp_path / "users.json") if names else None
    assert anonymous_role(RunOptions(0, "", allow_anonymous_writes=allowed), host, users) is role


def test_loopback():
    assert all(map(is_loopback, ["127.0.0.1", "127.9.9.9", "::1", "[::1]", "::ffff:127.0.0.1", "LocalHost"]))
    assert not any(map(is_loopback, ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example", "127.0.0.1.example"]))


def test_plc_user_adds_replaces_lists_and_removes(tmp_path):
    path = tmp_path / "users.json"

    def user(*arguments, password=""):
        result = CliRunner().invoke(commands, ["user", *arguments, "--users", str(path)], input=password)
        return str(result.exception) if result.exit_code else result.output

    done = plc_command("user", "add", "anna", "--role", "operator", input="first password\r\n", cwd=tmp_path)
    assert done.stdout == "added anna as operator in users.json\n"
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0
    users = Users(path)
    assert users.check("anna", "first password") is Role.OPERATOR
    assert user("add", "Anna", "--role", "engineer", password="second password").startswith("replaced")
    assert [users.check("anna", "first password"), users.check("anna", "second password")] == [None, Role.ENGINEER]
    assert "second" not in path.read_text()
    user("add", "anonymous")
    assert user("list") == "Anna       engineer\nanonymous  viewer\n"
    assert "at least 8" in user("add", "boris", password="short")
    assert "Did you mean 'Anna'?" in user("remove", "ana")
    user("remove", "ANNA")
    assert user("list") == "anonymous  viewer\n"
