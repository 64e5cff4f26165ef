"""The ways in which vendors head the columns of a register list."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    """What a column can hold."""

    ADDRESS = "address"
    TABLE = "table"
    TYPE = "type"
    ACCESS = "access"
    END = "end"
    BIT = "bit"
    LENGTH = "length"
    ORDER = "order"
    SCALE = "scale"
    OFFSET = "offset"
    UNIT = "unit"
    MIN = "min"
    MAX = "max"
    RANGE = "range"
    VALUE = "value"
    NAME = "name"
    DESCRIPTION = "description"


_LONGEST_HEADING = 80
_ADDRESS = r"(ad+res+e?|addr?|adr|direccion|endereco|indirizzo|адрес|地址)"
_REGISTER = r"(register|registre|registro|reg|регистра?|寄存器)"
_NUMBER = r"(number|num|no|nr|id|nummer|номер)"
_BEFORE = r"(modbus|mb|start|starting|first|base|logic|logical|plc|pdu|protocol|data|point|holding|input|dec|hex)*"
_AFTER = r"(start|in|dec|decimal|dez|dezimal|hex|hexadecimal|([01]|zero|one)(based|indexed)|base[01])*"

# These are patterns for what `folded` makes of a heading. A column that matches an earlier one wins.
MULTIPLIES = r"multipl.*|.*multiplier|mult|resolution|auflosung|lsb|множитель"
FACTOR = (
    r"scal(e|ing|a)(factor)?|(conversion)?factor|(skalierungs|umrechnungs)?faktor|skalierung|(facteur)?d?echelle|facteur"
    r"|(fac?torde)?escala|fator|fattore(discala)?|schaal(factor)?|coefficient|коэффициент|масштаб|(比例)?系数|倍率"
)
DIVIDES = r"divis[oi].*|divide.*|div|teiler|делитель"
POWER = r"exponent|powerof(10|ten)|scaleexponent"
DECIMALS = r"decimals|decimalplaces|nachkommastellen"
LENGTH = r"(data|string|array)?(length|len)|lange|longueur|longitud|lunghezza|lengte|длина|长度"
IN_REGISTERS = r"(number|no|nr|num)?(of)?(registers|regs|words)|(register|reg|word)(count|length|size|qty)"
WRITABLE = r"write?able|write|canwrite|schreibbar"
READ_ONLY = r"readonly|ro"
_SPELLINGS = {
    Role.ADDRESS: (
        f"{_BEFORE}{_REGISTER}?{_ADDRESS}{_REGISTER}?(modbus)?{_AFTER}"
        f"|{_BEFORE}{_NUMBER}?{_REGISTER}s?{_NUMBER}?{_AFTER}|start|modbus|modicon|起始地址",
        f"(?!.*(end|last|slave|device|unit|ip|station)).*{_ADDRESS}|base(dec|hex)?|dec|decimal|hex|hexadecimal",
        r"(register|address)?offset|reference|location",
    ),
    Role.TABLE: (
        r"(modbus|register)?table|(modbus|read|supported)?(function|func|f)(code)?s?|fc|funktions?code|功能码"
        r"|(код)?функци[ияй]|таблица",
        f"(modbus)?({_REGISTER}|object|memory|address|point|device)?(type?|kind|area|space|bank|class)|тип(регистра)?",
    ),
    Role.TYPE: (
        r"(modbus)?data(type|format)|datentyp|типданных|数据类型|typededonnees|tipodedatos?|dtype",
        r"(var|variable|value|raw)?type?|tipo|тип|类型",
        f"format|формат(данных)?|encoding|(modbus)?{_REGISTER}(type?|format)|representation|size(ofvariable)?|length",
    ),
    Role.ACCESS: (
        r"(modbus|data|register)?access(type|mode|rights?)?|rw|wr|r?orw|readwrite|writeread|permissions?|zugriff|acces"
        r"|acceso|toegang|(тип)?доступа?|чтениезапись|读写(属性)?",
        f"{WRITABLE}|{READ_ONLY}",
        r"type?|mode|attribute|direction|rights|属性",
    ),
    Role.END: (f"(end|last){_REGISTER}?{_ADDRESS}?|({_ADDRESS}|{_REGISTER})end",),
    Role.BIT: (f"bit({_NUMBER}|position|pos|offset|index)?|бит|номербита|位",),
    Role.LENGTH: (
        f"(data)?(length|len|size)(in)?(registers|words|bytes|bits)?|{IN_REGISTERS}|(number|no)?(of)?bytes|count|qty"
        f"|{LENGTH}|quantity|anzahl(register)?|размер|(количество|колво)(регистров)?|寄存器[个]?数量?",
    ),
    Role.ORDER: (r"(byte|word|byteword|wordbyte)?order|endian(n?ess)?|(byte|word)swap|порядок(байт|слов)?|字节序",),
    Role.SCALE: (
        f"{FACTOR}|{MULTIPLIES}|{DIVIDES}|{POWER}|gain|sf|增益",
        DECIMALS,
    ),
    Role.OFFSET: (r"(value)?offset|bias|смещение|偏移量?",),
    Role.UNIT: (
        r"(eng|engineering|physical)?units?(ofmeasure(ment)?)?|uom|einheit|eenheid|unite|unidade?|unita|jednostka"
        r"|ед(иниц[аы])?(изм(ерения)?)?|单位",
        r"(?!.*(slave|modbus)).*units?",
    ),
    Role.MIN: (r"min(imum)?(value|val|wert)?|(low|lower)limit|мин(имум)?|最小值",),
    Role.MAX: (r"max(imum)?(value|val|wert)?|(high|upper)limit|макс(имум)?|最大值",),
    Role.RANGE: (
        r"(value|data|valid|setting)?range(ofvalues)?|minmax|limits|(werte)?bereich|диапазон(значений)?|(取值)?范围",
    ),
    Role.VALUE: (
        r"value|wert|значение",
        r"(default|initial|init|start|factory)(value|setting|default)?|standardwert|(значение)?поумолчанию|默认值",
    ),
    Role.NAME: (
        r"name|tag(name)?|имя|наименование|название|名称|nom|nombre|nome|naam|nazwa",
        r"(?!.*(service|group|device|sheet|file)).*name|(наименование|название|имя).*|.*名称",
        r"(object)?designation|bezeichnung|title|label|variable|signal|point|datapoint|datenpunkt|parameters?|параметр"
        r"|measurement|item|symbol|attribute",
        f"{_REGISTER}|function|quantity|value|data|content",
    ),
    Role.DESCRIPTION: (
        r".*description|descr?|beschreibung|descripcion|descricao|descrizione|omschrijving|opis|описание.*|描述|说明",
        r"comments?|notes?|remarks?|doc|info|.*details|meaning|explanation|values|enum(eration)?s?|coding|options"
        r"|kommentar|bemerkung|примечани[ея]|комментарий|备注",
    ),
}
_PATTERNS = {role: tuple(map(re.compile, spellings)) for role, spellings in _SPELLINGS.items()}
_BRACKETS = re.compile(r"[(\[（].*", re.DOTALL)


def folded(text: str) -> str:
    """`Min. value` gives `minvalue`, and `Länge` gives `lange`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def says(heading: str, pattern: str) -> bool:
    return any(re.fullmatch(pattern, form) for form in _forms(heading))


@lru_cache(4096)
def roles_of(heading: str) -> dict[Role, int]:
    """What a column with this heading may hold, each with a rank. The lowest rank is the likeliest."""
    for form in _forms(heading):
        ranks = {
            role: next((rank for rank, pattern in enumerate(patterns) if pattern.fullmatch(form)), None)
            for role, patterns in _PATTERNS.items()
        }
        if found := {role: rank for role, rank in ranks.items() if rank is not None}:
            return found
    return {}


def count_headings(cells: Iterable[str]) -> int:
    return sum(1 for cell in cells if cell and roles_of(cell))


def _forms(heading: str) -> list[str]:
    """A heading may add a remark in brackets, on a second line, or in a second language."""
    if len(heading) > _LONGEST_HEADING:
        return []
    bare = _BRACKETS.sub("", heading)
    return [folded(each) for each in dict.fromkeys((bare, heading, *re.split(r"[\n/]", bare)))]
