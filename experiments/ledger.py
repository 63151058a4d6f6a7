"""The games played so far under one seed, for commands that look at the data and then play on."""

import warnings
from collections.abc import Sequence
from hashlib import blake2b

from boardlab.experiments.cells import Cell, Match
from boardlab.experiments.plan import Plan
from boardlab.experiments.runner import Runner
from boardlab.experiments.tally import Tally
from boardlab.sim.errors import StudyWarning


class Ledger:
    """With a `purpose` it plays other games than the study's seed gives, and always the same ones."""

    def __init__(self, plan: Plan, runner: Runner, purpose: str = "") -> None:
        self._plan, self._runner, self._seed = plan, runner, plan.study.seed
        if purpose:
            self._seed = int.from_bytes(blake2b(f"{purpose} {self._seed}".encode(), digest_size=8).digest()) >> 1
        self._kept: dict[Match, dict[int, Tally]] = {}
        self.games_played, self._warned = 0, False

    def tallies(self, wanted: Sequence[tuple[Cell, int]]) -> list[Tally]:
        """For each cell, the sums of that many games from game 0. Equal matches share their games."""
        stops: dict[Match, tuple[Cell, set[int]]] = {}
        for cell, games in wanted:
            stops.setdefault(cell.match, (cell, set()))[1].add(games)
        work = []
        for match, (cell, counts) in stops.items():
            known = {0, *self._kept.get(match, ())}
            for games in sorted(counts - known):
                work.append((cell, range(max(start for start in known if start < games), games)))
                known.add(games)
        for (cell, numbers), tally in zip(work, self._runner.play(self._plan, work, self._seed), strict=True):
            kept = self._kept.setdefault(cell.match, {})
            kept[numbers.stop] = kept[numbers.start] + tally if numbers.start else tally
            self.games_played += len(numbers)
            if tally.counts["unfinished"] and not self._warned:
                message = f"{self._plan.game.title} has games that were stopped at its turn limit. Nobody wins those."
                warnings.warn(message, StudyWarning, stacklevel=2)
                self._warned = True
        for match, (_, counts) in stops.items():  # memory must not grow with the number of looks
            self._kept[match] = {games: self._kept[match][games] for games in counts}
        whole = (self._kept[cell.match][games] for cell, games in wanted)
        return [one.seats[cell.seat - 1] if cell.seat else one for one, (cell, _) in zip(whole, wanted, strict=True)]
