"""Refuses a function or type that is neither in the file nor built in, and says what it is where that is known."""

from __future__ import annotations

import re
from collections.abc import Iterable

from plc.frontend.iec import codes
from plc.frontend.iec.syntax.sites import Site
from plc.library.dialects import DIALECTS
from plc.model.diagnostics import did_you_mean
from plc.model.report import Mistake

_KNOWN = {
    "an OpenPLC hardware or network block": (
        r"(DS18B20|PWM_CONTROLLER|ADC_CONFIG|ROTARY_SWITCH)\w*|(CLOUD|P1AM|P1|ARDUINOCAN|STM32CAN|TCP|MQTT|SM)_\w*"
    ),
    "a Beremiz block that runs Python or C": r"PYTHON_\w*|LOGGER|CSV_(READ|WRITE|RELOAD)\w*",
    "an operator on pointers": r"ADR|REF|REF_LINK|DREF|__NEW|__DELETE|__ISVALIDREF",
    "a pointer": r"PVOID",
    "a generic type": r"ANY(_(BIT|INT|NUM|REAL|DATE|STRING|ELEMENTARY|MAGNITUDE|DERIVED))?",
    "a call through THIS or SUPER": r"(THIS|SUPER)(\..+)?",
    "part of a vendor's library": "|".join(
        (
            r"S?MC_\w+|AXIS_REF\w*",  # motion control
            r"BLINK|GEN|LIN_TRAFO|CHARCURVE|LIMITALARM|PD|PID_FIXCYCLE|RAMP_(INT|REAL)|STATISTICS_(INT|REAL)",  # Util
            r"SYS(TIME|MEM|FILE|SOCK|COM|TASK)\w+|MEM(CPY|SET|CMP|MOVE)",  # CODESYS and TwinCAT
            r"FB_FILE\w+|T_MAXSTRING|T_AMSNETID|ADS(READ|WRITE|LOG)\w*",  # TwinCAT
            r"NORM_X|SCALE_X|TONR|IEC_(TIMER|COUNTER)|S5TIME|PID_COMPACT",  # Siemens
            r"FT_\w+|T_PLC_[MU]S",  # OSCAT
            r".+\..+",  # in a library's namespace
        )
    ),
}
_STANDARD_LIBRARY = re.compile(r"^((TC2_)?STANDARD|TC2_MATH|TC2_UTILITIES)\.")
_STAND_IN = "Add its Structured Text to the file or with --library, or write a stand-in of that name."
_LEAST_LIKENESS = 0.75  # below this, a name is more likely a library's than a slip of the pen


def standard_name(name: str) -> str:
    """In capitals, and without the namespace in which CODESYS and TwinCAT keep the standard's functions and blocks."""
    return _STANDARD_LIBRARY.sub("", name.upper())


def missing(site: Site, kind: str, name: str, at: int, known: Iterable[str]) -> Mistake:
    """`kind` is "function" or "type", and `known` are the names of that kind."""
    for what, pattern in _KNOWN.items():
        if re.fullmatch(pattern, name.upper()):
            hint = "Write a stand-in for it, with no dot in its name." if "." in name else _STAND_IN
            hint = "Pass the variable as VAR_IN_OUT." if "pointer" in what else hint
            hint = "Make the method a function or a function block." if what.endswith("SUPER") else hint
            hint = "Name one type, such as LINT or LREAL." if "generic" in what else hint
            return site.mistake(codes.UNSUPPORTED, f"{name}, {what}, is not supported", at, hint)
    import difflib

    matcher = difflib.SequenceMatcher(b=name[:100].upper())

    def is_alike(other: str) -> bool:
        matcher.set_seq1(other[:100].upper())
        return matcher.real_quick_ratio() >= _LEAST_LIKENESS and matcher.quick_ratio() >= _LEAST_LIKENESS

    message = (
        f"unknown {kind} '{name}' (in {site.owner}): the project lacks it, and vendors' libraries are not built in"
    )
    from plc.library.blocks import runtime_functions

    code = codes.UNKNOWN_TYPE if kind == "type" else codes.UNKNOWN_NAME
    if kind == "function" and name.upper() in runtime_functions.BY_NAME:
        owners = " or ".join(own for own, each in DIALECTS.items() if each.has_runtime_functions)
        return site.mistake(code, message, at, f"With --dialect {owners} it is built in. Or else write a stand-in.")
    return site.mistake(code, message, at, did_you_mean(name, filter(is_alike, known), _STAND_IN))
