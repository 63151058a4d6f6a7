"""Putting a findings page's questions to the lab, each in a run folder of its own, so that the page resumes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

import boardlab
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.stored_run import Run, stored_tallies
from boardlab.sim.errors import BadInput


@dataclass(frozen=True)
class Lab:
    """Asks questions about one game."""

    game: str
    games: int  # for each cell of the page's main table
    runs: Path
    rules: Mapping[str, Any] = field(default_factory=dict)  # for every question

    def ask(
        self,
        name: str,
        command: Callable[..., object],
        share: float = 1,
        cases: Mapping[str, Mapping[str, Any]] | None = None,
        **arguments: Any,
    ) -> Run:
        """Run a command with that share of the games, or go on with it, and return its run folder."""
        study = {
            "game": self.game,
            "games": max(round(share * self.games), 2),
            "rules": dict(self.rules),
            "sweep": arguments.pop("vary", {}),
            "case": [{"name": case, **own} for case, own in (cases or {}).items()],
        }
        try:
            command(study, out=self.runs / name, **arguments)
        except BadInput as error:
            if not error.place.startswith("--out"):
                raise
            command(study, out=self.runs / name, overwrite=True, **arguments)  # the folder has another build's games
        return boardlab.load_run(self.runs / name)


def cells_of(run: Run, keys: Sequence[str]) -> Iterator[tuple[pd.DataFrame, list[Tally]]]:
    """Yield a sweep's rows with their tallies, grouped by these keys."""
    tallies = stored_tallies(run.tables["tallies"])
    for _, part in run.results.groupby(list(keys), sort=False):
        yield part, [tallies[row] for row in part.index]
