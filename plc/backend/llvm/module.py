"""Writes a scan as LLVM assembly, with the entry `i32 run(ptr memory, i64 scans, ptr overlay)`.

The text is written directly, since llvmlite's builder would take longer than all of LLVM. It is cut into short
functions, which keeps the compile linear in the program's size.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from string import Template

from plc import ir
from plc.backend.llvm.function import Function, Module

_LINES_A_FUNCTION = 1000
_FEWEST_SHELVED_LANES = 24  # for fewer, the second loop would lengthen the compile
# Windows would need a helper of its C library for so large a frame.
_LARGEST_SHELF = 0 if sys.platform == "win32" else 100_000
# The notes that mark a select as unpredictable, and a branch as rare.
_METADATA = '!0 = !{}\n!1 = !{!"branch_weights", i32 1, i32 20}'
_ENTRY = Template("""
define i32 @run(ptr noalias %m, i64 %scans, ptr noalias $overlay) nounwind {
entry:
$cells
%k = getelementptr i8, ptr @constants, i64 0
br label %next
next:
%done = phi i64 [0, %entry], [%more, %again]
%finished = icmp sge i64 %done, %scans
br i1 %finished, label %end, label %scan
scan:
$flags
$calls
br label %again
again:
%more = add i64 %done, 1
br label %next
end:
ret i32 0
}
""")
_SHELF_FLAGS = """
%is_first = icmp eq i64 %done, 0
%first = zext i1 %is_first to i8
store i8 %first, ptr %o
%left = sub i64 %scans, %done
%is_last = icmp eq i64 %left, 1
%last = zext i1 %is_last to i8
%last_at = getelementptr i8, ptr %o, i64 1
store i8 %last, ptr %last_at
"""
# Copies in pieces of one width for as long as a whole piece is left, and gives the number of bytes done.
_MASKED_PIECES = Template("""
define internal i32 @masked_$width(ptr %m, ptr %o, i32 %to, i32 %from, i32 %size, i32 %done) nounwind {
entry:
br label %next
next:
%i = phi i32 [%done, %entry], [%more, %piece]
%more = add i32 %i, $width
%fits = icmp sle i32 %more, %size
br i1 %fits, label %piece, label %end
piece:
%from_at = add i32 %from, %i
%to_at = add i32 %to, %i
%source = getelementptr i8, ptr %m, i32 %from_at
%target = getelementptr i8, ptr %m, i32 %to_at
%mask_at = getelementptr i8, ptr %o, i32 %to_at
%forced_at = getelementptr i8, ptr %mask_at, i32 $size
%bytes = load <$width x i8>, ptr %source, align 1
%mask = load <$width x i8>, ptr %mask_at, align 1
%forced = load <$width x i8>, ptr %forced_at, align 1
%covered = or <$width x i8> %bytes, %mask
%kept = xor <$width x i8> %covered, %mask
%new = or <$width x i8> %kept, %forced
store <$width x i8> %new, ptr %target, align 1
br label %next
end:
ret i32 %i
}
""")
_MASKED_COPY = """
define internal void @masked_copy(ptr %m, ptr %o, i32 %to, i32 %from, i32 %size) nounwind {
%done = call i32 @masked_32(ptr %m, ptr %o, i32 %to, i32 %from, i32 %size, i32 0)
%all = call i32 @masked_1(ptr %m, ptr %o, i32 %to, i32 %from, i32 %size, i32 %done)
ret void
}
"""


def llvm_text(body: Sequence[ir.Statement], forced_size: int = 0) -> str:
    """With `forced_size`, the size of memory, each store goes through the overlay: that many masks, then values."""
    module = Module(body, forced_size)
    entry, part = Function(module), Function(module)
    for step in module.steps(body):
        part.run([step], {})
        if len(part.lines) > _LINES_A_FUNCTION:
            entry.call_function(part.finish([]), [], part.can_fault)
            part = Function(module)
    if entry.lines:
        entry.call_function(part.finish([]), [], part.can_fault)
    else:
        entry = part  # a call would be much of so short a scan
    pieces = (_MASKED_PIECES.substitute(size=forced_size, width=width) for width in (32, 1))
    helpers = "".join([*pieces, _MASKED_COPY]) if forced_size else ""
    shelf = _write_lanes(module, body) if module.lanes else 0
    cells = "\n".join([*entry.cells, f"%o = alloca i8, i32 {shelf}, align 64" if shelf else ""])
    overlay, flags = ("%unused", _SHELF_FLAGS) if shelf else ("%o", "")
    run = _ENTRY.substitute(overlay=overlay, cells=cells, flags=flags, calls=entry.code())
    data = module.constants.data
    escaped = "".join(f"\\{byte:02x}" for byte in data)
    table = f'@constants = internal constant [{len(data)} x i8] c"{escaped}", align 64'
    return "\n".join([*sorted(module.declarations), table, helpers, *module.functions, run, _METADATA])


def _write_lanes(module: Module, body: Sequence[ir.Statement]) -> int:
    """Returns the size of the shelf that they need."""
    from plc.backend.llvm.lanes import SHELF_START, LanesFunction
    from plc.ir.privacy import Private, private_places

    is_worthwhile = any(lanes.count >= _FEWEST_SHELVED_LANES for lanes in module.lanes)
    privates = private_places(body, module.lanes) if is_worthwhile else [Private()] * len(module.lanes)
    end = SHELF_START
    for number, (lanes, private) in enumerate(zip(module.lanes, privates, strict=True), 1):
        if lanes.count < _FEWEST_SHELVED_LANES or end + 8 * len(private.kept) * lanes.count > _LARGEST_SHELF:
            private = Private()
        end += LanesFunction(function := Function(module), lanes, private, end).write()
        function.finish([], f"@lanes{number}")
    return end if is_worthwhile else 0
