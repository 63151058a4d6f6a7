"""The balance questions on the assumed board, each put to one of the lab's commands."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

import boardlab
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.storage.stored_run import Run, Tables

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
_COUNTS: dict[str, list[Any]] = {"players": PLAYERS}


@dataclass
class Questions:
    """The questions, which share the usual game's win rate and the two models of the players."""

    lab: Lab

    @cached_property
    def usual_rate(self) -> float:
        """The win rate of the standard four-player game."""
        return float(self.lab.ask("usual", boardlab.sweep, set={"players": USUAL}).results["win_rate"][0])

    @cached_property
    def skill(self) -> float:
        """The oracle's skill at which both models win the usual game equally often, and differ only in how."""
        oracle = {"players": USUAL, "assigner": "random", "guesser": "noisy-oracle"}
        solved = self.lab.ask("skill", boardlab.tune, set=oracle, target=self.usual_rate, solve="guesser.skill")
        return round(float(solved.results["estimate"][0]), 3)

    @property
    def models(self) -> dict[str, dict[str, Any]]:
        """The settings of each model of the players."""
        return {
            "similarity": {},
            "oracle": {"assigner": "random", "guesser": "noisy-oracle", "guesser.skill": self.skill},
        }

    def _ask(self, name: str, command: Callable[..., object], vary: dict[str, list[Any]], **arguments: Any) -> Run:
        """Ask at every player count and of both models."""
        axes = _COUNTS | {"case": list(self.models)} | vary
        return self.lab.ask(name, command, cases=self.models, vary=axes, **arguments)

    def rates(self) -> pd.DataFrame:
        """Return the win rates by player count and variant."""
        return self._ask("rates", boardlab.sweep, {"variant": VARIANTS}).results

    def player_counts(self) -> pd.DataFrame:
        """Return each player count against the usual one."""
        return self._ask("player counts", boardlab.compare, {}, baseline={"players": USUAL}).results

    def decoys(self) -> pd.DataFrame:
        """Return three players with one to three decoys against the usual game."""
        usual = {"players": USUAL, "decoys": "default"}
        return self._ask("decoys", boardlab.compare, {"players": [3], "decoys": [1, 2, 3]}, baseline=usual).results

    def variants(self) -> pd.DataFrame:
        """Return the easy and the hard game against the standard one."""
        others = {"variant": ["easy", "hard"]}
        return self._ask("variants", boardlab.compare, others, baseline={"variant": "standard"}).results

    def tiles(self) -> Tables:
        """Return what the tiles are worth: alone, in draws and in pairs."""
        return self._ask("tiles", boardlab.impact, {}).tables

    def levers(self) -> pd.DataFrame:
        """Return, for each lever and player count, the value that comes nearest to the usual game's win rate."""
        rows = []
        for lever, values in LEVERS.items():
            table = self._tune(f"lever {lever}", vary=_COUNTS | {lever: values}, each=True)
            for row in table.to_dict("records"):
                value = table.attrs["values"][lever].get(row[lever], row[lever])
                figures = {name: row[name] for name in ("games", "win_rate", "ci_low", "ci_high")}
                rows.append({"players": row["players"], "lever": lever, "value": value, **figures})
        return pd.DataFrame(rows)

    def one_value_for_all(self) -> pd.DataFrame:
        """Return the best single change that is the same for every player count."""
        cases = {f"{lever} = {value}": {lever: value} for lever, values in LEVERS.items() for value in values}
        return self._tune("one change", cases=cases, vary=_COUNTS)

    def _tune(self, name: str, **arguments: Any) -> pd.DataFrame:
        goal: dict[str, Any] = {"target": self.usual_rate, "across": "players", "finalists": 1}
        return self.lab.ask(name, boardlab.tune, **goal, **arguments).results
