"""The words that vendors use for tables, types, access and byte order."""

from __future__ import annotations

import re
import struct
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from functools import lru_cache

from plc.importers.lists.headings import folded
from plc.model.datatypes import SCALARS, DataType, Kind
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Table

ORDERS = ("ABCD", "CDAB", "BADC", "DCBA")
_LONGEST_WORD = 100


class Access(Enum):
    READ = "r"
    READ_WRITE = "rw"
    WRITE = "w"


@dataclass(frozen=True, slots=True)
class ListedType:
    kind: Kind
    bits: int | None = None  # None where the word leaves it to the row's length, as `float` and `enum` do
    size: int | None = None  # as in string[16]
    order: str | None = None
    scale: Fraction | None = None
    is_field: bool = False  # a few bits of a register

    def datatype(self, registers: int | None) -> DataType:
        usual = 32 if self.kind is Kind.REAL else 16
        bits = self.bits or (16 * registers if registers in (2, 4) else usual)
        fitting = (each for each in SCALARS.values() if each.kind is self.kind)
        return next(each for each in fitting if each.bits == bits or self.kind is Kind.BOOL)


_TABLE_WORDS = {
    Table.COIL: r"coils?(status)?|(discrete|digital)outputs?(coils?)?|co|do|0x+|spulen?|线圈",
    Table.DISCRETE: r"discretes?(inputs?)?|digitalinputs?|inputstatus|contacts?|di|1x+|离散输入",
    Table.INPUT: r"inputs?(reg(ister)?s?)?|analoginputs?|ir|3x+|eingangsregister|输入寄存器",
    Table.HOLDING: r"hold(ing)?s?(reg(ister)?s?)?|analogoutputs?|hr|4x+|halteregister|保持寄存器",
}
_TABLE_IN_A_TITLE = {
    Table.COIL: r"\bcoils\b|^coil$",
    Table.DISCRETE: r"\bdiscrete ?inputs?\b",
    Table.INPUT: r"\binput ?reg(ister)?s?\b|^input$",
    Table.HOLDING: r"\bholding ?reg(ister)?s?\b|^holding$",
}
_FUNCTIONS = {Table.COIL: {1, 5, 15}, Table.DISCRETE: {2}, Table.INPUT: {4}, Table.HOLDING: {3, 6, 16, 22, 23}}
_WRITING_FUNCTIONS = {5, 6, 15, 16, 22, 23}
_FUNCTION = re.compile(r"0x([0-9a-f]{1,2})|([0-9a-f]{1,2})h|(?:fc?)?([0-9]{1,2})(?:\.0+)?")
_NAMED_FUNCTION = re.compile(
    r"((?:fc? ?|0x)?[0-9][0-9a-f]?h?)[ :=–-]+((?:read|write|preset|force) [a-z ]{4,})", re.IGNORECASE
)


@lru_cache(1024)
def read_table(text: str) -> Table | None:
    """`Holding Register`, `MODBUS_INPUT_REGISTER`, `4x`, or function codes such as `03/06`."""
    for part in _parts(text):
        word = re.sub(r"^(modbus|read|write|preset|force|single|multiple)+", "", folded(part))
        for table, pattern in _TABLE_WORDS.items():
            if re.fullmatch(pattern, word):
                return table
    tables = tables_of(function_codes(text))
    return tables[0] if len(tables) == 1 else None


def tables_of(codes: frozenset[int]) -> list[Table]:
    return [table for table, own in _FUNCTIONS.items() if codes & own]


@lru_cache(1024)
def function_codes(text: str) -> frozenset[int]:
    if named := _NAMED_FUNCTION.fullmatch(text[:_LONGEST_WORD]):
        text = named[1]
    text = re.sub(r"\(.*?\)|\b(?:function|code|fc|and|or|read|write|r|w)\b", " ", text[:_LONGEST_WORD].casefold())
    found = [_FUNCTION.fullmatch(word) for word in re.findall(r"[^\s,;:/&+|]+", text)]
    codes = {(int(each[3]) if each[3] else int(each[1] or each[2], 16)) if each else 0 for each in found}
    if 10 in codes:  # there is no function 10, so that is hexadecimal
        codes = codes - {10} | {16}
    return frozenset(codes if codes <= set().union(*_FUNCTIONS.values()) else ())


def names_a_write(text: str) -> bool:
    return bool(function_codes(text) & _WRITING_FUNCTIONS)


def table_in_title(text: str) -> Table | None:
    """Of a sheet or a section, such as `Input registers (function 4)`."""
    title = text.casefold().replace("_", " ") if len(text) <= _LONGEST_WORD else ""
    tables = [table for table, pattern in _TABLE_IN_A_TITLE.items() if re.search(pattern, title)]
    return tables[0] if len(tables) == 1 else None


_INTEGER = r"(?:int|integer|long|short|word|dword|value)?"
_BITS = r"(8|16|32|64)(?:bits?)?"
_TYPE_WORDS: tuple[tuple[str, Kind, int | None], ...] = (
    (r"bool|boolean|bit|1bit|bit1|binary|digital|flag|coil|discrete(?:input)?|бит", Kind.BOOL, None),
    (r"usint|byte|uchar|unsignedchar|ubyte", Kind.UNSIGNED, 8),
    (r"sint|sbyte|signedchar|signedbyte", Kind.SIGNED, 8),
    (r"word|uword|ushort|unsignedshort|unsignedword", Kind.UNSIGNED, 16),
    (r"short|sword|signedshort|signedword|sunssf", Kind.SIGNED, 16),
    (r"udint|u?dword|doubleword|ulong|unsignedlong(?:int)?|ipaddr", Kind.UNSIGNED, 32),
    (r"dint|sdword|long(?:int|integer)?|slong|signedlong", Kind.SIGNED, 32),
    (r"ulint|lword|u?qword|ulonglong|unsignedlonglong", Kind.UNSIGNED, 64),
    (r"lint|sqword|longlong", Kind.SIGNED, 64),
    (r"(?:float|real|f|fp|ieee|ieee754|ieeefloat)32(?:bits?)?|32bits?(?:ieee)?(?:float|real)", Kind.REAL, 32),
    (r"(?:float|real|f|fp|double)64(?:bits?)?|64bits?(?:ieee)?(?:float|real|double)|lreal", Kind.REAL, 64),
    (r"single(?:precision)?(?:float)?|32bits?floatingpoint|floatingpoint32(?:bits?)?|ieee754float32", Kind.REAL, 32),
    (r"double(?:precision)?(?:float)?|64bits?floatingpoint|floatingpoint64(?:bits?)?", Kind.REAL, 64),
    (r"(?:ieee(?:754)?)?(?:float|real|floatingpoint)|ieee754|浮点[数型]?", Kind.REAL, None),
    (
        f"(?:u|ui|un|unsigned|acc|enum){_INTEGER}{_BITS}t?|{_INTEGER}{_BITS}(?:u|unsigned){_INTEGER}",
        Kind.UNSIGNED,
        None,
    ),
    (
        f"(?:s|si|i|int|sint|integer|signed){_INTEGER}{_BITS}t?|{_INTEGER}{_BITS}(?:s|signed){_INTEGER}",
        Kind.SIGNED,
        None,
    ),
    (f"(?:signed)?{_BITS}(?:int|integer)", Kind.SIGNED, None),
    (f"{_BITS}(?:uint|word)|unsigned{_BITS}(?:int|integer)", Kind.UNSIGNED, None),
    (f"(?:bit(?:field|map|mask|string|s)|word|hex|bcd){_BITS}", Kind.BITS, None),
    (r"uint|unsigned(?:int|integer)?|enum|enumeration|enumerated", Kind.UNSIGNED, None),
    (r"int|integer|signed(?:int|integer)?", Kind.SIGNED, None),
    (r"bit(?:field|map|mask|string|s)|flags|hex|bcd", Kind.BITS, None),
    (r"octetstring|raw", Kind.BITS, 16),
)
_STRING = re.compile(r"(?:(?:visible)?string|str|ascii|asc|utf8|text|chars?|строка|字符串)(?:string)?([0-9]{0,4})")
_ARRAY = re.compile(r"(.+?) ?\[ ?([0-9]{0,4}) ?\]")
_ORDER_SUFFIXES = {"be": "ABCD", "le": "DCBA", "sw": "CDAB", "swapped": "CDAB", "swap": "CDAB"} | {
    order.lower(): order for order in ORDERS
}


@lru_cache(1024)
def read_type(text: str) -> ListedType | None:
    if packed := re.fullmatch(r"([<>])([hHiIlLqQfd])", text):  # as Python's struct module writes it
        code, order = packed[2], "ABCD" if packed[1] == ">" else "DCBA"
        kind = Kind.REAL if code in "fd" else Kind.UNSIGNED if code.isupper() else Kind.SIGNED
        return ListedType(kind, 8 * struct.calcsize(text), order=order)
    if (array := _ARRAY.fullmatch(text[:_LONGEST_WORD])) and (element := _plain_type(folded(array[1]))):
        return replace(element, size=int(array[2] or 0) or None)
    words = [folded(part) for part in _parts(text)]
    for word in words:
        if found := _plain_type(word):
            return replace(found, order=next((each.upper() for each in words if each.upper() in ORDERS), None))
        for suffix, order in _ORDER_SUFFIXES.items():
            if word.endswith(suffix) and (found := _plain_type(word.removesuffix(suffix))):
                has_one_word = found.bits == 16 and suffix.startswith("swap")
                return replace(found, order="BADC" if has_one_word else order)
    return None


def _plain_type(word: str) -> ListedType | None:
    if found := _STRING.fullmatch(word):
        return ListedType(Kind.STRING, size=int(found[1] or 0) or None)
    for pattern, kind, bits in _TYPE_WORDS:
        if found := re.fullmatch(pattern, word):
            return ListedType(kind, bits or next((int(group) for group in found.groups() if group), None))
    if re.fullmatch(r"([2-9]|1[0-5])bits?", word):
        return ListedType(Kind.BITS, 16, is_field=True)
    return None


_ACCESS_WORDS = {
    Access.READ: r"ro?|rd|read(only|able)?|lesen|nurlesen|(только)?чтение|чт|只读|读",
    Access.WRITE: r"wo?|write(only)?|schreiben|(только)?запись|只写|写",
    Access.READ_WRITE: r"rw|wr|rdwr|read(and|or)?write?|(read(able)?)?write?able|writeread"
    r"|lesenschreiben|чтениеи?запись|чтзап|读写|可读可?写",
}


def read_access(text: str) -> Access | None:
    words = [folded(part) for part in _parts(text)]
    return next((access for word in words for access, each in _ACCESS_WORDS.items() if re.fullmatch(each, word)), None)


def read_truth(text: str) -> bool | None:
    word = re.sub(r"[.,]0+$", "", text.casefold())
    if word in ("1", "true", "yes", "y", "on", "x", "✓", "✔", "ja", "wahr", "да", "истина", "是"):
        return True
    return False if word in ("0", "false", "no", "n", "off", "nein", "falsch", "нет", "ложь", "否") else None


_ORDER_WORDS = {
    "ABCD": r"ab|abcd(efgh)?|1234|big(endian)?|be|msb(lsb|first)?|msw(lsw|first)?|hi(gh)?(word|byte)?(first|low?)|hl"
    r"|noswap|normal|standard|motorola",
    "CDAB": r"cdab|ghefcdab|3412|(big(endian)?)?words?swap(ped)?|swap(ped)?words?|lsw(msw|first)?|lh"
    r"|low?(word)?(first|hi(gh)?)|little(endian)?bytes?swap(ped)?|midlittle(endian)?",
    "BADC": r"ba|badc(fehg)?|2143|(big(endian)?)?bytes?swap(ped)?|swap(ped)?bytes?|little(endian)?words?swap(ped)?"
    r"|midbig(endian)?",
    "DCBA": r"(hgfe)?dcba|4321|little(endian)?|le|lsb(msb|first)?|lowbytefirst|intel"
    r"|(byte(and)?word|word(and)?byte)swap(ped)?",
}


def read_order(text: str) -> str | None:
    words = [folded(part) for part in _parts(text)]
    return next((order for word in words for order, each in _ORDER_WORDS.items() if re.fullmatch(each, word)), None)


def _parts(text: str) -> list[str]:
    """`INT (Signed16)` gives all of it, then `Signed16`, then `INT`."""
    if len(text) > _LONGEST_WORD:
        return []
    return [text, *re.findall(r"\((.*?)\)", text), text.partition("(")[0]]
