"""Making sure that saved games are still the games that this run plays, by playing some of them again.

No list of the ways to read a file is complete, so hashes alone cannot show that a user's game is unchanged.
"""

import time
import warnings
from collections.abc import Sequence
from contextlib import closing

from boardlab.experiments.loading.fingerprint import Fingerprints
from boardlab.experiments.running.released_games import agrees, lacks_sums, largest_range, refile, sample_of
from boardlab.experiments.running.scheduler import Work
from boardlab.experiments.running.session import Session
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.checkpoint import CHECKPOINT, DIGESTS, TALLY, Checkpoint, read_all
from boardlab.experiments.storage.game_digests import DIGEST_BYTES, MOST_DIGESTS, by_game, game_digests
from boardlab.experiments.study.cells import Cell, Match
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.workers.blocks import Played, only, play_block
from boardlab.experiments.workers.faults import Fault
from boardlab.sim.errors import BadInput, StudyWarning
from boardlab.sim.readers.files import shown

# What a check may cost: this many seconds, or this share of the games that are still to be played.
_SECONDS, _SHARE = 0.4, 0.01
_REPLAY_SECONDS = 0.05  # less, since a program may ask for many replays
_LOOKS = (1, 4, 16, 64, MOST_DIGESTS)  # further games of each cell, for as long as the time lasts
_WHY = "A file that your code reads has changed, or the code takes luck from elsewhere than `rng`."


class SavedGames:
    """Keeps digests of some games of each cell of one seed, and checks a run folder's games before they are used."""

    def __init__(self, plan: Plan, session: Session, seed: int) -> None:
        self._plan, self._session, self._seed = plan, session, seed
        self._digests: dict[Match, dict[int, bytes]] = {}
        self._outdated = False

    def note(self, match: Match, played: Played) -> None:
        """Keep the digests of new games, until the cell has enough."""
        if not played.digests or played.games.step != 1:
            return
        known = self._digests.setdefault(match, {})
        if digests := played.digests[: max(MOST_DIGESTS - len(known), 0) * DIGEST_BYTES]:
            known |= by_game(played.games, digests)
            if checkpoint := self._session.checkpoint:
                games = played.games[: len(digests) // DIGEST_BYTES]
                checkpoint.keep(DIGESTS, self._session.key(match, self._seed), games, lambda: digests)

    def check(self, goals: Sequence[tuple[Cell, int]]) -> None:
        """Refuse the folder if these cells' saved games come out otherwise now, or drop them under `--overwrite`.

        Each cell comes with the number of games that is wanted of it.
        """
        session, checkpoint = self._session, self._session.checkpoint
        if not (checkpoint and checkpoint.was_found):
            return
        own = [
            (cell, games, session.key(cell.match, self._seed)) for cell, games in goals if not cell.match.is_built_in
        ]
        lacking = 0
        for cell, games, key in own:
            known = self._digests.setdefault(cell.match, {})
            for span in checkpoint.spans(DIGESTS, key):
                known |= by_game(span, checkpoint.read(DIGESTS, key, span))
            lacking += max(games - sum(map(len, checkpoint.spans(TALLY, key))), 0)
        cells = [cell for cell, _, _ in own]
        if not self._outdated and (found := self._first_difference(cells, lacking, here=not lacking)):
            self._refuse_unless_replacing(
                f"holds a run whose games do not come out the same now: {found} differs. {_WHY}"
            )
            self._outdated = True  # the cells that seem the same may differ in games that were not tried
        if self._outdated:
            for cell, _, key in own:
                checkpoint.drop_all(key)
                del self._digests[cell.match]
            checkpoint.save()
        self._take_over_released(checkpoint, [cell for cell, _ in goals])

    def warn_of_a_change(self, cells: Sequence[Cell]) -> None:
        """Warn if games from the start of a long round of play come out otherwise at its end."""
        if found := self._first_difference(cells, 0, here=False):
            message = f"Played again at the end of the run, {found} went otherwise, so the results may blend two games."
            warnings.warn(f"{message} {_WHY}", StudyWarning, stacklevel=2)

    def _first_difference(self, cells: Sequence[Cell], lacking: int, here: bool) -> str:
        """Return the name of a game whose digest is another now, or nothing. `lacking` games are still to be played."""
        spent, start, last = 0.0, 0, 0.0
        for count in _LOOKS:
            work = [
                (cell, games)
                for cell in cells
                for games in _runs(sorted(self._digests.get(cell.match, ()))[start : start + count])
            ]
            if not work:
                break
            seconds = 0.0
            for cell, played in self._play(work, here):
                seconds += played.seconds
                for game, digest in by_game(played.games, played.digests).items():
                    if digest != self._digests[cell.match][game]:
                        named = self._plan.describe(cell, seat=False)
                        return f"game {game} of the cell {named}" if named else f"game {game}"
            # The next look has four times the games, and a block's fixed cost does not grow with them.
            spent, expected = spent + seconds, seconds + 4 * max(seconds - last, 0)
            if spent + expected > max(_SECONDS, _SHARE * lacking * seconds / sum(len(games) for _, games in work)):
                break
            start, last = start + count, seconds
        return ""

    def _take_over_released(self, checkpoint: Checkpoint, cells: Sequence[Cell]) -> None:
        """File what the release saved of these cells under today's keys, if a sample of it is played the same."""
        found = [
            (cell, key, largest[1], sample_of(largest[0]))
            for cell in cells
            if (largest := largest_range(checkpoint, key := self._session.released_key(cell.match, self._seed)))
        ]
        again = {cell.match: Tally() for cell, *_ in found}
        for cell, played in self._play([(cell, games) for cell, _, _, sample in found for games in sample]):
            again[cell.match] += played.tally
            self.note(cell.match, played)
        same = [(cell, key) for cell, key, saved, sample in found if agrees(saved, again[cell.match], sample)]
        if len(same) < len(found):
            self._refuse_unless_replacing(
                "holds a run of an earlier boardlab, whose games do not come out the same today."
            )
        for cell, key in same:
            if lacks_sums(checkpoint, key, again[cell.match], self._plan.game.finds_metrics):
                checkpoint.drop_all(key)  # the same games are played anew
            else:
                refile(checkpoint, key, self._session.key(cell.match, self._seed))

    def _play(self, work: Work, here: bool = False) -> list[tuple[Cell, Played]]:
        with closing(self._session.play_again(self._plan, work, self._seed, here)) as results:
            return [(work[played.number][0], played) for played in results]

    def _refuse_unless_replacing(self, cause: str) -> None:
        folder = self._session.folder
        assert folder
        if not folder.may_replace:
            fix = "Name a new folder, or add --overwrite to play them anew."
            raise BadInput.at(f"--out {shown(folder.path)}", cause, fix)


def warn_if_games_differ(plan: Plan, cell: Cell, game: int) -> None:
    """Warn if the study is a run folder whose games of this cell come out otherwise now. `game` is tried first."""
    manifest, seed = plan.study.manifest, plan.study.seed
    if not manifest or cell.match.is_built_in:
        return
    fingerprint = Fingerprints(manifest["boardlab"], manifest["code"], manifest["rules_version"])
    rows = read_all(plan.study.document.folder / CHECKPOINT, DIGESTS, fingerprint.key(cell.match, seed))
    saved = {one: digest for games, body in rows.items() for one, digest in by_game(games, body).items()}
    deadline = time.monotonic() + _REPLAY_SECONDS
    for one in sorted(saved, key=lambda one: one != game):
        played = play_block(cell.match, only(one), seed)
        if isinstance(played, Fault) or game_digests(played) != saved[one]:
            message = f"{plan.study.name}: its game {one} now comes out otherwise, so this may not be its game."
            warnings.warn(f"{message} {_WHY}", StudyWarning, stacklevel=3)
            return
        if time.monotonic() > deadline:
            return


def _runs(games: Sequence[int]) -> list[range]:
    """Return rising game numbers as ranges."""
    runs: list[range] = []
    for game in games:
        if runs and runs[-1].stop == game:
            runs[-1] = range(runs[-1].start, game + 1)
        else:
            runs.append(range(game, game + 1))
    return runs
