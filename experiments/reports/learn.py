"""A learning curve, from `learn`."""

from collections.abc import Iterator

import pandas as pd

from boardlab.experiments.analysis.learning_curve import EARLIER
from boardlab.experiments.analysis.tables import Record, cell_name, varied
from boardlab.experiments.analysis.tournament.standings import AHEAD, BEHIND
from boardlab.experiments.reports.doubt import SMALL
from boardlab.experiments.reports.parts import Chart, Sheet, key_columns, rate_column, text_column
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import capitalized, listed, percent, point_span, points, rate_span

QUESTION = "How well has the player learned?"
_MOST_CELLS = 6  # that get sentences
_WORTH_MORE = 0.02  # a margin over the earlier self for which more training is advised


def _has_rivals(table: pd.DataFrame) -> bool:
    return bool(table.attrs["competitive"]) and table.attrs["seats"] != [1]


def _last_rows(table: pd.DataFrame) -> Iterator[tuple[str, dict[str, Record]]]:
    """Yield each cell's name, with the trained player's row for each opponent."""
    keys = varied(table)
    for part in [part for _, part in table.groupby(keys, sort=False)] if keys else [table]:
        rows = part[part["trained_games"] == part["trained_games"].max()].to_dict("records")
        yield cell_name(rows[0], keys), {row["opponent"]: row for row in rows}


def failures(table: pd.DataFrame) -> Iterator[str]:
    """Yield a warning for each cell in which the player is behind another agent, or has not beaten random play."""
    for name, rows in _last_rows(table):
        place = f" at {name}" if name else ""
        if behind := [one for one, row in rows.items() if row["verdict"] == BEHIND and one != EARLIER]:
            yield f"The learned player has failed to beat {listed(behind)}{place}, so do not rest findings on it."
        elif rows["random"]["verdict"] != AHEAD:
            yield (
                f"The learned player has failed to beat random clearly{place}. Either the choices matter little, "
                "`observe` leaves out what they depend on, or it needs more training."
            )


def findings(tables: Tables) -> Iterator[str]:
    """Yield for each cell how the trained player stands against the others, and whether it is still improving."""
    table = tables["results"]
    cells = list(_last_rows(table))
    for name, rows in cells[:_MOST_CELLS]:
        start = f"at {name}, " if name else ""
        trained = rows["random"]["trained_games"]
        standing = capitalized(f"{start}after {trained:,} games of training, {_standing(rows, _has_rivals(table))}")
        trend = [_trend(rows[EARLIER])] if EARLIER in rows else []
        yield from [" ".join([standing, *trend])] if name else [standing, *trend]
    if len(cells) > _MOST_CELLS:
        yield "The table has the other cells."


def _standing(rows: dict[str, Record], rivals: bool) -> str:
    said: dict[str, list[str]] = {}
    for name, row in rows.items():
        own, other = (f"{percent(row[column], 0)}%" for column in ("win_rate", "opponent_rate"))
        level = max(-row["margin_low"], row["margin_high"]) <= SMALL
        unclear = "is level with" if level else "has not been shown to beat"
        verb = {AHEAD: "beats", BEHIND: "is behind"}.get(row["verdict"], unclear)
        if name != EARLIER:
            said.setdefault(verb, []).append(f"{name} ({own} to {other})" if rivals else f"{name} ({other})")
    first, *rest = (f"{verb} {listed(names)}" for verb, names in said.items())
    start = "the player" if rivals else f"the player wins {percent(rows['random']['win_rate'], 0)}% of its games. It"
    return " ".join([f"{start} {first}.", *(f"It {one}." for one in rest)])


def _trend(row: Record) -> str:
    margin = f"{points(row['margin'], 1)} points (95% interval {point_span(row['margin_low'], row['margin_high'], 1)})"
    against = f"against itself before the last quarter of its training it has {margin}"
    if row["verdict"] == AHEAD and row["margin"] >= _WORTH_MORE:
        return f"It is still improving: {against}. Try more, as with --set all.training={3 * row['trained_games']}."
    if row["margin_high"] <= SMALL:
        return f"It is hardly improving any more: {against}. That does not prove that no better strategy exists."
    return f"These games cannot tell whether it is still improving: {against}. More --games can."


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the curve with a column for each opponent, and the trained player's rows in full."""
    table = tables["results"]
    keys, rivals = varied(table), _has_rivals(table)
    stages = table.drop_duplicates([*keys, "trained_games"])
    names = [*key_columns(stages), Column("games of\ntraining", [f"{games:,}" for games in stages["trained_games"]])]
    figures = []
    for opponent in dict.fromkeys(table["opponent"]) if rivals else ["random"]:
        rates = stages[[*keys, "trained_games"]].merge(table[table["opponent"] == opponent], how="left")["win_rate"]
        figures.append(rate_column(f"against\n{opponent}" if rivals else "win\nrate", rates, 1))
    note = "The learner takes each seat in turn, and the opponent has all the others." if rivals else ""
    yield Sheet("The learner's win rate", names, figures, f'{note} "earlier" is the row above.' if rivals else "")
    last = table[table["trained_games"] == table.groupby(keys or "peeks")["trained_games"].transform("max")]
    spans = [rate_span(*span, 1) for span in zip(last["ci_low"], last["ci_high"], strict=True)]
    figures = [
        rate_column("win\nrate", last["win_rate"], 1),
        Column("95%\ninterval", spans),
        rate_column("the other's\nrate", last["opponent_rate"], 1),
        Column("games", [f"{games:,}" for games in last["games"]]),
        text_column(last, "verdict", "it is"),
    ]
    note = "" if rivals else "Each agent plays the same deals with its own kind."
    yield Sheet("The trained player", [*key_columns(last), text_column(last, "opponent", "beside")], figures, note)


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the learning curve."""
    table = tables["results"]
    if _has_rivals(table):
        caption = 'The learner\'s win rate against each opponent. "earlier" is the learner at the point before.'
    else:
        caption = "The learner's win rate. The dashed lines are the other agents' on the same deals."
    yield Chart("learning_curve", caption, "learning.learning_curve", table, {"rivals": _has_rivals(table)})
