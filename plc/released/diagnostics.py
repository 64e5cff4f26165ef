"""`plc.diagnostics` of release 0.1.0."""

from plc.model.diagnostics import PlcError, Position, Problem, ProjectError, did_you_mean, printable

__all__ = ["PlcError", "Position", "Problem", "ProjectError", "did_you_mean", "printable"]
