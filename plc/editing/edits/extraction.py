"""Makes a macro of some blocks, and puts one block of that type in their place."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import field

from plc.editing.edits import kinds, names, settings
from plc.editing.edits.check_names import move_into_block
from plc.editing.edits.checking import Checked, check
from plc.editing.edits.edited import listed
from plc.editing.edits.mentions import tell_of_mentions, tell_of_seeds
from plc.editing.edits.order import rearrange, selection
from plc.editing.edits.parameter_uses import uses_in
from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.references import (
    Reference,
    alarm_settings,
    readers,
    reads_inner_alarm,
    references,
    references_of,
    reword,
    source_of,
    with_marks,
    with_name,
    with_source,
)
from plc.editing.edits.text.style import Spread, Value, value_of
from plc.editing.edits.text.tree import members
from plc.editing.edits.wires import names_something
from plc.frontend.yaml.checked import CheckedBlock, CheckedMacro
from plc.frontend.yaml.fields import TRUTHS
from plc.frontend.yaml.reader import BLOCK_KEYS
from plc.library.blocks import BlockType, Generic
from plc.model.datatypes import DataType, Kind
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass


@dataclass
class _Port:
    """One wire that crosses the new macro's border, and all that read it on the other side."""

    wire: str
    readers: list[Reference] = field(default_factory=list)
    name: str = ""


def make_macro(project: Project, edit: kinds.MakeMacro) -> None:
    blocks = selection(project, edit.macro, "blocks", edit.names)
    name = edit.name or names.Numberer(names.macro_names(project)).after("Macro")
    names.check_macro_name(project, name)
    _Extraction(project, blocks, name).run(edit.block)


class _Extraction:
    def __init__(self, project: Project, blocks: list[Part], name: str) -> None:
        self.project, self.blocks, self.scope = project, blocks, blocks[0].scope
        self.macro = Scope(self.scope.document, name)
        self.chosen = {block.folded for block in blocks}
        self.before = check(project)
        self.variants = self.before.variants(self.scope)
        self.inputs: dict[tuple[object, ...], _Port] = {}
        self.outputs: dict[tuple[object, ...], _Port] = {}
        self.alarm_readers: list[Reference] = []
        self.parameters: set[str] = set()  # of the enclosing macro, which the new one needs too

    def run(self, block_name: str) -> None:
        project, scope = self.project, self.scope
        taken = names.names_in_use(project, scope)
        name = block_name or names.Numberer(taken).like(names.stem_of(self.macro.name))
        if name.casefold() not in self.chosen:
            names.claim(project, scope, "blocks", name)
        self._find_wires()
        later, place = self._place()
        self._name_ports()
        body = self._declarations()
        tell_of_seeds(project, self.blocks)
        retain = self._keep_retained()
        self._rewire(name)
        self._move_blocks(name, later, place, body, retain)
        self._verify(name)
        project.made(Part(Scope(scope.document), "macros", self.macro.name))
        project.made(Part(scope, "blocks", name))
        if not project.any_is_saved(self.blocks):
            return
        first = self.blocks[0].name
        project.note(f"The blocks have new paths, such as {name}.{first}, so they start afresh when this is loaded.")
        tell_of_mentions(project, (block.name for block in self.blocks if not scope.find("outputs", block.name)))

    def _find_wires(self) -> None:
        for wire in references(self.scope):
            source, term = source_of(self.project, wire), wire.term
            reads_chosen = bool(source and source.section == "blocks" and source.folded in self.chosen)
            if wire.part.section != "blocks" or wire.part.folded not in self.chosen:
                if reads_chosen and reads_inner_alarm(self.project, wire):
                    self.alarm_readers.append(wire)
                elif reads_chosen:
                    self.outputs.setdefault(self._identity(wire), _Port(term.text)).readers.append(wire)
            elif source and source.section == "parameters":
                self.parameters.update([source.folded] if source.scope.name else [])
            elif not reads_chosen and (source or (len(term.path) > 1 and names_something(self.project, wire))):
                written = with_marks(term.text, prev=term.taken == "prev")
                self.inputs.setdefault((term.taken, *self._identity(wire)), _Port(written)).readers.append(wire)
        if self.scope.name:
            used = (use.name for block in self.blocks for use in uses_in(self.project, block))
            self.parameters.update(name for name in used if self.scope.find("parameters", name))

    def _identity(self, wire: Reference) -> tuple[str, ...]:
        """`halt` and `halt.out` are one wire."""
        return wire.term.path[:1] if wire.term.path[1:] == ("out",) and self._is_library(wire) else wire.term.path

    def _is_library(self, wire: Reference) -> bool:
        source = source_of(self.project, wire)
        return bool(source and isinstance(self.project.type_of(source), BlockType))

    def _place(self) -> tuple[list[Part], Part | None]:
        """The blocks among the chosen that must move below the new block, and the block that it then follows.

        The chosen blocks will run at one place, so no wire may leave them and come back within a scan.
        """
        project, blocks, order = self.project, self.scope.parts("blocks"), self.scope.order()
        span = blocks[order[self.blocks[0].folded] : order[self.blocks[-1].folded] + 1]
        dependent: dict[str, Part] = {}  # on the chosen
        feeders = set()
        for block in span:
            wires = (wire for wire in references_of(block, order) if wire.term.taken == "now")
            sources = {each.folded for wire in wires if (each := source_of(project, wire)) and each.section == "blocks"}
            if block.folded not in self.chosen:
                if any(source in self.chosen or source in dependent for source in sources):
                    dependent[block.folded] = block
            elif between := sources & dependent.keys():
                other = dependent[min(between)].name
                raise PlcError(
                    f"{other} needs the selected blocks and {block.name} needs {other} in the same scan, so they "
                    f"cannot run as one block. Select {other} too, or leave {block.name} out."
                )
            else:
                feeders |= sources - self.chosen
        last = next((block for block in reversed(span) if block.folded in feeders), None)
        return [each for each in dependent.values() if last and order[each.folded] < order[last.folded]], last

    def _name_ports(self) -> None:
        crossing = {wire for port in self.inputs.values() for wire in (each.path for each in port.readers)}
        kept = (wire for block in self.blocks for wire in references_of(block) if wire.path not in crossing)
        taken = {*self.chosen, *BLOCK_KEYS, *TRUTHS, "not", "index", *(wire.head for wire in kept)}
        taken |= {*self.project.top.section("parameters"), *self.scope.section("parameters")}
        numberer = names.Numberer(taken)
        for port in self.inputs.values():
            port.name = numberer.like(self._port_name(port, taken))
        taken = {port.name.casefold() for port in self.inputs.values()} | {"not", "true", "false"}
        numberer = names.Numberer(taken)
        for port in self.outputs.values():
            port.name = numberer.like(self._port_name(port, taken))

    def _port_name(self, port: _Port, taken: set[str]) -> str:
        """`panel.start` gives `start`, and `motor.q1` gives `motor`. Where that is taken, it is all the words."""
        wire = port.readers[0]
        words = wire.term.text.replace("]", "").replace("[", ".").split(".")
        source = source_of(self.project, wire)
        is_telling = source and source.section in ("commands", "blocks") and not self._is_library(wire)
        short = words[-1] if is_telling and words[-1].casefold() != "out" else words[0]
        if short.casefold() not in taken and not words[-1].isdecimal():
            return short
        return ("prev_" * port.wire.startswith("prev ") + "_".join(words))[:120]

    def _declarations(self) -> dict[str, Value]:
        if self.inputs and not self.variants:
            raise PlcError(f"The types in {self.scope.name} depend on its parameters. Use the macro in a block first.")
        ports = {port.name: self._declaration(port) for port in self.inputs.values()}
        body: dict[str, Value] = {}
        if self.parameters:
            declared = {}
            for part in self.scope.parts("parameters"):
                kept = {key: value_of(node) for key in ("type", "length", "size") if (node := part.get(key))}
                declared[part.folded] = (part, kept)
            for part, _ in reversed(declared.values()):  # a size may name an earlier parameter
                if part.folded in self.parameters:
                    self.parameters.update(use.name for use in uses_in(self.project, part))
            needed = (each for name, each in declared.items() if name in self.parameters)
            body["parameters"] = Spread({part.name: _short(kept) for part, kept in needed})
        if ports:
            body["inputs"] = Spread({name: _short(declaration) for name, declaration in ports.items()})
        body["blocks"] = Spread()
        if self.outputs:
            body["outputs"] = Spread({port.name: port.wire for port in self.outputs.values()})
        return body

    def _declaration(self, port: _Port) -> dict[str, Value]:
        wire = port.readers[0]
        found = [self.before.type_of(variant, wire.term.text) for variant in self.variants]
        types = [each for each in found if each]
        if len(types) < len(found):
            raise PlcError(
                f"The type of '{wire.term.text}' is not known while the project has errors. Mend those first."
            )
        source = source_of(self.project, wire)
        if source and source.section == "inputs" and len(wire.term.path) == 1:
            self.parameters.update(use.name for use in uses_in(self.project, source) if use.path[-1] != "default")
            self.parameters &= self.scope.section("parameters").keys() if self.scope.name else set()
            return {key: value_of(node) for key in ("type", "length", "size") if (node := source.get(key))}
        if len({each.element for each in types}) > 1:
            raise PlcError(
                f"The type of '{wire.term.text}' depends on the parameters of {self.scope.name}. Select its block too."
            )
        element = types[0].element
        declared: dict[str, Value] = {"type": "STRING" if element.kind is Kind.STRING else element.name}
        if element.kind is Kind.STRING:
            declared["length"] = str(element.width - 1)
        if types[0].count:
            declared["size"] = self._size(port, [each.length for each in types])
        return declared

    def _size(self, port: _Port, counts: list[int]) -> str:
        """The name of the parameter that an array's size follows, or else the number."""
        wire = port.readers[0].term.text

        def matches(parameter: Part) -> bool:
            constants = (variant.parameters.get(parameter.folded) for variant in self.variants)
            return [constant and constant.value for constant in constants] == counts

        if self.scope.name and (own := next(filter(matches, self.scope.parts("parameters")), None)):
            self.parameters.add(own.folded)
            return own.name
        if len(set(counts)) > 1:
            raise PlcError(
                f"The size of '{wire}' depends on the parameters of {self.scope.name}. Select its block too."
            )
        for parameter in filter(matches, self.project.top.parts("parameters")):
            for other in (counts[0] - 1, counts[0] + 1):
                with suppress(PlcError):
                    tried = check(self.project, {parameter.name: str(other)})
                    found = [tried.type_of(each, wire) for each in tried.variants(self.scope)]
                    if found and all(each and each.count == other for each in found):
                        return parameter.name
        return str(counts[0])

    def _keep_retained(self) -> bool:
        """A retained output retains the block that it reads, which would now be the whole macro."""
        outputs = (
            [] if self.scope.name else [part for part in self.scope.parts("outputs") if _is_on(part.text("retain"))]
        )
        read = {wire.head for output in outputs for wire in references_of(output, self.chosen)}
        if not read or _is_on(self.before.spec.settings.text("retain")):
            return False
        for block in self.blocks:
            if block.folded in read and not block.get("retain"):
                settings.write(self.project, block, "retain", "true")
        return True

    def _rewire(self, name: str) -> None:
        inner = [(wire, port.name) for port in self.inputs.values() for wire in port.readers]
        changes = [(wire, with_marks(with_source(wire.text, port), prev=False)) for wire, port in inner]
        for port in self.outputs.values():
            changes += [(wire, with_source(wire.text, f"{name}.{port.name}")) for wire in port.readers]
        changes += [(wire, with_source(wire.text, f"{name}.{wire.term.text}")) for wire in self.alarm_readers]
        chosen = set(self.blocks)
        for wire, named in readers(self.project, chosen) if self.scope.name else ():
            if named.at:  # from outside the enclosing macro, to an alarm
                changes.append((wire, with_name(wire.text, named.at, f"{name}.{named.part.name}")))
        overrides = [(part, named) for part, path in alarm_settings(self.project) for named in path]
        move_into_block(self.project, chosen, name)
        reword(self.project, changes)
        for part, named in overrides:
            if named.part in chosen:
                part.document.rename(part.path, with_name(part.name, named.at or 0, f"{name}.{named.part.name}"))
        types = (kind for block in self.blocks for kind in self.project.types_within(self.project.type_of(block)))
        if any(isinstance(kind, Scope) and kind.section("alarms") for kind in types):
            self.project.note(f"The alarms inside these blocks have '{name}' in their names now, which clients see.")

    def _move_blocks(
        self, name: str, later: list[Part], last: Part | None, body: dict[str, Value], retain: bool
    ) -> None:
        scope, document, path = self.scope, self.scope.document, (*self.scope.path, "blocks")
        given: dict[str, Value] = {"type": self.macro.name} | {port.name: port.wire for port in self.inputs.values()}
        if passed := [part.name for part in scope.parts("parameters") if part.folded in self.parameters]:
            given["with"] = {each: each for each in passed}
        if retain:
            given["retain"] = "false"
        held = "new block"  # until the blocks are gone, since it may take the name of one of them
        place = settings.place_of(scope, "blocks", "" if last else self.blocks[0].name, last.name if last else "")
        settings.add_part(scope, "blocks", held, given, place)
        cut = document.take(path, settings.positions(scope, "blocks", self.blocks))
        document.rename((*path, held), name)
        document.unfold_if_long((*path, name.casefold()))
        if later:
            rearrange(scope, "blocks", later, settings.place_of(scope, "blocks", "", name))
            self.project.note(f"{listed(each.name for each in later)} now runs after {name}, whose outputs it needs.")
        macros = Scope(document)
        settings.add_part(
            macros, "macros", self.macro.name, Spread(body), settings.place_of(macros, "macros", scope.name, "")
        )
        settings.put_blocks(self.macro, cut, (None, False))

    def _verify(self, name: str) -> None:
        """A block may have had its type from a reader on the other side of the border, and is then told that type."""
        after = check(self.project)
        if changed := self._changed(after, name):
            for block, old in changed:
                kind = self.project.type_of(block)
                if (
                    isinstance(kind, BlockType)
                    and "type" not in members(block.get("with"))
                    and (was := _settled(kind, old))
                ):
                    if members(block.get("with")):
                        block.document.add((*block.path, "with"), "type", was.name)
                    else:
                        settings.write(self.project, block, "with", {"type": was.name})
            after = check(self.project)
            if changed := self._changed(after, name):
                first = changed[0][0].name
                cause = f" {after.errors[0].message}." if after.errors and not self.before.errors else ""
                raise PlcError(
                    f"In a macro, {first} would not keep its types.{cause} Give it 'with: {{type: …}}' first."
                )
        if len(after.errors) > len(self.before.errors):
            known = {problem.message for problem in self.before.errors}
            new = next((problem for problem in after.errors if problem.message not in known), after.errors[0])
            raise PlcError(f"These blocks cannot become a macro: {new.message}.")

    def _changed(self, after: Checked, name: str) -> list[tuple[Part, CheckedBlock]]:
        changed = {}
        for old, new in zip(self.variants, after.variants(self.scope), strict=False):
            instance = new.blocks.get(name.casefold())
            inner = after.sound_blocks(instance.kind) if instance and isinstance(instance.kind, CheckedMacro) else {}
            outer = after.sound_blocks(new)
            for folded, block in self.before.sound_blocks(old).items():
                is_inside = folded in self.chosen
                now = (inner if is_inside else outer).get(folded)
                if _types(now) != _types(block) if now else not self.before.errors:
                    changed[Part(self.macro if is_inside else self.scope, "blocks", block.spec.key.text)] = block
        return list(changed.items())


def _short(declaration: dict[str, Value]) -> Value:
    return declaration["type"] if declaration.keys() == {"type"} else declaration


def _is_on(flag: str) -> bool:
    return flag.casefold() in ("true", "on", "yes", "1")


def _types(block: CheckedBlock) -> object:
    return block.count, [(port.name, port.type) for port in (*block.kind.inputs, *block.kind.outputs)]


def _settled(kind: BlockType, block: CheckedBlock) -> DataType | None:
    """The type that the option `type` would have to name."""
    if not any(option.name == "type" for option in kind.options):
        return None
    for port in block.kind.inputs:
        if (pin := kind.input_pin(port.name)) and isinstance(pin.type, Generic):
            return port.type.element
    return None
