"""The blackjack table over Modbus. `play.py` and `modbus_bot.py` both sit at it."""

import argparse
import time
from dataclasses import dataclass

from plc.bundled.cards import card_names, stack_of
from plc.bundled.cards.modbus import checked
from pymodbus.client import ModbusTcpClient

COMMAND, BET, STACK = 0, 1, 100  # holding registers
START, RESET, DEAL, HIT, STAND, CLEAR = range(1, 7)
NO_GAME, BETTING, DEALING, PLAYERS_TURN, DEALERS_TURN, ROUND_OVER, GAME_OVER = range(7)
OUTCOMES = ("", "player wins", "player loses", "tie")


@dataclass
class View:
    """The input registers, all from one scan."""

    phase: int
    outcome: int
    player_points: int
    dealer_points: int
    player_chips: int
    dealer_chips: int
    player_cards: list[int]
    dealer_cards: list[int]

    @property
    def highest_bet(self) -> int:
        return min(self.player_chips, self.dealer_chips)

    def __str__(self) -> str:
        player = f"player {card_names(self.player_cards)} ({self.player_points})"
        dealer = f"dealer {card_names(self.dealer_cards)} ({self.dealer_points})"
        result = f": {OUTCOMES[self.outcome]}, {self.player_chips} chips" if self.outcome else ""
        return f"{player}, {dealer}{result}"


class Table:
    def __init__(self, client: ModbusTcpClient) -> None:
        self.client = client

    def look(self) -> View:
        """Waits until the controller has finished dealing and drawing."""
        while True:
            registers = checked(self.client.read_input_registers(0, count=62)).registers
            if registers[0] not in (DEALING, DEALERS_TURN):
                return View(*registers[:6], player_cards=registers[10:32], dealer_cards=registers[40:62])
            time.sleep(0.01)

    def press(self, command: int) -> View:
        """The write is answered after the scan that took it, so the next read sees its effect."""
        checked(self.client.write_register(COMMAND, command))
        return self.look()

    def deal(self, bet: int) -> View:
        """The bet and the command go in one request, and so land in one scan."""
        checked(self.client.write_registers(COMMAND, [DEAL, bet]))
        return self.look()

    def sit_down(self, stack: str | None) -> View:
        """Joins the game where it stands, or starts one."""
        if stack is not None:
            checked(self.client.write_registers(STACK, stack_of(stack, size=44)))
        view = self.look()
        if view.phase == ROUND_OVER:
            return self.press(CLEAR)
        if view.phase == GAME_OVER:
            view = self.press(RESET)
        return self.press(START) if view.phase == NO_GAME else view


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--modbus", default="127.0.0.1:5020", metavar="HOST:PORT")
    parser.add_argument("--stack", help="cards such as 'SA (D8 D7)2'; needs plc run --set allow_stacking=true")
    return parser
