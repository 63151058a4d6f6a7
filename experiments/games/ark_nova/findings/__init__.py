"""The reference findings on Ark Nova: `python -m boardlab.experiments.games.ark_nova.findings FOLDER`."""
