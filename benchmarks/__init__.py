"""Measurements. Each module is run with `python -m benchmarks.NAME`; docs/measurements.md has the results."""
