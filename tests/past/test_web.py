"""The past through the web server and in a browser: of a live run, and of `plc replay --web`."""

import json
import re
import socket
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from plc.client.http_client import WebClient
from plc.core.recording.file import project_to_json
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources
from tests.past.runs import Run
from tests.protocols.web.support import bearer, cut, fetch, open_cuttable
from tests.support import wait_until
from tests.support.forked import QuickController
from tests.support.projects import is_gone, processes_of


def ask(server, route, **body):
    return fetch(server, "POST", f"/api/engineering/past/{route}", body, **bearer(server.token))


def get(server, path):
    return fetch(server, "GET", path, **bearer(server.token))


@pytest.fixture(params=["lived", "replayed"])
def server(request):
    return request.getfixturevalue(request.param)


def test_a_moment_has_the_values_mode_forces_alarms_and_program_of_its_time(server):
    names = ["level", "scaled.out", "alive", "spare", "$time"]
    first, forced, stopped, edited = (
        ask(server, "moment", names=names, **where).json
        for where in ({"scan": 11}, {"time": "355ms"}, {"scan": 40, "after": 2}, {"place": 10**9})
    )
    assert first["values"] == {"level": 60.5, "scaled.out": 121, "alive": True, "$time": 110}
    assert [each["text"] for each in first["entered"]] == ["write level = 60.5, write switch = 1"]
    assert first["entered"][0]["client"].startswith("web 127.0.0.1")
    assert (first["alarms"], first["is_verified"]) == ([], True)
    assert (forced["scan"], forced["values"]["scaled.out"], forced["forced"]) == (35, 1.5, ["scaled.out"])
    assert [(alarm["name"], alarm["scan"]) for alarm in forced["alarms"]] == [("high", 14)]
    assert (stopped["mode"], stopped["values"]["alive"], stopped["forced"]) == ("STOP", False, [])
    assert [each["text"] for each in stopped["between"]] == ["release scaled.out", "mode STOP", "mode RUN"]
    assert (edited["scan"], edited["values"]["scaled.out"], edited["values"]["spare"]) == (260, 181.5, 0)
    assert (first["project"]["cycle_ms"], edited["project"]["cycle_ms"]) == (10, 35)
    found = [get(server, f"/api/engineering/signals?text=spare&place={place}").json for place in (150, 151)]
    assert list(map(len, found)) == [0, 1]


def test_changes_and_marks_are_found(server):
    def change(place, direction):
        return ask(server, "change", name="edge.q", place=place, direction=direction).json["place"]

    assert [change(0, "next"), change(18, "next"), change(19, "next")] == [18, 19, None]
    assert [change(260, "previous"), change(19, "previous"), change(18, "previous")] == [19, 18, None]
    outline = get(server, "/api/engineering/past").json
    assert (outline["first"], outline["last"]) == (0, 260)
    marks = {(mark["kind"], mark["place"], mark["after"]) for mark in outline["marks"] if mark["place"] < 260}
    assert marks == {("alarm", 14, 0), ("force", 30, 1), ("force", 40, 1), ("mode", 40, 2), ("load", 150, 1)}
    assert ask(server, "mark", kinds=["mode"], place=40, after=2, direction="next").json["text"] == "mode RUN"
    assert ask(server, "mark", kinds=["alarm"], direction="previous").json["place"] == 14


@pytest.mark.parametrize(
    ("route", "body", "status", "words"),
    [
        ("moment", {"scan": 261}, 422, "there is no scan 261 here: the past has scans 0 to 260"),
        ("moment", {"scan": -1}, 422, "'scan' takes 0 to"),
        ("moment", {"scan": 1, "time": "1s"}, 400, "give only one of"),
        ("moment", {"time": "noon"}, 400, "'time': "),
        ("moment", {"time": "1h"}, 422, "after the last scan"),
        ("change", {"name": "nothing", "direction": "next"}, 404, "nothing"),
        ("mark", {"kinds": ["tea"], "direction": "next"}, 400, "the kinds of mark are"),
    ],
)
def test_bad_questions_are_refused(lived, route, body, status, words):
    reply = ask(lived, route, **body)
    assert (reply.status, words in reply.json["error"]) == (status, True)


def test_the_past_is_for_engineers(server):
    assert fetch(server, "GET", "/api/engineering/past").status == 401
    assert fetch(server, "POST", "/api/engineering/past/moment", {"scan": 1}).status == 401


def test_a_recording_is_never_taken_for_a_controller(replayed):
    assert replayed.web.startswith("http://127.0.0.1:")
    assert ask(replayed, "moment").json["scan"] == 35
    assert fetch(replayed, "GET", "/api/alarms/history").status == 401
    assert [each["scan"] for each in get(replayed, "/api/alarms/history").json["events"]] == [14]
    for path, body in [("write", {"values": {"level": 1}}), ("engineering/mode", {"mode": "stop"})]:
        assert "this is a recording" in fetch(replayed, "POST", f"/api/{path}", body, **bearer(replayed.token)).text
    assert get(replayed, "/api/values").status == get(replayed, "/health").status == 409


def test_the_past_outlasts_the_web_server_and_its_helper_does_not(lived):
    assert ask(lived, "moment", scan=11).status == 200
    (helper,) = (web := processes_of(lived)["web"]).children()
    web.kill()
    wait_until(lambda: is_gone(helper) and "the web process is running" in lived.log())
    assert ask(lived, "moment", scan=11, names=["level"]).json["values"] == {"level": 60.5}


def test_an_endless_search_holds_up_no_seek_and_ends_with_its_asker(tmp_path):
    run = Run("mixer")
    (path := tmp_path / "endless.jsonl").write_text(run.lines[0] + json.dumps({"scan": 10**15, "event": "end"}))
    server = QuickController(["replay", str(path), "--web=127.0.0.1:0"])
    try:
        (helper,) = psutil.Process(server.process.pid).children()
        assert get(server, "/api/engineering/past").json["expected"] == 10**15 - 1
        threads, body = helper.num_threads(), json.dumps({"name": "word", "place": 0, "direction": "next"})
        head = f"Host: localhost\r\nAuthorization: Bearer {server.token}\r\nContent-Length: {len(body)}"
        with socket.create_connection(("127.0.0.1", urlsplit(server.web).port)) as asker:
            asker.sendall(f"POST /api/engineering/past/change HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
            wait_until(lambda: helper.num_threads() > threads)
            assert ask(server, "moment", scan=5000).json["is_verified"] is False
        wait_until(lambda: helper.num_threads() <= threads)
    finally:
        server.stop()
    wait_until(lambda: is_gone(helper))
    assert "Traceback" not in server.log()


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
    expect(page.locator("#past-marks [data-kind=load]")).to_have_count(1)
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
    page.get_by_role("button", name="then mode STOP").press("Space")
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
    lived.client.write({"passes": 2_000_000_000})
    with pytest.raises(PlcError, match="FAULT"):
        lived.client.step()
    expect(page.locator("#past-present")).to_contain_text("the controller is in FAULT")
    expect(level).to_have_text("60.5")
    lived.client.mode("reset")
    lived.client.mode("run")

    with cut(page):
        expect(page.locator("#mode")).to_have_text("OFFLINE")
        page.keyboard.type(",")
        expect(page.locator("#past-busy")).to_contain_text("Going to scan 10 once the connection is back")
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


def test_the_past_of_a_project_with_no_name_has_that_of_its_folder(run_plc, tmp_path):
    """The view keeps its watch table and its trend under the project's name."""
    (tmp_path / "project.yaml").write_text("format: 1")
    run = run_plc(tmp_path, "--clock=manual", servers="web")
    with WebClient(run.web, run.token, timeout=60) as client:
        client.step(2)
        client.load(project_to_json(Sources("project.yaml", None, {"project.yaml": b"name: later"}), {}, None))
    assert ask(run, "moment", scan=1, names=[]).json["project"]["name"] == tmp_path.name
