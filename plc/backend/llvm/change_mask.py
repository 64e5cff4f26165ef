"""A native loop around a program's code, which marks every bit of memory that any scan leaves changed.

One replay then answers for all signals at once whether they changed in a stretch of scans.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache
from string import Template

from plc.backend.llvm.machine_code import compile_text
from plc.backend.llvm.native import NativeCode, Runner, pinned

_Run = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 3, ctypes.c_int64, *[ctypes.c_void_p] * 3, ctypes.c_int64)

# Marks whole pieces of one width, from the byte %done on, and gives the byte at which it stopped.
_MARK = Template("""
define internal i64 @mark_$width(ptr %m, ptr %old, ptr %mask, i64 %size, i64 %done) nounwind {
entry:
br label %next
next:
%i = phi i64 [%done, %entry], [%more, %piece]
%more = add i64 %i, $width
%fits = icmp ule i64 %more, %size
br i1 %fits, label %piece, label %end
piece:
%in_m = getelementptr i8, ptr %m, i64 %i
%in_old = getelementptr i8, ptr %old, i64 %i
%in_mask = getelementptr i8, ptr %mask, i64 %i
%now = load <$width x i8>, ptr %in_m, align 1
%was = load <$width x i8>, ptr %in_old, align 1
%marked = load <$width x i8>, ptr %in_mask, align 1
%differs = xor <$width x i8> %now, %was
%all = or <$width x i8> %marked, %differs
store <$width x i8> %all, ptr %in_mask, align 1
br label %next
end:
ret i64 %i
}
""")
# It compares %size bytes at %part with those at %old. With no scans, it only marks.
_LOOP = """
define i32 @run(ptr %scan_code, ptr %m, ptr %o, i64 %scans, ptr %part, ptr %old, ptr %mask, i64 %size) nounwind {
entry:
%has_none = icmp sle i64 %scans, 0
br i1 %has_none, label %mark, label %scan
scan:
%done = phi i64 [0, %entry], [%count, %mark]
%outcome = call i32 %scan_code(ptr %m, i64 1, ptr %o)
%more = add i64 %done, 1
br label %mark
mark:
%fault = phi i32 [0, %entry], [%outcome, %scan]
%count = phi i64 [0, %entry], [%more, %scan]
%most = call i64 @mark_128(ptr %part, ptr %old, ptr %mask, i64 %size, i64 0)
%rest = call i64 @mark_8(ptr %part, ptr %old, ptr %mask, i64 %size, i64 %most)
%is_well = icmp eq i32 %fault, 0
%has_more = icmp slt i64 %count, %scans
%goes_on = and i1 %is_well, %has_more
br i1 %goes_on, label %scan, label %end
end:
ret i32 %fault
}
"""


@cache
def _loop() -> tuple[NativeCode, Callable[..., int]]:
    code = NativeCode(compile_text("".join(_MARK.substitute(width=width) for width in (128, 8)) + _LOOP))
    return code, _Run(code.address)


class ChangeMask:
    """Call `begin`, run scans with code that `around` has wrapped, and call `take`. It looks only at the offsets in
    `window`. The ends of that, and of any memory that the code is bound to, are multiples of 8."""

    def __init__(self, window: range) -> None:
        self._window, self._start = window, 0
        self._memory = self._old = self._mask = pinned(bytearray())

    def around(self, code: NativeCode) -> MarkingCode:
        return MarkingCode(code, self)

    def begin(self, memory: bytearray) -> None:
        old = memory[self._window.start : self._window.stop]
        self._memory, self._old, self._mask = pinned(memory), pinned(old), pinned(bytearray(len(old)))
        self._start = ctypes.addressof(self._memory) + self._window.start

    def share(self, address: int, size: int) -> tuple[int, int, int, int]:
        """The last arguments of the loop, for code that has only that part of memory, as a member's has."""
        start, end = max(address, self._start), min(address + size, self._start + len(self._old))
        skipped = start - self._start
        return start, ctypes.addressof(self._old) + skipped, ctypes.addressof(self._mask) + skipped, max(0, end - start)

    def mark(self) -> None:
        """For what has changed outside the code."""
        _loop()[1](None, None, None, 0, *self.share(self._start, len(self._old)))

    def take(self) -> bytes:
        self.mark()
        return bytes(self._mask)


class MarkingCode:
    def __init__(self, code: NativeCode, mask: ChangeMask) -> None:
        self._code, self._mask = code, mask

    def bind(self, memory: bytearray | memoryview, overlay: bytearray | None = None) -> Runner:
        views = pinned(memory), pinned(overlay or memory)
        loop, places = _loop()[1], (self._code.address, *map(ctypes.addressof, views))

        def run(scans: int, _keep_alive: object = (self, views)) -> int:
            return loop(*places, scans, *self._mask.share(places[1], len(memory)))

        return run
