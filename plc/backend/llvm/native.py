"""Loads a compiled scan into this process."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache, partial

from plc.backend.llvm.machine_code import llvm, target_machine
from plc.ir.operations import LIBM, c_function

# Runs that many scans, and returns 0 or the fault number of the loop that spent the budget.
Runner = Callable[[int], int]
_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)
_Unchecked = ctypes.CFUNCTYPE(ctypes.c_int32)  # the same, for arguments that are converted already


@cache
def _provide_maths() -> None:
    for name in (*LIBM, "fmod"):
        llvm().add_symbol(f"plc_{name}", ctypes.cast(c_function(name), ctypes.c_void_p).value)


def pinned(buffer: bytearray | memoryview) -> ctypes.Array[ctypes.c_char]:
    """A view that has an address. The buffer cannot change size while it lives."""
    return (ctypes.c_char * len(buffer)).from_buffer(buffer)


def address_of(buffer: bytearray) -> int:
    """It holds only while the buffer lives and keeps its size."""
    return ctypes.addressof(pinned(buffer))


class NativeCode:
    def __init__(self, object_file: bytes) -> None:
        _provide_maths()
        self._engine = llvm().create_mcjit_compiler(llvm().parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm().ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address("run")
        self._entry = _Entry(self.address)

    def bind(self, memory: bytearray | memoryview, overlay: bytearray | None = None) -> Runner:
        """The two buffers cannot change size while the runner lives."""
        views = pinned(memory), pinned(overlay or memory)
        memory_at, overlay_at = (ctypes.c_void_p(ctypes.addressof(view)) for view in views)
        entry = self._entry
        # Converting the arguments is most of what a call costs, so those for one scan are converted once.
        pointer, count = ctypes.c_void_p.from_param, ctypes.c_int64.from_param
        once = partial(_Unchecked(self.address), pointer(memory_at.value), count(1), pointer(overlay_at.value))

        def run(scans: int, _keep_alive: object = (self, views)) -> int:
            return once() if scans == 1 else entry(memory_at, scans, overlay_at)  # type: ignore[no-any-return]

        return run
