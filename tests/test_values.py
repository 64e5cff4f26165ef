import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plc.model.datatypes import BOOL, DINT, INT, LREAL, REAL, SCALARS, TIME, UINT, ULINT, common_type, string, widens
from plc.model.values import (
    BadValue,
    format_duration,
    format_value,
    from_public,
    list_text,
    parse_duration,
    parse_endpoint,
)
from tests.support.quick import trials


@pytest.mark.parametrize(
    ("text", "milliseconds"),
    [
        ("50ms", 50),
        ("50 ms", 50),
        ("T#50MS", 50),
        ("time#1m_30s", 90_000),
        ("1.5s", 1500),
        ("-2 min", -120_000),
        ("0", 0),
    ],
)
def test_durations(text, milliseconds):
    assert parse_duration(text) == milliseconds * 1_000_000
    assert parse_duration(format_duration(parse_duration(text))) == parse_duration(text)


@pytest.mark.parametrize(
    ("value", "datatype"),
    [
        *((text, TIME) for text in ("", "ms", "1:30", "5 parsecs", "999999d")),
        *((value, INT) for value in ("32768", 1.5, "1.5", float("nan"), "", "2#2", None, [1], "١")),
        *((value, BOOL) for value in (2, "maybe")),
        *((value, REAL) for value in (1e39, "1e999", 10**400)),
        (-1, UINT),
        ([1, 2, 3], INT.array(2)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_value_that_does_not_fit_is_refused(value, datatype):
    with pytest.raises(BadValue):
        from_public(value, datatype)


@pytest.mark.parametrize(
    ("text", "elements"),
    [
        ('["a b", "c,d"]', ["a b", "c,d", ""]),
        (""" [ '' ; 'C:\\t' "x\\n\\"]", ] """, ["", "C:\\t", 'x\n"]']),
        ("a b,c", ["a", "b", "c"]),
        ("[a, b]", ["a", "b", ""]),
        ('"a b"', ['"a', 'b"', ""]),
    ],
)
def test_strings_are_words_or_a_list_in_quotes(text, elements):
    assert from_public(text, string(8).array(3)) == elements


@given(st.lists(st.text(" ,;[]'\"\\\r\nаb", max_size=4), min_size=3, max_size=3))
def test_any_strings_read_back_from_their_text(elements):
    assert from_public(list_text(elements), string(8).array(3)) == elements


@pytest.mark.parametrize("datatype", SCALARS.values(), ids=str)
@settings(max_examples=trials(30))
@given(memories=st.lists(st.binary(min_size=8, max_size=8), min_size=10))
def test_any_value_reads_back_from_its_text(datatype, memories):
    for value in map(datatype.unpack, memories):
        assert repr(from_public(format_value(value, datatype), datatype)) == repr(value)


@pytest.mark.parametrize(
    "text", ["0.1", "-0.0", "1e-45", "1.234567", "1.0000001", "102.677734", "3.4028235e+38", "-inf", "nan"]
)
def test_a_real_is_written_as_its_shortest_text(text):
    assert format_value(struct.unpack("f", struct.pack("f", float(text)))[0], REAL) == text


def test_widening_loses_no_value():
    pairs = [(source, target) for source in SCALARS.values() for target in SCALARS.values() if widens(source, target)]
    for source, target in pairs:
        if source.is_integer:
            assert [target.wrap(end) for end in (source.minimum, source.maximum)] == [source.minimum, source.maximum]
    assert {(INT, REAL), (DINT, LREAL), (REAL, LREAL), (UINT, DINT)} <= set(pairs)
    assert (common_type(INT, UINT), common_type(DINT, REAL), common_type(INT, ULINT)) == (DINT, LREAL, None)


def test_endpoints():
    assert [parse_endpoint(text) for text in (":0", "[::1]:502")] == [("127.0.0.1", 0), ("::1", 502)]
    with pytest.raises(BadValue):
        parse_endpoint("host:65536")
