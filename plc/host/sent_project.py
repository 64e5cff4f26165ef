"""A project that a client has sent for an online change."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from plc.core.recording.file import project_from_json
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources


class _SentSources(Sources):
    """Its folder says only where the screen is: a client cannot have the controller read and quote other files."""

    def data(self, name: str) -> bytes:
        if name not in self.files:
            raise PlcError(f"{name} is not among the project's files")
        return self.files[name]


def sent_project(project: Any) -> tuple[Sources, dict[str, str], str | None]:
    try:
        sources, parameters, dialect = project_from_json(project)
        folder = Path(project["folder"]) if project.get("folder") else None
        folder = folder if folder and folder.is_dir() else None
    except (KeyError, TypeError, ValueError, AttributeError, OSError) as error:
        raise PlcError(f"this is not a project as 'plc load' sends it: {error!r}") from None
    return _SentSources(sources.entry, folder, sources.files), parameters, dialect
