"""The findings page on Ark Nova: which questions it asks, and how it shows the answers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

import boardlab
from boardlab.experiments import charts
from boardlab.experiments.analysis.tables import Record
from boardlab.experiments.games.ark_nova.findings import questions
from boardlab.experiments.games.ark_nova.findings.questions import CASES, MOST_DWELLERS
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.games.findings.page import Page, markdown_table, rate_text, rows_of
from boardlab.experiments.reports.impact import rank_text
from boardlab.experiments.stats.samples import independent_difference
from boardlab.experiments.text.numbers import rate_span

#: 34 four-player games with Marine Worlds, of one group on Board Game Arena: means and standard deviations.
PEOPLE = {"table": "4 people", "games": 34, "finished": 1, "turns": 29.9, "breaks": 5.1, "score": 107, "top_score": 126}
PEOPLE |= {"sd_turns": 1.6, "sd_breaks": 0.6, "sd_score": 18, "sd_top_score": 7}
_TABLES = {2: 1, 3: 1, 4: 2}  # the share of the games, by players
_Figures = dict[str, Callable[[Record], str]]
_FIGURES = {"turns": "Turns", "breaks": "Breaks", "score": "Score", "top_score": "Winner's score"}


def build_page(lab: Lab) -> Page:
    """Play for the page. `lab.games` are for each action card."""
    played = partial(questions.records, lab)
    by_players = {players: played(f"{players} players", share, players=players) for players, share in _TABLES.items()}
    printed, cases = by_players[4], {name: played(name, 2 / 3, **rules) for name, rules in CASES.items()}
    chains = {"printed": printed, "no reef chains": cases["no reef chains"]}
    shares = {"cards": 1, "maps": 1 / 4, "university": 2 / 3}
    tables = {kind: lab.ask(kind, boardlab.impact, share, of=kind).results for kind, share in shares.items()}
    seated = {f"{players} planners": records for players, records in by_players.items()}
    tables |= {
        "play": questions.play(seated | {"4 search agents": played("search", 1 / 8, all="search")}),
        "agents": questions.duels(lab),
        "seats": questions.seats(by_players),
        "expansion": questions.changes(printed, cases),
        "reefs": questions.reefs(chains),
        "solo": questions.solo(lab),
    }
    drawn = {}
    for kind in ("cards", "maps"):
        tables[kind].attrs["settled"] = ""  # it has the animals' path, and the assumptions name them well enough
        drawn[kind] = charts.forest(tables[kind], of="lead", width=8)

    slopes = [questions.lead_per_dweller(records) for records in chains.values()]
    animals = lab.rules.get("animals")
    values = {
        "animals": f"`{Path(animals).name}`" if animals else "the stand-in",
        "is_stand_in": not animals,
        "people": PEOPLE,
        "rows": {name: rows_of(table) for name, table in tables.items()},
        "change": {(row["case"], row["figure"]): row for row in rows_of(tables["expansion"])},
        "slopes": [*slopes, independent_difference(*slopes)],
        "most_dwellers": MOST_DWELLERS,
        "shown": {name: _SHOWN[name](table) for name, table in tables.items() if name in _SHOWN},
    }
    return Page(__package__, tables, drawn, values)


def _span(row: Record, name: str = "effect", ends: str = "ci", scale: float = 1) -> str:
    value, low, high = (scale * row[column] for column in (name, f"{ends}_low", f"{ends}_high"))
    return f"{value:+.1f} ({low:+.1f} to {high:+.1f})"


def _with_spread(figure: str, row: Record) -> str:
    digits = int(figure in ("turns", "breaks"))
    return f"{row[figure]:.{digits}f} ({row['sd_' + figure]:.{digits}f})"


def _play(table: pd.DataFrame) -> str:
    counts: _Figures = {"Games": _games, "Finished": lambda row: rate_text(row["finished"])}
    figures: _Figures = {heading: partial(_with_spread, figure) for figure, heading in _FIGURES.items()}
    return markdown_table(pd.concat([table, pd.DataFrame([PEOPLE])]), {"At the table": "table"}, counts | figures)


def _components(noun: str, table: pd.DataFrame) -> str:
    figures: _Figures = {
        "Rank": lambda row: rank_text(row["lead_rank_best"], row["lead_rank_worst"]),
        "Points of lead": partial(_span, name="lead_effect", ends="lead"),
        **_EFFECTS,
        "Uses a game": lambda row: f"{row['mean_uses']:.1f}",
        "Games with a use": lambda row: rate_text(row["used_rate"]),
    }
    return markdown_table(table, {noun: "component"}, figures)


def _expansion(table: pd.DataFrame) -> str:
    own = table[(table["case"] == "base game") & table["figure"].isin(_FIGURES)].replace({"figure": _FIGURES})
    figures = {
        "Base game": lambda row: f"{row['without']:.1f}",
        "With Marine Worlds": lambda row: f"{row['printed']:.1f}",
        "Change": _span,
    }
    return markdown_table(own, {"For a seat": "figure"}, figures)


def _reefs(table: pd.DataFrame) -> str:
    figures: _Figures = {
        "Share of zoos": lambda row: rate_text(row["share"]),
        "Reef effects": lambda row: f"{row['reef_effects']:.1f}",
        "Wins": lambda row: rate_text(row["win_rate"]),
        "Score above its table": partial(_span, name="lead", ends="lead"),
    }
    named = table.assign(
        dwellers=[f"{count} or more" if count == MOST_DWELLERS else str(count) for count in table["dwellers"]]
    )
    return markdown_table(named, {"Game": "case", "Reef dwellers": "dwellers"}, figures)


def _games(row: Record) -> str:
    return f"{row['games']:,}"


_EFFECTS: _Figures = {
    "Points of score": partial(_span, name="score_effect", ends="score"),
    "Points of win share": partial(_span, scale=100),
}
_WINS: _Figures = {
    "Games": _games,
    "Wins": lambda row: rate_text(row["win_rate"]),
    "95% interval": lambda row: rate_span(row["ci_low"], row["ci_high"], 1),
    "Score": lambda row: f"{row['mean_score']:.1f}",
}
_SHOWN: dict[str, Callable[[pd.DataFrame], str]] = {
    "play": _play,
    "cards": partial(_components, "Card"),
    "maps": partial(_components, "Map"),
    "expansion": _expansion,
    "reefs": _reefs,
    "agents": lambda table: markdown_table(
        table,
        {"Agent": "agent", "Against": "rival", "They pick": "picks"},
        _WINS | {"Its score": lambda row: f"{row['rival_score']:.1f}"},
    ),
    "seats": lambda table: markdown_table(
        table, {"Players": "players", "Seat": "seat"}, {"Wins": _WINS["Wins"], **_EFFECTS}
    ),
    "solo": lambda table: markdown_table(table, {"Starting appeal": "solo_appeal"}, _WINS),
}
