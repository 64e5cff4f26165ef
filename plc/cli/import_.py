"""`plc import`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from plc.model.diagnostics import PlcError, printable

commands = typer.Typer()


@commands.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The description of a device.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FOLDER", help="It is made if it is not there.")],
) -> None:
    """Write a project that imitates a device, with a test."""
    from plc.importers.project_folder import project_name, write_project

    written = write_project(output, _files_of(file, project_name(output, "device")))
    print(printable(f"Wrote {len(written)} files in {output}."), end=" ")
    print("In that folder, 'plc run .' runs the device and 'pytest' tests it.")


def _files_of(file: Path, name: str) -> dict[str, str | bytes]:
    raise PlcError(f"cannot import {file} as {name}: this kind of file is not known")
