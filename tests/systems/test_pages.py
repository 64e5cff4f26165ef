import urllib.request

from playwright.sync_api import expect

from plc.client.http_client import WebClient
from tests.protocols.web.support import confirm
from tests.support.projects import health
from tests.systems.examples import PAIR, STATION, write_system

_TWO_LISTS = """async () => {
  const [{ connect }, { mountAlarmList }] = [await import("/hmi/client.js"), await import("/hmi/alarms/list.js")];
  const plc = connect({ banner: false, alarms: false });
  mountAlarmList(document.getElementById("about"), plc);
  mountAlarmList(document.getElementById("more"), plc, { only: "north.high" });
}"""


def test_the_engineering_view_shows_and_controls_the_members(run_plc, page, tmp_path):
    run = run_plc(write_system(tmp_path, PAIR + "  bad: spinner.yaml\n"), "--faults", "--watchdog=60s", servers="web")
    page.goto(f"{run.web}/engineering/#token={run.token}")
    page.locator("svg.diagram").get_by_text("north").first.dblclick()
    expect(page.locator("#trail")).to_contain_text("north")
    expect(page.locator("svg.diagram")).to_contain_text("presses")

    page.get_by_role("button", name="Members").click()
    north, master, bad = (page.locator(f'#members tr[data-name="{name}"]') for name in ("north", "master", "bad"))
    north.get_by_role("button", name="Stop").click()
    assert "Stop north?" in confirm(page, "Stop")
    expect(page.locator("#halted")).to_contain_text("north is in STOP")
    expect(master).to_have_attribute("data-mode", "RUN")
    north.get_by_role("link").click()
    expect(page.locator(".safe-value")).to_be_visible()
    page.get_by_role("button", name="Members").click()
    north.get_by_role("button", name="Run").click()
    expect(page.locator("#halted")).to_be_hidden()

    with WebClient(run.web, run.token) as web:
        web.inject("disconnect", link="master.link")
        expect(master).to_contain_text("link → north (lost)")
        web.force("bad.spin", True)
        expect(bad).to_contain_text("spent the loop budget")
    status, report = health(run)
    assert (status, report["members_in_fault"]) == (200, 1)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{run.web}/metrics") as reply:
        metrics = reply.read().decode()
    assert 'plc_member_mode{member="bad"} 2.0' in metrics
    assert 'plc_link_online{link="master.link"} 0.0' in metrics

    run.stop()
    expect(north).to_have_attribute("data-mode", "")
    expect(north.get_by_role("button", name="Stop")).to_be_disabled()


def test_the_panel_presses_a_members_command(run_plc, page, tmp_path):
    station = STATION + "alarms:\n  idle: {when: not switch}\n  high: {of: level, high: 90}\n"
    run = run_plc(write_system(tmp_path, station=station), "--watchdog=60s", servers="web")
    page.goto(run.web)
    page.locator("#filter").fill("master.")
    page.locator("#commands").get_by_role("button", name="up").click()
    page.locator("#filter").fill("north.presses")
    expect(page.locator("#outputs")).to_contain_text("1")
    with WebClient(run.web, run.token) as web:
        web.mode("stop", "north")
    expect(page.locator("#plc-banner")).to_have_text("north is in STOP.", use_inner_text=True)
    page.locator("#filter").fill("")
    expect(page.locator('[data-name="north.panel"] button').first).to_be_disabled()
    expect(page.locator('[data-name="master.desk"] button').first).to_be_enabled()
    expect(page.locator('[data-name="north.ticks"] .halt')).to_have_text("PLC STOP")
    expect(page.locator('[data-name="master.seen"] .halt')).to_be_empty()
    expect(page.get_by_role("link", name="Screen")).to_have_count(0)

    page.evaluate(_TWO_LISTS)
    expect(page.locator("#about .plc-row")).to_contain_text("Not checked in STOP")
    expect(page.locator("#more .plc-empty")).to_have_text("Not known")
