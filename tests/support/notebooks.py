"""Executing notebooks: at a small size for the tests, and as a script to store their outputs."""

import re
import sys
import tempfile

import nbformat
from nbclient import NotebookClient


def executed(path, games=None):
    """In an empty folder. `games` replaces the notebook's own GAMES."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells if games else ():
        cell.source = re.sub(r"(?m)^GAMES = \S+", f"GAMES = {games}", cell.source)
    with tempfile.TemporaryDirectory() as folder:
        resources = {"metadata": {"path": folder}}
        return NotebookClient(notebook, timeout=600, record_timing=False, resources=resources).execute()


if __name__ == "__main__":
    for name in sys.argv[1:]:
        nbformat.write(executed(name), name)
