"""Imports a list that a test writes, through the command line in this process."""

from dataclasses import dataclass
from pathlib import Path

import yaml
from typer.testing import CliRunner

from plc import PlcError
from plc.cli.import_ import commands
from plc.frontend import loader


@dataclass
class Imported:
    folder: Path
    said: str
    program: object

    @property
    def project(self):
        return yaml.safe_load((self.folder / "project.yaml").read_bytes())

    @property
    def tags(self):
        return self.project["inputs"]

    def each(self, key):
        return [tag.get(key) for tag in self.tags.values()]

    @property
    def places(self):
        return [str(tag.modbus) for tag in self.program.interface.tags]

    @property
    def scales(self):
        return [place.get("scale", 1) if isinstance(place, dict) else 1 for place in self.each("modbus")]

    @property
    def writable(self):
        tags = self.program.interface.tags
        return [tag.modbus.table.is_writable and not (tag.encoding and tag.encoding.read_only) for tag in tags]


class Importer:
    def __init__(self, folders):
        self._folders = folders

    def __call__(self, content, *flags, name="list.csv"):
        """`content` is text, bytes or a workbook. What it writes must compile with no warning."""
        folder = self._folders.mktemp("list")
        if hasattr(content, "save"):
            content.save(file := folder / "list.xlsx")
        else:
            (file := folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        try:
            arguments = [str(file), "-o", str(folder / "device"), *map(str, flags)]
            done = CliRunner().invoke(commands, arguments, catch_exceptions=False)
            if done.exit_code:
                raise PlcError(done.output)
        except PlcError:
            assert not (folder / "device").exists()
            raise
        try:
            program = loader.load(folder / "device").program
        except PlcError as error:
            raise AssertionError(f"the imported project does not compile:\n{error}") from None
        assert program.warnings == []
        return Imported(folder / "device", done.output, program)

    def refusal(self, content, *flags, **more):
        try:
            imported = self(content, *flags, **more)
        except PlcError as error:
            return str(error)
        raise AssertionError(f"it was imported as {imported.tags}")
