"""What every program knows of OPC UA's names. The information models themselves are in `nodeset`."""

from __future__ import annotations

from typing import NamedTuple

STANDARD_URI = "http://opcfoundation.org/UA/"
PROJECT_URI_START = "urn:kvint-plc:project:"


class Binding(NamedTuple):
    """The node that a tag has in place of `ns=2;s=NAME`."""

    node: str
    variant: int = 0  # the built-in type of its values, if that is not the tag's own
    locale: str = ""  # of a LocalizedText
    is_writable: bool = True  # over OPC UA
