"""The replies to functions 43/14 and 17, with which a controller says what it is."""

from __future__ import annotations

from pymodbus.constants import ExcCodes

from plc import __version__
from plc.core.registers.pdus import Rejected, check_bare
from plc.model.program import Interface
from plc.model.program.modbus import IdentityObject

_READ_DEVICE_ID = b"\x0e"
_REQUEST_SIZE = 4
_BASIC, _REGULAR, _EXTENDED, _ONE_OBJECT = 1, 2, 3, 4  # what a request asks for
_LAST_OBJECTS = {_BASIC: 2, _REGULAR: 127, _EXTENDED: 255}
_ALSO_ONE_BY_ONE = 0x80  # in the conformity level
_ROOM_FOR_OBJECTS, _ROOM_FOR_SERVER_ID = 246, 248  # bytes
_LONGEST_NAME = 120  # bytes, so that our own objects fit in one reply


def identify(pdu: bytes, interface: Interface) -> bytes:
    """The reply to function 43. If the objects do not all fit, it names the one with which to ask again."""
    if pdu[1:2] not in (_READ_DEVICE_ID, b""):
        raise Rejected(ExcCodes.ILLEGAL_FUNCTION, f"function code 43/{pdu[1]} is not supported")
    if len(pdu) != _REQUEST_SIZE:
        raise Rejected(ExcCodes.ILLEGAL_VALUE, "a request with function code 43 has the wrong length or quantity")
    objects, (code, first) = _objects(interface), pdu[2:]
    if code in _LAST_OBJECTS:
        numbers = [number for number in objects if number <= _LAST_OBJECTS[code]]
        numbers = numbers[numbers.index(first) :] if first in numbers else numbers
    elif code != _ONE_OBJECT:
        raise Rejected(ExcCodes.ILLEGAL_VALUE, f"{code} is not a device identification code")
    elif first in objects:
        numbers = [first]
    else:
        raise Rejected(ExcCodes.ILLEGAL_ADDRESS, f"there is no identification object {first}")
    data, count, more_follows = b"", 0, b"\0\0"
    for number in numbers:
        item = bytes([number, len(objects[number])]) + objects[number]
        if len(data + item) > _ROOM_FOR_OBJECTS:
            more_follows = bytes([0xFF, number])
            break
        data, count = data + item, count + 1
    level = _EXTENDED if max(objects) > _LAST_OBJECTS[_REGULAR] else _REGULAR
    return pdu[:3] + bytes([level | _ALSO_ONE_BY_ONE]) + more_follows + bytes([count]) + data


def server_id(pdu: bytes, interface: Interface, is_running: bool) -> bytes:
    """The reply to function 17. libmodbus looks for the run indicator in the second byte, and pymodbus in the last."""
    check_bare(pdu)
    indicator = b"\xff" if is_running else b"\0"
    data = bytes([interface.modbus.unit]) + indicator + _cut(_server_text(interface), _ROOM_FOR_SERVER_ID) + indicator
    return pdu + bytes([len(data)]) + data


def _server_text(interface: Interface) -> str:
    identity = interface.modbus.identity
    if identity.server_id is not None:
        return identity.server_id
    objects = _objects(interface)
    if identity.objects:
        numbers = [IdentityObject.VENDOR, IdentityObject.PRODUCT_CODE, IdentityObject.REVISION]
    else:
        numbers = [IdentityObject.PRODUCT_CODE, IdentityObject.REVISION, IdentityObject.APPLICATION]
    return b" ".join(objects[number] for number in numbers).decode()


def _objects(interface: Interface) -> dict[int, bytes]:
    """In order. The first three are mandatory, so they are filled in where an identity leaves them out."""
    given = dict(interface.modbus.identity.objects)
    product = given.get(IdentityObject.PRODUCT_NAME) or given.get(IdentityObject.MODEL) or "kvint-plc"
    texts: dict[int, str] = {
        IdentityObject.VENDOR: "kvint-plc",
        IdentityObject.PRODUCT_CODE: product,
        IdentityObject.REVISION: __version__,
    }
    own: dict[int, str] = {
        IdentityObject.PRODUCT_NAME: "kvint-plc soft PLC",
        IdentityObject.APPLICATION: _cut(interface.name, _LONGEST_NAME).decode(),
    }
    return {number: text.encode(errors="replace") for number, text in (texts | (given or own)).items()}


def _cut(text: str, size: int) -> bytes:
    return text.encode(errors="replace")[:size].decode(errors="ignore").encode()
