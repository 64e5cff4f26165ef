"""Loads a deck into the StackedDeck machine over Modbus, steps through it and prints each hand."""

import argparse
from pathlib import Path

from plc.bundled.cards import card_name, read_deck
from plc.bundled.cards.modbus import checked, connected
from pymodbus.client import ModbusTcpClient

from plc import PlcError

EXAMPLES = {path.stem: path for path in sorted(Path(__file__).with_name("decks").glob("*.deck"))}
COMMAND, STACK, STACK_SIZE = 0, 100, 120  # holding registers
OVERFLOW = 5  # a discrete input
LOAD, APPEND, STEP, RUN, PAUSE = range(1, 6)
HALTED = 3
HAND_TYPES = (
    *("", "five of a kind", "flush", "full house", "straight"),
    *("four of a kind", "two pair", "three of a kind", "pair", "high card"),
)


def load(client: ModbusTcpClient, deck: list[int]) -> None:
    """The first batch replaces the machine's cards, and each later one goes under it."""
    for start in range(0, len(deck) or 1, STACK_SIZE):
        batch = deck[start : start + STACK_SIZE]
        checked(client.write_registers(STACK, batch + [0] * (STACK_SIZE - len(batch))))
        checked(client.write_register(COMMAND, APPEND if start else LOAD))


def marked(card: int, times: int) -> str:
    """A star for each time that the card executed."""
    return card_name(card) + "*" * times


def step_through(client: ModbusTcpClient, most_hands: int) -> None:
    for number in range(1, most_hands + 1):
        checked(client.write_register(COMMAND, STEP))
        registers = checked(client.read_input_registers(0, count=20)).registers
        phase, hand_type, _, _, deck_size, discard_size = registers[:6]
        if phase == HALTED:
            overflow = checked(client.read_discrete_inputs(OVERFLOW)).bits[0]
            print("halted: a pile overflowed" if overflow else "halted: the Deck is empty")
            return
        hand = " ".join(
            marked(card, times) for card, times in zip(registers[10:15], registers[15:], strict=True) if card
        )
        print(f"{number:4}  {hand:24}  {HAND_TYPES[hand_type]:15}  deck {deck_size}, discard {discard_size}")
    print(f"paused after {most_hands} hands")


def find(deck: str) -> Path:
    if Path(deck).exists():
        return Path(deck)
    if deck not in EXAMPLES:
        raise PlcError(f"there is no file or example named '{deck}'. The examples are: {', '.join(EXAMPLES)}")
    return EXAMPLES[deck]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck", help=f"a deck file, or an example: {', '.join(EXAMPLES)}")
    parser.add_argument("--modbus", default="127.0.0.1:5020", metavar="HOST:PORT")
    parser.add_argument("--hands", type=int, default=1000, help="pause after this many; 0 only loads (default: 1000)")
    options = parser.parse_args()
    with connected(options.modbus) as client:
        load(client, read_deck(find(options.deck)))
        step_through(client, options.hands)


if __name__ == "__main__":
    main()
