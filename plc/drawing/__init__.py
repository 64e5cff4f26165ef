"""Lays out a program's diagrams and draws them as SVG, for the engineering view and for `plc diagram` alike."""

from plc.drawing.document import svg_document
from plc.drawing.instances import Instance, find_instance, instance_at, search
from plc.drawing.markup import Picture, draw
from plc.drawing.sheet import title

__all__ = ["Instance", "Picture", "draw", "find_instance", "instance_at", "search", "svg_document", "title"]
