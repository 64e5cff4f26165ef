"""kvint-plc: a deterministic soft PLC. The names in `__all__` are its whole Python API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from plc.client import Controller, Unsupported
    from plc.model.diagnostics import PlcError

__version__ = "0.1.0"
__all__ = ["Controller", "PlcError", "Unsupported"]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `plc --help` and the pytest plugin cost nothing."""
    if name not in __all__:
        raise AttributeError(f"module 'plc' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module("plc.model.diagnostics" if name == "PlcError" else "plc.client"), name)
