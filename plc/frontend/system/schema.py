"""The JSON Schema of a system's file."""

from __future__ import annotations

from typing import Any

from plc.frontend.system.reader import HIGHEST_UNIT, MAX_MEMBERS, MEMBER_KEYS, SYSTEM_KEYS
from plc.frontend.yaml.reader import FORMAT
from plc.frontend.yaml.schema import checks_schema
from plc.library.dialects import DIALECTS

Schema = dict[str, Any]
_TEXT: Schema = {"type": "string"}
_KEYS: dict[str, tuple[Schema, str]] = {
    "format": ({"const": FORMAT}, "The version of this file's format"),
    "name": (_TEXT, "The system's name"),
    "doc": (_TEXT, "A description"),
    "screen": (_TEXT, "The system's screen file, or a folder with its index.html"),
    "project": (_TEXT, "A folder, a file or a bundled project"),
    "set": ({"type": "object"}, "Values for the project's parameters"),
    "libraries": ({"type": ["string", "array"], "items": _TEXT}, "Folders or files with POUs that it may use"),
    "dialect": ({"enum": list(DIALECTS)}, "The dialect of its Structured Text"),
    "count": ({"type": "integer", "minimum": 1, "maximum": MAX_MEMBERS}, "How many such members there are"),
    "unit": ({"type": "integer", "minimum": 1, "maximum": HIGHEST_UNIT}, "Its unit on the system's Modbus port"),
    "plant": (_TEXT, "A model of its plant, as FILE.py or FILE.py:Class"),
    "devices": ({"type": "object", "additionalProperties": _TEXT}, "Which member each of its field devices is"),
    "modbus": ({"type": ["string", "integer"]}, "A Modbus port of its own, as HOST:PORT"),
    "opcua": ({"type": ["string", "integer"]}, "An OPC UA port of its own, as HOST:PORT"),
}


def system_schema() -> Schema:
    member = {"if": {"type": "object"}, "then": _object(MEMBER_KEYS, "project"), "else": _TEXT}
    controllers = {"type": "object", "additionalProperties": member, "description": "The members, by name"}
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "kvint-plc system"}
    return header | _object(SYSTEM_KEYS, "controllers", controllers=controllers, checks=checks_schema())


def _object(keys: tuple[str, ...], required: str, **own: Schema) -> Schema:
    properties = {key: own.get(key) or {**_KEYS[key][0], "description": _KEYS[key][1]} for key in keys}
    return {"type": "object", "properties": properties, "required": [required], "additionalProperties": False}
