"""The edits of the editor, each as the change that a person would make to the YAML text."""

from plc.editing.edits.dispatch import apply, next_address
from plc.editing.edits.edited import Edited, Item
from plc.editing.edits.kinds import Edit, read_edit

__all__ = ["Edit", "Edited", "Item", "apply", "next_address", "read_edit"]
