"""kvint-plc: a deterministic soft PLC."""

__version__ = "0.1.0"
