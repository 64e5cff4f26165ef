"""Native code that writes rows of bytes as lines of numbers, just as `format_value` writes each of them.

A REAL shows as its shortest decimal of at least six digits. Take 0.1, which memory holds as 0.100000001490116. It is
multiplied by ten until it has six digits before the point, and rounded to 100000. Since 100000 / 10^6 rounds to the
same REAL, that is its decimal; otherwise one more digit would be tried. From 0.0001 up this takes at most 10^12, and
the product of that and a REAL is exact in a double. Smaller and very large values are left to the caller.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from plc.backend.llvm.machine_code import compile_text
from plc.backend.llvm.native import NativeCode, pinned

_LONGEST_CELL = 22  # the least TIME, and a separator
_GAP = struct.Struct("=II")


class Form(IntEnum):
    BOOL = 0
    UNSIGNED = 1
    SIGNED = 2
    TIME = 3
    REAL = 4
    OTHER = 5


class Cells(NamedTuple):
    """So many values lie end to end in a row. A space follows each but the last, which `ending` follows."""

    position: int
    length: int
    width: int
    form: Form
    ending: int


_TEXT = f"""
; Writes number / 10^decimals, without the zeros at the end of its fraction, and gives the end of the text.
define internal ptr @decimal(ptr %out, i1 %is_negative, i64 %number, i64 %decimals, i64 %fewest_decimals) nounwind {{
entry:
store i8 {ord("-")}, ptr %out
%sign = zext i1 %is_negative to i64
%start = getelementptr i8, ptr %out, i64 %sign
br label %trim
trim:
%n = phi i64 [%number, %entry], [%tenth, %try]
%places = phi i64 [%decimals, %entry], [%fewer, %try]
%may_trim = icmp ugt i64 %places, %fewest_decimals
br i1 %may_trim, label %try, label %count
try:
%tenth = udiv i64 %n, 10
%last = urem i64 %n, 10
%fewer = sub i64 %places, 1
%is_zero = icmp eq i64 %last, 0
br i1 %is_zero, label %trim, label %count
count:
%rest = phi i64 [%n, %trim], [%n, %try], [%higher, %count]
%counted = phi i64 [0, %trim], [0, %try], [%digits, %count]
%higher = udiv i64 %rest, 10
%digits = add i64 %counted, 1
%has_higher = icmp ne i64 %higher, 0
%is_in_fraction = icmp ule i64 %digits, %places
%goes_on = or i1 %has_higher, %is_in_fraction
br i1 %goes_on, label %count, label %place
place:
%has_point = icmp ne i64 %places, 0
%point = zext i1 %has_point to i64
%whole_digits = sub i64 %digits, %places
%point_at = getelementptr i8, ptr %start, i64 %whole_digits
store i8 {ord(".")}, ptr %point_at
br label %write
write:
%left = phi i64 [%n, %place], [%next_left, %write]
%after = phi i64 [%digits, %place], [%index, %write]
%index = sub i64 %after, 1
%next_left = udiv i64 %left, 10
%digit = urem i64 %left, 10
%byte = trunc i64 %digit to i8
%character = add i8 %byte, {ord("0")}
%is_past_point = icmp uge i64 %index, %whole_digits
%shift = zext i1 %is_past_point to i64
%column = add i64 %index, %shift
%at = getelementptr i8, ptr %start, i64 %column
store i8 %character, ptr %at
%is_written = icmp eq i64 %index, 0
br i1 %is_written, label %end, label %write
end:
%size = add i64 %digits, %point
%end_at = getelementptr i8, ptr %start, i64 %size
ret ptr %end_at
}}

; Gives the end of the text, or null for a value that is left to the caller.
define internal ptr @real(ptr %out, i32 %bits) nounwind {{
entry:
%is_negative = icmp slt i32 %bits, 0
%size_bits = and i32 %bits, {2**31 - 1}
%single = bitcast i32 %size_bits to float
%value = fpext float %single to double
%is_zero = icmp eq i32 %size_bits, 0
br i1 %is_zero, label %zero, label %bounds
zero:
%zero_end = call ptr @decimal(ptr %out, i1 %is_negative, i64 0, i64 1, i64 1)
ret ptr %zero_end
bounds:
%is_not_small = fcmp oge double %value, 1.0e-4
%is_not_large = fcmp olt double %value, 1.0e6
%is_usual = and i1 %is_not_small, %is_not_large
br i1 %is_usual, label %scale, label %unusual
unusual:
ret ptr null
scale:
%power = phi double [1.0, %bounds], [%next_power, %scale], [%next_power, %try]
%decimals = phi i64 [0, %bounds], [%more, %scale], [%more, %try]
%next_power = fmul double %power, 10.0
%more = add i64 %decimals, 1
%scaled = fmul double %value, %power
%has_six = fcmp oge double %scaled, 1.0e5
br i1 %has_six, label %try, label %scale
try:
%lifted = fadd double %scaled, {2**52}.0
%rounded = fsub double %lifted, {2**52}.0
%candidate = fdiv double %rounded, %power
%back = fptrunc double %candidate to float
%is_same = fcmp oeq float %back, %single
br i1 %is_same, label %found, label %scale
found:
%number = fptosi double %rounded to i64
%tenfold = mul i64 %number, 10
%end = call ptr @decimal(ptr %out, i1 %is_negative, i64 %tenfold, i64 %more, i64 1)
ret ptr %end
}}

; Gives the size of the text. For each gap that it leaves, it notes the value's offset and the number of its `Cells`.
define i64 @run(ptr %rows, i64 %size, i64 %row_size, ptr %table, i64 %entries, ptr %text, ptr %gaps) nounwind {{
entry:
br label %cells
cells:
%row = phi i64 [0, %entry], [%next_row, %cells_done]
%entry_number = phi i64 [0, %entry], [%next_entry, %cells_done]
%first_out = phi ptr [%text, %entry], [%next_out, %cells_done]
%first_gap = phi ptr [%gaps, %entry], [%next_gap, %cells_done]
%position_at = getelementptr [5 x i64], ptr %table, i64 %entry_number
%length_at = getelementptr i64, ptr %position_at, i64 1
%width_at = getelementptr i64, ptr %position_at, i64 2
%form_at = getelementptr i64, ptr %position_at, i64 3
%ending_at = getelementptr i8, ptr %position_at, i64 32
%position = load i64, ptr %position_at, align 1
%length = load i64, ptr %length_at, align 1
%width = load i64, ptr %width_at, align 1
%form = load i64, ptr %form_at, align 1
%ending = load i8, ptr %ending_at
%first_offset = add i64 %row, %position
br label %cell
cell:
%offset = phi i64 [%first_offset, %cells], [%next_offset, %separate]
%left = phi i64 [%length, %cells], [%fewer, %separate]
%out = phi ptr [%first_out, %cells], [%next_out, %separate]
%gap = phi ptr [%first_gap, %cells], [%next_gap, %separate]
%value_at = getelementptr i8, ptr %rows, i64 %offset
switch i64 %form, label %integer [
i64 {Form.BOOL}, label %bool
i64 {Form.REAL}, label %real
i64 {Form.OTHER}, label %other
]
bool:
%truth = load i8, ptr %value_at
%is_true = icmp ne i8 %truth, 0
%digit = select i1 %is_true, i8 {ord("1")}, i8 {ord("0")}
store i8 %digit, ptr %out
%bool_end = getelementptr i8, ptr %out, i64 1
br label %separate
integer:
; The eight bytes that end with the value are inside the row, since no narrower value lies in its first eight.
%past = getelementptr i8, ptr %value_at, i64 %width
%word_at = getelementptr i8, ptr %past, i64 -8
%word = load i64, ptr %word_at, align 1
%bits = mul i64 %width, 8
%spare = sub i64 64, %bits
%unsigned = lshr i64 %word, %spare
%signed = ashr i64 %word, %spare
%has_sign = icmp ne i64 %form, {Form.UNSIGNED}
%has_top_bit = icmp slt i64 %word, 0
%is_negative = and i1 %has_sign, %has_top_bit
%negated = sub i64 0, %signed
%number = select i1 %is_negative, i64 %negated, i64 %unsigned
%is_time = icmp eq i64 %form, {Form.TIME}
%decimals = select i1 %is_time, i64 6, i64 0
%integer_end = call ptr @decimal(ptr %out, i1 %is_negative, i64 %number, i64 %decimals, i64 0)
br label %separate
real:
%real_bits = load i32, ptr %value_at, align 1
%real_end = call ptr @real(ptr %out, i32 %real_bits)
%is_left = icmp eq ptr %real_end, null
br i1 %is_left, label %other, label %separate
other:
store [2 x i8] c"%s", ptr %out, align 1
%other_end = getelementptr i8, ptr %out, i64 2
%high_half = shl i64 %entry_number, 32
%note = or i64 %high_half, %offset
store i64 %note, ptr %gap, align 1
%later_gap = getelementptr i64, ptr %gap, i64 1
br label %separate
separate:
%end = phi ptr [%bool_end, %bool], [%integer_end, %integer], [%real_end, %real], [%other_end, %other]
%next_gap = phi ptr [%gap, %bool], [%gap, %integer], [%gap, %real], [%later_gap, %other]
%fewer = sub i64 %left, 1
%is_last = icmp eq i64 %fewer, 0
%separator = select i1 %is_last, i8 %ending, i8 {ord(" ")}
store i8 %separator, ptr %end
%next_out = getelementptr i8, ptr %end, i64 1
%next_offset = add i64 %offset, %width
br i1 %is_last, label %cells_done, label %cell
cells_done:
%following = add i64 %entry_number, 1
%ends_row = icmp eq i64 %following, %entries
%next_entry = select i1 %ends_row, i64 0, i64 %following
%advance = select i1 %ends_row, i64 %row_size, i64 0
%next_row = add i64 %row, %advance
%has_more = icmp ult i64 %next_row, %size
br i1 %has_more, label %cells, label %done
done:
%from = ptrtoint ptr %text to i64
%to = ptrtoint ptr %next_out to i64
%written = sub i64 %to, %from
ret i64 %written
}}
"""
_POINTER, _NUMBER = ctypes.c_void_p, ctypes.c_int64
_Write = ctypes.CFUNCTYPE(_NUMBER, _POINTER, _NUMBER, _NUMBER, _POINTER, _NUMBER, _POINTER, _POINTER)


@cache
def _writer() -> tuple[NativeCode, Callable[..., int]]:
    code = NativeCode(compile_text(_TEXT))
    return code, _Write(code.address)


class NumberLines:
    def __init__(self, table: Sequence[Cells], row_size: int) -> None:
        self._table, self._entries = b"".join(struct.pack("=5q", *each) for each in table), len(table)
        self._row_size, self.cells = row_size, sum(each.length for each in table)
        self._text = self._gaps = pinned(bytearray())

    def text(self, rows: bytes) -> tuple[str, Iterator[tuple[int, int]]]:
        """Of one row or more. The text has `%s` for each value that is left to the caller. For each of those it also
        gives the value's offset in `rows`, and its entry's place in the table."""
        cells = len(rows) // self._row_size * self.cells
        if len(self._text) < cells * _LONGEST_CELL:
            self._text, self._gaps = pinned(bytearray(cells * _LONGEST_CELL)), pinned(bytearray(cells * _GAP.size))
        size = _writer()[1](rows, len(rows), self._row_size, self._table, self._entries, self._text, self._gaps)
        text = str(memoryview(self._text)[:size], "ascii")
        return text, _GAP.iter_unpack(memoryview(self._gaps)[: _GAP.size * text.count("%") if "%" in text else 0])
