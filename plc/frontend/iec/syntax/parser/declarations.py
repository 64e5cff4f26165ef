"""Parses VAR sections, types and initial values."""

from __future__ import annotations

from dataclasses import replace

from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.parser.cursor import UNIT_EDGES, ParseError, unsupported
from plc.frontend.iec.syntax.parser.statements import StatementParser
from plc.library.types import ELEMENTARY

SECTIONS = frozenset(
    {"VAR", "VAR_INPUT", "VAR_OUTPUT", "VAR_IN_OUT", "VAR_TEMP", "VAR_EXTERNAL", "VAR_GLOBAL"} | {"VAR_STAT"}
)
_ACCESS = ("PUBLIC", "PRIVATE", "PROTECTED", "INTERNAL")
_QUALIFIERS = ("CONSTANT", "RETAIN", "NON_RETAIN", "PERSISTENT", *_ACCESS)
_NO_ARGUMENTS = "set its inputs with ':= (name := value)', or in its call"
_LIST_ENDS = frozenset({"END_VAR", "END_STRUCT"} | SECTIONS | UNIT_EDGES)


class DeclarationParser(StatementParser):
    def section(self) -> list[ast.Declaration]:
        section = self.kind
        self.index += 1
        qualifiers, list_name = set(), ""
        while self.kind == "list" or self._at_qualifier():
            if self.kind == "list":
                list_name = self.texts[self.index]
            qualifiers.add(self.word())
            self.index += 1
        declarations = self.declarations(section)
        self.expect("END_VAR")
        self.accept(";")
        retain = True if qualifiers & {"RETAIN", "PERSISTENT"} else None
        for declaration in declarations:
            # In CODESYS, VAR_INPUT CONSTANT is an input all the same.
            declaration.constant = "CONSTANT" in qualifiers and section not in _PASSED
            declaration.retain = False if "NON_RETAIN" in qualifiers else retain
            declaration.list_name = list_name
            declaration.takes_values = "CONSTANT" in qualifiers and section == "VAR_IN_OUT"
        return declarations

    def _at_qualifier(self) -> bool:
        """The third edition's are also good names, as in `VAR INTERNAL AT %QX0.0 : BOOL`."""
        if self.word() in _ACCESS and self.word(1) == "AT" and self.kinds[self.index + 2] == "location":
            return False
        return self.word() in _QUALIFIERS and self.kinds[self.index + 1] not in (":", ",")

    def access_paths(self) -> list[ast.AccessPath]:
        self.index += 1
        found = []
        while not self.accept("END_VAR"):
            at, name = self.at, self.name()
            self.expect(":")
            if self.kinds[self.index + 1 : self.index + 3] == [".", "location"]:  # all resources share the locations
                self.index += 2
            path = self.variable()
            self.expect(":")
            declaration = ast.Declaration(at, name, "VAR_ACCESS", self.type_spec(), retain=False, end=self.end)
            writable = not self.accept_word("READ_ONLY") and self.accept_word("READ_WRITE")
            self.end_line()
            declaration.doc = self.remarks.get(self.index - 1, "")
            found.append(ast.AccessPath(declaration, path, writable))
        return found

    def declarations(self, section: str) -> list[ast.Declaration]:
        found: list[ast.Declaration] = []
        while self.kind not in _LIST_ENDS:
            if not self.accept(";"):
                found += self.declaration(section)
        return found

    def declaration(self, section: str) -> list[ast.Declaration]:
        """One line. A global or a type keeps its own faults, which count only if it is used."""
        names: list[tuple[int, str]] = []
        start, depth, noted = self.index, self.depth, len(self.faults)
        try:
            first = self._declaration(section, names)
        except ParseError as error:
            self.note(error.fault)
            self.depth = depth
            self.index = max(self.index, start + 1)
            self.skip_to(_LIST_ENDS | {";"})
            if not names:
                return []
            first = ast.Declaration(*names[0], section, ast.NamedType(names[0][0], ""))
        if section in ("VAR_GLOBAL", "TYPE"):
            first.faults = tuple(self.faults[noted:])
            del self.faults[noted:]
        return [first, *(replace(first, at=at, name=name) for at, name in names[1:])]

    def _declaration(self, section: str, names: list[tuple[int, str]]) -> ast.Declaration:
        if section == "TYPE" and self.word() in _ACCESS and self.word(1) and not self._at_extends(1):
            self.index += 1
        if self.word() == "AT" and self.kinds[self.index + 1] == "location":
            names.append((self.at, self.texts[self.index + 1].upper()))
        else:
            names.append((self.at, self.name()))
            while self.accept(","):
                names.append((self.at, self.name()))
        if section == "TYPE":
            self._refuse_extends()
        return self.declared(*names[0], section)

    def _at_extends(self, ahead: int = 0) -> bool:
        return self.word(ahead) == "EXTENDS" and self.word(ahead + 1) not in ("", "AT")

    def _refuse_extends(self) -> None:
        if self._at_extends():
            self.index += 1
            self.note(unsupported(self.at, "a type that EXTENDS another"))
            while self.name() and self.accept("."):
                pass

    def declared(self, at: int, name: str, section: str) -> ast.Declaration:
        """What follows the name: location, type, initial value and comment."""
        location = self._location()
        if self.kind == ":=":
            raise self.unexpected("':'", "give it a type, or end the declarations with END_VAR")
        self.expect(":")
        declaration = ast.Declaration(at, name, section, self.type_spec())
        declaration.location = location or self._location()
        if self.word() in ("R_EDGE", "F_EDGE"):
            declaration.edge = self.name().upper()
        if self.accept(":="):
            declaration.initial = self._whole_initial()
        self.ended(declaration)
        if self.kind == ";" or (section != "TYPE" and self.kind not in _LIST_ENDS):
            self.end_line()
        declaration.doc = self.remarks.get(self.index - 1) or self.remarks.get(self.index - 2, "")
        return declaration

    def _location(self) -> str | None:
        if not self.accept_word("AT"):
            return None
        if self.kind != "location":
            raise self.unexpected("a location such as %IX0.0 or %QW1")
        self.index += 1
        return self.texts[self.index - 1].upper()

    def type_spec(self) -> ast.TypeSpec:
        self.descend()
        at = self.at
        spec: ast.TypeSpec
        if self._at_extends() and not self.starts_line(1):  # else it is a type of that name
            self._refuse_extends()
        if self.accept("ARRAY"):
            spec = self._array(at)
        elif self.accept("STRUCT"):
            self._refuse_extends()
            spec = ast.StructOf(at, self.declarations("STRUCT"))
            self.expect("END_STRUCT")
        elif self.kind == "(":
            spec = self._enumeration(at, None)
        else:
            spec = self._named_type(at)
        self.depth -= 1
        return self.ended(spec)

    def _array(self, at: int) -> ast.ArrayOf:
        self.expect("[")
        stars = int(self.accept("*"))
        ranges = [] if stars else [self._range()]
        while self.accept(","):
            if stars:
                self.expect("*")
                stars += 1
            else:
                ranges.append(self._range())
        self.expect("]")
        self.expect("OF")
        return ast.ArrayOf(at, ranges, self.type_spec(), stars)

    def _range(self) -> tuple[ast.Expression, ast.Expression]:
        low = self.expression()
        self.expect("..")
        return low, self.expression()

    def _enumeration(self, at: int, base: str | None) -> ast.EnumOf:
        self.expect("(")
        values: list[tuple[int, str, ast.Expression | None]] = []
        while not values or self.accept(","):
            values.append((self.at, self.name(), self.expression() if self.accept(":=") else None))
        self.expect(")")
        if self.kind == "name" and self.kinds[self.index + 1] in (";", ":=", "END_TYPE"):
            base = self.name()
        return ast.EnumOf(at, values, base)

    def _named_type(self, at: int) -> ast.TypeSpec:
        word = self.word()
        if (word in ("REF_TO", "REFERENCE_TO") and self.kinds[self.index + 1] in ("name", "ARRAY", "STRUCT")) or (
            word in ("POINTER", "REFERENCE") and self.kinds[self.index + 1] == "TO"
        ):
            what = "a pointer" if word == "POINTER" else "a reference"
            raise ParseError(unsupported(at, what, "pass the variable as VAR_IN_OUT"))
        if word == "UNION" and self.word(1):
            while self.word() != "END_UNION" and self.kind not in UNIT_EDGES:
                self.index += 1
            raise ParseError(unsupported(at, "a UNION"))
        name = self.name("a type")
        while self.accept("."):  # a library's namespace
            name += "." + self.name("a type")
        if word in ("STRING", "WSTRING") and self.kind in ("(", "["):
            closer = ")" if self.kind == "(" else "]"
            self.index += 1
            length = self.expression()
            self.expect(closer)
            return ast.NamedType(at, name, length)
        if self.kinds[self.index : self.index + 2] == ["(", ")"]:
            self.index += 2
        elif self._at_arguments() and name.upper() not in ELEMENTARY:
            raise ParseError(unsupported(self.at, f"passing arguments to the FB_init of {name}", _NO_ARGUMENTS))
        if self.kind == "(" and self.kinds[self.index + 2] in (":=", ","):
            return self._enumeration(at, name)
        if self.accept("("):
            limits = self._range()
            self.expect(")")
            return ast.NamedType(at, name, limits=limits)
        return ast.NamedType(at, name)

    def _at_arguments(self) -> bool:
        """`(10)` after a type's name, or `[(1), (2)]` for an array of instances. A subrange has `..` instead."""
        kinds, index = self.kinds, self.index
        if kinds[index] != "(":
            return kinds[index : index + 2] == ["[", "("]
        while kinds[index] not in ("..", ";", "end"):
            index += 1
        return kinds[index] != ".."

    def initial(self) -> ast.Initial:
        self.descend()
        at = self.at
        value: ast.Initial
        if self.kinds[self.index : self.index + 2] == ["STRUCT", "("]:  # as CODESYS writes a structure's values
            self.index += 1
        if self.accept("["):
            value = ast.ArrayValue(at, [] if self.kind == "]" else [self._array_item()])
            while self.accept(",") and self.kind != "]":
                value.items.append(self._array_item())
            self.expect("]")
        elif self.kinds[self.index : self.index + 2] == ["(", ")"]:  # it keeps its type's initial values
            self.index += 2
            value = ast.StructValue(at, [])
        elif self.kind == "(" and self.kinds[self.index + 2] == ":=":
            self.index += 1
            value = ast.StructValue(at, [])
            while not value.members or self.accept(","):
                member_at, name = self.at, self.name()
                self.expect(":=")
                value.members.append((member_at, name, self.initial()))
            self.expect(")")
        else:
            value = self.expression()
        self.depth -= 1
        return self.ended(value)

    def _has_more_values(self) -> bool:
        """In `a : INT := 1, b : INT` the comma is a slip for a semicolon."""
        return self.kinds[self.index + 2] != ":"

    def _array_item(self) -> tuple[ast.Expression | None, ast.Initial | None]:
        if self.kind != "number" or self.kinds[self.index + 1] != "(":
            return None, self.initial()
        count = self.expression()
        self.expect("(")
        value = None if self.kind == ")" else self.initial()
        self.expect(")")
        return count, value

    def _whole_initial(self) -> ast.Initial:
        """CODESYS 2 writes an array's values without brackets, as in `:= 2(7), 9`."""
        at = self.at
        count, first = self._array_item()
        if count is None and first is not None and not (self.kind == "," and self._has_more_values()):
            return first
        value = ast.ArrayValue(at, [(count, first)])
        while self.accept(","):
            value.items.append(self._array_item())
        return self.ended(value)


_PASSED = ("VAR_INPUT", "VAR_IN_OUT")
