"""Side-by-side benchmarks. Run `python -m benchmarks --help` from the checkout."""
