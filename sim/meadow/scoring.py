"""Who has won, and the figures of finished games."""

from typing import Any

import numpy as np

from boardlab.sim.game import SHARE_UNIT, Metric, Outcomes
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.meadow.games import Games
from boardlab.sim.meadow.pieces import ROVER

_SPOTS = {"market": "market", **{f"action_{number}": f"action {number}" for number in range(1, 5)}, "bench": "bench"}
#: Each rating of a solo win, with its lowest score.
RATINGS = {"under 40": 0, "40-49": 40, "50-59": 50, "60 up": 60}
_LAST = 'The last bonus token: % of all games, but for "then won" of those in which it was placed'

METRICS = (
    Metric("mean_score", of="score", heading="mean score", kind="mean"),
    Metric("mean_turns", of="turns", heading="mean turns", kind="mean"),
    Metric("unfinished", of="unfinished", heading="unfinished games", kind="total"),
    Metric("mean_bonus", of="bonus", heading="mean bonus", kind="mean"),
    Metric("mean_rover", of="rover", per="solo", heading="Rover's score", kind="mean"),
    Metric("stale_rate", of="stale", per="aged", heading="stale market"),
    Metric("last_bonus_placed", of="last_bonus", heading="placed", group=_LAST),
    Metric("last_bonus_wins", of="last_bonus_wins", per="last_bonus", heading="then won", group=_LAST),
    Metric("last_bonus_decided", of="last_bonus_decided", heading="won only by it", group=_LAST),
    *(
        Metric(f"{spot}_rate", of=f"{spot}_turns", per="turns", heading=heading, group="Where tokens went: % of turns")
        for spot, heading in _SPOTS.items()
    ),
    *(
        Metric(f"rated_{least}", of=f"rated_{least}", per="solo", heading=name, group="Solo wins by score: % of games")
        for name, least in RATINGS.items()
    ),
)


def win_shares(scores: Ints, discoveries: Ints, players: int) -> Ints:
    """Return each seat's share of the win in SHARE_UNIT, as (games, players).

    Discoveries break ties. In the solo game `scores` holds Rover's too, and a tie is a win.
    """
    if players == 1:
        return (SHARE_UNIT * (scores[:, :1] >= scores[:, ROVER, None])).astype(np.int32)
    ranks = 100 * scores + discoveries
    best = ranks == ranks.max(axis=1, keepdims=True)
    shares: Ints = (best * (SHARE_UNIT // best.sum(axis=1, keepdims=True))).astype(np.int32)
    return shares


def outcomes(games: Games) -> Outcomes:
    """Return the wins and the counts behind `METRICS` for a block of finished games, by seat and in total."""
    rules, table = games.rules, games.states["table"]
    players, count = rules.players, len(table)
    areas = table["areas"][:, : max(players, ROVER + 1)]
    scores, placed = areas["tableau"]["score"], areas["tableau"]["bonuses"]
    shares = win_shares(scores, areas["discoveries"], players)
    last = (placed == len(rules.bonuses)) & (placed > 0)
    bonus_points, rounds = np.cumsum([0, *rules.bonuses], dtype=np.int32), table["round"].copy()
    rating = np.digitize(scores[:, 0], list(RATINGS.values())) - 1

    def of_seat(seat: int) -> Outcomes:
        """Return one seat's share of each win, and its counts."""
        turns, lessened = areas["turns"][:, seat].astype(np.int32), scores.copy()
        lessened[:, seat] -= last[:, seat] * sum(rules.bonuses[-1:])
        without = win_shares(lessened, areas["discoveries"], players)
        counts: dict[str, Any] = {
            "score": scores[:, seat].copy(),
            "turns": turns.sum(axis=1, dtype=np.int32),
            "unfinished": np.zeros(count, np.bool_),
            "bonus": bonus_points[placed[:, seat]],
            "rover": scores[:, ROVER].copy() if players == 1 else np.zeros(count, np.int32),
            "solo": np.full(count, players == 1),
            "stale": table["stale"].copy(),
            "aged": table["aged"].copy(),
            "last_bonus": last[:, seat],
            "last_bonus_wins": last[:, seat] * shares[:, seat],
            "last_bonus_decided": last[:, seat] & (shares[:, seat] > 0) & (without[:, seat] == 0),
        }
        counts |= {f"{spot}_turns": turns[:, index] for index, spot in enumerate(_SPOTS)}
        solo_win = (shares[:, seat] > 0) & (players == 1)
        counts |= {f"rated_{least}": solo_win & (rating == index) for index, least in enumerate(RATINGS.values())}
        return Outcomes(shares[:, seat], rounds, counts, {"wins": SHARE_UNIT, "last_bonus_wins": SHARE_UNIT})

    return Outcomes.of_table([of_seat(seat) for seat in range(players)])
