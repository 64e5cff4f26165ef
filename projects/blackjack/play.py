"""Play blackjack in the terminal, over Modbus."""

from plc.bundled.blackjack.table import CLEAR, GAME_OVER, HIT, PLAYERS_TURN, STAND, Table, View, arguments
from plc.bundled.cards.modbus import connected


def ask(question: str) -> str:
    """Leaves the table on `q` or at the end of the input. The game waits in the controller."""
    try:
        answer = input(question).strip().lower()
    except EOFError:
        answer = "q"
    if answer in ("q", "quit"):
        raise SystemExit
    return answer


def ask_bet(view: View) -> int:
    while True:
        answer = ask(f"You have {view.player_chips} chips. Bet 1 to {view.highest_bet}, or [q]uit: ")
        if answer.isdecimal() and 1 <= int(answer) <= view.highest_bet:
            return int(answer)


def play_round(table: Table, view: View) -> View:
    if view.phase != PLAYERS_TURN:
        view = table.deal(ask_bet(view))
    while view.phase == PLAYERS_TURN:
        print(view)
        command = {"h": HIT, "hit": HIT, "s": STAND, "stand": STAND}.get(ask("[h]it, [s]tand or [q]uit: "))
        view = table.press(command) if command else table.look()
    print(view)
    return view


def main() -> None:
    options = arguments(__doc__).parse_args()
    with connected(options.modbus) as client:
        table = Table(client)
        view = table.sit_down(options.stack)
        while (view := play_round(table, view)).phase != GAME_OVER:
            view = table.press(CLEAR)
        print("You have won the game." if view.player_chips else "You have lost the game.")


if __name__ == "__main__":
    main()
