"""The drawing board in Chromium, against a real `plc run --edit`."""

import difflib
from pathlib import Path

import pytest
from playwright.sync_api import expect
from plc.bundled.cards import parse_deck
from pymodbus.client import ModbusTcpClient

from plc.client.http_client import WebClient
from tests.editing.board.drawing_board import DrawingBoard
from tests.support import plc_command

BLACKJACK = Path(__file__).parents[3] / "projects/blackjack/project.yaml"

CONVEYOR = """\
format: 1

parameters:
  settle: {type: TIME, default: 50ms}

commands:
  panel: {select: [start, stop], modbus: holding 0, coils: 0}

inputs:
  guard_closed: {type: BOOL, modbus: coil 10}

blocks:
  guard: {type: TON, in: guard_closed, pt: settle}
  halt: {type: OR, in: [panel.stop, not guard.q]}
  motor: {type: RS, s: panel.start, r1: halt.out}
  starts: {type: CTU, cu: motor.q1}

outputs:
  running: {from: motor.q1, modbus: discrete 0, safe: false}
  starts: {from: starts.cv, modbus: input 0}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    path = tmp_path_factory.mktemp("conveyor") / "project.yaml"
    path.write_text("format: 1\n")
    return path


@pytest.fixture(scope="module")
def plc(module_plc, project):
    """Only the first test loads anything into it. The others keep to their drafts."""
    return module_plc(project.parent, "--edit", "--clock=manual", servers="modbus web")


@pytest.fixture(scope="module")
def open_board(browser, plc):
    expect.set_options(timeout=30_000)
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        yield DrawingBoard(context.new_page(), plc)


@pytest.fixture
def board(open_board):
    """Its draft is the conveyor, all in sight."""
    open_board.begin_with(CONVEYOR)
    open_board.surface.focus()
    open_board.keys("Escape", "Escape", "0")
    yield open_board
    assert not open_board.errors


def client_of(plc):
    return WebClient(plc.web, plc.token, timeout=60)


def changed_lines(before, after):
    return [line for line in difflib.ndiff(before.splitlines(), after.splitlines()) if line[0] in "+-"]


def test_the_conveyor_is_built_with_the_mouse_alone_and_runs_over_modbus(page, plc, project):
    page.add_init_script(
        "window.keys = 0; for (const name of ['keydown', 'input']) addEventListener(name, () => keys++, true)"
    )
    board = DrawingBoard(page, plc)
    expect(page.locator("#board-beginning")).to_contain_text("This project is empty")

    board.add("parameter")
    board.press("TIME", "Type")
    board.press("50ms", "Default")
    board.add("command")
    board.press("Use holding 0")
    board.press("Use coil 0")
    board.add("input")
    board.press("Use coil 2")
    board.side.get_by_role("button", name="Raise Modbus address").click(click_count=8)
    for name, at in (("TON", (250, 330)), ("OR", (390, 230)), ("RS", (520, 120)), ("CTU", (520, 400))):
        board.add(name, at)
    board.wire("input:input1/out:", "block:ton1/in:in")
    board.click("block:ton1/in:pt")
    board.press("parameter1", "Constant")
    board.wire("command:command1/out:stop", "block:or1/in:in1")
    board.wire("block:or1/in:in2", "block:ton1/out:q")
    board.press("Invert")
    board.wire("command:command1/out:start", "block:rs1/in:s")
    board.wire("block:or1/out:out", "block:rs1/in:r1")
    board.wire("block:rs1/out:q1", "block:ctu1/in:cu")
    board.click("block:rs1/out:q1")
    board.press("Make an output")
    board.press("Use discrete 0")
    board.press("false", "Safe value")
    board.click("block:ctu1/out:cv")
    board.press("Make an output")
    board.press("Use input 0")
    board.load()
    assert page.evaluate("keys") == 0

    with ModbusTcpClient(plc.modbus[0], port=plc.modbus[1], timeout=60) as modbus, client_of(plc) as clock:

        def after(coil, value, scans=1):
            assert not modbus.write_coil(coil, value).isError()
            clock.step(scans)
            return modbus.read_discrete_inputs(0).bits[0], modbus.read_input_registers(0).registers[0]

        assert after(0, True) == (False, 0)  # the guard is open
        after(10, True, scans=3)
        assert after(0, True, scans=4) == (False, 0)  # it has not settled
        assert after(0, True) == (True, 1)
        assert after(1, True) == (False, 1)
        assert after(0, True) == (True, 2)
        clock.mode("stop")
        assert not modbus.read_discrete_inputs(0).bits[0]
        clock.mode("run")
        assert after(10, False) == (False, 2)

    names = {"parameter1": "settle", "command1": "panel", "input1": "guard_closed", "ton1": "guard", "or1": "halt"}
    # An output is named after its block, which comes first in the list.
    for old, new in [*names.items(), ("rs1", "motor"), ("rs1", "running"), ("ctu1", "starts"), ("ctu1", "starts")]:
        board.keys("f", [old], "Enter", "r", [new], "Enter")
    board.load(moves_addresses=True)
    assert project.read_text() == CONVEYOR


def test_the_dealers_rule_changes_in_mid_round(page, run_plc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bundled = BLACKJACK.read_text()
    flags = "--edit", "--clock=manual", "--set=allow_stacking=true", "--record=run.jsonl"
    plc = run_plc("blackjack", *flags, servers="web")
    board = DrawingBoard(page, plc)
    page.get_by_role("button", name="Copy it now").click()
    expect(page.locator("#edit-notices")).to_contain_text("This is your copy")
    copy = tmp_path / "my-blackjack/project.yaml"
    before = copy.read_text()

    with client_of(plc) as table:
        # The player has 20 and the dealer 17. A dealer who chases the player draws the 4, and wins.
        table.write({"command.start": True, "stack": parse_deck("SK D9 HQ C8 H4"), "bet": 10})
        table.step(1)
        table.write({"command.deal": True})
        table.step(30)
        cards = table.read("player_cards", "dealer_cards", "can_stand")["values"]
        assert cards["can_stand"]

        board.keys("f", ["target"], "Enter")
        places = board.places()
        board.click("block:target/in:in1")
        board.field("constant").fill("17")
        board.field("constant").press("Enter")
        board.settle()
        assert board.places() == places
        board.load()
        table.step(1)
        assert table.read(*cards)["values"] == cards

        table.write({"command.stand": True})
        table.step(30)
        result = table.read("dealer_points", "player_chips")["values"]
        assert result == {"dealer_points": 17, "player_chips": 1010}

    assert changed_lines(before, copy.read_text()) == [
        "-   target: {type: SEL, g: chasing, in0: dealer_stands_on, in1: player_score.points}",
        "+   target: {type: SEL, g: chasing, in0: dealer_stands_on, in1: 17}",
    ]
    assert BLACKJACK.read_text() == bundled
    assert plc.stop() == 0
    replayed = plc_command("replay", tmp_path / "run.jsonl", "--csv", "-", "--watch", "player_chips")
    assert replayed.returncode == 0
    assert replayed.stdout.splitlines()[-1].endswith(",1010")


def test_a_wire_of_the_wrong_type_is_refused_and_a_backward_one_becomes_prev(board):
    page = board.page
    board.pull("block:guard/out:et", "block:motor/in:s")
    expect(board.tip).to_have_class("unfit")
    expect(board.tip).to_contain_text("TIME")
    expect(board.tip).to_contain_text("BOOL")
    expect(board.handle("block:motor/in:s")).to_contain_class("unfit")
    expect(board.handle("block:guard/in:pt")).to_contain_class("fit")
    page.mouse.up()
    expect(page.locator("#board-refusal")).to_contain_text("TIME")
    assert board.text() == CONVEYOR

    board.pull("block:halt/in:in3", "block:starts/out:q")
    expect(board.tip).to_contain_text("becomes prev")
    page.keyboard.press("Escape")
    expect(board.tip).to_be_hidden()
    page.mouse.up()
    assert board.text() == CONVEYOR

    expect(board.surface.locator(".feedback")).to_have_count(0)
    board.wire("block:starts/out:q", "block:halt/in:in3")
    assert "in: [panel.stop, not guard.q, prev starts.q]}" in board.text()
    expect(board.surface.locator(".feedback")).to_contain_text("prev")
    assert board.surface.locator(".value:not(:empty), .on").count() == 0  # a draft has no live values

    board.add("NOT")
    board.wire("input:guard_closed/out:", "block:not1/in:in")
    board.wire("block:not1/out:out", "block:starts/in:r")
    board.press("Run source first")
    assert "  not1: {type: NOT, in: guard_closed}\n  starts: {type: CTU, cu: motor.q1, r: not1.out}" in board.text()


def test_the_keyboard_alone_makes_every_kind_of_edit_without_waiting_for_answers(board):
    page = board.page
    board.keys(
        *("f", ["motor"], "Enter", "a", ["off-delay"], "Enter", "r", ["coast"], "Enter"),
        *("Enter", "Enter", ["motor"], "Enter", "n", "ArrowDown", "c", ["2s"], "Enter"),
        *("ArrowDown", "a", ["alarm"], "Enter", "r", ["stopped"], "Tab", ["It stands"], "Enter"),
    )
    assert changed_lines(CONVEYOR, board.text()) == [
        "+   coast: {type: TOF, in: not motor.q1, pt: 2s}",
        "+ ",
        "+ alarms:",
        "+   stopped: {when: coast.q, message: It stands}",
    ]
    expect(board.surface).to_be_focused()
    board.keys("Enter", "ArrowLeft")
    expect(board.voice).to_have_text("Output pin coast.q, BOOL, to stopped.when")
    expect(board.surface.locator("circle.cursor")).to_be_visible()

    built = board.text()
    board.keys("Escape", "Control+c")
    page.reload()
    expect(board.entry("TON")).to_be_attached()
    board.surface.focus()
    board.keys("Control+v", "[", "Enter", "Delete")
    assert "  coast2: {type: TOF, pt: 2s}\n  coast: " in board.text()
    board.keys("Escape", "p")
    expect(page.locator("#board-problems")).to_contain_text("'in'")
    board.keys("Escape", "Delete")
    assert board.text() == built
    board.keys("Control+z")
    assert "coast2" in board.text()

    # Redo, as a Russian layout sends it.
    board.surface.dispatch_event("keydown", {"key": "н", "code": "KeyY", "ctrlKey": True, "bubbles": True})
    assert board.text() == built
    board.keys("a", [">="], "Enter")
    assert "ge1: {type: GE}" in board.text()
    board.keys("?")
    expect(page.get_by_role("dialog")).to_contain_text("Invert this pin")
    board.keys("Escape")
    expect(board.surface).to_be_focused()


def test_a_macro_is_made_from_a_rubber_band_and_edited_inside(board):
    page = board.page
    halt, motor = board.bounds("block:halt"), board.bounds("block:motor")
    page.keyboard.down("Shift")
    page.mouse.move(halt["x"] + 20, halt["y"] - 25)
    page.mouse.down()
    page.mouse.move(motor["x"] + 20, motor["y"] + motor["height"] / 2, steps=2)
    page.mouse.up()
    page.keyboard.up("Shift")
    expect(board.side).to_contain_text("halt, motor")
    page.get_by_role("button", name="Make macro").click()
    board.keys("r", ["drive"], "Enter", "Control+d")
    page.mouse.dblclick(*board.point("block:drive"))
    expect(page.locator("#board-trail")).to_contain_text("2 instances, which all change with it")

    before = board.text()
    board.click("block:motor/in:r1")
    board.press("Invert")
    assert changed_lines(before, board.text())[1:] == ["+       motor: {type: RS, s: start, r1: not halt.out}"]
    board.surface.focus()
    board.keys("Escape", "Escape")
    board.field("name").fill("Drive")
    board.keys("Enter")
    expect(page.locator("#board-trail b")).to_have_text("Drive")
    page.go_back()
    expect(page.locator("#board-trail b")).to_have_text("Top")
    page.go_forward()
    page.locator("#board-trail").get_by_role("button", name="Top").click()
    assert "drive" in board.places()
    expect(board.surface).to_be_focused()

    board.begin_with('include: ["bundled:cards/hand.yaml"]\nblocks:\n  face: {type: Face, card: 1}\n')
    board.keys("f", ["face"], "Enter", "o", "Control+a", "Delete")
    expect(page.locator("#board-lock")).to_contain_text("Read-only")
    expect(page.locator("#board-refusal")).to_contain_text("Read-only")


def test_a_refused_edit_says_why_and_keeps_what_was_typed(board):
    page = board.page
    board.click("block:motor")
    board.keys("r", ["halt"], "Enter")
    expect(board.side.get_by_role("group", name="Name")).to_contain_text("is taken")
    expect(board.field("name")).to_be_focused()
    board.click("block:guard")
    board.click("block:motor")
    expect(board.field("name")).to_have_value("halt")

    page.context.set_offline(True)
    board.keys("r", ["drive"], "Enter")
    expect(board.field("name")).to_have_attribute("aria-invalid", "true")
    page.context.set_offline(False)
    assert board.text() == CONVEYOR
    board.keys("Enter")
    assert "drive: {type: RS" in board.text()
    expect(page.locator("#edit-said")).to_contain_text("motor starts afresh")
    page.locator("#edit-undo").click()
    expect(board.voice).to_have_text("Undone")
    assert page.locator("#edit-said").text_content() == ""

    # Only the whole compiler sees two tags at one address.
    board.click("input:guard_closed")
    board.field("modbus").fill("coil 1")
    board.keys("Enter")
    expect(page.locator("#board-problems")).to_contain_text("coil 1")


def test_a_box_is_moved_and_the_board_pans_when_a_wire_is_held_at_its_edge(board):
    page = board.page
    before = board.places()
    x, y = board.point("block:starts")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 150, steps=2)
    page.mouse.up()
    after = board.places()
    assert after.pop("starts")[1] - before.pop("starts")[1] == pytest.approx(150, abs=18)
    assert after == before
    expect(board.field("name")).to_have_value("starts")

    sheet = page.locator("#board-overlay > g")
    view = sheet.get_attribute("transform")
    page.mouse.move(*board.point("block:motor/out:q1"))
    page.mouse.down()
    page.mouse.move(*board.spot(3, 400), steps=2)
    expect(sheet).not_to_have_attribute("transform", view)
    page.mouse.up()
    assert board.text() == CONVEYOR
