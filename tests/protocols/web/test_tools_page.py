"""The engineering view's everyday tools in a browser, on a system with a member in each kind of language."""

import json
import re

import pytest
from playwright.sync_api import expect
from pymodbus.client import ModbusTcpClient

from plc.client.http_client import WebClient
from tests.protocols.web.support import bearer, confirm, cut, fetch, open_cuttable
from tests.support import plc_command, wait_until
from tests.views.workshop import LINE, write_workshop

ON = re.compile(r"(^| )on( |$)")
SAFE = re.compile(r"(^| )safe( |$)")


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    return write_workshop(tmp_path_factory.mktemp("workshop"))


@pytest.fixture(scope="module")
def shop(module_plc, system):
    return module_plc(system, "--watchdog=60s", servers="modbus web")


@pytest.fixture
def client(shop):
    with WebClient(shop.web, shop.token, timeout=60) as opened:
        opened.mode("run")
        opened.pause(False)
        opened.release()
        for member in ("line", "plant", "rungs"):
            opened.mode("run", member)
        opened.write({"line.jog": False, "line.wanted": 0})
        yield opened


@pytest.fixture
def view(page, shop, client):
    open_cuttable(page, f"{shop.web}/engineering/#token={shop.token}")
    expect(page.locator(".box").first).to_be_attached()
    return page


def go(view, path):
    view.evaluate("path => location.hash = `diagram/${path}`", path)
    expect(view.locator("#trail a").last).to_have_text(path.rpartition(".")[2])


def find(view, text, result):
    view.locator("#search").fill(text)
    view.locator("#found button").filter(has_text=result).first.click()
    return view.locator("#inspector")


def row_of(view, name):
    find(view, name, re.compile(rf"^{re.escape(name)}signal"))
    return view.locator(f".signal[data-name='{name}']")


def value(client, name):
    return client.read(name)["values"][name]


def test_the_cross_reference_and_the_search_lead_to_each_place(view):
    row_of(view, "line.jog").get_by_role("button", name="Uses").click()
    expect(view.get_by_label("May be written from outside by")).to_contain_text("coil 0 of unit 1")
    readers, chosen = view.get_by_label("Read by"), view.locator(".box.selected")
    readers.get_by_role("button", name="1.wait TON in line.guard").click()
    expect(chosen).to_contain_text("1.wait")
    readers.get_by_role("button", name="busy := go;").click()
    expect(view.locator("g:has(> .line.selected) > .code")).to_have_text("busy := go;")

    panel = find(view, "%qx0.0", "rungs.lamp")
    panel.get_by_role("button", name="rung 1, coil lamp").click()
    expect(view.locator(".box.coil.selected")).to_be_attached()
    find(view, "%QX0.0", "plant.motor").get_by_role("button", name="LD running").click()
    expect(view.locator("g:has(> .line.selected) > .code")).to_have_text("LD running")
    panel.get_by_role("button", name="A link with line.remote").click()
    expect(view.get_by_label("Written by")).to_contain_text("motor := TRUE;")
    row_of(view, "plant.gain").get_by_role("button", name="Uses").click()
    panel.get_by_role("button", name="transition Waiting → Loud").click()
    expect(view.locator(".box.transition.selected")).to_be_attached()

    expect(find(view, "40002", "line.wanted").locator(".signal .plc-value")).to_have_text("0 (idle)")
    expect(find(view, "limit", "parameter").locator(".defined")).to_have_text("17")
    panel.get_by_role("button", name="pv: limit").click()
    expect(chosen).to_contain_text("2.parts")
    view.locator("#search").fill("scale")
    view.keyboard.press("Enter")
    expect(view.locator("#surface")).to_contain_text("Scale := raw * gain;")
    panel.get_by_role("button", name="second(rate := Scale(2)").click()
    expect(view.locator("#trail")).to_contain_text("Main")


def test_the_inspector_lists_what_each_pin_gets(view, client):
    def pins(block, *expected):
        view.locator(".box.block", has_text=block).locator(".body").last.click(force=True)
        expect(view.locator(".pins > div")).to_have_text(list(expected))

    go(view, "line")
    pins(
        "3.gate",
        "in1not joginverted1good",
        "in2trueconstant1good",
        "in3prev latch.q1previous scan0goodin the next scan",
    )
    client.write({"line.jog": True})
    expect(view.locator("[data-pin=in1] .plc-value")).to_have_text("0")
    pins("2.parts", "cujog1good", "pvlimitparameter17good", "rdefault0good")
    pins("5.state", "gjog1good", "in0phase#idleconstantidlegood", "in1phase#warming_upconstantwarming upgood")
    go(view, "rungs")
    pins("CTU", "CUthe contact buttonrising edge0good", "Rnot lampinverted0good", "PV7constant7good", "ENdefaultgood")
    pins("AND", "IN1not buttoninverted1good", "IN2lamp1good")


def test_enumerations_show_and_take_their_names(view, client):
    go(view, "line")
    expect(view.locator(".net[data-signal='state.out'] .value").first).to_have_text("idle")
    box = row_of(view, "line.wanted").get_by_label("New value")
    box.fill("Warming_up")
    box.press("Enter")
    expect(box).to_have_value("warming up")
    assert value(client, "line.wanted") == 1
    box.fill("cold")
    box.press("Enter")
    expect(view.get_by_text("Type a number, or one of idle, warming up, done")).to_be_visible()
    go(view, "plant.main")
    expect(view.locator(".chip[data-signal='lights[0]'] .value").first).to_have_text("Amber")
    box = row_of(view, "plant.lights").get_by_label("New value")
    box.fill("Colour#Green, red")
    box.press("Enter")
    wait_until(lambda: value(client, "plant.lights") == [2, 0])
    view.get_by_role("button", name="Tags").click()
    for name, text in {
        "line.shown": "0 (idle)",
        "plant.lights": "Green, Red",
        "plant.tanks[1].light": "2 (Green)",
    }.items():
        expect(view.locator(f"tr[data-name='{name}'] .plc-value")).to_have_text(text)


def test_the_view_shows_of_an_output_what_modbus_gives(view, shop, client):
    def agree(shown, wanted):
        """The flag of a YAML diagram, a variable beside Structured Text, and a coil."""
        with ModbusTcpClient(*shop.modbus[:1], port=shop.modbus[1], timeout=30) as modbus:
            reads = ((modbus.read_discrete_inputs, 1), (modbus.read_coils, 2), (modbus.read_coils, 3))
            wait_until(lambda: [read(0, device_id=unit).bits[0] for read, unit in reads] == wanted)
        places = (
            ("line", ".port[data-signal=lamp]"),
            ("plant.main", ".chip[data-signal=motor]"),
            ("rungs", ".coil .variable"),
        )
        for (path, selector), mark, is_on in zip(places, shown, wanted, strict=True):
            go(view, path)
            symbol = view.locator(selector).first
            expect(symbol).not_to_have_class(re.compile("unknown"))
            (expect(symbol).to_have_class if is_on else expect(symbol).not_to_have_class)(ON)
            (expect(symbol).to_have_class if "safe" in mark else expect(symbol).not_to_have_class)(SAFE)
            if path != "plant.main":
                expect(view.locator(".box:has([data-signal=lamp]) :is(.safe-value, .forced-value)")).to_have_text(
                    [mark] if mark else []
                )

    agree(["", "", ""], [True, True, True])
    client.pause()
    for name in ("line.lamp", "plant.running", "rungs.lamp"):
        client.force(name, False)
    agree(["forced 0", "", "forced 0"], [False, False, False])
    for name in ("line.lamp", "plant.running", "rungs.lamp"):
        client.force(name, True)
    client.mode("stop", "line")
    agree(["safe 0", "", "forced 1"], [False, True, True])
    client.mode("stop")
    agree(["safe 0", "safe", "safe 0"], [False, False, False])
    expect(row_of(view, "plant.listed.running").locator(".reading")).to_contain_text(
        "0goodsafe value, despite the force"
    )
    view.get_by_role("button", name="Tags").click()
    expect(view.locator("tr[data-name='line.lamp'] .reading")).to_contain_text("0goodsafe value")


def test_a_field_output_shows_what_its_device_gets_also_in_a_fault(view, shop, client):
    def agree(mark, is_on):
        wait_until(lambda: modbus.read_coils(1, device_id=2).bits[0] is is_on)
        expect(view.locator(".box.output:has([data-signal=sent]) :is(.safe-value, .forced-value)")).to_have_text(mark)
        flag = expect(view.locator(".port[data-signal=sent]"))
        (flag.to_have_class if is_on else flag.not_to_have_class)(ON)

    go(view, "line")
    view.get_by_role("button", name="Fit").click()
    with ModbusTcpClient(shop.modbus[0], port=shop.modbus[1], timeout=30) as modbus:
        agree([], True)
        client.force("line.sent", False)
        agree(["forced 0"], False)
        client.release()
        agree([], True)
        client.force("line.stage.spin", True)
        agree(["safe 0"], False)
    assert client.status()["members"][0]["mode"] == "FAULT"
    client.force("line.stage.spin", False)
    client.mode("reset", "line")


def test_it_asks_before_a_stop_and_before_a_force(view, client):
    view.get_by_role("button", name="Tags").click()
    expect(view.locator("tr[data-name='line.lamp']")).to_be_attached()  # by then the page knows the safe values
    view.get_by_role("button", name="Stop", exact=True).click()
    words = confirm(view, "Cancel")
    assert "safe values: line.lamp = 0, line.sent = 0, plant.motor = 0, plant.running = 0, rungs.lamp = 0." in words
    assert "stay as they are: line.count" in words
    view.get_by_role("button", name="Members").click()
    view.locator("#members tr[data-name=rungs]").get_by_role("button", name="Stop").click()
    expect(view.get_by_role("alertdialog")).to_contain_text("Stop rungs?")
    with cut(view):
        expect(view.get_by_role("alertdialog")).to_have_count(0)
    expect(view.locator("#mode")).to_have_text("RUN")
    box = row_of(view, "line.state.out").get_by_label("New value")
    box.fill("done")
    box.press("Enter")
    expect(view.get_by_role("alertdialog")).to_contain_text("Force line.state.out to done?")
    view.keyboard.press("Escape")
    expect(box).to_have_value("idle")
    status = client.status()
    assert (status["forced"], [each["mode"] for each in status["members"]]) == ([], ["RUN"] * 3)
    box.fill("done")
    box.press("Enter")
    confirm(view, "Force")
    wait_until(lambda: value(client, "line.shown") == 2)


def test_a_momentary_button_is_seen_and_never_sticks(view, shop, client):
    def comes_to(wanted):
        wait_until(lambda: value(client, "line.jog") is wanted)

    def hold():
        button.hover()
        view.mouse.down()
        comes_to(True)

    button, counted = row_of(view, "line.jog").get_by_role("button", name="Momentary"), value(client, "line.count")
    button.click(click_count=3)
    wait_until(
        lambda: client.read("line.count", "line.jog")["values"] == {"line.count": counted + 3, "line.jog": False}
    )
    for let_go in (lambda: view.mouse.move(5, 5), lambda: view.evaluate("dispatchEvent(new Event('blur'))")):
        hold()
        let_go()
        comes_to(False)
        view.mouse.up()
    button.focus()
    view.keyboard.down(" ")
    comes_to(True)
    client.mode("stop")  # which refuses writes
    view.keyboard.up(" ")
    expect(button).to_have_attribute("aria-pressed", "false")
    client.pause()
    client.mode("run")
    client.step()
    assert value(client, "line.jog") is False
    client.pause(False)

    hold()
    client.mode("stop", "line")
    expect(button).to_have_attribute("aria-pressed", "false")
    comes_to(False)  # before the member's next scan
    view.mouse.up()
    client.mode("run", "line")

    hold()
    view.evaluate("sockets.at(-1).send = () => {}")  # a pulled cable closes nothing
    comes_to(False)
    view.mouse.up()

    view.goto(f"{shop.web}/panel/")
    button = view.locator("[data-name='line.jog']").get_by_role("button", name="Momentary")
    expect(button).to_be_enabled()
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    touch = view.context.new_cdp_session(view)
    touch.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": box["x"] + 9, "y": box["y"] + 9}]}
    )
    comes_to(True)
    view.close()
    comes_to(False)


def test_a_tap_on_the_manual_clock_lasts_for_a_scan(view, client):
    button, counted = row_of(view, "line.jog").get_by_role("button", name="Momentary"), value(client, "line.count")
    client.pause()
    button.click()
    wait_until(lambda: client.step() and value(client, "line.count") == counted + 1)
    wait_until(lambda: client.step() and value(client, "line.jog") is False)


def test_the_docks_leave_room_for_the_diagram_and_the_inspector(view):
    view.set_viewport_size({"width": 1280, "height": 720})
    for name in ("line.jog", "line.count", "line.wanted", "line.big", "plant.motor", "rungs.lamp"):
        row = row_of(view, name)
        for tool in ("Watch", "Trend"):
            row.get_by_role("button", name=tool, exact=True).click()
    view.get_by_role("button", name="Trigger").click()
    expect(view.locator(".lane").last).to_be_in_viewport()
    assert view.locator("#diagram").bounding_box()["height"] > 200
    assert view.locator("#inspector").bounding_box()["height"] > 500
    for part in ("#watch", "#trend", "#timeline"):
        expect(view.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_routes_are_for_engineers_and_refuse_bad_input(shop):
    def status(query):
        return fetch(shop, "GET", f"/api/engineering/{query}", **bearer(shop.token)).status

    for route in ("uses", "names", "definition", "place", "described", "tag-notes"):
        assert fetch(shop, "GET", f"/api/engineering/{route}").status == 401
    wrong = ("uses?name=nothing", "definition?id=9/x", "place?file=a&line=x", "place?file=a&line=1", "diagram?path=$no")
    assert [status(query) for query in (*wrong, f"names?text={'a' * 1001}")] == [404, 404, 400, 404, 404, 413]


def test_the_watch_table_is_kept(view, shop, client, system):
    client.write({"line.big": -(2**63) + 1, "line.levels": [-2, 5, 0]})
    view.get_by_role("button", name="Watch table").click()
    adding, rows = view.get_by_label("Signal to watch"), view.locator("[data-watched]")
    adding.fill("line.bi")
    expect(view.locator("#watch-names option")).to_have_attribute("value", "line.big")
    for name in ("LINE.BIG", "line.levels.0", "%QW5", "line.big", "nothing"):
        adding.fill(name)
        adding.press("Enter")
    expect(view.locator("#watch")).to_contain_text("There is no signal “nothing”.")
    row_of(view, "line.wanted").get_by_role("button", name="Watch").click()
    expect(rows.locator(".link")).to_have_text(["line.big", "line.levels[0]", "plant.outputs[1]", "line.wanted"])
    expect(rows.nth(0).locator(".plc-value")).to_have_text(
        ["-9223372036854775807", "16#8000_0000_0000_0001", f"2#1000{'_0000' * 14}_0001"]
    )
    expect(rows.nth(1).locator(".plc-value")).to_have_text(["-2", "16#FFFE", "2#1111_1111_1111_1110"])
    rows.nth(1).get_by_label("New value").fill("16#8000")
    view.keyboard.press("Enter")
    wait_until(lambda: value(client, "line.levels") == [-32768, 5, 0])
    view.get_by_label("Move line.wanted", exact=True).press("ArrowUp")
    expect(rows.nth(2)).to_contain_text("line.wanted")
    view.get_by_label("Move line.big", exact=True).drag_to(rows.nth(1), target_position={"x": 9, "y": 30})
    view.get_by_label("Remove plant.outputs[1]").click()
    kept = ["line.levels[0]", "line.big", "line.wanted"]
    expect(rows.locator(".link")).to_have_text(kept)

    other = view.context.new_page()
    view.close()
    other.goto(f"{shop.web}/engineering/#token={shop.token}")
    expect(other.locator("[data-watched] .link")).to_have_text(kept)
    system.with_name("line.yaml").write_text(LINE.replace("  big: LINT\n", ""))
    assert (
        plc_command("load", str(system), "--move-addresses", "--url", shop.web, "--token", shop.token).returncode == 0
    )
    expect(other.locator("[data-watched='line.big']")).to_contain_text("missing")
    expect(other.locator("[data-watched='line.wanted'] .reading")).to_contain_text("0 (idle)")

    other.evaluate("text => localStorage.setItem('plc-watch:workshop', text)", json.dumps({"version": 1, "names": 5}))
    other.reload()
    other.get_by_role("button", name="Watch table").click()
    expect(other.get_by_text("Type a signal's name above")).to_be_visible()
