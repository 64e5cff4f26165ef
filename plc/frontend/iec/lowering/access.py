"""Finds what a name means, and follows members and indices to a place."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from plc import ir
from plc.frontend.iec import codes, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.library import PIN_SPELLINGS
from plc.frontend.iec.lowering.emitter import Emitter
from plc.frontend.iec.lowering.values import Place, Value, worst
from plc.frontend.iec.sites import Failure, Site
from plc.frontend.iec.types import Array, Record, Scalar, Text, Type, Variable
from plc.library.blocks import QUALITY
from plc.model.datatypes import DINT, LINT, ULINT
from plc.model.diagnostics import did_you_mean
from plc.model.report import Mistake, Skip

if TYPE_CHECKING:
    from plc.frontend.iec.lowering.compiler import Compiler


class Access(Emitter, ABC):
    def __init__(self, compiler: Compiler, site: Site, record: Record | None) -> None:
        super().__init__(compiler.storage, compiler.catalog.dialect, compiler.shared_doubts)
        self.compiler, self.catalog, self.index = compiler, compiler.catalog, compiler.catalog.index
        self.site, self.record = site, record
        self.frame = Place(record or types.BOOL, 0)
        self.names_used: dict[str, Place] = {}

    @abstractmethod
    def expression(self, node: ast.Expression, wanted: Type | None = None) -> Value:
        """`wanted` only settles which enumeration a label belongs to, and the sign and width of a bare number."""

    def mistake(self, code: str, message: str, at: int, suggestion: str = "") -> Mistake:
        return self.site.mistake(code, message, at, suggestion)

    def place(self, node: ast.Variable) -> Place:
        found = self.find_place(node)
        if found is None:
            raise self.unknown(node)
        return found

    def writable(self, node: ast.Expression) -> Place:
        if not isinstance(node, ast.Variable):
            raise self.mistake(codes.READ_ONLY, "this must be a variable", node.at, "Assign it to one first.")
        place = self.place(node)
        if place.constant or (self.record and node.name.casefold() in self.record.read_only):
            raise self.mistake(codes.READ_ONLY, f"'{node.name}' is a constant", node.at, "Declare it under VAR.")
        return place

    def find_place(self, node: ast.Variable) -> Place | None:
        folded, steps = node.name.casefold(), node.steps
        place = self.names_used.get(folded) or self._named(folded, node)
        if place is not None:
            self.names_used[folded] = place
        elif folded in self.index.lists and steps and isinstance(steps[0], ast.Member):
            place, steps = self._global(f"{folded}.{steps[0].name.casefold()}", node.at), steps[1:]
        if place is None:
            return None
        for step in steps:
            if isinstance(step, ast.Member):
                place = self.member(place, self.find_member(place.type, step.name, step.at))
            elif isinstance(step, ast.Subscript):
                for index in step.indices:
                    place = self._element(place, index)
            else:
                place = self._bit(place, step)
        return place

    def _named(self, folded: str, node: ast.Variable) -> Place | None:
        if not folded:  # the parser has complained
            raise Skip
        if self.record is not None:
            member = self.record.members.get(folded + "$edge") or self.record.members.get(folded)
            if member and not self._yields_to_global(member, self.record):
                return self.own(member)
            if folded in self.record.broken:
                raise Failure(self.record.problems)
            if entry := self.record.constants.get(folded):  # it is declared further down
                return self.own(self.catalog.local_constant(entry, self.record, node.at))
        elif folded not in self.index.globals and (instance := self.compiler.find_program(folded)):
            return self.static(instance)  # a configuration connects its instances by name
        if folded[0] == "%":
            return self.static(self.compiler.located(node, self.site))
        pou = self.index.pous.get(folded)
        if folded not in self.index.globals and pou and pou.node.kind == "PROGRAM":
            return self.static(self.compiler.program_instance(pou, self.site, node.at))
        return self._global(folded, node.at)

    def _yields_to_global(self, member: Variable, record: Record) -> bool:
        """A global that is called `en` goes before an EN that the POU does not declare."""
        folded = member.name.casefold()
        if member.section not in ("EN", "ENO") or folded not in self.index.globals or record.pou is None:
            return False
        return all(each.name.casefold() != folded for each in record.pou.declarations)

    def _global(self, folded: str, at: int) -> Place | None:
        entry = self.catalog.find_global(folded, self.site, at)
        if entry is None:
            return None
        variable = self.catalog.global_variable(entry, self.site, at)
        self.compiler.need(variable.type)
        if self.record is not None:
            self.compiler.globals_used.setdefault(self.record, {})[folded] = variable
        return self.static(variable)

    def own(self, member: Variable) -> Place:
        """A variable of the POU that is being lowered."""
        if member.offset < 0:
            return self.member(self.frame, member)
        if member.section in ("EN", "ENO") and self.record is not None:
            self.record.uses_enable = True
        if member.by_reference and not self.compiler.has_own_backing(self.frame, member):
            address = ir.Load(DINT, self.frame.offset + member.offset, self.frame.base)
            return Place(member.type, 0, address, key=(*self.frame.key, member.name))
        place = self.member(self.frame, member)
        place.root = None
        return place

    def static(self, variable: Variable) -> Place:
        slot = self.storage.slot(variable)
        quality = ir.Load(QUALITY, slot.quality_offset) if slot.quality_offset >= 0 else None
        return Place(variable.type, slot.offset, None, quality, (slot,), constant=variable.constant)

    def member(self, place: Place, member: Variable) -> Place:
        owner = place.type
        assert isinstance(owner, Record)
        if place.key and (moved := self.compiler.relocated.get((place.key[0], member))):
            return self.static(moved)
        if member.offset < 0:
            return self.static(member)
        key = place.key if owner.kind == "STRUCT" else (*place.key, member.name)
        part = place.part(member.type, member.offset, member.quality_offset, key)
        if owner.kind == "PROGRAM":
            part.root = None
        return part

    def find_member(self, owner: Type, name: str, at: int) -> Variable:
        if not isinstance(owner, Record):
            raise self.mistake(codes.MISMATCH, f"{owner.name} has no members", at, f"Remove '.{name}'.")
        member = self.pin(owner, name, at)
        if member.by_reference:
            message = f"the VAR_IN_OUT '{member.name}' can be reached only from inside {owner.name}"
            raise self.mistake(codes.MISPLACED, message, at, "Use the variable that you pass to it.")
        return member

    def pin(self, owner: Record, name: str, at: int) -> Variable:
        folded = name.casefold()
        member = owner.members.get(folded) or (owner.block and owner.members.get(PIN_SPELLINGS.get(folded, "")))
        if member:
            owner.uses_enable |= member.section in ("EN", "ENO")
            return member
        if owner.pou is not None:
            self.refuse_extra(owner, name, at)
        if folded in owner.broken or (owner.pou and owner.pou.faults):
            raise Failure([*owner.problems, *self.compiler.body_problems(owner)])
        names = [each.name for each in owner.members.values() if each.name[0] != "_" and "$" not in each.name]
        hint = did_you_mean(name, names, f"It has: {', '.join(names[:20]) or 'nothing'}.")
        raise self.mistake(codes.UNKNOWN_NAME, f"{owner.name} has no '{name}'", at, hint)

    def refuse_extra(self, owner: Record, name: str, at: int) -> None:
        if owner.pou and (kind := owner.pou.extras.get(name.upper())):
            message = f"the {kind} {owner.name}.{name} is not supported"
            raise self.mistake(codes.UNSUPPORTED, message, at, "Make it a function or a function block.")

    def unknown(self, node: ast.Variable) -> Mistake:
        if self.record is not None:
            self.refuse_extra(self.record, node.name, node.at)
        name = node.name
        if name.casefold() in self.index.lists and node.steps and isinstance(node.steps[0], ast.Member):
            name = node.steps[0].name
        own = [member.name for member in self.record.members.values()] if self.record else []
        known = (each for each in (*own, *self.index.all_globals) if each[:2] != "__" and "$" not in each)
        library = " If it is from a vendor's library, that is not supported." if node.steps else ""
        hint = did_you_mean(name, known, "Declare it between VAR and END_VAR." + library)
        return self.mistake(codes.UNKNOWN_NAME, f"unknown name '{name}' (in {self.site.owner})", node.at, hint)

    def _element(self, place: Place, node: ast.Expression) -> Place:
        array = place.type
        if isinstance(array, Text):  # CODESYS gives the bytes of a string, from 0
            element = self._indexed(place, Array(0, array.length, types.BYTE), node)
            element.quality = place.quality
            return element
        if not isinstance(array, Array):
            raise self.mistake(codes.MISMATCH, f"{array.name} is not an array", node.at, "Remove this index.")
        return self._indexed(place, array, node)

    def _indexed(self, place: Place, array: Array, node: ast.Expression) -> Place:
        index = self.expression(node)
        if not (isinstance(index.type, Scalar) and index.type.is_integer):
            message = f"an index is a whole number, not {index.type.name}"
            raise self.mistake(codes.MISMATCH, message, node.at, "Convert it with TO_INT.")
        quality_offset, stride = array.quality_offset if array.is_flat else -1, array.element.size
        if index.number is not None:
            position = int(index.number) - array.low
            if not 0 <= position < array.count:
                message = f"the index {index.number} is outside {array.low}..{array.high}"
                raise self.mistake(codes.OUT_OF_RANGE, message, node.at, "Use an index within the array.")
            return place.part(array.element, position * stride, quality_offset + position * array.is_flat, place.key)
        given = self.let(index.expr)
        distance = self.let(ir.op("sub", ir.convert(given, ULINT), ir.const(ULINT, array.low)))
        inside = ir.op("lt", distance, ir.Const(ULINT, array.count))
        if given.type is ULINT and array.low < 0:  # else a huge index would pass for a negative one
            inside = ir.op("and", inside, ir.op("ge", ir.convert(given, LINT), ir.Const(LINT, 0)))
        inside = self.let(inside)
        safe = self.let(ir.select(inside, ir.convert(distance, DINT), ir.Const(DINT, 0)))
        element = place.part(array.element, 0, quality_offset, place.key)
        element.base = self.let(_plus(place.base, ir.op("mul", safe, ir.Const(DINT, stride))))
        if element.quality is not None:
            element.quality.base = _plus(place.base, safe)
        element.valid = inside if place.valid is ir.TRUE else self.let(ir.op("and", place.valid, inside))
        element.index_quality = self.let(worst(place.index_quality, index.quality))
        self.size += 3
        return element

    def _bit(self, place: Place, step: ast.Bit) -> Place:
        word = place.type
        if not (isinstance(word, Scalar) and word.is_integer) or place.bit is not None:
            raise self.mistake(codes.MISMATCH, "only an integer has numbered bits", step.at, "Remove the number.")
        if step.number >= word.data.bits:
            message = f"{word.name} has the bits 0 to {word.data.bits - 1}"
            raise self.mistake(codes.OUT_OF_RANGE, message, step.at, "Use a wider type.")
        bit = place.part(word, 0, -1, place.key)
        bit.quality, bit.bit = place.quality, step.number
        return bit


def _plus(base: ir.Expr | None, offset: ir.Expr) -> ir.Expr:
    return offset if base is None else ir.op("add", base, offset)
