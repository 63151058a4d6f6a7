"""The reference findings on Meadow: `python -m boardlab.experiments.games.meadow.findings FOLDER`."""
