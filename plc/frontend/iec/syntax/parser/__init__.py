"""Structured Text to a syntax tree, by recursive descent with a limit on nesting."""
