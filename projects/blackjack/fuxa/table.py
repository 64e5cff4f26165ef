"""The FUXA project: the same table twice, over Modbus and over OPC UA."""

from __future__ import annotations

import json
import subprocess
import sys
from importlib import resources

from plc.bundled.cards.codes import EMPTY, FACE_DOWN, NAMES, RANKS, SUITS

from plc import PlcError

from .canvas import Box, Canvas, Json, When, text

NAME = "blackjack"
SLOTS = 12  # the longest hand from one deck, and the card that busts it
GOLD, PAPER, SOFT, ROOM = "#ecca7c", "#fdfaf2", "#d5e2d4", "#171312"
RED, BLACK = "#c22a35", "#22202a"
PIPS = {"D": ("♦", RED), "S": ("♠", BLACK), "H": ("♥", RED), "C": ("♣", BLACK)}
CHIPS = {5: RED, 25: "#2b5ea7", 100: "#3c3948", 500: "#6d3a9c"}
PHASES = ("No game", "Betting", "Dealing", "Players turn", "Dealers turn", "Round over", "Game over")
OUTCOMES = {0: ("", GOLD), 1: ("You win", GOLD), 2: ("You lose", "#ff9d94"), 3: ("A tie", PAPER)}
MODES = {0: ("Controller in STOP", "#ffc53d"), 1: ("", SOFT), 2: ("Controller in FAULT", "#ff9d94")}
VIEW_NAMES = {"ModbusTCP": "Modbus", "OPCUA": "OPC UA"}


def build_project(modbus: tuple[str, int] | None, opcua: str | None) -> Json:
    devices = _devices(modbus, opcua)
    views = [_view(device["id"], VIEW_NAMES[device["type"]]) for device in devices]
    links = [{"text": view["name"], "view": view["id"], "icon": "casino", "link": ""} for view in views]
    navigation = {"mode": "fix", "type": "block", "bkcolor": ROOM, "fgcolor": GOLD, "items": links}
    header = {"bkcolor": ROOM, "fgcolor": GOLD, "items": []}
    layout = {"start": views[0]["id"], "navigation": navigation, "header": header}
    layout |= {"showdev": True, "inputdialog": "false", "show_connection_error": True}
    return {
        "version": "1.01",
        "name": NAME,
        "server": {"id": "0", "name": "FUXA Server", "type": "FuxaServer", "property": {}},
        "devices": {device["id"]: device for device in devices},
        "hmi": {"views": views, "layout": layout},
    }


def _devices(modbus: tuple[str, int] | None, opcua: str | None) -> list[Json]:
    """FUXA's connections and their tags, from `plc tags`."""
    project = resources.files("plc.bundled.blackjack") / "project.yaml"
    command = [sys.executable, "-X", "utf8", "-m", "plc", "tags", str(project), "--format=fuxa"]
    command.append(f"--modbus={modbus[0]}:{modbus[1]}" if modbus else "--modbus=off")
    if not opcua:
        command.append("--opcua=off")
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise PlcError(done.stderr.strip().removeprefix("error: "))
    devices: list[Json] = json.loads(done.stdout)
    for device in devices:
        if device["type"] == "OPCUA":
            device["property"]["address"] = opcua  # `plc tags` takes only HOST:PORT, and a URL may have a path
    return devices


def _view(device: str, protocol: str) -> Json:
    canvas = Canvas(device, 1040, 660, ROOM)
    canvas.draw(f'<rect {Box(18, 14, 1004, 500)} rx="46" fill="#136741" stroke="#4a2b1b" stroke-width="16"/>')
    canvas.draw(f'<rect {Box(27, 23, 986, 482)} rx="38" fill="none" stroke="#b48d45" stroke-width="2"/>')
    _side(canvas, "dealer", "DEALER", 48)
    _side(canvas, "player", "YOU", 338)
    _middle(canvas)
    _controls(canvas)
    canvas.draw(text(f"Over {protocol}, at scan", 480, 640, 15, SOFT))
    canvas.value("$system.scans", 600, 640, 15, SOFT)  # it stands still when the link is lost
    canvas.caption("$system.mode", Box(30, 620, 240, 30), 16, MODES)
    return canvas.view(protocol)


def _side(canvas: Canvas, side: str, title: str, top: int) -> None:
    canvas.draw(text(title, 105, top + 16, 15, SOFT))
    canvas.draw(f'<rect {Box(70, top + 28, 70, 44)} rx="22" fill="#07281a"/>')
    canvas.draw(f'<rect {Box(70, top + 28, 70, 44)} rx="22" fill="{RED}"/>', When(f"{side}_bust"))
    canvas.value(f"{side}_points", 105, top + 60, 28, PAPER)
    canvas.draw(text("CHIPS", 105, top + 104, 13, SOFT))
    canvas.value(f"{side}_chips", 105, top + 134, 28, GOLD)
    canvas.draw(f'<rect {Box(191, top + 1, 98, 138)} rx="8" fill="none" stroke="#3d8563" stroke-width="2"/>')
    for slot in range(SLOTS):
        _card(canvas, f"{side}_cards[{slot}]", 190 + 64 * slot, top)


def _card(canvas: Canvas, tag: str, x: int, y: int) -> None:
    canvas.draw(f'<rect {Box(x, y, 100, 140)} rx="8" fill="{PAPER}" stroke="#8d867b"/>', When(tag))
    for number, suit in enumerate(SUITS):
        sign, colour = PIPS[suit]
        canvas.draw(
            text(sign, x + 33, y + 104, 66, colour), When(tag, number * len(RANKS) + 1, (number + 1) * len(RANKS))
        )
    faces = {code: (name[1:] + PIPS[name[0]][0], PIPS[name[0]][1]) for code, name in NAMES.items()}
    canvas.caption(tag, Box(x + 2, y + 6, 62, 34), 24, {EMPTY: ("", BLACK), **faces, FACE_DOWN: ("", BLACK)})
    back = f'<rect {Box(x + 6, y + 6, 88, 128)} rx="4" fill="#8c1c2b"/>'
    crest = f'<path d="M{x + 50} {y + 30}l28 40l-28 40l-28-40z" fill="#691220" stroke="{GOLD}" stroke-width="2"/>'
    canvas.draw(back + crest, When(tag, FACE_DOWN, FACE_DOWN))


def _middle(canvas: Canvas) -> None:
    phases = {number: (label, SOFT) for number, label in enumerate(PHASES)}
    canvas.draw(f'<rect {Box(350, 216, 340, 94)} rx="14" fill="#07281a" stroke="{GOLD}" stroke-width="2"/>')
    canvas.draw(text("BLACKJACK", 520, 262, 32, GOLD), When("outcome", 0, 0))
    canvas.caption("outcome", Box(360, 220, 320, 52), 34, OUTCOMES)
    canvas.caption("phase", Box(360, 268, 320, 32), 17, phases)
    for tag, title, x in [("rounds", "ROUNDS", 240), ("stake", "STAKE", 800)]:
        canvas.draw(f'<circle cx="{x}" cy="263" r="46" fill="none" stroke="#b48d45" stroke-width="2"/>')
        canvas.draw(text(title, x, 252, 13, SOFT))
        canvas.value(tag, x, 284, 26, PAPER)


def _controls(canvas: Canvas) -> None:
    for place, (value, colour) in enumerate(CHIPS.items()):
        canvas.button(f"+{value}", Box(20 + 66 * place, 540, 60, 60), colour, "bet", value, add=True)
    canvas.field("bet", Box(290, 548, 84, 44))
    canvas.button("Clear", Box(382, 548, 66, 44), "#453e3a", "bet", 0)
    moves = [
        ("Start", "start", "#e9bd5c", When("game_on", 0, 0)),
        ("Deal", "deal", "#e9bd5c", When("can_deal")),
        ("Hit", "hit", "#63cf8e", When("can_hit")),
        ("Stand", "stand", "#f08a7c", When("can_stand")),
        ("Next round", "clear", "#e9bd5c", When("can_clear")),
    ]
    for place, (label, command, colour, lit) in enumerate(moves):
        canvas.button(label, Box(476 + 110 * place, 544, 104, 52), colour, f"command.{command}", 1, lit=lit)
    canvas.button("Reset", Box(916, 616, 104, 36), "#453e3a", "command.reset", 1)
