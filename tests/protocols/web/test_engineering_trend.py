"""The engineering view's trend, in Chromium, on the manual clock."""

import csv
import io
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from plc.client.http_client import WebClient
from tests.protocols.web.support import cut, open_cuttable
from tests.support import plc_command

BENCH = Path(__file__).with_name("bench.yaml")
FLAGS = ("--clock=manual", "--watchdog=1m")
# It returns when the first scan of each has come.
ADD = """async (names) => {
  const { toggleTrend } = await import("/hmi/engineering/trend.js");
  const { on } = await import("/hmi/engineering/live.js");
  const missing = new Set(names);
  for (const name of names) toggleTrend({ name, type: "INT" });
  const take = ({ spans }) => spans.forEach(([name]) => missing.delete(name));
  await new Promise((resolve) => on("trend", (message) => (take(message), missing.size || resolve())));
}"""


class View:
    def __init__(self, page, controller, client):
        self.page, self.client = page, client
        self.readout, self.status, self.surface = (
            page.locator(f"#trend-{id}") for id in ("cursor", "status", "surface")
        )
        open_cuttable(page, f"{controller.web}/engineering/#token={controller.token}")
        expect(page.locator(".box").first).to_be_attached()

    def add(self, *names):
        self.page.evaluate(ADD, list(names))

    def press(self, *keys):
        for key in keys:
            self.surface.press(key)

    def button(self, name):
        return self.page.locator("#trend").get_by_role("button", name=name, exact=True)

    def lane(self, name):
        return self.page.locator(f".lane[data-name='{name}']")

    def run(self, values=None, scans=1, quality=None):
        """Gives the scan that takes the values."""
        if values or quality:
            self.client.write(values or {}, quality)
        return self.client.step(scans) - scans + 1

    def catch_up(self):
        expect(self.readout).to_have_text(re.compile(f"to {self.client.read()['scan']}$"))

    def table(self):
        with self.page.expect_download() as download:
            self.button("CSV").click()
        return rows_of(download.value.path().read_bytes().decode())

    def spot(self, place, lane):
        box, row = self.surface.bounding_box(), self.lane(lane).bounding_box()
        return box["x"] + place * box["width"], row["y"] + row["height"] - 5


def rows_of(text):
    return {int(row.pop("scan")): row for row in csv.DictReader(io.StringIO(text, newline=""))}


def at(rows, scan):
    return rows[max(each for each in rows if each <= scan)]


@pytest.fixture(scope="module")
def bench(module_plc):
    return module_plc(BENCH, *FLAGS, servers="web")


@pytest.fixture
def view(page, bench):
    with WebClient(bench.web, bench.token, timeout=60) as client:
        client.write({"level": 0, "gear": 0, "count": 0})
        client.step(1)
        yield View(page, bench, client)


def test_the_csv_agrees_with_the_recording_through_a_cut_an_online_change_and_a_restart(page, run_plc, tmp_path):
    controller = run_plc(BENCH, *FLAGS, "--record", tmp_path / "run.jsonl", servers="web")
    names = ["level", "exact", "count", "wait", "note", "kicked"]
    with WebClient(controller.web, controller.token, timeout=60) as client:
        client.step(3)
        view = View(page, controller, client)
        view.add(*names, "spare")
        view.run({"level": 0.1, "exact": "NaN", "count": 2**64 - 1, "note": '=1+1,"x"', "wait": 0.000001}, 2)
        view.run({"level": 1e-7, "exact": "-Infinity", "count": 2**64 - 2, "note": "007", "panel.kick": True}, 2)
        doubted = view.run({"exact": -0.0, "note": "два\nряда", "wait": "200d1ns"}, 2, {"level": "uncertain"})
        view.catch_up()
        with cut(page):
            expect(page.locator("#plc-banner")).to_contain_text("No connection")
            lost = view.run({"level": 5, "panel.kick": True}, 4)
            back = view.run({"level": 6, "exact": 1e16, "note": "-3"})
        view.catch_up()
        view.run(scans=3)
        view.add("gear")
        added = view.run({"gear": 2}, 2) - 1
        view.catch_up()

        edited = BENCH.read_text().replace("10ms", "25ms").replace("  spare: INT\n", "").replace("UINT", "UDINT")
        (tmp_path / "bench.yaml").write_text(edited)
        load = plc_command(
            "load", tmp_path / "bench.yaml", "--move-addresses", "--url", controller.web, "--token", controller.token
        )
        assert load.returncode == 0, load.stderr
        expect(view.lane("spare")).to_contain_text("removed by an online change")
        expect(view.lane("gear")).to_contain_text("changed from UINT to UDINT")
        loaded = view.run(scans=4)
        last = view.run({"level": 7, "gear": 1})
        view.catch_up()
        expect(view.lane("gear").locator("output")).to_have_text("ended")
        ours = view.table()
        view.press("End")
        time = (loaded - 1) * 10 + 5 * 25
        expect(view.readout).to_have_text(f"scan {last} at {time}ms")
    controller.stop()

    export = plc_command("replay", tmp_path / "run.jsonl", "--csv", tmp_path / "run.csv", "--watch", ",".join(names))
    assert export.returncode == 0, export.stderr
    recorded = rows_of((tmp_path / "run.csv").read_bytes().decode())
    for scan in range(3, last + 1):
        expected = dict.fromkeys(names, "") if lost <= scan < back else at(recorded, scan)
        assert {name: at(ours, scan)[name] for name in names} == expected, scan
    assert at(ours, 4)["note"] == '\'=1+1,"x"'

    def column(name, *scans):
        return [at(ours, scan)[name] for scan in scans]

    assert column("level (quality)", doubted - 1, doubted, lost, back) == ["good", "uncertain", "unknown", "good"]
    assert column("gear", added - 1, added, added + 1, loaded) == ["", "0", "2", ""]
    assert column("spare (quality)", loaded - 1, loaded) == ["good", "ended"]
    assert column("time (ms)", 3, lost, back, last) == ["30", "", str(back * 10), str(time)]

    # The new run is further on than the old when the page meets it, so the scan numbers do not tell.
    with cut(page):
        again = run_plc(
            BENCH, *FLAGS, "--token", controller.token, f"--web=127.0.0.1:{urlsplit(controller.web).port}", servers=""
        )
        with WebClient(again.web, controller.token, timeout=60) as client:
            client.step(100)
    expect(view.status).to_contain_text("the run before a restart")
    view.button("Hold").click()
    expect(view.readout).to_have_text("scans 100 to 100")
    expect(view.status).to_have_text("The controller has restarted.")
    assert [(scan, row["level"], row["spare"]) for scan, row in view.table().items()] == [(100, "0.0", "0")]


def test_the_cursors_read_and_measure_by_keyboard_and_by_mouse(view):
    page = view.page
    view.add("kicked", "gear", "count")
    start = view.run({"gear": 2, "count": 2**63 + 1}, 500)
    pulse = view.run({"panel.kick": True}, 500, {"gear": "bad"})
    view.client.mode("stop")
    expect(page.locator("#trend-surface .halt", has_text="STOP")).to_be_attached()
    view.client.mode("run")
    view.catch_up()

    view.press("Control+ArrowLeft", "ArrowLeft")
    expect(view.lane("kicked").locator("output")).to_have_text("1")
    expect(view.lane("gear")).to_contain_text("2 (fast)bad")
    expect(view.lane("count").locator("output")).to_have_text(str(2**63 + 1))
    view.press("m", "Control+ArrowLeft")
    expect(view.readout).to_have_text(re.compile(rf"^scan {start} at .*: 5s \(500 scans\) before scan {pulse}$"))
    view.press("Escape", "Escape")

    # A pulse of one scan is narrower than a pixel.
    page.get_by_label("Time shown").select_option("60000")
    x, y = view.spot(1 - 5 / 60, "kicked")
    page.mouse.click(x + 3, y)
    expect(view.readout).to_contain_text(f"scan {pulse} at")
    view.run(scans=50)
    page.mouse.move(0, 0)
    view.press(*"+" * 12, "Escape")
    expect(view.readout).to_have_text(f"scans {pulse - 4} to {pulse}")
    page.mouse.move(*view.spot(0.8, "gear"))
    page.mouse.down()
    page.mouse.move(*view.spot(0.3, "gear"), steps=3)
    page.mouse.up()
    page.mouse.move(0, 0)
    expect(view.readout).to_have_text(f"scans {pulse - 2} to {pulse + 2}")

    page.reload()
    expect(page.locator(".lane b")).to_have_text(["kicked", "gear", "count"])
    page.evaluate('sessionStorage.setItem(\'plc-trend\', \'{"version": 1, "project": "bench", "signals": [null]}\')')
    page.reload()
    expect(page.locator(".box").first).to_be_attached()
    expect(page.locator("#trend")).to_be_hidden()


def test_fingers_place_the_cursor_and_zoom_on_a_phone(view):
    page = view.page
    page.set_viewport_size({"width": 320, "height": 568})
    view.add("kicked")
    view.run(scans=500)
    pulse = view.run({"panel.kick": True}, 500)
    view.catch_up()
    device = page.context.new_cdp_session(page)

    def touch(*moves):
        for kind, places in zip(
            ["touchStart", *["touchMove"] * (len(moves) - 1), "touchEnd"], [*moves, []], strict=True
        ):
            points = [
                dict(zip("xy", view.spot(place, "kicked"), strict=True), id=id) for id, place in enumerate(places)
            ]
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch([0.53])
    expect(view.readout).to_contain_text(f"scan {pulse} at")
    view.button("Measure").click()
    touch([0.5], [0.65], [0.75])
    expect(view.readout).to_have_text(re.compile(rf"2\.[45]\d*s \(2[45]\d scans\) after scan {pulse}"))
    touch([0.4, 0.6], [0.3, 0.7], [0.1, 0.9])
    view.press("Escape")
    expect(view.readout).to_contain_text("scans ")
    first, last = map(int, re.findall(r"\d+", view.readout.text_content()))
    assert (last - first, (first + last) / 2) == pytest.approx((250, pulse), abs=15)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_trigger_catches_one_scan_and_holds_it(view):
    page = view.page
    view.add("kicked", "level", "count")
    page.get_by_label("Time shown").select_option("2000")
    view.button("Trigger").click()

    def arm(name, condition, level=None):
        page.get_by_label("Signal of the trigger").select_option(name)
        page.get_by_label("Condition").select_option(condition)
        if level:
            page.get_by_label("Level", exact=True).fill(level)
        view.button("Arm").click()

    arm("kicked", "rises")
    expect(view.status).to_have_text("Waiting until kicked rises.")
    view.run(scans=100)
    pulse = view.run({"panel.kick": True}, 200)
    view.run({"panel.kick": True}, 300)
    expect(view.button("Arm")).to_be_visible()
    expect(view.status).to_have_text(f"Triggered in scan {pulse}.")
    expect(view.lane("kicked").locator("output")).to_have_text("1")
    view.press("Escape")
    expect(view.readout).to_have_text(f"scans {pulse - 50} to {pulse + 149}")

    arm("count", "rises to", "many")
    expect(page.locator("#trend .problem")).to_have_text("Type the level as a number.")
    page.get_by_label("Repeat").check()
    cases = [
        ("count", "rises to", str(2**63 + 1), {"count": 2**63}, {"count": 2**63 + 1}, None),
        ("level", "crosses", "-2,5", {"level": -2}, {"level": -3}, None),
        ("level", "falls", None, {"level": 4}, {"level": 3}, None),
        ("level", "turns bad", None, {"level": 9}, None, {"level": "bad"}),
        ("count", "changes", None, None, {"count": 2**63}, None),
    ]
    for name, condition, level, harmless, values, quality in cases:
        arm(name, condition, level)
        expect(view.status).to_contain_text("Waiting")
        view.run(harmless)
        scan = view.run(values, 160, quality)
        expect(view.status).to_have_text(
            re.compile(rf"Triggered in scan {scan}\. Waiting until {name} {condition}.* again")
        )
    scan = view.run({"count": 1}, 2)
    expect(view.status).to_have_text(f"Triggered in scan {scan}, capture 2.")


FLOOD = """async () => {
  const names = Array.from({ length: 16 }, (_, at) => `n${at}`);
  const { Tape } = await import("/hmi/engineering/trend/tape.js");
  const { piecesOf } = await import("/hmi/engineering/trend/pieces.js");
  const tape = new Tape("run", 1);
  const lanes = Object.fromEntries(names.map((name, at) => [name, { type: at ? "REAL" : "STRING(99)", labels: {} }]));
  let copy;
  for (let first = 1; first < 140_000; first += 10_000) {
    const points = [];
    for (let scan = first; scan < first + 10_000; scan++) {
      points.push(["n0", scan, String(scan).repeat(15), "good"]);
      for (const name of names.slice(1)) points.push([name, scan, scan === 99_999 ? 50 : scan % 7, "good"]);
    }
    const spans = names.map((name) => [name, first, first + 9999]);
    tape.take({ lanes, spans, points, clock: [[first, first], [first + 9999, first + 9999]] }, new Set(names));
    copy ??= tape.copy();
  }
  const all = [...tape.series.values()];
  const views = [3_600_000, 100_000, 4000].map((span) => ({ from: 140_001 - span, to: 140_001 }));
  const pieces = views.map((view) => piecesOf(all[1], tape, view, 1000));
  const arrays = all.flatMap((each) => [each.scans, each.numbers, each.qualities]);
  return {
    bytes: arrays.reduce((sum, each) => sum + each.byteLength, 0),
    characters: all[0].texts.join("").length,
    knots: tape.clock.length,
    pieces: Math.max(...pieces.map((each) => each.length)),
    highest: pieces.map((each) => Math.max(...each.map(({ value }) => value))),
    readings: [all[1].read(5), all[1].read(40_005), copy.series.get("n1").read(5), copy.series.get("n1").read(10_005)],
  };
}"""


def test_sixteen_signals_that_change_in_every_scan_take_bounded_room_and_drawing(view):
    found = view.page.evaluate(FLOOD)
    assert found["bytes"] < 36_000_000 and found["characters"] < 3_100_000 and found["knots"] == 2
    assert found["pieces"] <= 3000 and found["highest"] == [50, 50, 6]
    assert [each.get("value", each["quality"]) for each in found["readings"]] == ["unknown", 0, 5, "unknown"]
