"""Turns each line of VAR_ACCESS into one more tag for the variable that it leads to."""

from __future__ import annotations

from plc.frontend.iec import codes, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.lowering.body import Body
from plc.frontend.iec.lowering.compiler import Compiler
from plc.frontend.iec.sites import Site
from plc.frontend.iec.storage import Slot
from plc.frontend.iec.tags import TopLevel
from plc.frontend.iec.types import Record, Variable


def access_paths(compiler: Compiler) -> list[TopLevel]:
    found: dict[tuple[Variable | None, str], TopLevel] = {}

    def add(body: Body, line: ast.AccessPath, path: ast.Variable, owner: Variable | None) -> None:
        name = line.declaration.name
        taken = body.record.members if body.record else compiler.catalog.index.globals
        with compiler.report:
            if name.casefold() in taken or (owner, name.casefold()) in found:
                raise body.mistake(codes.DUPLICATE, f"'{name}' is declared twice", line.declaration.at, "Rename one.")
            found[owner, name.casefold()] = _resolved(body, line, path, owner)

    for entry in compiler.catalog.index.configurations:
        body = Body(compiler, Site(entry.site.unit, f"CONFIGURATION {entry.node.name}"), None)
        for line in entry.node.access_paths:
            add(body, line, _within_resource(compiler, entry.node, line.path), None)
    for instance in compiler.programs:
        record = instance.type
        assert isinstance(record, Record) and record.pou and record.site
        body = Body(compiler, record.site, record)
        body.frame = body.static(instance)
        for line in record.pou.access_paths:
            add(body, line, line.path, instance)
    return list(found.values())


def _within_resource(compiler: Compiler, configuration: ast.Configuration, path: ast.Variable) -> ast.Variable:
    """`resource.instance.x` starts at the instance, whose name has the resource's only if it needs it."""
    is_resource = any(each.name.casefold() == path.name.casefold() for each in configuration.resources)
    if is_resource and path.steps and isinstance(step := path.steps[0], ast.Member):
        for name in (f"{path.name}.{step.name}", step.name):
            if compiler.find_program(name.casefold()):
                return ast.Variable(path.at, name, path.steps[1:])
    return path


def _resolved(body: Body, line: ast.AccessPath, path: ast.Variable, owner: Variable | None) -> TopLevel:
    declared, place = line.declaration, body.place(path)
    if place.base is not None or place.bit is not None:
        message = "an access path to a bit, or by an index that can change, is not supported"
        raise body.mistake(codes.UNSUPPORTED, message, path.at, "Name the whole variable.")
    datatype = body.catalog.type_of(declared, body.site, body.record)
    if not types.same_layout(datatype, place.type):
        message = f"the path leads to {place.type.name}, not {datatype.name}"
        raise body.mistake(codes.MISMATCH, message, declared.spec.at, "Give both the same type.")
    variable = Variable(
        declared.name, place.type, "VAR_ACCESS", None, declared, body.site, place.constant, read_only=not line.writable
    )
    slot = Slot(place.offset, place.quality.offset if place.quality else -1)
    return TopLevel(declared.name, variable, slot, place.key, owner)
