"""Applies edits to a small project, and shows what changed."""

import difflib
from textwrap import dedent

import pytest

from plc.editing.edits import apply, read_edit
from plc.frontend import loader
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources
from tests.editing.edits.samples import with_texts


class Draft:
    def __init__(self, text, others=None):
        texts = {"project.yaml": text, **(others or {})}
        self.sources = Sources("project.yaml", files={name: dedent(each).encode() for name, each in texts.items()})

    @property
    def text(self):
        return self.sources.text("project.yaml")

    def do(self, kind, /, **keys):
        """Gives the lines that went, each after `-`, and those that came, each after `+`."""
        self.edited = apply(read_edit({"kind": kind, **keys}), self.sources)
        self.notes, lines = " ".join(self.edited.notes), []
        for name, text in self.edited.files.items():
            changes = difflib.unified_diff(self.sources.text(name).split("\n"), text.split("\n"), n=0, lineterm="")
            lines += [line for line in list(changes)[2:] if not line.startswith("@@")]
        self.sources = with_texts(self.sources, self.edited.files)
        return lines

    def new(self, kind, /, **keys):
        """Gives the lines that came, without their indentation."""
        return [line[1:].strip() for line in self.do(kind, **keys) if line[0] == "+"]

    def refusal(self, kind, /, **keys):
        with pytest.raises(PlcError) as refused:
            self.do(kind, **keys)
        return str(refused.value)

    def program(self):
        return loader.build(self.sources).program
