"""Tells a client which elements of a long array have changed, in place of sending it the whole array."""

from __future__ import annotations

from dataclasses import replace
from enum import Enum

from plc.model.datatypes import Value
from plc.model.paged import PAGE, Image, Span, changed_pages, joined
from plc.model.program import Tag
from plc.model.program.interface import AnySignal
from plc.protocols.web.messages import json_value

_COMPARED_AT_ONCE = 16  # elements
_LONGEST_SENT_WHOLE, _START = 65_535, 256  # the panel has the same two numbers


class ArrayUpdates(Enum):
    WHOLE = "whole"
    CHANGES = "changes"
    START = "start"  # the same, but of the very longest arrays only the first elements


def start_of(signal: AnySignal) -> AnySignal:
    is_cut = signal.type.length > _LONGEST_SENT_WHOLE
    return replace(signal, type=signal.type.element.array(_START)) if is_cut else signal


def is_long(tag: Tag) -> bool:
    return tag.type.count is not None and tag.type.size > PAGE


def changed_elements(tag: Tag, old: Image, new: Image) -> list[tuple[int, Value]]:
    """Runs that hold all the changes: the position of each one's first element, counted from 0, and its values."""
    width, found = tag.type.width, list[Span]()
    for first, end in joined(_elements_on(tag, page) for page in changed_pages(old, new)):
        span = slice(tag.offset + first * width, tag.offset + end * width)
        before, after, step = old[span], new[span], _COMPARED_AT_ONCE * width
        for at in range(0, len(after), step):
            if before[at : at + step] != after[at : at + step]:
                found.append((first + at // width, min(first + at // width + _COMPARED_AT_ONCE, end)))
    runs = ((first, tag.type.element.array(end - first)) for first, end in joined(found))
    return [(first, json_value(run.unpack(new, tag.offset + first * width), run)) for first, run in runs]


def _elements_on(tag: Tag, page: int) -> Span:
    """The positions of those that have a byte on it, which may be none."""
    start, width, length = page * PAGE - tag.offset, tag.type.width, tag.type.length
    return min(max(0, start // width), length), min(max(0, -(-(start + PAGE) // width)), length)
