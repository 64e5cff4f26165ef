import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plc.bundled.cards import FACE_DOWN, NotationError, card_code, card_name, card_names, parse_deck, read_deck

from plc.model.diagnostics import PlcError
from tests.support.quick import trials


def test_codes_are_those_of_the_blackjack_registers():
    assert parse_deck("D2 D10 DK DA S2 SA H2 HA C2 CA") == [1, 9, 12, 13, 14, 26, 27, 39, 40, 52]
    assert [card_code(card_name(code)) for code in range(1, 53)] == list(range(1, 53))
    assert card_names([26, FACE_DOWN, 0, 0]) == "SA ??"


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("", ""),
        ("D9 (D8 D7)2 D6", "D9 D8 D7 D8 D7 D6"),
        ("((SA)2 HK)2", "SA SA HK SA SA HK"),
        ("(((SA HK)2)1)02", "SA HK SA HK SA HK SA HK"),
        ("(SA)(HK) ()7 () (C2)0", "SA HK"),
        ("sa\th10\r\n\u00a0cq", "SA H10 CQ"),
        ("SA// HK (\nC2/* ) \n // */C3 // /* \n C4", "SA C2 C3 C4"),
        ("(SA)2/* twice */HK", "SA SA HK"),
        ("()" + "9" * 5000, ""),
        ("((SA)999999999999)0 HK", "HK"),
    ],
    ids=lambda text: text[:30],
)
def test_expansion(text, cards):
    assert card_names(parse_deck(text)) == cards


def test_brackets_nest_to_any_depth():
    assert parse_deck("(" * 20_000 + "SA" + ")" * 20_000 + "4096") == [26] * 4096


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("SA\n  S1", "2:3", "'S1' is not a card"),
        ("SASK", "1:1", "white space between cards"),
        ("SA, SK", "1:1", "white space between cards"),
        ("10h", "1:1", "The suit comes first: H10"),
        ("СК", "1:1", "Latin letters"),
        ("SA / HK", "1:4", "'/' is not a card"),
        ("(SA) 2", "1:6", "with no space"),
        ("(SA)-2", "1:5", "'-2' is not a count"),
        ("(SA)2HK", "1:5", "'2HK' is not a count"),
        ("/* a\nb */ (SA (HK)", "2:6", "never closed"),
        ("SA)", "1:3", "closes no group"),
        ("SA /* HK", "1:4", "comment is never closed"),
        ("\x1b[2J", "1:1", "'\\x1b[2J' is not a card"),
        ("(SA)4096 HK", "1:10", "past 4096 cards"),
        ("HK (((SA)99999)99999)" + "9" * 5000, "1:4", "past 4096 cards"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_mistake_gets_its_line_and_column(text, place, message):
    with pytest.raises(NotationError) as error:
        parse_deck(text)
    assert str(error.value).startswith(f"deck:{place}: ")
    assert message in str(error.value)


def test_the_size_is_the_callers():
    assert len(parse_deck("(SA)44", size=44)) == 44
    with pytest.raises(NotationError, match="past 44 cards"):
        parse_deck("(SA)45", size=44)


def texts(depth):
    """A text and, worked out beside it, what it stands for."""
    words = st.integers(1, 52).map(lambda card: (card_name(card), [card]))
    if depth:
        words |= st.builds(group, texts(depth - 1), st.integers(0, 3))
    return st.lists(words, max_size=3).map(sequence)


def group(inner, count):
    text, cards = inner
    return f"({text}){count}", cards * count


def sequence(words):
    return " ".join(text for text, _ in words), [card for _, cards in words for card in cards]


@settings(max_examples=trials(300))
@given(texts(depth=4))
def test_random_nested_groups(case):
    text, cards = case
    assert parse_deck(text, size=len(cards)) == cards


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_file_in_any_usual_encoding(tmp_path, encoding):
    path = tmp_path / "mine.deck"
    path.write_bytes("// колода\r\nSA\r\nHK".encode(encoding))
    assert read_deck(path) == [26, 38]


def test_errors_name_the_file(tmp_path):
    path = tmp_path / "mine.deck"
    with pytest.raises(PlcError, match=r"cannot read .*mine\.deck"):
        read_deck(path)
    path.write_text("SA\nXX")
    with pytest.raises(NotationError, match=r"mine\.deck:2:1"):
        read_deck(path)
