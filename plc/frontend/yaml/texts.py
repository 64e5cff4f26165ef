"""Tells a text on a pin from a wire or a value.

YAML needs quotes around `"levels[3]"`, and JSON around everything, so quotes alone do not make a text. `"auto"` is a
text if nothing has that name. `"5"` and `"on"` are texts only where a STRING is needed. `STRING#auto` always is one.
"""

from __future__ import annotations

from contextlib import suppress

from plc.frontend.yaml.checked import Source
from plc.frontend.yaml.fields import TRUTHS, TYPE_PREFIXES, is_marked_text, read_literal, text_of, with_decimal_point
from plc.frontend.yaml.model import Parameters, Term
from plc.model.datatypes import DataType, string
from plc.model.date_values import written_type
from plc.model.values import BadValue, parse_duration, parse_number


def reads_as_value(text: str, parameters: Parameters) -> bool:
    """As a BOOL, a number, a time, a date or one of an enum's names."""
    body = with_decimal_point(text)
    prefix, mark, _ = body.partition("#")
    if mark and (prefix.upper() in TYPE_PREFIXES or prefix.casefold() + "#" in parameters):
        return True
    with suppress(BadValue):
        parse_duration(body)
        return True
    return body.lower() in TRUTHS or parse_number(body) is not None or written_type(body) is not None


def text_source(term: Term, datatype: DataType | None = None) -> Source:
    """All that is written, so `"not ready"` inverts nothing. Without a `datatype` it has its own length."""
    node = term.node
    datatype = datatype or string(max(len(text_of(node.text).encode(errors="replace")), 1))
    source = Source(Term(node, node.text), "constant", datatype, whole=datatype, as_wire=term)
    source.value, source.is_loose_text = read_literal(node.text, datatype, node), not is_marked_text(node.text)
    return source
