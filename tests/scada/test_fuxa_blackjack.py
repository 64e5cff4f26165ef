"""What docker-compose.yml starts, without containers: the controller, FUXA, and the step that loads the project."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from plc.bundled.cards import parse_deck

from tests.scada.compose import CONTROLLER_IMAGE, FUXA_IMAGE, image_command, relocated, service_command, services
from tests.scada.fuxa import Device, run_loader
from tests.screens.player import read, write
from tests.support.forked import QuickController

CARDS = parse_deck("SA HK D5 C6 H4 DJ")  # one hit makes 20, and the dealer busts


@pytest.fixture(scope="module")
def compose():
    return services()


@pytest.fixture(scope="module")
def controller(compose):
    places = {f"0.0.0.0:{port}": "127.0.0.1:0" for port in (5020, 4840, 8080)}
    program, *arguments = relocated(service_command(compose["controller"]), places)
    assert program == "plc"
    with QuickController([*arguments, "--set", "allow_stacking=true"]) as started:
        yield started
    assert "Traceback" not in started.log()


@pytest.fixture(scope="module")
def load_step(compose, controller, fuxa):
    """Has been run once. Gives its arguments."""
    places = {
        "http://fuxa:1881": fuxa.url,
        "controller:5020": controller.addresses["modbus"],
        "opc.tcp://controller:4840": controller.opcua,
    }
    command = relocated(service_command(compose["load"]), places)
    assert command[:3] == ["python", "-m", "plc.bundled.blackjack.fuxa"]
    done = run_loader(*command[3:])
    assert (done.returncode, done.stdout.split()[0]) == (0, "loaded"), done.stderr
    return command[3:]


@pytest.fixture
def table(controller, load_step):
    write(controller, {"bet": 0, "stack": [0] * 44, "command.reset": True})
    return controller


@pytest.mark.parametrize("protocol", ["modbus", "opcua"])
def test_fuxa_plays_a_round(fuxa, table, protocol):
    device = Device(fuxa, f"blackjack-{protocol}")
    device.expect({"phase": 0, "bet": 0, "player_chips": 1000, "$system.mode": 1})
    for slot, card in enumerate(CARDS):
        device.write(f"stack[{slot}]", card)
    device.write("command.start", 1)
    device.write("bet", 30)
    device.expect({"can_deal": True, "bet": 30, "stack[5]": CARDS[5]})
    device.write("command", 3)  # deal, by its number
    device.expect({"phase": 3, "player_points": 16, "dealer_cards[0]": CARDS[1], "dealer_cards[1]": 54})
    device.write("command.hit", 1)
    device.expect({"player_points": 20, "can_stand": True})
    device.write("command.stand", 1)
    device.expect({"outcome": 1, "dealer_points": 26, "player_chips": 1030, "dealer_chips": 970, "refused": 0})
    assert "load error" not in fuxa.log.read_text()


@pytest.mark.parametrize(("protocol", "view"), [("modbus", "Modbus"), ("opcua", "OPC UA")])
def test_its_view_is_playable(page, fuxa, table, protocol, view):
    def click(name, colour=None):
        button = page.get_by_role("button", name=name, exact=True)
        if colour:
            expect(button).to_have_css("background-color", colour)
        button.click()

    def caption(tag):
        return page.locator(f'[data-name="{tag}"] option:checked')

    gold, green, red = "rgb(233, 189, 92)", "rgb(99, 207, 142)", "rgb(240, 138, 124)"
    write(table, {"stack": CARDS + [0] * (44 - len(CARDS))})
    Device(fuxa, f"blackjack-{protocol}").expect({"phase": 0, "bet": 0})
    page.goto(fuxa.url)
    page.get_by_role("button", name=view).click()
    expect(page.get_by_text(f"Over {view}")).to_be_visible()

    click("Start", gold)
    field = page.locator("svg input")
    field.fill("100")
    field.press("Enter")
    Device(fuxa, f"blackjack-{protocol}").expect({"bet": 100})
    click("+25")
    expect(field).to_have_value("125")
    click("Deal", gold)
    expect(caption("player_cards[0]")).to_have_text("A♠")
    expect(caption("dealer_cards[1]")).to_have_text("")
    click("Hit", green)
    expect(caption("player_cards[2]")).to_have_text("4♥")
    click("Stand", red)
    expect(caption("outcome")).to_have_text("You win")
    expect(caption("dealer_cards[1]")).to_have_text("6♣")
    expect(page.get_by_text("1125", exact=True).first).to_be_visible()
    click("Next round", gold)
    expect(caption("phase")).to_have_text("Betting")
    assert (read(table, "player_chips"), read(table, "refused")) == (1125, 0)


def test_the_health_checks(controller, fuxa):
    def check(image, old, new):
        program, *arguments = relocated(image_command(image, "HEALTHCHECK"), {old: new})
        return subprocess.run([sys.executable if program == "python" else program, *arguments], capture_output=True)

    assert check(CONTROLLER_IMAGE, "http://127.0.0.1:8080", controller.web).returncode == 0
    assert check(CONTROLLER_IMAGE, "http://127.0.0.1:8080", f"{controller.web}/missing").returncode == 1
    assert check(FUXA_IMAGE, "http://127.0.0.1:1881", fuxa.url).returncode == 0
    assert check(FUXA_IMAGE, "http://127.0.0.1:1881", controller.web).returncode == 1


def test_loading_again_loses_no_work(fuxa, load_step, tmp_path):
    def views():
        return [view["name"] for view in fuxa.call("/api/project")["hmi"]["views"]]

    assert run_loader("-o", tmp_path / "project.json", *load_step[2:]).returncode == 0
    edited = json.loads((tmp_path / "project.json").read_text(encoding="utf-8"))
    edited["hmi"]["views"][0]["name"] = "Mine"
    fuxa.call("/api/project", edited)
    assert run_loader(*load_step).returncode == 0
    assert "Mine" in views()

    fuxa.call("/api/project", {**edited, "name": "boiler house"})
    refused = run_loader(*load_step)
    assert (refused.returncode, "--replace" in refused.stderr) == (1, True)
    assert "Mine" in views()

    assert run_loader(*load_step, "--replace").returncode == 0
    assert sorted(views()) == ["Modbus", "OPC UA"]


def test_the_loader_explains_a_wrong_address(controller):
    for url, status, reason in [
        ("fuxa", 2, "takes a URL"),
        (controller.web, 1, "does not answer like FUXA"),
        (f"{controller.web}/missing", 1, "404"),
    ]:
        done = run_loader("--load", url, "--wait", 0)
        assert (done.returncode, reason in done.stderr) == (status, True), done.stderr
