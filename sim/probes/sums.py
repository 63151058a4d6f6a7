"""What a probe has seen in a block, as whole numbers that merge with those of any other block."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from boardlab.sim.game import LANES, SHARE_UNIT, Outcomes
from boardlab.sim.kernels.arrays import Bools, Floats, Ints
from boardlab.sim.probes.probe import STAGES, Probe

#: What stands for 1 in a lead or a chance.
UNIT = 10_000
#: An action's times are counted in so many parts of a game.
PARTS = 30
#: So many first games are also kept one by one, to pick replays from.
FIRST = LANES
#: A chance within this of 0 or 1 has settled the game.
SETTLED = 0.05
HALF_TIME = STAGES // 2

Sums = Iterator[tuple[str, Any]]


@dataclass
class Endings:
    """How a block's games ended. The arrays are (games, seats), but for the first three."""

    games: Ints
    watched: Ints
    finished: Bools
    shares: Ints  # of the win, in `SHARE_UNIT`
    scores: Floats
    sides: Ints  # equal for team-mates
    rivals: bool

    @property
    def results(self) -> Ints:
        """Each seat's share, where a draw counts as a win that all sides share."""
        drawn = self.finished & ~self.shares.any(axis=1) & self.rivals
        sides = (np.diff(np.sort(self.sides), axis=1) != 0).sum(axis=1) + 1
        return np.where(drawn[:, None], SHARE_UNIT // sides[:, None], self.shares)

    def leads(self, values: Floats) -> Floats:
        """Return each side's mean value less its best rival's, for values of (games, stages, seats)."""
        if not self.rivals:
            return np.broadcast_to(values.mean(axis=2, keepdims=True), values.shape)
        mates = (self.sides[:, :, None] == self.sides[:, None, :])[:, None]
        means = np.where(mates, values[:, :, None], 0).sum(axis=3) / mates.sum(axis=3)
        best = np.where(mates, -np.inf, means[:, :, None]).max(axis=3)
        return np.asarray(np.where(np.isneginf(best), 0, means - best))


@dataclass
class Course:
    """How a block's games went."""

    lengths: Ints
    marks: Ints  # the moments after the start at which a game could be looked at; the last is its end
    scores: Floats | None = None  # (games, stages, seats)
    values: Floats | None = None  # likewise, as the players judge them; NaN where they have not
    #: Without rivals: (games, stages) the kind of position, as an index into `kinds`.
    positions: Ints | None = None
    kinds: Sequence[str] = ()
    moves: Ints | None = None
    choices: Ints | None = None  # the moves with more than one action
    narrowed: Ints | None = None  # those at which the restriction took something away


@dataclass
class Choices:
    """How often each action was on offer beside another and how often it was taken, in each game, and when."""

    offered: dict[str, Ints] = field(default_factory=dict)
    taken: dict[str, Ints] = field(default_factory=dict)
    times: dict[str, Ints] = field(default_factory=dict)  # by part of the game


def stage_marks(last: Ints, probe: Probe) -> Ints:
    """Return as (games, stages) which of a game's marks, from 0 to its `last`, each stage looks at."""
    marks = np.minimum((probe.usual_marks or last[:, None]) * np.arange(STAGES + 1) // STAGES, last[:, None])
    marks[:, -1] = last
    return np.asarray(marks)


def with_sums(
    outcomes: Outcomes, probe: Probe, ends: Endings, course: Course, choices: Choices, survey: Mapping[str, int]
) -> Outcomes:
    """Return the outcomes with all that the probe asks for. `survey` has further counts of a first look."""
    sums = dict(_of_watched(ends))
    if probe.survey:
        counts = {f"offered {name}": one.sum() for name, one in choices.offered.items()} | dict(survey)
        sums |= {name: np.array([count]) for name, count in counts.items()}
    else:
        sums |= dict(_of_choices(ends, choices))
    counted = {"marks": course.marks, "moves": course.moves, "choices": course.choices, "narrowed": course.narrowed}
    sums |= {name: by_lane(ends.games, one) for name, one in counted.items() if one is not None}
    if probe.course:
        sums |= dict(_histogram("length", course.lengths)) | {"first lengths": _of_first(ends.games, course.lengths)}
        sums |= dict(_of_race(ends, course) if ends.rivals else _of_chances(ends, course, probe))
    return replace(outcomes, sums={**outcomes.sums, **sums})


def with_pairs(outcomes: Outcomes, games: Ints, first: Ints, second: Ints) -> Outcomes:
    """Return the outcomes with the sums of two plays of each deal, whose results are (games, seats)."""
    first, second = first.astype(np.int64), second.astype(np.int64)
    sums = {"pair sums": first + second, "pair squares": first**2 + second**2, "pair products": first * second}
    return replace(outcomes, sums={**outcomes.sums, **{name: by_lane(games, one) for name, one in sums.items()}})


def position_counts(kinds: Mapping[str, int], won: Mapping[str, int]) -> dict[str, int]:
    """Return a survey's counts of each kind of position, and of those in games that were won."""
    return {f"at {kind}": count for kind, count in kinds.items()} | {f"won {kind}": one for kind, one in won.items()}


def by_lane(games: Ints, values: Any) -> Ints:
    """Return the sums of values whose first axis is the games, with the lanes as the last axis."""
    lanes = np.zeros((LANES, *values.shape[1:]), np.int64)
    np.add.at(lanes, games % LANES, values.astype(np.int64))
    return np.ascontiguousarray(np.moveaxis(lanes, 0, -1))


def _of_first(games: Ints, values: Any) -> Ints:
    return by_lane(games[games < FIRST], values[games < FIRST])


def _of_watched(ends: Endings) -> Sums:
    leads = np.rint(UNIT * ends.leads(ends.scores[:, None])[:, 0])
    for name, values in (("results", ends.results), ("leads", leads)):
        own = values[np.arange(len(ends.games)), ends.watched]
        yield name, by_lane(ends.games, own)
        yield f"seats' {name}", by_lane(ends.games, values)
        yield f"first {name}", _of_first(ends.games, own)


def _of_choices(ends: Endings, choices: Choices) -> Sums:
    for name, offered in choices.offered.items():
        if offered.any():
            yield f"offered {name}", by_lane(ends.games, offered)
            yield f"taken {name}", by_lane(ends.games, choices.taken[name])
            yield f"times {name}", choices.times[name]


def _histogram(name: str, values: Any) -> Sums:
    """Count the values by their first two digits, so that there are never many kinds."""
    counts = Counter[str]()
    for value, count in zip(*np.unique(values, return_counts=True), strict=True):
        counts[f"{name} {float(f'{value:.2g}') + 0:g}"] += int(count)
    return ((key, np.array([count])) for key, count in counts.items())


def _of_race(ends: Endings, course: Course) -> Sums:
    """Yield how often the side that led at each stage won, how close the games were, and who came back."""
    assert course.scores is not None
    games, rows = ends.games, np.arange(len(ends.games))
    leads = ends.leads(course.scores)
    for name, ahead in (("leader", leads), ("favourite", None if course.values is None else ends.leads(course.values))):
        if ahead is not None:
            led = (ahead > 0).any(axis=2)
            shares = led * np.take_along_axis(ends.shares, (ahead > 0).argmax(axis=2), axis=1)
            held = np.logical_and.accumulate((shares > 0)[:, -2::-1], axis=1)[:, ::-1]
            yield f"{name} games", by_lane(games, led)
            yield f"{name} wins", by_lane(games, shares)
            yield f"{name} held", by_lane(games, held)
            yield f"first {name} held", _of_first(games, held.sum(axis=1))
    won = ends.finished & ends.shares.any(axis=1)
    margins, shared = leads[rows, -1, ends.shares.argmax(axis=1)], won & (ends.shares.max(axis=1) < SHARE_UNIT)
    yield from _histogram("margin", margins[won])
    yield "shared wins", by_lane(games, shared)
    yield "tie-breaks", by_lane(games, won & ~shared & (margins == 0))
    # One trailing seat stands for a game, since its seats are not independent.
    behind, seats = leads[:, HALF_TIME] < 0, ends.shares.shape[1]
    seat = (np.arange(seats) + games[:, None] // seats) % seats
    seat = seat[rows, np.take_along_axis(behind, seat, axis=1).argmax(axis=1)]
    deficits, shares = -leads[rows, HALF_TIME, seat], ends.shares[rows, seat]
    steps = np.ceil(np.log2(np.maximum(deficits, 2.0**-14))).astype(np.int64)
    yield from _comebacks(steps[deficits > 0], shares[deficits > 0])
    yield "first comebacks", _of_first(games, np.rint(UNIT * deficits) * (deficits > 0) * (shares == SHARE_UNIT))


def _of_chances(ends: Endings, course: Course, probe: Probe) -> Sums:
    """Yield how the chance of winning moved in games without rivals, and how well it foretold their ends."""
    assert course.positions is not None
    games, known, won = ends.games, dict(probe.chances), ends.shares[:, :1] > 0
    chances = np.array([known.get(kind, probe.usual_chance) for kind in course.kinds])[course.positions]
    ended = stage_marks(course.marks, probe) == course.marks[:, None]
    chances, running = np.where(ended, won, chances), ~ended[:, HALF_TIME]
    for name, among in (("leader", chances > probe.usual_chance), ("trailer", chances < probe.usual_chance)):
        yield f"{name} games", by_lane(games, among)
        yield f"{name} wins", by_lane(games, SHARE_UNIT * (among & won))
    yield "chance when won", by_lane(games, np.rint(UNIT * chances) * won)
    yield "chance when lost", by_lane(games, np.rint(UNIT * chances) * ~won)
    yield "settled", by_lane(games, settled := abs(chances - 0.5) >= 0.5 - SETTLED)
    yield "first settled", _of_first(games, settled.sum(axis=1))
    steps = np.minimum(5 * chances[running, HALF_TIME], 4).astype(np.int64)
    yield from _comebacks(steps, SHARE_UNIT * won[running, 0])
    yield "first comebacks", _of_first(games, np.rint(UNIT * (1 - chances[:, HALF_TIME])) * won[:, 0])


def _comebacks(steps: Ints, shares: Ints) -> Sums:
    for step in np.unique(steps):
        yield f"comeback {step}", np.array([np.count_nonzero(steps == step), shares[steps == step].sum()])
