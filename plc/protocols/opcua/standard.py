"""Namespace 0, from asyncua. Building it takes seconds and 50 MB, so a child process does it once, for the cache."""

from __future__ import annotations

import functools
import marshal
import subprocess
import sys
import zlib
from typing import Any, NamedTuple

import asyncua
from asyncua import ua
from asyncua.ua.ua_binary import variant_to_binary

from plc.model.diagnostics import PlcError
from plc.protocols.opcua.wire import Attribute, Id
from plc.support.cache import cached

_FORMAT = 2
# The nodes of features that the server lacks. They are left out, with all that lies under them.
_LEFT_OUT = (
    *("Aliases", "DefaultHAConfiguration", "DefaultHEConfiguration", "PublishSubscribe", "Quantities"),
    *("Resources", "ServerConfiguration", "ServerLog", "Server_EstimatedReturnTime"),
    *("Server_RequestServerStateChange", "Server_SetSubscriptionDurable"),
    *(f"Server_ServerCapabilities_{name}" for name in ("RoleSet", "ConformanceUnits")),
    *(
        f"Server_ServerCapabilities_OperationLimits_MaxNodesPer{service}"
        for service in ("HistoryUpdateData", "HistoryUpdateEvents", "NodeManagement")
    ),
    *(f"Server_ServerDiagnostics_{subject}DiagnosticsArray" for subject in ("SamplingInterval", "Subscription")),
    "Server_ServerDiagnostics_SessionsDiagnosticsSummary",
    "Server_ServerRedundancy_RedundantServerArray",
    *(
        f"OPCUANamespaceMetadata_Default{name}"
        for name in ("RolePermissions", "UserRolePermissions", "AccessRestrictions")
    ),
)
ONLY_FOR_MODELS = (Id.Dictionaries,)  # the server has these only if a model puts nodes there
SHELVING_METHODS = (
    *(Id.AlarmConditionType_ShelvingState_TimedShelve, Id.ShelvedStateMachineType_TimedShelve),
    *(Id.AlarmConditionType_ShelvingState_OneShotShelve, Id.ShelvedStateMachineType_OneShotShelve),
    *(Id.AlarmConditionType_ShelvingState_Unshelve, Id.ShelvedStateMachineType_Unshelve),
    *(Id.ShelvedStateMachineType_TimedShelve2, Id.ShelvedStateMachineType_OneShotShelve2),
    Id.ShelvedStateMachineType_Unshelve2,
)
CONDITION_METHODS = (
    *(Id.AcknowledgeableConditionType_Acknowledge, Id.ConditionType_AddComment),
    *(Id.ConditionType_Enable, Id.ConditionType_Disable, *SHELVING_METHODS),
)
_EXECUTABLE = (
    *(Id.Server_GetMonitoredItems, Id.Server_ResendData),
    *(Id.ConditionType_ConditionRefresh, Id.ConditionType_ConditionRefresh2, *CONDITION_METHODS),
)
_OWNING = (Id.HasComponent, Id.HasProperty, Id.Organizes)
_BUILD = f"""
import gc, os, sys
from plc.support.quick_imports import methods_deferred
gc.disable()
with methods_deferred():
    from {__name__} import build
    sys.stdout.buffer.write(build())
sys.stdout.flush()
os._exit(0)  # sooner than Python could free the nodes
"""


class StandardNode(NamedTuple):
    key: int
    kind: int
    name: str
    type_definition: int
    attributes: dict[int, bytes]  # encoded variants
    references: list[tuple[int, bool, int]]  # each a type, whether it is forward, and a target

    @property
    def display_name(self) -> ua.LocalizedText:
        return ua.LocalizedText(self.name)


class StandardNodes:
    def __init__(self) -> None:
        edition = zlib.crc32(repr((_FORMAT, _LEFT_OUT, _EXECUTABLE)).encode())
        name = f"opcua-nodes-{edition:08x}-{asyncua.__version__}-{marshal.version}"
        self._packed: dict[int, bytes] = marshal.loads(cached(name, _build_in_child))
        self.find = functools.lru_cache(maxsize=512)(self._unpack)
        self.subtypes = functools.lru_cache(maxsize=128)(self._subtypes)

    def _unpack(self, key: int) -> StandardNode | None:
        packed = self._packed.get(key)
        return StandardNode(key, *marshal.loads(packed)) if packed else None

    def _subtypes(self, key: int) -> frozenset[int]:
        """The type itself is among them."""
        node = self.find(key)
        references = node.references if node else []
        below = (target for kind, forward, target in references if forward and kind == Id.HasSubtype)
        return frozenset([key]).union(*map(self.subtypes, below))


@functools.cache
def standard_nodes() -> StandardNodes:
    """They never change, so all the servers of a process share them."""
    return StandardNodes()


def _build_in_child() -> bytes:
    child = subprocess.run([sys.executable, "-P", "-c", _BUILD], stdin=subprocess.DEVNULL, capture_output=True)
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {child.returncode}"
        raise PlcError(f"cannot build the standard nodes of OPC UA: {cause}")
    return child.stdout


def build() -> bytes:
    from asyncua.server.address_space import AddressSpace, NodeManagementService
    from asyncua.server.standard_address_space.standard_address_space import fill_address_space

    space: Any = AddressSpace()
    fill_address_space(NodeManagementService(space))  # type: ignore[no-untyped-call]
    nodes = {each.Identifier: space[each] for each in space.keys()}  # noqa: SIM118 (it is not a dict)
    references: dict[int, dict[tuple[int, bool, int], None]] = {key: {} for key in nodes}
    for key, node in nodes.items():
        for reference in node.references:
            kind, target = reference.ReferenceTypeId.Identifier, reference.NodeId.Identifier
            references[key][kind, reference.IsForward, target] = None
            if kind not in (Id.HasTypeDefinition, Id.HasModellingRule):
                references[target][kind, not reference.IsForward, key] = None  # asyncua leaves some out
    waiting = [getattr(Id, name) for name in _LEFT_OUT]
    while waiting:
        if nodes.pop(key := waiting.pop(), None):
            waiting += [target for kind, forward, target in references[key] if forward and kind in _OWNING]
    kept = {key: [each for each in references[key] if each[2] in nodes] for key in nodes}
    return marshal.dumps({key: _pack(key, node, kept[key]) for key, node in nodes.items()})


def _pack(key: int, node: Any, references: list[tuple[int, bool, int]]) -> bytes:
    values = {int(number): attribute.value.Value for number, attribute in node.attributes.items()}
    if Attribute.EventNotifier in values:
        values[Attribute.EventNotifier] = ua.Variant(0, ua.VariantType.Byte)
    for number in (Attribute.AccessLevel, Attribute.UserAccessLevel):
        if number in values:
            values[number] = ua.Variant(1, ua.VariantType.Byte)
    for number in (Attribute.Executable, Attribute.UserExecutable):
        if number in values:
            values[number] = ua.Variant(key in _EXECUTABLE)
    types = (target for kind, forward, target in references if forward and kind == Id.HasTypeDefinition)
    kind, name = int(values[Attribute.NodeClass].Value), values[Attribute.BrowseName].Value.Name
    attributes = {number: variant_to_binary(value) for number, value in values.items()}
    return marshal.dumps((kind, name, next(types, 0), attributes, references))
