"""The cross-reference: who reads and who writes a signal, and where a parameter, a macro or a POU is used."""

from plc.views.references.catalog import Catalog, Entry
from plc.views.references.names import Found, describe_definition, find_names
from plc.views.references.uses import CrossReference, cross_reference

__all__ = ["Catalog", "CrossReference", "Entry", "Found", "cross_reference", "describe_definition", "find_names"]
