"""Short digests of single games, by which a later run tells whether the same seed still gives the same games."""

import zlib

import numpy as np

from boardlab.sim.game import Outcomes

#: So many games of each cell get one.
MOST_DIGESTS = 256
DIGEST_BYTES = 4


def game_digests(outcomes: Outcomes) -> bytes:
    """Return a digest of all that is known of each of the block's first games."""
    tables = (outcomes, *outcomes.seats)
    figures = [one for table in tables for one in (table.won, table.rounds, *table.counts.values())]
    rows = np.column_stack([np.asarray(figure[:MOST_DIGESTS], "<i8") for figure in figures])
    return b"".join(zlib.crc32(row.tobytes()).to_bytes(DIGEST_BYTES) for row in rows)


def by_game(games: range, digests: bytes) -> dict[int, bytes]:
    """Return the digests of a range's first games, by game number."""
    return {
        game: digests[at : at + DIGEST_BYTES]
        for game, at in zip(games, range(0, len(digests), DIGEST_BYTES), strict=False)
    }
