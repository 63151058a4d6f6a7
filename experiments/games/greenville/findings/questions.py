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
#: A weak and a strong team of each model: the noise of all seats, or the oracle's skill.
LEVELS = {"weak": (1.2, 0.25), "strong": (0.55, 0.55)}
NEW_TILES = {
    "torch": {"effect": "decoy"},
    "charm": {"effect": "shield"},
    "rope": {"effect": "step-back"},
    "twins": {"effect": "duck", "uses": 2},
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

    @property
    def teams(self) -> dict[tuple[str, str], dict[str, Any]]:
        """The settings of each model at each level of skill."""
        teams = {(model, "usual"): own for model, own in self.models.items()}
        for level, (noise, skill) in LEVELS.items():
            teams["similarity", level] = {"assigner.noise": noise, "guesser.noise": noise}
            teams["oracle", level] = self.models["oracle"] | {"guesser.skill": skill}
        return teams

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

    def skills(self) -> pd.DataFrame:
        """Return the standard game's win rates for each team, against that team's with four players."""
        cases = {f"{model}, {level}": own for (model, level), own in sorted(self.teams.items(), key=_by_strength)}
        usual = {"players": USUAL}
        return self.lab.ask("skills", boardlab.compare, 1, cases, vary=_COUNTS, baseline=usual).results

    def new_tiles(self) -> pd.DataFrame:
        """Return what each new tile adds: alone on the board, and as a sixth tile in the printed draw."""
        tables = []
        for place, others in (("alone", []), ("in the draw", ["all"])):
            draws = {"objects": [[*others, name] for name in NEW_TILES]}
            changes = {"set": {"homemade": NEW_TILES}, "baseline": {"objects": others}}
            table = self._ask(f"new tiles {place}", boardlab.compare, draws, **changes).results
            names = table["objects"].map(lambda label, values=table.attrs["values"]: values["objects"][label][-1])
            tables.append(table.assign(objects=names, place=place).rename(columns={"objects": "component"}))
        return pd.concat(tables, ignore_index=True)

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


def _by_strength(team: tuple[tuple[str, str], object]) -> tuple[bool, int]:
    (model, level), _ = team
    return model == "oracle", ["weak", "usual", "strong"].index(level)
