"""The generated panel and the engineering view, in Chromium."""

import json
import re
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from plc.client.http_client import WebClient
from tests.protocols.web.support import CONVEYOR, confirm, edited_conveyor
from tests.support import plc_command, wait_until

COUNTER = """
FUNCTION_BLOCK Tally
  VAR_INPUT more : INT; END_VAR
  VAR_OUTPUT total : INT; END_VAR
  total := 40 + more; (* total <b>stays</b> text *)
END_FUNCTION_BLOCK
PROGRAM main
  VAR stride : INT := 2; counter : Tally; grid : ARRAY[1..2, 1..2] OF INT := [1, 2, 3, 4]; END_VAR
  counter(more := stride);
END_PROGRAM
"""


ODD = """
doc: Одно_очень_длинное_слово_которое_не_помещается_в_строку_на_телефоне
commands:
  toString: [a_button_whose_name_is_much_wider_than_the_screen_of_a_phone]
inputs:
  count: {type: ULINT, default: 18446744073709551615}
  total: {type: LREAL, default: 1234567890.123456}
  wait: {type: TIME, default: -1d20m34.567s}
  level: {type: INT, min: 0, max: 100, labels: {0: "off", 100: full}}
outputs: {shown: total}
"""


def has_class(name):
    return re.compile(rf"(^| ){name}( |$)")


def net(page, signal):
    return page.locator(f".net[data-signal='{signal}']:has(.value)").first


def engineering(page, controller):
    page.goto(f"{controller.web}/engineering/#token={controller.token}")
    expect(page.locator(".box").first).to_be_attached()
    return page


def find(page, text):
    page.get_by_label("Search", exact=True).fill(text)
    page.keyboard.press("Enter")


@pytest.fixture
def view(page, conveyor, client):
    return engineering(page, conveyor)


def test_the_panel_works_by_keyboard_on_a_phone(page, conveyor, client):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(conveyor.web)
    page.get_by_role("switch", name="guard_closed").and_(page.locator(":enabled")).press("Space")
    wait_until(lambda: client.read("guard.steady")["values"]["guard.steady"])
    page.get_by_role("button", name="start").press("Enter")
    expect(page.locator("[data-name=running] output")).to_have_text("on")

    speed = page.get_by_label("speed")
    speed.fill("120")
    speed.press("Enter")
    expect(page.locator("[data-name=speed]")).to_contain_text("The speed must be from 0 to 100")
    speed.fill("42,5")
    speed.press("Enter")
    expect(speed).to_have_value("42.5")
    page.get_by_label("gear").select_option("neutral")
    expect(page.locator("[data-name=engaged] output")).to_have_text("neutral")
    expect(page.locator("[data-name=ratio] .quality")).to_have_text("bad")

    expect(page.locator("#about")).to_have_text("A belt with <b>a guard</b>.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    client.mode("stop")
    expect(page.locator("#plc-banner")).to_contain_text("STOP")
    expect(speed).to_be_disabled()


def test_the_panel_shows_long_names_and_numbers_whole(page, run_plc, tmp_path):
    (tmp_path / "odd.yaml").write_text(ODD, encoding="utf-8")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(run_plc(tmp_path / "odd.yaml", servers="web").web)
    for name, text in (("count", str(2**64 - 1)), ("total", "1.234567890123456e+9"), ("wait", "-1d20m34.567s")):
        expect(page.get_by_label(name)).to_have_value(text)
        assert page.get_by_label(name).evaluate("(field) => field.scrollWidth <= field.clientWidth")
    expect(page.locator("[data-name=shown] output")).to_have_text("1.2346e+9")
    expect(page.locator("[data-name=toString] .quality")).to_be_hidden()
    expect(page.locator("[data-name=level]:has(input) .unit")).to_have_text("0 to 100, 0 = off, 100 = full")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


STRINGS = {
    "spaced": ["a b", ""],
    "late": ["", "x"],
    "words": ['"a"', "b"],
    "lines": "a\r\nb",
    "quoted": '"a\\nb"',
    "plain": ' "a" ',
}


def test_strings_keep_what_was_not_edited_and_any_element_can_be_typed(page, run_plc, tmp_path):
    inputs = {
        name: {"type": "STRING(9)", "default": value} | ({"size": 2} if isinstance(value, list) else {})
        for name, value in STRINGS.items()
    }
    (tmp_path / "project.yaml").write_text(json.dumps({"inputs": inputs, "outputs": {"copy": "spaced"}}))
    controller = run_plc(tmp_path, "--watchdog=1m", servers="web")

    def sent(button):
        with page.expect_response(re.compile("/api/(write|engineering/force)$"), timeout=60_000):
            button.click()

    with WebClient(controller.web, controller.token) as client:
        page.goto(controller.web)
        for name in STRINGS:
            row = page.locator(f"[data-name={name}]")
            row.locator("input:enabled").dispatch_event("input")
            row.get_by_role("button", name="Set").click()
            expect(row.locator("input")).not_to_have_class(has_class("edited"))
        assert client.read(*STRINGS)["values"] == STRINGS

        page.get_by_label("late").fill('["a b", "c]')
        page.keyboard.press("Enter")
        expect(page.locator("[data-name=late]")).to_contain_text("Write the list like")
        page.get_by_label("late").fill('["a b", "c,d"]')
        page.keyboard.press("Enter")
        wait_until(lambda: client.read("late")["values"] == {"late": ["a b", "c,d"]})
        read = plc_command("read", "late", "words", "--url", controller.web)
        assert read.stdout == 'late = a b c,d\nwords = "a" b\n'
        assert read.stderr == 'note: the elements of late are ["a b", "c,d"]\n'

        find(engineering(page, controller), "spaced")
        row = page.locator(".signal[data-name=spaced]")
        expect(row.locator(".reading")).to_contain_text('["a b"]')
        sent(row.get_by_role("button", name="Write"))
        assert client.read("spaced")["values"] == {"spaced": ["a b", ""]}
        row.get_by_label("New value").fill('["", "y z"]')
        row.get_by_role("button", name="Force").click()
        sent(page.get_by_role("alertdialog").get_by_role("button", name="Force"))
        wait_until(lambda: client.read("copy")["values"] == {"copy": ["", "y z"]})


def test_a_lost_connection_is_obvious_and_mends_itself(page, conveyor, client):
    page.goto(conveyor.web)
    start = page.get_by_role("button", name="start")
    expect(start).to_be_enabled()
    children = psutil.Process(conveyor.process.pid).children(recursive=True)
    port = urlsplit(conveyor.web).port
    next(child for child in children if any(each.laddr.port == port for each in child.net_connections())).kill()
    page.wait_for_selector("body:has(#plc-banner.lost) .primary:disabled")
    expect(start).to_be_enabled()
    expect(page.locator("#plc-banner")).to_be_hidden()


def test_the_engineering_view_needs_the_token(page, conveyor):
    page.goto(f"{conveyor.web}/engineering/")
    token = page.get_by_label("Token")
    token.fill("wrong")
    token.press("Enter")
    expect(page.locator("#locked")).to_contain_text("not the controller's token")
    expect(page.locator(".box")).to_have_count(0)
    token.fill(conveyor.token)
    token.press("Enter")
    expect(page.locator(".box", has_text="3.motor")).to_be_visible()


def test_open_a_macro_and_force_a_signal(view, conveyor, client):
    assert conveyor.token not in view.url
    view.locator(".box.macro", has_text="1.guard").click()
    expect(view.locator("#trail")).to_contain_text("Debounce")
    view.locator(".box", has_text="1.wait").click()
    row = view.locator(".signal[data-name='guard.wait.q']")
    row.get_by_role("button", name="Force 1").click()
    confirm(view, "Force")
    expect(view.locator("#forced")).to_contain_text("guard.wait.q")
    expect(net(view, "wait.q")).to_have_class(has_class("forced"))
    assert client.read("guard.steady")["values"] == {"guard.steady": True}

    view.go_back()
    expect(net(view, "guard.steady")).to_have_class(has_class("on"))
    expect(net(view, "guard.steady")).to_have_class(has_class("forced"))
    view.get_by_role("button", name="Release all").click()
    expect(view.locator("#forced")).to_be_hidden()
    expect(net(view, "guard.steady").locator(".value")).to_have_text("0")


def test_a_force_that_takes_time_says_so(view):
    held = []
    view.route("**/api/engineering/force", lambda route: held.append(route))
    find(view, "guard.wait.q")
    row = view.locator(".signal[data-name='guard.wait.q']")
    row.get_by_role("button", name="Force 1").click()
    confirm(view, "Force")
    expect(row).to_contain_text("Forcing…")
    held[0].continue_()
    expect(row.get_by_role("button", name="Release")).to_be_visible()
    expect(row).not_to_contain_text("Forcing…")


def test_wires_show_values_quality_and_pulses(view, client):
    client.write({"gear": 0, "recipe": [1, 2, 3]})
    expect(net(view, "share.out")).to_have_class(has_class("bad"))
    expect(net(view, "doubled.result").locator(".value")).to_have_text("2 4 6")
    expect(view.locator(".feedback[data-signal='secret.out'] .wire")).to_have_css("stroke-dasharray", "5px, 4px")
    expect(view.locator(".inverted")).to_have_count(1)

    expect(net(view, "panel.start").locator(".value")).to_have_text("0")
    note = "() => (window.pulsed ||= node.matches('.pulse, .on'))"
    net(view, "panel.start").evaluate("(node) => new MutationObserver(" + note + ").observe(node, {attributes: true})")
    client.write({"panel.start": True})
    wait_until(lambda: view.evaluate("window.pulsed"))
    assert not view.evaluate("window.injected")


def test_search_goes_into_a_copy_and_the_copy_can_be_changed(view, client):
    client.write({"recipe": [1, 2, 3]})
    find(view, "doubled.2.twice")
    expect(view.locator(".box.selected")).to_contain_text("1.twice")
    expect(net(view, "twice.out").locator(".value")).to_have_text("6")
    view.get_by_label("Copy of doubled").fill("1")
    view.keyboard.press("Enter")
    expect(net(view, "twice.out").locator(".value")).to_have_text("4")


def test_pan_and_zoom(view):
    box = view.locator(".box", has_text="3.motor").locator(".body")
    before = box.bounding_box()
    view.mouse.move(before["x"] + 10, before["y"] + 10)
    view.mouse.down()
    view.mouse.move(before["x"] + 60, before["y"] + 40, steps=3)
    view.mouse.up()
    wait_until(lambda: box.bounding_box()["x"] == pytest.approx(before["x"] + 50, abs=2))
    expect(view.locator("#inspector")).to_be_hidden()
    view.mouse.wheel(0, -150)
    wait_until(lambda: box.bounding_box()["width"] > 1.2 * before["width"])


def test_pause_step_and_a_scan_exact_trend(view, client):
    view.get_by_role("button", name="Pause").click()
    expect(view.locator("#mode")).to_have_text("PAUSED")
    scan = client.read()["scan"]
    view.locator(".box.command").click()
    row = view.locator(".signal[data-name='panel.start']")
    row.get_by_role("button", name="Trend").click()
    expect(view.locator(".lane output")).to_have_text("0")
    with view.expect_response("**/api/write"):
        row.get_by_role("button", name="Press").click()
    for value in "10":
        view.get_by_role("button", name="Step").click()
        expect(view.locator(".lane output")).to_have_text(value)
    with view.expect_download() as download:
        view.get_by_role("button", name="CSV").click()
    rows = [line.split(",")[:2] for line in download.value.path().read_text().splitlines()]
    assert rows == [["scan", "panel.start"], [f"{scan}", "0"], [f"{scan + 1}", "1"], [f"{scan + 2}", "0"]]
    for button, mode in (("Stop", "STOP"), ("Run", "RUN")):
        view.get_by_role("button", name=button, exact=True).click()
        if button == "Stop":
            confirm(view, "Stop")
        expect(view.locator("#mode")).to_have_text(mode)


def test_the_tag_table_and_the_status(view, conveyor):
    view.get_by_role("button", name="Tags").click()
    expect(view.locator("tr[data-name=engaged]")).to_contain_text("1 (slow)")
    view.get_by_label("Unpublished signals too").check()
    expect(view.locator("tr[data-name='share.out'] .reading")).to_contain_text("100")
    view.locator("tr[data-name=speed]").click()
    view.get_by_label("New value of speed").fill("-3")
    view.keyboard.press("Enter")
    view.get_by_role("button", name="Status").click()
    expect(view.locator("#refusals")).to_contain_text("-3.0 is out of range")
    expect(view.locator("#clients")).to_contain_text("web 127.0.0.1:")
    expect(view.locator("#figures")).to_contain_text(re.compile(r"Scan time[\d.]+ [µm]s"))


def test_an_online_change_reaches_open_pages(page, run_plc, tmp_path):
    controller = run_plc(CONVEYOR, servers="web")
    panel = page.context.new_page()
    panel.goto(controller.web)
    expect(panel.locator("[data-name=ratio] output")).to_have_text("100")
    expect(net(engineering(page, controller), "share.out").locator(".value")).to_have_text("100")
    edited = edited_conveyor(
        tmp_path, "\noutputs:", "  half: {type: DIV, in: [share.out, 2]}\noutputs:\n  half: {from: half.out}"
    )
    assert plc_command("load", edited, "--url", controller.web).returncode == 0
    expect(panel.locator("[data-name=half] output")).to_have_text("50")
    expect(net(page, "half.out").locator(".value")).to_have_text("50")


def test_a_large_flat_diagram_keeps_only_what_is_in_sight(page, run_plc, tmp_path):
    blocks = "".join(f"  b{n}: {{type: ADD, in: [b{n - 1}, 1]}}\n" for n in range(1, 1501))
    text = f"format: 1\ninputs: {{b0: DINT}}\nblocks:\n{blocks}outputs: {{y: {{from: b1500}}}}"
    (tmp_path / "flat.yaml").write_text(text)
    find(engineering(page, run_plc(tmp_path / "flat.yaml", servers="web")), "b1234")
    expect(net(page, "b1234.out").locator(".value")).to_have_text("1234")
    assert page.locator(".box").count() < 600
    page.get_by_role("button", name="Fit").click()
    expect(page.locator(".far-boxes")).to_be_visible()
    expect(page.locator(".box")).to_have_count(0)


def test_structured_text_shows_its_values(page, run_plc, tmp_path):
    (tmp_path / "counter.st").write_text(COUNTER)
    engineering(page, run_plc(tmp_path / "counter.st", servers="web"))
    expect(net(page, "stride").locator(".value")).to_have_text("2")
    for name, value in (("grid[2]", "3 4"), ("grid[2][1]", "3")):
        find(page, name)
        row = page.locator(f".signal[data-name='{name}']")
        expect(row.locator(".reading > :first-child")).to_have_text(value)
        expect(row.get_by_role("button", name="Write")).to_be_visible()
    find(page, "counter.tot")
    expect(page.locator(".signal[data-name='counter.total'] .reading")).to_contain_text("42")
    page.locator(".box.macro").click()
    expect(net(page, "total").locator(".value")).to_have_text("42")
    expect(page.locator(".remark")).to_have_text("(* total <b>stays</b> text *)")


def test_a_ladder_shows_where_power_flows(page, run_plc):
    controller = run_plc(CONVEYOR.with_name("rung.xml"), servers="web")
    engineering(page, controller)
    lamp = page.locator(".coil [data-signal=lamp]")
    expect(lamp).not_to_have_class(has_class("unknown"))
    expect(page.locator(".net.on")).to_have_count(1)
    page.locator(".contact .state").click()
    page.get_by_role("button", name="Toggle").click()
    expect(lamp).to_have_class(has_class("on"))
    expect(page.locator(".net.on")).to_have_count(2)
    expect(page.locator(".comment .note")).to_have_text("One <rung>")
