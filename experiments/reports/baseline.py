"""A sweep's table as seen from its reference: the game as it is, and each key varied alone from there."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from boardlab.experiments.analysis.tables import cell_name, columns, varied
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.paired import contrast
from boardlab.experiments.storage.stored_run import Tables, stored_tallies
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.text.values import label

Values = Mapping[str, Any]  # of the swept keys


class Baseline:
    """The reference cells of a sweep or of exact values, and the rows that differ from them in one key."""

    def __init__(self, tables: Tables) -> None:
        self.table = table = tables["results"]
        self.tallies = stored_tallies(tables["tallies"]) if "tallies" in tables else []
        self._keys = [key for key in varied(table) if not (key == SEAT and table.attrs["competitive"])]
        #: The keys that are varied one at a time, with those first all of whose values are the game as it is.
        self.keys = [key for key in self._keys if key != PLAYERS]
        reference = table.attrs.get("reference") or self._first_values()
        self.modes = [key for key in self.keys if key in reference["modes"]]
        self.keys.sort(key=lambda key: key not in self.modes)
        self.by_count = PLAYERS in self._keys
        self.cells: list[Values] = reference["cells"]  # one for each player count
        self.usual: Values = self.cells[reference["usual"]]
        self.about: str = reference["about"]
        #: Words for the player count, where there is only one.
        count = reference.get("players")
        self.with_players = f" with {count} player{'' if count == '1' else 's'}" if count else ""
        #: The key that puts components into play, if the sweep has cells without any, and what one is called.
        self.components, self.noun = reference.get("components"), reference.get("noun", "")
        self._bare: list[Values] = reference.get("bare", [])
        self._rows: dict[tuple[str, ...], list[int]] = {}
        for row, values in enumerate(table[self._keys].to_dict("records") if self._keys else [{}] * len(table)):
            self._rows.setdefault(self._name(values), []).append(row)

    def _first_values(self) -> dict[str, Any]:
        """Return a reference for a run that recorded none: each key's first value."""
        table = self.table
        firsts = table.drop_duplicates(PLAYERS) if PLAYERS in self._keys else table.head(1)
        cells = [{key: row[key] for key in self._keys} for row in firsts.to_dict("records")]
        about = f"with {cell_name(cells[0], self.keys)}" if self.keys else "in this study"
        return {"cells": cells, "usual": 0, "modes": [], "about": about}

    def _name(self, values: Mapping[Any, Any]) -> tuple[str, ...]:
        return tuple(label(values[key]).removesuffix(".0") for key in self._keys)

    def rows(self, cell: Values) -> list[int]:
        """Return a cell's rows: one, or in a competitive game one for each seat."""
        return self._rows.get(self._name(cell), [])

    def values(self, key: str) -> list[Any]:
        """Return a key's values, in the study's order."""
        return list(self.table[key].drop_duplicates().tolist())

    def along(self, key: str | None = None) -> pd.DataFrame:
        """Return the reference's rows at each player count and, with a key, at each of that key's values."""
        changes = [{key: value} for value in self.values(key)] if key else [{}]
        rows = sorted(row for cell in self.cells for change in changes for row in self.rows({**cell, **change}))
        others = [other for other in self.keys if other != key]
        part = self.table.iloc[rows].drop(columns=others)
        held = cell_name(self.usual, [other for other in others if len({one[other] for one in self.cells}) == 1])
        part.attrs["keys"] = [own for own in part.attrs["keys"] if own not in others]
        part.attrs["settled"] = ", ".join(filter(None, [part.attrs["settled"], held]))
        return part

    def difference(self, row: int, base: int, together: int = 1) -> Estimate:
        """Return one row's win rate less another's. The intervals of `together` such differences hold at once."""
        if not self.tallies:  # exact values
            return Estimate(*[float(self.table["win_rate"].iloc[row] - self.table["win_rate"].iloc[base])] * 3)
        return contrast([(1, self.tallies[row]), (-1, self.tallies[base])], together)

    def effects(self, key: str) -> pd.DataFrame:
        """Return the effect of each of a key's values at each player count.

        It is against the reference or, for the key of the components, against having none.
        """
        values, found = self.values(key), []
        for cell, base in zip(self.cells, self._bare if key == self.components else self.cells, strict=True):
            for value in values:
                [row], [against] = self.rows({**cell, key: value}), self.rows(base)
                if row != against:
                    effect = self.difference(row, against, max(len(values) - (key != self.components), 1))
                    count = {PLAYERS: cell[PLAYERS]} if self.by_count else {}
                    figures = {"component": label(value), "row": row, "usual": cell is self.usual}
                    figures["games"] = self.tallies[row].games if self.tallies else 0
                    found.append(count | figures | columns("effect", effect))
        return pd.DataFrame(found)

    def is_idle(self, key: str) -> bool:
        """Return whether all of a key's values give the reference's very games."""
        return key != self.components and not self.effects(key)[["ci_low", "ci_high"]].any(axis=None)

    def matters_anywhere(self, key: str) -> bool:
        """Return whether two cells that differ only in this key have different win rates."""
        others = [other for other in self._keys if other != key]
        return bool(others) and bool((self.table.groupby(others, sort=False)["win_rate"].nunique() > 1).any())

    def without_components(self) -> str:
        """Name what the components are measured against, as in "no tile (variant=hard)"."""
        bare = self._bare[self.cells.index(self.usual)]
        others = [key for key in self.keys if key != self.components and bare[key] != self.usual[key]]
        return f"no {self.noun}" + (f" ({cell_name(bare, others)})" if others else "")
