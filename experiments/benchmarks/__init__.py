"""Speed, measured beside fixed baselines: `python -m boardlab.experiments.benchmarks`."""
