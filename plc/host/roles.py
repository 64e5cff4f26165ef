"""The processes that the supervisor starts."""

from enum import StrEnum


class ProcessRole(StrEnum):
    """All but the scan are called servers here, since all of those see the controller through a `Link`."""

    SCAN = "scan"
    MODBUS = "modbus"
    OPCUA = "opcua"
    WEB = "web"
    FIELD = "field"
