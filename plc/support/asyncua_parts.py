"""Lets a process import the parts of asyncua that it uses, without the rest."""

from __future__ import annotations

import sys
from importlib.util import find_spec, module_from_spec

# Their `__init__` files do nothing but import the client, the server and the nodes, which takes 0.1 s and 8 MB.
_PACKAGES = ("asyncua", "asyncua.common")


def skip_client_and_server() -> None:
    """Only for a process of our own, since `from asyncua import Client` fails afterwards."""
    for name in _PACKAGES:
        if name not in sys.modules and (spec := find_spec(name)):
            sys.modules[name] = module_from_spec(spec)
            parent, _, last = name.rpartition(".")
            if parent:
                setattr(sys.modules[parent], last, sys.modules[name])
