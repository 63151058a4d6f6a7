"""Win rates, from `sweep` or `exact`."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from math import comb
from typing import Any, NamedTuple

import pandas as pd

from boardlab.experiments.analysis.tables import Record, cell_name, columns, varied
from boardlab.experiments.reports.parts import Chart, Sheet, games_columns, key_columns, peek_note, rate_column
from boardlab.experiments.reports.seats import seat_charts, seat_findings
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.paired import contrast, mean_of, minus
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.stored_run import Tables, stored_tallies
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import MISSING, counted, decimals_for, listed, percent, point_span, rate_span
from boardlab.experiments.text.values import label

QUESTION = "How often is it won?"
_EXACT_DECIMALS = 4
_MOST_VALUES = 12  # of a key, for the forest plot


def rate_decimals(table: pd.DataFrame) -> int:
    """Return the decimals for the table's win rates: those that its intervals need, or more for exact values."""
    return decimals_for(table["ci_low"], table["ci_high"]) if "ci_low" in table else _EXACT_DECIMALS


def figure_columns(table: pd.DataFrame) -> list[Column]:
    """Return the columns of the win rate, the game's length, and the ungrouped metrics that are not all 0."""
    decimals, sampled = rate_decimals(table), "ci_low" in table
    figures = [rate_column("win\nrate", table["win_rate"], decimals, table["peeks"])]
    if sampled:
        spans = zip(table["ci_low"], table["ci_high"], strict=True)
        figures += [Column("95%\ninterval", [rate_span(*span, decimals) for span in spans]), *games_columns(table)]
    figures.append(Column("mean\nrounds", [f"{rounds:.{2 if sampled else 6}f}" for rounds in table["mean_rounds"]]))
    for metric in table.attrs["metrics"]:
        if not metric["group"] and metric["name"] in table and table[metric["name"]].any():
            heading = "\n".join(metric["heading"].rsplit(" ", 1))
            values = table[metric["name"]]
            if metric["kind"] == "share":
                figures.append(rate_column(heading, values, 1 if sampled else decimals))
            else:
                places = 2 if metric["kind"] == "mean" else 0
                figures.append(Column(heading, [MISSING if pd.isna(one) else f"{one:,.{places}f}" for one in values]))
    return figures


def group_sheets(table: pd.DataFrame, keys: list[Column]) -> Iterator[Sheet]:
    """Yield a sheet for each of the game's groups of metrics.

    Metrics that share a heading share a column. Rows in which all are 0 are left out.
    """
    grouped = (metric for metric in table.attrs["metrics"] if metric["group"] and metric["name"] in table)
    for title, group in groupby(grouped, key=lambda metric: metric["group"]):
        metrics = list(group)
        shown = table[[metric["name"] for metric in metrics]].any(axis=1).tolist()
        figures = []
        for heading, together in groupby(metrics, key=lambda metric: metric["heading"]):
            rates = table.loc[shown, [metric["name"] for metric in together]].to_numpy()
            text = "{:.1f}".format if metrics[0]["kind"] == "mean" else partial(percent, decimals=0)
            cells = ["/".join(map(text, row)) if row.any() else "." for row in rates]
            figures.append(Column(heading, cells))
        kept = [
            Column(key.heading, [cell for cell, show in zip(key.cells, shown, strict=True) if show], key.right)
            for key in keys
        ]
        if any(shown):
            yield Sheet(title, kept, figures)


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the sheet of win rates, and one for each of the game's groups of metrics."""
    table = tables["results"]
    yield Sheet("Win rates", key_columns(table), figure_columns(table), peek_note(table))
    yield from group_sheets(table, key_columns(table))


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the charts that suit the table: win rates, a heat map, effects, game length and causes of loss."""
    from boardlab.experiments.charts.heat import fits_heat_map
    from boardlab.experiments.charts.lines import skill_key
    from boardlab.experiments.charts.rows import causes_of_loss

    table = tables["results"]
    keys, skill = varied(table), skill_key(table)
    if skill is None or keys[0] != skill:
        yield Chart("win_rate", f"Win rate{' by ' + listed(keys) if keys else ''}.", "lines.win_rates", table)
    if skill:
        yield Chart("win_rate", f"Win rate against {skill}.", "lines.skill_curve", table)
    if fits_heat_map(table):
        yield Chart("heat_map", "Every cell's win rate.", "heat.heat_map", table)
    if table.attrs["competitive"]:  # an average over the seats would say nothing
        yield from seat_charts(tables)
    elif steps := list(_steps(tables)):
        caption = "Each value against its key's first, averaged over the other keys."
        yield Chart("effects", caption, "rows.forest", pd.DataFrame(steps))
    yield Chart("length", "How many rounds a game lasts.", "rows.game_length", table)
    if causes_of_loss(table):
        yield Chart("losses", "How often a game is lost, and why.", "rows.loss_causes", table)


def findings(tables: Tables) -> Iterator[str]:
    """Yield sentences on the win rates and on each key or seat, on the games' length, and on why games are lost."""
    table = tables["results"]
    keys, decimals, rows = varied(table), min(rate_decimals(table), 2), table.to_dict("records")

    def rate(row: Record) -> str:
        """Write a row's win rate, with its interval if it has one."""
        interval = f" (95% interval {rate_span(row['ci_low'], row['ci_high'], decimals)}%)" if "ci_low" in row else ""
        return f"{percent(row['win_rate'], decimals)}%{interval}"

    if "unfinished" in table and table["unfinished"].any():
        share = percent((table["unfinished"] / table["games"]).max(), 1)
        yield f"Up to {share}% of a cell's games were stopped at the turn limit. Nobody won those."
    if table.attrs["competitive"]:
        yield from seat_findings(tables, decimals)
        yield _length(table)
        return
    lowest, highest = (pick(rows, key=lambda row: row["win_rate"]) for pick in (min, max))
    if lowest["win_rate"] == highest["win_rate"]:
        yield f"The win rate is {rate(lowest)}{' in each of the cells' if keys else ''}."
    else:
        yield (
            f"Over {counted(len(rows), 'cell')}, the win rate runs from {rate(lowest)} at {cell_name(lowest, keys)} "
            f"to {rate(highest)} at {cell_name(highest, keys)}."
        )
    for _, sentence in sorted((_key_finding(tables, key, decimals) for key in keys), reverse=True):
        yield sentence
    yield _length(table)
    lost = {one["heading"]: table[one["name"]].sum() for one in table.attrs["metrics"] if one["loss"]}
    if total := sum(lost.values()):
        shares = [f"{percent(share / total, 0)}% are {heading}" for heading, share in lost.items() if share]
        only = next(heading for heading, share in lost.items() if share)
        yield f"Of the lost games, {listed(shares)}." if len(shares) > 1 else f'Every loss has one cause: "{only}".'


def _length(table: pd.DataFrame) -> str:
    shortest, longest = (f"{rounds:.1f}" for rounds in table["mean_rounds"].agg(["min", "max"]))
    return f"A game lasts {shortest if shortest == longest else f'{shortest} to {longest}'} rounds on average."


class _Level(NamedTuple):
    """One value of a swept key, with its win rate and its rows."""

    name: str
    rate: float  # averaged over the other keys
    rows: list[int]


def _levels(table: pd.DataFrame, key: str) -> list[_Level]:
    groups = table.groupby(key, sort=False)["win_rate"]
    return [_Level(label(value), float(rates.mean()), rates.index.tolist()) for value, rates in groups]


def _lead(tallies: list[Tally], one: _Level, other: _Level, together: int) -> Estimate:
    if not tallies:  # exact values
        return Estimate(*[one.rate - other.rate] * 3)
    sides = (mean_of(tallies[row] for row in level.rows) for level in (one, other))
    return contrast(minus(next(sides), next(sides)), together)


def _tallies(tables: Tables) -> list[Tally]:
    return stored_tallies(tables["tallies"]) if "tallies" in tables else []


def _key_finding(tables: Tables, key: str, decimals: int) -> tuple[float, str]:
    """Return how much a key matters, and the sentence that says so.

    The widest gap between its values is picked, so the interval is one that holds for all pairs.
    """
    levels = _levels(tables["results"], key)
    low, high = (pick(levels, key=lambda level: level.rate) for pick in (min, max))
    if high is low:  # all tie, which in a sample does not make them equal
        high = levels[-1]
    gap = _lead(_tallies(tables), high, low, comb(len(levels), 2))
    averaged = ", averaged over the other keys" if len(varied(tables["results"])) > 1 else ""
    if gap.high < 1e-12:
        return 0, f"The values of {key} all give the same win rate{averaged}."
    if gap.low <= 0:
        most = f"{100 * gap.high:.{decimals}f} points"
        return 0, f"These games are too few to tell the values of {key} apart{averaged}. They allow a gap of {most}."
    interval = f" (95% interval {point_span(gap.low, gap.high, decimals)})" if gap.low < gap.high else ""
    return gap.value, (
        f"With {key}={high.name} the game is won {percent(high.rate, decimals)}% of the time, and with "
        f"{key}={low.name} {percent(low.rate, decimals)}%{averaged}. "
        f"That is a gap of {100 * gap.value:.{decimals}f} points{interval}."
    )


def _steps(tables: Tables) -> Iterator[dict[str, Any]]:
    tallies = _tallies(tables)
    for key in varied(tables["results"]):
        first, *others = _levels(tables["results"], key)
        for level in others if len(others) < _MOST_VALUES else ():
            effect = columns("effect", _lead(tallies, level, first, len(others)))
            yield {"component": f"{key}: {level.name} against {first.name}", **effect}
