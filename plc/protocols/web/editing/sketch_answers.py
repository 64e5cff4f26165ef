"""The JSON of a draft's picture, of what fits a pin, and of the palette. Each function takes some milliseconds."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cache

from plc.editing.draft import DraftSources
from plc.editing.file_list import is_source
from plc.editing.sketch.addresses import free_addresses
from plc.editing.sketch.boxes import as_written
from plc.editing.sketch.checking import CheckedDraft, NoDiagram, check_draft
from plc.editing.sketch.findings import MAX_FINDINGS, outline_of
from plc.editing.sketch.fits import Fitter, enum_names
from plc.editing.sketch.forms import forms, type_names
from plc.editing.sketch.hints import for_the_board
from plc.editing.sketch.later_stages import compiler_problems, with_culprit
from plc.editing.sketch.outline import Finding, InputPin, SketchBox
from plc.editing.sketch.palette import palette
from plc.editing.sketch.scope import Scope, scope_of
from plc.frontend.loader import is_iec
from plc.frontend.yaml import fields
from plc.frontend.yaml.checked import CheckedMacro
from plc.model.diagnostics import PlcError
from plc.protocols.web.messages import Json
from plc.support.quick_imports import collector_paused
from plc.support.stack import deep_stack
from plc.views.diagrams.board.drawing import draw_board
from plc.views.diagrams.board.frames import Frame, Point
from plc.views.diagrams.board.memory import read_memory

Parameters = Mapping[str, str] | None
_PICTURE_KEYS = ("width", "height", "panels", "wires", "boxes", "outline", "places")
_lock = threading.Lock()


@contextmanager
def _at_work() -> Iterator[None]:
    with _lock, deep_stack(), collector_paused():
        yield


class _Files:
    """Names the files of problems and macros as the draft does."""

    def __init__(self, sources: DraftSources) -> None:
        self._sources, self._names = sources, dict[str, str]()
        self._why_read_only = cache(sources.read_only)  # each answer takes a look at the disk

    def name(self, path: str) -> str:
        if path not in self._names:
            self._names[path] = self._sources.name_of(path)
        return self._names[path]

    def read_only(self, path: str) -> str:
        return self._why_read_only(self.name(path))

    def listed(self) -> list[Json]:
        sources = self._sources
        names = dict.fromkeys([sources.entry, *sources.home.survey.read, *sources.files])
        reasons = {name: self._why_read_only(name) for name in names if is_source(name, sources.home)}
        return [{"name": name, "read_only": bool(why), "why": why} for name, why in reasons.items()]


def _checked(scope: Scope, macro: str) -> tuple[CheckedDraft, CheckedMacro]:
    if scope.reason:
        raise NoDiagram(scope.reason, scope.problems, is_editable=False)
    draft = check_draft(scope.sources, scope.parameters)
    return draft, draft.macro(macro)


def sketch_json(
    sources: DraftSources, macro: str, places: object, parameters: Parameters = None, member: str = ""
) -> Json:
    memory, files = read_memory(places), _Files(sources)
    with _at_work():
        scope = scope_of(sources, parameters or {}, member)
        answer: Json = {"editable": True, "drawn": True, "reason": "", "macro": macro, "member": member}
        answer["members"] = [
            {"name": each.name, "file": each.sources.entry, "editable": not is_iec(each.sources)}
            for each in scope.members
        ]
        try:
            draft, checked = _checked(scope, macro)
            outline = outline_of(draft, checked)
        except NoDiagram as error:
            problems = [_finding(Finding(each), files) for each in error.problems[:MAX_FINDINGS]]
            kept = (
                {key: each for key, each in places.items() if key not in ("moves", "drop")}
                if isinstance(places, dict)
                else None
            )
            answer |= {"editable": error.is_editable, "drawn": False, "reason": str(error), "problems": problems}
            return answer | {"files": files.listed(), "places": kept}
        board, spec = draw_board(outline, memory), checked.spec
        return answer | {
            "name": spec.key.text or draft.name,
            "doc": spec.doc,
            "macro": spec.key.text,
            "file": files.name(spec.key.file),
            "read_only": files.read_only(spec.key.file),
            "files": files.listed(),
            "picture": {key: getattr(board.picture, key) for key in _PICTURE_KEYS}
            | {"signals": {}, "safe": {}, "path": ""},
            "boxes": [_box(frame, outline.boxes) for frame in board.frames],
            "problems": [_finding(each, files) for each in outline.findings],
            "macros": _macros(draft, files),
            "enums": enum_names(draft),
            "parameters": _parameters(draft, checked),
            "free": {table.value: first for table, first in free_addresses(draft).items()},
            "places": board.memory.as_json(),
        }


def _box(frame: Frame, boxes: list[SketchBox]) -> Json:
    box = frame.box
    outputs = [
        {"name": pin.name, "label": pin.label, "x": x, "y": y, "type": pin.type, "doc": pin.doc, "wire": pin.wire}
        for row, pin in enumerate(box.outputs)
        for x, y in [frame.output_at(row)]
    ]
    return {
        "key": box.key,
        "kind": box.kind,
        "name": box.name,
        "type": box.type,
        "order": box.order,
        "place": [frame.x, frame.y, frame.width, frame.height],
        "doc": box.doc,
        "line": box.line,
        "settings": box.settings,
        "opens": box.opens,
        "errors_inside": box.errors_inside,
        "problems": box.problems,
        "inputs": [_input(pin, frame.input_at(row), boxes) for row, pin in enumerate(box.inputs)],
        "outputs": outputs,
    }


def _input(pin: InputPin, at: Point, boxes: list[SketchBox]) -> Json:
    source = None
    if origin := pin.origin:
        box = boxes[origin.box]
        source = [box.key, None if origin.output is None else box.outputs[origin.output].name]
    return {
        "name": pin.name,
        "item": pin.item,
        "label": pin.label,
        "x": at[0],
        "y": at[1],
        "type": pin.type,
        "doc": pin.doc,
        "text": pin.text,
        "wire": pin.wire,
        "source": source,
        "constant": None if origin else pin.text,
        "inverted": pin.is_inverted,
        "prev": pin.taken == "prev",
        "default": pin.default,
        "required": pin.is_required,
        "spare": pin.is_spare,
        "problems": pin.problems,
    }


def _finding(finding: Finding, files: _Files) -> Json:
    problem, at = finding.problem, finding.problem.position
    return {
        "code": problem.code,
        "is_error": problem.is_error,
        "message": problem.message,
        "hint": for_the_board(problem.suggestion) if finding.box else problem.suggestion,
        "file": files.name(at.file),
        "line": at.line,
        "column": at.column,
        "macro": finding.macro,
        "box": finding.box,
        "pin": finding.pin,
    }


def _macros(draft: CheckedDraft, files: _Files) -> list[Json]:
    macros = draft.project.macros
    blocks = (block for spec in (draft.project.top, *macros.values()) for block in spec.blocks.values() if block)
    uses = Counter(block.type.text.strip().casefold() for block in blocks)
    reasons = {path: files.read_only(path) for path in {spec.key.file for spec in macros.values()}}
    return [
        {"name": key.text, "file": files.name(key.file), "read_only": reasons[key.file], "uses": uses[name]}
        for name, spec in macros.items()
        for key in [spec.key]
    ]


def _parameters(draft: CheckedDraft, macro: CheckedMacro) -> list[Json]:
    described = []
    for name, (key, node) in (draft.project.top.parameters | macro.spec.parameters).items():
        constant, default = macro.parameters.get(name), fields.expanded(node, "type").get("default")
        datatype = str(constant.type) if constant else ""
        described.append({"name": key.text, "type": datatype, "default": default and as_written(default)})
    return described


def fits_json(
    sources: DraftSources,
    macro: str,
    box: str,
    pin: tuple[str, str, int | None],
    parameters: Parameters = None,
    member: str = "",
) -> Json:
    """`pin` is "input" or "output", the pin's name, and the item of a list."""
    side, name, item = pin
    with _at_work():
        fitter = Fitter(*_checked(scope_of(sources, parameters or {}, member), macro))
        fits = fitter.from_output(box, name) if side == "output" else fitter.to_input(box, name, item)
        listed = [
            {"box": fit.box, "pin": fit.pin, "item": fit.item, "ok": not fit.reason, "prev": fit.is_feedback}
            | {"wire": fit.wire, "reason": fit.reason, "warning": fit.warning}
            for fit in fits
        ]
        return {"fits": listed, "constants": fitter.constants(box, name, item) if side == "input" else []}


def palette_json(sources: DraftSources, macro: str, parameters: Parameters = None, member: str = "") -> Json:
    with _at_work():
        draft, checked = _checked(scope_of(sources, parameters or {}, member), macro)
        enums, files = list(enum_names(draft)), _Files(sources)
        entries = palette(draft, checked)
        return {
            "blocks": [
                asdict(each) | {"summary": each.summary, "file": each.file and files.name(each.file)}
                for each in entries
            ],
            "forms": {kind: list(map(asdict, keys)) for kind, keys in forms(bool(checked.key), enums).items()},
            "types": type_names(enums),
        }


def problems_json(
    sources: DraftSources, macro: str, parameters: Parameters = None, member: str = "", dialect: str | None = None
) -> Json:
    """The whole compiler's problems as well as the picture's. It takes as long as a build."""
    more, files = compiler_problems(sources, parameters or {}, dialect), _Files(sources)
    findings = list(map(Finding, more))
    with _at_work(), suppress(PlcError):
        draft, checked = _checked(scope_of(sources, parameters or {}, member), macro)
        findings = outline_of(draft, checked, [with_culprit(each, draft) for each in more]).findings
    return {"problems": [_finding(each, files) for each in findings]}
