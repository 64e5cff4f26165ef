"""Loads a user's plant model, and reports its mistakes by file and line."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from plc.core.plant import Plant
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.sources import decode, read_bytes, split_plant

_DEFAULT_FILE = "plant.py"
_MODULE_NAME = "plant_model"


def locate(model: str | None, project_folder: Path) -> tuple[Path, str]:
    """The file and the class that `FILE.py[:Class]` names."""
    file, name = split_plant(model or "")
    path = Path(file) if file else project_folder / _DEFAULT_FILE
    if not path.is_file():
        raise PlcError(f"there is no plant model {path}; name a Python file with a class that has step(io, dt)")
    return path.absolute(), name


def load(path: Path, class_name: str) -> Plant:
    source = decode(read_bytes(path), str(path))
    module = sys.modules[_MODULE_NAME] = ModuleType(_MODULE_NAME)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import its neighbours
    with blaming(path):
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    if not hasattr(module, class_name):
        classes = [
            name for name, member in vars(module).items() if isinstance(member, type) and hasattr(member, "step")
        ]
        hint = did_you_mean(class_name, classes, f"Name one, as in {path.name}:{(classes or ['MyPlant'])[0]}.")
        raise PlcError(f"{path} has no class '{class_name}'. {hint}")
    with blaming(path):
        plant: Plant = getattr(module, class_name)()
    if not callable(getattr(plant, "step", None)):
        raise PlcError(f"'{class_name}' in {path} has no method step(io, dt)")
    return plant


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        import traceback

        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f"{path}:{lines[-1]}" if lines else path
        cause = str(error) if isinstance(error, PlcError) else f"{type(error).__name__}: {error}"
        raise PlcError(f"{where}: the plant model failed: {cause}") from None
