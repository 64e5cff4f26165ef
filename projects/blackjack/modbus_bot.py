"""A blackjack bot over Modbus. It hits below 17."""

from plc.bundled.blackjack.table import BETTING, CLEAR, GAME_OVER, HIT, PLAYERS_TURN, STAND, Table, arguments
from plc.bundled.cards.modbus import connected


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--bet", type=int, default=10)
    options = parser.parse_args()
    if options.bet < 1:
        parser.error("--bet must be at least 1")

    with connected(options.modbus) as client:
        table = Table(client)
        view = table.sit_down(options.stack)
        for _ in range(options.rounds):
            if view.phase == BETTING:
                view = table.deal(min(options.bet, view.highest_bet))
            while view.phase == PLAYERS_TURN:
                view = table.press(HIT if view.player_points < 17 else STAND)
            print(view)
            if view.phase == GAME_OVER:
                print("game over")
                break
            view = table.press(CLEAR)


if __name__ == "__main__":
    main()
