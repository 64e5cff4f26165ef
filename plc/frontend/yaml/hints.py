"""Suggestions for what people write out of habit from other tools."""

from __future__ import annotations

from collections.abc import Collection

from plc.model.diagnostics import did_you_mean

_OTHER_WORDS = {
    "doc": ("description", "desc", "comment", "title"),
    "default": ("initial", "init", "value", "initial_value"),
    "modbus": ("address", "addr", "register", "at"),
    "from": ("source", "in", "value", "wire"),
    "length": ("len", "max_length", "chars"),
    "size": ("length", "count", "len"),
    "cycle": ("period", "scan", "interval", "scan_time"),
    "format": ("version",),
    "include": ("import", "imports"),
    "retain": ("persistent", "retentive"),
    "select": ("outputs", "buttons", "options"),
    "with": ("parameters", "params", "options", "args"),
    "each": ("repeat", "for", "foreach"),
    "in": ("input", "inputs", "x", "clk"),
    "clk": ("in",),
    "mn": ("min", "low"),
    "mx": ("max", "high"),
    "s": ("set",),
    "s1": ("set", "set1"),
    "r": ("reset",),
    "r1": ("reset", "reset1"),
    "ld": ("load",),
    "pt": ("delay", "time", "preset"),
    "out": ("q", "result"),
    "q": ("out",),
    "q1": ("out",),
    "BOOL": ("bit",),
    "INT": ("integer", "int16", "short"),
    "UINT": ("uint16",),
    "DINT": ("int32",),
    "UDINT": ("uint32",),
    "REAL": ("float", "float32", "number"),
    "LREAL": ("double", "float64"),
    "STRING": ("str", "text", "wstring", "char", "ascii"),
    "DT": ("datetime", "date_time", "timestamp"),
    "TON": ("timer", "delay"),
    "CTU": ("counter",),
    "PID": ("pi",),
}


def suggest(word: str, names: Collection[str], noun: str) -> str:
    """The likeliest of `names`, or else all of them after `noun`, as in "Its inputs"."""
    return likeliest(word, names) or f"{noun} are: {', '.join(names) or 'none'}."


def likeliest(word: str, names: Collection[str]) -> str:
    for name, others in _OTHER_WORDS.items():
        if word.casefold() in others and name in names:
            return f"Did you mean '{name}'?"
    return did_you_mean(word, names)
