"""The shared number field and the guard against second taps, on the generated panel."""

import pytest
from playwright.sync_api import expect

from tests.screens.fingers import Fingers
from tests.screens.player import read, stopped, write
from tests.support import plc_command

PROJECT = """
commands:
  desk: [start]
inputs:
  speed: {type: REAL, min: 0, max: 2000, unit: rpm}
  trim: {type: INT}
  total: {type: ULINT}
  wait: {type: TIME, max: 1m}
  recipe: {type: USINT, size: 2}
  gear: {type: UINT, labels: {0: neutral, 1: slow, 2: fast}}
  lamp: BOOL
outputs: {shown: {from: speed, min: 0, max: 2000}}
alarms:
  overspeed: {of: speed, high: 1900}
"""
AT_REST = {"speed": 40, "trim": 0, "total": 0, "gear": 0, "lamp": False}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    path = tmp_path_factory.mktemp("fields") / "fields.yaml"
    path.write_text(PROJECT, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def controller(module_plc, project):
    return module_plc(project, "--watchdog=1m", servers="web")


@pytest.fixture
def speed(page, controller):
    write(controller, AT_REST)
    page.goto(controller.web)
    field = page.get_by_label("speed", exact=True)
    expect(field).to_have_value("40")
    return field


def enter(page, name, text):
    field = page.get_by_label(name, exact=True)
    field.fill(text)
    field.press("Enter")
    expect(field).not_to_contain_class("edited")
    return field


def test_only_enter_and_set_write(page, controller, speed):
    speed.fill("7")
    speed.press("Escape")
    speed.blur()
    expect(speed).to_have_value("40")

    speed.hover()
    speed.focus()
    page.mouse.wheel(0, -100)
    speed.press("ArrowUp")
    expect(speed).to_have_value("41")
    page.get_by_label("trim").focus()
    expect(speed).to_have_value("40")
    expect(speed).to_have_accessible_description("Not written. Press Enter to write a value")
    enter(page, "trim", "1")  # which arrives after anything that was sent before
    assert read(controller, "speed") == 40

    speed.fill("55")
    Fingers(page).keys("Tab", "Enter")
    expect(page.locator("[data-name=shown] output")).to_have_text("55")


def test_a_field_follows_the_controller_except_while_it_holds_a_draft(page, controller, speed):
    enter(page, "speed", "5000")
    write(controller, {"speed": 41})
    expect(speed).to_have_value("41")

    page.keyboard.type("12")  # over the value, which has stayed selected
    write(controller, {"speed": 42})
    expect(page.locator(".plc-note")).to_contain_text("The speed changed to 42 while you typed")
    page.keyboard.type("3\n")
    expect(page.locator("[data-name=shown] output")).to_have_text("123")
    expect(page.locator(".plc-note")).to_have_count(0)
    write(controller, {"speed": 43})
    expect(speed).to_have_value("43")


def test_numbers_are_read_as_people_type_them(page, controller, speed):
    for name, typed, value in [
        ("speed", " 42,5 ", 42.5),
        ("speed", "1 500 rpm", 1500),
        ("speed", "1.234,5", 1234.5),
        ("speed", "0,125", 0.125),
        ("speed", "1.125", 1.125),
        ("trim", "−1e3", -1000),
        ("trim", "1,000", 1000),
        ("trim", "16#FF", 255),
        ("trim", "１２", 12),
        ("total", "18\u00a0446\u00a0744\u00a0073\u00a0709\u00a0551\u00a0615", str(2**64 - 1)),
        ("wait", "1,5 s", 1500),
    ]:
        enter(page, name, typed)
        assert read(controller, name) == value, typed


def test_a_refusal_is_worded_for_an_operator_beside_the_field(page, controller, speed):
    for name, typed, refusal in [
        ("speed", "5000", "The speed must be from 0 to 2000 rpm"),
        ("speed", "1e999", "The speed must be from 0 to 2000 rpm"),
        ("speed", "", "The speed must be a number from 0 to 2000 rpm"),
        ("speed", "4 2", "The speed must be a number from 0 to 2000 rpm"),
        ("speed", "1,500", "“1,500” can be read in two ways. Type 1500 or 1.5"),
        ("trim", "1.000", "“1.000” can be read in two ways. Type 1000 or 1"),
        ("trim", "2.5", "The trim must be a whole number"),
        ("trim", "9" * 30, "The trim must be from -32768 to 32767"),
        ("wait", "soon", "The wait must be a time, such as 500ms, 2s or 1m30s"),
        ("wait", "2m", "The wait must be at most 1m"),
        ("recipe", "1 2 3", "The recipe can have at most 2 values"),
        ("recipe", "1 300", "Each value of the recipe must be from 0 to 255"),
    ]:
        before = page.get_by_label(name, exact=True).input_value()
        field, note = enter(page, name, typed), page.locator(f"[data-name={name}]").get_by_role("alert")
        expect(note).to_have_text(refusal)
        expect(field).to_have_value(before)
    expect(field).to_have_accessible_description(refusal)
    box, beside = field.bounding_box(), note.bounding_box()
    assert 0 < beside["y"] - box["y"] - box["height"] < 10 or 0 < box["x"] - beside["x"] - beside["width"] < 10
    expect(enter(page, "wait", "10")).to_have_value("10ms")


def test_stop_or_a_lost_connection_drops_a_draft_and_says_so(page, controller):
    write(controller, AT_REST)
    sockets, is_cut = [], False

    def relay(socket):
        if not is_cut:
            sockets.append(socket)
            socket.connect_to_server()

    page.route_web_socket("**/api/live*", relay)
    page.goto(controller.web)
    speed, note = page.get_by_label("speed", exact=True), page.locator(".plc-note")
    speed.fill("7")
    with stopped(controller):
        expect(note).to_have_text("Not written. The controller is in STOP")
        expect(speed).to_be_disabled()

    speed.fill("8")
    is_cut = True
    sockets[-1].close()
    expect(note).to_have_text("Not written. There is no connection to the controller")
    expect(speed).to_have_value("40")
    expect(speed).to_have_css("text-decoration-line", "line-through")
    expect(page.locator("[data-name=shown] .quality")).to_have_text("old")


def test_a_double_enter_leaves_the_refusal_to_be_read(page, speed):
    speed.evaluate(
        """async (field) => {
          const enter = () => field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
          field.focus();
          document.execCommand("insertText", false, "1,500");
          enter();
          await null;
          enter();
        }"""
    )
    expect(page.locator(".plc-note")).to_contain_text("two ways")


def test_the_panel_leaves_out_the_signals_of_alarms(page, controller, speed):
    assert read(controller, "overspeed.active") is False
    expect(page.locator("main [data-name^=overspeed]")).to_have_count(0)


def test_the_panel_draws_no_bar_for_a_bad_value(page, controller, speed):
    bar = page.locator("[data-name=shown] meter")
    expect(bar).to_be_visible()
    page.request.post(f"{controller.web}/api/write", data={"quality": {"speed": "bad"}})
    expect(bar).to_be_hidden()


def test_a_viewer_sees_values_and_can_change_none(run_plc, page, project, tmp_path):
    plc_command("user", "add", "anonymous", "--users", tmp_path / "users.json")
    page.goto(run_plc(project, "--users", tmp_path / "users.json", servers="web").web)
    expect(page.get_by_label("speed", exact=True)).to_have_value("0")
    expect(page.locator("main :is(input, button, select):enabled:visible")).to_have_count(0)


def test_the_arrow_keys_write_no_choice_that_they_pass(page, controller, speed):
    page.get_by_label("gear").press("ArrowDown")
    enter(page, "trim", "1")
    assert read(controller, "gear") == 0


def test_a_double_click_turns_a_switch_once(page, controller, speed):
    fingers, switch = Fingers(page), page.get_by_role("switch")
    place = fingers.middle_of(switch)
    fingers.twice(lambda: fingers.click_at(place), once=lambda: expect(switch).to_be_checked())
    enter(page, "trim", "1")
    assert read(controller, "lamp") is True


def test_a_button_that_moves_under_the_finger_is_held_but_one_that_stays_is_not(page, speed):
    page.evaluate(
        """() => {
          window.pressed = [];
          const list = document.createElement("div");
          for (const name of ["one", "two", "stays"]) {
            const button = list.appendChild(document.createElement("button"));
            button.style = "display: block; width: 200px; height: 80px";
            button.textContent = name;
            button.onclick = () => (pressed.push(name), name === "stays" || button.remove());
          }
          list.prepend(list.lastChild);
          document.querySelector("main").prepend(list);
        }"""
    )
    fingers = Fingers(page)
    fingers.double_click("stays")
    place = fingers.place_of("one")
    fingers.twice(lambda: fingers.click_at(place))
    assert page.evaluate("pressed") == ["stays", "stays", "one"]
    page.get_by_role("button", name="two").click()
    assert page.evaluate("pressed.at(-1)") == "two"
