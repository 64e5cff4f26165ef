"""Writes tasks and program instances as a CONFIGURATION."""

from __future__ import annotations

import re

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.declarations import Declarations
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.writer import NAME, PLACEHOLDER, Code, Writer, code, joined

# The two ways of XML Schema: CODESYS writes PT0.05S, and older tools 00:00:00.05.
_DURATION = re.compile(r"P(?=.*\d)(\d+D)?T?(\d+H)?(\d+M)?(\d+(?:\.\d+)?S)?")
_CLOCK = re.compile(r"(\d+):(\d+):(\d+(?:\.\d+)?)")


def instances(resource: Element) -> list[Element]:
    return [each for each in resource.all("task/pouInstance") + resource.all("pouInstance") if not _is_panel(each)]


def _is_panel(instance: Element) -> bool:
    """CODESYS adds these programs for its own operator screens. No logic depends on them."""
    return instance.get("name").startswith(("VisuElems.", "AlarmManager."))


def write_configuration(configuration: Element, resources: list[Element], declarations: Declarations) -> Code:
    writer = declarations.writer
    parts = [_resource(resource, writer) for resource in resources if instances(resource)]
    if settings := configuration.all("configVars/configVariable"):
        lines = [_setting(setting, declarations) for setting in settings]
        parts.append(code(configuration, "VAR_CONFIG\n", *lines, "END_VAR\n"))
    return code(configuration, f"CONFIGURATION {_label(configuration)}\n", *parts, "END_CONFIGURATION\n")


def _label(element: Element) -> str:
    """No program refers to a configuration, a resource or a task, so a tool may name them freely."""
    label = re.sub(r"\W", "_", element.get("name"))
    return label if NAME.fullmatch(label) else f"_{label}"


def _setting(setting: Element, declarations: Declarations) -> Code:
    path = setting.get("instancePathAndName")
    return declarations.variable(setting, path if all(map(NAME.fullmatch, path.split("."))) else PLACEHOLDER)


def _resource(resource: Element, writer: Writer) -> Code:
    tasks, programs = [], []
    for holder in (*resource.all("task"), resource):
        listed = holder.all("pouInstance")
        for panel in filter(_is_panel, listed):
            writer.complain(codes.NOT_RUN, panel, f"CODESYS's own {panel.get('name')[:60]} is not run")
        own = [each for each in listed if not _is_panel(each)]
        # An empty task still counts, since matiec runs a program without a task as often as any task is due.
        if holder is not resource and (own or (holder.get("interval") and resource.first("pouInstance"))):
            tasks.append(_task(holder, writer))
        programs += [_program(each, "" if holder is resource else f" WITH {_label(holder)}", writer) for each in own]
    return code(resource, f"RESOURCE {_label(resource)} ON PLC\n", *tasks, *programs, "END_RESOURCE\n")


def _task(task: Element, writer: Writer) -> Code:
    settings = []
    if task.get("single"):
        settings.append(code(task, "SINGLE := ", writer.attribute(task, "single")))
    if task.get("interval"):
        settings.append(code(task, "INTERVAL := ", _interval(task, writer)))
    settings.append(code(task, "PRIORITY := ", writer.attribute(task, "priority") if task.get("priority") else "0"))
    for extra in task.extras("TaskSettings"):
        kind = extra.get("KindOfTask")
        if kind not in ("", "Cyclic", "Freewheeling") and not (kind == "Event" and task.get("single")):
            writer.refuse(task, f"the task {task.get('name')} of the kind {kind}", "Make it cyclic.")
    return code(task, f"TASK {_label(task)} (", joined(task, ", ", settings), ");\n")


def _interval(task: Element, writer: Writer) -> Code:
    if duration := _DURATION.fullmatch(task.get("interval")):
        return code(task, "T#" + "".join(duration.groups("")))
    if clock := _CLOCK.fullmatch(task.get("interval")):
        return code(task, "T#{}h{}m{}s".format(*clock.groups()))
    return writer.attribute(task, "interval")


def _program(instance: Element, task: str, writer: Writer) -> Code:
    # The first version of the format says `type`. CODESYS leaves it empty, since a program is its own instance.
    kind = next((attribute for attribute in ("typeName", "type") if instance.get(attribute)), "name")
    if "." in instance.get(kind):
        writer.refuse(
            instance, f"{instance.get(kind)[:60]}, a program of a vendor's library,", "Remove it from the task."
        )
        return []
    return code(instance, f"PROGRAM {writer.name(instance)}{task} : {writer.name(instance, kind)};\n")
