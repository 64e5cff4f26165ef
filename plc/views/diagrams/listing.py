"""A text as part of a drawing: the numbered lines, the values that each one mentions, and the variables."""

from __future__ import annotations

import re
from collections.abc import Iterator

from plc.model.program import Diagram, Rectangle
from plc.views.diagrams import svg
from plc.views.diagrams.shapes import ValueWidth
from plc.views.diagrams.sheet import CHARACTER, ROW, Piece, Sheet, shortened, text_width
from plc.views.diagrams.symbols import value_slot

_GAP = 14
_GUTTER = 48
_WIDEST_CODE = 90  # characters; a longer line pushes its values to the right
_LONGEST_LINE = 400
_MOST_VALUES = 4  # a line
_KEYWORDS = re.compile(
    r"(END_)?(PROGRAM|FUNCTION|FUNCTION_BLOCK)|END_VAR|VAR(_(INPUT|OUTPUT|IN_OUT|TEMP|GLOBAL|EXTERNAL))?|AT|ARRAY|"
    r"(END_)?(IF|CASE|FOR|WHILE|REPEAT)|THEN|ELSIF|ELSE|OF|TO|BY|DO|UNTIL|EXIT|CONTINUE|RETURN|AND|OR|XOR|NOT|MOD|"
    r"END_(ACTION|TRANSITION)",
    re.IGNORECASE,
)
# These words are no keywords, so it is their place at the start of a line that tells them from variables.
_OPERATOR = re.compile(
    r"""^[ \t]*(?:\w+[ \t]*:(?!=)[ \t]*)?(
        (?:LDN?|STN?|[SR]1?|CLK|C[UD]|P[VT]|IN|(?:JMP|CAL)(?:CN?)?|ACTION|TRANSITION)
        (?=[ \t]+(?!(?:AND|X?OR|MOD|THEN|DO|OF|TO|BY|AT)\b|[SR]=)(?:[\w%'"]|[-+][0-9]|\(\s*PRIORITY))
        |(?:(?:AND|X?OR)N|ADD|SUB|MUL|DIV|[GL][TE]|EQ|NE)(?=[ \t]*[(\w%'"+-])\b
        |RET(?:CN?)?(?=[ \t]*(?:\r?$|\(\*|//))
    )""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_TOKEN = re.compile(
    r"""(?P<remark>\(\*.*?(?:\*\)|\Z)|/\*.*?(?:\*/|\Z)|//[^\n]*)
    |(?P<literal>'(?:\$.|[^'\n])*'|"(?:\$.|[^"\n])*"|\w+\#[\w.#-]+|[0-9][\w.]*|(?:TRUE|FALSE)\b)
    |(?P<word>%?\w+(?:\.\w+|\[[0-9]+\])*)
    |(?P<plain>\s+|.)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)

Token = tuple[str, str]  # its kind, which is a CSS class, and its text


def add_to(sheet: Sheet, diagram: Diagram, value_width: ValueWidth, x: float, top: float) -> list[Piece]:
    """Puts its panels on the sheet from this corner, and gives the pieces that go on them."""
    pieces: list[Piece] = []
    for rows in (_code_rows, _variable_rows):
        if made := list(rows(diagram, value_width, x, top + _GAP)):
            right, bottom = max(piece.bounds.x + piece.bounds.width for piece in made), made[-1].bounds.y + ROW
            sheet.panels.append(Rectangle(x, top, right + _GAP - x, bottom + _GAP - top))
            sheet.width, sheet.height = max(sheet.width, right + _GAP), max(sheet.height, bottom + _GAP)
            pieces, x = pieces + made, right + 2 * _GAP
    return pieces


def line_numbers(diagram: Diagram) -> range:
    """Of the first pieces that `add_to` gives."""
    text = diagram.text.strip("\r\n").rstrip()
    return range(diagram.first_line, diagram.first_line + (text.count("\n") + 1 if text else 0))


def words(text: str) -> list[str]:
    """Those that may be variables, each once."""
    return list({word.casefold(): word for line in _lines(text) for kind, word in line if kind == "word"}.values())


def _lines(text: str) -> list[list[Token]]:
    lines: list[list[Token]] = [[]]
    text = text.expandtabs(4).strip("\r\n").rstrip()
    operators = {match.span(1) for match in _OPERATOR.finditer(text)}
    for match in _TOKEN.finditer(text):
        is_keyword = match.span() in operators or _KEYWORDS.fullmatch(match[0])
        kind = "keyword" if is_keyword else match.lastgroup or "plain"
        for number, part in enumerate(match[0].split("\n")):
            if number:
                lines.append([])
            lines[-1].append((kind, part.rstrip("\r")))
    return lines if lines[0] else []


def _code_rows(diagram: Diagram, value_width: ValueWidth, x: float, y: float) -> Iterator[Piece]:
    lines = _lines(diagram.text)
    widths = [sum(text_width(text) for _, text in line) for line in lines]
    margin = min(max(widths, default=0), _WIDEST_CODE * CHARACTER)
    for number, (line, width) in enumerate(zip(lines, widths, strict=True), diagram.first_line):
        parts = [svg.text("pin end", x + _GUTTER - 12, y + ROW / 2, str(number)), _code(line, x + _GUTTER, y)]
        end = x + _GUTTER + max(margin, min(width, _LONGEST_LINE * CHARACTER)) + _GAP
        mentioned = {text.casefold(): text for kind, text in line if kind == "word" and value_width(text)}
        for name in list(mentioned.values())[:_MOST_VALUES]:
            chip, end = _chip(name, end + 6, y, text_width(shortened(name)), value_width(name))
            parts.append(chip)
        band = svg.element("rect", "line", x=x + 4, y=y, width=end - x - 4, height=ROW, fill="none", data_line=number)
        yield Piece(Rectangle(x, y, end - x, ROW - 4), band + "".join(parts))
        y += ROW


def _code(line: list[Token], x: float, y: float) -> str:
    spans, left = [], _LONGEST_LINE
    for kind, text in line:
        # Spaces that do not break keep their width in every SVG viewer.
        shown, left = svg.plain(text[: max(0, left)]).replace(" ", "&#160;"), left - len(text)
        spans.append(shown if kind in ("plain", "word") else svg.element("tspan", kind, shown))
    return svg.element("text", "code", "".join(spans), x=x, y=y + ROW / 2 + 3.8)


def _variable_rows(diagram: Diagram, value_width: ValueWidth, x: float, y: float) -> Iterator[Piece]:
    names = [name for name in diagram.variables if value_width(name)]
    name_width = max((text_width(shortened(name)) for name in names), default=0)
    for row, name in enumerate(names):
        chip, end = _chip(name, x + _GAP, y + row * ROW, name_width, max(16, value_width(name)))
        yield Piece(Rectangle(x + _GAP, y + row * ROW, end - x - _GAP, ROW - 4), chip)


def _chip(name: str, x: float, y: float, name_width: float, characters: int) -> tuple[str, float]:
    """A name with its value, and where it ends."""
    room = characters * CHARACTER + 6
    width = name_width + 10 + room
    parts = (
        svg.rectangle("flag", Rectangle(x, y + 1.5, width, ROW - 3), 3),
        svg.text("name", x + 4, y + ROW / 2, shortened(name)),
        value_slot(x + name_width + 8, y + ROW / 2 + 7.3, room),
    )
    return svg.element("g", "net chip", "".join(parts), data_signal=name), x + width
