"""Reads the URL of a Modbus device: on TCP, on TCP with RTU frames, or on a serial port."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qsl, unquote

from plc.host.options import SerialLine

_TCP_SCHEMES = ("modbus", "modbus+tcp", "modbus.tcp", "tcp")
_SCHEME_WORDS = re.compile(r"(?:modbus|rtu|tcp|serial|over|[+.-])+")
_WINDOWS_PORT = re.compile(r"/*(COM[0-9]+):?/*", re.IGNORECASE)
_PARITIES = ("even", "odd", "none")
_SPELLINGS = {
    "unit": ("unit", "unitid", "slave", "slaveid", "deviceid", "id"),
    "framing": ("framing", "framer"),
    "baud": ("baud", "baudrate", "speed"),
    "parity": ("parity",),
    "stop_bits": ("stopbits", "stop"),
    "data_bits": ("databits", "bytesize"),
}
_KEYS = {spelling: key for key, spellings in _SPELLINGS.items() for spelling in spellings}


class ModbusAddress(NamedTuple):
    route: tuple[str, int] | SerialLine
    unit: int | None = None  # None is the project's
    has_rtu_frames: bool = False


def read_modbus_url(url: SplitResult) -> ModbusAddress:
    """Raises `ValueError`, with the cause if there is more to say than that it is no such URL."""
    if not _SCHEME_WORDS.fullmatch(url.scheme):
        raise ValueError
    query = parse_qsl(url.query)
    settings = {_KEYS.get(re.sub("[_-]", "", key.lower()), key): value.strip().lower() for key, value in query[::-1]}
    says_rtu = "rtu" in url.scheme or "serial" in url.scheme
    framing = settings.get("framing", "rtu" if says_rtu else "tcp")
    if framing not in (("rtu",) if says_rtu else ("rtu", "tcp", "socket")):
        raise ValueError(f"its framing cannot be '{framing}'")
    route: tuple[str, int] | SerialLine
    if port := _serial_port(url):
        route, framing = _serial_line(port, settings), "rtu"
    elif url.hostname and (url.port or "tcp" in url.scheme or not says_rtu):
        route = url.hostname, url.port or 502
        settings.setdefault("unit", url.path.strip("/"))
    else:
        raise ValueError("it names neither a serial port, such as /dev/ttyUSB0 or COM3, nor a host and a port")
    if framing == "rtu" and (unknown := settings.keys() - _SPELLINGS.keys()):
        raise ValueError(f"'{min(unknown)}' is none of {', '.join(_SPELLINGS)}")
    lowest = 1 if framing == "rtu" else 0  # a broadcast gets no reply
    unit = _number(settings, "unit", lowest, 255) if settings.get("unit") else None
    return ModbusAddress(route, unit, framing == "rtu")


def _serial_port(url: SplitResult) -> str | None:
    place = unquote(url.netloc + url.path)
    if "tcp" in url.scheme or (url.scheme in _TCP_SCHEMES and url.netloc):
        return None
    if found := _WINDOWS_PORT.fullmatch(place):
        return found[1]
    if url.netloc == "dev":  # one slash too few
        return f"/{place}"
    return place if url.path and url.netloc in ("", ".", "..") else None


def _serial_line(port: str, settings: dict[str, str]) -> SerialLine:
    usual = SerialLine(port)
    given = settings.get("parity", usual.parity)
    parity = next((each for each in _PARITIES if given in (each, each[0])), None)
    if parity is None:
        raise ValueError(f"its parity is '{given}', and not even, odd or none")
    if settings.get("data_bits", "8") != "8":
        raise ValueError("Modbus RTU always has 8 data bits")
    baud = _number(settings, "baud", 50, 4_000_000) if "baud" in settings else usual.baud
    stop_bits = _number(settings, "stop_bits", 1, 2) if "stop_bits" in settings else usual.stop_bits
    return SerialLine(port, baud, parity, stop_bits)


def _number(settings: dict[str, str], key: str, low: int, high: int) -> int:
    text = settings[key]
    if not (re.fullmatch("[0-9]{1,9}", text) and low <= int(text) <= high):
        raise ValueError(f"its {key} is '{text}', and not a number from {low} to {high}")
    return int(text)
