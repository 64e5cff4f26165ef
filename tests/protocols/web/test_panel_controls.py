"""What the panel offers for an IEC program, and what the pages say of a write that waits or is overwritten."""

import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from plc.client.http_client import WebClient
from plc.frontend.loader import load
from plc.protocols.web.published import describe_project
from tests.protocols.web.support import fetch
from tests.protocols.web.test_pages import engineering, find
from tests.support import shared_folder, wait_until
from tests.support.projects import hung, processes_of

FILLER = Path(__file__).with_name("filler.st")
WAITS = "It takes this at its next step"
SCREEN = """
import { connect } from "/hmi/client.js";
import { bindEntry } from "/hmi/entry.js";
bindEntry(document.querySelector("input"), connect(), "level");
"""
SLOW = """
PROGRAM quick VAR ticks : INT; END_VAR ticks := ticks + 1; END_PROGRAM
PROGRAM slow VAR third : REAL; END_VAR third := 1.0; END_PROGRAM
CONFIGURATION plant RESOURCE cpu ON PLC
  TASK fast(INTERVAL := T#10ms, PRIORITY := 0);
  TASK lazy(INTERVAL := T#50ms, PRIORITY := 1);
  PROGRAM one WITH fast : quick;
  PROGRAM other WITH lazy : slow;
END_RESOURCE END_CONFIGURATION
"""


def settable(project):
    tags = describe_project(load(project).program.interface, True)["tags"]
    return {tag["name"] for tag in tags if tag["writable"] and not tag.get("computed")}, tags


def test_only_what_the_program_leaves_alone_or_resets_is_to_be_set():
    names, tags = settable(FILLER)
    assert names == {
        *("button", "setpoint", "start", "asked", "latch", "wait", "at_most", "watch.margin"),
        *("plate.wanted", "plates[1].wanted", "plates[2].wanted"),
    }
    assert all(tag["writable"] for tag in tags)
    assert {tag["name"] for tag in tags if tag.get("block") == "delay"} == {
        f"delay.{pin}" for pin in ("IN", "PT", "Q", "ET")
    }


@pytest.mark.parametrize(
    "program",
    [
        "plcopen/bending-machine/plc.xml",
        "plcopen/beremiz-bacnet/plc.xml",
        "plcopen/dancing-lights/plc.xml",
        "sfc-il/il-fwd-rev/program.st",
        "sfc-il/sfc-beremiz-traffic-light/plc.xml",
    ],
)
def test_a_real_program_has_controls_for_what_its_run_is_given_and_none_for_what_moves_by_itself(program):
    folder, _, rest = program.partition("/")
    path = shared_folder(folder) / rest
    names, _ = settable(path)
    given, results = (list(csv.DictReader(path.with_name(f"{each}.csv").open())) for each in ("inputs", "expected"))
    moving = {name for name in results[0] if len({row[name] for row in results}) > 1} - given[0].keys()
    assert given[0].keys() - {"scan"} <= names
    assert moving and not moving & names


@pytest.fixture(scope="module")
def filler(module_plc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("filler")
    (folder / "screen").mkdir()
    (folder / "screen/index.html").write_text('<!doctype html><input><script type="module" src="own.js"></script>')
    (folder / "screen/own.js").write_text(SCREEN)
    (folder / "filler.st").write_text(FILLER.read_text())
    (folder / "project.yaml").write_text("format: 1\nprogram: filler.st\nscreen: screen\n")
    return module_plc(folder, "--watchdog=1m", "--hang-timeout=1m", servers="web")


@pytest.fixture
def client(filler):
    with WebClient(filler.web, filler.token, timeout=60) as opened:
        opened.mode("run")
        opened.pause(False)
        yield opened


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def test_the_panel_offers_what_an_operator_sets_and_tells_what_became_of_a_write(page, filler, client):
    def row(name):
        return page.locator(f".row[data-name='{name}']")

    page.goto(f"{filler.web}/panel/")
    expect(page.locator("#outputs .row b")).to_have_text(["lamp", "unused"])
    expect(page.locator("#inputs").get_by_role("button", name="Momentary")).to_be_visible()
    expect(page.locator("#outputs, #variables, #blocks").locator("input, button")).to_have_count(0)
    expect(row("delay.ET")).to_have_count(0)
    page.locator("summary", has_text="delay").press("Enter")
    expect(row("delay.ET").locator("output")).to_have_text("0ms")

    row("start").get_by_role("switch").click()
    expect(row("start")).to_contain_text("The logic took this and reset it. The start is off")
    page.get_by_label("Also change what the logic computes").check()
    expect(row("delay.ET").locator("input")).to_be_visible()
    enter(row("level").locator("input"), "16#10")
    expect(row("level")).to_contain_text("The logic overwrote this at once. The level is 0")

    client.pause()
    expect(page.locator("#mode")).to_have_text("PAUSED")
    enter(row("wait").locator("input"), "1,5s")
    row("lamp").get_by_role("switch").click()
    expect(page.get_by_text(WAITS)).to_have_count(2)
    client.step()
    expect(row("lamp")).to_contain_text("The logic overwrote this at once. The lamp is off")
    expect(row("wait").get_by_role("status")).to_be_empty()
    expect(row("wait").locator("input")).to_have_value("1.5s")

    enter(row("wait").locator("input"), "2s")
    expect(row("wait")).to_contain_text(WAITS)
    client.mode("stop")
    expect(row("wait")).to_contain_text("Not written. The controller went to STOP")


def test_a_screens_field_and_the_inspector_tell_it_too(page, filler, client):
    client.pause()
    page.goto(filler.web)
    expect(page.locator("#plc-banner")).to_contain_text("Paused")
    enter(page.locator("input"), "9")
    page.get_by_text(WAITS).click()  # which dismisses the note
    expect(page.locator("input")).to_have_css("outline-style", "dashed")
    client.step()
    expect(page.locator(".plc-note")).to_have_text("The logic overwrote this at once. The level is 0")
    expect(page.locator("[data-waiting]")).to_have_count(0)

    find(engineering(page, filler), "level")
    row = page.locator(".signal[data-name=level]")
    enter(row.get_by_label("New value"), "9")
    expect(row).to_contain_text(WAITS)
    client.pause(False)
    expect(row).to_contain_text("The logic overwrote this at once. The level is 0")


def test_a_receipt_has_the_value_as_it_reads_back_and_waits_for_a_slow_task(run_plc, tmp_path):
    (tmp_path / "slow.st").write_text(SLOW)
    controller = run_plc(tmp_path / "slow.st", "--clock=manual", servers="web")
    with WebClient(controller.web, controller.token, timeout=60) as client:
        client.step(2)
        answer = fetch(
            controller, "POST", "/api/write", {"values": {"third": 1 / 3, "ticks": "16#10"}, "receipt": True}
        )
    assert answer.json["receipt"] == [
        {"tag": "third", "start": 0, "values": [0.33333334], "seen_by": 6},
        {"tag": "ticks", "start": 0, "values": [16], "seen_by": 3},
    ]


def test_a_page_says_that_news_is_late_and_keeps_the_draft(page, filler, client):
    page.clock.install()
    page.goto(filler.web)
    page.locator("input:enabled").fill("7")
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 1000)
    expect(page.locator("html")).not_to_have_class(re.compile("plc-late"))
    with hung(processes_of(filler)["web"]):
        wait_until(lambda: page.clock.run_for(500) or page.evaluate("document.documentElement.matches('.plc-late')"))
        expect(page.locator("#plc-banner")).to_be_hidden()
    expect(page.locator("html")).not_to_have_class(re.compile("plc-late"))
    expect(page.locator("input")).to_have_value("7")
