"""A screen without code, checked and ready to serve. It holds all its files, so the web server reads no disk for it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from typing import NamedTuple

from plc.model.lazy_dataclasses import dataclass

FILES = "/files/"  # where the pictures are served
PAGES = "page/"  # from a screen's own address
MEMBERS = "/members/"


class Page(NamedTuple):
    """The members of one project share their `content`, in which the names are those of `written_for`."""

    name: str  # empty for the first page of a screen
    title: str
    content: str  # JSON, which hmi/screen/main.js reads
    member: str = ""  # whose own screen it is part of
    written_for: str = ""

    @property
    def home(self) -> str:
        return f"{MEMBERS}{self.member}/" if self.member else "/"

    @property
    def address(self) -> str:
        return self.home + (PAGES + self.name if self.name else "")


@dataclass(frozen=True)
class ScreenPlan:
    source: str = ""  # the name of the screen file among the project's sources
    pages: tuple[Page, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # by their addresses
    trended: Mapping[str, int] = field(default_factory=dict)  # by a tag's name: the longest span, in nanoseconds
    probed: tuple[str, ...] = ()  # the signals that its faceplates show, and that are no tags
    digest: bytes = b""  # of all the files
