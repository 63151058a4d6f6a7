"""A ranking and its match-ups, from `tournament`."""

from collections.abc import Iterator
from itertools import permutations

import pandas as pd

from boardlab.experiments.analysis.tables import cell_name, varied
from boardlab.experiments.analysis.tournament.standings import AHEAD, UNCLEAR
from boardlab.experiments.reports.doubt import bound_text, is_small
from boardlab.experiments.reports.impact import rank_text
from boardlab.experiments.reports.parts import Chart, Sheet, key_columns, peek_note, rate_column, text_column
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import (
    MISSING,
    capitalized,
    decimals_for,
    listed,
    percent,
    rate_span,
)

QUESTION = "Who is the strongest?"
_MOST_CELLS = 6  # that get sentences, or a matrix of their own
_MOST_IN_MATRIX = 12  # entrants, for a matrix as a table


def question(tables: Tables) -> str:
    """Return the page's title."""
    return f"Which {tables['results'].attrs['noun']} is the strongest?"


def _cells(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """Return each cell's name and rows."""
    keys = varied(table)
    parts = [part for _, part in table.groupby(keys, sort=False)] if keys else [table]
    return [(cell_name(part.head(1).to_dict("records")[0], keys), part) for part in parts]


def _how_to_read(table: pd.DataFrame) -> str:
    """Say what a match-up's win rate is."""
    duel = "With two seats it is the entrant's win rate against the opponent, with both seatings alike."
    if table.attrs["noun"] == "agent":
        many = "With more than two seats the entrant has one, and the opponent all the others, a partner's too."
    else:
        many = "With more than two seats it counts the tables where the opponent sits too, as a rival or a partner."
    seats = table.attrs["seats"]
    return " ".join([*([duel] if 2 in seats else []), *([many] if max(seats) > 2 else [])])


def _all_meet(matchups: pd.DataFrame) -> bool:
    """Return whether each entrant's match-ups are all the same games, as where every faction sits at every table."""
    if matchups.attrs["noun"] != "faction" or matchups["entrant"].nunique() < 3 or matchups.attrs["seats"] == [2]:
        return False
    return bool((matchups.groupby("entrant")[["games", "win_rate"]].nunique() == 1).all(axis=None))


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the ranking, and the match-ups as a matrix for each cell or, where those would be too many, as rows."""
    if "results" in tables:
        yield _ranking_sheet(tables["results"])
    if "matchups" not in tables:
        return
    table = tables["matchups"]
    cells, decimals = _cells(table), decimals_for(table["ci_low"], table["ci_high"])
    if len(cells) > _MOST_CELLS or table["entrant"].nunique() > _MOST_IN_MATRIX:
        keys = [*key_columns(table), text_column(table, "entrant"), text_column(table, "opponent")]
        figures = [*_rate_columns(table), text_column(table, "verdict", "it is")]
        yield Sheet("The match-ups", keys, figures, _how_to_read(table))
        return
    cells = [(name, rows) for name, rows in cells if not _all_meet(rows)]
    for name, rows in cells:
        entrants = list(dict.fromkeys(rows["entrant"]))
        rates = {(row["entrant"], row["opponent"]): row["win_rate"] for row in rows.to_dict("records")}
        figures = [
            Column(
                f"against\n{other}",
                [f"{percent(rates[one, other], decimals)}%" if (one, other) in rates else MISSING for one in entrants],
            )
            for other in entrants
        ]
        reach = max((rows["ci_high"] - rows["win_rate"]).max(), (rows["win_rate"] - rows["ci_low"]).max())
        note = f"No 95% interval reaches further than {bound_text(Estimate(0, 0, reach), decimals)} points."
        note += f" Each figure is a win rate. {_how_to_read(table)}" if rows is cells[-1][1] else ""
        yield Sheet(
            f"The match-ups{name and f' at {name}'}",
            [Column(table.attrs["noun"], entrants, right=False)],
            figures,
            note,
        )


def _rate_columns(table: pd.DataFrame) -> list[Column]:
    decimals = decimals_for(table["ci_low"], table["ci_high"])
    return [
        rate_column("win\nrate", table["win_rate"], decimals),
        Column(
            "95%\ninterval",
            [rate_span(*span, decimals) for span in zip(table["ci_low"], table["ci_high"], strict=True)],
        ),
        Column("games", [f"{games:,}" for games in table["games"]]),
    ]


def _ranking_sheet(table: pd.DataFrame) -> Sheet:
    figures = [*_rate_columns(table), Column("rank", list(map(rank_text, table["rank_best"], table["rank_worst"])))]
    note = "A rank such as 2-3 means that the games cannot tell those places apart."
    if table["nash_share"].notna().any():
        spans = [rate_span(*span, 0) for span in zip(table["nash_low"], table["nash_high"], strict=True)]
        figures += [rate_column("share of\nthe mix", table["nash_share"], 0), Column("its\nrange", spans)]
        note += " The mix is how often to pick each entrant, so that no other pick does better against you."
    if peek_note(table):
        note += " An agent here peeks at hidden state."
    return Sheet(
        "The ranking", [*key_columns(table), text_column(table, "entrant", table.attrs["noun"])], figures, note
    )


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the ranking, and a heat map of each of the first cells' match-ups."""
    ranking = tables["results"]
    shown = ranking.rename(columns={"entrant": "component"}).drop(columns="rank")
    options = {"column": "win_rate", "axis": "win rate"}
    cells = [(name, rows) for name, rows in _cells(tables["matchups"]) if not _all_meet(rows)]
    yield Chart(
        "ranking", f"Each {ranking.attrs['noun']}'s win rate.", "rows.estimates", shown, options, main=not cells
    )
    for number, (name, rows) in enumerate(cells[:_MOST_CELLS]):
        caption = f"Each row's win rate against each column{name and f', at {name}'}. {_how_to_read(rows)}"
        yield Chart("matchups", caption, "matchups.matchup_map", rows, main=not number)


def findings(tables: Tables) -> Iterator[str]:
    """Yield sentences on each cell's strongest and weakest entrants, its cycles and its equilibrium."""
    ranking, matchups = _cells(tables["results"]), dict(_cells(tables["matchups"]))
    for name, rows in ranking[:_MOST_CELLS]:
        first, *rest = _cell_findings(rows, matchups[name])
        yield " ".join([f"At {name}, {first}" if name else capitalized(first), *rest[: len(rest) if name else 0]])
        yield from () if name else rest
    if len(ranking) > _MOST_CELLS:
        yield "The tables have the other cells."


def _cell_findings(ranking: pd.DataFrame, matchups: pd.DataFrame) -> Iterator[str]:
    noun, rows = ranking.attrs["noun"], ranking.to_dict("records")
    start = "with programmed players, " if noun == "faction" else ""
    rates = {row["entrant"]: f"{row['entrant']} ({percent(row['win_rate'], 1)}% of its games won)" for row in rows}
    leaders = [row["entrant"] for row in rows if row["rank_best"] == 1]
    clear = matchups[matchups["verdict"] == AHEAD]
    beats = dict(zip(zip(clear["entrant"], clear["opponent"], strict=True), clear["win_rate"], strict=True))
    cycle = _cycle(beats)
    if len(leaders) == 1:
        ahead = all((leaders[0], other) in beats for other in rates if other != leaders[0])
        matched = "" if _all_meet(matchups) else ", and it is ahead in every match-up"
        verdict = f"the strongest {noun} is {rates[leaders[0]]}{matched}."
        yield start + (verdict if ahead else f"the {noun} that wins most is {rates[leaders[0]]}.")
    elif cycle and len(leaders) == len(rows):
        yield f"{start}no {noun} is clearly the strongest: it depends on the match-up."
    elif not beats and len(leaders) == len(rows):
        yield start + _all_alike(noun, matchups)
    else:
        yield f"{start}these games cannot tell which {noun} is the strongest: it may be any of {listed(leaders, 5)}."
    if len(last := [row["entrant"] for row in rows if row["rank_worst"] == len(rows)]) == 1 and len(rows) > 2:
        yield f"The one that wins least is {rates[last[0]]}."
    if cycle:
        steps = zip(cycle, [*cycle[1:], cycle[0]], strict=True)
        said = [f"{one} beats {other} ({percent(beats[one, other], 0)}%)" for one, other in steps]
        yield f"There is a cycle: {listed(said)}."
    yield from _mix_findings(ranking, {loser for _, loser in beats})
    if _all_meet(matchups):
        yield "Every faction sits at every table, so there are no match-ups to tell apart."
    elif beats and (unclear := int((matchups["verdict"] == UNCLEAR).sum()) // 2):
        yield f"In {unclear} of the {len(matchups) // 2} match-ups the games show no side to be ahead."


def _all_alike(noun: str, matchups: pd.DataFrame) -> str:
    # A margin is twice a win rate's distance from an even match.
    widest = Estimate(0, 0, matchups["margin_high"].max() / 2)
    if is_small(widest):
        return f"the {noun}s are even: no match-up is further than {bound_text(widest, 1)} points from an even one."
    doubt = f"a match-up may be {bound_text(widest, 0)} points from even"
    return f"these games are too few to tell the {noun}s apart: {doubt}."


def _cycle(beats: dict[tuple[str, str], float]) -> list[str]:
    """Return a shortest round of entrants in which each clearly beats the next, or none."""
    names = list(dict.fromkeys(name for pair in beats for name in pair))
    paths = [[one, other] for one, other in permutations(names, 2) if (one, other) in beats]
    reached = {tuple(path) for path in paths}
    for path in paths:
        if (path[-1], path[0]) in beats:
            return path
        for name in names:
            if (path[-1], name) in beats and (path[0], name) not in reached:
                reached.add((path[0], name))
                paths.append([*path, name])
    return []


def _mix_findings(ranking: pd.DataFrame, beaten: set[str]) -> Iterator[str]:
    rows = ranking.sort_values("nash_share", ascending=False, kind="stable").to_dict("records")
    used = [row for row in rows if row["nash_share"] > 0]
    if not beaten or not used or len(rows) == 2:
        return
    shares = listed([f"{row['entrant']} {percent(row['nash_share'], 0)}%" for row in used], 6)
    reach = max(max(row["nash_high"] - row["nash_share"], row["nash_share"] - row["nash_low"]) for row in rows)
    if reach > 0.25:
        yield "The games are too few to say which mix of picks is best, or several mixes are about as good."
        return
    if len(used) > 1:
        yield f"The mix that no pick beats is {shares}. Chance may shift a share by {percent(reach, 1)} points."
    if dominated := [row["entrant"] for row in rows if row["nash_high"] == 0 and row["entrant"] in beaten]:
        them = "it" if len(dominated) == 1 else "them"
        yield f"A player who may choose has no reason to pick {listed(dominated, 6)}: the best mix leaves {them} out."
