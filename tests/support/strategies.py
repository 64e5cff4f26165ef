"""Hypothesis strategies that several property tests use."""

from functools import cache

from hypothesis import strategies as st


def long_lists(elements, least, most):
    """Every length is about as likely as any other, where `st.lists` gives about five elements."""
    return st.integers(least, most).flatmap(lambda size: st.lists(elements, min_size=size, max_size=size))


@cache
def one_in(times):
    """True about once in so many times. It shrinks to False."""
    return st.sampled_from([False] * (times - 1) + [True])


def any_of(draw, choices):
    """One of a list that is made while drawing. It shrinks to the first."""
    return choices[draw(st.integers(0, len(choices) - 1))]


def byte_strings(least, most):
    """Of every length alike, where `st.binary` gives short ones."""
    return st.integers(least, most).flatmap(lambda size: st.binary(min_size=size, max_size=size))
