"""Jumps over the scans in which a program only waits, and proves that they would have left the same memory.

1. `unrolling` turns a scan into formulas, which give each cell of memory from the cells of the scan before.
2. `groups` drops the cells that no later scan reads, and sorts the others into groups that do not affect each other.
   `totals` takes out the sums of reals, which are made after the jump.
3. `periods` runs one group, and jumps wherever it repeats itself. `proof` shows how long that goes on, and
   `shortcuts` remembers the proofs that come back.
4. `skipper` decides when an attempt is worth its cost, and ends each jump with a real scan.
"""
