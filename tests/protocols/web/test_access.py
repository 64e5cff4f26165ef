"""Roles, signing in, and a project's own screen."""

import base64

import pytest
from playwright.sync_api import expect

from plc.host.options import RunOptions
from plc.protocols.access import Account, Role, hash_password, write_accounts
from plc.protocols.web.sessions import Sessions
from tests.protocols.web.support import CONVEYOR, bearer, edited_conveyor, fetch

WRITE = ("POST", "/api/write", {"values": {"gear": 2}})
SCREEN = """
import { connect } from "/hmi/client.js";
const plc = connect();
plc.onChange(({ live, canWrite }) => (document.querySelector("output").value = `${live} ${canWrite}`));
window.plc = plc;
"""


@pytest.fixture(scope="module")
def accounts():
    password = hash_password("sesame")
    return {role.label: Account(role.label, role, password) for role in Role}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, accounts):
    made = tmp_path_factory.mktemp("site")
    (made / "screen").mkdir()
    (made / "screen/index.html").write_text(
        '<!doctype html><output></output><script type="module" src="own.js"></script>'
    )
    (made / "screen/own.js").write_text(SCREEN)
    (made / "screen/.notes").write_text("hidden")
    write_accounts(made / "users.json", accounts)
    return made


@pytest.fixture(scope="module")
def guarded(module_plc, folder):
    project = edited_conveyor(folder, "name: conveyor", "name: conveyor\nscreen: screen")
    return module_plc(project, "--users", folder / "users.json", servers="web")


def basic(name, password="sesame"):
    return {"Authorization": "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()}


@pytest.mark.parametrize(
    ("name", "statuses"),
    [(None, [401] * 4), ("viewer", [200, 200, 403, 403]), ("operator", [200, 200, 200, 403]), ("engineer", [200] * 4)],
)
def test_each_role_may_do_its_share(guarded, name, statuses):
    requests = [("GET", "/api/values"), ("GET", "/metrics"), WRITE, ("GET", "/api/engineering/status")]
    headers = basic(name) if name else {}
    assert [fetch(guarded, *request, **headers).status for request in requests] == statuses
    assert fetch(guarded, "GET", "/health").status == 200


def test_a_session_ends_with_signing_out_or_the_users_removal(guarded, folder, accounts):
    def sign_in(password="sesame"):
        return fetch(guarded, "POST", "/api/session", {"name": "operator", "password": password})

    assert sign_in("wrong").status == 401
    first, second = (bearer(sign_in().json["token"]) for _ in range(2))
    fetch(guarded, "DELETE", "/api/session", **first)
    assert [fetch(guarded, *WRITE, **headers).status for headers in (first, second)] == [401, 200]
    write_accounts(folder / "users.json", {"viewer": accounts["viewer"]})
    status = fetch(guarded, *WRITE, **second).status
    write_accounts(folder / "users.json", accounts)
    assert status == 401


def test_off_loopback_anonymous_clients_only_read(run_plc):
    controller = run_plc(CONVEYOR, "--web=0.0.0.0:0", servers="")
    assert fetch(controller, "GET", "/api/values").status == 200
    assert "--allow-anonymous-writes" in fetch(controller, *WRITE).json["error"]
    assert fetch(controller, *WRITE, **bearer(controller.token)).status == 200
    allowing = RunOptions(seed=1, token="t", allow_anonymous_writes=True)
    assert Sessions(allowing, "0.0.0.0").by_token("").role is Role.OPERATOR


@pytest.mark.parametrize(
    "path",
    [
        "/.notes",
        "/../users.json",
        "/%2e%2e/users.json",
        "/..%5cusers.json",
        "/hmi/../pyproject.toml",
        "/%00",
        "/" + "x" * 300,
    ],
)
def test_only_the_screens_own_files_are_served(guarded, path):
    assert fetch(guarded, "GET", path).status == 404


def test_a_screen_asks_for_the_password_and_then_works(guarded, page):
    page.goto(guarded.web)
    form = page.locator("#plc-sign-in")
    form.get_by_label("Name").fill("operator")
    form.get_by_label("Password").fill("wrong")
    page.keyboard.press("Enter")
    expect(form).to_contain_text("wrong name or password")
    expect(page.locator("output")).to_be_empty()
    form.get_by_label("Password").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.locator("output")).to_contain_text("true true")
    assert page.evaluate("plc.write({gear: 5}).then(() => plc.state.values.ratio)") == 20
    assert "read-only" in page.evaluate("plc.write({ratio: 1}).catch((error) => error.message)")
    page.get_by_role("button", name="Sign out operator").click()
    expect(form).to_be_visible()
    expect(page.locator("output")).to_be_empty()
