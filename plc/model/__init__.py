"""Plain data that every other package shares: types, values, source spans, diagnostics and a compiled program."""
