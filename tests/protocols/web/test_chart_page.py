"""A chart in the engineering view, in Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from plc.client.http_client import WebClient
from tests.protocols.web.support import cut, open_cuttable
from tests.support import plc_command

DOORS = Path(__file__).with_name("doors.st")


@pytest.fixture(scope="module")
def doors(module_plc):
    return module_plc(DOORS, "--clock=manual", servers="web")


@pytest.fixture
def client(doors):
    """The front door has been opening for 300 ms, and the other is shut."""
    with WebClient(doors.web, doors.token, timeout=60) as client:
        client.mode("run")
        client.write({"at_front": False})
        client.step(1)
        client.write({"at_front": True})
        client.step(31)
        yield client


def view(page, doors, path):
    open_cuttable(page, f"{doors.web}/engineering/#token={doors.token}")
    expect(page.locator(".box").first).to_be_attached()
    page.evaluate("path => location.hash = 'diagram/' + path", path)


def step(page, name):
    return page.locator(f".step:has([data-signal='{name}.X'])")


def test_each_instance_shows_its_own_active_step_and_says_when_that_is_old(page, doors, client):
    view(page, doors, "back")
    bar = page.locator("#steps")
    expect(bar.get_by_role("button")).to_contain_text(["Shut"])
    page.evaluate("location.hash = 'diagram/front'")
    expect(bar.get_by_role("button")).to_have_text(["Opening300ms"])
    expect(step(page, "Opening").locator(".token")).to_be_visible()
    expect(step(page, "Opening").locator(".value")).to_have_text("300ms")
    expect(step(page, "Shut").locator(".token")).to_be_hidden()
    expect(step(page, "Shut").locator(".value")).to_be_hidden()
    expect(page.locator(".action").first).to_contain_text("L T#5smotor1")
    expect(page.locator(".condition").last).to_be_visible()
    assert "<img" in page.locator(".transition").first.text_content()
    assert page.evaluate("[window.injected, document.querySelector('img')]") == [None, None]

    token = step(page, "Opening").locator(".token")
    with cut(page):
        expect(bar).to_contain_text("Last seen")
        expect(token).to_have_css("fill", "rgb(255, 255, 255)")
    expect(bar).to_contain_text("Active:")
    expect(token).not_to_have_css("fill", "rgb(255, 255, 255)")
    client.mode("stop")
    expect(bar).to_contain_text("Frozen in STOP")
    expect(token).to_have_css("fill", "rgb(255, 255, 255)")


def test_the_keyboard_leads_from_a_search_to_a_step_and_into_its_action(page, doors, client):
    view(page, doors, "")
    page.keyboard.press("/")
    page.keyboard.type("opening\n")
    inspector = page.locator("#inspector")
    expect(inspector.locator("[data-name='front.Opening.T'] .plc-value")).to_have_text("300ms")
    expect(inspector.get_by_role("button", name="L T#5s motor")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(inspector.get_by_role("button", name="Open", exact=True)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#trail")).to_have_text("Top›front›TallyDoor.Tallydoors.st")
    trips = client.read("front.trips")["values"]["front.trips"]
    expect(page.locator(".chip[data-signal=trips] .value")).to_have_text(str(trips))
    expect(page.locator("#steps")).to_contain_text("No step runs this action now.")

    page.go_back()
    page.locator(".transition", has_text="NOT call").locator(".condition").click()
    expect(inspector.locator("[data-name='front.call'] .plc-value")).to_have_text("1")
    expect(inspector.locator("[data-name='front.call']").get_by_role("button", name="Force 1")).to_be_visible()
    expect(inspector.locator("[data-name*='$to$'] .actions")).to_have_text(["Release"] * 2)
    inspector.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator("#steps")).to_contain_text("Being tested.")


def test_nothing_claims_to_run_while_nothing_calls_it(page, doors, client):
    view(page, doors, "")
    cases = [
        ("belt", "Active:", "Frozen, since nothing calls this chart:"),
        ("belt.Lamp", "Active:", "Frozen, since nothing calls this chart:"),
        ("belt.Count", "Running.", "Frozen, since nothing calls its chart."),
        ("belt.Turning → Turning", "Being tested.", "Frozen, since nothing calls its chart."),
    ]
    for path, running, frozen in cases:
        page.evaluate("path => location.hash = 'diagram/' + path", path)
        for by_hand, words in ((False, running), (True, frozen)):
            client.write({"by_hand": by_hand})
            client.step(1)
            expect(page.locator("#steps b")).to_have_text(words)


def test_a_small_screen_opens_a_chart_on_its_active_step(page, doors, client):
    page.set_viewport_size({"width": 320, "height": 400})
    view(page, doors, "belt.Lamp")
    expect(step(page, "Lit").locator(".token")).to_be_in_viewport()


def test_an_online_change_redraws_the_chart(page, doors, client, tmp_path):
    view(page, doors, "front")
    expect(page.locator(".step")).to_have_count(2)
    added = "STEP Stuck: END_STEP TRANSITION FROM Opening TO Stuck := Opening.T > T#1s; END_TRANSITION ACTION Tally"
    (tmp_path / DOORS.name).write_text(DOORS.read_text().replace("ACTION Tally", added))
    assert plc_command("load", tmp_path / DOORS.name, "--url", doors.web, "--token", doors.token).returncode == 0
    expect(page.locator(".step")).to_have_count(3)
    expect(page.locator("#steps").get_by_role("button")).to_contain_text(["Opening"])
    client.step(100)
    expect(page.locator("#steps").get_by_role("button")).to_contain_text(["Stuck"])
