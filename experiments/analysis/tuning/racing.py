"""Finding the candidates nearest a target win rate, and playing the hopeless ones little."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from boardlab.experiments.analysis.tuning.aim import Aim
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.study.cells import Cell

_FIRST_LOOK = 64  # games; fewer rule out almost nothing
_LOOKS = 8
_RUNNERS_UP_SHARE = 4  # those that cannot win play up to a quarter of the games, which is enough to list them


def miss(rate: Estimate, target: float) -> Estimate:
    """Return a win rate's signed distance from the target, with its interval."""
    return Estimate(*(part - target for part in rate))


def worst_gap(misses: Sequence[Estimate]) -> Estimate:
    """Return the largest distance from the target, with the least and the most that the intervals allow."""
    return Estimate(
        max(abs(one.value) for one in misses),
        max(max(one.low, -one.high, 0) for one in misses),
        max(map(_furthest, misses)),
    )


def half_spread(rates: Sequence[Estimate]) -> Estimate:
    """Return the largest distance of these rates from the middle of their range, with what the intervals allow."""
    values, lows, highs = zip(*rates, strict=True)
    return Estimate((max(values) - min(values)) / 2, max(max(lows) - min(highs), 0) / 2, (max(highs) - min(lows)) / 2)


def _furthest(miss: Estimate) -> float:
    return max(miss.high, -miss.low)


@dataclass(eq=False)
class Candidate:
    """One choice of the searched settings, with how far its cells have missed their targets so far."""

    cells: list[Cell]  # one for each value that it must serve
    targets: list[float]  # by cell
    misses: dict[int, Estimate] = field(default_factory=dict)  # by cell
    gap: Estimate = Estimate(0, 0, 1)  # noqa: RUF009 (a tuple)

    def may_matter(self, index: int) -> bool:
        """Return whether more games of one cell could still change the gap."""
        return index not in self.misses or _furthest(self.misses[index]) >= self.gap.low

    def judge(self) -> None:
        """Work out the gap from the misses."""
        self.gap = worst_gap(list(self.misses.values()))


@dataclass(eq=False)
class EvenCandidate(Candidate):
    """A candidate whose cells should have one win rate, at any level within `levels`. Its targets are 0."""

    levels: tuple[float, float] = (0, 1)

    def may_matter(self, index: int) -> bool:
        return True

    def judge(self) -> None:
        rates = list(self.misses.values())
        level = (min(rate.value for rate in rates) + max(rate.value for rate in rates)) / 2
        # A game that is always won or always lost is perfectly even, so it goes behind all the others.
        behind = 0 if self.levels[0] <= level <= self.levels[1] else 1
        gap = half_spread(rates)
        sure = max(rate.reach for rate in rates) < min(abs(level - end) for end in self.levels)
        self.gap = Estimate(gap.value + behind, gap.low + behind * sure, gap.high + (behind if sure else 1))


def race(
    cache: TallyCache, fields: Sequence[Sequence[Candidate]], games: int, precision: float, finalists: int, aim: Aim
) -> list[list[Candidate]]:
    """Return each field's finalists, best first. The games double from look to look, up to `games`."""
    running = [list(one) for one in fields]
    dropped: list[list[Candidate]] = [[] for _ in fields]
    looks = [games >> halvings for halvings in reversed(range(1, _LOOKS)) if games >> halvings >= _FIRST_LOOK]
    for look in [*looks, games]:
        _play(cache, [candidate for one in running if len(one) > 1 for candidate in one], look, aim)
        spared = finalists if look * _RUNNERS_UP_SHARE < games else 1
        for index, candidates in enumerate(running):
            running[index], out = _sift(candidates, precision, spared)
            dropped[index][:0] = out  # one that lasted longer stays ahead, since early figures are rough
    return [[*left, *out][:finalists] for left, out in zip(running, dropped, strict=True)]


def _play(cache: TallyCache, candidates: Sequence[Candidate], games: int, aim: Aim) -> None:
    """Play the candidates up to `games`, and update their gaps. A cell that is surely not the worst is skipped."""
    open_cells = [
        (candidate, index)
        for candidate in candidates
        for index in range(len(candidate.cells))
        if candidate.may_matter(index)
    ]
    tallies = cache.tallies([(candidate.cells[index], games) for candidate, index in open_cells])
    for (candidate, index), tally in zip(open_cells, tallies, strict=True):
        candidate.misses[index] = miss(aim.of(candidate.cells[index], tally), candidate.targets[index])
    for candidate in candidates:
        candidate.judge()


def _sift(candidates: list[Candidate], precision: float, spared: int) -> tuple[list[Candidate], list[Candidate]]:
    """Split the candidates into those that stay and those that go, each best first.

    The first `spared` stay, and so does any other that might still lead by the precision.
    """
    ranked = sorted(candidates, key=lambda candidate: candidate.gap.value)
    bar = min(candidate.gap.high for candidate in ranked) - precision
    stays = {candidate for place, candidate in enumerate(ranked) if place < spared or candidate.gap.low < bar}
    return [one for one in ranked if one in stays], [one for one in ranked if one not in stays]
