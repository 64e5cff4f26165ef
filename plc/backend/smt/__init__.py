"""Reasons about every run of a scan's IR, with z3. docs/prover.md tells how the files fit together."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's threads would only spin over such small matrices
