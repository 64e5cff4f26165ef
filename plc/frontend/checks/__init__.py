"""Checks: their key in a project, and their expressions, which the compiler of Structured Text turns into IR."""

from plc.frontend.checks.conditions import BadCondition, compile_condition

__all__ = ["BadCondition", "compile_condition"]
