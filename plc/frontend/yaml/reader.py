"""Reads a project's YAML files into a `ProjectSpec`."""

from __future__ import annotations

import re
from collections.abc import Callable

from plc.frontend.program_texts import PROJECT_KEYS, is_program_text
from plc.frontend.yaml.checks import read_checks
from plc.frontend.yaml.constants import add_enum
from plc.frontend.yaml.fields import check_keys, check_name, expanded, read_flag, section
from plc.frontend.yaml.model import BlockSpec, Connection, MacroSpec, ProjectSpec, Term
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, Sequence, as_list, as_mapping, as_scalar
from plc.frontend.yaml.yamlfile import read_yaml
from plc.model.diagnostics import PlcError
from plc.model.report import Mistake, Report, Skip
from plc.model.sources import Sources
from plc.model.text_size import TooLarge

FORMAT = 1
MAX_FILES = 1000
MAX_INCLUDE_DEPTH = 64
INCLUDED_KEYS = ("format", "doc", "include", "enums", "macros")
MACRO_KEYS = ("doc", "parameters", "inputs", "blocks", "outputs", "alarms", "checks")
BLOCK_KEYS = ("type", "doc", "retain", "each", "with")

Parse = Callable[[str, str, Report], Node]  # as `read_yaml`

_LONGEST_TERM = 1000
_PREFIX = re.compile(r"(not|prev|left)(?:\s+(?=[^\s(])|\s*\((?=[^()]+\)$))", re.IGNORECASE)
_PATH = re.compile(r"[^\W\d]\w*(?:\.\w+|\[[0-9]+\])*")


def read_project(sources: Sources, report: Report, parse: Parse = read_yaml) -> ProjectSpec:
    root = _read_file(sources, sources.entry, PROJECT_KEYS, report, parse)
    if not root.entries:
        # It may have been cut short, and to run it would set the retained state aside.
        hint = "'plc new' writes a small one to start from. To begin with no logic, write the line 'format: 1'."
        raise Mistake("E202", "the file holds no project", root, hint)
    key = Scalar(root.file, root.line, root.column, "")
    project = ProjectSpec(_read_macro(key, root, report), root)
    commands = section(root, "commands", report)
    project.top.commands = {name: (key, expanded(node, "select")) for name, (key, node) in commands.items()}
    _collect(sources, [sources.entry], root, project, {sources.entry}, report, parse)
    project.libraries = read_libraries(sources, root, report)
    return project


def find_program(sources: Sources, written: Node) -> str:
    """The file or the folder that the entry file names there."""
    text, hint = as_scalar(written).text.strip(), "A path starts from this file's folder."
    if not text:
        raise Mistake("E106", "the path is empty", written, "Write . for this file's own folder.")
    place = sources.beside(sources.entry, text)
    try:
        name = sources.program_at(place)
    except TooLarge:
        raise
    except PlcError as error:
        raise Mistake("E106", str(error), written, hint) from None
    if name is None:
        raise Mistake("E106", f"the folder {sources.path(place)} has no .st file", written, hint)
    return name


def read_libraries(sources: Sources, settings: Mapping, report: Report) -> list[str]:
    names = []
    with report:
        for item in as_list(node) if (node := settings.get("libraries")) else ():
            with report:
                names.append(find_program(sources, item))
    return names


def check_format(root: Mapping) -> None:
    if root.text("format", str(FORMAT)).removesuffix(".0") != str(FORMAT):
        message = f"this release reads format {FORMAT}, not '{root.text('format')}'"
        raise Mistake("E104", message, root.need("format", ""), "A later format needs a later kvint-plc.")


def _read_file(sources: Sources, name: str, keys: tuple[str, ...], report: Report, parse: Parse) -> Mapping:
    root = as_mapping(parse(sources.text(name), str(sources.path(name)), report), "format: 1")
    check_format(root)
    check_keys(root, keys, report, "" if keys is PROJECT_KEYS else "An included file lists its macros under 'macros'.")
    return root


def _collect(
    sources: Sources,
    chain: list[str],
    root: Mapping,
    project: ProjectSpec,
    seen: set[str],
    report: Report,
    parse: Parse,
) -> None:
    """Adds the macros of the last file in `chain`, and of all that it includes."""
    includes: list[Node] = []
    with report:
        includes = as_list(node) if (node := root.get("include")) else []
    for item in includes:
        was_whole, project.is_whole = project.is_whole, False
        with report:
            name = sources.beside(chain[-1], as_scalar(item).text.strip())
            included = _include(sources, name, item, chain, project, seen, report, parse)
            project.is_whole = was_whole and (included is None or included.entries.keys() <= set(INCLUDED_KEYS))
            if included:
                _collect(sources, [*chain, name], included, project, seen, report, parse)
    for key, node in section(root, "enums", report).values():
        with report:
            project.enum_spellings |= add_enum(key, node, project.enums)
    for folded, (key, node) in section(root, "macros", report).items():
        with report:
            if first := project.macros.get(folded):
                hint = f"The first is at {first.key.position}."
                raise Mistake("E207", f"there is already a macro named '{key.text}'", key, hint)
            project.is_whole &= isinstance(node, Mapping)
            if folded == "include" and not isinstance(node, Mapping):
                raise Mistake("E201", "'include' is a key of the file, not a macro", key, "Line it up with 'macros'.")
            body = as_mapping(node, "blocks: …")
            project.is_whole &= "macros" not in body.entries
            check_keys(body, MACRO_KEYS, report, "All macros, commands and addresses belong to the top level.")
            project.macros[folded] = _read_macro(key, body, report)


def _include(
    sources: Sources,
    name: str,
    item: Node,
    chain: list[str],
    project: ProjectSpec,
    seen: set[str],
    report: Report,
    parse: Parse,
) -> Mapping | None:
    """Gives a YAML file that has not been read before."""
    if name in chain:
        loop = " → ".join([*chain[chain.index(name) :], name])
        raise Mistake("E107", f"the files include each other: {loop}", item, "Remove one include.")
    if len(chain) > MAX_INCLUDE_DEPTH or len(seen) > MAX_FILES:
        raise Mistake(
            "E105", f"over the limit of {MAX_FILES} files, {MAX_INCLUDE_DEPTH} deep", item, "Join some files."
        )
    if name in seen:
        return None
    seen.add(name)
    try:
        sources.text(name)
    except TooLarge:
        raise
    except PlcError as error:
        raise Mistake("E106", str(error), item, "A path starts from the including file's folder.") from None
    if is_program_text(sources, name):
        project.inserts.append((name, item))
        return None
    return _read_file(sources, name, INCLUDED_KEYS, report, parse)


def _read_macro(key: Scalar, body: Mapping, report: Report) -> MacroSpec:
    macro = MacroSpec(key, body, parameters=section(body, "parameters", report))
    with report:
        macro.doc = body.text("doc")
    # Around a program they name its tags, such as `motor.speed`.
    inputs, outputs = (section(body, each, report, not body.get("program")) for each in ("inputs", "outputs"))
    macro.inputs = {name: (key, expanded(node, "type")) for name, (key, node) in inputs.items()}
    macro.outputs = {name: (key, expanded(node, "from")) for name, (key, node) in outputs.items()}
    for name, (block_key, node) in section(body, "blocks", report).items():
        macro.blocks[name] = None
        with report:
            macro.blocks[name] = _read_block(block_key, as_mapping(node, "{type: TON, in: …}"), report)
    for name, (label, node) in section(body, "alarms", report, declares=False).items():
        with report:
            if "." in name and not key.text:
                macro.alarm_overrides[name.replace("]", "").replace("[", ".")] = (
                    label,
                    as_mapping(node, "priority: 9"),
                )
            else:
                check_name(label)
                macro.alarms[name] = (label, expanded(node, "when"))
    macro.checks = read_checks(body, report)
    return macro


def _read_block(key: Scalar, body: Mapping, report: Report) -> BlockSpec:
    entries = body.entries
    written = {name: entry for name, entry in entries.items() if name not in BLOCK_KEYS}
    pins = {}
    for name, entry in written.items():
        with report:
            pins[name] = read_connection(*entry)
    if "type" not in entries and len(pins) < len(written):
        raise Skip  # as in `{type:TON}`
    options = as_mapping(entries["with"][1]).entries if "with" in entries else {}
    each = as_scalar(entries["each"][1]) if "each" in entries else None
    block_type, retain = as_scalar(body.need("type", "TON")), read_flag(body, "retain")
    return BlockSpec(key, block_type, pins, options, each, retain, body.text("doc"), len(pins) == len(written))


def read_connection(key: Scalar, node: Node) -> Connection:
    if isinstance(node, Sequence):
        if not node.items:
            raise Mistake("E208", f"the list on '{key.text}' is empty", node, "Give it a wire, or leave the pin out.")
        return Connection(key, [read_term(as_scalar(item)) for item in node.items], True)
    if isinstance(node, Mapping):
        hint = "Give each block a name and a line of its own. Options and a macro's parameters go under 'with'."
        raise Mistake("E203", f"'{key.text}' takes a wire or a value, not keys and values", node, hint)
    scalar = as_scalar(node)
    if not (scalar.text.strip() or scalar.is_quoted):
        hint = (
            "Put a space after the colon."
            if ":" in key.text
            else "Give it a wire. Several go in a list, as in 'in: [a, b]', and text with a comma needs quotes."
        )
        raise Mistake("E208", f"'{key.text}' has no value", key, hint)
    return Connection(key, [read_term(scalar)])


def read_term(node: Scalar) -> Term:
    if len(node.text) > _LONGEST_TERM:
        raise Mistake("E208", "this is too long for a wire or a value", node, "A pin takes one name or one value.")
    term = Term(node, node.text.strip())
    while prefix := _PREFIX.match(term.text):
        word, term.text = prefix[1].lower(), term.text[prefix.end() :]
        if prefix[0].endswith("("):
            term.text = term.text[:-1].strip()
        if word == "not":
            term.inverted = not term.inverted
        elif term.taken == "now":
            term.taken = "prev" if word == "prev" else "left"
        else:
            raise Mistake("E208", f"'{word}' cannot follow '{term.taken}'", node, "Put a MOVE block between the two.")
    if _PATH.fullmatch(term.text) and term.text.lower() not in ("true", "false"):
        term.path = tuple(term.text.casefold().replace("]", "").replace("[", ".").split("."))
    return term
