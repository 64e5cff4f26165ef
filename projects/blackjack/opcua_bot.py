"""A blackjack bot over OPC UA. It subscribes to the phase, never polls, and hits below 17."""

import argparse
import asyncio
import logging
import sys

from asyncua import Client, Node, ua
from plc.bundled.cards import card_names, stack_of
from plc.bundled.cards.scripts import leave_quietly

from plc import PlcError

NO_GAME, BETTING, DEALING, PLAYERS_TURN, DEALERS_TURN, ROUND_OVER, GAME_OVER = range(7)
OUTCOMES = ("", "player wins", "player loses", "tie")


class Table:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.phases: asyncio.Queue[int | None] = asyncio.Queue()

    def node(self, tag: str) -> Node:
        return self.client.get_node(f"ns=2;s={tag}")

    async def read(self, *tags: str) -> list:
        """One request, so all the values are from one scan."""
        return await self.client.read_values([self.node(tag) for tag in tags])

    async def write(self, tag: str, value: int | list[int]) -> None:
        await self.node(tag).write_value(value, ua.VariantType.UInt16)

    async def press(self, command: str) -> None:
        await self.node("command").call_method(self.node(f"command.{command}()"))

    async def watch_phase(self) -> None:
        """With a queue, every change arrives: even a hit's single scan in DEALING between two turns."""
        subscription = await self.client.create_subscription(10, self)
        await subscription.subscribe_data_change(self.node("phase"), queuesize=100, sampling_interval=0)

    def datachange_notification(self, node: Node, value: int, data: object) -> None:
        self.phases.put_nowait(value)

    def status_change_notification(self, status: ua.StatusChangeNotification) -> None:
        self.phases.put_nowait(None)

    async def next_phase(self) -> int:
        phase = await self.phases.get()
        if phase is None:
            raise ConnectionError("the connection was lost")
        return phase

    async def show(self) -> None:
        player, points, dealer, dealer_points, outcome, chips = await self.read(
            "player_cards", "player_points", "dealer_cards", "dealer_points", "outcome", "player_chips"
        )
        hands = f"player {card_names(player)} ({points}), dealer {card_names(dealer)} ({dealer_points})"
        print(f"{hands}: {OUTCOMES[outcome]}, {chips} chips")


async def play(table: Table, rounds: int, bet: int) -> None:
    (phase,) = await table.read("phase")
    if phase in (ROUND_OVER, GAME_OVER):
        await table.press("clear" if phase == ROUND_OVER else "reset")
    await table.watch_phase()
    while rounds > 0:
        phase = await table.next_phase()
        if phase == NO_GAME:
            await table.press("start")
        elif phase == BETTING:
            await table.write("bet", min(bet, *await table.read("player_chips", "dealer_chips")))
            await table.press("deal")
        elif phase == PLAYERS_TURN:
            (points,) = await table.read("player_points")
            await table.press("hit" if points < 17 else "stand")
        elif phase == ROUND_OVER:
            await table.show()
            await table.press("clear")
            rounds -= 1
        elif phase == GAME_OVER:
            await table.show()
            print("game over")
            return


async def connect_and_play(options: argparse.Namespace) -> None:
    if not options.opcua.startswith("opc.tcp://"):
        raise ValueError("write opc.tcp://HOST:PORT")
    async with Client(options.opcua) as client:
        table = Table(client)
        if options.stack is not None:
            await table.write("stack", stack_of(options.stack, size=44))
        await play(table, options.rounds, options.bet)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opcua", default="opc.tcp://127.0.0.1:4840", metavar="URL")
    parser.add_argument("--stack", help="cards such as 'SA (D8 D7)2'; needs plc run --set allow_stacking=true")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--bet", type=int, default=10)
    options = parser.parse_args()
    if options.bet < 1:
        parser.error("--bet must be at least 1")
    logging.getLogger("asyncua").setLevel(logging.CRITICAL)  # it logs a lost connection with a traceback
    try:
        asyncio.run(connect_and_play(options))
        sys.stdout.flush()
    except BrokenPipeError:
        leave_quietly()
    except (OSError, ValueError, ua.UaError, PlcError) as error:
        sys.exit(f"cannot play at {options.opcua}: {str(error) or 'no answer'}")
    except KeyboardInterrupt:
        print()


if __name__ == "__main__":
    main()
