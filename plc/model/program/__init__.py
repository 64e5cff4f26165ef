"""A compiled program as plain data: what the compiler hands to the runtime and the servers."""

from plc.model.program.devices import Device
from plc.model.program.diagram import Box, Diagram, Pin, Rectangle, Wire
from plc.model.program.encodings import ByteOrder, Encoding
from plc.model.program.field_points import FieldPoint
from plc.model.program.interface import (
    Calendar,
    Interface,
    OpcUaSettings,
    Role,
    Selector,
    Signal,
    Tag,
    UnknownSignal,
)
from plc.model.program.modbus import Address, ModbusSettings, Table, Unmapped, register_count
from plc.model.program.program import Header, LibraryBlock, Program

__all__ = [
    "Address",
    "Box",
    "ByteOrder",
    "Calendar",
    "Device",
    "Diagram",
    "Encoding",
    "FieldPoint",
    "Header",
    "Interface",
    "LibraryBlock",
    "ModbusSettings",
    "OpcUaSettings",
    "Pin",
    "Program",
    "Rectangle",
    "Role",
    "Selector",
    "Signal",
    "Table",
    "Tag",
    "UnknownSignal",
    "Unmapped",
    "Wire",
    "register_count",
]
