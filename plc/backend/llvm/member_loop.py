"""Native code for one scan of a system whose members have no links. It can stand wherever a program's code can."""

from __future__ import annotations

import ctypes
from functools import cache

from plc.backend.llvm.machine_code import compile_text
from plc.backend.llvm.native import NativeCode
from plc.model.program.alarms import HAS_CHANGES
from plc.model.program.members import RUNNING


class Turn(ctypes.Structure):
    """The first four are addresses. The code runs if the byte at `mode` says so, and leaves its `outcome`."""

    _fields_ = [(name, ctypes.c_uint64) for name in ("code", "memory", "overlay", "mode", "period", "outcome")]


# In place of an overlay it takes a table of turns, whose first has only the system's cycle as its period, and whose
# last has no code. It returns a fault at once, and HAS_CHANGES after the last turn if any gave that.
_TEXT = f"""
define i32 @run(ptr %m, i64 %one, ptr %table) nounwind {{
entry:
%cycle_at = getelementptr i64, ptr %table, i64 4
%time_at = getelementptr i64, ptr %m, i64 1
%cycle = load i64, ptr %cycle_at
%last_scan = load i64, ptr %m, align 1
%last_time = load i64, ptr %time_at, align 1
%scan = add i64 %last_scan, 1
%time = add i64 %last_time, %cycle
store i64 %scan, ptr %m, align 1
store i64 %time, ptr %time_at, align 1
br label %next
next:
%before = phi ptr [%table, %entry], [%turn, %done]
%result = phi i32 [0, %entry], [%next_result, %done]
%turn = getelementptr i8, ptr %before, i64 {ctypes.sizeof(Turn)}
%code = load ptr, ptr %turn
%is_end = icmp eq ptr %code, null
br i1 %is_end, label %end, label %look
look:
%memory_at = getelementptr i64, ptr %turn, i64 1
%overlay_at = getelementptr i64, ptr %turn, i64 2
%mode_at = getelementptr i64, ptr %turn, i64 3
%period_at = getelementptr i64, ptr %turn, i64 4
%outcome_at = getelementptr i64, ptr %turn, i64 5
%mode_place = load ptr, ptr %mode_at
%mode = load i8, ptr %mode_place
%is_running = icmp eq i8 %mode, {RUNNING}
br i1 %is_running, label %time_it, label %done
time_it:
%period = load i64, ptr %period_at
%is_always_due = icmp eq i64 %period, 1
br i1 %is_always_due, label %run, label %divide
divide:
%phase = urem i64 %scan, %period
%is_due = icmp eq i64 %phase, 0
br i1 %is_due, label %run, label %done
run:
%memory = load ptr, ptr %memory_at
%overlay = load ptr, ptr %overlay_at
%returned = call i32 %code(ptr %memory, i64 1, ptr %overlay)
switch i32 %returned, label %failed [i32 0, label %done i32 {HAS_CHANGES}, label %done]
failed:
ret i32 %returned
done:
%outcome = phi i32 [0, %look], [0, %divide], [%returned, %run], [%returned, %run]
%wide = zext i32 %outcome to i64
store i64 %wide, ptr %outcome_at
%next_result = or i32 %result, %outcome
br label %next
end:
ret i32 %result
}}
"""


@cache
def member_loop() -> NativeCode:
    return NativeCode(compile_text(_TEXT))
