"""Each way in which a dialect can change a result, and the warning for it.

Every field of `Dialect` belongs to one cause, or is listed as harmless. A test holds the table to that, and runs an
example of each cause in the dialects. Functions and operators are tried for every cause, so a field that only they
read needs no finder of its own.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import PurePath

from plc.frontend.iec.check.scope import Environment
from plc.frontend.iec.dependence import declarations, drawings, instances, sizes, strings
from plc.frontend.iec.dependence.operations import Operations
from plc.frontend.iec.dependence.samples import Samples
from plc.frontend.iec.dependence.survey import Place, Survey
from plc.frontend.iec.dependence.wording import by_dialect
from plc.library.dialects import DIALECTS, CrossedLimits, Dialect, Overflow, TextStyle
from plc.model.allowance import Allowance, OutOfTime
from plc.model.diagnostics import Position, Problem
from plc.model.lazy_dataclasses import dataclass
from plc.model.values import SECOND

DEPENDS_ON_DIALECT = "W540"
_MOST_PLACES = 50  # that are counted for one cause

Finder = Callable[[Survey, Samples], Iterator[Place]]


@dataclass(frozen=True)
class Cause:
    fields: tuple[str, ...]
    subject: str
    outcome: Callable[[Dialect], str]  # the subject and this make a sentence
    finder: Finder | None = None
    heeds_clients: bool = True  # and so lets a tag have any value

    def variants(self, dialect: Dialect) -> list[Dialect]:
        """The dialect with these fields as each other dialect has them."""
        settings = {tuple(getattr(each, name) for name in self.fields) for each in DIALECTS.values()}
        others = settings - {tuple(getattr(dialect, name) for name in self.fields)}
        return [replace(dialect, **dict(zip(self.fields, values, strict=True))) for values in others]


def _either(field: str, subject: str, yes: str, no: str, finder: Finder | None = None) -> Cause:
    return Cause((field,), subject, lambda dialect: yes if getattr(dialect, field) else no, finder)


def _both(first: Finder, second: Finder) -> Finder:
    return lambda survey, samples: chain(first(survey, samples), second(survey, samples))


def _in_arithmetic(cause: Cause) -> Cause:
    """Nearly any sum can be made to overflow by a client, so only the program's own values count."""
    return replace(cause, heeds_clients=False)


def _order_of_work(dialect: Dialect) -> str:
    order = "after" if dialect.transitions_come_first else "before"
    extras = [
        *(["in alphabetical order"] if dialect.actions_run_by_name else []),
        *(["once more when they end"] if dialect.actions_have_final_scan else []),
    ]
    return f"{order} its transitions" + (f" ({' and '.join(extras)})" if extras else "")


_CROSSED = {
    CrossedLimits.UPPER: "MX",
    CrossedLimits.LOWER_UP_TO_IT: "MN for an input up to MN",
    CrossedLimits.LOWER_BELOW_IT: "MN for an input below MN",
}
_OVERFLOWS = {Overflow.STOPS: "stops at the limit", Overflow.WRAPS: "wraps around", Overflow.WRAPS_FROM_ZERO: "gives 0"}
_STYLES = {
    TextStyle.LITERAL: "'255', '10.0' and 'T#1s'",
    TextStyle.MATIEC: "'16#ff', '10' and 'T#0d0h0m1s'",
    TextStyle.PRINTF: "'255', '10' and '1000000000'",
}

CAUSES = (
    Cause(
        ("time_unit", "converts_whole_units"),
        "a TIME as a number counts",
        lambda each: "whole " * each.converts_whole_units + ("seconds" if each.time_unit == SECOND else "milliseconds"),
        instances.sampled_blocks,
    ),
    Cause(("real_overflow",), "a negative real as an unsigned integer", lambda each: _OVERFLOWS[each.real_overflow]),
    _either("rounds_halves_away", "a real that ends in .5 is rounded", "away from zero", "to the even integer"),
    _in_arithmetic(
        _either(
            "literals_are_double", "a REAL and a bare number are worked out in", "double precision", "single precision"
        )
    ),
    _in_arithmetic(
        _either(
            "narrow_results_wrap", "an operator on two 8-bit or 16-bit variables", "wraps at their size", "has 32 bits"
        )
    ),
    _in_arithmetic(
        _either("current_result_wraps", "the current result", "wraps to its type after each line", "has 32 bits")
    ),
    _either("widens_mixed_inputs", "a function of several types works in", "one that holds all", "the largest"),
    Cause(("crossed_limits",), "LIMIT with MN above MX gives", lambda each: _CROSSED[each.crossed_limits]),
    _either("shifts_keep_sign", "SHR of a negative integer fills with", "ones", "zeros"),
    _either("mux_falls_to_last", "MUX with a K out of range gives", "its last input", "0"),
    Cause(("text_style",), "a WORD, a REAL and a TIME become strings such as", lambda each: _STYLES[each.text_style]),
    _either(
        "reads_text_like_c",
        "a string is read",
        "as in C ('1_000' is 1, '16#FF' is 16 and 'top' is TRUE)",
        "as a literal",
    ),
    _either("inserts_before", "INSERT puts its text", "before the position", "after the position"),
    _either(
        "has_runtime_functions",
        "ADD_TOD and SUB_TOD",
        "wrap at midnight",
        "go past midnight",
        declarations.wrapping_times_of_day,
    ),
    _either(
        "timers_switch_at_once",
        "this timer's PT can be 0, and it then switches",
        "at once",
        "one scan late",
        instances.timers_without_delay,
    ),
    _either(
        "counters_stop_at_preset",
        "a counter that has reached its preset or 0",
        "stops",
        "goes on",
        instances.overrun_counters,
    ),
    _either("counts_down_on_fall", "a counter counts down when CD", "falls", "rises", instances.down_counters),
    Cause(
        ("counter_type",), "a counter's PV is", lambda each: f"of the type {each.counter_type}", instances.signed_counts
    ),
    Cause(
        ("vendor_blocks",),
        "the vendor's own blocks replace the library's, and are",
        lambda each: " ".join(each.vendor_blocks),
        _both(instances.namesakes, sizes.measured_blocks),
    ),
    Cause(
        ("string_length",),
        "this STRING names no length, and holds",
        lambda each: f"{each.string_length} characters",
        _both(strings.outgrown_variables, sizes.measured_strings),
    ),
    Cause(
        ("wire_string_length",),
        "a string on a feedback loop holds",
        lambda each: f"{each.wire_string_length} characters",
        strings.outgrown_wires,
    ),
    _either(
        "declares_enable",
        "a declared EN or ENO is",
        "the call's own",
        "an ordinary pin",
        declarations.declared_enables,
    ),
    _either(
        "enumerations_start_at_zero",
        "this enumeration starts at",
        "0",
        "its first value",
        declarations.enumerations_without_a_start,
    ),
    _either(
        "runs_by_priority",
        "programs that share a variable run",
        "by priority",
        "as listed",
        declarations.overtaken_programs,
    ),
    _either(
        "positions_skip_named",
        "a value without a name after a named one goes to",
        "the first input that is left",
        "the input at its position",
        declarations.mixed_arguments,
    ),
    _either(
        "disabled_call_skips_assignment",
        "a variable that is assigned a call with a false EN",
        "keeps its value",
        "becomes 0",
        drawings.skipped_assignments,
    ),
    _either(
        "disabled_function_keeps_result",
        "a function whose EN is false gives",
        "its last result",
        "0",
        drawings.stale_results,
    ),
    _either(
        "eno_resets_variable",
        "a variable at the ENO of a block whose EN is false",
        "becomes false",
        "keeps its value",
        drawings.variables_at_eno,
    ),
    _either(
        "reads_contacts_once",
        "this rung writes the variable of a contact, which is read",
        "once",
        "again for each coil",
        drawings.contacts_read_again,
    ),
    Cause(
        ("transitions_come_first", "actions_have_final_scan", "actions_run_by_name", "has_chart_flags"),
        "a chart runs its actions",
        _order_of_work,
        declarations.charts,
    ),
)

# These decide only whether a program compiles, which is never silent, or else serve old recordings.
HARMLESS = (
    *("name", "corrected", "counts_characters"),
    *("end_keyword_is_optional", "steps_are_writable", "converts_like_c", "declares_pi"),
    "allows_idle_statements",
)


def dialect_warnings(environment: Environment, allowance: Allowance) -> list[Problem]:
    """One for each cause, at its first place. Call it before the bodies are freed."""
    assumed = environment.program.dialect
    found: dict[Cause, dict[Position, Place]] = defaultdict(dict)
    unfinished = []
    try:
        with allowance.spending():
            for cause, place in _places(Survey(environment, allowance)):
                found[cause].setdefault(place.site.unit.locate(place.at), place)
    except OutOfTime:
        run = environment.program.runs[0]
        message = "a result may depend on the dialect, and none is named: the search was cut short to save time"
        unfinished.append(_problem(message, run.site.unit.locate(run.call.source.at), assumed))
    warnings = [_warning(cause, places[min(places)], len(places) - 1, assumed) for cause, places in found.items()]
    return [*sorted(warnings, key=lambda warning: warning.position), *unfinished]


def _places(survey: Survey) -> Iterator[tuple[Cause, Place]]:
    """The quick finders go first, in case the time runs out."""
    samples = {heeds_clients: Samples(survey, heeds_clients) for heeds_clients in (True, False)}
    causes = {cause: variants for cause in CAUSES if (variants := cause.variants(survey.dialect))}
    for cause in causes:
        for place in cause.finder(survey, samples[cause.heeds_clients]) if cause.finder else ():
            yield cause, place
    operations = Operations(survey)
    for cause in sorted(causes, key=lambda each: not each.heeds_clients):
        differing = operations.differing(cause.fields, causes[cause], samples[cause.heeds_clients])
        yield from ((cause, place) for place in islice(differing, _MOST_PLACES + 1))


def _warning(cause: Cause, place: Place, others: int, assumed: Dialect) -> Problem:
    outcomes = by_dialect({name: cause.outcome(dialect) for name, dialect in DIALECTS.items()})
    sentences = [f"the result depends on the dialect, and none is named: {cause.subject} {outcomes}"]
    sentences += filter(None, [place.example()])
    if others:
        count = f"{_MOST_PLACES} or more" if others >= _MOST_PLACES else others
        sentences.append(f"The same holds at {count} other place{'s' * (others > 1)}")
    return _problem(". ".join(sentences), place.site.unit.locate(place.at), assumed)


def _problem(message: str, position: Position, assumed: Dialect) -> Problem:
    is_xml = PurePath(position.file).suffix.lower() == ".xml"
    comment = ("<!-- plc-dialect: {} -->" if is_xml else "(* plc-dialect: {} *)").format(assumed.name)
    hint = f"It runs as {assumed.name}. Choose with --dialect {'|'.join(DIALECTS)}, or add the line {comment}."
    return Problem(DEPENDS_ON_DIALECT, message, position, hint)
