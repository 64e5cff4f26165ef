"""The parts of the conversions that are written in Structured Text, in the library's helpers.st."""

from __future__ import annotations

from functools import cache
from importlib import resources

from plc.frontend.iec.check.bodies import Bodies
from plc.frontend.iec.check.passes import declare
from plc.frontend.iec.syntax.units import Document, text_unit
from plc.frontend.iec.typed.records import Record
from plc.library.dialects import NATIVE


class Helpers:
    """Each is checked when a program first needs it."""

    def __init__(self) -> None:
        self._bodies = Bodies(declare([_document()], NATIVE))
        self.program = self._bodies.environment.program

    def function(self, name: str) -> Record:
        environment = self._bodies.environment
        record = self._bodies.check_declared(environment.catalog.index.pous[name.casefold()])
        environment.report.raise_errors()
        return record


@cache
def _document() -> Document:
    text = resources.files("plc.library").joinpath("helpers.st").read_text("utf-8")
    return Document("helpers", [text_unit(text, "the standard functions")], NATIVE)
