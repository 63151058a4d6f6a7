"""Effects against a baseline, from `compare`."""

from collections.abc import Iterator, Sequence

import pandas as pd

from boardlab.experiments.analysis.tables import Record, cell_name, varied
from boardlab.experiments.reports.doubt import widest_doubt
from boardlab.experiments.reports.metric_sheets import effect_sheets
from boardlab.experiments.reports.parts import Chart, Sheet, games_columns, key_columns, peek_note, rate_column
from boardlab.experiments.reports.proposal import baseline_in_words, before_and_after, spread_findings, spread_sheets
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import counted, decimals_for, listed, percent, point_span, points

QUESTION = "What does the change do?"


def effect_decimals(table: pd.DataFrame) -> int:
    """Return the number of decimals that the intervals of the table's effects need."""
    return decimals_for(table["ci_low"], table["ci_high"])


def effect_columns(
    table: pd.DataFrame, heading: str, names: tuple[str, str, str] = ("effect", "ci_low", "ci_high")
) -> list[Column]:
    """Return the columns of an effect in points and of its interval. `names` are the table's three for them."""
    decimals, (effect, low, high) = effect_decimals(table), (table[name] for name in names)
    spans = ["same game" if a == b else point_span(a, b, decimals) for a, b in zip(low, high, strict=True)]
    return [Column(heading, [points(one, decimals) for one in effect]), Column("95%\ninterval", spans)]


def score_sheets(table: pd.DataFrame, keys: list[Column]) -> Iterator[Sheet]:
    """Yield the sheet of the effects on the score, if the table has them."""
    if "score_effect" in table:
        ends = zip(table["score_low"], table["score_high"], strict=True)
        figures = [
            Column("baseline\nscore", [f"{score:.2f}" for score in table["baseline_score"]]),
            Column("mean\nscore", [f"{score:.2f}" for score in table["mean_score"]]),
            Column("effect", [f"{effect:+z.2f}" if effect else "0.00" for effect in table["score_effect"]]),
            Column("95%\ninterval", ["same game" if a == b else f"{a:+z.2f} to {b:+z.2f}" for a, b in ends]),
        ]
        yield Sheet("The same for the score", keys, figures)


def score_text(row: Record) -> str:
    """Return a sentence on the score's change, to follow one on the win rate, or "" if the row has no score."""
    if "score_effect" not in row:
        return ""
    return f" The score changes by {row['score_effect']:+z.2f} ({row['score_low']:+z.2f} to {row['score_high']:+z.2f})."


def effect_text(row: Record, decimals: int) -> str:
    """Write a row's effect in points, with its 95% interval in brackets."""
    interval = point_span(row["ci_low"], row["ci_high"], decimals)
    return f"{points(row['effect'], decimals)} points (95% interval {interval})"


def differing(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table without the rows that are the same game as their baseline, unless all of them are."""
    differs = table["ci_low"] < table["ci_high"]
    return table[differs] if differs.any() else table


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the sheets of the effects on the win rate, on any score and on the game's own metrics."""
    table = tables["results"]
    decimals = effect_decimals(table)
    figures = [
        rate_column("baseline\nrate", table["baseline_rate"], decimals),
        rate_column("win\nrate", table["win_rate"], decimals, table["peeks"]),
        *effect_columns(table, "effect\nin points"),
        *games_columns(table),
    ]
    note = "Each interval holds for its row alone." + peek_note(table)
    yield Sheet(f"Against {baseline_in_words(table)}", key_columns(table), figures, note)
    yield from spread_sheets(table, decimals)
    yield from score_sheets(table, key_columns(table))
    yield from effect_sheets(table)


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the charts of the win rates before and after, and of the effects."""
    table = tables["results"]
    yield before_and_after(table, differing(table))
    caption = f"Each cell against {baseline_in_words(table)}."
    yield Chart("effects", caption, "rows.forest", differing(table), main=True, empty=not table["effect"].any())


def findings(tables: Tables) -> Iterator[str]:
    """Yield sentences on the spread across player counts, on what was changed, and on gains, drops and doubts."""
    whole = tables["results"]
    table, keys, baseline = differing(whole), varied(whole), baseline_in_words(whole)
    decimals = effect_decimals(table)
    if (table["ci_low"] == table["ci_high"]).all():
        yield f"Every cell is the same game as its baseline, {baseline}, so every effect is exactly 0."
        return
    if spreads := list(spread_findings(whole, decimals)):  # they have named a case that all rows share
        keys = varied(table)
    sentences = [*spreads, *_effect_findings(table.to_dict("records"), keys, baseline, decimals)]
    sentences[len(spreads) + 1 : len(spreads) + 1] = _draw_findings(table, keys, decimals)
    lead = max(len(spreads), 1)
    yield from (*sentences[:lead], *_changes(whole), *sentences[lead:])


def _effect_findings(rows: Sequence[Record], keys: list[str], baseline: str, decimals: int) -> Iterator[str]:
    higher, lower = [row for row in rows if row["ci_low"] > 0], [row for row in rows if row["ci_high"] < 0]
    unclear = [row for row in rows if row["ci_low"] <= 0 <= row["ci_high"]]
    if len(rows) > 1:
        kinds = (("higher", higher), ("lower", lower), ("not clearly different", unclear))
        counts = [f"{word} {_places(own, keys)}" for word, own in kinds if own]
        yield f"Against {baseline}, the win rate is {listed(counts)}."
    for word, own in (("gain", higher), ("drop", lower)):
        if own:
            row = max(own, key=lambda row: abs(row["effect"]))
            start = f"The largest {word} is" if len(rows) > 1 else f"Against {baseline}, the win rate changes by"
            rates = " to ".join(f"{percent(row[name], decimals)}%" for name in ("baseline_rate", "win_rate"))
            place = f", at {cell_name(row, keys)}" if keys else ""
            yield f"{start} {effect_text(row, decimals)}, from {rates}{place}.{score_text(row)}"
    if unclear:
        names = listed([cell_name(row, keys) for row in unclear], 3, "; ")
        start = f"What about {names}?" if len(rows) > 1 else f"Does the win rate differ from that with {baseline}?"
        yield f"{start} {widest_doubt(unclear, decimals)}{score_text(rows[0]) if len(rows) == 1 else ''}"
    if len(rows) > 1:
        yield "Each interval holds for its cell alone, so about one unchanged cell in 20 may look changed."


def _draw_findings(table: pd.DataFrame, keys: list[str], decimals: int) -> list[str]:
    """Return a sentence on the largest clear change in the draws, which moves every seat's win rate the same way."""
    rows = table.to_dict("records") if "draw_rate_effect" in table else []
    if not (clear := [row for row in rows if row["draw_rate_low"] > 0 or row["draw_rate_high"] < 0]):
        return []
    row = max(clear, key=lambda row: abs(row["draw_rate_effect"]))
    rates = " to ".join(f"{percent(row[name], decimals)}%" for name in ("baseline_draw_rate", "draw_rate"))
    place = cell_name(row, [key for key in keys if key != SEAT])
    return [f"Draws go from {rates} of the games{place and f' at {place}'}, which moves every seat's win rate."]


def _places(rows: Sequence[Record], keys: list[str]) -> str:
    if keys == [PLAYERS]:
        return f"with {listed([str(row[PLAYERS]) for row in rows])} players"
    return f"in {counted(len(rows), 'cell')}"


def _changes(table: pd.DataFrame) -> list[str]:
    if "changes" not in table.attrs:
        changed = table.attrs.get("changed")
        return [f"What was changed: {'; '.join(changed)}."] if changed else []
    if not table.attrs["changes"]:
        return ["The two runs record no change of settings, code or files."]
    return [f"Changed between the runs: {listed(table.attrs['changes'], 12)}."]
