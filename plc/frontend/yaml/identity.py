"""Reads what a controller says it is, when a Modbus client asks."""

from __future__ import annotations

import re

from plc.frontend.yaml.hints import likeliest
from plc.frontend.yaml.nodes import Node, Scalar, as_mapping, as_scalar
from plc.model.program.modbus import Identity, IdentityObject
from plc.model.report import Mistake, Report
from plc.model.values import parse_number

# The first name of each is ours. The others are the specification's, and the usual short forms.
IDENTITY_KEYS = {
    IdentityObject.VENDOR: ("vendor", "vendor_name", "manufacturer"),
    IdentityObject.PRODUCT_CODE: ("product_code", "code"),
    IdentityObject.REVISION: ("revision", "major_minor_revision", "version", "firmware"),
    IdentityObject.URL: ("url", "vendor_url"),
    IdentityObject.PRODUCT_NAME: ("product_name", "product", "name"),
    IdentityObject.MODEL: ("model", "model_name"),
    IdentityObject.APPLICATION: ("application", "application_name", "user_application_name"),
}
SERVER_ID_KEY = "server_id"
_NUMBERS = {name.replace("_", ""): int(number) for number, names in IDENTITY_KEYS.items() for name in names}
_PRIVATE = range(128, 256)
_LONGEST_TEXT = 244  # bytes: an object cannot be split between two replies


def read_identity(node: Node, report: Report) -> Identity:
    objects: dict[int, str] = {}
    server_id = None
    for folded, (key, value) in as_mapping(node, "vendor: Acme").entries.items():
        with report:
            if folded == SERVER_ID_KEY:
                server_id = _read_text(key, value)
            elif (number := _object_number(key)) in objects:
                raise Mistake("E103", f"'{key.text}' names object {number} a second time", key, "Remove one of them.")
            else:
                objects[number] = _read_text(key, value)
    return Identity(tuple(sorted(objects.items())), server_id)


def _object_number(key: Scalar) -> int:
    if (named := _NUMBERS.get(re.sub(r"[ _-]", "", key.text.casefold()))) is not None:
        return named
    number = parse_number(key.text)
    if number is not None and (number in _PRIVATE or number in _NUMBERS.values()):
        return int(number)
    keys = [*(names[0] for names in IDENTITY_KEYS.values()), SERVER_ID_KEY]
    hint = f"The keys here are: {', '.join(keys)}, and the numbers 128 to 255 for objects of your own."
    raise Mistake("E201", f"unknown key '{key.text}'", key, likeliest(key.text, keys) or hint)


def _read_text(key: Scalar, node: Node) -> str:
    text = as_scalar(node).text
    if (size := len(text.encode(errors="replace"))) > _LONGEST_TEXT:
        message = f"'{key.text}' has {size} bytes, and a reply has room for {_LONGEST_TEXT}"
        raise Mistake("E205", message, node, "Shorten it.")
    return text
