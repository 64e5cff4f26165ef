"""Writes a new project's files: all of them or none, and never over a file that is there."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from plc.model.diagnostics import PlcError
from plc.model.sources import bundled

PROJECT_FILE = "project.yaml"
_SYSTEM_FILE = "system.yaml"


def project_name(folder: Path, otherwise: str) -> str:
    """The folder's name, as far as it can be part of a Python module's."""
    return re.sub(r"\W+", "_", folder.resolve().name).strip("_")[:100] or otherwise


def empty_files(name: str) -> dict[str, str]:
    return {PROJECT_FILE: f'format: 1\nname: "{name}"\ncycle: 10ms\n'}


def bundled_files(name: str) -> dict[str, bytes]:
    root = bundled("projects") / name
    paths = (path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file())
    kept = (path for path in paths if not any(part.startswith((".", "__pycache__")) for part in path.parts))
    files = {path.as_posix(): (root / path).read_bytes() for path in kept}
    marker = f'mark.plc("{root.name}"'.encode()  # left as it is, the copy's tests would run the original
    return files | {file: data.replace(marker, b'mark.plc("."') for file, data in files.items() if file.endswith(".py")}


def write_project(folder: Path, files: Mapping[str, str | bytes]) -> list[str]:
    """Adds the schema for editors to `files`, which hold a project.yaml or a system.yaml. Returns all the names."""
    contents = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    entry = PROJECT_FILE if PROJECT_FILE in contents else _SYSTEM_FILE
    schema_file = entry.replace(".yaml", ".schema.json")
    contents[schema_file] = _schema(entry)
    # It goes last, so that a folder which a power cut left unfinished is no project.
    contents[entry] = f"# yaml-language-server: $schema={schema_file}\n".encode() + contents.pop(entry)
    try:
        if taken := [name for name in sorted(contents) if os.path.lexists(folder / name)]:
            raise PlcError(f"{folder} already holds {', '.join(taken)}; nothing was written")
        with ExitStack() as undo:
            for name, data in contents.items():
                _make_folders((folder / name).parent, undo)
                with (folder / name).open("xb") as file:
                    undo.callback(_remove, folder / name)
                    file.write(data)
            undo.pop_all()
    except (FileExistsError, NotADirectoryError):
        raise PlcError(f"cannot make the folder {folder}: a file is in the way") from None
    except OSError as error:
        raise PlcError(f"cannot write to {folder}: {error.strerror}") from None
    return list(contents)


@cache
def _schema(entry: str) -> bytes:
    from plc.frontend.system.schema import system_schema
    from plc.frontend.yaml.schema import project_schema

    return f"{json.dumps(project_schema() if entry == PROJECT_FILE else system_schema(), indent=1)}\n".encode()


def _make_folders(folder: Path, undo: ExitStack) -> None:
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir()
            undo.callback(_remove, each)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()
