"""Finalists or a solved number, from `tune`."""

from collections.abc import Iterator
from math import ceil, isnan, log10

import pandas as pd

from boardlab.experiments.analysis.tables import Record, cell_name, varied
from boardlab.experiments.reports import tune_metric
from boardlab.experiments.reports.parts import (
    Chart,
    Sheet,
    games_columns,
    keys_in_words,
    peek_note,
    rate_column,
    text_column,
)
from boardlab.experiments.reports.proposal import rate_range, spread_text
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import MISSING, counted, decimals_for, listed, percent, rate_span

QUESTION = "Which settings hit the target?"
_FRESH = "The figures are from games that the search never saw, so being picked does not flatter them."
_ORDER = "The order is the search's, so close finalists may seem out of order."
_MOST_SENTENCES = 12
_MOST_LINES = 8


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the sheet of solved values, or the sheets of the finalists and their win rates."""
    table = tables["results"]
    if "metric" in table:
        yield tune_metric.sheet(table, _FRESH if "estimate" in table else f"{_FRESH} {_ORDER}")
        return
    keys = [text_column(table, key) for key in [*_choices(table), *_across(table)]]
    if "estimate" in table:
        rows, key = table.to_dict("records"), table["parameter"].iloc[0]
        figures = [Column(key, [_number(row, "estimate") for row in rows])]
        figures += [Column("95%\ninterval", list(map(_span, rows))), *_rate_columns(table, "rate")]
        title = f"The {key} for a win rate of {_target(table)}"
        if shared := _shared(table):
            title = f"One {key} for all {listed(shared)}, with {_target(table)} midway between their win rates"
            figures.append(Column("worst gap\nin points", [percent(gap, 1) for gap in table["worst_gap"]]))
        yield Sheet(title, keys, figures, _FRESH + peek_note(table))
        return
    decimals = decimals_for(table["ci_low"], table["ci_high"])
    if "today_rate" in table:
        yield _today_sheet(table, decimals)
    shared = _shared(table)
    finalists = table.drop_duplicates([*_apart(table), "rank"])
    keys = [text_column(finalists, key) for key in [*_apart(table), "rank", *_choices(table)]]
    figures = [Column("worst gap\nin points", [percent(gap, decimals) for gap in finalists["worst_gap"]])]
    if shared:
        spans = zip(finalists["gap_low"], finalists["gap_high"], strict=True)
        figures.append(Column("95%\ninterval", [rate_span(*span, decimals) for span in spans]))
    played = f"{counted(table.attrs['games_played'], 'game')} were played in all."
    yield Sheet(
        f"Nearest to {_target(table)}, of {counted(table.attrs['candidates'], 'candidate')}",
        keys,
        figures if shared else [*figures, *_rate_columns(table, "ci")],
        " ".join([_FRESH, _ORDER, _resolution(table), played]) + ("" if shared else peek_note(table)),
    )
    if shared:
        keys = [text_column(table, key) for key in [*_apart(table), "rank", *shared]]
        yield Sheet("The finalists' win rates", keys, _rate_columns(table, "ci"), peek_note(table))


def _today_sheet(table: pd.DataFrame, decimals: int) -> Sheet:
    picks = table[table["rank"] == 1]
    keys = [text_column(picks, key) for key in _across(table)]
    values = []
    for key in _choices(table):
        values += [text_column(picks, f"today_{key}", f"today's\n{key}"), text_column(picks, key, f"proposed\n{key}")]
    figures = [rate_column("today's\nwin rate", picks["today_rate"], decimals), *_rate_columns(picks, "ci")]
    figures[1] = Column("proposed\nwin rate", figures[1].cells)
    return Sheet("Today and proposed", keys, [*values, *figures], peek_note(picks))


def _today_findings(table: pd.DataFrame) -> Iterator[str]:
    """Yield what the picks do to the win rates and to their spread, beside today's."""
    picks, decimals = table[table["rank"] == 1], decimals_for(table["ci_low"], table["ci_high"])
    before, after = (rate_range(picks[column], decimals) for column in ("today_rate", "win_rate"))
    own = " and the homemade additions" if table.attrs.get("definitions") else ""
    choice = (
        f"{listed(_choices(table))} set by {keys_in_words(_apart(table))}"
        if _apart(table)
        else cell_name(picks.iloc[0].to_dict(), _choices(table))
    )
    sentence = f"With {choice}{own}, programmed players win {after} of the games. Today they win {before}."
    if len(picks) > 1 and not table.attrs["competitive"]:
        spreads = (spread_text(picks[column], decimals) for column in ("today_rate", "win_rate"))
        sentence += " So the spread goes from {} points to {}.".format(*spreads)
    yield sentence
    if table.attrs.get("even") and _apart(table):
        yield f"Of the levels within today's range, the search found about {_level(table)} to be the most even."
    middle, today = (picks["win_rate"].min() + picks["win_rate"].max()) / 2, picks["today_rate"]
    if table.attrs.get("even") and not today.min() <= middle <= today.max():
        yield f"That also makes the game {'easier' if middle > today.max() else 'harder'} than it is today."


def _rate_columns(table: pd.DataFrame, interval: str) -> list[Column]:
    low, high = table[f"{interval}_low"], table[f"{interval}_high"]
    decimals = decimals_for(low, high)
    return [
        rate_column("win\nrate", table["win_rate"], decimals, table["peeks"]),
        Column("95%\ninterval", [rate_span(*span, decimals) for span in zip(low, high, strict=True)]),
        *games_columns(table),
    ]


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the charts of the solved values, or of the finalists' win rates on fresh games."""
    table = tables["results"]
    if "metric" in table:
        yield tune_metric.chart(table)
        return
    caption, shared = "Win rates on fresh games.", _shared(table)
    if _is_one_level(table):
        caption += f" The dotted line is the target of {_level(table)}."
    if "today_rate" in table and len(_across(table)) == 1:
        picks = table[table["rank"] == 1]
        lines = {"today": "today_rate", "proposed": "win_rate"}
        rates = pd.concat(picks[_across(table)].assign(rules=name, win_rate=picks[own]) for name, own in lines.items())
        rates.attrs = table.attrs
        yield Chart("win_rate", f"Today and proposed. {caption}", "lines.win_rates", rates)
        return
    if "estimate" in table:
        key, solved = table["parameter"].iloc[0], _one_row_each(table).dropna(subset="estimate")
        yield Chart(
            "solved", f"The {key} that was found.", "rows.estimates", solved, {"column": "estimate", "axis": key}
        )
        if shared:
            yield Chart("win_rate", caption, "lines.win_rates", table.dropna(subset="win_rate"))
    elif shared and not _apart(table):
        best = table[table["rank"] <= _MOST_LINES]
        names = [f"{row['rank']}: {cell_name(row, _choices(table))}" for row in best.to_dict("records")]
        rates = best[shared].assign(finalist=names).join(best[["win_rate", "ci_low", "ci_high"]])
        rates.attrs = table.attrs
        yield Chart("win_rate", caption, "lines.win_rates", rates, {"series": "finalist"})
    else:
        yield Chart("win_rate", caption, "rows.estimates", table, {"column": "win_rate", "axis": "win rate"})


def findings(tables: Tables) -> Iterator[str]:
    """Yield sentences on what was picked or solved, and on how far that can be trusted."""
    table = tables["results"]
    if "metric" in table:
        yield from tune_metric.findings(table)
        return
    if "today_rate" in table:
        yield from _today_findings(table)
    sentences = [] if table.attrs.get("even") else list(_solved(table) if "estimate" in table else _searched(table))
    yield from sentences[:_MOST_SENTENCES]
    if len(sentences) > _MOST_SENTENCES:
        yield "The table has the others."
    yield _FRESH if "estimate" in table else f"{_FRESH} {_resolution(table)}"


def _searched(table: pd.DataFrame) -> Iterator[str]:
    apart, shared, choices = _apart(table), _shared(table), _choices(table)
    decimals = decimals_for(table["ci_low"], table["ci_high"])
    for field in [part for _, part in table.groupby(apart, sort=False)] if apart else [table]:
        best, *others = field.drop_duplicates("rank").to_dict("records")
        rates = field.loc[field["rank"] == 1, "win_rate"]
        won = rate_range(rates, decimals)
        where = f" at every value of {listed(shared)}" if shared else ""
        if apart:
            where += f" at {cell_name(best, apart)}"
        yield (
            f"Of {counted(table.attrs['candidates'], 'candidate')}, the search picked {cell_name(best, choices)} for "
            f"{_target(table)}{where}. It is won {won} of the time, so it misses by up to "
            f"{percent(best['worst_gap'], decimals)} points "
            f"(95% interval {rate_span(best['gap_low'], best['gap_high'], decimals)})."
        )
        if better := [cell_name(row, choices) for row in others if row["gap_high"] < best["gap_low"]]:
            yield f"On the fresh games {listed(better, 3, '; ')} came clearly nearer. Search again with more games."
        close = (row for row in others if row["gap_low"] <= best["gap_high"] and best["gap_low"] <= row["gap_high"])
        if named := [cell_name(row, choices) for row in close]:
            yield f"The fresh games cannot tell it from {listed(named, 3, '; ')}."


def _solved(table: pd.DataFrame) -> Iterator[str]:
    shared, keys = _shared(table), _solved_by(table)
    for row in _one_row_each(table).to_dict("records"):
        start = f"At {cell_name(row, keys)}, " if keys else ""
        key = row["parameter"]
        if isnan(row["estimate"]):
            low, high = table.attrs["span"]
            yield f"{start}no {key} from {low:g} to {high:g} was found for {_target(table)}."
            continue
        value = f"{key}={_number(row, 'estimate')} (95% interval {_span(row)})"
        if shared:
            gap = f"{percent(row['worst_gap'], 1)} points"
            sentence = f"{start}the best one value for all {listed(shared)} is {value}."
            sentence += f" It misses {_target(table)} by up to {gap}."
        else:
            sentence = f"{start}a win rate of {_target(table)} takes {value}."
        yield sentence[0].upper() + sentence[1:]


def _shared(table: pd.DataFrame) -> list[str]:
    """Return the keys whose values one choice must serve together."""
    return [key for key in _across(table) if key in table.attrs["shared"]]


def _apart(table: pd.DataFrame) -> list[str]:
    """Return the keys whose values each get a choice of their own."""
    return [key for key in _across(table) if key not in _shared(table)]


def _solved_by(table: pd.DataFrame) -> list[str]:
    return [key for key in varied(table) if key not in _shared(table)]


def _one_row_each(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop_duplicates(_solved_by(table)) if _solved_by(table) else table.head(1)


def _resolution(table: pd.DataFrame) -> str:
    reach = percent(2 * table.attrs["precision"], 1)
    return f"A candidate that is nearer than the pick by less than {reach} points may have been passed over."


def _target(table: pd.DataFrame) -> str:
    if table.attrs.get("even") and not table.attrs["each"]:
        return "equal win rates"
    return _level(table) if _is_one_level(table) else "an equal share"


def _is_one_level(table: pd.DataFrame) -> bool:
    """Return whether one win rate is the target. A fair share depends on the seats, the draws and the teams."""
    return not (table.attrs["fair"] or table.attrs.get("equal_shares"))


def _level(table: pd.DataFrame) -> str:
    return f"{100 * table.attrs['target']:.4g}%"


def _across(table: pd.DataFrame) -> list[str]:
    return [key for key in table.attrs["across"] if key in varied(table)]


def _choices(table: pd.DataFrame) -> list[str]:
    """Return the keys that were searched, also those on which all finalists agree."""
    return list(table.attrs["searched"])


def _number(row: Record, column: str) -> str:
    """Write a solved value, or an end of its interval, with as many decimals as the interval's width justifies."""
    width = row["ci_high"] - row["ci_low"]
    if isnan(width):
        return MISSING
    return f"{row[column]:.{min(max(ceil(1 - log10(width)), 0), 8)}f}" if width else f"{row[column]:g}"


def _span(row: Record) -> str:
    return "not found" if isnan(row["estimate"]) else f"{_number(row, 'ci_low')} to {_number(row, 'ci_high')}"
