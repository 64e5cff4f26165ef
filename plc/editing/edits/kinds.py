"""The kinds of edit as data, and how they are read from JSON."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import MISSING, field, fields, replace
from typing import Any

from plc.editing.edits.text.document import SECTIONS
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.lazy_dataclasses import dataclass

MAX_STEPS = 1000
_MAX_DEPTH = 6
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")

# As it is written in a project. None clears a setting.
Setting = str | list["Setting"] | dict[str, "Setting"] | None


@dataclass(frozen=True, kw_only=True)
class Edit:
    macro: str = ""  # empty for the project itself


@dataclass(frozen=True, kw_only=True)
class Placed(Edit):
    """With neither name, the place is the end."""

    before: str = ""
    after: str = ""


@dataclass(frozen=True, kw_only=True)
class OfItem(Edit):
    section: str = "blocks"
    name: str


@dataclass(frozen=True, kw_only=True)
class OfPin(OfItem):
    pin: str  # such as `r1`, `in2`, an output's `from` or an alarm's `when`
    item: int | None = None  # of a list on a pin that takes an array


@dataclass(frozen=True, kw_only=True)
class AddBlock(Placed):
    type: str
    name: str = ""
    settings: dict[str, Setting] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Add(Placed):
    """An input, an output, a command, an alarm, a parameter or an empty macro."""

    section: str
    name: str = ""
    settings: dict[str, Setting] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Wire(OfPin):
    source: str


@dataclass(frozen=True, kw_only=True)
class Unwire(OfPin):
    close: bool = False  # the numbered pins after it move up, even if their position has a meaning


@dataclass(frozen=True, kw_only=True)
class Invert(OfPin):
    on: bool | None = None  # None toggles


@dataclass(frozen=True, kw_only=True)
class Prev(OfPin):
    on: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Constant(OfPin):
    value: Setting
    text: bool = False  # it is a STRING, whatever it looks like


@dataclass(frozen=True, kw_only=True)
class Set(OfItem):
    settings: dict[str, Setting]


@dataclass(frozen=True, kw_only=True)
class Rename(OfItem):
    to: str
    output: str = ""  # of a command, to rename that in place of the command


@dataclass(frozen=True, kw_only=True)
class Move(Placed):
    section: str = "blocks"
    names: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Delete(Edit):
    section: str = "blocks"
    names: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Copy(Edit):
    names: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Paste(Placed):
    text: str


@dataclass(frozen=True, kw_only=True)
class Duplicate(Placed):
    names: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class MakeMacro(Edit):
    names: tuple[str, ...]
    name: str = ""
    block: str = ""  # the name of the block that takes their place


@dataclass(frozen=True, kw_only=True)
class Steps(Edit):
    """All of them, or none."""

    edits: tuple[Edit, ...]


KINDS: dict[str, type[Edit]] = {
    "add_block": AddBlock,
    "add": Add,
    "wire": Wire,
    "unwire": Unwire,
    "invert": Invert,
    "prev": Prev,
    "constant": Constant,
    "set": Set,
    "rename": Rename,
    "move": Move,
    "delete": Delete,
    "copy": Copy,
    "paste": Paste,
    "duplicate": Duplicate,
    "make_macro": MakeMacro,
    "steps": Steps,
}


def read_edit(given: object, macro: str = "", depth: int = 0) -> Edit:
    """`given` is parsed JSON. A list is several edits as one step. `macro` is for an edit that names none."""
    if isinstance(given, list):
        given = {"kind": "steps", "edits": given}
    if not isinstance(given, dict) or not isinstance(name := given.get("kind"), str):
        raise PlcError("An edit is an object with the key 'kind'.")
    if name not in KINDS:
        hint = did_you_mean(name[:40], KINDS, f"The kinds are: {', '.join(KINDS)}.")
        raise PlcError(f"There is no edit of the kind {name[:40]!r}. {hint}")
    known = {each.name: each for each in fields(KINDS[name])}
    if unknown := given.keys() - known.keys() - {"kind"}:
        raise PlcError(f"The edit '{name}' has no key {min(unknown)[:40]!r}. Its keys are: {', '.join(known)}.")
    values: dict[str, Any] = {"macro": macro}
    for key, declared in known.items():
        if given.get(key) is None:
            if declared.default is MISSING and declared.default_factory is MISSING:
                raise PlcError(f"The edit '{name}' needs the key '{key}'.")
        elif key == "edits":
            values[key] = _steps(given[key], values["macro"], depth)
        else:
            values[key] = _READERS[str(declared.type)](given[key], key)
    if values.get("section", "blocks") not in SECTIONS:
        raise PlcError(f"'section' must be one of: {', '.join(SECTIONS)}.")
    if values.get("before") and values.get("after"):
        raise PlcError("An edit has 'before' or 'after', and not both.")
    edit = KINDS[name](**values)
    return replace(edit, macro=edit.macro.partition("#")[0])  # a diagram's key also counts the macro's variants


def _steps(given: object, macro: str, depth: int) -> tuple[Edit, ...]:
    too_many = PlcError(f"'edits' must be a list of up to {MAX_STEPS:,} edits.")
    if not isinstance(given, list) or depth == _MAX_DEPTH:
        raise too_many
    steps: list[Edit] = []
    for each in given:
        edit = read_edit(each, macro, depth + 1)
        steps += edit.edits if isinstance(edit, Steps) else [edit]
        if len(steps) > MAX_STEPS:
            raise too_many
    return tuple(steps)


def _text(given: object, key: str) -> str:
    if not isinstance(given, str):
        raise PlcError(f"'{key}' must be a text.")
    if _UNWRITABLE.search(given):
        raise PlcError(f"'{key}' holds a character that cannot be written to a file.")
    return unicodedata.normalize("NFC", given)


def _flag(given: object, key: str) -> bool:
    if not isinstance(given, bool):
        raise PlcError(f"'{key}' must be true or false.")
    return given


def _index(given: object, key: str) -> int:
    if not isinstance(given, int) or isinstance(given, bool) or given < 0:
        raise PlcError(f"'{key}' must be a whole number from 0.")
    return given


def _names(given: object, key: str) -> tuple[str, ...]:
    if not isinstance(given, list) or not given:
        raise PlcError(f"'{key}' must be a list of one name or more.")
    return tuple(_text(each, key) for each in given)


def _setting(given: object, key: str, depth: int = 0) -> Setting:
    if depth == _MAX_DEPTH:
        raise PlcError(f"'{key}' is nested too deeply.")
    if isinstance(given, dict):
        return {_text(name, key): _setting(value, key, depth + 1) for name, value in given.items()}
    if isinstance(given, list):
        return [_setting(each, key, depth + 1) for each in given]
    if isinstance(given, bool | int | float):
        return str(given).lower()
    return None if given is None else _text(given, key)


def read_settings(given: object, key: str = "settings") -> dict[str, Setting]:
    if not isinstance(settings := _setting(given, key), dict):
        raise PlcError(f"'{key}' must be an object.")
    return settings


_READERS: dict[str, Callable[[object, str], object]] = {
    "str": _text,
    "bool": _flag,
    "bool | None": _flag,
    "int | None": _index,
    "tuple[str, ...]": _names,
    "Setting": _setting,
    "dict[str, Setting]": read_settings,
}
