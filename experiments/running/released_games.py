"""Going on with the games that a released boardlab saved, although its source had another hash.

A seed keeps its games from one release to the next, unless a wrong result was corrected. So a sample of each cell's
saved games is played again, and if it gives the same sums they are filed under today's key.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from boardlab.experiments.loading.fingerprint import Fingerprints
from boardlab.experiments.stats.tally import DRAWS, Tally
from boardlab.experiments.storage.checkpoint import RECORDS, TALLY, Checkpoint
from boardlab.experiments.storage.encoding import tally_in
from boardlab.experiments.study.cells import Match
from boardlab.sim.game import LANES
from boardlab.sim.turn.signals import BLIND, SECRET_PICKS

#: The version and the one hash of all source that commit 899c08c wrote into its manifests and keys.
RELEASED = ("0.1.0", "e2f9b7bce6f3f6ee")
_SAMPLE = 512  # games at least, which shows a change in one game of a hundred with a chance of 99%
_WHOLE_UP_TO = 4_096  # games; below that, the sample's lanes would cost more than all games in one block


class ReleasedGames:
    """Finds and takes over what the release saved of one game's cells."""

    def __init__(self, rules_version: int) -> None:
        self.fingerprint = Fingerprints(*RELEASED, rules_version)

    def migrate(self, old: dict[str, Any], today: dict[str, Any], keys: Mapping[Match, str]) -> dict[str, Any]:
        """Return a released manifest as if today's code had written it. `keys` has today's key for each match."""
        if (old["boardlab"], old["code"]) != RELEASED:
            return old
        renamed = {self.fingerprint(match): key for match, key in keys.items()}
        cells = [renamed.get(str(cell), cell) for cell in old["cells"]]
        return old | {"boardlab": today["boardlab"], "code": today["code"], "cells": cells}


def largest_range(checkpoint: Checkpoint, key: str) -> tuple[range, Tally] | None:
    """Return the most games that are saved in one piece under the key, with their sums."""
    games = max(checkpoint.spans(TALLY, key), key=len, default=None)
    return None if games is None else (games, tally_in(checkpoint.read(TALLY, key, games)))


def sample_of(games: range) -> list[range]:
    """Return the games to play again: all of them, or whole lanes, since only a lane's sums are saved."""
    if len(games) <= _WHOLE_UP_TO:
        return [games]
    return [games[lane::LANES] for lane in range(-(-_SAMPLE * LANES // len(games)))]


def agrees(saved: Tally, again: Tally, sample: Sequence[range]) -> bool:
    """Return whether the sample, played again, gives the sums that were saved for its lanes."""
    lanes = sorted({game % LANES for games in sample for game in games[:LANES]})

    def sums(tally: Tally, like: Tally) -> Iterable[object]:
        """Yield those of a tally's sums that the saved one has too."""
        yield [tally.units.get(name) for name in like.counts], tally.lane_wins[lanes].tolist()
        yield None if tally.lane_scores is None else np.take(tally.lane_scores, lanes).tolist()
        yield [tally.counts.get(name) for name in like.counts] if saved.games == again.games else None

    # In a competitive game, results rest on the seats' sums alone.
    pairs = list(zip(saved.seats or [saved], again.seats or [again], strict=False))
    return len(saved.seats) == len(again.seats) and all([*sums(old, old)] == [*sums(new, old)] for old, new in pairs)


def lacks_sums(checkpoint: Checkpoint, key: str, again: Tally, finds_metrics: bool) -> bool:
    """Return whether the saved games lack what is counted today: the game's own metrics, a draw, or a warning's cause.

    `again` has the sample's sums.
    """
    saved = (tally_in(checkpoint.read(TALLY, key, games)) for games in checkpoint.spans(TALLY, key))
    drawn = (len(one.seats) > 1 and one.counts["wins"] + one.counts["unfinished"] < one.games for one in saved)
    return (
        finds_metrics
        or any(name.startswith((SECRET_PICKS, BLIND)) for name in again.signals)
        or (DRAWS in again.counts and any(drawn))
    )


def refile(checkpoint: Checkpoint, old_key: str, key: str) -> None:
    """Move all that is saved under one key to another. Each body is read only as it is written."""
    for kind in (TALLY, RECORDS):
        for games in checkpoint.spans(kind, old_key):
            checkpoint.keep(kind, key, games, partial(checkpoint.read, kind, old_key, games))
    checkpoint.save()
    checkpoint.drop_all(old_key)
    checkpoint.save()
