"""`plc new` and `plc schema`."""

from __future__ import annotations

import json
import re
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from plc.diagnostics import PlcError

commands = typer.Typer()


@commands.command()
def new(folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It is made if it is not there.")]) -> None:
    """Write a small working project, with a README and tests."""
    try:
        files = _starter_files(re.sub(r"\W+", "_", folder.resolve().name).strip("_") or "conveyor")
        if taken := [name for name in files if (folder / name).exists()]:
            raise PlcError(f"{folder} already holds {', '.join(taken)}; nothing was written")
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    except FileExistsError:
        raise PlcError(f"{folder} is a file, not a folder") from None
    except OSError as error:
        raise PlcError(f"cannot write to {folder}: {error.strerror}") from None
    print(f"Wrote {', '.join(files)} in {folder}.\nIn that folder, 'plc run .' runs it and 'pytest' tests it.")


@commands.command()
def schema() -> None:
    """Print the JSON Schema of project files, for editors."""
    print(_schema_text())


def _starter_files(name: str) -> dict[str, str]:
    template = resources.files("plc.project") / "template"
    # The test's name is its own, since pytest refuses two files of one name.
    sources = {"project.yaml": "project.yaml", "README.md": "README.md", f"test_{name}.py": "test_project.py.txt"}
    files = {
        target: (template / source).read_text("utf-8").replace("$name", name) for target, source in sources.items()
    }
    return files | {"project.schema.json": _schema_text() + "\n"}


def _schema_text() -> str:
    from plc.project.schema import project_schema

    return json.dumps(project_schema(), indent=1)
