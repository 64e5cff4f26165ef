"""JSON in and out: request bodies, values, and errors with their HTTP status."""

from __future__ import annotations

import asyncio
import json
import math
from typing import Any, TypeVar

from aiohttp import web

from plc.core.requests import Refused
from plc.model.datatypes import TIME, DataType, Quality, Value
from plc.model.diagnostics import PlcError
from plc.model.program import UnknownSignal
from plc.model.values import BadValue, format_value, from_public, to_public

Json = dict[str, Any]
T = TypeVar("T")

MAX_MESSAGE_BYTES = 1_000_000
IDLE_SECONDS = 75
_MOST_DEPTH = 8
_LARGEST_EXACT = 2**53  # JavaScript rounds integers past this
_KIND_NAMES = {str: "text", dict: "an object", list: "a list", bool: "true or false", int: "a whole number"}
_STATUS = {
    "invalid": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "read-only": 403,
    "unknown": 404,
    "state": 409,
    "too-large": 413,
    "range": 422,
    "busy": 503,
}


class ApiError(PlcError):
    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


def describe_error(error: PlcError) -> Json:
    if isinstance(error, Refused):
        reason = error.reason.value
    elif isinstance(error, ApiError):
        reason = error.reason
    else:
        reason = "unknown" if isinstance(error, UnknownSignal) else "invalid"
    return {"error": str(error), "reason": reason}


def error_reply(error: PlcError) -> web.Response:
    described = describe_error(error)
    response = reply(described, _STATUS[described["reason"]])
    if response.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def dumps(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def reply(data: object, status: int = 200) -> web.Response:
    return web.Response(text=dumps(data), status=status, content_type="application/json")


def _is_deeper(value: object, most: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    return not most or any(
        _is_deeper(item, most - 1) for item in (value.values() if isinstance(value, dict) else value)
    )


class Body:
    """A client's JSON object, whose fields are checked as they are taken."""

    def __init__(self, text: str | bytes) -> None:
        try:
            self.fields = json.loads(text or "{}")
        except (ValueError, RecursionError) as error:
            raise ApiError("invalid", f"the request is not JSON: {error}") from None
        if not isinstance(self.fields, dict):
            raise ApiError("invalid", "the request must be a JSON object")
        if _is_deeper(self.fields, _MOST_DEPTH):
            raise ApiError("invalid", f"the request is nested more than {_MOST_DEPTH} deep")

    def only(self, *keys: str) -> Body:
        if unknown := self.fields.keys() - set(keys):
            raise ApiError("invalid", f"there is no field '{min(unknown)[:50]}'; the fields are {', '.join(keys)}")
        return self

    def take(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.fields.get(key)
        value = default if value is None else value
        if type(value) is not kind:
            raise ApiError("invalid", f"'{key}' must be {_KIND_NAMES[kind]}")
        return value

    def names(self, key: str, most: int) -> list[str]:
        names = self.take(key, list, [])
        if len(names) > most or not all(isinstance(name, str) for name in names):
            raise ApiError("invalid", f"'{key}' must be a list of up to {most} names")
        return names


async def read_body(request: web.Request, *keys: str, most: int = MAX_MESSAGE_BYTES) -> Body:
    data = bytearray()
    try:
        while chunk := await asyncio.wait_for(request.content.readany(), IDLE_SECONDS):
            data += chunk
            if len(data) > most:
                raise ApiError("too-large", f"the request is over the limit of {most // 1_000_000} MB")
    except web.RequestPayloadError:
        raise ApiError("invalid", "the request's body cannot be decoded") from None
    except TimeoutError:
        raise ApiError("invalid", f"no more of the request's body came for {IDLE_SECONDS} s") from None
    return Body(bytes(data)).only(*keys)


def read_quality(label: object) -> Quality:
    quality = Quality.__members__.get(str(label).upper())
    if quality is None:
        raise ApiError("invalid", f"'{label}' is not a quality; write good, uncertain or bad")
    return quality


def read_duration(key: str, given: object) -> int:
    """Nanoseconds, from a time with a unit or a number of milliseconds."""
    if isinstance(given, bool):
        raise ApiError("invalid", f"'{key}' must be a time such as 2h, or a number of milliseconds")
    try:
        duration = int(from_public(given, TIME))
    except BadValue as error:
        raise ApiError("invalid", f"'{key}': {str(error)[:200]}") from None
    if duration <= 0:
        raise ApiError("invalid", f"'{key}' must be longer than 0")
    return duration


def json_value(value: Value, datatype: DataType) -> Value:
    """The public value, as text where JSON or JavaScript would spoil the number."""
    if datatype.is_date:
        return format_value(value, datatype).split() if datatype.count else format_value(value, datatype)
    if datatype.count and datatype.is_integer and datatype.width < 8:
        return list(value)  # no element needs a look, and there may be millions
    return _portable(to_public(value, datatype))


def _portable(value: Value) -> Value:
    if isinstance(value, list):
        return [_portable(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    return str(value) if isinstance(value, int) and abs(value) > _LARGEST_EXACT else value
