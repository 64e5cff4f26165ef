"""The picture of a draft from a running controller, by HTTP and in a browser."""

import pytest
from playwright.sync_api import expect

from tests.editing.test_places import CONVEYOR
from tests.protocols.web.support import bearer, fetch

ROUTES = ("sketch", "fits", "palette", "problems")


@pytest.fixture(scope="module")
def run(module_plc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("conveyor")
    (folder / "project.yaml").write_text(CONVEYOR)
    return module_plc(folder, "--edit", servers="web")


def ask(run, route, body, token=None):
    return fetch(run, "POST", f"/api/engineering/edit/{route}", body, **bearer(token or run.token))


def test_the_routes_answer_engineers_alone(run):
    assert {ask(run, route, {}, "a-wrong-token").status for route in ROUTES} == {401}
    assert len(ask(run, "sketch", {}).json["boxes"]) == 6
    assert ask(run, "fits", {"box": "input:guard", "output": ""}).json["fits"][0]["ok"]
    assert ask(run, "palette", {}).json["blocks"][0]["type"] == "AND"
    assert ask(run, "problems", {}).json == {"problems": []}


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("sketch", {"macro": 5}, "'macro' must be text"),
        ("sketch", {"places": {"drop": "here"}}, "'places.drop' must be given as [x, y]"),
        ("sketch", {"member": "north"}, "has no member 'north'"),
        ("fits", {"box": "block:wait"}, "either 'input' or 'output'"),
        ("fits", {"box": "block:wait", "input": "in", "item": "0"}, "'item' must be a whole number"),
        ("palette", {"macro": "Gone"}, "no macro named 'Gone'"),
    ],
)
def test_bad_requests_are_refused(run, route, body, words):
    answer = ask(run, route, body)
    assert answer.status == 400
    assert words in answer.json["error"]


def test_an_edit_leaves_the_other_boxes_in_the_page_and_where_they_are(run, page):
    page.goto(f"{run.web}/engineering/#token={run.token}")
    page.click("[data-view=edit]")
    boxes = page.locator("#board-surface [data-box]")
    expect(boxes).to_have_count(6)
    motor = boxes.filter(has_text="motor").element_handle()
    drawn = motor.inner_html()
    page.locator("#board-palette [data-name=TOF]").click()
    expect(boxes).to_have_count(7)
    expect(page.locator("#board-surface .has-error [data-box]")).to_contain_text("tof1")
    expect(page.locator("#board-surface [data-wire]")).to_have_count(6)
    assert motor.evaluate("node => node.isConnected") and motor.inner_html() == drawn
