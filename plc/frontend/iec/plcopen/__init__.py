"""PLCopen TC6 XML to Structured Text whose positions point back into the XML, with a `Diagram` of each drawing."""

from plc.frontend.iec.plcopen.project import read_document

__all__ = ["read_document"]
