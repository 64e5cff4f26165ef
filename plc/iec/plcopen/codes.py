"""The codes of the problems that only PLCopen XML has."""

NOT_XML = "E601"
ENTITIES = "E602"
TOO_LARGE = "E603"
NOT_PLCOPEN = "E604"
BAD_ELEMENT = "E605"
BAD_WIRING = "E606"

UNCONNECTED = "W601"
NOT_RUN = "W602"
