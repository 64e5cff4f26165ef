"""Reasons about every run of a scan's IR, with z3. docs/prover.md tells how the files fit together."""
