"""Reads PLCopen TC6 XML into syntax trees whose positions point into the XML, with a `Diagram` of each drawing."""

from plc.frontend.iec.plcopen.project import read_document

__all__ = ["read_document"]
