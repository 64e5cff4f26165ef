"""Reads NodeSet2 files (OPC UA Part 6, Annex F) into one model, and says which of its variables are tags."""
