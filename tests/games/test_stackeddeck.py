import random
from itertools import combinations_with_replacement, cycle, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plc.bundled.cards import card_name, card_names, parse_deck, read_deck

from plc.model.sources import bundled
from tests.games.stackeddeck_model import CAPACITY, RANKS, Machine, classify
from tests.games.table import assert_shows, padded, read
from tests.support.quick import trials
from tests.support.strategies import long_lists, one_in

NOTHING_LOADED, PAUSED, RUNNING, HALTED = range(4)
TYPES = [None, "five of a kind", "flush", "full house", "straight", "four of a kind", "two pair", "three of a kind"]
TYPES += ["pair", "high card"]
DECKS = bundled("projects") / "stackeddeck" / "decks"
FILLER = "S2 D4 C6 H8 S9"


def send(plc, text, first="load"):
    cards = parse_deck(text)
    for start in range(0, len(cards) or 1, 120):
        plc.write({"stack": padded(cards[start : start + 120], 120), "command": "append" if start else first})


def step(plc, hands=1):
    for _ in range(hands):
        plc.press("command.step")


def run_to_the_end(plc):
    plc.press("command.run")
    plc.run_until(lambda: plc["phase"] == HALTED, timeout="60s")


def pile(plc, name):
    return card_names(plc[name])


@pytest.fixture
def loaded(game):
    def load(text):
        plc = game("stackeddeck")
        send(plc, text)
        return plc

    return load


@pytest.mark.parametrize(
    ("hand", "kind", "executed"),
    [
        ("S7 S7 S7 S7 S7", "five of a kind", "11111"),
        ("H2 H5 H9 HJ HQ", "flush", "11111"),
        ("H2 H2 H2 H5 H5", "flush", "11111"),
        ("H2 H3 H4 H5 H6", "flush", "11111"),
        ("S3 H8 C3 D3 S8", "full house", "11111"),
        ("S5 D2 SA H4 C3", "straight", "11111"),
        ("S10 DJ CQ SK HA", "straight", "11111"),
        ("SQ SK HA D2 C3", "high card", "00100"),
        ("S9 D9 S2 C9 H9", "four of a kind", "11011"),
        ("S4 C6 SJ D4 H6", "two pair", "11011"),
        ("SQ H3 DQ S5 CQ", "three of a kind", "10101"),
        ("C2 S10 SA D10 S8", "pair", "01010"),
        ("S2 D5 SQ C8 HJ", "high card", "00100"),
        ("H2 H3 H4 H5", "high card", "00010"),
        ("S9 S9 S9 S9", "four of a kind", "11110"),
        ("S9 S2 H9 H2", "two pair", "11110"),
        ("S2", "high card", "10000"),
    ],
)
def test_each_hand_type(loaded, hand, kind, executed):
    plc = loaded(hand)
    step(plc)
    times = [int(digit) for digit in executed]
    assert_shows(plc, hand_type=TYPES.index(kind), executed=times, in_type=[bool(each) for each in times])
    assert pile(plc, "hand") == hand


def test_every_set_of_five_ranks(game):
    plc, chance = game("stackeddeck"), random.Random(1)
    hands = [
        [chance.choice("SH") + rank for rank in chance.sample(ranks, 5)]
        for ranks in combinations_with_replacement(RANKS, 5)
    ]
    for start in range(0, len(hands), 24):
        send(plc, " ".join(card for hand in hands[start : start + 24] for card in hand))
        for hand in hands[start : start + 24]:
            step(plc)
            assert (TYPES[plc["hand_type"]], plc["in_type"]) == classify(hand), hand


@pytest.mark.parametrize(
    ("hand", "executed", "deck", "discard"),
    [
        pytest.param("SA D2 C4 H6 S8", "10000", "", f"SA D2 C4 H6 S8 {FILLER}", id="SA"),
        pytest.param("SK D2 C4 H6 S8", "10000", "", FILLER, id="SK"),
        pytest.param("SK D2 C2", "01100", "", f"SK D2 C2 {FILLER}", id="SK outside the type"),
        pytest.param("DK D2", "10000", "", "DK D2", id="DK"),
        pytest.param("CK D3", "10000", "S2 D4 C6", "CK D3 H8 S9", id="CK"),
        pytest.param("CK DQ", "10000", FILLER, "CK DQ", id="CK from a short pile"),
        pytest.param("CK SA", "01000", "", f"CK SA {FILLER}", id="an ace outranks CK"),
        pytest.param("HK D3", "10000", "", "HK D3 H8 S9", id="HK"),
        pytest.param("HK", "10000", "", "HK", id="HK alone is to its own right"),
        pytest.param("HK HA H2 H3 H5", "11111", "", "HK HA H2 H3 H5 D4 C6 H8 S9", id="an ace is worth 1"),
        pytest.param("D2 S7 CK", "00100", "S2 D4", "D2 S7 CK C6 H8 S9", id="the right wraps round"),
        pytest.param("DA DK D2 D4 D6", "10111", "", f"DA DK D2 D4 D6 {FILLER}", id="DA"),
        pytest.param("DA CA DK", "11100", "", "DA CA DK", id="DA spares an ace"),
        pytest.param("DA DK DK", "01100", "", "DA DK DK", id="DA outside the type marks nothing"),
        pytest.param("DK D2 D4 D6 DA", "11111", "", "DK D2 D4 D6 DA", id="DA's mark wraps too late"),
        pytest.param("CA CK C2 C4 C6", "12111", "C6 H8 S2 D4", "CA CK C2 C4 C6 S9", id="CA"),
        pytest.param("CA HK D2", "11000", "", "CA HK D2 C6 H8 S9", id="CA runs a card outside the type"),
        pytest.param("CA CA", "11000", "", f"CA CA {FILLER}", id="CA does not repeat an ace"),
        pytest.param("DK S2 CA", "00100", "", f"DK S2 CA {FILLER}", id="CA's mark wraps too late"),
    ],
)
def test_each_defined_card(loaded, hand, executed, deck, discard):
    plc = loaded(f"{FILLER} {hand}")
    step(plc, 2)
    assert plc["executed"] == [int(digit) for digit in executed]
    assert (pile(plc, "deck"), pile(plc, "discard")) == (deck, discard)
    assert_shows(plc, kept=not discard.startswith(hand), sleeve_size=0)


def test_no_other_card_does_anything(loaded):
    for card in {card_name(code) for code in range(1, 53)} - {"SK", "DK", "CK", "HK"}:
        plc = loaded(f"{FILLER} ({card})5")
        step(plc, 2)
        assert_shows(plc, executed=[1] * 5, deck_size=0, discard=padded(parse_deck(f"({card})5 {FILLER}"), 100))


def test_it_halts_at_the_step_that_finds_no_card(loaded):
    plc = loaded(f"{FILLER} SA")
    step(plc, 2)
    assert_shows(plc, phase=PAUSED, deck_size=0, hands=2)
    step(plc)
    assert_shows(plc, phase=HALTED, overflow=False, hands=2, hand=[26, 0, 0, 0, 0])
    send(plc, "HA", "append")
    step(plc)
    assert_shows(plc, phase=PAUSED, hands=3, discard_size=7)


def test_run_mode_is_one_hand_a_scan(game):
    plc = game("stackeddeck")
    assert plc["stack"] == padded(read_deck(DECKS / "loop.deck"), 120)
    plc.press("command.load")
    plc.press("command.run")
    plc.step(9999)
    assert_shows(plc, phase=RUNNING, hands=10_000, deck_size=5, discard_size=5)
    plc.press("command.pause")
    plc.step(10)
    assert_shows(plc, phase=PAUSED, hands=10_000)


def test_a_full_deck_fits_on_the_discard_pile_and_one_more_card_does_not(loaded):
    plc = loaded("(S2)4096")
    run_to_the_end(plc)
    assert_shows(plc, overflow=False, discard_size=CAPACITY, hands=820)
    send(plc, "S3", "append")
    step(plc)
    assert_shows(plc, phase=HALTED, overflow=True, discard_size=CAPACITY, can_append=False)
    send(plc, "S3")
    assert_shows(plc, phase=PAUSED, overflow=False, deck_size=1, discard_size=0, hands=0, hand_type=0)


def test_appending_past_the_decks_size_is_an_overflow(loaded):
    plc = loaded("(S2)4095")
    send(plc, "S3 S4", "append")
    assert_shows(plc, phase=HALTED, overflow=True, deck_size=4095)


@pytest.mark.parametrize(("right", "overflow"), [("D5", False), ("D6", True)])
def test_ck_can_overflow_the_deck(loaded, right, overflow):
    plc = loaded(f"({FILLER})2 CK {right} S2 H3 C9")
    step(plc, 2)
    send(plc, "(S2)4091", "append")
    step(plc)
    assert_shows(plc, overflow=overflow, deck_size=4091 if overflow else CAPACITY, discard_size=10)
    assert plc["phase"] == (HALTED if overflow else PAUSED)


@pytest.mark.parametrize(
    ("phase", "moves", "allowed"),
    [
        (NOTHING_LOADED, "", {"load": PAUSED, "append": PAUSED}),
        (PAUSED, "load", {"load": PAUSED, "append": PAUSED, "step": PAUSED, "run": RUNNING}),
        (RUNNING, "load run", {"load": PAUSED, "append": RUNNING, "pause": PAUSED}),
        (HALTED, "empty load run", {"load": PAUSED, "append": PAUSED}),
    ],
)
def test_every_command_in_every_phase(game, phase, moves, allowed):
    for command in ("load", "append", "step", "run", "pause"):
        plc = game("stackeddeck")
        for move in moves.split():
            plc.write({"stack[0]": 0} if move == "empty" else {"command": move})
        assert (plc["phase"], plc[f"can_{command}"]) == (phase, command in allowed)
        plc.press(f"command.{command}")
        assert_shows(plc, phase=allowed.get(command, phase), refused=int(command not in allowed))


@st.composite
def decks(draw, least, most):
    """Rich in defined cards, and in suits or ranks that make the rarer hands. A long one repeats after 150 cards."""
    defined = st.sampled_from(["SK", "DA", "CA", "DK", "CK", "CK", "CK", "HK", "SA"])
    others = st.sampled_from([suit + rank for suit in "SH" + "CD" * 5 for rank in RANKS])
    pool = draw(long_lists(defined, 2, 7)) + draw(long_lists(others, 1, 12))
    if draw(one_in(5)):
        lowest = draw(st.integers(0, len(RANKS) - 5))
        pool[1:] = [suit + rank for suit, rank in zip("SHDCS", RANKS[lowest:], strict=False)]
    size = draw(st.integers(least, most))
    picks = draw(st.binary(min_size=min(size, 150), max_size=min(size, 150)))
    return [pool[pick % len(pool)] for pick in islice(cycle(picks), size)]


def assert_same(plc, model):
    expected = {
        "hand": padded(parse_deck(" ".join(model.hand)), 5),
        "hand_type": TYPES.index(model.hand_type),
        "executed": padded(model.executed, 5),
        "deck_size": len(model.deck),
        "discard_size": len(model.discard),
        "overflow": model.overflow,
        "phase": HALTED if model.halted else PAUSED,
    }
    assert read(plc, expected) == expected
    assert (pile(plc, "deck").split(), pile(plc, "discard").split()) == (model.deck[:100], model.discard[:100])


def step_beside(plc, model, hands):
    """Gives the types of the hands."""
    types = set()
    for _ in range(hands):
        step(plc)
        model.step()
        assert_same(plc, model)
        types.add(model.hand_type)
        if model.halted:
            break
    return types


def test_random_decks_run_as_on_the_model(game):
    types = set()

    @settings(max_examples=trials(600, quick=200))
    @given(decks(0, 149))
    def check(deck):
        plc = game("stackeddeck")
        send(plc, " ".join(deck))
        types.update(step_beside(plc, Machine(deck), 50))

    check()
    assert types >= set(TYPES[1:])


def test_random_decks_overflow_as_on_the_model(game):
    overflows = []

    @settings(max_examples=40)
    @given(st.sampled_from([30, 4080]), decks(CAPACITY - 2, CAPACITY))
    def check(discarded, deck):
        plc, model = game("stackeddeck"), Machine(["S2"] * discarded)
        send(plc, " ".join(model.deck))
        run_to_the_end(plc)
        model.deck, model.discard = list(deck), model.deck
        send(plc, " ".join(model.deck), "append")
        step_beside(plc, model, 20)
        overflows.append(model.overflow)

    check()
    assert 6 < sum(overflows) < 34
