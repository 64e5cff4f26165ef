"""Structured Text and PLCopen XML, compiled to the same IR as YAML projects."""
