"""The disputes about Meadow, each put to the lab. `games` are for each cell."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

import boardlab
from boardlab.experiments.analysis.tables import columns
from boardlab.experiments.commands.run_options import open_session
from boardlab.experiments.commands.sweep import sweep_plan
from boardlab.experiments.stats.paired import Terms, contrast, difference, mean_of, minus, score_figures
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.stored_run import stored_tallies
from boardlab.experiments.study.open_plan import open_plan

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
_SEARCH_SHARE = 20  # it is that much slower, and more


def _study(cases: dict[str, dict[str, Any]], games: int, **sweep: Any) -> dict[str, Any]:
    return {"game": "meadow", "games": games, "sweep": sweep, "case": [{"name": k, **own} for k, own in cases.items()]}


def _cells(study: dict[str, Any]) -> Iterator[tuple[pd.DataFrame, list[Tally]]]:
    """Each cell's rows and tallies, by seat."""
    with open_session({}) as session:
        tables = sweep_plan(open_plan(study), session)
    table, tallies = tables["results"], stored_tallies(tables["tallies"])
    for _, part in table.groupby(["players", "case"], sort=False):
        yield part, [tallies[row] for row in part.index]


def duels(games: int) -> pd.DataFrame:
    pairs = [("greedy", "random", games), ("planner", "greedy", games), ("search", "planner", games // _SEARCH_SHARE)]
    rows = []
    for agent, rival, count in pairs:
        table = boardlab.sweep("meadow-duel", set={"seat1": agent, "seat2": rival}, games=max(count, 2))
        rows.append(table[["seat1", "seat2", *RATE]][:1].assign(rival_score=table["mean_score"][1]))
    return pd.concat(rows, ignore_index=True)


def seats(games: int) -> pd.DataFrame:
    """`effect` is a seat's win share less a fair one. The intervals of a table's seats hold together."""
    rows, printed = [], dict[tuple[int, int], Tally]()
    for part, tallies in _cells(_study(_SEATINGS, games, players=[2, 3, 4])):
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


def last_bonus(games: int) -> pd.DataFrame:
    """Two players. Only one can place a third token, so the seats' shares add up."""
    rows = []
    for part, _ in _cells(_study({name: {"bonuses": own} for name, own in BONUSES.items()}, games, players=[2])):
        placed = part["last_bonus_placed"]
        rows.append(
            {
                "bonuses": part["case"].iloc[0],
                "games": games,
                "placed": placed.sum(),
                "holder_wins": (placed * part["last_bonus_wins"]).sum() / placed.sum(),
                "decided": part["last_bonus_decided"].sum(),
                "start_player_wins": part["win_rate"].iloc[0],
            }
        )
    return pd.DataFrame(rows)


def refreshing(games: int) -> pd.DataFrame:
    """Averaged over the seats, against the printed game on the same luck."""
    cases: dict[str, dict[str, Any]] = {
        "printed": {},
        "oldest row": {"refresh": REFRESH},
        "random row": {"refresh": REFRESH, "refresh_row": "random"},
    }
    rows, printed = [], dict[int, Terms]()
    for part, tallies in _cells(_study(cases, games, players=[1, 2, 3])):
        players, own = part["players"].iloc[0], mean_of(tallies)
        baseline = printed.setdefault(players, own)
        kept = {"players": players, "case": part["case"].iloc[0], "games": games}
        means = {name: part[name].mean() for name in ("stale_rate", "mean_bonus", "mean_rover")}
        solo = {"solo_win_rate": part["win_rate"].iloc[0]} if players == 1 else {}
        rows.append(kept | means | solo | score_figures(own, baseline))
    return pd.DataFrame(rows)


def actions(games: int) -> pd.DataFrame:
    return boardlab.impact("meadow", of="actions", vary={"players": [2, 3, 4]}, games=games)
