"""Writes small PLCopen files, and runs them."""

import re
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import pytest

from plc import Controller
from plc.client.local_target import LocalTarget
from plc.core.engine import Engine
from plc.frontend import loader
from plc.model.datatypes import SCALARS
from plc.model.diagnostics import ProjectError
from plc.model.sources import Sources

XHTML = 'xmlns="http://www.w3.org/1999/xhtml"'


class End(NamedTuple):
    """Where a wire starts. `timer.Q` is that output of a block."""

    key: int
    pin: str = ""

    def __getattr__(self, pin):
        return End(self.key, pin)


def tag(_name, *children, **attributes):
    written = "".join(f" {name}={quoteattr(str(value))}" for name, value in attributes.items())
    return f"<{_name}{written}>{''.join(children)}</{_name}>\n"


def extra(name, *children):
    return tag("addData", tag("data", *children, name=f"http://www.3s-software.com/plcopenxml/{name}"))


def wires(*ends):
    named = ({"formalParameter": end.pin} if end.pin else {} for end in ends)
    links = (tag("connection", refLocalId=end.key, **name) for end, name in zip(ends, named, strict=True))
    return tag("connectionPointIn", tag("relPosition", x=0, y=10), *links)


class Sheet:
    """Each element lies below the one before, unless `at` places it."""

    def __init__(self, language="LD", step=40):
        self.language, self.step, self.elements = language, step, []

    def add(self, kind, *children, at=None, order=None, **attributes):
        key = len(self.elements) + 1
        x, y = at or (0, key * self.step)
        numbered = {} if order is None else {"executionOrderId": order}
        size = {} if self.language == "CFC" else {"width": 40, "height": 20}
        self.elements.append(
            tag(kind, tag("position", x=x, y=y), *children, localId=key, **size, **numbered, **attributes)
        )
        return End(key)

    @property
    def next(self):
        """The element that will be added next, for a wire that runs backwards."""
        return End(len(self.elements) + 1)

    def rail(self):
        return self.add("leftPowerRail", tag("connectionPointOut", tag("relPosition", x=40, y=10), formalParameter=""))

    def contact(self, variable, *ends, **options):
        return self.add(
            "contact", wires(*ends), tag("connectionPointOut"), tag("variable", escape(variable)), **options
        )

    def coil(self, variable, *ends, **options):
        return self.add("coil", wires(*ends), tag("connectionPointOut"), tag("variable", escape(variable)), **options)

    def input(self, text, **options):
        return self.add("inVariable", tag("connectionPointOut"), tag("expression", escape(text)), **options)

    def output(self, text, *ends, **options):
        return self.add("outVariable", wires(*ends), tag("expression", escape(text)), **options)

    def in_out(self, text, *ends, **options):
        parts = wires(*ends), tag("connectionPointOut"), tag("expression", escape(text))
        return self.add("inOutVariable", *parts, **options)

    def block(self, name, inputs, outputs="OUT", *, modifiers=None, written=None, added="", **options):
        """`name` is `TYPE` or `instance: TYPE`. An input is a wire, a list of wires, or the text of a new input."""
        instance, _, kind = name.rpartition(": ")

        def pin(name, point):
            return tag("variable", point, formalParameter=name, **(modifiers or {}).get(name, {}))

        def ends(given):
            return [self.input(given)] if isinstance(given, str) else given if isinstance(given, list) else [given]

        def point_out(name):
            return tag("connectionPointOut", tag("expression", written[name]) if name in (written or {}) else "")

        lists = (
            tag("inputVariables", *(pin(name, wires(*ends(given))) for name, given in inputs.items())),
            tag("inOutVariables"),
            tag("outputVariables", *(pin(name, point_out(name)) for name in outputs.split())),
        )
        named = {"instanceName": instance} if instance else {}
        return self.add("block", *lists, added, typeName=kind, **named, **options)

    def __str__(self):
        drawing = tag(self.language, *self.elements)
        return text_body("") + extra("cfc", drawing) if self.language == "CFC" else drawing


def text_body(text, language="ST"):
    return f"<{language}><xhtml {XHTML}>{escape(text)}</xhtml></{language}>\n"


def type_of(name):
    if array := re.fullmatch(r"(\w+)\[(.*)\.\.(.*)\]", name):
        return tag("array", tag("dimension", lower=array[2], upper=array[3]), tag("baseType", type_of(array[1])))
    return tag(name) if name in (*SCALARS, "string", "DT") else tag("derived", name=name)


def variables(text):
    """From `a b: BOOL; level AT %IW0: INT := 5; table: INT[1..3]`."""
    found = []
    for line in filter(str.strip, text.split(";")):
        names, address, kind, value = re.fullmatch(r"(.*?)(?: AT (\S+))?: (.*?)(?: := (.*))?", line.strip()).groups()
        initial = tag("initialValue", tag("simpleValue", value=value)) if value else ""
        located = {"address": address} if address else {}
        found += [tag("variable", tag("type", type_of(kind)), initial, name=name, **located) for name in names.split()]
    return "".join(found)


def pou(body, local="", *added, name="Main", kind="program", returns=None, **lists):
    """`body` is a sheet, Structured Text, or XML. `lists` are such as `inputVars="a: BOOL"`."""
    result = tag("returnType", type_of(returns)) if returns else ""
    sections = (tag(section, variables(text)) for section, text in {**lists, "localVars": local}.items())
    written = str(body) if str(body).startswith("<") else text_body(body)
    return tag("pou", tag("interface", result, *sections), tag("body", written), *added, name=name, pouType=kind)


def task(*programs, name="task0", **settings):
    instances = (tag("pouInstance", name=f"the_{each}", typeName=each) for each in programs)
    return tag("task", *instances, name=name, **({"priority": 0} | (settings or {"interval": "T#10ms"})))


def configuration(*resource, shared=""):
    return tag("configuration", tag("resource", *resource, name="Res0"), shared, name="Config0")


def project(*pous, types="", configurations="", product="Unnamed"):
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tag(
        "project",
        tag(
            "fileHeader",
            companyName="Unknown",
            productName=product,
            productVersion=1,
            creationDateTime="2024-01-01T00:00:00",
        ),
        tag("contentHeader", name="Sample"),
        tag("types", tag("dataTypes", types), tag("pous", *pous)),
        tag("instances", tag("configurations", configurations)),
        xmlns="http://www.plcopen.org/xml/tc6_0201",
    )


def build(xml, dialect=None):
    data = xml if isinstance(xml, bytes) else xml.encode()
    return loader.build(Sources("plc.xml", None, {"plc.xml": data}), None, dialect)


def start(xml, dialect=None):
    return Controller(LocalTarget(Engine(build(xml, dialect)), 0))


def trace(xml, watch, dialect=None, scans=1, **inputs):
    """The values of `watch` after each scan. A text of digits stands for a BOOL's values, in and out."""
    plc, seen = start(xml, dialect), []
    for scan in range(max([scans, *map(len, inputs.values())])):
        plc.write(
            {name: values[scan] == "1" if isinstance(values, str) else values[scan] for name, values in inputs.items()}
        )
        seen.append(plc[watch])
    return "".join(str(int(value)) for value in seen) if isinstance(seen[0], bool) else seen


def errors(xml):
    with pytest.raises(ProjectError) as caught:
        build(xml)
    return [problem for problem in caught.value.problems if problem.is_error]


def only_error(xml):
    (problem,) = errors(xml)
    return problem


def warnings(xml):
    return build(xml).program.warnings


def pointed_at(problem):
    """The text of the file from the problem's position on."""
    return problem.quoted[problem.position.column - 1 :]
