"""`plc prove`: decides a claim about a program for every run of it. docs/prover.md tells how."""
