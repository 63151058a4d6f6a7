"""What components are worth in one cell: alone, in company, as whole draws and in pairs."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from boardlab.experiments.analysis.tables import columns
from boardlab.experiments.stats.paired import Terms, contrast, mean_of, minus, ranks, score_figures, total
from boardlab.experiments.stats.shared_baseline import deserved_games, pairing, steadied
from boardlab.experiments.stats.tally import SCORE, Tally
from boardlab.sim.game import Components

#: The components that are in play.
Mix = tuple[str, ...]
#: Stands among the mixes for all the games without a component, which may be more than each component has.
WHOLE_BASELINE: Mix = ("", "")
_LEAST_FOR_MEAN = 3
_Rows = list[dict[str, Any]]
_MOST_IN_PAIRS = 8  # components; the pairs of more would be most of the games


def widest_effect(tallies: Sequence[Tally]) -> float:
    """Return the widest half-width among the components' effects alone, from the tallies of `Worth.singles`."""
    none, *alone = tallies
    return max(contrast([(1, one), (-1, none)], len(alone)).reach for one in alone)


class Worth:
    """The mixes of components to play in one cell, and the rows of `impact` that their tallies give."""

    def __init__(self, components: Components) -> None:
        self.names = names = components.names
        self._usage = components.usage
        self.singles: list[Mix] = [(), *((name,) for name in names)]
        self.draws: list[Mix] = list(combinations(names, components.drawn)) if components.drawn else []
        self.pairs: list[Mix] = (
            list(combinations(names, 2)) if components.combine and len(names) <= _MOST_IN_PAIRS else []
        )
        self.tables = ["components"]
        if self.draws:
            self.tables.append("draws")
        if self.pairs:
            self.tables.append("pairs")

    def needs(self, table: str) -> list[Mix]:
        """Return the mixes that must be played for a table: "components", "draws" or "pairs"."""
        return {"components": self.singles + self.draws, "draws": self.draws, "pairs": self.singles + self.pairs}[table]

    def baseline_games(self, tallies: Mapping[Mix, Tally]) -> int:
        """Return how many games the mix without components deserves, as the baseline of them all."""
        return deserved_games([tallies[mix] for mix in self.singles[1:]], tallies[()])

    def rows(self, table: str, tallies: Mapping[Mix, Tally], leads: Mapping[Mix, Tally]) -> _Rows:
        """Return a table's rows, highest effect first: on the lead if there are `leads`, and else on the win rate.

        The table of components needs `WHOLE_BASELINE` among the mixes.
        """
        rows = {"components": self._components, "draws": self._draws, "pairs": self._pairs}[table](tallies)
        if leads and table == "components":
            rows = [row | figures for row, figures in zip(rows, self._leads(tallies, leads), strict=True)]
        return sorted(rows, key=lambda row: row.get("lead_rank", row["rank"]))

    def _sides(self, tallies: Mapping[Mix, Tally], figures: Mapping[Mix, Tally]) -> dict[Mix, tuple[Terms, Terms]]:
        """Return each component alone with its baseline, from `figures`. The `tallies` say how well they are paired."""
        return {
            mix: (
                [(1.0, figures[mix])],
                steadied(pairing(tallies[mix], tallies[()]), figures[()], figures[WHOLE_BASELINE]),
            )
            for mix in self.singles[1:]
        }

    def _from_mean(self, name: str, tallies: Mapping[Mix, Tally], of: str = "wins") -> _Rows:
        """Return each component against the mean of them all, which needs no baseline."""
        own = [tallies[mix] for mix in self.singles[1:]]
        if len(own) < _LEAST_FOR_MEAN:
            return [{} for _ in own]
        return [columns(name, contrast(minus([(1.0, one)], mean_of(own)), len(own), of), name) for one in own]

    def _leads(self, tallies: Mapping[Mix, Tally], leads: Mapping[Mix, Tally]) -> _Rows:
        effects = [minus(*sides) for sides in self._sides(tallies, leads).values()]
        from_mean = self._from_mean("lead_from_mean", leads, SCORE)
        return [
            columns("lead_effect", contrast(effect, len(effects), SCORE), "lead")
            | {"lead_rank": place.rank, "lead_rank_best": place.best, "lead_rank_worst": place.worst}
            | among
            for effect, place, among in zip(effects, ranks(effects, SCORE), from_mean, strict=True)
        ]

    def _components(self, tallies: Mapping[Mix, Tally]) -> _Rows:
        rows = _ranked("component", self._sides(tallies, tallies))
        for row, among in zip(rows, self._from_mean("from_mean", tallies), strict=True):
            row |= {"baseline_games": tallies[WHOLE_BASELINE].games} | among
        if self._usage:
            for row, mix in zip(rows, self.singles[1:], strict=True):
                row["mean_uses"] = tallies[mix].mean(self._usage)
                row["used_rate"] = tallies[mix].mean(f"any_{self._usage}")
        if self.draws:
            company: dict[Mix, tuple[Terms, Terms]] = {
                (name,): (
                    mean_of(tallies[draw] for draw in self.draws if name in draw),
                    mean_of(tallies[draw] for draw in self.draws if name not in draw),
                )
                for name in self.names
            }
            kept = {"effect": "effect", "ci_low": "low", "ci_high": "high"}
            kept |= {name: name for name in ("rank", "rank_best", "rank_worst")}
            for row, among in zip(rows, _ranked("component", company), strict=True):
                row |= {f"company_{name}": among[column] for column, name in kept.items()}
        return rows

    def _draws(self, tallies: Mapping[Mix, Tally]) -> _Rows:
        average = mean_of(tallies[draw] for draw in self.draws)
        return _ranked("draw", {draw: ([(1.0, tallies[draw])], average) for draw in self.draws})

    def _pairs(self, tallies: Mapping[Mix, Tally]) -> _Rows:
        """Return a row for each pair, against the win rate that it would have if its two effects simply added up."""
        added: dict[Mix, tuple[Terms, Terms]] = {
            pair: ([(1, tallies[pair])], [(1, tallies[pair[:1]]), (1, tallies[pair[1:]]), (-1, tallies[()])])
            for pair in self.pairs
        }
        rows = _ranked("pair", added)
        for row in rows:
            row["verdict"] = "help" if row["ci_low"] > 0 else "hinder" if row["ci_high"] < 0 else "unclear"
        return rows


def _ranked(column: str, sides: Mapping[Mix, tuple[Terms, Terms]]) -> _Rows:
    effects = [minus(own, baseline) for own, baseline in sides.values()]
    return [
        {
            column: "+".join(mix),
            "games": own[0][1].games,
            "baseline_rate": total(baseline),
            "win_rate": total(own),
            **columns("effect", contrast(effect, len(effects))),
            "rank": place.rank,
            "rank_best": place.best,
            "rank_worst": place.worst,
            **score_figures(own, baseline, len(effects)),
        }
        for (mix, (own, baseline)), effect, place in zip(sides.items(), effects, ranks(effects), strict=True)
    ]
