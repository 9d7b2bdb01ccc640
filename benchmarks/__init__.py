"""Our code timed against a peer. `python -m benchmarks` runs every module here that defines `benchmark()`."""
