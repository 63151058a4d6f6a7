"""The findings as a Markdown page, with its tables and charts. Every figure and verdict in it is computed."""

from collections.abc import Callable
from operator import itemgetter
from pathlib import Path

import pandas as pd

from boardlab.experiments import charts
from boardlab.experiments.charts.canvas import save
from boardlab.experiments.games.findings import template, write_tables
from boardlab.experiments.games.meadow.findings import questions
from boardlab.experiments.layout import Column
from boardlab.experiments.present.numbers import percent, points, rate_span
from boardlab.experiments.present.parts import Record, Sheet, sheet_markdown


def write_findings(folder: Path, games: int = 40_000) -> None:
    """`games` are for each cell of the seats' tables. The others play half of that."""
    seats, half = questions.seats(games), games // 2
    duels, bonus = questions.duels(half), questions.last_bonus(half)
    market, actions = questions.refreshing(half), questions.actions(half)
    write_tables(folder, {"agents": duels, "seats": seats, "last_bonus": bonus, "market": market, "actions": actions})
    save(charts.forest(_as_chart(seats), width=10), folder / "seats.png", dpi=110)

    printed = seats[seats["case"] == "printed"]
    uses = printed.groupby("players")[questions.USES].mean()
    actions = actions.sort_values(["component", "players"]).assign(action=lambda rows: rows["component"].str[3:])
    actions["used"] = [uses[f"action_{row['action'].split()[1]}_rate"][row["players"]] for row in _rows(actions)]
    page = template(__package__).render(
        games=games,
        assumptions=seats.attrs["assumptions"],
        scores=printed.groupby("players")["mean_score"].mean(),
        stale=printed.groupby("players")["stale_rate"].mean(),
        starters={case: _rows(own) for case, own in seats[seats["seat"] == 1].groupby("case")},
        spread=printed.groupby("players")["win_rate"].agg(lambda rates: rates.max() - rates.min()),
        bonus=_rows(bonus),
        solo=_rows(market)[0],
        refreshed=_rows(market[market["case"] == "oldest row"]),
        worth=-actions.groupby("action")["effect"].mean().sort_values(),
        **_tables(duels, seats, bonus, market, actions),
    )
    (folder / "README.md").write_text(page, "utf-8")


def _tables(
    duels: pd.DataFrame, seats: pd.DataFrame, bonus: pd.DataFrame, market: pd.DataFrame, actions: pd.DataFrame
) -> dict[str, str]:
    lines = seats.assign(text=[_rate(row["win_rate"]) + _mark(row) for row in _rows(seats)])
    by_seat = lines.pivot_table("text", ["players", "case"], "seat", "first", "", sort=False).reset_index()
    return {
        "agents_table": _table(
            duels,
            {"Agent": "seat1", "Against": "seat2"},
            {
                "Games": lambda row: f"{row['games']:,}",
                "Wins": lambda row: _rate(row["win_rate"]),
                "95% interval": lambda row: rate_span(row["ci_low"], row["ci_high"], 1),
                "Scores": lambda row: f"{row['mean_score']:.1f} to {row['rival_score']:.1f}",
            },
        ),
        "seats_table": _table(
            by_seat, {"Players": "players", "Game": "case"}, {f"Seat {at}": itemgetter(at) for at in range(1, 5)}
        ),
        "bonus_table": _table(
            bonus,
            {"Bonus tokens": "bonuses"},
            {
                "A third is placed": lambda row: _rate(row["placed"]),
                "Its holder wins": lambda row: _rate(row["holder_wins"]),
                "It decides the game": lambda row: _rate(row["decided"]),
                "The start player wins": lambda row: _rate(row["start_player_wins"]),
            },
        ),
        "market_table": _table(
            market,
            {"Players": "players", "Refreshed": "case"},
            {
                "Stale cards": lambda row: _rate(row["stale_rate"]),
                "Bonus points": lambda row: f"{row['mean_bonus']:.2f}",
                "Score": lambda row: f"{row['mean_score']:.1f}",
                "Against printed": lambda row: _score_span(row, 1) if row["score_effect"] else "",
            },
        ),
        "actions_table": _table(
            actions,
            {"Token": "action", "Players": "players"},
            {
                "Share of turns": lambda row: _rate(row["used"]),
                "Points of win share": lambda row: (
                    f"{points(-row['effect'], 1)} ({points(-row['ci_high'], 1)} to {points(-row['ci_low'], 1)})"
                ),
                "Points of score": lambda row: _score_span(row, -1),
            },
        ),
    }


def _table(table: pd.DataFrame, keys: dict[str, str], figures: dict[str, Callable[[Record], str]]) -> str:
    rows = _rows(table)
    left = [Column(heading, [str(row[key]) for row in rows], right=False) for heading, key in keys.items()]
    return sheet_markdown(Sheet("", left, [Column(name, list(map(text, rows))) for name, text in figures.items()]))


def _rows(table: pd.DataFrame) -> list[Record]:
    return list(table.to_dict("records"))


def _rate(rate: float) -> str:
    return f"{percent(rate, 1)}%"


def _mark(row: Record) -> str:
    return " ▲" if row["ci_low"] > 0 else " ▼" if row["ci_high"] < 0 else ""


def _score_span(row: Record, sign: int) -> str:
    low, high = sorted(sign * row[end] for end in ("score_low", "score_high"))
    return f"{sign * row['score_effect']:+.2f} ({low:+.2f} to {high:+.2f})"


def _as_chart(seats: pd.DataFrame) -> pd.DataFrame:
    chart = seats.assign(component="seat " + seats["seat"].astype(str))[seats["case"] == "printed"]
    chart = chart[["players", "component", "games", "effect", "ci_low", "ci_high"]]
    chart.attrs = seats.attrs | {"keys": ["players"], "baseline": "a fair share", "settled": ""}
    return chart
