"""The reference findings. `python -m boardlab.experiments.games.greenville.findings DIR` writes them."""
