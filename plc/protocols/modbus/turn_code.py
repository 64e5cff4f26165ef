"""The native code of one turn of a rush, for Linux on x86-64. Run as a program, it writes that code to its output.

It is compiled in a process of its own, so that the server never loads LLVM. The code refers to nothing outside itself,
and gets all that it needs in a `Turn`. native_turn.py fills that in, and takes over whatever the code leaves.
"""

from __future__ import annotations

import sys

SLOTS, MARKS = 4093, 4096
REQUEST_SIZE, REPLY_SIZE, EVENTS_SIZE = 260, 260, 64 * 12
TIME_IS_UP, NOTHING_CAME, UNANSWERED, UNSENT = range(4)

TURN_FIELDS = (
    *("ptr epoll_wait", "ptr read", "ptr write", "ptr clock_gettime"),  # the C library's
    *("ptr slots", "ptr newest_serial", "i64 serial", "ptr image"),  # the slots hold for the frame with that serial
    *("i64 epoll", "i64 end", "i64 wait_ms", "i64 spin_ns"),
    *("ptr events", "i64 left", "ptr next"),  # from the last wait, so that a call goes on where the one before ended
    *("ptr heard", "i64 taken"),  # a mark for each socket that has sent something, and a count of the requests
    *("i64 socket", "ptr request", "ptr reply", "i64 size", "i64 sent"),  # of the last request, or of an unsent reply
)
# A slot holds a `Snapshot`. Its key is the unit, the function and the top 6 bits of the address.
SLOT_FIELDS = (
    *("i64 key", "i64 start", "i64 length", "i64 most", "i64 width", "i64 reads"),
    *(
        "ptr positions",
        "ptr pending",
        "ptr data",
        "i64 base",
    ),  # with no data, the positions count from a base in the image
)


def _fields(record: str, fields: tuple[str, ...]) -> str:
    """Loads each field as %NAME, and gives its place as %NAME.at."""
    return "\n".join(
        f"%{name}.at = getelementptr i64, ptr %{record}, i64 {at}\n%{name} = load {kind}, ptr %{name}.at"
        for at, (kind, name) in enumerate(map(str.split, fields))
    )


def _number(name: str, offset: int, bits: int) -> str:
    """Loads a big-endian number of the request as %NAME."""
    return f"""%{name}.at = getelementptr i8, ptr %request, i64 {offset}
    %{name}.raw = load i{bits}, ptr %{name}.at, align 1
    %{name}.swapped = call i{bits} @llvm.bswap.i{bits}(i{bits} %{name}.raw)
    %{name} = zext i{bits} %{name}.swapped to i64"""


_TURN = _fields("turn", TURN_FIELDS)
_CODE = f"""
; Answers reads until it has one of the four results. It must come first, since the code is entered at its start.
define i64 @serve(ptr %turn) nounwind {{
  {_TURN}
  br label %again
again:
  %waiting = load i64, ptr %left.at
  %is_waiting = icmp sgt i64 %waiting, 0
  br i1 %is_waiting, label %take, label %wait
wait:
  %ready = call i64 @wait(ptr %turn)
  %is_any = icmp sgt i64 %ready, 0
  br i1 %is_any, label %came, label %nothing
came:
  store i64 %ready, ptr %left.at
  store ptr %events, ptr %next.at
  %now = call i64 @now(ptr %turn)
  %is_in_time = icmp slt i64 %now, %end
  br i1 %is_in_time, label %again, label %late
take:
  %event = load ptr, ptr %next.at
  %after = getelementptr i8, ptr %event, i64 12
  %fewer = sub i64 %waiting, 1
  store ptr %after, ptr %next.at
  store i64 %fewer, ptr %left.at
  %fd.at = getelementptr i8, ptr %event, i64 4
  %fd.short = load i32, ptr %fd.at, align 1
  %fd = zext i32 %fd.short to i64
  store i64 %fd, ptr %socket.at
  %mark = urem i64 %fd, {MARKS}
  %mark.at = getelementptr i8, ptr %heard, i64 %mark
  store i8 1, ptr %mark.at
  call void @count(ptr %taken.at)
  %received = call i64 %read(i32 %fd.short, ptr %request, i64 {REQUEST_SIZE})
  store i64 %received, ptr %size.at
  ; The serial is looked at after the read, so the reply follows every write that was answered before the request.
  %newest = load volatile i64, ptr %newest_serial
  %is_fresh = icmp sle i64 %newest, %serial
  %is_short = icmp eq i64 %received, 12
  %may_answer = and i1 %is_fresh, %is_short
  br i1 %may_answer, label %answer, label %unanswered
answer:
  %length = call i64 @answer(ptr %slots, ptr %image, ptr %request, ptr %reply)
  %has_reply = icmp ne i64 %length, 0
  br i1 %has_reply, label %send, label %unanswered
send:
  %written = call i64 %write(i32 %fd.short, ptr %reply, i64 %length)
  %is_sent = icmp eq i64 %written, %length
  br i1 %is_sent, label %again, label %unsent
unsent:
  store i64 %length, ptr %size.at
  store i64 %written, ptr %sent.at
  ret i64 {UNSENT}
unanswered:
  ret i64 {UNANSWERED}
nothing:
  ret i64 {NOTHING_CAME}
late:
  ret i64 {TIME_IS_UP}
}}

; Gives the number of ready sockets. It spins first, and sets spin_ns to 0 if that was in vain.
define internal i64 @wait(ptr %turn) nounwind {{
start:
  {_TURN}
  %spins = icmp sgt i64 %spin_ns, 0
  br i1 %spins, label %begin, label %sleep
begin:
  %began = call i64 @now(ptr %turn)
  %until = add i64 %began, %spin_ns
  br label %look
look:
  %found = call i32 %epoll_wait(i64 %epoll, ptr %events, i32 64, i64 0)
  %is_found = icmp ne i32 %found, 0
  br i1 %is_found, label %done, label %again
again:
  %now = call i64 @now(ptr %turn)
  %is_in_time = icmp slt i64 %now, %until
  br i1 %is_in_time, label %look, label %give_up
give_up:
  store i64 0, ptr %spin_ns.at
  br label %sleep
sleep:
  %woken = call i32 %epoll_wait(i64 %epoll, ptr %events, i32 64, i64 %wait_ms)
  br label %done
done:
  %ready = phi i32 [%found, %look], [%woken, %sleep]
  %wide = sext i32 %ready to i64
  ret i64 %wide
}}

; Gives the size of the reply, or 0 unless a slot has all the data of this read.
define internal i64 @answer(ptr %slots, ptr %image, ptr %request, ptr %reply) nounwind {{
  {_number("protocol_and_length", 2, 32)}
  {_number("target", 6, 16)}
  {_number("address", 8, 16)}
  {_number("count", 10, 16)}
  %window = lshr i64 %address, 10
  %high = shl i64 %target, 6
  %wanted = or i64 %high, %window
  %index = urem i64 %wanted, {SLOTS}
  %slot = getelementptr [{len(SLOT_FIELDS)} x i64], ptr %slots, i64 %index
  {_fields("slot", SLOT_FIELDS)}
  %first = sub i64 %address, %start
  %last = add i64 %first, %count
  %count_less_1 = sub i64 %count, 1
  %is_read = icmp eq i64 %protocol_and_length, 6
  %is_mine = icmp eq i64 %key, %wanted
  %is_allowed = icmp ult i64 %count_less_1, %most
  %starts_inside = icmp sge i64 %first, 0
  %ends_inside = icmp sle i64 %last, %length
  %is_known = and i1 %is_read, %is_mine
  %is_inside = and i1 %starts_inside, %ends_inside
  %fits = and i1 %is_allowed, %is_inside
  %is_sound = and i1 %is_known, %fits
  br i1 %is_sound, label %sound, label %none
sound:
  %has_pending = icmp ne ptr %pending, null
  br i1 %has_pending, label %check, label %build
check:
  %place = phi i64 [%first, %sound], [%next_place, %checked]
  %place.at = getelementptr i8, ptr %pending, i64 %place
  %state = load i8, ptr %place.at
  %is_ready = icmp eq i8 %state, 0
  br i1 %is_ready, label %checked, label %none
checked:
  %next_place = add i64 %place, 1
  %has_more = icmp slt i64 %next_place, %last
  br i1 %has_more, label %check, label %build
build:
  %has_data = icmp ne ptr %data, null
  %own_image = getelementptr i8, ptr %image, i64 %base
  %source = select i1 %has_data, ptr %data, ptr %own_image
  %from = mul i64 %first, %width
  %places = getelementptr i32, ptr %positions, i64 %from
  %many = mul i64 %count, %width
  %is_bits = icmp eq i64 %width, 1
  %body = getelementptr i8, ptr %reply, i64 9
  %size = call i64 @gather(ptr %source, ptr %places, i64 %many, i1 %is_bits, ptr %body)
  ; The first 8 bytes are those of the request, but for the length.
  %head = load i64, ptr %request, align 1
  store i64 %head, ptr %reply, align 1
  %size.byte = trunc i64 %size to i8
  %rest.byte = add i8 %size.byte, 3
  %rest.at = getelementptr i8, ptr %reply, i64 5
  %size.at = getelementptr i8, ptr %reply, i64 8
  store i8 %rest.byte, ptr %rest.at
  store i8 %size.byte, ptr %size.at
  call void @count(ptr %reads.at)
  %whole = add i64 %size, 9
  ret i64 %whole
none:
  ret i64 0
}}

; Takes the bytes at %many places, and 0 for a negative place. As bits, eight go in a byte. Gives the size.
define internal i64 @gather(ptr %source, ptr %places, i64 %many, i1 %is_bits, ptr %out) nounwind {{
start:
  %shift = select i1 %is_bits, i64 3, i64 0
  br label %look
look:
  %at = phi i64 [0, %start], [%next, %put]
  %before = phi i8 [0, %start], [%carried, %put]
  %place.at = getelementptr i32, ptr %places, i64 %at
  %place = load i32, ptr %place.at
  %is_zero = icmp slt i32 %place, 0
  br i1 %is_zero, label %put, label %take
take:
  %taken.at = getelementptr i8, ptr %source, i32 %place
  %taken = load i8, ptr %taken.at
  br label %put
put:
  %byte = phi i8 [0, %look], [%taken, %take]
  %is_set = icmp ne i8 %byte, 0
  %one = zext i1 %is_set to i8
  %at.byte = trunc i64 %at to i8
  %number = and i8 %at.byte, 7
  %bit = shl i8 %one, %number
  %bits = or i8 %before, %bit
  %is_full = icmp eq i8 %number, 7
  %carried = select i1 %is_full, i8 0, i8 %bits
  %result = select i1 %is_bits, i8 %bits, i8 %byte
  %to = lshr i64 %at, %shift
  %result.at = getelementptr i8, ptr %out, i64 %to
  store i8 %result, ptr %result.at
  %next = add i64 %at, 1
  %has_more = icmp ult i64 %next, %many
  br i1 %has_more, label %look, label %done
done:
  %size = add i64 %to, 1
  ret i64 %size
}}

; In nanoseconds, on clock 1, which is CLOCK_MONOTONIC.
define internal i64 @now(ptr %turn) nounwind {{
  %time = alloca [2 x i64]
  {_TURN}
  call i32 %clock_gettime(i32 1, ptr %time)
  %fraction.at = getelementptr i64, ptr %time, i64 1
  %seconds = load i64, ptr %time
  %fraction = load i64, ptr %fraction.at
  %whole = mul i64 %seconds, 1000000000
  %now = add i64 %whole, %fraction
  ret i64 %now
}}

define internal void @count(ptr %counter) nounwind {{
  %old = load i64, ptr %counter
  %new = add i64 %old, 1
  store i64 %new, ptr %counter
  ret void
}}

declare i16 @llvm.bswap.i16(i16)
declare i32 @llvm.bswap.i32(i32)
"""


def machine_code() -> bytes:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    module = binding.parse_assembly(_CODE)
    module.verify()
    machine = binding.Target.from_triple("x86_64-unknown-linux-gnu").create_target_machine(
        reloc="pic", codemodel="small"
    )
    compiled = binding.ObjectFileRef.from_data(machine.emit_object(module))
    sections: dict[bytes, bytes] = {each.name(): each.data() for each in compiled.sections() if each.size()}
    if b".rela.text" in sections:
        raise RuntimeError("the code refers to something outside itself")
    return sections[b".text"]


if __name__ == "__main__":
    sys.stdout.buffer.write(machine_code())
