"""A native loop around a program's code, which notes each scan that changes some chosen bytes.

A call from Python costs more than a usual scan, so a search through millions of scans must not return after each.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable, Sequence
from functools import cache
from string import Template

from plc.backend.llvm.machine_code import compile_text
from plc.backend.llvm.native import NativeCode, Runner, pinned

_LOG_BYTES = 2_000_000
_SCAN = struct.Struct("Q")
_Watch = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 3, ctypes.c_int64, ctypes.c_void_p)

# Gives the number of bytes that are equal, counted in whole pieces of one width.
_EQUAL_PIECES = Template("""
define internal i64 @equal_$width(ptr %a, ptr %b, i64 %size, i64 %done) nounwind {
entry:
br label %next
next:
%i = phi i64 [%done, %entry], [%more, %piece]
%more = add i64 %i, $width
%fits = icmp ule i64 %more, %size
br i1 %fits, label %piece, label %end
piece:
%in_a = getelementptr i8, ptr %a, i64 %i
%in_b = getelementptr i8, ptr %b, i64 %i
%of_a = load i$bits, ptr %in_a, align 1
%of_b = load i$bits, ptr %in_b, align 1
%same = icmp eq i$bits %of_a, %of_b
br i1 %same, label %next, label %end
end:
ret i64 %i
}
""")
# %aim holds the address and size of a value and of its quality, and the address of the log's last row.
# A row is a scan's number, the value and the quality.
_LOOP = """
define internal i1 @equal(ptr %a, ptr %b, i64 %size) nounwind {
%most = call i64 @equal_16(ptr %a, ptr %b, i64 %size, i64 0)
%all = call i64 @equal_1(ptr %a, ptr %b, i64 %size, i64 %most)
%same = icmp eq i64 %all, %size
ret i1 %same
}
define internal void @copy(ptr %to, ptr %from, i64 %size) nounwind {
entry:
br label %next
next:
%i = phi i64 [0, %entry], [%more, %byte]
%left = icmp ult i64 %i, %size
br i1 %left, label %byte, label %end
byte:
%source = getelementptr i8, ptr %from, i64 %i
%target = getelementptr i8, ptr %to, i64 %i
%held = load i8, ptr %source
store i8 %held, ptr %target
%more = add i64 %i, 1
br label %next
end:
ret void
}
define i32 @run(ptr %scan_code, ptr %m, ptr %o, i64 %scans, ptr %aim) nounwind {
entry:
%size_at = getelementptr i64, ptr %aim, i64 1
%quality_at = getelementptr i64, ptr %aim, i64 2
%length_at = getelementptr i64, ptr %aim, i64 3
%row_at = getelementptr i64, ptr %aim, i64 4
%value = load ptr, ptr %aim
%size = load i64, ptr %size_at
%quality = load ptr, ptr %quality_at
%length = load i64, ptr %length_at
br label %next
next:
%done = phi i64 [0, %entry], [%more, %again]
%finished = icmp sge i64 %done, %scans
br i1 %finished, label %end, label %scan
scan:
%fault = call i32 %scan_code(ptr %m, i64 1, ptr %o)
%row = load ptr, ptr %row_at
%old_value = getelementptr i8, ptr %row, i64 8
%old_quality = getelementptr i8, ptr %old_value, i64 %size
%same_value = call i1 @equal(ptr %value, ptr %old_value, i64 %size)
%same_quality = call i1 @equal(ptr %quality, ptr %old_quality, i64 %length)
%same = and i1 %same_value, %same_quality
br i1 %same, label %again, label %note
note:
%new_row = getelementptr i8, ptr %old_quality, i64 %length
%new_value = getelementptr i8, ptr %new_row, i64 8
%new_quality = getelementptr i8, ptr %new_value, i64 %size
call void @copy(ptr %new_row, ptr %m, i64 8)
call void @copy(ptr %new_value, ptr %value, i64 %size)
call void @copy(ptr %new_quality, ptr %quality, i64 %length)
store ptr %new_row, ptr %row_at
br label %again
again:
%more = add i64 %done, 1
%is_well = icmp eq i32 %fault, 0
br i1 %is_well, label %next, label %end
end:
%result = phi i32 [0, %next], [%fault, %again]
ret i32 %result
}
"""


@cache
def _loop() -> tuple[NativeCode, Callable[..., int]]:
    text = "".join(_EQUAL_PIECES.substitute(width=width, bits=8 * width) for width in (16, 1)) + _LOOP
    code = NativeCode(compile_text(text))
    return code, _Watch(code.address)


class Lookout:
    """Call `aim`, then `begin` before each run of at most `most_scans`, and `changes` after it."""

    def __init__(self) -> None:
        self._aim = (ctypes.c_uint64 * 5)()
        self._log, self._row_size = pinned(bytearray(_SCAN.size)), _SCAN.size
        self._memory: object = None
        self.most_scans = 0

    def around(self, code: NativeCode) -> WatchedCode:
        return WatchedCode(code, self._aim)

    def aim(self, memory: bytearray, spans: Sequence[slice], programs: int) -> None:
        """`spans` are those of the value and of the quality. Either may be empty. So many `programs` share the log."""
        self._memory = view = pinned(memory)
        start = ctypes.addressof(view)
        self._aim[:4] = [number for span in spans for number in (start + span.start, span.stop - span.start)]
        self._row_size = _SCAN.size + self._aim[1] + self._aim[3]
        self.most_scans = max(1, _LOG_BYTES // self._row_size // programs)
        if len(self._log) < (size := (self.most_scans * programs + 1) * self._row_size):
            self._log = pinned(bytearray(size))

    def begin(self, seen: bytes) -> None:
        ctypes.memmove(ctypes.addressof(self._log) + _SCAN.size, seen, len(seen))
        self._aim[4] = ctypes.addressof(self._log)

    def changes(self) -> list[tuple[int, bytes]]:
        """Each scan's number, by the count of the program that ran it, and the bytes that it left."""
        first = ctypes.addressof(self._log)
        rows = ctypes.string_at(first + self._row_size, self._aim[4] - first)
        return list(struct.iter_unpack(f"=Q{self._row_size - _SCAN.size}s", rows))


class WatchedCode:
    def __init__(self, code: NativeCode, aim: ctypes.Array[ctypes.c_uint64]) -> None:
        self._code, self._aim = code, aim

    def bind(self, memory: bytearray | memoryview, overlay: bytearray | None = None) -> Runner:
        views = pinned(memory), pinned(overlay or memory)
        watch, places = _loop()[1], (self._code.address, *map(ctypes.addressof, views))
        aim = ctypes.addressof(self._aim)

        def run(scans: int, _keep_alive: object = (self, views)) -> int:
            return watch(*places, scans, aim)

        return run
