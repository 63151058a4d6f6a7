"""The findings page on Meadow: which questions it asks, and how it shows the answers."""

from operator import itemgetter

import pandas as pd

from boardlab.experiments import charts
from boardlab.experiments.analysis.tables import Record
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.games.findings.page import Page, markdown_table, rate_text, rows_of
from boardlab.experiments.games.meadow.findings import questions
from boardlab.experiments.text.numbers import points, rate_span


def build_page(lab: Lab) -> Page:
    """Play for the page. `lab.games` are for each cell of the seats' tables, and the others play half of that."""
    seats = questions.seats(lab)
    duels, bonus = questions.duels(lab), questions.last_bonus(lab)
    market, actions = questions.refreshing(lab), questions.actions(lab)
    tables = {"agents": duels, "seats": seats, "last_bonus": bonus, "market": market, "actions": actions}
    drawn = {"seats": charts.forest(_as_chart(seats), width=10)}

    printed = seats[seats["case"] == "printed"]
    uses = printed.groupby("players")[questions.USES].mean()
    actions = actions.sort_values(["component", "players"]).assign(action=lambda rows: rows["component"].str[3:])
    actions["used"] = [uses[f"action_{row['action'].split()[1]}_rate"][row["players"]] for row in rows_of(actions)]
    values = dict(
        games=lab.games,
        assumptions=seats.attrs["assumptions"],
        scores=printed.groupby("players")["mean_score"].mean(),
        stale=printed.groupby("players")["stale_rate"].mean(),
        starters={case: rows_of(own) for case, own in seats[seats["seat"] == 1].groupby("case")},
        spread=printed.groupby("players")["win_rate"].agg(lambda rates: rates.max() - rates.min()),
        bonus=rows_of(bonus),
        bonus_reach=questions.bonus_reach(bonus),
        solo=rows_of(market)[0],
        refreshed=rows_of(market[market["case"] == "oldest row"]),
        worth=-actions.groupby("action")["effect"].mean().sort_values(),
        **_tables(duels, seats, bonus, market, actions),
    )
    return Page(__package__, tables, drawn, values)


def _tables(
    duels: pd.DataFrame, seats: pd.DataFrame, bonus: pd.DataFrame, market: pd.DataFrame, actions: pd.DataFrame
) -> dict[str, str]:
    lines = seats.assign(text=[rate_text(row["win_rate"]) + _mark(row) for row in rows_of(seats)])
    by_seat = lines.pivot_table("text", ["players", "case"], "seat", "first", "", sort=False).reset_index()
    return {
        "agents_table": markdown_table(
            duels,
            {"Agent": "seat1", "Against": "seat2"},
            {
                "Games": lambda row: f"{row['games']:,}",
                "Wins": lambda row: rate_text(row["win_rate"]),
                "95% interval": lambda row: rate_span(row["ci_low"], row["ci_high"], 1),
                "Scores": lambda row: f"{row['mean_score']:.1f} to {row['rival_score']:.1f}",
            },
        ),
        "seats_table": markdown_table(
            by_seat, {"Players": "players", "Game": "case"}, {f"Seat {at}": itemgetter(at) for at in range(1, 5)}
        ),
        "bonus_table": markdown_table(
            bonus,
            {"Bonus tokens": "bonuses"},
            {
                "A third is placed": lambda row: rate_text(row["placed"]),
                "Its holder wins": lambda row: rate_text(row["holder_wins"]),
                "That seat wins without it": lambda row: rate_text(row["holder_wins_without"]),
                "The start player wins": lambda row: rate_text(row["start_player_wins"]),
            },
        ),
        "market_table": markdown_table(
            market,
            {"Players": "players", "Refreshed": "case"},
            {
                "Stale cards": lambda row: rate_text(row["stale_rate"]),
                "Bonus points": lambda row: f"{row['mean_bonus']:.2f}",
                "Score": lambda row: f"{row['mean_score']:.1f}",
                "Against printed": lambda row: _score_span(row, 1) if row["score_effect"] else "",
            },
        ),
        "actions_table": markdown_table(
            actions,
            {"Token": "action", "Players": "players"},
            {
                "Share of turns": lambda row: rate_text(row["used"]),
                "Points of win share": lambda row: (
                    f"{points(-row['effect'], 1)} ({points(-row['ci_high'], 1)} to {points(-row['ci_low'], 1)})"
                ),
                "Points of score": lambda row: _score_span(row, -1),
            },
        ),
    }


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
