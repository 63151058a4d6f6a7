"""The balance questions on the assumed board, each put to one of the lab's commands."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

import boardlab
from boardlab.experiments.commands.impact import impact_tables
from boardlab.experiments.commands.run_options import open_session
from boardlab.experiments.storage.stored_run import Tables

PLAYERS = [3, 4, 5, 6]
USUAL = 4  # the player count that the others are measured against
VARIANTS = ["easy", "standard", "hard"]
#: Small changes of one rule, which may differ by player count.
LEVERS: dict[str, list[Any]] = {
    "decoys": [0, 1, 2, 3, 4],
    "starting_objects": ["none", "simon", "cube", "d20", "gnome", "duck"],
    "paths": [[3, 4, 4], [3, 3, 3], [3, 3, 4], [4, 4, 4], [3, 4, 5], [4, 4, 5], [4, 5, 5], [5, 5, 5]],
    "cards_to_win": [3, 4, 5],
}
_BASE = {"game": "greenville", "sweep": {"players": PLAYERS}}


@dataclass
class Questions:
    games: int  # for each cell

    @cached_property
    def usual_rate(self) -> float:
        return float(boardlab.sweep(_BASE, set={"players": USUAL}, games=self.games)["win_rate"][0])

    @cached_property
    def skill(self) -> float:
        """The oracle's, so that both models win the usual game equally often and differ only in how."""
        oracle = {"players": USUAL, "assigner": "random", "guesser": "noisy-oracle"}
        solved = boardlab.tune(_BASE, set=oracle, target=self.usual_rate, solve="guesser.skill", games=self.games)
        return round(float(solved["estimate"][0]), 3)

    @property
    def models(self) -> dict[str, dict[str, Any]]:
        return {
            "similarity": {},
            "oracle": {"assigner": "random", "guesser": "noisy-oracle", "guesser.skill": self.skill},
        }

    @property
    def _study(self) -> dict[str, Any]:
        return _BASE | {"games": self.games, "case": [{"name": name, **own} for name, own in self.models.items()]}

    def rates(self) -> pd.DataFrame:
        return boardlab.sweep(self._study, vary={"variant": VARIANTS})

    def player_counts(self) -> pd.DataFrame:
        return boardlab.compare(self._study, baseline={"players": USUAL})

    def decoys(self) -> pd.DataFrame:
        usual = {"players": USUAL, "decoys": "default"}
        return boardlab.compare(self._study, set={"players": 3}, vary={"decoys": [1, 2, 3]}, baseline=usual)

    def variants(self) -> pd.DataFrame:
        return boardlab.compare(self._study, vary={"variant": ["easy", "hard"]}, baseline={"variant": "standard"})

    def tiles(self) -> Tables:
        with open_session({}) as session:
            return impact_tables(boardlab.Study(self._study), None, session)

    def levers(self) -> pd.DataFrame:
        """For each lever and player count, the value that comes nearest to the usual game's win rate."""
        goal: dict[str, Any] = {"target": self.usual_rate, "across": "players", "finalists": 1, "games": self.games}
        found = {
            lever: boardlab.tune(_BASE, vary={lever: values}, each=True, **goal) for lever, values in LEVERS.items()
        }
        rows = [
            {
                "players": row["players"],
                "lever": lever,
                "value": table.attrs["values"][lever].get(row[lever], row[lever]),
            }
            | {name: row[name] for name in ("games", "win_rate", "ci_low", "ci_high")}
            for lever, table in found.items()
            for row in table.to_dict("records")
        ]
        return pd.DataFrame(rows)

    def one_value_for_all(self) -> pd.DataFrame:
        """The best single change that is the same for every player count."""
        cases = [{"name": f"{lever} = {value}", lever: value} for lever, values in LEVERS.items() for value in values]
        study = _BASE | {"case": cases}
        return boardlab.tune(study, target=self.usual_rate, across="players", finalists=1, games=self.games)
