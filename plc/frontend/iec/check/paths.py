"""Follows a name through its members, indices and bits."""

from __future__ import annotations

from collections.abc import Callable

from plc import ir
from plc.frontend.iec import codes
from plc.frontend.iec.check.scope import Scope
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.chart_state import SECTIONS, STEP
from plc.library import types
from plc.library.types import Array, Scalar, Text, Type
from plc.library.values import number_of
from plc.model.lazy_dataclasses import dataclass


@dataclass
class PathChecker:
    scope: Scope
    expression: Callable[[ast.Expression], tree.Expression]
    reads_initial_values: bool = False  # a variable counts as known, by its initial value

    def path(self, node: ast.Variable) -> tree.Path:
        if (found := self.find(node)) is None:
            raise self.scope.unknown(node)
        return found

    def writable(self, node: ast.Expression) -> tree.Path:
        scope = self.scope
        if not isinstance(node, ast.Variable):
            raise scope.mistake(codes.READ_ONLY, "this must be a variable", node.at, "Assign it to one first.")
        path = self.path(node)
        if self.is_read_only(path):
            raise scope.mistake(codes.READ_ONLY, f"'{node.name}' is a constant", node.at, "Declare it under VAR.")
        members = (step.variable for step in path.steps if isinstance(step, tree.Member))
        if part := next((each for each in (path.root, *members) if each.section in SECTIONS), None):
            if not (
                part.section == STEP and isinstance(path.type, Scalar) and scope.catalog.dialect.steps_are_writable
            ):
                message = f"only the chart itself can change '{part.name}'"
                raise scope.mistake(codes.READ_ONLY, message, node.at, "Move the token with a transition.")
            if path.type is types.BOOL:
                scope.environment.written_steps.add(part)
        return path

    def is_read_only(self, path: tree.Path) -> bool:
        record = self.scope.record
        in_constant = self.scope.check_body is None  # there a variable stands for its initial value
        named = path.source.name.casefold() if isinstance(path.source, ast.Variable) else ""
        return path.constant or in_constant or (record is not None and named in record.read_only)

    def find(self, node: ast.Variable) -> tree.Path | None:
        scope, steps = self.scope, node.steps
        root, is_own = scope.find(node.name, node.at) or (None, False)
        if root is None and node.name.casefold() in scope.index.lists and steps and isinstance(steps[0], ast.Member):
            root, steps = scope.find_global(f"{node.name}.{steps[0].name}".casefold(), node.at), steps[1:]
        if root is None:
            return None
        path = tree.Path(node, root.type, None, root, is_own, (), root.constant)
        for step in steps:
            if isinstance(step, ast.Member) and (named := self._named_bit(path, step)):
                self._bit(path, *named)
            elif isinstance(step, ast.Member):
                self._member(path, step)
            elif isinstance(step, ast.Bit):
                self._bit(path, step)
            else:
                for index in step.indices:
                    self._element(path, index)
        if (path.constant or self.reads_initial_values) and isinstance(path.type, Scalar):
            data = initial_bytes(path)
            path.known = None if data is None else ir.Const(path.type.data, path.type.data.unpack(data))
        return path

    def _named_bit(self, path: tree.Path, step: ast.Member) -> tuple[ast.Bit, tree.Path] | None:
        """In CODESYS a constant may number a bit, as in `status.READY`."""
        if not (isinstance(path.type, Scalar) and path.type.is_integer):
            return None
        named = self.find(ast.Variable(step.at, step.name, end=step.end))
        if named is None or not (named.constant and isinstance(named.type, Scalar) and named.type.is_integer):
            return None
        number = number_of(named)
        return None if number is None or number < 0 else (ast.Bit(step.at, int(number), end=step.end), named)

    def _member(self, path: tree.Path, step: ast.Member) -> None:
        member = self.scope.member(path.type, step.name, step.at)
        if member.offset < 0:  # it does not lie in its instance
            self.scope.touch(member)
            path.constant = member.constant
        path.steps, path.type = (*path.steps, tree.Member(step, member)), member.type

    def _element(self, path: tree.Path, node: ast.Expression) -> None:
        mistake = self.scope.mistake
        array = path.type
        if isinstance(array, Text):
            # CODESYS counts from 0. A character's number suits any integer, also the BYTE that release 0.1.0 gave.
            array = Array(0, array.declared_length, types.ANY_INT if array.characters else types.BYTE)
        if not isinstance(array, Array):
            raise mistake(codes.MISMATCH, f"{array.name} is not an array", node.at, "Remove this index.")
        index = self.expression(node)
        if not (isinstance(index.type, Scalar) and index.type.is_integer):
            message = f"an index is a whole number, not {index.type.name}"
            raise mistake(codes.MISMATCH, message, node.at, "Convert it with TO_INT.")
        number = None if isinstance(array, types.OpenArray) else number_of(index)
        if number is not None and not array.low <= number <= array.high:
            message = f"the index {number} is outside {array.low}..{array.high}"
            raise mistake(codes.OUT_OF_RANGE, message, node.at, "Use an index within the array.")
        path.steps, path.type = (*path.steps, tree.Element(node, array, index)), array.element

    def _bit(self, path: tree.Path, step: ast.Bit, named_by: tree.Path | None = None) -> None:
        word, part, mistake = path.type, types.ELEMENTARY[step.type_name], self.scope.mistake
        units = "bits" if part is types.BOOL else f"{part.name}s"
        if not (isinstance(word, Scalar) and word.is_integer):
            raise mistake(codes.MISMATCH, f"only an integer has numbered {units}", step.at, "Remove the number.")
        if step.number >= (count := word.data.bits // part.data.bits):
            has = f"the {units} 0 to {count - 1}" if count > 1 else f"only the {part.name} 0"
            message = f"{word.name} has {has}" if count else f"{word.name} is narrower than a {part.name}"
            raise mistake(codes.OUT_OF_RANGE, message, step.at, "Use a wider type.")
        steps, first = path.steps, step.number * part.data.bits
        if steps and isinstance(outer := steps[-1], tree.Bit):
            steps, first = steps[:-1], outer.number + first
        path.steps, path.type = (*steps, tree.Bit(step, first, part, named_by)), part


def initial_bytes(path: tree.Path) -> bytes | None:
    """What the path holds before the first scan, if all its indices are known."""
    image, offset = path.root.initial or b"", 0
    datatype: Type = path.root.type
    for step in path.steps:
        if isinstance(step, tree.Bit):
            rest = int.from_bytes(image[offset : offset + datatype.size], "little") >> step.number
            return step.type.data.pack(rest & step.type.data.maximum)
        if isinstance(step, tree.Element):
            if (number := number_of(step.index)) is None:
                return None
            if step.is_character:
                text = image[offset : offset + datatype.size].decode(errors="surrogateescape")
                code = ord(text[int(number) :][:1] or "\0")
                code -= 0xDC00 if 0xDC80 <= code <= 0xDCFF else 0  # a byte that is no UTF-8
                image, offset, datatype = types.ANY_INT.data.pack(code), 0, types.ANY_INT
                continue
            datatype = step.array.element
            offset += (int(number) - step.array.low) * datatype.size
        elif (member := step.variable).offset < 0:
            image, offset, datatype = member.initial or b"", 0, member.type
        else:
            offset, datatype = offset + member.offset, member.type
    return image[offset : offset + datatype.size].ljust(datatype.size, b"\0")
