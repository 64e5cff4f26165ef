"""The games and their scripts against a real `plc run`, with pymodbus and asyncua as clients."""

import os
import re
import shutil
import socket
import subprocess
import sys

import pytest
from asyncua import ua
from asyncua.sync import Client
from plc.bundled.cards import card_names, parse_deck, read_deck, stack_of
from pymodbus.client import ModbusTcpClient

from plc.model.sources import bundled
from tests.games.stackeddeck_model import Machine
from tests.support import wait_until

PROJECTS = bundled("projects")
BOTS = ("modbus_bot", "opcua_bot")


@pytest.fixture(scope="module")
def running(module_plc):
    started = {}

    def controller(project):
        flags = [] if project == "stackeddeck" else ["--set", "allow_stacking=true"]
        if project not in started:
            started[project] = module_plc(project, "--seed", 1, *flags, servers="modbus opcua")
        return started[project]

    return controller


@pytest.fixture
def modbus(running):
    clients = []

    def connect(project):
        host, port = running(project).modbus
        clients.append(ModbusTcpClient(host, port=port, timeout=30, retries=0))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()


def registers(client, address, count=1):
    return client.read_input_registers(address, count=count).registers


def await_phase(client, phase):
    wait_until(lambda: registers(client, 0) == [phase])


class OpcUa:
    def __init__(self, client):
        self.node = lambda name: client.get_node(f"ns=2;s={name}")

    def __getitem__(self, tag):
        return self.node(tag).read_value()

    def __setitem__(self, tag, value):
        self.node(tag).write_value(value, ua.VariantType.UInt16)

    def press(self, command, then):
        self.node(f"command.{command}").write_value(True)
        wait_until(lambda: self["phase"] == then)


@pytest.fixture
def opcua(running):
    clients = []

    def connect(project):
        clients.append(Client(running(project).opcua, timeout=30))
        clients[-1].connect()
        return OpcUa(clients[-1])

    yield connect
    for client in clients:
        client.disconnect()


def script(name, *arguments, typed="", folder=None):
    """Runs a bundled script, or a user's copy of it in `folder`."""
    source = PROJECTS / (name.replace(".", "/") + ".py")
    start = [shutil.copy(source, folder)] if folder else ["-m", f"plc.bundled.{name}"]
    command = [sys.executable, *start, *map(str, arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, cwd=folder, timeout=120)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def address(controller, name="modbus"):
    return ["--opcua", controller.opcua] if "opcua" in name else ["--modbus", controller.addresses["modbus"]]


@pytest.fixture
def blackjack(running, modbus):
    """Runs one of blackjack's scripts at a fresh table."""
    modbus("blackjack").write_registers(100, [0] * 44)
    modbus("blackjack").write_register(0, 2)

    def run(name, *arguments, **how):
        return script(f"blackjack.{name}", *address(running("blackjack"), name), *arguments, **how)

    return run


@pytest.mark.parametrize("bot", BOTS)
def test_a_copied_bot_plays_a_stacked_deck_to_the_end_of_the_game(blackjack, tmp_path, bot):
    done = blackjack(bot, "--stack", "SA (D8 D7)2 S2 S3 HK C9 CK", "--bet", 600, folder=tmp_path)
    hands = "player SA D7 (18), dealer D8 S2 S3 HK (23): player wins"
    assert done.stdout.splitlines() == [f"{hands}, 1600 chips", f"{hands}, 2000 chips", "game over"]
    again = blackjack(bot, "--stack", "S2 HK S3 H9 S4 S5 SK", "--rounds", 1)
    assert again.stdout == "player S2 S3 S4 S5 SK (24), dealer HK H9 (19): player loses, 990 chips\n"


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_plays_random_rounds_with_no_wrong_press(blackjack, modbus, bot):
    lines = blackjack(bot, "--rounds", 8).stdout.splitlines()
    assert all(int(re.search(r"\((\d+)\)", line)[1]) >= 17 for line in lines)
    chips = 1000 + sum(10 * ("wins" in line) - 10 * ("loses" in line) for line in lines)
    assert registers(modbus("blackjack"), 4, 5) == [chips, 2000 - chips, 0, 8, 0]


def test_a_round_begun_in_the_terminal_is_finished_by_the_opc_ua_bot(blackjack):
    done = blackjack("play", "--stack", "S2 HK S3 H9 S4 SA", typed="many\n0\n1001\n25\nH\nwhat\n")
    assert done.returncode == 0
    assert "player S2 S3 S4 (9), dealer HK ?? (10)\n" in done.stdout
    assert blackjack("opcua_bot", "--rounds", 1).stdout.startswith("player S2 S3 S4 SA (20), dealer HK H9 ")


@pytest.mark.parametrize("bot", BOTS)
def test_a_script_whose_output_is_closed_does_not_blame_the_controller(running, blackjack, bot):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", f"plc.bundled.blackjack.{bot}", "--rounds=1", *address(running("blackjack"), bot)]
    with open(writer, "wb") as output:
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, timeout=120)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_game_in_the_terminal(blackjack):
    done = blackjack("play", "--stack", "SK HK SQ H9 S5", typed="400\ns\n600\nstand\n")
    assert "player SK SQ (20), dealer HK H9 S5 (24): player wins, 1400 chips\n" in done.stdout
    assert "Bet 1 to 600" in done.stdout
    assert done.stdout.endswith("You have won the game.\n")


@pytest.mark.parametrize("name", BOTS)
def test_a_script_says_where_a_stack_is_wrong(blackjack, name):
    done = blackjack(name, "--stack", "SA 7H")
    assert done.returncode == 1
    assert "stack:1:4: '7H' is not a card" in done.stderr


@pytest.mark.parametrize(("name", "place"), [("modbus_bot", "--modbus="), ("opcua_bot", "--opcua=opc.tcp://")])
def test_a_script_says_when_no_controller_answers(name, place):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        where = f"127.0.0.1:{deaf.getsockname()[1]}"
        done = script(f"blackjack.{name}", place + where)
    assert done.returncode == 1
    assert where in done.stderr


SPLIT_EIGHTS = stack_of("S8 HK D8 H9 S3 SQ SK", size=64)


def test_thunderjack_over_modbus(modbus):
    client = modbus("thunderjack")
    client.write_register(0, 8)
    client.write_registers(100, SPLIT_EIGHTS)
    client.write_registers(0, [1, 10, 0, 0])
    for coil in (4, 3, 2):  # split, double, stand
        await_phase(client, 3)
        assert client.read_discrete_inputs(coil).bits[0]
        client.write_coil(coil, True)
    await_phase(client, 5)
    table = registers(client, 0, 118)
    assert (table[2:4], table[10:12], table[20:22]) == ([0, 510], [21, 18], [1, 2])
    assert (table[30:34], table[50:54]) == ([0, 20, 0, 10], [0, 40, 0, 0])
    assert card_names(table[70:]) == "HK H9 S8 S3 SK D8 SQ"


def test_thunderjack_over_opc_ua(opcua):
    table = opcua("thunderjack")
    table.press("reset", then=1)
    table["stack"], table["bets"] = SPLIT_EIGHTS, [0, 0, 10]
    for command, phase in (("deal", 3), ("split", 3), ("double", 3), ("stand", 5)):
        table.press(command, then=phase)
    assert (table["purse"], table["results"], table["payouts[4]"]) == (510, [0, 0, 0, 0, 1, 2], 40)


def test_twentyone_over_modbus(modbus):
    client = modbus("twentyone")
    client.write_register(0, 6)
    client.write_registers(100, stack_of("S5 S3 S4", size=44))
    for command, phase in ((1, 3), (2, 3), (4, 5), (5, 6)):  # deal, narrow, hold, quit
        client.write_register(0, command)
        await_phase(client, phase)
    assert registers(client, 0, 9) == [6, 2, 8, 9, 9, 0xFFFF, 5, 1, 0]


def test_twentyone_over_opc_ua(opcua):
    table = opcua("twentyone")
    table.press("reset", then=1)
    table["stack"] = stack_of("S10 SJ S7 S7", size=44)
    for command, phase in (("deal", 3), ("wide", 3), ("hold", 5), ("quit", 6)):
        table.press(command, then=phase)
    assert (table["dealer_cards"][:3], table["credits"], table["winnings"]) == ([7, 7, 0], 11, 1)


def test_stackeddeck_over_opc_ua(opcua):
    machine = opcua("stackeddeck")
    machine["stack"] = stack_of("(S7)5 HK D3", size=120)
    machine.press("load", then=1)
    machine.press("step", then=1)
    assert (machine["hand_type"], card_names(machine["deck"])) == (1, "HK D3")
    machine.press("run", then=3)
    assert (machine["hands"], card_names(machine["discard"])) == (2, "HK D3 S7 S7")


@pytest.mark.parametrize("path", sorted(PROJECTS.glob("stackeddeck/decks/*.deck")), ids=lambda path: path.stem)
def test_the_loader_prints_each_hand_of_an_example_over_modbus(running, path):
    model, expected = Machine(card_names(read_deck(path)).split()), []
    for number in range(1, 13):
        model.step()
        if model.halted:
            break
        hand = " ".join(card + "*" * times for card, times in zip(model.hand, model.executed, strict=True))
        expected.append(f"{number} {hand} {model.hand_type} deck {len(model.deck)}, discard {len(model.discard)}")
    expected.append("paused after 12 hands" if path.stem == "loop" else "halted: the Deck is empty")
    done = script("stackeddeck.load", path.stem, "--hands", 12, *address(running("stackeddeck")))
    assert [" ".join(line.split()) for line in done.stdout.splitlines()] == expected


def test_the_loader_sends_a_full_deck_and_refuses_a_longer_one(running, modbus, tmp_path):
    path, where = tmp_path / "long.deck", address(running("stackeddeck"))
    path.write_text("(S2 S3 S4 H5 H6 H7 D8)585 C9")
    assert script("stackeddeck.load", path, "--hands", 0, *where).returncode == 0
    path.write_text("SA\n(S2)4096")
    done = script("stackeddeck.load", path, *where)
    assert (done.returncode, done.stderr) == (1, f"{path}:2:1: the deck grows past 4096 cards here\n")
    client = modbus("stackeddeck")
    assert registers(client, 4) == [4096]
    assert registers(client, 100, 100) == parse_deck("(S2 S3 S4 H5 H6 H7 D8)15")[:100]
