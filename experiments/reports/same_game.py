"""Showing cells that are the same game once."""

from collections.abc import Collection, Hashable
from math import prod

import pandas as pd

from boardlab.experiments.analysis.tables import varied
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.values import ANY, label


def each_game_once(tables: Tables, apart: Collection[str] = ()) -> pd.DataFrame:
    """Return a sweep's results with the rows that are one game along whole axes merged into one.

    That row says "any" for those axes. Rows that differ in a key in `apart` stay apart.
    """
    table = tables["results"]
    if "played_as" not in tables.get("tallies", ()):
        return table
    labels = {key: list(map(label, table[key].tolist())) for key in varied(table)}
    sizes = {key: len(set(own)) for key, own in labels.items()}
    alike: dict[Hashable, list[int]] = {}
    for row, game in enumerate(tables["tallies"]["played_as"].tolist()):
        alike.setdefault((game, *(labels[key][row] for key in apart)), []).append(row)
    kept, merged = [], set()
    for rows in alike.values():
        spread = {key: len({own[row] for row in rows}) for key, own in labels.items()}
        whole = all(spread[key] in (1, sizes[key]) for key in labels) and prod(spread.values()) == len(rows)
        kept += rows[:1] if whole else rows
        for key in (key for key in labels if whole and spread[key] > 1):
            labels[key][rows[0]] = ANY
            merged.add(key)
    return table.assign(**{key: labels[key] for key in merged}).iloc[sorted(kept)]
