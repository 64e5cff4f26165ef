"""Finds out which files a project on disk is made of, even while it has mistakes."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import field
from pathlib import Path

from plc.editing.folder import Survey
from plc.frontend import loader
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.sources import Sources


@dataclass
class SurveyedSources(Sources):
    """Notes all that is asked for, so that a missing file is known too."""

    survey: Survey = field(default_factory=Survey, compare=False)

    def data(self, name: str) -> bytes:
        self.survey.read.add(name)
        return super().data(name)

    def path(self, name: str) -> Path:
        self.survey.touched.add(name)
        return super().path(name)

    def screen(self, written: str) -> Path | None:
        if folder := super().screen(written):
            self.survey.screens.add(folder)
        return folder

    def plant_refusal(self, name: str) -> str:
        self.survey.plants.add(name)
        return super().plant_refusal(name)


def surveyed(on_disk: Sources, parameters: Mapping[str, str], dialect: str | None, earlier: Survey) -> Survey:
    """A mistake may hide some of the files, and then those of the `earlier` survey still count."""
    sources = SurveyedSources(on_disk.entry, on_disk.folder, libraries=on_disk.libraries)
    found = sources.survey
    with suppress(PlcError):
        loader.build(sources, parameters, dialect)
        return found
    return Survey(
        found.read | earlier.read | {on_disk.entry},
        found.touched | earlier.touched,
        found.screens | earlier.screens,
        found.plants | earlier.plants,
    )
