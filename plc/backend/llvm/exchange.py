"""A native call that stores some inputs, runs one scan, and converts some REALs for Python.

A call from Python costs more than a usual scan, and so does each store, so a plant model's step gets one call in all.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from plc.backend.llvm.machine_code import compile_text
from plc.backend.llvm.native import NativeCode, address_of, pinned

_FIRST_DECADE, _LAST_DECADE = -4, 12
_POWERS = [10.0**each for each in range(_FIRST_DECADE, _LAST_DECADE + 1)]

# A list of copies is rows of a target, an origin and a size, and ends with a null target.
#
# `shortest` does what `to_public` does for a REAL: it rounds to 6, 7, 8 and 9 digits until that reads back the same.
# For 38.2000008 and 6 digits that is 38.2000008 * 10^4, rounded to 382000, and divided by 10^4. The product is exact,
# since 24 bits times 5^12 fit a double. Beyond the table of powers they would not, and it gives up with a NaN.
_TEXT = f"""
@powers = internal constant [{len(_POWERS)} x double] [{", ".join(f"double {each:f}" for each in _POWERS)}]
declare double @llvm.fabs.f64(double)

define internal double @power(i64 %exponent) nounwind {{
%row = sub i64 %exponent, {_FIRST_DECADE}
%at = getelementptr double, ptr @powers, i64 %row
%power = load double, ptr %at
ret double %power
}}
define internal double @shortest(float %real) nounwind {{
entry:
%x = fpext float %real to double
%size = call double @llvm.fabs.f64(double %x)
%is_zero = fcmp oeq double %x, 0.0
br i1 %is_zero, label %itself, label %bounds
bounds:
%not_small = fcmp oge double %size, {_POWERS[0]:f}
%not_large = fcmp olt double %size, {_POWERS[-1]:f}
%fits = and i1 %not_small, %not_large
br i1 %fits, label %find, label %give_up
find:
%decade = phi i64 [{_FIRST_DECADE}, %bounds], [%next_decade, %find]
%next_decade = add i64 %decade, 1
%end = call double @power(i64 %next_decade)
%is_beyond = fcmp oge double %size, %end
%for_six_digits = sub i64 5, %decade
br i1 %is_beyond, label %find, label %round
round:
%places = phi i64 [%for_six_digits, %find], [%more_places, %round]
%more_places = add i64 %places, 1
%has_places = icmp sge i64 %places, 0
%zeros = sub i64 0, %places
%up_by = select i1 %has_places, i64 %places, i64 0
%down_by = select i1 %has_places, i64 0, i64 %zeros
%up = call double @power(i64 %up_by)
%down = call double @power(i64 %down_by)
%raised = fmul double %x, %up
%scaled = fdiv double %raised, %down
%shifted = fadd double %scaled, {1.5 * 2**52:f}
%whole = fsub double %shifted, {1.5 * 2**52:f}
%lowered = fdiv double %whole, %up
%decimal = fmul double %lowered, %down
%read_back = fptrunc double %decimal to float
%is_same = fcmp oeq float %read_back, %real
br i1 %is_same, label %found, label %round
found:
ret double %decimal
itself:
ret double %x
give_up:
ret double 0x7FF8000000000000
}}
define internal void @copy(ptr %list) nounwind {{
entry:
br label %next
next:
%row = phi ptr [%list, %entry], [%next_row, %byte]
%to = load ptr, ptr %row
%is_end = icmp eq ptr %to, null
br i1 %is_end, label %end, label %begin
begin:
%from_at = getelementptr i64, ptr %row, i64 1
%size_at = getelementptr i64, ptr %row, i64 2
%next_row = getelementptr i64, ptr %row, i64 3
%from = load ptr, ptr %from_at
%size = load i64, ptr %size_at
br label %byte
byte:
%i = phi i64 [0, %begin], [%more, %byte]
%source = getelementptr i8, ptr %from, i64 %i
%target = getelementptr i8, ptr %to, i64 %i
%held = load i8, ptr %source
store i8 %held, ptr %target
%more = add i64 %i, 1
%is_done = icmp eq i64 %more, %size
br i1 %is_done, label %next, label %byte
end:
ret void
}}
define internal void @shorten(ptr %list) nounwind {{
entry:
br label %next
next:
%row = phi ptr [%list, %entry], [%next_row, %real]
%to = load ptr, ptr %row
%is_end = icmp eq ptr %to, null
br i1 %is_end, label %end, label %real
real:
%from_at = getelementptr i64, ptr %row, i64 1
%next_row = getelementptr i64, ptr %row, i64 3
%from = load ptr, ptr %from_at
%value = load float, ptr %from, align 1
%decimal = call double @shortest(float %value)
store double %decimal, ptr %to, align 1
br label %next
end:
ret void
}}
define i32 @run(ptr %orders) nounwind {{
%all = load [5 x ptr], ptr %orders
%code = extractvalue [5 x ptr] %all, 0
%m = extractvalue [5 x ptr] %all, 1
%o = extractvalue [5 x ptr] %all, 2
%stores = extractvalue [5 x ptr] %all, 3
%reals = extractvalue [5 x ptr] %all, 4
call void @copy(ptr %stores)
%fault = call i32 %code(ptr %m, i64 1, ptr %o)
call void @shorten(ptr %reals)
ret i32 %fault
}}
"""


class Copy(NamedTuple):
    target: int
    origin: int
    size: int  # at least 1


@cache
def _code() -> NativeCode:
    return NativeCode(compile_text(_TEXT))


def _list(copies: Sequence[Copy], target: bytearray, origin: bytearray) -> ctypes.Array[ctypes.c_uint64]:
    to, start = address_of(target), address_of(origin)
    words = [word for each in copies for word in (to + each.target, start + each.origin, each.size)]
    return (ctypes.c_uint64 * (len(words) + 1))(*words)


class Exchange:
    """`run()` makes the `stores` from `inbox` to memory, scans once, and gives what the scan's code gave.

    It then turns the REAL at each offset of `reals` into its shortest decimal in `decimals`, or else into a NaN.
    """

    def __init__(
        self,
        code: NativeCode,
        memory: bytearray,
        overlay: bytearray | None,
        inbox: bytearray,
        stores: Sequence[Copy],
        reals: Sequence[int],
    ) -> None:
        outbox = bytearray(8 * len(reals))
        fetches = [Copy(8 * place, offset, 4) for place, offset in enumerate(reals)]
        lists = _list(stores, memory, inbox), _list(fetches, outbox, memory)
        places = address_of(memory), address_of(overlay or memory), *map(ctypes.addressof, lists)
        orders = (ctypes.c_uint64 * 5)(code.address, *places)
        self._keep_alive = code, lists, list(map(pinned, (memory, overlay or memory, inbox)))
        # With declared arguments, the call would take four times as long.
        entry = ctypes.PYFUNCTYPE(ctypes.c_int32)(_code().address)
        self.run: Callable[[], int] = partial(entry, ctypes.byref(orders))
        self.decimals = memoryview(outbox).cast("d")
