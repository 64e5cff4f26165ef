"""kvint-plc: a deterministic soft PLC. The names in `__all__` are its Python API, with the helpers in `plc.bundled`."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from plc.client import Controller, Unsupported
    from plc.model.diagnostics import PlcError

__version__ = "0.2.0"
__all__ = ["Controller", "PlcError", "Unsupported"]

_HOMES = {
    "Controller": "plc.client",
    "PlcError": "plc.model.diagnostics",
    "Unsupported": "plc.client",
}

# `import plc.loader` finds released/loader.py, and likewise the other modules that have moved since a release.
__path__.append(os.path.join(__path__[0], "released"))


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `plc --help` and the pytest plugin cost nothing."""
    if name not in _HOMES:
        raise AttributeError(f"module 'plc' has no attribute '{name}'")
    from importlib import import_module

    from plc.support.quick_imports import collector_paused

    with collector_paused():
        return getattr(import_module(_HOMES[name]), name)
