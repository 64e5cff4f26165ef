"""The engineering view's trend, filled from the past of a live run and of a recording."""

import json

from playwright.sync_api import expect

from plc.core.past.recorded import open_past
from plc.protocols.web.past import trend_route
from tests.protocols.web.support import bearer, fetch
from tests.protocols.web.test_engineering_trend import View, at, rows_of
from tests.support import plc_command

NAMES = ["level", "switch", "scaled.out"]
TOGGLE = "(name) => import('/hmi/engineering/trend.js').then((part) => part.toggleTrend({ name, type: 'INT' }))"


def test_the_cursor_leads_into_the_past_where_the_trend_has_what_came_before_its_lanes(page, lived):
    view = View(page, lived, lived.client)
    view.add(*NAMES)
    view.press("End", "Enter")
    expect(page.locator("#past-where")).to_contain_text("can 260")
    expect(view.readout).to_contain_text("scans 0 to 260")
    view.press("Control+ArrowLeft", "Enter")
    expect(page.locator("#past-where")).to_contain_text("can 151")
    expect(page.locator("#trend-surface .moment")).to_be_attached()
    ours = view.table()
    export = plc_command("replay", lived.recording, "--csv=-", "--watch", ",".join(NAMES))
    recorded = rows_of(export.stdout)
    assert len(recorded) > 3
    for scan in range(1, 261):
        assert {name: at(ours, scan)[name] for name in NAMES} == at(recorded, scan), scan

    page.locator("#past-leave").click()
    expect(view.readout).to_have_text("scans 260 to 260")


def test_a_click_on_a_recordings_trend_goes_to_that_scan(page, replayed):
    view = View(page, replayed, None)
    page.evaluate(TOGGLE, "switch")
    expect(view.lane("switch").locator("output")).to_have_text("1")
    view.press("Control+ArrowLeft")
    expect(view.readout).to_have_text("scan 11 at 110ms")
    x = page.locator("#trend-surface .pinned").bounding_box()["x"]
    view.press("Escape")
    page.mouse.click(x + 2, view.spot(0, "switch")[1])
    expect(page.locator("#past-where")).to_contain_text("can 11 ")
    for body in ({"names": ["a"] * 17, "place": 1, "reach_ms": 1}, {"names": [], "place": -1, "reach_ms": 1}, {}):
        assert fetch(replayed, "POST", "/api/engineering/past/trend", body, **bearer(replayed.token)).status == 400
    assert fetch(replayed, "POST", "/api/engineering/past/trend", {}).status in (401, 403)


def test_too_many_changes_leave_the_far_scans_unknown(lived, monkeypatch):
    monkeypatch.setattr(trend_route, "_MOST_POINTS", 2)
    past = open_past([lived.recording])
    past.index()
    found = json.loads(trend_route.trend_around(past, ["scaled.out", "missing"], 35, 10**12))
    assert found["lanes"]["missing"] is None
    assert [point[1:3] for point in found["points"]] == [[31, 1.5], [41, 121.0]]
    assert found["spans"] == [["scaled.out", 31, 150]]
