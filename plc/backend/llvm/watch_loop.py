"""A native loop around a program's code, which gives it timed inputs, and logs the scans that change chosen bytes.

A call from Python costs more than a usual scan, so `plc sim` and `run_until` must not return after each.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable
from functools import cache

from plc.backend.llvm.machine_code import compile_text
from plc.backend.llvm.native import NativeCode
from plc.model.program.alarms import HAS_CHANGES

PIECE = 32  # bytes that are compared at once
# A feed is a run of inputs, each of which is an INPUT and its stores. A store is a STORE and its bytes.
INPUT = struct.Struct("=QI")  # the scan that takes it, and the size of its stores
STORE = struct.Struct("=II")  # an offset in memory, and a size
END_OF_FEED = INPUT.pack(0, 0)


class LogState(ctypes.Structure):
    """A row holds a copy of each piece, and the masks have the shape of a row. All but `pieces` are addresses."""

    _fields_ = [(name, ctypes.c_uint64) for name in ("pieces", "offsets", "masks", "newest_row", "last_row")]


class LoopState(ctypes.Structure):
    """The loop's one argument, since ctypes takes long to pass several. All but the last two are addresses.

    `stops` and `changes` are those of `LogState`s, or 0, and `feed` is that of the next input. With a `judge`, the loop
    keeps no log of `stops`. After each scan it copies those pieces to the same offsets of `judged_memory`, and calls
    the judge on that, as it calls a program. It stops if the judge returns anything but 0.
    """

    _fields_ = [
        (name, ctypes.c_uint64)
        for name in (
            "code",
            "memory",
            "overlay",
            "stops",
            "changes",
            "feed",
            "judge",
            "judged_memory",
            "scans",
            "stopped",
        )
    ]


_FIELDS = "\n".join(
    f"%{name}_at = getelementptr i64, ptr %state, i64 {place}" for place, (name, *_) in enumerate(LoopState._fields_)
)
_TEXT = f"""
; Adds a row if a masked bit differs from the newest row, and says whether that has filled the log.
define internal i1 @note(ptr %m, ptr %log) nounwind {{
entry:
%offsets_at = getelementptr i64, ptr %log, i64 1
%masks_at = getelementptr i64, ptr %log, i64 2
%row_at = getelementptr i64, ptr %log, i64 3
%last_at = getelementptr i64, ptr %log, i64 4
%pieces = load i64, ptr %log
%offsets = load ptr, ptr %offsets_at
%masks = load ptr, ptr %masks_at
%row = load ptr, ptr %row_at
br label %compare
compare:
%i = phi i64 [0, %entry], [%next_i, %compare]
%so_far = phi <4 x i64> [zeroinitializer, %entry], [%differences, %compare]
%offset_at = getelementptr i64, ptr %offsets, i64 %i
%offset = load i64, ptr %offset_at
%now_at = getelementptr i8, ptr %m, i64 %offset
%was_at = getelementptr <4 x i64>, ptr %row, i64 %i
%mask_at = getelementptr <4 x i64>, ptr %masks, i64 %i
%now = load <4 x i64>, ptr %now_at, align 1
%was = load <4 x i64>, ptr %was_at, align 1
%mask = load <4 x i64>, ptr %mask_at, align 1
%different = xor <4 x i64> %now, %was
%watched = and <4 x i64> %different, %mask
%differences = or <4 x i64> %so_far, %watched
%next_i = add i64 %i, 1
%has_more = icmp ult i64 %next_i, %pieces
br i1 %has_more, label %compare, label %judge
judge:
%bits = bitcast <4 x i64> %differences to i256
%is_same = icmp eq i256 %bits, 0
br i1 %is_same, label %same, label %add
same:
ret i1 false
add:
%new_row = getelementptr <4 x i64>, ptr %row, i64 %pieces
br label %copy
copy:
%k = phi i64 [0, %add], [%next_k, %copy]
%from_at = getelementptr i64, ptr %offsets, i64 %k
%from = load i64, ptr %from_at
%source = getelementptr i8, ptr %m, i64 %from
%target = getelementptr <4 x i64>, ptr %new_row, i64 %k
%piece = load <4 x i64>, ptr %source, align 1
store <4 x i64> %piece, ptr %target, align 1
%next_k = add i64 %k, 1
%is_left = icmp ult i64 %next_k, %pieces
br i1 %is_left, label %copy, label %added
added:
store ptr %new_row, ptr %row_at
%last_row = load ptr, ptr %last_at
%is_full = icmp eq ptr %new_row, %last_row
ret i1 %is_full
}}

; Makes the stores of one input, and gives the next input.
define internal ptr @take(ptr %m, ptr %input) nounwind {{
entry:
%size_at = getelementptr i8, ptr %input, i64 8
%size = load i32, ptr %size_at, align 1
%first = getelementptr i8, ptr %input, i64 {INPUT.size}
%end = getelementptr i8, ptr %first, i32 %size
br label %next
next:
%store = phi ptr [%first, %entry], [%after, %byte]
%is_done = icmp eq ptr %store, %end
br i1 %is_done, label %done, label %begin
begin:
%length_at = getelementptr i8, ptr %store, i64 4
%offset = load i32, ptr %store, align 1
%length = load i32, ptr %length_at, align 1
%data = getelementptr i8, ptr %store, i64 {STORE.size}
%after = getelementptr i8, ptr %data, i32 %length
%place = getelementptr i8, ptr %m, i32 %offset
br label %byte
byte:
%source = phi ptr [%data, %begin], [%next_source, %byte]
%target = phi ptr [%place, %begin], [%next_target, %byte]
%held = load i8, ptr %source
store i8 %held, ptr %target
%next_source = getelementptr i8, ptr %source, i64 1
%next_target = getelementptr i8, ptr %target, i64 1
%is_stored = icmp eq ptr %next_source, %after
br i1 %is_stored, label %next, label %byte
done:
ret ptr %end
}}

define internal void @copy_pieces(ptr %to, ptr %m, ptr %log) nounwind {{
entry:
%offsets_at = getelementptr i64, ptr %log, i64 1
%pieces = load i64, ptr %log
%offsets = load ptr, ptr %offsets_at
br label %copy
copy:
%i = phi i64 [0, %entry], [%next_i, %copy]
%offset_at = getelementptr i64, ptr %offsets, i64 %i
%offset = load i64, ptr %offset_at
%source = getelementptr i8, ptr %m, i64 %offset
%target = getelementptr i8, ptr %to, i64 %offset
%piece = load <4 x i64>, ptr %source, align 1
store <4 x i64> %piece, ptr %target, align 1
%next_i = add i64 %i, 1
%has_more = icmp ult i64 %next_i, %pieces
br i1 %has_more, label %copy, label %end
end:
ret void
}}

define i32 @run(ptr %state) nounwind {{
entry:
{_FIELDS}
%code = load ptr, ptr %code_at
%m = load ptr, ptr %memory_at
%o = load ptr, ptr %overlay_at
%stops = load ptr, ptr %stops_at
%changes = load ptr, ptr %changes_at
%judge = load ptr, ptr %judge_at
%judged = load ptr, ptr %judged_memory_at
%scans = load i64, ptr %scans_at
%has_stops = icmp ne ptr %stops, null
%has_changes = icmp ne ptr %changes, null
%has_judge = icmp ne ptr %judge, null
br label %next
next:
%left = phi i64 [%scans, %entry], [%fewer, %again]
%is_finished = icmp sle i64 %left, 0
br i1 %is_finished, label %end, label %feed
feed:
%input = load ptr, ptr %feed_at
%due = load i64, ptr %input, align 1
%scans_run = load i64, ptr %m, align 1
%coming = add i64 %scans_run, 1
%is_due = icmp eq i64 %due, %coming
br i1 %is_due, label %take, label %scan
take:
%next_input = call ptr @take(ptr %m, ptr %input)
store ptr %next_input, ptr %feed_at
br label %feed
scan:
%outcome = call i32 %code(ptr %m, i64 1, ptr %o)
%is_quiet = icmp eq i32 %outcome, 0
%has_alarms = icmp eq i32 %outcome, {HAS_CHANGES}
%is_whole = or i1 %is_quiet, %has_alarms
br i1 %is_whole, label %look, label %end
look:
br i1 %has_stops, label %choose, label %looked
choose:
br i1 %has_judge, label %ask_judge, label %note_stops
ask_judge:
call void @copy_pieces(ptr %judged, ptr %m, ptr %stops)
%verdict = call i32 %judge(ptr %judged, i64 1, ptr %judged)
%is_convinced = icmp ne i32 %verdict, 0
br label %looked
note_stops:
%stops_filled = call i1 @note(ptr %m, ptr %stops)
br label %looked
looked:
%is_stopped = phi i1 [false, %look], [%is_convinced, %ask_judge], [%stops_filled, %note_stops]
br i1 %has_changes, label %note_changes, label %noted
note_changes:
%changes_filled = call i1 @note(ptr %m, ptr %changes)
br label %noted
noted:
%is_full = phi i1 [false, %looked], [%changes_filled, %note_changes]
%must_stop = or i1 %is_stopped, %is_full
br i1 %must_stop, label %stop, label %again
stop:
store i64 1, ptr %stopped_at
br label %end
again:
%fewer = sub i64 %left, 1
br i1 %has_alarms, label %end, label %next
end:
%result = phi i32 [0, %next], [%outcome, %scan], [%outcome, %stop], [%outcome, %again]
ret i32 %result
}}
"""


@cache
def _code() -> NativeCode:
    return NativeCode(compile_text(_TEXT))


@cache
def watch_loop() -> Callable[[object], int]:
    """It takes a `LoopState` by reference. Neither log may be full.

    It returns what the last scan returned, and does so early if that is not 0, or if that scan has set `stopped`.
    """
    loop = ctypes.CFUNCTYPE(ctypes.c_int32)(_code().address)
    loop.argtypes = None  # type: ignore[assignment]
    return loop
