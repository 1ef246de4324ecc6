"""Documents against their HTML twins: `python -m benchmarks.documents`."""
