"""The ways in which vendors' compilers differ, with one record for each dialect.

Code asks a record what to do, and never which dialect it is. docs/dialects.md has the same table for users.
"""

from __future__ import annotations

from dataclasses import replace
from enum import Enum, auto
from functools import cache

from plc.model.datatypes import INT, WORD, DataType
from plc.model.lazy_dataclasses import dataclass
from plc.model.values import MILLISECOND, SECOND


class Overflow(Enum):
    """What a conversion makes of a real that is too large for its integer."""

    STOPS = auto()  # at the type's limit
    WRAPS = auto()
    WRAPS_FROM_ZERO = auto()  # as WRAPS, but a negative real gives an unsigned 0


class CrossedLimits(Enum):
    """What LIMIT gives when MN is above MX."""

    UPPER = auto()
    LOWER_UP_TO_IT = auto()  # MN for an input up to MN, and else MX
    LOWER_BELOW_IT = auto()  # MN for an input below MN, and else MX


class TextStyle(Enum):
    """How a value is converted to a string."""

    LITERAL = auto()  # '255', '10.0' and 'T#1s'
    MATIEC = auto()  # a WORD as '16#ff', '10' and 'T#0d0h0m1s'
    PRINTF = auto()  # '255', '10' and the nanoseconds '1000000000'


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str | None  # as a user asks for it

    # Blocks
    counter_type: DataType | None  # of CTU, CTD and CTUD; None lets the wires decide
    counters_stop_at_preset: bool
    counts_down_on_fall: bool  # of the input CD
    timers_switch_at_once: bool  # when PT is 0
    vendor_blocks: tuple[str, ...]  # these replace the library's blocks of the same names

    # Functions and operators
    time_unit: int  # the nanoseconds that TIME_TO_INT counts as 1
    converts_whole_units: bool  # TIME_TO_REAL and REAL_TO_TIME drop a fraction of that unit
    real_overflow: Overflow
    rounds_halves_away: bool  # from zero, and not to the even integer
    narrow_results_wrap: bool  # `a * b / c` of INT variables wraps halfway
    literals_are_double: bool  # `x * 0.1` on a REAL is worked out in double precision, as in C
    widens_mixed_inputs: bool  # ADD of an INT and a UINT is worked out in a DINT, which holds both
    crossed_limits: CrossedLimits
    shifts_keep_sign: bool  # SHR of a negative integer fills with ones
    mux_falls_to_last: bool  # for a K that is out of range
    text_style: TextStyle
    reads_text_like_c: bool  # '16#FF' is 16 and '1_000' is 1, and 'true enough' is TRUE
    inserts_before: bool  # the character at INSERT's position, and not after it
    disabled_call_skips_assignment: bool  # `x := F(EN := FALSE)` leaves x as it is
    has_runtime_functions: bool  # TIME_TO_MS and the others in blocks/runtime_functions.py

    # What is an error in the dialects that lack it
    converts_like_c: bool  # any number or BOOL is stored in any other, and a bit string is a condition
    positions_skip_named: bool  # in F(b := 2, 1, 3) the values go to the inputs that are left, a and c
    declares_pi: bool
    allows_idle_statements: bool  # such as `motor.speed;`

    # Instruction List
    current_result_wraps: bool  # to its own type after each line, and is not carried in 32 bits

    # Declarations
    string_length: int  # of a STRING that names none
    declares_enable: bool  # VAR_INPUT EN and VAR_OUTPUT ENO are the call's own pins
    enumerations_start_at_zero: bool  # if they have that value
    end_keyword_is_optional: bool  # at the end of a file
    runs_by_priority: bool  # and not in the order listed

    # Drawings
    wire_string_length: int
    reads_contacts_once: bool  # and not again for each coil that they feed
    disabled_function_keeps_result: bool  # and does not give 0
    eno_resets_variable: bool  # one that is wired straight to the ENO of a block whose EN is false

    # Charts
    transitions_come_first: (
        bool  # matiec's whole order of work; else actions come first, and the standard controls them
    )
    actions_have_final_scan: bool  # an action runs once more when it has ended
    actions_run_by_name: bool  # and not in the order of their declarations
    has_chart_flags: bool  # SFCInit, SFCReset and their like work on the chart
    steps_are_writable: bool

    # False brings back the results that docs/upgrading.md lists as corrected, to replay a recording of format 1.
    corrected: bool = True
    # False makes a WSTRING a STRING, to replay a recording that was made while it counted bytes.
    counts_characters: bool = True


# YAML projects, and the Structured Text that they include.
NATIVE = Dialect(
    name=None,
    counter_type=None,
    counters_stop_at_preset=False,
    counts_down_on_fall=False,
    timers_switch_at_once=True,
    vendor_blocks=(),
    time_unit=MILLISECOND,
    converts_whole_units=False,
    real_overflow=Overflow.STOPS,
    rounds_halves_away=False,
    narrow_results_wrap=False,
    literals_are_double=False,
    widens_mixed_inputs=True,
    current_result_wraps=False,
    crossed_limits=CrossedLimits.UPPER,
    shifts_keep_sign=False,
    mux_falls_to_last=False,
    text_style=TextStyle.LITERAL,
    reads_text_like_c=False,
    inserts_before=False,
    disabled_call_skips_assignment=False,
    has_runtime_functions=False,
    converts_like_c=False,
    positions_skip_named=False,
    declares_pi=False,
    allows_idle_statements=False,
    string_length=80,
    declares_enable=False,
    enumerations_start_at_zero=False,
    end_keyword_is_optional=False,
    runs_by_priority=False,
    wire_string_length=80,
    reads_contacts_once=False,
    disabled_function_keeps_result=False,
    eno_resets_variable=False,
    transitions_come_first=False,
    actions_have_final_scan=False,
    actions_run_by_name=False,
    has_chart_flags=True,
    steps_are_writable=False,
)

# The compiler of Beremiz and OpenPLC v3.
MATIEC = Dialect(
    name="matiec",
    counter_type=INT,
    counters_stop_at_preset=True,
    counts_down_on_fall=False,
    timers_switch_at_once=False,
    vendor_blocks=("SEMA", "INTEGRAL", "DERIVATIVE", "PID", "RAMP", "HYSTERESIS"),
    time_unit=SECOND,
    converts_whole_units=False,
    real_overflow=Overflow.WRAPS_FROM_ZERO,
    rounds_halves_away=False,
    narrow_results_wrap=False,
    literals_are_double=True,
    widens_mixed_inputs=False,
    current_result_wraps=True,
    crossed_limits=CrossedLimits.LOWER_UP_TO_IT,
    shifts_keep_sign=False,
    mux_falls_to_last=False,
    text_style=TextStyle.MATIEC,
    reads_text_like_c=False,
    inserts_before=False,
    disabled_call_skips_assignment=False,
    has_runtime_functions=False,
    converts_like_c=False,
    positions_skip_named=False,
    declares_pi=False,
    allows_idle_statements=False,
    string_length=126,
    declares_enable=True,
    enumerations_start_at_zero=False,
    end_keyword_is_optional=False,
    runs_by_priority=False,
    wire_string_length=126,
    reads_contacts_once=False,
    disabled_function_keeps_result=False,
    eno_resets_variable=False,
    transitions_come_first=True,
    actions_have_final_scan=False,
    actions_run_by_name=False,
    has_chart_flags=False,
    steps_are_writable=True,
)

CODESYS = Dialect(
    name="codesys",
    counter_type=WORD,
    counters_stop_at_preset=False,
    counts_down_on_fall=False,
    timers_switch_at_once=True,
    vendor_blocks=("SEMA", "RTC"),
    time_unit=MILLISECOND,
    converts_whole_units=False,
    real_overflow=Overflow.WRAPS,
    rounds_halves_away=False,
    narrow_results_wrap=False,
    literals_are_double=False,
    widens_mixed_inputs=False,
    current_result_wraps=False,
    crossed_limits=CrossedLimits.UPPER,
    shifts_keep_sign=False,
    mux_falls_to_last=False,
    text_style=TextStyle.LITERAL,
    reads_text_like_c=False,
    inserts_before=False,
    disabled_call_skips_assignment=False,
    has_runtime_functions=False,
    converts_like_c=False,
    positions_skip_named=False,
    declares_pi=True,
    allows_idle_statements=True,
    string_length=80,
    declares_enable=False,
    enumerations_start_at_zero=True,
    end_keyword_is_optional=True,
    runs_by_priority=True,
    wire_string_length=255,
    reads_contacts_once=True,
    disabled_function_keeps_result=True,
    eno_resets_variable=True,
    transitions_come_first=False,
    actions_have_final_scan=True,
    actions_run_by_name=True,
    has_chart_flags=True,
    steps_are_writable=True,
)

# The compiler of OpenPLC Editor v4, which took over matiec's blocks and the way in which drawings become text.
STRUCPP = replace(
    MATIEC,
    name="strucpp",
    counts_down_on_fall=True,
    time_unit=MILLISECOND,
    converts_whole_units=True,
    real_overflow=Overflow.WRAPS,
    rounds_halves_away=True,
    narrow_results_wrap=True,
    crossed_limits=CrossedLimits.LOWER_BELOW_IT,
    shifts_keep_sign=True,
    mux_falls_to_last=True,
    text_style=TextStyle.PRINTF,
    reads_text_like_c=True,
    inserts_before=True,
    disabled_call_skips_assignment=True,
    has_runtime_functions=True,
    converts_like_c=True,
    current_result_wraps=False,
    positions_skip_named=True,
    string_length=254,
    enumerations_start_at_zero=True,
    wire_string_length=254,
    disabled_function_keeps_result=True,
)

# Those that a user can ask for.
DIALECTS = {str(dialect.name): dialect for dialect in (MATIEC, CODESYS, STRUCPP)}


def dialect_named(name: str | None) -> Dialect:
    return NATIVE if name is None else DIALECTS[name]


@cache
def edition(dialect: Dialect, corrected: bool, counts_characters: bool = True) -> Dialect:
    """The dialect as it is today, or as earlier recordings were made with it."""
    if corrected:
        return dialect if counts_characters else replace(dialect, counts_characters=False)
    return replace(dialect, corrected=False, counts_characters=False, widens_mixed_inputs=False)
