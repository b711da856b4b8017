"""Timings. Each module has `measure()`, which yields figures; `python -m benchmarks` prints them."""
