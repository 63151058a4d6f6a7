"""How fair a competitive game's seats are, from a sweep."""

from collections.abc import Iterator
from math import comb

import pandas as pd

from boardlab.experiments.analysis.tables import cell_name, columns, varied
from boardlab.experiments.reports.parts import Chart
from boardlab.experiments.stats.paired import contrast, mean_of, minus
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.stored_run import Tables, stored_tallies
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.text.numbers import percent, point_span

_MOST_SENTENCES = 12


def _games(tables: Tables) -> list[tuple[pd.DataFrame, list[Tally]]]:
    """Return the rows of each cell's seats, with their tallies."""
    table, tallies = tables["results"], stored_tallies(tables["tallies"])
    keys = [key for key in varied(table) if key != SEAT]
    parts = [part for _, part in table.groupby(keys, sort=False)] if keys else [table]
    return [(part, [tallies[row] for row in part.index]) for part in parts]


def seat_findings(tables: Tables, decimals: int) -> Iterator[str]:
    """Yield a sentence for each cell on the gap between its best seat and its worst."""
    keys, games = [key for key in varied(tables["results"]) if key != SEAT], _games(tables)
    for part, tallies in games[:_MOST_SENTENCES]:
        rows = sorted(zip(part.to_dict("records"), tallies, strict=True), key=lambda pair: pair[1].win_rate)
        (last, behind), (first, ahead) = rows[0], rows[-1]
        start = f"At {cell_name(first, keys)}, seat" if keys else "Seat"
        rates = f"{start} {first[SEAT]} wins {percent(ahead.win_rate, decimals)}%"
        if len(rows) == 1:
            yield f"{rates} of the games."
            continue
        gap = contrast([(1, ahead), (-1, behind)], comb(len(rows), 2))
        verdict = "That is an advantage" if gap.low > 0 else "No advantage shows: the gap is one"
        yield (
            f"{rates} and seat {last[SEAT]} {percent(behind.win_rate, decimals)}%. {verdict} of "
            f"{100 * gap.value:.{decimals}f} points (95% interval {point_span(gap.low, gap.high, decimals)})."
        )
    if len(games) > _MOST_SENTENCES:
        yield "The table has the other cells."
    yield "A shared win is split among its winners."


def seat_charts(tables: Tables) -> Iterator[Chart]:
    """Yield the chart of each seat against the average of its table, if the results have several seats."""
    keys = varied(tables["results"])
    effects = [
        {key: row[key] for key in keys}
        | {"games": tally.games}
        | columns("effect", contrast(minus([(1, tally)], mean_of(tallies)), len(tallies)))
        for part, tallies in _games(tables)
        for row, tally in zip(part.to_dict("records"), tallies, strict=True)
    ]
    if SEAT in keys:
        yield Chart("effects", "Each seat against the average of its table.", "rows.forest", pd.DataFrame(effects))
