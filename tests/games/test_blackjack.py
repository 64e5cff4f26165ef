"""Blackjack with a stacked deck. The deal is player, dealer, player, dealer."""

import shutil

import pytest
from plc.bundled.cards import card_name, card_names, parse_deck

from plc import Controller, PlcError
from plc.frontend import loader
from plc.model.sources import bundled
from tests.games.blackjack_referee import (
    BETTING,
    COMMANDS,
    DEALERS_TURN,
    DEALING,
    GAME_OVER,
    LOSS,
    NO_GAME,
    PLAYERS_TURN,
    ROUND_OVER,
    TIE,
    WIN,
    Referee,
)
from tests.games.table import assert_shows, play, read, settle, stack, trace

POWER_UP = Referee(next_card=None).signals()
ELEVEN_CARD_21 = "SA SK HA HK DA CA S2 H2 D2 C2 S3 H3 D3"


@pytest.fixture
def dealt(game):
    def deal(deck, bet=10, **parameters):
        plc = game("blackjack", allow_stacking=True, **parameters)
        stack(plc, deck)
        plc["bet"] = bet
        play(plc, "start", "deal")
        return plc

    return deal


def hands(plc):
    return card_names(plc["player_cards"]), card_names(plc["dealer_cards"])


def test_the_tags_and_their_addresses():
    interface = loader.load("blackjack").program.interface
    registers = "phase outcome player_points dealer_points player_chips dealer_chips stake rounds refused"
    bits = "game_on can_deal can_hit can_stand can_clear player_bust dealer_bust game_won game_lost"
    assert {tag.name: (str(tag.modbus), tag.type.element.name, tag.type.count) for tag in interface.tags} == {
        "bet": ("holding 1", "UINT", None),
        "stack": ("holding 100", "UINT", 44),
        **{name: (f"input {address}", "UINT", None) for address, name in enumerate(registers.split())},
        "player_cards": ("input 10", "UINT", 22),
        "dealer_cards": ("input 40", "UINT", 22),
        **{name: (f"discrete {address}", "BOOL", None) for address, name in enumerate(bits.split())},
    }
    assert [(each.name, each.outputs, each.register, each.coils) for each in interface.selectors] == [
        ("command", COMMANDS, 0, 0)
    ]


def test_power_up(game):
    assert_shows(game("blackjack"), **POWER_UP, bet=0, stack=[0] * 44)


@pytest.mark.parametrize("values", [{"bet": 2001}, {"stack[3]": 53}, {"command": 7}])
def test_a_value_out_of_range_is_refused(game, values):
    with pytest.raises(PlcError):
        game("blackjack").write(values)


@pytest.mark.parametrize("parameter", [{"decks": 0}, {"decks": 9}, {"max_cards": 1}, {"max_cards": 23}])
def test_a_parameter_out_of_range_is_refused(game, parameter):
    with pytest.raises(PlcError, match="cannot be"):
        game("blackjack", **parameter)


def test_every_cards_points(dealt):
    for code, expected in enumerate([2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11] * 4, start=1):
        assert dealt(f"S5 {card_name(code)}", decks=8)["dealer_points"] == expected


def test_the_deal_is_four_pulses(game):
    plc = game("blackjack", allow_stacking=True)
    stack(plc, "S2 H3 D4 C5")
    play(plc, "start")
    plc.write({"bet": 10, "command.deal": True})
    seen = []
    while plc["phase"] == DEALING:
        seen.append(hands(plc))
        plc.step()
    assert list(dict.fromkeys(seen)) == [("S2", ""), ("S2", "H3"), ("S2 D4", "H3"), ("S2 D4", "H3 ??")]
    assert_shows(plc, phase=PLAYERS_TURN, stake=10, player_points=6, dealer_points=3)


@pytest.mark.parametrize(
    ("deck", "totals"),
    [
        ("SA S5 HA H5", [12]),
        ("SA S5 HA H5 DA", [12, 13]),
        ("SA S5 HA H5 DA CA", [12, 13, 14]),
        ("SA S5 HA H5 DA CA S7 SK", [12, 13, 14, 21, 21]),
        ("SA S5 SK H5 HA", [21, 12]),  # two aces drop for one card
        ("SA S5 S6 H5 S9 HA", [17, 16, 17]),
        (ELEVEN_CARD_21, [12, 13, 14, 16, 18, 20, 12, 15, 18, 21]),
    ],
)
def test_aces_drop_one_at_a_time_and_never_bust(dealt, deck, totals):
    plc = dealt(deck)
    seen = [plc["player_points"]]
    for _ in totals[1:]:
        plc.press("command.hit")
        while plc["phase"] == DEALING:
            assert not plc["player_bust"]
            plc.step()
        seen.append(plc["player_points"])
    assert seen == totals
    assert_shows(plc, phase=PLAYERS_TURN, player_bust=False)


def test_only_the_first_high_ace_drops_in_a_scan(dealt):
    plc = dealt("SA S5 SK H5 HA")
    plc.press("command.hit")
    totals = []
    for _ in range(4):
        totals.append(plc["player_points"])
        plc.step()
    assert totals == [32, 22, 12, 12]


def test_aces_outlast_the_delay_of_a_slow_cycle_without_a_bust(tmp_path):
    shutil.copytree(bundled("projects") / "blackjack", tmp_path, dirs_exist_ok=True)
    path = tmp_path / "project.yaml"
    path.write_text(path.read_text().replace("cycle: 10ms", "cycle: 1s"))
    plc = Controller.load(tmp_path, parameters={"allow_stacking": True})
    stack(plc, "SA S5 SK H5 HA")
    plc["bet"] = 1
    play(plc, "start", "deal", "hit")
    assert (plc.cycle, plc["phase"], plc["player_points"]) == (1000, PLAYERS_TURN, 12)


def test_an_ace_is_11_again_in_the_next_round(dealt):
    plc = dealt("SA SK HA HK")
    play(plc, "stand", "clear")
    stack(plc, "SA SK S9 HK")
    play(plc, "deal")
    assert plc["player_points"] == 20


def test_bust_comes_50_ms_after_the_card(dealt):
    plc = dealt("SK S5 HK H5 S2")
    plc.press("command.hit")
    assert_shows(plc, player_points=22, player_bust=False)
    assert plc.run_until(lambda: plc["player_bust"]) == 5
    assert plc["phase"] == ROUND_OVER


def test_the_eleven_card_21_wins(dealt):
    plc = dealt(ELEVEN_CARD_21 + " S5")
    play(plc, *["hit"] * 9, "stand")
    assert hands(plc) == ("SA HA DA CA S2 H2 D2 C2 S3 H3 D3", "SK HK S5")
    assert_shows(plc, player_points=21, outcome=WIN)


def test_22_slots_hold_the_longest_hand_of_eight_decks(dealt):
    plc = dealt("SA SK SA HK (SA)6 (HA)8 (DA)6", decks=8)
    play(plc, *["hit"] * 19)
    assert_shows(plc, player_points=21, can_hit=True)
    play(plc, "hit")
    assert 0 not in plc["player_cards"]
    assert_shows(plc, player_points=22, outcome=LOSS)


def test_a_full_hand_of_eight_must_stand(dealt):
    plc = dealt(ELEVEN_CARD_21, max_cards=8)
    play(plc, *["hit"] * 6)
    assert_shows(plc, phase=PLAYERS_TURN, can_hit=False, can_stand=True, refused=0)
    play(plc, "hit")
    assert_shows(plc, refused=1, player_cards=parse_deck("SA HA DA CA S2 H2 D2 C2") + [0] * 14)
    play(plc, "stand")
    assert_shows(plc, player_points=12, outcome=LOSS)


def test_a_dealer_with_eight_cards_stands_though_behind(dealt):
    plc = dealt("SK S2 HK H2 D2 C2 S3 SA HA DA CA", max_cards=8)
    play(plc, "stand")
    assert hands(plc) == ("SK HK", "S2 H2 D2 C2 S3 SA HA DA")
    assert_shows(plc, dealer_points=14, outcome=WIN)


@pytest.mark.parametrize(
    ("deck", "moves", "stands_on", "dealer", "outcome"),
    [
        pytest.param("SK HK S9 H8 S2", "stand", 0, "HK H8 S2", LOSS, id="draws at 18 against 19"),
        pytest.param("SK HK S9 H8 SA", "stand", 0, "HK H8 SA", TIE, id="draws to a tie"),
        pytest.param("SK HK S9 H8 S4", "stand", 0, "HK H8 S4", WIN, id="draws and busts"),
        pytest.param("SK HK S8 H8", "stand", 0, "HK H8", TIE, id="stands on a tie"),
        pytest.param("SA HA SK HK", "stand", 0, "HA HK", TIE, id="a tie at 21"),
        pytest.param("S2 H2 S3 H4", "stand", 0, "H2 H4", LOSS, id="stands on 6 against 5"),
        pytest.param("SA HK SK H9 S5", "stand", 0, "HK H9 S5", WIN, id="a two-card 21 pays the same"),
        pytest.param("SA HK SK H9 S2", "stand", 0, "HK H9 S2", TIE, id="a two-card 21 ties with three cards"),
        pytest.param("SK HA SQ DA SA CA DK H6", "stand", 0, "HA DA SA CA DK H6", TIE, id="the dealer's four aces"),
        pytest.param("SK H2 SQ H3 S2", "hit", 0, "H2 H3", LOSS, id="a bust ends the round"),
        pytest.param("SK H2 S5 H3 S6 SA", "hit hit", 0, "H2 H3", LOSS, id="a hit at 21"),
        pytest.param("SK HK S9 H8", "stand", 17, "HK H8", WIN, id="casino: stands behind"),
        pytest.param("SK HA S9 H6", "stand", 17, "HA H6", WIN, id="casino: stands on soft 17"),
        pytest.param("S2 HK S3 H6 SK", "stand", 17, "HK H6 SK", WIN, id="casino: draws at 16 though ahead"),
    ],
)
def test_a_round_is_paid_exactly_once(dealt, deck, moves, stands_on, dealer, outcome):
    plc = dealt(deck, bet=30, dealer_stands_on=stands_on)
    plc["bet"] = 500
    play(plc, *moves.split())
    won = {WIN: 30, LOSS: -30, TIE: 0}[outcome]
    assert hands(plc)[1] == dealer
    assert_shows(plc, phase=ROUND_OVER, outcome=outcome, player_chips=1000 + won, dealer_chips=1000 - won, rounds=1)
    finished = read(plc, POWER_UP)
    plc.run_for("10s")
    assert_shows(plc, **finished)
    play(plc, "clear")
    assert hands(plc) == ("", "")
    assert_shows(plc, phase=BETTING, stake=0, outcome=0, player_chips=1000 + won, rounds=1, bet=500)


@pytest.mark.parametrize(("deck", "chips"), [("SK HK SQ H9 S5", 2000), ("S9 HK SQ HQ", 0)], ids=["won", "lost"])
def test_both_ends_of_the_game(dealt, deck, chips):
    plc = dealt(deck, bet=1000)
    play(plc, "stand")
    assert_shows(plc, phase=GAME_OVER, player_chips=chips, dealer_chips=2000 - chips, can_clear=False)
    assert_shows(plc, game_won=chips > 0, game_lost=chips == 0, outcome=WIN if chips else LOSS)
    assert sorted(" ".join(hands(plc)).split()) == sorted(deck.split())


@pytest.mark.parametrize("deck", ["SK HK SQ H9 S5", "S9 HK SQ HQ"], ids=["ahead", "behind"])
@pytest.mark.parametrize(("bet", "fits"), [(0, False), (1, True), (600, True), (601, False)])
def test_the_bet_is_from_1_to_the_poorer_sides_chips(dealt, deck, bet, fits):
    plc = dealt(deck, bet=400)
    play(plc, "stand", "clear")
    plc["bet"] = bet
    assert plc["can_deal"] == fits
    play(plc, "deal")
    assert_shows(plc, phase=PLAYERS_TURN if fits else BETTING, refused=int(not fits), stake=bet * fits)


def in_phase(game, phase):
    plc = game("blackjack", allow_stacking=True)
    stack(plc, "SK H2 S5 H3 D2 C2 D3 C6")
    plc["bet"] = 1000 if phase == GAME_OVER else 10
    for command in ("start", "deal", "stand"):
        if plc["phase"] != phase:
            plc.press(f"command.{command}")
        plc.run_until(lambda: plc["phase"] == phase or plc["phase"] not in (DEALING, DEALERS_TURN))
    plc.step()
    assert plc["phase"] == phase
    return plc


NEXT_PHASE = {
    (NO_GAME, "start"): BETTING,
    (BETTING, "deal"): DEALING,
    (PLAYERS_TURN, "hit"): DEALING,
    (PLAYERS_TURN, "stand"): DEALERS_TURN,
    (ROUND_OVER, "clear"): BETTING,
}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("phase", range(7))
def test_every_command_in_every_phase(game, phase, command):
    plc = in_phase(game, phase)
    before, kept = plc.snapshot(), read(plc, ["bet", "stack"])
    plc.step()
    left_alone = trace(plc, POWER_UP, 30)
    plc.restore(before)
    plc.press(f"command.{command}")
    if command == "reset":
        assert trace(plc, POWER_UP, 30) == [{name: (value, "good") for name, value in POWER_UP.items()}] * 30
        assert_shows(plc, **kept)
    elif (phase, command) in NEXT_PHASE:
        assert_shows(plc, phase=NEXT_PHASE[phase, command], refused=0)
    else:
        assert trace(plc, POWER_UP, 30) == [scan | {"refused": (1, "good")} for scan in left_alone]


def test_a_reset_in_any_scan_of_a_round_leaves_nothing_behind(game):
    for scans in range(30):
        plc = game("blackjack", allow_stacking=True)
        stack(plc, "SA SA H2 HA HA H3 H3 DA DK C9")
        plc["bet"] = 10
        play(plc, "start")
        plc.press("command.deal")
        for _ in range(scans):
            plc.press("command.stand") if plc["can_stand"] else plc.step()
        for command in ("reset", "start", "deal"):
            plc.press(f"command.{command}")
        settle(plc)
        assert hands(plc) == ("SA HA", "H2 ??")
        assert_shows(plc, player_points=12, player_chips=1000, rounds=0, refused=0)


@pytest.mark.parametrize("up_card", ["DA", "DK", "D6"])
def test_no_published_signal_depends_on_the_hole_card(game, up_card):
    traces = []
    for hole in set(range(1, 53)) - set(parse_deck(f"S9 {up_card} S2 S3 SK")):
        plc = game("blackjack", allow_stacking=True)
        stack(plc, f"S9 {up_card} S2 {card_name(hole)} S3 SK")
        plc.write({"bet": 10, "command.start": True})
        seen = []
        for command, scans in (("deal", 20), ("hit", 10), ("hit", 4)):
            plc.press(f"command.{command}")
            seen += trace(plc, POWER_UP, scans)
        traces.append(seen)
        plc.step()
        assert_shows(plc, player_bust=True, dealer_cards=[*parse_deck(up_card), hole, *[0] * 20])
    assert all(seen == traces[0] for seen in traces)
    assert {quality for scan in traces[0] for _, quality in scan.values()} == {"good"}


def test_the_counters_wrap(dealt):
    plc = dealt("SK HK S8 H8")
    for name, pulse in (("rounds", "ends.q"), ("refused", "refused.refusal.out")):
        plc.force(pulse, True)
        plc.step(65535)
        plc.release(pulse)
        assert plc[name] == 65535
    play(plc, "start", "stand")
    assert_shows(plc, rounds=0, refused=0, phase=ROUND_OVER)


def test_each_round_takes_the_stack_from_its_top(dealt):
    plc = dealt("SA (D8 D7)2", decks=2)
    assert hands(plc) == ("SA D7", "D8 ??")
    play(plc, "stand", "clear", "deal", "stand")
    assert hands(plc) == ("SA D7", "D8 D8 D7")


def test_a_stacked_card_that_the_deck_no_longer_holds_is_skipped(dealt):
    plc = dealt("SA (D8 D7)2 SA C9 C9 C2")
    play(plc, "stand")
    assert hands(plc) == ("SA D7", "D8 C9 C2")
    assert hands(dealt("(SA)9 HK", decks=2))[0] == "SA HK"


def test_the_stack_ends_at_its_first_0_or_its_last_slot(game, dealt):
    unstacked = dealt("")
    first_at_random = unstacked["player_cards"][0]
    assert dealt("(SA)44")["dealer_cards"][0] == first_at_random
    plc = game("blackjack", allow_stacking=True)
    plc.write({"stack[0]": 26, "stack[2]": first_at_random % 52 + 1, "bet": 1})
    play(plc, "start", "deal")
    assert (plc["player_cards"][0], plc["dealer_cards"][0]) == (26, first_at_random)


def test_the_stack_has_no_effect_unless_allowed(game):
    seen = []
    for deck in ("", "SA HA DA CA"):
        plc = game("blackjack")
        stack(plc, deck)
        plc["bet"] = 10
        play(plc, "start", "deal")
        seen.append(hands(plc))
    assert seen[0] == seen[1]
