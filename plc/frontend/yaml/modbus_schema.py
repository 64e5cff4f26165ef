"""The part of the JSON Schema that describes places on Modbus, and the settings of the controller's own server."""

from __future__ import annotations

from typing import Any

from plc.frontend.yaml.addresses import UNMAPPED
from plc.frontend.yaml.identity import IDENTITY_KEYS, SERVER_ID_KEY
from plc.model.program.encodings import BYTE_ORDERS

_NUMBER = {"type": ["number", "string"]}  # or a parameter's name
_TEXT = {"type": ["string", "number"]}
_NAMED = r"([Cc]oil|[Dd]iscrete|[Ii]nput|[Hh]olding)[A-Za-z_ ]*[0-9]+"

# An editor takes 40001 for a number, and 00001 for the number 1.
ADDRESS: dict[str, Any] = {
    "anyOf": [
        {"type": "string", "pattern": rf"^({_NAMED}|[0134][0-9]{{4,5}})(\.[0-9]{{1,2}})?$"},
        {"type": "number", "minimum": 1, "exclusiveMaximum": 465_537},
    ]
}
_IDENTITY = {
    "type": ["object", "null"],
    "properties": dict.fromkeys([*(name for names in IDENTITY_KEYS.values() for name in names), SERVER_ID_KEY], _TEXT),
    "additionalProperties": _TEXT,  # an object's number, or another spelling of its name
}

MODBUS_KEYS: dict[str, tuple[dict[str, Any], str]] = {
    "at": (ADDRESS, "coil, discrete, input or holding and an address from 0, or five or six digits, such as 40001"),
    "scale": (_NUMBER, "The value is raw × scale + offset"),
    "offset": (_NUMBER, "The value is raw × scale + offset"),
    "order": ({"enum": [*sorted(BYTE_ORDERS), *sorted(map(str.lower, BYTE_ORDERS))]}, "A is the highest byte"),
    "length": ({"type": ["integer", "string"]}, "A string's length in bytes"),
    "read_only": ({"type": ["boolean", "string", "integer"]}, "Modbus clients cannot write it"),
    "system": ({"type": ["integer", "string", "boolean"]}, "Where the system block starts, or off"),
    "unmapped": ({"enum": list(UNMAPPED)}, "What an address with no tag does"),
    "identity": (_IDENTITY, "What functions 43/14 and 17 answer"),
}
