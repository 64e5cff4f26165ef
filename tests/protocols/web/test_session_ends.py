"""What a page and a client have left when a session ends, and how they sign in again."""

import re

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from plc.cli.app import app
from plc.client.http_client import WebClient, WebError
from plc.protocols.access import Account, Role, hash_password, write_accounts
from tests.protocols.web.support import FURNACE, bearer, fetch, open_cuttable, with_screen

SECRET = "4711"  # the level, which only those who may read should see
SCREEN = """
import { connect } from "/hmi/client.js";
import { call } from "/hmi/socket.js";
connect().onChange(({ values }) => (document.querySelector("output").value = values.level));
window.call = call;
"""


@pytest.fixture(scope="module")
def hashes():
    return {password: hash_password(password) for password in ("old", "new")}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("furnace")


@pytest.fixture(scope="module")
def furnace(module_plc, folder):
    write_accounts(folder / "users.json", {})
    project = with_screen(folder, FURNACE, "<output></output>", SCREEN)
    controller = module_plc(project, "--users", folder / "users.json", servers="web")
    with WebClient(controller.web, controller.token, timeout=60) as client:
        client.write({"level": int(SECRET), "tripped": True})
    return controller


@pytest.fixture
def set_anna(folder, hashes):
    def save(role=Role.ENGINEER, password="old", **others):
        write_accounts(folder / "users.json", {"anna": Account("anna", role, hashes[password])} if role else others)

    save()
    return save


def sign_in(page, password="old"):
    form = page.locator("#plc-sign-in")
    form.get_by_label("Name").fill("anna")
    form.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out anna")).to_be_visible()


def expect_nothing_left(page):
    """Also in what is hidden, and in the fields."""
    expect(page.locator("body")).not_to_contain_text(re.compile(f"{SECRET}|Burner tripped|door_open"))
    expect(page.locator("#plc-sign-in, #locked").locator("visible=true")).to_be_visible()
    assert not re.search(f"{SECRET}(?!\\d)|Burner tripped|door_open|furnace", page.content())
    assert SECRET not in page.locator("input").evaluate_all("(fields) => fields.map((field) => field.value)")


def test_a_new_password_signs_in_and_signing_out_leaves_nothing_even_after_back(page, furnace, set_anna):
    page.goto(furnace.web)
    sign_in(page)
    expect(page.locator("output")).to_have_text(SECRET)
    set_anna(password="new")
    expect(page.locator("#plc-sign-in")).to_contain_text("Your session has ended")
    expect_nothing_left(page)
    sign_in(page, "new")

    page.goto(f"{furnace.web}/panel/")
    expect(page.get_by_label("level")).to_have_value(SECRET)
    expect(page.locator("body")).to_contain_text("Burner tripped")
    page.get_by_role("button", name="Sign out").click()
    expect_nothing_left(page)
    page.go_back()
    expect_nothing_left(page)


def test_the_engineering_view_empties_when_its_user_loses_the_role(page, furnace, set_anna):
    page.goto(f"{furnace.web}/engineering/#tags")
    page.get_by_role("button", name="Sign in as an engineer").click()
    sign_in(page)
    expect(page.locator("tr[data-name=level]")).to_contain_text(SECRET)
    set_anna(Role.OPERATOR)
    expect_nothing_left(page)
    set_anna()
    page.get_by_role("button", name="Sign in as an engineer").click()
    sign_in(page)
    expect(page.locator("tr[data-name=level]")).to_contain_text(SECRET)


def test_a_page_that_the_browser_kept_and_one_with_no_connection_empty_too(page, furnace, set_anna):
    open_cuttable(page, furnace.web)
    sign_in(page)
    expect(page.locator("output")).to_have_text(SECRET)
    # As Back does with a page that was frozen while its user signed out on another.
    page.evaluate("""() => {
      dispatchEvent(new PageTransitionEvent("pagehide", { persisted: true }));
      sessionStorage.clear();
      dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
    }""")
    expect_nothing_left(page)

    sign_in(page)
    expect(page.locator("output")).to_have_text(SECRET)
    page.route("**/*", lambda route: route.abort())
    page.evaluate("isCut = true, sockets.at(-1).close()")
    expect(page.locator("#plc-banner")).to_contain_text("No connection")
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("body")).to_have_text("You are signed out. Waiting for the controller…")
    page.unroute("**/*")
    expect_nothing_left(page)


def test_a_removed_user_goes_on_as_anonymous_where_that_may_read(page, furnace, set_anna):
    page.goto(furnace.web)
    sign_in(page)
    set_anna(None, anonymous=Account("anonymous", Role.VIEWER))
    expect(page.locator("#plc-banner")).to_contain_text("View only")
    assert page.evaluate("call('GET', '/api/values').then(({ values }) => values.level)") == int(SECRET)


def test_clients_sign_in_with_a_new_password_whatever_token_they_hold(furnace, set_anna):
    def session(password, **headers):
        return fetch(furnace, "POST", "/api/session", {"name": "anna", "password": password}, **headers)

    dead = session("old").json["token"]
    with WebClient(furnace.web, login=("anna", "old"), timeout=60) as client:
        readings = client.watch("level")
        assert next(readings)["values"] == {"level": int(SECRET)}
        set_anna(password="new")
        with pytest.raises(WebError, match="sign in"):
            next(readings)
        with pytest.raises(WebError, match="wrong name or password"):
            client.read()
    assert [session(password, **bearer(dead)).status for password in ("old", "new")] == [401, 200]
    command = ["read", "level", "--url", furnace.web, "--user", "anna"]
    assert SECRET in CliRunner().invoke(app, command, env={"PLC_TOKEN": dead, "PLC_PASSWORD": "new"}).stdout

    assert fetch(furnace, "GET", "/api/values", **bearer(dead)).status == 401
    set_anna()  # as when an old copy of the file is put back
    assert fetch(furnace, "GET", "/api/values", **bearer(dead)).status == 401
