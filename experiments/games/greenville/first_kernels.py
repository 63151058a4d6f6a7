"""Prints the kernels that Greenville's default game needs, so that the workers of a first start can share them out."""

import csv
import sys

import boardlab
from boardlab.sim.kernels.sharing import rows_of

if __name__ == "__main__":
    boardlab.sweep({"game": "greenville"}, games=20_000, block_size=20_000, jobs=1, progress=False)
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows_of(("boardlab.sim", "boardlab.agents")))
