"""The timeline in a browser."""

import re

from playwright.sync_api import expect

from tests.protocols.web.support import cut, open_cuttable


def open_view(page, server, place=""):
    page.add_init_script(f"sessionStorage.setItem('plc-token', '{server.token}')")
    open_cuttable(page, f"{server.web}/engineering/{place}")


def shown(page, name):
    return page.locator(f"#inspector .signal[data-name='{name}'] .plc-value").first


def inspect(page, name):
    page.evaluate("name => import('/hmi/engineering/inspector.js').then((part) => part.inspectSignal(name))", name)


def at_scan(page, scan):
    expect(page.locator("#past-where")).to_contain_text(re.compile(rf"[Ss]can {scan} ·"))
    expect(page.locator("body")).not_to_have_class(re.compile("seeking"))


def test_the_keyboard_alone_moves_the_whole_view_through_a_live_run(page, lived):
    open_view(page, lived)
    expect(page.locator("#scan")).to_have_text("scan 260")
    expect(page.locator("#past-marks i")).to_have_count(5)
    inspect(page, "scaled.out")
    expect(shown(page, "scaled.out")).to_have_text("181.5")
    page.keyboard.press("[")
    at_scan(page, 151)
    expect(page.locator("#past-entries")).to_contain_text("load mixer by web")
    expect(page).to_have_title("⚠ PAST scan 151 · mixer · engineering")
    expect(page.locator("#stop")).to_be_hidden()
    expect(page.locator("#inspector").get_by_role("button", name="Force", disabled=False)).to_have_count(0)

    page.keyboard.type("[[")  # impatiently, and across the online change
    at_scan(page, 31)
    expect(shown(page, "scaled.out")).to_have_text("1.5")
    expect(page.locator("#forced")).to_contain_text("scaled.out")
    expect(page.locator("#surface")).not_to_contain_text("spare")
    page.keyboard.type(",,,,,")
    at_scan(page, 26)
    expect(shown(page, "scaled.out")).to_have_text("121")
    page.keyboard.type("{")
    at_scan(page, 14)
    page.keyboard.type(",")
    expect(page.locator("#plc-alarm-banner")).to_contain_text("No alarms")
    expect(page.locator("#past-present")).to_contain_text("1 alarm, 1 unacknowledged, the newest: level is high")

    page.keyboard.type("g0.4s\n")
    page.get_by_role("button", name="then mode STOP").press("Enter")
    expect(page.locator("#mode")).to_have_text("STOP")
    page.get_by_role("button", name="Tags").press("Enter")
    expect(page).to_have_url(re.compile(r"#tags\?scan=40&after=2$"))
    expect(page.locator("#tags tr", has_text="alive").locator(".plc-value")).to_have_text("0")
    page.keyboard.type("l")
    expect(page.locator("#tags tr", has_text="spare")).to_be_visible()
    expect(page).to_have_title("mixer · engineering")
    page.go_back()
    at_scan(page, 40)


def test_a_link_opens_its_scan_and_the_live_run_still_gets_through(page, lived):
    open_view(page, lived, "#tags?scan=11")
    level = page.locator("#tags tr", has_text=re.compile("^level")).locator(".plc-value")
    expect(level).to_have_text("60.5")
    lived.client.force("count.cv", 7)
    expect(page.locator("#past-present")).to_contain_text("forced: count.cv")
    expect(page.locator("#forced")).to_be_hidden()
    lived.client.release()

    with cut(page):
        expect(page.locator("#mode")).to_have_text("OFFLINE")
        page.keyboard.type(",")
        expect(page.locator("#past-busy")).to_contain_text("Going to scan 10")
        expect(page.locator("#scan")).to_have_text("scan 11")
    at_scan(page, 10)
    expect(level).to_have_text("0")
    page.keyboard.type("g999\n")
    expect(page.locator("#toast")).to_contain_text("there is no scan 999 here")
    at_scan(page, 10)


def test_a_recording_opens_at_its_scan_and_a_drag_queues_no_seeks(page, replayed):
    open_view(page, replayed)
    at_scan(page, 35)
    expect(page).to_have_title("RECORDING scan 35 · mixer · engineering")
    page.locator("#plc-alarm-banner button").click()
    page.get_by_role("button", name="Journal").click()
    page.locator(".plc-journal .plc-time-link").click()
    at_scan(page, 14)

    asked = []
    page.on("request", lambda request: request.url.endswith("/moment") and asked.append(request.post_data_json))
    drag = (
        "slider => { for (let at = 20; at <= 120; at++) slider.value = at, slider.dispatchEvent(new Event('input')) }"
    )
    page.locator("#past-slider").evaluate(drag)
    at_scan(page, 120)
    assert {each["place"] for each in asked} <= {14, 20, 120}
    page.get_by_role("button", name="To the end").click()
    at_scan(page, 260)
