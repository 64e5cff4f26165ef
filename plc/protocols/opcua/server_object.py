"""The values under the standard Server object: status, namespaces and capabilities."""

from __future__ import annotations

import time
from datetime import UTC, datetime
from typing import Any

from asyncua import ua

from plc import __version__
from plc.host.link import Link
from plc.model.program.bindings import STANDARD_URI
from plc.protocols.opcua import limits
from plc.protocols.opcua.model import namespace_uris, unnamed_uri
from plc.protocols.opcua.values import Computed, Constant, Source, Type
from plc.protocols.opcua.wire import Id, variant

PRODUCT = "kvint-plc"
PRODUCT_URI = "urn:kvint-plc"
_YEAR_2000 = 946_684_800  # in Unix time; a VersionTime counts seconds from there
_CLOCK_MS = 1000.0
_FACETS = (
    *("MicroEmbeddedDevice", "Methods", "StandardEventSubscription", "AddressSpaceNotifier"),
    *("ACBaseCondition", "ACRefresh2", "ACAddressSpaceInstance", "ACAlarm", "ACAckAlarm", "ACExclusiveAlarming"),
)
_PROFILES = [f"http://opcfoundation.org/UA-Profile/Server/{facet}" for facet in _FACETS]
_LIMITED_SERVICES = ("Read", "Write", "MethodCall", "Browse", "HistoryReadData", "RegisterNodes")
_COUNTS = {
    **{f"OperationLimits_MaxNodesPer{service}": limits.OPERATIONS for service in _LIMITED_SERVICES},
    "OperationLimits_MaxNodesPerTranslateBrowsePathsToNodeIds": limits.OPERATIONS,
    "OperationLimits_MaxMonitoredItemsPerCall": limits.OPERATIONS,
    "OperationLimits_MaxNodesPerHistoryReadEvents": limits.EVENT_HISTORIES,
    "MaxSessions": limits.SESSIONS,
    "MaxSubscriptions": limits.SUBSCRIPTIONS,
    "MaxSubscriptionsPerSession": limits.SUBSCRIPTIONS_A_SESSION,
    "MaxMonitoredItems": limits.MONITORED_ITEMS,
    "MaxMonitoredItemsPerSubscription": limits.MONITORED_ITEMS,
    "MaxMonitoredItemsQueueSize": limits.QUEUE_SIZE,
    "MaxSelectClauseParameters": limits.SELECT_CLAUSES,
    "MaxWhereClauseParameters": limits.WHERE_OPERANDS,
}


def server_values(link: Link, application_uri: str) -> dict[int, Source]:
    started: Any = datetime.now(UTC)
    texts: dict[str, Any] = {"ProductUri": PRODUCT_URI, "ManufacturerName": PRODUCT, "ProductName": PRODUCT}
    texts |= {"SoftwareVersion": __version__, "BuildNumber": __version__, "BuildDate": started}
    build = ua.BuildInfo(**texts)
    constants = {
        "Server_ServerArray": variant([application_uri]),
        "Server_ServiceLevel": variant(255, Type.Byte),
        "Server_Auditing": variant(False),
        "Server_ServerStatus_State": variant(ua.ServerState.Running),
        "Server_ServerStatus_StartTime": variant(started),
        "Server_ServerStatus_SecondsTillShutdown": variant(0, Type.UInt32),
        "Server_ServerStatus_ShutdownReason": variant(ua.LocalizedText()),
        "Server_ServerStatus_BuildInfo": variant(build),
        **{f"Server_ServerStatus_BuildInfo_{name}": variant(text) for name, text in texts.items()},
        **{f"Server_ServerCapabilities_{name}": value for name, value in _capabilities().items()},
        "Server_ServerDiagnostics_EnabledFlag": variant(True),
        "Server_ServerRedundancy_RedundancySupport": variant(0, Type.Int32),
        **{f"HistoryServerCapabilities_{name}": value for name, value in _history(link.options.opcua_history).items()},
        "OPCUANamespaceMetadata_StaticStringNodeIdPattern": variant(""),
        "OPCUANamespaceMetadata_IsNamespaceSubset": variant(True),
    }

    versioned: list[str] = []
    version = 0

    def now() -> Any:
        return datetime.now(UTC).replace(microsecond=0)  # so that a subscriber to the clock hears once a second

    def namespaces() -> list[str]:
        uris = {0: STANDARD_URI, 1: application_uri} | namespace_uris(link.interface)
        return [uris.get(index) or unnamed_uri(index) for index in range(max(uris) + 1)]

    def uris_version() -> int:
        """It changes whenever the namespaces do, which an online change of the project's name brings about."""
        nonlocal versioned, version
        if versioned != (present := namespaces()):
            versioned, version = present, max(version + 1, int(time.time()) - _YEAR_2000)
        return version

    return {
        **{getattr(Id, name): Constant(value) for name, value in constants.items()},
        Id.Server_NamespaceArray: Computed(lambda _: variant(namespaces())),
        Id.Server_UrisVersion: Computed(lambda _: variant(uris_version(), Type.UInt32)),
        Id.Server_LocalTime: Computed(lambda _: variant(_time_zone())),
        Id.Server_ServerStatus_CurrentTime: Computed(lambda _: variant(now()), _CLOCK_MS),
        Id.Server_ServerStatus: Computed(
            lambda _: variant(ua.ServerStatusDataType(started, now(), ua.ServerState.Running, build)), _CLOCK_MS
        ),
    }


def _capabilities() -> dict[str, bytes]:
    unlimited_points = ("MaxBrowseContinuationPoints", "MaxHistoryContinuationPoints", "MaxQueryContinuationPoints")
    return {
        **{name: variant(count, Type.UInt32) for name, count in _COUNTS.items()},
        **dict.fromkeys(("MaxArrayLength", "MaxStringLength", "MaxByteStringLength"), variant(0, Type.UInt32)),
        **dict.fromkeys(unlimited_points, variant(0, Type.UInt16)),
        "ServerProfileArray": variant(_PROFILES),
        "LocaleIdArray": variant(["en"]),
        "MinSupportedSampleRate": variant(0.0),
        "SoftwareCertificates": variant([], Type.ExtensionObject),
    }


def _history(depth: int) -> dict[str, bytes]:
    edits = [f"{edit}{what}" for edit in ("Insert", "Replace", "Update") for what in ("Data", "Event")]
    lacking = (*edits, "DeleteRaw", "DeleteAtTime", "DeleteEvent", "InsertAnnotation")
    return {
        **{f"{name}Capability": variant(False) for name in lacking},
        "AccessHistoryDataCapability": variant(depth > 0),
        "AccessHistoryEventsCapability": variant(True),
        "MaxReturnDataValues": variant(depth, Type.UInt32),
        "MaxReturnEventValues": variant(0, Type.UInt32),
        "ServerTimestampSupported": variant(True),
    }


def _time_zone() -> ua.TimeZoneDataType:
    local = time.localtime()
    fields: Any = (local.tm_gmtoff // 60, local.tm_isdst > 0)
    return ua.TimeZoneDataType(*fields)
