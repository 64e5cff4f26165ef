"""The past through the web server: of a live run, and of `plc replay --web`."""

import json
import socket
from urllib.parse import urlsplit

import psutil
import pytest

from plc.testing.process import ServingProcess
from tests.past.runs import Run
from tests.protocols.web.support import bearer, fetch
from tests.support import wait_until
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
    marks = {(mark["kind"], mark["place"], mark["after"]) for mark in outline["marks"]}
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
    server = ServingProcess(["replay", str(path), "--web=127.0.0.1:0"])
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
