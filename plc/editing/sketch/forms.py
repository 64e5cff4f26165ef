"""The keys that each kind of box takes, from the JSON Schema, for the editor's forms."""

from __future__ import annotations

from plc.frontend.yaml import alarm_settings, checker, constants, reader
from plc.frontend.yaml.modbus_schema import ADDRESS
from plc.frontend.yaml.schema import described_key
from plc.model.datatypes import NAMED_TYPES
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.alarms import LIMITS

_KEYS = {
    "input": (checker.INPUT_KEYS, checker.PIN_KEYS),
    "output": (checker.OUTPUT_KEYS, checker.RESULT_KEYS),
    "command": (checker.COMMAND_KEYS, ()),
    "alarm": (alarm_settings.ALARM_KEYS, alarm_settings.MACRO_ALARM_KEYS),
    "parameter": (constants.PARAMETER_KEYS, constants.PARAMETER_KEYS),
    "block": (reader.BLOCK_KEYS, reader.BLOCK_KEYS),
}
_REQUIRED = {"input": "type", "output": "from", "command": "select", "parameter": "type", "block": "type"}
# The schema lets these be any value, since a parameter or a wire may stand there.
_KINDS = {
    **dict.fromkeys(("from", "follow", "when", "of", *LIMITS, "suppress", "ack_when"), "wire"),
    **dict.fromkeys(("field", "simulate", "with"), "mapping"),
    "modbus": "address",
    "retain": "flag",
    "select": "list",
}


@dataclass
class Field:
    key: str
    kind: str
    choices: list[str]
    required: bool
    doc: str


def type_names(enums: list[str]) -> list[str]:
    return [*NAMED_TYPES, "STRING", *enums]


def forms(is_in_macro: bool, enums: list[str]) -> dict[str, list[Field]]:
    return {kind: [_field(kind, key, is_in_macro, enums) for key in keys[is_in_macro]] for kind, keys in _KEYS.items()}


def _field(box: str, key: str, is_in_macro: bool, enums: list[str]) -> Field:
    schema, doc = described_key(key)
    required = _REQUIRED.get(box) == key or ((box, key) == ("parameter", "default") and not is_in_macro)
    if key == "type":
        if box == "block":
            return Field(key, "text", [], required, "A library block, a macro or an included POU")
        return Field(key, "choice", type_names(enums), required, doc)
    usual = "address" if schema is ADDRESS else "number" if "integer" in schema.get("type", ()) else "text"
    doc = {"unit": "The engineering unit", "modbus": "Its address, such as coil 0 or holding 2"}.get(key, doc)
    return Field(key, _KINDS.get(key, usual), enums if key == "labels" else [], required, doc)
