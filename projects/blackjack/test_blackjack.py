"""Runs unchanged in process, and with --plc-target=modbus or --plc-target=opcua."""

import pytest
from plc.bundled.cards import FACE_DOWN, parse_deck

from plc import PlcError

pytestmark = pytest.mark.plc("blackjack", parameters={"allow_stacking": True})

WIN, LOSS, TIE = 1, 2, 3


def deal(plc, cards, bet=10):
    """The cards go to the player, the dealer, the player and the dealer, and then to whoever draws."""
    plc.press("command.reset")
    plc.press("command.start")
    plc["stack"] = parse_deck(cards)
    plc.write({"bet": bet, "command.deal": True})
    plc.run_until(lambda: plc["can_stand"])


@pytest.mark.parametrize(
    ("cards", "outcome", "chips"),
    [("SK D9 HQ C7 H8", WIN, 1010), ("SK D10 H8 C9", LOSS, 990), ("SA D8 D7 C10", TIE, 1000)],
)
def test_the_stake_goes_to_the_winner(plc, cards, outcome, chips):
    deal(plc, cards)
    assert plc["dealer_cards.1"] == FACE_DOWN
    plc.press("command.stand")
    plc.run_until(lambda: plc["can_clear"])
    assert (plc["outcome"], plc["player_chips"], plc["dealer_chips"]) == (outcome, chips, 2000 - chips)


def test_an_ace_drops_to_save_the_hand(plc):
    deal(plc, "SA D9 H5 C7 HK")
    assert plc["player_points"] == 16
    plc.press("command.hit")
    plc.run_for("200ms")
    assert (plc["player_points"], plc["player_bust"]) == (16, False)
    assert plc["player_cards"][:4] == [*parse_deck("SA H5 HK"), 0]


def test_what_does_not_apply_is_refused(plc):
    plc.press("command.reset")
    plc.press("command.hit")
    plc.press("command.hit")
    assert (plc["refused"], plc["phase"]) == (2, 0)
    with pytest.raises(PlcError, match="'bet' takes 0 to 2000"):
        plc["bet"] = 2001
