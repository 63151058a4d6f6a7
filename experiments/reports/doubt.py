"""What to say of a difference whose interval holds 0: that it is small, or that the games are too few."""

from collections.abc import Sequence
from math import ceil, floor, log10

from boardlab.experiments.analysis.tables import Record
from boardlab.experiments.stats.intervals import RISK, Estimate, normal_z
from boardlab.experiments.text.numbers import point_span

#: A difference that is surely within this counts as small.
SMALL = 0.05
_FEW = 30  # games; their interval says little of how wide a later one will be


def is_small(difference: Estimate) -> bool:
    """Return whether the whole interval lies near 0."""
    return max(-difference.low, difference.high) <= SMALL


def games_to_tell(difference: Estimate, games: int, together: int = 1) -> int:
    """Return about how many games would either show the difference or show it to be small.

    An interval of half the width of `SMALL` must do one or the other. `together` intervals hold at once.
    """
    most = (normal_z(RISK / together) / (SMALL / 2)) ** 2  # where no game's difference exceeds 1
    needed = max(min(games * (difference.reach / (SMALL / 2)) ** 2, most) if games >= _FEW else most, 1.2 * games)
    step: int = 10 ** max(floor(log10(needed)) - 1, 0)
    return ceil(needed / step) * step


def doubt_text(
    difference: Estimate, games: int, decimals: int, together: int = 1, span: tuple[float, float] | None = None
) -> str:
    """Return the sentence on a difference that may be 0, from that many games a cell.

    `span` is shown in place of its interval.
    """
    if is_small(difference):
        return f"There is no difference beyond {bound_text(difference, decimals)} points."
    allowed = point_span(*span or (difference.low, difference.high), decimals)
    return (
        f"These games are too few, and cannot tell yet: they allow {allowed} points. "
        f"About {games_to_tell(difference, games, together):,} games a cell would tell."
    )


def widest_doubt(rows: Sequence[Record], decimals: int, together: int = 1) -> str:
    """Return that sentence so that it holds for all the rows: its span covers each of their intervals."""
    row = max(rows, key=lambda row: max(-row["ci_low"], row["ci_high"]))
    span = min(one["ci_low"] for one in rows), max(one["ci_high"] for one in rows)
    return doubt_text(Estimate(row["effect"], row["ci_low"], row["ci_high"]), row["games"], decimals, together, span)


def bound_text(difference: Estimate, decimals: int) -> str:
    """Write the largest difference that the interval allows, in points and rounded up."""
    return f"{ceil(max(-difference.low, difference.high) * 10 ** (2 + decimals)) / 10**decimals:.{decimals}f}"
