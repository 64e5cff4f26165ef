"""The folder `$alarms`, with a condition for each alarm. Its nodes are made when asked for, from the standard types.

    Server ─HasNotifier→ $alarms ─Organizes→ $alarms/drum ─HasComponent→ $alarms/drum/ActiveState
                            └─HasNotifier→ $sources ─HasEventSource→ level ─HasCondition→ $alarms/drum

HasEventSource is hierarchical. From the project's own objects, it would show clients each watched tag twice.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator

from asyncua import ua

from plc.model.lazy_dataclasses import dataclass
from plc.model.program.alarms import Alarm
from plc.protocols.opcua.alarm_names import ALARMS, SOURCES, AlarmNames, condition_key
from plc.protocols.opcua.event_fields import FIELDS, LIMIT_STATES
from plc.protocols.opcua.events import condition_type
from plc.protocols.opcua.model import ProjectNode
from plc.protocols.opcua.standard import StandardNode, standard_nodes
from plc.protocols.opcua.tree import PROJECT
from plc.protocols.opcua.wire import Attribute, Id, NodeKey, value_of

SHELVING = "ShelvingState"
_SHELVING_METHODS = [f"{name}{edition}" for name in ("TimedShelve", "OneShotShelve", "Unshelve") for edition in ("", 2)]
_METHODS = ("Acknowledge", "AddComment", "Enable", "Disable", *(f"{SHELVING}/{name}" for name in _SHELVING_METHODS))
_LIMIT_PROPERTIES = {f"{state}Limit": name for name, state in LIMIT_STATES.items()}
_SUB_STATES = {
    "EnabledState": ("AckedState", "ActiveState", "SuppressedState", SHELVING),
    "ActiveState": ("LimitState",),
}


@dataclass(slots=True)
class AlarmNode(ProjectNode):
    alarm: Alarm | None = None  # for a condition and its parts
    path: str = ""  # of a part, from its condition
    declared: StandardNode | None = None  # the same part in the condition's type
    reference: int = Id.Organizes

    @property
    def reference_type(self) -> int:
        return self.reference

    @property
    def has_standard_name(self) -> bool:
        return self.declared is not None


@functools.cache
def _parts(event_type: int) -> dict[str, tuple[int, StandardNode]]:
    """Those that our conditions have, by their paths, each with the type of the reference that leads to it."""
    served = {*FIELDS[event_type], *_METHODS, *(f"{method}/InputArguments" for method in _METHODS)}
    served |= {path.rpartition("/")[0] for path in served}
    found: dict[str, tuple[int, StandardNode]] = {}

    def collect(key: int, prefix: str) -> None:
        node = standard_nodes().find(key)
        for kind, forward, target in node.references if node else ():
            is_part = forward and kind in (Id.HasComponent, Id.HasProperty)
            if is_part and (part := standard_nodes().find(target)) and (path := prefix + part.name) in served:
                found.setdefault(path, (kind, part))
                collect(target, f"{path}/")
            elif kind == Id.HasSubtype and not forward:
                collect(target, prefix)

    collect(event_type, "")
    collect(Id.ShelvedStateMachineType, f"{SHELVING}/")
    return found


class AlarmNodes:
    def __init__(self, names: AlarmNames) -> None:
        self._names, self._alarms = names, names.model.interface.alarms

    def find(self, key: str) -> AlarmNode | None:
        """An alarm's name matches in any letter case."""
        if not self._alarms:
            return None
        if key.lower() == ALARMS:
            return AlarmNode(ALARMS, ALARMS, ua.NodeClass.Object, Id.ObjectsFolder, Id.FolderType, "The alarms")
        if key.lower() == SOURCES:
            name, doc = SOURCES.rpartition("/")[2], "The tags that alarms watch"
            return AlarmNode(
                SOURCES, name, ua.NodeClass.Object, ALARMS, Id.BaseObjectType, doc, reference=Id.HasNotifier
            )
        name, has_path, path = key[len(ALARMS) + 1 :].partition("/")
        if (alarm := self._names.alarm(name)) is None:
            return None
        return _part(alarm, path) if has_path else _condition(alarm)

    def children(self, node: AlarmNode) -> Iterator[AlarmNode]:
        if node.alarm:
            paths = (path for path in _parts(condition_type(node.alarm)) if path.rpartition("/")[0] == node.path)
            yield from filter(None, (_part(node.alarm, path) for path in paths))
        elif node.key == ALARMS:
            yield from map(_condition, self._alarms)
            yield from filter(None, [self.find(SOURCES)])

    def child_named(self, node: AlarmNode, name: str) -> AlarmNode | None:
        """Quick, however many children there are."""
        child = self.find(f"{node.key}/{name}")
        return child if child and (child.parent, child.name) == (node.key, name) else None

    def other_references(self, node: StandardNode | ProjectNode) -> Iterator[tuple[int, bool, NodeKey]]:
        """Those between a parent and its children are not among them, but for the one to the folder."""
        key, names = node.key, self._names
        if not self._alarms:
            return
        if key in (Id.ObjectsFolder, Id.Server):
            yield Id.HasNotifier if key == Id.Server else Id.Organizes, True, ALARMS
        elif key == SOURCES:
            yield from ((Id.HasEventSource, True, source) for source in names.by_source if source != ALARMS)
        elif isinstance(node, AlarmNode) and node.alarm:
            yield from _state_references(node.alarm, node.path)
            if not node.path:
                yield Id.HasCondition, False, names.source(node.alarm).node
        elif isinstance(key, str):
            alarms = names.by_source.get(key, [])
            yield from ((Id.HasCondition, True, condition_key(alarm.name)) for alarm in alarms)
            if key == ALARMS:
                yield Id.HasNotifier, False, Id.Server
            elif alarms:
                yield Id.HasEventSource, False, SOURCES

    def area(self, node: StandardNode | ProjectNode) -> str | None:
        """The start of the names of the alarms whose events the node gives, or None if it gives none."""
        if node.key in (Id.Server, PROJECT):
            return ""
        if not isinstance(node, ProjectNode) or node.kind is not ua.NodeClass.Object:
            return None
        if isinstance(node, AlarmNode):
            return None if node.path else node.alarm.name.casefold() if node.alarm else ""
        return area if (area := node.key.casefold()) in self._names.areas else None


def _condition(alarm: Alarm) -> AlarmNode:
    key = condition_key(alarm.name)
    return AlarmNode(key, alarm.name, ua.NodeClass.Object, ALARMS, condition_type(alarm), alarm.message, alarm=alarm)


def _part(alarm: Alarm, path: str) -> AlarmNode | None:
    if (found := _parts(condition_type(alarm)).get(path)) is None:
        return None
    if path in _LIMIT_PROPERTIES and dict(alarm.limits).get(_LIMIT_PROPERTIES[path]) is None:
        return None
    (reference, declared), key = found, f"{condition_key(alarm.name)}/{path}"
    node = AlarmNode(key, declared.name, ua.NodeClass(declared.kind), key.rpartition("/")[0], declared.type_definition)
    node.alarm, node.path, node.declared, node.reference = alarm, path, declared, reference
    if node.kind is ua.NodeClass.Variable:
        node.data_type = value_of(declared.attributes[Attribute.DataType]).Identifier
    if declared.name == "InputArguments":
        node.constant = value_of(declared.attributes[Attribute.Value])
        node.length = len(node.constant)
    return node


def _state_references(alarm: Alarm, path: str) -> Iterator[tuple[int, bool, NodeKey]]:
    """Some may lead to parts that this alarm lacks."""
    condition = condition_key(alarm.name)
    for state, below in _SUB_STATES.items():
        if path == state:
            yield from ((Id.HasTrueSubState, True, f"{condition}/{each}") for each in below)
        elif path in below:
            yield Id.HasTrueSubState, False, f"{condition}/{state}"
