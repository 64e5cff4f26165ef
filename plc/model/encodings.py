"""Turns a file's bytes into text, in whatever encoding an editor saved them."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from plc.model.diagnostics import PlcError, Position, Problem

if TYPE_CHECKING:
    from plc.model.code_pages import Guess

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_XML_DECLARATION = re.compile(rb"<\?xml[^>]{0,100}?encoding\s*=\s*[\"']([\w-]{1,30})")
_DECLARABLE = ("utf", "windows", "cp", "iso", "koi", "gb", "big", "shift", "euc")
_SHOWN = 12  # bytes on each side of one that is in doubt


def decoded(data: bytes, file: str, corrected: bool = True) -> tuple[str, Problem | None]:
    """Text with `\\n` line ends, and a warning if it could be read in another way.

    Without `corrected` it is read as the first release read it.
    """
    data, doubt = _as_declared(data), None
    try:
        text = data.decode(encoding := _unicode_encoding(data))
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise _invalid(file, encoding, error) from None
        from plc.model.code_pages import Guess, code_page_of_first_release, guess_code_page

        guess = guess_code_page(data) if corrected else Guess(code_page_of_first_release(data))
        doubt = _doubt(data, file, guess, error.start) if corrected else None
        text = _in_code_page(data, file, guess.encoding)
    if "\0" in text:
        raise PlcError(f"{file} is not a text file: it holds zero bytes")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a"), doubt


def codec_of(data: bytes) -> str:
    """The one by which `decoded` reads a text that is no XML. It has a byte order, and leaves a mark in the text."""
    encoding = _unicode_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-le" if data.startswith(codecs.BOM_UTF16_LE) else f"{encoding}-be"
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        from plc.model.code_pages import guess_code_page

        return guess_code_page(data).encoding
    return encoding


def _as_declared(data: bytes) -> bytes:
    """Follows the code page that XML declares, unless an editor has since saved the file as UTF-8."""
    if not data.isascii() and (declared := _XML_DECLARATION.match(data)):
        for encoding in ("utf-8", declared[1].decode()):
            with suppress(LookupError, ValueError):
                if encoding.lower().startswith(_DECLARABLE):
                    return data.decode(encoding).encode()
    return data


def _unicode_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    if head.count(0) * 8 > len(head):
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    return "utf-8"


def _in_code_page(data: bytes, file: str, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _invalid(file, encoding, error) from None


def _invalid(file: str, encoding: str, error: UnicodeDecodeError) -> PlcError:
    return PlcError(f"{file} is not valid {encoding} text at byte {error.start}; save it as UTF-8")


def _doubt(data: bytes, file: str, guess: Guess, first_not_utf8: int) -> Problem | None:
    from plc.model.code_pages import CYRILLIC, WESTERN

    names = {WESTERN: "Western (Windows-1252)", CYRILLIC: "Cyrillic (Windows-1251)"}
    read_as = f"the file is read as {names[guess.encoding]}"
    if _is_mostly_utf8(data[:1_000_000]):
        at, message = first_not_utf8, f"{read_as} because this character is not UTF-8, although others seem to be"
    elif guess.doubtful_byte is not None:
        at, other = guess.doubtful_byte, WESTERN if guess.encoding == CYRILLIC else CYRILLIC
        near = re.split(rb"[\r\n]", data[max(0, at - _SHOWN) : at])[-1] + data[at : at + _SHOWN].splitlines()[0]
        here, there = (near.decode(each, "replace").strip() for each in (guess.encoding, other))
        message = f"{read_as}, which gives '{here}', but it may be {names[other]}, which gives '{there}'"
    else:
        return None
    line = 1 + data.count(b"\n", 0, at) + data.count(b"\r", 0, at) - data.count(b"\r\n", 0, at)
    column = at - max(data.rfind(b"\n", 0, at), data.rfind(b"\r", 0, at))
    return Problem("W102", message, Position(file, line, column), "Save the file as UTF-8.")


def _is_mostly_utf8(data: bytes) -> bool:
    """As when two editors have worked on one file."""
    text = data.decode(errors="replace")
    invalid = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - invalid >= max(1, invalid)
