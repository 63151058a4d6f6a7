"""The findings page on Ark Nova: which questions it asks, and how it shows the answers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

import boardlab
from boardlab.agents.ark_nova.weights import STYLES
from boardlab.experiments import charts
from boardlab.experiments.analysis.tables import Record
from boardlab.experiments.games.ark_nova.findings import by_style, questions
from boardlab.experiments.games.ark_nova.findings.questions import CASES, MOST_DWELLERS, UPGRADED
from boardlab.experiments.games.findings.lab import Lab
from boardlab.experiments.games.findings.page import Page, markdown_table, rate_text, rows_of
from boardlab.experiments.stats.samples import independent_difference
from boardlab.experiments.text.numbers import rate_span
from boardlab.sim.ark_nova import descriptions

#: 34 four-player games with Marine Worlds, of one group on Board Game Arena: means and standard deviations.
PEOPLE = {"table": "4 people", "games": 34, "finished": 1, "turns": 29.9, "breaks": 5.1, "score": 107, "top_score": 126}
PEOPLE |= {"sd_turns": 1.6, "sd_breaks": 0.6, "sd_score": 18, "sd_top_score": 7}
#: Their 136 zoos.
HABITS = dict(zip(UPGRADED, (0.92, 0.90, 0.84, 0.64, 0.47), strict=True)) | {"capped": 0.17, "donations": 1.5}
_TABLES = {2: 1, 3: 1, 4: 6}  # the share of the games, by players
_ABOUT = {"cards": descriptions.CARDS, "maps": descriptions.MAPS}
_GROUPS = {"all": "All planners"} | {style: f"Style {style}" for style in STYLES}
_Figures = dict[str, Callable[[Record], str]]
_FIGURES = {"turns": "Turns", "breaks": "Breaks", "score": "Score", "top_score": "Winner's score"}


def build_page(lab: Lab) -> Page:
    """Play for the page. `lab.games` are for two players, and four play six times as many."""
    played = partial(questions.records, lab)
    by_players = {players: played(f"{players} players", share, players=players) for players, share in _TABLES.items()}
    printed, cases = by_players[4], {name: played(name, 2 / 3, **rules) for name, rules in CASES.items()}
    chains = {"printed": printed, "no reef chains": cases["no reef chains"]}
    styled = questions.with_styles(printed)
    tables = by_style.worths(styled)
    seated = {f"{players} planners": records for players, records in by_players.items()}
    tables |= {
        "play": questions.play(seated | {"4 search agents": played("search", 1 / 12, all="search")}),
        "habits": questions.habits({"all": styled} | {style: styled[styled["style"] == style] for style in STYLES}),
        "styles": questions.match_ups(lab),
        "original": questions.against_original(lab),
        "outsiders": questions.outsiders(lab),
        "university": lab.ask("university", boardlab.impact, 2 / 3, of="university").results,
        "agents": questions.duels(lab),
        "seats": questions.seats(by_players),
        "expansion": questions.changes(printed, cases),
        "reefs": questions.reefs(chains),
        "solo": questions.solo(lab),
    }
    drawn = {kind: charts.forest(_as_chart(tables[kind], tables["university"]), of="lead", width=11) for kind in _ABOUT}

    slopes = [questions.lead_per_dweller(records) for records in chains.values()]
    animals = lab.rules.get("animals")
    values = {
        "animals": f"`{Path(animals).name}`" if animals else "the stand-in",
        "is_stand_in": not animals,
        "people": PEOPLE,
        "about": _ABOUT,
        "furthest": max(abs(tables["habits"][name][0] - HABITS[name]) for name in UPGRADED),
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


def _habits(table: pd.DataFrame) -> str:
    shown = {name: f"Upgraded {name.partition('_')[2].title()}" for name in UPGRADED}
    shown |= {"capped": "Ends at the reputation cap of 9", "donations": "Donations"}
    groups: dict[str, Record] = {"People (136 zoos)": HABITS}
    groups |= {f"{_GROUPS[row['players']]} ({row['zoos']:,})": row for row in rows_of(table)}

    def figure(group: Record, row: Record) -> str:
        value = group[row["name"]]
        return f"{value:.1f}" if row["name"] == "donations" else f"{value:.0%}"

    rows = pd.DataFrame({"name": list(shown), "heading": list(shown.values())})
    return markdown_table(
        rows, {"Four players": "heading"}, {name: partial(figure, own) for name, own in groups.items()}
    )


def _components(kind: str, noun: str, table: pd.DataFrame) -> str:
    figures: _Figures = {"Mean of the styles": partial(_span, name="lead_effect", ends="lead")}
    figures |= {_GROUPS[style]: partial(_marked, style) for style in STYLES}
    named = table.assign(about=table["component"].map(_ABOUT[kind]))
    return markdown_table(named, {noun: "component", "What it does": "about", "Finding": "verdict"}, figures)


def _marked(style: str, row: Record) -> str:
    return f"{row[style]:+.1f}" + (" ▲" if row[f"{style}_low"] > 0 else " ▼" if row[f"{style}_high"] < 0 else "")


def _as_chart(table: pd.DataFrame, like: pd.DataFrame) -> pd.DataFrame:
    """Return a panel for the styles' mean and for each. `like` is a table of the same game, with its assumptions."""
    names = {"": "lead_effect", "_low": "lead_low", "_high": "lead_high"}
    panels = [table.assign(style=one, **{new: table[one + old] for old, new in names.items()}) for one in STYLES]
    chart = pd.concat([table.assign(style="mean of the three"), *panels], ignore_index=True)[
        ["style", "component", "games", *names.values()]
    ]
    sample = f"{table['games'].iloc[0]:,} games of four players"
    chart.attrs = like.attrs | {"keys": ["style"], "baseline": "the mean", "settled": "", "sample": sample}
    chart.attrs["assumptions"] = [note for note in like.attrs["assumptions"] if "animals" in note or "planner" in note]
    return chart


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
    "cards": partial(_components, "cards", "Card"),
    "maps": partial(_components, "maps", "Map"),
    "habits": _habits,
    "styles": lambda table: markdown_table(
        table,
        {"Style": "entrant", "Against": "opponent"},
        {key: _WINS[key] for key in ("Games", "Wins", "95% interval")},
    ),
    "expansion": _expansion,
    "reefs": _reefs,
    "agents": lambda table: markdown_table(
        table,
        {"Agent": "agent", "Against": "rival", "They pick": "picks"},
        _WINS | {"The rival's score": lambda row: f"{row['rival_score']:.1f}"},
    ),
    "seats": lambda table: markdown_table(
        table, {"Players": "players", "Seat": "seat"}, {"Wins": _WINS["Wins"], **_EFFECTS}
    ),
    "solo": lambda table: markdown_table(table, {"Starting appeal": "solo_appeal"}, _WINS),
}
