"""The values under the standard Server object: status, namespaces and capabilities."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any

from asyncua import ua

from plc import __version__
from plc.host.link import Link
from plc.protocols.opcua import limits
from plc.protocols.opcua.model import namespace_uri
from plc.protocols.opcua.values import Computed, Constant, Source, Type
from plc.protocols.opcua.wire import Id, variant

PRODUCT = "kvint-plc"
PRODUCT_URI = "urn:kvint-plc"
_PROFILES = ["http://opcfoundation.org/UA-Profile/Server/MicroEmbeddedDevice"]
_LIMITED_SERVICES = ("Read", "Write", "MethodCall", "Browse", "HistoryReadData", "RegisterNodes")
_COUNTS = {
    **{f"OperationLimits_MaxNodesPer{service}": limits.OPERATIONS for service in _LIMITED_SERVICES},
    "OperationLimits_MaxNodesPerTranslateBrowsePathsToNodeIds": limits.OPERATIONS,
    "OperationLimits_MaxMonitoredItemsPerCall": limits.OPERATIONS,
    "MaxSessions": limits.SESSIONS,
    "MaxSubscriptions": limits.SUBSCRIPTIONS,
    "MaxSubscriptionsPerSession": limits.SUBSCRIPTIONS_A_SESSION,
    "MaxMonitoredItems": limits.MONITORED_ITEMS,
    "MaxMonitoredItemsPerSubscription": limits.MONITORED_ITEMS,
    "MaxMonitoredItemsQueueSize": limits.QUEUE_SIZE,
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
        "Server_ServerDiagnostics_EnabledFlag": variant(False),
        "Server_ServerRedundancy_RedundancySupport": variant(0, Type.Int32),
        "HistoryServerCapabilities_AccessHistoryDataCapability": variant(link.options.opcua_history > 0),
        "HistoryServerCapabilities_AccessHistoryEventsCapability": variant(False),
        "HistoryServerCapabilities_MaxReturnDataValues": variant(link.options.opcua_history, Type.UInt32),
    }

    def now() -> Any:
        return datetime.now(UTC).replace(microsecond=0)  # so that a subscriber to the clock hears once a second

    def namespaces() -> list[str]:
        return ["http://opcfoundation.org/UA/", application_uri, namespace_uri(link.interface)]

    return {
        **{getattr(Id, name): Constant(value) for name, value in constants.items()},
        Id.Server_NamespaceArray: Computed(lambda _: variant(namespaces())),
        Id.Server_ServerStatus_CurrentTime: Computed(lambda _: variant(now())),
        Id.Server_ServerStatus: Computed(
            lambda _: variant(ua.ServerStatusDataType(started, now(), ua.ServerState.Running, build))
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
    }
