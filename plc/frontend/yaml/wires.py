"""Resolves the names on the wires of one macro."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from copy import copy
from itertools import chain

from plc.frontend.yaml.alarm_signals import alarm_signal
from plc.frontend.yaml.checked import CheckedMacro, Feed, Source
from plc.frontend.yaml.fields import (
    TRUTHS,
    find_constant,
    fit_constant,
    is_marked_text,
    read_literal,
    with_decimal_point,
)
from plc.frontend.yaml.hints import suggest
from plc.frontend.yaml.model import BlockSpec, Connection, Constant, Term
from plc.frontend.yaml.nodes import Scalar
from plc.frontend.yaml.texts import reads_as_value, text_source
from plc.library.blocks import BlockType, Port, Untyped
from plc.library.blocks.defined import TEXT_ADVICE
from plc.model.datatypes import BOOL, DINT, LREAL, REAL, TIME, UINT, DataType, Kind, Value, common_type, widens
from plc.model.date_values import EXAMPLES, written_type
from plc.model.diagnostics import did_you_mean
from plc.model.report import Mistake, Report, Skip
from plc.model.values import BadValue, is_plain_number, parse_duration, parse_number, split_typed

WRITTEN = "written"  # ends the wire that tells of a write to an input that has the key `follow`
_WHOLE_NUMBER = Untyped()
_WHAT_A_PIN_TAKES = (
    "A pin takes one wire, such as 'timer.q', 'not x' or 'prev x', or one value, such as 5 or 50ms. "
    "A text needs quotes. Logic takes a block, such as '{type: AND, in: [a, b]}' or '{type: GT, in: [a, 5]}'."
)


class NotYetTyped(Exception):
    """The wire comes from a block whose types are still open."""

    def __init__(self, block: str) -> None:
        super().__init__(block)
        self.block = block


class Wiring:
    def __init__(self, macro: CheckedMacro, enclosing: Collection[str], device_signals: Mapping[str, str]) -> None:
        self.macro = macro
        self._device_signals = device_signals  # each name as written, by its case-folded form
        self.enclosing = enclosing  # the project's inputs, which a macro cannot see
        self.inputs: dict[str, DataType] = {}
        self.order = {name: position for position, name in enumerate(macro.spec.blocks)}
        self.library: dict[str, BlockType] = {}  # of the blocks that are not macros
        self.failed: set[str] = set()
        # The outputs, by block, whose types only stand in for the real ones. Only a draft has such.
        self.unsettled: dict[str, set[str]] = {}
        self._resolved: dict[Term, Source | Untyped] = {}

    def for_variant(self, macro: CheckedMacro) -> Wiring:
        """For the same macro with other wires."""
        other = copy(self)
        other.macro, other.failed, other.unsettled, other._resolved = macro, set(self.failed), dict(self.unsettled), {}
        return other

    def resolve(self, term: Term, reader: str | None) -> Source | Untyped:
        """`reader` is the block whose pin this is, or None for an output."""
        if term not in self._resolved:
            try:
                source = text_source(term) if self._is_text(term, reader) else self._resolve_name(term, reader)
            except Mistake as mistake:
                source = self._device_signal(term, mistake)
            if term.element is not None and isinstance(source, Source):
                source = self._part(term, source, (str(term.element),))
            self._resolved[term] = source
        return self._resolved[term]

    def is_literal(self, term: Term, reader: str | None) -> bool:
        """It names nothing."""
        spec, name = self.macro.spec, term.path[0] if term.path else ""
        if name == "index" and reader and (own := spec.blocks[reader]) and own.each:
            return False
        if ".".join(term.path) in self._device_signals or (name in spec.alarms and len(term.path) > 1):
            return False
        return not any(name in names for names in (spec.inputs, spec.commands, spec.blocks, self.macro.parameters))

    def _is_text(self, term: Term, reader: str | None) -> bool:
        if is_marked_text(term.node.text) and "string#" not in self.macro.parameters:
            return True
        is_loose = term.node.is_quoted and self.is_literal(term, reader)
        return is_loose and not reads_as_value(term.text, self.macro.parameters)

    def refuse_loose_text(self, term: Term, reader: str | None) -> None:
        """Where no STRING can be meant, a name in quotes is a misspelt wire, and gets the message of one."""
        source = self.resolve(term, reader)
        if isinstance(source, Source) and source.is_loose_text:
            self._resolve_name(term, reader)

    def _resolve_name(self, term: Term, reader: str | None) -> Source | Untyped:
        name = term.path[0] if term.path else ""
        spec = self.macro.spec
        if term.taken == "left" and (name != reader or not (own := spec.blocks[name]) or not own.each):
            hint = "In a block with 'each', 'left NAME.q' is the output of the instance before."
            raise Mistake("E302", "'left' can read only the repeated block that it is on", term.node, hint)
        if signal := alarm_signal(self.macro, term, self._is_earlier(name, reader)):
            return signal
        if name in self.failed:
            raise Skip
        if name in self.macro.commands:
            return self._command(term, name)
        if name in self.inputs and term.path[1:] == (WRITTEN,) and spec.inputs[name][1].get("follow"):
            return Source(term, "input", BOOL, f"{name}.{WRITTEN}", whole=BOOL)
        if name in self.inputs:
            return self._part(term, Source(term, "input", self.inputs[name], name), term.path[1:])
        if name in self.order:
            return self._block_output(term, name, reader)
        is_index = term.path == ("index",) and reader and (own := spec.blocks[reader]) and own.each
        source = Source(term, "index", UINT) if is_index else self._constant(term)
        if term.taken == "prev":
            message = f"'{term.text}' is a constant, so it has no previous value"
            raise Mistake("E208", message, term.node, "Drop 'prev'.")
        return source

    def _is_earlier(self, block: str, reader: str | None) -> bool:
        return block in self.order and (reader is None or self.order[block] < self.order[reader])

    def _device_signal(self, term: Term, mistake: Mistake) -> Source:
        """Tried last, so that a block may have a device's name, and its own outputs win."""
        name = self._device_signals.get(".".join(term.path))
        if name is None or term.taken == "left":
            raise mistake from None
        if self.macro.key:
            hint = "A macro sees only its own inputs. Add one for it, and connect that where the macro is used."
            raise Mistake("E301", f"a macro cannot read '{name}'", term.node, hint) from None
        self.macro.device_signals.setdefault(name, term.node)
        return Source(term, "input", BOOL, name.casefold(), whole=BOOL)

    def _constant(self, term: Term) -> Source | Untyped:
        constant = find_constant(term.path[0] if term.path else term.text, self.macro.parameters, term.node)
        if constant is None:
            return self._literal(term)
        return self._part(term, Source(term, "constant", constant.type, value=constant.value), term.path[1:])

    def _literal(self, term: Term) -> Source | Untyped:
        if is_plain_number(term.text):
            return _WHOLE_NUMBER
        declared, body = split_typed(with_decimal_point(term.text))
        declared = declared or written_type(term.text)
        if not declared and body.lower() not in TRUTHS:
            if parse_number(body) is not None:
                is_whole = body.lstrip("+-").replace("_", "").isdigit() or {"#", "x"} & set(body.lower())
                return Untyped(real=not is_whole)
            if term.path:
                raise self._unknown(term)
            try:
                parse_duration(body)
            except BadValue:
                hint = (
                    "Write a number as 1.5 or 16#FF, a time as 50ms or T#1m30s, and a date as 2026-03-29T02:00."
                    if _is_one_value(body)
                    else _WHAT_A_PIN_TAKES
                )
                raise Mistake("E208", f"'{term.text}' is neither a wire nor a value", term.node, hint) from None
            declared = TIME
        datatype = declared or BOOL
        return Source(term, "constant", datatype, value=read_literal(term.text, datatype, term.node))

    def _unknown(self, term: Term) -> Mistake:
        spec, written = self.macro.spec, term.text.partition(".")[0]
        if term.path[0] in spec.outputs:
            feeding = spec.outputs[term.path[0]][1].get("from")
            example = f": '{feeding.text}'" if isinstance(feeding, Scalar) else ""
            hint = f"That is an output. Read the wire that feeds it{example}."
        elif term.path[0] in spec.alarms:
            hint = f"That is an alarm. Read '{written}.active', '{written}.unacknowledged' or '{written}.shelved'."
        elif term.path[0] in self.enclosing:
            hint = "A macro sees only its own inputs. Add one for it, and connect that where the macro is used."
        elif online := self._device_signals.get(f"{term.path[0]}.online"):
            hint = f"That is a device. Read '{online}' or '{written}.write_failed', or give an input a 'field'."
        elif owner := next((key for key, names in self.macro.commands.items() if written in names), None):
            hint = f"Did you mean '{owner}.{written}'?"
        elif member := next((key for key in self.macro.parameters if key.endswith("#" + term.path[0])), None):
            hint = f"Did you mean '{member}'?"
        else:
            names = chain(self.inputs, spec.commands, self.macro.parameters, self.order)
            otherwise = "A wire comes from an input, a command, a parameter or a block, and a text needs quotes."
            hint = did_you_mean(written, names, otherwise)
        return Mistake("E301", f"there is no input, block or parameter named '{written}'", term.node, hint)

    def _command(self, term: Term, name: str) -> Source:
        if len(term.path) == 1:
            return Source(term, "input", UINT, name, whole=UINT)
        outputs = self.macro.commands[name]
        if len(term.path) > 2 or term.path[1] not in map(str.casefold, outputs):
            raise _no_output(term, ".".join(term.path[1:]), outputs)
        return Source(term, "block", BOOL, name, term.path[1], BOOL)

    def _block_output(self, term: Term, name: str, reader: str | None) -> Source:
        if term.taken == "now" and reader is not None and self.order[name] >= self.order[reader]:
            which = "this same block" if name == reader else "a later block"
            hint = f"Write 'prev {term.text}' for the previous scan's value, or move that block up."
            raise Mistake("E303", f"'{term.text}' comes from {which}", term.node, hint)
        block, rest = self.macro.blocks.get(name), term.path[1:]
        if block is None:
            return self._untyped_output(term, name)
        instance = int(rest[0]) if block.count and rest and rest[0].isdecimal() and term.taken != "left" else None
        rest = rest[instance is not None :]
        lacks_some = isinstance(block.kind, CheckedMacro) and len(block.kind.outputs) < len(block.kind.spec.outputs)
        if lacks_some and not any(rest[:1] == (port.name.casefold(),) for port in block.kind.outputs):
            raise Skip  # the macro's own mistake has been reported
        port, rest = _pick_output(term, block.kind.outputs, rest)
        if port.name in self.unsettled.get(name, ()):
            raise Skip
        source = Source(term, "block", port.type, name, port.name.casefold(), date_type=port.date_type)
        if block.count is None or term.taken == "left":
            return self._part(term, source, rest)
        whole = port.type.element.array(block.count * port.type.length)
        if instance is None:
            source.type = whole
        elif instance >= block.count:
            raise _no_element(term, block.count)
        else:
            source.start = instance * port.type.length
        source.whole = whole
        return self._part(term, source, rest)

    def _untyped_output(self, term: Term, name: str) -> Source:
        """An output such as a timer's `q` has its type before its block does."""
        spec = self.macro.spec.blocks[name]
        if spec and not spec.each and len(term.path) == 2 and name in self.library:
            for pin in self.library[name].outputs:
                if pin.name == term.path[1] and isinstance(pin.type, DataType) and pin.size is None:
                    return Source(term, "block", pin.type, name, pin.name, pin.type, date_type=pin.date_type)
        raise NotYetTyped(name)

    def _part(self, term: Term, source: Source, rest: tuple[str, ...]) -> Source:
        source.whole = source.whole or source.type
        if not rest:
            return source
        if source.type.count is None or len(rest) > 1 or not rest[0].isdecimal():
            is_bit = source.type.is_integer and source.type.count is None and rest[0].isdecimal()
            hint = "An UNPACK block gives the bits of a word." if is_bit else f"Drop '.{rest[-1]}'."
            raise Mistake("E302", f"'{term.text}' goes past a {source.type}", term.node, hint)
        if int(rest[0]) >= source.type.count:
            raise _no_element(term, source.type.count)
        source.start += int(rest[0])
        source.type = source.type.element
        if source.kind == "constant":
            source.value = source.value[source.start]
        return source

    def may_give_an_array(self, name: str) -> bool:
        """For a block whose types are still open."""
        spec, block = self.macro.spec.blocks[name], self.library.get(name)
        return bool(not spec or not block or spec.each or any(pin.size and not pin.variadic for pin in block.outputs))

    def report_unknown_names(self, spec: BlockSpec, name: str, report: Report) -> None:
        """For a block that has failed for another reason, so that all its mistakes are told at once."""
        self.failed.discard(name)
        for term in (term for connection in spec.pins.values() for term in connection.terms):
            with report, suppress(NotYetTyped):
                self.resolve(term, name)
        self.failed.add(name)

    def type_of(self, connection: Connection, reader: str | None, guess: bool = False) -> DataType | Untyped:
        """A list is one array of all its terms. With `guess`, a wire whose type is still open counts as a number."""
        resolved: list[Source | Untyped] = []
        for term in connection.terms:
            try:
                resolved.append(self.resolve(term, reader))
            except NotYetTyped:
                if not guess:
                    raise
                resolved.append(Untyped())
        if not connection.is_list:
            return resolved[0] if isinstance(resolved[0], Untyped) else resolved[0].type
        count = sum(1 if isinstance(each, Untyped) else each.type.length for each in resolved)
        element: DataType | None = None
        for source in resolved:
            if isinstance(source, Source):
                before, element = element, common_type(element or source.type.element, source.type.element)
                if element is None:
                    message = f"this list mixes {before} and {source.type.element}"
                    for term in connection.terms:
                        self.refuse_loose_text(term, reader)
                    raise Mistake("E304", message, source.term.node, "Convert one of them with a block.")
        real = any(isinstance(each, Untyped) and each.real for each in resolved)
        return Untyped(real, count) if element is None else element.array(count)

    def natural_type(self, connection: Connection) -> DataType:
        """For an output that declares none."""
        found = self.type_of(connection, None)
        if isinstance(found, DataType):
            return found
        element = REAL if found.real else DINT
        return element.array(found.count) if found.count else element

    def feed(self, connection: Connection, pin: Port, reader: str | None, copies: int | None = None) -> Feed:
        """Checks that the connection fits a port. An output, which has no `reader`, is padded with zeros."""
        port = pin.type
        sources = [self._fitted(term, self._taken_as(term, pin, reader), reader, copies) for term in connection.terms]
        count = sum(source.type.length for source in sources) if connection.is_list else sources[0].type.count
        if count == port.count or (reader is None and count and port.count and count < port.count):
            return Feed(sources, port)
        if copies and count == copies * port.length:
            return Feed(sources, port, spread=True)
        takes = f"{port.count} values" if port.count else "one value"
        takes += f", or {copies * port.length} to share out" if copies else ""
        hint = "Pick an element, as in 'values.0', join several in a list, or repeat the block with 'each'."
        raise Mistake("E305", f"'{connection.key.text}' takes {takes}, and gets {count or 'one'}", connection.key, hint)

    def _taken_as(self, term: Term, pin: Port, reader: str | None) -> DataType:
        source = self.resolve(term, reader) if pin.date_type else None
        return (
            pin.date_type if pin.date_type and isinstance(source, Source) and source.type.is_date else pin.type.element
        )

    def _fitted(self, term: Term, element: DataType, reader: str | None, copies: int | None) -> Source:
        if element.kind is not Kind.STRING:
            self.refuse_loose_text(term, reader)
        elif term.node.is_quoted and self.is_literal(term, reader):
            return text_source(term, element)
        source = self.resolve(term, reader)
        if isinstance(source, Untyped) and element.kind is Kind.STRING:
            message = f"{term.text} is a number, and a STRING is needed here"
            raise Mistake("E304", message, term.node, f'For the text, write "{term.text}".')
        if isinstance(source, Untyped):
            source = Source(term, "constant", element, value=self._number(term, element, reader))
        elif source.kind == "index" and element.is_integer and copies and copies - 1 <= element.maximum:
            source = Source(term, "index", element)
        elif source.kind == "constant" and (widens(source.type.element, element) or _may_fit(source.type, element)):
            value = fit_constant(Constant(source.type, source.value), element, term.node)
            source = Source(term, "constant", element.array(len(value)) if source.type.count else element, value=value)
        elif not self._converts(source, element, reader):
            message = f"'{term.text}' is {source.type.element}, and {element} is needed here"
            raise Mistake("E304", message, term.node, _conversion_advice(source, element))
        if term.inverted and source.type.kind is not Kind.BOOL:
            raise Mistake(
                "E304",
                f"'not' inverts a BOOL, and this is {source.type}",
                term.node,
                "For the bits of a word, use the NOT block.",
            )
        return source

    def _converts(self, source: Source, element: DataType, reader: str | None) -> bool:
        """A string is cut only to a length that somebody has declared, and not to one that a block has settled on."""
        if source.type is element:
            return True
        if source.type.kind is element.kind is Kind.STRING:
            block = self.macro.spec.blocks[reader] if reader else None
            is_settled = block and self.library.get(reader or "") and self.library[reader or ""].options
            if not is_settled or (block and "type" in block.options):
                return True
        return any(each and widens(each, element) for each in (source.type.element, source.date_type))

    def _number(self, term: Term, element: DataType, reader: str | None) -> Value:
        try:
            return read_literal(term.text, element, term.node)
        except Mistake as mistake:
            block = self.library.get(reader or "")
            if not (element.is_integer and block and any(option.kind == "type" for option in block.options)):
                raise
            hint = "Have the block work in a wider type, as in 'with: {type: LINT}'."
            raise Mistake("E205", mistake.problem.message, term.node, hint) from None


def _is_one_value(text: str) -> bool:
    return (text[:1].isdigit() or "#" in text) and not set(text) & set("+*/<>=")


def _may_fit(constant: DataType, wanted: DataType) -> bool:
    """Its value decides."""
    return (constant.is_integer and wanted.is_integer) or constant.kind is wanted.kind is Kind.STRING


def _conversion_advice(source: Source, wanted: DataType) -> str:
    given = source.type.element
    if given.kind is wanted.kind is Kind.STRING:
        return f"Settle the block's type, as in 'with: {{type: {given}}}'."
    if Kind.STRING in (given.kind, wanted.kind):
        return TEXT_ADVICE
    if wanted.is_date and source.kind == "constant":
        return f"Write it like {EXAMPLES[wanted]}."
    if wanted == BOOL and source.kind != "constant":
        return "Compare it with a block such as GT, or put a TO_BOOL block between them."
    hint = f"Only widening is implicit. Put a TO_{wanted} block between them"
    if source.term.taken != "now" or given in (DINT, LREAL):
        hint += ", or settle a block's type, as in 'with: {type: INT}'"
    return hint + "."


def _pick_output(term: Term, ports: Sequence[Port], rest: tuple[str, ...]) -> tuple[Port, tuple[str, ...]]:
    """A bare block's name means its only output, or `out`."""
    by_name = {port.name.casefold(): port for port in ports}
    if rest and rest[0] in by_name:
        return by_name[rest[0]], rest[1:]
    # The strings of Structured Text became pins later, and must not change what a bare name means.
    older = [port for port in ports if port.frame_offset is None or port.type.kind is not Kind.STRING]
    for group in (older, ports) if not rest or rest[0].isdecimal() else ():
        if chosen := [port for port in group if len(group) == 1 or port.name.casefold() == "out"]:
            return chosen[0], rest
    raise _no_output(term, rest[0] if rest else "", [port.name for port in ports])


def _no_output(term: Term, output: str, names: Sequence[str]) -> Mistake:
    owner = term.text.partition(".")[0]
    message = f"'{owner}' has no output '{output}'" if output else f"which output of '{owner}' is meant?"
    hint = suggest(output, names, "Its outputs")
    return Mistake("E302", message, term.node, hint)


def _no_element(term: Term, count: int) -> Mistake:
    return Mistake("E305", f"'{term.text}' is past the end", term.node, f"The elements are 0 to {count - 1}.")
