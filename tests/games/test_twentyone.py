"""Twenty-one. In a stack an ace is 1 and a jack 11, and the first card is the pot."""

import random
from collections import Counter

import pytest

from plc import Controller
from tests.games.table import assert_shows, chi_square, padded, play, read, stack
from tests.games.twentyone_odds import NARROW, WIDE, best_cards
from tests.support.quick import trials

READY, DRAWING, PLAYERS_TURN, DEALERS_TURN, ROUND_OVER, GAME_OVER = range(1, 7)
WIN, LOSS, TIE = 1, 2, 3
KINDS = {NARROW: 1, WIDE: 2}
MOVES = ("deal", "narrow", "wide", "hold", "quit")
ALLOWED = {READY: {"deal", "quit"}, PLAYERS_TURN: {"narrow", "wide", "hold"}, ROUND_OVER: {"deal", "quit"}}
TABLE = ("pot", "player_cards", "dealer_cards", "player_kinds", "dealer_kinds", "player_total", "dealer_total")
PURSE = ("phase", "outcome", "credits", "winnings", "rounds")


def as_cards(values):
    return " ".join("S" + {1: "A", 11: "J"}.get(value, str(value)) for value in values)


@pytest.fixture
def played(game):
    def round_of(deck, moves):
        plc = game("twentyone", allow_stacking=True)
        stack(plc, deck)
        play(plc, "deal", *moves.split())
        return plc

    return round_of


def test_the_dealers_choice_is_the_exact_one_for_every_pair_of_totals(game):
    plc = game("twentyone")
    for player in range(1, 22):
        for dealer in range(1, player + 1):
            plc.force("player.total", player)
            plc.force("dealer.total", dealer)
            plc.step()
            assert plc["strategy.kind"] == KINDS[best_cards(dealer, player)], (dealer, player)


def ways_to_each_total(player):
    """For each total from which the dealer can have to draw: a pot, and cards that bring him there."""
    ways = {pot: [pot] for pot in WIDE if pot <= player}
    for total in range(1, player):
        for card in best_cards(total, player):
            if total in ways and total + card < player:
                ways.setdefault(total + card, [*ways[total], card])
    return ways


def test_he_plays_that_choice_in_every_position_that_a_round_can_reach(played):
    positions = 0
    for player in range(1, 22):
        for dealer, (pot, *drawn) in ways_to_each_total(player).items():
            own = [card for card in (min(player - pot, 11), player - pot - 11) if card > 0]
            plc = played(as_cards([pot, *own, *drawn]), "wide " * len(own) + "hold")
            assert (plc["player_total"], plc["dealer_cards"][: len(drawn)]) == (player, drawn)
            assert plc["dealer_kinds"][len(drawn)] == KINDS[best_cards(dealer, player)], (dealer, player)
            positions += 1
    assert positions == 221  # all 231 pairs but those level at 12 to 21, where he has stopped


def judge(plc):
    """Replays a finished round from the published cards, and gives its outcome."""
    table = read(plc, TABLE)
    player, dealer = table["pot"] + sum(table["player_cards"]), table["pot"]
    cards = [card for card in table["dealer_cards"] if card]
    for slot, card in enumerate(cards):
        assert player <= 21 and (slot == 0 or dealer < player)
        assert table["dealer_kinds"][slot] == KINDS[best_cards(dealer, player)]
        dealer += card
    assert (table["player_total"], table["dealer_total"]) == (player, dealer)
    assert player > 21 or (cards and dealer >= player)
    return LOSS if player > 21 else WIN if dealer > 21 else TIE if dealer == player else LOSS


def test_random_rounds_keep_the_rules_and_all_cards_are_uniform():
    plc, chance = Controller.load("twentyone", seed=21), random.Random(21)
    pots, drawn, credits, outcomes = Counter(), {1: Counter(), 2: Counter()}, 10, Counter()
    for _ in range(trials(8000)):
        play(plc, "deal")
        assert plc["credits"] == credits - 1
        while plc["phase"] == PLAYERS_TURN:
            play(plc, "hold" if plc["player_total"] > chance.randint(5, 21) else chance.choice(["narrow", "wide"]))
        outcome = judge(plc)
        credits += {WIN: 1, LOSS: -1, TIE: 0}[outcome]
        assert_shows(plc, outcome=outcome, credits=credits, winnings=credits - 10)
        assert plc["phase"] == (ROUND_OVER if credits else GAME_OVER)
        outcomes[outcome] += 1
        pots[plc["pot"]] += 1
        for side in ("player", "dealer"):
            for card, kind in zip(plc[f"{side}_cards"], plc[f"{side}_kinds"], strict=True):
                if card:
                    drawn[kind][card] += 1
        if not credits:
            play(plc, "reset")
            credits = 10
    assert set(outcomes) == {WIN, LOSS, TIE}
    assert chi_square(pots, WIDE) < 4
    assert chi_square(drawn[1], NARROW) < 4
    assert chi_square(drawn[2], WIDE) < 4


@pytest.mark.parametrize(
    ("deck", "moves", "player", "dealer", "outcome", "credits"),
    [
        pytest.param("SJ SJ", "wide", 22, 11, LOSS, 9, id="over 21 loses at once"),
        pytest.param("S5 S3", "hold", 5, 8, LOSS, 9, id="the dealer draws at least once"),
        pytest.param("S10 S5 S5", "narrow hold", 15, 15, TIE, 10, id="a tie returns the stake"),
        pytest.param("S10 SJ S7 S7", "wide hold", 21, 24, WIN, 11, id="the dealer busts"),
        pytest.param("SQ S9 SA S8 SK S3 S4", "narrow hold", 12, 13, LOSS, 9, id="unfit cards are skipped"),
    ],
)
def test_a_round_is_paid_once(played, deck, moves, player, dealer, outcome, credits):
    plc = played(deck, moves)
    plc.run_for("1s")
    assert_shows(plc, player_total=player, dealer_total=dealer, outcome=outcome, credits=credits)
    assert_shows(plc, phase=ROUND_OVER, winnings=credits - 10, rounds=1, refused=0)


def test_the_longest_hand_fits(played):
    plc = played("(SA)22", "wide " * 21)
    assert_shows(plc, player_cards=[1] * 21, player_kinds=[2] * 21, outcome=LOSS)


def test_quitting_shows_the_winnings(played):
    plc = played("S10 SJ S7 S7", "wide hold deal wide hold quit")
    assert_shows(plc, phase=GAME_OVER, credits=12, winnings=2)


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize(
    ("phase", "moves"),
    [(READY, ""), (PLAYERS_TURN, "deal"), (ROUND_OVER, "deal hold"), (GAME_OVER, "deal hold " * 10)],
    ids=["ready", "player's turn", "round over", "out of credits"],
)
def test_every_command_in_every_phase(game, phase, moves, move):
    plc = game("twentyone", allow_stacking=True)
    power_up = read(plc, TABLE + PURSE)
    stack(plc, "S5 S3")
    play(plc, *moves.split())
    before, applies = read(plc, TABLE + PURSE), move in ALLOWED.get(phase, ())
    assert (before["phase"], plc[f"can_{move}"]) == (phase, applies)
    play(plc, move)
    assert plc["refused"] == (not applies)
    assert (read(plc, TABLE + PURSE) != before) == applies
    play(plc, "reset")
    assert_shows(plc, **power_up, refused=0)


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize(("phase", "first"), [(DRAWING, "narrow"), (DEALERS_TURN, "hold")])
def test_no_command_applies_while_a_card_is_coming(played, phase, first, move):
    plc = played("S5 (SK)5 S3", "")
    plc.press(f"command.{first}")
    plc.press(f"command.{move}")
    assert_shows(plc, phase=phase, refused=1, player_cards=padded([], 21))
