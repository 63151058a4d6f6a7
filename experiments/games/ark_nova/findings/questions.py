"""The questions about Ark Nova and Marine Worlds, each put to the lab."""

from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import boardlab
from boardlab.experiments.analysis.tables import columns
from boardlab.experiments.stats.intervals import RISK, Estimate, floored_reach

GAMES = 768
_RATE = ["games", "win_rate", "ci_low", "ci_high"]
#: Four-player games that differ from the printed one.
CASES: dict[str, dict[str, Any]] = {
    "base game": {"expansion": False},
    "no waves": {"waves": False},
    "no reef chains": {"reefs": False},
}
#: Two agents, whether they pick maps and action cards, and the share of the games.
_DUELS = (("planner", "random", True, 2 / 3), ("search", "planner", True, 2 / 3), ("search", "planner", False, 1))
MOST_DWELLERS = 4  # more are counted with these


@dataclass(frozen=True)
class Lab:
    runs: Path
    animals: Path | None
    games: int  # for each action card

    def study(self, share: float, **more: Any) -> dict[str, Any]:
        rules = {"animals": str(self.animals.resolve())} if self.animals else {}
        return {"game": "ark-nova", "games": max(round(share * self.games), 2), "rules": rules, **more}

    def sweep(self, name: str, share: float, **options: Any) -> pd.DataFrame:
        return boardlab.sweep(self.study(share), out=self.runs / name, records=True, **options)

    def records(self, name: str, share: float, **rules: Any) -> pd.DataFrame:
        """A row for each game and seat. `lead` is its score less its table's mean."""
        self.sweep(name, share, set=rules)
        records = boardlab.load_run(self.runs / name).records().sort_values(["game", "seat"], ignore_index=True)
        return records.assign(lead=records["score"] - records.groupby("game")["score"].transform("mean"))

    def impact(self, kind: str, share: float) -> pd.DataFrame:
        return boardlab.impact(self.study(share), of=kind, out=self.runs / kind)


def mean_of(by_game: "pd.Series[float]", together: int = 1) -> Estimate:
    """Student's interval, from one figure for each game."""
    count, value = len(by_game), float(by_game.mean())
    reach = floored_reach(float(by_game.var()) / count, 0, count - 1, RISK / together)
    return Estimate(value, value - reach, value + reach)


def _by_game(records: pd.DataFrame) -> pd.DataFrame:
    games = records.groupby("game")
    table = games[["turns", "breaks", "score", "top_score", "refills", "waves", "unfinished"]].mean()
    table["gap"] = table["top_score"] - games["score"].min()
    return table.assign(refills_a_round=table["refills"] / table["turns"])


def play(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """How the games go. The score's standard deviation is over all seats, and the others' over games."""
    rows = []
    for name, records in tables.items():
        games = _by_game(records)
        figures = {one: games[one].mean() for one in ("turns", "breaks", "score", "top_score")}
        spreads = {f"sd_{one}": (records if one == "score" else games)[one].std() for one in figures}
        counts = {"table": name, "games": len(games), "finished": 1 - games["unfinished"].mean()}
        uses = records[["animals", "sponsors", "projects", "aquariums", "reef_dwellers", "new_universities"]].mean()
        rows.append(counts | figures | columns("turns", mean_of(games["turns"]), "turns") | spreads | dict(uses))
    return pd.DataFrame(rows)


def duels(lab: Lab) -> pd.DataFrame:
    rows = []
    for number, (agent, rival, choice, share) in enumerate(_DUELS):
        rules = {"players": 2, "rotate": True, "seat1": agent, "seat2": rival}
        table = lab.sweep(f"duel {number}", share, set=rules | ({} if choice else {"map": "0", "action_draft": False}))
        scores = dict(zip(("mean_score", "rival_score"), table["mean_score"], strict=True))
        rows.append(table[_RATE][:1].assign(agent=agent, rival=rival, picks="yes" if choice else "no", **scores))
    return pd.concat(rows, ignore_index=True)


def seats(tables: dict[int, pd.DataFrame]) -> pd.DataFrame:
    """Each seat against its table's average. The intervals of a table's seats hold together."""
    rows = []
    for players, records in tables.items():
        fair = records.groupby("game")["won"].transform("mean")
        for seat, own in records.assign(excess=records["won"] - fair).groupby("seat"):
            row = {"players": players, "seat": seat, "games": len(own), "win_rate": own["won"].mean()}
            row |= columns("effect", mean_of(own["excess"], players))
            rows.append(row | columns("score_effect", mean_of(own["lead"], players), "score"))
    return pd.DataFrame(rows)


def changes(printed: pd.DataFrame, cases: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """What the printed game has more than each case, on the same luck."""
    rows = []
    for name, records in cases.items():
        without = _by_game(records)
        own = _by_game(printed).loc[without.index]
        for figure in ("turns", "breaks", "score", "top_score", "gap", "refills_a_round", "waves"):
            means = {"without": without[figure].mean(), "printed": own[figure].mean()}
            effect = columns("effect", mean_of(own[figure] - without[figure]))
            rows.append({"case": name, "figure": figure, "games": len(own), **means, **effect})
    return pd.DataFrame(rows)


def reefs(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The zoos by their reef dwellers at the end."""
    rows = []
    for name, records in tables.items():
        for dwellers, own in records.groupby(records["reef_dwellers"].clip(upper=MOST_DWELLERS)):
            means = {"reef_effects": own["reef_effects"].mean(), "win_rate": own["won"].mean()}
            lead = columns("lead", _ratio(own["lead"], own["lead"] * 0 + 1, own["game"]), "lead")
            rows.append({"case": name, "dwellers": dwellers, "zoos": len(own), "share": len(own) / len(records)})
            rows[-1] |= means | lead
    return pd.DataFrame(rows)


def lead_per_dweller(records: pd.DataFrame) -> Estimate:
    """The slope of a straight line, within tables."""
    more = records["reef_dwellers"] - records.groupby("game")["reef_dwellers"].transform("mean")
    return _ratio(more * records["lead"], more**2, records["game"])


def _ratio(above: "pd.Series[float]", below: "pd.Series[float]", game: "pd.Series[int]") -> Estimate:
    """Of two sums. The seats of one game are one observation."""
    above, below = above.groupby(game).sum(), below.groupby(game).sum()
    if len(below) < 2 or not below.sum():
        return Estimate(above.sum() / below.sum() if below.sum() else 0, -np.inf, np.inf)
    value = above.sum() / below.sum()
    reach = mean_of((above - value * below) / below.mean()).reach
    return Estimate(value, value - reach, value + reach)


def difference(one: Estimate, other: Estimate) -> Estimate:
    """As if they were independent. Shared luck makes that err wide."""
    value, reach = one.value - other.value, sqrt(one.reach**2 + other.reach**2)
    return Estimate(value, value - reach, value + reach)


def solo(lab: Lab) -> pd.DataFrame:
    table = lab.sweep("solo", 2 / 3, set={"players": 1}, vary={"solo_appeal": [0, 10, 20]})
    return table[["solo_appeal", *_RATE, "mean_score"]]
