"""`plc run --config FILE`: YAML whose keys are the names of the flags, and `project`."""

from __future__ import annotations

import os
from dataclasses import field
from pathlib import Path
from typing import Any

import typer

from plc.frontend.yaml.nodes import Mapping, Node, Sequence, as_list, as_mapping, as_scalar, is_empty
from plc.frontend.yaml.yamlfile import read_yaml
from plc.model.diagnostics import PlcError, ProjectError, did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake, Report
from plc.model.sources import bundled_projects, read_text
from plc.model.values import quoted_list, setting_text

FORMAT = 1
_MOST_CHARACTERS = 1_000_000
_NOT_KEYS = ("config", "help")


@dataclass
class Config:
    """Both dictionaries are by the name of the command's parameter."""

    values: dict[str, Any] = field(default_factory=dict)  # as they would be typed
    places: dict[str, Node] = field(default_factory=dict)


def key_of(parameter: Any) -> str:
    return str(parameter.opts[0]).lstrip("-").lower()


def read_config(path: Path, context: typer.Context) -> Config:
    config, report = Config(), Report()
    parameters = {key_of(each): each for each in context.command.params if key_of(each) not in _NOT_KEYS}
    try:
        with report:
            if len(text := read_text(path)) > _MOST_CHARACTERS:
                raise PlcError(f"{path} is over the limit of {_MOST_CHARACTERS:,} characters for a config file")
            root = as_mapping(read_yaml(text, str(path), report), "project: blackjack")
            _check_format(root)
            for folded, (label, node) in root.entries.items():
                if (key := folded.lstrip("-").replace("_", "-")) == "format":
                    continue
                if (parameter := parameters.get(key)) is None:
                    hint = did_you_mean(key, parameters, "The keys are 'project' and the flags of 'plc run --help'.")
                    raise Mistake("E201", f"unknown key '{label.text}'", label, hint)
                if parameter.name in config.values:
                    raise Mistake("E103", f"'{key}' is written twice", label, "Remove one of them.")
                if not (is_empty(node) or _names_no_path(parameter, node)):
                    config.values[str(parameter.name)] = _value(parameter, node, path.parent, context)
                    config.places[str(parameter.name)] = node
            _check_cold(config, parameters, context)
        report.raise_errors()
    except ProjectError as error:  # with no line quoted, since the file may hold the token
        raise PlcError(
            "\n".join(f"{p.position}: {p.message}. {p.suggestion}".rstrip() for p in error.problems)
        ) from None
    return config


def _check_format(root: Mapping) -> None:
    if (given := root.text("format", str(FORMAT))) != str(FORMAT):
        hint = f"This release reads format {FORMAT}."
        raise Mistake(
            "E104", f"the format '{given}' is unknown, or needs a later kvint-plc", root.need("format", ""), hint
        )


def _check_cold(config: Config, parameters: dict[str, Any], context: typer.Context) -> None:
    if all(parameters[key].process_value(context, config.values.get(key, False)) for key in ("cold", "resume")):
        message = "'cold' would drop the state at every start, and leave nothing to resume"
        raise Mistake("E203", message, config.places["cold"], "Give --cold on the command line, for one start.")


def _names_no_path(parameter: Any, node: Node) -> bool:
    """`audit: off` means no audit log, and not one in a file of that name."""
    if parameter.metavar not in ("FILE", "DIR"):
        return False
    if (text := as_scalar(node).text.strip()).lower() in ("on", "yes", "true"):
        raise Mistake("E203", f"{key_of(parameter)} takes a path", node, f"For a path of that name, write ./{text}.")
    return text.lower() in ("off", "no", "false", "none")


def _value(parameter: Any, node: Node, folder: Path, context: typer.Context) -> Any:
    value: Any
    if isinstance(node, Mapping) and "=" in (parameter.metavar or ""):
        value = [f"{name.text}={_setting(each)}" for name, each in node.entries.values()]
    elif parameter.multiple:
        value = [as_scalar(each).text.strip() for each in as_list(node)]
    elif parameter.metavar == "MODES":
        value = ",".join(as_scalar(each).text.strip() for each in as_list(node))
    else:
        value = as_scalar(node).text.strip()
    if parameter.metavar == "PATH":
        value = [_beside(folder, each, may_be_bundled=False) for each in value]
    elif parameter.metavar in ("FILE", "DIR") or key_of(parameter) == "project":
        if value.startswith(("$", "%")):
            hint = "Write the path itself, in which ~ stands for your home folder."
            raise Mistake("E203", f"{key_of(parameter)}: a path cannot begin with a variable", node, hint)
        value = _beside(folder, value, may_be_bundled=key_of(parameter) == "project")
    try:
        parameter.process_value(context, value)
    except typer.BadParameter as error:
        raise Mistake(
            "E203", f"{key_of(parameter)}: {error.message.removeprefix('Value error, ').rstrip('.')}", node
        ) from None
    return value


def _setting(node: Node) -> str:
    texts = [as_scalar(each).text for each in as_list(node)]
    listed = setting_text(texts)
    return listed if isinstance(node, Sequence) and quoted_list(listed) else " ".join(map(str.strip, texts))


def _beside(folder: Path, name: str, may_be_bundled: bool) -> str:
    """A path starts from the config file's folder, so that it means the same wherever the service is started."""
    if "\0" in name:
        raise PlcError(f"the path {name!r} holds a zero byte")
    path = folder / os.path.expanduser(name)
    is_bundled = may_be_bundled and name.casefold() in bundled_projects() and not os.path.exists(path)
    return name if is_bundled else str(path)
