"""The twenty-one dealer's best play, in exact fractions."""

from fractions import Fraction
from functools import cache

NARROW, WIDE = range(3, 8), range(1, 12)


@cache
def expected(cards, dealer, player):
    """What the dealer wins on average by taking one of `cards` and playing on as well as he can."""
    return sum(_after_a_card(dealer + card, player) for card in cards) / Fraction(len(cards))


def _after_a_card(dealer, player):
    if dealer > 21:
        return -1
    if dealer >= player:
        return int(dealer > player)
    return expected(best_cards(dealer, player), dealer, player)


def best_cards(dealer, player):
    return WIDE if expected(WIDE, dealer, player) > expected(NARROW, dealer, player) else NARROW
