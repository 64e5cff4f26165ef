"""The causes of a value in the engineering view of a running controller."""

import pytest
from playwright.sync_api import expect

from plc.client.http_client import WebClient
from tests.protocols.web.support import bearer, fetch

PROJECT = """\
commands:
  panel: {select: [start, stop]}
inputs:
  word: STRING
blocks:
  halt: {type: OR, in: [panel.stop, false]}
  motor: {type: RS, s: panel.start, r1: halt}
  named: {type: EQ, in: [word, "STRING#<img src=x>"]}
outputs:
  running: motor.q1
"""


@pytest.fixture(scope="module")
def belt(module_plc, tmp_path_factory):
    """It was started in scan 6, and is at scan 30."""
    (folder := tmp_path_factory.mktemp("belt")).joinpath("project.yaml").write_text(PROJECT)
    run = module_plc(folder, "--clock=manual", servers="web")
    client = WebClient(run.web, run.token, timeout=60)
    client.step(5)
    client.write({"panel.start": True, "word": "<img src=x>"})
    client.step(25)
    return run


def test_the_route_is_for_engineers_and_checks_what_it_is_asked(belt):
    def ask(query, token=belt.token):
        return fetch(belt, "GET", f"/api/engineering/why?{query}", **bearer(token) if token else {})

    (root,) = ask("signal=running").json["roots"]
    assert (root["signal"], root["entered"], root["who"].split()[0]) == ("panel.start", 6, "web")
    earlier = ask("signal=running&place=5").json
    assert (earlier["chain"]["value"], earlier["roots"][0]["kind"]) == (False, "initial")
    assert ask("signal=running", None).status in (401, 403)
    assert "Did you mean 'running'" in str(ask("signal=runing").json)
    for query in ("", "signal=running&depth=0", "signal=running&place=x", f"signal={'x' * 2000}", "signal=running&a=1"):
        assert ask(query).status == 400, query


def test_a_chain_is_walked_by_keyboard_and_leads_to_the_scan_of_a_link(page, belt):
    def ask_about(name):
        page.get_by_role("button", name="Tags").click()
        page.locator(f"tr[data-name={name}]").click()
        page.locator(f".signal[data-name={name}]").get_by_role("button", name="Why").click()

    page.goto(f"{belt.web}/engineering/#token={belt.token}")
    ask_about("word")
    links = page.get_by_role("treeitem")
    expect(links).to_contain_text(["word = '<img src=x>' since scan 6: written by web"], timeout=60_000)
    ask_about("running")
    expect(page.locator("#why-title")).to_have_text("Why is running true after scan 30?")
    expect(links).to_contain_text(["running = true", "motor.q1 = true since scan 6", "panel.start = true in scan 6"])
    expect(links.first).to_be_focused()
    for key in ("ArrowDown", "ArrowLeft"):
        page.keyboard.press(key)
    expect(links).to_have_count(2)
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(links).to_have_count(3)
    expect(page.locator(".signal[data-name='motor.q1']")).to_be_visible()
    expect(page.locator("#past-where")).to_contain_text("can 6 ·")
    expect(links.nth(1)).to_be_focused()
    page.locator(".signal[data-name='motor.q1']").get_by_role("button", name="Why").click()
    expect(page.locator("#why-title")).to_have_text("Why is motor.q1 true after scan 6?")
    page.keyboard.press("Escape")
    expect(page.locator("#why")).to_be_hidden()
