"""`plc new` and `plc schema`."""

from __future__ import annotations

import json
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from plc.model.sources import bundled_projects

commands = typer.Typer()


@commands.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It is made if it is not there.")],
    source: Annotated[str | None, typer.Option("--from", metavar="NAME", help="Copy this bundled project.")] = None,
    empty: Annotated[
        bool, typer.Option("--empty", help="Write a project with no logic, to draw in the editor.")
    ] = False,
) -> None:
    """Write a small working project, with a README and tests."""
    from plc.editing.new_project import bundled_files, empty_files, project_name, write_project

    if source is not None and empty:
        raise typer.BadParameter("give one of --from and --empty")
    if source is not None and source.casefold() not in bundled_projects():
        raise typer.BadParameter(f"the bundled projects are: {', '.join(bundled_projects())}", param_hint="--from")
    if empty:
        write_project(folder, empty_files(project_name(folder, "project")))
        print(f"Wrote an empty project in {folder}. In that folder, 'plc run . --edit' opens it to the editor.")
        return
    files = write_project(
        folder, _starter_files(project_name(folder, "conveyor")) if source is None else bundled_files(source.casefold())
    )
    tests = " and 'pytest' tests it" if any(name.startswith("test_") for name in files) else ""
    print(f"Wrote {len(files)} files in {folder}. In that folder, 'plc run .' runs the project{tests}.")


@commands.command()
def schema(
    system: Annotated[bool, typer.Option("--system", help="Print that of a system's file.")] = False,
    screen: Annotated[bool, typer.Option("--screen", help="Print that of a screen file.")] = False,
) -> None:
    """Print the JSON Schema of project files, for editors."""
    from plc.frontend.screen.schema import screen_schema
    from plc.frontend.system.schema import system_schema
    from plc.frontend.yaml.schema import project_schema

    if system and screen:
        raise typer.BadParameter("give one of --system and --screen")
    print(json.dumps(screen_schema() if screen else system_schema() if system else project_schema(), indent=1))


def _starter_files(name: str) -> dict[str, bytes]:
    template = resources.files("plc.cli") / "template"
    # The test file is named after the project, since pytest refuses two files of one name.
    sources = {"project.yaml": "project.yaml", "README.md": "README.md", f"test_{name}.py": "test_project.py.txt"}
    return {to: (template / file).read_bytes().replace(b"$name", name.encode()) for to, file in sources.items()}
