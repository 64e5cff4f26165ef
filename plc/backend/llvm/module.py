"""Writes a scan as LLVM assembly, with the entry `i32 run(ptr memory, i64 scans, ptr overlay)`.

The text is written directly, since llvmlite's builder would take longer than all of LLVM. It is cut into short
functions, which keeps the compile linear in the program's size.
"""

from __future__ import annotations

from collections.abc import Sequence
from string import Template

from plc import ir
from plc.backend.llvm.function import Function, Module

_LINES_A_FUNCTION = 1000
_METADATA = "!0 = !{}"  # the empty note that marks a select as unpredictable
_ENTRY = Template("""
define i32 @run(ptr noalias %m, i64 %scans, ptr noalias %o) nounwind {
entry:
%k = getelementptr i8, ptr @constants, i64 0
br label %next
next:
%done = phi i64 [0, %entry], [%more, %again]
%finished = icmp sge i64 %done, %scans
br i1 %finished, label %end, label %scan
scan:
$calls
br label %again
again:
%more = add i64 %done, 1
br label %next
end:
ret i32 0
}
""")
_MASKED_COPY = Template("""
define internal void @masked_copy(ptr %m, ptr %o, i32 %to, i32 %from, i32 %size) nounwind {
entry:
br label %next
next:
%i = phi i32 [0, %entry], [%more, %next]
%from_at = add i32 %from, %i
%to_at = add i32 %to, %i
%source = getelementptr i8, ptr %m, i32 %from_at
%target = getelementptr i8, ptr %m, i32 %to_at
%mask_at = getelementptr i8, ptr %o, i32 %to_at
%forced_at = getelementptr i8, ptr %mask_at, i32 $size
%byte = load i8, ptr %source
%mask = load i8, ptr %mask_at
%forced = load i8, ptr %forced_at
%keep = xor i8 %mask, -1
%kept = and i8 %byte, %keep
%new = or i8 %kept, %forced
store i8 %new, ptr %target
%more = add i32 %i, 1
%go_on = icmp slt i32 %more, %size
br i1 %go_on, label %next, label %end
end:
ret void
}
""")


def llvm_text(body: Sequence[ir.Statement], forced_size: int = 0) -> str:
    """With `forced_size`, the size of memory, each store goes through the overlay: that many masks, then values."""
    module = Module(forced_size)
    entry, part = Function(module), Function(module)
    for step in module.steps(body):
        part.run([step], {})
        if len(part.lines) > _LINES_A_FUNCTION:
            entry.call_function(part.finish([]), [], part.can_fault)
            part = Function(module)
    entry.call_function(part.finish([]), [], part.can_fault)
    helpers = _MASKED_COPY.substitute(size=forced_size) if forced_size else ""
    run = _ENTRY.substitute(calls="\n".join(entry.lines))
    data = module.constants.data
    escaped = "".join(f"\\{byte:02x}" for byte in data)
    table = f'@constants = internal constant [{len(data)} x i8] c"{escaped}", align 64'
    return "\n".join([*sorted(module.declarations), table, helpers, *module.functions, run, _METADATA])
