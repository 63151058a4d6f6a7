"""Finding the candidates nearest a target win rate, and playing the hopeless ones little."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from boardlab.experiments.cells import Cell
from boardlab.experiments.intervals import Estimate, win_rate
from boardlab.experiments.ledger import Ledger

_FIRST_LOOK = 64  # games; fewer rule out almost nothing
_LOOKS = 8
_RUNNERS_UP_SHARE = 4  # those that cannot win play up to a quarter of the games, which is enough to list them


def worst_gap(rates: Sequence[Estimate], target: float) -> Estimate:
    """The largest distance from the target, and the least and the most that the rates' intervals allow."""
    return Estimate(
        max(abs(rate.value - target) for rate in rates),
        max(max(rate.low - target, target - rate.high, 0) for rate in rates),
        max(_furthest(rate, target) for rate in rates),
    )


def _furthest(rate: Estimate, target: float) -> float:
    return max(rate.high - target, target - rate.low)


@dataclass(eq=False)
class Candidate:
    cells: list[Cell]  # one for each value that it must serve
    rates: dict[int, Estimate] = field(default_factory=dict)  # by cell
    gap: Estimate = Estimate(0, 0, 1)  # noqa: RUF009 (a tuple)


def race(
    ledger: Ledger, fields: Sequence[Sequence[Candidate]], target: float, games: int, precision: float, finalists: int
) -> list[list[Candidate]]:
    """Each field's finalists, best first. The games double from look to look, up to `games`."""
    running = [list(one) for one in fields]
    dropped: list[list[Candidate]] = [[] for _ in fields]
    looks = [games >> halvings for halvings in reversed(range(1, _LOOKS)) if games >> halvings >= _FIRST_LOOK]
    for look in [*looks, games]:
        _play(ledger, [candidate for one in running if len(one) > 1 for candidate in one], target, look)
        spared = finalists if look * _RUNNERS_UP_SHARE < games else 1
        for index, candidates in enumerate(running):
            running[index], out = _sift(candidates, precision, spared)
            dropped[index][:0] = out  # one that lasted longer stays ahead, since early figures are rough
    return [[*left, *out][:finalists] for left, out in zip(running, dropped, strict=True)]


def _play(ledger: Ledger, candidates: Sequence[Candidate], target: float, games: int) -> None:
    """A cell that is surely not its candidate's worst needs no more games."""
    open_cells = [
        (candidate, index)
        for candidate in candidates
        for index in range(len(candidate.cells))
        if index not in candidate.rates or _furthest(candidate.rates[index], target) >= candidate.gap.low
    ]
    tallies = ledger.tallies([(candidate.cells[index], games) for candidate, index in open_cells])
    for (candidate, index), tally in zip(open_cells, tallies, strict=True):
        candidate.rates[index] = win_rate(tally)
    for candidate in candidates:
        candidate.gap = worst_gap(list(candidate.rates.values()), target)


def _sift(candidates: list[Candidate], precision: float, spared: int) -> tuple[list[Candidate], list[Candidate]]:
    """Those that stay and those that go, each best first. One stays while it might lead by the precision."""
    ranked = sorted(candidates, key=lambda candidate: candidate.gap.value)
    bar = min(candidate.gap.high for candidate in ranked) - precision
    stays = {candidate for place, candidate in enumerate(ranked) if place < spared or candidate.gap.low < bar}
    return [one for one in ranked if one in stays], [one for one in ranked if one not in stays]
