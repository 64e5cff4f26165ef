"""A JSON Schema for editors, from the keys that the reader accepts and the blocks' definitions.

It knows shapes, keys and pins. Names, wires and types are left to `plc check`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from plc.frontend.program_texts import PROJECT_KEYS
from plc.frontend.yaml import (
    addresses,
    alarm_settings,
    alarm_tags,
    checker,
    checks,
    constants,
    devices,
    encodings,
    field_points,
    opcua,
    reader,
    simulations,
)
from plc.frontend.yaml.modbus_schema import ADDRESS, MODBUS_KEYS
from plc.frontend.yaml.pins import listed_inputs
from plc.library.blocks import BlockType, Pin, block_names, find_block
from plc.library.dialects import DIALECTS
from plc.model.datatypes import NAMED_TYPES

Schema = dict[str, Any]


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _or_list(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _named(item: Schema) -> Schema:
    return {"type": ["object", "null"], "additionalProperties": item}


_VALUE: Schema = {"type": ["string", "number", "boolean"]}
_TEXT: Schema = {"type": "string"}
_NUMBER: Schema = {"type": ["integer", "string"]}  # or a parameter's name
_TYPE: Schema = {"anyOf": [{"enum": [*NAMED_TYPES, "STRING"]}, _TEXT]}  # or an enum's name
_ORDER: Schema = {"enum": list(addresses.ORDERS)}
_PAIR: Schema = {"type": "array", "items": _VALUE, "minItems": 2, "maxItems": 2}
_ENDS: Schema = _PAIR | {"type": ["array", "null"]}  # the tag's limits, if none are written

# What each key holds, wherever it stands.
_KEYS: dict[str, tuple[Schema, str]] = MODBUS_KEYS | {
    "format": ({"const": reader.FORMAT}, "The version of the format"),
    "name": (_VALUE, "The name that clients see"),
    "doc": (_VALUE, "A description"),
    "cycle": (_TEXT, "The scan period, such as 10ms"),
    "retain": (_VALUE, "Survives a restart with --state"),
    "include": (_or_list(_TEXT), "Files of macros, or of Structured Text"),
    "enums": (_named({"type": ["array", "object"]}), "Named numbers, used as State#idle"),
    "parameters": (_named(_ref("parameter")), "Values that are fixed at compile time"),
    "commands": (_named(_ref("command")), "Manual selectors: a press is true for one scan"),
    "inputs": (_named(_ref("input")), "Values that come in"),
    "outputs": (_named(_ref("output")), "Values that go out"),
    "blocks": (_named(_ref("block")), "The blocks, in the order in which they run"),
    "alarms": (_named(_ref("alarm")), "What the operator is told of, and must acknowledge"),
    "checks": (
        _named(_ref("check")),
        "What must hold at the end of every scan. Tests watch it, and plc prove proves it",
    ),
    "always": (_VALUE, "An expression that must be true after every scan"),
    "never": (_VALUE, "An expression that must be false after every scan"),
    "reachable": (_VALUE, "An expression that some run must make true"),
    "assume": (_VALUE, "An expression that the plant is taken to keep true"),
    "when": (_VALUE, "The BOOL wire that raises it"),
    "of": (_VALUE, "The wire whose value is compared with the limits"),
    "high": (_VALUE, "It is raised above this value or wire"),
    "high_high": (_VALUE, "It is raised again above this value or wire"),
    "low": (_VALUE, "It is raised below this value or wire"),
    "low_low": (_VALUE, "It is raised again below this value or wire"),
    "deadband": (_VALUE, "How far the value must come back for it to clear"),
    "delay": (_VALUE, "How long its cause must last"),
    "off_delay": (_VALUE, "How long its cause must be gone"),
    "message": (_VALUE, "What the operator reads"),
    "priority": (_NUMBER, "From 1 to 1000, which is the most urgent"),
    "suppress": (_VALUE, "A wire that holds it off"),
    "first_out": (_VALUE, "A group, in which the alarm that comes first is marked"),
    "max_shelve": (_VALUE, "The longest time for which it may be shelved"),
    "ack": (ADDRESS, "The coil that acknowledges it"),
    "ack_when": (_VALUE, "A wire whose rising edge acknowledges it"),
    "macros": (_named(_ref("macro")), "Diagrams that are used as block types"),
    "devices": (_named(_ref("device")), "Modbus devices that the controller polls"),
    "screen": (_TEXT, "A screen file, or a folder with an index.html"),
    "program": (_TEXT, "A Structured Text or PLCopen XML file, or a folder, to run"),
    "libraries": (_or_list(_TEXT), "Folders or files with POUs and types that the project may use"),
    "dialect": ({"enum": list(DIALECTS)}, "Whose standard blocks the program expects"),
    "loop_budget": (_NUMBER, "Passes of Structured Text loops in one scan"),
    "type": (_TYPE, "A data type"),
    "size": (_NUMBER, "Makes it an array of this many elements"),
    "default": (_or_list(_VALUE), "The value at first"),
    "min": (_VALUE, "The least value"),
    "max": (_VALUE, "The greatest value"),
    "unit": (_VALUE, "A tag's engineering unit, or a Modbus unit number"),
    "labels": ({"type": ["object", "array", "string"]}, "Names for its values, or an enum"),
    "modbus": (_ref("place"), "Its address, or 'at' with further keys"),
    "status": (ADDRESS, "A Modbus address for its quality"),
    "field": (_ref("field"), "Its place on a remote device"),
    "from": (_ref("wire"), "The wire that feeds it"),
    "safe": (_VALUE, "Its value in STOP and FAULT"),
    "select": (_or_list(_VALUE), "The names of its outputs"),
    "coils": (_NUMBER, "The first of a row of coils, one an output"),
    "device": (_TEXT, "One of the devices"),
    "raw": (_PAIR, "Two values on the wire"),
    "scaled": (_PAIR, "What the two raw values mean"),
    "substitute": (_VALUE, "Its value while the link is lost"),
    "write": ({"enum": ["always", "on-change"]}, "When an output is written"),
    "tcp": (_TEXT, "HOST:PORT"),
    "rtu": (_TEXT, "A serial port"),
    "poll": (_TEXT, "The time between two polls"),
    "timeout": (_TEXT, "How long to wait for a reply"),
    "framing": ({"enum": list(devices.FRAMINGS)}, "rtu sends RTU frames over TCP"),
    "gateway": (_VALUE, "Shares one connection with the other such devices at its address"),
    "connect_delay": (_TEXT, "A pause after connecting"),
    "request_gap": (_TEXT, "A pause between two requests"),
    "multiple_writes": (_VALUE, "Writes only with functions 15 and 16"),
    "lenient": (_VALUE, "Takes a reply with trailing bytes or a wrong transaction id"),
    "baud": (_NUMBER, "Bits a second"),
    "parity": ({"enum": list(devices.PARITIES)}, "The serial line's parity"),
    "stop_bits": ({"enum": [1, 2]}, "The serial line's stop bits"),
    "word_order": (_ORDER, "Of the registers of one value"),
    "byte_order": (_ORDER, "Within a register"),
    "folder": (_VALUE, "Where OPC UA clients find it when they browse, such as Boiler/Drum"),
    "node": (_TEXT, "The OPC UA variable that it stands for, by node id or browse path"),
    "nodeset": (_or_list(_TEXT), "NodeSet2 files whose model the server has"),
    "companions": (_or_list(_TEXT), "Files or folders in which to look for the models that those need"),
    "namespaces": (_named(_NUMBER), "The index of a namespace on the server, by its URI"),
    "dates": (_VALUE, "Publishes DATE and DT as DateTime, and not as Duration"),
    "simulate": (_ref("simulation"), "Moves the input by itself, until a client writes it"),
    "follow": (_ref("wire"), "A wire whose value the input takes at the end of every scan"),
    "sine": (_ENDS, "A sine wave between two values"),
    "ramp": (_ENDS, "Goes evenly from the first value to the second in each period"),
    "square": (_ENDS, "Has the first value and then the second in each period"),
    "noise": (_ENDS, "Random values between two"),
    "count": ({"anyOf": [_ENDS, _VALUE]}, "Counts from one value to another, or adds this step in each period"),
    "replay": (_TEXT, "A CSV file of values"),
    "period": (_TEXT, "The length of a wave, or the time from one value to the next"),
    "phase": (_or_list(_VALUE), "How many degrees the wave is ahead"),
    "duty": (_VALUE, "The share of the period that has the second value"),
    "step": (_VALUE, "What each period adds"),
    "column": (_VALUE, "The heading of the values in the file"),
    "repeat": (_VALUE, "Starts again after the last row"),
    "each": (_NUMBER, "Repeats it, so many times or for each element of an array"),
    "with": ({"type": "object"}, "Options, or a macro's parameters"),
}


def described_key(key: str) -> tuple[Schema, str]:
    return _KEYS[key]


def project_schema() -> Schema:
    macro_pins = {"inputs": _named(_ref("pin")), "outputs": _named(_ref("result"))}
    macro_pins["alarms"] = _named(_or_short(_object(alarm_settings.MACRO_ALARM_KEYS), _VALUE))
    alarm_bits = _or_short(_object(alarm_tags.BIT_KEYS, **dict.fromkeys(alarm_tags.BIT_KEYS, ADDRESS)), ADDRESS)
    definitions = {
        "wire": _or_list(_VALUE),
        "parameter": _or_short(_object(constants.PARAMETER_KEYS, "type"), _TYPE),
        "command": _or_short(_object(checker.COMMAND_KEYS, "select", modbus=ADDRESS), _or_list(_VALUE)),
        "input": _or_short(_object((*checker.INPUT_KEYS, "from")), _TYPE),
        "output": _or_short(_object(checker.OUTPUT_KEYS), _ref("wire")),
        "pin": _or_short(_object(checker.PIN_KEYS, "type"), _TYPE),
        "result": _or_short(_object(checker.RESULT_KEYS, "from"), _ref("wire")),
        "macro": _object(reader.MACRO_KEYS, **macro_pins),
        "alarm": _or_short(_object(alarm_settings.ALARM_KEYS, modbus=alarm_bits), _VALUE),
        "check": _check(),
        "device": _object(devices.DEVICE_KEYS),
        "field": _object(field_points.FIELD_KEYS, "device")
        | {"oneOf": [{"required": ["modbus"]}, {"required": ["at"]}]},
        "place": _or_short(_object(encodings.PLACE_KEYS), ADDRESS),
        "simulation": _object(simulations.SIMULATE_KEYS),
        "block": _block(),
    }
    root = _object(PROJECT_KEYS, modbus=_object(addresses.MODBUS_KEYS), opcua=_object(opcua.OPCUA_KEYS))
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "kvint-plc project"}
    return header | root | {"definitions": definitions}


def checks_schema() -> Schema:
    return _named(_check()) | {"description": _KEYS["checks"][1]}


def _check() -> Schema:
    return _object(checks.CHECK_KEYS) | {"oneOf": [{"required": [kind]} for kind in checks.KINDS]}


def _object(keys: Iterable[str], *required: str, **own: Schema) -> Schema:
    properties = {key: own.get(key) or {**_KEYS[key][0], "description": _KEYS[key][1]} for key in keys}
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def _or_short(full: Schema, short: Schema) -> Schema:
    return {"if": {"type": "object"}, "then": full, "else": short}


def _block() -> Schema:
    library = [block for name in block_names() if (block := find_block(name))]
    names = [{"const": block.name, "description": _one_line(block.doc)} for block in library]
    any_block = _object(reader.BLOCK_KEYS, "type", type={"anyOf": [*names, _TEXT]})
    cases = [
        {"if": {"properties": {"type": {"const": block.name}}, "required": ["type"]}, "then": _library_block(block)}
        for block in library
    ]
    return any_block | {"additionalProperties": _ref("wire"), "allOf": cases}


def _library_block(block: BlockType) -> Schema:
    pins = {pin.name: _pin(pin) for pin in block.inputs}
    listed = listed_inputs(block)
    if listed:
        pins["in"] = {"type": "array", "minItems": len(listed), "maxItems": len(listed)}
    options = {option.name: {"description": option.doc} for option in block.options}
    own_options = {"properties": options, "additionalProperties": False}
    needed = [pin for pin in block.inputs if pin.default is None and not pin.variadic and pin.name not in listed]
    return {
        "properties": {key: {} for key in reader.BLOCK_KEYS} | pins | {"with": own_options},
        "patternProperties": {f"^{pin.name}[0-9]+$": _pin(pin) for pin in block.inputs if pin.variadic},
        "required": [pin.name for pin in needed],
        "additionalProperties": False,
    }


def _pin(pin: Pin) -> Schema:
    return {"description": f"{pin.doc} ({pin.type.name})"}


def _one_line(doc: str) -> str:
    return " ".join(doc.split())
