"""The disputes about Meadow, each put to the lab."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

import boardlab
from boardlab.experiments.analysis.tables import columns
from boardlab.experiments.games.findings.lab import Lab, cells_of
from boardlab.experiments.games.findings.page import rows_of
from boardlab.experiments.stats.intervals import Estimate, wilson
from boardlab.experiments.stats.paired import Terms, contrast, difference, mean_of, minus, score_figures
from boardlab.experiments.stats.samples import sample_mean
from boardlab.experiments.stats.tally import Tally

RATE = ["games", "win_rate", "ci_low", "ci_high", "mean_score"]
USES = [f"action_{number}_rate" for number in range(1, 5)]
BONUSES = {"2, 3, 4 (printed)": [2, 3, 4], "2, 3, 3": [2, 3, 3], "4, 3, 2": [4, 3, 2], "3, 3, 3": [3, 3, 3]}
REFRESH = [1, 2, 4, 5]
_SEATINGS = {
    "printed": {},
    "forward draft": {"draft": "forward"},
    "blind deal": {"draft": "blind"},
    "greedy agents": {"all": "greedy"},
}
#: Two agents, and their share of the games.
_DUELS = (("greedy", "random", 1 / 2), ("planner", "greedy", 1 / 2), ("search", "planner", 1 / 40))
_Cells = Iterator[tuple[pd.DataFrame, list[Tally]]]  # each cell's rows and tallies, by seat


def _cells(lab: Lab, name: str, share: float, cases: dict[str, dict[str, Any]], players: list[int]) -> _Cells:
    return cells_of(lab.ask(name, boardlab.sweep, share, cases, vary={"players": players}), ["players", "case"])


def duels(lab: Lab) -> pd.DataFrame:
    """Return how each agent fares against the next weaker one, with the seats rotated."""
    rows = []
    for agent, rival, share in _DUELS:
        seated = {"players": 2, "rotate": True, "seat1": agent, "seat2": rival}
        table = lab.ask(f"{agent} against {rival}", boardlab.sweep, share, set=seated).results
        figures = table[RATE][:1].assign(seat1=agent, seat2=rival, rival_score=table["mean_score"][1])
        rows.append(figures[["seat1", "seat2", *RATE, "rival_score"]])
    return pd.concat(rows, ignore_index=True)


def seats(lab: Lab) -> pd.DataFrame:
    """Return each seat's win share less a fair one, as `effect`. The intervals of a table's seats hold together."""
    rows, printed = [], dict[tuple[int, int], Tally]()
    for part, tallies in _cells(lab, "seats", 1, _SEATINGS, [2, 3, 4]):
        for row, tally in zip(part.to_dict("records"), tallies, strict=True):
            change = difference(tally, printed.setdefault((row["players"], row["seat"]), tally))
            own, average = [(1.0, tally)], mean_of(tallies)
            figures = columns("effect", contrast(minus(own, average), len(tallies)))
            kept = {name: row[name] for name in ("players", "case", "seat", "games", "win_rate", *USES, "stale_rate")}
            rows.append(
                kept
                | figures
                | columns("against_printed", change, "against")
                | score_figures(own, average, len(tallies))
            )
    table = pd.DataFrame(rows).drop(columns="baseline_score")
    table.attrs = part.attrs
    return table


def last_bonus(lab: Lab) -> pd.DataFrame:
    """Return what the third bonus token does between two players, from the same deals with it and without it."""

    def seats_with(tokens: list[int]) -> pd.DataFrame:
        rules = {"players": 2, "bonuses": tokens}
        run = lab.ask(f"bonuses {' '.join(map(str, tokens))}", boardlab.sweep, 1 / 2, set=rules, records=True)
        return run.records().sort_values(["game", "seat"], ignore_index=True)

    rows = []
    for name, tokens in BONUSES.items():
        played, without = seats_with(tokens), seats_with(tokens[:-1])
        holds, starts = played["last_bonus"] > 0, played["seat"] == 1  # only one seat can place a third
        games, change = int(starts.sum()), (played["won"] - without["won"])[holds]
        rows.append(
            {
                "bonuses": name,
                "games": games,
                "placed": holds.sum() / games,
                "holder_wins": played["won"][holds].mean(),
                "holder_wins_without": without["won"][holds].mean(),
                **columns("effect", sample_mean(change if len(change) else [0])),
                "start_player_wins": played["won"][starts].mean(),
            }
        )
    return pd.DataFrame(rows).fillna(0)


def bonus_reach(table: pd.DataFrame) -> float:
    """Return the widest half-width of the rates in `last_bonus`. The holder's rest only on games with a holder."""
    rates = [(row[name], row["games"]) for row in rows_of(table) for name in ("placed", "start_player_wins")]
    held = ("holder_wins", "holder_wins_without")
    rates += [(row[name], round(row["placed"] * row["games"])) for row in rows_of(table) for name in held]
    return max(Estimate(rate, *wilson(round(rate * games), games)).reach for rate, games in rates if games)


def refreshing(lab: Lab) -> pd.DataFrame:
    """Return what refreshing the market does, averaged over the seats, against the printed game on the same luck."""
    cases: dict[str, dict[str, Any]] = {
        "printed": {},
        "oldest row": {"refresh": REFRESH},
        "random row": {"refresh": REFRESH, "refresh_row": "random"},
    }
    rows, printed = [], dict[int, Terms]()
    for part, tallies in _cells(lab, "market", 1 / 2, cases, [1, 2, 3]):
        players, own = part["players"].iloc[0], mean_of(tallies)
        baseline = printed.setdefault(players, own)
        kept = {"players": players, "case": part["case"].iloc[0], "games": part["games"].iloc[0]}
        means = {name: part[name].mean() for name in ("stale_rate", "mean_bonus", "mean_rover")}
        solo = {"solo_win_rate": part["win_rate"].iloc[0]} if players == 1 else {}
        rows.append(kept | means | solo | score_figures(own, baseline))
    return pd.DataFrame(rows)


def actions(lab: Lab) -> pd.DataFrame:
    """Return what a seat loses when a special action does nothing for it."""
    return lab.ask("actions", boardlab.impact, 1 / 2, of="actions", vary={"players": [2, 3, 4]}).results
