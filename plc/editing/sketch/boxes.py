"""Lists the boxes of one diagram as they are written, with the types that the check has found."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from plc.editing.sketch.block_pins import block_inputs, block_outputs, setting_rows
from plc.editing.sketch.checking import CheckedDraft, NoDiagram
from plc.editing.sketch.origins import trace_wires
from plc.editing.sketch.outline import SECTIONS, BoxKind, OutputPin, SketchBox
from plc.frontend.yaml import fields
from plc.frontend.yaml.alarm_signals import own_signals
from plc.frontend.yaml.checked import CheckedMacro
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, Sequence, as_list, is_empty
from plc.frontend.yaml.reader import BLOCK_KEYS
from plc.frontend.yaml.wires import WRITTEN
from plc.model.program.alarms import LIMITS
from plc.model.program.devices import DEVICE_SIGNALS
from plc.model.report import Skip

MAX_BOXES = 3000
_SHORT_FOR = {"parameter": "type", "command": "select", "input": "type", "alarm": "when", "output": "from"}


def list_boxes(draft: CheckedDraft, macro: CheckedMacro) -> list[SketchBox]:
    written = list(_written(macro))
    if len(written) > MAX_BOXES:
        reason = f"The editor draws up to {MAX_BOXES:,} boxes, and this diagram has {len(written):,}. Edit it as text."
        raise NoDiagram(reason, draft.problems)
    lister = _Lister(draft, macro)
    boxes = [lister.box(*each) for each in written]
    for order, box in enumerate((each for each in boxes if each.kind == "block"), 1):
        box.order = order
    trace_wires(boxes)
    return boxes


def _written(macro: CheckedMacro) -> Iterator[tuple[BoxKind, Scalar, Mapping]]:
    """From the file's own tree, since the reader leaves out what has a bad name."""
    spec = macro.spec
    for kind, section in SECTIONS.items():
        node = None if macro.key and kind in ("command", "device") else spec.body.get(section)
        entries = dict(node.entries) if isinstance(node, Mapping) else {}
        if kind == "input":  # an OPC UA model adds some
            entries |= {name: entry for name, entry in spec.inputs.items() if name not in entries}
        for name, (key, value) in entries.items():
            if not (kind == "alarm" and "." in name and not macro.key):  # that only adds to a macro's alarm
                blank = Mapping(key.file, key.line, key.column, {})
                yield kind, key, blank if is_empty(value) else fields.expanded(value, _SHORT_FOR.get(kind, "type"))


def as_written(node: Node) -> object:
    if isinstance(node, Scalar):
        return node.text
    if isinstance(node, Sequence):
        return [as_written(item) for item in node.items]
    assert isinstance(node, Mapping)
    return {name: as_written(value) for name, (_, value) in node.entries.items()}


def text_under(settings: Mapping, key: str) -> str:
    node = settings.get(key)
    return node.text.strip() if isinstance(node, Scalar) else ""


class _Lister:
    def __init__(self, draft: CheckedDraft, macro: CheckedMacro) -> None:
        self._draft, self._macro, self._inference = draft, macro, draft.checker.inferences[macro]
        self._outputs = {port.name.casefold(): port.type for port in macro.outputs}
        self._alarms = {alarm.key.text.casefold(): alarm for alarm in macro.alarms}

    def box(self, kind: BoxKind, key: Scalar, settings: Mapping) -> SketchBox:
        written = {name: as_written(value) for name, (_, value) in settings.entries.items()}
        box = SketchBox(kind, key.text, text_under(settings, "type"), key.line, written)
        box.doc = text_under(settings, "doc")
        fill = {
            "block": self._block,
            "input": self._input,
            "output": self._output,
            "command": self._command,
            "alarm": self._alarm,
            "parameter": self._parameter,
            "device": self._device,
        }
        fill[kind](box, key.text.casefold(), settings)
        return box

    def _block(self, box: SketchBox, name: str, settings: Mapping) -> None:
        inference, checked = self._inference, self._macro.blocks.get(name)
        callee = inference.callees.get(name)
        if name in inference.connections:
            box.type = callee.spec.key.text if callee else inference.wiring.library[name].name
            box.inputs, box.outputs = block_inputs(inference, name), block_outputs(inference, name, box.name)
        if callee:
            box.opens = box.type
        box.each = checked.count if checked else None
        shown = {(pin.line, pin.column) for pin in box.inputs}
        names = {pin.name for pin in box.inputs}
        for key, (label, node) in settings.entries.items():  # the keys that are no pins, or cannot be read
            if key not in BLOCK_KEYS and not any((each.line, each.column) in shown for each in _items(node)):
                rows = setting_rows(settings, key, label.text)
                if key in names:
                    at = next(at for at, pin in enumerate(box.inputs) if pin.name == key)
                    if box.inputs[at].text is None:
                        box.inputs[at].line, box.inputs[at].column = label.line, label.column
                        box.inputs[at].text = rows[0].text
                else:
                    box.inputs += rows
        box.type = box.type or "?"

    def _input(self, box: SketchBox, name: str, settings: Mapping) -> None:
        datatype = self._inference.wiring.inputs.get(name)
        box.type = str(datatype or box.type)
        box.outputs = [OutputPin("", "", box.name, box.type)]
        if settings.get("follow") and not self._macro.key:
            box.inputs = setting_rows(settings, "follow", "follow", box.type)
            box.outputs.append(OutputPin(WRITTEN, WRITTEN, f"{box.name}.{WRITTEN}", "BOOL"))

    def _output(self, box: SketchBox, name: str, settings: Mapping) -> None:
        box.type = str(self._outputs.get(name) or box.type)
        box.inputs = setting_rows(settings, "from", "", box.type, is_required=True)

    def _command(self, box: SketchBox, name: str, settings: Mapping) -> None:
        box.type, choices = "SELECTOR", dict[str, str]()
        with suppress(Skip):
            items = (each for each in as_list(settings.need("select", "")) if isinstance(each, Scalar))
            choices = {each.text.casefold(): each.text for each in items if each.text}
        box.outputs = [OutputPin(each, each, f"{box.name}.{each}", "BOOL") for each in choices.values()][:256]
        box.outputs.append(OutputPin("", "№", box.name, "UINT", "The number of the output that is pressed, or 0"))

    def _alarm(self, box: SketchBox, name: str, settings: Mapping) -> None:
        box.type, box.doc = "alarm", box.doc or text_under(settings, "message")
        causes = [key for key in ("when", "of") if settings.get(key)] or ["when", "of"]
        limits = [key for key in LIMITS if settings.get("of") or settings.get(key)]
        feeds = self._alarms[name].feeds if name in self._alarms else {}
        for key in (*causes, *limits, "suppress", "ack_when"):
            usual = "ANY_MAGNITUDE" if key == "of" or key in limits else "BOOL"
            datatype = str(feeds[key].type) if key in feeds else usual
            box.inputs += setting_rows(settings, key, key, datatype, is_required=key in causes)
        with suppress(Skip):
            box.outputs = [OutputPin(each, each, f"{box.name}.{each}", "BOOL") for each in own_signals(settings)]

    def _parameter(self, box: SketchBox, name: str, settings: Mapping) -> None:
        constant = self._macro.parameters.get(name)
        box.type = str(constant.type) if constant else box.type
        box.outputs = [OutputPin("", "", box.name, box.type)]

    def _device(self, box: SketchBox, name: str, settings: Mapping) -> None:
        box.type = "device"
        box.outputs = [OutputPin(each, each, f"{box.name}.{each}", "BOOL", doc) for each, doc in DEVICE_SIGNALS.items()]


def _items(node: Node) -> list[Node]:
    return node.items if isinstance(node, Sequence) else [node]
