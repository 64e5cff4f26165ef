"""The editor's text pane, in Chromium."""

import pytest
from playwright.sync_api import expect

from plc.client.http_client import WebClient
from tests.protocols.web.support import open_cuttable

PROJECT = """format: 1
include: [twice.st]
inputs:
  level: {type: INT, default: 4}  # from the tank
blocks:
  scaled: {type: Twice, x: level}
outputs:
  shown: scaled.y
"""
TWICE = """FUNCTION_BLOCK Twice
  VAR_INPUT x : INT; END_VAR
  VAR_OUTPUT y : INT; END_VAR
  (* 🛢 <b>бак</b> *) y := x * 2;
END_FUNCTION_BLOCK
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tank")
    (folder / "project.yaml").write_text(PROJECT, encoding="utf-8")
    (folder / "twice.st").write_bytes(TWICE.replace("\n", "\r\n").encode())
    return folder


@pytest.fixture(scope="module")
def tank(module_plc, folder):
    return module_plc(folder, "--edit", servers="web")


@pytest.fixture
def pane(page, tank):
    """No message of the browser may say that the page's policy blocked something."""
    blocked = []
    page.on("console", lambda message: "Content Security Policy" in message.text and blocked.append(message.text))
    open_cuttable(page, f"{tank.web}/engineering/#token={tank.token}")
    page.click("[data-view=edit]")
    page.click("#edit-as-text")
    expect(page.locator("#text-status")).to_have_text("No errors")
    yield page
    assert not blocked


def line(page, text):
    return page.locator(".cm-line", has_text=text)


def type_at_end(page, text, typed, rubbed_out=0):
    line(page, text).click()
    page.keyboard.press("End")
    for _ in range(rubbed_out):
        page.keyboard.press("Backspace")
    page.keyboard.type(typed)


def test_an_error_in_st_is_marked_as_one_types_and_the_mended_text_loads(pane, tank, folder):
    pane.select_option("#text-file", "twice.st")
    type_at_end(pane, "y := x", "factor;", rubbed_out=2)
    expect(pane.locator(".cm-lintRange-error")).to_have_text("factor")
    expect(pane.locator("#text-status")).to_contain_text("Line 4:")
    expect(pane.locator("#text-file option:checked")).to_have_text("twice.st (changed, errors)")
    expect(line(pane, "y := x")).to_contain_text("<b>бак</b>")

    type_at_end(pane, "y := x", "6 / 2;", rubbed_out=7)  # elsewhere in the view, a slash starts a search
    expect(pane.locator("#text-status")).to_have_text("No errors")
    expect(pane.locator(".cm-lintRange-error")).to_have_count(0)
    pane.click("#edit-load")
    pane.locator("#edit-loading .primary", has_text="load").press("Enter")
    expect(pane.locator("#edit-state")).to_have_text("No changes")
    assert (folder / "twice.st").read_bytes() == TWICE.replace("* 2", "* 6 / 2").replace("\n", "\r\n").encode()
    with WebClient(tank.web, tank.token, timeout=60) as client:
        client.write({"level": 5})
        assert client.read("shown")["values"] == {"shown": 15}


def test_typed_yaml_outlives_a_reload_and_undo_shows_the_file_that_it_changes(pane):
    type_at_end(pane, "shown:", "z", rubbed_out=1)
    expect(pane.locator(".cm-lintRange-error")).to_have_text("scaled.z")
    pane.reload()
    expect(pane.locator(".cm-lintRange-error")).to_have_text("scaled.z")
    pane.select_option("#text-file", "twice.st")
    expect(pane.locator("#text-status")).to_have_text("Another file has errors.")

    pane.click("#edit-count")
    pane.click("#edit-problems button")
    expect(pane.locator("#text-cursor")).to_have_text("Line 8, column 10")
    pane.select_option("#text-file", "twice.st")
    line(pane, "END_FUNCTION_BLOCK").click()
    pane.keyboard.press("ControlOrMeta+z")
    expect(pane.locator("#text-file")).to_have_value("project.yaml")
    expect(line(pane, "shown:")).not_to_contain_text("scaled.z")


def test_text_that_could_not_be_checked_is_not_called_good(pane):
    pane.route("**/api/engineering/edit/**", lambda route: route.abort())
    pane.evaluate("isCut = true, sockets.at(-1).close()")
    type_at_end(pane, "format:", " ]: :")
    expect(pane.locator("#text-status")).to_have_text("Not checked: there is no connection.")
    pane.unroute("**/api/engineering/edit/**")
    pane.evaluate("isCut = false")
    expect(pane.locator("#text-status")).to_contain_text("Line 1:")
    expect(pane.locator(".cm-lint-marker-error")).to_have_count(1)


def test_a_new_file_is_added_by_name_and_a_python_file_is_refused(pane):
    pane.get_by_role("button", name="New file").click()
    pane.keyboard.type("plant.py\n")
    expect(pane.locator("#edit-said")).to_contain_text("plant.py cannot be added")
    pane.get_by_label("Name of the new file").fill("pump.st")
    pane.keyboard.press("Enter")
    expect(pane.locator("#text-file")).to_have_value("pump.st")
    pane.keyboard.type("FUNCTION_BLOCK Pump")
    expect(pane.locator(".cm-content")).to_have_text("FUNCTION_BLOCK Pump")
