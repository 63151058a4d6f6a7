"""The games played so far under one seed, for commands that look at the data and then play on."""

import time
import warnings
from collections.abc import Sequence
from contextlib import closing
from hashlib import blake2b
from itertools import zip_longest

import pandas as pd

from boardlab.experiments.running.progress import Snapshot
from boardlab.experiments.running.saved_games import SavedGames
from boardlab.experiments.running.session import Session
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.checkpoint import TALLY
from boardlab.experiments.storage.encoding import tally_in
from boardlab.experiments.storage.ranges import Pieces, gaps, widest_cover
from boardlab.experiments.study.cells import Cell, Match
from boardlab.experiments.study.plan import Plan
from boardlab.sim.errors import StudyWarning

LONG_SECONDS = 30  # of play, in which somebody may well have saved a file
_NO_GAMES = Tally()


class TallyCache:
    """Gives the sums of any cell's first games, and plays only those that it does not have.

    With a `purpose` it plays other games than the study's seed gives, and always the same ones.
    Games that a run folder has saved are not played again. A command that is resumed so takes all its steps anew,
    sees the same sums at each, and decides as it did before.
    With `quiet`, the games give no warnings. That is for weak or hampered players whom the user has not asked for.
    """

    def __init__(self, plan: Plan, session: Session, purpose: str = "", quiet: bool = False) -> None:
        self._plan, self._session, self._seed = plan, session, plan.study.seed
        if purpose:
            self._seed = int.from_bytes(blake2b(f"{purpose} {self._seed}".encode(), digest_size=8).digest()) >> 1
        self._quiet = quiet
        self._saved = SavedGames(plan, session, self._seed)
        self._kept: dict[Match, dict[int, Tally]] = {}
        # For progress events: the cells that were asked for, and the latest sums of each match.
        self._cells: dict[tuple[tuple[int, ...], Match], Cell] = {}
        self._latest: dict[Match, Tally] = {}
        #: Now, or by the run that this one goes on from.
        self.games_played, self._warned = 0, quiet

    def tallies(self, wanted: Sequence[tuple[Cell, int]]) -> list[Tally]:
        """Return, for each cell, the sums of that many games from game 0. Equal matches share their games."""
        stops: dict[Match, tuple[Cell, set[int]]] = {}
        for cell, games in wanted:
            stops.setdefault(cell.match, (cell, set()))[1].add(games)
            if cell.seat or not cell.seats:  # a whole table is no row
                self._cells[cell.position, cell.match] = cell
        self._session.monitor.take_snapshot = self._snapshot
        self._session.equipped(self._plan, [cell for cell, _ in stops.values()])  # their weights are in their keys
        self._saved.check([(cell, max(counts)) for match, (cell, counts) in stops.items() if match not in self._kept])
        new = [
            [(cell, games) for games in sorted(counts - self._kept.setdefault(match, {}).keys())]
            for match, (cell, counts) in stops.items()
        ]
        for step in zip_longest(*new):
            self._reach([goal for goal in step if goal])
        for match, (_, counts) in stops.items():  # memory must not grow with the number of looks
            self._kept[match] = {games: self._kept[match][games] for games in counts}
        return [_of_seat(cell, self._kept[cell.match][games]) for cell, games in wanted]

    def _snapshot(self) -> Snapshot:
        cells, latest = list(self._cells.values()), self._latest.copy()

        def table() -> pd.DataFrame:
            played = [(cell, _of_seat(cell, latest[cell.match])) for cell in cells if cell.match in latest]
            return self._session.presentation.table_so_far(self._plan, played)

        return table

    def _reach(self, goals: Sequence[tuple[Cell, int]]) -> None:
        """Play each cell up to its number of games. Each goal has a match of its own."""
        session, sums, work, owners = self._session, [], [], []
        for index, (cell, stop) in enumerate(goals):
            kept = self._kept[cell.match]
            start = max((games for games in kept if games < stop), default=0)
            tally, lacking = self._known(cell.match, kept.get(start, _NO_GAMES), stop)
            sums.append(tally)
            work += [(cell, games) for games in lacking]
            owners += [index] * len(lacking)
            self.games_played += stop - start
            session.monitor.games_planned += tally.games - start
            session.monitor.games_done += tally.games - start
            if tally.games:
                self._latest[cell.match] = tally
        if not work:
            session.monitor.report()
        pieces = session.checkpoint and [Pieces(session.checkpoint, self._key(cell.match)) for cell, _ in work]
        began = time.monotonic()
        with closing(session.play(self._plan, work, self._seed)) as results:
            for played in results:
                owner = owners[played.number]
                sums[owner] = self._latest[goals[owner][0].match] = sums[owner] + played.tally
                self._saved.note(goals[owner][0].match, played)
                if pieces:
                    pieces[played.number].add(played.games, played.tally)
        if time.monotonic() - began > LONG_SECONDS:
            self._saved.warn_of_a_change([cell for cell, _ in goals])
        for (cell, stop), tally in zip(goals, sums, strict=True):
            assert tally.games == stop
            self._kept[cell.match][stop] = tally
            if not self._quiet:
                session.cautions.note(self._plan, cell.match, tally)
        if not self._warned and any(tally.counts["unfinished"] for tally in sums):
            message = f"{self._plan.game.title} has games that were stopped at its turn limit. Nobody wins those."
            warnings.warn(message, StudyWarning, stacklevel=3)
            self._warned = True

    def _known(self, match: Match, first: Tally, stop: int) -> tuple[Tally, list[range]]:
        """Return the sums of the games below `stop` that `first` and the checkpoint have, and the games they lack."""
        if not (checkpoint := self._session.checkpoint):
            return first, [range(first.games, stop)]
        key, own = self._key(match), range(first.games)
        cover = widest_cover([own, *checkpoint.spans(TALLY, key)], stop)
        parts = (first if games == own else tally_in(checkpoint.read(TALLY, key, games)) for games in cover)
        return sum(parts, _NO_GAMES), gaps(cover, stop)

    def _key(self, match: Match) -> str:
        return self._session.key(match, self._seed)


def _of_seat(cell: Cell, tally: Tally) -> Tally:
    return tally.seats[cell.seat - 1] if cell.seat else tally
