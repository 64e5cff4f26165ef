"""Reasons about every run of a scan's IR, with z3. docs/prover.md tells how the files fit together."""

from plc.support.numpy_threads import keep_numpy_to_one_thread

keep_numpy_to_one_thread()  # a proof in pytest has not come through the `plc` command
