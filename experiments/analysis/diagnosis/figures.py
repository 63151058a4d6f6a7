"""Single figures, from the sums of probed games."""

from dataclasses import replace

import numpy as np

from boardlab.experiments.stats.lanes import Figure, games_by_lane
from boardlab.experiments.stats.tally import Tally
from boardlab.sim.game import LANES, SHARE_UNIT
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.probes.sums import UNIT


def lanes(tally: Tally, name: str, unit: int = 1) -> Floats:
    """Return a sum by lane, which is 0 if it never came up."""
    return np.asarray(tally.sums.get(name, np.zeros(LANES)) / unit, float)


def mean_of(tally: Tally, name: str, unit: int = 1) -> Figure:
    """Return a sum's mean over the games."""
    return Figure.ratio(lanes(tally, name, unit), games_by_lane(tally.games))


def share(tally: Tally) -> Figure:
    """Return the watched seat's share of the win. A draw counts as a win that all share."""
    return mean_of(tally, "results", SHARE_UNIT)


def free_share(tally: Tally) -> Figure:
    """Return the mean of all seats' shares, which the watched seat has too but for luck."""
    return _of_all_seats(tally, "results", SHARE_UNIT)


def effect(free: Tally, restricted: Tally) -> Figure:
    """Return the share of the win that a restriction costs."""
    return _loss(free, restricted, "results", SHARE_UNIT)


def lead_effect(free: Tally, restricted: Tally) -> Figure:
    """Return the lead over the best rival that a restriction costs, or without rivals the score."""
    return _loss(free, restricted, "leads", UNIT)


def _of_all_seats(tally: Tally, name: str, unit: int) -> Figure:
    return Figure.ratio(lanes(tally, f"seats' {name}", unit).mean(axis=0), games_by_lane(tally.games))


def _loss(free: Tally, restricted: Tally, name: str, unit: int) -> Figure:
    """Return the watched seat's figure in the free games less that in the restricted ones.

    Its luck beside the other seats is known to be 0 on average. As much of it is taken out as the two games do not
    share, so that a ban which changes the whole game does not get the free games' noise on top of its own.
    """
    own = mean_of(free, name, unit)
    loss, luck = own - mean_of(restricted, name, unit), own - _of_all_seats(free, name, unit)
    if (spread := float(luck.errors @ luck.errors)) < 1e-18:
        return loss
    part = min(max(float(loss.errors @ luck.errors) / spread, 0), 1)
    return replace(loss, value=loss.value - part * luck.value, errors=loss.errors - part * luck.errors)


def take_rate(tally: Tally, name: str) -> Figure:
    """Return the share of an action's offers at which it was taken."""
    return Figure.ratio(lanes(tally, f"taken {name}"), lanes(tally, f"offered {name}"))


def real_choices(tally: Tally) -> Figure:
    """Return the share of the moves that had more than one legal action."""
    return Figure.ratio(lanes(tally, "choices"), lanes(tally, "moves"))


def at_stage(tally: Tally, name: str, stage: int, unit: int = 1) -> Floats:
    """Return by lane one stage of a sum that has a row for each."""
    return np.asarray(tally.sums[name][stage] / unit, float) if name in tally.sums else np.zeros(LANES)


def wins_from(tally: Tally, who: str, stage: int) -> Figure:
    """Return how often the `leader`, the `favourite` or the `trailer` at a stage went on to win."""
    return Figure.ratio(at_stage(tally, f"{who} wins", stage, SHARE_UNIT), at_stage(tally, f"{who} games", stage))


def share_at(tally: Tally, name: str, stage: int) -> Figure:
    """Return the share of the games that a sum counts at a stage."""
    return Figure.ratio(at_stage(tally, name, stage), games_by_lane(tally.games))


def deal_share(tally: Tally) -> Figure:
    """Return the correlation between two plays of one deal, which is the share of the results' variance that it fixes.

    It is NaN if the results never vary. Its errors are those of leaving out each lane in turn.
    """
    games = games_by_lane(tally.games)
    sums, squares, products = (tally.sums[f"pair {name}"].astype(float) for name in ("sums", "squares", "products"))

    def correlation(kept: Floats) -> float:
        count = games @ kept
        means = np.square(sums @ kept / (2 * count)).sum()
        variance = (squares @ kept).sum() / (2 * count) - means
        return float(((products @ kept).sum() / count - means) / variance) if variance > 1e-6 else np.nan

    used = np.flatnonzero(games)
    if len(used) < 2 or np.isnan(value := correlation(np.ones(LANES))):
        return Figure.ratio(0 * games, 0 * games)
    errors = np.zeros(LANES)
    errors[used] = np.nan_to_num([value - correlation(1.0 * (np.arange(LANES) != lane)) for lane in used], nan=1)
    return Figure(value, errors, 1 / tally.games, len(used))
