"""The symbol table of a checked program. It answers what a name is, where it is declared and where it is used."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields
from functools import cache

from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.sites import Site
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.program import TypedProgram
from plc.frontend.iec.typed.records import Record, Variable
from plc.library.types import Type
from plc.model.diagnostics import Position, Span
from plc.model.lazy_dataclasses import dataclass

_HOLDERS = (tree.Node, tree.Link, tree.Delivery, tree.Passed, tree.Shared, tree.Delivered, tree.Block)
_NEVER_NODES = ("source", "type", "known", "root", "is_own", "constant", "operator")


@dataclass(frozen=True, eq=False)
class Symbol:
    name: str
    kind: str  # a variable's section, such as VAR_INPUT, or a POU's keyword, or STEP or ACTION
    type: Type
    declared: Span | None  # of its name; the library's pins have none


class SymbolTable:
    def __init__(self, program: TypedProgram) -> None:
        self._program = program
        self._symbols: dict[Variable | Record | ast.Action, Symbol] = {}
        self._uses: dict[Symbol, list[Span]] = defaultdict(list)
        self._pous = {record.name.casefold(): record for record, _ in program.code()}
        for declared in (*program.globals.values(), *program.instances):
            self._symbol(declared)
        for run in program.runs:
            self._note_uses(run.site, [run.trigger, run.call.arguments])
        for record in self._pous.values():
            self._symbol(record)
            for member in record.members.values():
                self._symbol(member)
            for action in (each for found in record.actions.values() for each in found):
                self._symbols[action] = Symbol(action.name, "ACTION", tree.NO_VALUE, _name_span(record.site, action))
        for record, parts in program.code():
            assert record.site is not None
            self._note_uses(record.site, parts)

    def lookup(self, name: str, pou: str = "") -> Symbol | None:
        """A variable, step or action of that POU, or else a global, or else a POU. In any letter case."""
        folded, inside = name.casefold(), self._pous.get(pou.casefold())
        shared = (each for own, each in self._program.globals.items() if own.casefold() == folded)
        own = inside and (inside.members.get(folded) or next(iter(inside.actions.get(folded, ())), None))
        found = own or next(shared, None) or self._pous.get(folded)
        return self._symbols[found] if found else None

    def at(self, position: Position) -> Symbol | None:
        """What the name at this place in a file stands for."""
        for symbol in self._symbols.values():
            if any(span and position in span for span in (symbol.declared, *self.uses(symbol))):
                return symbol
        return None

    def uses(self, symbol: Symbol) -> list[Span]:
        """Where a body or a task names it. The name of a pin in a call does not count."""
        return sorted(self._uses.get(symbol, ()), key=lambda span: span.start)

    def _symbol(self, declared: Variable | Record) -> Symbol:
        if declared not in self._symbols:
            if isinstance(declared, Record):
                symbol = Symbol(declared.name, declared.kind, declared, _name_span(declared.site, declared.pou))
            else:
                span = _name_span(declared.site, declared.declaration)
                symbol = Symbol(declared.name, declared.section, declared.type, span)
            self._symbols[declared] = symbol
        return self._symbols[declared]

    def _note_uses(self, site: Site, root: object) -> None:
        for node in walk(root):
            at = node.source.at
            if isinstance(node, tree.Member):
                self._uses[self._symbol(node.variable)].append(site.span(at, node.source.end))
            elif isinstance(node, tree.Path) and isinstance(node.source, ast.Variable):
                end = min(node.source.end, at + len(node.source.name))
                self._uses[self._symbol(node.root)].append(site.span(at, end))
            elif isinstance(node, tree.InstanceCall) and node.action and isinstance(node.source, ast.Call):
                name = (node.source.callee, *node.source.callee.steps)[-1]
                self._uses[self._symbols[node.action.source]].append(site.span(name.at, name.end))
            elif isinstance(node, tree.UserCall) and isinstance(node.source, ast.Call):
                self._uses[self._symbol(node.record)].append(site.span(at, node.source.callee.end))


def _name_span(site: Site | None, node: ast.Pou | ast.Declaration | ast.Action | None) -> Span | None:
    return site.span(node.at, min(node.end, node.at + len(node.name))) if site and node else None


@cache
def branches(kind: type) -> tuple[str, ...]:
    """The fields that can hold nodes."""
    if not issubclass(kind, _HOLDERS):
        return ()
    return tuple(each.name for each in fields(kind) if each.name not in _NEVER_NODES)


def walk(root: object) -> Iterator[tree.Node]:
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, tree.Node):
            yield item
        if isinstance(item, (list, tuple)):
            waiting += item
        elif isinstance(item, dict):
            waiting += item.values()
        else:
            kind: type = type(item)
            for name in branches(kind):
                waiting.append(getattr(item, name))
